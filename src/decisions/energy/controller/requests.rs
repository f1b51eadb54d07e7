//! Carries out the requests that change something, and reports on them.

use std::time::Duration;

use super::Controller;
use crate::base::home::EntityId;
use crate::base::units::{Watts, minutes};
use crate::decisions::energy::claims::Event;
use crate::decisions::energy::duty::Occasion;
use crate::decisions::energy::hold::Waiver;
use crate::decisions::energy::ledger::Excuse;
use crate::decisions::energy::report::{Notice, Refusal, Report, Status, Step, Summary};
use crate::decisions::energy::request::{Cap, ClaimId, Mode, OutOfRange, Query, Request, Shift, Which};
use crate::decisions::energy::situation::Situation;

const FURTHEST_START: Duration = minutes(31 * 24 * 60);

/// An accepted request. `Controller::report` turns it into a report on what has come of it.
pub enum Receipt {
    /// An event was started. The watts are those of the event that it replaced.
    Event(ClaimId, Option<Watts>),
    Limit(ClaimId),
    Run(ClaimId),
    Surplus(ClaimId),
    /// Loads are being put back by these steps.
    Return(Summary, Vec<Step>),
    /// The same for a restore, which has ended these loads' runs.
    Restore(Box<Receipt>, Vec<EntityId>),
    Done(Box<Report>),
}

fn done(summary: Summary) -> Receipt {
    Receipt::Done(Box::new(Report::new(Status::Met, summary)))
}

impl Controller {
    /// Applies a request to the ledger, or refuses it. The commands follow from `advance`.
    pub fn take(&mut self, request: Request, at: &Situation) -> Result<Receipt, Refusal> {
        let request = match request {
            Request::AsPreviewed(shift, digest)
                if self.preview(shift.clone(), at).1.digest.as_ref() == Some(&digest) =>
            {
                Request::Shift(shift)
            }
            Request::AsPreviewed(..) => return Err(Refusal::Outdated),
            other => other,
        };
        self.refuse_early(&request, at)?;
        match (self.ledger.mode, request.clone()) {
            (Mode::Trial, Request::Shift(shift)) => return Ok(self.answer_in_trial(Query::Shift(shift), at)),
            (Mode::Trial, Request::Limit(cap)) => return Ok(self.answer_in_trial(Query::Limit(cap), at)),
            (Mode::Trial, Request::Run(asked)) => return Ok(self.answer_in_trial(Query::Run(asked), at)),
            (Mode::Trial, Request::Follow(asked)) => return Ok(self.answer_in_trial(Query::Follow(asked), at)),
            _ => {}
        }
        if request.only_ends() {
            self.disk.forbid_rollback();
        } else {
            self.disk.before_request(&self.ledger);
        }
        Ok(match request {
            Request::Shift(shift) | Request::AsPreviewed(shift, _) => self.shift(shift, at),
            Request::Run(asked) => {
                let id = self.ledger.claims.new_id();
                let run = self.run_for(id, asked, at)?;
                let id = run.id;
                self.start_run(run, at);
                Receipt::Run(id)
            }
            Request::Follow(asked) => Receipt::Surplus(self.follow_surplus(asked, at)),
            Request::Restore(which) => {
                let ended = self.unfinished_runs(&which, at);
                self.end_planned(&which, true, at);
                self.end_events(&which, at);
                Receipt::Restore(Box::new(self.returning(Summary::Restored, Some(Waiver::Times), at)), ended)
            }
            Request::GiveBack(ids) => {
                for id in &ids {
                    self.ledger.holds.entry(id.clone()).and_modify(|hold| hold.release_wholly(Some(Waiver::Headroom)));
                    self.ledger.excuse(id, Excuse::Taken, at.now);
                    self.ledger.leave_to_resident(id, at.now);
                }
                self.review_now(Occasion::Replanning);
                self.returning(Summary::GaveBack, None, at)
            }
            Request::Cancel(which) => self.cancel(&which, at),
            Request::Limit(cap) => self.set_limit(cap, at),
            Request::Lift(which) => {
                let lifted = self.ledger.claims.lift(&which);
                self.release_lifted(&lifted);
                let [lifted, left] =
                    [&lifted[..], self.ledger.claims.limits()].map(|limits| Some(limits.first()?.cap.watts));
                self.returning(Summary::Lifted(lifted, left), None, at)
            }
            Request::Mode(mode) => self.set_mode(mode, false, at),
            Request::Pause(paused) => {
                let in_trial = self.ledger.mode == Mode::Trial || self.ledger.resumes_trial;
                let mode = if paused {
                    Mode::Paused
                } else if in_trial {
                    Mode::Trial
                } else {
                    Mode::Active
                };
                self.set_mode(mode, paused && in_trial, at)
            }
            Request::Forget(selection) => {
                let picked = selection.map(|selection| at.home.select(&selection));
                let is_picked = |id: &_| picked.as_ref().is_none_or(|picked| picked.contains(id));
                done(Summary::Forgot(self.ledger.overrides.extract_if(.., |id, _| is_picked(id)).count()))
            }
            Request::Query(query) => Receipt::Done(Box::new(self.answer(query, at))),
        })
    }

