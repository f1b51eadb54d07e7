//! Loads the languages for a set of settings, with a model that fits their packs.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::files;
use crate::language::learn::{self, Model};
use crate::language::{Languages, Pack, Source};
use crate::settings::Settings;
use crate::text::suggestion;

pub fn sources(settings: &Settings) -> Result<Vec<Source>> {
    let mut sources = Source::shipped();
    if let Some(folder) = &settings.packs_dir {
        sources.extend(Source::read(folder)?);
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

/// The model in the folder, if it fits the pack. Otherwise a new one, which is kept there.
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
    let languages = Languages::load(&sources(settings)?, |pack, _| stored_or_trained(pack, &models_dir(settings)))?;
    let things = &languages.or_fallback("").pack.domains.things;
    let readings: Vec<_> =
        things.iter().filter(|thing| thing.vital && thing.means.is_empty()).map(|thing| thing.name.as_str()).collect();
    if let Some(name) = settings.health.keys().find(|name| !readings.contains(&name.as_str())) {
        bail!("unknown setting `health.{name}`{}", suggestion(name, readings));
    }
    Ok(languages)
}
