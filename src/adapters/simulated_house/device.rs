//! How a simulated device reports its state and takes commands.

use super::description::{Device, Value};
use crate::base::home::{Abilities, Colour, EntityId, Kind, Range, Reading, Setting, State};
use crate::base::units::Scale;

fn texts(words: &[&str]) -> Vec<String> {
    words.iter().map(|&word| word.into()).collect()
}

impl Device {
    pub fn word(&self) -> &str {
        match &self.state {
            Some(Value::Text(text)) => text,
            _ => "",
        }
    }

    fn set_word(&mut self, word: &str) {
        self.state = Some(Value::Text(word.into()));
    }

    pub fn number(&self) -> Option<f64> {
        match &self.state {
            Some(Value::Number(number)) => Some(*number),
            _ => self.word().trim().parse().ok(),
        }
    }

    /// A charger's level sensor, and the kWh that 100% holds.
    pub fn car(&self) -> Option<(&EntityId, f64)> {
        self.settings.level.as_ref().zip(self.settings.kwh)
    }

    /// Fills in what an ordinary device of its kind has, and checks its state.
    pub fn complete(&mut self, kind: Kind) -> Result<(), String> {
        let mut states = match kind {
            Kind::Light | Kind::Switch | Kind::Fan | Kind::BinarySensor => texts(&["off", "on"]),
            Kind::Climate => self
                .hvac_modes
                .get_or_insert_with(|| texts(&["off", "cool", "heat", "auto", "dry", "fan_only"]))
                .clone(),
            Kind::WaterHeater => self.hvac_modes.get_or_insert_with(|| texts(&["off", "electric"])).clone(),
            Kind::Cover | Kind::Valve => texts(&["closed", "open", "closing", "opening"]),
            Kind::Lock => texts(&["locked", "unlocked", "jammed"]),
            Kind::Player => texts(&["off", "on", "idle", "playing", "paused"]),
            _ if matches!(kind, Kind::Number | Kind::Sensor)
                && self.unit.is_some()
                && self.number().is_none()
                && self.word().contains(',') =>
            {
                return Err("write decimals with a point".into());
            }
            _ if !self.options.is_empty() => {
                self.state.get_or_insert_with(|| Value::Text(self.options[0].clone()));
                let mut states = self.options.iter().map(String::as_str).chain(["unavailable", "unknown"]);
                let is_known = states.any(|state| state == self.word());
                return if is_known { Ok(()) } else { Err("its state must be one of its `options`".into()) };
            }
            _ => return Ok(()),
        };
        let word = if self.state.is_none() {
            states.first().cloned().unwrap_or_default()
        } else {
            self.word().trim().to_lowercase()
        };
        states.extend(texts(&["unavailable", "unknown"]));
        if !states.contains(&word) {
            return Err(format!("its state must be one of {}", states.join(", ")));
        }
        self.set_word(&word);
        match kind {
            Kind::Light => self.brightness = self.brightness.or(Some(255)),
            Kind::Fan => self.percentage = self.percentage.or(Some(if word == "on" { 100 } else { 0 })),
            Kind::Climate => {
                let scale = self.scale();
                self.temperature =
                    self.temperature.or(self.low.is_none().then(|| scale.show(crate::base::units::Celsius(22.0))));
                self.current_temperature =
                    self.current_temperature.or(Some(scale.show(crate::base::units::Celsius(24.0))));
                let modes = self.fan_modes.get_or_insert_with(|| texts(&["auto", "low", "medium", "high"]));
                self.fan_mode = self
                    .fan_mode
                    .take()
                    .or_else(|| modes.iter().find(|mode| *mode == "low").or(modes.first()).cloned());
            }
            Kind::Cover | Kind::Valve => self.position = self.position.or(Some(if word == "open" { 100 } else { 0 })),
            Kind::Player => self.volume_level = self.volume_level.or(Some(0.5)),
            _ => {}
        }
        Ok(())
    }

    fn scale(&self) -> Scale {
        self.unit.as_deref().and_then(Scale::from_symbol).unwrap_or_default()
    }

