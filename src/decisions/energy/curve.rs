//! A load's watts at each level, as the settings give them.

use serde::{Deserialize, Serialize};

use crate::base::units::Watts;

const MOST_POINTS: usize = 101;

/// Watts at evenly spaced levels from off to full.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Figures")]
pub struct Curve(Vec<Watts>);

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a number of watts, or a list of them from off to full")]
enum Figures {
    Full(f64),
    Levels(Vec<f64>),
}

impl TryFrom<Figures> for Curve {
    type Error = String;
    fn try_from(figures: Figures) -> Result<Self, String> {
        let levels = match figures {
            Figures::Full(full) => vec![0.0, full],
            Figures::Levels(levels) if levels.len() == 1 => vec![0.0, levels[0]],
            Figures::Levels(levels) => levels,
        };
        if !(2..=MOST_POINTS).contains(&levels.len()) {
            return Err(format!("give 1 to {MOST_POINTS} figures"));
        }
        if let Some(odd) = levels.iter().find(|watts| !(0.0..=Watts::MOST.get()).contains(*watts)) {
            return Err(format!("{odd} is not from 0 to {}", Watts::MOST));
        }
        if let Some(pair) = levels.windows(2).find(|pair| pair[1] < pair[0]) {
            let [a, b] = [pair[0], pair[1]];
            return Err(format!("the figures run from off to full, but {b} follows {a} (write decimals with a point)"));
        }
        Ok(Self(levels.into_iter().map(Watts::new).collect()))
    }
}

impl Curve {
    pub fn up_to(full: Watts) -> Self {
        Self(vec![Watts::ZERO, full])
    }

    pub fn points(&self) -> Vec<(f64, Watts)> {
        let last = (self.0.len() - 1) as f64;
        self.0.iter().enumerate().map(|(index, watts)| (index as f64 * 100.0 / last, *watts)).collect()
    }

    /// The draw at a level from 0 to 100.
    pub fn at(&self, level: f64) -> Watts {
        between(&self.points(), level.min(100.0))
    }
}

/// Interpolates between levels that ascend from 0, and goes on in proportion past the last.
pub fn between(points: &[(f64, Watts)], level: f64) -> Watts {
    let level = level.max(0.0);
    match points.windows(2).find(|pair| level <= pair[1].0) {
        Some(&[(low, least), (high, most)]) => least + (most - least).times((level - low) / (high - low)),
        _ => points.last().filter(|last| last.0 > 0.0).map_or(Watts::ZERO, |(last, watts)| watts.times(level / last)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn curve(json: &str) -> Result<Curve, String> {
        serde_json::from_str(json).map_err(|error| error.to_string())
    }

    #[test]
    fn levels_between_the_figures_are_interpolated() {
        let curve = curve("[1, 11, 51]").unwrap();
        assert_eq!([0.0, 25.0, 75.0, 100.0].map(|level| curve.at(level).get()), [1.0, 6.0, 31.0, 51.0]);
    }

    #[test]
    fn one_figure_is_the_draw_at_full() {
        assert_eq!(curve("60").unwrap().at(50.0), Watts::whole(30));
    }

    #[test]
    fn decimal_commas_in_a_list_are_noticed() {
        assert!(curve("[0, 2,5, 5, 7,5]").unwrap_err().contains("with a point"));
    }
}
