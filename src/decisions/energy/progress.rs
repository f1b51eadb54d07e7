//! What a run's load has really done so far, and what that has cost.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::request::Need;
use crate::base::series::hours;
use crate::base::units::{Time, Watts, minutes, seconds};

/// The share of a charger's energy that ends up in the car.
const CHARGING_EFFICIENCY: f64 = 0.9;
/// In percent. A full car needs more once its level has fallen this far below the target.
pub const LEVEL_DROP: f64 = 3.0;
/// In percent. A car whose level doesn't show the energy that it has had gets this much more at most.
const TOP_UP: f64 = 2.0;
/// The stored progress may be behind or ahead by this much running, and its money by this much time.
const DRIFT: Duration = seconds(20);
const STORE_EVERY: Duration = minutes(10);

/// Energy, and what it cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bill {
    pub kwh: f64,
    pub money: f64,
}

/// What a run's load is doing at one moment.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sample {
    /// What it draws, and what it would draw at full.
    pub watts: Watts,
    pub full: Watts,
    /// Its level as a share of the level that it runs at, whether or not it draws.
    pub share: f64,
    pub is_plugged: bool,
    /// It could be running: its window is open, and its car is there.
    pub could_run: bool,
    /// The price of a kWh for what it draws, and for its full draw. `None` unless the price is known.
    pub prices: Option<(f64, f64)>,
}

/// This is a stored format. New fields need defaults.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    /// How much of the need was done at this time: hours for a duration, and else kWh. For a level, it counts from
    /// the sensor's last change.
    pub at: Time,
    done: f64,
    /// How much is being done in an hour.
    pub rate: f64,
    /// The car's last known level, and whether that has reached the target.
    pub level: Option<f64>,
    pub is_full: bool,
    /// What the load has drawn while the price was known.
    pub drawn: Bill,
    /// The same for a load that would have started at once.
    at_once: Bill,
}

impl Progress {
    /// Nothing done yet, with the car as it is.
    pub fn anew(level: Option<f64>, is_full: bool) -> Self {
        Self { level, is_full, ..Self::default() }
    }

    fn done(&self, now: Time) -> f64 {
        self.done + self.rate * hours(now.since(self.at))
    }

    /// The kWh that are still needed. `full` is the load's draw, and `capacity` its car's kWh at 100%.
    pub fn remaining(&self, need: Need, full: Watts, capacity: f64, now: Time) -> f64 {
        let per_percent = capacity / 100.0 / CHARGING_EFFICIENCY;
        let left = match need {
            Need::Duration(span) => (hours(span) - self.done(now)) * full.get() / 1000.0,
            Need::Kwh(kwh) => kwh - self.done(now),
            Need::Level(_) if self.is_full => 0.0,
            Need::Level(target) => {
                let left = (target - self.level.unwrap_or(0.0)) * per_percent - self.done(now);
                if left > 1e-6 { left } else { left + TOP_UP * per_percent }
            }
        };
        left.max(0.0)
    }

    pub fn note_level(&mut self, level: f64, target: f64) {
        if self.level.replace(level) != Some(level) {
            self.done = 0.0;
        }
        self.is_full = level >= target || (self.is_full && level > target - LEVEL_DROP);
    }

    /// Counts the time up to `now`, and goes on at the rate of `next`. After `changed_at`, the lower rate counts.
    pub fn count(&mut self, changed_at: Time, need: Need, next: &Sample, now: Time) {
        let rate = if matches!(need, Need::Duration(_)) { next.share } else { next.watts.get() / 1000.0 };
        self.done = self.done(changed_at) + self.rate.min(rate) * hours(now.since(changed_at));
        (self.at, self.rate) = (now, rate);
    }

    /// Adds the cost of a span in which the load was as in `sample`. `left` is the kWh that it needed after that.
    pub fn bill(&mut self, sample: &Sample, span: Duration, left: f64) {
        let (Some((price, price_at_full)), full) = (sample.prices, sample.full.get() / 1000.0) else { return };
        let kwh = sample.watts.get() / 1000.0 * hours(span);
        self.drawn = Bill { kwh: self.drawn.kwh + kwh, money: self.drawn.money + kwh * price };
        if sample.could_run {
            let kwh = (self.drawn.kwh + left - self.at_once.kwh).clamp(0.0, full * hours(span));
            self.at_once = Bill { kwh: self.at_once.kwh + kwh, money: self.at_once.money + kwh * price_at_full };
        }
    }

    /// What the energy drawn would have cost at the average price of starting at once, less what it did cost.
    pub fn saved_money(&self) -> f64 {
        if self.at_once.kwh > 0.0 {
            self.drawn.kwh * self.at_once.money / self.at_once.kwh - self.drawn.money
        } else {
            0.0
        }
    }

    /// Whether `stored` no longer predicts this progress. Storing every reading would wear out an SD card.
    pub fn has_outrun(&self, stored: &Self) -> bool {
        let has_drifted = (self.done - stored.done(self.at)).abs() > self.rate.max(stored.rate) * hours(DRIFT);
        let has_new_bills = (self.drawn, self.at_once) != (stored.drawn, stored.at_once);
        has_drifted
            || (self.rate > 0.0, self.level, self.is_full) != (stored.rate > 0.0, stored.level, stored.is_full)
            || (has_new_bills && self.at.since(stored.at) >= STORE_EVERY)
    }
}

/// A run's progress to the moment, which the ledger has only from time to time.
#[derive(Debug)]
pub struct RunTally {
    pub progress: Progress,
    pub sample: Sample,
}
