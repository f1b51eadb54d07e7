//! Reads prices and solar forecasts from any integration, and sends them to the core as `Feeds`.
//!
//! `sources` says where to look. A list comes from an entity (`reading`) or from an action (`calls`), in a shape of the
//! `table`. The `assembly` makes the feeds of them, and the `follower` keeps those up to date.

mod assembly;
mod calls;
mod fault;
mod follower;
mod lists;
mod reading;
mod search;
mod sources;
mod table;
#[cfg(test)]
mod tests;
mod units;

pub use follower::Follower;
pub use sources::Sources;
