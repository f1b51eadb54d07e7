//! The claims: events, limits, runs and following the surplus, and the rules for which of them is in force.

use std::cmp::Reverse;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::identity::Renames;
use super::progress::Progress;
use super::report::{Claim, Report, Standing, Status, Summary};
use super::request::{Cap, ClaimId, Direction, Shift, Which};
use super::run::Run;
use crate::base::home::EntityId;
use crate::base::units::{Time, Watts};

/// The most running events, scheduled events, limits and surpluses, each counted separately.
pub const MOST_CLAIMS: usize = 100;

/// A reduction or an increase that is running.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub id: ClaimId,
    pub shift: Shift,
    pub started_at: Time,
    pub ends_at: Time,
    /// What the home drew before any event.
    pub total_before: Option<Watts>,
    /// The status that was last announced for it.
    pub announced: Option<Status>,
    /// The meter's change, taken once it had shown the latest commands.
    pub measured: Option<Watts>,
    /// It was stored by 0.1.0 without a tag. See `may_inherit`.
    pub inherited: bool,
}

/// An event that starts later.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scheduled {
    pub id: ClaimId,
    pub start: Time,
    pub shift: Shift,
}

impl Scheduled {
    pub fn report(&self) -> Report {
        Report {
            claim: Some(Claim {
                id: self.id,
                tag: self.shift.tag.clone(),
                standing: Standing::Scheduled,
                window: None,
            }),
            requested: self.shift.watts,
            starts_at: Some(self.start),
            ends_at: Some(self.start + self.shift.duration),
            ..Report::new(Status::Met, Summary::Scheduled(self.shift.direction))
        }
    }
}

/// A cap on the meter that has been set and not yet lifted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limit {
    pub id: ClaimId,
    pub cap: Cap,
    pub started_at: Option<Time>,
    pub ends_at: Option<Time>,
    /// A shortfall has been announced, and is not announced again until there has been headroom.
    pub warned: bool,
    pub inherited: bool,
}

/// A request to follow the surplus that has not ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Surplus {
    pub id: ClaimId,
    pub tag: Option<String>,
    pub leave: Watts,
    pub started_at: Time,
    pub ends_at: Option<Time>,
}

/// Whether this tag may take over an `inherited` claim. In 0.1.0 two blueprints sent no tag. They now send their
/// automation's id, and must still replace the claims that they made then.
fn may_inherit(tag: &Option<String>) -> bool {
    tag.as_ref().is_some_and(|tag| tag.starts_with("automation."))
}

impl Event {
    pub fn is_replaced_by(&self, shift: &Shift) -> bool {
        let asks = |shift: &Shift| (shift.direction, shift.watts, shift.duration);
        self.shift.tag == shift.tag || (self.inherited && may_inherit(&shift.tag) && asks(&self.shift) == asks(shift))
    }

