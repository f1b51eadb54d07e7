//! What a load draws at each level, and how Steward knows.

use serde::{Deserialize, Serialize};

use super::Situation;
use super::levels::Ladder;
use crate::home::{Entity, Kind, watts_per};
use crate::units::Watts;

const MOST_POINTS: usize = 101;
const MAINS_VOLTS: f64 = 230.0;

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

    /// The draw at a level from 0 to 100.
    pub fn at(&self, level: f64) -> Watts {
        let position = (level / 100.0).clamp(0.0, 1.0) * (self.0.len() - 1) as f64;
        let below = (position as usize).min(self.0.len() - 2);
        self.0[below] + (self.0[below + 1] - self.0[below]).times(position - below as f64)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    /// The `watts` setting.
    Setting,
    /// A number whose own unit is watts or amperes.
    Rating,
    /// What such a device tends to draw.
    Typical,
}

impl Source {
    pub fn is_estimate(self) -> bool {
        matches!(self, Self::Rating | Self::Typical)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Draw {
    pub curve: Curve,
    pub source: Source,
}

impl Draw {
    /// From the best source at hand.
    pub fn of(entity: &Entity, ladder: &Ladder, at: &Situation) -> Self {
        if let Some(curve) = &at.rules.of(&entity.id).watts {
            return Self { curve: curve.clone(), source: Source::Setting };
        }
        let unit = entity.state.unit.as_deref().unwrap_or_default();
        let per_unit = if unit == "A" { Some(MAINS_VOLTS) } else { watts_per(unit) };
        let (full, source) = match (entity.kind, per_unit.zip(entity.state.abilities.range)) {
            (Kind::Number, Some((per_unit, range))) => (per_unit * range.max, Source::Rating),
            (Kind::Light, _) => (9.0, Source::Typical),
            (Kind::Fan, _) => (40.0, Source::Typical),
            (Kind::Climate, _) if ladder.is_fan() => (50.0, Source::Typical),
            (Kind::Climate, _) => (1000.0, Source::Typical),
            (Kind::WaterHeater, _) => (2000.0, Source::Typical),
            _ => (100.0, Source::Typical),
        };
        Self { curve: Curve::up_to(Watts::new(full).min(Watts::MOST)), source }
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
