//! The home that commands go to: Home Assistant, or the simulated house.

use std::sync::{Arc, Mutex, MutexGuard};

use anyhow::{Result, bail};

use super::{Inbox, now};
use crate::agent::{CallError, Dispatch, Input, Pass};
use crate::demand::Net;
use crate::hass::Link;
use crate::simulation::House;

#[derive(Clone, Default)]
pub enum Backend {
    #[default]
    Away,
    Real(Link),
    Simulated(Arc<Mutex<House>>),
}

impl Backend {
    pub fn link(&self) -> Option<&Link> {
        match self {
            Self::Real(link) => Some(link),
            _ => None,
        }
    }

    pub async fn send(self, dispatch: Box<Dispatch>, inbox: Inbox) -> Input {
        let result = match self {
            Self::Away => Err(CallError::Refused("not connected".into())),
            Self::Real(link) => link.send(&dispatch).await,
            Self::Simulated(house) => {
                let changes = lock(&house).obey(&dispatch.command, now());
                let result = changes.as_ref().map(drop).map_err(|why| CallError::Refused(why.clone()));
                for change in changes.unwrap_or_default() {
                    inbox.tell(change).await;
                }
                tokio::spawn(play_out(house, inbox));
                result
            }
        };
        if let Err(CallError::Refused(error) | CallError::Unsure(error)) = &result {
            tracing::warn!("a command to {} failed: {error}", dispatch.command);
        }
        Input::Sent { id: dispatch.id, result }
    }

    pub async fn pass(self, pass: Pass) -> Input {
        let reply = if let Self::Real(link) = self { link.pass(&pass).await } else { None };
        Input::Passed { ticket: pass.ticket, reply }
    }

    pub async fn set_net(self, net: Net) -> Result<()> {
        match self {
            Self::Away => bail!("Steward is not connected"),
            Self::Real(link) => link.set_net(&net).await,
            Self::Simulated(_) => Ok(()),
        }
    }
}

fn lock(house: &Mutex<House>) -> MutexGuard<'_, House> {
    house.lock().expect("the house doesn't panic")
}

/// Lets the simulated house's slow devices finish.
async fn play_out(house: Arc<Mutex<House>>, inbox: Inbox) {
    while let Some(deadline) = { lock(&house).deadline() } {
        tokio::time::sleep(deadline.since(now())).await;
        let changes = lock(&house).advance(now());
        for change in changes {
            inbox.tell(change).await;
        }
    }
}
