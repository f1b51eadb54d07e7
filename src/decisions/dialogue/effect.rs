//! Works out the setting that a request means for one device, from its abilities and its current state.

use std::cell::Cell;

use crate::base::home::{Colour, Entity, Kind, Range, Setting, fan_speeds};
use crate::base::language::{Amount, Bound, Measure, OPTION_SLOT, Pack, Role};
use crate::base::units::{Celsius, Scale, brightness_of, percent_of};

/// Slots that say which way, in the packs' `up` and `down`.
const DIRECTIONS: [&str; 5] = ["direction", "glow", "warmth", "loudness", "pace"];
/// The step of a relative change without an amount: small, usual, large.
const PERCENT_STEPS: [f64; 3] = [15.0, 25.0, 50.0];
const VOLUME_STEPS: [f64; 3] = [5.0, 10.0, 25.0];
const CELSIUS_STEPS: [f64; 3] = [1.0, 1.0, 3.0];
const FAHRENHEIT_STEPS: [f64; 3] = [1.0, 2.0, 5.0];
const KELVIN_STEP: f64 = 800.0;
const HUMIDITY_STEP: f64 = 5.0;
/// The whites that a lamp of colours is taken to have.
const WHITES: (u16, u16) = (2000, 6500);
/// In degrees Celsius, how far two set points stay apart.
const DEAD_BAND: f64 = 1.0;

/// Why a device can't do what was asked. A variant with values holds the range or the choices that it accepts.
#[derive(Clone, Debug, PartialEq)]
pub enum Objection {
    Cannot,
    IsOff,
    IsOn,
    /// It goes no further that way.
    AtEnd,
    Percent(u8, u8),
    Kelvin(u16, u16),
    Degrees(Celsius, Celsius),
    Number(f64, f64),
    Modes(Vec<String>),
    FanModes(Vec<String>),
}

type Effect = Result<Setting, Objection>;

/// What to tell or ask besides.
#[derive(Clone, Copy, Default)]
pub struct Notes {
    /// A step has stopped at the end of the range.
    pub is_cut_short: bool,
    /// It isn't plain which set point or which scale is meant.
    pub is_guess: bool,
}

/// A request applied to one device.
pub struct Wanted<'a> {
    pub bound: &'a Bound<'a>,
    pub entity: &'a Entity,
    /// Its state, with what earlier clauses of the sentence will have done.
    pub state: &'a Setting,
    /// The mode that the word for the device implies, as "heating" does.
    pub implied_mode: Option<&'a str>,
    /// The names of the things that were said, such as `tilt`.
    pub aspects: &'a [&'a str],
    /// The word for the device was one for what it plays.
    pub is_about_music: bool,
    pub pack: &'a Pack,
    pub scale: Scale,
    pub notes: Cell<Notes>,
}

