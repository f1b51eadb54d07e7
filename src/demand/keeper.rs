//! Keeps the home in line with the ledger.
//!
//! The ledger says where each held load should be. `advance` compares that with what is confirmed and gives the
//! commands that are due, so starting, ending, retrying and recovering from a crash are one mechanism.

use std::collections::BTreeMap;
use std::time::Duration;

use super::Situation;
use super::event::step;
use super::ledger::{Excuse, Ledger};
use super::levels::Ladder;
use super::report::{Gist, Report, Status, Step};
use super::request::{Direction, Shift};
use crate::home::{EntityId, Setting};
use crate::units::{Time, minutes, seconds};

const FIRST_RETRY: Duration = seconds(2);
const SLOWEST_RETRY: Duration = minutes(5);
/// A command that failed may still take effect for this long.
const DOUBT: Duration = minutes(1);
const SAVE_RETRY: Duration = seconds(30);

/// A command that is due.
#[derive(Clone, Debug, PartialEq)]
pub struct Move {
    pub entity: EntityId,
    pub setting: Setting,
    /// `None` for a return to the state before, which needs no permission.
    pub direction: Option<Direction>,
}

/// How sending to one held load is going.
#[derive(Clone, Debug, Default)]
struct Progress {
    in_flight: bool,
    failures: u32,
    failed_at: Option<Time>,
}

impl Progress {
    fn retry_at(&self) -> Option<Time> {
        let wait = FIRST_RETRY.saturating_mul(1 << self.failures.saturating_sub(1).min(16));
        Some(self.failed_at? + wait.min(SLOWEST_RETRY))
    }
}

#[derive(Debug, Default)]
pub struct Keeper {
    pub ledger: Ledger,
    /// What is on disk for certain. A load is only sent where this copy expects it.
    stored: Ledger,
    saving: Option<Ledger>,
    save_again_at: Option<Time>,
    /// The ledger before a request whose own ledger is not on disk yet.
    fallback: Option<Ledger>,
    progress: BTreeMap<EntityId, Progress>,
    must_plan: bool,
}

impl Keeper {
    pub fn new(ledger: Ledger) -> Self {
        Self { stored: ledger.clone(), ledger, ..Self::default() }
    }

    pub fn start(&mut self, shift: Shift, at: &Situation) {
        self.fallback.get_or_insert_with(|| self.ledger.clone());
        let event = self.ledger.event_for(shift, at);
        let plan = self.ledger.plan(&event, at);
        self.ledger.event = Some(event);
        self.ledger.adopt(&plan);
    }

    /// Ends the event. Returns the steps that put its loads back.
    pub fn restore(&mut self, at: &Situation) -> Vec<Step> {
        (self.ledger.event, self.fallback) = (None, None);
        self.ledger.release();
        for progress in self.progress.values_mut() {
            progress.failures = 0;
        }
        let back = |(id, hold)| {
            let entity = at.home.reachable(id)?;
            Some(step(entity, hold, &entity.state.setting, &hold.before)).filter(|step| step.from != step.to)
        };
        self.ledger.holds.iter().filter_map(back).collect()
    }

    /// How a restore that set out to make these steps stands.
    pub fn restored(&self, mut steps: Vec<Step>, at: &Situation) -> Report {
        let is_back = |id, before| at.home.reachable(id).is_some_and(|entity| entity.state.setting.fulfils(before));
        let away = self.ledger.holds.iter().filter(|(id, hold)| hold.is_released() && !is_back(id, &hold.before));
        let failed: Vec<_> = away.map(|(id, _)| (id.clone(), at.home.name_of(id).to_owned())).collect();
        steps.retain(|step| failed.iter().all(|(id, _)| *id != step.entity));
        Report { steps, status: Status::of(failed.is_empty()), failed, ..Report::new(Status::Met, Gist::Restored) }
    }

    /// A resident or an automation has set this load. It is theirs now, and is not put back.
    pub fn taken(&mut self, id: &EntityId) {
        if self.ledger.holds.remove(id).is_some() {
            self.progress.remove(id);
            self.excuse(id, Excuse::Taken);
        }
    }

    fn excuse(&mut self, id: &EntityId, excuse: Excuse) {
        if let Some(event) = &mut self.ledger.event {
            event.excused.insert(id.clone(), excuse);
            self.must_plan = true;
        }
    }

    /// Takes the outcome of a move.
    pub fn moved(&mut self, id: &EntityId, sent: &Setting, worked: bool, at: &Situation) {
        let progress = self.progress.entry(id.clone()).or_default();
        progress.in_flight = false;
        let Some(hold) = self.ledger.holds.get_mut(id) else { return };
        let state = at.home.reachable(id).map(|entity| Ladder::of(entity).snapshot(&entity.state.setting));
        if worked {
            *progress = Progress::default();
            hold.landed = state.filter(|state| !state.fulfils(sent));
            hold.ours = vec![sent.clone()];
            return;
        }
        (progress.failures, progress.failed_at) = (progress.failures + 1, Some(at.now));
        if hold.for_event.as_ref() == Some(sent) {
            self.excuse(id, Excuse::Failed);
        }
    }

