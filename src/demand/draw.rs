//! What a load draws at each level, and how Steward knows.

use serde::{Deserialize, Serialize};

use super::Situation;
use super::levels::Ladder;
use crate::home::{Entity, Kind, Setting, watts_per};
use crate::units::{Celsius, Watts};

const MOST_POINTS: usize = 101;
const MAINS_VOLTS: f64 = 230.0;
const STANDBY: Watts = Watts::whole(5);
const STANDBY_SHARE: f64 = 0.05;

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

    fn points(&self) -> Vec<(f64, Watts)> {
        let last = (self.0.len() - 1) as f64;
        self.0.iter().enumerate().map(|(index, watts)| (index as f64 * 100.0 / last, *watts)).collect()
    }

    /// The draw at a level from 0 to 100.
    pub fn at(&self, level: f64) -> Watts {
        between(&self.points(), level)
    }
}

/// Interpolates between levels that ascend from 0, and goes on in proportion past the last.
fn between(points: &[(f64, Watts)], level: f64) -> Watts {
    let level = level.clamp(0.0, 100.0);
    match points.windows(2).find(|pair| level <= pair[1].0) {
        Some(&[(low, least), (high, most)]) => least + (most - least).times((level - low) / (high - low)),
        _ => points.last().filter(|last| last.0 > 0.0).map_or(Watts::ZERO, |(last, watts)| watts.times(level / last)),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    /// The `watts` setting.
    Setting,
    /// The load's own power sensor, as it reads now.
    Sensor,
    /// What that sensor read earlier.
    Learned,
    /// Steps of the home's meter when the load alone was switched.
    Meter,
    /// A thermostat decides for itself what a set point saves.
    SetPoint,
    /// A number whose own unit is watts or amperes.
    Rating,
    /// What such a device tends to draw.
    Typical,
}

impl Source {
    pub fn is_estimate(self) -> bool {
        !matches!(self, Self::Setting | Self::Sensor | Self::Learned)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Draw {
    /// Watts by level, ascending from level 0.
    points: Vec<(f64, Watts)>,
    pub source: Source,
    /// Its size is little more than a guess.
    pub is_guess: bool,
    /// It is on and draws next to nothing.
    pub is_idle: bool,
    /// The set points that stand for levels 0 and 100.
    pub set_points: Option<(Celsius, Celsius)>,
}

/// What a device of its sort draws at full.
fn usual(entity: &Entity, ladder: &Ladder) -> (f64, Source) {
    let unit = entity.state.unit.as_deref().unwrap_or_default();
    let per_unit = if unit == "A" { Some(MAINS_VOLTS) } else { watts_per(unit) };
    match (entity.kind, per_unit.zip(entity.state.abilities.range)) {
        (Kind::Number, Some((per_unit, range))) => (per_unit * range.max, Source::Rating),
        (Kind::Light, _) => (9.0, Source::Typical),
        (Kind::Fan, _) => (40.0, Source::Typical),
        (Kind::Climate, _) if ladder.is_fan() => (50.0, Source::Typical),
        (Kind::Climate, _) => (1000.0, Source::Typical),
        (Kind::WaterHeater, _) => (2000.0, Source::Typical),
        _ => (100.0, Source::Typical),
    }
}

/// Whether a load that is on draws no more than its own electronics do. Lights and fans have no such state.
pub fn is_standby(entity: &Entity, reading: Watts, expected: Watts) -> bool {
    let is_small = matches!(entity.kind, Kind::Light | Kind::Fan) || expected < STANDBY.times(4.0);
    reading <= if is_small { Watts::ZERO } else { STANDBY.max(expected.times(STANDBY_SHARE)) }
}

impl Draw {
    /// From the best source at hand. A sensor that may not have caught up with a switching is not `trusted`.
    pub fn of(entity: &Entity, level: f64, trusted: bool, at: &Situation) -> Self {
        let up_to = |full: Watts| vec![(0.0, Watts::ZERO), (100.0, full.min(Watts::MOST))];
        let steps = at.experience.by_meter(&entity.id);
        let (mut points, mut source) = match (&at.rules.of(&entity.id).watts, at.experience.points(&entity.id), steps) {
            (Some(curve), ..) => (curve.points(), Source::Setting),
            (_, Some(points), _) => (points, Source::Learned),
            (.., Some((full, _))) => (up_to(full), Source::Meter),
            _ => {
                let (full, source) = usual(entity, &at.ladder(entity));
                (up_to(Watts::new(full)), source)
            }
        };
        let sensor = at.survey.power_sensors.get(&entity.id).filter(|_| trusted && level > 0.0);
        let reading = sensor.and_then(|id| at.home.get(id)?.power()).map(|watts| watts.min(Watts::MOST));
        let stands_by = reading.map(|reading| is_standby(entity, reading, between(&points, level)));
        let is_idle = level > 0.0 && stands_by.or(entity.state.working.map(|working| !working)) == Some(true);
        if let Some(reading) = reading.filter(|_| !is_idle && source != Source::Setting) {
            let fits = |&(other, watts): &(f64, Watts)| {
                (other < level && watts <= reading) || (other > level && watts >= reading)
            };
            points.retain(|point| point.0 == 0.0 || (source == Source::Learned && fits(point)));
            points.insert(points.partition_point(|point| point.0 < level), (level, reading));
            source = Source::Sensor;
        }
        let is_guess =
            source == Source::Typical || (source == Source::Meter && steps.is_some_and(|(_, count)| count < 2));
        Self { points, source, is_guess, is_idle, set_points: None }
    }

    /// Where a setting stands, from 0 to 100.
    pub fn level(&self, ladder: &Ladder, setting: &Setting) -> f64 {
        match self.set_points.zip(setting.temperature).filter(|_| !setting.is_off()) {
            Some(((zero, full), degrees)) => ((degrees.0 - zero.0) / (full.0 - zero.0) * 100.0).clamp(0.0, 100.0),
            None => ladder.level(setting),
        }
    }

    /// What it draws at a level while it works.
    pub fn working_at(&self, level: f64) -> Watts {
        between(&self.points, level)
    }

    pub fn at(&self, level: f64) -> Watts {
        if self.is_idle { Watts::ZERO } else { self.working_at(level) }
    }

    pub fn scale(&mut self, factor: f64) {
        self.points.iter_mut().for_each(|(_, watts)| *watts = watts.times(factor));
    }

    /// Makes it a thermostat that draws nothing at one set point, and what it does at `level` at the other.
    pub fn by_set_point(&mut self, level: f64, zero: Celsius, full: Celsius) {
        self.points = vec![(0.0, Watts::ZERO), (100.0, self.working_at(level))];
        (self.source, self.set_points) = (Source::SetPoint, Some((zero, full)));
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
