//! The temperature limits that Steward never pushes a room past.

use serde::{Deserialize, Serialize};

use super::request::Direction;
use crate::base::home::{Entity, Kind, Setting};
use crate::base::units::{Celsius, Scale};

/// A room goes on cooling for a while after its heating is back, so loads return this many degrees early.
const MARGIN: f64 = 0.5;
/// The margin for a load that has only just come back, so that it doesn't cycle at the limit.
const WIDE_MARGIN: f64 = 1.5;
/// Two set points stay this many degrees apart.
const NARROWEST_BAND: f64 = 2.0;

/// The `[comfort]` settings, in degrees Celsius. `frost` and `heat` bound the room's temperature.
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

/// Whether a thermostat's set point is for heating. `None` if that can't be told.
pub fn set_point_heats(load: &Entity, state: &Setting) -> Option<bool> {
    let offers = |mode: &str| load.state.abilities.modes.iter().any(|own| own == mode);
    let by_modes = || (offers("heat") != offers("cool")).then(|| offers("heat"));
    let by_nearer = || Some(load.temperature()?.0 < (state.low?.0 + state.high?.0) / 2.0);
    heats(load, state).or(load.state.heating).or_else(by_modes).or_else(by_nearer)
}

impl Comfort {
    pub fn is_sane(&self) -> bool {
        let in_order = [-30.0, self.frost, self.lowest_setpoint, self.highest_setpoint, self.heat, 50.0];
        in_order.is_sorted()
    }

    /// Whether moving the load from `state` could take its room past a limit. `room` is what the thermometers read.
    pub fn bars(
        &self,
        load: &Entity,
        state: &Setting,
        direction: Direction,
        is_just_back: bool,
        room: impl Iterator<Item = Celsius>,
    ) -> bool {
        let margin = if is_just_back { WIDE_MARGIN } else { MARGIN };
        if !matches!(load.kind, Kind::Switch | Kind::Climate | Kind::Fan) {
            return false;
        }
        let (may_warm, may_cool) = match heats(load, state) {
            Some(heats) => (heats == (direction == Direction::Increase), heats == (direction == Direction::Reduce)),
            None => (true, true),
        };
        load.temperature().into_iter().chain(room).any(|Celsius(degrees)| {
            (may_cool && degrees <= self.frost + margin) || (may_warm && degrees >= self.heat - margin)
        })
    }

    /// The command that moves the heating or the cooling set point by `offset`, as far as it may go.
    /// Of two set points the other one only ever moves away, so that saving heat starts no cooling.
    pub fn offset(&self, load: &Entity, from: &Setting, heats: bool, offset: f64, scale: Scale) -> Option<Setting> {
        let moved = |from: Celsius, by: f64| self.set_point(load, from, Celsius(from.0 + by), scale);
        let Some((low, high)) = from.low.zip(from.high).filter(|_| from.temperature.is_none()) else {
            return Some(Setting { temperature: Some(moved(from.temperature?, offset)?), ..Setting::default() });
        };
        let (own, other) = if heats { (low, high) } else { (high, low) };
        let (own, other) = if (offset < 0.0) == heats {
            (moved(own, offset)?, moved(other, -offset).unwrap_or(other))
        } else {
            let room = (high.0 - low.0 - NARROWEST_BAND).max(0.0);
            (moved(own, offset.clamp(-room, room))?, other)
        };
        let (low, high) = if heats { (own, other) } else { (other, own) };
        Some(Setting { low: Some(low), high: Some(high), ..Setting::default() })
    }

    /// The set point as far towards `wanted` as comfort and the device allow, on one of the device's steps.
    fn set_point(&self, load: &Entity, from: Celsius, wanted: Celsius, scale: Scale) -> Option<Celsius> {
        let range = load.state.abilities.range.or(load.state.abilities.band)?;
        let (least, most) = match load.kind {
            Kind::Climate => (range.min.max(self.lowest_setpoint), range.max.min(self.highest_setpoint)),
            _ => (range.min, range.max),
        };
        let room = if wanted.0 < from.0 { from.0 - wanted.0.max(least) } else { wanted.0.min(most) - from.0 };
        let step = if range.step > 0.0 { range.step } else { scale.span(0.5) };
        let change = (room / step + 1e-6).floor() * step;
        (change > 0.0).then(|| Celsius(from.0 + change.copysign(wanted.0 - from.0)))
    }
}
