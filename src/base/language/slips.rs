//! Slips in the pack's own words: a letter too often, or one too few.

use super::lexicon::Role;
use super::pack::Pack;

/// Shorter words are too near to one another.
const LETTERS: std::ops::RangeInclusive<usize> = 5..=24;

/// The one word that an unknown word is a slip of. Nothing opens or unlocks by a slip, and a letter is put back
/// only into a word that gives no value and names nothing: "lose" is not "close".
pub fn mend(word: &str, pack: &Pack) -> Option<String> {
    let words = &pack.vocabulary;
    let is_known = |word: &str| {
        words.lexicon.has_word(word)
            || words.feelings.has_word(word)
            || words.spelt.iter().any(|own| own.contains(word))
    };
    if !LETTERS.contains(&word.len()) || !word.bytes().all(|letter| letter.is_ascii_lowercase()) || is_known(word) {
        return None;
    }
    let senses = |word: &str| words.lexicon.get(word).map_or(&[][..], |entry| &entry.senses);
    let lets_in = |word: &String| senses(word).iter().any(|sense| matches!(&*sense.value, "unlock" | "open"));
    let doubled = (1..word.len()).filter(|&at| word.as_bytes()[at - 1] == word.as_bytes()[at]);
    let shorter = doubled.map(|at| format!("{}{}", &word[..at], &word[at + 1..]));
    let is_harmless = |word: &str| {
        words.lexicon.get(word).is_some_and(|entry| {
            entry.senses.is_empty()
                && entry.thing.is_none()
                && !entry.roles.any(&[Role::Room, Role::All, Role::Everything, Role::Everywhere])
        })
    };
    let mut found: Vec<_> = shorter.filter(|word| is_known(word)).collect();
    let mut longer = String::new();
    for (at, letter) in (1..=word.len()).flat_map(|at| ('a'..='z').map(move |letter| (at, letter))) {
        longer.replace_range(.., word);
        longer.insert(at, letter);
        found.extend(is_harmless(&longer).then(|| longer.clone()));
    }
    found.dedup();
    found.pop().filter(|word| found.is_empty() && !lets_in(word))
}
