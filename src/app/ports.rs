//! What the running service needs from the outside world. Each trait is implemented by an adapter.

use anyhow::Result;
use async_trait::async_trait;
use serde::Deserialize;
use serde_json::Value;

use super::settings::Choices;
use crate::agent::{CallError, Dispatch, Pass, Record, Reply};
use crate::base::units::Time;
use crate::decisions::energy::{Experience, Ledger, Net, Notice};
use crate::decisions::wishes::{Advice, Consultation, WishMemory};

/// How far Home Assistant's Assist is set up to use Steward.
#[derive(Clone, Copy, Debug, Default)]
pub struct Assist {
    pub has_agent: bool,
    pub has_pipeline: bool,
    pub prefers_local: bool,
}

/// The home that commands go to: Home Assistant, or the simulated house. The defaults are those of a home that has
/// nothing but devices.
#[async_trait]
pub trait HomeConnection: Send + Sync {
    async fn send(&self, dispatch: &Dispatch) -> Result<(), CallError>;

    fn is_simulated(&self) -> bool {
        false
    }

    /// Hands a sentence to the built-in agent. `None` if that did not understand it.
    async fn pass(&self, _pass: &Pass) -> Option<Reply> {
        None
    }

    /// Installs the safety net, or removes it if it is empty.
    async fn set_net(&self, _net: &Net) -> Result<()> {
        Ok(())
    }

    /// Shows a notification to the household. With no message, takes the one with this id away.
    async fn notify(&self, _id: &str, _message: Option<String>) {}

    /// Tells the home's automations about an event, and doesn't wait for them.
    fn announce(&self, _notice: Notice, _data: Value) {}

    async fn assist(&self) -> Option<Assist> {
        None
    }

    /// Takes out what Steward has installed. Returns the blueprints that are in use, and therefore stay.
    async fn remove_all(&self) -> Result<Vec<String>> {
        Ok(Vec::new())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum HistoryKind {
    Events,
    Messages,
    /// The messages of which nothing could be done.
    Misses,
    Actions,
}

/// The newest rows with an id below `before`.
#[derive(Clone, Copy, Debug)]
pub struct Page {
    pub before: i64,
    pub size: u32,
}

/// Where everything that outlives a restart is kept. Its methods may block, so only the store's own thread calls them
/// once Steward runs.
pub trait Storage: Send {
    /// A random name that tells this installation's safety net from another Steward's. It may be empty.
    fn installation(&self) -> Result<String>;

    /// What was chosen in the panel.
    fn choices(&self) -> Result<Choices>;

    fn save_choices(&mut self, choices: &Choices) -> Result<()>;

    /// Returns once the ledger would survive a power cut. After an error the next start may find this ledger all the
    /// same, so a caller that takes a change back must save again.
    fn save(&mut self, ledger: &Ledger) -> Result<()>;

    fn save_wish_memory(&mut self, wish_memory: &WishMemory) -> Result<()>;

    fn save_experience(&mut self, experience: &Experience) -> Result<()>;

    /// Adds messages and actions to the history.
    fn record(&mut self, records: &[Record]) -> Result<()>;

    /// Adds an event to the history, or replaces the report of the one that started at this time.
    fn record_event(&mut self, started_at: Time, report: &Value) -> Result<()>;

    fn history(&self, kind: HistoryKind, page: Page) -> Result<Vec<Value>>;

    /// Deletes the history that is too old to keep.
    fn prune(&mut self, now: Time) -> Result<()>;
}

/// The optional language model. Every method gives `None` if there is none, or if it was of no use.
#[async_trait]
pub trait LanguageModel: Send + Sync {
    /// A plan for a wish that Steward has none for.
    async fn advise(&self, consultation: &Consultation) -> Option<Advice>;

    /// The one of our words that another home's word means.
    async fn align(&self, word: &str, ours: &[String]) -> Option<String>;
}
