//! The day plan: when each run's load is on, and which mode the battery has, for the next two days.
//!
//! `demand` says what each run still needs, `slots` cuts the time ahead into pieces with their prices, the `scheduler`
//! solves that with the room that `reserve` leaves under a limit, and `battery_modes` turns its battery flows into
//! modes that a real battery has.

mod battery_modes;
mod demand;
mod plan;
mod reserve;
mod slots;

pub use plan::DayPlan;
