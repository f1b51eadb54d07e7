//! A room's devices, their effects on it, and its readings. This is the AmI HMAS paper's explorer.

use serde::{Deserialize, Serialize};

use super::condition::Fact;
use super::payload::Payload;
use super::preferences::Preferences;
use crate::base::home::{Entity, EntityId, Kind, RoomId, Setting};
use crate::base::wish::{Intent, Property};
use crate::decisions::energy::Situation;

/// In lux, outdoors: enough to light a room, and enough to heat one.
const DAYLIGHT: f64 = 1_000.0;
const SUNSHINE: f64 = 10_000.0;
/// In lux, in a room.
const INDOOR_DAYLIGHT: f64 = 200.0;

/// The sorts of device that a wish may change. Locks, doors and gates are left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Affordance {
    Light,
    Blind,
    Thermostat,
    Fan,
    Humidifier,
    Dehumidifier,
    /// Its effect is unknown, so only a language model or a signifier can choose it.
    Switch,
}

impl Affordance {
    pub const SHARED: [Self; 6] =
        [Self::Light, Self::Blind, Self::Thermostat, Self::Fan, Self::Humidifier, Self::Dehumidifier];

    pub fn of(entity: &Entity) -> Option<Self> {
        Some(match (entity.kind, entity.state.class.as_deref()) {
            _ if !entity.listing.exposed || entity.is_group() || entity.listing.auxiliary => return None,
            (Kind::Light, _) => Self::Light,
            (Kind::Cover, None | Some("blind" | "shade" | "shutter" | "curtain")) => Self::Blind,
            (Kind::Climate, _) => Self::Thermostat,
            (Kind::Fan, _) => Self::Fan,
            (Kind::Switch, Some("dehumidifier")) => Self::Dehumidifier,
            (Kind::Switch, _) if entity.id.domain() == "humidifier" => Self::Humidifier,
            (Kind::Switch, _) => Self::Switch,
            _ => return None,
        })
    }

    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    fn properties(self) -> &'static [Property] {
        match self {
            Self::Light | Self::Blind => &[Property::Brightness, Property::Glare],
            Self::Thermostat => &[Property::Temperature],
            Self::Fan => &[Property::Air],
            Self::Humidifier | Self::Dehumidifier => &[Property::Humidity],
            Self::Switch => &[],
        }
    }
}

/// A snapshot of one room for planning. The paper calls it a workspace.
#[derive(Clone)]
pub struct Room<'a> {
    pub id: RoomId,
    /// Those that are exposed and available.
    pub devices: Vec<(Affordance, &'a Entity)>,
    pub preferences: Preferences,
    pub at: Situation<'a>,
    readings: [Option<f64>; 8],
}

/// From 0 for off or shut to 100.
pub fn level(setting: &Setting) -> f64 {
    if setting.is_off() || setting.open == Some(false) { 0.0 } else { Payload::of(setting).level.unwrap_or(100.0) }
}

/// How strongly a thermostat's setting warms the room. The figure has no unit, and is only for comparing.
fn warmth(setting: &Setting) -> f64 {
    let degrees = setting.temperature.map_or(0.0, |degrees| degrees.0);
    match setting.mode.as_deref().filter(|_| !setting.is_off()) {
        Some("heat") => 1000.0 + degrees,
        Some("cool") => degrees - 1000.0,
        Some("auto" | "heat_cool") => degrees / 100.0,
        _ => 0.0,
    }
}

