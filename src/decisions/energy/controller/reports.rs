//! Says how the claims stand, and answers the requests that change nothing.

use super::Controller;
use crate::base::home::{EntityId, Kind, RoomId};
use crate::base::text::fingerprint;
use crate::base::units::{Time, Watts};
use crate::base::wish::Property;
use crate::decisions::energy::claims::{Event, Limit, Scheduled};
use crate::decisions::energy::comfort::heats;
use crate::decisions::energy::duty::Occasion;
use crate::decisions::energy::hold::{Hold, bare_step};
use crate::decisions::energy::ledger::Excuse;
use crate::decisions::energy::plan::Plan;
use crate::decisions::energy::report::{
    Claim, Notice, Overview, Reason, Refusal, Report, Standing, Status, Step, Summary,
};
use crate::decisions::energy::request::{Cap, Direction, Query, Shift};
use crate::decisions::energy::situation::Situation;
use crate::decisions::energy::window::QUARTER;

fn with_steps(event: &Event, summary: Summary, steps: Vec<Step>) -> Report {
    let report = Report {
        requested: event.shift.watts,
        starts_at: Some(event.started_at),
        ends_at: Some(event.ends_at),
        steps,
        band_dropped: event.shift.tolerance.is_some() && event.total_before.is_none(),
        ..Report::new(Status::Met, summary)
    };
    Report { status: Status::of(event.shift.goal(event.total_before).is_met_by(report.planned())), ..report }
}

impl Controller {
    /// What a request would do by itself, with the problem that was solved for it.
    pub fn preview(&self, shift: Shift, at: &Situation) -> (Plan, Report) {
        let event = self.event_for(0, shift, self.ledger.claims.event(), at);
        let (plan, _) = self.plan_for(&event, Occasion::Asked, false, at);
        let steps: Vec<_> =
            plan.steps().map(|(load, level)| load.step(level, at)).chain(self.would_pause(&event.shift, at)).collect();
        let mut shown: Vec<_> = steps.iter().map(|step| format!("{} {:.0} ", step.entity, step.to)).collect();
        shown.extend(self.ledger.claims.events().iter().map(|running| format!("{} ", running.id)));
        shown.sort();
        let digest = Some(fingerprint(shown.iter().map(String::as_str)));
        let report = Report {
            proven: plan.proven,
            digest,
            ..with_steps(&event, Summary::Previewed(event.shift.direction), steps)
        };
        (plan, report)
    }

    fn preview_limit(&self, cap: &Cap, at: &Situation) -> Report {
        let Some(excess) = self.outlook().excess(cap, &self.ledger, at) else {
            return Report::refused(Refusal::NoMeter);
        };
        let plan = self.outlook().plan(cap, excess.max(Watts::ZERO), Occasion::Asked, &self.ledger, at);
        Report {
            requested: cap.watts,
            measured: self.meter.reading(),
            steps: plan.steps().map(|(load, level)| load.step(level, at)).collect(),
            ..Report::new(Status::of(plan.is_met()), Summary::LimitPreviewed)
        }
    }

    /// The most that could still be shed, or the most that an increase could get.
    fn capacity(&self, direction: Direction, at: &Situation) -> Watts {
        let left = self.loads(direction, at).filter_map(|load| {
            let hold = self.ledger.hold(&load.id).filter(|_| direction == Direction::Reduce);
            let given = hold.map_or(Watts::ZERO, |hold| hold.saves(hold.target_level()).max(Watts::ZERO));
            Some((load.furthest?.watts - given).max(Watts::ZERO))
        });
        left.sum()
    }

