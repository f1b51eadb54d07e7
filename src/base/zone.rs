//! The home's time zone: its times of day, days and months.

use jiff::civil;
use jiff::tz::TimeZone;
use jiff::{Span, ZonedDateTime};

use crate::base::units::Time;

#[derive(Clone, Debug, PartialEq)]
pub struct Zone(pub TimeZone);

impl Default for Zone {
    fn default() -> Self {
        Self(TimeZone::UTC)
    }
}

impl Zone {
    pub fn local(&self, time: Time) -> ZonedDateTime {
        ZonedDateTime::new(time.into(), self.0.clone())
    }

    /// The moment at which the home's clocks show this. Of an hour that comes twice it takes the first, and a time
    /// that is skipped comes an hour later. `None` past the calendar's end.
    pub fn moment(&self, local: civil::DateTime) -> Option<Time> {
        self.0.to_timestamp(local).ok().map(Time::from)
    }

    /// This time of day, so many days after the day of `time`.
    pub fn on_day(&self, time: Time, days: i64, clock: civil::Time) -> Option<Time> {
        self.moment(self.local(time).date().checked_add(Span::new().try_days(days).ok()?).ok()?.to_datetime(clock))
    }

    /// When it is next this time of day.
    pub fn next(&self, clock: civil::Time, after: Time) -> Option<Time> {
        (0..=2).filter_map(|days| self.on_day(after, days, clock)).find(|&time| time > after)
    }

    /// When it was last this time of day.
    pub fn last(&self, clock: civil::Time, before: Time) -> Option<Time> {
        (0..=2).filter_map(|days| self.on_day(before, -days, clock)).find(|&time| time < before)
    }

    /// Its IANA name, or else its offset at this time.
    pub fn name(&self, time: Time) -> String {
        self.0.iana_name().map_or_else(|| self.local(time).strftime("%:z").to_string(), String::from)
    }

    /// RFC 3339, with the home's offset and to the nearest second.
    pub fn show(&self, time: Time) -> String {
        let whole = Time::from_millis(time.millis().saturating_add(500).div_euclid(1000) * 1000);
        self.local(whole).strftime("%Y-%m-%dT%H:%M:%S%:z").to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn berlin() -> Zone {
        Zone(TimeZone::posix("CET-1CEST,M3.5.0,M10.5.0/3").unwrap())
    }

    #[test]
    fn the_next_seven_o_clock_follows_a_clock_change() {
        let (zone, seven) = (berlin(), civil::time(7, 0, 0, 0));
        let saturday = Time::parse("2027-03-27T07:00:00+01:00").unwrap();
        let sunday = zone.next(seven, saturday).unwrap();
        assert_eq!(
            (zone.show(sunday).as_str(), sunday.since(saturday).as_secs()),
            ("2027-03-28T07:00:00+02:00", 23 * 3600)
        );
        assert_eq!(zone.last(seven, sunday), Some(saturday));
    }

    #[test]
    fn a_time_that_is_skipped_comes_an_hour_later() {
        let evening = Time::parse("2027-03-27T22:00:00+01:00").unwrap();
        assert_eq!(
            berlin().show(berlin().next(civil::time(2, 30, 0, 0), evening).unwrap()),
            "2027-03-28T03:30:00+02:00"
        );
    }
}
