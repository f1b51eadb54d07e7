//! The files of the packs: those built in, then the user's.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};

use crate::files;

const MOST_FILES: usize = 500;
const MOST_BYTES: usize = 16 << 20;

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
            text: include_str!(concat!("../../../domains/", $domain, "/", $file)).into(),
        }),*]
    };
}

impl Source {
    pub fn shipped() -> Vec<Self> {
        shipped!("core" "energy" "health" "home" "wishes")
    }

    /// The packs in a folder, in the order of their names.
    pub fn read(folder: &Path) -> Result<Vec<Self>> {
        let list = |folder: &Path| -> Result<Vec<_>> {
            let entries =
                std::fs::read_dir(folder).with_context(|| format!("cannot read the folder {}", folder.display()))?;
            let mut named: Vec<_> = entries
                .flatten()
                .map(|entry| (entry.file_name().to_string_lossy().to_lowercase(), entry.path()))
                .collect();
            named.retain(|(name, _)| !name.starts_with('.'));
            named.sort();
            Ok(named)
        };
        let is_pack_file = |name: &str| name.ends_with(".toml") || name.ends_with(".ftl");
        let mut sources = Vec::new();
        for (domain, path) in list(folder)? {
            if !path.is_dir() {
                if is_pack_file(&domain) {
                    bail!("{}: a pack's files go into a folder named after the pack", path.display());
                }
                continue;
            }
            for (file, path) in list(&path)? {
                if file.strip_suffix(".txt").is_some_and(is_pack_file) {
                    bail!("{}: remove `.txt` from the name", path.display());
                }
                if is_pack_file(&file) {
                    let text = files::read_text(&path)?.into();
                    sources.push(Self { path: path.display().to_string(), domain: domain.clone(), file, text });
                }
                if sources.iter().map(|source| source.text.len()).sum::<usize>() > MOST_BYTES {
                    bail!("{} holds more than {} MB of pack files", folder.display(), MOST_BYTES >> 20);
                }
                if sources.len() > MOST_FILES {
                    bail!("{} holds more than {MOST_FILES} pack files", folder.display());
                }
            }
        }
        Ok(sources)
    }

    /// The language that the file is in. `domain.toml` has none.
    pub fn language(&self) -> Option<&str> {
        self.file.rsplit_once('.').map(|(stem, _)| stem).filter(|&stem| stem != "domain")
    }

    pub fn is_replies(&self) -> bool {
        self.file.ends_with(".ftl")
    }

    pub fn parse<T: serde::de::DeserializeOwned>(&self) -> Result<T> {
        files::parse_toml(&self.path, &self.text)
    }

    pub fn place(&self, offset: usize) -> String {
        format!("{}:{}", self.path, files::line_at(&self.text, offset))
    }

    pub fn fault<T>(&self, at: &toml::Spanned<T>, why: impl std::fmt::Display) -> anyhow::Error {
        anyhow!("{}: {why}", self.place(at.span().start))
    }
}
