//! Holds the claims over time: keeps the ledger up to date, and the home in line with it.

mod changes;
mod day;
mod following;
mod inventory;
mod measuring;
mod planning;
mod reports;
mod requests;
mod runs;

use std::collections::BTreeMap;
use std::time::Duration;

pub use changes::Urgency;
pub use inventory::LoadFacts;
pub use requests::Receipt;

use super::allowance::Headroom;
use super::base_load::BaseMeter;
use super::battery_control::BatteryControl;
use super::claims::Claims;
use super::day::DayPlan;
use super::duty::Occasion;
use super::experience::Lesson;
use super::feedback::{Conclusion, Feedback};
use super::hold::{Hold, lateness};
use super::ledger::{Excuse, Ledger};
use super::limiter::{Limiter, Outlook};
use super::meter::Meter;
use super::observer::{Observer, Taken};
use super::progress::RunTally;
use super::reconciler::{Gates, Move, Reconciler};
use super::report::{Notice, Report};
use super::request::ClaimId;
use super::safety_net::{Net, SafetyNet, needs_net, nets_return};
use super::situation::Situation;
use super::surplus::SurplusFollower;
use super::write_ahead::WriteAhead;
use crate::base::command::Fate;
use crate::base::home::EntityId;
use crate::base::units::{Time, Watts, minutes, seconds};

/// An entity that the home has not had for this long is deleted, and can't be put back.
const GONE: Duration = minutes(24 * 60);
const TALLY_EVERY: Duration = minutes(10);
/// A longer step of time is a clock that jumped, or Home Assistant being away.
const LONGEST_STEP: Duration = minutes(1);
/// While the home draws more than a window's cap, what it has used is written down this often.
const USAGE_EVERY: Duration = seconds(60);

/// The energy that has been shed and is not in the ledger yet.
#[derive(Debug, Default)]
struct Tally {
    watt_hours: f64,
    watts: Watts,
    counted_at: Time,
    entered_at: Time,
}

/// A hold as it was just before a resident spoke to its load.
#[derive(Debug)]
struct Spoken {
    turn: u64,
    hold: Hold,
    overrides: Option<u32>,
}

/// A day plan, with what it was made from.
#[derive(Debug)]
struct Planned {
    plan: DayPlan,
    made_at: Time,
    due_at: Time,
    claims: Claims,
    /// For each run: whether its load is there, whether its car is, and what it draws at full.
    loads: Vec<Option<(bool, bool, Watts)>>,
    /// The measured base load that it left room for.
    crowding_base: Option<Watts>,
}

#[derive(Debug, Default)]
pub struct Controller {
    pub ledger: Ledger,
    meter: Meter,
    feedback: Feedback,
    observer: Observer,
    limiter: Limiter,
    reconciler: Reconciler,
    disk: WriteAhead,
    net: SafetyNet,
    tally: Tally,
    planned: Option<Planned>,
    tallies: BTreeMap<ClaimId, RunTally>,
    surplus: SurplusFollower,
    battery: BatteryControl,
    battery_rests_until: Time,
    draws_checked_at: Time,
    base_meter: BaseMeter,
    quarter_end: Option<Time>,
    lessons: Vec<Lesson>,
    reviewed_at: Time,
    /// A review of the plan is wanted before its time.
    review: Option<Occasion>,
    /// Since when nothing has been sent.
    settled_at: Option<Time>,
    /// Since when the meter has not been believed.
    meter_failed_at: Option<Time>,
    /// The holds that residents have spoken to, for an undo.
    spoken: BTreeMap<EntityId, Spoken>,
    /// When the process ends.
    stops_at: Option<Time>,
    notices: Vec<(Notice, Report)>,
}

impl Controller {
    /// Events that are still running are taken up as if they had just been asked for.
    pub fn new(mut ledger: Ledger) -> Self {
        let has_let_go = ledger.holds.values().all(|hold| hold.for_event.is_none());
        let review = Some(if has_let_go { Occasion::Asked } else { Occasion::Replanning });
        let (disk, meter) =
            (WriteAhead::holding(ledger.clone()), Meter::resuming(ledger.usage.clone().unwrap_or_default()));
        for (id, hold) in &mut ledger.holds {
            hold.delivery.tracks_mut().for_each(|track| track.recover(lateness(id)));
        }
        Self { disk, meter, ledger, review, ..Self::default() }
    }

