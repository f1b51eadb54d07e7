//! A run's cheapest slots, with no regard for `min_on` and `min_off`.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::offer::Offer;
use super::problem::{TINY, Use, price_rank};

pub struct Fill {
    pub uses: Vec<Use>,
    /// The price of the last kWh.
    pub marginal_price: f64,
}

/// The cheapest rise from `watts`, and of equally cheap ones the highest: its price's rank, and the watts after it.
fn next_rise(offer: &Offer, slot: usize, watts: f64) -> (i64, f64) {
    let most = offer.most_watts[slot];
    let paid = if watts > 0.0 { offer.cost_per_hour(slot, watts) } else { 0.0 };
    let rank = |level: f64| price_rank((offer.cost_per_hour(slot, level) - paid) / (level - watts));
    let mut best = (rank(most), most);
    if offer.modulates() {
        for level in offer.lower_levels(slot, watts) {
            best = Some((rank(level), level)).filter(|lower| lower.0 < best.0).unwrap_or(best);
        }
    }
    best
}

/// Raises the `slots`' watts, cheapest and then earliest first, until `missing` watt-hours are found. Returns the last
/// rise's price, and the slot and watt-hours of a start that would give too much.
fn raise(
    offer: &Offer,
    slots: impl Iterator<Item = usize>,
    watts: &mut [f64],
    mut missing: f64,
) -> (f64, Option<(usize, f64)>) {
    let (mut rises, mut levels) = (Vec::with_capacity(watts.len()), vec![0.0; watts.len()]);
    // The rank and the slot are one number, which is much quicker to compare.
    let key = |rank: i64, slot: usize| Reverse(i128::from(rank) << 64 | slot as i128);
    for slot in slots.filter(|&slot| watts[slot] < offer.most_watts[slot]) {
        let rank;
        (rank, levels[slot]) = next_rise(offer, slot, watts[slot]);
        rises.push(key(rank, slot));
    }
    let (mut rises, mut price) = (BinaryHeap::from(rises), 0.0);
    while missing > offer.tolerance()
        && let Some(Reverse(rise)) = rises.pop()
    {
        let slot = rise as u64 as usize;
        let (level, before, hours) = (levels[slot], watts[slot], offer.slots[slot].hours);
        let gain = (level - before) * hours;
        price = (rise >> 64) as i64 as f64 / 1e9;
        watts[slot] = level;
        if gain > missing + offer.tolerance() {
            if before == 0.0 {
                return (price, Some((slot, missing)));
            }
            watts[slot] = before + missing / hours;
            break;
        }
        missing -= gain;
        if level < offer.most_watts[slot] {
            let rank;
            (rank, levels[slot]) = next_rise(offer, slot, level);
            rises.push(key(rank, slot));
        }
    }
    (price, None)
}

fn whole_slots(offer: &Offer, watts: &[f64]) -> Vec<Use> {
    (0..watts.len()).filter(|&slot| watts[slot] > 0.0).map(|slot| offer.whole(slot, watts[slot])).collect()
}

pub fn cheapest(offer: &Offer) -> Fill {
    let mut watts = vec![0.0; offer.slots.len()];
    let (marginal_price, remainder) = raise(offer, 0..watts.len(), &mut watts, offer.need());
    let mut uses = whole_slots(offer, &watts);
    if let Some((slot, rest)) = remainder {
        if !offer.uses_parts {
            return Fill { uses: without_parts(offer, &uses, slot), marginal_price };
        }
        let follows_on = if slot == 0 { offer.run.is_on } else { watts[slot - 1] > 0.0 };
        let leads_on = watts.get(slot + 1).is_some_and(|&next| next > 0.0);
        if let Some(part) = uses.iter_mut().find(|used| used.slot == slot) {
            if leads_on && !follows_on {
                part.from = part.to - rest / part.watts;
            } else {
                part.to = rest / part.watts;
            }
        }
    }
    Fill { uses, marginal_price }
}

/// As much of the need as all of these slots can give together, unless their least is too much.
fn spread(offer: &Offer, slots: &[usize]) -> Option<Vec<Use>> {
    let (mut watts, mut missing) = (vec![0.0; offer.slots.len()], offer.need());
    for &slot in slots {
        watts[slot] = offer.least_watts().max(TINY);
        missing -= watts[slot] * offer.slots[slot].hours;
    }
    (missing >= -offer.tolerance()).then(|| {
        raise(offer, slots.iter().copied(), &mut watts, missing);
        whole_slots(offer, &watts)
    })
}

/// `uses` give too much, so either all of them give less or the `last` is left out.
fn without_parts(offer: &Offer, uses: &[Use], last: usize) -> Vec<Use> {
    let mut slots: Vec<usize> = uses.iter().map(|used| used.slot).collect();
    let with_last = spread(offer, &slots);
    slots.retain(|&slot| slot != last);
    let met = [spread(offer, &slots), with_last].into_iter().flatten().filter(|uses| offer.is_met_by(uses));
    met.min_by(|a, b| offer.cost(a).total_cmp(&offer.cost(b))).unwrap_or_else(|| {
        // The fewest slots that hold the need have the lowest least.
        let mut slots: Vec<usize> = (0..offer.slots.len()).filter(|&slot| offer.most_watts[slot] > 0.0).collect();
        slots.sort_by(|&a, &b| offer.most_watts[b].total_cmp(&offer.most_watts[a]));
        let mut least = 0.0;
        let mut most = 0.0;
        slots.retain(|&slot| {
            let more = offer.least_watts() * offer.slots[slot].hours;
            let fits = most < offer.need() && least + more <= offer.need() + offer.tolerance();
            if fits {
                least += more;
                most += offer.most_watts[slot] * offer.slots[slot].hours;
            }
            fits
        });
        spread(offer, &slots).unwrap_or_default()
    })
}
