//! `steward demo`: the real core in the paper's house.

use std::io::Write;
use std::sync::Arc;

use anyhow::Result;

use super::chat;
use super::table::table;
use crate::agent::Agent;
use crate::demand::{Direction, Request, Shift};
use crate::service::{now, packs};
use crate::settings::Settings;
use crate::simulation::{Description, House, Sandbox};

/// The request of the paper's first scenario.
const WATTS: f64 = 475.0;

pub fn run(options: &chat::Options, settings: &Settings) -> Result<()> {
    let description = Description::paper_house();
    let agent = Agent::new(description.household(settings), Arc::new(packs::languages(settings)?), Default::default());
    let mut home = Sandbox::new(agent, House::new(description, now()), (), now());
    let mut out = std::io::stdout();

    writeln!(out, "A simulated nine-room house on a hot evening. Someone is in the kitchen, with the TV on.")?;
    writeln!(out, "An automation asks: reduce consumption by {WATTS} W.\n")?;
    let before = home.house.watts();
    let (report, _) =
        home.demand(Request::Shift(Shift::new(Direction::Reduce, WATTS).expect("the amount is in range")));
    writeln!(out, "{}\nMeter: {before} before, {} after.\n", table(&report), home.house.watts())?;
    writeln!(out, "Now talk to it. Try \"restore\", \"decrease consumption by 200 watts\", \"which lights are on?\"")?;
    writeln!(out, "or \"turn on the playroom light and set the temperature to 21\". Ctrl-D ends.")?;

    let mut last_spoken = now();
    chat::converse(options, |utterance| {
        home.advance(now().since(std::mem::replace(&mut last_spoken, now())));
        let before = home.house.watts();
        let mut reply = home.say(utterance);
        if home.house.watts() != before {
            reply.text += &format!(" [Meter: {before} before, {} after]", home.house.watts());
        }
        Ok(reply)
    })
}
