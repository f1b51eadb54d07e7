//! What the planner is asked: each load's choices, and the range that their watts must add up to.

use crate::base::units::Watts;

/// One level that a load could take instead of staying as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Choice {
    pub watts: Watts,
    pub cost: u32,
}

/// The range that a plan's watts must add up to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Goal {
    pub least: Watts,
    /// Among the cheapest plans, the one nearest to this is taken.
    pub aim: Watts,
    pub most: Option<Watts>,
    /// Whether even a plan that misses the goal must stay within `most`. An increase must.
    pub capped: bool,
}

impl Goal {
    pub fn at_least(watts: Watts) -> Self {
        Self { least: watts, aim: watts, most: None, capped: false }
    }

    /// The goal that remains once other loads supply these watts.
    pub fn less(self, given: Watts) -> Self {
        Self { least: self.least - given, aim: self.aim - given, most: self.most.map(|most| most - given), ..self }
    }

    pub fn is_met_by(&self, watts: Watts) -> bool {
        watts >= self.least && self.most.is_none_or(|most| watts <= most)
    }
}

/// The goal in tenths of a watt.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub low: i64,
    pub aim: i64,
    pub high: i64,
}

impl Window {
    pub fn less(self, done: i64) -> Self {
        Self { low: self.low - done, aim: self.aim - done, high: self.high - done }
    }
}
