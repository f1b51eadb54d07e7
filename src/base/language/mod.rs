//! From a sentence to clauses, each with its intent, targets and values. It knows the home only by its names.

mod amounts;
mod belief;
mod clause;
mod feelings;
mod frame;
mod gist;
mod guards;
pub mod learn;
mod lexicon;
mod mending;
mod mention;
mod names;
mod neighbours;
mod pack;
mod pieces;
mod reader;
mod second_look;
mod slips;
mod spelling;
mod split;
mod tagger;
mod template;
mod token;
mod verdict;

use anyhow::Result;
pub use clause::{Clause, Verdict};
pub use frame::{Bound, Frame};
use learn::Model;
pub use lexicon::{Role, Roles, ThingId};
pub use mention::Mention;
pub use names::{Known, Names};
pub use pack::{Args, Intent, Pack, Selector, Skill, Source, feeling_lists};
pub use pieces::Joint;
pub use reader::{Language, Reader};
pub use token::{Amount, Measure};
#[cfg(test)]
pub use {frame::Said, lexicon::Sense};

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
            Ok(Language { pack, model })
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
