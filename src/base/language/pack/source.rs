//! The files of the packs: those built in, then the user's.

use anyhow::{Result, anyhow};
use fluent_syntax::ast::{Entry, Message};
use include_dir::{Dir, include_dir};

use crate::base::text_files;

/// `<domain>/domain.toml`, `<domain>/<language>.toml` or `<domain>/<language>.ftl`.
#[derive(Clone, Debug)]
pub struct Source {
    /// As shown in errors.
    pub path: String,
    pub domain: String,
    /// In lower case.
    pub file: String,
    pub text: std::borrow::Cow<'static, str>,
}

static SHIPPED: Dir = include_dir!("$CARGO_MANIFEST_DIR/domains");
/// The one folder there that is no pack.
const MODELS: &str = "models";

impl Source {
    /// In the order of their paths.
    pub fn shipped() -> Vec<Self> {
        let files = SHIPPED.dirs().filter(|pack| !pack.path().ends_with(MODELS)).flat_map(Dir::files);
        let source = |file: &'static include_dir::File| {
            let (domain, name) = file.path().to_str()?.split_once('/')?;
            let (path, text) = (format!("domains/{domain}/{name}"), file.contents_utf8()?.into());
            Some(Self { path, domain: domain.into(), file: name.into(), text })
        };
        files.filter_map(source).collect()
    }

    /// Empty if the language has none.
    pub fn shipped_model(code: &str) -> &'static str {
        SHIPPED.get_file(format!("{MODELS}/{code}.model")).and_then(|file| file.contents_utf8()).unwrap_or_default()
    }

    /// The language that the file is in. `domain.toml` and the default grammar have none.
    pub fn language(&self) -> Option<&str> {
        self.file.rsplit_once('.').map(|(stem, _)| stem).filter(|&stem| stem != "domain" && !self.is_grammar())
    }

    pub fn is_shipped(&self) -> bool {
        self.path == format!("domains/{}/{}", self.domain, self.file)
    }

    pub fn is_grammar(&self) -> bool {
        self.path == "domains/core/grammar.toml"
    }

    pub fn is_panel(&self) -> bool {
        self.domain == "panel"
    }

    pub fn is_replies(&self) -> bool {
        self.file.ends_with(".ftl")
    }

    pub fn parse<T: serde::de::DeserializeOwned>(&self) -> Result<T> {
        text_files::parse_toml(&self.path, &self.text)
    }

    /// The messages of a Fluent file, as far as it can be read.
    pub fn messages(&self) -> impl Iterator<Item = Message<&str>> {
        let resource = fluent_syntax::parser::parse_runtime(&*self.text).unwrap_or_else(|(resource, _)| resource);
        resource.body.into_iter().filter_map(|entry| if let Entry::Message(own) = entry { Some(own) } else { None })
    }

    pub fn place(&self, offset: usize) -> String {
        format!("{}:{}", self.path, text_files::line_at(&self.text, offset))
    }

    pub fn fault<T>(&self, at: &toml::Spanned<T>, why: impl std::fmt::Display) -> anyhow::Error {
        anyhow!("{}: {why}", self.place(at.span().start))
    }
}
