//! The home as Steward knows it: floors, rooms and entities.

mod clues;
mod entity;
mod feed_settings;
mod setting;
mod survey;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

pub use clues::{CLUES, fan_speeds, hints};
pub use entity::{Abilities, Entity, EntityId, Kind, Listing, Range, Reading, RoomId, State, watts_per};
pub use feed_settings::{Entities, ExportPrice, decimal};
pub use setting::{Colour, Setting};
pub use survey::{Sensors, Survey};

use crate::base::units::Scale;
use crate::base::zone::Zone;

/// A room or a floor.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Place {
    pub name: String,
    pub aliases: Vec<String>,
    /// The floor that a room is on.
    pub floor: Option<Arc<str>>,
}

/// What changes seldom: everything but the entities' states.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layout {
    pub floors: BTreeMap<Arc<str>, Place>,
    pub rooms: BTreeMap<RoomId, Place>,
    /// The rooms of devices, to place the satellite that was spoken to.
    pub device_rooms: HashMap<Arc<str>, RoomId>,
    pub listings: HashMap<EntityId, Listing>,
    /// The energy dashboard's grid sensors, each with whether it counts export as positive.
    pub grid: Vec<(EntityId, bool)>,
    /// Its battery sensors, each with whether it counts charging as positive.
    pub battery: Vec<(EntityId, bool)>,
    /// Its sensors of solar power.
    pub solar: Vec<EntityId>,
    /// Its battery's level in percent, and what that battery holds when it is full.
    pub battery_level: Option<EntityId>,
    pub battery_kwh: Option<f64>,
    /// The ids of all devices, and the ids and names of all labels.
    pub devices: HashSet<Arc<str>>,
    pub labels: HashSet<Arc<str>>,
    pub scale: Scale,
    pub zone: Zone,
    pub language: String,
}

/// Entities picked by id or by where they are, as in a Home Assistant target.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub struct Selection {
    pub entities: Vec<EntityId>,
    /// Rooms and floors, by id, name or alias.
    pub places: Vec<String>,
    pub devices: Vec<String>,
    pub labels: Vec<String>,
}

impl Selection {
    pub fn extend(&mut self, more: &Self) {
        self.entities.extend_from_slice(&more.entities);
        self.places.extend_from_slice(&more.places);
        self.devices.extend_from_slice(&more.devices);
        self.labels.extend_from_slice(&more.labels);
    }
}

/// Groups within groups are followed this far, which also ends a loop.
const GROUP_DEPTH: usize = 8;

#[derive(Clone, Debug, Default)]
pub struct Home {
    pub layout: Layout,
    /// In the order of their ids.
    #[expect(clippy::vec_box, reason = "an entity is large, and they are sorted whenever one comes or goes")]
    entities: Vec<Box<Entity>>,
    /// Each entity's index in `entities`.
    places: foldhash::HashMap<EntityId, usize>,
    shape: u64,
}

impl Home {
    pub fn get(&self, id: &EntityId) -> Option<&Entity> {
        self.places.get(id).map(|&place| &*self.entities[place])
    }

    /// Quicker than `get` if the entity's index in `entities` is known. `None` if that index is out of date.
    pub fn get_at(&self, place: usize, id: &EntityId) -> Option<&Entity> {
        self.entities.get(place).map(Box::as_ref).filter(|entity| entity.id == *id)
    }

    /// The entity, if it is there and available.
    pub fn reachable(&self, id: &EntityId) -> Option<&Entity> {
        self.get(id).filter(|entity| entity.state.available)
    }

    /// In the order of their ids.
    pub fn entities(&self) -> impl Iterator<Item = &Entity> {
        self.entities.iter().map(Box::as_ref)
    }

    /// A counter that rises whenever a name, a place or the set of entities changes, so that indexes know when to
    /// rebuild.
    pub fn shape(&self) -> u64 {
        self.shape
    }

    pub fn name_of<'a>(&'a self, id: &'a EntityId) -> &'a str {
        self.get(id).map_or(id.as_str(), |entity| &entity.state.name)
    }

    pub fn room_of(&self, entity: &Entity) -> Option<&Place> {
        self.layout.rooms.get(entity.listing.room.as_ref()?)
    }

    pub fn set_layout(&mut self, layout: Layout) {
        if layout == self.layout {
            return;
        }
        for entity in &mut self.entities {
            entity.listing = layout.listings.get(&entity.id).cloned().unwrap_or_default();
        }
        self.layout = layout;
        self.shape += 1;
    }

    pub fn set_states(&mut self, states: Vec<(EntityId, State)>) {
        let present: HashSet<_> = states.iter().map(|(id, _)| id).collect();
        self.entities.retain(|entity| present.contains(&entity.id));
        self.rearrange();
        for (id, state) in states {
            self.put(id, state);
        }
        self.rearrange();
    }

