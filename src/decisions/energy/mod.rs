//! Energy management: which loads may change, what that costs, and how the cheapest plan is carried out.
//!
//! A *load* is a device whose power Steward may change. A *claim* is a standing request: an *event*, which reduces or
//! increases the home's draw for a while; a *limit*, which caps it; a *run*, which gives a load what it needs by a
//! deadline; or following the *surplus*. To *shed* a load is to turn it down or off. A load is *held* from the time
//! Steward decides to change it until it is back as it was.
//!
//! Data flows one way. The `claims` say what is wanted. The `day` plan, `surplus`, `event_plan` and `limit_plan` turn
//! that into an aim for each load in the `ledger`, and the `reconciler` sends commands until the loads are there. The
//! `observer` and the meter's `feedback` then say what the devices have really done. The `controller` runs these steps
//! in order.

mod allowance;
mod base_load;
mod battery;
mod battery_control;
mod claims;
mod comfort;
mod controller;
mod curve;
mod day;
mod day_report;
mod delivery;
mod diagnosis;
mod discomfort;
mod draw;
mod duty;
mod event_plan;
mod experience;
mod feedback;
mod gaps;
mod hold;
mod identity;
mod learner;
mod ledger;
mod levels;
mod limit_plan;
mod limiter;
mod loads;
mod meter;
mod observer;
mod overrides;
pub mod pddl;
mod peak;
mod plan;
pub mod planner;
mod progress;
mod reconciler;
mod report;
mod request;
mod retry;
mod rules;
mod run;
mod run_load;
mod safety_net;
pub mod scheduler;
mod situation;
mod surplus;
mod tariff;
mod track;
mod window;
mod write_ahead;

pub use battery::BatteryRules;
pub use comfort::Comfort;
pub use controller::{Controller, LoadFacts, Receipt, Urgency};
pub use curve::Curve;
pub use day_report::{DayReport, Phase, RunReason, RunReport};
pub use discomfort::Weights;
pub use experience::{Experience, Lesson};
pub use gaps::{Gap, gaps};
pub use identity::Renames;
pub use learner::Learner;
pub use ledger::Ledger;
pub use levels::LevelSet;
pub use overrides::Touch;
pub use plan::Plan;
pub use reconciler::Authority;
pub use report::{MeterFault, Notice, Overview, Reason, Refusal, Report, Standing, Status, Summary, Unfit};
pub use request::{
    Cap, ClaimId, Direction, Follow, Mode, Need, OutOfRange, Query, Request, RunBy, Shift, VOICE_TAG, When, Which,
};
pub use rules::{Holding, LoadRules, Rules, rename};
pub use safety_net::{Net, Rescue};
pub use situation::Situation;
pub use tariff::{Tariff, remember_prices};
