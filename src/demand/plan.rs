//! Chooses a level for each load.

use super::loads::{Level, Load};
use super::planner::{self, Choice, Goal};
use crate::units::Watts;

/// A plan that falls short anyway doesn't disturb an occupied room for less than this.
const WORTH_DISTURBING: Watts = Watts::whole(25);

#[derive(Clone, Debug)]
pub struct Plan {
    /// What was chosen from.
    pub loads: Vec<Load>,
    pub goal: Goal,
    picks: Vec<Option<usize>>,
    /// Whether no cheaper plan exists for certain.
    pub proven: bool,
}

fn choices(loads: &[Load]) -> Vec<Vec<Choice>> {
    let choice = |level: &Level| Choice { watts: level.watts, cost: level.cost };
    loads.iter().map(|load| load.levels.iter().map(choice).collect()).collect()
}

impl Plan {
    pub fn make(mut loads: Vec<Load>, goal: Goal) -> Self {
        let solution = planner::cheapest(&choices(&loads), &goal).unwrap_or_else(|| {
            for load in loads.iter_mut().filter(|load| load.occupied) {
                load.levels.retain(|level| level.watts >= WORTH_DISTURBING);
            }
            planner::nearest(&choices(&loads), &goal)
        });
        Self { loads, goal, picks: solution.picks, proven: solution.proven }
    }

    #[cfg(feature = "bench")]
    pub fn choices(&self) -> Vec<Vec<Choice>> {
        choices(&self.loads)
    }

    /// The loads that change, each with its new level.
    pub fn steps(&self) -> impl Iterator<Item = (&Load, &Level)> {
        self.loads.iter().zip(&self.picks).filter_map(|(load, pick)| Some((load, &load.levels[(*pick)?])))
    }

    pub fn watts(&self) -> Watts {
        self.steps().map(|(_, level)| level.watts).sum()
    }

    pub fn is_met(&self) -> bool {
        self.goal.is_met_by(self.watts())
    }
}
