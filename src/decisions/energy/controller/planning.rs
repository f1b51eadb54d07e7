//! When the claims begin and end, and when their plans are made again.

use std::time::Duration;

use super::Controller;
use crate::base::home::EntityId;
use crate::base::units::{Time, Watts, minutes, seconds};
use crate::decisions::energy::allowance::Headroom;
use crate::decisions::energy::claims::{Event, Limit};
use crate::decisions::energy::duty::Occasion;
use crate::decisions::energy::event_plan::Terms;
use crate::decisions::energy::hold::Hold;
use crate::decisions::energy::ledger::Excuse;
use crate::decisions::energy::limiter::Outlook;
use crate::decisions::energy::plan::Plan;
use crate::decisions::energy::report::{Notice, Report, Step};
use crate::decisions::energy::request::{Cap, ClaimId, Direction, Mode, Shift};
use crate::decisions::energy::run_load::RunLoad;
use crate::decisions::energy::situation::Situation;

/// A plan is looked at again this often, and at most once a second when the home changes.
const REVIEW: Duration = seconds(30);
const FASTEST_REVIEW: Duration = seconds(1);
/// A held load that is away for less than this is taken to be as it was. They all are while Home Assistant starts.
const SHORT_ABSENCE: Duration = minutes(1);
/// For this long after an event's start, the meter may not show it yet.
const METER_LAG: Duration = minutes(2);
/// A request within this share of the one before it counts as an adjustment, and keeps its loads if it can.
const WAVER: f64 = 0.25;

impl Controller {
    /// Asks for the plan to be reviewed soon, because something that it depends on has changed.
    pub fn review_soon(&mut self) {
        self.review.get_or_insert(Occasion::Replanning);
    }

    pub(super) fn review_now(&mut self, occasion: Occasion) {
        self.review = Some(self.review.filter(|own| *own == Occasion::Asked).unwrap_or(occasion));
        self.reviewed_at = Time::default();
    }

    pub(super) fn review_at(&self) -> Option<Time> {
        let is_due = self.ledger.claims.event().is_some() || self.ledger.held().next().is_some();
        is_due.then(|| self.reviewed_at + if self.review.is_some() { FASTEST_REVIEW } else { REVIEW })
    }

    /// When the first shed load reaches its `max_off`.
    pub(super) fn runs_out(&self, at: &Situation) -> Option<Time> {
        let times = self.ledger.held().filter_map(|(id, _)| self.ledger.runs_out(id, at));
        times.filter(|&time| time > self.reviewed_at).min()
    }

    /// Ends and starts what is due, and only then plans, so that one event follows another without a gap.
    pub(super) fn start_and_end_due(&mut self, at: &Situation) {
        let before = self.ledger.claims.event().cloned();
        let mut has_changed = self.close_events(Notice::Ended, |event| at.now >= event.ends_at, at) > 0;
        for due in self.ledger.claims.take_due(self.ledger.mode == Mode::Active, at.now) {
            self.open_event(due.id, due.shift, before.as_ref(), at);
            has_changed = true;
        }
        if has_changed {
            self.events_changed(before.as_ref(), at);
        }
        let expired = self.ledger.claims.lift_expired(at.now);
        self.release_lifted(&expired);
        self.ledger.tidy(at);
    }

    /// The event that a request would start. Its baseline is the home's draw before `running`, the event in force.
    pub(super) fn event_for(&self, id: ClaimId, shift: Shift, running: Option<&Event>, at: &Situation) -> Event {
        let recent =
            running.filter(|event| at.now.since(event.started_at) < METER_LAG).and_then(|event| event.total_before);
        Event {
            id,
            started_at: at.now,
            ends_at: shift.start.unwrap_or(at.now) + shift.duration,
            total_before: recent.or_else(|| Some(self.meter.home_draw()? + self.ledger.shed(at))),
            shift,
            announced: None,
            measured: None,
            inherited: false,
        }
    }

    /// Adds an event in place of the one with its tag. `events_changed` must follow.
    pub(super) fn open_event(&mut self, id: ClaimId, shift: Shift, running: Option<&Event>, at: &Situation) {
        self.close_events(Notice::Replaced, |event| event.is_replaced_by(&shift), at);
        self.ledger.excused_from_events.retain(|_, excuse| *excuse != Excuse::Failed);
        self.ledger.claims.start(self.event_for(id, shift, running, at));
        self.settled_at = None;
    }

