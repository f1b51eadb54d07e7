//! A load's last switching, and how much time off it has had.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::base::units::{Time, minutes};

/// Running this long makes up for the longest time off.
const RECOVERY: Duration = minutes(30);

/// Steward's last switching of a load. Time off adds up across events, so a brief return doesn't start it anew.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Duty {
    pub at: Time,
    pub off: bool,
    /// It is off against its owner's wish.
    pub shed: bool,
    /// The time off that it had not made up for by then.
    debt: Duration,
    /// It ran out of time off, and must make all of it up.
    spent: bool,
}

/// Why a plan is made.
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

    /// Whether it has had all the time off that it may. `shortest` is the least that it would stay off.
    pub fn must_run(&self, longest: Duration, shortest: Duration, now: Time) -> bool {
        let debt = self.debt(longest, now);
        match self.shed {
            true => debt >= longest,
            false => (self.spent && !debt.is_zero()) || debt + shortest > longest,
        }
    }

    /// The switching has turned out to be later than was thought.
    pub fn restart(&mut self, now: Time) {
        self.debt += if self.shed { now.since(self.at) } else { Duration::ZERO };
        self.at = now;
    }

    /// When it has to come back.
    pub fn runs_out(&self, longest: Duration) -> Option<Time> {
        self.shed.then(|| self.at + longest.saturating_sub(self.debt))
    }

    /// Whether nothing depends on it any longer.
    pub fn is_past(&self, now: Time) -> bool {
        now.since(self.at) > RECOVERY
    }
}
