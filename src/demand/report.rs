//! What demand response answers.

use super::draw::Source;
use super::request::{Direction, OutOfRange};
use crate::home::EntityId;
use crate::units::{Time, Watts};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Met,
    Partial,
    Rejected,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Refusal {
    OutOfRange(OutOfRange),
    /// A field that could not be read, with the reason.
    Malformed(String),
    /// Something to spare that the home doesn't have.
    Stranger(String),
    NotConnected,
    Busy,
    CannotStore,
}

/// What happened, for the language packs to put into words.
#[derive(Clone, Debug, PartialEq)]
pub enum Gist {
    Shifted(Direction),
    Previewed(Direction),
    Restored,
    Refused(Refusal),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub entity: EntityId,
    pub name: String,
    /// Levels from 0 to 100.
    pub from: f64,
    pub to: f64,
    pub watts: Watts,
    pub cost: u32,
    pub source: Source,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    pub status: Status,
    pub gist: Gist,
    pub requested: Watts,
    pub ends_at: Option<Time>,
    pub steps: Vec<Step>,
    /// Devices that did not do as they were told, or not yet.
    pub failed: Vec<(EntityId, String)>,
    /// Whether no cheaper plan exists for certain.
    pub proven: bool,
    /// A tolerance was asked for, but there is no meter to lay the band around.
    pub band_dropped: bool,
}

impl Report {
    pub fn new(status: Status, gist: Gist) -> Self {
        Self {
            status,
            gist,
            requested: Watts::ZERO,
            ends_at: None,
            steps: Vec::new(),
            failed: Vec::new(),
            proven: true,
            band_dropped: false,
        }
    }

    pub fn refused(refusal: Refusal) -> Self {
        Self::new(Status::Rejected, Gist::Refused(refusal))
    }

    /// False for a refusal, and for a shortfall in which nothing changed.
    pub fn did_something(&self) -> bool {
        self.status == Status::Met || !self.steps.is_empty()
    }

    pub fn planned(&self) -> Watts {
        self.steps.iter().map(|step| step.watts).sum()
    }

    pub fn cost(&self) -> u64 {
        self.steps.iter().map(|step| u64::from(step.cost)).sum()
    }
}

impl Status {
    pub fn of(met: bool) -> Self {
        if met { Self::Met } else { Self::Partial }
    }
}
