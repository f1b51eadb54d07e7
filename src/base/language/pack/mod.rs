//! Domain packs: intents, words, sentence templates and replies, as data.

mod domains;
mod fits;
mod grammar;
mod idioms;
mod replies;
mod reply_limits;
mod rule;
mod source;
mod vocabulary;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
pub use domains::{
    AMOUNT_SLOTS, Domains, FEELING_SLOT, Intent, Intents, OPTION_SLOT, PREFERENCE, Selector, Skill, Thing,
};
use fits::Fits;
pub use grammar::{Exclusions, Grammar, Joint, Mark, Mood, State};
pub use idioms::{Blank, Idiom, Need};
pub use replies::Args;
use replies::Replies;
pub use source::Source;
pub use vocabulary::Vocabulary;

use super::lexicon::ThingId;
use crate::base::home::Entity;
use crate::base::text::fingerprint;

/// All packs together, in one language.
pub struct Pack {
    pub domains: Arc<Domains>,
    pub vocabulary: Vocabulary,
    pub fits: Fits,
    /// The words for things in every language, since a home's names need not be in the language spoken.
    pub thing_words: Arc<HashMap<String, Vec<ThingId>>>,
    /// Changes whenever a model trained on the pack would.
    pub fingerprint: String,
    replies: Replies,
}

impl Pack {
    /// One pack for each language that has a file. A fault is named with its file and line.
    pub fn load(sources: &[Source]) -> Result<Vec<Self>> {
        let domains = Arc::new(Domains::load(sources)?);
        let codes: BTreeSet<_> = sources.iter().filter_map(Source::language).collect();
        let grammar = sources.iter().find(|source| source.is_grammar()).context("there is no default grammar")?;
        let mut packs = Vec::new();
        for code in codes {
            let (replies, words): (Vec<_>, Vec<_>) =
                sources.iter().filter(|source| source.language() == Some(code)).partition(|source| source.is_replies());
            if !words.iter().any(|source| source.domain == "core") {
                let path = &words.iter().chain(&replies).next().expect("the language came from a file").path;
                bail!(
                    "{path}:1: the language `{code}` has no `core/{code}.toml`; a pack's files are named like `domain.toml`, `en.toml` and `en.ftl`"
                );
            }
            let shared = sources.iter().filter(|source| source.language().is_none());
            let vocabulary = Vocabulary::load(code, grammar, &words, &domains)?;
            let pack = Self {
                fingerprint: fingerprint(shared.chain(words.iter().copied()).map(|source| &*source.text)),
                fits: Fits::new(&domains, &vocabulary),
                vocabulary,
                replies: Replies::load(code, &replies)?,
                domains: domains.clone(),
                thing_words: Arc::default(),
            };
            pack.check_replies(&replies)?;
            packs.push(pack);
        }
        let mut thing_words: HashMap<String, Vec<ThingId>> = HashMap::new();
        for (phrase, entry) in packs.iter().flat_map(|pack| pack.vocabulary.lexicon.iter()) {
            if let Some(thing) = entry.thing {
                thing_words.entry(phrase.replace(' ', "")).or_default().push(thing);
            }
        }
        let thing_words = Arc::new(thing_words);
        Ok(packs.into_iter().map(|pack| Self { thing_words: thing_words.clone(), ..pack }).collect())
    }

    fn check_replies(&self, sources: &[&Source]) -> Result<()> {
        for (intent, sentences) in self.domains.intents.iter().zip(&self.vocabulary.sentences) {
            let variables: Vec<_> = intent.slots().map(String::as_str).chain(["what", "count", "rooms"]).collect();
            let own = [intent.name.clone(), format!("{}.ask", intent.name)];
            if let Some(flaw) = own
                .iter()
                .filter(|_| intent.does == Skill::Action)
                .find_map(|key| self.replies.flaw(key, &variables, sources))
            {
                bail!(flaw);
            }
            let question = intent
                .needs
                .iter()
                .filter(|slot| !self.replies.has(&format!("ask-{}-{slot}", intent.name)))
                .map(|slot| format!("ask-{slot}"));
            let reply = matches!(intent.does, Skill::Say | Skill::Action).then(|| intent.name.clone());
            if let Some(key) = question.chain(reply).find(|key| !sentences.is_empty() && !self.replies.has(key)) {
                bail!(
                    "{}: the intent `{}` needs the message `{key}` in {}.ftl",
                    intent.place,
                    intent.name,
                    self.code()
                );
            }
        }
        Ok(())
    }

    /// Whether some template can give this sentence, with `name` for every name and 40 for every number.
    #[cfg(test)]
    pub fn has_template_for(&self, sentence: &str, name: &str) -> bool {
        use super::template::Template;
        let Vocabulary { spelling, fillings, sentences, parts, .. } = &self.vocabulary;
        let plain = |text: &str| spelling.texts(text).concat().replace(|c: char| !c.is_alphanumeric(), "");
        let words = |leaf: &Template| match leaf {
            Template::Text(text) => vec![plain(text)],
            Template::Slot(slot) if slot == "number" => vec!["40".into()],
            Template::Slot(slot) => fillings
                .get(slot)
                .map_or_else(|| vec![name.into()], |all| all.iter().map(|one| one.replace(' ', "")).collect()),
            _ => Vec::new(),
        };
        let sentence = plain(sentence);
        sentences
            .iter()
            .flatten()
            .any(|template| template.strip([sentence.as_str()].into(), parts, &words).contains(""))
    }

    /// The entity's preset, source or option that has this name.
    pub fn option<'e>(&self, entity: &'e Entity, name: &str) -> Option<&'e String> {
        let key = |name: &str| self.vocabulary.spelling.name(name).concat();
        let (name, is_also) = (key(name), |own: &str, name: &str| {
            let entry = self.vocabulary.lexicon.get(&self.vocabulary.spelling.texts(own).join(" "));
            entry.is_some_and(|entry| {
                entry.senses.iter().any(|sense| &*sense.slot == OPTION_SLOT && *sense.value == *name)
            })
        });
        let options = || entity.state.abilities.options();
        options().find(|own| key(own) == name).or_else(|| options().find(|own| is_also(own, &name)))
    }

    pub fn code(&self) -> &str {
        &self.vocabulary.spelling.code
    }

    pub fn has(&self, key: &str) -> bool {
        self.replies.has(key)
    }

    pub fn find(&self, key: &str, args: &Args) -> Option<String> {
        self.replies.find(key, args)
    }

    /// A reply. One that a user's own language lacks shows as its key.
    pub fn say(&self, key: &str, args: &Args) -> String {
        debug_assert!(self.replies.has(key), "{} has no message {key}", self.code());
        self.find(key, args).unwrap_or_else(|| key.into())
    }

    /// "A, B and C", or with `list-or`, "A, B or C".
    pub fn list(&self, key: &str, items: &[impl AsRef<str>]) -> String {
        match items.iter().map(AsRef::as_ref).collect::<Vec<_>>().split_last() {
            None => String::new(),
            Some((only, [])) => (*only).into(),
            Some((last, most)) => self.say(key, &[("most", most.join(", ").into()), ("last", (*last).into())]),
        }
    }

    pub fn money(&self, value: f64) -> String {
        self.vocabulary.spelling.write_money(value)
    }

    pub fn number(&self, value: f64) -> String {
        self.vocabulary.spelling.write(value)
    }
}
