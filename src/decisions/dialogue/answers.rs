//! Answers questions about the state of devices and sensors.

use std::time::Duration;

use super::voice::{Voice, capitalised};
use crate::base::home::{Entity, EntityId, Kind, Reading};
use crate::base::language::{Act, Bound, Measure, OPTION_SLOT, Role};
use crate::base::units::{Time, minutes, percent_of};

/// An older reading is given with its age. Health readings get the shorter time, since other sensors are often silent
/// while nothing changes.
const OLD_VITAL: Duration = minutes(30);
const OLD_READING: Duration = minutes(6 * 60);
/// How many names a list reads out.
const MOST_LISTED: usize = 10;
const MOST_DESCRIBED: usize = 5;
/// In percent.
const LOW_BATTERY: f64 = 20.0;
/// Between these, a room is neither cold nor warm.
const MILD: std::ops::Range<f64> = 19.0..23.0;

pub struct Question<'a> {
    pub voice: Voice<'a>,
    pub act: &'a Act,
    pub bound: &'a Bound<'a>,
    /// The names of the things that were asked about.
    pub things: Vec<&'a str>,
    pub is_vital: bool,
    pub now: Time,
}

pub struct Answer {
    pub text: String,
    /// What "it" or "them" means afterwards.
    pub about: Vec<EntityId>,
}

