//! The lowest layer: what is in the home, and what was said. It does no I/O and reads no clock.

pub mod command;
pub mod feeds;
pub mod home;
pub mod language;
mod misspelling;
pub mod series;
pub mod text;
pub mod text_files;
pub mod units;
pub mod wish;
pub mod zone;
