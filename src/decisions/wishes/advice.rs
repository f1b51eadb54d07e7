//! What a language model is told, and how its answer is checked. The model only proposes; the resident decides.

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
    /// `None` for a name that is long or odd enough to hide a prompt injection.
    pub name: Option<String>,
    pub takes: Vec<&'static str>,
    pub state: Payload,
}

/// What the model is told about one room. It holds only the room's devices and facts, so never a health reading.
#[derive(Clone, Debug, PartialEq)]
pub struct Consultation {
    pub room: RoomId,
    pub intent: Intent,
    pub devices: Vec<Device>,
    pub facts: Vec<(&'static str, f64)>,
    /// Remembered steps, each with the index of its device in `devices`.
    pub examples: Vec<(Intent, usize, Payload)>,
}

/// The model's answer: payloads, each with the index of its device in `Consultation::devices`.
pub type Advice = Vec<(usize, Payload)>;

impl Consultation {
    /// `None` if the room has no device that a wish may change.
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

    /// Turns advice into a plan. `None` if any step names an unknown device, repeats one, is out of range or doesn't
    /// help.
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
