//! Converts Home Assistant's states into the core's. A malformed attribute is ignored, and the rest is kept.

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::base::home::{Abilities, Colour, EntityId, Kind, Range, Reading, Setting, State};
use crate::base::units::{Scale, Time};

const FAN_SET_SPEED: u64 = 1;
const SET_POSITION: u64 = 4;
const CLEAN_AREA: u64 = 16_384;
const SET_TILT: u64 = 128;
const SET_VOLUME: u64 = 4;
const TARGET_TEMPERATURE: u64 = 1;
const TARGET_TEMPERATURE_RANGE: u64 = 2;
const WATER_HEATER_ON_OFF: u64 = 8;
const LONGEST_NAME: usize = 200;
/// Some televisions list every channel.
const MOST_SOURCES: usize = 200;

/// One entity's state as Home Assistant sends it.
#[derive(Deserialize)]
pub struct Row {
    pub entity_id: EntityId,
    pub state: String,
    #[serde(default)]
    pub attributes: Map<String, Value>,
    last_changed: Option<String>,
    last_updated: Option<String>,
    last_reported: Option<String>,
}

impl Row {
    fn text(&self, key: &str) -> Option<String> {
        Some(self.attributes.get(key)?.as_str()?.chars().take(LONGEST_NAME).collect())
    }

    fn number(&self, key: &str) -> Option<f64> {
        let value = self.attributes.get(key)?;
        value.as_f64().or_else(|| value.as_str()?.parse().ok()).filter(|number: &f64| number.is_finite())
    }

    fn byte(&self, key: &str) -> Option<u8> {
        self.number(key).map(|number| number.round() as u8)
    }

    fn list(&self, key: &str) -> impl Iterator<Item = &str> {
        self.attributes.get(key).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
    }

    fn supports(&self, feature: u64) -> bool {
        self.number("supported_features").is_some_and(|features| features as u64 & feature != 0)
    }

    fn is_humidifier(&self) -> bool {
        self.entity_id.domain() == "humidifier"
    }

    fn abilities(&self, kind: Kind, scale: Scale) -> Abilities {
        let range = |min, max, step| {
            Some(Range { min: self.number(min)?, max: self.number(max)?, step: self.number(step).unwrap_or(0.0) })
        };
        let mut abilities =
            Abilities { presets: self.list("preset_modes").map(String::from).collect(), ..Abilities::default() };
        match kind {
            Kind::Light => {
                let has = |modes: &[&str]| self.list("supported_color_modes").any(|mode| modes.contains(&mode));
                let kelvin = |key, usual| self.number(key).map_or(usual, |kelvin| kelvin as u16);
                abilities.colours = has(&["hs", "xy", "rgb", "rgbw", "rgbww"]);
                abilities.whites = has(&["color_temp"])
                    .then(|| (kelvin("min_color_temp_kelvin", 2000), kelvin("max_color_temp_kelvin", 6500)));
                abilities.levels = abilities.colours || has(&["color_temp", "brightness", "white"]);
            }
            Kind::Fan => {
                abilities.levels = self.supports(FAN_SET_SPEED);
                abilities.speeds =
                    self.number("percentage_step").map_or(100.0, |step| (100.0 / step).round().clamp(1.0, 100.0)) as u8;
            }
            Kind::Climate | Kind::WaterHeater => {
                let modes = || self.list(if kind == Kind::Climate { "hvac_modes" } else { "operation_list" });
                abilities.modes = modes().filter(|&mode| mode != "off").map(String::from).collect();
                abilities.off_is_a_mode = modes().any(|mode| mode == "off");
                abilities.always_on =
                    !(abilities.off_is_a_mode || (kind == Kind::WaterHeater && self.supports(WATER_HEATER_ON_OFF)));
                abilities.fan_modes = self.list("fan_modes").map(String::from).collect();
                let in_celsius = |range: Range| Range {
                    min: scale.read(range.min).0,
                    max: scale.read(range.max).0,
                    step: scale.span(range.step),
                };
                let degrees = range("min_temp", "max_temp", "target_temp_step").map(in_celsius);
                abilities.range = degrees.filter(|_| self.supports(TARGET_TEMPERATURE));
                abilities.band = degrees.filter(|_| kind == Kind::Climate && self.supports(TARGET_TEMPERATURE_RANGE));
            }
            Kind::Number => abilities.range = range("min", "max", "step"),
            Kind::Cover | Kind::Valve => {
                abilities.levels = self.supports(SET_POSITION);
                abilities.tilts = kind == Kind::Cover && self.supports(SET_TILT);
            }
            Kind::Player => {
                abilities.levels = self.supports(SET_VOLUME);
                abilities.modes = self.list("source_list").take(MOST_SOURCES).map(String::from).collect();
            }
            Kind::Switch if self.is_humidifier() => {
                abilities.humidities =
                    Some((self.byte("min_humidity").unwrap_or(0), self.byte("max_humidity").unwrap_or(100)));
                abilities.presets = self.list("available_modes").map(String::from).collect();
            }
            _ if self.entity_id.domain() == "vacuum" => abilities.goes_to_rooms = self.supports(CLEAN_AREA),
            _ if self.entity_id.is_select() => abilities.modes = self.list("options").map(String::from).collect(),
            _ => {}
        }
        abilities
    }

