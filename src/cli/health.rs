//! `steward health`: the health check of the image, which has no other program to ask `/health` with.

use std::io::Write;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use reqwest::StatusCode;

use super::process;
use crate::app::settings::{Address, Settings};
use crate::base::units::seconds;

const TIMEOUT: Duration = seconds(10);

pub async fn run(settings: &Settings) -> Result<()> {
    let listen = process::reachable(settings.http.listen);
    let address = Address::try_from(format!("http://{listen}")).map_err(anyhow::Error::msg)?;
    let asked = address.client()?.get(address.0.join("health")?).timeout(TIMEOUT).send().await;
    let status = asked.with_context(|| format!("Steward does not answer at {listen} (`http.listen`)"))?.status();
    ensure!(status == StatusCode::OK, "/health at {listen} answers {status}");
    Ok(writeln!(std::io::stdout(), "ok")?)
}
