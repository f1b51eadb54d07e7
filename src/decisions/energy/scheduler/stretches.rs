//! Several stretches that keep `min_on` and `min_off`.
//!
//! A dynamic program over slots and energy picks stretches of whole slots. Where slots may be used in part, these may
//! give too much, and are then trimmed. A plan's *loss* is its cost less its energy at the marginal price. It makes
//! nearby amounts of energy comparable, and it rules out most paths early.

use std::collections::VecDeque;
use std::ops::Range;

use super::budget::Budget;
use super::problem::{TINY, Use};
use super::profile::Profile;
use super::trim::trim;

/// How many amounts of energy the program tells apart, with and without parts of slots.
const AMOUNTS_WITH_PARTS: f64 = 16.0;
const MOST_AMOUNTS: f64 = 1000.0;

/// A way to some energy at a slot's edge.
#[derive(Clone, Copy, Default)]
struct Path {
    loss: f64,
    energy: f64,
    /// What is left of its energy if every stretch is trimmed to `min_on`.
    least: f64,
    /// Its last stretch's first slot.
    start: u32,
    /// The number of the stretch before that, from one.
    earlier: u32,
}

/// The best path to each amount of energy.
struct Paths {
    list: Vec<Path>,
    /// For each amount, its path's number in the list, from one.
    numbers: Vec<u16>,
    per_watt_hour: f64,
    /// No path in the list has less.
    least_loss: f64,
}

impl Paths {
    fn new(amounts: usize, per_watt_hour: f64) -> Self {
        Self { list: Vec::with_capacity(amounts), numbers: vec![0; amounts], per_watt_hour, least_loss: f64::INFINITY }
    }

    fn amount(&self, path: &Path) -> usize {
        ((path.energy * self.per_watt_hour + 1e-6) as u32 as usize).min(self.numbers.len() - 1)
    }

    /// Whether the path's loss is below the known one's by more than `tie`.
    fn would_take(&self, path: &Path, tie: f64) -> bool {
        let index = usize::from(self.numbers[self.amount(path)]).wrapping_sub(1);
        self.list.get(index).is_none_or(|known| path.loss < known.loss - tie)
    }

    fn offer(&mut self, path: Path, tie: f64) {
        let amount = self.amount(&path);
        self.least_loss = self.least_loss.min(path.loss);
        match self.list.get_mut(usize::from(self.numbers[amount]).wrapping_sub(1)) {
            Some(known) if path.loss < known.loss - tie => *known = path,
            Some(_) => {}
            None => {
                self.list.push(path);
                self.numbers[amount] = self.list.len() as u16;
            }
        }
    }

    /// Moves all paths to `into`.
    fn take(&mut self, into: &mut Vec<Path>) {
        for index in 0..self.list.len() {
            let amount = self.amount(&self.list[index]);
            self.numbers[amount] = 0;
        }
        into.clear();
        std::mem::swap(&mut self.list, into);
    }
}

/// For each edge, the first later one that is at least `hours` away. It is past the last edge if there is none.
fn edges_after(edges: &[f64], hours: f64) -> Vec<usize> {
    let mut later = 0;
    let next = |(edge, time): (usize, &f64)| {
        while later <= edge || edges.get(later).is_some_and(|later| later - time < hours - TINY) {
            later += 1;
        }
        later
    };
    edges.iter().enumerate().map(next).collect()
}

struct Program<'a> {
    profile: &'a Profile<'a>,
    /// For each edge: the loss of all slots before it, and the least loss that those after it can add.
    loss: Vec<f64>,
    least_after: Vec<f64>,
    /// For each edge: where a stretch that starts there has had its `min_on`, if it can, and where a pause has ended.
    after_on: Vec<usize>,
    after_off: Vec<usize>,
    amounts: usize,
    per_watt_hour: f64,
}

/// The cheapest stretches, or nearly so if slots differ in energy.
pub fn cheapest(profile: &Profile, marginal_price: f64, budget: &mut Budget) -> Option<Vec<Use>> {
    let program = Program::new(profile, marginal_price);
    budget.spend(2 * profile.watts.len());
    // A tight bound is quick, and what it finds is as good as with none.
    let least = program.least_after[0];
    let bounds = [least - 0.25 * least, least - 1.5 * least, f64::INFINITY];
    let stretches = bounds.into_iter().find_map(|bound| program.solve(bound, budget))?;
    trim(profile, stretches.into_iter().map(|slots| profile.whole(slots).collect()).collect())
}

