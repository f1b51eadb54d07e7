//! A run's watts in each slot if it is on there, and its cheapest unbroken stretch at those watts.

use std::ops::Range;

use super::offer::Offer;
use super::problem::{Use, price_rank};

pub struct Profile<'a> {
    pub offer: &'a Offer<'a>,
    /// Zero where the run can't be on.
    pub watts: Vec<f64>,
    pub prices: Vec<f64>,
    /// The watt-hours before each slot, and in all.
    pub energy: Vec<f64>,
}

impl<'a> Profile<'a> {
    pub fn new(offer: &'a Offer<'a>, watts: Vec<f64>) -> Self {
        let price = |(slot, &watts): (usize, &f64)| if watts > 0.0 { offer.price(slot, watts) } else { 0.0 };
        let prices = watts.iter().enumerate().map(price).collect();
        let mut energy = vec![0.0; watts.len() + 1];
        for (index, slot) in offer.slots.iter().enumerate() {
            energy[index + 1] = energy[index] + watts[index] * slot.hours;
        }
        Self { offer, watts, prices, energy }
    }

    /// In each slot, the watts that gain the most if a kWh is worth `value`.
    pub fn at_value(offer: &'a Offer<'a>, value: f64) -> Self {
        let best = |slot: usize| {
            let most = offer.most_watts[slot];
            // The last term lets the highest watts win a tie despite rounding errors.
            let loss = |watts: f64| {
                price_rank((offer.cost_per_hour(slot, watts) - value * watts) / most - 1e-8 * watts / most)
            };
            let levels = std::iter::once(most).chain(offer.lower_levels(slot, 0.0));
            levels.min_by_key(|&watts| loss(watts)).unwrap_or(most)
        };
        Self::new(offer, (0..offer.slots.len()).map(best).collect())
    }

    /// The longest ranges of open slots.
    pub fn spans(&self) -> impl Iterator<Item = Range<usize>> {
        let mut end = 0;
        self.watts.chunk_by(|a, b| (*a > 0.0) == (*b > 0.0)).filter_map(move |chunk| {
            end += chunk.len();
            (chunk[0] > 0.0).then_some(end - chunk.len()..end)
        })
    }

    pub fn whole(&self, slots: Range<usize>) -> impl Iterator<Item = Use> {
        slots.map(|slot| self.offer.whole(slot, self.watts[slot]))
    }

    /// The run in every open moment of `slots`, from where `energy` is `start` until it has its need.
    pub fn running_from(&self, slots: Range<usize>, start: f64) -> Vec<Use> {
        let (end, tolerance) = (start + self.offer.need(), self.offer.tolerance());
        let mut uses = Vec::new();
        for mut used in self.whole(slots) {
            let (before, after) = (self.energy[used.slot], self.energy[used.slot + 1]);
            if before >= end - tolerance || (after > end + tolerance && !self.offer.uses_parts) {
                break;
            }
            if after > start + tolerance && used.watts > 0.0 {
                if before < start - tolerance {
                    used.from = (start - before) / used.watts;
                }
                if after > end + tolerance {
                    used.to = (end - before) / used.watts;
                }
                uses.push(used);
            }
        }
        uses
    }

    /// The earliest of the cheapest single stretches. One of its ends is at a slot's edge, as the cost is linear between.
    pub fn unbroken(&self) -> Option<Vec<Use>> {
        let (offer, energy) = (self.offer, &self.energy);
        let (need, tolerance) = (offer.need(), offer.tolerance());
        let mut best: Option<(f64, Range<usize>, f64)> = None;
        for span in self.spans().filter(|span| energy[span.end] - energy[span.start] >= need - tolerance) {
            let (mut first, mut last, mut start, mut cost) = (span.start, span.start, energy[span.start], 0.0);
            while last < span.end && energy[last + 1] <= start + need + tolerance {
                cost += (energy[last + 1] - energy[last]) * self.prices[last];
                last += 1;
            }
            cost += self.prices.get(last).map_or(0.0, |price| (start + need - energy[last]) * price);
            loop {
                let is_whole = start - energy[first] <= tolerance && start + need - energy[last] <= tolerance;
                let is_cheaper = best.as_ref().is_none_or(|best| cost < best.0 - need * 1e-9);
                if is_cheaper && (offer.uses_parts || is_whole) {
                    best = Some((cost, first..span.end, start));
                }
                if last >= span.end || first >= span.end {
                    break;
                }
                let (to_first, to_last) = (energy[first + 1] - start, energy[last + 1] - start - need);
                let step = to_first.min(to_last);
                cost += step * (self.prices[last] - self.prices[first]);
                start += step;
                first += usize::from(to_first <= step + tolerance);
                last += usize::from(to_last <= step + tolerance || !step.is_finite());
            }
        }
        best.map(|(_, slots, start)| self.running_from(slots, start))
    }
}
