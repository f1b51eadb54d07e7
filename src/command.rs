//! The one vocabulary in which Steward acts, whoever asked.

use serde::Serialize;

use crate::home::{EntityId, Setting};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Value {
    Number(f64),
    Text(String),
    Flag(bool),
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    Set {
        entity: EntityId,
        setting: Setting,
    },
    /// A Home Assistant action from a user's domain pack.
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

/// How a command ended.
#[derive(Clone, Debug, PartialEq)]
pub enum Fate {
    Done,
    /// The home answered with this error.
    Failed(String),
    /// The call went through, and the device stayed as it was.
    Ignored,
    Unavailable,
    Forbidden,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    pub command: Command,
    /// The device's state when the command went out.
    pub before: Setting,
    /// Its state before demand response moved it, if that held it then.
    pub before_held: Option<Setting>,
    pub fate: Fate,
}
