//! Reads numbers, fractions and units as amounts.

use super::class::{Role, Roles};
use super::lexicon::{Entry, Numeral, Unit};
use crate::base::units::Scale;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Measure {
    Bare,
    Percent,
    /// In the home's own scale, unless another was named.
    Degrees(Option<Scale>),
    Kelvin,
    Watts,
    Seconds,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Amount {
    pub value: f64,
    pub measure: Measure,
    /// The roles of the word before it: to, by, at.
    pub lead: Roles,
    /// A fraction, so "by half" is half of what there is.
    pub is_share: bool,
}

impl Amount {
    pub fn new(value: f64, measure: Measure) -> Self {
        Self { value, measure, lead: Roles::default(), is_share: false }
    }

    /// The slots that it can fill.
    pub fn slots(&self) -> &'static [&'static str] {
        match self.measure {
            Measure::Bare if (1500.0..=9000.0).contains(&self.value) => &["number", "watts", "kelvin"],
            Measure::Bare => &["number", "degrees", "percent", "watts"],
            Measure::Percent => &["percent"],
            Measure::Degrees(_) => &["degrees"],
            Measure::Kelvin => &["kelvin"],
            Measure::Watts => &["watts"],
            Measure::Seconds => &["duration"],
        }
    }
}

fn measure(unit: Unit) -> (Measure, f64) {
    match unit {
        Unit::Percent => (Measure::Percent, 1.0),
        Unit::Degrees => (Measure::Degrees(None), 1.0),
        Unit::Celsius => (Measure::Degrees(Some(Scale::Celsius)), 1.0),
        Unit::Fahrenheit => (Measure::Degrees(Some(Scale::Fahrenheit)), 1.0),
        Unit::Kelvin => (Measure::Kelvin, 1.0),
        Unit::Watts => (Measure::Watts, 1.0),
        Unit::Kilowatts => (Measure::Watts, 1000.0),
        Unit::Seconds => (Measure::Seconds, 1.0),
        Unit::Minutes => (Measure::Seconds, 60.0),
        Unit::Hours => (Measure::Seconds, 3600.0),
        Unit::QuarterHours => (Measure::Seconds, 900.0),
        Unit::ThreeQuarterHours => (Measure::Seconds, 2700.0),
        Unit::Weeks => (Measure::Seconds, 7.0 * 86_400.0),
        Unit::Days => (Measure::Seconds, 86_400.0),
        Unit::Years => (Measure::Seconds, 365.0 * 86_400.0),
    }
}

/// A sentence's words: the value of each that is a number, and the phrases that start at each, with their ends.
pub struct Amounts<'s, 'p> {
    pub numbers: Vec<Option<f64>>,
    pub phrases: &'s [Vec<(usize, &'p Entry)>],
}

impl Amounts<'_, '_> {
    /// The longest phrase at a word that gives something, with its end.
    fn find<T>(&self, at: usize, gives: impl Fn(&Entry) -> Option<T>) -> Option<(usize, T)> {
        self.phrases.get(at)?.iter().rev().find_map(|(end, entry)| Some((*end, gives(entry)?)))
    }

    fn past(&self, at: usize, roles: &[Role]) -> Option<usize> {
        self.find(at, |entry| entry.roles.any(roles).then_some(())).map(|found| found.0)
    }

    /// The longest amount that starts at a word, with its end.
    pub fn at(&self, at: usize) -> Option<(usize, Amount)> {
        if let Some((end, amount)) = self.past(at, &[Role::Minus]).and_then(|next| self.single(next)) {
            return Some((end, Amount { value: -amount.value, ..amount }));
        }
        let (end, amount) = self.single(at)?;
        // "One hour and thirty minutes" is one duration.
        Some(match self.single(self.past(end, &[Role::And]).unwrap_or(end)) {
            Some((end, more)) if (amount.measure, more.measure) == (Measure::Seconds, Measure::Seconds) => {
                (end, Amount { value: amount.value + more.value, ..amount })
            }
            // So is "1 h 30".
            Some((next, more))
                if (amount.measure, more.measure) == (Measure::Seconds, Measure::Bare)
                    && next == end + 1
                    && amount.value % 3600.0 == 0.0
                    && (5.0..60.0).contains(&more.value) =>
            {
                (next, Amount { value: amount.value + more.value * 60.0, ..amount })
            }
            _ => (end, amount),
        })
    }

    fn single(&self, at: usize) -> Option<(usize, Amount)> {
        let numeral = |at| self.find(at, |entry| entry.numeral);
        let one = self.past(at, &[Role::One]);
        let (mut end, mut value) = match (numeral(at), self.numbers.get(at)?) {
            (Some((end, Numeral::Whole(value))), _) => (end, value),
            (Some((_, Numeral::Fraction(_))), _) => (at, 1.0),
            (_, Some(value)) => (at + 1, *value),
            _ => (one?, 1.0),
        };
        let mut is_share = false;
        match numeral(end) {
            Some((next, Numeral::Fraction(part))) => (end, value, is_share) = (next, value * part, true),
            Some((next, Numeral::Plus(part))) => (end, value) = (next, value + part),
            _ => {}
        }
        // "Half an hour", "a quarter of a degree", "one more degree".
        let between: &[_] = if is_share { &[Role::One, Role::Preposition] } else { &[Role::Further] };
        let gaps = std::iter::successors(Some(end), |&at| self.past(at, between));
        let Some((mut end, unit)) = gaps.take(3).find_map(|at| self.find(at, |entry| entry.unit)) else {
            let share = Amount { is_share, ..Amount::new((value * 100.0).round(), Measure::Percent) };
            let is_article = one == Some(end) && self.past(at, &[Role::Article]).is_some();
            return (!is_article).then(|| (end, if is_share { share } else { Amount::new(value, Measure::Bare) }));
        };
        if let Some((next, Numeral::Plus(part))) = numeral(end) {
            (end, value) = (next, value + part);
        }
        let (measure, factor) = measure(unit);
        Some((end, Amount::new(value * factor, measure)))
    }
}
