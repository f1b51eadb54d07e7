//! Everything that a decision about loads may look at.

use std::collections::BTreeSet;

use super::experience::Experience;
use super::levels::LevelSet;
use super::rules::Rules;
use crate::base::feeds::Feeds;
use crate::base::home::{Entity, EntityId, Home, Selection, Setting, Survey};
use crate::base::units::Time;

#[derive(Clone, Copy)]
pub struct Situation<'a> {
    pub home: &'a Home,
    pub survey: &'a Survey,
    pub rules: &'a Rules,
    pub experience: &'a Experience,
    pub feeds: &'a Feeds,
    /// False from the start until the feeds have been read once.
    pub has_feeds: bool,
    pub now: Time,
}

impl<'a> Situation<'a> {
    pub(super) fn level_set(&self, load: &'a Entity) -> LevelSet<'a> {
        LevelSet::under(load, self.rules.of(&load.id))
    }

    /// The loads that a claim's `spare` selection exempts. A pause switch stands for its load.
    pub(super) fn spared(&self, selection: &Selection) -> BTreeSet<EntityId> {
        self.home.select(selection).iter().map(|id| self.rules.load_of(id).clone()).collect()
    }

    /// The entity, if it is available and its state is known.
    pub(super) fn known(&self, id: &EntityId) -> Option<&'a Entity> {
        self.home.get(id).filter(|entity| is_known(entity))
    }

    /// What a load reports, with its pause switch's state as `on`. `None` while either is away or unknown.
    pub(super) fn report(&self, load: &Entity) -> Option<Setting> {
        let mut setting = is_known(load).then(|| load.state.setting.clone())?;
        if let Some(switch) = &self.rules.of(&load.id).pause_switch {
            setting.on = self.known(switch)?.state.setting.on;
        }
        Some(setting)
    }

    /// The level of a load's car, in percent.
    pub(super) fn level_of(&self, load: &EntityId) -> Option<f64> {
        self.home.get(self.rules.of(load).level.as_ref()?)?.percentage()
    }

    /// Whether the load's car is there. A load without a `connected` sensor always has one, and so does one whose
    /// sensor is away, since missing a deadline is worse than trying in vain.
    pub(super) fn is_connected(&self, load: &EntityId) -> bool {
        let sensor = self.rules.of(load).connected.as_ref().and_then(|id| self.known(id));
        sensor.is_none_or(|sensor| !sensor.state.setting.is_off())
    }

    /// The load, if it and its pause switch take commands.
    pub(super) fn commandable(&self, id: &EntityId) -> Option<&'a Entity> {
        let has_switch = self.rules.of(id).pause_switch.as_ref().is_none_or(|id| self.home.reachable(id).is_some());
        self.home.reachable(id).filter(|load| has_switch && has_range(load))
    }
}

/// Some chargers report an empty range while no car is plugged in. Their value means nothing then.
fn has_range(entity: &Entity) -> bool {
    entity.state.abilities.range.is_none_or(|range| range.min < range.max)
}

pub fn is_known(entity: &Entity) -> bool {
    entity.state.available && !entity.state.is_unknown && has_range(entity)
}
