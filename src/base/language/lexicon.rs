//! What a language's words mean: their classes, the slot values they give, the things they name.

use std::sync::Arc;

use serde::Deserialize;

use super::class::{Class, Role, Roles};
use super::moment::TimeWord;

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
    Kelvin,
    Seconds,
    Minutes,
    Hours,
    /// For languages that write these as one word.
    QuarterHours,
    ThreeQuarterHours,
    Days,
    Weeks,
    Years,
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
    pub classes: Vec<Class>,
    /// The classes that are roles.
    pub roles: Roles,
    pub senses: Vec<Sense>,
    /// The wish that it utters.
    pub feeling: Option<Sense>,
    pub thing: Option<ThingId>,
    /// The word means one such thing, and not all that a room has.
    pub single: bool,
    pub unit: Option<Unit>,
    pub numeral: Option<Numeral>,
    pub times: Vec<TimeWord>,
}

impl Entry {
    pub fn add(&mut self, class: Class) {
        if let Err(at) = self.classes.binary_search(&class) {
            self.classes.insert(at, class);
        }
        self.roles = Role::of(class).map_or(self.roles, |role| self.roles.with(role));
    }
}

#[derive(Debug, Default)]
pub struct Lexicon {
    /// By words joined with spaces. The start of a longer phrase has `None`.
    phrases: foldhash::HashMap<Box<str>, Option<u32>>,
    /// Each meaning once, since most phrases share theirs with many others.
    entries: Vec<Entry>,
}

impl Lexicon {
    /// About how many bytes entering the phrase would take, and one for each meaning that it is compared with.
    pub fn cost(&self, words: &[String]) -> usize {
        let phrase = words.join(" ");
        let senses = self.get(&phrase).map_or(0, |entry| entry.senses.len() + entry.classes.len());
        words.len() * (phrase.len() + 32) + senses * size_of::<Sense>() + self.entries.len()
    }

    /// Adds the phrase, or adds to what it means.
    pub fn enter(&mut self, words: &[String], mean: impl Fn(&mut Entry)) {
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

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Entry)> {
        self.phrases.iter().filter_map(|(phrase, entry)| Some((&**phrase, self.entry(*entry)?)))
    }
}