impl<'a> Program<'a> {
    fn new(profile: &'a Profile<'a>, marginal_price: f64) -> Self {
        let (offer, energy, count) = (profile.offer, &profile.energy, profile.watts.len());
        let (mut loss, mut least_after) = (vec![0.0; count + 1], vec![0.0; count + 1]);
        for slot in 0..count {
            loss[slot + 1] = loss[slot] + (profile.prices[slot] - marginal_price) * (energy[slot + 1] - energy[slot]);
        }
        let mut after_on = edges_after(offer.edges, offer.run.min_on);
        let (mut open_until, mut smallest) = (count, offer.need());
        for slot in (0..count).rev() {
            least_after[slot] = least_after[slot + 1] + (loss[slot + 1] - loss[slot]).min(0.0);
            if profile.watts[slot] > 0.0 {
                smallest = smallest.min(energy[slot + 1] - energy[slot]);
            } else {
                open_until = slot;
            }
            if after_on[slot] > open_until {
                after_on[slot] = usize::MAX;
            }
        }
        let most = if offer.uses_parts { AMOUNTS_WITH_PARTS } else { MOST_AMOUNTS };
        let per_watt_hour = 1.0 / smallest.max(offer.need() / most);
        let amounts = (offer.need() * per_watt_hour).min(most) as usize + 1;
        let after_off = edges_after(offer.edges, offer.run.min_off);
        Self { profile, loss, least_after, after_on, after_off, amounts, per_watt_hour }
    }

    /// The stretches with the least loss, if that is within `bound`. Of equal ones, those that end first.
    fn solve(&self, bound: f64, budget: &mut Budget) -> Option<Vec<Range<usize>>> {
        let Profile { offer, energy, watts, .. } = self.profile;
        let (need, tolerance, tie) = (offer.need(), offer.tolerance(), offer.need() * 1e-9);
        // Paths whose stretch has had its `min_on`, and paths that are free to start one.
        let [mut on, mut off] = [(); 2].map(|()| Paths::new(self.amounts, self.per_watt_hour));
        // Paths that join those at a later edge.
        let (mut starting, mut pausing) = (VecDeque::<(usize, Path)>::new(), VecDeque::<(usize, Path)>::new());
        let mut ended: Vec<(Range<usize>, u32)> = Vec::new();
        let (mut best, mut bound, mut now) = (None, bound + tie, Vec::with_capacity(self.amounts));
        if offer.run.is_on { &mut on } else { &mut off }.offer(Path::default(), 0.0);

        for edge in 0..watts.len() {
            while let Some((_, path)) = starting.pop_front_if(|(at, _)| *at == edge) {
                on.offer(path, tie);
            }
            while let Some((_, path)) = pausing.pop_front_if(|(at, _)| *at == edge) {
                off.offer(path, tie);
            }
            // A path that runs on until `to`, unless it is complete or hopeless there.
            let mut extend = |path: Path, to: usize, bound: &mut f64| {
                let loss = path.loss + self.loss[to] - self.loss[edge];
                let path = Path { loss, energy: path.energy + energy[to] - energy[edge], ..path };
                if path.energy < need - tolerance {
                    return (loss + self.least_after[to] < *bound).then_some(path);
                }
                if loss < *bound && (offer.uses_parts || path.energy <= need + tolerance) {
                    (best, *bound) = (Some((path.start as usize..to, path.earlier)), loss - tie);
                }
                None
            };
            on.take(&mut now);
            budget.spend(1 + now.len());
            for &path in &now {
                if watts[edge] > 0.0
                    && let Some(longer) = extend(path, edge + 1, &mut bound)
                {
                    on.offer(longer, tie);
                }
                let to = self.after_off[edge];
                if to < watts.len() && path.loss + self.least_after[to] < bound && off.would_take(&path, tie) {
                    ended.push((path.start as usize..edge, path.earlier));
                    pausing.push_back((to, Path { earlier: ended.len() as u32, ..path }));
                }
            }
            let to = self.after_on[edge];
            if to <= watts.len() && off.least_loss + self.loss[to] - self.loss[edge] + self.least_after[to] < bound {
                budget.spend(off.list.len());
                let least = offer.run.min_on * watts[edge];
                for path in off.list.iter().filter(|path| path.least + least <= need + tolerance) {
                    let started = Path { start: edge as u32, least: path.least + least, ..*path };
                    starting.extend(extend(started, to, &mut bound).map(|path| (to, path)));
                }
            }
        }
        let earlier = |(_, earlier): &(Range<usize>, u32)| Some(ended[earlier.checked_sub(1)? as usize].clone());
        let mut stretches: Vec<_> = std::iter::successors(Some(best?), earlier).map(|(slots, _)| slots).collect();
        stretches.reverse();
        Some(stretches)
    }
}

/// The earliest stretches that keep the times, for a need that takes nearly all of the open slots.
pub fn earliest(profile: &Profile) -> Option<Vec<Use>> {
    let offer = profile.offer;
    let (run, edges) = (offer.run, offer.edges);
    let mut free_from = if run.is_on { edges[0] + run.min_off } else { edges[0] };
    let (mut stretches, mut energy) = (Vec::new(), 0.0);
    for span in profile.spans() {
        let continues = run.is_on && span.start == 0;
        let start = if continues { edges[0] } else { free_from.max(edges[span.start]) };
        if energy < offer.need() - offer.tolerance() && (continues || edges[span.end] - start >= run.min_on - TINY) {
            free_from = edges[span.end] + run.min_off;
            let uses = profile.whole(span).map(|used| Use { from: (start - edges[used.slot]).max(0.0), ..used });
            let uses: VecDeque<Use> = uses.filter(|used| used.hours() > TINY).collect();
            energy += uses.iter().map(Use::watt_hours).sum::<f64>();
            stretches.push(uses);
        }
    }
    trim(profile, stretches)
}
