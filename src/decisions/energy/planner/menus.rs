//! The planner's working form of a problem: whole numbers in one flat list.

use super::problem::Choice;

/// One option for a load: one of its choices, or staying as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pick {
    /// Tenths of a watt.
    pub watts: i64,
    pub cost: i64,
    /// `None` leaves the load as it is.
    pub choice: Option<u16>,
}

impl Pick {
    pub const STAY: Self = Self { watts: 0, cost: 0, choice: None };
}

/// One menu per load, each in the order of rising watts. A plan takes exactly one pick from each.
#[derive(Debug)]
pub struct Menus {
    picks: Vec<Pick>,
    starts: Vec<usize>,
}

impl Menus {
    pub fn empty() -> Self {
        Self { picks: Vec::new(), starts: vec![0] }
    }

    /// Leaves out choices that give no watts, or more than `most` by themselves.
    pub fn new(loads: &[Vec<Choice>], most: i64) -> Self {
        let mut menus = Self::empty();
        menus.picks.reserve(loads.iter().map(|choices| choices.len() + 1).sum());
        for choices in loads {
            let picks = choices.iter().zip(0..=u16::MAX).map(|(choice, index)| Pick {
                watts: choice.watts.tenths(),
                cost: choice.cost.into(),
                choice: Some(index),
            });
            let start = menus.picks.len();
            menus.push([Pick::STAY].into_iter().chain(picks.filter(|pick| (1..=most).contains(&pick.watts))));
            menus.picks[start..].sort_unstable_by_key(|pick| (pick.watts, pick.cost, pick.choice));
        }
        menus
    }

    pub fn push(&mut self, menu: impl Iterator<Item = Pick>) {
        self.picks.extend(menu);
        self.starts.push(self.picks.len());
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn menu(&self, load: usize) -> &[Pick] {
        &self.picks[self.starts[load]..self.starts[load + 1]]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[Pick]> {
        (0..self.len()).map(|load| self.menu(load))
    }

    pub fn picks(&self) -> &[Pick] {
        &self.picks
    }

    pub fn largest(&self) -> i64 {
        self.picks.iter().map(|pick| pick.watts).max().unwrap_or(0)
    }

    /// The greatest common divisor of one measure of all picks, and at least 1.
    pub fn unit(&self, measure: impl Fn(&Pick) -> i64) -> i64 {
        let mut unit = 0;
        for mut next in self.picks.iter().map(measure) {
            while next != 0 {
                (unit, next) = (next, unit % next);
            }
            if unit == 1 {
                break;
            }
        }
        unit.max(1)
    }

    /// The most watts from every load, at the lowest cost.
    pub fn everything(&self) -> Vec<Pick> {
        let top = |menu: &[Pick]| menu.iter().copied().min_by_key(|pick| (-pick.watts, pick.cost));
        self.iter().map(|menu| top(menu).unwrap_or(Pick::STAY)).collect()
    }

    /// Takes the picks with the least cost per watt until `enough` is reached, never passing `most`.
    pub fn greedy(&self, enough: i64, most: i64) -> Vec<Pick> {
        let mut offers: Vec<_> =
            self.iter().enumerate().flat_map(|(load, menu)| menu[1..].iter().map(move |pick| (load, *pick))).collect();
        offers.sort_by(|(_, a), (_, b)| (a.cost * b.watts).cmp(&(b.cost * a.watts)));
        let (mut picks, mut watts) = (vec![Pick::STAY; self.len()], 0);
        for (load, pick) in offers {
            let gain = pick.watts - picks[load].watts;
            if watts < enough && gain > 0 && watts + gain <= most {
                (picks[load], watts) = (pick, watts + gain);
            }
        }
        picks
    }
}
