//! What one language's files lack beside another's.

use std::collections::BTreeSet;

use anyhow::Result;
use toml::{Table, Value};

use super::{Packs, Source};

/// The tables whose keys mean the same in every language.
const COMPARED: [&str; 9] =
    ["roles", "times", "units", "words", "verbs", "things", "single_things", "feelings", "sentences"];

impl Packs {
    /// A language's messages, and the keys of its tables.
    fn keys(&self, code: &str) -> Result<BTreeSet<String>> {
        let (replies, words) = self.files(code);
        let mut keys = BTreeSet::new();
        for message in replies.into_iter().flat_map(Source::messages) {
            let id = format!("message {}", message.id.name);
            keys.extend(message.attributes.iter().map(|attribute| format!("{id}.{}", attribute.id.name)));
            keys.insert(id);
        }
        for source in words {
            let file: Table = source.parse()?;
            for (table, (key, value)) in COMPARED.into_iter().flat_map(|name| {
                file.get(name).and_then(Value::as_table).into_iter().flatten().map(move |row| (name, row))
            }) {
                // Either table of a pair will do.
                let table = table.replace("verbs", "words").replace("single_", "");
                match value.as_table() {
                    Some(values) => keys.extend(values.keys().map(|value| format!("[{table}.{key}] {value}"))),
                    None => _ = keys.insert(format!("[{table}] {key}")),
                }
            }
        }
        Ok(keys)
    }

    /// What `model` has and `code` has not, in order.
    pub fn gaps(&self, code: &str, model: &str) -> Result<Vec<String>> {
        Ok(self.keys(model)?.difference(&self.keys(code)?).cloned().collect())
    }
}
