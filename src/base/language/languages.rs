//! The languages that the packs have. Each is loaded when it is first used, so a home pays only for its own.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use anyhow::Result;

use super::learn::Model;
use super::pack::{Pack, Packs, Source};
use super::reader::Language;

/// Replies are in this language when the one that is spoken has no pack.
const FALLBACK: &str = "en";

pub struct Languages {
    pub packs: Packs,
    by_code: BTreeMap<String, OnceLock<Language>>,
}

fn shipped_model(pack: &Pack) -> Result<Model> {
    Model::read(Source::shipped_model(pack.code()), pack)
}

impl Languages {
    pub fn shipped() -> Result<Self> {
        Self::unloaded(Source::shipped())
    }

    fn unloaded(sources: Vec<Source>) -> Result<Self> {
        let packs = Packs::new(sources)?;
        Ok(Self { by_code: packs.codes().map(|code| (code.into(), OnceLock::new())).collect(), packs })
    }

    /// Checks every language at once. `model_for` is asked for each whose shipped model doesn't fit, and only those
    /// stay in memory.
    pub fn load(sources: Vec<Source>, mut model_for: impl FnMut(&Pack) -> Result<Model>) -> Result<Self> {
        let mut languages = Self::unloaded(sources)?;
        for (code, language) in &mut languages.by_code {
            let pack = languages.packs.load(code)?;
            languages.packs.panel_texts(code)?;
            if shipped_model(&pack).is_err() {
                let model = model_for(&pack)?;
                *language = Language::new(pack, model).into();
            }
        }
        Ok(languages)
    }

    /// The code of the pack for a tag: `fr-CA` and `fr_BE` are `fr`.
    pub fn code(&self, tag: &str) -> Option<&str> {
        let code = tag.split(['-', '_']).next().unwrap_or_default().to_lowercase();
        self.by_code.get_key_value(&code).map(|(code, _)| code.as_str())
    }

    pub fn get(&self, tag: &str) -> Option<&Language> {
        let code = self.code(tag)?;
        Some(self.by_code[code].get_or_init(|| {
            let pack = self.packs.load(code).expect("the packs are shipped, or have been checked");
            let model = shipped_model(&pack).expect("`steward train --out domains/models` has been run");
            Language::new(pack, model)
        }))
    }

    pub fn or_fallback(&self, tag: &str) -> &Language {
        self.get(tag).or_else(|| self.get(FALLBACK)).expect("the fallback is shipped")
    }

    /// Those that the language lacks are the fallback's.
    pub fn panel_texts(&self, tag: &str) -> Result<BTreeMap<String, String>> {
        let mut texts = self.packs.panel_texts(FALLBACK)?;
        texts.extend(self.packs.panel_texts(self.code(tag).unwrap_or(FALLBACK))?);
        Ok(texts)
    }

    #[cfg(test)]
    pub fn loaded(&self) -> Vec<&str> {
        self.by_code.iter().filter(|(_, language)| language.get().is_some()).map(|(code, _)| code.as_str()).collect()
    }
}
