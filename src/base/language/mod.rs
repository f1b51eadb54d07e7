//! From a sentence to acts, each with its intent, targets and values. It knows the home only by its names.

mod act;
mod amounts;
mod belief;
mod binding;
mod class;
mod clause;
mod idioms;
mod lattice;
pub mod learn;
mod lexicon;
mod moment;
mod names;
mod pack;
mod reader;
mod respelling;
mod search;
mod sentence;
mod spelling;
mod target;
mod template;
mod times;
mod token;

pub use act::{Act, Point, Said};
pub use amounts::{Amount, Measure};
use anyhow::Result;
pub use binding::Bound;
pub use class::{Role, Roles};
use learn::Model;
pub use lexicon::{Sense, ThingId};
pub use moment::{Figure, Moment, TimeWord};
pub use names::{Known, Names};
pub use pack::{Args, FEELING_SLOT, Intent, Joint, Mood, OPTION_SLOT, PREFERENCE, Pack, Selector, Skill, Source};
pub use reader::Language;
pub use target::Target;

/// Replies to automations are in this language when the home's own has no pack.
const FALLBACK: &str = "en";

const SHIPPED_MODELS: [(&str, &str); 2] = [
    ("en", include_str!("../../../domains/models/en.model")),
    ("de", include_str!("../../../domains/models/de.model")),
];

pub struct Languages(Vec<Language>);

impl Languages {
    /// `model_for` is asked for each language whose shipped model doesn't fit these packs, with the reason.
    pub fn load(sources: &[Source], mut model_for: impl FnMut(&Pack, anyhow::Error) -> Result<Model>) -> Result<Self> {
        let with_model = |pack: Pack| {
            let shipped = SHIPPED_MODELS.iter().find(|(code, _)| *code == pack.code()).map_or("", |(_, text)| text);
            let model = Model::read(shipped, &pack).or_else(|why| model_for(&pack, why))?;
            Ok(Language::new(pack, model))
        };
        Pack::load(sources)?.into_iter().map(with_model).collect::<Result<_>>().map(Self)
    }

    pub fn shipped() -> Result<Self> {
        Self::load(&Source::shipped(), |_, why| {
            Err(why.context("run `steward train --out domains/models` and build again"))
        })
    }

    /// `de-AT` and `de_DE` are German.
    pub fn get(&self, tag: &str) -> Option<&Language> {
        let code = tag.split(['-', '_']).next().unwrap_or_default();
        self.0.iter().find(|language| language.pack.code().eq_ignore_ascii_case(code))
    }

    pub fn or_fallback(&self, tag: &str) -> &Language {
        self.get(tag).or_else(|| self.get(FALLBACK)).expect("English is shipped")
    }
}
