//! The day plan: when each run's load is on, and which mode the battery has, for the next two days.
//!
//! `demand` says what each run still needs, `slots` cuts the time ahead into pieces with their prices, the `scheduler`
//! solves that, and `battery_modes` turns its battery flows into modes that a real battery has.

mod battery_modes;
mod demand;
mod plan;
mod slots;

pub use plan::DayPlan;
