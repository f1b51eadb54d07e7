//! Trains the intent classifier, and measures it on templates that it has not seen.

mod examples;
mod features;
mod model;
mod samples;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use examples::{Example, examples};
use features::PAIR;
use linfa::prelude::*;
use linfa_logistic::MultiLogisticRegression;
pub use model::Model;
use ndarray::{Array1, Array2};
pub use samples::Samples;

use super::act::Act;
use super::pack::{Pack, Skill};

const SEED: u64 = 1;
/// Fitting is dense, so the rarest pairs of symbols are left out.
const MOST_PAIRS: usize = 450;
/// Of the table of sentences by features, at four bytes each.
const MOST_CELLS: usize = 128 << 20;
const REGULARISATION: f32 = 0.3;
const ITERATIONS: u64 = 120;
/// Every so-manyth template of each intent is held out.
const HELD_OUT: usize = 4;

/// A model from all templates. The same packs give the same model.
pub fn train(pack: &Pack) -> Result<Model> {
    fit(pack, &examples(pack, SEED, |_| true))
}

fn fit(pack: &Pack, examples: &[Example]) -> Result<Model> {
    let rows: Vec<_> = examples.iter().map(|example| &example.features).collect();
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    rows.iter().copied().flatten().for_each(|feature| *counts.entry(feature).or_default() += 1);
    let (mut pairs, singles): (Vec<_>, Vec<_>) = counts.into_iter().partition(|(feature, _)| feature.contains(PAIR));
    pairs.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let kept: Vec<_> =
        singles.into_iter().chain(pairs.into_iter().take(MOST_PAIRS)).map(|(feature, _)| feature).collect();
    let column: BTreeMap<_, _> = kept.iter().copied().zip(0..).collect();

    ensure!(
        rows.len() * kept.len() <= MOST_CELLS,
        "the packs for `{}` have too many intents and words: training would take over {} MB",
        pack.code(),
        (MOST_CELLS * size_of::<f32>()) >> 20
    );
    let mut records = Array2::<f32>::zeros((rows.len(), kept.len()));
    for (index, row) in rows.iter().enumerate() {
        row.iter()
            .filter_map(|feature| column.get(feature.as_str()))
            .for_each(|&column| records[(index, column)] = 1.0);
    }
    let targets: Array1<usize> = examples.iter().map(|example| example.intent).collect();
    let fitted = MultiLogisticRegression::new()
        .alpha(REGULARISATION)
        .max_iterations(ITERATIONS)
        .fit(&Dataset::new(records, targets))
        .with_context(|| format!("cannot train a model for `{}`", pack.code()))?;
    let weights = kept.iter().zip(fitted.params().rows()).map(|(feature, row)| ((*feature).to_owned(), row.to_vec()));
    Ok(Model::new(fitted.classes().to_vec(), fitted.intercept().to_vec(), weights))
}

/// Precision, recall and F-score are the means over a domain's intents.
#[derive(Debug)]
pub struct Measures {
    pub domain: String,
    pub sentences: usize,
    pub accuracy: f64,
    pub precision: f64,
    pub recall: f64,
    pub f_score: f64,
    /// Accuracy when intents of one skill count as one, as they do when Steward acts.
    pub by_skill: f64,
}

/// Trains without the held-out templates, and classifies sentences made from those alone.
pub fn evaluate(pack: &Pack) -> Result<Vec<Measures>> {
    let is_held_out = |index: usize| index % HELD_OUT == HELD_OUT - 1;
    let model = fit(pack, &examples(pack, SEED, |index| !is_held_out(index)))?;
    let intents = &pack.domains.intents;
    let classify = |example: Example| {
        let scores = model.scores_of(&example.features, pack);
        // As in use, an intent competes only if the clause's values fit its slots.
        let act = Act { scores: scores.clone(), ..example.act };
        let fits = |&intent: &usize| !intents[intent].does.is_request() || act.bind(intent, pack).is_some();
        let found = (0..scores.len()).filter(fits).max_by(|&a, &b| scores[a].total_cmp(&scores[b])).unwrap_or_default();
        // As in the paper's Accuracy*: a stray `inform` is answered as not understood.
        let same = (intents[example.intent].does, intents[found].does) == (Skill::Nounderstand, Skill::Inform);
        (example.intent, if same { example.intent } else { found })
    };
    let results: Vec<_> = examples(pack, SEED + 1, is_held_out).into_iter().map(classify).collect();
    let count =
        |test: &dyn Fn(usize, usize) -> bool| results.iter().filter(|&&(is, found)| test(is, found)).count() as f64;
    let tested: BTreeSet<_> = results.iter().map(|result| result.0).collect();
    let measure = |domain: &String| {
        let own: Vec<_> = tested.iter().copied().filter(|&intent| intents[intent].domain == *domain).collect();
        let per_intent = |intent| {
            let right = count(&|is, found| is == intent && found == intent);
            let (said, were) = (count(&|_, found| found == intent), count(&|is, _| is == intent));
            [right / said.max(1.0), right / were, 2.0 * right / (said + were)]
        };
        let mean = |index: usize| own.iter().map(|&intent| per_intent(intent)[index]).sum::<f64>() / own.len() as f64;
        let sentences = count(&|is, _| own.contains(&is));
        let accuracy = count(&|is, found| own.contains(&is) && is == found) / sentences;
        Measures {
            domain: domain.clone(),
            sentences: sentences as usize,
            accuracy,
            precision: mean(0),
            recall: mean(1),
            f_score: mean(2),
            by_skill: count(&|is, found| own.contains(&is) && intents[is].does == intents[found].does) / sentences,
        }
    };
    Ok(tested.iter().map(|&intent| &intents[intent].domain).collect::<BTreeSet<_>>().into_iter().map(measure).collect())
}
