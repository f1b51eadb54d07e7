//! The state that must survive a crash: the claims, and every load that Steward has changed.
//!
//! This is a stored format. New fields need defaults.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::battery::Forced;
use super::claims::{Claims, Limit, Surplus};
use super::draw::Correction;
use super::duty::{Duty, Occasion};
use super::hold::Hold;
use super::identity::{Identities, Renames};
use super::peak::{Peak, Savings};
use super::progress::LEVEL_DROP;
use super::request::{Direction, Mode};
use super::run::FullCar;
use super::situation::Situation;
use super::track::Track;
use super::window::Usage;
use crate::base::home::{Entity, EntityId, Kind, Setting};
use crate::base::units::{Time, Watts, minutes};
use crate::decisions::later::Later;

/// Re-planning doesn't reverse Steward's own switching sooner than this.
const SETTLE: Duration = minutes(5);
/// A limit has no end to wait for, so it leaves a resident's load, or one that failed, alone for this long.
const TAKEN_FOR: Duration = minutes(60);
const FAILED_FOR: Duration = minutes(10);
/// The surplus leaves a resident's load alone for this long.
const TAKEN_FROM_SURPLUS_FOR: Duration = minutes(4 * 60);

/// Why a load is left alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Excuse {
    /// A resident changed it while Steward held it.
    Taken,
    /// A resident changed it before Steward did.
    Touched,
    /// It refused a command.
    Failed,
}

/// How a run's load has moved since the reduction in force began. The reduction counts that as its own.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pause {
    pub from: f64,
    pub to: f64,
    pub watts: Watts,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Ledger {
    pub claims: Claims,
    /// Loads that events leave alone until the last event has ended.
    pub excused_from_events: BTreeMap<EntityId, Excuse>,
    /// Loads that limits leave alone, and until when.
    pub excused_from_limits: BTreeMap<EntityId, Time>,
    /// The same for the surplus.
    pub excused_from_surplus: BTreeMap<EntityId, Time>,
    pub holds: BTreeMap<EntityId, Hold>,
    pub pauses: BTreeMap<EntityId, Pause>,
    pub full_cars: BTreeMap<EntityId, FullCar>,
    pub battery: Option<Forced>,
    pub duties: BTreeMap<EntityId, Duty>,
    /// How often residents have taken each load back.
    pub overrides: BTreeMap<EntityId, u32>,
    pub corrections: BTreeMap<EntityId, Correction>,
    pub identities: Identities,
    /// The energy used in the running billing windows, as last recorded.
    pub usage: Option<Usage>,
    pub mode: Mode,
    /// The pause interrupted trial mode, which resumes afterwards.
    pub resumes_trial: bool,
    /// A cheaper plan for the event in force may exist.
    pub is_unproven: bool,
    /// What reductions have shed so far, in watt hours.
    pub saved: f64,
    /// What the runs that have ended saved, against starting at once.
    pub saved_money: f64,
    pub savings: Savings,
    pub peak: Peak,
    pub later: Later,
}

impl Ledger {
    /// The load's hold, unless the load is already back as it was.
    pub fn hold(&self, id: &EntityId) -> Option<&Hold> {
        self.holds.get(id).filter(|hold| !hold.is_back())
    }

    /// Every load that is not back.
    pub fn held(&self) -> impl Iterator<Item = (&EntityId, &Hold)> {
        self.holds.iter().filter(|(_, hold)| !hold.is_back())
    }

    /// The limits that apply, the tightest first. There are none during a pause or a trial.
    pub fn limits(&self) -> &[Limit] {
        if self.mode == Mode::Active { self.claims.limits() } else { &[] }
    }

    /// How much less the home draws because of the events. An increase is negative.
    pub fn shed(&self, at: &Situation) -> Watts {
        self.held().map(|(id, hold)| hold.credit(id, at)).chain(self.paused().map(|(_, pause)| pause.watts)).sum()
    }

    /// The request to follow the surplus that is in force. It gives way to a reduction.
    pub fn surplus(&self) -> Option<&Surplus> {
        self.claims.surpluses.first().filter(|_| self.mode == Mode::Active && !self.claims.is_reducing())
    }

    /// A run has moved a load from this level.
    pub(super) fn note_pause(&mut self, id: &EntityId, from: f64) {
        let Some(hold) = self.holds.get(id).filter(|_| self.claims.is_reducing()) else { return };
        let (from, to) = (self.pauses.get(id).map_or(from, |pause| pause.from), hold.run_level());
        self.pauses.insert(id.clone(), Pause { from, to, watts: hold.draw.at(from) - hold.draw.at(to) });
    }

