//! The simulated house on the real clock, as the demo's home.

use std::sync::{Arc, Mutex, MutexGuard};

use async_trait::async_trait;
use tokio::sync::Notify;

use super::house::House;
use crate::agent::{CallError, Dispatch, Input};
use crate::app::ports::HomeConnection;
use crate::app::{Inbox, now};

#[derive(Clone)]
pub struct RealTimeHouse {
    house: Arc<Mutex<House>>,
    /// Where its state changes go.
    inbox: Inbox,
    /// Tells `play` that the house may have an earlier deadline.
    changed: Arc<Notify>,
}

impl RealTimeHouse {
    pub fn new(house: House, inbox: Inbox) -> Self {
        Self { house: Arc::new(Mutex::new(house)), inbox, changed: Arc::default() }
    }

    pub fn lock(&self) -> MutexGuard<'_, House> {
        self.house.lock().expect("the house doesn't panic")
    }

    /// Passes on what came of a change to the house.
    pub async fn report(&self, changes: impl IntoIterator<Item = Input>) {
        for change in changes {
            self.inbox.tell(change).await;
        }
        self.changed.notify_one();
    }

    /// Reports each of the house's own changes when it is due, and never returns.
    pub async fn play(self) {
        loop {
            let changes = self.lock().advance(now());
            for change in changes {
                self.inbox.tell(change).await;
            }
            let deadline = self.lock().deadline();
            match deadline {
                Some(deadline) => drop(tokio::time::timeout(deadline.since(now()), self.changed.notified()).await),
                None => self.changed.notified().await,
            }
        }
    }
}

#[async_trait]
impl HomeConnection for RealTimeHouse {
    async fn send(&self, dispatch: &Dispatch) -> Result<(), CallError> {
        let changes = self.lock().obey(&dispatch.command, now()).map_err(CallError::Refused)?;
        self.report(changes).await;
        Ok(())
    }

    fn is_simulated(&self) -> bool {
        true
    }
}
