//! The harness that the tests share, and the tests that drive the whole core.

mod battery;
mod claims;
mod conversations;
mod deadlines;
mod devices;
mod dialogue;
mod faults;
mod holding;
mod home;
mod house_physics;
mod limiting;
mod meters;
mod packs;
mod planning;
mod restoring;
mod runs;
mod saving_by_voice;
mod scenario;
mod settings;
mod stories;
mod surplus;
mod tariff_home;
mod watts;
mod wishes;

use std::sync::{Arc, LazyLock};

use proptest::test_runner::{Config, RngSeed};
pub use scenario::{Scenario, id, load, sink, with};

use crate::base::language::Languages;

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn languages() -> Arc<Languages> {
    static SHIPPED: LazyLock<Arc<Languages>> = LazyLock::new(|| Arc::new(Languages::shipped().unwrap()));
    SHIPPED.clone()
}