    /// Ends these events, each with its last report, and returns how many. `events_changed` must follow.
    pub(super) fn close_events(&mut self, notice: Notice, picks: impl Fn(&Event) -> bool, at: &Situation) -> usize {
        let last_report = |event: &Event| {
            let report = self.event_report(event, at);
            let (measured, ends_at) = (event.measured.or(report.measured), Some(at.now.min(event.ends_at)));
            (event.id, Report { measured, ends_at, ..report })
        };
        let ended: Vec<_> = self.ledger.claims.events().iter().filter(|event| picks(event)).map(last_report).collect();
        let count = ended.len();
        for (id, report) in ended {
            self.ledger.claims.end(id);
            self.notices.push((notice, report));
        }
        count
    }

    /// Plans for the event that is now in force. `before` is the one that was.
    pub(super) fn events_changed(&mut self, before: Option<&Event>, at: &Situation) {
        // A reduction pauses the runs, and plans with what that gives.
        self.follow_day_plan(at);
        let now = self.ledger.claims.event();
        if now.map(|event| event.id) == before.map(|event| event.id) {
            return self.review_now(Occasion::Replanning);
        }
        let wavers = now.zip(before).is_some_and(|(now, before)| {
            (now.shift.watts - before.shift.watts).abs() <= before.shift.watts.times(WAVER)
        });
        let is_over = now.is_none();
        for hold in self.ledger.holds.values_mut() {
            hold.is_accepted &= wavers;
            hold.for_event.take_if(|_| is_over);
        }
        self.reconciler.hurry(at.now);
        (self.review, self.reviewed_at) = (None, at.now);
        self.plan_events(Occasion::Asked, wavers, at);
    }

    pub(super) fn review_plan(&mut self, at: &Situation) {
        if self.review_at().into_iter().chain(self.runs_out(at)).any(|time| at.now >= time) {
            let occasion = self.review.take().unwrap_or(Occasion::Replanning);
            self.reviewed_at = at.now;
            self.ledger.release_forbidden(at);
            self.plan_events(occasion, false, at);
            if let Some(room) =
                Headroom::now(self.ledger.limits(), &self.meter, at.now).filter(|_| self.meter.fault().is_none())
            {
                self.ledger.take_turns(room.for_now, at);
            }
        }
    }

    /// The event's loads of which nothing certain is known: briefly away, or with a command or a report in doubt.
    fn uncertain(&self, event: &Event, at: &Situation) -> Vec<EntityId> {
        let spared = at.spared(&event.shift.spare);
        let is_kept = |(id, hold): &(&EntityId, &Hold)| {
            let is_away = self.observer.away_since(id).is_some_and(|since| at.now.since(since) < SHORT_ABSENCE);
            let is_for = |level: f64| (level > hold.base_level()) == (event.shift.direction == Direction::Increase);
            hold.for_event.as_ref().is_some_and(|aim| is_for(aim.level))
                && !spared.contains(*id)
                && (is_away || hold.delivery.is_in_doubt() || self.observer.is_undecided(id))
        };
        self.ledger.holds.iter().filter(is_kept).map(|(id, _)| id.clone()).collect()
    }

    /// The runs that this request would pause, if no reduction has done so yet.
    pub(super) fn would_pause(&self, shift: &Shift, at: &Situation) -> Vec<Step> {
        if self.ledger.claims.runs.is_empty()
            || shift.direction != Direction::Reduce
            || self.ledger.claims.is_reducing()
        {
            return Vec::new();
        }
        let spared = at.spared(&shift.spare);
        let is_unbroken = |id: &EntityId| self.ledger.claims.runs.iter().any(|run| run.load == *id && run.is_under_way);
        let running = self
            .ledger
            .holds
            .iter()
            .filter(|(id, hold)| hold.for_run.is_some() && !spared.contains(*id) && !is_unbroken(id));
        let step = |(id, hold): (&EntityId, &Hold)| {
            let paused = RunLoad::new(at.home.get(id)?, &self.ledger, at).pause(&self.ledger, at)?;
            Some(hold.step(id, hold.run_level().min(hold.target_level()), paused.level, at))
                .filter(|step| step.to < step.from)
        };
        running.filter_map(step).collect()
    }

