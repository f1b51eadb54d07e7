//! The one way in for every adapter.

use serde_json::Value;
use tokio::sync::{mpsc, oneshot};

use crate::agent::{Agent, Input, Reply, Utterance};
use crate::demand::{Refusal, Request};
use crate::hass::News;
use crate::home::{EntityId, Setting};
use crate::units::Time;

/// A full inbox makes the adapters wait, so a flood takes no memory.
const ROOM: usize = 256;

pub enum Letter {
    Input(Input),
    News(News),
    Demand(Result<Request, Refusal>, oneshot::Sender<Value>),
    Say(Utterance, oneshot::Sender<Reply>),
    Act(EntityId, Setting, oneshot::Sender<Reply>),
    Look(Look),
}

type Look = Box<dyn FnOnce(&mut Agent, Time) + Send>;

#[derive(Clone)]
pub struct Inbox(mpsc::Sender<Letter>);

impl Inbox {
    pub fn new() -> (Self, mpsc::Receiver<Letter>) {
        let (sender, letters) = mpsc::channel(ROOM);
        (Self(sender), letters)
    }

    /// A letter is lost only while Steward stops.
    async fn post(&self, letter: Letter) {
        let _ = self.0.send(letter).await;
    }

    pub async fn tell(&self, input: Input) {
        self.post(Letter::Input(input)).await;
    }

    /// For a thread outside the runtime.
    pub fn tell_blocking(&self, input: Input) {
        let _ = self.0.blocking_send(Letter::Input(input));
    }

    pub async fn news(&self, news: News) {
        self.post(Letter::News(news)).await;
    }

    /// Returns once the request has its place in line, with the way to its response.
    pub async fn demand(&self, request: Result<Request, Refusal>) -> oneshot::Receiver<Value> {
        let (answer, answered) = oneshot::channel();
        self.post(Letter::Demand(request, answer)).await;
        answered
    }

    /// Reads something from the core. `None` while Steward stops.
    pub async fn look<T: Send + 'static>(
        &self,
        read: impl FnOnce(&mut Agent, Time) -> T + Send + 'static,
    ) -> Option<T> {
        let (answer, answered) = oneshot::channel();
        self.post(Letter::Look(Box::new(|agent, now| drop(answer.send(read(agent, now)))))).await;
        answered.await.ok()
    }

    pub async fn act(&self, entity: EntityId, setting: Setting) -> Option<Reply> {
        let (answer, answered) = oneshot::channel();
        self.post(Letter::Act(entity, setting, answer)).await;
        answered.await.ok()
    }

    pub async fn say(&self, utterance: Utterance) -> oneshot::Receiver<Reply> {
        let (answer, answered) = oneshot::channel();
        self.post(Letter::Say(utterance, answer)).await;
        answered
    }
}
