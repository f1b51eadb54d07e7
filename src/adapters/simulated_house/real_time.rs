//! The simulated house on the real clock, as the demo's home.

use std::sync::{Arc, Mutex, MutexGuard};

use async_trait::async_trait;

use super::house::House;
use crate::agent::{CallError, Dispatch};
use crate::app::ports::HomeConnection;
use crate::app::{Inbox, now};

#[derive(Clone)]
pub struct RealTimeHouse {
    pub house: Arc<Mutex<House>>,
    /// Where its state changes go.
    pub inbox: Inbox,
}

impl RealTimeHouse {
    fn lock(&self) -> MutexGuard<'_, House> {
        self.house.lock().expect("the house doesn't panic")
    }

    /// Waits for the house's delayed changes, and reports each when it is due.
    async fn play_out(self) {
        while let Some(deadline) = { self.lock().deadline() } {
            tokio::time::sleep(deadline.since(now())).await;
            let changes = self.lock().advance(now());
            for change in changes {
                self.inbox.tell(change).await;
            }
        }
    }
}

#[async_trait]
impl HomeConnection for RealTimeHouse {
    async fn send(&self, dispatch: &Dispatch) -> Result<(), CallError> {
        let changes = self.lock().obey(&dispatch.command, now()).map_err(CallError::Refused)?;
        for change in changes {
            self.inbox.tell(change).await;
        }
        tokio::spawn(self.clone().play_out());
        Ok(())
    }

    fn is_simulated(&self) -> bool {
        true
    }
}
