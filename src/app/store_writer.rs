//! Writes to the store on its own thread, so that a slow SD card never delays a reply.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde_json::Value;

use super::ports::Storage;
use super::{Inbox, now};
use crate::agent::{Input, Record};
use crate::base::units::{Time, minutes};
use crate::decisions::energy::{Experience, Ledger};
use crate::decisions::wishes::WishMemory;

/// History is written in one batch once no job has come for this long.
const GATHER: Duration = Duration::from_millis(200);
const LARGEST_BATCH: usize = 500;
const RETRY: Duration = minutes(1);
const PRUNE_EVERY: Duration = minutes(60);

type Work = Box<dyn FnOnce(&mut dyn Storage) + Send>;

pub enum StoreJob {
    Save(Box<Ledger>),
    Learned(Box<Experience>),
    WishMemory(Box<WishMemory>),
    Record(Record),
    Event(Time, Value),
    /// Any other use of the store. It runs after all earlier history is written.
    Other(Work),
    /// Writes what is pending, and ends the thread.
    Stop,
}

#[derive(Clone)]
pub struct StoreWriter(mpsc::Sender<StoreJob>);

impl StoreWriter {
    /// Queues a job. It is dropped if the thread has ended.
    pub fn queue(&self, job: StoreJob) {
        let _ = self.0.send(job);
    }

    pub fn record(&self, record: Record) {
        self.queue(StoreJob::Record(record));
    }

    /// Runs `work` on the store's thread, and waits for its result.
    pub async fn ask<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut dyn Storage) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (answer, answered) = tokio::sync::oneshot::channel();
        self.queue(StoreJob::Other(Box::new(|store| drop(answer.send(work(store))))));
        answered.await.context("Steward is stopping")?
    }
}

/// Starts the thread. It runs until it gets `StoreJob::Stop`.
pub fn start(mut store: impl Storage + 'static, inbox: Inbox) -> (StoreWriter, std::thread::JoinHandle<()>) {
    let (sender, jobs) = mpsc::channel();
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
        let (mut experience, mut wish_memory) = (None, None);
        loop {
            let idle = if experience.is_some() || wish_memory.is_some() { RETRY } else { PRUNE_EVERY };
            let next = jobs.recv_timeout(if records.is_empty() { idle } else { GATHER });
            let is_quiet = next.is_err();
            let is_last = matches!(next, Ok(StoreJob::Stop) | Err(RecvTimeoutError::Disconnected));
            let is_wanted = is_quiet || is_last || matches!(next, Ok(StoreJob::Other(_)));
            if records.len() >= if is_wanted { 1 } else { LARGEST_BATCH } {
                check(store.record(&std::mem::take(&mut records)));
            }
            match next {
                Ok(StoreJob::Save(ledger)) => inbox.tell_blocking(Input::Saved { worked: check(store.save(&ledger)) }),
                Ok(StoreJob::Learned(new)) => experience = Some(new),
                Ok(StoreJob::WishMemory(new)) => wish_memory = Some(new),
                Ok(StoreJob::Event(started_at, report)) => drop(check(store.record_event(started_at, &report))),
                Ok(StoreJob::Record(record)) => records.push(record),
                Ok(StoreJob::Other(work)) => work(&mut store),
                Ok(StoreJob::Stop) | Err(_) => {}
            }
            experience.take_if(|experience| check(store.save_experience(experience)));
            wish_memory.take_if(|wish_memory| check(store.save_wish_memory(wish_memory)));
            if is_last {
                return;
            }
            if Instant::now() >= prune_at {
                check(store.prune(now()));
                prune_at = Instant::now() + PRUNE_EVERY;
            }
        }
    });
    (StoreWriter(sender), thread)
}
