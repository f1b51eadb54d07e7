//! Tracks which version of the ledger is on disk. A command is sent only once that version records it, so that Steward
//! can undo the command after a crash.

use std::time::Duration;

use super::battery::BatteryMode;
use super::ledger::Ledger;
use crate::base::home::{EntityId, Setting};
use crate::base::units::{Time, seconds};

const RETRY: Duration = seconds(30);

#[derive(Debug, Default)]
pub struct WriteAhead {
    stored: Ledger,
    /// The ledger that is being written, and the number of requests that it includes.
    saving: Option<(Ledger, u64)>,
    requests: u64,
    /// The ledger that could not be written, and when to try it again. A different ledger is tried at once, because the
    /// store reserves space so that a restore or a pause can be saved on a full disk.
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

    /// Call this before a request changes the ledger. The request is rolled back if the write fails.
    pub fn before_request(&mut self, ledger: &Ledger) {
        self.fallback.get_or_insert_with(|| ledger.clone());
        self.requests += 1;
    }

    /// Gives up the rollback, so that a failed write can't revive a claim that has been ended.
    pub fn forbid_rollback(&mut self) {
        self.fallback = None;
    }

    /// Whether the command is recorded on disk, so that it may be sent.
    pub fn expects(&self, id: &EntityId, command: &Setting) -> bool {
        let is_kept = self.saving.as_ref().is_none_or(|(next, _)| is_staged(next, id, command));
        self.fallback.is_none() && self.works() && is_staged(&self.stored, id, command) && is_kept
    }

    /// The same for a mode of the battery.
    pub fn expects_battery(&self, mode: BatteryMode) -> bool {
        self.works() && self.stored.battery.as_ref().is_some_and(|forced| forced.mode == mode)
    }

    /// Whether a command that puts a load back may be sent. It waits for the write, but goes out even if that fails.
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

    /// The ledger, if it should be written now. `saved` must follow.
    pub fn unsaved(&mut self, ledger: &Ledger, now: Time) -> Option<Ledger> {
        let is_new = self
            .failed
            .as_ref()
            .map_or_else(|| *ledger != self.stored, |(failed, again)| ledger != failed || now >= *again);
        (self.saving.is_none() && (self.fallback.is_some() || is_new))
            .then(|| self.saving.insert((ledger.clone(), self.requests)).0.clone())
    }

    /// Takes the result of the write. Returns whether a request had to be rolled back.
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
