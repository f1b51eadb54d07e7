//! A described home that runs: its devices take commands, and its meters follow.

use std::collections::BTreeMap;

use super::description::{Description, Device, Fault, Value};
use crate::agent::Input;
use crate::command::Command;
use crate::demand::Ladder;
use crate::home::{Entity, EntityId, Kind, Listing, State, watts_per};
use crate::units::{Time, Watts};

pub struct House {
    pub description: Description,
    /// What was last reported.
    states: BTreeMap<EntityId, State>,
    meters: Vec<EntityId>,
}

impl House {
    /// Everything has been as described since long before `now`.
    pub fn new(description: Description, now: Time) -> Self {
        let states = description
            .entities
            .iter()
            .map(|(id, device)| (id.clone(), State { reported_at: now, ..device.report(id) }))
            .collect();
        let meters = description
            .entities
            .iter()
            .filter(|(_, device)| device.meters.is_some())
            .map(|(id, _)| id.clone())
            .collect();
        let mut house = Self { description, states, meters };
        house.report(&[], now);
        house
    }

    /// What a connection begins with.
    pub fn introduction(&self) -> [Input; 2] {
        [Input::Layout(Box::new(self.description.layout())), Input::States(self.states.clone().into_iter().collect())]
    }

    fn draw(&self, id: &EntityId, device: &Device) -> Watts {
        let switch = device.settings.pause_switch.as_ref().and_then(|id| self.description.entities.get(id));
        let is_satisfied = device.settings.setpoint_offset.is_some()
            && match device.word() {
                "cool" => device.temperature >= device.current_temperature,
                _ => device.temperature <= device.current_temperature,
            };
        let runs = !device.idle && !is_satisfied && switch.is_none_or(|switch| switch.word() == "on");
        let Some(curve) = device.watts.as_ref().filter(|_| runs) else { return Watts::ZERO };
        let entity = Entity {
            id: id.clone(),
            kind: Kind::of(id.domain()),
            listing: Listing::default(),
            state: device.report(id),
        };
        curve.at(Ladder::of(&entity).level(&device.setting(entity.kind)))
    }

    pub fn watts(&self) -> Watts {
        self.description.base_watts + self.description.entities.iter().map(|(id, device)| self.draw(id, device)).sum()
    }

    /// The changes of these entities and of the meters, since they last reported.
    pub fn report(&mut self, changed: &[EntityId], now: Time) -> Vec<Input> {
        for id in &self.meters {
            if self.description.entities[id].fault.is_some() {
                continue;
            }
            let source = self.description.entities[id].meters.as_deref().and_then(EntityId::parse);
            let watts = source.map_or_else(
                || Some(self.watts()),
                |source| Some(self.draw(&source, self.description.entities.get(&source)?)),
            );
            let meter = self.description.entities.get_mut(id).expect("a meter is an entity");
            let unit = meter.unit.get_or_insert_with(|| "W".into());
            meter.state = watts.map(|watts| Value::Number(watts.get() / watts_per(unit).unwrap_or(1.0)));
        }
        let mut inputs = Vec::new();
        for id in changed.iter().chain(&self.meters) {
            let (Some(device), Some(last)) = (self.description.entities.get(id), self.states.get_mut(id)) else {
                continue;
            };
            let mut state = State { changed_at: last.changed_at, reported_at: last.reported_at, ..device.report(id) };
            if state != *last {
                let headline = |state: &State| {
                    (state.available, state.setting.on, state.setting.mode.clone(), state.setting.value)
                };
                state.changed_at = if headline(&state) == headline(last) { last.changed_at } else { now };
                state.reported_at = now;
                last.clone_from(&state);
                inputs.push(Input::State(id.clone(), Some(Box::new(state))));
            }
        }
        inputs
    }

    /// Takes over the entities of another description of the same home.
    pub fn change(&mut self, changes: Description, now: Time) -> Vec<Input> {
        let ids: Vec<_> = changes.entities.keys().cloned().collect();
        self.description.entities.extend(changes.entities);
        self.report(&ids, now)
    }

    /// Actions of a user's pack have nothing here to act on, and succeed.
    pub fn obey(&mut self, command: &Command, now: Time) -> Result<Vec<Input>, String> {
        let Command::Set { entity, setting } = command else { return Ok(Vec::new()) };
        let device = self.description.entities.get(entity).ok_or("there is no such entity")?;
        let reached: Vec<_> = match device.fault {
            Some(Fault::Error) => return Err("the device did not answer".into()),
            Some(Fault::Ignores) => Vec::new(),
            None => [entity].into_iter().chain(&device.members).cloned().collect(),
        };
        for id in &reached {
            if let Some(device) = self.description.entities.get_mut(id) {
                device.obey(Kind::of(id.domain()), setting);
            }
        }
        Ok(self.report(&reached, now))
    }
}
