//! Cuts the time ahead into slots, each with its prices, its forecasts and its limit.

use std::time::Duration;

use super::demand::{Demand, reductions};
use crate::base::series::hours;
use crate::base::units::{Time, Watts, minutes};
use crate::decisions::energy::ledger::Ledger;
use crate::decisions::energy::situation::Situation;
use crate::decisions::energy::tariff::Tariff;

pub const HORIZON: Duration = minutes(48 * 60);
/// Without prices, the plan shows this much.
const SHORTEST: Duration = minutes(24 * 60);
/// After so many of the feed's own periods, the rest are joined into hours.
const MOST_PERIODS: usize = 600;

#[derive(Clone, Debug, PartialEq)]
pub struct Slot {
    pub start: Time,
    pub end: Time,
    /// Per kWh. `None` if nothing at all is known of prices.
    pub price: Option<f64>,
    pub is_price_known: bool,
    pub export_price: f64,
    pub solar: Watts,
    pub base: Watts,
    pub limit: Option<Watts>,
    pub has_reduction: bool,
}

impl Slot {
    pub fn hours(&self) -> f64 {
        hours(self.end.since(self.start))
    }
}

/// The slots up to the last known price or the last deadline. Past the `HORIZON` they are cut only where they must be.
/// `base` is the base load for the times at which none has been learned.
pub fn slots(demands: &[Demand], base: Watts, ledger: &Ledger, at: &Situation) -> Vec<Slot> {
    let (import, export, horizon) = (Tariff::import(at), Tariff::export(at), at.now + HORIZON);
    let priced_until = import.end().unwrap_or(at.now + SHORTEST).min(horizon);
    let end = demands.iter().map(|demand| demand.run.by).fold(priced_until, Time::max);
    let (reductions, limits) = (reductions(ledger, |_| false), ledger.claims.limits());
    let mut cuts: Vec<_> = demands.iter().flat_map(Demand::cuts).chain([horizon, end]).collect();
    cuts.extend(
        reductions.iter().flat_map(|&(start, end)| [start, end]).chain(limits.iter().flat_map(|own| own.ends_at)),
    );
    cuts.sort();

    let (mut slots, mut start) = (Vec::new(), at.now);
    while start < end {
        let cut = cuts[cuts.partition_point(|&cut| cut <= start)];
        let end = match slots.len() {
            _ if start >= horizon => cut,
            0..MOST_PERIODS => import.at(start).until.min(cut),
            _ => start.next_multiple(minutes(60)).min(cut),
        };
        let (price, is_price_known) = match start < horizon {
            true => Some(import.between(start, end)).map(|price| (price.value, price.is_known)).unwrap_or_default(),
            false => (import.usual(), at.feeds.price.is_fixed),
        };
        let standing = limits.iter().filter(|limit| limit.ends_at.is_none_or(|time| time > start));
        slots.push(Slot {
            start,
            end,
            price,
            is_price_known,
            export_price: export.between(start, end).value.unwrap_or(0.0),
            solar: Watts::new(at.feeds.solar.series.integral(start, end) / hours(end.since(start))),
            base: at.experience.base_load.between(start, end, base, &at.home.layout.zone),
            limit: standing.map(|limit| limit.cap.watts).min(),
            has_reduction: reductions.iter().any(|&(from, until)| (from..until).contains(&start)),
        });
        start = end;
    }
    slots
}
