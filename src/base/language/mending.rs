//! Reads a strange word as a compound, a typo of a name, or a slip. Typos of "on", "off" or "not" stay strange.

use super::lexicon::{Entry, Role};
use super::slips;
use super::spelling::Word;
use super::tagger::Tagger;

impl Tagger<'_> {
    fn entry(&self, text: &str) -> Option<&Entry> {
        self.pack.vocabulary.lexicon.get(text)
    }

    fn is_thing(&self, text: &str) -> bool {
        self.entry(text).is_some_and(|entry| entry.thing.is_some())
    }

    /// A part of the word, or what it stands for.
    fn piece(&self, word: &Word, text: &str, guessed: bool) -> Word {
        Word { guessed, number: self.pack.vocabulary.spelling.value_of(text), ..Word::plain(text, word.span.clone()) }
    }

    /// Each way to cut it in two, in a language that has compounds.
    fn halves<'w>(&self, word: &'w Word) -> impl Iterator<Item = (&'w str, &'w str)> {
        let has_compounds = !self.pack.vocabulary.spelling.links.is_empty();
        (3..word.text.len().saturating_sub(2))
            .filter(move |_| has_compounds)
            .filter_map(|at| word.text.split_at_checked(at))
    }

    fn without_link<'w>(&self, head: &'w str) -> impl Iterator<Item = &'w str> {
        self.pack.vocabulary.spelling.links.iter().filter_map(move |link| head.strip_suffix(link.as_str()))
    }

    pub(super) fn compound(&self, word: &Word) -> Option<Vec<Word>> {
        let is_noun = |text: &str| {
            self.is_thing(text)
                || self.names.place(text).is_some()
                || self.names.has_word(text)
                || self.entry(text).is_some_and(|entry| entry.roles.has(Role::Room))
        };
        self.halves(word).find_map(|(head, tail)| {
            let counted = self.entry(tail).is_some_and(|entry| entry.numeral.is_some())
                && self.pack.vocabulary.spelling.value_of(head).is_some();
            let head =
                if counted { head } else { self.without_link(head).find(|&head| is_noun(head) && is_noun(tail))? };
            Some(vec![self.piece(word, head, false), self.piece(word, tail, false)])
        })
    }

    pub(super) fn mend(&self, word: &Word, sentence: &str) -> Option<Vec<Word>> {
        let (words, text) = (&self.pack.vocabulary, &word.text);
        if words.spelt.iter().any(|spelt| spelt.contains(text)) {
            return None;
        }
        let one = |text: &str, guessed| Some(vec![self.piece(word, text, guessed)]);
        // "Anzuschalten".
        let without_infix = || {
            let infix = words.spelling.infix.as_deref()?;
            let mut verbs = text
                .match_indices(infix)
                .filter(|(at, _)| *at > 0)
                .map(|(at, _)| format!("{}{}", &text[..at], &text[at + infix.len()..]));
            one(&verbs.find(|verb| self.entry(verb).is_some_and(|entry| entry.roles.has(Role::Verb)))?, false)
        };
        // "Wohn- und Schlafzimmer".
        let cut_short =
            || one(sentence[word.span.end..].starts_with("- ").then(|| self.names.place_starting(text))??, true);
        let typo = || one(self.names.resembling(text)?, true);
        let slip = || one(&slips::mend(text, self.pack)?, false);
        let half_known = || {
            let (head, tail) = self.halves(word).find(|(_, tail)| tail.len() >= 4 && self.is_thing(tail))?;
            let mended = self.without_link(head).find_map(|head| self.names.resembling(head));
            Some(vec![self.piece(word, mended.unwrap_or(head), mended.is_some()), self.piece(word, tail, false)])
        };
        self.compound(word).or_else(without_infix).or_else(cut_short).or_else(typo).or_else(slip).or_else(half_known)
    }
}
