//! One run's best answer to an offer.

use super::budget::Budget;
use super::offer::Offer;
use super::problem::{TINY, Use, watt_hours};
use super::profile::Profile;
use super::{fill, stretches};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Placement {
    pub uses: Vec<Use>,
    /// The watt-hours that it lacks.
    pub missing: f64,
    /// Whether it breaks `min_on` or `min_off` to get its energy.
    pub breaks_times: bool,
    /// What it costs by the offer, and the mean and the highest price of its kWh.
    pub money: f64,
    pub mean_price: f64,
    pub highest_price: f64,
}

impl Placement {
    /// Whether it gives less energy than `other`, or breaks times that `other` keeps.
    pub fn is_short_of(&self, other: &Self) -> bool {
        self.missing > other.missing + 1e-4 || self.breaks_times && !other.breaks_times
    }
}

pub fn place(offer: &Offer, budget: &mut Budget) -> Placement {
    let uses = if offer.need() > TINY { cheapest(offer, budget) } else { Vec::new() };
    let missing = if offer.is_met_by(&uses) { 0.0 } else { (offer.need() - watt_hours(&uses)).max(0.0) };
    let breaks_times = !offer.keeps_times(&uses);
    let cost = offer.cost(&uses);
    let mean_price = cost / watt_hours(&uses).max(TINY);
    let highest_price = uses.iter().map(|used| offer.price(used.slot, used.watts)).fold(mean_price, f64::max);
    Placement { uses, missing, breaks_times, money: cost / 1000.0, mean_price, highest_price }
}

fn cheapest(offer: &Offer, budget: &mut Budget) -> Vec<Use> {
    let (run, count) = (offer.run, offer.slots.len());
    let is_unbroken = offer.need() <= (run.min_on + TINY) * run.watts;
    let pass = count * if offer.modulates() { 4 } else { 1 };
    let mut marginal_price = 0.0;
    if !is_unbroken || offer.modulates() {
        budget.spend(2 * pass);
        let fill = fill::cheapest(offer);
        if offer.keeps_times(&fill.uses) {
            return fill.uses;
        }
        marginal_price = fill.marginal_price;
    }

    budget.spend(2 * pass);
    let full = Profile::new(offer, offer.most_watts.clone());
    let modulated = offer.modulates().then(|| Profile::at_value(offer, marginal_price));
    let mut plans = Vec::new();
    for profile in std::iter::once(&full).chain(&modulated) {
        if run.is_on {
            plans.push(profile.running_from(0..count, 0.0));
        }
        if is_unbroken || offer.uses_parts {
            plans.extend(profile.unbroken());
        }
    }
    let is_sound = |uses: &Vec<Use>| offer.is_met_by(uses) && offer.keeps_times(uses);
    plans.retain(is_sound);
    let may_break = !is_unbroken || run.is_on && run.min_on.is_finite();
    // Several stretches take the most work, so one has to do on a very large day.
    if may_break && (plans.is_empty() || !budget.has_spent(1.0)) {
        let modulated = modulated.and_then(|profile| stretches::cheapest(&profile, marginal_price, budget));
        plans.extend(modulated.or_else(|| stretches::cheapest(&full, marginal_price, budget)).filter(is_sound));
    }
    let is_cheaper = |a: &[Use], b: &[Use]| {
        let (saving, tie) = (offer.cost(b) - offer.cost(a), offer.need() * 1e-9);
        saving > tie || saving >= -tie && a.last().map(|used| used.slot) < b.last().map(|used| used.slot)
    };
    let best = plans.into_iter().reduce(|best, uses| if is_cheaper(&uses, &best) { uses } else { best });
    best.unwrap_or_else(|| if offer.uses_parts { in_time(&full) } else { most_that_keeps_times(&full) })
}

/// The deadline comes before `min_on` and `min_off`.
fn in_time(full: &Profile) -> Vec<Use> {
    let kept = stretches::earliest(full).filter(|uses| full.offer.keeps_times(uses));
    kept.unwrap_or_else(|| full.running_from(0..full.watts.len(), 0.0))
}

/// Without parts, `min_on` and `min_off` are never broken.
fn most_that_keeps_times(full: &Profile) -> Vec<Use> {
    let offer = full.offer;
    let mut spans: Vec<_> = full.spans().collect();
    spans.sort_by_key(|span| std::cmp::Reverse(span.len()));
    let mut uses = Vec::new();
    for span in spans {
        let mut missing = offer.need() + offer.tolerance() - watt_hours(&uses);
        let mut more = uses.clone();
        more.extend(full.whole(span).take_while(|used| {
            missing -= used.watt_hours();
            missing >= 0.0
        }));
        more.sort_by_key(|used| used.slot);
        if offer.keeps_times(&more) {
            uses = more;
        }
    }
    uses
}