impl<'a> Room<'a> {
    /// `guarded` are the entities that let people into the home. They are left out, whatever their kind.
    /// The `central` thermostat serves a room that has none.
    pub fn new(
        id: RoomId,
        guarded: &[EntityId],
        central: Option<&EntityId>,
        preferences: Preferences,
        at: Situation<'a>,
    ) -> Self {
        let inside = || at.survey.inside(&id).iter().filter_map(|id| at.home.reachable(id));
        let mut devices: Vec<_> = inside()
            .filter(|entity| !guarded.contains(&entity.id))
            .filter_map(|entity| Some((Affordance::of(entity)?, entity)))
            .collect();
        let own_thermostats: Vec<_> =
            devices.iter().filter(|(sort, _)| *sort == Affordance::Thermostat).map(|(_, entity)| *entity).collect();
        let central = central.filter(|_| own_thermostats.is_empty()).and_then(|id| at.home.reachable(id));
        devices.extend(central.map(|entity| (Affordance::Thermostat, entity)));
        let sensor = |class| inside().filter(|entity| entity.has_class(class)).find_map(Entity::number);
        let running = |sort| Some(devices.iter().filter(|(own, entity)| *own == sort && entity.is_on()).count() as f64);
        let outdoors = at.survey.sensors.outdoor_illuminance.as_ref().and_then(|id| at.home.get(id)?.number());
        let thermostats = || own_thermostats.iter();
        // A room that is light with no lamp on has daylight.
        let is_lit_by_day =
            sensor("illuminance").filter(|_| running(Affordance::Light) == Some(0.0)).map(|lux| lux >= INDOOR_DAYLIGHT);
        let temperature = at
            .survey
            .temperatures(at.home, Some(&id))
            .next()
            .or_else(|| thermostats().find_map(|entity| entity.temperature()));
        let readings = [
            sensor("illuminance"),
            outdoors,
            Some(
                outdoors
                    .map(|lux| lux >= DAYLIGHT)
                    .or_else(|| at.survey.sun_is_up(at.home))
                    .or(is_lit_by_day)
                    .unwrap_or(false)
                    .into(),
            ),
            temperature.map(|degrees| (degrees.0 * 100.0).round() / 100.0),
            sensor("humidity").or_else(|| thermostats().find_map(|entity| entity.state.humidity)),
            running(Affordance::Light),
            running(Affordance::Thermostat),
            running(Affordance::Fan),
        ];
        Self { id, devices, preferences, at, readings }
    }

    pub fn reading(&self, fact: &Fact) -> Option<f64> {
        if let Fact::Sensor(id) = fact {
            return self.at.home.reachable(id).filter(|sensor| sensor.listing.exposed)?.figure();
        }
        self.readings[Fact::OF_ROOMS.iter().position(|own| own == fact)?]
    }

    pub fn all(&self, sort: Affordance) -> impl Iterator<Item = &'a Entity> + use<'_, 'a> {
        self.devices.iter().filter(move |(own, _)| *own == sort).map(|(_, entity)| *entity)
    }

    pub fn device(&self, id: &EntityId) -> Option<(Affordance, &'a Entity)> {
        self.devices.iter().find(|(_, entity)| entity.id == *id).copied()
    }

    /// The properties that the room's devices can change.
    pub fn properties(&self) -> Vec<Property> {
        Property::ALL
            .into_iter()
            .filter(|property| self.devices.iter().any(|(sort, _)| sort.properties().contains(property)))
            .collect()
    }

    pub fn has_daylight(&self) -> bool {
        self.reading(&Fact::Daylight) == Some(1.0)
    }

    pub fn is_sunny(&self) -> bool {
        self.reading(&Fact::OutdoorIlluminance).map_or(self.has_daylight(), |lux| lux >= SUNSHINE)
    }

    pub fn would_overheat(&self) -> bool {
        self.is_sunny() && self.reading(&Fact::Temperature).is_some_and(|degrees| degrees >= self.preferences.warmest())
    }

    /// Tries a command out on the device's state. It helps if it changes something, and not in the wrong direction.
    pub fn helps(&self, id: &EntityId, command: &Setting, intent: &Intent) -> bool {
        let Some((sort, entity)) = self.device(id) else { return false };
        let before = &entity.state.setting;
        let after = if sort == Affordance::Thermostat { command.or(before) } else { command.clone() };
        let rise = level(&after) - level(before);
        let Some((property, up)) = intent.shift() else { return !before.fulfils(command) };
        let effect = match (sort, property) {
            (Affordance::Switch, _) => return !before.fulfils(command),
            (Affordance::Light, Property::Brightness | Property::Glare)
            | (Affordance::Fan, Property::Air)
            | (Affordance::Humidifier, Property::Humidity) => rise,
            (Affordance::Blind, Property::Brightness | Property::Glare) if self.has_daylight() => rise,
            (Affordance::Blind, Property::Temperature) if self.is_sunny() => rise,
            (Affordance::Fan, Property::Temperature | Property::Humidity)
            | (Affordance::Dehumidifier, Property::Humidity) => -rise,
            (Affordance::Thermostat, Property::Temperature) => warmth(&after) - warmth(before),
            (Affordance::Thermostat, Property::Humidity | Property::Air) => {
                let (mode, sign) = if property == Property::Air { ("fan_only", 1.0) } else { ("dry", -1.0) };
                let runs = |setting: &Setting| f64::from(!setting.is_off() && setting.mode.as_deref() == Some(mode));
                sign * (runs(&after) - runs(before))
            }
            _ => 0.0,
        };
        if up { effect > 0.0 } else { effect < 0.0 }
    }
}
