//! What the adapters of a running Steward share.

use std::sync::Arc;

use anyhow::Result;
use tokio::sync::{Mutex, watch};

use super::Inbox;
use super::ports::{HomeConnection, LanguageModel};
use super::store_writer::StoreWriter;
use crate::agent::Input;
use crate::app::settings::{Choices, Settings};

/// The state of Steward's connections, for the checklist and `/ready`.
#[derive(Clone, Default)]
pub struct Status {
    /// `None` while Home Assistant is not connected.
    pub home: Option<Arc<dyn HomeConnection>>,
    /// The home is loaded, and the actions can be called.
    pub ready: bool,
    /// Why Steward is not ready.
    pub fault: String,
    /// Whether the broker answers, if there is one.
    pub broker: Option<bool>,
    /// Why the safety net could not be set, the last time that one was needed.
    pub net_fault: Option<String>,
    /// Another Steward answers the same Home Assistant.
    pub has_rival: bool,
}

pub struct Shared {
    pub settings: Settings,
    pub installation: String,
    pub inbox: Inbox,
    pub store_writer: StoreWriter,
    pub model: Box<dyn LanguageModel>,
    pub status: watch::Sender<Status>,
    /// What was chosen in the panel, as last saved.
    pub choices: watch::Sender<Choices>,
    /// Signalled when the ledger or the wish memory changes.
    pub changes: watch::Sender<()>,
    choosing: Mutex<()>,
}

impl Shared {
    pub fn new(
        settings: Settings,
        installation: String,
        inbox: Inbox,
        store_writer: StoreWriter,
        model: Box<dyn LanguageModel>,
        choices: Choices,
    ) -> Arc<Self> {
        let (status, changes, choosing) = Default::default();
        Arc::new(Self {
            settings,
            installation,
            inbox,
            store_writer,
            model,
            status,
            choices: watch::Sender::new(choices),
            changes,
            choosing,
        })
    }

    pub fn status(&self) -> Status {
        self.status.borrow().clone()
    }

    /// Whether the user has prepared Steward for uninstalling.
    pub fn is_retired(&self) -> bool {
        self.choices.borrow().retired
    }

    /// Saves a change to the panel's choices, and then applies it to the core.
    pub async fn choose(&self, change: impl FnOnce(&mut Choices)) -> Result<()> {
        let _one_at_a_time = self.choosing.lock().await;
        let mut choices = self.choices.borrow().clone();
        change(&mut choices);
        let choices = self.store_writer.ask(move |store| store.save_choices(&choices).map(|()| choices)).await?;
        self.inbox.tell(Input::Rules(Box::new(choices.under(self.settings.household().rules)))).await;
        if choices.taught != self.choices.borrow().taught {
            self.inbox.tell(Input::Taught(choices.taught.clone())).await;
        }
        self.choices.send_replace(choices);
        Ok(())
    }
}