    /// The pauses that have taken effect.
    pub(super) fn paused(&self) -> impl Iterator<Item = (&EntityId, &Pause)> {
        self.pauses.iter().filter(|(id, _)| self.holds.get(*id).is_none_or(Hold::has_arrived))
    }

    /// Lets go of each full car that has been unplugged or driven, or has a new run.
    pub(super) fn release_cars(&mut self, at: &Situation) {
        self.full_cars.retain(|id, car| {
            let has_run = self.claims.runs.iter().any(|run| run.load == *id && run.has_started(at.now));
            !has_run && at.is_connected(id) && at.level_of(id).is_none_or(|level| level > car.level - LEVEL_DROP)
        });
    }

    /// A resident has switched a load. They keep it for the rest of its runs, and for a while from the surplus.
    pub(super) fn leave_to_resident(&mut self, id: &EntityId, now: Time) {
        let runs = self.claims.runs.iter_mut().filter(|run| run.load == *id && run.has_started(now));
        runs.for_each(|run| run.is_taken = true);
        self.full_cars.remove(id);
        self.pauses.remove(id);
        if !self.claims.surpluses.is_empty() {
            self.excused_from_surplus.insert(id.clone(), now + TAKEN_FROM_SURPLUS_FOR);
        }
    }

    /// Whether moving the load this way could take its room past frost or heat.
    pub(super) fn comfort_bars(&self, load: &Entity, from: &Setting, direction: Direction, at: &Situation) -> bool {
        let is_back = |duty: &Duty| duty.off == (direction == Direction::Increase) && !duty.is_past(at.now);
        let (is_just_back, room) = (self.duties.get(&load.id).is_some_and(is_back), load.listing.room.as_ref());
        at.rules.comfort.bars(load, from, direction, is_just_back, at.survey.temperatures(at.home, room))
    }

    /// The load's `max_off`. A run's pauses are bound only by one that the household has set.
    fn longest_off(&self, id: &EntityId, at: &Situation) -> Option<Duration> {
        let (rules, has_run) = (at.rules.of(id), self.claims.runs.iter().any(|run| run.load == *id && !run.is_taken));
        rules.longest_off(Kind::of(id.domain())).filter(|_| !has_run || rules.max_off.is_some())
    }

    /// Makes the running events and limits leave this load alone.
    pub fn excuse(&mut self, id: &EntityId, excuse: Excuse, now: Time) {
        if self.claims.event().is_some() {
            self.excused_from_events.insert(id.clone(), excuse);
        }
        if !self.claims.limits().is_empty() {
            let span = if excuse == Excuse::Failed { FAILED_FOR } else { TAKEN_FOR };
            self.excused_from_limits.insert(id.clone(), now + span);
        }
    }

    /// Whether the load has to run because it has used up its `max_off`.
    pub fn must_run(&self, load: &Entity, at: &Situation) -> bool {
        self.duties.get(&load.id).is_some_and(|duty| {
            let shortest = at.rules.of(&load.id).shortest(true);
            self.longest_off(&load.id, at).is_some_and(|longest| duty.must_run(longest, shortest, at.now))
        })
    }

    /// When a shed load reaches its `max_off`.
    pub fn runs_out(&self, id: &EntityId, at: &Situation) -> Option<Time> {
        self.duties.get(id)?.runs_out(self.longest_off(id, at)?)
    }

    /// Until when a load must stay off (if `off`) or on. `None` if it may be switched now.
    pub(super) fn locked_until(&self, load: &Entity, off: bool, occasion: Occasion, at: &Situation) -> Option<Time> {
        let rules = at.rules.of(&load.id);
        let own = self.duties.get(&load.id).filter(|duty| duty.off == off).map(|duty| duty.at);
        let until = if rules.has_shortest_times() {
            let switch = rules.pause_switch.as_ref().and_then(|id| at.home.get(id)).unwrap_or(load);
            // A restart of Home Assistant renews every entity's time, so Steward's own record counts first.
            let changed = Some(switch.state.changed_at).filter(|&changed| changed <= at.now + minutes(1));
            let since = if self.hold(&load.id).is_some() { own.or(changed) } else { own.max(changed) };
            since.filter(|_| !rules.shortest(off).is_zero())? + rules.shortest(off)
        } else {
            own.filter(|_| occasion == Occasion::Replanning && load.kind != Kind::Light)? + SETTLE
        };
        (until > at.now).then_some(until)
    }

