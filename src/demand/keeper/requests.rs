//! Carries out the requests that change something, and reports on them.

use std::time::Duration;

use super::Keeper;
use crate::demand::Situation;
use crate::demand::duty::Occasion;
use crate::demand::ledger::{Excuse, Limit, Waiver};
use crate::demand::report::{Gist, Notice, Refusal, Report, Status, Step};
use crate::demand::request::{Cap, Mode, OutOfRange, Query, Request, Shift};
use crate::units::{Watts, minutes};

const MOST_SCHEDULED: usize = 100;
const FURTHEST_START: Duration = minutes(31 * 24 * 60);

/// A request that has been taken, with what its report needs from before.
pub enum Errand {
    /// With the watts of the event that it replaced.
    Event(Option<Watts>),
    Limit,
    /// With the steps that it set out to make.
    Return(Gist, Vec<Step>),
    Done(Box<Report>),
}

impl Keeper {
    pub fn take(&mut self, request: Request, at: &Situation) -> Result<Errand, Refusal> {
        self.refuse_early(&request, at)?;
        match (self.ledger.mode, request.clone()) {
            (Mode::Trial, Request::Shift(shift)) => return Ok(self.pretend(Query::Shift(shift), at)),
            (Mode::Trial, Request::Limit(cap)) => return Ok(self.pretend(Query::Limit(cap), at)),
            _ => {}
        }
        if request.only_ends() {
            self.disk.never_go_back();
        } else {
            self.disk.before_request(&self.ledger);
        }
        let done = |gist| Errand::Done(Box::new(Report::new(Status::Met, gist)));
        Ok(match request {
            Request::Shift(shift) if shift.start > Some(at.now) => self.schedule(shift),
            Request::Shift(mut shift) => {
                let running = self
                    .ledger
                    .event
                    .as_ref()
                    .map(|event| &event.shift)
                    .filter(|running| running.direction == shift.direction);
                let replaced =
                    running.map(|running| running.watts).filter(|&watts| !shift.on_top && watts != shift.watts);
                if let Some((running, event)) = running.zip(self.ledger.event.as_ref()).filter(|_| shift.on_top) {
                    shift = running.and(&shift, event.ends_at.since(at.now));
                }
                self.start_event(shift, at);
                Errand::Event(replaced)
            }
            Request::Restore => {
                self.end_event(at);
                self.returning(Gist::Restored, Some(Waiver::Times), at)
            }
            Request::GiveBack(ids) => {
                for id in &ids {
                    self.ledger.holds.entry(id.clone()).and_modify(|hold| {
                        (hold.for_event, hold.for_limit, hold.waiver) = (None, None, Some(Waiver::Room))
                    });
                    self.ledger.excuse(id, Excuse::Taken, at);
                }
                self.review_now();
                self.returning(Gist::GaveBack, None, at)
            }
            Request::Cancel { start, tag } => {
                let fits =
                    |shift: &Shift| (start.is_none() || shift.start == start) && (tag.is_none() || shift.tag == tag);
                let ends = tag.is_some() && self.ledger.event.as_ref().is_some_and(|event| fits(&event.shift));
                if ends {
                    self.end_event(at);
                }
                done(Gist::Cancelled(
                    self.ledger.scheduled.extract_if(.., |shift| fits(shift)).count() + usize::from(ends),
                ))
            }
            Request::Limit(cap) => self.set_limit(cap, at),
            Request::Lift { spoken } => {
                let lifted = self
                    .ledger
                    .limits
                    .extract_if(.., |limit| limit.cap.spoken || !spoken)
                    .map(|limit| limit.cap.watts)
                    .min();
                self.loosen();
                self.returning(Gist::Lifted(lifted, self.ledger.limits.first().map(|limit| limit.cap.watts)), None, at)
            }
            Request::Mode(mode) => {
                self.ledger.mode = mode;
                if mode != Mode::Active {
                    self.end_event(at);
                    self.loosen();
                }
                self.returning(Gist::Mode(mode), (mode != Mode::Active).then_some(Waiver::Times), at)
            }
            Request::Forget(selection) => {
                let picked = selection.map(|selection| at.home.select(&selection));
                let forgotten = self
                    .ledger
                    .overrides
                    .extract_if(.., |id, _| picked.as_ref().is_none_or(|picked| picked.contains(id)));
                done(Gist::Forgot(forgotten.count()))
            }
            Request::Query(query) => Errand::Done(Box::new(self.answer(query, at))),
        })
    }

    fn pretend(&mut self, query: Query, at: &Situation) -> Errand {
        let report = Report { is_trial: true, starts_at: Some(at.now), ..self.answer(query, at) };
        self.notices.push((Notice::Tried, report.clone()));
        Errand::Done(Box::new(report))
    }

    fn refuse_early(&self, request: &Request, at: &Situation) -> Result<(), Refusal> {
        let binding = self.ledger.limits.iter().find(|limit| !limit.cap.spoken).map(|limit| limit.cap.watts);
        let is_new = |start| self.ledger.scheduled.iter().all(|other| other.start != Some(start));
        Err(match (request, binding) {
            _ if self.stops_at.is_some() => Refusal::NotConnected,
            (Request::Shift(_) | Request::Limit(_), _) if self.ledger.mode == Mode::Paused => Refusal::Paused,
            (Request::Shift(Shift { start: Some(start), duration, .. }), _)
                if *start + *duration <= at.now || *start > at.now + FURTHEST_START =>
            {
                Refusal::OutOfRange(OutOfRange::Start)
            }
            (Request::Shift(Shift { start: Some(start), .. }), _)
                if *start > at.now && is_new(*start) && self.ledger.scheduled.len() >= MOST_SCHEDULED =>
            {
                Refusal::TooManyScheduled
            }
            (Request::Limit(_), _) if at.survey.meters.iter().all(|(id, _)| at.home.get(id).is_none()) => {
                Refusal::NoMeter
            }
            (Request::Limit(cap), Some(binding)) if cap.spoken && cap.watts > binding => Refusal::Binding(binding),
            (Request::Lift { spoken: true }, Some(binding)) if self.ledger.limits.len() == 1 => {
                Refusal::Binding(binding)
            }
            _ => return Ok(()),
        })
    }

