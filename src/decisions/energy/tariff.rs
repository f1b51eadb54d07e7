//! The price at any moment: the feed's where that is known, and an estimate where it is not.

use std::time::Duration;

use super::situation::Situation;
use crate::base::feeds::Feed;
use crate::base::series::{Period, Series};
use crate::base::units::{Time, Watts, minutes};

const HOUR: Duration = minutes(60);
const DAY: Duration = minutes(24 * 60);
/// Past prices are kept for this many days, as an estimate of those that are missing.
const DAYS_KEPT: u32 = 2;

/// The prices to keep when a feed changes. One that can't be read leaves them as they were.
pub fn remember_prices(known: &Series, feed: &Feed, now: Time) -> Series {
    let is_away = feed.series.end().is_none() && !feed.sources.is_empty() && feed.present.is_none();
    let recent = known.between(now - DAY * DAYS_KEPT, known.end().unwrap_or_default()).iter();
    let is_kept = |old: &&Period| {
        (is_away || old.end <= now) && feed.series.between(old.start, old.end).is_empty() && !feed.is_fixed
    };
    Series::new(recent.filter(is_kept).chain(feed.series.periods()).copied().collect())
}

/// A price per kWh, and until when it lasts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Price {
    /// `None` if there is nothing to estimate it from.
    pub value: Option<f64>,
    pub is_known: bool,
    pub until: Time,
}

#[derive(Clone, Copy)]
pub struct Tariff<'a> {
    known: &'a Series,
    feed: &'a Feed,
    now: Time,
}

impl<'a> Tariff<'a> {
    pub fn import(at: &Situation<'a>) -> Self {
        Self { known: &at.experience.prices, feed: &at.feeds.price, now: at.now }
    }

    pub fn export(at: &Situation<'a>) -> Self {
        Self { known: &at.feeds.export_price.series, feed: &at.feeds.export_price, now: at.now }
    }

    /// The end of the known prices.
    pub fn end(&self) -> Option<Time> {
        self.known.end().filter(|&end| end > self.now)
    }

    /// The price for a time of which nothing else is known.
    pub fn usual(&self) -> Option<f64> {
        let periods = self.known.periods();
        let mean =
            (!periods.is_empty()).then(|| periods.iter().map(|own| own.value).sum::<f64>() / periods.len() as f64);
        mean.or(self.feed.present)
    }

    pub fn at(&self, time: Time) -> Price {
        if let Some(period) = self.known.at(time) {
            return Price { value: Some(period.value), is_known: true, until: period.end };
        }
        let next = self.known.between(time, time + DAY).first().map(|period| period.start);
        let hour_end = next.unwrap_or(time + HOUR).min(time.next_multiple(HOUR));
        // Some feeds list only the periods after the present one.
        let present_end = next.filter(|&start| start <= self.now + HOUR).unwrap_or(self.now.next_multiple(HOUR));
        if let Some(present) = self.feed.present.filter(|_| self.feed.is_fixed || time < present_end) {
            return Price {
                value: Some(present),
                is_known: true,
                until: if self.feed.is_fixed { hour_end } else { present_end },
            };
        }
        let days_before = |days: u32| self.known.at(time - DAY * days).map(|old| (old.value, old.end + DAY * days));
        match (1..=DAYS_KEPT + 1).find_map(days_before) {
            Some((value, end)) => {
                Price { value: Some(value), is_known: false, until: next.map_or(end, |next| next.min(end)) }
            }
            None => Price { value: self.usual(), is_known: false, until: hour_end },
        }
    }

    /// The cheapest stretch of this length between two times, among those whose prices are known.
    pub fn cheapest(&self, from: Time, to: Time, span: Duration) -> Option<Period> {
        let starts = std::iter::successors(Some(from), |&start| Some(self.at(start).until))
            .take_while(|&start| start + span <= to);
        let known = |start: Time| {
            let price = self.between(start, start + span);
            Some(Period { start, end: start + span, value: price.value.filter(|_| price.is_known)? })
        };
        starts.filter_map(known).min_by(|a, b| a.value.total_cmp(&b.value))
    }

    /// The average price between two times, and whether all of it is known.
    pub fn between(&self, start: Time, end: Time) -> Price {
        let first = self.at(start);
        if first.until >= end {
            return Price { until: end, ..first };
        }
        let (mut from, mut sum, mut is_known) = (start, Some(0.0), true);
        while from < end {
            let price = self.at(from);
            let share = price.until.min(end).since(from).div_duration_f64(end.since(start));
            sum = sum.zip(price.value).map(|(sum, value)| sum + value * share);
            (from, is_known) = (price.until, is_known && price.is_known);
        }
        Price { value: sum, is_known, until: end }
    }
}

/// The price of a kWh for a load of these watts. What it takes from the `surplus` costs only the lost export.
pub fn blended(watts: Watts, surplus: Watts, price: f64, export_price: f64) -> f64 {
    let share = if watts > Watts::ZERO { (surplus.get() / watts.get()).clamp(0.0, 1.0) } else { 0.0 };
    share * export_price + (1.0 - share) * price
}
