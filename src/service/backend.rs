//! The home that commands go to: Home Assistant, or the simulated house.

use std::sync::{Arc, Mutex};

use super::{Inbox, now};
use crate::agent::{Dispatch, Input, Pass};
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
            Self::Away => Err("not connected".into()),
            Self::Real(link) => link.send(&dispatch).await,
            Self::Simulated(house) => {
                let changes = house.lock().expect("the house doesn't panic").obey(&dispatch.command, now());
                let result = changes.as_ref().map(drop).map_err(String::clone);
                for change in changes.unwrap_or_default() {
                    inbox.tell(change).await;
                }
                result
            }
        };
        if let Err(error) = &result {
            tracing::warn!("a command to {} failed: {error}", dispatch.command);
        }
        Input::Sent { id: dispatch.id, result }
    }

    pub async fn pass(self, pass: Pass) -> Input {
        let reply = if let Self::Real(link) = self { link.pass(&pass).await } else { None };
        Input::Passed { ticket: pass.ticket, reply }
    }

    pub async fn set_net(self, net: Net) -> Input {
        let worked = match self {
            Self::Away => false,
            Self::Real(link) => link.set_net(&net).await,
            Self::Simulated(_) => true,
        };
        Input::NetSet { worked }
    }
}
