//! A table of the lowest cost for every exact sum of watts. It is slower than the search by cost, but its running time
//! is known in advance.

use std::ops::Range;

use super::menus::{Menus, Pick};
use super::problem::Window;

/// 4 MB for each of the three rows in use at once.
const MOST_CELLS: usize = 1_000_000;
/// Cells times picks.
const MOST_WORK: usize = 400_000_000;
const UNREACHED: i32 = i32::MAX / 2;

pub struct TooLarge;

struct Table<'a> {
    menus: &'a Menus,
    unit: i64,
    costs: Vec<i32>,
}

impl<'a> Table<'a> {
    fn new(menus: &'a Menus, high: i64) -> Result<Self, TooLarge> {
        let unit = menus.unit(|pick| pick.watts);
        let top = (high / unit) as usize;
        let all_costs: i64 = menus.picks().iter().map(|pick| pick.cost).sum();
        if top > MOST_CELLS || top * menus.picks().len() > MOST_WORK || all_costs >= UNREACHED.into() {
            return Err(TooLarge);
        }
        let mut table = Self { menus, unit, costs: Vec::new() };
        table.costs = table.row(0..menus.len(), top);
        Ok(table)
    }

    fn row(&self, loads: Range<usize>, top: usize) -> Vec<i32> {
        let (mut row, mut next) = (vec![0], Vec::new());
        for menu in loads.map(|load| self.menus.menu(load)) {
            let largest = menu.last().map_or(0, |pick| pick.watts / self.unit) as usize;
            next.clear();
            next.resize((row.len() + largest).min(top + 1), UNREACHED);
            for pick in menu {
                let cells = next.iter_mut().skip((pick.watts / self.unit) as usize);
                cells.zip(&row).for_each(|(cell, before)| *cell = (*cell).min(before + pick.cost as i32));
            }
            std::mem::swap(&mut row, &mut next);
        }
        row
    }

    /// The best sum by `rank(watts, cost)`, as picks.
    fn best<K: Ord>(mut self, low: i64, rank: impl Fn(i64, i32) -> K) -> Option<Vec<Pick>> {
        let watts = |sum: usize| sum as i64 * self.unit;
        let reached = std::mem::take(&mut self.costs).into_iter().enumerate();
        let (sum, _) = reached
            .filter(|&(sum, cost)| cost < UNREACHED && watts(sum) >= low)
            .min_by_key(|&(sum, cost)| rank(watts(sum), cost))?;
        let mut picks = Vec::with_capacity(self.menus.len());
        self.trace(0..self.menus.len(), sum, &mut picks);
        Some(picks)
    }

    /// Finds the picks behind a sum by halving the loads, so that no table of choices is kept.
    fn trace(&self, loads: Range<usize>, sum: usize, picks: &mut Vec<Pick>) {
        if loads.len() <= 1 {
            let fits = |pick: &&Pick| pick.watts == sum as i64 * self.unit;
            picks.extend(loads.flat_map(|load| self.menus.menu(load).iter().find(fits)));
            return;
        }
        let middle = loads.start + loads.len() / 2;
        let share = {
            let (left, right) = (self.row(loads.start..middle, sum), self.row(middle..loads.end, sum));
            let shares = (sum + 1).saturating_sub(right.len())..left.len();
            shares.min_by_key(|&share| left[share] + right[sum - share]).expect("a reached sum has a split")
        };
        self.trace(loads.start..middle, share, picks);
        self.trace(middle..loads.end, sum - share, picks);
    }
}

pub fn cheapest(menus: &Menus, window: Window) -> Result<Option<Vec<Pick>>, TooLarge> {
    Ok(Table::new(menus, window.high)?.best(window.low, |watts, cost| (cost, (watts - window.aim).abs())))
}

pub fn nearest(menus: &Menus, aim: i64, high: i64) -> Result<Vec<Pick>, TooLarge> {
    let picks = Table::new(menus, high)?.best(0, |watts, cost| ((watts - aim).abs(), cost));
    Ok(picks.expect("doing nothing is always a plan"))
}