impl Question<'_> {
    /// The figure that the question is about.
    fn figure(&self, entity: &Entity) -> Option<f64> {
        let (state, scale) = (&entity.state, self.voice.home.layout.scale);
        let levels = [
            state.setting.brightness.map(percent_of),
            state.setting.speed.map(f64::from),
            state.setting.position.map(f64::from),
            state.setting.volume.or(state.setting.humidity).map(f64::from),
        ];
        match &state.reading {
            _ if self.things.contains(&"humidity") && state.humidity.is_some() => state.humidity,
            _ if self.asks_set_point(entity) => state.setting.temperature.map(|degrees| scale.show(degrees)),
            Some(Reading::Temperature(degrees)) => Some(scale.show(*degrees)),
            Some(Reading::Power(watts)) => Some(watts.get()),
            Some(Reading::Number(value)) => Some(*value),
            _ => levels.into_iter().flatten().next().or(state.setting.value),
        }
    }

    fn asks_set_point(&self, entity: &Entity) -> bool {
        entity.kind == Kind::Climate
            && (self.things.iter().any(|&thing| thing != "temperature")
                || self.things.is_empty()
                || self.act.roles.has(Role::To))
    }

    /// Whether the entity is in the state that the question names. `None` if that can't be told.
    fn holds(&self, entity: &Entity) -> Option<bool> {
        let (setting, word) = (&entity.state.setting, |slot| self.bound.word(slot));
        if !self.bound.unexplained.is_empty() || self.act.has(Role::Negation) {
            return None;
        }
        if let Some(amount) = self.bound.amounts.first().map(|amount| amount.1) {
            let wanted = match amount.measure {
                Measure::Degrees(Some(scale)) => self.voice.home.layout.scale.show(scale.read(amount.value)),
                _ => amount.value,
            };
            let figure = self.figure(entity).or(setting.is_off().then_some(0.0))?;
            return Some(match word("comparison").or(word("warmth")).or(word("glow")) {
                Some("up") => figure > wanted,
                Some(_) => figure < wanted,
                None => (figure - wanted).abs() < 0.51,
            });
        }
        let is_open = setting.open.or(setting.on.filter(|_| entity.kind == Kind::BinarySensor));
        let feels = |feel: &str| {
            entity
                .temperature()
                .map(|degrees| if feel == "warm" { degrees.0 >= MILD.end } else { degrees.0 < MILD.start })
        };
        let does_the_opposite = [("heating", "cool"), ("cooling", "heat")]
            .iter()
            .any(|(thing, mode)| self.things.contains(thing) && setting.mode.as_deref() == Some(mode));
        let tests = [
            word("bolt").and_then(|bolt| Some(setting.locked? == (bolt == "lock") && !entity.state.jammed)),
            word("opening").or(word("direction")).and_then(|way| Some(is_open? == matches!(way, "open" | "up"))),
            word("mode")
                .filter(|_| entity.kind == Kind::Climate && !self.things.contains(&"fan"))
                .map(|mode| setting.mode.as_deref() == Some(mode))
                .filter(|_| word("power").is_none()),
            word("playback").and_then(|way| Some(setting.playing? == (way == "play"))),
            word("mute").and_then(|mute| Some(setting.muted? == (mute == "on"))),
            word("feel").and_then(feels),
            word(OPTION_SLOT).map(|option| {
                [&setting.preset, &setting.source, &setting.mode]
                    .contains(&&self.voice.pack.option(entity, option).cloned())
            }),
            word("level").filter(|_| entity.has_class("battery")).and_then(|level| {
                Some(entity.number().map(|percent| percent <= LOW_BATTERY).or(setting.on)? == level.starts_with("low"))
            }),
            word("arming")
                .map(|_| matches!(&entity.state.reading, Some(Reading::Text(state)) if state.starts_with("armed"))),
            word("vacancy").and_then(|_| Some(!setting.on?)),
            word("power").and_then(|power| {
                Some(
                    (setting.on.or(setting.open.filter(|_| entity.kind == Kind::Valve))? && !does_the_opposite)
                        == (power == "on"),
                )
            }),
            setting.on.filter(|_| entity.kind == Kind::BinarySensor && self.bound.words.is_empty()),
        ];
        tests.into_iter().flatten().next()
    }

    /// `what` is the phrase that the state agrees with.
    fn state(&self, entity: &Entity, what: &str) -> String {
        let (voice, setting) = (self.voice, &entity.state.setting);
        let mode = setting.mode.as_deref().filter(|_| entity.kind == Kind::Climate);
        let word = entity
            .state
            .jammed
            .then_some("jammed")
            .or(mode)
            .or(voice.state_key(entity, setting))
            .map(|key| voice.word_of(key, what));
        let is_running = !setting.is_off() && setting.open != Some(false);
        let level = self.figure(entity).filter(|&level| {
            is_running
                && (level < 100.0 || !self.act.roles.has(Role::Whether))
                && (entity.kind != Kind::Player || self.things.contains(&"volume"))
        });
        match (word, level) {
            (Some(word), Some(level)) => {
                voice.say("state-at", &[("state", word.into()), ("value", voice.amount("percent", level).into())])
            }
            (word, _) => word.unwrap_or_else(|| voice.word("unknown")),
        }
    }

    fn describe(&self, entity: &Entity, among: &[EntityId]) -> String {
        let (voice, state) = (self.voice, &entity.state);
        let name = voice.name(&entity.id, among);
        let room = voice.home.room_of(entity).map(|room| voice.pack.with_article(&room.name));
        let with = |key: &str, value: String| {
            // Few languages tell a figure from a state.
            let key = if key == "reads" && !voice.pack.has(key) { "is" } else { key };
            voice.say(
                key,
                &[
                    ("what", name.as_str().into()),
                    ("room", room.as_ref().unwrap_or(&name).as_str().into()),
                    ("value", value.into()),
                ],
            )
        };
        let setting = &state.setting;
        if !state.available {
            return voice.about("unavailable", std::slice::from_ref(&entity.id));
        }
        let chosen = setting
            .preset
            .as_ref()
            .filter(|_| self.things.contains(&"mode") && entity.kind != Kind::Climate)
            .or(setting.source.as_ref().filter(|_| self.things.contains(&"source")));
        let humidity = state.humidity.filter(|_| self.things.contains(&"humidity"));
        let sentence = match (chosen, humidity, &state.reading) {
            (Some(chosen), ..) => with("is-set-to", voice.word(chosen)),
            (_, Some(humidity), _) => with("humidity-is", voice.amount("percent", humidity)),
            _ if self.asks_set_point(entity) => {
                let speed = setting
                    .fan_mode
                    .as_ref()
                    .filter(|_| self.things.iter().any(|thing| ["fan", "speed"].contains(thing)));
                let mode = voice.word(setting.mode.as_deref().unwrap_or("off"));
                let band = setting.low.zip(setting.high).map(|(low, high)| voice.band(low, high));
                let degrees = setting.temperature.map(|degrees| voice.degrees(degrees)).or(band);
                let values: Vec<_> =
                    speed.map_or_else(|| [mode].into_iter().chain(degrees).collect(), |speed| vec![voice.word(speed)]);
                with("is-set-to", values.join(", "))
            }
            (.., Some(Reading::Temperature(degrees))) => with(
                if room.is_some() && among.len() == 1 && !self.is_vital { "temperature-is" } else { "reads" },
                voice.degrees(*degrees),
            ),
            (.., Some(Reading::Power(watts))) => with("reads", voice.watts(*watts)),
            (.., Some(Reading::Text(text))) => with("is", voice.word_of(text, &name)),
            (.., Some(Reading::Number(_)) | None) if matches!(entity.kind, Kind::Sensor | Kind::Number) => with(
                "reads",
                self.figure(entity).map_or_else(|| voice.word("unknown"), |value| voice.with_unit(value, entity)),
            ),
            _ if entity.has_class("motion") => with(if entity.is_on() { "motion" } else { "no-motion" }, String::new()),
            _ if entity.has_class("occupancy") || entity.has_class("presence") => {
                with(if entity.is_on() { "occupied" } else { "empty" }, String::new())
            }
            _ => with("is", self.state(entity, &name)),
        };
        let sentence = capitalised(sentence);
        let age = self.now.since(state.reported_at);
        if entity.kind == Kind::Sensor && age > if self.is_vital { OLD_VITAL } else { OLD_READING } {
            return format!("{sentence} {}", voice.say("reading-age", &[("age", voice.duration(age).into())]));
        }
        sentence
    }

    fn describe_all(&self, entities: &[&Entity]) -> String {
        let ids: Vec<_> = entities.iter().map(|entity| entity.id.clone()).collect();
        let described = entities
            .iter()
            .take(MOST_DESCRIBED)
            .map(|entity| self.describe(entity, &ids[..ids.len().min(MOST_DESCRIBED)]));
        let more = (ids.len() > MOST_DESCRIBED)
            .then(|| self.voice.say("and-more", &[("count", (ids.len() - MOST_DESCRIBED).into())]));
        described.chain(more).collect::<Vec<_>>().join(" ")
    }

    /// "A and B are on", or that none is.
    fn list(&self, entities: &[&Entity], key: &str) -> String {
        let ids: Vec<_> = entities.iter().map(|entity| entity.id.clone()).collect();
        let what = self.voice.name_list("list-and", &ids, MOST_LISTED);
        let states: std::collections::BTreeSet<_> =
            entities.iter().map(|entity| self.state(entity, &what).split(',').next().map(String::from)).collect();
        match (states.first().cloned().flatten(), entities.iter().all(|entity| entity.kind != Kind::Sensor)) {
            (Some(state), true)
                if states.len() == 1 && !entities[0].has_class("motion") && !entities[0].has_class("occupancy") =>
            {
                capitalised(
                    self.voice.say(key, &[("what", what.into()), ("count", ids.len().into()), ("state", state.into())]),
                )
            }
            (Some(_), _) => self.describe_all(entities),
            (None, _) => self.voice.say("none", &[]),
        }
    }

    pub fn answer(&self, ids: &[EntityId]) -> Answer {
        let entities: Vec<_> = ids.iter().filter_map(|id| self.voice.home.get(id)).collect();
        let with = |verdict| -> Vec<_> {
            entities.iter().copied().filter(|entity| self.holds(entity) == Some(verdict)).collect()
        };
        let (yes, no, roles) = (with(true), with(false), self.act.roles);
        let answer =
            |text, about: &[&Entity]| Answer { text, about: about.iter().map(|entity| entity.id.clone()).collect() };
        let is_list = roles.any(&[Role::Which, Role::HowMany, Role::What])
            && !self.bound.words.is_empty()
            && (entities.len() > 1 || !roles.has(Role::What));
        if (yes.is_empty() && no.is_empty()) || roles.has(Role::Or) || !(is_list || roles.has(Role::Whether)) {
            let counted = (roles.has(Role::HowMany) && entities.iter().all(|entity| entity.kind != Kind::Sensor))
                .then(|| self.voice.say("count", &[("count", entities.len().into())]));
            return answer(counted.unwrap_or_else(|| self.describe_all(&entities)), &entities);
        }
        if !roles.has(Role::Whether) {
            return answer(self.list(&yes, if roles.has(Role::HowMany) { "so-many-are" } else { "are" }), &yes);
        }
        // "Are the lights on?" is about any of them; "are the doors locked?" and "are the lights off?" are about all.
        let is_safe_state = self.bound.words.iter().any(|(_, value, _)| ["off", "lock", "close"].contains(&&**value));
        let of_all = roles.any(&[Role::All, Role::Everything]) || (is_safe_state && !roles.has(Role::Any));
        let unsure: Vec<_> =
            entities.iter().copied().filter(|entity| !entity.state.available || entity.state.is_unknown).collect();
        let is_so = if of_all { no.is_empty() } else { !yes.is_empty() };
        let shown = if is_so { &yes } else { &no };
        let reason = match shown.len() {
            1 => self.describe_all(shown),
            count if count > MOST_DESCRIBED && count == entities.len() => {
                self.voice.say(if is_so { "all-are" } else { "none" }, &[])
            }
            _ => self.list(shown, "are"),
        };
        let text = [self.voice.say(if is_so { "yes" } else { "no" }, &[]), reason, self.describe_all(&unsure)];
        answer(text.join(" ").trim_end().into(), shown)
    }
}