impl Wanted<'_> {
    pub fn effect(&self) -> Effect {
        let on =
            self.bound.word("power").map(|power| if power == "toggle" { self.state.is_off() } else { power == "on" });
        let word = |slot, yes| self.bound.word(slot).map(|value| value == yes);
        let on = on
            .or(word("opening", "open").filter(|_| matches!(self.entity.kind, Kind::Light | Kind::Fan | Kind::Player)));
        let plain = Setting { on, ..Setting::default() };
        let chosen = self.option();
        let setting = match self.entity.kind {
            _ if chosen.is_some() => chosen.unwrap_or_default(),
            Kind::Valve if on.is_some() && self.bound.amounts.is_empty() => Setting { open: on, ..Setting::default() },
            // "Music off" is about what is playing, and not about the speaker.
            Kind::Player
                if on.is_some()
                    && self.is_about_music
                    && self.bound.words.len() + self.bound.amounts.len() == 1
                    && !self.state.is_off() =>
            {
                Setting { playing: on, ..Setting::default() }
            }
            Kind::Player
                if on == Some(true)
                    && self.state.playing == Some(true)
                    && self.bound.words.len() + self.bound.amounts.len() == 1 =>
            {
                return Err(Objection::IsOn);
            }
            Kind::Player if on.is_none() && self.state.is_off() => return Err(Objection::IsOff),
            _ if on == Some(false) && (self.entity.kind == Kind::Scene || self.entity.state.abilities.always_on) => {
                return Err(Objection::Cannot);
            }
            _ if on == Some(false) => plain,
            Kind::Light => self.light(on)?,
            Kind::Fan => match self
                .percent(self.state.speed.filter(|_| !self.state.is_off()).map(f64::from), &self.fan_steps())?
            {
                Some(0.0) => Setting::power(false),
                Some(percent) => Setting { speed: Some(self.fan_speed(percent)), ..Setting::power(true) },
                None => plain,
            },
            Kind::Climate | Kind::WaterHeater => self.climate(on)?,
            Kind::Cover | Kind::Valve => self.cover()?,
            Kind::Lock => Setting { locked: word("bolt", "lock").or(word("opening", "close")), ..Setting::default() },
            Kind::Player => Setting {
                volume: self.percent(self.state.volume.map(f64::from), &VOLUME_STEPS)?.map(|percent| percent as u8),
                playing: word("playback", "play"),
                muted: word("mute", "on"),
                ..plain
            },
            Kind::Number => self.number()?,
            Kind::Scene => Setting::power(true),
            _ => match self.entity.state.abilities.humidities {
                Some(range) => Setting { humidity: self.humidity(range)?, ..Setting::power(true) },
                None => plain,
            },
        };
        if setting == Setting::default() { Err(Objection::Cannot) } else { Ok(setting) }
    }

    /// The preset, source or option that was named. A word such as "auto" may be one too.
    fn option(&self) -> Option<Setting> {
        let (entity, abilities) = (self.entity, &self.entity.state.abilities);
        let is_also = |slot| {
            self.bound
                .word(slot)
                .filter(|_| entity.kind != Kind::Climate && entity.kind != Kind::Light && !abilities.presets.is_empty())
        };
        let spoken = |slot| is_also(slot).map(|value| if value == "auto" { value } else { self.bound.spoken(slot) });
        let chosen = self.pack.option(entity, self.bound.word(OPTION_SLOT).or(spoken("level")).or(spoken("mode"))?)?;
        let (some, wakes) =
            (Some(chosen.clone()), Setting { on: self.state.is_off().then_some(true), ..Setting::default() });
        Some(match entity.kind {
            Kind::Climate if abilities.presets.contains(chosen) => Setting { preset: some, ..Setting::default() },
            _ if abilities.presets.contains(chosen) => Setting { preset: some, ..Setting::power(true) },
            Kind::Player => Setting { source: some, ..wakes },
            _ if abilities.modes.contains(chosen) => Setting { mode: some, ..wakes },
            _ => Setting { fan_mode: some, ..Setting::default() },
        })
    }

    /// A step from `now`, which stops at the ends. One that starts there is refused.
    fn stepped(&self, now: f64, step: f64, (least, most): (f64, f64)) -> Result<f64, Objection> {
        let next = (now + step).clamp(least.min(now), most.max(now));
        self.notes
            .set(Notes { is_cut_short: step.is_finite() && (next - now - step).abs() > 0.01, ..self.notes.get() });
        Some(next).filter(|next| (next - now).abs() > 0.01).ok_or(Objection::AtEnd)
    }

    fn humidity(&self, (least, most): (u8, u8)) -> Result<Option<u8>, Objection> {
        let (amount, range) = (self.bound.amount("percent"), (f64::from(least), f64::from(most)));
        Ok(match (amount, self.way(), self.state.humidity) {
            (None, None, _) => None,
            (Some(amount), ..) if !self.is_relative(amount) => Some(
                Some(amount.value)
                    .filter(|value| (range.0..=range.1).contains(value))
                    .ok_or(Objection::Percent(least, most))?,
            ),
            (_, Some(way), Some(now)) => {
                Some(self.stepped(now.into(), way * amount.map_or(HUMIDITY_STEP, |amount| amount.value), range)?)
            }
            _ => return Err(Objection::Cannot),
        }
        .map(|percent| percent.round() as u8))
    }

    /// 1 for up, -1 for down.
    fn way(&self) -> Option<f64> {
        DIRECTIONS.iter().find_map(|slot| self.bound.word(slot)).map(|way| if way == "up" { 1.0 } else { -1.0 })
    }

    /// An amount is the value to reach, unless it is a step in some direction.
    fn is_relative(&self, amount: Amount) -> bool {
        // "En" means "by" after a direction, and "to" without one.
        let is_to = amount.lead.any(&[Role::To, Role::At]);
        if self.way().is_some() { amount.lead.has(Role::By) || !is_to } else { amount.lead.has(Role::By) && !is_to }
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
            return Err(Objection::Percent(0, 100));
        }
        let percent = match (amount, level) {
            (Some(amount), _) if !self.is_relative(amount) => {
                // "Up to eight" may be on a scale of ten.
                let is_contrary = self.way().zip(now).is_some_and(|(way, now)| way * (amount.value - now) < 0.0);
                self.notes.set(Notes { is_guess: is_contrary && amount.measure == Measure::Bare, ..self.notes.get() });
                amount.value.max(f64::from(amount.value > 0.0))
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
                let step = if stays_on && way < 0.0 && amount.is_none() && step.is_finite() {
                    step.min((now / 2.0).ceil())
                } else {
                    step
                };
                self.stepped(now, way * step, (stays_on.into(), 100.0))?
            }
        };
        Ok(Some(percent.round()))
    }

    fn light(&self, on: Option<bool>) -> Effect {
        let abilities = &self.entity.state.abilities;
        if on == Some(false) {
            return Ok(Setting::power(false));
        }
        let whites = abilities.whites.or(abilities.colours.then_some(WHITES)).ok_or(Objection::Cannot);
        if let Some(way) = self.bound.word("warmth") {
            let now = if let Some(Colour::Kelvin(kelvin)) = self.state.colour { kelvin.into() } else { 3500.0 };
            let (least, most) = whites?;
            let kelvin =
                self.stepped(now, if way == "up" { -KELVIN_STEP } else { KELVIN_STEP }, (least.into(), most.into()))?;
            return Ok(Setting { colour: Some(Colour::Kelvin(kelvin as u16)), ..Setting::power(true) });
        }
        let colour = match (
            self.bound.word("colour").or(self.bound.word("tone")).map(parse_colour),
            self.bound.amount("kelvin"),
        ) {
            (_, Some(amount)) => Some(whites.and_then(|(least, most)| {
                let is_inside = (f64::from(least)..=f64::from(most)).contains(&amount.value);
                is_inside.then_some(Colour::Kelvin(amount.value as u16)).ok_or(Objection::Kelvin(least, most))
            })),
            (Some(Some(Colour::Kelvin(kelvin))), _) => {
                Some(whites.map(|(least, most)| Colour::Kelvin(kelvin.clamp(least, most.max(least)))))
            }
            (Some(colour), _) => Some(colour.filter(|_| abilities.colours).ok_or(Objection::Cannot)),
            (None, None) => None,
        };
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
        let open = self
            .bound
            .word("extension")
            .or(self.bound.word("opening"))
            .map(|way| way == "open")
            .or(self.way().map(|way| way > 0.0));
        let (amount, step) = (self.bound.amount("percent"), self.bound.word("step").filter(|&step| step != "whole"));
        let abilities = &self.entity.state.abilities;
        let wants_tilt = self.bound.word("tilting").is_some();
        let tilts = abilities.tilts && (wants_tilt || self.aspects.contains(&"slats"));
        let level = self.bound.word("level").filter(|&level| level != "highest" || open.is_none());
        if !tilts && !wants_tilt && amount.is_none() && step.is_none() && level.is_none() {
            return Ok(Setting { open, ..Setting::default() });
        }
        if !(tilts || (abilities.levels && !wants_tilt)) {
            return Err(Objection::Cannot);
        }
        if amount.is_some_and(|amount| !(0.0..=100.0).contains(&amount.value)) {
            return Err(Objection::Percent(0, 100));
        }
        let now = if tilts { self.state.tilt } else { self.state.position }.map(f64::from).ok_or(Objection::Cannot);
        let sign = if open == Some(false) { -1.0 } else { 1.0 };
        let wanted = match amount {
            Some(amount) if amount.lead.has(Role::By) => self.stepped(now?, sign * amount.value, (0.0, 100.0))?,
            // "Lower the blinds halfway" is a position, and "close them 30%" leaves 70% open.
            Some(amount) if open == Some(false) && !amount.lead.any(&[Role::To, Role::At]) => 100.0 - amount.value,
            Some(amount) => amount.value,
            None if step.is_some() => self.stepped(now?, sign * self.step(&PERCENT_STEPS), (0.0, 100.0))?,
            None if level.is_some() => self.percent(now.ok(), &PERCENT_STEPS)?.unwrap_or(0.0),
            None => open.map_or(50.0, |open| 100.0 * f64::from(open)),
        };
        let wanted = Some(wanted.round() as u8);
        Ok(if tilts {
            Setting { tilt: wanted, ..Setting::default() }
        } else {
            Setting { position: wanted, ..Setting::default() }
        })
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
            setting = self.set_points()?.or(&setting);
        } else if self.bound.word("level") == Some("auto")
            && !self.aspects.iter().any(|aspect| ["fan", "speed"].contains(aspect))
            && let Some(mode) = has("auto").or_else(|| has("heat_cool"))
        {
            setting.mode = Some(mode);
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
            let last = self.entity.state.last_mode.as_deref().filter(|_| on.is_some() && self.state.is_off());
            setting.mode = self.implied_mode.filter(|_| !does_both).and_then(has).or_else(|| has(last?));
        }
        Ok(Setting { on: on.or(setting.mode.as_ref().map(|_| true)), ..setting })
    }

    /// Of two set points, "heating" and "warmer" move the low one, and "cooling" and "cooler" the high one.
    fn set_points(&self) -> Effect {
        let (abilities, state, amount) = (&self.entity.state.abilities, self.state, self.bound.amount("degrees"));
        let (Some(band), Some(low), Some(high), None) = (abilities.band, state.low, state.high, state.temperature)
        else {
            let temperature = (amount.is_some() || self.way().is_some()).then(|| {
                self.temperature(
                    amount,
                    state.temperature,
                    abilities.range.filter(|_| self.bound.amount("number").is_none()),
                )
            });
            return Ok(Setting { temperature: temperature.transpose()?, ..Setting::default() });
        };
        let moved = |amount, now| self.temperature(amount, Some(now), Some(band));
        let goal = amount.filter(|&amount| !self.is_relative(amount));
        let (low, high) =
            match (self.bound.amount("number"), self.implied_mode.or(self.bound.word("mode")), self.way()) {
                (Some(first), ..) => {
                    let (first, second) = (
                        moved(
                            Some(Amount { measure: amount.map_or(first.measure, |second| second.measure), ..first }),
                            low,
                        )?,
                        moved(amount, high)?,
                    );
                    (Celsius(first.0.min(second.0)), Celsius(first.0.max(second.0)))
                }
                (_, _, None) if amount.is_none() => return Ok(Setting::default()),
                (_, mode, way) => {
                    let is_nearer_low = || moved(goal, low).is_ok_and(|wanted| wanted.0 - low.0 <= high.0 - wanted.0);
                    let heats = mode.map(|mode| mode == "heat").or(way.filter(|_| goal.is_none()).map(|way| way > 0.0));
                    self.notes.set(Notes { is_guess: heats.is_none(), ..self.notes.get() });
                    match heats.unwrap_or_else(is_nearer_low) {
                        true => {
                            moved(amount, low).map(|low| (low, Celsius(high.0.max(low.0 + DEAD_BAND).min(band.max))))?
                        }
                        false => moved(amount, high)
                            .map(|high| (Celsius(low.0.min(high.0 - DEAD_BAND).max(band.min)), high))?,
                    }
                }
            };
        Ok(Setting { low: Some(low), high: Some(high), ..Setting::default() })
    }

    fn temperature(
        &self,
        amount: Option<Amount>,
        now: Option<Celsius>,
        range: Option<Range>,
    ) -> Result<Celsius, Objection> {
        let range = range.ok_or(Objection::Cannot)?;
        let outside = Objection::Degrees(Celsius(range.min), Celsius(range.max));
        let said_in = match amount.map(|amount| amount.measure) {
            Some(Measure::Degrees(Some(scale))) => scale,
            _ => self.scale,
        };
        let wanted = match amount {
            Some(amount) if !self.is_relative(amount) => said_in.read(amount.value),
            _ => {
                let steps = if self.scale == Scale::Celsius { &CELSIUS_STEPS } else { &FAHRENHEIT_STEPS };
                let step = said_in.span(amount.map_or_else(|| self.step(steps).min(steps[2]), |amount| amount.value));
                // A step wider than the whole range was most likely misheard.
                if step > range.max - range.min {
                    return Err(outside);
                }
                Celsius(self.stepped(
                    now.ok_or(Objection::Cannot)?.0,
                    self.way().ok_or(Objection::Cannot)? * step,
                    (range.min, range.max),
                )?)
            }
        };
        let converted = if self.scale == Scale::Celsius { 0.5 } else { 1.0 };
        let grain = match () {
            () if range.step > 0.0 => range.step / self.scale.span(1.0),
            () if said_in == self.scale => 0.1,
            () => converted,
        };
        let wanted = self.scale.read((self.scale.show(wanted) / grain).round() * grain);
        Some(wanted).filter(|wanted| (range.min - 0.01..=range.max + 0.01).contains(&wanted.0)).ok_or(outside)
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
