//! The levels that a load can take, each a point on its full range from 0 to 100.

use super::rules::LoadRules;
use crate::base::home::{Entity, Kind, Range, Setting, fan_speeds};
use crate::base::units::{Celsius, brightness_of, percent_of};

/// The CIPA paper's steps of 20%, for lights and for fans with a smooth range.
const PAPER_STEPS: u8 = 5;
/// A fan with more speeds than this has a smooth range.
const MOST_SPEEDS: u8 = 10;
/// A number entity with more steps than this is moved several steps at a time.
const MOST_STEPS: f64 = 100.0;

/// The settings that Steward can choose from for one load.
pub enum LevelSet<'a> {
    Switch,
    Dimmer,
    Fan(u8),
    /// The fan speeds, slowest first.
    FanCoil(Vec<&'a String>),
    Number(Range),
    /// A number with a pause switch below its lowest value.
    Pausable(Range),
    /// A thermostat that is moved by its set point. Its levels depend on the original set point, which `Draw` keeps.
    SetPoint,
}

/// The values that a number is given: evenly spaced, and none below zero.
struct Values {
    first: f64,
    step: f64,
    count: usize,
}

impl Values {
    fn of(&Range { min, max, step }: &Range, without_zero: bool) -> Self {
        let steps = ((max - min) / step + 1e-9).floor();
        let stride = (steps / MOST_STEPS).ceil().max(1.0);
        let (count, step) =
            (if steps.is_finite() && steps >= 0.0 { (steps / stride) as usize + 1 } else { 0 }, step * stride);
        let lowest = if without_zero { 1e-6 } else { -1e-9 };
        let skipped = ((lowest - min) / step).ceil().max(0.0);
        Self { first: min + skipped * step, step, count: count.saturating_sub(skipped as usize) }
    }

    fn at(&self, index: usize) -> f64 {
        ((self.first + index as f64 * self.step) * 1e6).round() / 1e6
    }
}

impl<'a> LevelSet<'a> {
    pub fn of(entity: &'a Entity) -> Self {
        let abilities = &entity.state.abilities;
        match (entity.kind, abilities.range) {
            (Kind::Light, _) if abilities.levels => Self::Dimmer,
            (Kind::Fan, _) if !abilities.levels => Self::Fan(0),
            (Kind::Fan, _) if (1..=MOST_SPEEDS).contains(&abilities.speeds) => Self::Fan(abilities.speeds),
            (Kind::Fan, _) => Self::Fan(PAPER_STEPS),
            // A furnace's thermostat has fan modes too, and at most one of them is a speed.
            (Kind::Climate, _) => match fan_speeds(&abilities.fan_modes) {
                speeds if speeds.len() > 1 => Self::FanCoil(speeds),
                _ => Self::Switch,
            },
            (Kind::Number, range) => Self::Number(range.unwrap_or(Range { min: 0.0, max: 0.0, step: 1.0 })),
            _ => Self::Switch,
        }
    }

    /// The levels under the load's rules, which may add a pause switch or a set point offset.
    pub fn under(entity: &'a Entity, rules: &LoadRules) -> Self {
        match Self::of(entity) {
            _ if rules.setpoint_offset.is_some() => Self::SetPoint,
            Self::Number(range) if rules.pause_switch.is_some() => Self::Pausable(range),
            own => own,
        }
    }

    pub fn is_fan(&self) -> bool {
        matches!(self, Self::Fan(_) | Self::FanCoil(_))
    }

    /// The level of a setting, from 0 to 100. A device that is on at an unknown level, such as `auto`, counts as 100.
    pub fn level(&self, setting: &Setting) -> f64 {
        let known = match self {
            _ if setting.is_off() => Some(0.0),
            Self::Number(range) | Self::Pausable(range) => {
                Some(setting.value.filter(|_| range.max > 0.0).map_or(0.0, |value| value / range.max * 100.0))
            }
            Self::Switch | Self::SetPoint => None,
            Self::Dimmer => setting.brightness.map(percent_of),
            Self::Fan(_) => setting.speed.filter(|&speed| speed > 0).map(f64::from),
            Self::FanCoil(speeds) => {
                let position = speeds.iter().position(|&speed| Some(speed) == setting.fan_mode.as_ref());
                position.map(|index| (index + 1) as f64 * 100.0 / speeds.len() as f64)
            }
        };
        known.unwrap_or(100.0)
    }

