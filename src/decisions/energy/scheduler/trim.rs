//! Stretches that give too much are shortened until they give just the need.

use std::collections::VecDeque;

use super::problem::{TINY, Use, price_rank};
use super::profile::Profile;

/// Shortens the stretches at their dearest ends, the latest of equals first, until they give just the need.
pub fn trim(profile: &Profile, mut stretches: Vec<VecDeque<Use>>) -> Option<Vec<Use>> {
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
