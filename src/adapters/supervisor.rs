//! The adapter for the Supervisor: announces the conversation agent, and asks for the broker.

use std::time::Duration;

use anyhow::{Context, Result};
use reqwest::Method;
use serde_json::{Value, json};

use crate::app::settings::{Broker, Mqtt, Supervisor};
use crate::base::units::seconds;

const RETRY: Duration = seconds(5);

async fn call(supervisor: &Supervisor, method: Method, path: &str, body: Option<Value>) -> Result<Value> {
    let token = supervisor.token.as_ref().context("Steward is not an add-on")?;
    let request = supervisor.url.client()?.request(method, supervisor.url.0.join(path)?);
    let request = body.iter().fold(request.bearer_auth(token.reveal()), reqwest::RequestBuilder::json);
    Ok(request.send().await?.error_for_status()?.json::<Value>().await?["data"].take())
}

/// Announces the conversation agent for discovery, and retries until that works. The host name is looked up, because it
/// depends on the repository that the add-on came from.
pub async fn announce(supervisor: Supervisor, port: u16) {
    let host = std::env::var("HOSTNAME").or_else(|_| std::fs::read_to_string("/proc/sys/kernel/hostname"));
    let Some(host) = host.ok().filter(|_| supervisor.token.is_some()) else { return };
    let discovery = json!({"service": "wyoming", "config": {"uri": format!("tcp://{}:{port}", host.trim())}});
    let mut has_warned = false;
    while let Err(error) = call(&supervisor, Method::POST, "discovery", Some(discovery.clone())).await {
        if !std::mem::replace(&mut has_warned, true) {
            tracing::warn!("cannot announce the conversation agent: {error:#}; trying again until it works");
        }
        tokio::time::sleep(RETRY).await;
    }
}

/// The settings with the Supervisor's broker, if it has one.
pub async fn broker(supervisor: &Supervisor, settings: &Mqtt) -> Option<Mqtt> {
    let service = call(supervisor, Method::GET, "services/mqtt", None).await.ok()?;
    let (host, port) = (service["host"].as_str()?.into(), service["port"].as_u64()?.try_into().ok()?);
    Some(Mqtt {
        url: Some(Broker { host, port, tls: service["ssl"] == true }),
        username: service["username"].as_str().unwrap_or_default().into(),
        password: serde_json::from_value(service["password"].clone()).unwrap_or_default(),
        ..settings.clone()
    })
}
