//! Several stretches that keep `min_on` and `min_off`.
//!
//! A dynamic program over slots and energy picks stretches of whole slots. Where slots may be used in part, these may
//! give too much, and their dearest ends are then trimmed.

use std::collections::VecDeque;
use std::ops::Range;

use super::problem::{TINY, Use, price_rank};
use super::profile::Profile;

/// How many amounts of energy the program tells apart, with and without parts of slots.
const AMOUNTS_WITH_PARTS: f64 = 24.0;
const MOST_AMOUNTS: f64 = 1000.0;

/// The best way found to an amount of energy at a slot's edge.
#[derive(Clone, Copy)]
struct Path {
    /// Its cost, less its energy at the marginal price, so that nearby amounts can be compared.
    loss: f64,
    energy: f64,
    /// What is left of its energy if every stretch is trimmed to `min_on`.
    least: f32,
    /// Its last stretch's first slot, and the index of the stretch before that.
    start: u32,
    earlier: u32,
}

const NONE: u32 = u32::MAX;
const NO_PATH: Path = Path { loss: f64::INFINITY, energy: 0.0, least: 0.0, start: 0, earlier: NONE };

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

/// The cheapest stretches, or nearly so if slots differ in energy. Adds the steps that it takes to `steps`.
pub fn cheapest(profile: &Profile, marginal_price: f64, steps: &mut usize) -> Option<Vec<Use>> {
    let (offer, energy, count) = (profile.offer, &profile.energy, profile.watts.len());
    let (run, need, tolerance) = (offer.run, offer.need(), offer.tolerance());
    let amounts = if offer.uses_parts { AMOUNTS_WITH_PARTS } else { MOST_AMOUNTS };
    let smallest = energy.windows(2).map(|pair| pair[1] - pair[0]).filter(|&gain| gain > 0.0).fold(need, f64::min);
    let per_watt_hour = 1.0 / smallest.max(need / amounts);
    let amount = |energy: f64| (energy * per_watt_hour + 1e-6) as u32 as usize;
    let width = amount(need).min(amounts as usize) + 1;
    *steps += count * width / 2;

    let (mut loss, mut closed) = (vec![0.0; count + 1], vec![0; count + 1]);
    for slot in 0..count {
        loss[slot + 1] = loss[slot] + (profile.prices[slot] - marginal_price) * (energy[slot + 1] - energy[slot]);
        closed[slot + 1] = closed[slot] + usize::from(profile.watts[slot] <= 0.0);
    }
    let (after_on, after_off) = (edges_after(offer.edges, run.min_on), edges_after(offer.edges, run.min_off));
    // A row for each edge that can be reached in one jump, used in rotation.
    let reach = (0..=count).flat_map(|edge| [after_on[edge], after_off[edge]].map(|to| to.min(count + 1) - edge));
    let rows = (reach.max()? + 1).next_power_of_two();
    let row = |edge: usize| (edge & (rows - 1)) * width;
    // Paths whose stretch has had its `min_on`, paths whose pause ends at the edge, and paths that are free to start.
    let (mut on, mut paused, mut off) =
        (vec![NO_PATH; rows * width], vec![NO_PATH; rows * width], vec![NO_PATH; width]);
    let mut ended: Vec<(Range<usize>, u32)> = Vec::new();
    let (mut best, mut best_end, tie) = (NO_PATH, 0, need * 1e-9);
    *(if run.is_on { &mut on[0] } else { &mut off[0] }) = Path { loss: 0.0, ..NO_PATH };

    for edge in 0..count {
        let mut extend = |on: &mut [Path], path: Path, to: usize, margin: f64| {
            let path = Path {
                loss: path.loss + loss[to] - loss[edge],
                energy: path.energy + energy[to] - energy[edge],
                ..path
            };
            if path.energy < need - tolerance {
                let known = &mut on[row(to) + amount(path.energy).min(width - 1)];
                if path.loss < known.loss + margin {
                    *known = path;
                }
            } else if path.loss < best.loss - tie && (offer.uses_parts || path.energy <= need + tolerance) {
                (best, best_end) = (path, to);
            }
        };
        let may_start = closed.get(after_on[edge]) == Some(&closed[edge]);
        let least = (run.min_on * profile.watts[edge]) as f32;
        for (index, free) in off.iter_mut().enumerate() {
            let rested = std::mem::replace(&mut paused[row(edge) + index], NO_PATH);
            if rested.loss < free.loss - tie {
                *free = rested;
            }
            if may_start && free.loss < f64::INFINITY && f64::from(free.least + least) <= need * (1.0 + 1e-5) {
                let started = Path { start: edge as u32, least: free.least + least, ..*free };
                extend(&mut on, started, after_on[edge], -tie);
            }
            let path = std::mem::replace(&mut on[row(edge) + index], NO_PATH);
            if path.loss < f64::INFINITY {
                if profile.watts[edge] > 0.0 {
                    extend(&mut on, path, edge + 1, tie);
                }
                if after_off[edge] < count && path.loss < free.loss.min(paused[row(after_off[edge]) + index].loss) {
                    paused[row(after_off[edge]) + index] = Path { earlier: ended.len() as u32, ..path };
                    ended.push((path.start as usize..edge, path.earlier));
                }
            }
        }
    }
    if best_end == 0 {
        return None;
    }
    let last = (best.start as usize..best_end, best.earlier);
    let chain = std::iter::successors(Some(&last), |(_, earlier)| ended.get(*earlier as usize));
    let mut stretches: Vec<VecDeque<Use>> = chain.map(|(slots, _)| profile.whole(slots.clone()).collect()).collect();
    stretches.reverse();
    trim(profile, stretches)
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

/// Shortens the stretches at their dearest ends, the latest of equals first, until they give just the need.
fn trim(profile: &Profile, mut stretches: Vec<VecDeque<Use>>) -> Option<Vec<Use>> {
    let offer = profile.offer;
    let continues = |stretch: &VecDeque<Use>| offer.run.is_on && stretch.front().is_some_and(|used| used.slot == 0);
    let spare_hours = |stretch: &VecDeque<Use>| {
        stretch.iter().map(Use::hours).sum::<f64>() - if continues(stretch) { 0.0 } else { offer.run.min_on }
    };
    let mut spare: Vec<f64> = stretches.iter().map(spare_hours).collect();
    let mut excess = stretches.iter().flatten().map(Use::watt_hours).sum::<f64>() - offer.need();
    while excess > offer.tolerance() {
        let ends =
            stretches.iter().enumerate().filter(|&(index, _)| spare[index] > 0.0).flat_map(|(index, stretch)| {
                let ends = [(stretch.front().filter(|_| !continues(stretch)), false), (stretch.back(), true)];
                ends.map(|(used, is_back)| Some((price_rank(profile.prices[used?.slot]), is_back, index)))
            });
        let (_, is_back, index) = ends.flatten().max()?;
        let stretch = &mut stretches[index];
        let mut used = if is_back { stretch.pop_back() } else { stretch.pop_front() }?;
        let hours = used.hours().min(spare[index]).min(excess / used.watts);
        let is_left = used.hours() - hours > TINY * 1e-5;
        excess = if hours < excess / used.watts { excess - hours * used.watts } else { 0.0 };
        spare[index] -= hours;
        if is_left && is_back {
            used.to -= hours;
            stretch.push_back(used);
        } else if is_left {
            used.from += hours;
            stretch.push_front(used);
        }
    }
    Some(stretches.into_iter().flatten().collect::<Vec<_>>()).filter(|uses| offer.is_met_by(uses))
}