    fn colour(&self) -> Option<Colour> {
        match self.text("color_mode")?.as_str() {
            "color_temp" => Some(Colour::Kelvin(self.number("color_temp_kelvin")? as u16)),
            _ => serde_json::from_value(self.attributes.get("rgb_color")?.clone()).ok().map(Colour::Rgb),
        }
    }

    fn setting(&self, kind: Kind, scale: Scale) -> Setting {
        let state = self.state.as_str();
        let power = Setting::power(state != "off");
        let degrees = |key| self.number(key).map(|degrees| scale.read(degrees));
        match kind {
            Kind::Light => Setting {
                brightness: self.byte("brightness").filter(|&level| level > 0),
                colour: self.colour(),
                ..power
            },
            Kind::Fan => Setting { speed: self.byte("percentage"), preset: self.text("preset_mode"), ..power },
            Kind::Climate | Kind::WaterHeater => Setting {
                mode: Some(self.state.clone()).filter(|mode| mode != "off"),
                fan_mode: self.text("fan_mode"),
                preset: self.text("preset_mode"),
                temperature: degrees("temperature"),
                low: degrees("target_temp_low"),
                high: degrees("target_temp_high"),
                ..power
            },
            Kind::Switch if self.is_humidifier() => {
                Setting { humidity: self.byte("humidity"), preset: self.text("mode"), ..power }
            }
            Kind::Switch | Kind::BinarySensor => power,
            Kind::Sun => Setting::power(state == "above_horizon"),
            Kind::Number => {
                Setting { value: state.parse().ok().filter(|value: &f64| value.is_finite()), ..Setting::default() }
            }
            Kind::Cover | Kind::Valve => Setting {
                open: Some(state != "closed"),
                position: self.byte("current_position"),
                tilt: self.byte("current_tilt_position"),
                ..Setting::default()
            },
            Kind::Lock => Setting { locked: Some(state == "locked"), ..Setting::default() },
            Kind::Player => Setting {
                playing: Some(matches!(state, "playing" | "buffering")),
                volume: self.number("volume_level").map(|level| (level * 100.0).round() as u8),
                source: self.text("source"),
                muted: self.attributes.get("is_volume_muted").and_then(Value::as_bool),
                ..Setting::power(!matches!(state, "off" | "standby"))
            },
            _ => Setting { mode: self.entity_id.is_select().then(|| self.state.clone()), ..Setting::default() },
        }
    }

    fn reading(&self, kind: Kind, scale: Scale) -> Option<Reading> {
        match kind {
            Kind::Sensor | Kind::Other => match self.state.parse() {
                Ok(value) => Reading::of(value, self.text("unit_of_measurement").as_deref()),
                Err(_) => Some(Reading::Text(self.state.clone())),
            },
            Kind::Climate | Kind::WaterHeater => {
                Some(Reading::Temperature(scale.read(self.number("current_temperature")?)))
            }
            Kind::Weather => Reading::of(self.number("temperature")?, self.text("temperature_unit").as_deref()),
            _ => None,
        }
    }

    /// Whether this is the automation with that id.
    pub fn is_automation(&self, id: &str) -> bool {
        self.entity_id.domain() == "automation" && self.text("id").is_some_and(|own| own == id)
    }

    pub fn is_on(&self) -> bool {
        self.state == "on"
    }

