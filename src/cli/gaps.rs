//! `steward gaps`: what a language's packs lack beside another's.

use std::io::Write;

use anyhow::Result;

use crate::app::packs;
use crate::app::settings::Settings;
use crate::base::language::Packs;

#[derive(clap::Args)]
pub struct Options {
    /// The language to check, such as `fr`
    #[arg(value_name = "CODE")]
    language: String,
    /// The language to compare it with
    #[arg(long, value_name = "CODE", default_value = "en")]
    beside: String,
}

pub fn run(options: &Options, settings: &Settings) -> Result<()> {
    let (packs, mut out) = (Packs::new(packs::sources(settings)?)?, std::io::stdout());
    let [code, model] = [&options.language, &options.beside].map(|code| code.to_lowercase());
    // A fault comes before a gap.
    [&code, &model].into_iter().try_for_each(|code| packs.load(code).map(drop))?;
    let gaps = packs.gaps(&code, &model)?;
    gaps.iter().try_for_each(|gap| writeln!(out, "{gap}"))?;
    Ok(writeln!(out, "`{code}` lacks {} of the messages and lists that `{model}` has.", gaps.len())?)
}
