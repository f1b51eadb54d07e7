//! The files of the packs: those built in, then the user's.

use anyhow::{Result, anyhow};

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

macro_rules! shipped {
    ($($domain:literal)*) => {
        [$(shipped!($domain: "domain.toml" "en.toml" "en.ftl" "de.toml" "de.ftl")),*].concat()
    };
    ($domain:literal: $($file:literal)*) => {
        [$(Source {
            path: concat!("domains/", $domain, "/", $file).into(),
            domain: $domain.into(),
            file: $file.into(),
            text: include_str!(concat!("../../../../domains/", $domain, "/", $file)).into(),
        }),*]
    };
}

impl Source {
    pub fn shipped() -> Vec<Self> {
        [shipped!("core": "grammar.toml").into(), shipped!("core" "energy" "health" "home" "later" "wishes")].concat()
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

    pub fn is_replies(&self) -> bool {
        self.file.ends_with(".ftl")
    }

    pub fn parse<T: serde::de::DeserializeOwned>(&self) -> Result<T> {
        text_files::parse_toml(&self.path, &self.text)
    }

    pub fn place(&self, offset: usize) -> String {
        format!("{}:{}", self.path, text_files::line_at(&self.text, offset))
    }

    pub fn fault<T>(&self, at: &toml::Spanned<T>, why: impl std::fmt::Display) -> anyhow::Error {
        anyhow!("{}: {why}", self.place(at.span().start))
    }
}
