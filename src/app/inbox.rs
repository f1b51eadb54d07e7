//! The one way in for every adapter.

use std::sync::Arc;

use serde_json::Value;
use tokio::sync::{mpsc, oneshot};

use super::ports::HomeConnection;
use crate::agent::{Agent, Input, Reply, Utterance};
use crate::base::home::{EntityId, Setting};
use crate::base::units::Time;
use crate::decisions::energy::{Refusal, Request};

/// A full inbox makes the adapters wait, so a flood takes no memory.
const ROOM: usize = 256;

/// News about the connection to the home, which concerns the service and not the core.
pub enum ConnectionEvent {
    Connected(Arc<dyn HomeConnection>),
    /// Whether the actions can be called.
    Installed(bool),
    /// Why Steward is not connected, or has no actions.
    Fault(String),
    /// Whether another Steward answers the same Home Assistant.
    Rival(bool),
}

pub enum Message {
    Input(Input),
    ConnectionEvent(ConnectionEvent),
    Demand(Result<Request, Refusal>, oneshot::Sender<Value>),
    Say(Utterance, oneshot::Sender<Reply>),
    Act(EntityId, Setting, oneshot::Sender<Reply>),
    Look(Look),
}

type Look = Box<dyn FnOnce(&Agent, Time) + Send>;

#[derive(Clone)]
pub struct Inbox(mpsc::Sender<Message>);

impl Inbox {
    pub fn new() -> (Self, mpsc::Receiver<Message>) {
        let (sender, messages) = mpsc::channel(ROOM);
        (Self(sender), messages)
    }

    /// A message is lost only while Steward stops.
    async fn post(&self, message: Message) {
        let _ = self.0.send(message).await;
    }

    pub async fn tell(&self, input: Input) {
        self.post(Message::Input(input)).await;
    }

    /// For a thread outside the runtime.
    pub fn tell_blocking(&self, input: Input) {
        let _ = self.0.blocking_send(Message::Input(input));
    }

    pub async fn report_connection(&self, event: ConnectionEvent) {
        self.post(Message::ConnectionEvent(event)).await;
    }

    /// Returns once the request has its place in line, with the way to its response.
    pub async fn demand(&self, request: Result<Request, Refusal>) -> oneshot::Receiver<Value> {
        let (answer, answered) = oneshot::channel();
        self.post(Message::Demand(request, answer)).await;
        answered
    }

    /// Reads something from the core, which only an input can change. `None` while Steward stops.
    pub async fn look<T: Send + 'static>(&self, read: impl FnOnce(&Agent, Time) -> T + Send + 'static) -> Option<T> {
        let (answer, answered) = oneshot::channel();
        self.post(Message::Look(Box::new(|agent, now| drop(answer.send(read(agent, now)))))).await;
        answered.await.ok()
    }

    pub async fn act(&self, entity: EntityId, setting: Setting) -> Option<Reply> {
        let (answer, answered) = oneshot::channel();
        self.post(Message::Act(entity, setting, answer)).await;
        answered.await.ok()
    }

    pub async fn say(&self, utterance: Utterance) -> oneshot::Receiver<Reply> {
        let (answer, answered) = oneshot::channel();
        self.post(Message::Say(utterance, answer)).await;
        answered
    }
}