    /// A plan for this event alone, and the held loads that it leaves as they are.
    pub(super) fn plan_for(
        &self,
        event: &Event,
        occasion: Occasion,
        wavers: bool,
        at: &Situation,
    ) -> (Plan, Vec<EntityId>) {
        let (mut kept, ceiling) = (self.uncertain(event, at), self.outlook().ceiling(occasion, &self.ledger, at));
        let pauses = self.would_pause(&event.shift, at);
        let would_pause = pauses.iter().map(|step| step.watts).sum();
        kept.extend(pauses.into_iter().map(|step| step.entity));
        (self.ledger.plan(event, &Terms { occasion, wavers, ceiling, kept: &kept, would_pause }, at), kept)
    }

    /// Plans for the event in force. If it exempts so many loads that a smaller reduction would shed more, that
    /// reduction's plan is taken instead.
    fn plan_events(&mut self, occasion: Occasion, wavers: bool, at: &Situation) {
        let [first, others @ ..] = self.ledger.claims.events() else { return };
        let mut best = self.plan_for(first, occasion, wavers, at);
        for other in others.iter().filter(|other| other.shift.direction == Direction::Reduce) {
            if other.shift.spare != first.shift.spare && best.0.total() < other.shift.watts {
                best = std::cmp::max_by_key(self.plan_for(other, occasion, wavers, at), best, |(plan, _)| plan.total());
            }
        }
        self.ledger.adopt(&best.0, &best.1, at);
    }

    pub(super) fn hold_limits(&mut self, at: &Situation) {
        let outlook = Outlook { meter: &self.meter, feedback: &self.feedback, reconciler: &self.reconciler };
        let pressed = self.limiter.pressed(outlook, &self.ledger, at);
        if pressed.is_empty() {
            self.limiter.give_back(outlook, &mut self.ledger, at);
        }
        pressed.iter().for_each(|limit| self.get_under(limit.id, &limit.cap, at));
        // Home Assistant's sensors are all away for a moment while it starts.
        if self.meter_failed_at.is_some_and(|since| at.now.since(since) >= SHORT_ABSENCE)
            && let Some(id) = self.ledger.limits().first().map(|limit| limit.id)
        {
            self.warn_of(id, at);
        }
    }

    /// Brings the draw under a cap. A running increase is cut back before anything is shed.
    pub(super) fn get_under(&mut self, id: ClaimId, cap: &Cap, at: &Situation) {
        if self.ledger.claims.event().is_some() && !self.ledger.claims.is_reducing() {
            self.plan_events(Occasion::Asked, false, at);
        }
        let outlook = Outlook { meter: &self.meter, feedback: &self.feedback, reconciler: &self.reconciler };
        if !outlook.shed(cap, &mut self.ledger, at) {
            self.warn_of(id, at);
        }
    }

    /// Tells the home, once, that a limit is not being held.
    fn warn_of(&mut self, id: ClaimId, at: &Situation) {
        if let Some(limit) = self.ledger.claims.limits_mut().iter_mut().find(|limit| limit.id == id && !limit.warned) {
            limit.warned = true;
            let limit = limit.clone();
            self.notices.push((Notice::Shortfall, self.limit_report(&limit, at)));
        }
    }

    /// Releases the limits' loads after these were lifted, unless a limit as tight remains. A load that doesn't fit
    /// under a remaining limit is held again when it is about to move.
    pub(super) fn release_lifted(&mut self, lifted: &[Limit]) {
        let is_covered = |old: &Limit| {
            self.ledger.limits().iter().any(|own| own.cap.watts <= old.cap.watts && own.cap.window <= old.cap.window)
        };
        if !lifted.iter().all(is_covered) {
            self.ledger.holds.values_mut().for_each(|hold| hold.for_limit = None);
            self.review_soon();
        }
    }

    /// The meter's change since before the events.
    pub(super) fn measure(&self, event: &Event) -> Option<Watts> {
        let draw = self.meter.home_draw().filter(|_| !self.meter.is_masked());
        Some(event.shift.direction.count(event.total_before?, draw?))
    }

    /// Records each event's measured change. Call it once the meter has shown the latest commands.
    pub(super) fn note_measured(&mut self) {
        let measured: Vec<_> = self.ledger.claims.events().iter().map(|event| self.measure(event)).collect();
        self.ledger
            .claims
            .events_mut()
            .iter_mut()
            .zip(measured)
            .for_each(|(event, measured)| event.measured = measured);
    }
}