    /// A running event as it really stands: only confirmed steps count.
    pub(super) fn event_report(&self, event: &Event, at: &Situation) -> Report {
        let first = self.ledger.claims.event().unwrap_or(event);
        let (direction, is_first) = (event.shift.direction, first.id == event.id);
        let is_served = direction == first.shift.direction;
        let wanted = || {
            self.ledger
                .holds
                .iter()
                .filter_map(|(id, hold)| Some((id, hold, hold.for_event.as_ref().filter(|_| is_served)?)))
        };
        let steps = wanted().filter(|(_, hold, _)| hold.has_arrived()).map(|(id, hold, aim)| {
            // A device may round what it is sent.
            let is_exact = hold.delivery.position().reaches(hold.target());
            let step = hold.step(id, hold.base_level(), if is_exact { aim.level } else { hold.level_now(id, at) }, at);
            Step { watts: (step.watts - hold.floor).max(Watts::ZERO), cost: aim.cost, ..step }
        });
        let late = wanted().filter(|(_, hold, _)| !hold.has_arrived()).map(|(id, ..)| id);
        let refused =
            self.ledger.excused_from_events.iter().filter(|(_, excuse)| is_served && **excuse == Excuse::Failed);
        let failed = refused.map(|(id, _)| id).chain(late).map(|id| (id.clone(), at.home.name_of(id).into())).collect();
        let paused = self.ledger.paused().filter(|(_, pause)| is_served && pause.watts > Watts::ZERO);
        let paused = paused.filter_map(|(id, pause)| {
            let draw = self.ledger.draw_of(at.home.get(id)?, 0.0, at);
            Some(Step { watts: pause.watts, ..bare_step(id, &draw, pause.from, pause.to, at) })
        });
        let report = with_steps(event, Summary::Shifted(direction), steps.chain(paused).collect());
        let is_fresh = event.measured.is_some() || self.meter.read_at >= first.started_at.min(event.started_at);
        let standing = if is_first { Standing::InForce } else { Standing::Waiting };
        Report {
            status: if is_first {
                report.status
            } else {
                Status::of(report.planned() >= event.shift.goal(event.total_before).least)
            },
            claim: Some(Claim { id: event.id, tag: event.shift.tag.clone(), standing, window: None }),
            outranked_by: (!is_first).then_some((Some(first.shift.direction), first.shift.watts)),
            measured: self.measure(event).filter(|_| is_fresh && is_served),
            proven: !self.ledger.is_unproven,
            failed,
            ..report
        }
    }

    /// A limit as it stands, with every load that the limits hold.
    pub(super) fn limit_report(&self, limit: &Limit, at: &Situation) -> Report {
        let first = self.ledger.limits().first();
        let standing = match first {
            Some(first) if first.id == limit.id => Standing::InForce,
            Some(_) => Standing::Waiting,
            None => Standing::Suspended,
        };
        let held = self.ledger.holds.iter().filter(|(_, hold)| hold.for_limit.is_some() && hold.has_arrived());
        let excess = self.outlook().excess(&limit.cap, &self.ledger, at);
        let is_held =
            excess.is_some_and(|excess| excess <= Watts::ZERO || (limit.cap.window.is_some() && !limit.warned));
        Report {
            claim: Some(Claim { id: limit.id, tag: limit.cap.tag.clone(), standing, window: limit.cap.window }),
            outranked_by: first.filter(|first| first.cap.watts < limit.cap.watts).map(|first| (None, first.cap.watts)),
            meter_fault: self.meter.fault(),
            requested: limit.cap.watts,
            measured: self.meter.reading(),
            starts_at: limit.started_at,
            ends_at: limit.ends_at,
            steps: held.map(|(id, hold)| hold.step(id, hold.base_level(), hold.target_level(), at)).collect(),
            ..Report::new(Status::of(is_held), Summary::Limited)
        }
    }

    /// The runs and the scheduled events, each by its time.
    pub fn planned(&self, at: &Situation) -> Vec<Report> {
        let runs = self.ledger.claims.runs.iter().map(|run| self.standing_run_report(run, at));
        runs.chain(self.ledger.claims.scheduled().iter().map(Scheduled::report)).collect()
    }

