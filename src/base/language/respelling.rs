//! What a word may be that nobody knows as it stands: a form of a verb, a compound, or a slip.

use super::class::Role;
use super::lexicon::{Entry, Numeral};
use super::names::Names;
use super::pack::{Pack, Vocabulary};
use super::spelling::{PAUSE, Word};

/// As in "enciéndemela".
const MOST_ENCLITICS: usize = 2;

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

    /// The sentence's words. One that nobody knows is cut if it is a verb with its pronouns, or has lost the apostrophe
    /// of its elision.
    pub fn words(&self, sentence: &str) -> Vec<Word> {
        let Vocabulary { spelling, lexicon, .. } = &self.pack.vocabulary;
        let (whole, mut words) = (spelling.words(sentence), Vec::<Word>::new());
        for (at, word) in whole.iter().enumerate() {
            let is_known = lexicon.starting(whole[at..].iter().map(|word| word.text.as_str())).next().is_some()
                || self.is_noun(&word.text);
            let elided = || {
                let is_word = |rest: &&str| rest.len() > 4 && (self.is_noun(rest) || self.entry(rest).is_some());
                spelling
                    .elisions
                    .iter()
                    .find_map(|head| Some(vec![head.as_str(), word.text.strip_prefix(head).filter(is_word)?]))
            };
            match (!is_known).then(|| self.with_enclitics(&word.text, MOST_ENCLITICS).or_else(elided)).flatten() {
                Some(pieces) => {
                    // Only an imperative takes them, or an infinitive. So it opens a clause, also after "no".
                    let is_imperative = spelling.enclitics.iter().any(|own| own == pieces[1])
                        && spelling.infinitive.as_ref().is_some_and(|ending| !pieces[0].ends_with(ending));
                    let is_joined = |last: &Word| last.text == PAUSE || self.has(&last.text, Role::And);
                    let pause = (is_imperative && words.last().is_some_and(|last| !is_joined(last))).then_some(PAUSE);
                    words.extend(pause.into_iter().chain(pieces).map(|piece| Word::plain(piece, word.span.clone())))
                }
                None => words.push(word.clone()),
            }
        }
        words
    }

    fn with_enclitics<'w>(&self, word: &'w str, most: usize) -> Option<Vec<&'w str>> {
        self.pack.vocabulary.spelling.enclitics.iter().filter(|_| most > 0).find_map(|enclitic| {
            let stem = word.strip_suffix(enclitic.as_str())?;
            let is_verb = self.entry(stem).is_some_and(|entry| entry.roles.any(&[Role::Verb, Role::Keep, Role::What]));
            let mut pieces = if is_verb { vec![stem] } else { self.with_enclitics(stem, most - 1)? };
            pieces.push(&word[stem.len()..]);
            Some(pieces)
        })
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
