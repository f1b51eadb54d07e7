//! Tracks how long Steward has kept a load off, to enforce `min_on`, `min_off` and `max_off`.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::base::units::{Time, minutes};

/// After running this long, a load may be off for its whole `max_off` again.
const RECOVERY: Duration = minutes(30);

/// When Steward last switched a load. Time off adds up across events, so a brief return doesn't reset it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Duty {
    pub at: Time,
    pub off: bool,
    /// It is off because Steward switched it off, not because a resident left it off.
    pub shed: bool,
    /// The time off that it had not yet made up for by running, as of `at`.
    debt: Duration,
    /// It used up its time off, and may not be shed again until the whole debt is made up.
    spent: bool,
}

/// Why a plan is made. Only a new request may at once reverse what Steward has just switched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Occasion {
    Asked,
    Replanning,
}

impl Duty {
    fn debt(&self, longest: Duration, now: Time) -> Duration {
        let since = now.since(self.at);
        match self.shed {
            true => self.debt + since,
            false => self.debt.saturating_sub(since.mul_f64(longest.div_duration_f64(RECOVERY).max(1.0))),
        }
    }

    pub fn switch(&mut self, off: bool, shed: bool, longest: Option<Duration>, now: Time) {
        let debt = longest.map_or(Duration::ZERO, |longest| self.debt(longest, now).min(longest));
        let spent = self.shed && longest.is_some_and(|longest| debt >= longest.mul_f64(0.9));
        *self = Self { at: now, off, shed, debt, spent };
    }

    /// Whether it has to run because of its `max_off` (`longest`). `shortest` is its `min_off`.
    pub fn must_run(&self, longest: Duration, shortest: Duration, now: Time) -> bool {
        let debt = self.debt(longest, now);
        match self.shed {
            true => debt >= longest,
            false => (self.spent && !debt.is_zero()) || debt + shortest > longest,
        }
    }

    /// Moves the switching to `now`, for a device that obeyed late.
    pub fn restart(&mut self, now: Time) {
        self.debt += if self.shed { now.since(self.at) } else { Duration::ZERO };
        self.at = now;
    }

    /// When a shed load reaches its `max_off` and has to come back.
    pub fn runs_out(&self, longest: Duration) -> Option<Time> {
        self.shed.then(|| self.at + longest.saturating_sub(self.debt))
    }

    /// Whether the switching is older than the recovery time.
    pub fn is_past(&self, now: Time) -> bool {
        now.since(self.at) > RECOVERY
    }
}
