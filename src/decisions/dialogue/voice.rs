//! Puts devices, values and outcomes into a language's words.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use super::effect::Objection;
use crate::base::command::{Command, Fate, Obstacle, Outcome};
use crate::base::home::{Colour, Entity, EntityId, Home, Kind, Setting};
use crate::base::language::{Args, Languages, Pack};
use crate::base::units::{Celsius, Watts, percent_of};

/// More names than this are counted instead of read out.
const MOST_NAMES: usize = 4;
/// A longer name is most likely a maker's.
const PLAIN_WORDS: usize = 4;

/// A command, with the words to ask for it and to report it.
#[derive(Clone, Debug, PartialEq)]
pub struct Instruction {
    pub command: Command,
    /// Shared, since one sentence may do the same to hundreds of lights.
    pub words: Arc<Words>,
}

impl Instruction {
    pub const UNDO: &str = "do-undo";

    pub fn undoes(&self) -> bool {
        self.words.key == Self::UNDO
    }
}

/// A message of the language pack, with its arguments.
#[derive(Debug, PartialEq, Eq)]
pub struct Words {
    /// The message's key. Its `ask` attribute words the same thing for a question.
    pub key: String,
    pub values: Vec<(String, String)>,
}

/// A sentence may start with "the kitchen light".
pub fn capitalised(sentence: String) -> String {
    let mut letters = sentence.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Writes replies about one home in one language.
#[derive(Clone, Copy)]
pub struct Voice<'a> {
    pub pack: &'a Pack,
    pub home: &'a Home,
}

impl<'a> Voice<'a> {
    /// In English, if there is no pack for the language.
    pub fn of(languages: &'a Languages, language: &str, home: &'a Home) -> Self {
        Self { pack: &languages.or_fallback(language).pack, home }
    }

    pub fn say(&self, key: &str, args: &Args) -> String {
        self.pack.say(key, args)
    }

    pub fn about(&self, key: &str, entities: &[EntityId]) -> String {
        capitalised(self.say(key, &[("what", self.names(entities).into()), ("count", entities.len().into())]))
    }

    /// "The kitchen lights", if the entities are all that their room has of a sort that the pack has such words for.
    fn by_room(&self, ids: &[EntityId]) -> Option<String> {
        let first = self.home.get(ids.first()?)?;
        let is_alike = |other: &&Entity| {
            (other.kind, &other.listing.room, &other.state.class)
                == (first.kind, &first.listing.room, &first.state.class)
        };
        let sort = first.state.class.as_deref().unwrap_or(first.id.domain());
        let text = self.pack.find(
            &format!("room-{sort}"),
            &[("room", self.pack.with_article(&self.home.room_of(first)?.name).into()), ("count", ids.len().into())],
        )?;
        let all = self.home.entities().filter(is_alike).filter(|other| other.listing.exposed && !other.is_group());
        all.map(|other| &other.id).eq(ids).then_some(text)
    }

    /// What a resident would call it: an alias in the place of a maker's model name, and with its room if another of
    /// `among` has the same name.
    pub fn name(&self, id: &EntityId, among: &[EntityId]) -> String {
        let (name, Some(entity)) = (self.home.name_of(id), self.home.get(id)) else { return id.to_string() };
        let is_technical = name.split_whitespace().count() > PLAIN_WORDS
            || name.split_whitespace().any(|word| {
                word.len() > 1 && word.contains(|c: char| c.is_ascii_digit()) && word.contains(char::is_alphabetic)
            })
            || (name.split_whitespace().count() > 2 && name.ends_with(|c: char| c.is_ascii_digit()));
        // "Ceiling" doesn't say that it is a light.
        let is_bare = entity.kind == Kind::Light
            && !name.contains(' ')
            && self.home.entities().filter(|other| other.state.name == name).nth(1).is_some();
        let alias = entity.listing.aliases.iter().min_by_key(|alias| alias.len()).filter(|_| is_technical);
        let alias = alias.map(|alias| self.pack.with_article(alias));
        if let Some(plain) =
            alias.or_else(|| (is_technical || is_bare).then(|| self.by_room(std::slice::from_ref(id)))?)
        {
            return plain;
        }
        match self
            .home
            .room_of(entity)
            .filter(|_| is_bare || among.iter().any(|other| other != id && self.home.name_of(other) == name))
        {
            Some(room) => {
                let [what, room] = [name, &room.name].map(|name| self.pack.with_article(name).into());
                self.say("in-room", &[("what", what), ("room", room)])
            }
            None => self.pack.with_article(name),
        }
    }

    /// Up to `most` names, then how many more.
    pub fn name_list(&self, key: &str, entities: &[EntityId], most: usize) -> String {
        let mut names: Vec<_> =
            entities.iter().take(most).map(|id| self.name(id, &entities[..most.min(entities.len())])).collect();
        if entities.len() > most {
            names.push(self.say("others", &[("count", (entities.len() - most).into())]));
        }
        self.pack.list(key, &names)
    }

