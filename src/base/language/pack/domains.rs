//! The part of the packs that no language changes: things and intents.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow, bail};
use serde::Deserialize;
use toml::Spanned;

use super::Source;
use crate::base::command::Value;
use crate::base::home::{Entity, EntityId, Kind};
use crate::base::language::lexicon::ThingId;
use crate::base::language::target::Target;
use crate::base::wish;

/// Slots that take an amount. Every other slot takes a word from the list of its name.
pub const AMOUNT_SLOTS: [&str; 6] = ["percent", "degrees", "watts", "duration", "number", "kelvin"];
/// The slot that takes the name of one of a device's own presets, sources or options.
pub const OPTION_SLOT: &str = "option";
/// The slot of a wish, and its value when the resident says how they like it.
pub const FEELING_SLOT: &str = "feeling";
pub const PREFERENCE: &str = "preference";
/// In an action's data, the rooms that were named. They say where to act, and not where the device is.
const ROOMS: &str = "rooms";

/// A set of intents, by their index. Past 128 they share bits, so it can only rule intents out.
pub type Intents = u128;

pub fn intents_where(intents: &[Intent], holds: impl Fn(usize, &Intent) -> bool) -> Intents {
    let holding =
        intents.iter().enumerate().filter(|(index, intent)| intent.does.is_request() && holds(*index, intent));
    holding.fold(0, |set, (index, _)| set | 1 << (index % 128))
}

/// `light`, `cover.blind` (a device class, or `none`) or `sensor:bpm` (a unit).
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Selector {
    pub domain: String,
    kind: Kind,
    /// `switch` takes in helpers and humidifiers too, but not the other way round.
    is_broad: bool,
    class: Option<String>,
    unit: Option<String>,
}

impl TryFrom<String> for Selector {
    type Error = String;
    fn try_from(text: String) -> Result<Self, String> {
        let (rest, unit) =
            text.split_once(':').map_or((&*text, None), |(rest, unit)| (rest, Some(unit.to_lowercase())));
        let (domain, class) =
            rest.split_once('.').map_or((rest, None), |(domain, class)| (domain, Some(class.to_lowercase())));
        let domain = EntityId::parse(&format!("{domain}.x"))
            .ok_or_else(|| format!("`{text}` is not like `light`, `cover.blind` or `sensor:bpm`"))?;
        let is_broad = ["switch", "number", "scene"].contains(&domain.domain());
        Ok(Self { kind: Kind::of(domain.domain()), is_broad, domain: domain.domain().into(), class, unit })
    }
}

impl Selector {
    pub fn is_for(&self, domain: &str) -> bool {
        self.domain == domain || (self.is_broad && self.kind == Kind::of(domain))
    }

    pub fn takes_commands(&self) -> bool {
        self.kind.takes_commands()
    }

    pub fn picks(selectors: &[Self], entity: &Entity) -> bool {
        selectors.iter().any(|own| {
            own.kind == entity.kind
                && (own.domain == entity.id.domain() || own.is_broad)
                && own.class.as_ref().is_none_or(|class| class == entity.state.class.as_deref().unwrap_or("none"))
                && own
                    .unit
                    .as_ref()
                    .is_none_or(|unit| entity.state.unit.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(unit)))
        })
    }
}

/// A sort of device or reading that has a word.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Thing {
    #[serde(skip)]
    pub name: String,
    pub is: Vec<Selector>,
    /// These count if one of the thing's words is in their name.
    pub named: Vec<Selector>,
    /// These stand in where there is nothing else.
    pub or: Vec<Selector>,
    /// Short for several other things.
    pub means: Vec<String>,
    /// What the classifier sees. By default the first selector's domain.
    pub like: String,
    /// An aspect of a device, such as its volume, rather than a device.
    pub aspect: bool,
    /// The thermostat mode that the word implies.
    pub mode: Option<String>,
    /// A reading of someone's body: never stored, and tied to no room.
    pub vital: bool,
    /// It lets people in, so it is never opened on a guess.
    pub guarded: bool,
    /// Its entities are meant only when they are named, and never by "everything" or by a word for a thing.
    pub by_name: bool,
    /// Where a home has one such, it serves the rooms that have nothing of its kind.
    pub central: bool,
    /// A thermostat that can only heat is none.
    pub cools: bool,
}

/// What an intent has Steward do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Skill {
    Set,
    Action,
    Report,
    Say,
    Rooms,
    Undo,
    Reduce,
    Increase,
    Restore,
    Limit,
    Lift,
    Preview,
    Capacity,
    Meter,
    Why,
    Run,
    Cheapest,
    Saved,
    Planned,
    Unplan,
    Recall,
    Used,
    Inform,
    Several,
    Nounderstand,
}

impl Skill {
    pub fn is_request(self) -> bool {
        !matches!(self, Self::Inform | Self::Several | Self::Nounderstand)
    }

