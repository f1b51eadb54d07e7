//! Finds the sensors that planning reads, and reads them.

use std::time::Duration;

use foldhash::{HashMap, HashMapExt, HashSet};

use serde::{Deserialize, Serialize};

use super::clues::{CLUES, hints};
use super::{Entities, Entity, EntityId, ExportPrice, Home, Kind, RoomId};
use crate::base::units::{Celsius, Time, Watts, minutes};

/// A room with only motion sensors is empty after this long without motion.
const QUIET: Duration = minutes(15);
const DARK_LUX: f64 = 50.0;

/// The sensors for the whole home. One that is unset is found automatically, if there is only one candidate.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sensors {
    pub meter: Option<EntityId>,
    /// Positive is discharge.
    pub battery_power: Option<EntityId>,
    pub outdoor_temperature: Option<EntityId>,
    pub outdoor_illuminance: Option<EntityId>,
    pub outdoor_lights: Option<EntityId>,
    /// The three feeds. One that is unset comes from the energy dashboard.
    pub price: Option<Entities>,
    pub export_price: Option<ExportPrice>,
    pub solar_forecast: Option<Entities>,
}

impl Sensors {
    pub fn named(&self) -> impl Iterator<Item = &EntityId> {
        let Self { meter, battery_power, outdoor_temperature, outdoor_illuminance, outdoor_lights, .. } = self;
        let export = self.export_price.as_ref().and_then(ExportPrice::entities);
        let feeds = [self.price.as_ref(), export, self.solar_forecast.as_ref()].into_iter().flatten();
        let single = [meter, battery_power, outdoor_temperature, outdoor_illuminance, outdoor_lights];
        single.into_iter().flatten().chain(feeds.flat_map(Entities::all))
    }

    pub fn named_mut(&mut self) -> impl Iterator<Item = &mut EntityId> {
        let Self { meter, battery_power, outdoor_temperature, outdoor_illuminance, outdoor_lights, .. } = self;
        let export = self.export_price.as_mut().and_then(ExportPrice::entities_mut);
        let feeds = [self.price.as_mut(), export, self.solar_forecast.as_mut()].into_iter().flatten();
        let single = [meter, battery_power, outdoor_temperature, outdoor_illuminance, outdoor_lights];
        single.into_iter().flatten().chain(feeds.flat_map(Entities::all_mut))
    }
}

#[derive(Clone, Debug, Default)]
struct RoomSensors {
    presence: Vec<EntityId>,
    motion: Vec<EntityId>,
    tvs: Vec<EntityId>,
    all: Vec<EntityId>,
    thermometers: Vec<EntityId>,
}

/// The loads and sensors found in a home. Valid until `Home::shape` changes.
#[derive(Clone, Debug, Default)]
pub struct Survey {
    pub sensors: Sensors,
    /// Entities that demand response could use, if permitted. Groups, indicator lights, a battery's numbers and
    /// signed set points are left out.
    pub loads: Vec<EntityId>,
    /// The sensors that add up to the home's draw, each with whether it counts export as positive.
    pub meters: Vec<(EntityId, bool)>,
    /// The home battery's power sensors, each with whether it counts charging as positive.
    pub batteries: Vec<(EntityId, bool)>,
    /// Each load's own power sensor.
    pub power_sensors: HashMap<EntityId, EntityId>,
    /// The load that each power sensor measures.
    pub measured: HashMap<EntityId, EntityId>,
    /// The entities whose changes can change a plan.
    pub telling: HashSet<EntityId>,
    sun: Option<EntityId>,
    rooms: HashMap<RoomId, RoomSensors>,
}

fn only<'a>(mut found: impl Iterator<Item = &'a Entity>) -> Option<EntityId> {
    let first = found.next()?;
    found.next().is_none().then(|| first.id.clone())
}

fn total(sensors: &[(EntityId, bool)], home: &Home) -> Option<Watts> {
    let read = |(id, is_inverted): &(EntityId, bool)| {
        home.get(id)?.power().map(|watts| if *is_inverted { -watts } else { watts })
    };
    sensors.iter().map(read).sum()
}

