//! A running simulation of a described home: its devices take commands, and its meters show what they draw.

use std::collections::BTreeMap;
use std::time::Duration;

use super::description::{Description, Device, Fault, Value};
use super::installation::Installation;
use super::physics::Draw;
#[cfg(any(test, feature = "bench"))]
use super::physics::Totals;
use super::storage::{Battery, Level};
use crate::agent::Input;
use crate::base::command::{self, Command};
use crate::base::home::{Entity, EntityId, Kind, Listing, Setting, State, watts_per};
use crate::base::units::{Time, Watts, seconds};
use crate::decisions::energy::LevelSet;

#[derive(Default)]
pub struct House {
    pub description: Description,
    /// What was last reported.
    states: BTreeMap<EntityId, State>,
    meters: Vec<EntityId>,
    /// The devices that show something other than their true state.
    shown: BTreeMap<EntityId, Device>,
    /// What is going to happen, in order.
    due: BTreeMap<(Time, u64), (EntityId, Later)>,
    serial: u64,
    installation: Option<Installation>,
    /// Each time that a command really switched a device. The flag is true for off.
    #[cfg(test)]
    pub switchings: Vec<(Time, EntityId, bool)>,
}

enum Later {
    Obey(Setting),
    /// Reports this state from now on. `None` returns to the true state.
    Show(Option<Box<Device>>),
}

