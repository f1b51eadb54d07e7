//! The read-only view of the home that dialogue works from.

use super::voice::Voice;
use crate::base::home::{Home, RoomId};
use crate::base::language::{Language, Names};
use crate::decisions::energy::{Controller, Situation};
use crate::decisions::wishes::{Room, WishMemory};

/// Everything that a turn may look at.
pub struct TurnContext<'a> {
    pub home: &'a Home,
    pub language: &'a Language,
    pub names: &'a Names,
    /// The satellite's room.
    pub here: Option<RoomId>,
    pub at: Situation<'a>,
    pub controller: &'a Controller,
    pub wish_memory: &'a WishMemory,
    pub has_model: bool,
}

impl<'a> TurnContext<'a> {
    pub fn room(&self, id: &RoomId) -> Room<'a> {
        Room::new(
            id.clone(),
            &self.names.guarded,
            self.names.central.as_ref(),
            self.wish_memory.preferences(id),
            self.at,
        )
    }

    pub fn voice(&self) -> Voice<'_> {
        Voice { pack: &self.language.pack, home: self.home }
    }
}
