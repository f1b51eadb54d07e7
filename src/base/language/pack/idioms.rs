//! A pack's idioms and hints: the cues that a clause must have, and the plain sentence that it then stands for.

use crate::base::language::class::{Class, Classes};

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

pub struct Idiom {
    pub sentence: String,
    pub cues: Vec<(Need, Class)>,
    pub blanks: Vec<(&'static str, Blank)>,
    /// An idiom is acted on, and a hint is asked about first.
    pub is_sure: bool,
}

impl Idiom {
    /// A list under `[cues]` may have the name of a role, and is a class of its own.
    pub fn class_of_list(name: &str) -> String {
        format!("cue.{name}")
    }

    pub fn parse(sentence: &str, row: &str, is_sure: bool, classes: &Classes) -> Result<Self, String> {
        let cue = |text: &str| {
            let (need, name) = match text.split_at_checked(1) {
                Some(("?", name)) => (Need::Allowed, name),
                Some(("!", name)) => (Need::Forbidden, name),
                _ => (Need::Required, text),
            };
            let class =
                [Self::class_of_list(name), name.into(), format!("${name}")].iter().find_map(|name| classes.get(name));
            Ok((need, class.ok_or_else(|| format!("`{name}` is no list under `[cues]`, no role and no slot"))?))
        };
        let cues: Vec<_> = row.split_whitespace().map(cue).collect::<Result<_, String>>()?;
        let blanks: Vec<_> = BLANKS.into_iter().filter(|(name, _)| sentence.contains(name)).collect();
        if sentence.matches('{').count() != blanks.len() {
            return Err(format!("`{sentence}` may have each of {} once", BLANKS.map(|blank| blank.0).join(", ")));
        }
        Ok(Self { sentence: sentence.into(), cues, blanks, is_sure })
    }

    pub fn has(&self, blanks: &[Blank]) -> bool {
        self.blanks.iter().any(|(_, blank)| blanks.contains(blank))
    }
}
