//! Depth-first search from the cheapest cost upward, pruned by a table of the watts within reach at each cost.

use std::ops::Range;

use super::menus::{Menus, Pick};
use super::problem::Window;

/// 8 MB of table.
const MOST_CELLS: usize = 500_000;
/// Steps to find any plan, over all costs.
const FINDING_STEPS: u32 = 100_000;
/// Steps to come nearer to the aim once a large home has a plan.
const NEARING_STEPS: u32 = 1_000;

pub enum Search {
    /// `nearest` is false if the search for a plan nearer to the aim was cut short.
    Found {
        picks: Vec<Pick>,
        nearest: bool,
    },
    Nothing,
    TooLarge,
}

/// For loads `i..` and each exact cost, the least and the most watts that they give.
/// Floats hold these whole numbers exactly, vectorise, and have an infinity for "no such plan".
struct Reach {
    width: usize,
    least: Vec<f64>,
    most: Vec<f64>,
}

impl Reach {
    fn new(menus: &Menus, width: usize) -> Self {
        let cells = (menus.len() + 1) * width;
        let (mut least, mut most) = (vec![f64::INFINITY; cells], vec![f64::NEG_INFINITY; cells]);
        (least[cells - width], most[cells - width]) = (0.0, 0.0);
        let mut used = 1;
        for load in (0..menus.len()).rev() {
            let (least, least_after) = least[load * width..].split_at_mut(width);
            let (most, most_after) = most[load * width..].split_at_mut(width);
            let mut dearest = 0;
            for pick in menus.menu(load).iter().filter(|pick| (pick.cost as usize) < width) {
                let (cost, watts) = (pick.cost as usize, pick.watts as f64);
                for (cell, after) in least[cost..].iter_mut().zip(&least_after[..used]) {
                    *cell = if after + watts < *cell { after + watts } else { *cell };
                }
                for (cell, after) in most[cost..].iter_mut().zip(&most_after[..used]) {
                    *cell = if after + watts > *cell { after + watts } else { *cell };
                }
                dearest = dearest.max(cost);
            }
            used = width.min(used + dearest);
        }
        Self { width, least, most }
    }

    fn overlaps(&self, load: usize, cost: i64, low: i64, high: i64) -> bool {
        cost >= 0 && {
            let cell = load * self.width + cost as usize;
            self.most[cell] >= low as f64 && self.least[cell] <= high as f64
        }
    }
}

struct Walk<'a> {
    menus: &'a Menus,
    reach: Reach,
    steps_left: u32,
    steps_once_found: u32,
    best: Option<(i64, Vec<Pick>)>,
    cut_short: bool,
}

impl Walk<'_> {
    /// Looks on one side of the aim for plans of exactly this cost, each nearer than the best so far.
    /// Picks are tried from the aim's side, so the first plan found is already a near one.
    fn side(&mut self, total: i64, window: Window, above: bool) {
        let bounds = |best: &Option<(i64, Vec<Pick>)>| {
            let within = best.as_ref().map_or(i64::MAX / 2, |(distance, _)| distance - 1);
            match above {
                true => (window.low.max(window.aim), window.high.min(window.aim + within)),
                false => (window.low.max(window.aim - within), window.high.min(window.aim - 1)),
            }
        };
        let (mut low, mut high) = bounds(&self.best);
        if low > high || !self.reach.overlaps(0, total, low, high) {
            return;
        }
        let mut path: Vec<Pick> = Vec::with_capacity(self.menus.len());
        let mut tried = vec![0; self.menus.len() + 1];
        let (mut cost, mut watts) = (total, 0);
        while low <= high {
            let load = path.len();
            if load == self.menus.len() {
                if self.best.is_none() {
                    self.steps_left = self.steps_once_found;
                }
                self.best = Some(((watts - window.aim).abs(), path.clone()));
                (low, high) = bounds(&self.best);
            } else if let menu = self.menus.menu(load)
                && tried[load] < menu.len()
            {
                if self.steps_left == 0 {
                    self.cut_short = true;
                    return;
                }
                self.steps_left -= 1;
                let pick = menu[if above { tried[load] } else { menu.len() - 1 - tried[load] }];
                tried[load] += 1;
                let sum = watts + pick.watts;
                if self.reach.overlaps(load + 1, cost - pick.cost, low - sum, high - sum) {
                    (cost, watts, tried[load + 1]) = (cost - pick.cost, sum, 0);
                    path.push(pick);
                }
                continue;
            }
            let Some(pick) = path.pop() else { return };
            (cost, watts) = (cost + pick.cost, watts - pick.watts);
        }
    }
}

/// The cheapest plan inside the window whose cost is among `costs`.
pub fn search(menus: &Menus, window: Window, costs: Range<i64>, small: bool) -> Search {
    if costs.end <= 0 {
        return Search::Nothing;
    }
    let unit = menus.unit(|pick| pick.cost);
    let width = ((costs.end - 1) / unit + 1) as usize;
    if width.saturating_mul(menus.len() + 1) > MOST_CELLS {
        return Search::TooLarge;
    }
    let mut scaled = Menus::empty();
    for menu in menus.iter() {
        scaled.push(menu.iter().map(|pick| Pick { cost: pick.cost / unit, ..*pick }));
    }
    let steps_once_found = if small { FINDING_STEPS } else { NEARING_STEPS };
    let reach = Reach::new(&scaled, width);
    let mut walk =
        Walk { menus: &scaled, reach, steps_left: FINDING_STEPS, steps_once_found, best: None, cut_short: false };
    for cost in (costs.start.max(0) + unit - 1) / unit..width as i64 {
        walk.side(cost, window, true);
        if walk.best.is_some() || walk.cut_short {
            walk.steps_left = steps_once_found;
        }
        walk.side(cost, window, false);
        if let Some((_, picks)) = walk.best {
            let picks = picks.into_iter().map(|pick| Pick { cost: pick.cost * unit, ..pick }).collect();
            return Search::Found { picks, nearest: !walk.cut_short };
        }
        if walk.cut_short {
            return Search::TooLarge;
        }
    }
    Search::Nothing
}
