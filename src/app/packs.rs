//! Loads the language packs, and for each language an intent model that matches them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::app::files;
use crate::app::settings::Settings;
use crate::base::language::learn::{self, Model};
use crate::base::language::{Languages, Pack, Source};
use crate::base::text::suggestion;

const MOST_FILES: usize = 500;
const MOST_BYTES: usize = 16 << 20;

/// The packs in a folder, in the order of their names.
pub fn read_folder(folder: &Path) -> Result<Vec<Source>> {
    let list = |folder: &Path| -> Result<Vec<_>> {
        let entries =
            std::fs::read_dir(folder).with_context(|| format!("cannot read the folder {}", folder.display()))?;
        let mut named: Vec<_> =
            entries.flatten().map(|entry| (entry.file_name().to_string_lossy().to_lowercase(), entry.path())).collect();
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
                sources.push(Source { path: path.display().to_string(), domain: domain.clone(), file, text });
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

/// The built-in packs, and then the user's.
pub fn sources(settings: &Settings) -> Result<Vec<Source>> {
    let mut sources = Source::shipped();
    if let Some(folder) = &settings.packs_dir {
        sources.extend(read_folder(folder)?);
    }
    Ok(sources)
}

pub fn models_dir(settings: &Settings) -> PathBuf {
    settings.data_dir.join("models")
}

fn model_file(folder: &Path, pack: &Pack) -> PathBuf {
    folder.join(format!("{}.model", pack.code()))
}

pub fn save(model: &Model, pack: &Pack, folder: &Path) -> Result<PathBuf> {
    let path = model_file(folder, pack);
    std::fs::create_dir_all(folder)
        .and_then(|()| std::fs::write(&path, model.write(pack)))
        .with_context(|| format!("cannot write {}", path.display()))?;
    Ok(path)
}

/// Reads the pack's model from the folder. If it is missing or stale, trains a new one and saves it there.
pub fn stored_or_trained(pack: &Pack, folder: &Path) -> Result<Model> {
    files::read_text(&model_file(folder, pack)).and_then(|text| Model::read(&text, pack)).or_else(|_| {
        tracing::warn!("the packs for `{}` have changed, so its model is stale; training a new one", pack.code());
        let model = learn::train(pack)?;
        if let Err(error) = save(&model, pack, folder) {
            tracing::warn!("{error:#}");
        }
        Ok(model)
    })
}

pub fn languages(settings: &Settings) -> Result<Languages> {
    let languages = match settings.packs_dir {
        Some(_) => Languages::load(sources(settings)?, |pack| stored_or_trained(pack, &models_dir(settings)))?,
        None => Languages::shipped()?,
    };
    let things = &languages.packs.domains.things;
    let readings: Vec<_> =
        things.iter().filter(|thing| thing.vital && thing.means.is_empty()).map(|thing| thing.name.as_str()).collect();
    if let Some(name) = settings.health.keys().find(|name| !readings.contains(&name.as_str())) {
        bail!("unknown setting `health.{name}`{}", suggestion(name, readings));
    }
    Ok(languages)
}
