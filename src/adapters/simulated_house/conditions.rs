//! The prices, the sunshine and the base load as time passes, and the feeds that tell of them.

use jiff::civil;

use super::profile::{Energy, Profile};
use crate::base::feeds::{Feed, Feeds};
use crate::base::series::Series;
use crate::base::units::{Time, Watts};
use crate::base::zone::Zone;

/// When a day-ahead market publishes tomorrow's prices.
const PUBLICATION: civil::Time = civil::time(13, 0, 0, 0);

/// What holds from one period's edge to the next.
#[derive(Clone, Copy, Debug, Default)]
pub struct Present {
    pub price: f64,
    pub export_price: f64,
    pub solar: Watts,
    pub base: Watts,
    /// `None` if nothing ever changes.
    pub until: Option<Time>,
}

#[derive(Clone)]
pub struct Conditions {
    energy: Energy,
    zone: Zone,
    first_date: civil::Date,
    /// The date that the series are for, and whether tomorrow's prices are out.
    edition: Option<(civil::Date, bool)>,
    solar: Series,
    base: Series,
    pub feeds: Feeds,
    pub present: Present,
}

impl Conditions {
    pub fn new(energy: Energy, zone: Zone, currency: String, now: Time) -> Self {
        let mut conditions = Self {
            energy,
            first_date: zone.local(now).date(),
            zone,
            edition: None,
            solar: Series::default(),
            base: Series::default(),
            feeds: Feeds { currency, ..Feeds::default() },
            present: Present::default(),
        };
        conditions.move_to(now);
        conditions
    }

    fn series(&self, profile: Option<&Profile>, today: civil::Date, with_tomorrow: bool) -> Series {
        let Some(profile) = profile else { return Series::default() };
        let dates = [today].into_iter().chain(today.tomorrow().ok().filter(|_| with_tomorrow));
        Series::new(dates.flat_map(|date| profile.on(date, self.first_date, &self.zone).periods().to_vec()).collect())
    }

    fn feed(&self, key: &str, profile: Option<&Profile>, today: civil::Date, with_tomorrow: bool) -> Feed {
        let sources = Vec::from_iter(profile.map(|_| format!("energy.{key}")));
        Feed { sources, series: self.series(profile, today, with_tomorrow), ..Feed::default() }
    }

    fn price_feed(&self, key: &str, profile: Option<&Profile>, today: civil::Date, with_tomorrow: bool) -> Feed {
        match profile {
            Some(&Profile::Fixed(price)) => Feed { present: Some(price), is_fixed: true, ..Feed::default() },
            _ => self.feed(key, profile, today, with_tomorrow),
        }
    }

    fn publish(&mut self, today: civil::Date, with_tomorrow: bool) {
        let Energy { price, export_price, solar_watts, solar_forecast, base_watts } = &self.energy;
        self.feeds.price = self.price_feed("price", price.as_ref(), today, with_tomorrow);
        self.feeds.export_price = self.price_feed("export_price", export_price.as_ref(), today, with_tomorrow);
        self.feeds.solar = self.feed("solar_forecast", solar_forecast.as_ref().or(solar_watts.as_ref()), today, true);
        self.solar = self.series(solar_watts.as_ref(), today, false);
        self.base = self.series(base_watts.as_ref(), today, false);
    }

    pub fn move_to(&mut self, now: Time) {
        let local = self.zone.local(now);
        let edition = (local.date(), local.time() >= PUBLICATION);
        if self.edition.replace(edition) != Some(edition) {
            self.publish(edition.0, edition.1);
        }
        let value = |series: &Series| series.at(now).map(|period| period.value);
        let Feeds { price, export_price, solar, .. } = &mut self.feeds;
        for feed in [&mut *price, &mut *export_price].into_iter().filter(|feed| !feed.is_fixed) {
            feed.present = value(&feed.series);
        }
        let edges = [&price.series, &export_price.series, &solar.series, &self.solar, &self.base];
        let edge = edges.into_iter().filter_map(|series| Some(series.at(now)?.end)).min();
        self.present = Present {
            price: price.present.unwrap_or(0.0),
            export_price: export_price.present.unwrap_or(0.0),
            solar: Watts::new(value(&self.solar).unwrap_or(0.0)),
            base: Watts::new(value(&self.base).unwrap_or(0.0)),
            until: edge.map(|edge| self.zone.next(PUBLICATION, now).map_or(edge, |next| next.min(edge))),
        };
    }
}
