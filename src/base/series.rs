//! A value that changes from period to period, such as a price or the forecast of solar power.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::base::units::Time;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Period {
    pub start: Time,
    pub end: Time,
    pub value: f64,
}

impl Period {
    /// How long it lies between these times.
    pub fn overlap(&self, start: Time, end: Time) -> Duration {
        self.end.min(end).since(self.start.max(start))
    }
}

/// Periods in order, none of which overlap. There may be gaps between them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Series(Vec<Period>);

impl Series {
    /// Where periods overlap, the one that starts earlier counts. Of those that start together, the first does.
    pub fn new(mut periods: Vec<Period>) -> Self {
        periods.sort_by_key(|period| period.start);
        let mut covered = None;
        periods.retain_mut(|period| {
            period.start = covered.map_or(period.start, |end| period.start.max(end));
            covered = covered.max(Some(period.end));
            period.start < period.end
        });
        Self(periods)
    }

    pub fn periods(&self) -> &[Period] {
        &self.0
    }

    /// The periods that lie at least in part between these times.
    pub fn between(&self, start: Time, end: Time) -> &[Period] {
        let first = self.0.partition_point(|period| period.end <= start);
        &self.0[first..self.0.partition_point(|period| period.start < end).max(first)]
    }

    /// The period that this moment is in.
    pub fn at(&self, time: Time) -> Option<&Period> {
        self.0.get(self.0.partition_point(|period| period.end <= time)).filter(|period| period.start <= time)
    }

    /// The end of the last period.
    pub fn end(&self) -> Option<Time> {
        self.0.last().map(|period| period.end)
    }

    /// The value times the hours between these times, such as watt hours from watts. A gap counts as zero.
    pub fn integral(&self, start: Time, end: Time) -> f64 {
        self.between(start, end).iter().map(|period| period.value * hours(period.overlap(start, end))).sum()
    }
}

pub fn hours(span: Duration) -> f64 {
    span.as_secs_f64() / 3600.0
}

#[cfg(test)]
mod tests {
    use super::*;

    fn series(periods: &[(i64, i64, f64)]) -> Series {
        let period = |&(start, end, value): &(i64, i64, f64)| Period { start: hour(start), end: hour(end), value };
        Series::new(periods.iter().map(period).collect())
    }

    fn hour(count: i64) -> Time {
        Time::at_second(count * 3600)
    }

    #[test]
    fn periods_are_put_in_order_and_cut_where_they_overlap() {
        let joined = series(&[(2, 5, 3.0), (0, 3, 1.0), (0, 1, 2.0), (7, 7, 4.0)]);
        assert_eq!(joined.periods().iter().map(|own| own.value).collect::<Vec<_>>(), [1.0, 3.0]);
        assert_eq!(joined.at(hour(3)), Some(&Period { start: hour(3), end: hour(5), value: 3.0 }));
    }

    #[test]
    fn a_gap_has_no_value() {
        let gapped = series(&[(0, 2, 100.0), (3, 4, 50.0)]);
        assert_eq!((gapped.at(hour(2)), gapped.integral(hour(1), hour(9))), (None, 150.0));
    }
}
