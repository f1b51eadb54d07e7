//! Questions about what has happened, which only the recorder can answer.

use std::time::Duration;

use crate::base::home::{EntityId, Setting};
use crate::base::units::{Time, minutes};

/// The spans that are searched, until one has the answer. The last is as long as the recorder keeps states by default.
pub const SEARCHED: [Duration; 2] = [minutes(24 * 60), minutes(10 * 24 * 60)];
/// A question is about no more devices than this.
pub const MOST_RECALLED: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum About {
    When,
    HowLong,
    Who,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Recall {
    /// The latest change of any of these entities into its setting. An empty setting is any change.
    Change(Vec<(EntityId, Setting)>, About),
    /// The energy from the grid between two times.
    Energy(Time, Time),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Actor {
    /// Steward, with the cause that its history has.
    Steward(String),
    Person(String),
    Automation(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Recalled {
    Change {
        entity: EntityId,
        at: Time,
        setting: Box<Setting>,
        by: Option<Actor>,
    },
    /// In kWh.
    Energy(f64),
    /// The recorder has nothing of the kind.
    Nothing,
    NoRecorder,
}

/// The last change into `wanted`. `states` are the known ones, oldest first, so an outage is no change.
pub fn last_change<'a>(states: &'a [(Time, Setting)], wanted: &Setting) -> Option<&'a (Time, Setting)> {
    let is_into = |before: &Setting, after: &Setting| {
        before != after && after.reaches(wanted) && (!before.reaches(wanted) || *wanted == Setting::default())
    };
    states.windows(2).rev().find(|pair| is_into(&pair[0].1, &pair[1].1)).map(|pair| &pair[1])
}
