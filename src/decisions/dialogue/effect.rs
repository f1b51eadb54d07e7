//! Works out the setting that a request means for one device, from its abilities and its current state.

use crate::base::home::{Colour, Entity, Kind, Setting, fan_speeds};
use crate::base::language::{Amount, Bound, Measure, Role};
use crate::base::units::{Celsius, Scale, brightness_of, percent_of};

/// Slots that say which way, in the packs' `up` and `down`.
const DIRECTIONS: [&str; 5] = ["direction", "glow", "warmth", "loudness", "pace"];
/// The step of a relative change without an amount: small, usual, large.
const PERCENT_STEPS: [f64; 3] = [15.0, 25.0, 50.0];
const VOLUME_STEPS: [f64; 3] = [5.0, 10.0, 25.0];
const CELSIUS_STEPS: [f64; 3] = [1.0, 1.0, 3.0];
const FAHRENHEIT_STEPS: [f64; 3] = [1.0, 2.0, 5.0];
const KELVIN_STEP: f64 = 800.0;

/// Why a device can't do what was asked. A variant with values holds the range or the choices that it accepts.
#[derive(Clone, Debug, PartialEq)]
pub enum Objection {
    Cannot,
    IsOff,
    /// It goes no further that way.
    AtEnd,
    Percent,
    Degrees(Celsius, Celsius),
    Number(f64, f64),
    Modes(Vec<String>),
    FanModes(Vec<String>),
}

type Effect = Result<Setting, Objection>;

/// A request applied to one device.
pub struct Wanted<'a> {
    pub bound: &'a Bound<'a>,
    pub entity: &'a Entity,
    /// Its state, with what earlier clauses of the sentence will have done.
    pub state: &'a Setting,
    /// The mode that the word for the device implies, as "heating" does.
    pub implied_mode: Option<&'a str>,
    pub scale: Scale,
}

