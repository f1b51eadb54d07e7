//! One authenticated WebSocket connection: commands with deadlines, and subscriptions.

use std::collections::HashMap;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use futures_util::{SinkExt, StreamExt};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio::sync::{mpsc, oneshot};
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{Error as WireError, Message};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream};

use crate::app::settings::HomeAssistant;
use crate::base::units::seconds;

const CONNECT_TIME: Duration = seconds(10);
const ANSWER_TIME: Duration = seconds(30);
/// The same limit as Home Assistant's own.
const LARGEST_MESSAGE: usize = 64 << 20;

/// An error that reconnecting can't fix, such as a refused token.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Fatal(pub &'static str);

/// The error with which Home Assistant answered a command.
#[derive(Debug, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Refused {
    #[serde(default)]
    pub code: Value,
    #[serde(default)]
    message: String,
}

#[derive(Deserialize)]
struct Envelope<'a> {
    id: Option<u64>,
    #[serde(rename = "type")]
    kind: &'a str,
    result: Option<&'a RawValue>,
    event: Option<&'a RawValue>,
    error: Option<Refused>,
}

struct Outgoing {
    message: Value,
    answer: oneshot::Sender<Result<Box<RawValue>, Refused>>,
    in_order: bool,
}

/// What arrives, in the order that Home Assistant sent it.
pub enum Arrival<'a> {
    Event(&'a RawValue),
    /// The result of `Client::call_in_order`.
    Result(&'a RawValue),
}

/// A handle for sending commands. They go out only while `Socket::pump` runs.
#[derive(Clone)]
pub struct Client(mpsc::UnboundedSender<Outgoing>);

impl Client {
    async fn send(&self, message: Value, in_order: bool) -> Result<Box<RawValue>> {
        let (answer, answered) = oneshot::channel();
        self.0.send(Outgoing { message, answer, in_order }).map_err(|_| anyhow!("the connection is closed"))?;
        Ok(timeout(ANSWER_TIME, answered)
            .await
            .context("Home Assistant did not answer in time")?
            .context("the connection closed")??)
    }

    pub async fn call<T: DeserializeOwned>(&self, message: Value) -> Result<T> {
        let kind = message["type"].to_string();
        serde_json::from_str(self.send(message, false).await?.get())
            .with_context(|| format!("the answer to {kind} is not as expected"))
    }

    /// For a command whose result doesn't matter.
    pub async fn run(&self, message: Value) -> Result<()> {
        self.send(message, false).await.map(drop)
    }

    /// Sends a command whose result goes to `Socket::pump`'s reader, so that it keeps its place among the events.
    pub async fn call_in_order(&self, message: Value) -> Result<()> {
        self.send(message, true).await.map(drop)
    }
}

pub struct Socket {
    stream: WebSocketStream<MaybeTlsStream<TcpStream>>,
    outgoing: mpsc::UnboundedReceiver<Outgoing>,
}

impl Socket {
    pub async fn connect(settings: &HomeAssistant) -> Result<(Self, Client)> {
        timeout(CONNECT_TIME, Self::open(settings))
            .await
            .map_err(|_| anyhow!("no answer within {} s", CONNECT_TIME.as_secs()))?
    }

    async fn open(settings: &HomeAssistant) -> Result<(Self, Client)> {
        let is_proxied = settings.url.0.path().ends_with("/core/");
        let url = settings
            .url
            .0
            .join(if is_proxied { "websocket" } else { "api/websocket" })?
            .as_str()
            .replacen("http", "ws", 1);
        let limits = WebSocketConfig::default()
            .max_frame_size(Some(LARGEST_MESSAGE))
            .max_message_size(Some(LARGEST_MESSAGE))
            .read_buffer_size(16 << 10);
        let (stream, _) = tokio_tungstenite::connect_async_with_config(url, Some(limits), true).await.map_err(
            |error| match error {
                WireError::Io(error) => anyhow!("{error}"),
                WireError::Http(response) => anyhow!("it answers {} instead of opening a WebSocket", response.status()),
                other => anyhow!("{other}"),
            },
        )?;
        let (sender, outgoing) = mpsc::unbounded_channel();
        let mut socket = Self { stream, outgoing };
        if socket.greeting().await? != "auth_required" {
            bail!("what answers there is not Home Assistant");
        }
        socket
            .stream
            .send(Message::text(json!({"type": "auth", "access_token": settings.token.reveal()}).to_string()))
            .await?;
        match socket.greeting().await?.as_str() {
            "auth_ok" => Ok((socket, Client(sender))),
            _ => bail!(Fatal(
                "Home Assistant refused the token: set `home_assistant.token` to a long-lived access token from your profile's Security tab"
            )),
        }
    }

    async fn greeting(&mut self) -> Result<String> {
        let message = self.stream.next().await.context("the connection closed")??;
        let envelope = serde_json::from_str::<Envelope>(message.to_text()?)
            .ok()
            .context("what answers there is not Home Assistant")?;
        Ok(envelope.kind.into())
    }

    /// Sends and receives until the connection fails.
    pub async fn pump(mut self, mut read: impl AsyncFnMut(Arrival<'_>)) -> anyhow::Error {
        let (mut serial, mut waiting) = (0_u64, HashMap::<u64, Outgoing>::new());
        loop {
            tokio::select! {
                Some(mut next) = self.outgoing.recv() => {
                    serial += 1;
                    next.message["id"] = serial.into();
                    let sent = timeout(ANSWER_TIME, self.stream.send(Message::text(next.message.take().to_string()))).await;
                    if !matches!(sent, Ok(Ok(()))) {
                        return anyhow!("the connection broke");
                    }
                    waiting.retain(|_, earlier| !earlier.answer.is_closed());
                    waiting.insert(serial, next);
                }
                received = self.stream.next() => {
                    let text = match received {
                        Some(Ok(Message::Text(text))) => text,
                        Some(Ok(_)) => continue,
                        Some(Err(error)) => return anyhow!("{error}"),
                        None => return anyhow!("the connection closed"),
                    };
                    let Ok(envelope) = serde_json::from_str::<Envelope>(&text) else { continue };
                    if let Some(event) = envelope.event {
                        read(Arrival::Event(event)).await;
                    } else if let Some(asked) = envelope.id.and_then(|id| waiting.remove(&id)) {
                        let mut result = envelope.result.unwrap_or(RawValue::NULL);
                        if asked.in_order && envelope.error.is_none() {
                            read(Arrival::Result(std::mem::replace(&mut result, RawValue::NULL))).await;
                        }
                        let _ = asked.answer.send(envelope.error.map_or_else(|| Ok(result.to_owned()), Err));
                    }
                }
            }
        }
    }
}

/// Parses a list row by row, and skips the rows that don't parse.
pub fn rows<T: DeserializeOwned>(list: &RawValue) -> impl Iterator<Item = T> {
    let rows: Vec<&RawValue> = serde_json::from_str(list.get()).unwrap_or_default();
    rows.into_iter().filter_map(|row| {
        serde_json::from_str(row.get()).inspect_err(|error| tracing::debug!("skipped a row: {error}")).ok()
    })
}
