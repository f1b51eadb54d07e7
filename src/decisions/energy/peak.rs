//! The calendar month's figures: its highest average import, which a capacity tariff bills, and its savings.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::window::{QUARTER, Usage};
use crate::base::units::{Time, Watts, minutes};
use crate::base::zone::Zone;

/// This is a stored format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Peak {
    /// The year and the month, in the home's time zone.
    month: (i16, i8),
    quarter: Watts,
    hour: Watts,
}

fn month_of(time: Time, zone: &Zone) -> (i16, i8) {
    let local = zone.local(time);
    (local.year(), local.month())
}

impl Peak {
    /// Takes in the quarter of an hour that ends at this time. Time without a reading counts as zero, so the peak is
    /// never higher than the one that is billed.
    pub fn note(&mut self, usage: &Usage, end: Time, zone: &Zone) {
        let last = end - Duration::from_millis(1);
        if self.month != month_of(last, zone) {
            *self = Self { month: month_of(last, zone), ..Self::default() };
        }
        self.quarter = self.quarter.max(usage.window(QUARTER, last).least_average());
        self.hour = self.hour.max(usage.window(minutes(60), last).least_average());
    }

    /// This month's peak for windows of this length. `None` until one has ended.
    pub fn of(&self, window: Duration, zone: &Zone, now: Time) -> Option<Watts> {
        (self.month == month_of(now, zone)).then_some(if window == QUARTER { self.quarter } else { self.hour })
    }
}

/// What the runs that have ended in one month saved. This is a stored format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Savings {
    month: (i16, i8),
    money: f64,
}

impl Savings {
    pub fn add(&mut self, money: f64, zone: &Zone, now: Time) {
        *self = Self { month: month_of(now, zone), money: self.of(zone, now) + money };
    }

    pub fn of(&self, zone: &Zone, now: Time) -> f64 {
        if self.month == month_of(now, zone) { self.money } else { 0.0 }
    }
}
