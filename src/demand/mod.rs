//! Demand response: which loads may change, what that costs, the cheapest plan, and holding it.

mod comfort;
mod discomfort;
mod draw;
mod duty;
mod event;
mod experience;
mod inventory;
mod keeper;
mod ledger;
mod levels;
mod limit;
mod loads;
mod meter;
mod mover;
mod net;
mod overview;
pub mod pddl;
mod plan;
pub mod planner;
mod report;
mod request;
mod residents;
mod rules;

use std::collections::BTreeSet;

pub use comfort::Comfort;
pub use discomfort::Weights;
pub use draw::Curve;
pub use experience::{Experience, Learner, Lesson};
pub use inventory::Facts;
pub use keeper::{Errand, Keeper};
pub use ledger::Ledger;
pub use levels::Ladder;
pub use net::{Net, Rescue};
pub use overview::Overview;
pub use plan::Plan;
pub use report::{Gist, Notice, Reason, Refusal, Report, Status};
pub use request::{Cap, Direction, Mode, OutOfRange, Query, Request, Shift};
pub use residents::Touch;
pub use rules::{Holding, LoadRules, Rules};

use crate::home::{Entity, EntityId, Home, Selection, Setting, Survey};
use crate::units::Time;

/// Everything that a decision may look at.
#[derive(Clone, Copy)]
pub struct Situation<'a> {
    pub home: &'a Home,
    pub survey: &'a Survey,
    pub rules: &'a Rules,
    pub experience: &'a Experience,
    pub now: Time,
}

impl<'a> Situation<'a> {
    fn ladder(&self, load: &'a Entity) -> Ladder<'a> {
        Ladder::under(load, self.rules.of(&load.id))
    }

    /// Sparing a pause switch spares its load.
    fn spared(&self, selection: &Selection) -> BTreeSet<EntityId> {
        self.home.select(selection).iter().map(|id| self.rules.load_of(id).clone()).collect()
    }

    /// A load's state, with that of its pause switch as `on`. `None` while either is away.
    fn state(&self, load: &Entity) -> Option<Setting> {
        let mut setting = load.state.available.then(|| load.state.setting.clone())?;
        if let Some(switch) = &self.rules.of(&load.id).pause_switch {
            setting.on = self.home.reachable(switch)?.state.setting.on;
        }
        Some(setting)
    }
}