    /// An automation that fires twice schedules once.
    fn schedule(&mut self, shift: Shift) -> Errand {
        let report = Report {
            requested: shift.watts,
            starts_at: shift.start,
            ends_at: shift.start.map(|start| start + shift.duration),
            ..Report::new(Status::Met, Gist::Scheduled(shift.direction))
        };
        self.ledger.scheduled.retain(|other| other.start != shift.start);
        self.ledger.scheduled.push(shift);
        self.ledger.scheduled.sort_by_key(|shift| shift.start);
        Errand::Done(Box::new(report))
    }

    pub(super) fn start_event(&mut self, shift: Shift, at: &Situation) {
        self.close(Notice::Replaced, at);
        self.ledger.event = Some(self.ledger.event_for(shift, at));
        (self.review, self.reviewed_at, self.settled_at) = (None, at.now, None);
        self.plan_event(Occasion::Asked, at);
    }

    /// Gives the running event's last report.
    fn close(&mut self, notice: Notice, at: &Situation) {
        if let Some((report, event)) = self.standing(at).zip(self.ledger.event.as_ref()) {
            let (measured, ends_at) = (event.measured.or(report.measured), Some(at.now.min(event.ends_at)));
            self.notices.push((notice, Report { measured, ends_at, ..report }));
        }
    }

    pub(super) fn end_event(&mut self, at: &Situation) {
        self.close(Notice::Ended, at);
        self.ledger.event = None;
        self.mover.hurry();
        self.ledger.holds.values_mut().for_each(|hold| hold.for_event = None);
    }

    /// A spoken limit only tightens an automation's, so it takes that one's window and spares no more.
    fn set_limit(&mut self, mut cap: Cap, at: &Situation) -> Errand {
        let replaced = self.ledger.limits.extract_if(.., |limit| limit.cap.spoken == cap.spoken).last();
        let warned = replaced.is_some_and(|limit| limit.warned && limit.cap.watts == cap.watts);
        if let Some(other) = self.ledger.limits.first_mut() {
            let (spoken, binding) = if cap.spoken { (&mut cap, &other.cap) } else { (&mut other.cap, &cap) };
            (spoken.window, spoken.spare) = (binding.window, binding.spare.clone());
        }
        let spared = at.spared(&cap.spare);
        for (_, hold) in
            self.ledger.holds.iter_mut().filter(|(id, hold)| spared.contains(*id) && hold.for_event.is_none())
        {
            (hold.for_limit, hold.waiver) = (None, Some(Waiver::Room));
        }
        let is_instant = cap.window.is_none();
        self.ledger.limits.push(Limit { ends_at: cap.duration.map(|duration| at.now + duration), cap, warned });
        if is_instant {
            self.get_under_limit(at);
        }
        Errand::Limit
    }

    /// A limit has gone. What doesn't fit under another is held again when its turn to move comes.
    pub(super) fn loosen(&mut self) {
        self.ledger.holds.values_mut().for_each(|hold| hold.for_limit = None);
        self.ledger.excused.retain(|_, _| !self.ledger.limits.is_empty());
        self.stir();
    }

    fn returning(&mut self, gist: Gist, waiver: Option<Waiver>, at: &Situation) -> Errand {
        let mut steps = Vec::new();
        for (id, hold) in self.ledger.holds.iter_mut().filter(|(_, hold)| hold.is_released()) {
            hold.waiver =
                waiver.filter(|_| hold.waiver != Some(Waiver::Room) || self.ledger.limits.is_empty()).or(hold.waiver);
            steps.push(hold.step(id, hold.level_now(id, at), hold.level, at));
        }
        steps.retain(|step| step.from != step.to);
        Errand::Return(gist, steps)
    }

    /// How an errand stands.
    pub fn report(&self, errand: Errand, at: &Situation) -> Report {
        let over = || Report::new(Status::Met, Gist::Restored);
        let (gist, mut steps) = match errand {
            Errand::Event(replaced) => {
                return self.standing(at).map_or_else(over, |report| Report { replaced, ..report });
            }
            Errand::Limit => return self.limiter.standing(&self.ledger, &self.mover, at).unwrap_or_else(over),
            Errand::Done(report) => return *report,
            Errand::Return(gist, steps) => (gist, steps),
        };
        let asked: Vec<_> = steps.iter().map(|step| step.entity.clone()).collect();
        let (mut failed, mut waiting) = (Vec::new(), Vec::new());
        for (id, hold) in self
            .ledger
            .holds
            .iter()
            .filter(|(id, hold)| hold.for_event.is_none() && (gist != Gist::GaveBack || asked.contains(id)))
        {
            match at.home.get(id).and_then(|load| at.state(load)) {
                Some(state) if state.fulfils(&hold.before) => continue,
                Some(_) if !self.mover.has_failed(id) => waiting.push(id.clone()),
                _ => failed.push((id.clone(), at.home.name_of(id).to_owned())),
            }
            steps.retain(|step| step.entity != *id);
        }
        let status = Status::of(failed.is_empty() && waiting.is_empty());
        Report { steps, failed, waiting, ..Report::new(status, gist) }
    }
}
