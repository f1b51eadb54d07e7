//! Plans an event from the state before it, and says how it stands.

use super::Situation;
use super::ledger::{Event, Excuse, Hold, Ledger};
use super::levels::Ladder;
use super::loads::Load;
use super::plan::Plan;
use super::report::{Gist, Report, Status, Step};
use super::request::{Direction, Shift};
use crate::home::{Entity, Setting};
use crate::units::{Watts, minutes};

/// For this long after an event's start, the meter may not show it yet.
const METER_LAG: std::time::Duration = minutes(2);

/// The step that a held load makes between two settings.
pub fn step(entity: &Entity, hold: &Hold, from: &Setting, to: &Setting) -> Step {
    let ladder = Ladder::of(entity);
    let (from, to) = (ladder.level(from), ladder.level(to));
    let watts = (hold.draw.curve.at(from) - hold.draw.curve.at(to)).abs();
    Step {
        entity: entity.id.clone(),
        name: entity.state.name.clone(),
        from,
        to,
        watts,
        cost: hold.cost,
        source: hold.draw.source,
    }
}

impl Event {
    fn report(&self, gist: Gist, steps: Vec<Step>) -> Report {
        let mut report = Report {
            requested: self.shift.watts,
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
        let steps = plan.steps().map(|(load, level)| Step {
            entity: load.id.clone(),
            name: at.home.name_of(&load.id).into(),
            from: load.from_level,
            to: level.level,
            watts: level.watts,
            cost: level.cost,
            source: load.draw.source,
        });
        Report { proven: plan.proven, ..self.report(Gist::Previewed(self.shift.direction), steps.collect()) }
    }
}

impl Ledger {
    /// The event that a request would start. It replaces the running one, and is measured from before that.
    pub fn event_for(&self, shift: Shift, at: &Situation) -> Event {
        let recent = self.event.as_ref().filter(|event| at.now.since(event.started_at) < METER_LAG);
        let total_before =
            recent.and_then(|event| event.total_before).or_else(|| Some(at.survey.meter(at.home)? + self.shed(at)));
        let mut excused = self.event.as_ref().map(|event| event.excused.clone()).unwrap_or_default();
        excused.retain(|_, excuse| *excuse == Excuse::Taken);
        Event { started_at: at.now, ends_at: at.now + shift.duration, shift, total_before, excused, proven: true }
    }

    /// How much less the held loads draw than before.
    fn shed(&self, at: &Situation) -> Watts {
        let shed = |(id, hold): (_, &Hold)| {
            let entity = at.home.reachable(id)?;
            let draw = |setting| hold.draw.curve.at(Ladder::of(entity).level(setting));
            Some(Direction::Reduce.count(draw(&hold.before), draw(&entity.state.setting)))
        };
        self.holds.iter().filter_map(shed).sum()
    }

    pub fn plan(&self, event: &Event, at: &Situation) -> Plan {
        let Shift { direction, spare, .. } = &event.shift;
        let spared = at.home.select(spare);
        let loads = (at.survey.loads.iter())
            .filter(|&id| !spared.contains(id) && !event.excused.contains_key(id))
            .filter_map(|id| at.home.reachable(id))
            .filter(|entity| at.rules.permit(entity, *direction))
            .map(|entity| {
                let known = self.holds.get(&entity.id).map(|hold| (&hold.before, &hold.draw));
                Load::new(entity, *direction, known, at)
            });
        Plan::make(loads.collect(), event.shift.goal(event.total_before))
    }

    /// Makes the plan's steps the event's wishes, and releases every other load.
    pub fn adopt(&mut self, plan: &Plan) {
        self.release();
        for (load, level) in plan.steps() {
            let hold =
                self.holds.entry(load.id.clone()).or_insert_with(|| Hold::new(load.from.clone(), load.draw.clone()));
            (hold.for_event, hold.cost) = (Some(level.setting.clone()), level.cost);
        }
        if let Some(event) = &mut self.event {
            event.proven = plan.proven;
        }
    }

    pub fn release(&mut self) {
        for hold in self.holds.values_mut() {
            (hold.for_event, hold.cost) = (None, 0);
        }
    }

    /// The running event as it really stands: only confirmed steps count.
    pub fn standing(&self, at: &Situation) -> Option<Report> {
        let event = self.event.as_ref()?;
        let wanted = || self.holds.iter().filter(|(_, hold)| hold.for_event.is_some());
        let steps = wanted().filter(|(_, hold)| hold.has_arrived()).filter_map(|(id, hold)| {
            Some(step(at.home.get(id)?, hold, &hold.before, hold.landed.as_ref().unwrap_or(hold.target())))
        });
        let late = wanted().filter(|(_, hold)| !hold.has_arrived()).map(|(id, _)| id);
        let failed = event.excused.iter().filter(|(_, excuse)| **excuse == Excuse::Failed).map(|(id, _)| id);
        let failed = failed.chain(late).map(|id| (id.clone(), at.home.name_of(id).into())).collect();
        Some(Report { failed, ..event.report(Gist::Shifted(event.shift.direction), steps.collect()) })
    }
}
