//! A description's table `energy`: prices, sunshine and base load through the day.

use jiff::{SignedDuration, civil};
use serde::Deserialize;

use crate::base::series::{Period, Series};
use crate::base::units::Watts;
use crate::base::zone::Zone;

const MOST_DAYS: usize = 366;
const MOST_PERIODS: usize = 1440;
const MOST_PRICE: f64 = 1e6;
const SECONDS_A_DAY: usize = 86_400;

/// A value for each of a day's equal periods. Several days follow each other from the house's start, and then repeat.
#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "expected a number, a list of numbers, or a list of such lists")]
pub enum Profile {
    Fixed(f64),
    Daily(Vec<f64>),
    Days(Vec<Vec<f64>>),
}

impl Profile {
    fn days(&self) -> Vec<&[f64]> {
        match self {
            Self::Fixed(value) => vec![std::slice::from_ref(value)],
            Self::Daily(values) => vec![values],
            Self::Days(days) => days.iter().map(Vec::as_slice).collect(),
        }
    }

    fn check(&self, least: f64, most: f64) -> Result<(), String> {
        let days = self.days();
        if !(1..=MOST_DAYS).contains(&days.len()) {
            return Err(format!("must have from 1 to {MOST_DAYS} days"));
        }
        if let Some(day) = days.iter().find(|day| !(1..=MOST_PERIODS).contains(&day.len())) {
            return Err(format!("must have from 1 to {MOST_PERIODS} values for a day, and has {}", day.len()));
        }
        let stray = days.into_iter().flatten().find(|value| !(least..=most).contains(*value));
        stray.map_or(Ok(()), |value| Err(format!("must be from {least} to {most}, and has {value}")))
    }

    /// The periods of one date. They follow the home's clocks, so a clock change drops some or lengthens one.
    pub fn on(&self, date: civil::Date, first_date: civil::Date, zone: &Zone) -> Series {
        let days = self.days();
        let midnight = civil::DateTime::from(date);
        let day = midnight.duration_since(first_date.into()).as_hours() / 24;
        let values = days[day.rem_euclid(days.len() as i64) as usize];
        let edge = |index: usize| {
            let since_midnight = SignedDuration::from_secs((index * SECONDS_A_DAY / values.len()) as i64);
            zone.moment(midnight.checked_add(since_midnight).ok()?)
        };
        let period = |(index, &value)| Some(Period { start: edge(index)?, end: edge(index + 1)?, value });
        // A period in a skipped hour starts together with a later one. In reverse, the later one counts.
        Series::new(values.iter().enumerate().rev().filter_map(period).collect())
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Energy {
    /// Per kWh.
    pub price: Option<Profile>,
    pub export_price: Option<Profile>,
    pub solar_watts: Option<Profile>,
    /// What Steward is told to expect. By default it is `solar_watts`.
    pub solar_forecast: Option<Profile>,
    /// Drawn on top of the description's own `base_watts`.
    pub base_watts: Option<Profile>,
}

impl Energy {
    pub fn check(&self) -> Result<(), String> {
        let (prices, watts) = ((-MOST_PRICE, MOST_PRICE), (0.0, Watts::MOST.get()));
        let profiles = [
            ("price", &self.price, prices),
            ("export_price", &self.export_price, prices),
            ("solar_watts", &self.solar_watts, watts),
            ("solar_forecast", &self.solar_forecast, watts),
            ("base_watts", &self.base_watts, watts),
        ];
        profiles.into_iter().try_for_each(|(key, profile, (least, most))| {
            profile.iter().try_for_each(|own| own.check(least, most)).map_err(|why| format!("`energy.{key}` {why}"))
        })
    }
}
