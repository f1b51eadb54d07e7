//! Plans an event, measured from the loads' state before any event, and turns the plan into the loads' aims.

use super::claims::Event;
use super::duty::Occasion;
use super::hold::{Aim, Hold, Waiver};
use super::ledger::Ledger;
use super::loads::Load;
use super::plan::Plan;
use super::request::Direction;
use super::situation::Situation;
use crate::base::home::{EntityId, Kind};
use crate::base::units::{Time, Watts, seconds};

/// The conditions under which an event is planned.
pub struct Terms<'a> {
    pub occasion: Occasion,
    /// The request differs little from the one before it, so the loads already chosen are preferred.
    pub wavers: bool,
    /// The most that an increase may add under the limits.
    pub ceiling: Option<Watts>,
    /// Held loads that stay as they are, because nothing certain is known of them at the moment.
    pub kept: &'a [EntityId],
    /// What the runs that a previewed reduction would pause are drawing.
    pub would_pause: Watts,
}

impl Ledger {
    /// Every load that the event may move. One that a limit or the surplus holds can't be raised, and one that a
    /// limit holds counts only further savings.
    fn loads(&self, event: &Event, terms: &Terms, at: &Situation) -> impl Iterator<Item = Load> {
        let (direction, spared) = (event.shift.direction, at.spared(&event.shift.spare));
        let is_free = move |id: &&EntityId| {
            !spared.contains(*id) && !self.excused_from_events.contains_key(*id) && !terms.kept.contains(id)
        };
        at.survey.loads.iter().filter(is_free).filter_map(move |id| {
            let load = Load::new(at.home.get(id)?, direction, terms.occasion, self, at)?;
            match self.hold(id) {
                Some(hold)
                    if (hold.for_limit.is_some() || hold.for_surplus.is_some()) && direction == Direction::Increase =>
                {
                    None
                }
                Some(hold) => Some(load.beyond(hold.floor_for_event())),
                None => Some(load),
            }
        })
    }

    pub(super) fn plan(&self, event: &Event, terms: &Terms, at: &Situation) -> Plan {
        let direction = event.shift.direction;
        let aim = |load: &Load| self.holds.get(&load.id).and_then(|hold| hold.for_event.as_ref());
        let (mut free, mut fixed) = (Vec::with_capacity(at.survey.loads.len()), Vec::new());
        for load in self.loads(event, terms, at) {
            let accepted = aim(&load).filter(|_| self.holds[&load.id].is_accepted);
            let accepted = accepted.and_then(|aim| load.levels.iter().find(|level| level.is(aim))).copied();
            let held_down = || load.held_down().filter(|_| direction == Direction::Reduce).copied();
            match load.pinned.or(accepted).or_else(held_down) {
                Some(level) => fixed.push((load, level)),
                None => free.push(load),
            }
        }
        let mut goal = event.shift.goal(event.total_before);
        if let Some(ceiling) = terms.ceiling.filter(|_| direction == Direction::Increase) {
            (goal.aim, goal.most) = (goal.aim.min(ceiling), goal.most.map(|most| most.min(ceiling)));
        }
        // A command in doubt is not counted on to reduce, and may yet add to an increase.
        let given = |id: &EntityId| match self.holds.get(id) {
            Some(hold) if direction == Direction::Increase => -hold.saves(hold.target_level()),
            hold => hold.map_or(Watts::ZERO, |hold| hold.credit(id, at)),
        };
        let is_sure = |(id, _): &(&EntityId, _)| !self.holds.get(*id).is_some_and(|hold| hold.delivery.is_in_doubt());
        let paused = self.pauses.iter().filter(is_sure).map(|(_, pause)| pause.watts);
        let kept: Watts = terms.kept.iter().map(given).chain(paused.filter(|_| direction == Direction::Reduce)).sum();
        let mut plan =
            Plan::make(free, goal.less(kept + terms.would_pause + fixed.iter().map(|(_, level)| level.watts).sum()));
        plan.fixed = fixed;
        if self.holds.values().any(|hold| hold.for_event.is_some()) {
            let place = |load: &Load, aim: &Aim| load.levels.iter().position(|level| level.is(aim));
            let may_exceed = terms.occasion == Occasion::Replanning || terms.wavers;
            plan.keep(may_exceed, |load| aim(load).map(|aim| place(load, aim).ok_or(())).transpose());
            plan.share(|load| self.turn(load, at));
        }
        plan
    }

    /// Orders the loads for shedding: those in mid-turn, then free ones (longest unswitched first), then those whose
    /// turn is over.
    fn turn(&self, load: &Load, at: &Situation) -> (u8, Time) {
        match self.holds.get(&load.id).filter(|hold| hold.for_event.is_some()) {
            Some(hold) if has_had_its_turn(&load.id, hold, at) => (2, Time::default()),
            Some(_) => (0, Time::default()),
            None => (1, self.duties.get(&load.id).map(|duty| duty.at).unwrap_or_default()),
        }
    }

    /// Makes the plan's steps the events' aims, and releases every other load that is not `kept`.
    pub(super) fn adopt(&mut self, plan: &Plan, kept: &[EntityId], at: &Situation) {
        for (_, hold) in self.holds.iter_mut().filter(|(id, _)| !kept.contains(id)) {
            (hold.floor, hold.for_event) = (hold.floor_for_event(), None);
        }
        for (load, level) in plan.steps() {
            self.take_hold(load, at).for_event = Some(load.aim(level, at));
        }
        self.is_unproven = !plan.proven;
    }

    /// Releases the loads that may not stay shed: the room is too cold or hot, `max_off` is up, or permission is gone.
    pub(super) fn release_forbidden(&mut self, at: &Situation) {
        let is_barred = |(id, hold): &(&EntityId, &Hold)| {
            let Some(load) = at.home.get(id).filter(|load| at.report(load).is_some()) else { return false };
            let level = hold.target_level().min(hold.level_now(id, at));
            let may_stay =
                || Load::new(load, Direction::Reduce, Occasion::Asked, self, at).is_some_and(|free| free.allows(level));
            level < hold.base_level() - 0.5 && hold.needs_headroom() && !may_stay()
        };
        for id in self.held().filter(is_barred).map(|(id, _)| id.clone()).collect::<Vec<_>>() {
            self.holds.entry(id).and_modify(|hold| hold.release(Some(Waiver::Headroom)));
        }
    }
}

/// Whether an equal load should take over from this one. Lights take no turns.
pub fn has_had_its_turn(id: &EntityId, hold: &Hold, at: &Situation) -> bool {
    let turn = seconds(at.rules.holding.turn.into());
    Kind::of(id.domain()) != Kind::Light && !turn.is_zero() && at.now >= hold.since + turn
}
