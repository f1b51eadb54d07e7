//! What the application needs from the outside world. Each trait is implemented by an adapter.

use std::time::Duration;

use anyhow::{Result, bail};
use async_trait::async_trait;
use serde::Deserialize;
use serde_json::Value;

use super::settings::Choices;
use crate::agent::{CallError, Dispatch, Flows, Pass, Record, Reply};
use crate::base::home::{EntityId, Setting};
use crate::base::units::Time;
use crate::decisions::energy::{Experience, Ledger, Net, Notice};
use crate::decisions::past::Actor;
use crate::decisions::wishes::{Advice, Consultation, WishMemory};

/// How far Home Assistant's Assist is set up to use Steward.
#[derive(Clone, Copy, Debug, Default)]
pub struct Assist {
    pub has_agent: bool,
    pub has_pipeline: bool,
    /// A pipeline tries Home Assistant's own intents before it asks Steward.
    pub prefers_local: bool,
}

/// The home that commands go to: Home Assistant, or the simulated house. The default methods suit a home that has only
/// devices.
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

    /// The entity's recorded states, oldest first. This and the next two fail if nothing is recorded.
    async fn states_since(&self, _id: &EntityId, _since: Time) -> Result<Vec<(Time, Setting)>> {
        bail!("there is no recorder")
    }

    /// Who is behind the entity's change at this time.
    async fn who_changed(&self, _id: &EntityId, _at: Time) -> Result<Option<Actor>> {
        bail!("there is no recorder")
    }

    /// The kWh that came from the grid.
    async fn imported(&self, _from: Time, _to: Time) -> Result<Option<f64>> {
        bail!("there is no recorder")
    }

    /// Installs the safety net, or removes it if it is empty.
    async fn set_net(&self, _net: &Net) -> Result<()> {
        Ok(())
    }

    /// Shows a notification to the household. With no message, dismisses the one with this id.
    async fn notify(&self, _id: &str, _message: Option<String>) {}

    /// Tells the home's automations about an event, and doesn't wait for them.
    fn announce(&self, _notice: Notice, _data: Value) {}

    async fn assist(&self) -> Option<Assist> {
        None
    }

    /// Removes what Steward has installed. Returns the blueprints that stay because they are in use.
    async fn remove_all(&self) -> Result<Vec<String>> {
        Ok(Vec::new())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum HistoryKind {
    Events,
    Messages,
    /// Only the messages that Steward could not carry out.
    Misses,
    /// Those of which some part was not carried out, unless they were dismissed.
    Missed,
    Actions,
}

/// A page of history: the newest `size` rows with an id below `before`.
#[derive(Clone, Copy, Debug)]
pub struct Page {
    pub before: i64,
    pub size: u32,
}

/// Stores everything that outlives a restart. Its methods may block, so once Steward runs, only the `StoreWriter`'s
/// thread calls them.
pub trait Storage: Send {
    /// A random name that tells this installation's safety net from another Steward's. It may be empty.
    fn installation(&self) -> Result<String>;

    /// What was chosen in the panel.
    fn choices(&self) -> Result<Choices>;

    fn save_choices(&mut self, choices: &Choices) -> Result<()>;

    /// Returns once the ledger would survive a power cut. Even after an error the next start may find this ledger, so a
    /// caller that undoes its change must save again.
    fn save(&mut self, ledger: &Ledger) -> Result<()>;

    fn save_wish_memory(&mut self, wish_memory: &WishMemory) -> Result<()>;

    fn save_experience(&mut self, experience: &Experience) -> Result<()>;

    /// Adds messages and actions to the history.
    fn record(&mut self, records: &[Record]) -> Result<()>;

    /// Adds an event to the history, or replaces the report of the one that started at this time.
    fn record_event(&mut self, started_at: Time, report: &Value) -> Result<()>;

    fn history(&self, kind: HistoryKind, page: Page) -> Result<Vec<Value>>;

    /// Takes the message off the missed ones, with all that have its text. Returns whether it was one.
    fn dismiss(&mut self, id: i64) -> Result<bool>;

    /// The home's power between two times, as a mean for each `step` that has any.
    fn power(&self, from: Time, until: Time, step: Duration) -> Result<Vec<(Time, Flows)>>;

    /// The cause of each command to the entity that ended between two times and was not refused, with its setting.
    fn commands(&self, id: &EntityId, from: Time, to: Time) -> Result<Vec<(String, Option<Setting>)>>;

    /// Deletes the history that is too old to keep.
    fn prune(&mut self, now: Time) -> Result<()>;
}

/// The optional language model. Each method returns `None` if no model is set up, or it gave no usable answer.
#[async_trait]
pub trait LanguageModel: Send + Sync {
    /// Suggests a plan for a wish that Steward can't plan itself.
    async fn advise(&self, consultation: &Consultation) -> Option<Advice>;

    /// Finds the word in `ours` that means the same as another home's `word`.
    async fn align(&self, word: &str, ours: &[String]) -> Option<String>;
}
