//! What a word may be that nobody knows as it stands: a form of a verb, a compound, or a slip.

use super::class::Role;
use super::lexicon::{Entry, Numeral};
use super::names::Names;
use super::pack::Pack;

/// Shorter words are too near to one another for a slip to be mended.
const SLIP_LETTERS: std::ops::RangeInclusive<usize> = 5..=24;

#[derive(Clone, Copy)]
pub struct Respelling<'a> {
    pub pack: &'a Pack,
    pub names: &'a Names,
}

impl<'a> Respelling<'a> {
    fn entry(&self, text: &str) -> Option<&'a Entry> {
        self.pack.vocabulary.lexicon.get(text)
    }

    fn has(&self, text: &str, role: Role) -> bool {
        self.entry(text).is_some_and(|entry| entry.roles.has(role))
    }

    /// "Closing" is "close". The stem may have lost its last letter, or doubled it.
    pub fn gerund_of(&self, word: &str) -> Option<String> {
        let stem = word.strip_suffix(self.pack.vocabulary.spelling.gerund.as_deref()?)?;
        let shorter = stem.char_indices().next_back().map(|(at, _)| stem[..at].to_owned())?;
        let stems = [stem.into(), format!("{stem}e"), shorter];
        stems.into_iter().find(|stem| self.has(stem, Role::Verb)).filter(|_| !self.has(word, Role::Thing))
    }

    /// "Anzuschalten" is "anschalten".
    pub fn infinitive_of(&self, word: &str) -> Option<String> {
        let infix = self.pack.vocabulary.spelling.infix.as_deref()?;
        let inside = word.match_indices(infix).filter(|(at, _)| *at > 0);
        inside
            .map(|(at, _)| format!("{}{}", &word[..at], &word[at + infix.len()..]))
            .find(|verb| self.has(verb, Role::Verb))
    }

    /// "Einundzwanzigeinhalb".
    pub fn number_of(&self, word: &str) -> Option<f64> {
        self.pack.vocabulary.spelling.halves(word).find_map(|(head, tail)| match self.entry(tail)?.numeral? {
            Numeral::Plus(part) => Some(self.pack.vocabulary.spelling.value_of(head)? + part),
            _ => None,
        })
    }

    pub fn is_noun(&self, text: &str) -> bool {
        self.has(text, Role::Thing)
            || self.has(text, Role::Room)
            || self.names.place(text).is_some()
            || self.names.has_word(text)
    }

    /// The one word of the pack that has a letter less where this has it twice, or a letter more. Nothing opens by a
    /// slip, and a letter is put back only into a word that gives no value and names nothing: "lose" is not "close".
    pub fn slip_of(&self, word: &str) -> Option<String> {
        if !SLIP_LETTERS.contains(&word.len()) || !word.bytes().all(|letter| letter.is_ascii_lowercase()) {
            return None;
        }
        let doubled = (1..word.len()).filter(|&at| word.as_bytes()[at - 1] == word.as_bytes()[at]);
        let lets_in = |entry: &Entry| entry.senses.iter().any(|sense| matches!(&*sense.value, "unlock" | "open"));
        let shorter = doubled.map(|at| format!("{}{}", &word[..at], &word[at + 1..]));
        let mut found: Vec<_> = shorter.filter(|word| self.entry(word).is_some_and(|entry| !lets_in(entry))).collect();
        let mut longer = String::new();
        for (at, letter) in (1..=word.len()).flat_map(|at| ('a'..='z').map(move |letter| (at, letter))) {
            longer.replace_range(.., word);
            longer.insert(at, letter);
            let is_harmless = |entry: &Entry| entry.senses.is_empty() && entry.roles.any(&[Role::Verb, Role::Filler]);
            found.extend(self.entry(&longer).is_some_and(is_harmless).then(|| longer.clone()));
        }
        found.dedup();
        found.pop().filter(|_| found.is_empty())
    }
}
