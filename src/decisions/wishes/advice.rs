//! What a language model is told, and how its answer is checked. It only proposes.

use super::condition::Fact;
use super::memory::WishMemory;
use super::payload::Payload;
use super::room::{Affordance, Room};
use super::solver::{Origin, Plan};
use crate::base::home::{EntityId, RoomId};
use crate::base::wish::Intent;

const MOST_DEVICES: usize = 40;
const MOST_EXAMPLES: usize = 5;
const MOST_STEPS: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub struct Device {
    pub id: EntityId,
    pub sort: Affordance,
    /// `None` for a name that is long or odd enough to hide an instruction.
    pub name: Option<String>,
    pub takes: Vec<&'static str>,
    pub state: Payload,
}

/// One room's affordances and state. It has no place for any other sensor, and so none for a health reading.
#[derive(Clone, Debug, PartialEq)]
pub struct Consultation {
    pub room: RoomId,
    pub intent: Intent,
    pub devices: Vec<Device>,
    pub facts: Vec<(&'static str, f64)>,
    /// Each with the place of its device.
    pub examples: Vec<(Intent, usize, Payload)>,
}

/// Payloads, each for the device at a place in the consultation.
pub type Advice = Vec<(usize, Payload)>;

impl Consultation {
    /// `None` if the room has nothing to move.
    pub fn new(room: &Room, intent: Intent, wish_memory: &WishMemory) -> Option<Self> {
        let is_plain = |name: &String| {
            name.len() <= 40
                && name.split_whitespace().count() <= 4
                && name.chars().all(|c| c.is_alphanumeric() || " -'".contains(c))
        };
        let devices = room.devices.iter().take(MOST_DEVICES).map(|(sort, entity)| Device {
            id: entity.id.clone(),
            sort: *sort,
            name: Some(entity.state.name.clone()).filter(is_plain),
            takes: Payload::keys(entity),
            state: Payload::of(&entity.state.setting),
        });
        let devices: Vec<_> = devices.collect();
        let matching = wish_memory
            .signifiers
            .iter()
            .filter(|signifier| signifier.room == room.id && signifier.rank(room).is_some());
        let examples = matching.filter_map(|own| {
            Some((own.intent.clone(), devices.iter().position(|device| device.id == own.entity)?, own.payload.clone()))
        });
        let examples = examples.take(MOST_EXAMPLES).collect();
        let facts = Fact::OF_ROOMS.iter().filter_map(|fact| Some((fact.name(), room.reading(fact)?))).collect();
        (!devices.is_empty()).then(|| Self { room: room.id.clone(), intent, devices, facts, examples })
    }

    /// One step that is invented, out of range, useless or twice for a device discredits them all.
    pub fn plan(&self, advice: &Advice, room: &Room) -> Option<Plan> {
        let step = |(at, (place, payload)): (usize, &(usize, Payload))| {
            let id = &self.devices.get(*place).filter(|_| advice[..at].iter().all(|(other, _)| other != place))?.id;
            room.cautious_step(&self.intent, id, payload, "model", Origin::Model)
        };
        let steps = (1..=MOST_STEPS)
            .contains(&advice.len())
            .then(|| advice.iter().enumerate().map(step).collect::<Option<_>>())??;
        Some(Plan { room: room.id.clone(), steps, amended: false })
    }
}