impl Wanted<'_> {
    pub fn effect(&self) -> Effect {
        let on =
            self.bound.word("power").map(|power| if power == "toggle" { self.state.is_off() } else { power == "on" });
        let word = |slot, yes| self.bound.word(slot).map(|value| value == yes);
        let plain = Setting { on, ..Setting::default() };
        let setting = match self.entity.kind {
            Kind::Valve if on.is_some() && self.bound.amounts.is_empty() => Setting { open: on, ..Setting::default() },
            Kind::Player if on.is_none() && self.state.is_off() => return Err(Objection::IsOff),
            _ if on == Some(false) && (self.entity.kind == Kind::Scene || self.entity.state.abilities.always_on) => {
                return Err(Objection::Cannot);
            }
            _ if on == Some(false) => plain,
            Kind::Light => self.light(on.or(word("opening", "open")))?,
            Kind::Fan => match self
                .percent(self.state.speed.filter(|_| !self.state.is_off()).map(f64::from), &self.fan_steps())?
            {
                Some(0.0) => Setting::power(false),
                Some(percent) => Setting { speed: Some(self.fan_speed(percent)), ..Setting::power(true) },
                None => plain,
            },
            Kind::Climate | Kind::WaterHeater => self.climate(on)?,
            Kind::Cover | Kind::Valve => self.cover()?,
            Kind::Lock => Setting { locked: word("bolt", "lock"), ..Setting::default() },
            Kind::Player => Setting {
                volume: self.percent(self.state.volume.map(f64::from), &VOLUME_STEPS)?.map(|percent| percent as u8),
                playing: word("playback", "play"),
                muted: word("mute", "on"),
                ..plain
            },
            Kind::Number => self.number()?,
            _ => plain,
        };
        if setting == Setting::default() { Err(Objection::Cannot) } else { Ok(setting) }
    }

    /// 1 for up, -1 for down.
    fn way(&self) -> Option<f64> {
        DIRECTIONS.iter().find_map(|slot| self.bound.word(slot)).map(|way| if way == "up" { 1.0 } else { -1.0 })
    }

    /// An amount is the value to reach, unless it is a step in some direction.
    fn is_relative(&self, amount: Amount) -> bool {
        amount.lead.has(Role::By) || (self.way().is_some() && !amount.lead.any(&[Role::To, Role::At]))
    }

    fn step(&self, steps: &[f64; 3]) -> f64 {
        match self.bound.word("step") {
            Some("small") => steps[0],
            Some("large") => steps[2],
            Some("whole") => f64::INFINITY,
            _ => steps[1],
        }
    }

    /// The level asked for, from 0 to 100, if any was.
    fn percent(&self, now: Option<f64>, steps: &[f64; 3]) -> Result<Option<f64>, Objection> {
        let amount = self.bound.amount("percent");
        let level = self.bound.word("level");
        if amount.is_none() && level.is_none() && self.way().is_none() {
            return Ok(None);
        }
        if !self.entity.state.abilities.levels {
            return Err(Objection::Cannot);
        }
        if amount.is_some_and(|amount| !(0.0..=100.0).contains(&amount.value)) {
            return Err(Objection::Percent);
        }
        let percent = match (amount, level) {
            (Some(amount), _) if !self.is_relative(amount) => {
                if amount.value > 0.0 {
                    amount.value.max(1.0)
                } else {
                    0.0
                }
            }
            (_, Some("lowest")) => 1.0,
            (_, Some("low")) => 25.0,
            (_, Some("medium")) => 50.0,
            (_, Some("high" | "highest")) => 100.0,
            (_, Some(_)) => return Err(Objection::Cannot),
            _ => {
                let way = self.way().ok_or(Objection::Cannot)?;
                let now =
                    now.or((way > 0.0 && self.entity.kind != Kind::Player).then_some(0.0)).ok_or(Objection::IsOff)?;
                let of_it =
                    |amount: Amount| amount.value * if amount.is_share && now > 0.0 { now / 100.0 } else { 1.0 };
                let step = amount.map_or_else(|| self.step(steps), of_it);
                // Dimming never switches off, and without an amount it leaves at least half.
                let stays_on = matches!(self.entity.kind, Kind::Light | Kind::Fan);
                let lowest = if !stays_on {
                    0.0
                } else if amount.is_none() && step.is_finite() {
                    (now / 2.0).round().max(1.0)
                } else {
                    1.0
                };
                Some((now + way * step).clamp(lowest.min(100.0), 100.0))
                    .filter(|&percent| percent != now)
                    .ok_or(Objection::AtEnd)?
            }
        };
        Ok(Some(percent.round()))
    }

    fn light(&self, on: Option<bool>) -> Effect {
        let abilities = &self.entity.state.abilities;
        if on == Some(false) {
            return Ok(Setting::power(false));
        }
        if let Some(way) = self.bound.word("warmth") {
            let now = match self.state.colour {
                Some(Colour::Kelvin(kelvin)) => f64::from(kelvin),
                _ => 3500.0,
            };
            let kelvin = (now + if way == "up" { -KELVIN_STEP } else { KELVIN_STEP }).clamp(2200.0, 6500.0) as u16;
            return (abilities.whites || abilities.colours)
                .then(|| Setting { colour: Some(Colour::Kelvin(kelvin)), ..Setting::power(true) })
                .ok_or(Objection::Cannot);
        }
        let colour = self.bound.word("colour").map(|value| match parse_colour(value) {
            Some(colour) if abilities.colours || (abilities.whites && matches!(colour, Colour::Kelvin(_))) => {
                Ok(colour)
            }
            _ => Err(Objection::Cannot),
        });
        // A lamp that doesn't dim can still give more light by going on.
        if !abilities.levels && self.state.is_off() && self.way() == Some(1.0) {
            return Ok(Setting::power(true));
        }
        let now = (!self.state.is_off()).then(|| self.state.brightness.map_or(100.0, percent_of));
        Ok(match self.percent(now, &PERCENT_STEPS)? {
            Some(0.0) => Setting::power(false),
            percent => {
                Setting { brightness: percent.map(brightness_of), colour: colour.transpose()?, ..Setting::power(true) }
            }
        })
    }

    fn fan_steps(&self) -> [f64; 3] {
        let one = 100.0 / f64::from(self.entity.state.abilities.speeds.max(1));
        PERCENT_STEPS.map(|step| step.max(one))
    }

    /// The nearest speed that the fan has, as Home Assistant counts it.
    fn fan_speed(&self, percent: f64) -> u8 {
        let speeds = f64::from(self.entity.state.abilities.speeds.max(1));
        ((percent * speeds / 100.0).round().max(1.0) * 100.0 / speeds) as u8
    }

    fn cover(&self) -> Effect {
        let open = self.bound.word("opening").map(|way| way == "open").or(self.way().map(|way| way > 0.0));
        let (amount, step) = (self.bound.amount("percent"), self.bound.word("step").filter(|&step| step != "whole"));
        let is_partial = amount.is_some()
            || step.is_some()
            || self.bound.word("level").is_some_and(|level| level != "highest" || open.is_none());
        if !is_partial {
            return Ok(Setting { open, ..Setting::default() });
        }
        let (now, sign) = (self.state.position.map(f64::from), if open == Some(false) { -1.0 } else { 1.0 });
        let position = match (amount, now) {
            (None, Some(now)) if step.is_some() && self.entity.state.abilities.levels => {
                (now + sign * self.step(&PERCENT_STEPS)).clamp(0.0, 100.0)
            }
            (Some(amount), Some(now))
                if amount.lead.has(Role::By) && self.way().is_none() && (0.0..=100.0).contains(&amount.value) =>
            {
                (now + sign * amount.value).clamp(0.0, 100.0)
            }
            // "Lower the blinds halfway" is a position, and "close them 30%" leaves 70% open.
            (Some(amount), _)
                if !amount.lead.any(&[Role::To, Role::At, Role::By])
                    && (0.0..=100.0).contains(&amount.value)
                    && self.entity.state.abilities.levels =>
            {
                if open == Some(false) {
                    100.0 - amount.value
                } else {
                    amount.value
                }
            }
            _ => self.percent(now, &PERCENT_STEPS)?.ok_or(Objection::Cannot)?,
        };
        Ok(Setting { position: Some(position.round() as u8), ..Setting::default() })
    }

    fn number(&self) -> Effect {
        let (amount, range) =
            self.bound.amount("number").zip(self.entity.state.abilities.range).ok_or(Objection::Cannot)?;
        let inside = (range.min..=range.max).contains(&amount.value);
        inside
            .then(|| Setting { value: Some(amount.value), ..Setting::default() })
            .ok_or(Objection::Number(range.min, range.max))
    }

    fn climate(&self, on: Option<bool>) -> Effect {
        let modes = &self.entity.state.abilities.modes;
        let has = |mode: &str| modes.iter().find(|own| *own == mode).cloned();
        let mut setting = Setting { on, ..Setting::default() };
        if self.bound.intent.takes("degrees") {
            setting.temperature = self.temperature()?;
        } else if self.bound.intent.takes("level") || self.bound.intent.takes("percent") {
            setting.fan_mode = Some(self.fan_mode()?);
        }
        if let Some(mode) = self.bound.word("mode") {
            let found = has(mode).or_else(|| has("heat_cool").filter(|_| mode == "auto"));
            setting.mode = Some(found.ok_or_else(|| Objection::Modes(modes.clone()))?);
        } else if on == Some(true)
            || (self.state.is_off() && self.bound.amount("degrees").is_some_and(|amount| !self.is_relative(amount)))
        {
            let does_both = matches!(self.state.mode.as_deref(), Some("auto" | "heat_cool"));
            setting.mode = self.implied_mode.filter(|_| !does_both).and_then(has);
        }
        Ok(Setting { on: on.or(setting.mode.as_ref().map(|_| true)), ..setting })
    }

    fn temperature(&self) -> Result<Option<Celsius>, Objection> {
        let amount = self.bound.amount("degrees");
        if amount.is_none() && self.way().is_none() {
            return Ok(None);
        }
        let range = self.entity.state.abilities.range.ok_or(Objection::Cannot)?;
        let said_in = match amount.map(|amount| amount.measure) {
            Some(Measure::Degrees(Some(scale))) => scale,
            _ => self.scale,
        };
        let wanted = match amount {
            Some(amount) if !self.is_relative(amount) => said_in.read(amount.value),
            _ => {
                let steps = if self.scale == Scale::Celsius { &CELSIUS_STEPS } else { &FAHRENHEIT_STEPS };
                let step = said_in.span(amount.map_or_else(|| self.step(steps).min(steps[2]), |amount| amount.value));
                Celsius(
                    self.state.temperature.ok_or(Objection::Cannot)?.0 + self.way().ok_or(Objection::Cannot)? * step,
                )
            }
        };
        let converted = if self.scale == Scale::Celsius { 0.5 } else { 1.0 };
        let grain = if range.step > 0.0 {
            range.step / self.scale.span(1.0)
        } else if said_in == self.scale {
            0.1
        } else {
            converted
        };
        let wanted = self.scale.read((self.scale.show(wanted) / grain).round() * grain);
        let inside = (range.min - 0.01..=range.max + 0.01).contains(&wanted.0);
        inside.then_some(Some(wanted)).ok_or(Objection::Degrees(Celsius(range.min), Celsius(range.max)))
    }

    fn fan_mode(&self) -> Result<String, Objection> {
        let modes = &self.entity.state.abilities.fan_modes;
        let objection = || if modes.is_empty() { Objection::Cannot } else { Objection::FanModes(modes.clone()) };
        let (level, spoken) = (self.bound.word("level"), self.bound.spoken("level").to_lowercase());
        let called = |name: &str| modes.iter().find(|mode| mode.eq_ignore_ascii_case(name));
        if let Some(mode) = spoken.rsplit(' ').find_map(called).or_else(|| called(level?)) {
            return Ok(mode.clone());
        }
        let speeds = fan_speeds(modes);
        let last = speeds.len().checked_sub(1).ok_or_else(objection)?;
        let index = match (level, self.bound.amount("percent"), self.way()) {
            (Some("lowest" | "low"), ..) => 0,
            (Some("medium"), ..) => last / 2,
            (Some("high" | "highest"), ..) => last,
            (None, Some(amount), _) if amount.measure == Measure::Percent && (1.0..=100.0).contains(&amount.value) => {
                (amount.value * speeds.len() as f64 / 100.0).ceil() as usize - 1
            }
            (None, Some(amount), _) => return called(&amount.value.to_string()).cloned().ok_or_else(objection),
            (None, None, Some(way)) => {
                let now =
                    speeds.iter().position(|&speed| Some(speed) == self.state.fan_mode.as_ref()).unwrap_or(last / 2);
                now.checked_add_signed(way as isize).filter(|&index| index <= last).ok_or(Objection::AtEnd)?
            }
            _ => return Err(objection()),
        };
        Ok(speeds[index].clone())
    }
}

/// `#rrggbb` or `2700K`, as the packs write colours.
fn parse_colour(value: &str) -> Option<Colour> {
    match value.strip_prefix('#') {
        Some(hex) => u32::from_str_radix(hex, 16).ok().map(u32::to_be_bytes).map(|[_, r, g, b]| Colour::Rgb([r, g, b])),
        None => value.strip_suffix('K')?.parse().ok().map(Colour::Kelvin),
    }
}
