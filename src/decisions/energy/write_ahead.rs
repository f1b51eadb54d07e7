//! What is on disk for certain. A load is only sent where that copy of the ledger expects it.

use std::time::Duration;

use super::ledger::Ledger;
use crate::base::home::{EntityId, Setting};
use crate::base::units::{Time, seconds};

const RETRY: Duration = seconds(30);

#[derive(Debug, Default)]
pub struct WriteAhead {
    stored: Ledger,
    /// With the number of requests that it includes.
    saving: Option<(Ledger, u64)>,
    requests: u64,
    /// The ledger that could not be written, and when to try it again. Any other is offered at once,
    /// since the store keeps a reserve in which a restore or a pause outlives a full disk.
    failed: Option<(Ledger, Time)>,
    /// The ledger before a request whose own ledger is not on disk yet.
    fallback: Option<Ledger>,
}

fn is_staged(ledger: &Ledger, id: &EntityId, command: &Setting) -> bool {
    ledger.holds.get(id).is_some_and(|hold| hold.delivery.is_staged(command))
}

impl WriteAhead {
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

    pub fn expects(&self, id: &EntityId, command: &Setting) -> bool {
        let is_kept = self.saving.as_ref().is_none_or(|(next, _)| is_staged(next, id, command));
        self.fallback.is_none() && self.works() && is_staged(&self.stored, id, command) && is_kept
    }

    /// Whether a return may go out. It is offered to the disk first too, and goes out even if that fails.
    pub fn allows_return(&self, id: &EntityId, command: &Setting) -> bool {
        self.expects(id, command)
            || (self.fallback.is_none()
                && self.failed.as_ref().is_some_and(|(failed, _)| is_staged(failed, id, command)))
    }

    pub fn works(&self) -> bool {
        self.failed.is_none()
    }

    pub fn retry_now(&mut self) {
        self.failed.iter_mut().for_each(|(_, again)| *again = Time::default());
    }

    pub fn unsaved(&mut self, ledger: &Ledger, now: Time) -> Option<Ledger> {
        let is_new = self
            .failed
            .as_ref()
            .map_or_else(|| *ledger != self.stored, |(failed, again)| ledger != failed || now >= *again);
        (self.saving.is_none() && (self.fallback.is_some() || is_new))
            .then(|| self.saving.insert((ledger.clone(), self.requests)).0.clone())
    }

    /// Returns whether a request had to be taken back.
    pub fn saved(&mut self, worked: bool, ledger: &mut Ledger, now: Time) -> bool {
        let Some((written, requests)) = self.saving.take() else { return false };
        if worked {
            self.fallback.take_if(|_| requests == self.requests);
            (self.stored, self.failed) = (written, None);
            return false;
        }
        self.failed = Some((written, now + RETRY));
        let Some(earlier) = self.fallback.take() else { return false };
        for (id, hold) in &mut ledger.holds {
            let was = earlier.holds.get(id);
            (hold.for_event, hold.for_limit) =
                was.map(|was| (was.for_event.clone(), was.for_limit.clone())).unwrap_or_default();
        }
        let Ledger { claims, overrides, mode, resumes_trial, .. } = earlier;
        (ledger.claims, ledger.overrides, ledger.mode, ledger.resumes_trial) = (claims, overrides, mode, resumes_trial);
        true
    }

    pub fn is_settled(&self) -> bool {
        self.saving.is_none() && self.fallback.is_none()
    }

    pub fn deadline(&self) -> Option<Time> {
        self.failed.as_ref().map(|(_, again)| *again)
    }
}
