//! What the slots of its window offer one run, with the other runs where they are.

use super::curve::Curve;
use super::problem::{Run, Slot, TINY, Use, watt_hours};

/// The price of a smaller rise in watts is lost in rounding errors.
const LEAST_RISE: f64 = 0.01;

/// Slots are counted from the window's start.
pub struct Offer<'a> {
    pub run: &'a Run,
    pub uses_parts: bool,
    pub slots: &'a [Slot],
    /// When each slot starts, and when the last ends.
    pub edges: &'a [f64],
    pub curves: &'a [Curve],
    pub net_watts: &'a [f64],
    /// The most that the run can draw in each slot, or zero.
    pub most_watts: Vec<f64>,
}

impl Offer<'_> {
    /// In watt-hours.
    pub fn need(&self) -> f64 {
        self.run.kwh * 1000.0
    }

    /// The watt-hours by which a sum over the need may be off.
    pub fn tolerance(&self) -> f64 {
        TINY + self.need() * 1e-11
    }

    pub fn is_met_by(&self, uses: &[Use]) -> bool {
        (watt_hours(uses) - self.need()).abs() <= 10.0 * self.tolerance()
    }

    pub fn least_watts(&self) -> f64 {
        self.run.min_watts.max(0.0).min(self.run.watts)
    }

    pub fn modulates(&self) -> bool {
        self.run.min_watts < self.run.watts
    }

    pub fn cost_per_hour(&self, slot: usize, watts: f64) -> f64 {
        self.curves[slot].cost(self.net_watts[slot], watts)
    }

    /// The average price of drawing `watts`.
    pub fn price(&self, slot: usize, watts: f64) -> f64 {
        self.cost_per_hour(slot, watts) / watts
    }

    pub fn cost(&self, uses: &[Use]) -> f64 {
        uses.iter().map(|used| self.cost_per_hour(used.slot, used.watts) * used.hours()).sum()
    }

    pub fn whole(&self, slot: usize, watts: f64) -> Use {
        Use { slot, from: 0.0, to: self.slots[slot].hours, watts }
    }

    /// The watts below a slot's most and `above` these at which its price may change, highest first.
    pub fn lower_levels(&self, slot: usize, above: f64) -> impl Iterator<Item = f64> {
        let (least, most, net) = (self.least_watts(), self.most_watts[slot], self.net_watts[slot]);
        let [low, middle, high] = self.curves[slot].kinks;
        let levels = [high - net, middle - net, low - net, least].into_iter();
        levels.filter(move |&watts| watts >= least && watts > above + LEAST_RISE && watts < most - LEAST_RISE)
    }

    /// Whether no stretch is shorter than `min_on`, and no pause shorter than `min_off`.
    pub fn keeps_times(&self, uses: &[Use]) -> bool {
        let run = self.run;
        // The start and the end of the stretch so far. One that is under way is long enough.
        let mut stretch = run.is_on.then_some((f64::NEG_INFINITY, self.edges[0]));
        let mut is_first = true;
        for used in uses {
            let (from, to) = (self.edges[used.slot] + used.from, self.edges[used.slot] + used.to);
            stretch = match stretch {
                Some((start, end)) if from - end <= TINY => Some((start, to)),
                Some((start, end)) if end - start < run.min_on - TINY || from - end < run.min_off - TINY => {
                    return false;
                }
                _ => {
                    is_first = stretch.is_none();
                    Some((from, to))
                }
            };
        }
        is_first || stretch.is_none_or(|(start, end)| end - start >= run.min_on - TINY)
    }
}