    fn abilities(&self, kind: Kind) -> Abilities {
        let modes = self.hvac_modes.clone().unwrap_or_default();
        let colour_mode = self.color_mode.as_deref().unwrap_or("brightness");
        let off_is_a_mode = modes.iter().any(|mode| mode == "off");
        Abilities {
            levels: matches!(kind, Kind::Light | Kind::Fan | Kind::Cover | Kind::Valve | Kind::Player)
                && colour_mode != "onoff"
                && self.positions != Some(false),
            colours: ["rgb", "hs", "xy"].contains(&colour_mode),
            whites: (colour_mode == "color_temp").then_some((2000, 6500)),
            tilts: self.tilt.is_some(),
            goes_to_rooms: !self.rooms.is_empty(),
            humidities: self.humidity.map(|_| (0, 100)),
            always_on: !modes.is_empty() && !off_is_a_mode,
            off_is_a_mode,
            speeds: self.speeds.unwrap_or(100),
            modes: modes
                .into_iter()
                .filter(|mode| mode != "off")
                .chain(self.options.iter().chain(&self.sources).cloned())
                .collect(),
            fan_modes: self.fan_modes.clone().unwrap_or_default(),
            presets: if self.presets.is_empty() { Vec::from_iter(self.preset.clone()) } else { self.presets.clone() },
            band: self.low.map(|_| Range { min: 7.0, max: 35.0, step: 0.0 }),
            range: match kind {
                Kind::Climate if self.low.is_none() => Some(Range { min: 7.0, max: 35.0, step: 0.0 }),
                Kind::Number => Some(Range {
                    min: self.min.unwrap_or(0.0),
                    max: self.max.unwrap_or(100.0),
                    step: self.step.unwrap_or(1.0),
                }),
                _ => None,
            },
        }
    }

    pub fn setting(&self, kind: Kind) -> Setting {
        let (word, none) = (self.word(), Setting::default());
        let (on, power) = (word != "off", Setting::power(word != "off"));
        let degrees = |degrees: Option<f64>| degrees.map(|degrees| self.scale().read(degrees));
        match kind {
            _ if word == "unknown" => none,
            Kind::Light if on => Setting {
                brightness: self.brightness.filter(|_| self.abilities(kind).levels),
                colour: self.rgb_color.map(Colour::Rgb).or(self.kelvin.map(Colour::Kelvin)),
                ..power
            },
            Kind::Light | Kind::Switch | Kind::BinarySensor => Setting { humidity: self.humidity, ..power },
            Kind::Fan => Setting { speed: self.percentage, preset: self.preset.clone(), ..power },
            Kind::Climate | Kind::WaterHeater => Setting {
                mode: on.then(|| word.into()),
                fan_mode: self.fan_mode.clone(),
                preset: self.preset.clone(),
                temperature: degrees(self.temperature),
                low: degrees(self.low),
                high: degrees(self.high),
                ..power
            },
            Kind::Number => Setting { value: self.number(), ..none },
            Kind::Cover | Kind::Valve => {
                Setting { open: Some(word != "closed"), position: self.position, tilt: self.tilt, ..none }
            }
            Kind::Lock => Setting { locked: Some(word == "locked"), ..none },
            Kind::Player => Setting {
                playing: Some(word == "playing"),
                source: self.source.clone(),
                volume: self.volume_level.filter(|_| on).map(|level| (level * 100.0).round() as u8),
                ..power
            },
            Kind::Sun => Setting::power(word == "above_horizon"),
            _ => Setting { mode: (!self.options.is_empty()).then(|| word.into()), ..none },
        }
    }

    /// The state that the device reports. The caller fills in the timestamps.
    pub fn report(&self, id: &EntityId) -> State {
        let kind = Kind::of(id.domain());
        let available = self.available != Some(false)
            && self.word() != "unavailable"
            && (self.state.is_some() || kind != Kind::Sensor)
            && (self.word() != "unknown" || kind.takes_commands());
        let reading = match kind {
            Kind::Sensor | Kind::Other => self.number().map_or_else(
                || Some(Reading::Text(self.word().into())),
                |value| Reading::of(value, self.unit.as_deref()),
            ),
            _ => self.current_temperature.map(|degrees| Reading::Temperature(self.scale().read(degrees))),
        };
        let time = |text: &Option<String>| text.as_deref().and_then(crate::base::units::Time::parse);
        State {
            name: self.name.clone().unwrap_or_else(|| id.object().replace('_', " ")),
            class: self.device_class.clone(),
            unit: self.unit.clone(),
            members: if self.quirks.hides_members { Vec::new() } else { self.members.clone() },
            is_group: self.quirks.hides_members,
            sun: time(&self.next_rising).zip(time(&self.next_setting)).map(|both| Box::new(both.into())),
            is_unknown: self.word() == "unknown",
            jammed: self.word() == "jammed",
            moving: matches!(self.word(), "closing" | "opening"),
            abilities: self.abilities(kind),
            available,
            setting: if available { self.setting(kind) } else { Setting::default() },
            reading: reading.filter(|_| available),
            ..State::default()
        }
    }

