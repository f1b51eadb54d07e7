//! The energy that the home has imported in the running billing windows.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::base::units::{Time, Watts, minutes};

pub const QUARTER: Duration = minutes(15);
const QUARTER_MS: i64 = QUARTER.as_millis() as i64;

/// One quarter of an hour by the clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Quarter {
    number: i64,
    joules: f64,
    /// How many of its seconds had a meter reading.
    seconds: f64,
}

/// The energy imported in each of the last four quarters of an hour.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    quarters: [Quarter; 4],
    /// The meter's reading since `since`. Its energy is not in the quarters yet.
    pub reading: Option<Watts>,
    pub since: Time,
}

/// The running quarter or whole hour. Times are in seconds.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub gone: f64,
    pub left: f64,
    joules: f64,
    /// The part of `gone` for which there was no reading.
    unseen: f64,
    /// The average watts while there was a reading.
    usual: Option<f64>,
}

impl Window {
    /// The average so far. `None` if there has been no reading.
    pub fn average(&self) -> Option<Watts> {
        self.usual.map(|watts| Watts::new(watts.max(0.0)))
    }

    /// The whole window's average if nothing was drawn but what has been seen.
    pub fn least_average(&self) -> Watts {
        Watts::new(self.joules / (self.gone + self.left))
    }

    /// The joules used so far. Time without a reading counts at the window's average, but at no more than `most`.
    pub fn likely_used(&self, most: Watts) -> f64 {
        self.joules + self.unseen * self.usual.unwrap_or(most.get()).clamp(0.0, most.get())
    }

    /// The joules used so far, if the home drew `most` whenever there was no reading.
    pub fn used_at_worst(&self, most: Watts) -> f64 {
        self.joules + self.unseen * most.get()
    }
}

impl Usage {
    pub fn read(&mut self, reading: Option<Watts>, now: Time) {
        *self = Self { quarters: self.quarters_until(now), reading, since: now };
    }

    /// The quarters, with the current reading counted up to now. Export counts as zero, and doesn't offset import.
    fn quarters_until(&self, now: Time) -> [Quarter; 4] {
        let (mut quarters, mut from) = (self.quarters, self.since.millis().max(now.millis() - 4 * QUARTER_MS));
        while let Some(watts) = self.reading.filter(|_| from < now.millis()) {
            let number = from.div_euclid(QUARTER_MS);
            let (quarter, until) =
                (&mut quarters[number.rem_euclid(4) as usize], now.millis().min((number + 1) * QUARTER_MS));
            if quarter.number != number {
                *quarter = Quarter { number, ..Quarter::default() };
            }
            let seconds = (until - from) as f64 / 1000.0;
            quarter.joules += watts.get().max(0.0) * seconds;
            quarter.seconds += seconds;
            from = until;
        }
        quarters
    }

    pub fn window(&self, length: Duration, now: Time) -> Window {
        let gone = now.millis().rem_euclid(length.as_millis() as i64);
        let numbers = (now.millis() - gone).div_euclid(QUARTER_MS)..=now.millis().div_euclid(QUARTER_MS);
        let quarters = self.quarters_until(now).into_iter().filter(|quarter| numbers.contains(&quarter.number));
        let (joules, seen) =
            quarters.fold((0.0, 0.0), |sum, quarter| (sum.0 + quarter.joules, sum.1 + quarter.seconds));
        let gone = gone as f64 / 1000.0;
        let usual = if seen > 0.0 { Some(joules / seen) } else { self.reading.map(Watts::get) };
        Window { gone, left: length.as_secs_f64() - gone, joules, unseen: (gone - seen).max(0.0), usual }
    }
}
