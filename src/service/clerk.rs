//! Writes to the store on a thread of its own, so that a slow card holds up no sentence.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde_json::Value;

use super::{Inbox, now};
use crate::agent::{Input, Record};
use crate::demand::{Experience, Ledger};
use crate::goals::Wisdom;
use crate::store::Store;
use crate::units::{Time, minutes};

/// History is gathered for this long, to write it in one go.
const GATHER: Duration = Duration::from_millis(200);
const LARGEST_BATCH: usize = 500;
const RETRY: Duration = minutes(1);
const PRUNE_EVERY: Duration = minutes(60);

pub enum Chore {
    Save(Box<Ledger>),
    Learned(Box<Experience>),
    Wisdom(Box<Wisdom>),
    Record(Record),
    Event(Time, Value),
    /// Done once all history before it is written.
    Other(Box<dyn FnOnce(&mut Store) + Send>),
    Leave,
}

#[derive(Clone)]
pub struct Clerk(mpsc::Sender<Chore>);

impl Clerk {
    /// A chore is lost only while Steward stops.
    pub fn give(&self, chore: Chore) {
        let _ = self.0.send(chore);
    }

    pub async fn ask<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Store) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (answer, answered) = tokio::sync::oneshot::channel();
        self.give(Chore::Other(Box::new(|store| drop(answer.send(work(store))))));
        answered.await.context("Steward is stopping")?
    }
}

/// The thread ends, with everything written, at `Chore::Leave`.
pub fn hire(mut store: Store, inbox: Inbox) -> (Clerk, std::thread::JoinHandle<()>) {
    let (sender, chores) = mpsc::channel();
    let thread = std::thread::spawn(move || {
        let (mut records, mut prune_at, mut was_failing) = (Vec::new(), Instant::now(), false);
        let mut check = |result: Result<()>| {
            if let Err(error) = &result
                && !was_failing
            {
                tracing::error!("cannot write to the database: {error:#}");
            }
            was_failing = result.is_err();
            result.is_ok()
        };
        // The latest of each, until it is written.
        let (mut experience, mut wisdom) = (None, None);
        loop {
            let idle = if experience.is_some() || wisdom.is_some() { RETRY } else { PRUNE_EVERY };
            let next = chores.recv_timeout(if records.is_empty() { idle } else { GATHER });
            let is_quiet = next.is_err();
            let is_last = matches!(next, Ok(Chore::Leave) | Err(RecvTimeoutError::Disconnected));
            let is_wanted = is_quiet || is_last || matches!(next, Ok(Chore::Other(_)));
            if records.len() >= if is_wanted { 1 } else { LARGEST_BATCH } {
                check(store.record(&std::mem::take(&mut records)));
            }
            match next {
                Ok(Chore::Save(ledger)) => inbox.tell_blocking(Input::Saved { worked: check(store.save(&ledger)) }),
                Ok(Chore::Learned(new)) => experience = Some(new),
                Ok(Chore::Wisdom(new)) => wisdom = Some(new),
                Ok(Chore::Event(started_at, report)) => drop(check(store.record_event(started_at, &report))),
                Ok(Chore::Record(record)) => records.push(record),
                Ok(Chore::Other(work)) => work(&mut store),
                Ok(Chore::Leave) | Err(_) => {}
            }
            experience.take_if(|experience| check(store.save_experience(experience)));
            wisdom.take_if(|wisdom| check(store.save_wisdom(wisdom)));
            if is_last {
                return;
            }
            if Instant::now() >= prune_at {
                check(store.prune(now()));
                prune_at = Instant::now() + PRUNE_EVERY;
            }
        }
    });
    (Clerk(sender), thread)
}
