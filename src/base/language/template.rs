//! Sentence templates: `(a|b)` is a choice, `[a]` is optional, `<part>` is a named piece, `{slot}` is a value.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

const MOST_CHARS: usize = 4_000;
const MOST_DEPTH: usize = 12;
/// A phrase in a word list may stand for this many wordings.
const MOST_WORDINGS: usize = 2_000;

/// What a language's templates and phrases may expand to. It bounds the time and memory of loading them.
const MOST_BYTES: usize = 64 << 20;
/// What a text or a template's node takes besides its characters.
const OVERHEAD: usize = 32;

/// Counts the bytes that one language's templates and phrases expand to.
#[derive(Debug, Default)]
pub struct Budget(Cell<usize>);

impl Budget {
    pub fn spend(&self, bytes: usize) -> Result<(), String> {
        self.0.set(self.0.get() + bytes + OVERHEAD);
        if self.0.get() > MOST_BYTES {
            return Err(format!("a language's phrases and templates expand to at most {} MB", MOST_BYTES >> 20));
        }
        Ok(())
    }

    /// Parses a template that stays in memory. Any of its characters may be a node.
    pub fn parse(&self, text: &str) -> Result<Template, String> {
        let template = Template::parse(text)?;
        self.spend(text.len() * OVERHEAD).map(|()| template)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Template {
    Text(String),
    Slot(String),
    Part(String),
    Sequence(Vec<Template>),
    Choice(Vec<Template>),
}

pub type Parts = BTreeMap<String, Template>;

impl Template {
    pub fn parse(text: &str) -> Result<Self, String> {
        if text.len() > MOST_CHARS {
            return Err(format!("a template has at most {MOST_CHARS} characters"));
        }
        Self::choice(&mut text.chars(), None, 0)
    }

    fn choice(chars: &mut std::str::Chars, closer: Option<char>, depth: usize) -> Result<Self, String> {
        if depth > MOST_DEPTH {
            return Err(format!("brackets nest at most {MOST_DEPTH} deep"));
        }
        let (mut choices, mut sequence) = (Vec::new(), Vec::new());
        loop {
            match chars.next() {
                next if next == closer => break,
                None => return Err(format!("a `{}` is missing", closer.unwrap_or_default())),
                Some(stray @ (')' | ']' | '}' | '>')) => return Err(format!("this `{stray}` closes nothing")),
                Some('|') => choices.push(Self::sequence(std::mem::take(&mut sequence))),
                Some('(') => sequence.push(Self::choice(chars, Some(')'), depth + 1)?),
                Some('[') => sequence
                    .push(Self::Choice(vec![Self::choice(chars, Some(']'), depth + 1)?, Self::Text(String::new())])),
                Some(opener @ ('{' | '<')) => {
                    let closer = if opener == '{' { '}' } else { '>' };
                    let (name, rest) =
                        chars.as_str().split_once(closer).ok_or_else(|| format!("a `{closer}` is missing"))?;
                    *chars = rest.chars();
                    sequence.push(if opener == '{' { Self::Slot } else { Self::Part }(name.trim().into()));
                }
                Some(letter) => match sequence.last_mut() {
                    Some(Self::Text(text)) => text.push(letter),
                    _ => sequence.push(Self::Text(letter.into())),
                },
            }
        }
        choices.push(Self::sequence(sequence));
        choices.shrink_to_fit();
        Ok(Self::Choice(choices))
    }

    /// Most are one word, and all stay in memory.
    fn sequence(mut items: Vec<Self>) -> Self {
        items.shrink_to_fit();
        <[Self; 1]>::try_from(items).map_or_else(Self::Sequence, |[only]| only)
    }

    /// Visits every slot, those of the named parts too. Refuses a part that is unknown or holds itself.
    pub fn visit(&self, parts: &Parts, see: &impl Fn(&str) -> Result<(), String>) -> Result<(), String> {
        self.visit_within(parts, see, 0, &mut 100_000)
    }

    fn visit_within(
        &self,
        parts: &Parts,
        see: &impl Fn(&str) -> Result<(), String>,
        depth: usize,
        budget: &mut u32,
    ) -> Result<(), String> {
        *budget = budget.checked_sub(1).ok_or("the template is too large once its parts are filled in")?;
        match self {
            Self::Text(_) => Ok(()),
            Self::Slot(slot) => see(slot),
            Self::Part(name) if depth >= MOST_DEPTH => {
                Err(format!("the part `<{name}>` holds itself, or parts nest too deep"))
            }
            Self::Part(name) => {
                let unknown = || {
                    format!(
                        "unknown part `<{name}>`{}",
                        crate::base::text::suggestion(name, parts.keys().map(String::as_str))
                    )
                };
                parts.get(name).ok_or_else(unknown)?.visit_within(parts, see, depth + 1, budget)
            }
            Self::Sequence(all) | Self::Choice(all) => {
                all.iter().try_for_each(|one| one.visit_within(parts, see, depth, budget))
            }
        }
    }

    /// The bytes of its longest wording. The template must have passed `visit`.
    fn longest(&self, parts: &Parts, slot: &impl Fn(&str) -> usize) -> usize {
        match self {
            Self::Text(text) => text.len(),
            Self::Slot(name) => slot(name),
            Self::Part(name) => parts[name].longest(parts, slot),
            Self::Sequence(all) => all.iter().map(|one| one.longest(parts, slot)).sum(),
            Self::Choice(all) => all.iter().map(|one| one.longest(parts, slot)).max().unwrap_or_default(),
        }
    }

    /// Refuses a template that can give too long a sentence. `slot` gives the bytes of a slot's longest value.
    pub fn check_length(&self, parts: &Parts, slot: &impl Fn(&str) -> usize) -> Result<(), String> {
        if self.longest(parts, slot) > MOST_CHARS {
            return Err(format!(
                "a sentence has at most {MOST_CHARS} characters once its parts and slots are filled in"
            ));
        }
        Ok(())
    }

    /// One wording, at random. The template must have passed `visit`.
    pub fn sample(
        &self,
        parts: &Parts,
        rng: &mut fastrand::Rng,
        fill: &impl Fn(&str, &mut fastrand::Rng) -> String,
    ) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Slot(name) => fill(name, rng),
            Self::Part(name) => parts[name].sample(parts, rng, fill),
            Self::Sequence(all) => all.iter().map(|one| one.sample(parts, rng, fill)).collect(),
            Self::Choice(all) => all[rng.usize(..all.len())].sample(parts, rng, fill),
        }
    }

