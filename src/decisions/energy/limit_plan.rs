//! Chooses which loads the limits shed, which they give back, and which swap places.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::allowance::Headroom;
use super::duty::Occasion;
use super::event_plan::has_had_its_turn;
use super::hold::Hold;
use super::ledger::{Excuse, Ledger};
use super::loads::{Level, Load};
use super::plan::{ALIKE, Plan};
use super::planner::Goal;
use super::request::Direction;
use super::situation::Situation;
use crate::base::home::EntityId;
use crate::base::units::Watts;

/// Tells whether the meter has just risen by about these watts, which suggests that a load of that size has started.
pub type HasStarted<'a> = &'a dyn Fn(Watts) -> bool;

impl Ledger {
    /// The loads that a limit may turn down. Each counts only the watts that it is not already saving.
    fn loads_beyond(
        &self,
        spared: &BTreeSet<EntityId>,
        occasion: Occasion,
        has_started: HasStarted,
        at: &Situation,
    ) -> Vec<Load> {
        let is_free = |id: &&EntityId| {
            !spared.contains(*id)
                && !self.excused_from_limits.contains_key(*id)
                && self.excused_from_events.get(*id) != Some(&Excuse::Taken)
                && !self.hold(id).is_some_and(|hold| hold.delivery.is_in_doubt())
        };
        let load = |id: &EntityId| {
            let entity = at.home.get(id)?;
            let mut load = Load::new(entity, Direction::Reduce, occasion, self, at)?;
            let level = self.hold(id).map_or(load.from_level, Hold::target_level);
            // A charger's own sensor may be a minute behind the car.
            if load.draw.is_idle && has_started(load.draw.working_at(level)) {
                load = Load::working(entity, occasion, self, at)?;
            }
            let given = load.draw.at(load.from_level) - load.draw.at(level);
            (given >= Watts::ZERO).then(|| load.beyond(given))
        };
        at.survey.loads.iter().filter(is_free).filter_map(load).collect()
    }

    /// The cheapest plan that sheds `excess` on top of what the held loads already save.
    pub(super) fn plan_beyond(
        &self,
        spared: &BTreeSet<EntityId>,
        excess: Watts,
        occasion: Occasion,
        has_started: HasStarted,
        at: &Situation,
    ) -> Plan {
        Plan::make(self.loads_beyond(spared, occasion, has_started, at), Goal::at_least(excess))
    }

    pub(super) fn hold_for_limit(&mut self, load: &Load, level: &Level, at: &Situation) {
        let hold = self.take_hold(load, at);
        (hold.for_limit, hold.draw.is_idle) = (Some(load.aim(level, at)), load.draw.is_idle);
    }

    /// Raises the loads that the limits hold as far as the headroom allows, the highest discomfort first.
    pub(super) fn give_back(&mut self, mut room: Headroom, at: &Situation) {
        let waiting =
            |(id, hold): (&EntityId, &Hold)| Some((Reverse(hold.for_limit.as_ref()?.cost), hold.since, id.clone()));
        let mut held: Vec<_> = self.holds.iter().filter_map(waiting).collect();
        held.sort();
        for (.., id) in held {
            let (hold, Some(entity)) = (&self.holds[&id], at.home.reachable(&id)) else { continue };
            let is_off = hold.is_off(&at.level_set(entity), hold.target());
            let occasion = if hold.waiver.is_some() { Occasion::Asked } else { Occasion::Replanning };
            let is_locked = is_off && self.locked_until(entity, true, occasion, at).is_some();
            let (now, top) = (hold.target_level(), hold.for_event.as_ref().map_or(hold.base_level(), |aim| aim.level));
            let rise = |level: f64| hold.saves(now) - hold.saves(level);
            let free = room.for_load(if is_off { at.rules.of(&id).shortest(false) } else { Default::default() });
            let aim = if top <= now || (!is_locked && rise(top) <= free) {
                None
            } else {
                let load = Load::new(entity, Direction::Reduce, occasion, self, at).filter(|_| !is_locked);
                let fits = |level: &&Level| level.level > now && level.level < top && rise(level.level) <= free;
                let Some(higher) = load.and_then(|load| Some(load.aim(load.levels.iter().rfind(fits)?, at))) else {
                    continue;
                };
                Some(higher)
            };
            room = room.less(rise(aim.as_ref().map_or(top, |aim| aim.level)).max(Watts::ZERO));
            self.holds.entry(id).and_modify(|hold| hold.for_limit = aim);
        }
    }

    /// Swaps each load that a limit has held for a whole turn for a running one of equal cost and similar watts.
    pub(super) fn take_turns(&mut self, mut room: Watts, at: &Situation) {
        let is_due = |(id, hold): &(&EntityId, &Hold)| {
            let is_free = |load| self.locked_until(load, true, Occasion::Replanning, at).is_none();
            hold.for_limit.is_some()
                && hold.for_event.is_none()
                && has_had_its_turn(id, hold, at)
                && at.home.reachable(id).is_some_and(is_free)
        };
        let due: Vec<_> = self.holds.iter().filter(is_due).map(|(id, _)| id.clone()).collect();
        if due.is_empty() {
            return;
        }
        let spared = self.limits().iter().flat_map(|limit| at.spared(&limit.cap.spare)).collect();
        let mut others = self.loads_beyond(&spared, Occasion::Replanning, &|_| false, at);
        others.retain(|load| self.hold(&load.id).is_none());
        others.sort_by_key(|load| self.duties.get(&load.id).map(|duty| duty.at));
        for id in due {
            let hold = &self.holds[&id];
            let own =
                at.home.get(&id).and_then(|entity| Load::new(entity, Direction::Reduce, Occasion::Asked, self, at));
            let Some(own) = own
                .and_then(|own| own.levels.into_iter().find(|level| (level.level - hold.target_level()).abs() < 2.0))
            else {
                continue;
            };
            let is_equal = |level: &Level| {
                level.cost == own.cost
                    && (level.watts - own.watts).abs() <= own.watts.times(ALIKE)
                    && own.watts - level.watts <= room
            };
            let found = others
                .iter()
                .enumerate()
                .find_map(|(index, load)| Some((index, load.levels.iter().position(is_equal)?)));
            if let Some((index, level)) = found {
                let other = others.remove(index);
                room -= own.watts - other.levels[level].watts;
                self.hold_for_limit(&other, &other.levels[level], at);
                self.holds.entry(id).and_modify(|hold| hold.for_limit = None);
            }
        }
    }
}
