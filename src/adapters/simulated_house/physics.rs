//! Where the energy goes. Between two events every power is constant, so levels and totals are exact.

use std::collections::BTreeMap;
use std::time::Duration;

use super::conditions::Conditions;
use super::storage::{Battery, Level, rate};
use crate::base::home::EntityId;
use crate::base::series::hours;
use crate::base::units::{Time, Watts};

/// The share of a charger's energy that ends up in the car.
const CHARGING_EFFICIENCY: f64 = 0.9;

/// A load that is drawing, or would be if its car weren't full.
#[derive(Clone, Debug)]
pub struct Draw {
    pub load: EntityId,
    pub watts: Watts,
    /// Its car's level sensor, and the kWh that 100% holds.
    pub car: Option<(EntityId, f64)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Usage {
    pub kwh: f64,
    /// How long it has drawn anything.
    pub time_on: Duration,
}

/// What has really happened since the house started.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Totals {
    pub loads: BTreeMap<EntityId, Usage>,
    pub imported_kwh: f64,
    pub exported_kwh: f64,
    /// The cost of the import, less the pay for the export.
    pub bill: f64,
}

impl Totals {
    /// Zero for a load that has never drawn anything.
    #[cfg(any(test, feature = "bench"))]
    pub fn load(&self, id: &str) -> Usage {
        self.loads.get(id).copied().unwrap_or_default()
    }
}

#[derive(Clone)]
pub struct Physics {
    /// Levels and totals are as of this time.
    at: Time,
    pub conditions: Conditions,
    pub battery: Option<Battery>,
    /// By their level sensors.
    pub cars: BTreeMap<EntityId, Level>,
    pub totals: Totals,
    draws: Vec<Draw>,
    base: Watts,
    /// Positive is import.
    grid: Watts,
}

impl Physics {
    pub fn new(conditions: Conditions, battery: Option<Battery>, cars: BTreeMap<EntityId, Level>, at: Time) -> Self {
        let (totals, draws) = Default::default();
        Self { at, conditions, battery, cars, totals, draws, base: Watts::ZERO, grid: Watts::ZERO }
    }

    /// What the base load's profile, the panels and the battery add to the meter.
    pub fn added_watts(&self) -> Watts {
        let present = &self.conditions.present;
        present.base - present.solar - self.battery.map_or(Watts::ZERO, |battery| battery.watts)
    }

    /// Sets what the home draws from now on.
    pub fn set_draws(&mut self, base: Watts, draws: Vec<Draw>) {
        (self.base, self.draws) = (base, draws);
        self.balance();
    }

    fn balance(&mut self) {
        let is_full = |(sensor, _): &(EntityId, f64)| self.cars.get(sensor).is_some_and(Level::is_full);
        self.draws.retain(|draw| !draw.car.as_ref().is_some_and(is_full));
        self.cars.values_mut().for_each(|level| level.rate = 0.0);
        for draw in &self.draws {
            let Some((sensor, kwh)) = &draw.car else { continue };
            if let Some(level) = self.cars.get_mut(sensor) {
                level.rate += rate(draw.watts.max(Watts::ZERO), *kwh) * CHARGING_EFFICIENCY;
            }
        }
        let (present, drawn) = (self.conditions.present, self.base + self.draws.iter().map(|draw| draw.watts).sum());
        self.battery.iter_mut().for_each(|battery| battery.follow(drawn + present.base - present.solar));
        self.grid = drawn + self.added_watts();
    }

    /// The next period's edge or whole percent.
    pub fn deadline(&self) -> Option<Time> {
        let levels = self.cars.values().chain(self.battery.as_ref().map(|battery| &battery.level));
        levels.filter_map(Level::next_step).map(|span| self.at + span).chain(self.conditions.present.until).min()
    }

    fn count(&mut self, span: Duration) {
        let (kwh, present) = (|watts: Watts| watts.get() / 1000.0 * hours(span), self.conditions.present);
        for draw in &self.draws {
            let usage = self.totals.loads.entry(draw.load.clone()).or_default();
            *usage = Usage { kwh: usage.kwh + kwh(draw.watts), time_on: usage.time_on + span };
        }
        let (imported, exported) = (kwh(self.grid).max(0.0), kwh(-self.grid).max(0.0));
        self.totals.imported_kwh += imported;
        self.totals.exported_kwh += exported;
        self.totals.bill += imported * present.price - exported * present.export_price;
        let battery = self.battery.as_mut().map(|battery| &mut battery.level);
        self.cars.values_mut().chain(battery).for_each(|level| level.advance(span));
    }

    /// Lets time pass, with the loads as they were last set.
    pub fn advance(&mut self, now: Time) {
        loop {
            if self.conditions.present.until.is_some_and(|edge| edge <= self.at) {
                self.conditions.move_to(self.at);
            }
            self.balance();
            if self.at >= now {
                return;
            }
            let next = self.deadline().map_or(now, |deadline| deadline.min(now));
            self.count(next.since(self.at));
            self.at = next;
        }
    }

    /// Follows a clock that has jumped by this many milliseconds. No energy flows in the jump.
    #[cfg(test)]
    pub fn shift(&mut self, by: i64) {
        self.at = Time::from_millis(self.at.millis() + by);
        self.conditions.present.until = Some(self.at);
    }
}
