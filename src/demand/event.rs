//! Plans an event from the state before it, and says how it stands.

use std::time::Duration;

use super::Situation;
use super::duty::Occasion;
use super::ledger::{Aim, Event, Excuse, Hold, Ledger, Waiver};
use super::loads::{Level, Load};
use super::plan::Plan;
use super::report::{Gist, Report, Status, Step};
use super::request::{Direction, Shift};
use crate::home::{Entity, EntityId, Kind};
use crate::units::{Time, Watts, minutes, seconds};

/// For this long after an event's start, the meter may not show it yet.
const METER_LAG: Duration = minutes(2);
/// A smaller gap between plan and meter, as a share of the plan, is noise.
const NOISE: f64 = 0.05;
pub const MOST_CHECKS: u8 = 3;

impl Hold {
    /// The step that it makes between two levels.
    pub fn step(&self, id: &EntityId, from: f64, to: f64, at: &Situation) -> Step {
        let load = at.home.get(id);
        Step {
            room: load.and_then(|load| at.home.room_of(load)).map(|room| room.name.clone()),
            occupied: at.survey.occupied(at.home, load.and_then(|load| load.listing.room.as_ref()), at.now),
            entity: id.clone(),
            name: at.home.name_of(id).into(),
            from,
            to,
            watts: (self.saves(to) - self.saves(from)).abs(),
            cost: self.aim().map_or(0, |aim| aim.cost),
            source: self.draw.source,
            is_idle: self.draw.is_idle,
        }
    }

    /// Where it stands, or is taken to stand while it is away.
    pub fn level_now(&self, id: &EntityId, at: &Situation) -> f64 {
        let seen = at.home.get(id).and_then(|load| Some(self.draw.level(&at.ladder(load), &at.state(load)?)));
        seen.unwrap_or(self.target_level())
    }

    fn floor_for_event(&self) -> Watts {
        match (&self.for_event, &self.for_limit) {
            (Some(_), _) => self.floor,
            (None, limit) => limit.as_ref().map_or(Watts::ZERO, |aim| self.saves(aim.level)),
        }
    }

    /// How much less it draws for the event's sake.
    fn credit(&self, id: &EntityId, at: &Situation) -> Watts {
        let level = self.level_now(id, at);
        match &self.for_event {
            Some(aim) if aim.level < self.level => (self.saves(level.max(aim.level)) - self.floor).max(Watts::ZERO),
            None if self.for_limit.is_some() => Watts::ZERO,
            _ => self.saves(level),
        }
    }
}

impl Load {
    pub fn step(&self, level: &Level, at: &Situation) -> Step {
        Step {
            watts: level.watts,
            cost: level.cost,
            ..self.hold(at.now).step(&self.id, self.from_level, level.level, at)
        }
    }
}

impl Event {
    fn report(&self, gist: Gist, steps: Vec<Step>) -> Report {
        let mut report = Report {
            requested: self.shift.watts,
            starts_at: Some(self.started_at),
            ends_at: Some(self.ends_at),
            steps,
            proven: self.proven,
            band_dropped: self.shift.tolerance.is_some() && self.total_before.is_none(),
            ..Report::new(Status::Met, gist)
        };
        report.status = Status::of(self.shift.goal(self.total_before).is_met_by(report.planned()));
        report
    }

    pub fn preview(&self, plan: &Plan, at: &Situation) -> Report {
        let steps = plan.steps().map(|(load, level)| load.step(level, at));
        Report { proven: plan.proven, ..self.report(Gist::Previewed(self.shift.direction), steps.collect()) }
    }

    /// The meter's change since before the event.
    pub fn measure(&self, at: &Situation) -> Option<Watts> {
        Some(self.shift.direction.count(self.total_before?, at.survey.meter(at.home)?))
    }
}

impl Ledger {
    /// The event that a request would start. It replaces the running one, and is measured from before that.
    pub fn event_for(&self, shift: Shift, at: &Situation) -> Event {
        let recent = self.event.as_ref().filter(|event| at.now.since(event.started_at) < METER_LAG);
        let total_before =
            recent.and_then(|event| event.total_before).or_else(|| Some(at.survey.meter(at.home)? + self.shed(at)));
        let mut excused = self.event.as_ref().map(|event| event.excused.clone()).unwrap_or_default();
        excused.retain(|_, excuse| *excuse != Excuse::Failed);
        let ends_at = shift.start.unwrap_or(at.now) + shift.duration;
        Event {
            started_at: at.now,
            ends_at,
            shift,
            total_before,
            excused,
            proven: true,
            announced: None,
            checks: 0,
            measured: None,
        }
    }

