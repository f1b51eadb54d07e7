//! A plan in the making: where each run is, and the load that this puts on each slot.
//!
//! The draft can cut a slot into pieces, so that parts of it lie one after the other. Its slots are these pieces.

use std::borrow::Cow;
use std::ops::Range;

use super::battery::{Dispatch, dispatch};
use super::budget::Budget;
use super::curve::Curve;
use super::offer::Offer;
use super::placement::{Placement, place};
use super::problem::{Day, Schedule, Slot, TINY, Use};

pub struct Draft<'a> {
    pub day: &'a Day,
    pub slots: Vec<Slot>,
    pub placements: Vec<Placement>,
    /// For each piece, the day's slot that it belongs to.
    pub origins: Vec<usize>,
    /// For each of the day's slots its first piece, and then the number of pieces.
    first_pieces: Vec<usize>,
    /// When each piece starts, and when the last ends.
    edges: Vec<f64>,
    /// The import without the battery: on average, and if every part took its whole piece.
    net_watts: Vec<f64>,
    peak_watts: Vec<f64>,
}

impl<'a> Draft<'a> {
    pub fn new(day: &'a Day) -> Self {
        Self::of_pieces(day, day.slots.clone(), (0..day.slots.len()).collect())
    }

    fn of_pieces(day: &'a Day, slots: Vec<Slot>, origins: Vec<usize>) -> Self {
        let mut first_pieces = vec![slots.len(); day.slots.len() + 1];
        for (piece, &origin) in origins.iter().enumerate().rev() {
            first_pieces[origin] = piece;
        }
        let mut edges = vec![0.0; slots.len() + 1];
        for (piece, slot) in slots.iter().enumerate() {
            edges[piece + 1] = edges[piece] + slot.hours;
        }
        let net_watts: Vec<f64> = slots.iter().map(Slot::net_watts).collect();
        let placements = vec![Placement::default(); day.runs.len()];
        Self { day, slots, placements, origins, first_pieces, edges, peak_watts: net_watts.clone(), net_watts }
    }

    /// The pieces of some of the day's slots.
    fn pieces(&self, slots: Range<usize>) -> Range<usize> {
        let end = slots.end.min(self.day.slots.len());
        self.first_pieces[slots.start.min(end)]..self.first_pieces[end]
    }

    pub fn window(&self, run: usize) -> Range<usize> {
        self.pieces(self.day.runs[run].window.clone())
    }

    /// Puts a run somewhere else, and returns where it was.
    pub fn replace(&mut self, run: usize, placement: Placement) -> Placement {
        let before = std::mem::replace(&mut self.placements[run], placement);
        for (uses, sign) in [(&before.uses, -1.0), (&self.placements[run].uses, 1.0)] {
            for used in uses {
                self.net_watts[used.slot] += sign * used.watts * (used.hours() / self.slots[used.slot].hours);
                self.peak_watts[used.slot] += sign * used.watts;
            }
        }
        before
    }

    /// The watts by which runs may pass the limit while the battery makes up for it. A live plan never relies on that.
    pub fn battery_support(&self) -> f64 {
        self.day.battery.as_ref().filter(|_| !self.day.uses_parts).map_or(0.0, |battery| battery.watts)
    }

    /// Each piece's curve, with these values of stored energy.
    pub fn curves(&self, values: &[f64]) -> Vec<Curve> {
        let Some(battery) = &self.day.battery else { return self.slots.iter().map(Curve::without_battery).collect() };
        self.slots.iter().zip(values).map(|(slot, &value)| Curve::with_battery(slot, battery, value)).collect()
    }

