//! What a load draws at each level, and how Steward knows.

use serde::{Deserialize, Serialize};

use super::curve::between;
use super::levels::LevelSet;
use super::situation::Situation;
use crate::base::home::{Entity, EntityId, Kind, Setting, watts_per};
use crate::base::units::{Celsius, Time, Watts};

const MAINS_VOLTS: f64 = 230.0;
const STANDBY: Watts = Watts::whole(5);
const STANDBY_SHARE: f64 = 0.05;
/// A sensor within this factor of the `watts` setting agrees with it.
const AGREEMENT: f64 = 1.3;
/// A load's sensor that reads more than this is taken to report watts with a unit of kilowatts.
const LARGEST_LOAD: Watts = Watts::whole(100_000);

/// Where the figure for a load's watts comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    /// The `watts` setting.
    Setting,
    /// The load's own power sensor, as it reads now.
    Sensor,
    /// What that sensor read earlier.
    Learned,
    /// The steps of the home's meter when the load was moved.
    Meter,
    /// An estimate for a moved set point, since the thermostat decides for itself when to run.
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
    /// The value of a number that stands for level 100. Its own maximum may change.
    #[serde(default)]
    full_value: Option<f64>,
    /// The figure that it was worked out from, before any correction.
    #[serde(default)]
    basis: Basis,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Basis {
    #[default]
    Sensor,
    /// The watts at full that a setting, a rating or an estimate gave.
    Figure(Watts),
}

/// A factor by which the meter has shown a load's assumed watts to be wrong.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Correction {
    /// The correction applies only while the load's watts come from this figure, so a new setting cancels it.
    basis: Basis,
    /// Zero if the load draws nothing.
    factor: f64,
    pub until: Option<Time>,
}

impl Correction {
    /// The correction that makes a draw `factor` times what it is now.
    pub fn of(draw: &Draw, factor: f64, earlier: Option<&Self>, until: Option<Time>) -> Self {
        let earlier = Self::factor(earlier, draw.basis).filter(|&factor| factor > 0.0);
        Self { basis: draw.basis, factor: factor * earlier.unwrap_or(1.0), until }
    }

    fn factor(correction: Option<&Self>, basis: Basis) -> Option<f64> {
        correction.filter(|correction| correction.basis == basis).map(|correction| correction.factor)
    }
}

/// What the load's own power sensor reads.
pub fn sensor_reading(id: &EntityId, at: &Situation) -> Option<Watts> {
    let watts = at.home.get(at.survey.power_sensors.get(id)?)?.power()?;
    Some(if watts > LARGEST_LOAD { watts.times(1e-3).min(Watts::MOST) } else { watts })
}

