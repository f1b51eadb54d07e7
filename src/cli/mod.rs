//! The command line: a file per subcommand.

#[cfg(feature = "bench")]
pub mod bench;
mod chat;
mod day_file;
mod demo;
mod doctor;
mod gaps;
mod health;
mod plan;
mod process;
mod real_home;
pub(crate) mod residents;
mod schedule;
mod service;
mod simulate;
mod stories;
mod table;
mod train;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};
use tracing::Level;

use crate::adapters::sqlite;
use crate::app::settings::{LogLevel, Settings};
use process::block_on;

#[derive(Parser)]
#[command(name = "steward", version, about)]
struct Cli {
    /// The settings [default: steward.toml, if there is one]
    #[arg(long, global = true, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Connect to Home Assistant and serve it
    Run,
    /// Try Steward on a simulated nine-room house
    Demo(demo::Options),
    /// Work out a plan, and change nothing
    Plan(plan::Options),
    /// Plan the runs and the battery of a day in a file
    Schedule(schedule::Options),
    /// Talk to a running Steward
    Chat(chat::Options),
    /// Say what is still missing, and how to mend it
    Doctor,
    /// Ask a running Steward whether it works, and exit with 0 if so
    Health,
    /// Copy the database to backup.sqlite, while Steward runs
    Backup {
        /// Make no copy, but keep the data folder safe to copy until --release, for an hour at most
        #[arg(long)]
        hold: bool,
        /// Make no copy, but end what --hold began
        #[arg(long, conflicts_with = "hold")]
        release: bool,
    },
    /// Train the intent classifier, and measure it on held-out templates
    Train(train::Options),
    /// List the messages and words that a language's packs still lack
    Gaps(gaps::Options),
    /// Let simulated residents talk to Steward, and score the dialogues
    Simulate(simulate::Options),
    /// Print every dialogue flow in Rasa's story format
    Stories(stories::Options),
}

fn run(cli: Cli) -> Result<()> {
    let settings = Settings::load(cli.config.as_deref())?;
    let level = match settings.log {
        LogLevel::Error => Level::ERROR,
        LogLevel::Warn => Level::WARN,
        LogLevel::Info => Level::INFO,
        LogLevel::Debug => Level::DEBUG,
    };
    // Info logs would interrupt the demo's conversation.
    let level = if matches!(cli.command, Command::Demo(_)) && level == Level::INFO { Level::WARN } else { level };
    // Internal errors are off: reporting that the log can't be written, as on a full disk, would panic.
    tracing_subscriber::fmt()
        .log_internal_errors(false)
        .with_max_level(level)
        .with_target(false)
        .with_writer(std::io::stderr)
        .init();
    for name in Settings::ignored_variables() {
        tracing::warn!("the environment variable {name} names no setting, and is ignored");
    }
    match cli.command {
        Command::Run => block_on(service::run(settings)),
        Command::Demo(options) => demo::run(&options, settings),
        Command::Doctor => block_on(doctor::run(&settings)),
        Command::Health => block_on(health::run(&settings)),
        Command::Backup { release: true, .. } => sqlite::release(&settings.data_dir),
        Command::Backup { hold, .. } => {
            let written = if hold { sqlite::hold(&settings.data_dir) } else { sqlite::snapshot(&settings.data_dir) };
            written.map(|path| println!("{}", path.display()))
        }
        Command::Plan(options) => plan::run(&options, &settings),
        Command::Schedule(options) => schedule::run(&options),
        Command::Chat(options) => chat::run(&options, &settings),
        Command::Train(options) => train::run(&options, &settings),
        Command::Gaps(options) => gaps::run(&options, &settings),
        Command::Simulate(options) => simulate::run(&options, &settings),
        Command::Stories(options) => stories::run(&options, &settings),
    }
}

/// Runs the `steward` command with the process's arguments.
pub fn main() -> ExitCode {
    let is_closed_pipe = |error: &anyhow::Error| {
        error.chain().count() == 1
            && error
                .downcast_ref::<std::io::Error>()
                .is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe)
    };
    match run(Cli::parse()) {
        Err(error) if !is_closed_pipe(&error) => {
            eprintln!("steward: {}", format!("{error:#}").replace('\n', " "));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}
