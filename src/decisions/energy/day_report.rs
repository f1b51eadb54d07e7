//! What the answers say of runs and of the day plan.

use std::collections::BTreeMap;

use super::battery::BatteryMode;
use super::progress::Bill;
use super::request::Need;
use crate::base::home::EntityId;
use crate::base::series::{Period, hours};
use crate::base::units::{Time, Watts};
use crate::base::zone::Zone;

/// One slot of the day plan. Its watts are averages.
#[derive(Clone, Debug, PartialEq)]
pub struct SlotReport {
    pub start: Time,
    pub end: Time,
    /// Per kWh. `None` if nothing at all is known of prices.
    pub price: Option<f64>,
    pub is_price_known: bool,
    pub export_price: f64,
    pub solar: Watts,
    pub base: Watts,
    /// Positive is discharge.
    pub battery: Watts,
    pub battery_mode: BatteryMode,
    /// Positive is import.
    pub grid: Watts,
    pub loads: BTreeMap<EntityId, Watts>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DayReport {
    pub slots: Vec<SlotReport>,
    pub currency: String,
    pub zone: Zone,
    /// Why the price feed can't be read.
    pub price_fault: Option<String>,
}

impl DayReport {
    /// What the home pays for all slots, less what its export earns. `None` without prices.
    pub fn money(&self) -> Option<f64> {
        let money = |slot: &SlotReport| {
            let price = slot.price.map(|price| if slot.grid > Watts::ZERO { price } else { slot.export_price })?;
            Some(price * slot.grid.get() * hours(slot.end.since(slot.start)) / 1000.0)
        };
        self.slots.iter().map(money).sum()
    }
}

/// What a run is doing at the moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    /// Its load waits for a cheaper period.
    Waiting,
    Running,
    /// Its car is not plugged in, or its load is unavailable.
    Away,
    /// It has all that it needs.
    Done,
    /// A resident has switched its load.
    Taken,
    /// Its deadline has passed, or it was ended.
    Ended,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RunReport {
    pub load: EntityId,
    pub name: String,
    pub need: Need,
    pub after: Time,
    pub by: Time,
    pub is_daily: bool,
    pub is_unbroken: bool,
    /// `after` was asked for, and is not merely when the run began.
    pub has_after: bool,
    pub phase: Phase,
    /// The periods that are still to come, with their watts.
    pub periods: Vec<Period>,
    /// The kWh that it still needs.
    pub remaining: f64,
    /// What the periods cost, and how much less that is than starting at once. `None` without prices.
    pub money: Option<(f64, f64)>,
    /// What it has drawn so far, and what that has saved.
    pub drawn: Bill,
    pub saved_money: f64,
    pub lacks_prices: bool,
    /// Its car's level has never been read, so it is taken to be empty.
    pub lacks_level: bool,
    /// Why the price feed can't be read.
    pub price_fault: Option<String>,
    pub currency: String,
    pub zone: Zone,
}

impl RunReport {
    /// The energy of the periods.
    pub fn kwh(&self) -> f64 {
        self.periods.iter().map(|own| own.value * hours(own.end.since(own.start)) / 1000.0).sum()
    }
}

/// Why a run has its load as it is.
#[derive(Clone, Debug, PartialEq)]
pub struct RunReason {
    pub phase: Phase,
    pub by: Time,
    /// The present price per kWh, if it is known.
    pub price: Option<f64>,
    /// The period under way or else the next, and the price at its start.
    pub next: Option<(Period, Option<f64>)>,
    pub currency: String,
}
