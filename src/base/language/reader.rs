//! Reads a sentence: tokens, lattice, parse, acts.

use super::act::Act;
use super::class::Role;
use super::clause::{Clause, clauses};
use super::idioms::Stretch;
use super::lattice::Lattice;
use super::learn::{Model, Samples};
use super::names::Names;
use super::pack::{Joint, Mood, Pack};
use super::{search, sentence};

pub struct Language {
    pub pack: Pack,
    model: Model,
    /// The act of each idiom's plain sentence.
    idioms: Vec<Act>,
}

impl Language {
    pub fn new(pack: Pack, model: Model) -> Self {
        let mut language = Self { pack, model, idioms: Vec::new() };
        let samples = Samples::new(&language.pack);
        let act = |idiom| language.read(&samples.plain_sentence(idiom), &samples.names).swap_remove(0);
        language.idioms = language.pack.vocabulary.idioms.iter().map(act).collect();
        language
    }

    /// One act for each clause that counts, and at least one.
    pub fn read(&self, sentence: &str, names: &Names) -> Vec<Act> {
        let lattice = Lattice::new(sentence, &self.pack, names);
        let mut clauses = clauses(&search::parse(&lattice, &self.pack), &lattice, names);
        for Clause { act, tokens, .. } in &mut clauses {
            act.scores = self.model.scores(tokens, &self.pack, names);
            act.targets = self.pack.domains.expanded(std::mem::take(&mut act.targets));
            act.weigh(&self.pack);
        }
        let acts = sentence::join(self.with_idioms(&clauses, &lattice), &self.pack);
        if acts.is_empty() { vec![Act::of(Mood::Unknown, sentence)] } else { acts }
    }

    /// The parse as a line, for work on a grammar.
    #[cfg(test)]
    pub fn parse(&self, sentence: &str, names: &Names) -> String {
        let (lattice, classes) = (Lattice::new(sentence, &self.pack, names), &self.pack.vocabulary.classes);
        let show = |step: &search::Step| match step {
            search::Step::Token(token) => format!("{}:{}", token.text.replace(' ', "_"), classes.name(token.class)),
            search::Step::Mark(mark) => format!("@{mark:?}"),
        };
        search::parse(&lattice, &self.pack).iter().map(show).collect::<Vec<_>>().join(" ")
    }

    /// The clauses' acts, with an idiom's in the place of each that isn't clear, or of them all.
    fn with_idioms(&self, clauses: &[Clause], lattice: &Lattice) -> Vec<Act> {
        let is_clear = |act: &Act| {
            act.is_clear(&self.pack)
                && !(act.mood == Mood::Question && act.has(Role::Pronoun) && act.names_nothing() && !act.has_values())
                && !(act.intents(&self.pack)[0].intent.guesses
                    && act.targets[0].has_place()
                    && !act.targets[0].has_device())
        };
        let is_settled = |act: &Act| {
            is_clear(act)
                || matches!(act.mood, Mood::Wish | Mood::Yes | Mood::No | Mood::Cancel | Mood::Thanks | Mood::Foreign)
        };
        let idiom = |clauses: &[Clause], words| {
            let tokens = clauses.iter().flat_map(|clause| clause.tokens.clone()).collect();
            let targets = clauses.iter().flat_map(|clause| clause.act.targets.clone()).collect();
            let mut act = Stretch { lattice, words, tokens, targets, is_polite: clauses[0].act.has(Role::Polite) }
                .idiom(&self.idioms, &self.pack)?;
            act.weigh(&self.pack);
            if clauses[0].act.has(Role::Whether) && act.mood == Mood::Command {
                return None;
            }
            // A question for a missing value is better than a guess at the whole.
            let only_lacks = |own: &Act| {
                own.request().is_some()
                    && own.skill == act.skill
                    && !own.is_doubted
                    && !own.is_unsure
                    && own.intents(&self.pack).first().is_some_and(|best| best.unexplained.is_empty())
                    && own.targets[0].strangers.is_empty()
            };
            (!act.is_unsure || !clauses.iter().any(|own| only_lacks(&own.act)))
                .then_some(Act { joint: clauses[0].act.joint, ..act })
        };
        let has_request = clauses.iter().any(|clause| is_clear(&clause.act));
        let is_open = !has_request
            && clauses.iter().skip(1).all(|clause| clause.act.joint != Joint::Correction)
            && !clauses.iter().all(|clause| is_settled(&clause.act));
        if let Some(whole) = is_open.then(|| idiom(clauses, 0..lattice.words.len())).flatten() {
            return vec![whole];
        }
        let own = |clause: &Clause| {
            // Beside a clear request, a remark is its reason.
            let may_be = !is_settled(&clause.act)
                && clauses.len() > 1
                && (!has_request || clause.act.joint == Joint::And || clause.act.mood == Mood::Command);
            may_be
                .then(|| idiom(std::slice::from_ref(clause), clause.words.clone()))
                .flatten()
                .unwrap_or_else(|| clause.act.clone())
        };
        clauses.iter().map(own).collect()
    }
}
