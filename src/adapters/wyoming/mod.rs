//! The conversation agent as a Wyoming `handle` service, and a client for it.

mod frame;

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use tokio::io::BufReader;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::timeout;

use crate::agent::{Reply, Utterance};
use crate::app::Inbox;
use crate::app::settings::Peers;
use crate::base::units::seconds;

const MOST_CONNECTIONS: usize = 512;
/// The time allowed for a whole event to arrive, and for the peer to read an answer.
const PATIENCE: Duration = seconds(10);
const LONGEST_ID: usize = 200;

fn is_allowed(peer: IpAddr, allow: &[Peers]) -> bool {
    let peer = peer.to_canonical();
    peer.is_loopback() || allow.iter().any(|peers| peers.0.contains(&peer))
}

pub async fn serve(listener: TcpListener, allow: Vec<Peers>, inbox: Inbox) {
    let places = Arc::new(Semaphore::new(MOST_CONNECTIONS));
    let (mut last_stranger, mut serial) = (None, 0_u64);
    loop {
        let Ok((stream, peer)) = listener.accept().await else {
            // Out of file handles: wait for some to be closed.
            tokio::time::sleep(Duration::from_millis(100)).await;
            continue;
        };
        if !is_allowed(peer.ip(), &allow) {
            if last_stranger.replace(peer.ip()) != Some(peer.ip()) {
                tracing::warn!("refused a Wyoming connection from {}, which is not in `wyoming.allow`", peer.ip());
            }
            continue;
        }
        let Ok(place) = places.clone().try_acquire_owned() else { continue };
        serial += 1;
        let inbox = inbox.clone();
        tokio::spawn(async move {
            if let Err(error) = converse(stream, serial, &inbox).await {
                tracing::debug!("closed the Wyoming connection from {peer}: {error:#}");
            }
            drop(place);
        });
    }
}

fn info() -> Value {
    let mut about = json!({
        "name": "Steward", "description": env!("CARGO_PKG_DESCRIPTION"), "version": env!("CARGO_PKG_VERSION"), "installed": true,
        "attribution": {"name": "Steward", "url": ""},
    });
    let mut model = about.clone();
    // An empty list means every language. Those without a pack go to the built-in agent.
    model["languages"] = json!([]);
    (about["models"], about["supports_home_control"]) = (json!([model]), true.into());
    json!({"handle": [about]})
}

async fn converse(stream: TcpStream, serial: u64, inbox: &Inbox) -> Result<()> {
    stream.set_nodelay(true)?;
    let mut stream = BufReader::with_capacity(2048, stream);
    while let Some(event) = timeout(PATIENCE, frame::read(&mut stream)).await.context("it stalled")?? {
        let id = |value: &Value| value.as_str().map(|text| text.chars().take(LONGEST_ID).collect::<String>());
        let (kind, data) = match event.kind.as_str() {
            "describe" => ("info", info()),
            "ping" => ("pong", json!({})),
            "transcript" => {
                let context = &event.data["context"];
                let utterance = Utterance {
                    text: event.data["text"].as_str().context("a transcript has no text")?.into(),
                    language: id(&event.data["language"]).unwrap_or_default(),
                    conversation: id(&context["conversation_id"]).unwrap_or_else(|| format!("connection {serial}")),
                    device: id(&context["device_id"]),
                    satellite: id(&context["satellite_id"]),
                };
                let reply = inbox.say(utterance).await.await?;
                let mut data = json!({"text": reply.text, "continue_conversation": reply.asks});
                if context["explain"] == true {
                    data["context"] = json!({"reading": reply.reading});
                }
                (if reply.worked { "handled" } else { "not-handled" }, data)
            }
            _ => continue,
        };
        timeout(PATIENCE, frame::write(&mut stream, kind, &data)).await.context("it stalled")??;
    }
    Ok(())
}

/// Says one sentence to a running Steward, as Home Assistant would.
pub async fn say(address: SocketAddr, utterance: &Utterance) -> Result<Reply> {
    let stream = TcpStream::connect(address)
        .await
        .with_context(|| format!("no Steward answers at {address} (start one with `steward run`)"))?;
    let mut stream = BufReader::new(stream);
    let context = json!({"conversation_id": utterance.conversation, "device_id": utterance.device, "explain": true});
    frame::write(
        &mut stream,
        "transcript",
        &json!({"text": utterance.text, "language": utterance.language, "context": context}),
    )
    .await?;
    let event = timeout(seconds(60), frame::read(&mut stream))
        .await
        .context("Steward did not answer")??
        .context("Steward closed the connection")?;
    Ok(Reply {
        text: event.data["text"].as_str().unwrap_or_default().into(),
        worked: event.kind == "handled",
        understood: Vec::new(),
        asks: event.data["continue_conversation"] == true,
        reading: serde_json::from_value(event.data["context"]["reading"].clone()).unwrap_or_default(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_loopback_and_listed_peers_are_allowed() {
        let allow = [Peers::try_from("192.0.2.0/28".to_owned()).unwrap()];
        let allowed = |peer: &str| is_allowed(peer.parse().unwrap(), &allow);
        assert_eq!(
            ["127.0.0.1", "::1", "192.0.2.7", "::ffff:192.0.2.7", "192.0.2.16"].map(allowed),
            [true, true, true, true, false]
        );
    }
}
