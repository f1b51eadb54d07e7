//! `steward demo`: the real core and its panel in a simulated house.

use std::io::Write;
use std::net::SocketAddr;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use serde_json::json;

use super::process;
use super::table::{periods, table};
use super::{chat, service};
use crate::adapters::simulated_house::{Description, RealTimeHouse};
use crate::adapters::sqlite::Store;
use crate::agent::Utterance;
use crate::app::settings::Settings;
use crate::app::{self, Shared, actions};
use crate::base::text::suggestion;
use crate::decisions::energy::{Direction, Request, Shift};

/// The reduction that the demo asks for, taken from the paper's first scenario.
const WATTS: f64 = 475.0;
const CAR_LEVEL: u8 = 80;
const CAR_DEADLINE: &str = "07:00";

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    #[command(flatten)]
    chat: chat::Options,
    /// A home described in TOML or JSON [default: the nine-room house]
    #[arg(long, value_name = "FILE")]
    home: Option<PathBuf>,
    /// Play the AmI HMAS paper's lab instead: one wish, at night and in the sun
    #[arg(long, conflicts_with = "home")]
    lab: bool,
}

async fn play_lab(shared: &Shared, house: &RealTimeHouse) -> Result<()> {
    let sunny = Description::parse("lab", include_str!("../../homes/paper-lab-sunny.toml"))?;
    let scenes = [
        ("Late in the evening: the lights are off and the blinds are down.", None),
        ("A sunny day at 21 °C: the light is dim and the blinds are half up.", Some(sunny)),
    ];
    for (scene, changes) in scenes {
        writeln!(std::io::stdout(), "{scene}")?;
        let inputs = changes.map(|changes| house.lock().change(changes, app::now()));
        house.report(inputs.into_iter().flatten()).await;
        for text in ["It's dark in here", "Why?", "Yes"] {
            let reply = shared
                .inbox
                .say(Utterance { text: text.into(), device: Some("lab".into()), ..Utterance::default() })
                .await
                .await?;
            writeln!(std::io::stdout(), "> {text}\n{}", reply.text)?;
        }
        writeln!(std::io::stdout())?;
    }
    Ok(())
}

async fn charge_car(shared: &Shared) -> Result<()> {
    let mut out = std::io::stdout();
    writeln!(out, "The house has hourly prices, solar panels, a battery and a car. Its own clocks are past 20:00.")?;
    writeln!(out, "An automation asks: have the car at {CAR_LEVEL}% by {CAR_DEADLINE}.\n")?;
    let fields = json!({"load": "number.car_charger", "level": CAR_LEVEL, "by": CAR_DEADLINE});
    let answer =
        shared.inbox.demand(actions::request("run_by", fields.as_object().expect("it is an object"))).await.await?;
    let first_run = shared.inbox.look(|agent, now| agent.overview(now)?.runs.first()?.run().cloned());
    let run = first_run.await.flatten().context("no run started")?;
    Ok(writeln!(out, "{}\n{}\n", periods(&run), answer["message"].as_str().unwrap_or_default())?)
}

async fn visit(options: &Options, panel: SocketAddr, shared: &Shared, house: &RealTimeHouse) -> Result<()> {
    let (mut out, watts) = (std::io::stdout(), || house.lock().watts());
    if options.lab {
        play_lab(shared, house).await?;
    } else if options.home.is_none() {
        writeln!(out, "A simulated nine-room house on a hot evening. Someone is in the kitchen, with the TV on.")?;
        writeln!(out, "An automation asks: reduce consumption by {WATTS} W.\n")?;
        let (before, shift) = (watts(), Shift::new(Direction::Reduce, WATTS).expect("the amount is in range"));
        shared.inbox.demand(Ok(Request::Shift(shift))).await.await?;
        let report = shared
            .inbox
            .look(|agent, now| agent.overview(now)?.event().cloned())
            .await
            .flatten()
            .context("no event started")?;
        writeln!(out, "{}\nMeter: {before} before, {} after.\n", table(&report), watts())?;
        charge_car(shared).await?;
        let language = options.chat.language.clone().unwrap_or_default();
        let invitation = shared
            .inbox
            .look(move |agent, _| agent.languages().or_fallback(&language).pack.say("demo-invitation", &[]));
        writeln!(out, "{}", invitation.await.unwrap_or_default())?;
    }
    writeln!(out, "The panel is at http://{panel}/ until Ctrl-D ends the demo.")?;

    // Standard input blocks, so it gets a thread of its own.
    let (say, mut heard) = tokio::sync::mpsc::channel(1);
    let (answer, answered) = std::sync::mpsc::channel();
    let chat = options.chat.clone();
    let terminal = tokio::task::spawn_blocking(move || {
        chat::converse(&chat, |utterance| {
            say.blocking_send(utterance)?;
            Ok(answered.recv()?)
        })
    });
    while let Some(utterance) = heard.recv().await {
        let before = watts();
        let mut reply = shared.inbox.say(utterance).await.await?;
        if watts() != before {
            reply.text += &format!(" [Meter: {before} before, {} after]", watts());
        }
        answer.send(reply)?;
    }
    terminal.await?
}

pub fn run(options: &Options, settings: Settings) -> Result<()> {
    // The settings for sensors and health name entities of the real home, so the demo drops them.
    let settings = Settings { sensors: Default::default(), health: Default::default(), ..settings };
    let description = match &options.home {
        Some(path) => Description::read(path)?,
        None if options.lab => Description::parse("lab", include_str!("../../homes/paper-lab.toml"))?,
        None => Description::demo_house(app::now()),
    };
    let rooms = description.layout().rooms;
    if let Some(room) = options.chat.device.as_deref().filter(|room| !rooms.contains_key(*room)) {
        bail!("the home has no area `{room}`{}", suggestion(room, rooms.keys().map(|id| &**id)));
    }
    if let Some(code) = options.chat.language.as_deref() {
        let languages = app::packs::languages(&settings)?;
        let codes: Vec<_> = languages.packs.codes().collect();
        ensure!(
            languages.code(code).is_some(),
            "there is no pack for the language `{code}`; give one of {}",
            codes.join(", ")
        );
    }
    process::block_on(async {
        // A real Steward may have the port.
        let http = match service::listen(settings.http.listen, "http.listen").await {
            Ok(listener) => listener,
            Err(_) => service::listen((settings.http.listen.ip(), 0).into(), "http.listen").await?,
        };
        let panel = process::reachable(http.local_addr()?);
        let visit = async |shared: &Shared, house: &RealTimeHouse| visit(options, panel, shared, house).await;
        service::simulate(settings, description, Store::in_memory()?, http, visit).await
    })
}
