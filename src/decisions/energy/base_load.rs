//! What the home draws besides the loads that Steward plans, learned by time of day and kind of day.

use std::collections::BTreeMap;
use std::time::Duration;

use jiff::civil::Weekday;
use serde::{Deserialize, Serialize};

use super::window::QUARTER;
use crate::base::series::hours;
use crate::base::units::{Time, Watts, seconds};
use crate::base::zone::Zone;

const QUARTERS: u8 = 96;
/// The weight of the newest day.
const NEWEST: f64 = 0.25;
const ENOUGH: usize = 24;
/// A reading that is replaced sooner may have come between a load's state and the meter's step.
const LASTING: Duration = seconds(3);

/// The usual watts in each quarter of an hour: the working day's, and then the weekend's. This is a stored format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BaseLoad(BTreeMap<Quarter, Watts>);

/// A quarter of an hour's place in `BaseLoad`.
pub type Quarter = u8;

pub fn quarter_of(time: Time, zone: &Zone) -> Quarter {
    let local = zone.local(time);
    let is_weekend = matches!(local.weekday(), Weekday::Saturday | Weekday::Sunday);
    (local.hour() * 4 + local.minute() / 15) as u8 + QUARTERS * u8::from(is_weekend)
}

impl BaseLoad {
    pub fn learn(&mut self, quarter: Quarter, watts: Watts) {
        let usual = self.0.entry(quarter).or_insert(watts);
        *usual += (watts - *usual).times(NEWEST);
    }

    /// The median of all that is known, once that is enough for an oven not to decide it.
    pub fn median(&self) -> Option<Watts> {
        self.quantile(0.5).filter(|_| self.0.len() >= ENOUGH)
    }

    /// What nine in ten of the known quarters stay under.
    pub fn high(&self) -> Option<Watts> {
        self.quantile(0.9)
    }

    fn quantile(&self, share: f64) -> Option<Watts> {
        let mut all: Vec<_> = self.0.values().copied().collect();
        all.sort();
        all.get((all.len() as f64 * share) as usize).copied()
    }

    /// The average between two times. A quarter that is not known is as on the other kind of day, or else `otherwise`.
    pub fn between(&self, start: Time, end: Time, otherwise: Watts, zone: &Zone) -> Watts {
        let (mut from, mut watt_hours) = (start, 0.0);
        while from < end {
            let (quarter, until) = (quarter_of(from, zone), from.next_multiple(QUARTER).min(end));
            let known = self
                .0
                .get(&quarter)
                .or_else(|| self.0.get(&quarter.checked_sub(QUARTERS).unwrap_or_else(|| quarter + QUARTERS)));
            watt_hours += known.unwrap_or(&otherwise).get() * hours(until.since(from));
            from = until;
        }
        Watts::new(watt_hours / hours(end.since(start)))
    }
}

/// Averages the base load over the running quarter of an hour.
#[derive(Debug, Default)]
pub struct BaseMeter {
    reading: Option<Watts>,
    since: Time,
    watt_hours: f64,
    hours: f64,
    lowest: Option<Watts>,
}

impl BaseMeter {
    pub fn read(&mut self, reading: Option<Watts>, now: Time) {
        if let Some(watts) = self.reading {
            let span = hours(now.since(self.since));
            (self.watt_hours, self.hours) = (self.watt_hours + watts.get() * span, self.hours + span);
            if now.since(self.since) >= LASTING {
                self.lowest = self.lowest();
            }
        }
        (self.reading, self.since) = (reading, now);
    }

    pub fn reading(&self) -> Option<Watts> {
        self.reading
    }

    /// The lowest of the present reading and of all that have lasted.
    pub fn lowest(&self) -> Option<Watts> {
        self.lowest.into_iter().chain(self.reading).min()
    }

    /// Ends the quarter. Gives its average, if there was a reading for most of it.
    pub fn close(&mut self, end: Time) -> Option<Watts> {
        self.read(self.reading, end);
        let (watt_hours, seen) = (std::mem::take(&mut self.watt_hours), std::mem::take(&mut self.hours));
        (seen > hours(QUARTER) / 2.0).then(|| Watts::new(watt_hours / seen))
    }
}
