//! A home described in a TOML or JSON file.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, anyhow, bail};
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use super::profile::Energy;
use crate::agent::Household;
use crate::app::files;
use crate::app::settings::Settings;
use crate::base::home::{EntityId, Kind, Layout, Listing, Place, Sensors};
use crate::base::text::{quoted, suggestion};
use crate::base::text_files::{parse_json, parse_toml};
use crate::base::units::{Scale, Watts};
use crate::base::zone::Zone;
use crate::decisions::energy::{BatteryRules, Curve, LoadRules};

const MOST_ENTITIES: usize = 50_000;
const MOST_OPTIONS: usize = 100;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Area {
    pub(super) name: Option<String>,
    pub(super) floor: Option<String>,
    pub(super) aliases: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(untagged, expecting = "expected a text such as \"on\", or a number")]
pub enum Value {
    Number(f64),
    Text(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    /// Every command fails.
    Error,
    /// Every command seems to work, and changes nothing. A meter stays at its reading.
    Ignores,
}

/// How a device differs from an ideal one. Times are in seconds.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Quirks {
    /// It carries out each command this much later.
    pub delay: u16,
    /// It obeys at once, and its state shows that this much later. A meter reports this often.
    pub poll: u16,
    /// Two seconds after each command, it shows the state before for this long.
    pub stale: u16,
    /// Just after a new level, it reports one from halfway there for a moment.
    pub fades: bool,
    /// It never shows that it is off.
    pub hides_off: bool,
    /// A thermostat that has been off starts at this set point.
    pub starts_at: Option<f64>,
    /// In `auto` a thermostat has this set point. Any other takes it to `heat`.
    pub schedule: Option<f64>,
    /// It is a group that lists no members.
    pub hides_members: bool,
    /// A meter shows the home's draw less what a battery covers, up to this many watts.
    pub battery: Option<Watts>,
}

