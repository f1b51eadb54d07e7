//! What makes one draft better than another.

use std::cmp::Ordering;

use super::battery::Dispatch;
use super::draft::Draft;

/// Watt-hours that make no difference.
const SAME_ENERGY: f64 = 1e-4;

/// The weightiest field comes first.
pub struct Score {
    /// Watt-hours above the limit. They count only where runs may rely on the battery to keep it.
    overload: f64,
    /// The watt-hours that each run lacks, by deadline.
    missing: Vec<f64>,
    broken_times: usize,
    pub money: f64,
    /// The runs' kWh, each times its slot's number.
    lateness: f64,
}

impl Score {
    pub fn of(draft: &Draft, dispatch: &Dispatch, by_deadline: &[usize]) -> Self {
        let uses = draft.placements.iter().flat_map(|placement| &placement.uses);
        Self {
            overload: if draft.battery_support() > 0.0 { draft.overload(dispatch) } else { 0.0 },
            missing: by_deadline.iter().map(|&run| draft.placements[run].missing).collect(),
            broken_times: draft.placements.iter().filter(|placement| placement.breaks_times).count(),
            money: draft.money(dispatch),
            lateness: uses.map(|used| used.watt_hours() * draft.origins[used.slot] as f64).sum::<f64>() / 1000.0,
        }
    }

    pub fn overloads_more_than(&self, other: &Self) -> bool {
        self.overload > other.overload + SAME_ENERGY
    }

    pub fn is_better_than(&self, other: &Self) -> bool {
        let compare = |a: f64, b: f64, tie: f64| if (a - b).abs() <= tie { Ordering::Equal } else { a.total_cmp(&b) };
        let missing = self.missing.iter().zip(&other.missing).map(|(&a, &b)| compare(a, b, SAME_ENERGY));
        compare(self.overload, other.overload, SAME_ENERGY)
            .then(missing.fold(Ordering::Equal, Ordering::then))
            .then(self.broken_times.cmp(&other.broken_times))
            .then(compare(self.money, other.money, 1e-9))
            .then(compare(self.lateness, other.lateness, 1e-6))
            .is_lt()
    }
}
