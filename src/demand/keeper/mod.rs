//! Holds events and limits over time: keeps the ledger up to date, and the home in line with it.

mod disk;
mod requests;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use disk::Disk;
pub use requests::Errand;

use super::Situation;
use super::duty::Occasion;
use super::event::MOST_CHECKS;
use super::ledger::{Excuse, Hold, Ledger};
use super::limit::Limiter;
use super::mover::{Gates, Move, Mover};
use super::net::{Net, Netter, needs_net};
use super::report::{Notice, Report, Status};
use super::request::{Direction, Mode};
use super::residents::Touch;
use crate::command::{Command, Outcome};
use crate::home::{EntityId, Kind, Selection, Setting};
use crate::units::{Time, Watts, minutes, seconds};

/// A plan is looked at again this often, and at most once a second when the home changes.
const REVIEW: Duration = seconds(30);
const FASTEST_REVIEW: Duration = seconds(1);
/// A held load that is away for less than this is taken to be as it was. They all are while Home Assistant starts.
const SHORT_ABSENCE: Duration = minutes(1);
/// An entity that the home has not had for this long is deleted or renamed, and can't be put back.
const GONE: Duration = minutes(24 * 60);
const TALLY_EVERY: Duration = minutes(10);

/// The energy that has been shed and is not in the ledger yet.
#[derive(Debug, Default)]
pub(super) struct Tally {
    pub watt_hours: f64,
    watts: Watts,
    counted_at: Time,
    entered_at: Time,
}

#[derive(Debug, Default)]
pub struct Keeper {
    pub ledger: Ledger,
    pub(super) limiter: Limiter,
    pub(super) mover: Mover,
    pub(super) tally: Tally,
    disk: Disk,
    netter: Netter,
    reviewed_at: Time,
    /// A review is wanted before its time.
    review: Option<Occasion>,
    /// Since when nothing has been sent.
    settled_at: Option<Time>,
    away_since: BTreeMap<EntityId, Time>,
    /// When the process ends.
    stops_at: Option<Time>,
    notices: Vec<(Notice, Report)>,
}

impl Keeper {
    /// An event that is still running is taken up as if it had just been asked for.
    pub fn new(ledger: Ledger) -> Self {
        let has_let_go = ledger.holds.values().all(|hold| hold.for_event.is_none());
        let review = Some(if has_let_go { Occasion::Asked } else { Occasion::Replanning });
        Self { disk: Disk::holding(ledger.clone()), netter: Netter::after(&ledger), ledger, review, ..Self::default() }
    }

    /// Something has changed that may change the plan.
    pub fn stir(&mut self) {
        self.review.get_or_insert(Occasion::Replanning);
    }

    fn review_now(&mut self) {
        self.stir();
        self.reviewed_at = Time::default();
    }

    pub fn meter_reads(&mut self, watts: Option<Watts>, now: Time) {
        self.limiter.meter.read(watts, now);
    }

    pub fn reconnected(&mut self) {
        self.netter.doubt();
        self.stir();
    }

    /// Follows a clock that was set back.
    pub fn rewind(&mut self, span: Duration, now: Time) {
        self.ledger.rewind(span);
        self.mover.forget_times(now);
        self.netter.doubt();
        self.disk.retry_now();
        (self.limiter, self.settled_at, self.away_since) = Default::default();
        (self.tally.counted_at, self.tally.entered_at) = (now, now);
        self.review_now();
    }

    /// Puts back what fits under the limit. The event stays in the ledger, for the next start.
    pub fn stop(&mut self, by: Time) {
        self.stops_at = Some(by);
        self.ledger.saved += std::mem::take(&mut self.tally.watt_hours);
        self.mover.hurry();
        self.ledger.holds.values_mut().for_each(|hold| (hold.for_event, hold.for_limit) = (None, None));
    }

    /// A resident or an automation has set this entity.
    fn taken(&mut self, part: &EntityId, at: &Situation) {
        let id = at.rules.load_of(part);
        if self.ledger.hand_over(id, part, at) {
            self.mover.forget(id);
            self.review_now();
        } else if Kind::of(id.domain()).can_be_a_load() {
            self.ledger.touched(id, at);
        }
    }

