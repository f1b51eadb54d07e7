//! Why a feed can't be read, and the limits on what is read.

use std::time::Duration;

use crate::base::text::{printable, shortened};
use crate::base::units::minutes;

pub const MOST_ROWS: usize = 5000;
pub const KEPT_BACK: Duration = minutes(48 * 60);
pub const KEPT_AHEAD: Duration = minutes(8 * 24 * 60);

/// Each is worded to follow the name of its source.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Fault {
    #[error("does not exist in Home Assistant")]
    Missing,
    #[error("is unavailable")]
    Unavailable,
    #[error("has no list of periods in a shape that Steward knows")]
    NoList,
    #[error("has an empty list of periods")]
    Empty,
    #[error("has only nulls in place of numbers")]
    OnlyNulls,
    #[error("has no row with a readable time and number")]
    BadRows,
    #[error("has more than {MOST_ROWS} rows")]
    TooLong,
    #[error("has no period between two days ago and eight days ahead")]
    OutOfDate,
    #[error("has the unit \"{0}\", which is no price per kWh, MWh or Wh")]
    Unit(String),
    #[error("has absurd values, such as {0}, so its unit may be wrong")]
    Absurd(String),
    #[error("has no list of periods, and none of its integration's lists is clearly for the same tariff")]
    NoMatch,
    #[error("has not answered yet")]
    Unanswered,
    #[error("failed: {0}")]
    Failed(String),
}

impl Fault {
    pub fn sentence(&self, source: &str) -> String {
        let text = shortened(&printable(&self.to_string()));
        format!("{source} {}.", text.trim_end_matches(['.', ' ']))
    }
}
