//! Finds the sensors that planning reads, and reads them.

use std::collections::HashMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::clues::{CLUES, hints};
use super::{Entity, EntityId, Home, Kind, RoomId, watts_per};
use crate::units::{Celsius, Time, Watts, minutes};

/// A room with only motion sensors is empty after this long without motion.
const QUIET: Duration = minutes(15);
const DARK_LUX: f64 = 50.0;

/// The sensors for the whole home. Those left unset are found where that is unambiguous.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sensors {
    pub meter: Option<EntityId>,
    pub outdoor_temperature: Option<EntityId>,
    pub outdoor_illuminance: Option<EntityId>,
    pub outdoor_lights: Option<EntityId>,
}

#[derive(Clone, Debug, Default)]
struct RoomSensors {
    presence: Vec<EntityId>,
    motion: Vec<EntityId>,
    tvs: Vec<EntityId>,
}

/// Holds for as long as the home keeps its shape.
#[derive(Clone, Debug, Default)]
pub struct Survey {
    pub sensors: Sensors,
    /// Entities that could take part, were they permitted: no groups, no indicators.
    pub loads: Vec<EntityId>,
    sun: Option<EntityId>,
    rooms: HashMap<RoomId, RoomSensors>,
}

fn only<'a>(mut found: impl Iterator<Item = &'a Entity>) -> Option<EntityId> {
    let first = found.next()?;
    found.next().is_none().then(|| first.id.clone())
}

impl Survey {
    pub fn of(home: &Home, chosen: &Sensors) -> Self {
        let named = |entity: &Entity, clues| hints(&[entity.id.object(), &entity.state.name], clues);
        let of_kind = |kind| home.entities().filter(move |entity| entity.kind == kind);
        let outdoors = |class| {
            let outside = |entity: &Entity| {
                named(entity, &CLUES.outdoors)
                    || home.room_of(entity).is_some_and(|room| hints(&[&room.name], &CLUES.outdoors))
            };
            only(of_kind(Kind::Sensor).filter(|entity| entity.has_class(class) && outside(entity)))
        };
        let is_meter = |entity: &&Entity| {
            entity.state.unit.as_deref().and_then(watts_per).is_some()
                && named(entity, &CLUES.meter)
                && !named(entity, &CLUES.not_meter)
        };
        let chosen = chosen.clone();
        let sensors = Sensors {
            meter: chosen.meter.or_else(|| only(of_kind(Kind::Sensor).filter(is_meter))),
            outdoor_temperature: chosen
                .outdoor_temperature
                .or_else(|| outdoors("temperature"))
                .or_else(|| only(of_kind(Kind::Weather))),
            outdoor_illuminance: chosen.outdoor_illuminance.or_else(|| outdoors("illuminance")),
            outdoor_lights: chosen.outdoor_lights,
        };

        let mut survey = Self { sensors, sun: only(of_kind(Kind::Sun)), ..Self::default() };
        for entity in home.entities() {
            let indicator = entity.kind == Kind::Light && (entity.listing.auxiliary || named(entity, &CLUES.indicator));
            if entity.kind.can_be_a_load() && !entity.is_group() && !indicator {
                survey.loads.push(entity.id.clone());
            }
            let Some(room) = &entity.listing.room else { continue };
            let room = survey.rooms.entry(room.clone()).or_default();
            match (entity.kind, entity.state.class.as_deref()) {
                (Kind::BinarySensor, Some("occupancy" | "presence")) => room.presence.push(entity.id.clone()),
                (Kind::BinarySensor, Some("motion")) => room.motion.push(entity.id.clone()),
                (Kind::Player, Some("tv")) => room.tvs.push(entity.id.clone()),
                _ => {}
            }
        }
        survey
    }

    /// Positive is import. `None` while the meter is unknown or away.
    pub fn meter(&self, home: &Home) -> Option<Watts> {
        home.get(self.sensors.meter.as_ref()?)?.power()
    }

    pub fn outdoor_temperature(&self, home: &Home) -> Option<Celsius> {
        home.get(self.sensors.outdoor_temperature.as_ref()?)?.temperature()
    }

    /// The paper's "outdoor lights": their own sensor, else whether it is dark outside.
    pub fn outdoor_lights(&self, home: &Home) -> bool {
        let read = |id: &Option<EntityId>| home.reachable(id.as_ref()?);
        let by_lux = || Some(read(&self.sensors.outdoor_illuminance)?.number()? < DARK_LUX);
        let by_sun = || Some(!read(&self.sun)?.is_on());
        read(&self.sensors.outdoor_lights).map(Entity::is_on).or_else(by_lux).or_else(by_sun).unwrap_or(false)
    }

    /// A room counts as occupied unless its sensors all work and all say otherwise.
    pub fn occupied(&self, home: &Home, room: Option<&RoomId>, now: Time) -> bool {
        let Some(sensors) = room.and_then(|room| self.rooms.get(room)) else { return true };
        let quiet_for = |id: &EntityId, span: Duration| {
            home.reachable(id).is_some_and(|sensor| !sensor.is_on() && now.since(sensor.state.changed_at) >= span)
        };
        let wait = if sensors.presence.is_empty() { QUIET } else { Duration::ZERO };
        let sensed = !(sensors.presence.is_empty() && sensors.motion.is_empty());
        !(sensed && sensors.presence.iter().chain(&sensors.motion).all(|id| quiet_for(id, wait)))
    }

    pub fn tv_is_on(&self, home: &Home, room: Option<&RoomId>) -> bool {
        let tvs = room.and_then(|room| self.rooms.get(room)).map_or(&[][..], |room| &room.tvs);
        tvs.iter().any(|id| home.get(id).is_some_and(Entity::is_on))
    }
}