    /// A resident's command has worked. Gives the entities that are now theirs.
    pub fn overruled(&mut self, outcome: &Outcome, at: &Situation) -> BTreeSet<EntityId> {
        let reached =
            at.home.select(&Selection { entities: outcome.command.entities().into(), ..Selection::default() });
        if let Command::Set { entity, setting } = &outcome.command {
            // A set point leaves a mode or a fan speed to Steward, and "on" a dimmed lamp's level.
            if let Some(degrees) =
                setting.temperature.filter(|_| Setting { temperature: None, ..setting.clone() } == Setting::default())
            {
                self.called(Touch::Value(at.home.layout.scale.show(degrees)), reached.into_iter(), at);
                return BTreeSet::new();
            } else if entity.domain() == "light" && *setting == Setting::power(true) && outcome.before.on == Some(true)
            {
                return BTreeSet::new();
            }
        }
        reached.iter().for_each(|id| self.taken(id, at));
        reached
    }

    /// A load's level has changed, by whoever's hand.
    pub fn changed(&mut self, id: &EntityId, at: &Situation) {
        let id = at.rules.load_of(id);
        if !self.mover.is_sending(id) {
            self.ledger.touched(id, at);
        }
    }

    /// Someone else has called an action on these entities.
    pub fn called(&mut self, touch: Touch, reached: impl Iterator<Item = EntityId>, at: &Situation) {
        for id in reached {
            let load = at.rules.load_of(&id);
            let held = self.ledger.holds.get(load).zip(at.home.get(load).and_then(|load| at.state(load)));
            // A command that is on its way will still land, and must keep its way back unless both want the same.
            let is_overtaken = |hold: &Hold| {
                self.mover.is_sending(load) && !hold.is_released() && !(touch == Touch::Off && hold.target().is_off())
            };
            if held.is_some_and(|(hold, state)| touch.confirms(&id, hold, &state, at) && !is_overtaken(hold)) {
                self.taken(&id, at);
            }
        }
    }

    /// Takes the outcome of a move. A load is planned around only if it is `to_blame`.
    pub fn moved(&mut self, id: &EntityId, worked: bool, to_blame: bool, at: &Situation) {
        let id = at.rules.load_of(id);
        let Some(missed) = self.mover.moved(id, worked, &mut self.ledger, &mut self.limiter.meter, at) else { return };
        let Some(hold) =
            self.ledger.holds.get_mut(id).filter(|hold| to_blame && !hold.is_released() && *hold.target() == missed)
        else {
            return;
        };
        (hold.for_event, hold.for_limit) = (None, None);
        self.ledger.excuse(id, Excuse::Failed, at);
        self.review_now();
    }

    /// Brings the ledger up to date, and gives the commands that are due.
    pub fn advance(&mut self, at: &Situation) -> Vec<Move> {
        self.meter_reads(at.survey.meter(at.home), at.now);
        self.count_energy(at);
        self.ledger.note_switchings(at);
        self.notice_residents(at);
        if self.stops_at.is_none() {
            self.keep_time(at);
            self.check_meter(at);
            self.review_plan(at);
            self.hold_limit(at);
        }
        let gates = Gates {
            is_secured: &|id, hold| self.disk.expects(id, hold.target()) && self.netter.covers(id, at),
            is_securing: self.disk.works(),
            room: self.limiter.room(&self.ledger, at.now),
            done_by: self.stops_at,
        };
        let moves = self.mover.due(&mut self.ledger, &mut self.limiter.meter, gates, at);
        if std::mem::take(&mut self.mover.was_refused) {
            self.stir();
        }
        self.tally.watts = self.ledger.event.as_ref().map_or(Watts::ZERO, |_| self.ledger.shed(at).max(Watts::ZERO));
        moves
    }

    fn count_energy(&mut self, at: &Situation) {
        let tally = &mut self.tally;
        // A longer step is a clock that jumped, or Home Assistant being away.
        tally.watt_hours += tally.watts.get() * at.now.since(tally.counted_at).min(2 * REVIEW).as_secs_f64() / 3600.0;
        tally.counted_at = at.now;
        if self.ledger.event.is_none() || at.now.since(tally.entered_at) >= TALLY_EVERY {
            self.ledger.saved += std::mem::take(&mut tally.watt_hours);
            tally.entered_at = at.now;
        }
    }

