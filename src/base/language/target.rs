//! How a resident referred to some devices, before it is checked against the home.

use super::class::{Role, Roles};
use super::lexicon::ThingId;
use crate::base::home::{EntityId, RoomId};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Target {
    pub text: String,
    /// The entities whose whole name was said.
    pub named: Vec<EntityId>,
    /// That name word by word, for when those entities don't fit the request.
    pub spelt_out: Option<Box<Target>>,
    /// Each with the word that was said, if one was.
    pub things: Vec<(ThingId, String)>,
    /// One device was meant, not all that fit.
    pub single: bool,
    /// Words that must be in the name of the device or its room.
    pub parts: Vec<String>,
    /// Harmless words, which narrow the choice if a name has them.
    pub hints: Vec<String>,
    pub rooms: Vec<RoomId>,
    pub floor: Option<Vec<RoomId>>,
    /// The place came with a preposition, and so may hold for what was said before it.
    pub placed_after: bool,
    pub roles: Roles,
    /// Words for a place or a device that the home doesn't have.
    pub strangers: Vec<String>,
    /// Unknown words that only describe a known thing.
    pub odd: Vec<String>,
    /// A word was read as one that it only resembles.
    pub guessed: bool,
}

impl Target {
    pub fn has(&self, role: Role) -> bool {
        self.roles.has(role)
    }

    pub fn has_place(&self) -> bool {
        !self.rooms.is_empty() || self.floor.is_some() || self.roles.any(&[Role::Here, Role::Everywhere])
    }

    pub fn has_device(&self) -> bool {
        !(self.named.is_empty() && self.things.is_empty() && self.parts.is_empty() && self.strangers.is_empty())
            || self.has(Role::Everything)
    }

    pub fn is_empty(&self) -> bool {
        !self.has_place() && !self.has_device() && self.roles == Roles::default()
    }

    /// The things that it names, also inside a name.
    pub fn sorts(&self) -> impl Iterator<Item = ThingId> {
        self.things.iter().chain(self.spelt_out.iter().flat_map(|inner| &inner.things)).map(|thing| thing.0)
    }

    pub fn set_place(&mut self, from: &Self) {
        (self.rooms, self.floor) = (from.rooms.clone(), from.floor.clone());
        self.roles = [Role::Here, Role::Everywhere, Role::All]
            .into_iter()
            .fold(self.roles, |roles, role| if from.has(role) { roles.with(role) } else { roles.without(role) });
    }

    /// This target, narrowed by more words about the same devices.
    pub fn and(mut self, more: &Self) -> Self {
        let more = more.clone();
        self.text = [self.text, more.text].join(" ").trim().into();
        self.named.extend(more.named);
        self.spelt_out = self.spelt_out.or(more.spelt_out);
        self.things.extend(more.things);
        self.parts.extend(more.parts);
        self.hints.extend(more.hints);
        self.rooms.extend(more.rooms);
        self.strangers.extend(more.strangers);
        self.odd.extend(more.odd);
        self.floor = self.floor.or(more.floor);
        self.roles = self.roles.and(more.roles);
        Self {
            single: self.single | more.single,
            guessed: self.guessed | more.guessed,
            placed_after: self.placed_after | more.placed_after,
            ..self
        }
    }

    /// The same words, with a whole name read word by word.
    pub fn loosened(&self) -> Self {
        let loose = Self { named: Vec::new(), spelt_out: None, ..self.clone() };
        let Some(inner) = &self.spelt_out else { return loose };
        let rooms = if self.rooms.is_empty() { inner.rooms.clone() } else { self.rooms.clone() };
        Self { rooms, ..loose.and(inner) }
    }

    /// The sort of device that was meant, wherever it is.
    pub fn sort(&self) -> Self {
        let Self { things, single, parts, .. } = self.loosened();
        let (parts, hints) = if things.is_empty() { (parts, Vec::new()) } else { (Vec::new(), parts) };
        Self { parts, hints, things, single, ..Self::default() }
    }

    /// This target with another's place, or device, or both: "the same in the kitchen", "no, the fan".
    pub fn amended(&self, by: &Self) -> Self {
        let mut amended = match (by.has_device(), by.has_place() || by.roles.any(&[Role::All, Role::Other])) {
            (false, false) => return self.clone(),
            (false, true) => Self {
                rooms: by.rooms.clone(),
                floor: by.floor.clone(),
                roles: by.roles,
                guessed: by.guessed,
                odd: by.odd.clone(),
                ..self.sort()
            },
            _ => by.clone(),
        };
        if !amended.has_place()
            && amended.named.is_empty()
            && amended.parts.is_empty()
            && !by.roles.any(&[Role::All, Role::Other])
        {
            amended.set_place(&self.loosened());
        }
        if amended.things.is_empty() && !amended.parts.is_empty() && amended.named.is_empty() {
            amended.hints.extend(self.sort().things.into_iter().map(|(_, word)| word));
        }
        Self { text: by.text.clone(), ..amended }
    }
}
