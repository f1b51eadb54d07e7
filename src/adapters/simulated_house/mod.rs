//! A house that exists only as a description, with devices that may be as slow and odd as real ones.
//!
//! The demo runs it on the real clock. Tests and simulated residents run it in a `Sandbox`, where time is a variable.

mod conditions;
mod demo_house;
mod description;
mod device;
mod house;
mod installation;
mod physics;
mod profile;
mod real_time;
mod sandbox;
mod snapshot;
mod storage;

pub use description::{Description, Value};
pub use house::House;
#[cfg(feature = "bench")]
pub use physics::Totals;
pub use real_time::RealTimeHouse;
pub use sandbox::{Outside, Sandbox};
