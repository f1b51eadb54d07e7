//! Solves a multiple-choice knapsack: take at most one choice per load, and meet the goal at the lowest cost.
//!
//! A relaxation settles most loads at once and bounds the cost from below. The rest are searched cost by cost.
//! Where that search grows too large, a table over watts takes over. Each stage has a budget; a problem that is
//! past them all gets a greedy plan that is marked as unproven.

mod by_cost;
mod by_watts;
mod menus;
mod problem;
mod relaxation;
#[cfg(test)]
mod tests;

use by_cost::Search;
use menus::{Menus, Pick};
use relaxation::Relaxation;

use crate::base::units::Watts;
use problem::Window;
pub use problem::{Choice, Goal};

/// Up to this many loads, ties among the cheapest plans are broken exactly.
const SMALL_HOME: usize = 32;
/// How far above the lower bound the search by cost looks.
const WIDEST_SPAN: i64 = 512;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    /// For each load, the index of its choice.
    pub picks: Vec<Option<usize>>,
    pub watts: Watts,
    pub cost: u64,
    /// False only for the greedy plan.
    pub proven: bool,
}

fn solution(picks: &[Pick], proven: bool) -> Solution {
    Solution {
        picks: picks.iter().map(|pick| pick.choice.map(usize::from)).collect(),
        watts: Watts::from_tenths(picks.iter().map(|pick| pick.watts).sum()),
        cost: picks.iter().map(|pick| pick.cost as u64).sum(),
        proven,
    }
}

/// The cheapest plan that meets the goal, if there is one.
pub fn cheapest(loads: &[Vec<Choice>], goal: &Goal) -> Option<Solution> {
    let most = goal.most.map_or(i64::MAX, Watts::tenths);
    let menus = Menus::new(loads, most);
    let (low, aim) = (goal.least.tenths().max(0), goal.aim.tenths().max(0));
    // Dropping a choice never costs more, so no best plan passes the aim by a whole choice.
    let window = Window { low, aim, high: most.min(aim + menus.largest()) };
    if window.high < low {
        return None;
    }
    let relaxation = Relaxation::new(&menus, low)?;
    let small = loads.len() <= SMALL_HOME;

    let (mut from, mut span) = (relaxation.lowest_cost(), 1);
    while span <= WIDEST_SPAN {
        let core = relaxation.core(&menus, from + span - 1);
        let (rest, costs) = (window.less(core.watts), from - core.cost..from + span - core.cost);
        match by_cost::search(&core.open, rest, costs, small) {
            Search::Found { picks, nearest } => {
                let nearer = if small && !nearest { by_watts::cheapest(&core.open, rest).ok().flatten() } else { None };
                return Some(solution(&core.complete(&nearer.unwrap_or(picks)), true));
            }
            Search::Nothing => (from, span) = (from + span, span * 2),
            Search::TooLarge => break,
        }
    }
    match by_watts::cheapest(&menus, window) {
        Ok(picks) => picks.map(|picks| solution(&picks, true)),
        Err(by_watts::TooLarge) => {
            Some(solution(&menus.greedy(low, most), false)).filter(|plan| goal.is_met_by(plan.watts))
        }
    }
}

/// The plan whose watts come nearest to the aim, and the cheapest of those.
pub fn nearest(loads: &[Vec<Choice>], goal: &Goal) -> Solution {
    let aim = goal.aim.tenths().max(0);
    // Doing nothing is `aim` away, so nothing past twice the aim is nearer.
    let high = goal.most.filter(|_| goal.capped).map_or(2 * aim, |most| most.tenths().max(0));
    let menus = Menus::new(loads, high);
    let everything = menus.everything();
    if everything.iter().map(|pick| pick.watts).sum::<i64>() <= aim.min(high) {
        return solution(&everything, true);
    }
    match by_watts::nearest(&menus, aim, high.min(aim + menus.largest())) {
        Ok(picks) => solution(&picks, true),
        Err(by_watts::TooLarge) => solution(&menus.greedy(aim, high), false),
    }
}