    /// When an automation that is now off last ran. The safety net turns itself off once it has put everything back.
    pub fn finished_at(&self) -> Option<Time> {
        Time::parse(&self.text("last_triggered").filter(|_| self.state == "off")?)
    }

    /// deCONZ and Hue mark a group with a flag such as `is_hue_group`, and may list no members.
    fn has_group_flag(&self) -> bool {
        self.attributes.iter().any(|(key, value)| *value == true && key.starts_with("is_") && key.ends_with("_group"))
    }

    /// `scale` is the home's temperature scale, which thermostats report in.
    pub fn into_state(self, scale: Scale) -> (EntityId, State) {
        let kind = Kind::of(self.entity_id.domain());
        let time = |text: &Option<String>| text.as_deref().and_then(Time::parse);
        // A device whose state is unknown can still take commands.
        let is_unknown = self.state == "unknown" && kind.takes_commands();
        let is_known = !matches!(self.state.as_str(), "unavailable" | "unknown");
        let state = State {
            name: self
                .text("friendly_name")
                .filter(|name| !name.trim().is_empty())
                .unwrap_or_else(|| self.entity_id.object().replace('_', " ")),
            class: self.text("device_class"),
            unit: self.text("unit_of_measurement"),
            members: self.list("entity_id").chain(self.list("group_entities")).filter_map(EntityId::parse).collect(),
            abilities: self.abilities(kind, scale),
            is_group: kind != Kind::Sensor && self.has_group_flag(),
            available: is_known || is_unknown,
            is_unknown,
            setting: if is_known { self.setting(kind, scale) } else { Setting::default() },
            moving: matches!(self.state.as_str(), "opening" | "closing" | "locking" | "unlocking"),
            jammed: self.state == "jammed",
            last_mode: None,
            reading: self.reading(kind, scale).filter(|_| is_known),
            humidity: self.number("current_humidity").filter(|_| is_known),
            working: self.text("hvac_action").map(|action| !matches!(action.as_str(), "idle" | "off")),
            heating: self.text("hvac_action").and_then(|action| match action.as_str() {
                "heating" | "preheating" => Some(true),
                "cooling" => Some(false),
                _ => None,
            }),
            measures: match self.attributes.get("is_group") {
                Some(Value::Bool(true)) => Some(self.entity_id.clone()),
                _ => self.text("source_entity").and_then(|id| EntityId::parse(&id)),
            },
            sun: time(&self.text("next_rising"))
                .zip(time(&self.text("next_setting")))
                .filter(|_| kind == Kind::Sun)
                .map(|both| Box::new(both.into())),
            changed_at: time(&self.last_changed).unwrap_or_default(),
            reported_at: time(&self.last_reported).or_else(|| time(&self.last_updated)).unwrap_or_default(),
        };
        (self.entity_id, state)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::base::units::{Celsius, Watts};

    fn state(id: &str, state: &str, attributes: Value) -> State {
        let row: Row =
            serde_json::from_value(json!({"entity_id": id, "state": state, "attributes": attributes})).unwrap();
        row.into_state(Scale::Fahrenheit).1
    }

    #[test]
    fn units_are_converted_at_the_edge() {
        assert_eq!(
            state("sensor.a", "1.5", json!({"unit_of_measurement": "kW"})).reading,
            Some(Reading::Power(Watts::whole(1500)))
        );
        assert_eq!(
            state("sensor.a", "212", json!({"unit_of_measurement": "°F"})).reading,
            Some(Reading::Temperature(Celsius(100.0)))
        );
        assert_eq!(state("climate.a", "heat", json!({"temperature": 68})).setting.temperature, Some(Celsius(20.0)));
    }

    #[test]
    fn unavailable_is_neither_zero_nor_off() {
        for word in ["unavailable", "unknown", "nan"] {
            assert_eq!(state("sensor.a", word, json!({"unit_of_measurement": "W"})).reading, None);
        }
        let light = state("light.a", "unavailable", json!({}));
        assert!(!light.available && !light.setting.is_off());
    }

    #[test]
    fn odd_attributes_cost_only_themselves() {
        let light = state(
            "light.a_b",
            "on",
            json!({"brightness": "231", "friendly_name": 7, "supported_color_modes": [null, "xy"], "entity_id": 3}),
        );
        assert_eq!((light.name.as_str(), light.setting.brightness, light.abilities.colours), ("a b", Some(231), true));
    }
}
