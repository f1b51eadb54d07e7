//! One entity: how it is listed, what it can do, and its state.

use std::borrow::Borrow;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Setting;
use crate::base::units::{Celsius, Time, Watts};

/// `domain.object_id`
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct EntityId(Arc<str>);

impl EntityId {
    /// Letter case and stray spaces are forgiven. Only `a-z0-9_` and one dot get in,
    /// so an id is safe in a template, a topic or a PDDL name.
    pub fn parse(text: &str) -> Option<Self> {
        let id = text.trim().to_ascii_lowercase();
        let slug = |part: &str| !part.is_empty() && part.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_');
        let (domain, object) = id.split_once('.')?;
        (id.len() <= 255 && slug(domain) && slug(object)).then(|| Self(id.as_str().into()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn domain(&self) -> &str {
        self.0.split_once('.').map_or("", |parts| parts.0)
    }

    pub fn is_select(&self) -> bool {
        matches!(self.domain(), "select" | "input_select")
    }

    pub fn object(&self) -> &str {
        self.0.split_once('.').map_or("", |parts| parts.1)
    }
}

impl TryFrom<String> for EntityId {
    type Error = String;
    fn try_from(text: String) -> Result<Self, String> {
        Self::parse(&text)
            .ok_or_else(|| format!("{} is not an entity id such as `light.hall`", crate::base::text::quoted(&text)))
    }
}

impl Borrow<str> for EntityId {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for EntityId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

pub type RoomId = Arc<str>;

/// Entities of one kind take the same commands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Light,
    Switch,
    Fan,
    Climate,
    WaterHeater,
    Number,
    Cover,
    Valve,
    Lock,
    Player,
    /// Can be started, and has no state to confirm or return to.
    Scene,
    Sensor,
    BinarySensor,
    Weather,
    /// `on` while it is up.
    Sun,
    Other,
}

impl Kind {
    pub fn of(domain: &str) -> Self {
        match domain {
            "light" => Self::Light,
            "switch" | "input_boolean" | "humidifier" => Self::Switch,
            "fan" => Self::Fan,
            "climate" => Self::Climate,
            "water_heater" => Self::WaterHeater,
            "number" | "input_number" => Self::Number,
            "cover" => Self::Cover,
            "valve" => Self::Valve,
            "lock" => Self::Lock,
            "media_player" => Self::Player,
            "scene" | "script" => Self::Scene,
            "sensor" => Self::Sensor,
            "binary_sensor" => Self::BinarySensor,
            "weather" => Self::Weather,
            "sun" => Self::Sun,
            _ => Self::Other,
        }
    }

    pub fn takes_commands(self) -> bool {
        !matches!(self, Self::Sensor | Self::BinarySensor | Self::Weather | Self::Sun)
    }

    pub fn can_be_a_load(self) -> bool {
        matches!(self, Self::Light | Self::Switch | Self::Fan | Self::Climate | Self::WaterHeater | Self::Number)
    }
}

/// What Home Assistant's registries say of an entity.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Listing {
    /// It stays the same when the entity gets a new id.
    pub registry_id: Option<Arc<str>>,
    pub aliases: Vec<String>,
    pub room: Option<RoomId>,
    pub device: Option<Arc<str>>,
    /// The ids and the names of its labels.
    pub labels: Vec<Arc<str>>,
    /// The labels of its device and its room.
    pub inherited_labels: Vec<Arc<str>>,
    pub exposed: bool,
    /// A configuration or diagnostic entity, such as a plug's indicator LED.
    pub auxiliary: bool,
    pub hidden: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Reading {
    Power(Watts),
    Temperature(Celsius),
    /// In the state's `unit`.
    Number(f64),
    Text(String),
}

/// The values that a set point or a number takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub min: f64,
    pub max: f64,
    pub step: f64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Abilities {
    /// Has a brightness, a speed, a position or a volume.
    pub levels: bool,
    pub colours: bool,
    /// The warmest and the coolest white, in kelvin.
    pub whites: Option<(u16, u16)>,
    pub tilts: bool,
    /// A vacuum that can be sent to a room.
    pub goes_to_rooms: bool,
    /// A humidifier's lowest and highest target.
    pub humidities: Option<(u8, u8)>,
    /// A thermostat or water heater that has no way to be off.
    pub always_on: bool,
    /// It goes off by taking the mode `off`.
    pub off_is_a_mode: bool,
    /// How many speeds a fan has.
    pub speeds: u8,
    /// Without `off`. For a select, its options, and for a player, its sources.
    pub modes: Vec<String>,
    pub fan_modes: Vec<String>,
    pub presets: Vec<String>,
    /// In degrees Celsius for a thermostat, in its own unit for a number.
    pub range: Option<Range>,
    /// The same for a thermostat's low and high set point.
    pub band: Option<Range>,
}

impl Abilities {
    /// Everything that can be chosen by its name.
    pub fn options(&self) -> impl Iterator<Item = &String> {
        self.presets.iter().chain(&self.modes).chain(&self.fan_modes)
    }

    pub fn is_signed(&self) -> bool {
        self.range.is_some_and(|range| range.min < 0.0)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    pub name: String,
    pub class: Option<String>,
    pub unit: Option<String>,
    /// A group's or a scene's members.
    pub members: Vec<EntityId>,
    /// It says that it is a group, though it may list no members.
    pub is_group: bool,
    pub abilities: Abilities,
    /// While false, `setting` is empty and there is no reading.
    pub available: bool,
    /// It accepts commands, but has not reported its state. `setting` is empty.
    pub is_unknown: bool,
    pub setting: Setting,
    /// For a thermostat that is off, the mode that it had before.
    pub last_mode: Option<String>,
    /// A cover, valve or lock that is on its way.
    pub moving: bool,
    pub jammed: bool,
    /// A sensor's value, or the temperature that a thermostat or the weather reports.
    pub reading: Option<Reading>,
    pub humidity: Option<f64>,
    /// Whether a thermostat that is on heats or cools at this moment, if it tells.
    pub working: Option<bool>,
    /// True while it heats, and false while it cools.
    pub heating: Option<bool>,
    /// For a calculated power sensor, the entity that it measures. A sensor that sums several holds its own id.
    pub measures: Option<EntityId>,
    /// For the sun, a time at which it rises and one at which it sets.
    pub sun: Option<Box<[Time; 2]>>,
    /// When it last went on or off, or its value changed.
    pub changed_at: Time,
    pub reported_at: Time,
}

#[derive(Clone, Debug)]
pub struct Entity {
    pub id: EntityId,
    pub kind: Kind,
    pub listing: Listing,
    pub state: State,
}

impl Entity {
    pub fn has_class(&self, class: &str) -> bool {
        self.state.class.as_deref() == Some(class)
    }

    pub fn is_in_amperes_or_watts(&self) -> bool {
        self.state.unit.as_deref().is_some_and(|unit| unit == "A" || watts_per(unit).is_some())
    }

    pub fn measures_power(&self) -> bool {
        self.kind == Kind::Sensor && self.state.unit.as_deref().and_then(watts_per).is_some()
    }

    pub fn has_label(&self, label: &str) -> bool {
        self.listing.labels.iter().any(|own| &**own == label)
    }

    /// Whether it, its device or its room has the label.
    pub fn is_under_label(&self, label: &str) -> bool {
        self.has_label(label) || self.listing.inherited_labels.iter().any(|own| &**own == label)
    }

    pub fn is_on(&self) -> bool {
        self.state.setting.on == Some(true)
    }

    pub fn is_group(&self) -> bool {
        self.kind != Kind::Scene && (self.state.is_group || !self.state.members.is_empty())
    }

    pub fn power(&self) -> Option<Watts> {
        match self.state.reading {
            Some(Reading::Power(watts)) => Some(watts),
            _ => None,
        }
    }

    pub fn temperature(&self) -> Option<Celsius> {
        match self.state.reading {
            Some(Reading::Temperature(degrees)) => Some(degrees),
            _ => None,
        }
    }

    /// Its reading in watts, degrees Celsius or its own unit, or else 1 for on and 0 for off.
    pub fn figure(&self) -> Option<f64> {
        let reading = self.number().or(self.power().map(Watts::get)).or(self.temperature().map(|degrees| degrees.0));
        reading.or(self.state.setting.on.map(f64::from))
    }

    /// Its reading or value, if that is from 0 to 100.
    pub fn percentage(&self) -> Option<f64> {
        self.number().or(self.state.setting.value).filter(|percent| (0.0..=100.0).contains(percent))
    }

    pub fn number(&self) -> Option<f64> {
        match self.state.reading {
            Some(Reading::Number(value)) => Some(value),
            _ => None,
        }
    }
}

impl Reading {
    /// Converts power and temperature by their unit. Not-a-number is no reading.
    pub fn of(value: f64, unit: Option<&str>) -> Option<Self> {
        let unit = unit.unwrap_or_default();
        value.is_finite().then(|| match (watts_per(unit), crate::base::units::Scale::from_symbol(unit)) {
            (Some(factor), _) => Self::Power(Watts::new(value * factor)),
            (_, Some(scale)) => Self::Temperature(scale.read(value)),
            _ => Self::Number(value),
        })
    }
}

/// How many watts one `unit` is. `None` if it is not a unit of power.
pub fn watts_per(unit: &str) -> Option<f64> {
    match unit {
        "mW" => Some(1e-3),
        "W" | "w" => Some(1.0),
        "kW" | "kw" | "KW" => Some(1e3),
        "MW" => Some(1e6),
        _ => None,
    }
}
