//! Commands and their outcomes. Conversation and demand response both act through these types.

use serde::{Deserialize, Serialize};

use crate::base::home::{EntityId, Setting};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Value {
    Number(f64),
    Text(String),
    Flag(bool),
    List(Vec<String>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    Set {
        entity: EntityId,
        setting: Setting,
    },
    /// A Home Assistant action that a pack names.
    Call {
        action: String,
        entities: Vec<EntityId>,
        data: Vec<(String, Value)>,
    },
}

impl Command {
    pub fn entities(&self) -> &[EntityId] {
        match self {
            Self::Set { entity, .. } => std::slice::from_ref(entity),
            Self::Call { entities, .. } => entities,
        }
    }
}

impl std::fmt::Display for Command {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Set { entity, .. } => entity.fmt(f),
            Self::Call { action, .. } => action.fmt(f),
        }
    }
}

/// What became of a command. Only a refusal means that nothing happened.
#[derive(Clone, Debug, PartialEq)]
pub enum Fate {
    /// Home Assistant accepted it, and the device is still moving, as a cover is while it closes.
    Sent,
    Confirmed,
    Refused(Obstacle),
    /// It went out, and nothing shows whether it worked. It may yet.
    Unknown,
}

impl Fate {
    pub fn is_refused(&self) -> bool {
        matches!(self, Self::Refused(_))
    }

    pub fn worked(&self) -> bool {
        matches!(self, Self::Sent | Self::Confirmed)
    }
}

/// Why a command was refused.
#[derive(Clone, Debug, PartialEq)]
pub enum Obstacle {
    /// The home answered with this error.
    Error(String),
    Unavailable,
    Forbidden,
    Jammed,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    pub command: Command,
    /// The device's state when the command went out.
    pub before: Setting,
    pub fate: Fate,
}
