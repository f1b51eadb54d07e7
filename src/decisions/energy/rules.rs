//! The household's settings for its loads.

use std::collections::BTreeMap;
use std::ops::Bound::{Included, Unbounded};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::battery::BatteryRules;
use super::comfort::Comfort;
use super::curve::Curve;
use super::discomfort::{Weight, Weights};
use super::identity::Renames;
use super::request::Direction;
use crate::base::home::{Entity, EntityId, Kind, Sensors};
use crate::base::units::{minutes, seconds};

const HEATING_MAX_OFF: Duration = minutes(120);
const FLEXIBLE: &str = "steward_flexible";
const ABSORBS: &str = "steward_absorbs";
const PROTECTED: &str = "steward_protected";

/// The settings under `[loads."<entity>"]`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LoadRules {
    pub watts: Option<Curve>,
    /// Whether it may be turned down or off.
    pub flexible: Option<bool>,
    /// Whether it may be turned up or on.
    pub absorbs: Option<bool>,
    /// Steward never moves it, as with the label `steward_protected`.
    pub protected: Option<bool>,
    pub priority: Option<Weight>,
    /// Seconds.
    pub min_on: Option<u32>,
    pub min_off: Option<u32>,
    pub max_off: Option<u32>,
    /// Percent of the full range.
    pub lowest: Option<Weight>,
    /// Degrees, in the home's scale.
    pub setpoint_offset: Option<f64>,
    /// A switch that lets a number's load run while it is on.
    pub pause_switch: Option<EntityId>,
    /// An entity that is on while a car is plugged in.
    pub connected: Option<EntityId>,
    /// The car's level in percent, and what 100% holds.
    pub level: Option<EntityId>,
    pub kwh: Option<f64>,
}

impl LoadRules {
    pub fn check(&self, id: &EntityId) -> Result<(), &'static str> {
        let kind = Kind::of(id.domain());
        let faults = [
            (!kind.can_be_a_load(), "a load is a light, switch, fan, climate, water_heater or number entity"),
            (
                self.setpoint_offset.is_some() && !matches!(kind, Kind::Climate | Kind::WaterHeater),
                "`setpoint_offset` is for a climate or water_heater entity",
            ),
            (
                self.setpoint_offset.is_some_and(|offset| !(0.5..=40.0).contains(&offset)),
                "`setpoint_offset` must be from 0.5 to 40 degrees",
            ),
            (
                self.pause_switch
                    .as_ref()
                    .is_some_and(|switch| kind != Kind::Number || Kind::of(switch.domain()) != Kind::Switch),
                "`pause_switch` names a switch, and is for a number entity",
            ),
            (
                self.longest_off(kind).is_some_and(|longest| longest < self.shortest(true)),
                "`min_off` is longer than `max_off`, which is 7200 by default",
            ),
            (
                [self.min_on, self.min_off, self.max_off].into_iter().flatten().any(|time| time > 86_400),
                "a time is at most 86400 seconds",
            ),
            (
                self.connected
                    .as_ref()
                    .is_some_and(|id| !matches!(Kind::of(id.domain()), Kind::BinarySensor | Kind::Switch)),
                "`connected` names a binary sensor that is on while a car is plugged in",
            ),
            (
                self.level.as_ref().is_some_and(|id| !matches!(Kind::of(id.domain()), Kind::Sensor | Kind::Number)),
                "`level` names a sensor that shows percent",
            ),
            (self.kwh.is_some_and(|kwh| !(kwh > 0.0 && kwh <= 1000.0)), "`kwh` must be above 0 and at most 1000"),
        ];
        faults.into_iter().find(|(holds, _)| *holds).map_or(Ok(()), |(_, why)| Err(why))
    }

    /// These rules, with the gaps filled from `other`. The load is protected if either says so.
    pub fn or(self, other: Self) -> Self {
        Self {
            watts: self.watts.or(other.watts),
            flexible: self.flexible.or(other.flexible),
            absorbs: self.absorbs.or(other.absorbs),
            protected: self.protected.max(other.protected),
            priority: self.priority.or(other.priority),
            min_on: self.min_on.or(other.min_on),
            min_off: self.min_off.or(other.min_off),
            max_off: self.max_off.or(other.max_off),
            lowest: self.lowest.or(other.lowest),
            setpoint_offset: self.setpoint_offset.or(other.setpoint_offset),
            pause_switch: self.pause_switch.or(other.pause_switch),
            connected: self.connected.or(other.connected),
            level: self.level.or(other.level),
            kwh: self.kwh.or(other.kwh),
        }
    }

    /// The other entities that it names.
    pub fn named(&self) -> impl Iterator<Item = &EntityId> {
        [&self.pause_switch, &self.connected, &self.level].into_iter().flatten()
    }

    /// Whether the load is a car's charger, as far as can be told.
    pub fn is_car(&self, kind: Kind) -> bool {
        kind == Kind::Number || self.connected.is_some() || self.level.is_some()
    }

    /// The level below which it is never turned down, less what a device may round by.
    pub fn lowest_level(&self) -> f64 {
        self.lowest.map_or(0.0, |lowest| f64::from(lowest.get()) - 0.5)
    }

    /// The load's `max_off`, or `None` if it has none. Any switch may be a heater, so switches get the default too.
    pub fn longest_off(&self, kind: Kind) -> Option<Duration> {
        let by_default = matches!(kind, Kind::Switch | Kind::Climate | Kind::WaterHeater).then_some(HEATING_MAX_OFF);
        self.max_off.map(|time| seconds(time.into())).or(by_default).filter(|time| !time.is_zero())
    }

    fn protects(&self, entity: &Entity) -> bool {
        self.protected == Some(true) || entity.is_under_label(PROTECTED)
    }

    /// Whether the load may be moved this way. Protection beats everything, and a setting beats the other labels.
    /// Only protection is inherited from a device or a room: a heat pump has switches that must never be touched.
    pub fn permit(&self, entity: &Entity, direction: Direction) -> bool {
        let by_default = entity.kind == Kind::Light && entity.listing.exposed;
        !self.protects(entity)
            && match direction {
                Direction::Reduce => self.flexible.unwrap_or_else(|| by_default || entity.has_label(FLEXIBLE)),
                Direction::Increase => self.absorbs.unwrap_or_else(|| entity.has_label(ABSORBS)),
            }
    }

    pub fn has_shortest_times(&self) -> bool {
        self.min_on.is_some() || self.min_off.is_some()
    }

    /// How long it must stay off, or on.
    pub fn shortest(&self, off: bool) -> Duration {
        seconds(if off { self.min_off } else { self.min_on }.unwrap_or(0).into())
    }
}

