//! Demand response: which loads may change, what that costs, the cheapest plan, and holding it.

mod discomfort;
mod draw;
mod event;
mod keeper;
mod ledger;
mod levels;
mod loads;
pub mod pddl;
mod plan;
pub mod planner;
mod report;
mod request;
mod rules;

pub use discomfort::Weights;
pub use draw::Curve;
pub use keeper::Keeper;
pub use ledger::Ledger;
pub use levels::Ladder;
pub use plan::Plan;
pub use report::{Gist, Refusal, Report, Status, Step};
pub use request::{Direction, OutOfRange, Request, Shift};
pub use rules::{LoadRules, Rules};

use crate::home::{Home, Survey};
use crate::units::Time;

/// Everything that a decision may look at.
#[derive(Clone, Copy)]
pub struct Situation<'a> {
    pub home: &'a Home,
    pub survey: &'a Survey,
    pub rules: &'a Rules,
    pub now: Time,
}
