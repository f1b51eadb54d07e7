//! Everything that a decision about loads may look at.

use std::collections::BTreeSet;

use super::experience::Experience;
use super::levels::Ladder;
use super::rules::Rules;
use crate::home::{Entity, EntityId, Home, Selection, Setting, Survey};
use crate::units::Time;

#[derive(Clone, Copy)]
pub struct Situation<'a> {
    pub home: &'a Home,
    pub survey: &'a Survey,
    pub rules: &'a Rules,
    pub experience: &'a Experience,
    pub now: Time,
}

impl<'a> Situation<'a> {
    pub(super) fn ladder(&self, load: &'a Entity) -> Ladder<'a> {
        Ladder::under(load, self.rules.of(&load.id))
    }

    /// The loads in a selection. A pause switch stands for its load.
    pub(super) fn spared(&self, selection: &Selection) -> BTreeSet<EntityId> {
        self.home.select(selection).iter().map(|id| self.rules.load_of(id).clone()).collect()
    }

    /// What a load reports, with its pause switch's state as `on`. `None` while either is away or unknown.
    pub(super) fn report(&self, load: &Entity) -> Option<Setting> {
        let is_known = |entity: &&Entity| entity.state.available && !entity.state.is_unknown;
        let mut setting = Some(load).filter(is_known)?.state.setting.clone();
        if let Some(switch) = &self.rules.of(&load.id).pause_switch {
            setting.on = self.home.get(switch).filter(is_known)?.state.setting.on;
        }
        Some(setting)
    }

    /// The load, if it and its pause switch take commands. Some chargers offer no range while no car is there.
    pub(super) fn commandable(&self, id: &EntityId) -> Option<&'a Entity> {
        let has_switch = self.rules.of(id).pause_switch.as_ref().is_none_or(|id| self.home.reachable(id).is_some());
        let has_range = |load: &&Entity| load.state.abilities.range.is_none_or(|range| range.min < range.max);
        self.home.reachable(id).filter(|load| has_switch && has_range(load))
    }
}
