//! `steward simulate`: scores dialogues with simulated residents. It never touches a real device.

use std::io::{BufWriter, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, bail};
use serde_json::Value;

use super::{process, real_home};
use crate::adapters::simulated_house::Description;
use crate::agent::Agent;
use crate::app::files;
use crate::app::packs;
use crate::app::settings::Settings;
use crate::base::text::printable;
use crate::cli::residents::{Interaction, Score, Simulator, Transitions, Wording, homes};

#[derive(clap::Args)]
pub struct Options {
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u64).range(1..=10_000_000))]
    dialogues: u64,
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
    /// Garble what is said, as speech to text does
    #[arg(long)]
    noise: bool,
    /// Only this language [default: all that have a wording, or the home's own]
    #[arg(long, value_name = "CODE")]
    language: Option<String>,
    /// A home described in TOML or JSON [default: homes of three shapes]
    #[arg(long, value_name = "FILE")]
    home: Option<PathBuf>,
    /// A snapshot of your own home
    #[arg(long, conflicts_with = "home")]
    live: bool,
    /// Another interaction model
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// Dialogues to estimate the residents' reactions from: DialogueKit's JSON, or a steward.db
    #[arg(long, value_name = "FILE")]
    history: Option<PathBuf>,
    /// A folder with other wording, with a file such as en.toml for each language that is to be spoken
    #[arg(long, value_name = "DIR")]
    wording: Option<PathBuf>,
    /// Write every dialogue to this file, in DialogueKit's JSON
    #[arg(long, value_name = "FILE")]
    export: Option<PathBuf>,
}

/// A file's name and text, or else the shipped ones.
fn text(path: Option<PathBuf>, shipped: &str) -> Result<(String, String)> {
    path.map_or_else(
        || Ok(("the shipped file".into(), shipped.into())),
        |path| Ok((path.display().to_string(), files::read_text(&path)?)),
    )
}

fn simulator(options: &Options, settings: &Settings) -> Result<Simulator> {
    let languages = Arc::new(packs::languages(settings)?);
    let (name, model) = text(options.model.clone(), Interaction::SHIPPED)?;
    let transitions = options
        .history
        .as_deref()
        .map_or_else(|| Ok(Transitions::shipped()), |path| Transitions::read(path, &languages))?;
    let (mut own, mut language) =
        (options.home.as_deref().map(Description::read).transpose()?, options.language.clone());
    if options.live {
        let mut agent = Agent::new(settings.household(), languages.clone(), Default::default());
        process::block_on(real_home::visit(&mut agent, settings, async |_| {}))?;
        (own, language) =
            (Some(Description::of(agent.home())), language.or(Some(agent.home().layout.language.clone())));
    }
    let language = language
        .or(own.as_ref().map(|_| "en".into()))
        .map(|tag| tag.split(['-', '_']).next().unwrap_or_default().to_lowercase());
    let mut simulator = Simulator {
        model: Interaction::parse(&name, &model)?,
        transitions,
        languages,
        stages: Vec::new(),
        is_noisy: options.noise,
    };
    let file = |code: &str| options.wording.as_ref().map(|folder| folder.join(format!("{code}.toml")));
    let is_spoken = |code: &str| match &language {
        Some(language) => language == code,
        None => file(code).is_none_or(|file| file.exists()),
    };
    for (code, shipped) in Wording::shipped().filter(|(code, _)| is_spoken(code)) {
        let (name, wording) = text(file(code), shipped)?;
        let wording = Wording::parse(&name, &wording, &simulator.model)?;
        for home in own.clone().map_or_else(|| homes::shipped(code), |home| vec![home]) {
            let household = home.household(&Settings { health: settings.health.clone(), ..Settings::default() });
            simulator.add(home, household, code, wording.clone())?;
        }
    }
    if simulator.stages.is_empty() {
        let codes: Vec<_> = Wording::shipped().map(|own| own.0).collect();
        bail!("the simulated residents speak {}, and `--wording` needs a file for one of those", codes.join(", "));
    }
    Ok(simulator)
}

fn print(score: &Value, out: &mut impl Write) -> Result<()> {
    let mut row = |name: &str, count: &Value| {
        let figure = |key: &str| count[key].as_f64().unwrap_or_default();
        writeln!(
            out,
            "{name:18} {:9} {:12.4} {:13} {:10.2}",
            figure("dialogues"),
            figure("success_rate"),
            figure("wrong_actions"),
            figure("mean_turns")
        )
    };
    for (name, count) in
        ["by_intent", "by_persona", "by_language"].iter().filter_map(|by| score[by].as_object()).flatten()
    {
        row(name, count)?;
    }
    row("all", score)?;
    for failure in score["failures"].as_array().into_iter().flatten() {
        writeln!(out, "\nFailed: {}", failure["metadata"])?;
        for (mark, turn) in [">", " "].iter().cycle().zip(failure["conversation"].as_array().into_iter().flatten()) {
            writeln!(out, "{mark} {}", printable(turn["utterance"].as_str().unwrap_or_default()))?;
        }
    }
    Ok(())
}

pub fn run(options: &Options, settings: &Settings) -> Result<()> {
    let create = |path: &PathBuf| {
        std::fs::File::create(path).map(BufWriter::new).with_context(|| format!("cannot write {}", path.display()))
    };
    let (mut simulator, mut export) = (simulator(options, settings)?, options.export.as_ref().map(create).transpose()?);
    let (mut score, began, all) = (Score::default(), Instant::now(), options.dialogues);
    for number in 0..all {
        let (dialogue, verdict) = simulator.play(number, options.seed);
        score.add(&dialogue, verdict);
        if let Some(file) = &mut export {
            writeln!(file, "{}{}", if number == 0 { "[" } else { "," }, serde_json::to_string(&dialogue)?)?;
        }
        if (number + 1) % all.div_ceil(10) == 0 || number + 1 == all {
            eprintln!(
                "{} of {all} dialogues, {:.0} a second",
                number + 1,
                (number + 1) as f64 / began.elapsed().as_secs_f64()
            );
        }
    }
    export.map(|mut file| writeln!(file, "]").and_then(|()| file.flush())).transpose()?;
    let mut out = std::io::stdout().lock();
    if options.json {
        return Ok(writeln!(out, "{:#}", score.to_json())?);
    }
    writeln!(out, "{:18} dialogues success_rate wrong_actions mean_turns", "")?;
    print(&score.to_json(), &mut out)
}
