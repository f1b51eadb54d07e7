//! What must outlive a crash: the running event, and every load that is not as its owner left it.
//!
//! This is a stored format. New fields need defaults.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::draw::Draw;
use super::request::Shift;
use crate::home::{EntityId, Setting};
use crate::units::{Time, Watts};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Ledger {
    pub event: Option<Event>,
    pub holds: BTreeMap<EntityId, Hold>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Excuse {
    /// A resident changed it.
    Taken,
    /// It erred or ignored a command.
    Failed,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub shift: Shift,
    pub started_at: Time,
    pub ends_at: Time,
    /// What the home drew before the event.
    pub total_before: Option<Watts>,
    /// Loads that are left alone for the rest of the event.
    pub excused: BTreeMap<EntityId, Excuse>,
    pub proven: bool,
}

/// One load that Steward has changed, or is about to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hold {
    /// The state to return to.
    pub before: Setting,
    pub draw: Draw,
    /// Where the event wants it.
    pub for_event: Option<Setting>,
    pub cost: u32,
    /// Every setting that Steward's own commands may have left it in. Any other is a resident's doing.
    /// It shrinks to one when a command is confirmed.
    pub ours: Vec<Setting>,
    /// Where it really went, if the device rounded the last command.
    pub landed: Option<Setting>,
}

impl Hold {
    pub fn new(before: Setting, draw: Draw) -> Self {
        Self { ours: vec![before.clone()], before, draw, for_event: None, cost: 0, landed: None }
    }

    pub fn target(&self) -> &Setting {
        self.for_event.as_ref().unwrap_or(&self.before)
    }

    pub fn has_arrived(&self) -> bool {
        self.ours == std::slice::from_ref(self.target())
    }

    pub fn is_released(&self) -> bool {
        self.for_event.is_none()
    }

    pub fn may_be_at(&mut self, setting: Setting) {
        if !self.ours.contains(&setting) {
            self.ours.push(setting);
        }
    }

    pub fn explains(&self, state: &Setting) -> bool {
        state.is_among(&self.ours) || self.landed.as_ref().is_some_and(|landed| state.fulfils(landed))
    }
}
