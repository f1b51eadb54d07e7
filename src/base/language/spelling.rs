//! Cuts text into words and numbers, spelt one way.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Every mark that ends a phrase becomes this word.
pub const PAUSE: &str = ",";
/// A word that stands for any time of day written with a colon.
pub const CLOCK: &str = ":";
pub const QUESTION_MARK: &str = "?";

/// How a language is written.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Spelling {
    /// Whether one and a half is written 1,5.
    pub decimal_comma: bool,
    /// Letters that are written out. Other accents are dropped.
    pub letters: BTreeMap<char, String>,
    /// What a word of a name may gain and stay the same word.
    pub endings: Vec<String>,
    /// What may stand between the halves of a compound noun. Empty if the language has none.
    pub links: Vec<String>,
    /// Whether a verb's particle goes to the end of the clause.
    pub separable: bool,
    /// How many words such a particle may have, if more than one: "cierra … con llave".
    pub particle_words: usize,
    /// The ending that makes a verb a `gerund`.
    pub gerund: Option<String>,
    /// The ending that makes a verb an `infinitive`. Any other is then an `imperative`.
    pub infinitive: Option<String>,
    /// What may stand inside an infinitive, after its particle.
    pub infix: Option<String>,
    /// Words that lose their vowel and join the next with an apostrophe: "l" in "l'entrée".
    pub elisions: Vec<String>,
    /// Pronouns that join the end of a verb: "las" in "apágalas".
    pub enclitics: Vec<String>,
    /// Words that a name may have or lack in its middle: "lampe du salon" is "Lampe salon".
    pub joiners: Vec<String>,
    /// Words that merge in a reply, and what they become: "de le" is "du".
    pub contractions: BTreeMap<String, String>,
    /// Short forms, in lower case and with their apostrophes, and the words that they stand for.
    pub written_out: BTreeMap<String, String>,
    /// Letters, each with what they sound like, in the order in which they are replaced. Speech to text confuses words
    /// that come out the same.
    pub sounds: Vec<(String, String)>,
    #[serde(skip)]
    pub code: String,
    /// Costly to build.
    #[serde(skip)]
    numbers: Option<Arc<text2num::Language>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Word {
    /// Lower case and folded. For a number, its digits, but a word for 1 stays a word: it has other uses.
    pub text: String,
    pub span: Range<usize>,
    pub number: Option<f64>,
    /// It had an apostrophe before its last letter, so it may be two words: "the baby's asleep".
    pub has_clitic: bool,
}

impl Word {
    pub fn plain(text: impl Into<String>, span: Range<usize>) -> Self {
        Self { text: text.into(), span, number: None, has_clitic: false }
    }

    fn number(value: f64, span: Range<usize>) -> Self {
        Self { number: Some(value), ..Self::plain(value.to_string(), span) }
    }
}

impl text2num::Token for &Word {
    fn text(&self) -> Cow<'_, str> {
        Cow::Borrowed(&self.text)
    }

    fn text_lowercase(&self) -> Cow<'_, str> {
        Cow::Borrowed(&self.text)
    }
}

fn is_apostrophe(c: char) -> bool {
    matches!(c, '\'' | '’' | '‘' | 'ʼ' | '`' | '´')
}

impl Spelling {
    pub fn of(self, code: &str) -> Self {
        Self { code: code.into(), numbers: text2num::get_interpreter_for(code).map(Arc::new), ..self }
    }

    /// A later pack's spelling, which keeps the ways in which words join unless it gives its own.
    pub fn replaced_by(self, later: Self) -> Self {
        let or = |own: Vec<String>, earlier| if own.is_empty() { earlier } else { own };
        Self {
            elisions: or(later.elisions, self.elisions),
            enclitics: or(later.enclitics, self.enclitics),
            joiners: or(later.joiners, self.joiners),
            contractions: self.contractions.into_iter().chain(later.contractions).collect(),
            particle_words: self.particle_words.max(later.particle_words),
            ..later
        }
    }

    pub fn words(&self, text: &str) -> Vec<Word> {
        let mut words = self.spoken_numbers(self.cut(text));
        for word in &mut words {
            word.text = self.fold(&word.text);
        }
        words
    }

    /// The words of a phrase, without its punctuation.
    pub fn texts(&self, text: &str) -> Vec<String> {
        self.words(text)
            .into_iter()
            .map(|word| word.text)
            .filter(|text| text != PAUSE && text != QUESTION_MARK)
            .collect()
    }