    /// `None` removes the entity.
    pub fn set_state(&mut self, id: EntityId, state: Option<State>) {
        let count = self.entities.len();
        match state {
            Some(state) => self.put(id, state),
            None => self.entities.retain(|entity| entity.id != id),
        }
        if self.entities.len() != count {
            self.rearrange();
        }
    }

    /// Adds or updates an entity. A new one is appended, so the caller must `rearrange` afterwards.
    fn put(&mut self, id: EntityId, mut state: State) {
        let Some(&place) = self.places.get(&id) else {
            let listing = self.layout.listings.get(&id).cloned().unwrap_or_default();
            self.places.insert(id.clone(), self.entities.len());
            return self.entities.push(Box::new(Entity { kind: Kind::of(id.domain()), id, listing, state }));
        };
        let old = &mut self.entities[place].state;
        if !state.available && state.members.is_empty() {
            // An unavailable group hides its members, and is a group all the same.
            state.members.clone_from(&old.members);
        }
        if !state.available {
            state.measures.clone_from(&old.measures);
            state.is_group |= old.is_group;
        }
        if state.setting.mode.is_none() {
            state.last_mode = old.setting.mode.clone().or_else(|| old.last_mode.take());
        }
        let same = (&old.name, &old.class, &old.unit, &old.members, old.is_group, &old.measures)
            == (&state.name, &state.class, &state.unit, &state.members, state.is_group, &state.measures);
        // A player that is off may list no sources, and is no reason to index the home again.
        let has_new_option =
            state.abilities.options().next().is_some() && !old.abilities.options().eq(state.abilities.options());
        self.shape += u64::from(!same || has_new_option || old.abilities.is_signed() != state.abilities.is_signed());
        *old = state;
    }

    fn rearrange(&mut self) {
        self.entities.sort_by(|a, b| a.id.cmp(&b.id));
        self.places = self.entities.iter().map(|entity| entity.id.clone()).zip(0..).collect();
        self.shape += 1;
    }

    /// The rooms that a room's or a floor's id, name or alias stands for.
    fn rooms_called(&self, name: &str) -> Option<Vec<&RoomId>> {
        let name = name.trim().to_lowercase();
        let called = |(id, place): &(&Arc<str>, &Place)| {
            ***id == name || place.aliases.iter().chain([&place.name]).any(|own| own.to_lowercase() == name)
        };
        let rooms = &self.layout.rooms;
        if let Some((room, _)) = rooms.iter().find(called) {
            return Some(vec![room]);
        }
        let (floor, _) = self.layout.floors.iter().find(called)?;
        Some(rooms.iter().filter(|(_, room)| room.floor.as_ref() == Some(floor)).map(|(id, _)| id).collect())
    }

    /// The first thing in the selection that the home doesn't have.
    pub fn unknown_in<'a>(&self, selection: &'a Selection) -> Option<&'a str> {
        let entities = selection.entities.iter().filter(|id| self.get(id).is_none()).map(EntityId::as_str);
        let places = selection.places.iter().filter(|name| self.rooms_called(name).is_none());
        let devices = selection.devices.iter().filter(|id| !self.layout.devices.contains(id.as_str()));
        let labels = selection.labels.iter().filter(|id| !self.layout.labels.contains(id.as_str()));
        entities.chain(places.chain(devices).chain(labels).map(String::as_str)).next()
    }

    /// The entities that a call to this target reaches. Home Assistant skips hidden and auxiliary entities unless
    /// they are named.
    pub fn reach(&self, target: &Selection) -> BTreeSet<EntityId> {
        let mut reached = self.select(target);
        reached.retain(|id| self.get(id).is_some_and(|entity| !entity.listing.hidden && !entity.listing.auxiliary));
        reached.extend(self.select(&Selection { entities: target.entities.clone(), ..Selection::default() }));
        reached
    }

    /// The selected entities, with the members of the groups among them.
    pub fn select(&self, selection: &Selection) -> BTreeSet<EntityId> {
        let mut found: BTreeSet<_> = selection.entities.iter().cloned().collect();
        if !(selection.places.is_empty() && selection.devices.is_empty() && selection.labels.is_empty()) {
            let rooms: Vec<_> = selection.places.iter().filter_map(|name| self.rooms_called(name)).flatten().collect();
            let picked = |entity: &&Entity| {
                let Listing { room, device, .. } = &entity.listing;
                room.as_ref().is_some_and(|room| rooms.contains(&room))
                    || selection.devices.iter().any(|id| device.as_deref() == Some(id))
                    || selection.labels.iter().any(|label| entity.is_under_label(label))
            };
            found.extend(self.entities().filter(picked).map(|entity| entity.id.clone()));
        }
        let mut layer: Vec<_> = found.iter().cloned().collect();
        for _ in 0..GROUP_DEPTH {
            let members = layer.iter().filter_map(|id| self.get(id)).flat_map(|entity| &entity.state.members);
            layer = members.filter(|&id| found.insert(id.clone())).cloned().collect();
        }
        found
    }
}
