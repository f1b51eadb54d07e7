//! A setting in the form that outsiders use: Thing Description clients, language models and other homes. None of them
//! is trusted, so a payload is checked against the device before it becomes a command.

use serde::{Deserialize, Serialize};

use crate::base::home::{Entity, Kind, Setting};
use crate::base::units::{Celsius, brightness_of, percent_of};

/// Levels are in percent, and the temperature in degrees Celsius.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Payload {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub on: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub open: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub locked: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub temperature: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<f64>,
}

impl Payload {
    pub fn of(setting: &Setting) -> Self {
        let percent = setting.speed.or(setting.position).or(setting.volume).map(f64::from);
        let Setting { on, open, locked, mode, value, .. } = setting.clone();
        let temperature = setting.temperature.map(|degrees| (degrees.0 * 100.0).round() / 100.0);
        Self { on, level: setting.brightness.map(percent_of).or(percent), open, locked, mode, temperature, value }
    }

    /// The keys that an entity takes.
    pub fn keys(entity: &Entity) -> Vec<&'static str> {
        let (kind, abilities) = (entity.kind, &entity.state.abilities);
        let is_thermostat = matches!(kind, Kind::Climate | Kind::WaterHeater);
        let keys = [
            (
                "on",
                is_thermostat || matches!(kind, Kind::Light | Kind::Switch | Kind::Fan | Kind::Player | Kind::Scene),
            ),
            ("level", abilities.levels),
            ("open", matches!(kind, Kind::Cover | Kind::Valve)),
            ("locked", kind == Kind::Lock),
            ("mode", is_thermostat && !abilities.modes.is_empty()),
            ("temperature", is_thermostat && abilities.range.is_some()),
            ("value", kind == Kind::Number && abilities.range.is_some()),
        ];
        keys.into_iter().filter(|(_, has)| *has).map(|(key, _)| key).collect()
    }

    /// The command for this entity, or why it can't take it.
    pub fn setting(&self, entity: &Entity) -> Result<Setting, String> {
        let (abilities, takes) = (&entity.state.abilities, Self::keys(entity));
        let given = [
            ("on", self.on.is_some()),
            ("level", self.level.is_some()),
            ("open", self.open.is_some()),
            ("locked", self.locked.is_some()),
            ("mode", self.mode.is_some()),
            ("temperature", self.temperature.is_some()),
            ("value", self.value.is_some()),
        ];
        if *self == Self::default() || given.iter().any(|(key, is_given)| *is_given && !takes.contains(key)) {
            return Err(format!(
                "`{}` takes {}",
                entity.id,
                if takes.is_empty() { "nothing".into() } else { takes.join(", ") }
            ));
        }
        if self.level.is_some_and(|level| !(0.0..=100.0).contains(&level)) {
            return Err("`level` must be from 0 to 100".into());
        }
        if let Some((value, range)) = self.temperature.or(self.value).zip(abilities.range)
            && !(range.min..=range.max).contains(&value)
        {
            return Err(format!("`{}` can be set from {} to {}", entity.id, range.min, range.max));
        }
        if self.mode.as_ref().is_some_and(|mode| !abilities.modes.contains(mode)) {
            return Err(format!("`mode` must be one of {}", abilities.modes.join(", ")));
        }
        let is_lit = matches!(entity.kind, Kind::Light | Kind::Fan);
        if self.on == Some(false) || (is_lit && self.level == Some(0.0)) {
            return if abilities.always_on {
                Err(format!("`{}` can't be off", entity.id))
            } else {
                Ok(Setting::power(false))
            };
        }
        let level = |kinds: &[Kind]| self.level.filter(|_| kinds.contains(&entity.kind));
        let speeds = f64::from(abilities.speeds.max(1));
        Ok(Setting {
            on: self.on.or((is_lit || self.mode.is_some()).then_some(true)),
            brightness: level(&[Kind::Light]).map(brightness_of),
            speed: level(&[Kind::Fan]).map(|level| ((level * speeds / 100.0).round().max(1.0) * 100.0 / speeds) as u8),
            position: level(&[Kind::Cover, Kind::Valve]).map(|level| level.round() as u8),
            volume: level(&[Kind::Player]).map(|level| level.round() as u8),
            open: self.open.filter(|_| self.level.is_none()),
            locked: self.locked,
            mode: self.mode.clone(),
            temperature: self.temperature.map(Celsius),
            value: self.value,
            ..Setting::default()
        })
    }
}