    pub fn overview(&self, at: &Situation) -> Overview {
        let claims = &self.ledger.claims;
        let running = claims.events().iter().map(|event| self.event_report(event, at));
        let mut runs: Vec<_> = claims.runs.iter().map(|run| self.standing_run_report(run, at)).collect();
        runs.sort_by_key(|run| run.ends_at);
        let window = claims.limits().iter().find_map(|limit| limit.cap.window).unwrap_or(QUARTER);
        let forced = self.ledger.battery.as_ref().map(|forced| forced.mode);
        Overview {
            runs,
            surpluses: claims.surpluses.iter().map(|surplus| self.surplus_report(surplus, at)).collect(),
            battery_mode: at.rules.battery.modes.as_ref().map(|_| forced.unwrap_or_default()),
            window_average: self.meter.usage.window(window, at.now).average(),
            month_peak: self.ledger.peak.of(window, &at.home.layout.zone, at.now),
            saved_money: self.ledger.saved_money,
            later: self.ledger.later.pending.iter().map(|own| (own.clone(), String::new())).collect(),
            currency: at.feeds.currency.clone(),
            mode: self.ledger.mode,
            events: running.chain(claims.scheduled().iter().map(Scheduled::report)).collect(),
            limits: claims.limits().iter().map(|limit| self.limit_report(limit, at)).collect(),
            meter: self.meter.reading(),
            meter_fault: self.meter.fault().filter(|_| !at.survey.meters.is_empty()),
            can_reduce: self.capacity(Direction::Reduce, at),
            can_increase: self.capacity(Direction::Increase, at),
            saved: self.ledger.saved + self.tally.watt_hours,
            overrides: self.ledger.overrides.iter().map(|(id, count)| (id.clone(), *count)).collect(),
        }
    }

    /// What the home should be told. An event is announced once its commands have ended.
    pub fn take_notices(&mut self, at: &Situation) -> Vec<(Notice, Report)> {
        self.settled_at = self.is_settled().then(|| self.settled_at.unwrap_or(at.now));
        let has_changed = self.settled_at == Some(at.now) || self.reviewed_at == at.now;
        let is_quiet = self.is_settled()
            && self.stops_at.is_none()
            && self.review.is_none_or(|_| self.reviewed_at != Time::default());
        for index in (0..self.ledger.claims.events().len()).filter(|_| is_quiet) {
            let event = &self.ledger.claims.events()[index];
            let announced = event.announced;
            if announced.is_none() || (has_changed && index == 0) {
                let report = self.event_report(event, at);
                // One that waits behind another has not fallen short yet.
                let status = if index == 0 { report.status } else { Status::Met };
                let falls_short = status == Status::Partial && announced != Some(Status::Partial);
                self.ledger.claims.events_mut()[index].announced = Some(status);
                let notices =
                    [announced.is_none().then_some(Notice::Started), falls_short.then_some(Notice::Shortfall)];
                self.notices.extend(notices.into_iter().flatten().map(|notice| (notice, report.clone())));
            }
        }
        std::mem::take(&mut self.notices)
    }

    pub(super) fn reason(&self, id: &EntityId, at: &Situation) -> Reason {
        let id = at.rules.load_of(id);
        let Some(hold) = self.ledger.hold(id) else { return Reason::NotSteward };
        let is_paused = self.ledger.pauses.get(id).is_some_and(|pause| pause.to < pause.from);
        match (
            self.ledger.claims.event().filter(|_| hold.for_event.is_some() || is_paused),
            self.ledger.limits().first(),
        ) {
            (Some(event), _) => Reason::Event(event.shift.direction, event.shift.watts, event.ends_at),
            (_, Some(limit)) if hold.for_limit.is_some() => Reason::Limit(limit.cap.watts),
            _ if hold.for_surplus.is_some() => Reason::Surplus,
            _ if hold.for_run.is_some() => Reason::Run(Box::new(self.run_reason(id, at))),
            _ => Reason::Returning,
        }
    }

    /// The held loads in a room whose return would raise the property (if `up`) or lower it.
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
        let summary = match query {
            Query::Shift(shift) => return self.preview(shift, at).1,
            Query::Limit(cap) => return self.preview_limit(&cap, at),
            Query::Run(asked) => return self.preview_run(asked, at),
            Query::Follow(asked) => return self.preview_surplus(&asked, at),
            Query::DayPlan => Summary::DayPlan(Box::new(self.make_day_plan(&self.ledger.claims.runs, at).report(at))),
            Query::Overview => Summary::Overview(Box::new(self.overview(at))),
            Query::Capacity => {
                Summary::Capacity(self.capacity(Direction::Reduce, at), self.capacity(Direction::Increase, at))
            }
            Query::Meter => {
                let is_exposed =
                    at.survey.meters.iter().all(|(id, _)| at.home.get(id).is_some_and(|meter| meter.listing.exposed));
                Summary::Meter(self.meter.reading().filter(|_| is_exposed))
            }
            Query::Why(ids) => Summary::Why(ids.into_iter().map(|id| (id.clone(), self.reason(&id, at))).collect()),
        };
        Report::new(Status::Met, summary)
    }
}