    /// Updates the duty of every held load that has gone off or on.
    pub(super) fn note_switchings(&mut self, at: &Situation) {
        for (id, hold) in &self.holds {
            let Some(load) = at.home.reachable(id) else { continue };
            let level_set = at.level_set(load);
            let (off, was_off) = (hold.counts_as_off(&level_set), hold.is_off(&level_set, &hold.before));
            let last = self.duties.get(id).filter(|duty| duty.at >= hold.since).map_or(was_off, |duty| duty.off);
            let longest = self.longest_off(id, at);
            // A run's pause counts as time off, even for a load that it found off.
            let is_paused = off && hold.for_run.is_some() && longest.is_some() && hold.target_level() < 0.5;
            if off != last || (is_paused && !self.duties.get(id).is_some_and(|duty| duty.shed)) {
                self.duties.entry(id.clone()).or_default().switch(off, is_paused || (off && !was_off), longest, at.now);
            }
        }
    }

    /// Drops the excuses, corrections and duties that have expired.
    pub(super) fn tidy(&mut self, at: &Situation) {
        let has_event = self.claims.event().is_some();
        if !has_event {
            self.excused_from_events.clear();
        }
        self.excused_from_limits.retain(|_, until| at.now < *until && !self.claims.limits().is_empty());
        self.excused_from_surplus
            .retain(|id, until| at.now < *until && at.is_connected(id) && !self.claims.surpluses.is_empty());
        if !self.claims.is_reducing() {
            self.pauses.clear();
        }
        self.corrections.retain(|_, correction| correction.until.is_none_or(|until| at.now < until));
        self.duties.retain(|id, duty| {
            has_event
                || self.holds.contains_key(id)
                || !duty.is_past(at.now)
                || at.now < duty.at + at.rules.of(id).shortest(duty.off)
        });
    }

    /// Drops the running events, the holds and the commands for later, without putting anything back.
    pub fn abandon_events(&mut self) {
        for id in self.claims.events().iter().map(|event| event.id).collect::<Vec<_>>() {
            self.claims.end(id);
        }
        self.holds.clear();
        self.battery = None;
        self.later.pending.clear();
    }

    /// Every entity that it names.
    pub fn named(&self) -> impl Iterator<Item = &EntityId> {
        let excused = self.excused_from_events.keys().chain(self.excused_from_limits.keys());
        let planned = self.excused_from_surplus.keys().chain(self.pauses.keys()).chain(self.full_cars.keys());
        let learned = self.overrides.keys().chain(self.corrections.keys());
        self.holds
            .keys()
            .chain(self.duties.keys())
            .chain(excused)
            .chain(planned)
            .chain(learned)
            .chain(self.claims.named())
            .chain(self.later.named())
    }

    pub fn rename(&mut self, renames: &Renames) {
        self.claims.rename(renames);
        self.later.rename(|id| renames.apply(id));
        renames.rekey(&mut self.excused_from_events);
        renames.rekey(&mut self.excused_from_limits);
        renames.rekey(&mut self.excused_from_surplus);
        renames.rekey(&mut self.pauses);
        renames.rekey(&mut self.full_cars);
        renames.rekey(&mut self.holds);
        renames.rekey(&mut self.duties);
        renames.rekey(&mut self.overrides);
        renames.rekey(&mut self.corrections);
    }

    /// Moves the recorded times back with a clock that was set back, so that nothing lasts longer than it should.
    pub fn rewind(&mut self, span: Duration, now: Time) {
        self.claims.rewind(span, now);
        self.later.rewind(span);
        self.usage = None;
        for hold in self.holds.values_mut() {
            hold.delivery.back_at.iter_mut().for_each(|time| time.rewind(span));
        }
        let holds = self
            .holds
            .values_mut()
            .flat_map(|hold| hold.delivery.tracks_mut().flat_map(Track::times_mut).chain([&mut hold.since]));
        let duties = self.duties.values_mut().map(|duty| &mut duty.at);
        let corrections = self.corrections.values_mut().flat_map(|correction| &mut correction.until);
        let excuses = self.excused_from_limits.values_mut().chain(self.excused_from_surplus.values_mut());
        let battery = self.battery.iter_mut().flat_map(|forced| &mut forced.sent_at);
        let times = holds.chain(duties).chain(corrections).chain(excuses).chain(battery);
        times.for_each(|time| time.rewind(span));
    }

    /// The time of the latest command, switching or start that it records.
    pub fn latest(&self) -> Option<Time> {
        let commands = self
            .holds
            .values()
            .flat_map(|hold| hold.delivery.tracks())
            .filter_map(|track| Some(track.last.as_ref()?.at));
        let loads = self.holds.values().map(|hold| hold.since).chain(self.duties.values().map(|duty| duty.at));
        loads.chain(commands).chain(self.claims.events().iter().map(|event| event.started_at)).max()
    }
}
