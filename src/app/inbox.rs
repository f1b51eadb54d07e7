//! The queue through which every adapter reaches the core.

use std::sync::Arc;

use serde_json::Value;
use tokio::sync::{mpsc, oneshot};

use super::ports::HomeConnection;
use crate::agent::{Agent, Input, Reply, Utterance};
use crate::base::home::{EntityId, Setting};
use crate::base::units::Time;
use crate::decisions::energy::{Refusal, Request};

/// The inbox's capacity. When it is full the adapters wait, so a flood of messages can't use up memory.
const CAPACITY: usize = 256;

/// A change in the connection to the home. It updates `Status`, and doesn't reach the core.
pub enum ConnectionEvent {
    Connected(Arc<dyn HomeConnection>),
    /// Whether the actions can be called.
    Installed(bool),
    /// Why Steward is not connected, or has no actions.
    Fault(String),
    /// Whether another Steward answers the same Home Assistant.
    Rival(bool),
}

/// What adapters send to the driver. Each has a method on `Inbox`.
pub enum Message {
    Input(Input),
    ConnectionEvent(ConnectionEvent),
    /// With the language of the answer, if that is not the home's.
    Demand(Result<Request, Refusal>, Option<String>, oneshot::Sender<Value>),
    Say(Utterance, oneshot::Sender<Reply>),
    Act(EntityId, Setting, oneshot::Sender<Reply>),
    Look(Look),
}

type Look = Box<dyn FnOnce(&Agent, Time) + Send>;

#[derive(Clone)]
pub struct Inbox(mpsc::Sender<Message>);

impl Inbox {
    pub fn new() -> (Self, mpsc::Receiver<Message>) {
        let (sender, messages) = mpsc::channel(CAPACITY);
        (Self(sender), messages)
    }

    /// The message is dropped if the core has stopped.
    async fn post(&self, message: Message) {
        let _ = self.0.send(message).await;
    }

    pub async fn tell(&self, input: Input) {
        self.post(Message::Input(input)).await;
    }

    /// Like `tell`, for a thread outside the async runtime.
    pub fn tell_blocking(&self, input: Input) {
        let _ = self.0.blocking_send(Message::Input(input));
    }

    pub async fn report_connection(&self, event: ConnectionEvent) {
        self.post(Message::ConnectionEvent(event)).await;
    }

    /// Queues a request, such as a reduction or a limit. Returns once it is queued, with a receiver for the response.
    pub async fn demand(&self, request: Result<Request, Refusal>) -> oneshot::Receiver<Value> {
        self.demand_in(None, request).await
    }

    pub async fn demand_in(
        &self,
        language: Option<String>,
        request: Result<Request, Refusal>,
    ) -> oneshot::Receiver<Value> {
        let (answer, answered) = oneshot::channel();
        self.post(Message::Demand(request, language, answer)).await;
        answered
    }

    /// Runs `read` on the core, without changing it. `None` if the core has stopped.
    pub async fn look<T: Send + 'static>(&self, read: impl FnOnce(&Agent, Time) -> T + Send + 'static) -> Option<T> {
        let (answer, answered) = oneshot::channel();
        self.post(Message::Look(Box::new(|agent, now| drop(answer.send(read(agent, now)))))).await;
        answered.await.ok()
    }

    /// Sets one device, and waits for the reply. `None` if the core has stopped.
    pub async fn act(&self, entity: EntityId, setting: Setting) -> Option<Reply> {
        let (answer, answered) = oneshot::channel();
        self.post(Message::Act(entity, setting, answer)).await;
        answered.await.ok()
    }

    /// Queues a sentence. Returns once it is queued, with a receiver for the reply.
    pub async fn say(&self, utterance: Utterance) -> oneshot::Receiver<Reply> {
        let (answer, answered) = oneshot::channel();
        self.post(Message::Say(utterance, answer)).await;
        answered
    }
}
