//! What is on disk for certain. A load is only sent where that copy of the ledger expects it.

use std::time::Duration;

use crate::demand::ledger::Ledger;
use crate::home::{EntityId, Setting};
use crate::units::{Time, seconds};

const RETRY: Duration = seconds(30);

#[derive(Debug, Default)]
pub struct Disk {
    stored: Ledger,
    /// With the number of requests that it includes.
    saving: Option<(Ledger, u64)>,
    requests: u64,
    again_at: Option<Time>,
    /// The ledger before a request whose own ledger is not on disk yet.
    fallback: Option<Ledger>,
}

impl Disk {
    pub fn holding(stored: Ledger) -> Self {
        Self { stored, ..Self::default() }
    }

    /// A request is about to change the ledger, and counts only once that is written.
    pub fn before_request(&mut self, ledger: &Ledger) {
        self.fallback.get_or_insert_with(|| ledger.clone());
        self.requests += 1;
    }

    /// What has been ended since stays ended, whatever the disk does.
    pub fn never_go_back(&mut self) {
        self.fallback = None;
    }

    pub fn expects(&self, id: &EntityId, target: &Setting) -> bool {
        self.fallback.is_none() && self.stored.holds.get(id).is_some_and(|stored| stored.ours.contains(target))
    }

    pub fn works(&self) -> bool {
        self.again_at.is_none()
    }

    pub fn retry_now(&mut self) {
        self.again_at = self.again_at.and(Some(Time::default()));
    }

    pub fn unsaved(&mut self, ledger: &Ledger, now: Time) -> Option<Ledger> {
        let may_try =
            self.saving.is_none() && (self.fallback.is_some() || self.again_at.is_none_or(|again| now >= again));
        (may_try && (self.fallback.is_some() || *ledger != self.stored))
            .then(|| self.saving.insert((ledger.clone(), self.requests)).0.clone())
    }

    /// Returns whether a request had to be taken back.
    pub fn saved(&mut self, worked: bool, ledger: &mut Ledger, now: Time) -> bool {
        let Some((written, requests)) = self.saving.take() else { return false };
        self.again_at = (!worked).then(|| now + RETRY);
        if worked {
            self.fallback.take_if(|_| requests == self.requests);
            self.stored = written;
            return false;
        }
        let Some(earlier) = self.fallback.take() else { return false };
        for (id, hold) in &mut ledger.holds {
            let was = earlier.holds.get(id);
            (hold.for_event, hold.for_limit) =
                was.map(|was| (was.for_event.clone(), was.for_limit.clone())).unwrap_or_default();
        }
        let Ledger { event, scheduled, limits, overrides, mode, .. } = earlier;
        (ledger.event, ledger.scheduled, ledger.limits, ledger.overrides, ledger.mode) =
            (event, scheduled, limits, overrides, mode);
        true
    }

    pub fn is_settled(&self) -> bool {
        self.saving.is_none() && self.fallback.is_none()
    }

    pub fn deadline(&self) -> Option<Time> {
        self.again_at
    }
}
