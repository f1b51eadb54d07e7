//! What a language's words mean: their role in a sentence, the slot values they give, the things they name.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use serde::Deserialize;

/// The parts that words play, whatever the domain. `docs/packs.md` has examples of each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// Dropped before anything else.
    Filler,
    /// Harmless anywhere.
    Glue,
    Article,
    /// Comes before a place.
    Preposition,
    /// Ends a separable verb, and says nothing if the sentence has its value already.
    Particle,
    Verb,
    /// Marks a wish, so that a past participle or "is" after it is no report.
    Wish,
    And,
    /// A comma or a full stop.
    Pause,
    But,
    Or,
    Except,
    Negation,
    /// Asks for something to stay as it is.
    Keep,
    Condition,
    Time,
    /// Says how things are or were.
    Report,
    /// Quotes someone, or only imagines. It stops the whole sentence.
    Hearsay,
    /// Opens a question that is about acting, and no request.
    Musing,
    /// Makes a request uncertain.
    Hedge,
    /// What follows is only a reason.
    Reason,
    Correction,
    /// Belongs to the built-in agent.
    Foreign,
    What,
    Which,
    HowMany,
    Whether,
    /// Opens a yes-or-no question only as the first word.
    Auxiliary,
    Pronoun,
    Here,
    All,
    Any,
    Everything,
    Everywhere,
    Same,
    Yes,
    No,
    Cancel,
    /// Before an amount: the value to reach, the size of a change, a time or a value, how long.
    To,
    By,
    At,
    For,
    /// Before an amount: how long from now.
    In,
    Minus,
    /// Counts as 1 before a unit, and is no number elsewhere.
    One,
    /// A usual name for a room, which this home may lack.
    Room,
    /// The place that was last spoken of.
    There,
    /// Between two nouns, it makes the second a yardstick and no target.
    Compare,
    /// All but those that were last spoken of.
    Rest,
    /// Returns what was just changed, and nothing else, to how it was.
    Back,
    /// On top of what was asked before.
    More,
    Thanks,
    Why,
    /// Cancels, and drops what was remembered too.
    Forget,
    /// Before a gerund, it asks for that: "mind closing".
    Invite,
    /// A filler if it stands before a comma or a verb, and opens a clause: "first", "listen".
    Opener,
    /// After a comma, what came before it may be its condition: "schlafen sie, dann …".
    Then,
    /// Before a list, it means the items and not all of a sort.
    Both,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Roles(u64);

impl Roles {
    pub fn has(self, role: Role) -> bool {
        self.0 >> role as u32 & 1 == 1
    }

    pub fn any(self, roles: &[Role]) -> bool {
        roles.iter().any(|&role| self.has(role))
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn with(self, role: Role) -> Self {
        Self(self.0 | 1 << role as u32)
    }

    pub fn without(self, role: Role) -> Self {
        Self(self.0 & !(1 << role as u32))
    }

    pub fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Each role as its place in `Role`.
    pub fn numbers(self) -> impl Iterator<Item = u32> {
        (0..u64::BITS - self.0.leading_zeros()).filter(move |bit| self.0 >> bit & 1 == 1)
    }
}

impl From<Role> for Roles {
    fn from(role: Role) -> Self {
        Self::default().with(role)
    }
}

/// A value for a slot.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sense {
    pub slot: Arc<str>,
    pub value: Arc<str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    Percent,
    Degrees,
    Celsius,
    Fahrenheit,
    Watts,
    Kilowatts,
    Seconds,
    Minutes,
    Hours,
}

/// A word for a number that text2num doesn't know.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Numeral {
    Whole(f64),
    /// Of a unit, or else of the full range.
    Fraction(f64),
    /// Added to the number before it.
    Plus(f64),
}

/// An index into the packs' things.
pub type ThingId = usize;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entry {
    pub roles: Roles,
    pub senses: Vec<Sense>,
    pub thing: Option<ThingId>,
    /// The word means one such thing, and not all that a room has.
    pub single: bool,
    pub unit: Option<Unit>,
    pub numeral: Option<Numeral>,
}

#[derive(Debug, Default)]
pub struct Lexicon {
    /// By words joined with spaces. The start of a longer phrase has `None`.
    phrases: HashMap<Box<str>, Option<u32>>,
    /// Each meaning once, since most phrases share theirs with many others.
    entries: Vec<Entry>,
    words: HashSet<Box<str>>,
}

impl Lexicon {
    /// About how many bytes entering the phrase would take, and one for each meaning that it is compared with.
    pub fn cost(&self, words: &[String]) -> usize {
        let phrase = words.join(" ");
        let senses = self.get(&phrase).map_or(0, |entry| entry.senses.len());
        words.len() * (phrase.len() + 32) + senses * size_of::<Sense>() + self.entries.len()
    }

    /// Adds the phrase, or adds to what it means.
    pub fn enter(&mut self, words: &[String], mean: impl Fn(&mut Entry)) {
        self.words.extend(words.iter().map(|word| word.as_str().into()));
        for length in 1..words.len() {
            self.phrases.entry(words[..length].join(" ").into()).or_default();
        }
        let phrase = words.join(" ");
        let mut entry = self.get(&phrase).cloned().unwrap_or_default();
        mean(&mut entry);
        let index = self.entries.iter().rposition(|other| *other == entry).unwrap_or_else(|| {
            self.entries.push(entry);
            self.entries.len() - 1
        });
        self.phrases.insert(phrase.into(), u32::try_from(index).ok());
    }

    fn entry(&self, index: Option<u32>) -> Option<&Entry> {
        self.entries.get(index? as usize)
    }

    pub fn get(&self, phrase: &str) -> Option<&Entry> {
        self.entry(*self.phrases.get(phrase)?)
    }

    /// Whether any phrase has the word.
    pub fn has_word(&self, word: &str) -> bool {
        self.words.contains(word)
    }

    /// The phrases at the start of `words`, each with its length, the shortest first.
    pub fn starting<'a>(&self, words: impl Iterator<Item = &'a str>) -> impl Iterator<Item = (usize, &Entry)> {
        let longer = words.scan(String::new(), |phrase, word| {
            phrase.push_str(word);
            let entry = self.phrases.get(phrase.as_str())?;
            phrase.push(' ');
            Some(self.entry(*entry))
        });
        (1..).zip(longer).filter_map(|(length, entry)| Some((length, entry?)))
    }

    pub fn longest<'a>(&self, words: impl Iterator<Item = &'a str>) -> Option<(usize, &Entry)> {
        self.starting(words).last()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Entry)> {
        self.phrases.iter().filter_map(|(phrase, entry)| Some((&**phrase, self.entry(*entry)?)))
    }
}
