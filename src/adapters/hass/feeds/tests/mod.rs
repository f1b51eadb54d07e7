//! Each shape, unit and fault, from Home Assistant's JSON to the core's `Feeds`.

mod faults;
mod integrations;
mod samples;
mod shapes;
