//! The ways in and out. Each adapter speaks one protocol, connects to the ports of `app`, and knows no other adapter.

pub mod hass;
pub mod http;
pub mod llm;
pub mod mqtt;
pub mod simulated_house;
pub mod sqlite;
pub mod supervisor;
pub mod wyoming;
