//! Training sentences from the templates, as in section 3.2 of the CIPA paper.

use fastrand::Rng;

use super::features::{WORD, features};
use super::samples::{STRANGER, Samples};
use crate::base::language::act::Act;
use crate::base::language::clause::clauses;
use crate::base::language::lattice::Lattice;
use crate::base::language::pack::{Pack, Skill};
use crate::base::language::search;

/// Every class gets the same number, except those that must cover far more ground.
const PER_INTENT: usize = 200;
const PER_CATCH_ALL: usize = 1_000;
/// The share of requests that get a word no pack has.
const NOISE: f32 = 0.12;
/// The chance that the second of two combined commands drops a word that the first had.
const DROP_REPEATED: f32 = 0.5;

pub struct Example {
    pub intent: usize,
    pub features: Vec<String>,
    /// Of its first clause.
    pub act: Act,
}

fn example(intent: usize, words: &[String], samples: &Samples, pack: &Pack) -> Example {
    let sentence = words.join(" ");
    let lattice = Lattice::new(&sentence, pack, &samples.names);
    let mut clauses = clauses(&search::parse(&lattice, pack), &lattice, &samples.names);
    let tokens: Vec<_> = clauses.iter().flat_map(|clause| clause.tokens.clone()).collect();
    let is_spelt = |word: &str| {
        pack.vocabulary.spelt.iter().any(|spelt| word[WORD.len()..].split(' ').all(|word| spelt.contains(word)))
    };
    let features = features(&tokens, pack, &samples.names, &is_spelt);
    Example { intent, features, act: clauses.drain(..).next().map(|clause| clause.act).unwrap_or_default() }
}

/// Balanced examples from the templates that `uses` picks by their place in their intent's list.
pub fn examples(pack: &Pack, seed: u64, uses: impl Fn(usize) -> bool) -> Vec<Example> {
    let (samples, mut rng, intents) = (Samples::new(pack), Rng::with_seed(seed), &pack.domains.intents);
    let mut sentences: Vec<(usize, Vec<String>)> = Vec::new();
    for (intent, templates) in pack.vocabulary.sentences.iter().enumerate() {
        let is_request = intents[intent].does.is_request();
        let templates: Vec<_> =
            templates.iter().enumerate().filter(|(index, _)| uses(*index)).map(|(_, template)| template).collect();
        for template in templates.into_iter().cycle().take(if is_request { PER_INTENT } else { PER_CATCH_ALL }) {
            let mut words: Vec<_> = samples.sentence(template, &mut rng).split_whitespace().map(String::from).collect();
            if is_request && words.len() >= 3 && rng.f32() < NOISE {
                words.insert(rng.usize(..=words.len()), STRANGER.into());
            }
            sentences.push((intent, words));
        }
    }
    let singles: Vec<_> =
        sentences.iter().filter(|(intent, words)| intents[*intent].does.is_request() && words.len() >= 3).collect();
    let combined = |_| {
        let several = intents.iter().position(|intent| intent.does == Skill::Several)?;
        let (first, second) = (&rng.choice(&singles)?.1, &rng.choice(&singles)?.1);
        let kept = second.iter().filter(|word| !(first.contains(word) && rng.f32() < DROP_REPEATED));
        Some((several, first.iter().chain(kept).cloned().collect()))
    };
    let combined: Vec<_> = (0..PER_CATCH_ALL).filter_map(combined).collect();
    sentences.iter().chain(&combined).map(|(intent, words)| example(*intent, words, &samples, pack)).collect()
}
