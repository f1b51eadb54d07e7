//! Joins the physics to a description's entities: the level sensors, and what sets the battery's mode.

use std::collections::BTreeMap;

use super::conditions::Conditions;
use super::description::{Description, Device};
use super::physics::Physics;
use super::storage::{Battery, Level, Mode};
use crate::base::feeds::Feeds;
use crate::base::home::EntityId;
use crate::base::units::Time;

const DEFAULT_CURRENCY: &str = "EUR";

pub struct Installation {
    pub physics: Physics,
    /// What each level sensor read when it was last looked at. Any other reading was set by hand.
    readings: BTreeMap<EntityId, f64>,
    /// The feeds that were last sent.
    pub feeds: Feeds,
}

impl Installation {
    /// `None` for a home with no `energy`, no battery and no car.
    pub fn of(home: &Description, now: Time) -> Option<Self> {
        let reading = |id: &EntityId| Some((id.clone(), home.entities.get(id)?.number()?));
        let cars: BTreeMap<_, _> = home.entities.values().filter_map(|device| reading(device.car()?.0)).collect();
        if home.energy.is_none() && home.battery.is_none() && cars.is_empty() {
            return None;
        }
        let level = home.battery.as_ref().and_then(|rules| reading(rules.level.as_ref()?));
        let battery = home.battery.as_ref().zip(level.as_ref()).and_then(|(rules, level)| Battery::new(rules, level.1));
        let currency = home.currency.as_deref().unwrap_or(DEFAULT_CURRENCY).into();
        let conditions = Conditions::new(home.energy.clone().unwrap_or_default(), home.zone(), currency, now);
        let levels = cars.iter().map(|(id, &percent)| (id.clone(), Level::new(percent, 0.0))).collect();
        Some(Self {
            feeds: conditions.feeds.clone(),
            physics: Physics::new(conditions, battery, levels, now),
            readings: cars.into_iter().chain(level).collect(),
        })
    }

    /// Takes the battery's mode from its select, and the levels that were set by hand.
    pub fn read(&mut self, home: &Description) {
        let select = home.battery.as_ref().and_then(|rules| Some((rules, home.entities.get(rules.mode.as_ref()?)?)));
        if let (Some(battery), Some((rules, select))) = (&mut self.physics.battery, select)
            && select.options.iter().any(|option| option == select.word())
        {
            battery.mode = Mode::named(select.word(), rules).unwrap_or_default();
        }
        for (id, last) in &mut self.readings {
            let Some(percent) = home.entities.get(id).and_then(Device::number).filter(|own| own != last) else {
                continue;
            };
            *last = percent;
            match (self.physics.cars.get_mut(id), &mut self.physics.battery) {
                (Some(car), _) => *car = Level::new(percent, 0.0),
                (None, battery) => battery.iter_mut().for_each(|battery| battery.set_level(percent)),
            }
        }
    }

    /// Sets the battery's mode, if this is one of its scripts.
    pub fn run_script(&mut self, script: &EntityId, home: &Description, now: Time) {
        let rules = home.battery.as_ref().filter(|rules| rules.mode.is_none());
        let Some(mode) = rules.and_then(|rules| Mode::named(script.as_str(), rules)) else { return };
        self.physics.advance(now);
        self.physics.battery.iter_mut().for_each(|battery| battery.mode = mode);
    }

    /// The level sensors that have a new reading to show. One that has a fault, or shows no number, gets none.
    pub fn new_readings(&mut self, home: &Description) -> Vec<(EntityId, f64)> {
        let Physics { cars, battery, .. } = &self.physics;
        let new_reading = |(id, last): (&EntityId, &mut f64)| {
            home.entities.get(id).filter(|sensor| sensor.fault.is_none())?.number()?;
            let shown = cars.get(id).or(battery.as_ref().map(|battery| &battery.level))?.shown;
            (std::mem::replace(last, shown) != shown).then(|| (id.clone(), shown))
        };
        self.readings.iter_mut().filter_map(new_reading).collect()
    }

    /// The feeds, if they have changed since they were last sent.
    pub fn new_feeds(&mut self) -> Option<Feeds> {
        let feeds = &self.physics.conditions.feeds;
        (self.feeds != *feeds).then(|| {
            self.feeds.clone_from(feeds);
            feeds.clone()
        })
    }
}