    fn notice_residents(&mut self, at: &Situation) {
        let (mut taken, was_away) = (Vec::new(), std::mem::take(&mut self.away_since));
        for (id, hold) in &mut self.ledger.holds {
            let Some(state) = at.home.get(id).and_then(|load| at.state(load)) else {
                self.away_since.insert(id.clone(), was_away.get(id).copied().unwrap_or(at.now));
                // A plug that lost power comes back on by itself. A lamp that does was switched at the wall.
                if id.domain() != "light" {
                    hold.may_be_at(hold.before.clone());
                }
                continue;
            };
            if !self.mover.explains(id, hold, &state) {
                let is_switch = hold.ours.iter().all(|ours| ours.on != state.on)
                    || hold.ours.iter().any(|ours| ours.value == state.value);
                taken.push(at.rules.of(id).pause_switch.clone().filter(|_| is_switch).unwrap_or(id.clone()));
            }
        }
        taken.iter().for_each(|id| self.taken(id, at));
        let is_gone = |id: &EntityId| {
            at.home.get(id).is_none() && self.away_since.get(id).is_some_and(|since| at.now.since(*since) >= GONE)
        };
        self.ledger.holds.retain(|id, hold| !(hold.is_released() && is_gone(id)));
    }

    /// Ends and starts what is due.
    fn keep_time(&mut self, at: &Situation) {
        if self.ledger.event.as_ref().is_some_and(|event| at.now >= event.ends_at) {
            self.end_event(at);
        }
        if self.ledger.limits.extract_if(.., |limit| limit.ends_at.is_some_and(|end| at.now >= end)).count() > 0 {
            self.loosen();
        }
        let ledger = &mut self.ledger;
        ledger.scheduled.retain(|shift| shift.start.is_some_and(|start| at.now < start + shift.duration));
        let started =
            ledger.scheduled.extract_if(.., |shift| ledger.mode == Mode::Active && shift.start <= Some(at.now)).last();
        if let Some(shift) = started {
            self.start_event(shift, at);
        }
        let ledger = &mut self.ledger;
        ledger.excused.retain(|_, until| at.now < *until);
        let is_needed = |id: &EntityId, duty: &super::duty::Duty| {
            ledger.event.is_some()
                || ledger.holds.contains_key(id)
                || !duty.is_past(at.now)
                || at.now < duty.at + at.rules.of(id).shortest(duty.off)
        };
        ledger.duties.retain(|id, duty| is_needed(id, duty));
    }

    fn check_at(&self) -> Option<Time> {
        let event =
            self.ledger.event.as_ref().filter(|event| event.checks < MOST_CHECKS && event.total_before.is_some())?;
        Some(self.settled_at? + self.limiter.meter.lag(event.started_at))
    }

    fn check_meter(&mut self, at: &Situation) {
        if self.check_at().is_some_and(|time| at.now >= time) {
            self.settled_at = None;
            if self.ledger.check(at) {
                self.review_now();
            }
        }
    }

    fn review_at(&self) -> Option<Time> {
        let is_due = self.ledger.event.is_some() || !self.ledger.holds.is_empty();
        is_due.then(|| self.reviewed_at + if self.review.is_some() { FASTEST_REVIEW } else { REVIEW })
    }

    /// When the first load will have been off for as long as it may.
    fn runs_out(&self, at: &Situation) -> Option<Time> {
        let times = self.ledger.holds.keys().filter_map(|id| self.ledger.runs_out(id, at));
        times.filter(|&time| time > self.reviewed_at).min()
    }

    fn review_plan(&mut self, at: &Situation) {
        if self.review_at().into_iter().chain(self.runs_out(at)).any(|time| at.now >= time) {
            let occasion = self.review.take().unwrap_or(Occasion::Replanning);
            self.reviewed_at = at.now;
            self.ledger.release_the_barred(at);
            self.plan_event(occasion, at);
        }
    }

    fn plan_event(&mut self, occasion: Occasion, at: &Situation) {
        let Some(event) = &self.ledger.event else { return };
        let is_held = |id: &EntityId| self.ledger.holds.get(id).is_some_and(|hold| hold.for_event.is_some());
        let away = self
            .away_since
            .iter()
            .filter(|(id, since)| event.announced.is_some() && is_held(id) && at.now.since(**since) < SHORT_ABSENCE);
        let away: Vec<_> = away.map(|(id, _)| id.clone()).collect();
        let plan = self.ledger.plan(event, occasion, self.limiter.ceiling(&self.ledger, occasion, at), &away, at);
        self.ledger.adopt(&plan, &away, at.now);
    }

