//! `steward stories`: prints every dialogue flow in Rasa's story format.

use std::io::{BufWriter, Write};

use anyhow::{Result, bail};

use crate::app::packs;
use crate::app::settings::Settings;
use crate::base::language::Packs;
use crate::base::text::suggestion;
use crate::decisions::dialogue::stories;

#[derive(clap::Args)]
pub struct Options {
    /// Only this domain's intents
    #[arg(long)]
    domain: Option<String>,
}

pub fn run(options: &Options, settings: &Settings) -> Result<()> {
    let pack = &Packs::new(packs::sources(settings)?)?.load("en")?;
    let domains = || pack.domains.intents.iter().map(|intent| intent.domain.as_str());
    if let Some(name) = options.domain.as_deref().filter(|name| domains().all(|domain| domain != *name)) {
        bail!("no domain `{name}` has intents{}", suggestion(name, domains()));
    }
    let (mut out, mut count) = (BufWriter::new(std::io::stdout().lock()), 0);
    let topics = stories::topics(pack, options.domain.as_deref());
    for story in stories::all(&topics) {
        count += 1;
        writeln!(out, "{}", story.in_rasa_format(count))?;
    }
    out.flush()?;
    eprintln!("{count} {}", if count == 1 { "story" } else { "stories" });
    Ok(())
}
