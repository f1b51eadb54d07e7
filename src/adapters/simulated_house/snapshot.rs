//! Describes a real home in its current state, so that it can be simulated without touching it.

use super::description::{Area, Description, Device, Units, Value};
use crate::base::home::{Entity, Home, Kind, Reading};
use crate::base::units::{Scale, Watts};
use crate::decisions::energy::Curve;

fn device(entity: &Entity, home: &Home) -> Option<Device> {
    let (state, listing, scale) = (&entity.state, &entity.listing, home.layout.scale);
    let (setting, abilities) = (&state.setting, &state.abilities);
    let word =
        |flag: Option<bool>, yes: &str, no: &str| flag.map(|flag| Value::Text(if flag { yes } else { no }.into()));
    let is_thermostat = matches!(entity.kind, Kind::Climate | Kind::WaterHeater);
    let (reading, unit) = match &state.reading {
        _ if is_thermostat => (setting.mode.clone().map(Value::Text), Some(scale.symbol().into())),
        Some(Reading::Power(watts)) => (Some(Value::Number(watts.get())), Some("W".into())),
        Some(Reading::Temperature(degrees)) => (Some(Value::Number(scale.show(*degrees))), Some(scale.symbol().into())),
        Some(Reading::Text(text)) => (Some(Value::Text(text.clone())), state.unit.clone()),
        _ => (entity.number().or(setting.value).map(Value::Number), state.unit.clone()),
    };
    let modes = (!abilities.always_on).then(|| "off".to_owned()).into_iter().chain(abilities.modes.iter().cloned());
    let mut device = Device {
        name: Some(state.name.clone()),
        area: listing.room.as_deref().map(String::from),
        aliases: listing.aliases.clone(),
        labels: listing
            .labels
            .iter()
            .chain(listing.inherited_labels.iter().filter(|label| label.ends_with("protected")))
            .map(|label| label.to_string())
            .collect(),
        exposed: Some(listing.exposed),
        available: Some(state.available),
        device_class: state.class.clone(),
        unit,
        members: state.members.clone(),
        state: reading
            .or(word(setting.locked, "locked", "unlocked"))
            .or(word(setting.open, "open", "closed"))
            .or(word(setting.on, "on", "off")),
        brightness: setting.brightness,
        color_mode: (!abilities.levels).then(|| "onoff".into()),
        percentage: setting.speed,
        temperature: setting.temperature.map(|degrees| scale.show(degrees)),
        current_temperature: entity.temperature().filter(|_| is_thermostat).map(|degrees| scale.show(degrees)),
        hvac_modes: is_thermostat.then(|| modes.collect()),
        fan_mode: setting.fan_mode.clone(),
        fan_modes: Some(abilities.fan_modes.clone()),
        position: setting.position,
        watts: (entity.kind == Kind::Light).then(|| Curve::up_to(Watts::whole(9))),
        ..Device::default()
    };
    device.complete(entity.kind).ok().map(|()| device)
}

impl Description {
    /// Describes the home's exposed entities. Lights are given a typical power draw, and other loads none.
    pub fn of(home: &Home) -> Self {
        let floor = |id| home.layout.floors.get(id).map(|floor| floor.name.clone());
        let areas = home.layout.rooms.iter().map(|(id, room)| {
            (
                id.to_string(),
                Area {
                    name: Some(room.name.clone()),
                    floor: room.floor.as_ref().and_then(floor),
                    aliases: room.aliases.clone(),
                },
            )
        });
        let exposed = home.entities().filter(|entity| entity.listing.exposed);
        Self {
            units: if home.layout.scale == Scale::Celsius { Units::Metric } else { Units::UsCustomary },
            areas: areas.collect(),
            entities: exposed.filter_map(|entity| Some((entity.id.clone(), device(entity, home)?))).collect(),
            ..Self::default()
        }
    }
}