    pub fn names(&self, entities: &[EntityId]) -> String {
        if let Some(all) = (entities.len() > 1).then(|| self.by_room(entities)).flatten() {
            return all;
        }
        if entities.len() <= MOST_NAMES {
            return self.name_list("list-and", entities, MOST_NAMES);
        }
        let domain = entities[0].domain();
        let domain = if entities.iter().all(|id| id.domain() == domain) { domain } else { "" };
        self.say("devices", &[("count", entities.len().into()), ("domain", domain.into())])
    }

    pub fn amount(&self, key: &str, value: f64) -> String {
        self.say(key, &[("value", self.pack.number(value).into()), ("count", value.abs().into())])
    }

    /// A figure in a sensor's own unit.
    pub fn with_unit(&self, value: f64, entity: &Entity) -> String {
        let unit = entity.state.unit.as_deref().unwrap_or_default();
        let key = unit.replace('%', "percent").replace('/', "-");
        self.say("with-unit", &[("value", self.pack.number(value).into()), ("unit", unit.into()), ("key", key.into())])
            .trim_end()
            .into()
    }

    pub fn degrees(&self, temperature: Celsius) -> String {
        self.amount("degrees", self.home.layout.scale.show(temperature))
    }

    pub fn band(&self, low: Celsius, high: Celsius) -> String {
        self.say(
            "from-to",
            &[
                ("least", self.pack.number(self.home.layout.scale.show(low)).into()),
                ("most", self.degrees(high).into()),
            ],
        )
    }

    pub fn watts(&self, watts: Watts) -> String {
        self.amount("watts", watts.get())
    }

    /// A duration, rounded to the largest unit that suits it.
    pub fn duration(&self, span: Duration) -> String {
        let units = [("days", 86_400.0), ("hours", 3600.0), ("minutes", 60.0)];
        let seconds = span.as_secs_f64();
        let (key, unit) = units
            .into_iter()
            .find(|(_, unit)| seconds >= 2.0 * unit || (seconds / unit - 1.0).abs() < 0.02)
            .unwrap_or(("seconds", 1.0));
        self.amount(key, (seconds / unit).round())
    }

    /// A mode or a speed, in the pack's word for it if there is one.
    pub fn word(&self, value: &str) -> String {
        self.word_of(value, "")
    }

    /// A state, in the form that agrees with the phrase `what`.
    pub fn word_of(&self, value: &str, what: &str) -> String {
        let word = self.pack.find(&format!("word-{}", value.to_lowercase()), &[("what", what.into())]);
        word.unwrap_or_else(|| value.replace('_', " "))
    }

    /// Builds the command for `setting`, with its wording. `colour` is the word that the resident used, if any.
    pub fn instruction(&self, entity: &Entity, state: &Setting, setting: Setting, colour: &str) -> Instruction {
        let percent = |value: f64| self.amount("percent", value);
        let levels = [
            setting.brightness.map(percent_of),
            setting.speed.map(f64::from),
            setting.position.map(f64::from),
            setting.volume.or(setting.tilt).or(setting.humidity).map(f64::from),
        ];
        let colour = setting.colour.map(|own| match own {
            Colour::Kelvin(kelvin) if colour.is_empty() => self.amount("kelvin", kelvin.into()),
            _ => colour.to_owned(),
        });
        let band = setting.low.zip(setting.high).map(|(low, high)| self.band(low, high));
        let values: Vec<_> = (colour.into_iter().chain(band).chain(setting.source.clone()))
            .chain(setting.mode.iter().chain(&setting.preset).map(|mode| self.word(mode)))
            .chain(setting.fan_mode.iter().map(|mode| self.word(mode)))
            .chain(setting.temperature.map(|temperature| self.degrees(temperature)))
            .chain(levels.into_iter().flatten().map(percent))
            .chain(setting.value.map(|value| self.pack.number(value)))
            .collect();
        let either = |flag: Option<bool>, yes, no| flag.map(|flag| if flag { yes } else { no });
        let key = match () {
            () if entity.kind == Kind::Scene => "start",
            () if setting.volume.is_some() => "volume",
            () if setting.tilt.is_some() => "tilt",
            () if setting.fan_mode.is_some() && values.len() == 1 => "fan-speed",
            () if setting.temperature.is_some() && state.is_off() && setting.on.is_none() => "set-while-off",
            () if !values.is_empty() => "set",
            () => (either(setting.locked, "lock", "unlock").or(either(setting.open, "open", "close")))
                .or(either(setting.playing, "play", "pause").or(either(setting.muted, "mute", "unmute")))
                .or(either(setting.on, "on", "off"))
                .unwrap_or("set"),
        };
        let values = vec![("value".into(), self.pack.list("list-and", &values))];
        let words = Arc::new(Words { key: format!("do-{key}"), values });
        Instruction { command: Command::Set { entity: entity.id.clone(), setting }, words }
    }