    fn hold_limit(&mut self, at: &Situation) {
        self.limiter.learn(&mut self.ledger);
        if self.limiter.is_pressed(&self.ledger, &self.mover, at) {
            self.get_under_limit(at);
        } else {
            self.limiter.give_back(&mut self.ledger, &self.mover, at);
        }
    }

    /// An increase gives way before anything is shed.
    fn get_under_limit(&mut self, at: &Situation) {
        if self.ledger.event.as_ref().is_some_and(|event| event.shift.direction == Direction::Increase) {
            self.plan_event(Occasion::Asked, at);
        }
        let is_held = self.limiter.shed(&mut self.ledger, &self.mover, at);
        if !is_held && self.ledger.limit().is_some_and(|limit| !limit.warned) {
            self.ledger.limits.iter_mut().for_each(|limit| limit.warned = true);
            let report = self.limiter.standing(&self.ledger, &self.mover, at);
            self.notices.extend(report.map(|report| (Notice::Shortfall, report)));
        }
    }

    /// What the home should be told. An event is announced once its commands have ended.
    pub fn take_notices(&mut self, at: &Situation) -> Vec<(Notice, Report)> {
        self.settled_at = self.is_settled().then(|| self.settled_at.unwrap_or(at.now));
        let announced = self.ledger.event.as_ref().and_then(|event| event.announced);
        let may_have_changed = announced.is_none() || self.settled_at == Some(at.now) || self.reviewed_at == at.now;
        let is_quiet = self.is_settled()
            && self.stops_at.is_none()
            && self.review.is_none_or(|_| self.reviewed_at != Time::default());
        if let Some(report) = (is_quiet && may_have_changed).then(|| self.standing(at)).flatten() {
            let falls_short = report.status == Status::Partial && announced != Some(Status::Partial);
            self.ledger.event.iter_mut().for_each(|event| event.announced = Some(report.status));
            let notices = [announced.is_none().then_some(Notice::Started), falls_short.then_some(Notice::Shortfall)];
            self.notices.extend(notices.into_iter().flatten().map(|notice| (notice, report.clone())));
        }
        std::mem::take(&mut self.notices)
    }

    /// The ledger, if it should be written now. `saved` must follow.
    pub fn unsaved(&mut self, now: Time) -> Option<Ledger> {
        self.disk.unsaved(&self.ledger, now)
    }

    /// Returns whether a request had to be taken back because its ledger could not be written.
    pub fn saved(&mut self, worked: bool, now: Time) -> bool {
        self.disk.saved(worked, &mut self.ledger, now)
    }

    /// The safety net, if it should be written now. `net_set` must follow.
    pub fn unset_net(&mut self, at: &Situation) -> Option<Net> {
        self.netter.due(&self.ledger, at)
    }

    pub fn rescued(&mut self, time: Time, at: &Situation) {
        for (id, _) in self.ledger.holds.extract_if(.., |id, hold| needs_net(id, at) && hold.since < time) {
            self.ledger.duties.remove(&id);
        }
    }

    pub fn net_set(&mut self, worked: bool, now: Time) {
        self.netter.done(worked, now);
    }

    pub fn is_at_work(&self) -> bool {
        self.ledger.event.is_some() || !self.ledger.holds.is_empty() || self.ledger.limit().is_some()
    }

    /// Whether nothing is being written or sent.
    pub fn is_settled(&self) -> bool {
        self.disk.is_settled() && !self.netter.is_busy() && self.mover.is_settled()
    }

    pub fn deadline(&self, at: &Situation) -> Option<Time> {
        let ledger = &self.ledger;
        let limit = ledger.limit().into_iter().flat_map(|_| self.limiter.deadline(at.now));
        let review = self
            .review_at()
            .filter(|_| self.stops_at.is_none())
            .map(|time| time.max(at.now + Duration::from_millis(1)));
        let own = [
            review,
            self.runs_out(at),
            self.check_at(),
            self.mover.deadline(),
            self.disk.deadline(),
            self.netter.deadline(),
        ];
        let starts = ledger.scheduled.iter().filter_map(|shift| shift.start);
        own.into_iter().flatten().chain(ledger.ends()).chain(limit).chain(starts).filter(|&time| time > at.now).min()
    }
}
