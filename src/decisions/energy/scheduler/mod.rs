//! Plans a day: when each run draws its energy, and what the battery does, at the lowest cost under the limit.
//!
//! A `placement` is one run's best answer to an `offer` of slots: a `fill` of the cheapest ones, or `stretches` that
//! keep its times. The `battery` is planned for a given load, and its value of stored energy goes into each slot's cost
//! `curve`. The `search` places runs in a `draft` again and again, for a counted number of steps.

mod battery;
mod budget;
mod curve;
mod draft;
mod fill;
mod offer;
mod placement;
mod problem;
mod profile;
mod score;
mod search;
mod stretches;
#[cfg(test)]
mod tests;
mod trim;

pub use problem::{Battery, Day, Run, Schedule, Slot, Use};

/// The largest day that is planned in about a second.
pub const MOST_SLOTS: usize = 1000;
pub const MOST_RUNS: usize = 64;

/// The same day always gives the same schedule.
pub fn schedule(day: &Day) -> Schedule {
    search::best_draft(day).finish()
}