    /// One sentence for each set of instructions with the same words. `form` is empty, or `.ask`.
    pub fn instructions<'d>(&self, instructions: impl Iterator<Item = &'d Instruction>, form: &str) -> Vec<String> {
        let (mut groups, mut seen): (Vec<(&Words, Vec<EntityId>)>, HashSet<_>) = Default::default();
        for instruction in instructions {
            let index = groups.iter().position(|(words, _)| **words == *instruction.words).unwrap_or(groups.len());
            if index == groups.len() {
                groups.push((&instruction.words, Vec::new()));
            }
            groups[index]
                .1
                .extend(instruction.command.entities().iter().filter(|&id| seen.insert((index, id))).cloned());
        }
        if form.is_empty() && groups.len() > MOST_NAMES {
            let all: Vec<_> = groups.into_iter().flat_map(|group| group.1).collect();
            return vec![self.about("changed", &all)];
        }
        let words = |(Words { key, values }, entities): (&Words, Vec<EntityId>)| {
            let mut args = vec![("what", self.names(&entities).into()), ("count", entities.len().into())];
            args.extend(values.iter().map(|(name, value)| (name.as_str(), value.as_str().into())));
            self.pack.find(&format!("{key}{form}"), &args).unwrap_or_else(|| self.say("do-it.ask", &[]))
        };
        groups.into_iter().map(words).map(|text| if form.is_empty() { capitalised(text) } else { text }).collect()
    }

    /// Says that nothing is done in trial mode, and what would have been, if that is known.
    pub fn in_trial(&self, instructions: Option<&[Instruction]>) -> String {
        let Some(instructions) = instructions else { return self.say("in-trial", &[]) };
        let instructions = self.pack.list("list-and", &self.instructions(instructions.iter(), ".ask"));
        format!("{} {}", self.say("in-trial", &[]), self.say("would-do", &[("deeds", instructions.into())]))
    }

    /// Words the outcomes of the instructions. Also returns whether any of them worked.
    pub fn outcomes(&self, instructions: &[Instruction], outcomes: &[Outcome]) -> (String, bool) {
        let mut by_entities: HashMap<_, Vec<_>> = HashMap::new();
        outcomes.iter().for_each(|outcome| by_entities.entry(outcome.command.entities()).or_default().push(outcome));
        let fate = |instruction: &Instruction| {
            let own = by_entities
                .get(instruction.command.entities())?
                .iter()
                .find(|outcome| outcome.command == instruction.command);
            own.map(|outcome| &outcome.fate)
        };
        // Locks, covers and valves can be slow to report, so silence from them is not called a failure.
        let is_slow = |id: &EntityId| matches!(Kind::of(id.domain()), Kind::Lock | Kind::Cover | Kind::Valve);
        let key_of = |instruction: &Instruction| match fate(instruction) {
            Some(Fate::Confirmed | Fate::Sent) => "",
            Some(Fate::Unknown) if instruction.command.entities().first().is_some_and(is_slow) => "unconfirmed",
            Some(Fate::Refused(Obstacle::Unavailable | Obstacle::Forbidden)) => "unavailable",
            Some(Fate::Refused(Obstacle::Jammed)) => "jammed",
            _ => "no-response",
        };
        let mut sentences = self.instructions(
            instructions.iter().filter(|instruction| ["", "unconfirmed"].contains(&key_of(instruction))),
            "",
        );
        let worked = !sentences.is_empty();
        for key in ["unconfirmed", "jammed", "unavailable", "no-response"] {
            let failed = || instructions.iter().filter(|instruction| key_of(instruction) == key);
            let entities: Vec<_> = failed().flat_map(|instruction| instruction.command.entities()).cloned().collect();
            if failed().next().is_some() {
                sentences.push(if entities.is_empty() {
                    self.say("action-failed", &[])
                } else {
                    self.about(key, &entities)
                });
            }
        }
        (sentences.join(" "), worked)
    }

    pub fn objection(&self, entities: &[EntityId], objection: &Objection) -> String {
        let words =
            |all: &[String]| self.pack.list("list-or", &all.iter().map(|one| self.word(one)).collect::<Vec<_>>());
        let (key, least, most) = match objection {
            Objection::Cannot => return self.about("cannot", entities),
            Objection::IsOff => return self.about("is-off", entities),
            Objection::IsOn => return self.about("is-on", entities),
            Objection::AtEnd => return self.about("at-end", entities),
            Objection::Percent(least, most) => ("range", least.to_string(), self.amount("percent", f64::from(*most))),
            Objection::Kelvin(least, most) => ("range", least.to_string(), self.amount("kelvin", f64::from(*most))),
            Objection::Degrees(least, most) => {
                ("range", self.pack.number(self.home.layout.scale.show(*least)), self.degrees(*most))
            }
            Objection::Number(least, most) => ("range", self.pack.number(*least), self.pack.number(*most)),
            Objection::Modes(all) | Objection::FanModes(all) => ("choices", String::new(), words(all)),
        };
        capitalised(
            self.say(key, &[("what", self.names(entities).into()), ("least", least.into()), ("most", most.into())]),
        )
    }
}