    /// Every word that the template spells out, with `room[s]` in both of its forms. It must have passed `visit`.
    pub fn spelt(&self, parts: &Parts, budget: &Budget) -> Result<BTreeSet<String>, String> {
        let mut found = BTreeSet::new();
        let last = self.spell(parts, BTreeSet::from([String::new()]), &mut found, budget)?;
        found.extend(last);
        Ok(found)
    }

    /// Continues the words that are `begun`, and returns those that are still open at the template's end.
    fn spell(
        &self,
        parts: &Parts,
        mut begun: BTreeSet<String>,
        found: &mut BTreeSet<String>,
        budget: &Budget,
    ) -> Result<BTreeSet<String>, String> {
        match self {
            Self::Text(text) => {
                budget.spend(begun.iter().map(|word| OVERHEAD + word.len() + text.len()).sum())?;
                for (index, piece) in text.split(' ').enumerate() {
                    if index > 0 {
                        found.extend(std::mem::replace(&mut begun, BTreeSet::from([String::new()])));
                    }
                    begun = begun.into_iter().take(MOST_WORDINGS).map(|word| word + piece).collect();
                }
                Ok(begun)
            }
            Self::Slot(_) => Self::Text(" ".into()).spell(parts, begun, found, budget),
            Self::Part(name) => parts[name].spell(parts, begun, found, budget),
            Self::Sequence(all) => all.iter().try_fold(begun, |begun, one| one.spell(parts, begun, found, budget)),
            Self::Choice(all) => all.iter().try_fold(BTreeSet::new(), |mut open, one| {
                budget.spend(begun.iter().map(|word| OVERHEAD + word.len()).sum())?;
                open.extend(one.spell(parts, begun.clone(), found, budget)?);
                Ok(open)
            }),
        }
    }

