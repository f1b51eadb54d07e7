//! What has been learned of the loads' watts, the base load and the prices.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::base_load::{BaseLoad, Quarter};
use super::identity::Renames;
use crate::base::home::EntityId;
use crate::base::series::Series;
use crate::base::units::Watts;

const MOST_STEPS: usize = 3;
const MOST_LEVELS: usize = 12;

/// This is a stored format, so new fields need defaults.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Experience {
    /// What each load's own sensor has read, by level in whole percent.
    readings: BTreeMap<EntityId, BTreeMap<u8, Watts>>,
    /// The latest steps of the home's meter when the load was switched, each scaled to the full level.
    steps: BTreeMap<EntityId, Vec<Watts>>,
    pub base_load: BaseLoad,
    /// The known import prices. They outlast a feed that is away, also across a restart.
    pub prices: Series,
}

#[derive(Debug)]
pub enum Lesson {
    /// What a load's own sensor read at a level.
    Reading(EntityId, u8, Watts),
    /// The meter's step when a load was switched, scaled to its full level.
    Step(EntityId, Watts),
    /// The base load's average over a quarter of an hour.
    BaseLoad(Quarter, Watts),
    Prices(Series),
}

impl Experience {
    pub fn points(&self, id: &EntityId) -> Option<Vec<(f64, Watts)>> {
        let readings = self.readings.get(id)?.iter().map(|(level, watts)| (f64::from(*level), *watts));
        Some([(0.0, Watts::ZERO)].into_iter().chain(readings).collect())
    }

    /// The draw at full, as the median of the meter's steps, and the number of steps. Of two steps the smaller counts,
    /// because another load that switches at the same moment mostly makes a step larger.
    pub fn by_meter(&self, id: &EntityId) -> Option<(Watts, usize)> {
        let mut steps = self.steps.get(id)?.clone();
        steps.sort();
        Some((*steps.get(steps.len().checked_sub(1)? / 2)?, steps.len()))
    }

    pub fn loads(&self) -> impl Iterator<Item = &EntityId> {
        self.readings.keys().chain(self.steps.keys())
    }

    pub fn rename(&mut self, renames: &Renames) {
        renames.rekey(&mut self.readings);
        renames.rekey(&mut self.steps);
    }

    pub fn learn(&mut self, lesson: Lesson) {
        match lesson {
            Lesson::Reading(id, level, watts) => {
                let readings = self.readings.entry(id).or_default();
                // The newest reading is right, and a higher level never draws less.
                readings.retain(|other, known| if *other < level { *known <= watts } else { *known >= watts });
                if readings.len() >= MOST_LEVELS {
                    let nearest = readings.keys().copied().min_by_key(|other| other.abs_diff(level));
                    readings.retain(|other, _| Some(*other) != nearest);
                }
                readings.insert(level, watts);
            }
            Lesson::Step(id, watts) => {
                let steps = self.steps.entry(id).or_default();
                steps.insert(0, watts);
                steps.truncate(MOST_STEPS);
            }
            Lesson::BaseLoad(quarter, watts) => self.base_load.learn(quarter, watts),
            Lesson::Prices(prices) => self.prices = prices,
        }
    }
}
