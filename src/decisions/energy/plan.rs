//! Chooses a level for each load.

use super::loads::{Level, Load};
use super::planner::{self, Choice, Goal};
use crate::base::units::Watts;

/// A plan that falls short anyway doesn't disturb an occupied room for less than this.
const WORTH_DISTURBING: Watts = Watts::whole(25);

/// Loads whose watts differ by no more than this share can take turns.
pub const ALIKE: f64 = 0.1;

#[derive(Clone, Debug)]
pub struct Plan {
    /// The loads that the planner could choose from.
    pub loads: Vec<Load>,
    pub goal: Goal,
    picks: Vec<Option<usize>>,
    /// The loads that had no choice, each with its level.
    pub fixed: Vec<(Load, Level)>,
    /// Whether the plan is known to be the cheapest.
    pub proven: bool,
}

pub fn choices(loads: &[Load]) -> Vec<Vec<Choice>> {
    let choice = |level: &Level| Choice { watts: level.watts, cost: level.cost };
    loads.iter().map(|load| load.levels.iter().map(choice).collect()).collect()
}

impl Plan {
    /// The cheapest plan that meets the goal, or else the one that comes nearest.
    pub fn make(mut loads: Vec<Load>, goal: Goal) -> Self {
        let solution = planner::cheapest(&choices(&loads), &goal).unwrap_or_else(|| {
            for load in loads.iter_mut().filter(|load| load.occupied) {
                load.levels.retain(|level| level.watts >= WORTH_DISTURBING);
            }
            planner::nearest(&choices(&loads), &goal)
        });
        Self { loads, goal, picks: solution.picks, fixed: Vec::new(), proven: solution.proven }
    }

    #[cfg(feature = "bench")]
    pub fn choices(&self) -> Vec<Vec<Choice>> {
        choices(&self.loads)
    }

    /// Keeps the current levels, which `now` gives, if they are as good as the new plan's. This stops Steward from
    /// alternating between equal plans. Unless `may_exceed` is set, levels that give far more watts are not kept.
    pub fn keep(&mut self, may_exceed: bool, now: impl Fn(&Load) -> Result<Option<usize>, ()>) {
        let Ok(picks) = self.loads.iter().map(now).collect() else { return };
        let (was_met, watts, cost) = (self.is_met(), self.watts(), self.cost());
        let fresh = std::mem::replace(&mut self.picks, picks);
        let is_as_good = if was_met { self.is_met() } else { self.watts() == watts };
        // A surplus is never hit exactly, and a few watts more are not worth stopping a heater for.
        let would_stop = self.picks.iter().zip(&fresh).any(|(now, fresh)| now.is_some() && fresh.is_none());
        let is_near = self.goal.capped
            && would_stop
            && self.goal.most >= Some(self.watts())
            && self.watts() >= watts.times(1.0 - ALIKE);
        let exceeds = !may_exceed && self.watts() > watts.times(1.0 + ALIKE);
        if !(is_as_good || is_near) || exceeds || self.cost() > cost {
            self.picks = fresh;
        }
    }

    /// Makes loads take turns: swaps a chosen load for an equal, unused one that comes earlier in `turn`'s order.
    pub fn share<K: Ord>(&mut self, turn: impl Fn(&Load) -> K) {
        let turns: Vec<_> = self.loads.iter().map(turn).collect();
        let mut order: Vec<_> = (0..turns.len()).collect();
        order.sort_by_key(|&index| &turns[index]);
        let (was_met, mut watts) = (self.is_met(), self.watts());
        for &out in order.iter().rev() {
            let Some(old) = self.picks[out].map(|pick| &self.loads[out].levels[pick]) else { continue };
            let is_equal = |new: &Level| {
                new.cost == old.cost
                    && (new.watts - old.watts).abs() <= old.watts.times(ALIKE)
                    && if was_met { self.goal.is_met_by(watts - old.watts + new.watts) } else { new.watts == old.watts }
            };
            let earlier = order
                .iter()
                .take_while(|&&other| turns[other] < turns[out])
                .filter(|&&other| self.picks[other].is_none());
            if let Some((other, pick)) =
                earlier.filter_map(|&other| Some((other, self.loads[other].levels.iter().position(is_equal)?))).next()
            {
                watts += self.loads[other].levels[pick].watts - old.watts;
                (self.picks[out], self.picks[other]) = (None, Some(pick));
            }
        }
    }

    fn cost(&self) -> u32 {
        self.chosen().map(|(_, level)| level.cost).sum()
    }

    /// The loads that change, each with its new level.
    pub fn steps(&self) -> impl Iterator<Item = (&Load, &Level)> {
        self.chosen().chain(self.fixed.iter().map(|(load, level)| (load, level)))
    }

    pub fn chosen(&self) -> impl Iterator<Item = (&Load, &Level)> {
        self.loads.iter().zip(&self.picks).filter_map(|(load, pick)| Some((load, &load.levels[(*pick)?])))
    }

    /// The watts of the chosen levels. Like `goal`, this leaves out the fixed loads.
    pub fn watts(&self) -> Watts {
        self.chosen().map(|(_, level)| level.watts).sum()
    }

    /// The watts of all steps, including the fixed loads.
    pub fn total(&self) -> Watts {
        self.steps().map(|(_, level)| level.watts).sum()
    }

    pub fn is_met(&self) -> bool {
        self.goal.is_met_by(self.watts())
    }
}