    /// Brings the ledger up to date, and gives the commands that are due.
    pub fn advance(&mut self, at: &Situation) -> Vec<Move> {
        if self.ledger.event.as_ref().is_some_and(|event| at.now >= event.ends_at) {
            self.restore(at);
        }
        self.notice_residents(at);
        if std::mem::take(&mut self.must_plan)
            && let Some(event) = &self.ledger.event
        {
            let plan = self.ledger.plan(event, at);
            self.ledger.adopt(&plan);
        }
        let moves = self.due(at);
        let in_flight = |id: &EntityId| self.progress.get(id).is_some_and(|progress| progress.in_flight);
        let done: Vec<_> = (self.ledger.holds.iter())
            .filter(|(id, hold)| hold.is_released() && hold.has_arrived() && !in_flight(id))
            .map(|(id, _)| id.clone())
            .collect();
        for id in done {
            self.ledger.holds.remove(&id);
        }
        self.progress.retain(|id, progress| progress.in_flight || self.ledger.holds.contains_key(id));
        moves
    }

    fn notice_residents(&mut self, at: &Situation) {
        let taken = self.ledger.holds.iter().filter(|(id, hold)| {
            let in_flight = self.progress.get(*id).is_some_and(|progress| progress.in_flight);
            !in_flight && at.home.reachable(id).is_some_and(|entity| !hold.explains(&entity.state.setting))
        });
        for id in taken.map(|(id, _)| id.clone()).collect::<Vec<_>>() {
            self.taken(&id);
        }
    }

    fn due(&mut self, at: &Situation) -> Vec<Move> {
        let direction = self.ledger.event.as_ref().map(|event| event.shift.direction);
        let mut moves = Vec::new();
        for (id, hold) in self.ledger.holds.iter_mut().filter(|(_, hold)| !hold.has_arrived()) {
            let progress = self.progress.entry(id.clone()).or_default();
            let Some(entity) = at.home.reachable(id).filter(|_| !progress.in_flight) else { continue };
            let target = hold.target().clone();
            if target.beyond(&entity.state.setting) == Setting::default() {
                if progress.failed_at.is_none_or(|failed| at.now >= failed + DOUBT) {
                    (hold.ours, hold.landed) = (vec![target], None);
                }
                continue;
            }
            hold.may_be_at(target.clone());
            let on_disk =
                hold.is_released() || self.stored.holds.get(id).is_some_and(|stored| stored.ours.contains(&target));
            if on_disk && self.fallback.is_none() && progress.retry_at().is_none_or(|retry| at.now >= retry) {
                progress.in_flight = true;
                moves.push(Move {
                    entity: id.clone(),
                    setting: target,
                    direction: direction.filter(|_| !hold.is_released()),
                });
            }
        }
        moves
    }

    /// The ledger, if it should be written now. `saved` must follow.
    pub fn unsaved(&mut self, now: Time) -> Option<Ledger> {
        let asked = self.fallback.is_some();
        let due = asked || (self.ledger != self.stored && self.save_again_at.is_none_or(|again| now >= again));
        (self.saving.is_none() && due).then(|| self.saving.insert(self.ledger.clone()).clone())
    }

    /// Returns whether a request had to be taken back because its ledger could not be written.
    pub fn saved(&mut self, worked: bool, now: Time) -> bool {
        let Some(ledger) = self.saving.take() else { return false };
        self.save_again_at = (!worked).then(|| now + SAVE_RETRY);
        if worked {
            let started = |ledger: &Ledger| ledger.event.as_ref().map(|event| (event.started_at, event.shift.clone()));
            if started(&ledger) == started(&self.ledger) {
                self.fallback = None;
            }
            self.stored = ledger;
            return false;
        }
        let Some(earlier) = self.fallback.take() else { return false };
        self.ledger.event = earlier.event;
        for (id, hold) in &mut self.ledger.holds {
            (hold.for_event, hold.cost) =
                earlier.holds.get(id).map_or((None, 0), |hold| (hold.for_event.clone(), hold.cost));
        }
        true
    }

    pub fn is_at_work(&self) -> bool {
        self.ledger.event.is_some() || !self.ledger.holds.is_empty()
    }

    /// Whether nothing is being written or sent.
    pub fn is_settled(&self) -> bool {
        self.saving.is_none() && self.fallback.is_none() && self.progress.values().all(|progress| !progress.in_flight)
    }

    pub fn deadline(&self, now: Time) -> Option<Time> {
        let retries = self
            .progress
            .values()
            .flat_map(|progress| [progress.retry_at(), progress.failed_at.map(|failed| failed + DOUBT)]);
        let ends_at = self.ledger.event.as_ref().map(|event| event.ends_at);
        retries.chain([ends_at, self.save_again_at]).flatten().filter(|&time| time > now).min()
    }
}
