//! The only place that reads the time of day.

use std::time::SystemTime;

use crate::base::units::Time;

pub fn now() -> Time {
    Time::default() + SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default()
}