    fn take_set_points(&mut self, command: &Setting, was_off: bool) {
        let scale = self.scale();
        let show = |degrees: Option<crate::base::units::Celsius>| degrees.map(|degrees| scale.show(degrees));
        if self.quirks.starts_at.is_some() && was_off != (self.word() == "off") {
            self.temperature = self.quirks.starts_at.filter(|_| was_off);
        }
        self.temperature = show(command.temperature).or(self.temperature);
        (self.low, self.high) = (show(command.low).or(self.low), show(command.high).or(self.high));
        match self.quirks.schedule {
            Some(scheduled) if command.follows_schedule() => self.temperature = Some(scheduled),
            Some(_) if command.temperature.is_some() && self.word() == "auto" => self.set_word("heat"),
            _ => {}
        }
    }

    /// Carries out an action of the shipped packs. Any other does nothing.
    pub fn call(&mut self, action: &str, rooms: Vec<String>) {
        let track = self.media_track.unwrap_or(1);
        match action {
            "media_player.media_next_track" => self.media_track = Some(track + 1),
            "media_player.media_previous_track" => self.media_track = Some(track - 1),
            "cover.stop_cover" => self.set_word(if self.position > Some(0) { "open" } else { "closed" }),
            "vacuum.start" | "vacuum.clean_area" => {
                self.set_word("cleaning");
                self.sent_to = rooms;
            }
            "vacuum.stop" => self.set_word("idle"),
            "vacuum.pause" => self.set_word("paused"),
            "vacuum.return_to_base" => self.set_word("returning"),
            _ => {
                if let Some(how) = action.strip_prefix("alarm_control_panel.alarm_arm_") {
                    self.set_word(&format!("armed_{how}"))
                }
            }
        }
    }

    /// The device with these keys changed, if they are valid.
    pub fn with(&self, changes: &serde_json::Map<String, serde_json::Value>) -> Option<Self> {
        let mut keys = serde_json::to_value(self).ok()?;
        keys.as_object_mut()?.extend(changes.clone());
        serde_json::from_value(keys).ok()
    }

    pub fn obey(&mut self, kind: Kind, command: &Setting) {
        let was_off = self.word() == "off";
        match (command.on, &command.mode, kind) {
            (_, _, Kind::Scene) => {}
            (Some(false), ..) => self.set_word("off"),
            (_, Some(mode), _) => self.set_word(mode),
            (Some(true), _, Kind::Climate | Kind::WaterHeater) if self.word() == "off" => {
                self.state = self.abilities(kind).modes.first().cloned().map(Value::Text)
            }
            (Some(true), ..) if was_off || self.word() == "unknown" => self.set_word("on"),
            _ => {}
        }
        if kind == Kind::Light && command.on == Some(true) {
            self.brightness = command.brightness.or(self.brightness.filter(|&level| level > 0)).or(Some(255));
        }
        match command.colour {
            Some(Colour::Rgb(rgb)) => self.rgb_color = Some(rgb),
            Some(Colour::Kelvin(kelvin)) if self.abilities(kind).whites.is_some() => self.kelvin = Some(kelvin),
            Some(Colour::Kelvin(_)) => self.rgb_color = Some([255; 3]),
            None => {}
        }
        self.preset = command.preset.clone().or(self.preset.take());
        self.source = command.source.clone().or(self.source.take());
        (self.humidity, self.tilt) = (command.humidity.or(self.humidity), command.tilt.or(self.tilt));
        if kind == Kind::Fan {
            self.percentage = Some(if self.word() == "off" {
                0
            } else {
                command.speed.or(self.percentage.filter(|&speed| speed > 0)).unwrap_or(100)
            });
        }
        self.fan_mode = command.fan_mode.clone().or(self.fan_mode.take());
        self.take_set_points(command, was_off);
        if let Some(position) = command.position.or(command.open.map(|open| if open { 100 } else { 0 })) {
            self.position = Some(position);
            self.set_word(if position > 0 { "open" } else { "closed" });
        }
        let words = [
            command.locked.map(|locked| if locked { "locked" } else { "unlocked" }),
            command.playing.map(|playing| if playing { "playing" } else { "paused" }),
        ];
        words.into_iter().flatten().for_each(|word| self.set_word(word));
        let volume = command
            .volume
            .map(|volume| f64::from(volume) / 100.0)
            .or(command.muted.map(|muted| if muted { 0.0 } else { 0.5 }));
        self.volume_level = volume.or(self.volume_level);
        self.state = command.value.map(Value::Number).or(self.state.take());
    }
}