    fn outlook(&self) -> Outlook<'_> {
        Outlook { meter: &self.meter, feedback: &self.feedback, reconciler: &self.reconciler }
    }

    pub fn meter(&self) -> Option<Watts> {
        self.meter.reading()
    }

    pub fn disconnected(&mut self, now: Time) {
        self.meter.read(None, None, now);
        self.base_meter.read(None, now);
        self.feedback = Feedback::default();
    }

    pub fn reconnected(&mut self) {
        self.net.doubt();
        self.review_soon();
    }

    /// Follows a clock that was set back.
    pub fn rewind(&mut self, span: Duration, now: Time) {
        self.ledger.rewind(span, now);
        self.tallies.clear();
        self.battery.rewind(span, now);
        (self.surplus, self.base_meter, self.battery_rests_until) = Default::default();
        self.reconciler.hurry(now);
        self.net.doubt();
        self.disk.retry_now();
        (self.meter, self.feedback, self.limiter, self.settled_at, self.meter_failed_at) = Default::default();
        self.observer.rewind(span);
        (self.tally.counted_at, self.tally.entered_at) = (now, now);
        self.review_now(Occasion::Replanning);
    }

    /// Puts back what fits under the limits. The claims stay in the ledger, for the next start.
    pub fn stop(&mut self, by: Time, now: Time) {
        self.stops_at = Some(by);
        self.ledger.saved += std::mem::take(&mut self.tally.watt_hours);
        self.reconciler.hurry(now);
        self.ledger.holds.values_mut().for_each(|hold| hold.release_wholly(hold.waiver));
    }

    /// Takes a command's fate. A load is planned around only if it is `to_blame`.
    pub fn moved(&mut self, id: &EntityId, fate: &Fate, to_blame: bool, at: &Situation) {
        if self.battery.moved(id, fate, &mut self.ledger.battery, at.now) {
            return;
        }
        let id = at.rules.load_of(id);
        if fate.is_refused() {
            self.feedback.refused(id);
        }
        let missed = self.reconciler.moved(id, fate, &mut self.ledger, &mut self.meter, at);
        let Some((part, hold)) = missed.zip(self.ledger.holds.get_mut(id)) else { return };
        let track = hold.delivery.track_mut(part);
        match fate {
            _ if !to_blame => return track.must_repeat |= !fate.is_refused(),
            Fate::Refused(_) if !track.is_in_doubt => {
                hold.release(hold.waiver);
                self.ledger.excuse(id, Excuse::Failed, at.now);
            }
            _ => track.is_in_doubt = true,
        }
        self.review_now(Occasion::Replanning);
    }

    /// The commands that the executor need not wait for any longer, each with its fate.
    pub fn concluded(&self, at: &Situation) -> Vec<(EntityId, Fate)> {
        self.reconciler.concluded(&self.ledger, at)
    }

    /// Brings the ledger up to date, and gives the commands that are due.
    pub fn advance(&mut self, at: &Situation) -> Vec<Move> {
        self.read_meter(at);
        self.count_energy(at);
        self.weigh_evidence(at);
        if self.stops_at.is_none() {
            self.follow_peak(at);
            self.start_and_end_due(at);
            self.follow_day_plan(at);
            self.review_plan(at);
            self.hold_limits(at);
        } else {
            self.count_progress(at);
        }
        self.note_usage(at.now);
        let for_battery = self.steer_battery(at);
        let gates = Gates {
            is_secured: &|id, hold, command| match hold.is_returning() {
                true => self.disk.allows_return(id, command),
                false => self.disk.expects(id, command) && self.net.covers(id, at),
            },
            is_securing: self.disk.works(),
            observer: &self.observer,
            room: Headroom::now(self.ledger.limits(), &self.meter, at.now),
            done_by: self.stops_at,
        };
        let moves = self.reconciler.due(&mut self.ledger, &mut self.meter, &mut self.feedback, gates, at);
        if std::mem::take(&mut self.reconciler.was_refused) {
            self.review_soon();
        }
        self.tally.watts = self.ledger.claims.event().map_or(Watts::ZERO, |_| self.ledger.shed(at).max(Watts::ZERO));
        moves.into_iter().chain(for_battery).collect()
    }

    fn read_meter(&mut self, at: &Situation) {
        self.close_quarter(at);
        self.meter.read(at.survey.meter(at.home), at.survey.battery(at.home), at.now);
        if self.has_caught_up(at.now) {
            self.base_meter.read(self.base_load(&self.ledger.claims.runs, at), at.now);
        }
    }

    /// Works out what the devices have done, from the meter and from their reports.
    fn weigh_evidence(&mut self, at: &Situation) {
        let in_doubt = self.ledger.holds.iter().filter(|(_, hold)| hold.delivery.is_in_doubt());
        let in_doubt: Vec<_> = in_doubt.map(|(id, _)| id.clone()).collect();
        if let Some(conclusion) = self.feedback.advance(&mut self.meter, &mut self.ledger, at) {
            self.note_measured();
            match conclusion {
                Conclusion::Unchanged => {}
                Conclusion::FallsShort => self.review_now(Occasion::Replanning),
                Conclusion::Overshot => self.review_now(Occasion::Asked),
            }
        }
        self.meter_failed_at = self.meter.fault().map(|_| self.meter_failed_at.unwrap_or(at.now));
        for Taken { id, part, takeover, excuse } in
            self.observer.observe(&mut self.ledger, &self.meter, &self.feedback, at)
        {
            self.hand_over(&id, part, takeover, excuse, at);
        }
        self.ledger.note_switchings(at);
        for id in in_doubt {
            // It has obeyed after all. Its waiting times start now, and what stood in for it can go back.
            if self.ledger.hold(&id).is_some_and(|hold| !hold.delivery.is_in_doubt()) {
                self.ledger.duties.entry(id).and_modify(|duty| duty.restart(at.now));
                self.review_now(Occasion::Asked);
            }
        }
        let is_gone = |id| {
            at.home.get(id).is_none() && self.observer.away_since(id).is_some_and(|since| at.now.since(since) >= GONE)
        };
        let gone: Vec<_> = self.ledger.holds.keys().filter(|id| is_gone(id)).cloned().collect();
        self.ledger.holds.retain(|id, hold| !(hold.is_released() && gone.contains(id)));
    }

    fn count_energy(&mut self, at: &Situation) {
        let tally = &mut self.tally;
        tally.watt_hours += tally.watts.get() * at.now.since(tally.counted_at).min(LONGEST_STEP).as_secs_f64() / 3600.0;
        tally.counted_at = at.now;
        if self.ledger.claims.event().is_none() || at.now.since(tally.entered_at) >= TALLY_EVERY {
            self.ledger.saved += std::mem::take(&mut tally.watt_hours);
            tally.entered_at = at.now;
        }
    }

    /// After a restart, the unseen part of a window is taken to have been at the cap. So only more is written down.
    fn note_usage(&mut self, now: Time) {
        let is_over = |cap: &super::request::Cap| cap.window.is_some() && self.meter.reading() > Some(cap.watts);
        let is_over = self.ledger.limits().iter().any(|limit| is_over(&limit.cap));
        let noted = self.ledger.usage.as_ref().filter(|usage| usage.reading.is_some());
        if noted.map_or(is_over, |usage| now >= usage.since + USAGE_EVERY) {
            let usage = self.ledger.usage.insert(self.meter.usage.clone());
            usage.read(self.meter.reading().filter(|_| is_over), now);
        }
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
        self.net.due(&self.ledger, &self.coming(at), at)
    }

    pub fn net_set(&mut self, worked: bool, now: Time) {
        self.net.done(worked, now);
    }

    /// The safety net put its loads back at this time.
    pub fn rescued(&mut self, time: Time, at: &Situation) {
        for (id, _) in self.ledger.holds.extract_if(.., |id, hold| needs_net(id, at) && hold.since < time) {
            self.ledger.duties.remove(&id);
        }
        self.ledger.battery.take_if(|forced| forced.sent_at < Some(time));
        self.ledger.later.drop_steps(|own, step| {
            step.left.is_some() && own.made_at < time && step.command.entities().iter().all(|id| nets_return(id, at))
        });
    }

    /// Whether no ledger is being written.
    pub fn is_stored(&self) -> bool {
        self.disk.is_settled()
    }

    /// Whether the last write has worked.
    pub fn can_store(&self) -> bool {
        self.disk.works()
    }

    /// Whether nothing is being written or sent.
    pub fn is_settled(&self) -> bool {
        self.disk.is_settled() && !self.net.is_busy() && self.reconciler.is_settled() && !self.battery.is_sending()
    }

    pub fn deadline(&self, at: &Situation) -> Option<Time> {
        let claims = &self.ledger.claims;
        let limits = self.ledger.limits().first().into_iter().flat_map(|_| self.limiter.deadline(&self.meter, at.now));
        let review = self.review_at().filter(|_| self.stops_at.is_none());
        let own = [
            review.map(|time| time.max(at.now + Duration::from_millis(1))),
            self.runs_out(at),
            self.feedback.deadline(&self.meter),
            self.observer.deadline(),
            self.reconciler.deadline(),
            self.disk.deadline(),
            self.net.deadline(),
            self.quarter_end(),
            claims.scheduled().first().map(|scheduled| scheduled.start),
        ];
        let all = own.into_iter().flatten().chain(claims.ends()).chain(limits).chain(self.day_deadlines(at));
        all.filter(|&time| time > at.now).min()
    }
}