impl House {
    /// Starts the house as if everything had been as described since long before `now`.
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
        let installation = Installation::of(&description, now);
        let mut house = Self { description, states, meters, installation, ..Self::default() };
        house.report(&[], now);
        house
    }

    /// The inputs that the core gets on connecting: the layout, all states, and the feeds.
    pub fn introduction(&self) -> [Input; 3] {
        [
            Input::Layout(Box::new(self.description.layout())),
            Input::States(self.states.clone().into_iter().collect()),
            Input::Feeds(Box::new(self.installation.as_ref().map(|own| own.feeds.clone()).unwrap_or_default())),
        ]
    }

    fn draw(&self, id: &EntityId, device: &Device) -> Watts {
        let needed = [&device.settings.pause_switch, &device.settings.connected].into_iter().flatten();
        let is_let = needed.filter_map(|id| self.description.entities.get(id)).all(|other| other.word() == "on");
        let is_full = device.car().and_then(|(sensor, _)| self.car(sensor)).is_some_and(Level::is_full);
        let is_satisfied = device.settings.setpoint_offset.is_some()
            && match device.word() {
                "cool" => device.temperature >= device.current_temperature,
                _ => device.temperature.or(device.low) <= device.current_temperature,
            };
        let runs = !device.idle && !is_satisfied && is_let && !is_full;
        let Some(curve) = device.watts.as_ref().filter(|_| runs) else { return Watts::ZERO };
        let entity = Entity {
            id: id.clone(),
            kind: Kind::of(id.domain()),
            listing: Listing::default(),
            state: device.report(id),
        };
        curve.at(LevelSet::of(&entity).level(&device.setting(entity.kind)))
    }

    /// What the home takes from the grid. It is negative while the home exports.
    pub fn watts(&self) -> Watts {
        let loads = self.description.entities.iter().map(|(id, device)| self.draw(id, device)).sum();
        let added = self.installation.as_ref().map_or(Watts::ZERO, |own| own.physics.added_watts());
        self.description.base_watts + loads + added
    }

    fn car(&self, sensor: &EntityId) -> Option<&Level> {
        self.installation.as_ref()?.physics.cars.get(sensor)
    }

    pub fn battery(&self) -> Option<Battery> {
        self.installation.as_ref()?.physics.battery
    }

    /// The true totals up to `now`. Only a house with `energy`, a battery or a car keeps them.
    #[cfg(any(test, feature = "bench"))]
    pub fn totals(&self, now: Time) -> Option<Totals> {
        let mut physics = self.installation.as_ref()?.physics.clone();
        physics.advance(now);
        Some(physics.totals)
    }

    /// Runs the physics up to `now`, and from there with the devices as they are. Returns the level sensors that have
    /// changed.
    fn run_physics(&mut self, now: Time) -> Vec<EntityId> {
        let Some(installation) = &mut self.installation else { return Vec::new() };
        installation.physics.advance(now);
        installation.read(&self.description);
        let draw = |(id, device): (&EntityId, &Device)| {
            let watts = Some(self.draw(id, device)).filter(|&watts| watts != Watts::ZERO)?;
            Some(Draw { load: id.clone(), watts, car: device.car().map(|(sensor, kwh)| (sensor.clone(), kwh)) })
        };
        let draws = self.description.entities.iter().filter_map(draw).collect();
        let installation = self.installation.as_mut().expect("it was there above");
        installation.physics.set_draws(self.description.base_watts, draws);
        let readings = installation.new_readings(&self.description);
        for (id, percent) in &readings {
            let sensor = self.description.entities.get_mut(id).expect("a sensor with a reading is an entity");
            let old = sensor.clone();
            sensor.state = Some(Value::Number(*percent));
            let new = sensor.clone();
            self.misreport(id, old, new, now);
        }
        readings.into_iter().map(|(id, _)| id).collect()
    }

    /// What a meter should read.
    fn metered(&self, meter: &Device) -> Option<Watts> {
        let covered = |most: Option<Watts>| self.watts().clamp(Watts::ZERO, most.unwrap_or_default());
        match meter.meters.as_deref()? {
            "home" => Some(self.watts() - meter.quirks.battery.map_or(Watts::ZERO, |most| covered(Some(most)))),
            "battery" if self.battery().is_some() => self.battery().map(|battery| battery.watts),
            "battery" => Some(covered(self.meters.iter().find_map(|id| self.description.entities[id].quirks.battery))),
            "solar" => self.installation.as_ref().map(|own| own.physics.conditions.present.solar),
            source => self.description.entities.get_key_value(source).map(|(id, device)| self.draw(id, device)),
        }
    }

    /// Reports devices that were changed by hand, and the meters. Their false reports, shown or pending, are dropped.
    pub fn report(&mut self, changed: &[EntityId], now: Time) -> Vec<Input> {
        self.shown.retain(|id, _| !changed.contains(id));
        self.due.retain(|_, (id, later)| !changed.contains(id) || matches!(later, Later::Obey(_)));
        self.reports(changed, now)
    }

    /// An input for each of these entities, and each meter, level and feed, that has changed since its last report.
    pub fn reports(&mut self, changed: &[EntityId], now: Time) -> Vec<Input> {
        let levels = self.run_physics(now);
        for id in self.meters.clone() {
            let meter = &self.description.entities[&id];
            if meter.fault.is_some() {
                continue;
            }
            let (watts, poll) = (self.metered(meter), meter.quirks.poll);
            if poll > 0 && meter.state.is_some() && !changed.contains(&id) && !self.shown.contains_key(&id) {
                self.shown.insert(id.clone(), meter.clone());
                self.later(&id, seconds(poll.into()), Later::Show(None), now);
            }
            let meter = self.description.entities.get_mut(&id).expect("a meter is an entity");
            let unit = meter.unit.get_or_insert_with(|| "W".into());
            meter.state = watts.map(|watts| Value::Number(watts.get() / watts_per(unit).unwrap_or(1.0)));
        }
        let feeds = self.installation.as_mut().and_then(Installation::new_feeds);
        let mut inputs = Vec::from_iter(feeds.map(|feeds| Input::Feeds(Box::new(feeds))));
        for id in changed.iter().chain(&levels).chain(&self.meters) {
            let device = self.shown.get(id).or(self.description.entities.get(id));
            let (Some(device), Some(last)) = (device, self.states.get_mut(id)) else { continue };
            let mut state = State { changed_at: last.changed_at, reported_at: last.reported_at, ..device.report(id) };
            if self.description.entities.get(id).is_some_and(|own| own.available == Some(false)) {
                state = State { available: false, setting: Setting::default(), reading: None, ..state };
            }
            if device.quirks.hides_off && state.setting.is_off() {
                state.setting =
                    Setting { on: Some(true), mode: state.abilities.modes.first().cloned(), ..state.setting };
            }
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

    /// Replaces entities with those in `changes`, as if they were changed by hand.
    pub fn change(&mut self, changes: Description, now: Time) -> Vec<Input> {
        let ids: Vec<_> = changes.entities.keys().cloned().collect();
        self.description.entities.extend(changes.entities);
        self.report(&ids, now)
    }

    /// Carries out a command. An action from a user's pack succeeds and does nothing.
    pub fn obey(&mut self, command: &Command, now: Time) -> Result<Vec<Input>, String> {
        let (entity, setting) = match command {
            Command::Set { entity, setting } => (entity, setting),
            Command::Call { action, entities, data } => {
                let rooms = || {
                    data.iter().find_map(|(_, value)| {
                        if let command::Value::List(rooms) = value { Some(rooms.clone()) } else { None }
                    })
                };
                for (_, device) in self.description.entities.iter_mut().filter(|(id, _)| entities.contains(id)) {
                    device.call(action, rooms().unwrap_or_default());
                }
                return Ok(self.reports(entities, now));
            }
        };
        let device = self.description.entities.get(entity).ok_or("there is no such entity")?;
        if !device.options.is_empty() && setting.mode.as_ref().is_some_and(|mode| !device.options.contains(mode)) {
            return Err("there is no such option".into());
        }
        match (device.fault, device.quirks.delay) {
            (Some(Fault::Error), _) => Err("the device did not answer".into()),
            (Some(Fault::Ignores), _) => Ok(Vec::new()),
            (None, 0) => Ok(self.carry_out(entity, setting, now)),
            (None, delay) => {
                self.later(entity, seconds(delay.into()), Later::Obey(setting.clone()), now);
                Ok(Vec::new())
            }
        }
    }

    fn carry_out(&mut self, entity: &EntityId, setting: &Setting, now: Time) -> Vec<Input> {
        self.installation.iter_mut().for_each(|own| own.run_script(entity, &self.description, now));
        let members = self.description.entities.get(entity).into_iter().flat_map(|device| &device.members);
        let mut reached: Vec<_> = [entity].into_iter().chain(members).cloned().collect();
        for id in &reached {
            let Some(device) = self.description.entities.get_mut(id) else { continue };
            let old = device.clone();
            device.obey(Kind::of(id.domain()), setting);
            let new = device.clone();
            #[cfg(test)]
            self.switchings.extend((new.word() != old.word()).then(|| (now, id.clone(), new.word() == "off")));
            if new != old {
                self.misreport(id, old, new, now);
            }
        }
        let entities = &mut self.description.entities;
        for (id, changes) in entities.get(entity).map(|scene| scene.sets.clone()).unwrap_or_default() {
            entities
                .extend(entities.get(&id).and_then(|device| device.with(&changes)).map(|device| (id.clone(), device)));
            reached.push(id);
        }
        self.reports(&reached, now)
    }

    /// Schedules the late or wrong reports that a device with quirks gives after a change.
    fn misreport(&mut self, id: &EntityId, old: Device, new: Device, now: Time) {
        let quirks = new.quirks.clone();
        if quirks.poll > 0 {
            if self.shown.insert(id.clone(), self.shown.get(id).cloned().unwrap_or(old)).is_none() {
                self.later(id, seconds(quirks.poll.into()), Later::Show(None), now);
            }
            return;
        }
        self.shown.remove(id);
        self.due.retain(|_, (other, later)| other != id || matches!(later, Later::Obey(_)));
        let halfway = old.brightness.zip(new.brightness).map(|(from, to)| from.midpoint(to));
        let (wrong, from, lasting) = match () {
            () if quirks.stale > 0 => (old, seconds(2), seconds(quirks.stale.into())),
            () if quirks.fades => (Device { brightness: halfway, ..new }, Duration::from_millis(300), seconds(1)),
            () => return,
        };
        self.later(id, from, Later::Show(Some(Box::new(wrong))), now);
        self.later(id, from + lasting, Later::Show(None), now);
    }

    fn later(&mut self, id: &EntityId, wait: Duration, what: Later, now: Time) {
        self.serial += 1;
        self.due.insert((now + wait, self.serial), (id.clone(), what));
    }

    /// When `advance` has something to do.
    pub fn deadline(&self) -> Option<Time> {
        let physics = self.installation.as_ref().and_then(|own| own.physics.deadline());
        self.due.keys().next().map(|(time, _)| *time).into_iter().chain(physics).min()
    }

    /// Runs everything that is due by `now`.
    pub fn advance(&mut self, now: Time) -> Vec<Input> {
        let mut inputs = Vec::new();
        while let Some(next) = self.due.first_entry().filter(|next| next.key().0 <= now) {
            let ((time, _), (id, later)) = next.remove_entry();
            inputs.extend(match later {
                Later::Obey(setting) => self.carry_out(&id, &setting, time),
                Later::Show(device) => {
                    self.shown.remove(&id);
                    self.shown.extend(device.map(|device| (id.clone(), *device)));
                    self.reports(&[id], time)
                }
            });
        }
        if self.deadline().is_some_and(|deadline| deadline <= now) {
            inputs.extend(self.reports(&[], now));
        }
        inputs
    }

    /// Whether any device has a command or a report on its way.
    #[cfg(test)]
    pub fn has_pending(&self) -> bool {
        !self.due.is_empty()
    }

    /// Whether the device is as its state shows, with no command on its way.
    #[cfg(test)]
    pub fn is_at_rest(&self, id: &EntityId) -> bool {
        self.due.values().all(|(other, _)| other != id)
    }

    /// Moves all pending changes by this many milliseconds, to follow a clock that has jumped.
    #[cfg(test)]
    pub fn shift(&mut self, by: i64) {
        self.installation.iter_mut().for_each(|own| own.physics.shift(by));
        self.due = std::mem::take(&mut self.due)
            .into_iter()
            .map(|((time, serial), due)| ((Time::from_millis(time.millis() + by), serial), due))
            .collect();
    }

    /// Gives an entity a new id. Returns the inputs that Home Assistant would send for that.
    #[cfg(test)]
    pub fn rename(&mut self, old: &EntityId, new: &EntityId) -> [Input; 3] {
        let mut device = self.description.entities.remove(old).unwrap();
        device.registry_id.get_or_insert_with(|| old.to_string());
        self.description.entities.insert(new.clone(), device);
        let state = self.states.remove(old).unwrap();
        self.states.insert(new.clone(), state.clone());
        let layout = Box::new(self.description.layout());
        [Input::State(old.clone(), None), Input::State(new.clone(), Some(Box::new(state))), Input::Layout(layout)]
    }
}