/// One entity, in Home Assistant's own words. What is left out is as on an ordinary device of its kind.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Device {
    pub name: Option<String>,
    pub area: Option<String>,
    pub device: Option<String>,
    pub aliases: Vec<String>,
    pub labels: Vec<String>,
    pub exposed: Option<bool>,
    pub available: Option<bool>,
    pub device_class: Option<String>,
    pub unit: Option<String>,
    pub members: Vec<EntityId>,
    pub state: Option<Value>,
    pub brightness: Option<u8>,
    pub color_mode: Option<String>,
    pub rgb_color: Option<[u8; 3]>,
    pub kelvin: Option<u16>,
    pub percentage: Option<u8>,
    pub speeds: Option<u8>,
    pub preset: Option<String>,
    pub presets: Vec<String>,
    /// A humidifier's target.
    pub humidity: Option<u8>,
    pub temperature: Option<f64>,
    pub low: Option<f64>,
    pub high: Option<f64>,
    pub current_temperature: Option<f64>,
    pub hvac_modes: Option<Vec<String>>,
    pub fan_mode: Option<String>,
    pub fan_modes: Option<Vec<String>>,
    pub position: Option<u8>,
    /// Whether a cover stops anywhere but at its ends.
    pub positions: Option<bool>,
    pub tilt: Option<u8>,
    pub volume_level: Option<f64>,
    pub source: Option<String>,
    pub sources: Vec<String>,
    /// The areas on a vacuum's map, and those that it was last told to clean.
    pub rooms: Vec<String>,
    pub sent_to: Vec<String>,
    /// What a scene gives to other entities.
    pub sets: BTreeMap<EntityId, serde_json::Map<String, serde_json::Value>>,
    pub media_track: Option<i32>,
    /// The sun's times on any one day, as RFC 3339.
    pub next_rising: Option<String>,
    pub next_setting: Option<String>,
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub step: Option<f64>,
    /// What a select can be set to.
    pub options: Vec<String>,
    /// What it really draws.
    pub watts: Option<Curve>,
    /// Whether Steward is told `watts`.
    pub configured: Option<bool>,
    pub settings: LoadRules,
    /// Makes a sensor the power meter of an entity, or of "home", its "battery" or its "solar" panels.
    pub meters: Option<String>,
    /// It is on, and its own thermostat or an empty socket keeps it from drawing.
    pub idle: bool,
    pub fault: Option<Fault>,
    pub quirks: Quirks,
    /// What stays the same when it gets a new entity id. By default, the id that it is described under.
    pub registry_id: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Units {
    #[default]
    Metric,
    UsCustomary,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Description {
    /// What the home draws besides its entities.
    pub base_watts: Watts,
    pub(super) units: Units,
    pub(super) areas: BTreeMap<String, Area>,
    pub entities: BTreeMap<EntityId, Device>,
    pub(super) sensors: Sensors,
    /// An IANA name. By default UTC.
    pub(super) time_zone: Option<String>,
    pub(super) currency: Option<String>,
    pub(super) language: Option<String>,
    pub energy: Option<Energy>,
    pub battery: Option<BatteryRules>,
}

impl Description {
    pub fn paper_house() -> Self {
        Self::parse("paper-house.toml", include_str!("../../../homes/paper-house.toml"))
            .expect("the shipped house is valid")
    }

    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&path.display().to_string(), &files::read_text(path)?)
    }

    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let mut home: Self = match text.trim_start().starts_with('{') || name.to_lowercase().ends_with(".json") {
            true => parse_json(text).map_err(|(line, why)| anyhow!("{name}:{line}: {why}"))?,
            false => parse_toml(name, text)?,
        };
        if home.entities.is_empty() {
            bail!("{name}: it has no `entities`");
        }
        if home.entities.len() > MOST_ENTITIES {
            bail!("{name}: it has more than {MOST_ENTITIES} entities");
        }
        if let Some(id) = home.sensors.named().find(|id| !home.entities.contains_key(*id)) {
            bail!("{name}: `{id}` is under `sensors`, and not under `entities`");
        }
        for (id, device) in &mut home.entities {
            device.device_class.iter_mut().for_each(|class| class.make_ascii_lowercase());
            if let Some(area) = device.area.as_ref().filter(|area| !home.areas.contains_key(*area)) {
                bail!(
                    "{name}: `{id}` is in the area `{area}`, which is not under `areas`{}",
                    suggestion(area, home.areas.keys().map(String::as_str))
                );
            }
            if !device.options.is_empty() && !id.is_select() {
                bail!("{name}: `{id}`: `options` is for a select or an input_select");
            }
            if device.options.len() > MOST_OPTIONS {
                bail!("{name}: `{id}`: it has more than {MOST_OPTIONS} `options`");
            }
            if id.domain() == "humidifier" {
                device.humidity.get_or_insert(45);
            }
            device.complete(Kind::of(id.domain())).map_err(|why| anyhow!("{name}: `{id}`: {why}"))?;
            if device.settings != LoadRules::default() {
                device.settings.check(id).map_err(|why| anyhow!("{name}: `{id}`: {why}"))?;
            }
        }
        home.check_energy().map_err(|why| anyhow!("{name}: {why}"))?;
        Ok(home)
    }

    fn check_energy(&self) -> Result<(), String> {
        if let Some(zone) = self.time_zone.as_ref().filter(|zone| TimeZone::get(zone).is_err()) {
            return Err(format!("`time_zone`: {} is not a name such as `Europe/Berlin`", quoted(zone)));
        }
        let is_code = |code: &&String| code.len() == 3 && code.bytes().all(|letter| letter.is_ascii_uppercase());
        if let Some(code) = self.currency.as_ref().filter(|code| !is_code(code)) {
            return Err(format!("`currency`: {} is not a code such as `EUR`", quoted(code)));
        }
        self.energy.iter().try_for_each(Energy::check)?;
        for (id, device) in &self.entities {
            let mut named = device.settings.connected.iter().chain(&device.settings.level);
            named.try_for_each(|other| self.entity(other).map(drop)).map_err(|why| format!("`{id}`: {why}"))?;
            device.car().map_or(Ok(()), |(sensor, _)| self.check_level(sensor))?;
        }
        self.battery.iter().try_for_each(|rules| self.check_battery(rules)).map_err(|why| format!("`battery`: {why}"))
    }

    fn entity(&self, id: &EntityId) -> Result<&Device, String> {
        self.entities.get(id).ok_or_else(|| format!("`{id}` is not under `entities`"))
    }

    fn check_level(&self, sensor: &EntityId) -> Result<(), String> {
        let percent = self.entity(sensor)?.number().filter(|percent| (0.0..=100.0).contains(percent));
        percent.map(drop).ok_or_else(|| format!("`{sensor}` is a level, and needs a `state` from 0 to 100"))
    }

    fn check_battery(&self, rules: &BatteryRules) -> Result<(), String> {
        rules.check()?;
        let level = rules.level.as_ref().filter(|_| rules.kwh.is_some()).ok_or("it needs `level` and `kwh`")?;
        self.check_level(level)?;
        if self.entities.values().any(|device| device.settings.level.as_ref() == Some(level)) {
            return Err(format!("`{level}` is also the level of a load"));
        }
        let select = rules.mode.as_ref().map(|id| self.entity(id)).transpose()?;
        let names = rules.modes.iter().flat_map(|modes| [&modes.normal, &modes.hold, &modes.charge]);
        for name in names.map(|name| name.trim().to_lowercase()) {
            match select {
                Some(select) if select.options.iter().any(|option| option.to_lowercase() == name) => {}
                Some(_) => return Err(format!("{} is not among the `options` of its `mode`", quoted(&name))),
                None => drop(self.entity(&EntityId::try_from(name)?)?),
            }
        }
        Ok(())
    }

    fn meters_of(&self, source: &str) -> impl Iterator<Item = EntityId> {
        self.entities
            .iter()
            .filter(move |(_, device)| device.meters.as_deref() == Some(source))
            .map(|(id, _)| id.clone())
    }

    pub fn zone(&self) -> Zone {
        self.time_zone.as_ref().and_then(|name| TimeZone::get(name).ok()).map(Zone).unwrap_or_default()
    }

    pub fn scale(&self) -> Scale {
        match self.units {
            Units::Metric => Scale::Celsius,
            Units::UsCustomary => Scale::Fahrenheit,
        }
    }

    pub fn layout(&self) -> Layout {
        let place = |id: &String, area: &Area| Place {
            name: area.name.clone().unwrap_or_else(|| id.replace('_', " ")),
            aliases: area.aliases.clone(),
            floor: area.floor.as_deref().map(Into::into),
        };
        let listing = |id: &EntityId, device: &Device| Listing {
            registry_id: Some(device.registry_id.as_deref().unwrap_or(id.as_str()).into()),
            aliases: device.aliases.clone(),
            room: device.area.as_deref().map(Into::into),
            device: device.device.as_deref().map(Into::into),
            labels: device.labels.iter().map(|label| label.as_str().into()).collect(),
            exposed: device.exposed != Some(false),
            ..Listing::default()
        };
        Layout {
            floors: self
                .areas
                .values()
                .flat_map(|area| &area.floor)
                .map(|name| (name.as_str().into(), Place { name: name.clone(), ..Place::default() }))
                .collect(),
            rooms: self.areas.iter().map(|(id, area)| (id.as_str().into(), place(id, area))).collect(),
            devices: self.entities.values().flat_map(|device| device.device.as_deref()).map(Into::into).collect(),
            labels: self
                .entities
                .values()
                .flat_map(|device| &device.labels)
                .map(|label| label.as_str().into())
                .collect(),
            listings: self.entities.iter().map(|(id, device)| (id.clone(), listing(id, device))).collect(),
            scale: self.scale(),
            language: self.language.clone().unwrap_or("en".into()),
            zone: self.zone(),
            solar: self.meters_of("solar").collect(),
            ..Layout::default()
        }
    }

    /// The settings, with the description's sensors, and its word on a load or the battery where they have none.
    pub fn household(&self, settings: &Settings) -> Household {
        let mut household = settings.household();
        household.rules.sensors = self.sensors.clone();
        let of = |source| self.meters_of(source).next();
        household.rules.sensors.meter = self.sensors.meter.clone().or_else(|| of("home"));
        household.rules.sensors.battery_power = self.sensors.battery_power.clone().or_else(|| of("battery"));
        if household.rules.battery == BatteryRules::default() {
            household.rules.battery = self.battery.clone().unwrap_or_default();
        }
        for (id, device) in &self.entities {
            let rules = LoadRules {
                watts: device
                    .settings
                    .watts
                    .clone()
                    .or_else(|| device.watts.clone().filter(|_| device.configured != Some(false))),
                ..device.settings.clone()
            };
            if rules != LoadRules::default() {
                let own = household.rules.loads.entry(id.clone()).or_default();
                *own = std::mem::take(own).or(rules);
            }
        }
        household
    }
}
