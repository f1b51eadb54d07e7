//! A client of Steward's actions: asks for a reduction, and prints each light as it dims and comes back.
//!
//! ```sh
//! HASS_TOKEN=… cargo run --example reduce -- ws://127.0.0.1:8123/api/websocket 50
//! ```

use std::time::Duration;

use anyhow::{Context, Result};
use clap::Parser;
use hass_rs::{HassClient, HassEntity};
use serde_json::json;

/// How long to go on watching after the reduction's end, for the lights to come back.
const AFTERWARDS: Duration = Duration::from_secs(3);

#[derive(Parser)]
struct Options {
    /// Home Assistant's WebSocket address. The token is read from HASS_TOKEN.
    url: String,
    /// By how much to reduce
    watts: u32,
    /// For how long
    #[arg(default_value_t = 10)]
    seconds: u64,
}

fn describe(light: &HassEntity) -> String {
    match light.attributes["brightness"].as_f64() {
        Some(brightness) => format!("{} is at {:.0}%", light.entity_id, brightness * 100.0 / 255.0),
        None => format!("{} is {}", light.entity_id, light.state),
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let Options { url, watts, seconds } = Options::parse();
    let token = std::env::var("HASS_TOKEN").context("set HASS_TOKEN to a long-lived access token")?;
    let mut client = HassClient::new(&url).await?;
    client.auth_with_longlivedtoken(&token).await?;

    // The client stops reading while its events pile up, so they are taken on a task of their own.
    let mut changes = client.subscribe_event("state_changed").await?;
    tokio::spawn(async move {
        while let Some(change) = changes.recv().await {
            if let Some(light) = change.event.data.new_state.filter(|new| new.entity_id.starts_with("light.")) {
                println!("{}", describe(&light));
            }
        }
    });

    // The tag keeps this request from replacing anyone else's.
    let fields = json!({"watts": watts, "duration": seconds, "tag": "example"});
    client.call_service("script".into(), "steward_reduce_consumption".into(), Some(fields)).await?;
    tokio::time::sleep(Duration::from_secs(seconds) + AFTERWARDS).await;
    Ok(())
}
