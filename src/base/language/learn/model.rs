//! A trained classifier, and its file. Prediction reads only the rows of the features that a clause has.

use std::collections::HashMap;
use std::fmt::Write;

use anyhow::{Context, Result, bail};

use super::features::{self, VERSION};
use crate::base::language::names::Names;
use crate::base::language::pack::Pack;
use crate::base::language::token::Token;

const INTERCEPT: &str = "1";
/// Weights are stored in hundredths.
const PRECISION: f32 = 100.0;

#[derive(Debug, PartialEq)]
pub struct Model {
    /// The indices of the intents that the columns stand for.
    classes: Vec<usize>,
    rows: HashMap<Box<str>, Box<[i16]>>,
}

fn header(pack: &Pack) -> String {
    format!("steward-model {VERSION} {}", pack.fingerprint)
}

impl Model {
    pub fn new(classes: Vec<usize>, intercept: Vec<f32>, rows: impl Iterator<Item = (String, Vec<f32>)>) -> Self {
        let rows = rows.chain([(INTERCEPT.into(), intercept)]);
        let stored =
            |weights: Vec<f32>| weights.into_iter().map(|weight| (weight * PRECISION).round() as i16).collect();
        Self { classes, rows: rows.map(|(feature, weights)| (feature.into(), stored(weights))).collect() }
    }

    /// The probability of each of the packs' intents.
    pub fn scores(&self, tokens: &[&Token], pack: &Pack, names: &Names) -> Vec<f32> {
        self.scores_of(&features::features(tokens, pack, names, &|word| self.rows.contains_key(word)), pack)
    }

    pub fn scores_of(&self, features: &[String], pack: &Pack) -> Vec<f32> {
        let mut sums = vec![0.0; self.classes.len()];
        for row in features.iter().map(String::as_str).chain([INTERCEPT]).filter_map(|feature| self.rows.get(feature)) {
            sums.iter_mut().zip(row).for_each(|(sum, &weight)| *sum += f32::from(weight) / PRECISION);
        }
        let top = sums.iter().copied().fold(f32::MIN, f32::max);
        let total: f32 = sums.iter().map(|sum| (sum - top).exp()).sum();
        let mut scores = vec![0.0; pack.domains.intents.len()];
        for (&class, sum) in self.classes.iter().zip(sums) {
            scores[class] = (sum - top).exp() / total;
        }
        scores
    }

    /// A header, the intents, then a line per feature.
    pub fn write(&self, pack: &Pack) -> String {
        let names: Vec<_> = self.classes.iter().map(|&class| pack.domains.intents[class].name.as_str()).collect();
        let mut rows: Vec<_> = self.rows.iter().collect();
        rows.sort();
        rows.into_iter().fold(format!("{}\n{}\n", header(pack), names.join("\t")), |mut text, (feature, weights)| {
            let weights: Vec<_> = weights.iter().map(i16::to_string).collect();
            let _ = writeln!(text, "{feature}\t{}", weights.join(" "));
            text
        }) + "end\n"
    }

    /// Refuses a model that was trained on other packs, or by another version of the features.
    pub fn read(text: &str, pack: &Pack) -> Result<Self> {
        let mut lines = text.lines();
        if lines.next() != Some(&header(pack)) {
            bail!("the model for `{}` is stale: the packs have changed since it was trained", pack.code());
        }
        let damaged = || format!("the model for `{}` is damaged", pack.code());
        let classes: Vec<_> = lines
            .next()
            .and_then(|names| names.split('\t').map(|name| pack.domains.intent(name)).collect())
            .with_context(damaged)?;
        lines.next_back().filter(|&last| last == "end").with_context(damaged)?;
        let row = |line: &str| {
            let (feature, weights) = line.split_once('\t')?;
            let weights: Box<[i16]> = weights.split(' ').map(|weight| weight.parse().ok()).collect::<Option<_>>()?;
            (weights.len() == classes.len()).then(|| (feature.into(), weights))
        };
        let rows = lines.map(row).collect::<Option<_>>().with_context(damaged)?;
        Ok(Self { classes, rows })
    }
}