    /// Reductions come before increases, the larger before the smaller, and then the older.
    fn rank(&self) -> impl Ord + use<> {
        (self.shift.direction == Direction::Increase, Reverse(self.shift.watts), self.id)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Claims {
    /// By rank. The first is in force.
    events: Vec<Event>,
    /// In the order of their starts.
    scheduled: Vec<Scheduled>,
    /// The tightest first.
    limits: Vec<Limit>,
    pub runs: Vec<Run>,
    /// The one that leaves least first.
    pub surpluses: Vec<Surplus>,
    last_id: ClaimId,
}

impl Claims {
    pub fn new_id(&mut self) -> ClaimId {
        self.last_id += 1;
        self.last_id
    }

    /// The event in force.
    pub fn event(&self) -> Option<&Event> {
        self.events.first()
    }

    pub fn is_reducing(&self) -> bool {
        self.event().is_some_and(|event| event.shift.direction == Direction::Reduce)
    }

    /// The claims without what they have achieved so far, apart from a car being full.
    pub fn terms(&self) -> Self {
        let mut terms = self.clone();
        terms.events.iter_mut().for_each(|event| (event.announced, event.measured) = (None, None));
        terms.limits.iter_mut().for_each(|limit| limit.warned = false);
        for run in &mut terms.runs {
            (run.progress, run.warned) = (Progress::anew(None, run.progress.is_full), false);
        }
        Self { surpluses: Vec::new(), last_id: 0, ..terms }
    }

    /// Whether a restore would end anything.
    pub fn has_running(&self) -> bool {
        !(self.events.is_empty() && self.runs.is_empty() && self.surpluses.is_empty())
    }

    pub fn events(&self) -> &[Event] {
        &self.events
    }

    pub fn events_mut(&mut self) -> &mut [Event] {
        &mut self.events
    }

    pub fn scheduled(&self) -> &[Scheduled] {
        &self.scheduled
    }

    pub fn limits(&self) -> &[Limit] {
        &self.limits
    }

    pub fn limits_mut(&mut self) -> &mut [Limit] {
        &mut self.limits
    }

    pub fn start(&mut self, event: Event) {
        self.events.push(event);
        self.events.sort_by_key(Event::rank);
    }

    pub fn end(&mut self, id: ClaimId) {
        self.events.retain(|event| event.id != id);
    }

    /// Whether the request stays within `MOST_CLAIMS`, or replaces another.
    pub fn has_room_for(&self, shift: &Shift, now: Time) -> bool {
        match shift.start.filter(|&start| start > now) {
            Some(start) => {
                self.scheduled.len() < MOST_CLAIMS
                    || self.scheduled.iter().any(|other| other.start == start && other.shift.tag == shift.tag)
            }
            None => self.events.len() < MOST_CLAIMS || self.events.iter().any(|event| event.is_replaced_by(shift)),
        }
    }

    pub fn schedule(&mut self, start: Time, shift: Shift) -> Scheduled {
        self.scheduled.retain(|other| other.start != start || other.shift.tag != shift.tag);
        let new = Scheduled { id: self.new_id(), start, shift };
        self.scheduled.push(new.clone());
        self.scheduled.sort_by_key(|scheduled| scheduled.start);
        new
    }

    pub fn unschedule(&mut self, which: &Which) -> usize {
        self.scheduled.extract_if(.., |own| which.picks(own.id, &own.shift.tag, Some(own.start))).count()
    }

    /// Drops the scheduled events whose time is over, and takes out those that are due if they `may_start`.
    pub fn take_due(&mut self, may_start: bool, now: Time) -> Vec<Scheduled> {
        self.scheduled.retain(|own| now < own.start + own.shift.duration);
        self.scheduled.extract_if(.., |own| may_start && own.start <= now).collect()
    }

    pub fn has_room_for_limit(&self, cap: &Cap) -> bool {
        self.limits.len() < MOST_CLAIMS || self.limits.iter().any(|limit| limit.cap.tag == cap.tag)
    }

    /// Sets a limit in place of the one with its tag.
    pub fn set_limit(&mut self, cap: Cap, now: Time) -> ClaimId {
        let replaced = self.take_limits(&cap.tag, |limit| limit.cap.tag == cap.tag);
        let warned = replaced.iter().any(|limit| limit.warned && limit.cap.watts == cap.watts);
        let (id, ends_at) = (self.new_id(), cap.duration.map(|duration| now + duration));
        self.limits.push(Limit { id, cap, started_at: Some(now), ends_at, warned, inherited: false });
        self.limits.sort_by_key(|limit| (limit.cap.watts, limit.id));
        id
    }

    /// Raises each cap that follows the peak to the month's peak for its window, and lowers it in a new month.
    pub fn follow_peak(&mut self, peak: impl Fn(Duration) -> Option<Watts>) {
        for Limit { cap, .. } in &mut self.limits {
            if let Some((asked, window)) = cap.follows_peak_from.zip(cap.window) {
                cap.watts = asked.max(peak(window).unwrap_or_default());
            }
        }
        self.limits.sort_by_key(|limit| (limit.cap.watts, limit.id));
    }

    pub fn has_room_for_surplus(&self, tag: &Option<String>) -> bool {
        self.surpluses.len() < MOST_CLAIMS || self.surpluses.iter().any(|own| own.tag == *tag)
    }

    pub fn lift(&mut self, which: &Which) -> Vec<Limit> {
        self.take_limits(&which.tag, |limit| which.picks(limit.id, &limit.cap.tag, None))
    }

    pub fn lift_expired(&mut self, now: Time) -> Vec<Limit> {
        self.take_limits(&None, |limit| limit.ends_at.is_some_and(|end| now >= end))
    }

    /// Removes the limits that are picked. If none is, an automation's tag removes the inherited ones instead.
    fn take_limits(&mut self, tag: &Option<String>, picks: impl Fn(&Limit) -> bool) -> Vec<Limit> {
        let inherits = may_inherit(tag) && !self.limits.iter().any(&picks);
        self.limits.extract_if(.., |limit| picks(limit) || (inherits && limit.inherited)).collect()
    }

    /// When each running claim ends.
    pub fn ends(&self) -> impl Iterator<Item = Time> {
        let fixed = self.events.iter().map(|event| event.ends_at).chain(self.runs.iter().map(|run| run.by));
        fixed
            .chain(self.limits.iter().flat_map(|own| own.ends_at))
            .chain(self.surpluses.iter().flat_map(|own| own.ends_at))
    }

    /// A run's deadline is a time on the clock, and stays.
    pub fn rewind(&mut self, span: Duration, now: Time) {
        for run in &mut self.runs {
            run.rewind(span, now);
        }
        let surpluses = self.surpluses.iter_mut().flat_map(|own| own.ends_at.iter_mut().chain([&mut own.started_at]));
        let events = self.events.iter_mut().flat_map(|event| [&mut event.started_at, &mut event.ends_at]);
        let limits = self.limits.iter_mut().flat_map(|limit| limit.started_at.iter_mut().chain(&mut limit.ends_at));
        events.chain(limits).chain(surpluses).for_each(|time| time.rewind(span));
    }

    /// The entities that some claim runs, or spares by their id.
    pub fn named(&self) -> impl Iterator<Item = &EntityId> {
        let shifts = self.events.iter().map(|own| &own.shift).chain(self.scheduled.iter().map(|own| &own.shift));
        let spared = shifts.map(|shift| &shift.spare).chain(self.limits.iter().map(|own| &own.cap.spare));
        spared.flat_map(|spare| &spare.entities).chain(self.runs.iter().map(|run| &run.load))
    }

    pub fn rename(&mut self, renames: &Renames) {
        let events = self.events.iter_mut().map(|own| &mut own.shift);
        let shifts = events.chain(self.scheduled.iter_mut().map(|own| &mut own.shift));
        let spared = shifts.map(|shift| &mut shift.spare).chain(self.limits.iter_mut().map(|own| &mut own.cap.spare));
        spared
            .flat_map(|spare| &mut spare.entities)
            .chain(self.runs.iter_mut().map(|run| &mut run.load))
            .for_each(|id| renames.apply(id));
    }
}
