//! Steward: a conversation agent and demand response for Home Assistant.
//!
//! The product is the `steward` command. The folders are layers, listed here from the bottom up, and each imports only
//! from those before it. `docs/architecture.md` is the map.

mod base;

mod decisions;

mod agent;

mod app;

mod adapters;

mod cli;

// The scenarios drive the core directly. They are built as part of the library, so that it need not make the core public.
#[cfg(test)]
#[path = "../tests/scenarios/mod.rs"]
mod scenarios;

#[cfg(feature = "bench")]
#[doc(hidden)]
pub use cli::bench;
pub use cli::main;