    /// Adds to a run's prices what the `waiting` runs lose if it takes their room or their surplus. Each of those comes
    /// with the price that it would pay elsewhere.
    pub fn with_tolls<'c>(
        &self,
        index: usize,
        curves: &'c [Curve],
        waiting: &[(usize, f64)],
        support: f64,
        budget: &mut Budget,
    ) -> Cow<'c, [Curve]> {
        let (run, window, mut tolled) = (&self.day.runs[index], self.window(index), Cow::Borrowed(curves));
        for &(other, worth) in waiting {
            let (other, shared) = (&self.day.runs[other], self.window(other));
            let shared = window.start.max(shared.start)..window.end.min(shared.end);
            budget.spend(shared.len());
            for piece in shared {
                let room = self.slots[piece].limit_watts + support - self.peak_watts[piece];
                let gain_beside = |taken: f64| {
                    let gain = |watts: f64| worth * watts - curves[piece].cost(self.net_watts[piece] + taken, watts);
                    let most = if taken > 0.0 && other.load == run.load { 0.0 } else { other.most_watts(room - taken) };
                    if most > other.min_watts { gain(most).max(gain(other.min_watts)) } else { gain(most) }.max(0.0)
                };
                let (gain, watts) = (gain_beside(0.0), run.most_watts(room));
                if gain > 0.0 && watts > 0.0 {
                    tolled.to_mut()[piece].add_price((gain - gain_beside(watts)) / watts);
                }
            }
        }
        tolled
    }

    /// Places a run that is not in the draft. It may pass the limit by `support`.
    pub fn place(&mut self, index: usize, curves: &[Curve], support: f64, budget: &mut Budget) {
        let (run, window) = (&self.day.runs[index], self.window(index));
        let most = |(slot, peak): (&Slot, &f64)| {
            if slot.hours > 0.0 { run.most_watts(slot.limit_watts + support - peak) } else { 0.0 }
        };
        let slots = &self.slots[window.clone()];
        let mut most_watts: Vec<f64> = slots.iter().zip(&self.peak_watts[window.clone()]).map(most).collect();
        let same_load = self.day.runs.iter().zip(&self.placements).filter(|(other, _)| other.load == run.load);
        let taken = same_load.flat_map(|(_, placement)| &placement.uses).map(|used| self.origins[used.slot]);
        for slot in taken.chain(run.closed.iter().copied()).filter(|slot| run.window.contains(slot)) {
            self.pieces(slot..slot + 1).for_each(|piece| most_watts[piece - window.start] = 0.0);
        }
        let offer = Offer {
            run,
            uses_parts: self.day.uses_parts,
            slots,
            edges: &self.edges[window.start..=window.end],
            curves: &curves[window.clone()],
            net_watts: &self.net_watts[window.clone()],
            most_watts,
        };
        let mut placement = place(&offer, budget);
        placement.uses.iter_mut().for_each(|used| used.slot += window.start);
        self.replace(index, placement);
    }

    pub fn dispatch(&self, budget: &mut Budget) -> Dispatch {
        budget.spend(self.slots.len() * if self.day.battery.is_some() { 5 } else { 1 });
        match &self.day.battery {
            Some(battery) => dispatch(battery, &self.slots, &self.net_watts),
            None => Dispatch::idle(self.slots.len()),
        }
    }

    pub fn money(&self, dispatch: &Dispatch) -> f64 {
        dispatch.money(&self.slots, &self.net_watts)
    }

    /// The watt-hours that are imported above the limit.
    pub fn overload(&self, dispatch: &Dispatch) -> f64 {
        let slots = self.slots.iter().zip(&self.net_watts).zip(&dispatch.watts);
        slots.map(|((slot, net), battery)| (net - battery - slot.limit_watts).max(0.0) * slot.hours).sum()
    }

    /// Cuts the pieces where a part keeps another run out. Returns whether there were any.
    pub fn cut_contested(&mut self, budget: &mut Budget) -> bool {
        let is_cut = self.day.uses_parts
            && self.cut(|draft, index, piece| {
                let room = draft.slots[piece].limit_watts - draft.peak_watts[piece];
                let mut others = draft.day.runs.iter().enumerate().filter(|&(other, _)| other != index);
                others.any(|(_, run)| run.watts > room && run.window.contains(&draft.origins[piece]))
            });
        budget.spend(if is_cut { 4 * self.slots.len() } else { 0 });
        is_cut
    }

    /// Cuts pieces at the ends of the parts that `is_wanted` picks by run and piece.
    fn cut(&mut self, is_wanted: impl Fn(&Self, usize, usize) -> bool) -> bool {
        let mut cuts = Vec::new();
        for (run, placement) in self.placements.iter().enumerate() {
            for used in &placement.uses {
                let inner = [used.from, used.to].into_iter();
                let inner = inner.filter(|&at| at > TINY && at < self.slots[used.slot].hours - TINY);
                cuts.extend(inner.filter(|_| is_wanted(self, run, used.slot)).map(|at| (used.slot, at)));
            }
        }
        if cuts.is_empty() {
            return false;
        }
        cuts.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        cuts.dedup_by(|later, earlier| later.0 == earlier.0 && later.1 - earlier.1 <= TINY);

        let mut cuts = cuts.into_iter().peekable();
        let (mut slots, mut origins, mut offsets, mut firsts) = (Vec::new(), Vec::new(), Vec::new(), vec![0]);
        for (piece, slot) in self.slots.iter().enumerate() {
            let mut from = 0.0;
            let inner = std::iter::from_fn(|| cuts.next_if(|cut| cut.0 == piece).map(|cut| cut.1));
            for to in inner.chain([slot.hours]) {
                slots.push(Slot { hours: to - from, ..*slot });
                origins.push(self.origins[piece]);
                offsets.push(std::mem::replace(&mut from, to));
            }
            firsts.push(slots.len());
        }
        let before = std::mem::replace(self, Self::of_pieces(self.day, slots, origins));
        for (run, placement) in before.placements.into_iter().enumerate() {
            let mut uses = Vec::with_capacity(placement.uses.len() + 2);
            for used in &placement.uses {
                let pieces = (firsts[used.slot]..firsts[used.slot + 1]).map(|slot| {
                    let to = (used.to - offsets[slot]).min(self.slots[slot].hours);
                    Use { slot, from: (used.from - offsets[slot]).max(0.0), to, watts: used.watts }
                });
                uses.extend(pieces.filter(|piece| piece.hours() > 1e-12));
            }
            self.replace(run, Placement { uses, ..placement });
        }
        true
    }

    /// Plans the battery and counts the money with every part in a piece of its own, and joins the pieces again.
    pub fn finish(mut self) -> Schedule {
        self.cut(|_, _, _| true);
        let dispatch = self.dispatch(&mut Budget::of(self.day));
        let mut battery_watts = vec![0.0; self.day.slots.len()];
        for ((piece, &origin), watts) in self.slots.iter().zip(&self.origins).zip(&dispatch.watts) {
            if *watts != 0.0 {
                battery_watts[origin] += watts * (piece.hours / self.day.slots[origin].hours);
            }
        }
        let runs = self.placements.iter().map(|placement| self.joined(&placement.uses)).collect();
        Schedule { runs, battery_watts, money: self.money(&dispatch) }
    }

    fn joined(&self, pieces: &[Use]) -> Vec<Use> {
        let mut uses: Vec<Use> = Vec::with_capacity(pieces.len());
        for piece in pieces {
            let slot = self.origins[piece.slot];
            let offset: f64 = self.slots[self.first_pieces[slot]..piece.slot].iter().map(|piece| piece.hours).sum();
            let (from, to, hours) = (offset + piece.from, offset + piece.to, self.day.slots[slot].hours);
            let to = if hours - to < 1e-12 { hours } else { to };
            match uses.last_mut() {
                Some(last) if last.slot == slot && last.watts == piece.watts && from - last.to <= TINY => last.to = to,
                _ => uses.push(Use { slot, from, to, watts: piece.watts }),
            }
        }
        uses
    }
}