/// Finds each load's power sensor. A sensor that names its load wins. Otherwise one on the same device is used, if it
/// is clear which of the device's loads it measures.
fn power_sensors(home: &Home, survey: &Survey) -> HashMap<EntityId, EntityId> {
    let is_power = |entity: &&Entity| entity.measures_power() && !survey.is_meter(&entity.id);
    let mut devices: HashMap<&str, (Vec<&Entity>, Vec<&Entity>)> = HashMap::new();
    let mut found = HashMap::new();
    for sensor in home.entities().filter(is_power) {
        match (&sensor.state.measures, &sensor.listing.device) {
            (Some(load), _) if *load != sensor.id => drop(found.insert(load.clone(), sensor.id.clone())),
            (None, Some(device)) => devices.entry(device).or_default().0.push(sensor),
            _ => {}
        }
    }
    for load in survey.loads.iter().filter_map(|id| home.get(id)) {
        if let Some((_, loads)) = load.listing.device.as_deref().and_then(|device| devices.get_mut(device)) {
            loads.push(load);
        }
    }
    for (mut sensors, loads) in devices.into_values() {
        if sensors.len() > 1 {
            sensors.retain(|sensor| !hints(&[sensor.id.object(), &sensor.state.name], &CLUES.not_draw));
        }
        // A charger's current is often listed as configuration, and so is a plug's child lock.
        let is_main = |load: &Entity| match load.kind {
            Kind::Number => load.is_in_amperes_or_watts(),
            _ => !load.listing.auxiliary,
        };
        let rank = |load: &Entity| {
            is_main(load).then_some(matches!(load.kind, Kind::Number | Kind::Climate | Kind::WaterHeater))
        };
        let best = loads.iter().filter_map(|load| rank(load)).max();
        let main: Vec<_> = loads.into_iter().filter(|load| best.is_some() && rank(load) == best).collect();
        for load in &main {
            // On a strip with a sensor for each socket, the ids tell which is whose.
            let is_own = |sensor: &&Entity| {
                (main.len() == 1 && sensors.len() == 1)
                    || sensor
                        .id
                        .object()
                        .strip_prefix(load.id.object())
                        .is_some_and(|rest| rest.starts_with('_') && !rest.contains(|c: char| c.is_ascii_digit()))
            };
            if let Some(sensor) = only(sensors.iter().copied().filter(is_own)) {
                found.entry(load.id.clone()).or_insert(sensor);
            }
        }
    }
    found
}

impl Survey {
    /// `of_battery` are the home battery's entities that the settings name, beside its power sensor.
    pub fn of(home: &Home, chosen: &Sensors, of_battery: &[&EntityId]) -> Self {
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
            entity.measures_power() && named(entity, &CLUES.meter) && !named(entity, &CLUES.not_meter)
        };
        let chosen = chosen.clone();
        let by_dashboard = chosen.meter.is_none() && !home.layout.grid.is_empty();
        let batteries =
            chosen.battery_power.clone().map_or_else(|| home.layout.battery.clone(), |id| vec![(id, false)]);
        let sensors = Sensors {
            battery_power: batteries.first().map(|(id, _)| id.clone()),
            meter: chosen
                .meter
                .or_else(|| Some(home.layout.grid.first()?.0.clone()))
                .or_else(|| only(of_kind(Kind::Sensor).filter(is_meter))),
            outdoor_temperature: chosen
                .outdoor_temperature
                .or_else(|| outdoors("temperature"))
                .or_else(|| only(of_kind(Kind::Weather))),
            outdoor_illuminance: chosen.outdoor_illuminance.or_else(|| outdoors("illuminance")),
            ..chosen
        };

