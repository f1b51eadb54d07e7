//! Puts what is planned, and what has happened, into words.

use std::sync::Arc;
use std::time::Duration;

use super::response::Part;
use super::voice::{Instruction, Voice, Words, capitalised};
use crate::base::home::{Entity, Kind, Setting};
use crate::base::units::{Time, minutes, seconds};
use crate::decisions::later::{Condition, Due, End, Pending, Step};
use crate::decisions::past::{About, Actor, Recall, Recalled, SEARCHED};

const MOST_LISTED: usize = 5;

impl From<&Step> for Instruction {
    fn from(step: &Step) -> Self {
        Self {
            command: step.command.clone(),
            words: Arc::new(Words { key: step.key.clone(), values: step.values.clone() }),
        }
    }
}

impl From<&Instruction> for Step {
    fn from(Instruction { command, words }: &Instruction) -> Self {
        Self { command: command.clone(), key: words.key.clone(), values: words.values.clone(), left: None }
    }
}

impl Voice<'_> {
    /// The pack's key for the state that a setting stands for.
    pub fn state_key(&self, entity: &Entity, setting: &Setting) -> Option<&'static str> {
        let either = |flag: Option<bool>, yes, no| flag.map(|flag| if flag { yes } else { no });
        let is_opening = entity.kind == Kind::BinarySensor
            && ["door", "window", "garage_door", "opening"].iter().any(|class| entity.has_class(class));
        either(setting.locked, "locked", "unlocked")
            .or(either(setting.open.or(setting.on.filter(|_| is_opening)), "open", "closed"))
            .or(either(setting.playing.filter(|&playing| playing || setting.on.is_none()), "playing", "paused"))
            .or(either(setting.on, "on", "off"))
    }

    /// "In 10 minutes", "at 07:00 tomorrow", "once the door is open".
    fn due(&self, due: &Due, now: Time) -> String {
        let wait = due.time().since(now) + Duration::from_millis(500);
        match due {
            Due::Once(condition, _) => self.say("later-once", &[("condition", condition.words.as_str().into())]),
            Due::After(_) if wait < minutes(60) => {
                let is_short = wait < minutes(2) && wait.as_secs() != 60;
                let (count, unit) = if is_short {
                    (wait.as_secs(), "seconds")
                } else {
                    ((wait + seconds(30)).as_secs() / 60, "minutes")
                };
                self.say("later-in", &[("count", count.into()), ("unit", unit.into())])
            }
            _ => self.say("later-at", &[("clock", self.clock(due.time(), now).into())]),
        }
    }

    /// The instructions with their times, to follow "Shall I" or "I'll".
    pub fn timed(&self, instructions: &[Instruction], start: Option<&Due>, end: Option<&End>, now: Time) -> String {
        let with =
            |key, deeds: String, due| self.say(key, &[("deeds", deeds.into()), ("when", self.due(due, now).into())]);
        let mut deeds = self.pack.list("list-and", &self.instructions(instructions.iter(), ".ask"));
        if let Some(End::Lasting(span)) = end {
            deeds = self.say("later-for", &[("deeds", deeds.into()), ("duration", self.duration(*span).into())]);
        }
        if let Some(due) = start {
            deeds = with(if due.condition().is_some() { "later-deeds-once" } else { "later-deeds" }, deeds, due);
        }
        if let Some(End::Due(due)) = end { with("later-until", deeds, due) } else { deeds }
    }

    /// What is still to be done, with its times if `now` is given.
    pub fn pending(&self, pending: &Pending, now: Option<Time>) -> String {
        let instructions: Vec<_> = pending.steps.iter().map(Instruction::from).collect();
        let (start, end) = (now.map(|_| &pending.due), now.and(pending.end.as_ref()));
        self.timed(&instructions, start, end, now.unwrap_or_default())
    }

    pub fn promise(&self, pending: &Pending, now: Time) -> String {
        self.say("later-will", &[("deeds", self.pending(pending, Some(now)).into())])
    }

    pub(super) fn already(&self, condition: &Condition) -> String {
        capitalised(self.say("later-already", &[("condition", condition.words.as_str().into())]))
    }

    pub(super) fn planned(&self, sentences: &[String]) -> String {
        let more = (sentences.len() > MOST_LISTED)
            .then(|| self.say("and-more", &[("count", (sentences.len() - MOST_LISTED).into())]));
        let all: Vec<_> = sentences.iter().take(MOST_LISTED).cloned().chain(more).collect();
        if all.is_empty() { self.say("later-none", &[]) } else { all.join(" ") }
    }

    /// The parts that end these steps of something planned. A duration ends now.
    pub(super) fn unplanning(&self, pending: &Pending, now: Time) -> Vec<Part> {
        let said = match pending.puts_back() {
            true => Part::Do(pending.steps.iter().map(Instruction::from).collect()),
            false => Part::Say {
                text: self.say("later-cancelled", &[("deeds", self.pending(pending, Some(now)).into())]),
                worked: true,
            },
        };
        vec![Part::Unplan(pending.id, pending.steps.iter().map(|step| step.command.clone()).collect()), said]
    }

    /// The answer, and whether it is one.
    pub fn recalled(&self, recall: &Recall, recalled: &Recalled, now: Time) -> (String, bool) {
        let text = match (recall, recalled) {
            (_, Recalled::NoRecorder) => return (self.say("past-no-recorder", &[]), false),
            (_, Recalled::Energy(kwh)) => self.say("past-used", &[("kwh", self.amount("kwh", *kwh).into())]),
            (Recall::Energy(..), _) => return (self.say("past-no-energy", &[]), false),
            (Recall::Change(asked, about), _) => {
                let (id, setting, at, by) = match recalled {
                    Recalled::Change { entity, at, setting, by } => (entity, &**setting, Some(*at), by.as_ref()),
                    _ => (&asked[0].0, &asked[0].1, None, None),
                };
                let key = match (about, at) {
                    (About::HowLong, Some(_)) => "past-since",
                    (About::HowLong, None) => "past-since-long",
                    (_, None) => "past-never",
                    (About::When, _) => "past-when",
                    (About::Who, _) => "past-who",
                };
                let (by, name) = match by {
                    Some(Actor::Steward(cause)) => {
                        (if ["resident", "later"].contains(&&**cause) { &**cause } else { "energy" }, "")
                    }
                    Some(Actor::Person(name)) => ("person", &**name),
                    Some(Actor::Automation(name)) => ("automation", &**name),
                    None => ("nobody", ""),
                };
                let wanted =
                    asked.iter().find(|own| own.0 == *id).map(|own| &own.1).filter(|own| **own != Setting::default());
                let state = self
                    .home
                    .get(id)
                    .and_then(|entity| self.state_key(entity, wanted.unwrap_or(setting)))
                    .unwrap_or("unknown");
                let [then, today] = [at.unwrap_or(now), now].map(|time| self.home.layout.zone.local(time));
                let when = [
                    ("time", then.strftime("%H:%M").to_string().into()),
                    ("days", (today.date() - then.date()).get_days().into()),
                ];
                let (span, what) = (at.map_or(SEARCHED[1], |at| now.since(at)), self.name(id, &[]));
                self.say(
                    key,
                    &[
                        ("what", what.as_str().into()),
                        ("state", state.into()),
                        ("word", self.word_of(state, &what).into()),
                        ("by", by.into()),
                        ("name", name.into()),
                        ("when", self.say("past-at", &when).into()),
                        ("duration", self.duration(span).into()),
                    ],
                )
            }
        };
        (capitalised(text), true)
    }
}
