//! The panel's texts, which are read without the rest of their language.

use std::collections::BTreeMap;

use anyhow::Result;

use super::replies::Replies;
use super::{Packs, Source};

impl Packs {
    fn panel_files(&self, code: &str) -> Vec<&Source> {
        self.files(code).0.into_iter().filter(|source| source.is_panel()).collect()
    }

    pub fn has_panel(&self, code: &str) -> bool {
        !self.panel_files(code).is_empty()
    }

    /// By key. A variable is left as `{$name}`, for the page to fill in.
    pub fn panel_texts(&self, code: &str) -> Result<BTreeMap<String, String>> {
        let sources = self.panel_files(code);
        let (replies, mut texts) = (Replies::load(code, &sources)?, BTreeMap::new());
        for message in sources.into_iter().flat_map(Source::messages) {
            texts.extend(replies.find(message.id.name, &[]).map(|text| (message.id.name.to_owned(), text)));
        }
        Ok(texts)
    }
}