    /// The words of a name, with every number in digits.
    pub fn name(&self, text: &str) -> Vec<String> {
        let words = self.words(text).into_iter().filter(|word| word.text != PAUSE && word.text != QUESTION_MARK);
        self.unjoined(words.map(|word| word.number.map_or(word.text, |value| value.to_string())).collect())
    }

    /// Without the joiners between its first word and its last.
    pub fn unjoined(&self, words: Vec<String>) -> Vec<String> {
        let inner = 1..words.len().saturating_sub(1);
        let counts = |(at, word): &(usize, String)| !(inner.contains(at) && self.joiners.contains(word));
        words.into_iter().enumerate().filter(counts).map(|(_, word)| word).collect()
    }

    pub fn contracted(&self, reply: String) -> String {
        let contract = |text: String, (long, short): (&String, &String)| {
            let (long, short) = (format!(" {long} "), format!(" {short} "));
            format!(" {text} ").replace(&long, &short).trim_matches(' ').to_owned()
        };
        self.contractions.iter().fold(reply, contract)
    }

    fn fold(&self, word: &str) -> String {
        if word.is_ascii() {
            return word.into();
        }
        let written_out = word.chars().map(|c| self.letters.get(&c).cloned().unwrap_or_else(|| c.into()));
        written_out.collect::<String>().nfd().filter(|&c| !is_combining_mark(c)).collect()
    }

    /// `None` if the language doesn't say how it sounds.
    pub fn sound(&self, word: &str) -> Option<String> {
        let replace = |word: String, (letters, sound): &(String, String)| {
            if word.contains(letters) { word.replace(letters, sound) } else { word }
        };
        let mut sound: Vec<_> = self.sounds.iter().fold(format!("{word}$"), replace).chars().collect();
        sound.dedup();
        (!self.sounds.is_empty()).then(|| sound.into_iter().collect())
    }

    /// The word as it is, then without each ending that it has.
    pub fn stems<'a>(&'a self, word: &'a str) -> impl Iterator<Item = &'a str> {
        let shorter = self.endings.iter().filter_map(|ending| word.strip_suffix(ending.as_str()));
        [word].into_iter().chain(shorter.filter(|stem| stem.len() >= 2))
    }

