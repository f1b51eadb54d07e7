//! Answers the requests that change nothing.

use super::Situation;
use super::comfort::heats;
use super::duty::Occasion;
use super::keeper::Keeper;
use super::ledger::Hold;
use super::plan::Plan;
use super::report::{Gist, Reason, Refusal, Report, Status};
use super::request::{Cap, Direction, Mode, Query, Shift};
use crate::goals::Property;
use crate::home::{EntityId, Kind, RoomId};
use crate::units::Watts;

/// How demand response stands.
#[derive(Clone, Debug, PartialEq)]
pub struct Overview {
    pub mode: Mode,
    pub event: Option<Report>,
    pub limit: Option<Report>,
    pub scheduled: Vec<Shift>,
    pub meter: Option<Watts>,
    /// Measured from the state before the event.
    pub can_reduce: Watts,
    pub can_increase: Watts,
    /// Watt hours.
    pub saved: f64,
    pub overrides: Vec<(EntityId, u32)>,
}

impl Keeper {
    /// What a request would do, with the problem that was solved for it.
    pub fn preview(&self, shift: Shift, at: &Situation) -> (Plan, Report) {
        let event = self.ledger.event_for(shift, at);
        let plan =
            self.ledger.plan(&event, Occasion::Asked, self.limiter.ceiling(&self.ledger, Occasion::Asked, at), &[], at);
        let report = event.preview(&plan, at);
        (plan, report)
    }

    fn preview_limit(&self, cap: &Cap, at: &Situation) -> Report {
        let Some(excess) = self.limiter.excess(&self.ledger, cap, &self.mover, at) else {
            return Report::refused(Refusal::NoMeter);
        };
        let plan = self.ledger.plan_beyond(cap, excess.max(Watts::ZERO), Occasion::Asked, at);
        let steps = plan.steps().map(|(load, level)| load.step(level, at)).collect();
        Report {
            requested: cap.watts,
            measured: at.survey.meter(at.home),
            steps,
            ..Report::new(Status::of(plan.is_met()), Gist::LimitPreviewed)
        }
    }

    /// The most that a request could get.
    fn capacity(&self, direction: Direction, at: &Situation) -> Watts {
        let loads = self.loads(direction, at);
        loads.filter_map(|load| load.furthest).map(|level| level.watts).sum()
    }

    /// The running event, with the meter's change if the meter has reported since its start.
    pub fn standing(&self, at: &Situation) -> Option<Report> {
        let event = self.ledger.event.as_ref()?;
        let is_fresh = event.checks > 0 || self.limiter.meter.read_at >= event.started_at;
        Some(Report { measured: event.measure(at).filter(|_| is_fresh), ..self.ledger.standing(at)? })
    }

    pub fn overview(&self, at: &Situation) -> Overview {
        Overview {
            mode: self.ledger.mode,
            event: self.standing(at),
            limit: self.limiter.standing(&self.ledger, &self.mover, at),
            scheduled: self.ledger.scheduled.clone(),
            meter: at.survey.meter(at.home),
            can_reduce: self.capacity(Direction::Reduce, at),
            can_increase: self.capacity(Direction::Increase, at),
            saved: self.ledger.saved + self.tally.watt_hours,
            overrides: self.ledger.overrides.iter().map(|(id, count)| (id.clone(), *count)).collect(),
        }
    }

    pub(super) fn reason(&self, id: &EntityId, at: &Situation) -> Reason {
        let Some(hold) = self.ledger.holds.get(at.rules.load_of(id)) else { return Reason::NotSteward };
        match (self.ledger.event.as_ref().filter(|_| hold.for_event.is_some()), self.ledger.limit()) {
            (Some(event), _) => Reason::Event(event.shift.direction, event.shift.watts, event.ends_at),
            (_, Some(limit)) if hold.for_limit.is_some() => Reason::Limit(limit.cap.watts),
            _ => Reason::Returning,
        }
    }

    /// The room's held loads whose return would move the property up, or down.
    pub fn held_against(&self, room: &RoomId, (property, up): (Property, bool), at: &Situation) -> Vec<EntityId> {
        let helps = |(id, hold): &(&EntityId, &Hold)| {
            let Some(load) =
                at.home.get(id).filter(|load| load.listing.room.as_ref() == Some(room) && !hold.is_released())
            else {
                return false;
            };
            let is_shed = hold.target_level() < hold.level;
            match (property, load.kind) {
                (Property::Brightness, Kind::Light) | (Property::Air, Kind::Fan) => is_shed == up,
                (Property::Temperature, Kind::Switch | Kind::Climate | Kind::Fan) => {
                    // A switch that might do either is most likely a heater.
                    (heats(load, &hold.before).unwrap_or(up || load.kind == Kind::Switch) == is_shed) == up
                }
                _ => false,
            }
        };
        self.ledger.holds.iter().filter(helps).map(|(id, _)| id.clone()).collect()
    }

    pub fn answer(&self, query: Query, at: &Situation) -> Report {
        let gist = match query {
            Query::Shift(shift) => return self.preview(shift, at).1,
            Query::Limit(cap) => return self.preview_limit(&cap, at),
            Query::Overview => Gist::Overview(Box::new(self.overview(at))),
            Query::Capacity => {
                Gist::Capacity(self.capacity(Direction::Reduce, at), self.capacity(Direction::Increase, at))
            }
            Query::Meter => {
                let is_exposed =
                    at.survey.meters.iter().all(|(id, _)| at.home.get(id).is_some_and(|meter| meter.listing.exposed));
                Gist::Meter(at.survey.meter(at.home).filter(|_| is_exposed))
            }
            Query::Why(ids) => Gist::Why(ids.into_iter().map(|id| (id.clone(), self.reason(&id, at))).collect()),
        };
        Report::new(Status::Met, gist)
    }
}