    /// What may be left of each of the texts once the template has matched its start. Spaces don't count.
    #[cfg(test)]
    pub fn strip<'t>(
        &self,
        texts: BTreeSet<&'t str>,
        parts: &Parts,
        words: &impl Fn(&Self) -> Vec<String>,
    ) -> BTreeSet<&'t str> {
        match self {
            _ if texts.is_empty() => texts,
            Self::Text(_) | Self::Slot(_) => words(self)
                .iter()
                .flat_map(|word| texts.iter().filter_map(move |text| text.strip_prefix(word.as_str())))
                .collect(),
            Self::Part(name) => parts[name].strip(texts, parts, words),
            Self::Sequence(all) => all.iter().fold(texts, |texts, one| one.strip(texts, parts, words)),
            Self::Choice(all) => all.iter().flat_map(|one| one.strip(texts.clone(), parts, words)).collect(),
        }
    }

    /// Every wording of a template that has only choices and options.
    pub fn wordings(&self, budget: &Budget) -> Result<Vec<String>, String> {
        let too_many = || format!("a phrase stands for at most {MOST_WORDINGS} wordings");
        match self {
            Self::Text(text) => Ok(vec![text.clone()]),
            Self::Slot(_) | Self::Part(_) => Err("a word list takes no `{slot}` or `<part>`".into()),
            Self::Choice(all) => all.iter().try_fold(Vec::new(), |mut found, one| {
                found.extend(one.wordings(budget)?);
                if found.len() > MOST_WORDINGS { Err(too_many()) } else { Ok(found) }
            }),
            Self::Sequence(all) => all.iter().try_fold(vec![String::new()], |heads, one| {
                let tails = one.wordings(budget)?;
                if heads.len() * tails.len() > MOST_WORDINGS {
                    return Err(too_many());
                }
                let bytes = |texts: &[String]| texts.iter().map(String::len).sum::<usize>();
                budget.spend(bytes(&heads) * tails.len() + (bytes(&tails) + OVERHEAD * tails.len()) * heads.len())?;
                Ok(heads.iter().flat_map(|head| tails.iter().map(move |tail| format!("{head}{tail}"))).collect())
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn choices_and_options_multiply() {
        assert_eq!(
            Template::parse("(a|b)[c]|d").unwrap().wordings(&Budget::default()).unwrap(),
            ["ac", "a", "bc", "b", "d"]
        );
    }

    #[test]
    fn faults_are_named() {
        assert_eq!(Template::parse("turn (on|off").unwrap_err(), "a `)` is missing");
        assert_eq!(Template::parse("turn on]").unwrap_err(), "this `]` closes nothing");
        let parts = [("a".into(), Template::parse("x <a>").unwrap())].into();
        assert!(Template::parse("<a>").unwrap().visit(&parts, &|_| Ok(())).unwrap_err().contains("holds itself"));
    }

    proptest! {
        #![proptest_config(crate::scenarios::seeded(2000))]

        #[test]
        fn a_sample_is_one_of_the_wordings(text in r"[ab()\[\]|{}<> ä]{0,24}") {
            if let Ok(template) = Template::parse(&text) && let Ok(wordings) = template.wordings(&Budget::default()) {
                let sample = template.sample(&Parts::new(), &mut fastrand::Rng::with_seed(1), &|_, _| String::new());
                prop_assert!(wordings.contains(&sample));
            }
        }
    }
}