        let meters = if by_dashboard {
            home.layout.grid.clone()
        } else {
            sensors.meter.iter().map(|id| (id.clone(), false)).collect()
        };
        let mut survey = Self { sensors, meters, batteries, sun: only(of_kind(Kind::Sun)), ..Self::default() };
        let of_battery = survey.batteries.iter().map(|(id, _)| id).chain(of_battery.iter().copied());
        let battery_devices: Vec<_> = of_battery.filter_map(|id| home.get(id)?.listing.device.clone()).collect();
        // A number that can be negative says which way power flows, and a battery's numbers are its own limits.
        let is_no_draw = |entity: &Entity| {
            let is_battery = entity.has_class("battery")
                || entity.listing.device.as_ref().is_some_and(|own| battery_devices.contains(own));
            entity.kind == Kind::Number && (is_battery || entity.state.abilities.is_signed())
        };
        for entity in home.entities() {
            let indicator = entity.kind == Kind::Light && (entity.listing.auxiliary || named(entity, &CLUES.indicator));
            if entity.kind.can_be_a_load() && !entity.is_group() && !indicator && !is_no_draw(entity) {
                survey.loads.push(entity.id.clone());
            }
            let Some(room) = &entity.listing.room else { continue };
            let room = survey.rooms.entry(room.clone()).or_default();
            room.all.extend((!indicator).then(|| entity.id.clone()));
            match (entity.kind, entity.state.class.as_deref()) {
                (Kind::BinarySensor, Some("occupancy" | "presence")) => room.presence.push(entity.id.clone()),
                (Kind::BinarySensor, Some("motion")) => room.motion.push(entity.id.clone()),
                (Kind::Player, Some("tv")) => room.tvs.push(entity.id.clone()),
                (Kind::Sensor, Some("temperature"))
                    if !entity.listing.auxiliary
                        && !named(entity, &CLUES.not_room)
                        && !named(entity, &CLUES.outdoors) =>
                {
                    room.thermometers.push(entity.id.clone())
                }
                _ => {}
            }
        }
        survey.power_sensors = power_sensors(home, &survey);
        survey.measured = survey.power_sensors.iter().map(|(load, sensor)| (sensor.clone(), load.clone())).collect();
        let in_rooms = survey
            .rooms
            .values()
            .flat_map(|room| [&room.presence, &room.motion, &room.tvs, &room.thermometers])
            .flatten();
        survey.telling = in_rooms.chain(&survey.loads).chain(survey.measured.keys()).cloned().collect();
        survey
    }

    /// Positive is import. `None` while the meter is unknown or away.
    pub fn meter(&self, home: &Home) -> Option<Watts> {
        total(&self.meters, home).filter(|_| !self.meters.is_empty())
    }

    /// Positive is discharge. Zero without a battery, and `None` while its sensor is away.
    pub fn battery(&self, home: &Home) -> Option<Watts> {
        total(&self.batteries, home)
    }

    /// What the home itself draws: from the grid and from its battery.
    pub fn draw(&self, home: &Home) -> Option<Watts> {
        Some(self.meter(home)? + self.battery(home)?)
    }

    pub fn is_meter(&self, id: &EntityId) -> bool {
        self.meters.iter().chain(&self.batteries).any(|(meter, _)| meter == id)
    }

    /// What the room's thermometers say.
    pub fn temperatures<'a>(
        &'a self,
        home: &'a Home,
        room: Option<&RoomId>,
    ) -> impl Iterator<Item = Celsius> + use<'a> {
        let thermometers = room.and_then(|room| self.rooms.get(room)).map_or(&[][..], |room| &room.thermometers);
        thermometers.iter().filter_map(|id| home.get(id)?.temperature())
    }

    pub fn outdoor_temperature(&self, home: &Home) -> Option<Celsius> {
        home.get(self.sensors.outdoor_temperature.as_ref()?)?.temperature()
    }

    /// Whether the outdoor lights are on. Without an entity for them, whether it is dark outside.
    pub fn outdoor_lights(&self, home: &Home) -> bool {
        let read = |id: &Option<EntityId>| home.reachable(id.as_ref()?);
        let by_lux = || Some(read(&self.sensors.outdoor_illuminance)?.number()? < DARK_LUX);
        let by_sun = || Some(!self.sun_is_up(home)?);
        read(&self.sensors.outdoor_lights).map(Entity::is_on).or_else(by_lux).or_else(by_sun).unwrap_or(false)
    }

    /// A room counts as occupied unless its sensors all work and all say otherwise.
    pub fn occupied(&self, home: &Home, room: Option<&RoomId>, now: Time) -> bool {
        let Some(sensors) = room.and_then(|room| self.rooms.get(room)) else { return true };
        let quiet_for = |id: &EntityId, span: Duration| {
            home.reachable(id).is_some_and(|sensor| !sensor.is_on() && now.since(sensor.state.changed_at) >= span)
        };
        let wait = if sensors.presence.is_empty() { QUIET } else { Duration::ZERO };
        !(self.is_sensed(room) && sensors.presence.iter().chain(&sensors.motion).all(|id| quiet_for(id, wait)))
    }

    /// A room's entities, without indicator LEDs.
    pub fn inside(&self, room: &RoomId) -> &[EntityId] {
        self.rooms.get(room).map_or(&[], |room| &room.all)
    }

    pub fn sun_is_up(&self, home: &Home) -> Option<bool> {
        home.reachable(self.sun.as_ref()?).map(Entity::is_on)
    }

    pub fn senses_presence(&self) -> bool {
        self.rooms.keys().any(|room| self.is_sensed(Some(room)))
    }

    pub fn is_sensed(&self, room: Option<&RoomId>) -> bool {
        room.and_then(|room| self.rooms.get(room))
            .is_some_and(|room| !room.presence.is_empty() || !room.motion.is_empty())
    }

    pub fn tv_is_on(&self, home: &Home, room: Option<&RoomId>) -> bool {
        let tvs = room.and_then(|room| self.rooms.get(room)).map_or(&[][..], |room| &room.tvs);
        tvs.iter().any(|id| home.get(id).is_some_and(Entity::is_on))
    }
}
