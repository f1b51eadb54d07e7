//! The state that must survive a crash: the claims, and every load that Steward has changed.
//!
//! This is a stored format. New fields need defaults.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::claims::{Claims, Limit};
use super::draw::Correction;
use super::duty::{Duty, Occasion};
use super::hold::Hold;
use super::identity::{Identities, Renames};
use super::request::Mode;
use super::situation::Situation;
use super::track::Track;
use super::window::Usage;
use crate::base::home::{Entity, EntityId, Kind};
use crate::base::units::{Time, Watts, minutes};

/// Re-planning doesn't reverse Steward's own switching sooner than this.
const SETTLE: Duration = minutes(5);
/// A limit has no end to wait for, so it leaves a resident's load, or one that failed, alone for this long.
const TAKEN_FOR: Duration = minutes(60);
const FAILED_FOR: Duration = minutes(10);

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

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Ledger {
    pub claims: Claims,
    /// Loads that events leave alone until the last event has ended.
    pub excused_from_events: BTreeMap<EntityId, Excuse>,
    /// Loads that limits leave alone, and until when.
    pub excused_from_limits: BTreeMap<EntityId, Time>,
    pub holds: BTreeMap<EntityId, Hold>,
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
        self.held().map(|(id, hold)| hold.credit(id, at)).sum()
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
            let rules = at.rules.of(&load.id);
            rules.longest_off(load.kind).is_some_and(|longest| duty.must_run(longest, rules.shortest(true), at.now))
        })
    }

    /// When a shed load reaches its `max_off`.
    pub fn runs_out(&self, id: &EntityId, at: &Situation) -> Option<Time> {
        self.duties.get(id)?.runs_out(at.rules.of(id).longest_off(Kind::of(id.domain()))?)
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
            if off != last {
                let longest = at.rules.of(id).longest_off(load.kind);
                self.duties.entry(id.clone()).or_default().switch(off, off && !was_off, longest, at.now);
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
        self.corrections.retain(|_, correction| correction.until.is_none_or(|until| at.now < until));
        self.duties.retain(|id, duty| {
            has_event
                || self.holds.contains_key(id)
                || !duty.is_past(at.now)
                || at.now < duty.at + at.rules.of(id).shortest(duty.off)
        });
    }

    /// Drops the running events and the holds, without putting anything back.
    pub fn abandon_events(&mut self) {
        for id in self.claims.events().iter().map(|event| event.id).collect::<Vec<_>>() {
            self.claims.end(id);
        }
        self.holds.clear();
    }

    /// Every entity that it names.
    pub fn named(&self) -> impl Iterator<Item = &EntityId> {
        let excused = self.excused_from_events.keys().chain(self.excused_from_limits.keys());
        let learned = self.overrides.keys().chain(self.corrections.keys());
        self.holds.keys().chain(self.duties.keys()).chain(excused).chain(learned).chain(self.claims.spared())
    }

    pub fn rename(&mut self, renames: &Renames) {
        self.claims.rename(renames);
        renames.rekey(&mut self.excused_from_events);
        renames.rekey(&mut self.excused_from_limits);
        renames.rekey(&mut self.holds);
        renames.rekey(&mut self.duties);
        renames.rekey(&mut self.overrides);
        renames.rekey(&mut self.corrections);
    }

    /// Moves the recorded times back with a clock that was set back, so that nothing lasts longer than it should.
    pub fn rewind(&mut self, span: Duration) {
        self.claims.rewind(span);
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
        let times = holds.chain(duties).chain(corrections).chain(self.excused_from_limits.values_mut());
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