    fn answer_in_trial(&mut self, query: Query, at: &Situation) -> Receipt {
        let report = Report { is_trial: true, starts_at: Some(at.now), ..self.answer(query, at) };
        self.notices.push((Notice::Tried, report.clone()));
        Receipt::Done(Box::new(report))
    }

    fn refuse_early(&self, request: &Request, at: &Situation) -> Result<(), Refusal> {
        let claims = &self.ledger.claims;
        let binding = claims.limits().iter().find(|limit| !limit.cap.is_spoken()).map(|limit| limit.cap.watts);
        let has_spoken_limit = claims.limits().iter().any(|limit| limit.cap.is_spoken());
        Err(match (request, binding) {
            _ if self.stops_at.is_some() => Refusal::NotConnected,
            (Request::Shift(_) | Request::Limit(_) | Request::Run(_) | Request::Follow(_), _)
                if self.ledger.mode == Mode::Paused =>
            {
                Refusal::Paused
            }
            (Request::Run(asked), _) => return self.run_for(0, asked.clone(), at).map(drop),
            (Request::Follow(asked), _) if !claims.has_room_for_surplus(&asked.tag) => Refusal::TooManyClaims,
            (Request::Shift(Shift { start: Some(start), duration, .. }), _)
                if *start + *duration <= at.now || *start > at.now + FURTHEST_START =>
            {
                Refusal::OutOfRange(OutOfRange::Start)
            }
            (Request::Shift(shift), _) if !claims.has_room_for(shift, at.now) => match shift.start > Some(at.now) {
                true => Refusal::TooManyScheduled,
                false => Refusal::TooManyClaims,
            },
            (Request::Limit(cap), _) if !claims.has_room_for_limit(cap) => Refusal::TooManyClaims,
            (Request::Limit(_) | Request::Follow(_), _)
                if at.survey.meters.iter().all(|(id, _)| at.home.get(id).is_none()) =>
            {
                Refusal::NoMeter
            }
            (Request::Limit(cap), Some(binding)) if cap.is_spoken() && cap.watts > binding => Refusal::Binding(binding),
            (Request::Lift(which), Some(binding)) if *which == Which::spoken() && !has_spoken_limit => {
                Refusal::Binding(binding)
            }
            _ => return Ok(()),
        })
    }

    fn shift(&mut self, mut shift: Shift, at: &Situation) -> Receipt {
        if let Some(start) = shift.start.filter(|&start| start > at.now) {
            return Receipt::Done(Box::new(self.ledger.claims.schedule(start, shift).report()));
        }
        let running = self.ledger.claims.event().cloned();
        let is_alike = |event: &&Event| event.shift.direction == shift.direction;
        let replaced = self.ledger.claims.events().iter().filter(is_alike).find(|event| event.is_replaced_by(&shift));
        let replaced = replaced.map(|event| event.shift.watts).filter(|&watts| !shift.on_top && watts != shift.watts);
        if let Some(event) = running.as_ref().filter(is_alike).filter(|_| shift.on_top) {
            shift = event.shift.and(&shift, event.ends_at.since(at.now));
        }
        let id = self.ledger.claims.new_id();
        self.open_event(id, shift, running.as_ref(), at);
        self.events_changed(running.as_ref(), at);
        Receipt::Event(id, replaced)
    }

    /// Returns how many there were.
    fn end_events(&mut self, which: &Which, at: &Situation) -> usize {
        let before = self.ledger.claims.event().cloned();
        let count =
            self.close_events(Notice::Ended, |event| which.picks(event.id, &event.shift.tag, event.shift.start), at);
        self.events_changed(before.as_ref(), at);
        self.reconciler.hurry(at.now);
        count
    }

    fn cancel(&mut self, which: &Which, at: &Situation) -> Receipt {
        let lifted = which.id.map(|_| self.ledger.claims.lift(which)).unwrap_or_default();
        if let Some(limit) = lifted.first() {
            self.release_lifted(&lifted);
            let left = self.ledger.claims.limits().first().map(|other| other.cap.watts);
            return self.returning(Summary::Lifted(Some(limit.cap.watts), left), None, at);
        }
        let is_named = which.id.is_some() || which.tag.is_some();
        let running = if is_named { self.end_planned(which, false, at) + self.end_events(which, at) } else { 0 };
        done(Summary::Cancelled(running + self.ledger.claims.unschedule(which)))
    }

