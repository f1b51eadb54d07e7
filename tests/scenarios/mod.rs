//! The harness that the tests share, and the tests that drive the whole core.

mod battery;
mod claims;
mod conversations;
mod day_by_voice;
mod deadlines;
mod devices;
mod dialogue;
mod faults;
mod holding;
mod home;
mod house_physics;
mod household;
mod languages;
mod later;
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
mod taught;
mod watts;
mod wishes;

use std::sync::{Arc, LazyLock};

use proptest::test_runner::{Config, RngSeed};
pub use scenario::{Scenario, id, load, sink, with};

use crate::base::language::learn::Model;
use crate::base::language::{Languages, Pack, Source};

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn languages() -> Arc<Languages> {
    static SHIPPED: LazyLock<Arc<Languages>> =
        LazyLock::new(|| if keeps_models() { languages_on_disk() } else { Arc::new(Languages::shipped().unwrap()) });
    SHIPPED.clone()
}

/// With `KEEP_MODELS` set, a change to a pack can be tested without building or training.
fn keeps_models() -> bool {
    std::env::var_os("KEEP_MODELS").is_some()
}

/// Stale models in `domains/models` are trained anew, unless they are to be kept.
pub fn languages_on_disk() -> Arc<Languages> {
    let from_disk = |source: Source| Source { text: std::fs::read_to_string(&source.path).unwrap().into(), ..source };
    let model = |pack: &Pack| {
        if !keeps_models() {
            return crate::app::packs::stored_or_trained(pack, "domains/models".as_ref());
        }
        let stale = std::fs::read_to_string(format!("domains/models/{}.model", pack.code()))?;
        let fingerprint = stale.lines().next().and_then(|header| header.rsplit(' ').next()).unwrap_or_default();
        Model::read(&stale.replacen(fingerprint, &pack.fingerprint, 1), pack)
    };
    Arc::new(Languages::load(Source::shipped().into_iter().map(from_disk).collect(), model).unwrap())
}