    /// How many settings it has. `SetPoint` has none, because its only setting is worked out for each plan.
    pub fn len(&self) -> usize {
        match self {
            Self::SetPoint => 0,
            Self::Switch | Self::Fan(0) => 2,
            Self::Dimmer => usize::from(PAPER_STEPS) + 1,
            Self::Fan(speeds) => usize::from(*speeds) + 1,
            Self::FanCoil(speeds) => speeds.len() + 1,
            Self::Number(range) => Values::of(range, false).count,
            Self::Pausable(range) => {
                Some(Values::of(range, true).count).filter(|&count| count > 0).map_or(0, |count| count + 1)
            }
        }
    }

    /// One of its settings, counted from the lowest.
    pub fn setting(&self, index: usize) -> Setting {
        let (power, percent) = (Setting::power(index > 0), |steps: u8| (index * 100 / usize::from(steps)) as u8);
        match self {
            Self::Number(range) => Setting { value: Some(Values::of(range, false).at(index)), ..Setting::default() },
            // It pauses at its lowest value, and so starts again gently.
            Self::Pausable(range) => {
                Setting { value: Some(Values::of(range, true).at(index.saturating_sub(1))), ..power }
            }
            _ if index == 0 => power,
            Self::Dimmer => Setting { brightness: Some(brightness_of(percent(PAPER_STEPS).into())), ..power },
            Self::Fan(speeds @ 1..) => Setting { speed: Some(percent(*speeds)), ..power },
            Self::FanCoil(speeds) => Setting { fan_mode: Some(speeds[index - 1].clone()), ..power },
            _ => power,
        }
    }

    /// The part of a state that a restore puts back.
    pub fn whole(&self, state: &Setting) -> Setting {
        let Setting { on, brightness, speed, preset, mode, fan_mode, value, .. } = state.clone();
        if matches!(self, Self::SetPoint) {
            Setting { on, mode, preset, ..state.set_points() }
        } else if state.is_off() {
            Setting { on, fan_mode, value, ..Setting::default() }
        } else {
            let speed = speed.filter(|&speed| speed > 0);
            Setting { on, brightness, speed, preset, mode, fan_mode, value, ..state.set_points() }
        }
    }

    /// The part of a state that these levels change. Whoever changes the rest, such as the set point of a heater
    /// that Steward only switches, doesn't take the load over.
    pub fn own_part(&self, state: &Setting) -> Setting {
        let whole = self.whole(state);
        match self {
            Self::SetPoint | Self::Fan(_) => whole,
            _ => Setting { temperature: None, low: None, high: None, preset: None, ..whole },
        }
    }

    /// The command that holds a load as it is in this state.
    pub fn as_level(&self, state: &Setting) -> Setting {
        match self {
            Self::SetPoint => state.set_points(),
            _ if state.is_off() => Setting { value: state.value, ..Setting::power(false) },
            _ => Setting { preset: None, ..self.own_part(state) },
        }
    }
}

/// The nearest setting that the load accepts now. A charger's range can change, and a thermostat may report a preset
/// that can't be chosen.
pub fn within_reach(setting: &Setting, load: &Entity) -> Setting {
    let abilities = &load.state.abilities;
    let clamp = |value: f64, range: Option<Range>| range.map_or(value, |range| value.min(range.max).max(range.min));
    let degrees = |degrees: Option<Celsius>, range: Option<Range>| Some(Celsius(clamp(degrees?.0, Some(range?))));
    Setting {
        value: setting.value.map(|value| clamp(value, abilities.range)),
        temperature: degrees(setting.temperature, abilities.range),
        low: degrees(setting.low, abilities.band),
        high: degrees(setting.high, abilities.band),
        preset: setting.preset.clone().filter(|preset| abilities.presets.contains(preset)),
        ..setting.clone()
    }
}