/// The `[events]` settings.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Holding {
    /// Seconds after which an equal load takes over from one that is shed.
    pub turn: u32,
    pub safety_net: bool,
    /// Seconds.
    pub safety_net_delay: u32,
}

impl Default for Holding {
    fn default() -> Self {
        Self { turn: 1800, safety_net: true, safety_net_delay: 60 }
    }
}

/// Moves the settings of renamed entities to their new ids. Settings that the new id already has win.
pub fn rename(loads: &mut BTreeMap<EntityId, LoadRules>, sensors: &mut Sensors, renames: &Renames) {
    for (old, new) in renames.pairs() {
        if let Some(earlier) = loads.remove(old) {
            let own = loads.entry(new.clone()).or_default();
            *own = std::mem::take(own).or(earlier);
        }
    }
    let named = loads.values_mut().flat_map(|own| [&mut own.pause_switch, &mut own.connected, &mut own.level]);
    named.flatten().chain(sensors.named_mut()).for_each(|id| renames.apply(id));
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rules {
    pub sensors: Sensors,
    pub loads: BTreeMap<EntityId, LoadRules>,
    pub weights: Weights,
    pub comfort: Comfort,
    pub holding: Holding,
    pub battery: BatteryRules,
}

impl Rules {
    pub fn of(&self, id: &EntityId) -> &LoadRules {
        static UNSAID: std::sync::LazyLock<LoadRules> = std::sync::LazyLock::new(LoadRules::default);
        self.loads.get(id).unwrap_or(&UNSAID)
    }

    /// The load that a switch pauses, or else the entity itself.
    pub fn load_of<'a>(&'a self, id: &'a EntityId) -> &'a EntityId {
        // Only numbers have a pause switch, and the ids of each domain lie together.
        let of = |domain| {
            self.loads
                .range::<str, _>((Included(domain), Unbounded))
                .take_while(move |(load, _)| load.as_str().starts_with(domain))
        };
        let numbers =
            ["input_number.", "number."].into_iter().filter(|_| Kind::of(id.domain()) == Kind::Switch).flat_map(of);
        numbers.filter(|(_, rules)| rules.pause_switch.as_ref() == Some(id)).map(|(load, _)| load).next().unwrap_or(id)
    }

    /// Every entity that the rules name.
    pub fn named(&self) -> impl Iterator<Item = &EntityId> {
        let of_loads = self.loads.keys().chain(self.loads.values().flat_map(LoadRules::named));
        of_loads.chain(self.sensors.named()).chain(self.battery.named())
    }

    /// Another load that is configured with the same pause switch.
    pub fn rival(&self, id: &EntityId, switch: &EntityId) -> Option<&EntityId> {
        self.loads
            .iter()
            .find(|(other, rules)| *other != id && rules.pause_switch.as_ref() == Some(switch))
            .map(|(other, _)| other)
    }

    pub fn has_protecting_label(entity: &Entity) -> bool {
        entity.is_under_label(PROTECTED)
    }

    pub fn protects(&self, entity: &Entity) -> bool {
        self.of(&entity.id).protects(entity)
    }

    /// Whether a run may move the load, which it does both ways.
    pub fn may_plan(&self, entity: &Entity) -> bool {
        self.permit(entity, Direction::Reduce) || self.permit(entity, Direction::Increase)
    }

    pub fn permit(&self, entity: &Entity, direction: Direction) -> bool {
        self.of(&entity.id).permit(entity, direction)
    }
}