    /// How much less the home draws for the event's sake. An increase is negative.
    pub fn shed(&self, at: &Situation) -> Watts {
        self.holds.iter().map(|(id, hold)| hold.credit(id, at)).sum()
    }

    /// Every load that the event may move. What the limit holds can't be raised, and counts only beyond that.
    fn loads(&self, event: &Event, occasion: Occasion, at: &Situation) -> impl Iterator<Item = Load> {
        let Shift { direction, spare, .. } = &event.shift;
        let spared = at.spared(spare);
        let ids = at.survey.loads.iter().filter(move |&id| !spared.contains(id) && !event.excused.contains_key(id));
        ids.filter_map(move |id| {
            let load = Load::new(at.home.get(id)?, *direction, occasion, self, at)?;
            match self.holds.get(id) {
                Some(hold) if hold.for_limit.is_some() && *direction == Direction::Increase => None,
                Some(hold) => Some(load.beyond(hold.floor_for_event())),
                None => Some(load),
            }
        })
    }

    /// `ceiling` is the most that an increase may add under the limit. Held loads that are `away` stay as they are.
    pub fn plan(
        &self,
        event: &Event,
        occasion: Occasion,
        ceiling: Option<Watts>,
        away: &[EntityId],
        at: &Situation,
    ) -> Plan {
        let direction = event.shift.direction;
        let aim = |load: &Load| self.holds.get(&load.id).and_then(|hold| hold.for_event.as_ref());
        let (mut free, mut fixed) = (Vec::with_capacity(at.survey.loads.len()), Vec::new());
        for load in self.loads(event, occasion, at) {
            let is_doubted = self.holds.get(&load.id).is_some_and(|hold| hold.doubted) && !load.occupied;
            let as_it_is = aim(&load).filter(|aim| is_doubted && load.allows(aim)).map(|aim| Level {
                setting: aim.setting.clone(),
                level: aim.level,
                watts: direction.count(load.draw.at(load.from_level), load.draw.at(aim.level)),
                cost: aim.cost,
            });
            // An idle heater gives nothing, and is held down so that it can't start.
            let held_down = load
                .furthest
                .as_ref()
                .filter(|_| load.draw.is_idle && direction == Direction::Reduce && load.kind != Kind::Light)
                .cloned();
            match load.pinned.clone().or(as_it_is).or(held_down) {
                Some(level) => fixed.push((load, level)),
                None => free.push(load),
            }
        }
        let mut goal = event.shift.goal(event.total_before);
        if let Some(ceiling) = ceiling.filter(|_| direction == Direction::Increase) {
            (goal.aim, goal.most) = (goal.aim.min(ceiling), goal.most.map(|most| most.min(ceiling)));
        }
        let unseen: Watts = away.iter().filter_map(|id| Some(self.holds.get(id)?.credit(id, at).abs())).sum();
        let mut plan = Plan::make(free, goal.less(unseen + fixed.iter().map(|(_, level)| level.watts).sum()));
        plan.fixed = fixed;
        if self.holds.values().any(|hold| hold.for_event.is_some()) {
            if occasion == Occasion::Replanning {
                let place = |load: &Load, aim: &Aim| load.levels.iter().position(|level| level.setting == aim.setting);
                plan.keep(|load| aim(load).map(|aim| place(load, aim).ok_or(())).transpose());
            }
            plan.share(|load| self.turn(load, at));
        }
        plan
    }

    /// A load's place in the queue: those that are in their turn, then by how long ago they had one.
    fn turn(&self, load: &Load, at: &Situation) -> (u8, Time) {
        let turn = seconds(at.rules.holding.turn.into());
        match self.holds.get(&load.id).filter(|hold| hold.for_event.is_some()) {
            Some(hold) if load.kind == Kind::Light || turn.is_zero() || at.now < hold.since + turn => {
                (0, Time::default())
            }
            Some(_) => (2, Time::default()),
            None => (1, self.duties.get(&load.id).map(|duty| duty.at).unwrap_or_default()),
        }
    }