/// What a device of its sort draws at full.
fn usual(entity: &Entity, level_set: &LevelSet) -> (f64, Source) {
    let unit = entity.state.unit.as_deref().unwrap_or_default();
    let per_unit = if unit == "A" { Some(MAINS_VOLTS) } else { watts_per(unit) };
    match (entity.kind, per_unit.zip(entity.state.abilities.range)) {
        (Kind::Number, Some((per_unit, range))) => (per_unit * range.max, Source::Rating),
        (Kind::Light, _) => (9.0, Source::Typical),
        (Kind::Fan, _) => (40.0, Source::Typical),
        (Kind::Climate, _) if level_set.is_fan() => (50.0, Source::Typical),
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
    /// Builds the draw from the best source available. `reading` is from the load's own sensor, if that is up to date.
    pub fn of(
        entity: &Entity,
        level: f64,
        reading: Option<Watts>,
        correction: Option<&Correction>,
        at: &Situation,
    ) -> Self {
        let up_to = |full: Watts| vec![(0.0, Watts::ZERO), (100.0, full.min(Watts::MOST))];
        let steps = at.experience.by_meter(&entity.id);
        let (points, source) = match (&at.rules.of(&entity.id).watts, at.experience.points(&entity.id), steps) {
            (Some(curve), ..) => (curve.points(), Source::Setting),
            (_, Some(points), _) => (points, Source::Learned),
            (.., Some((full, _))) => (up_to(full), Source::Meter),
            _ => {
                let (full, source) = usual(entity, &at.level_set(entity));
                (up_to(Watts::new(full)), source)
            }
        };
        let mut draw = Self {
            basis: if source == Source::Learned { Basis::Sensor } else { Basis::Figure(between(&points, 100.0)) },
            points,
            source,
            is_guess: source == Source::Typical
                || (source == Source::Meter && steps.is_some_and(|(_, count)| count < 2)),
            is_idle: level > 0.0 && entity.state.working == Some(false),
            set_points: None,
            full_value: entity.state.abilities.range.filter(|_| entity.kind == Kind::Number).map(|range| range.max),
        };
        if let Some(factor) = Correction::factor(correction, draw.basis) {
            draw.correct(factor);
        }
        if let Some(reading) = reading.filter(|_| level > 0.0) {
            let factor = Correction::factor(correction, Basis::Sensor).filter(|&factor| factor > 0.0);
            draw.follow_sensor(entity, level, reading.times(factor.unwrap_or(1.0)).min(Watts::MOST));
        }
        draw
    }

    /// Takes in what the load's own sensor reads at this level.
    pub fn follow_sensor(&mut self, entity: &Entity, level: f64, reading: Watts) {
        let expected = self.working_at(level);
        self.is_idle = is_standby(entity, reading, expected);
        let agrees = (expected.times(1.0 / AGREEMENT)..=expected.times(AGREEMENT)).contains(&reading);
        if self.is_idle || (self.source == Source::Setting && agrees) {
            return;
        }
        let fits =
            |&(other, watts): &(f64, Watts)| (other < level && watts <= reading) || (other > level && watts >= reading);
        self.points.retain(|point| point.0 == 0.0 || (self.source == Source::Learned && fits(point)));
        self.points.insert(self.points.partition_point(|point| point.0 < level), (level, reading));
        (self.source, self.basis, self.is_guess) = (Source::Sensor, Basis::Sensor, false);
    }

    /// Scales the watts by a factor that the meter has shown. Zero marks the load as idle.
    pub fn correct(&mut self, factor: f64) {
        if factor == 0.0 {
            self.is_idle = true;
            return;
        }
        self.points.iter_mut().for_each(|(_, watts)| *watts = watts.times(factor).min(Watts::MOST));
        if self.set_points.is_none() {
            self.source = Source::Meter;
        }
    }

    /// The level of a setting, from 0 to 100.
    pub fn level(&self, level_set: &LevelSet, setting: &Setting) -> f64 {
        let by_set_point = || {
            let (zero, full) = self.set_points?;
            let degrees = setting.set_point(zero < full)?;
            Some(((degrees.0 - zero.0) / (full.0 - zero.0) * 100.0).clamp(0.0, 100.0))
        };
        let by_value = || Some(setting.value? / self.full_value.filter(|&full| full > 0.0)? * 100.0);
        by_set_point().or_else(by_value).filter(|_| !setting.is_off()).unwrap_or_else(|| level_set.level(setting))
    }

    /// What it draws at a level while it works.
    pub fn working_at(&self, level: f64) -> Watts {
        between(&self.points, level)
    }

    pub fn at(&self, level: f64) -> Watts {
        if self.is_idle { Watts::ZERO } else { self.working_at(level) }
    }

    /// Models a thermostat that draws nothing at the set point `zero`, and its watts for `level` at `full`.
    pub fn by_set_point(&mut self, level: f64, zero: Celsius, full: Celsius) {
        self.points = vec![(0.0, Watts::ZERO), (100.0, self.working_at(level))];
        (self.source, self.set_points) = (Source::SetPoint, Some((zero, full)));
    }
}
