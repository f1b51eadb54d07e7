//! Quantities that carry their units.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Neg, Sub, SubAssign};
use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Power, held in whole tenths of a watt so that sums are exact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Watts(i64);

impl Watts {
    pub const ZERO: Self = Self(0);
    /// The most that a request or a load may name.
    pub const MOST: Self = Self::whole(1_000_000);

    /// Rounds to a tenth. Absurd figures are clamped so that no sum can overflow.
    pub fn new(watts: f64) -> Self {
        Self((watts.clamp(-1e12, 1e12) * 10.0).round() as i64)
    }

    pub const fn whole(watts: i64) -> Self {
        Self(watts * 10)
    }

    pub const fn from_tenths(tenths: i64) -> Self {
        Self(tenths)
    }

    pub const fn tenths(self) -> i64 {
        self.0
    }

    pub fn get(self) -> f64 {
        self.0 as f64 / 10.0
    }

    pub fn abs(self) -> Self {
        Self(self.0.abs())
    }

    pub fn times(self, factor: f64) -> Self {
        Self::new(self.get() * factor)
    }
}

impl Add for Watts {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Watts {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Neg for Watts {
    type Output = Self;
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl AddAssign for Watts {
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

impl SubAssign for Watts {
    fn sub_assign(&mut self, other: Self) {
        self.0 -= other.0;
    }
}

impl Sum for Watts {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::ZERO, Add::add)
    }
}

impl fmt::Display for Watts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{} W", self.get()))
    }
}

impl Serialize for Watts {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_f64(self.get())
    }
}

impl<'de> Deserialize<'de> for Watts {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        f64::deserialize(from).map(Self::new)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Celsius(pub f64);

/// The scale in which a home shows and speaks temperatures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scale {
    #[default]
    Celsius,
    Fahrenheit,
}

impl Scale {
    pub fn from_symbol(symbol: &str) -> Option<Self> {
        [Self::Celsius, Self::Fahrenheit].into_iter().find(|scale| scale.symbol() == symbol)
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Celsius => "°C",
            Self::Fahrenheit => "°F",
        }
    }

    pub fn read(self, degrees: f64) -> Celsius {
        match self {
            Self::Celsius => Celsius(degrees),
            Self::Fahrenheit => Celsius((degrees - 32.0) / 1.8),
        }
    }

    /// Rounds to a hundredth, so that 73 °F comes back as 73.
    pub fn show(self, temperature: Celsius) -> f64 {
        let degrees = match self {
            Self::Celsius => temperature.0,
            Self::Fahrenheit => temperature.0 * 1.8 + 32.0,
        };
        (degrees * 100.0).round() / 100.0
    }

    /// A difference of so many degrees, in degrees Celsius.
    pub fn span(self, degrees: f64) -> f64 {
        self.read(degrees).0 - self.read(0.0).0
    }
}

/// A moment, to the millisecond. It is stored as milliseconds since 1970. The core is told the time and never reads it.
///
/// Arithmetic saturates, since a deadline beyond jiff's range is as good as one at its end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "i64", into = "i64")]
pub struct Time(Timestamp);

impl Time {
    #[cfg(test)]
    pub const fn at_second(second: i64) -> Self {
        Self(Timestamp::constant(second, 0))
    }

    pub fn from_millis(millis: i64) -> Self {
        Self(Timestamp::from_millisecond(millis).unwrap_or(if millis < 0 { Timestamp::MIN } else { Timestamp::MAX }))
    }

    pub fn millis(self) -> i64 {
        self.0.as_millisecond()
    }

    /// Zero if `earlier` is in fact later.
    pub fn since(self, earlier: Self) -> Duration {
        self.0.duration_since(earlier.0).try_into().unwrap_or_default()
    }

    /// From RFC 3339.
    pub fn parse(text: &str) -> Option<Self> {
        text.parse::<Timestamp>().ok().map(Self::from)
    }

    /// The next time after this one that is a whole number of `span`s since 1970, such as the next full hour.
    pub fn next_multiple(self, span: Duration) -> Self {
        let span = whole_millis(span);
        Self::from_millis((self.millis().div_euclid(span) + 1) * span)
    }

    /// Moves this time back by `span`, to follow a clock that was set back.
    pub fn rewind(&mut self, span: Duration) {
        *self = *self - span;
    }
}

impl From<Timestamp> for Time {
    fn from(stamp: Timestamp) -> Self {
        Self::from_millis(stamp.as_millisecond())
    }
}

impl From<Time> for Timestamp {
    fn from(time: Time) -> Self {
        time.0
    }
}

impl From<i64> for Time {
    fn from(millis: i64) -> Self {
        Self::from_millis(millis)
    }
}

impl From<Time> for i64 {
    fn from(time: Time) -> Self {
        time.millis()
    }
}

fn whole_millis(span: Duration) -> i64 {
    span.as_millis().try_into().unwrap_or(i64::MAX)
}

impl Add<Duration> for Time {
    type Output = Self;
    fn add(self, span: Duration) -> Self {
        Self::from_millis(self.millis().saturating_add(whole_millis(span)))
    }
}

impl Sub<Duration> for Time {
    type Output = Self;
    fn sub(self, span: Duration) -> Self {
        Self::from_millis(self.millis().saturating_sub(whole_millis(span)))
    }
}

/// RFC 3339, in UTC.
impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

pub const fn seconds(count: u64) -> Duration {
    Duration::from_secs(count)
}

pub const fn minutes(count: u64) -> Duration {
    seconds(count * 60)
}

/// Home Assistant's brightness (1 to 255) for a percentage.
pub fn brightness_of(percent: f64) -> u8 {
    (percent * 255.0 / 100.0).round().clamp(1.0, 255.0) as u8
}

/// The percentage for a Home Assistant brightness. At least 1, since a lit lamp is never at 0%.
pub fn percent_of(brightness: u8) -> f64 {
    (f64::from(brightness) * 100.0 / 255.0).round().max(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tenths_add_up_exactly() {
        assert_eq!((0..10).map(|_| Watts::new(0.1)).sum::<Watts>(), Watts::whole(1));
    }

    #[test]
    fn fahrenheit_survives_the_round_trip() {
        for degrees in (40..100).map(f64::from) {
            assert_eq!(Scale::Fahrenheit.show(Scale::Fahrenheit.read(degrees)), degrees);
        }
    }

    #[test]
    fn every_percentage_survives_the_round_trip() {
        for percent in (1..=100).map(f64::from) {
            assert_eq!(percent_of(brightness_of(percent)), percent);
        }
    }
}