    pub fn is_demand(self) -> bool {
        matches!(
            self,
            Self::Reduce
                | Self::Increase
                | Self::Restore
                | Self::Limit
                | Self::Lift
                | Self::Preview
                | Self::Capacity
                | Self::Meter
        )
    }

    /// Whether it only answers, and so may be put as a question.
    pub fn only_answers(self) -> bool {
        matches!(
            self,
            Self::Report | Self::Say | Self::Rooms | Self::Preview | Self::Capacity | Self::Meter | Self::Why
        ) || matches!(self, Self::Cheapest | Self::Saved | Self::Planned | Self::Recall | Self::Used)
    }

    pub fn takes_times(self) -> bool {
        matches!(
            self,
            Self::Set | Self::Action | Self::Reduce | Self::Increase | Self::Limit | Self::Preview | Self::Run
        ) || matches!(self, Self::Cheapest | Self::Saved | Self::Planned | Self::Unplan | Self::Recall | Self::Used)
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Intent {
    #[serde(skip)]
    pub name: String,
    #[serde(skip)]
    pub domain: String,
    /// Its file and line.
    #[serde(skip)]
    pub place: String,
    pub does: Skill,
    /// What it acts on or reads. Empty if it has no target.
    #[serde(default)]
    pub on: Vec<Selector>,
    /// The thing that is meant when none is named.
    pub assume: Option<String>,
    /// The assumed thing is only a guess: it needs a room, and a yes.
    #[serde(default)]
    pub guesses: bool,
    /// Slots that are asked for when missing, in this order.
    #[serde(default)]
    pub needs: Vec<String>,
    #[serde(default)]
    pub may: Vec<String>,
    /// Slot values without which it is not this intent. `*` is any value.
    #[serde(default)]
    pub when: BTreeMap<String, String>,
    /// Things that make no sense with it.
    #[serde(default)]
    pub not_for: Vec<String>,
    /// If there are any, one of these things must be named.
    #[serde(default)]
    pub only_for: Vec<String>,
    /// What else stands in for a thing, in this intent only.
    #[serde(default)]
    pub also: BTreeMap<String, Vec<Selector>>,
    pub action: Option<String>,
    #[serde(default)]
    data: BTreeMap<String, toml::Value>,
    /// It is about a person, so no room is asked for.
    #[serde(default)]
    pub roomless: bool,
    /// One word alone may mean it, as "brighter" does and "cool" does not.
    #[serde(default)]
    pub terse: bool,
    /// Ask before acting.
    #[serde(default)]
    pub confirm: bool,
}

impl Intent {
    pub fn slots(&self) -> impl Iterator<Item = &String> {
        self.needs.iter().chain(&self.may).chain(self.when.keys())
    }

    pub fn takes(&self, slot: &str) -> bool {
        self.slots().any(|own| own == slot)
    }

    /// Whether the rooms that were named go into the action's data.
    pub fn goes_to_rooms(&self) -> bool {
        self.data.values().any(|value| value.as_str().and_then(slot_in) == Some(ROOMS))
    }

    /// The skill that stands for it until the home has been asked. Whatever changes a device counts as `Set`.
    pub fn skill(&self) -> Skill {
        if self.does == Skill::Action && !self.on.is_empty() { Skill::Set } else { self.does }
    }

    /// The action's data. A text that is exactly `{slot}` takes the slot's value, and is left out without one.
    pub fn data(&self, value_of: impl Fn(&str) -> Option<Value>) -> Vec<(String, Value)> {
        let value = |value: &toml::Value| match value {
            toml::Value::String(text) => slot_in(text).map_or_else(|| Some(Value::Text(text.clone())), &value_of),
            toml::Value::Integer(whole) => Some(Value::Number(*whole as f64)),
            toml::Value::Float(number) => Some(Value::Number(*number)),
            other => other.as_bool().map(Value::Flag),
        };
        self.data.iter().filter_map(|(key, given)| Some((key.clone(), value(given)?))).collect()
    }

    fn check(&self, domains: &Domains) -> Result<(), String> {
        match (self.does, self.action.as_deref().map(EntityId::parse)) {
            (Skill::Action, Some(Some(_))) => {}
            (Skill::Action, _) => {
                return Err("`does = \"action\"` needs an `action` such as \"script.feed_cat\"".into());
            }
            (_, Some(_)) => return Err("`action` needs `does = \"action\"`".into()),
            (Skill::Set | Skill::Report | Skill::Why, _) if self.on.is_empty() => {
                return Err("`on` must say what it is for".into());
            }
            _ => {}
        }
        for (key, value) in &self.data {
            if value.is_array() || value.is_table() || value.is_datetime() {
                return Err(format!("`data.{key}` must be a text, a number or a truth value"));
            }
            if let Some(slot) = value.as_str().and_then(slot_in).filter(|&slot| !self.takes(slot) && slot != ROOMS) {
                return Err(format!("`data.{key}` uses `{slot}`, which is in neither `needs` nor `may`"));
            }
        }
        self.assume
            .iter()
            .chain(&self.not_for)
            .chain(&self.only_for)
            .chain(self.also.keys())
            .try_for_each(|name| domains.find_thing(name).map(drop))
    }
}

fn slot_in(text: &str) -> Option<&str> {
    text.strip_prefix('{')?.strip_suffix('}').filter(|slot| !slot.contains(['{', '%']))
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct File {
    things: BTreeMap<Spanned<String>, Thing>,
    intents: BTreeMap<Spanned<String>, Intent>,
    wishes: BTreeMap<String, Vec<wish::Intent>>,
}

#[derive(Debug, Default)]
pub struct Domains {
    pub things: Vec<Thing>,
    pub intents: Vec<Intent>,
    /// What each wish asks of a room.
    pub wishes: BTreeMap<String, Vec<wish::Intent>>,
}

/// Of intents, and of things.
const MOST_NAMES: usize = 500;

/// Adds an item, or puts it in the place of a shipped one of its name, so that a name that Steward takes up later breaks
/// no pack. `own` are the places of the users' items.
fn put<T>(all: &mut Vec<T>, place: Option<usize>, item: T, own: &mut Vec<usize>, source: &Source) -> Result<(), ()> {
    match place {
        Some(place) if own.contains(&place) || source.is_shipped() => return Err(()),
        Some(place) => all[place] = item,
        None => all.push(item),
    }
    own.extend((!source.is_shipped()).then(|| place.unwrap_or(all.len() - 1)));
    Ok(())
}

impl Domains {
    pub fn load(sources: &[Source]) -> Result<Self> {
        let (mut own_things, mut own_intents) = (Vec::new(), Vec::new());
        let mut domains = Self::default();
        for source in sources.iter().filter(|source| source.file == "domain.toml") {
            let file: File = source.parse()?;
            if (domains.intents.len() + file.intents.len()).max(domains.things.len() + file.things.len()) > MOST_NAMES {
                bail!("{}:1: all packs together have at most {MOST_NAMES} intents, and as many things", source.path);
            }
            for (key, thing) in &file.things {
                let name = key.get_ref().clone();
                let by_domain = || thing.is.iter().chain(&thing.named).next().map(|first| first.domain.clone());
                let like = Some(thing.like.clone())
                    .filter(|like| !like.is_empty())
                    .or_else(by_domain)
                    .unwrap_or_else(|| name.clone());
                let place = domains.thing(&name);
                put(&mut domains.things, place, Thing { name, like, ..thing.clone() }, &mut own_things, source)
                    .map_err(|()| source.fault(key, format!("another pack has a thing called `{key}`")))?;
            }
            for (key, thing) in &file.things {
                thing
                    .means
                    .iter()
                    .try_for_each(|name| domains.find_thing(name).map(drop))
                    .map_err(|why| source.fault(key, why))?;
            }
            domains.wishes.extend(file.wishes);
            for (key, intent) in file.intents {
                let intent = Intent {
                    name: key.get_ref().clone(),
                    domain: source.domain.clone(),
                    place: source.place(key.span().start),
                    ..intent
                };
                let place = domains.intent(&intent.name);
                put(&mut domains.intents, place, intent, &mut own_intents, source)
                    .map_err(|()| source.fault(&key, format!("another pack has an intent called `{key}`")))?;
            }
        }
        for intent in &domains.intents {
            intent.check(&domains).map_err(|why| anyhow!("{}: {why}", intent.place))?;
        }
        Ok(domains)
    }

    /// The targets, with one for each part of a thing that is short for several.
    pub fn expanded(&self, targets: Vec<Target>) -> Vec<Target> {
        let expand = |target: Target| {
            let Some(at) = target.things.iter().position(|(thing, _)| !self.things[*thing].means.is_empty()) else {
                return vec![target];
            };
            let part = |name: &String| {
                let mut one = target.clone();
                one.things[at] = (self.thing(name)?, String::new());
                Some(one)
            };
            self.things[target.things[at].0].means.iter().filter_map(part).collect()
        };
        targets.into_iter().flat_map(expand).collect()
    }

    pub fn thing(&self, name: &str) -> Option<ThingId> {
        self.things.iter().position(|thing| thing.name == name)
    }

    pub fn find_thing(&self, name: &str) -> Result<ThingId, String> {
        let known = self.things.iter().map(|thing| thing.name.as_str());
        self.thing(name).ok_or_else(|| format!("unknown thing `{name}`{}", crate::base::text::suggestion(name, known)))
    }

    pub fn intent(&self, name: &str) -> Option<usize> {
        self.intents.iter().position(|intent| intent.name == name)
    }
}
