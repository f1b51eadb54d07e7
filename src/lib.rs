//! Steward: a conversation agent and demand response for Home Assistant.
//!
//! The product is the `steward` command. `docs/architecture.md` is the map of the modules.

mod actions;
mod agent;
#[cfg(feature = "bench")]
#[doc(hidden)]
pub mod bench;
mod checklist;
mod cli;
mod command;
mod demand;
mod dialogue;
mod files;
mod goals;
mod hass;
mod home;
mod http;
mod language;
mod model;
mod mqtt;
mod service;
mod settings;
mod simulation;
mod simulator;
mod store;
mod supervisor;
#[cfg(test)]
mod testing;
mod text;
mod units;
mod wyoming;

pub use cli::main;
