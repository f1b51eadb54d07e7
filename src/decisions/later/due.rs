//! When a command for later is due. This is a stored format.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::base::home::{Entity, EntityId, Home, Setting};
use crate::base::units::{Time, minutes};

/// A condition is waited for this long.
pub const LONGEST_WAIT: Duration = minutes(24 * 60);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Test {
    Is(Setting),
    /// At least, or at most, this figure: in watts, degrees Celsius or the sensor's own unit.
    Above(f64),
    Below(f64),
}

impl Test {
    /// An entity that is unavailable passes no test.
    pub fn holds(&self, entity: &Entity) -> bool {
        match self {
            Self::Is(setting) => !entity.state.moving && entity.state.setting.reaches(setting),
            Self::Above(least) => entity.figure().is_some_and(|figure| figure >= *least),
            Self::Below(most) => entity.figure().is_some_and(|figure| figure <= *most),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Condition {
    pub tests: Vec<(EntityId, Test)>,
    /// Otherwise one is enough.
    pub needs_all: bool,
    /// As the reply put it: "the front door is open".
    pub words: String,
}

impl Condition {
    /// Since when it holds, if it does.
    pub fn since(&self, home: &Home) -> Option<Time> {
        let passed = |(id, test): &(EntityId, Test)| home.reachable(id).filter(|entity| test.holds(entity));
        let times: Vec<_> = self.tests.iter().filter_map(passed).map(|entity| entity.state.changed_at).collect();
        times.iter().copied().max().filter(|_| !self.needs_all || times.len() == self.tests.len())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Due {
    /// By the home's clocks.
    At(Time),
    /// After a delay, which stays as long when the system's clock is set back.
    After(Time),
    /// With the time at which the wait is given up.
    Once(Condition, Time),
}

impl Due {
    /// The time at which it is due, or at which a condition is given up.
    pub fn time(&self) -> Time {
        let (Self::At(time) | Self::After(time) | Self::Once(_, time)) = self;
        *time
    }

    pub fn condition(&self) -> Option<&Condition> {
        if let Self::Once(condition, _) = self { Some(condition) } else { None }
    }
}

/// When what a command has done is taken back.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum End {
    Lasting(Duration),
    Due(Due),
}

impl End {
    /// For a command that goes out at this time.
    pub fn from(&self, now: Time) -> Due {
        match self {
            Self::Lasting(span) => Due::After(now + *span),
            Self::Due(Due::Once(condition, _)) => Due::Once(condition.clone(), now + LONGEST_WAIT),
            Self::Due(due) => due.clone(),
        }
    }
}