    /// Each way to cut a word in two, in a language that has compounds. The first half has lost its link.
    pub fn halves<'a>(&'a self, word: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
        let cuts = (2..word.len().saturating_sub(2))
            .filter(|_| !self.links.is_empty())
            .filter_map(|at| word.split_at_checked(at));
        cuts.flat_map(|(head, tail)| {
            self.links.iter().filter_map(move |link| Some((head.strip_suffix(link.as_str())?, tail)))
        })
    }

    fn cut(&self, text: &str) -> Vec<Word> {
        let (mut words, mut at) = (Vec::new(), 0);
        while let Some(first) = text[at..].chars().next() {
            let rest = &text[at..];
            let after_gap = text[..at].chars().next_back().is_none_or(char::is_whitespace);
            let signed = matches!(first, '-' | '−' | '.')
                && after_gap
                && rest[first.len_utf8()..].starts_with(|c: char| c.is_ascii_digit());
            let mut length = first.len_utf8();
            if first.is_ascii_digit() || signed {
                let inside = |(i, c): &(usize, char)| {
                    *i == 0
                        || c.is_ascii_digit()
                        || (".,:/".contains(*c) && rest[i + 1..].starts_with(|c: char| c.is_ascii_digit()))
                };
                length = rest.char_indices().find(|found| !inside(found)).map_or(rest.len(), |found| found.0);
                let (digits, span) = (&rest[..length], at..at + length);
                words.push(match self.number(digits) {
                    Some(value) => Word::number(value, span),
                    None => Word::plain(if digits.contains(':') { CLOCK } else { digits }, span),
                });
            } else if first.is_alphabetic() {
                let whole =
                    rest.split(|c: char| !(c.is_alphabetic() || is_apostrophe(c) || is_combining_mark(c))).next();
                let whole = whole.unwrap_or(rest);
                let elided =
                    whole.split_once(is_apostrophe).filter(|(head, _)| self.elisions.contains(&head.to_lowercase()));
                length = elided.map_or(whole, |(head, _)| head).len();
                let plain = |c| if is_apostrophe(c) { '\'' } else { c };
                let letters: String = rest[..length].nfc().map(plain).flat_map(char::to_lowercase).collect();
                let whole = self.written_out.get(&letters).unwrap_or(&letters);
                words.extend(whole.split(' ').map(|word| Word {
                    has_clitic: word.chars().nth_back(1) == Some('\''),
                    ..Word::plain(word.replace('\'', ""), at..at + length)
                }));
                // The dots of an abbreviation end no sentence.
                length += usize::from(length == 1 && rest[1..].starts_with('.'));
            } else {
                let span = at..at + length;
                match first {
                    ',' | '.' | ';' | '!' | ':' | '\n' | '—' | '–' | '…' => words.push(Word::plain(PAUSE, span)),
                    '%' | '°' | '?' | '&' | '½' => words.push(Word::plain(first, span)),
                    _ => {}
                }
            }
            at += length;
        }
        words
    }

    /// Either mark is a decimal point, unless it is the language's other one with three digits after it.
    fn number(&self, digits: &str) -> Option<f64> {
        if let Some((above, below)) = digits.split_once('/') {
            return Some(above.parse::<f64>().ok()? / below.parse::<f64>().ok()?).filter(|value| value.is_finite());
        }
        let mut groups = digits.split(if self.decimal_comma { '.' } else { ',' });
        let first = groups.next()?;
        let grouped =
            !matches!(first, "" | "0") && groups.all(|group| group.bytes().take_while(u8::is_ascii_digit).count() == 3);
        let digits =
            if grouped { digits.replace(if self.decimal_comma { '.' } else { ',' }, "") } else { digits.into() };
        digits.replace(',', ".").replace('−', "-").parse().ok().filter(|value: &f64| value.is_finite())
    }

    fn spoken_numbers(&self, mut words: Vec<Word>) -> Vec<Word> {
        let Some(reader) = self.numbers.as_deref() else { return words };
        for found in
            text2num::find_numbers(words.iter(), reader, 0.0).into_iter().rev().filter(|found| !found.is_ordinal)
        {
            let said = &words[found.start..found.end];
            let span = said[0].span.start..said[said.len() - 1].span.end;
            let mut number = Word::number(found.value, span);
            if found.value == 1.0 && said.len() == 1 {
                number.text.clone_from(&said[0].text);
            }
            words.splice(found.start..found.end, [number]);
        }
        words
    }

    /// The value of one word that is a number.
    pub fn value_of(&self, word: &str) -> Option<f64> {
        let unfolded =
            self.letters.iter().fold(word.to_owned(), |word, (letter, out)| word.replace(out, &letter.to_string()));
        [word, &unfolded].into_iter().find_map(|word| self.spoken_numbers(vec![Word::plain(word, 0..0)])[0].number)
    }

    /// A number as it is read out: no more than one decimal.
    pub fn write(&self, value: f64) -> String {
        self.with_own_mark(((value * 10.0).round() / 10.0 + 0.0).to_string())
    }

    /// With two decimals.
    pub fn write_money(&self, value: f64) -> String {
        self.with_own_mark(format!("{:.2}", (value * 100.0).round() / 100.0 + 0.0))
    }

    fn with_own_mark(&self, text: String) -> String {
        if self.decimal_comma { text.replace('.', ",") } else { text }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(code: &str, text: &str) -> String {
        let letters = [('ü', "ue".into()), ('ß', "ss".into())].into();
        let spelling = Spelling { decimal_comma: code == "de", letters, ..Spelling::default() }.of(code);
        spelling.words(text).into_iter().map(|word| word.text).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn numbers_are_read_as_their_language_writes_them() {
        assert_eq!(read("en", "1,500W, 21.5° or 21,5; -3"), "1500 w , 21.5 ° or 21.5 , -3");
        assert_eq!(read("de", "1.500 W oder 1,500 kW, 21.5"), "1500 w oder 1.5 kw , 21.5");
        assert_eq!(read("en", "four hundred and seventy-five, twenty one point five"), "475 , 21.5");
        assert_eq!(read("de", "Küche dreißig"), "kueche 30");
    }

    #[test]
    fn an_elision_is_a_word_and_a_name_needs_no_joiners() {
        let list = |words: &str| words.split(' ').map(String::from).collect();
        let spelling = Spelling { elisions: list("l d"), joiners: list("de l"), ..Spelling::default() }.of("fr");
        assert_eq!(
            spelling.texts("Éteins-l’entrée aujourd'hui à quatre-vingt-dix").join(" "),
            "eteins l entree aujourdhui a 90"
        );
        assert_eq!(spelling.name("L'applique de l'entrée").join(" "), "l applique entree");
    }

    #[test]
    fn contractions_abbreviations_and_clock_times_are_words() {
        assert_eq!(read("en", "Don’t, at 9:30 p.m. OK?"), "dont , at : p m ok ?");
    }
}
