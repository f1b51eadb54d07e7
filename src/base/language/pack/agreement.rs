//! The gender and number of the home's names, for the articles and endings of a reply.

use fluent_bundle::FluentValue;

use super::{Args, Pack};
use crate::base::language::class::Role;
use crate::base::language::spelling::PAUSE;

/// A key under `[genders]` that ends so lists plurals that no ending gives away.
const PLURAL_KEY: &str = "_plural";
/// The gender of an unknown noun, and of a list whose nouns differ.
const MIXED: &str = "other";

fn variables(gender: &str, is_plural: bool) -> Vec<(&'static str, FluentValue<'_>)> {
    vec![("gender", gender.into()), ("plurality", if is_plural { "plural" } else { "singular" }.into())]
}

impl Pack {
    /// The noun's gender, and whether it is a plural. A compound has those of its last half.
    fn gender(&self, word: &str) -> Option<(&str, bool)> {
        let (spelling, genders) = (&self.vocabulary.spelling, &self.vocabulary.genders);
        let of = |word: &str| {
            let (key, stem) = spelling.stems(word).find_map(|stem| Some((genders.get(stem)?, stem)))?;
            Some(key.strip_suffix(PLURAL_KEY).map_or((key.as_str(), stem != word), |gender| (gender, true)))
        };
        of(word).or_else(|| spelling.halves(word).find_map(|(_, tail)| of(tail)))
    }

    fn word_is(&self, word: &str, roles: &[Role]) -> bool {
        self.vocabulary.lexicon.get(word).is_some_and(|entry| entry.roles.any(roles))
    }

    /// A name as it stands in a sentence: through the message `named`, if it starts with a noun of known gender.
    pub fn with_article(&self, name: &str) -> String {
        let words = if self.vocabulary.genders.is_empty() { Vec::new() } else { self.vocabulary.spelling.texts(name) };
        let named = || {
            let (first, (gender, is_plural)) = (words.first()?, self.gender(words.first()?)?);
            // In "Kitchen lamp", the first word is not the noun.
            if self.word_is(first, &[Role::Room]) && words.get(1).is_some_and(|next| self.word_is(next, &[Role::Thing]))
            {
                return None;
            }
            let (initial, rest) = name.split_at(name.chars().next()?.len_utf8());
            let is_acronym = rest.starts_with(char::is_uppercase);
            let name = if is_acronym { name.into() } else { initial.to_lowercase() + rest };
            let own = [("name", name.into()), ("initial", first.get(..1)?.into())];
            self.find("named", &[&variables(gender, is_plural)[..], &own].concat())
        };
        named().unwrap_or_else(|| name.into())
    }

    /// `$gender` and `$plurality` for the argument `what`, from the first noun of each item in it.
    pub(super) fn agreement(&self, args: &Args) -> Vec<(&'static str, FluentValue<'_>)> {
        let arg = |name| args.iter().find(|arg| arg.0 == name).map(|arg| &arg.1);
        let Some(FluentValue::String(what)) = arg("what").filter(|_| !self.vocabulary.genders.is_empty()) else {
            return Vec::new();
        };
        let words = self.vocabulary.spelling.words(what);
        let items = words.split(|word| word.text == PAUSE || self.word_is(&word.text, &[Role::And]));
        let nouns: Vec<_> = items
            .map(|item| item.iter().find(|word| word.number.is_none() && !self.word_is(&word.text, &[Role::Article])))
            .map(|noun| noun.and_then(|noun| self.gender(&noun.text)).unwrap_or((MIXED, false)))
            .collect();
        let is_plural = nouns.len() > 1
            || nouns[0].1
            || matches!(arg("count"), Some(FluentValue::Number(count)) if count.value > 1.0);
        variables(if nouns.iter().all(|noun| noun.0 == nouns[0].0) { nouns[0].0 } else { MIXED }, is_plural)
    }
}
