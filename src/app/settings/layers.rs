//! Merges the file, the add-on's options and the environment, and words what is wrong in them.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use figment::Figment;
use figment::error::Kind;
use figment::providers::Serialized;

use super::sections::Settings;
use crate::base::text::suggestion;

const PREFIX: &str = "STEWARD_";
/// More than any setting has. Merging recurses for each level.
const MOST_LEVELS: usize = 16;

/// Lower-cases every key, and reads `[loads.light.hall]` as `[loads."light.hall"]`.
fn tidied(table: toml::Table, is_loads: bool) -> toml::Table {
    let mut tidy = toml::Table::new();
    for (key, value) in table {
        let key = key.trim().to_lowercase();
        match value {
            toml::Value::Table(inner)
                if is_loads && !key.contains('.') && inner.values().all(toml::Value::is_table) =>
            {
                tidy.extend(tidied(inner, false).into_iter().map(|(object, rules)| (format!("{key}.{object}"), rules)));
            }
            toml::Value::Table(inner) => drop(tidy.insert(key.clone(), tidied(inner, key == "loads").into())),
            value => drop(tidy.insert(key, value)),
        }
    }
    tidy
}

/// The setting that an environment variable names, in lower case, if the variable has Steward's prefix.
fn key_of(name: &str) -> Option<String> {
    Some(name.strip_prefix(PREFIX)?.to_lowercase())
}

/// Whether the variable has Steward's prefix, and yet names no setting or section. Other programs make such names:
/// Kubernetes sets `STEWARD_PORT` for a service called steward.
pub fn is_foreign(name: &str) -> bool {
    let defaults = Settings { packs_dir: Some(PathBuf::new()), ..Settings::default() };
    let known = toml::Table::try_from(defaults).unwrap_or_default();
    key_of(name).is_some_and(|key| {
        let is_in_section =
            |(own, value): (&String, &toml::Value)| value.is_table() && key.starts_with(&format!("{own}_"));
        !key.contains("__") && !known.contains_key(&key) && !known.iter().any(is_in_section)
    })
}

/// `STEWARD_A__B=c` as `[a] b = c`.
pub fn from_environment(name: &str, value: &str) -> Option<toml::Table> {
    let key = key_of(name).filter(|_| !is_foreign(name))?;
    let is_text = ["token", "password", "username", "_dir"].iter().any(|ending| key.ends_with(ending));
    let value = value.parse().ok().filter(|_| !is_text).unwrap_or_else(|| toml::Value::from(value));
    let nested =
        key.rsplitn(MOST_LEVELS, "__").fold(value, |value, key| toml::Table::from_iter([(key.into(), value)]).into());
    nested.try_into().ok()
}

/// A setting's type in a user's words, since serde's are Rust's. The first sample that the setting takes tells it.
fn plain_type(path: &[String]) -> Option<&'static str> {
    let samples = [
        (true.into(), "true or false"),
        (0.5.into(), "a number, with a point for decimals"),
        (100.into(), "a whole number, and not too large or negative"),
        (toml::Table::new().into(), "a table"),
    ];
    samples.into_iter().find_map(|(sample, words): (toml::Value, _)| {
        let nested = path.iter().rfold(sample, |value, key| toml::Table::from_iter([(key.clone(), value)]).into());
        nested.try_into::<Settings>().is_ok().then_some(words)
    })
}

fn explain(error: &figment::Error) -> anyhow::Error {
    let path = error.path.join(".");
    match &error.kind {
        Kind::UnknownField(name, known) => {
            let within = error
                .path
                .split_last()
                .map_or(&[][..], |(last, within)| if last == name { within } else { &error.path });
            let hint = Some(suggestion(name, known.iter().copied())).filter(|hint| !hint.is_empty());
            let section = within.iter().map(|part| format!("{part}.")).collect::<String>();
            anyhow!(
                "unknown setting `{section}{name}`{}",
                hint.unwrap_or_else(|| format!("; there are {}", known.join(", ")))
            )
        }
        // The value may be a token that was put in the wrong place.
        Kind::InvalidType(_, expected) | Kind::InvalidValue(_, expected) => {
            anyhow!("the setting `{path}` must be {}", plain_type(&error.path).unwrap_or(expected))
        }
        Kind::UnknownVariant(_, known) => anyhow!("the setting `{path}` must be one of {}", known.join(", ")),
        kind => anyhow!("the setting `{path}`: {kind}"),
    }
}

/// A later layer wins.
pub fn merge(layers: impl Iterator<Item = toml::Table>) -> Result<Settings> {
    let merged = layers.fold(Figment::new(), |merged, layer| merged.merge(Serialized::defaults(tidied(layer, false))));
    merged.extract_lossy().map_err(|error| explain(&error))
}
