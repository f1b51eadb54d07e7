//! Writes to the store on a thread of its own, so that a slow card holds up no sentence.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::{Inbox, now};
use crate::agent::{Input, Record};
use crate::demand::{Experience, Ledger};
use crate::store::Store;
use crate::units::minutes;

/// History is gathered for this long, to write it in one go.
const GATHER: Duration = Duration::from_millis(200);
const LARGEST_BATCH: usize = 500;
const PRUNE_EVERY: Duration = minutes(60);

pub enum Chore {
    Save(Box<Ledger>),
    Learned(Box<Experience>),
    Record(Record),
}

/// The thread ends, with everything written, once the sender is dropped.
pub fn hire(mut store: Store, inbox: Inbox) -> (mpsc::Sender<Chore>, std::thread::JoinHandle<()>) {
    let (sender, chores) = mpsc::channel();
    let thread = std::thread::spawn(move || {
        let (mut records, mut prune_at, mut was_failing) = (Vec::new(), Instant::now(), false);
        let mut check = |result: anyhow::Result<()>| {
            if let Err(error) = &result
                && !was_failing
            {
                tracing::error!("cannot write to the database: {error:#}");
            }
            was_failing = result.is_err();
            result.is_ok()
        };
        loop {
            let next = chores.recv_timeout(if records.is_empty() { PRUNE_EVERY } else { GATHER });
            let (is_quiet, is_last) = (next.is_err(), matches!(next, Err(RecvTimeoutError::Disconnected)));
            match next {
                Ok(Chore::Save(ledger)) => inbox.tell_blocking(Input::Saved { worked: check(store.save(&ledger)) }),
                Ok(Chore::Learned(experience)) => drop(check(store.save_experience(&experience))),
                Ok(Chore::Record(record)) => records.push(record),
                Err(_) => {}
            }
            if records.len() >= if is_quiet { 1 } else { LARGEST_BATCH } {
                check(store.record(&std::mem::take(&mut records)));
            }
            if is_last {
                return;
            }
            if is_quiet && Instant::now() >= prune_at {
                check(store.prune(now()));
                prune_at = Instant::now() + PRUNE_EVERY;
            }
        }
    });
    (sender, thread)
}
