//! A pack's idioms and hints: the cues that a clause must have, and the plain sentence that it then stands for.

use std::sync::Arc;

use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};

use crate::base::language::lexicon::{Lexicon, Role};

pub enum Cue {
    List(Arc<str>),
    Role(Role),
    /// A slot, with one value or any.
    Word(String, Option<String>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    Required,
    Allowed,
    Forbidden,
}

/// What the plain sentence takes over from the clause.
#[derive(Clone, Copy, PartialEq)]
pub enum Blank {
    Device,
    Reading,
    Vital,
    Room,
    /// The only one that may stay empty.
    Place,
    Watts,
    Degrees,
}

const BLANKS: [(&str, Blank); 7] = [
    ("{room}", Blank::Room),
    ("{device}", Blank::Device),
    ("{reading}", Blank::Reading),
    ("{vital}", Blank::Vital),
    ("{place}", Blank::Place),
    ("{watts}", Blank::Watts),
    ("{degrees}", Blank::Degrees),
];

pub struct Gist {
    pub sentence: String,
    pub cues: Vec<(Need, Cue)>,
    pub blanks: Vec<(&'static str, Blank)>,
    /// An idiom is acted on, and a hint is asked about first.
    pub is_sure: bool,
}

impl Gist {
    pub fn parse(
        sentence: &str,
        row: &str,
        is_sure: bool,
        lists: &Lexicon,
        is_slot: impl Fn(&str) -> bool,
    ) -> Result<Self, String> {
        let cue = |text: &str| {
            let (need, name) = match text.split_at_checked(1) {
                Some(("?", name)) => (Need::Allowed, name),
                Some(("!", name)) => (Need::Forbidden, name),
                _ => (Need::Required, text),
            };
            let is_list = lists.iter().flat_map(|(_, entry)| &entry.senses).any(|sense| &*sense.value == name);
            let (slot, value) = name.split_once('.').map_or((name, None), |(slot, value)| (slot, Some(value.into())));
            let is_word = is_slot(name) || is_slot(&format!("verb.{name}"));
            match Role::deserialize(StrDeserializer::<Error>::new(name)) {
                _ if is_list => Ok((need, Cue::List(name.into()))),
                Ok(role) => Ok((need, Cue::Role(role))),
                _ if is_word => Ok((need, Cue::Word(slot.into(), value))),
                _ => Err(format!("`{name}` is no list under `[cues]`, no role and no slot")),
            }
        };
        let cues: Vec<_> = row.split_whitespace().map(cue).collect::<Result<_, _>>()?;
        let blanks: Vec<_> = BLANKS.into_iter().filter(|(name, _)| sentence.contains(name)).collect();
        if sentence.matches('{').count() != blanks.len() {
            return Err(format!("`{sentence}` may have each of {} once", BLANKS.map(|blank| blank.0).join(", ")));
        }
        Ok(Self { sentence: sentence.into(), cues, blanks, is_sure })
    }
}