    fn set_mode(&mut self, mode: Mode, resumes_trial: bool, at: &Situation) -> Receipt {
        (self.ledger.mode, self.ledger.resumes_trial) = (mode, resumes_trial);
        if mode != Mode::Active {
            self.end_events(&Which::default(), at);
            self.ledger.holds.values_mut().for_each(|hold| hold.for_limit = None);
        }
        self.returning(Summary::Mode(mode), (mode != Mode::Active).then_some(Waiver::Times), at)
    }

    /// A spoken limit only tightens an automation's, so it takes that one's window and its exceptions.
    fn set_limit(&mut self, mut cap: Cap, at: &Situation) -> Receipt {
        let other = self.ledger.claims.limits().iter().find(|limit| !limit.cap.is_spoken());
        if let Some(other) = other.filter(|_| cap.is_spoken()) {
            cap.window = other.cap.window;
            cap.spare.extend(&other.cap.spare);
        }
        let id = self.ledger.claims.set_limit(cap.clone(), at.now);
        self.follow_peak(at);
        if self.ledger.limits().first().is_some_and(|tightest| tightest.id == id) {
            let spared = at.spared(&cap.spare);
            let held =
                self.ledger.holds.iter_mut().filter(|(id, hold)| spared.contains(*id) && hold.for_event.is_none());
            held.for_each(|(_, hold)| hold.release(Some(Waiver::Headroom)));
        }
        if cap.window.is_none() {
            self.get_under(id, &cap, at);
        }
        Receipt::Limit(id)
    }

    fn returning(&mut self, summary: Summary, waiver: Option<Waiver>, at: &Situation) -> Receipt {
        let (mut steps, has_limit) = (Vec::new(), !self.ledger.claims.limits().is_empty());
        for (id, hold) in self.ledger.holds.iter_mut().filter(|(_, hold)| hold.is_released() && !hold.is_back()) {
            hold.waiver = waiver.filter(|_| hold.needs_headroom() || !has_limit).or(hold.waiver);
            steps.push(hold.step(id, hold.level_now(id, at), hold.level, at));
        }
        steps.retain(|step| step.from != step.to);
        Receipt::Return(summary, steps)
    }

    /// Reports what has come of an accepted request so far.
    pub fn report(&self, receipt: Receipt, at: &Situation) -> Report {
        let (claims, over) = (&self.ledger.claims, || Report::new(Status::Met, Summary::Restored));
        let (summary, mut steps) = match receipt {
            Receipt::Event(id, replaced) => {
                let event = claims.events().iter().find(|event| event.id == id);
                return event.map_or_else(over, |event| Report { replaced, ..self.event_report(event, at) });
            }
            Receipt::Limit(id) => {
                let limit = claims.limits().iter().find(|limit| limit.id == id);
                return limit.map_or_else(over, |limit| self.limit_report(limit, at));
            }
            Receipt::Run(id) => {
                let run = claims.runs.iter().find(|run| run.id == id);
                return run.map_or_else(over, |run| self.standing_run_report(run, at));
            }
            Receipt::Surplus(id) => {
                let surplus = claims.surpluses.iter().find(|surplus| surplus.id == id);
                return surplus.map_or_else(over, |surplus| self.surplus_report(surplus, at));
            }
            Receipt::Restore(receipt, ended_runs) => return Report { ended_runs, ..self.report(*receipt, at) },
            Receipt::Done(report) => return *report,
            Receipt::Return(summary, steps) => (summary, steps),
        };
        let asked: Vec<_> = steps.iter().map(|step| step.entity.clone()).collect();
        let (mut failed, mut waiting) = (Vec::new(), Vec::new());
        for (id, hold) in self.ledger.held().filter(|(id, hold)| {
            hold.for_event.is_none() && hold.planned().is_none() && (summary != Summary::GaveBack || asked.contains(id))
        }) {
            match at.commandable(id) {
                Some(_) if hold.delivery.is_at(&hold.before) => continue,
                Some(_) if !self.reconciler.has_failed(id) => waiting.push(id.clone()),
                _ => failed.push((id.clone(), at.home.name_of(id).to_owned())),
            }
            steps.retain(|step| step.entity != *id);
        }
        let status = Status::of(failed.is_empty() && waiting.is_empty());
        Report { steps, failed, waiting, ..Report::new(status, summary) }
    }
}
