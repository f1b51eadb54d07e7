//! Domain packs: intents, words, sentence templates and replies, as data.

mod agreement;
mod domains;
mod fits;
mod gaps;
mod grammar;
mod idioms;
mod panel;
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

/// The packs' files, and what all their languages share.
pub struct Packs {
    sources: Vec<Source>,
    pub domains: Arc<Domains>,
    thing_words: Arc<HashMap<String, Vec<ThingId>>>,
}

impl Packs {
    pub fn new(sources: Vec<Source>) -> Result<Self> {
        let mut packs = Self { domains: Arc::new(Domains::load(&sources)?), sources, thing_words: Arc::default() };
        let mut thing_words: HashMap<_, Vec<_>> = HashMap::new();
        for code in packs.codes() {
            for (word, thing) in Vocabulary::thing_words(&packs.files(code).1, &packs.domains)? {
                thing_words.entry(word).or_default().push(thing);
            }
        }
        packs.thing_words = Arc::new(thing_words);
        Ok(packs)
    }

    /// The languages that have a file.
    pub fn codes(&self) -> impl Iterator<Item = &str> {
        self.sources.iter().filter_map(Source::language).collect::<BTreeSet<_>>().into_iter()
    }

    /// A language's replies, and its words.
    fn files(&self, code: &str) -> (Vec<&Source>, Vec<&Source>) {
        self.sources.iter().filter(|source| source.language() == Some(code)).partition(|source| source.is_replies())
    }

    /// A fault is named with its file and line.
    pub fn load(&self, code: &str) -> Result<Pack> {
        let grammar = self.sources.iter().find(|source| source.is_grammar()).context("there is no default grammar")?;
        let (mut replies, words) = self.files(code);
        if !words.iter().any(|source| source.domain == "core") {
            let first = words.iter().chain(&replies).next().with_context(|| format!("no pack has `{code}`"))?;
            bail!(
                "{}:1: the language `{code}` has no `core/{code}.toml`; a pack's files are named like `domain.toml`, `en.toml` and `en.ftl`",
                first.path
            );
        }
        replies.retain(|source| !source.is_panel());
        // A user's intents are nothing to a language that has no words for them, so its shipped model still fits.
        let has_own_words = words.iter().any(|source| !source.is_shipped());
        let shared =
            self.sources.iter().filter(|source| source.language().is_none() && (has_own_words || source.is_shipped()));
        let vocabulary = Vocabulary::load(code, grammar, &words, &self.domains)?;
        let pack = Pack {
            fingerprint: fingerprint(shared.chain(words.iter().copied()).map(|source| &*source.text)),
            fits: Fits::new(&self.domains, &vocabulary),
            vocabulary,
            replies: Replies::load(code, &replies)?,
            domains: self.domains.clone(),
            thing_words: self.thing_words.clone(),
        };
        pack.check_replies(&replies)?;
        Ok(pack)
    }
}

impl Pack {
    fn check_replies(&self, sources: &[&Source]) -> Result<()> {
        for (intent, sentences) in self.domains.intents.iter().zip(&self.vocabulary.sentences) {
            let variables: Vec<_> =
                intent.slots().map(String::as_str).chain(["what", "count", "rooms", "gender", "plurality"]).collect();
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

    /// A message with `$what` also gets that phrase's `$gender` and `$plurality`.
    pub fn find(&self, key: &str, args: &Args) -> Option<String> {
        let text = self.replies.find(key, &[&self.agreement(args)[..], args].concat())?;
        Some(self.vocabulary.spelling.contracted(text))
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
