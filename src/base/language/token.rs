//! A word or phrase with everything that it may mean.

use std::ops::Range;

use super::lexicon::{Entry, Role, Roles, ThingId};
use crate::base::home::{EntityId, RoomId};
use crate::base::units::Scale;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Measure {
    Bare,
    Percent,
    /// In the home's own scale, unless another was named.
    Degrees(Option<Scale>),
    Watts,
    Seconds,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Amount {
    pub value: f64,
    pub measure: Measure,
    /// The roles of the word before it: to, by, at, for.
    pub lead: Roles,
    /// A fraction, so "by half" is half of what there is.
    pub is_share: bool,
}

impl Amount {
    /// The slots that it can fill.
    pub fn slots(&self) -> &'static [&'static str] {
        match self.measure {
            Measure::Bare => &["number", "degrees", "percent", "watts"],
            Measure::Percent => &["percent"],
            Measure::Degrees(_) => &["degrees"],
            Measure::Watts => &["watts"],
            Measure::Seconds => &["duration"],
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Token {
    pub text: String,
    pub span: Range<usize>,
    pub entry: Entry,
    pub amount: Option<Amount>,
    /// The rooms of the room or floor that it names.
    pub rooms: Option<Vec<RoomId>>,
    pub is_floor: bool,
    /// What the room's name means as a thing: "close the garage".
    pub or_thing: Option<ThingId>,
    /// The entities whose whole name it is.
    pub named: Vec<EntityId>,
    /// A whole name, read word by word.
    pub inner: Vec<Token>,
    /// One word of some name.
    pub is_part: bool,
    pub guessed: bool,
    /// Its slot values count only where nothing else gives them.
    pub soft: bool,
}

impl Token {
    pub fn has(&self, role: Role) -> bool {
        self.entry.roles.has(role)
    }

    pub fn has_any(&self, roles: &[Role]) -> bool {
        self.entry.roles.any(roles)
    }

    /// Makes it play this role and nothing else.
    pub fn recast(&mut self, role: Role) {
        *self = Self {
            text: std::mem::take(&mut self.text),
            span: self.span.clone(),
            entry: Entry { roles: role.into(), ..Entry::default() },
            ..Self::default()
        };
    }

    pub fn is_place(&self) -> bool {
        self.rooms.is_some() || self.has_any(&[Role::Here, Role::Everywhere, Role::Room])
    }

    /// The sort of device that it is a word for, or that its name ends in.
    pub fn thing(&self) -> Option<ThingId> {
        self.entry.thing.or_else(|| self.inner.iter().rev().find_map(|inner| inner.entry.thing))
    }

    /// Whether it says which devices are meant.
    pub fn is_noun(&self) -> bool {
        self.is_place()
            || self.is_part
            || !self.named.is_empty()
            || self.entry.thing.is_some()
            || self.has(Role::Everything)
    }

    /// Whether it says what to do with them.
    pub fn is_value(&self) -> bool {
        self.amount.is_some() || (!self.soft && !self.entry.senses.is_empty())
    }

    pub fn gives(&self, slot: &str) -> bool {
        self.entry.senses.iter().any(|sense| &*sense.slot == slot)
    }

    pub fn is_unknown(&self) -> bool {
        !self.is_noun() && self.amount.is_none() && self.entry == Entry::default()
    }

    pub fn opens_question(&self) -> bool {
        self.has_any(&[Role::What, Role::Which, Role::HowMany, Role::Whether, Role::Why])
    }
}

pub fn roles_of(tokens: &[Token]) -> Roles {
    tokens.iter().fold(Roles::default(), |roles, token| roles.and(token.entry.roles))
}

/// The stretch of the sentence that the tokens cover.
pub fn text_of<'a>(sentence: &'a str, tokens: &[Token]) -> &'a str {
    let span = tokens.first().zip(tokens.last()).map(|(first, last)| first.span.start..last.span.end);
    span.and_then(|span| sentence.get(span)).unwrap_or_default()
}
