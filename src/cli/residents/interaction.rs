//! The data files that say what simulated residents need, how they behave, and which words they use.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use fastrand::Rng;
use include_dir::{Dir, include_dir};
use serde::{Deserialize, Serialize};

use crate::base::text_files::parse_toml;
use crate::decisions::wishes::Payload;

/// A dialogue act: what one turn does. The resident's come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Act {
    Start,
    Disclose,
    Inform,
    Request,
    Accept,
    Reject,
    Amend,
    Repeat,
    Correct,
    Undo,
    OffTopic,
    Stop,
    // The agent's acts.
    Done,
    Answer,
    Elicit,
    Propose,
    NotUnderstood,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Goal {
    Set,
    Raise,
    Lower,
    Read,
    /// A yes-or-no question: `to` is yes, and `from` is no.
    Check,
    Reduce,
    Restore,
    Capacity,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Slot {
    Room,
    Name,
    Percent,
    Degrees,
    Mode,
    Watts,
}

impl Slot {
    pub fn name(self) -> &'static str {
        ["room", "name", "percent", "degrees", "mode", "watts"][self as usize]
    }

    pub fn is_in(self, phrase: &str) -> bool {
        phrase.contains(&format!("{}}}", self.name()))
    }
}

/// A kind of need: its goal, what it is about, and the devices' state before (`from`) and after (`to`).
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pattern {
    pub goal: Goal,
    /// What the need is about: a domain, a sensor's class, or a health reading. Empty for the home's power use.
    #[serde(default)]
    pub of: String,
    #[serde(default)]
    pub by_name: bool,
    #[serde(default)]
    pub is_wish: bool,
    pub value: Option<Slot>,
    pub amend: Option<Slot>,
    #[serde(default)]
    pub from: Payload,
    #[serde(default)]
    pub to: Payload,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Habit {
    ChangesMind,
    Digresses,
}

/// A type of resident. Each field is a probability, except `patience`, the most turns in a dialogue.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Persona {
    pub omits: f64,
    pub several: f64,
    pub changes_mind: f64,
    pub digresses: f64,
    pub plans: f64,
    pub greets: f64,
    pub thanks: f64,
    pub patience: usize,
}

/// An act that a resident may put on the agenda after an act of the agent.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reaction {
    pub push: Act,
    pub chance: Option<Habit>,
}

/// Imitates the errors of speech to text.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Noise {
    chance: f64,
    mishearings: BTreeMap<String, String>,
}

impl Noise {
    pub fn garble(&self, sentence: &str, rng: &mut Rng) -> String {
        let plain = sentence.to_lowercase().replace([',', '.', '?', '!'], "");
        let mut heard = |word: &str| {
            let mut letters: Vec<_> = word.chars().collect();
            match self.mishearings.get(word) {
                _ if rng.f64() >= self.chance || word.contains(|c: char| c.is_ascii_digit()) => {}
                Some(other) => return other.clone(),
                None if letters.len() <= 3 => letters.clear(),
                None if rng.bool() => drop(letters.remove(rng.usize(1..letters.len()))),
                None => {
                    let at = rng.usize(1..letters.len());
                    letters.insert(at, letters[at]);
                }
            }
            letters.into_iter().collect()
        };
        plain.split_whitespace().map(&mut heard).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Interaction {
    pub needs: BTreeMap<String, Pattern>,
    pub personas: BTreeMap<String, Persona>,
    pub reactions: BTreeMap<Act, Vec<Reaction>>,
    pub noise: Noise,
}

impl Interaction {
    pub const SHIPPED: &str = include_str!("../../../simulator/interaction.toml");

    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let model: Self = parse_toml(name, text)?;
        ensure!(
            !model.needs.is_empty() && !model.personas.is_empty(),
            "{name}: it needs at least one need and one persona"
        );
        for (persona, Persona { omits, several, changes_mind, digresses, plans, greets, thanks, patience }) in
            &model.personas
        {
            let is_sane = [omits, several, changes_mind, digresses, plans, greets, thanks]
                .iter()
                .all(|chance| (0.0..=1.0).contains(*chance));
            ensure!(
                is_sane && (1..=50).contains(patience),
                "{name}: `{persona}` needs chances from 0 to 1, and a `patience` from 1 to 50"
            );
        }
        let may_push = [Act::Inform, Act::Accept, Act::Reject, Act::Amend, Act::Undo, Act::OffTopic, Act::Stop];
        if let Some(odd) = model.reactions.values().flatten().find(|reaction| !may_push.contains(&reaction.push)) {
            bail!("{name}: a reaction can't push {:?}", odd.push);
        }
        Ok(model)
    }
}

type Lists = BTreeMap<String, Vec<String>>;

/// Endings of a room's name, each with the form that a name with that ending takes.
type Forms = Vec<(String, String)>;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Rooms {
    /// For `{in_room}`.
    forms: Forms,
    #[serde(default)]
    of_room: Forms,
    #[serde(default)]
    the_room: Forms,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wording {
    /// Singular words for a device. Phrases with them are not used for a room that has several such devices.
    #[serde(default)]
    pub singular: Vec<String>,
    pub requests: Lists,
    pub answers: Lists,
    pub joints: Lists,
    pub modes: Lists,
    /// Phrases for a `delay`, a `clock` time and a `condition`, which follow a request.
    #[serde(default)]
    pub times: Lists,
    rooms: Rooms,
}

impl Wording {
    /// Each language's code and file.
    pub fn shipped() -> impl Iterator<Item = (&'static str, &'static str)> {
        static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/simulator/wording");
        FILES.files().filter_map(|file| Some((file.path().file_stem()?.to_str()?, file.contents_utf8()?)))
    }

    /// Fails unless there are phrases for everything that the interaction model may say.
    pub fn parse(name: &str, text: &str, model: &Interaction) -> Result<Self> {
        let own: Self = parse_toml(name, text)?;
        let answers = "room name percent degrees mode watts accept reject amend_percent amend_degrees correct_room undo give_up thanks off_topic";
        let mut wanted = (model.needs.keys().map(|need| (&own.requests, need.as_str())))
            .chain(answers.split(' ').map(|key| (&own.answers, key)))
            .chain(["greeting", "and", "second_thought"].map(|key| (&own.joints, key)))
            .chain(["heat", "cool", "dry"].map(|key| (&own.modes, key)));
        if let Some((_, key)) = wanted.find(|(lists, key)| lists.get(*key).is_none_or(Vec::is_empty)) {
            bail!("{name}: there are no phrases for `{key}`");
        }
        drop(wanted);
        Ok(own)
    }

    pub fn place(&self, phrase: &str, room: &str) -> String {
        let Rooms { forms, of_room, the_room } = &self.rooms;
        let fill = |phrase: String, (blank, forms): (&str, &Forms)| {
            phrase.replace(
                blank,
                forms.iter().find(|(ending, _)| room.ends_with(ending)).map_or("{room}", |(_, form)| form),
            )
        };
        let blanks = [("{in_room}", forms), ("{of_room}", of_room), ("{the_room}", the_room)];
        blanks.into_iter().fold(phrase.into(), fill).replace("{room}", room)
    }
}