    /// Makes the plan's steps the event's aims, and releases every other load that is not `away`.
    pub fn adopt(&mut self, plan: &Plan, away: &[EntityId], now: Time) {
        for (_, hold) in self.holds.iter_mut().filter(|(id, _)| !away.contains(id)) {
            (hold.floor, hold.for_event) = (hold.floor_for_event(), None);
        }
        for (load, level) in plan.steps() {
            let hold = self.holds.entry(load.id.clone()).or_insert_with(|| load.hold(now));
            (hold.for_event, hold.waiver) = (Some(level.aim()), None);
        }
        if let Some(event) = &mut self.event {
            event.proven = plan.proven;
        }
    }

    /// Lets go of whatever may not stay as it is: for its room, its time off, or because its permission is gone.
    pub fn release_the_barred(&mut self, at: &Situation) {
        let is_barred = |(id, hold): &(&EntityId, &Hold)| {
            let Some(load) = at.home.get(id).filter(|load| at.state(load).is_some()) else { return false };
            let level = hold.target_level().min(hold.level_now(id, at));
            let aim = Aim { setting: Default::default(), level, cost: 0 };
            level < hold.level - 0.5 && hold.waiver != Some(Waiver::Room) && !self.may_hold(load, &aim, at)
        };
        for id in self.holds.iter().filter(is_barred).map(|(id, _)| id.clone()).collect::<Vec<_>>() {
            self.holds
                .entry(id)
                .and_modify(|hold| (hold.for_event, hold.for_limit, hold.waiver) = (None, None, Some(Waiver::Room)));
        }
    }

    fn may_hold(&self, load: &Entity, aim: &Aim, at: &Situation) -> bool {
        Load::new(load, Direction::Reduce, Occasion::Asked, self, at).is_some_and(|load| load.allows(aim))
    }

    /// Compares a reduction with the meter, and marks its estimates down by what is missing. Returns whether it did.
    pub fn check(&mut self, at: &Situation) -> bool {
        let Some((report, event)) = self.standing(at).zip(self.event.as_mut()) else { return false };
        let wanted = event.shift.goal(event.total_before).least;
        (event.measured, event.checks) = (event.measure(at), event.checks + 1);
        let missing = event
            .measured
            .filter(|&measured| measured < wanted)
            .map_or(Watts::ZERO, |measured| report.planned() - measured);
        let estimates = || report.steps.iter().filter(|step| step.source.is_estimate());
        let estimated: Watts = estimates().map(|step| step.watts).sum();
        if event.shift.direction == Direction::Increase
            || estimated == Watts::ZERO
            || missing <= report.planned().times(NOISE)
        {
            event.checks = MOST_CHECKS;
            return false;
        }
        for step in estimates() {
            let hold = self.holds.get_mut(&step.entity).expect("a step is a held load's");
            hold.draw.scale((1.0 - missing.get() / estimated.get()).max(0.0));
            hold.doubted = true;
        }
        true
    }

    /// The running event as it really stands: only confirmed steps count.
    pub fn standing(&self, at: &Situation) -> Option<Report> {
        let event = self.event.as_ref()?;
        let wanted = || self.holds.iter().filter_map(|(id, hold)| Some((id, hold, hold.for_event.as_ref()?)));
        let is_there = |id, hold: &Hold| {
            hold.has_arrived() || (at.home.reachable(id).is_none() && hold.ours.first() == Some(hold.target()))
        };
        let steps = wanted().filter(|(id, hold, _)| is_there(id, hold)).map(|(id, hold, aim)| {
            let to = if hold.landed.is_some() { hold.level_now(id, at) } else { aim.level };
            let step = hold.step(id, hold.level, to, at);
            Step { watts: (step.watts - hold.floor).max(Watts::ZERO), cost: aim.cost, ..step }
        });
        let late = wanted().filter(|(id, hold, _)| !is_there(id, hold)).map(|(id, ..)| id);
        let failed = event.excused.iter().filter(|(_, excuse)| **excuse == Excuse::Failed).map(|(id, _)| id);
        let failed = failed.chain(late).map(|id| (id.clone(), at.home.name_of(id).into())).collect();
        Some(Report { failed, ..event.report(Gist::Shifted(event.shift.direction), steps.collect()) })
    }
}
