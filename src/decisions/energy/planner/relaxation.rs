//! A lower bound on the cost, by Lagrangian relaxation.
//!
//! At a fixed price per watt, each load has a best pick. Any other pick is worse by some amount, its regret. A plan
//! that reaches the goal costs at least the bound plus its regrets. So a search up to some cost can drop every pick
//! whose regret alone would exceed that cost.

use super::menus::{Menus, Pick};

pub struct Relaxation {
    /// The price is `cost / watts`. Everything below is multiplied by `watts` to stay whole.
    cost: i64,
    watts: i64,
    /// The net cost of each load's best pick.
    best: Vec<i64>,
    bound: i64,
}

/// What is left to decide for plans up to some cost.
pub struct Core {
    /// The loads that still have several picks, those with the widest range of watts first.
    /// Each menu's lowest cost is taken out and counted in `cost`.
    pub open: Menus,
    pub watts: i64,
    pub cost: i64,
    /// For an open load: its index, and the cost taken out.
    opened: Vec<(usize, i64)>,
    settled: Vec<Pick>,
}

impl Relaxation {
    /// `None` if all loads together give less than `low`.
    pub fn new(menus: &Menus, low: i64) -> Option<Self> {
        let (cost, watts) = if low > 0 { price(menus, low)? } else { (0, 1) };
        let mut relaxation = Self { cost, watts, best: Vec::new(), bound: 0 };
        relaxation.best =
            menus.iter().map(|menu| menu.iter().map(|pick| relaxation.net(pick)).min().unwrap_or(0)).collect();
        relaxation.bound = cost * low + relaxation.best.iter().sum::<i64>();
        Some(relaxation)
    }

    fn net(&self, pick: &Pick) -> i64 {
        pick.cost * self.watts - self.cost * pick.watts
    }

    /// The lower bound: no plan that reaches the goal is cheaper.
    pub fn lowest_cost(&self) -> i64 {
        (self.bound.max(0) + self.watts - 1) / self.watts
    }

    /// Keeps every pick that can be part of a plan that reaches the goal for at most `highest`.
    pub fn core(&self, menus: &Menus, highest: i64) -> Core {
        let slack = highest * self.watts - self.bound;
        let left = |load: usize| {
            menus.menu(load).iter().copied().filter(move |pick| self.net(pick) - self.best[load] <= slack)
        };
        let mut core = Core {
            open: Menus::empty(),
            watts: 0,
            cost: 0,
            opened: Vec::new(),
            settled: vec![Pick::STAY; menus.len()],
        };
        let mut open = Vec::new();
        for load in 0..menus.len() {
            let mut picks = left(load);
            let first = picks.next().expect("a load's best pick has no regret");
            match picks.next_back() {
                Some(last) => open.push((first.watts - last.watts, load)),
                None => {
                    core.settled[load] = first;
                    core.watts += first.watts;
                    core.cost += first.cost;
                }
            }
        }
        open.sort_unstable();
        for (_, load) in open {
            let lowest = left(load).map(|pick| pick.cost).min().unwrap_or(0);
            core.open.push(left(load).map(|pick| Pick { cost: pick.cost - lowest, ..pick }));
            core.opened.push((load, lowest));
            core.cost += lowest;
        }
        core
    }
}

impl Core {
    /// The whole plan, given a pick for each open load.
    pub fn complete(mut self, picks: &[Pick]) -> Vec<Pick> {
        for (&(load, lowest), pick) in self.opened.iter().zip(picks) {
            self.settled[load] = Pick { cost: pick.cost + lowest, ..*pick };
        }
        self.settled
    }
}

/// The cost and watts of the step that reaches `low` when steps are bought cheapest first.
fn price(menus: &Menus, low: i64) -> Option<(i64, i64)> {
    let mut steps: Vec<(f64, i64, i64)> = Vec::with_capacity(menus.picks().len());
    for menu in menus.iter() {
        // The steps along the lower convex hull of the menu.
        let first = steps.len();
        for pair in menu.windows(2) {
            let (mut cost, mut watts) = (pair[1].cost - pair[0].cost, pair[1].watts - pair[0].watts);
            while let Some(&(_, last_cost, last_watts)) = steps[first..].last()
                && (last_watts == 0 || (watts > 0 && last_cost * watts >= cost * last_watts))
            {
                (cost, watts) = (cost + last_cost, watts + last_watts);
                steps.pop();
            }
            steps.push((cost as f64 / watts as f64, cost, watts));
        }
    }
    steps.retain(|step| step.2 > 0);

    // A weighted median by halving, which is quicker than sorting.
    let (mut rest, mut needed) = (&mut steps[..], low);
    while !rest.is_empty() {
        let (cheaper, middle, dearer) = rest.select_nth_unstable_by(rest.len() / 2, |a, b| a.0.total_cmp(&b.0));
        let before: i64 = cheaper.iter().map(|step| step.2).sum();
        if before >= needed {
            rest = cheaper;
        } else if before + middle.2 >= needed {
            return Some((middle.1.max(0), middle.2));
        } else {
            needed -= before + middle.2;
            rest = dearer;
        }
    }
    None
}
