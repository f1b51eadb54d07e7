//! The temperatures that demand response never pushes a room past.

use serde::{Deserialize, Serialize};

use super::Situation;
use super::request::Direction;
use crate::home::{Entity, Kind, Setting};
use crate::units::Celsius;

/// A room goes on cooling for a while after its heating is back, so Steward gives way this much earlier.
const MARGIN: f64 = 0.5;
/// For a load that has only just come back, so that it doesn't cycle at the limit.
const WIDE_MARGIN: f64 = 1.5;

/// In degrees Celsius.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Comfort {
    pub frost: f64,
    pub heat: f64,
    pub lowest_setpoint: f64,
    pub highest_setpoint: f64,
}

impl Default for Comfort {
    fn default() -> Self {
        Self { frost: 12.0, heat: 30.0, lowest_setpoint: 17.0, highest_setpoint: 27.0 }
    }
}

/// Whether a load in this state heats. `None` if it might do either, or neither.
pub fn heats(load: &Entity, state: &Setting) -> Option<bool> {
    match (load.kind, state.mode.as_deref()) {
        (Kind::WaterHeater, _) | (_, Some("heat")) => Some(true),
        (Kind::Fan, _) | (_, Some("cool" | "dry" | "fan_only")) => Some(false),
        _ => None,
    }
}

impl Comfort {
    pub fn is_sane(&self) -> bool {
        let in_order = [-30.0, self.frost, self.lowest_setpoint, self.highest_setpoint, self.heat, 50.0];
        in_order.is_sorted()
    }

    /// Whether the load's room is at a limit that moving it from `state` could pass.
    pub fn bars(
        &self,
        load: &Entity,
        state: &Setting,
        direction: Direction,
        is_just_back: bool,
        at: &Situation,
    ) -> bool {
        let margin = if is_just_back { WIDE_MARGIN } else { MARGIN };
        if !matches!(load.kind, Kind::Switch | Kind::Climate | Kind::Fan) {
            return false;
        }
        let (may_warm, may_cool) = match heats(load, state) {
            Some(heats) => (heats == (direction == Direction::Increase), heats == (direction == Direction::Reduce)),
            None => (true, true),
        };
        let mut readings =
            load.temperature().into_iter().chain(at.survey.temperatures(at.home, load.listing.room.as_ref()));
        readings.any(|Celsius(degrees)| {
            (may_cool && degrees <= self.frost + margin) || (may_warm && degrees >= self.heat - margin)
        })
    }

    /// The set point as far towards `wanted` as comfort and the device allow, on one of the device's steps.
    pub fn set_point(&self, load: &Entity, from: Celsius, wanted: Celsius, at: &Situation) -> Option<Celsius> {
        let range = load.state.abilities.range?;
        let (least, most) = match load.kind {
            Kind::Climate => (range.min.max(self.lowest_setpoint), range.max.min(self.highest_setpoint)),
            _ => (range.min, range.max),
        };
        let room = if wanted.0 < from.0 { from.0 - wanted.0.max(least) } else { wanted.0.min(most) - from.0 };
        let step = if range.step > 0.0 { range.step } else { at.home.layout.scale.span(0.5) };
        let change = (room / step + 1e-6).floor() * step;
        (change > 0.0).then(|| Celsius(from.0 + change.copysign(wanted.0 - from.0)))
    }
}
