//! `steward plan`: prints a plan for a described home or the real one, and changes nothing.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};
use serde_json::json;

use super::table::table;
use super::{process, real_home};
use crate::adapters::simulated_house::{Description, House};
use crate::agent::Agent;
use crate::app::actions;
use crate::app::checklist::unknown_entities;
use crate::app::now;
use crate::app::settings::Settings;
use crate::base::language::Languages;
use crate::base::text::printable;
use crate::decisions::energy::{Refusal, Report, Request, pddl};

#[derive(clap::Args)]
pub struct Options {
    /// How many watts less to draw
    #[arg(allow_negative_numbers = true)]
    watts: String,
    /// Draw that much more instead
    #[arg(long)]
    increase: bool,
    /// A home described in TOML or JSON [default: the live home]
    #[arg(long, value_name = "FILE")]
    home: Option<PathBuf>,
    /// Aim for a band of this many percent around the target total
    #[arg(long, value_name = "PERCENT")]
    tolerance: Option<String>,
    /// An area or entity to leave alone; may be repeated
    #[arg(long, value_name = "NAME")]
    spare: Vec<String>,
    /// Print the action's response instead of a table
    #[arg(long)]
    json: bool,
    /// Also write domain.pddl, problem.pddl and plan.txt into this folder
    #[arg(long, value_name = "DIR")]
    pddl: Option<PathBuf>,
}

pub fn run(options: &Options, settings: &Settings) -> Result<()> {
    let description = options.home.as_deref().map(Description::read).transpose()?;
    let household = description
        .as_ref()
        .map_or_else(|| real_home::household(settings), |description| Ok(description.household(settings)))?;
    let mut agent = Agent::new(household, Arc::new(Languages::shipped()?), Default::default());
    let refused = |agent: &Agent, refusal| anyhow!(agent.message(&Report::refused(refusal), now()));

    let fields = json!({"watts": options.watts, "tolerance": options.tolerance, "spare": options.spare});
    let request = actions::request(
        if options.increase { "increase_consumption" } else { "reduce_consumption" },
        fields.as_object().expect("it is an object"),
    );
    let Request::Shift(shift) = request.map_err(|refusal| refused(&agent, refusal))? else {
        bail!("that is no request for a plan")
    };
    match description {
        Some(description) => {
            House::new(description, now()).introduction().into_iter().for_each(|input| drop(agent.handle(input, now())))
        }
        None => process::block_on(real_home::visit(&mut agent, settings, async |_| {}))?,
    }
    unknown_entities(settings, agent.home()).iter().for_each(|line| tracing::warn!("{line}"));
    if let Some(stranger) = agent.home().unknown_in(&shift.spare) {
        return Err(refused(&agent, Refusal::UnknownName(stranger.into())));
    }

    let (plan, report) = agent.preview(shift, now());
    if let Some(folder) = &options.pddl {
        let write = |(name, text)| std::fs::write(folder.join(name), text);
        std::fs::create_dir_all(folder)
            .and_then(|()| pddl::files(&plan).into_iter().try_for_each(write))
            .with_context(|| format!("cannot write to {}", folder.display()))?;
    }
    let message = agent.message(&report, now());
    let text = if options.json {
        format!("{:#}", actions::response(&report, &message))
    } else {
        table(&report) + &printable(&message)
    };
    Ok(writeln!(std::io::stdout(), "{text}")?)
}
