//! `steward doctor`: prints the setup checklist that the panel shows.

use std::io::Write;
use std::sync::Arc;

use anyhow::{Result, ensure};
use serde::Deserialize;

use super::process;
use super::real_home;
use crate::agent::Agent;
use crate::app::checklist::{self, Item, Mark};
use crate::app::ports::HomeConnection;
use crate::app::settings::{Address, Settings};
use crate::app::{Status, now};
use crate::base::language::Languages;
use crate::base::text::printable;

#[derive(Deserialize)]
struct Checklist {
    items: Vec<Item>,
}

async fn get(settings: &Settings, path: &str) -> Result<reqwest::Response> {
    let address = Address::try_from(format!("http://{}", process::reachable(settings.http.listen)))
        .map_err(anyhow::Error::msg)?;
    Ok(address.client()?.get(address.0.join(path)?).bearer_auth(settings.http.token.reveal()).send().await?)
}

/// Builds the checklist by connecting to Home Assistant directly. Used when Steward is not running, or is an add-on and
/// answers only ingress.
async fn own_look(settings: &Settings) -> Result<Vec<Item>> {
    let ready = get(settings, "ready").await.map(|response| response.status().is_success());
    let mut agent = Agent::new(
        real_home::household(settings).unwrap_or_else(|_| settings.household()),
        Arc::new(Languages::shipped()?),
        Default::default(),
    );
    let visited =
        real_home::visit(&mut agent, settings, async |home: Option<Arc<dyn HomeConnection>>| home?.assist().await)
            .await;
    let fault = visited.as_ref().err().map(|error| format!("{error:#}")).unwrap_or_default();
    let status = Status { ready: ready.as_ref().is_ok_and(|&ready| ready), fault, ..Status::default() };
    let mut items = checklist::items(&agent, settings, &status, visited.ok().flatten(), "en", now());
    // Only the running Steward knows these.
    items.retain(|item| !["active", "broker"].contains(&item.id.as_str()));
    let pack = &agent.languages().or_fallback("").pack;
    let advice = pack.say("check-running.advice", &[("address", settings.http.listen.to_string().into())]);
    let stopped = Item { id: "running".into(), mark: Mark::Missing, title: pack.say("check-running", &[]), advice };
    Ok(ready.is_err().then_some(stopped).into_iter().chain(items).collect())
}

pub async fn run(settings: &Settings) -> Result<()> {
    let asked = async {
        anyhow::Ok(get(settings, "api/checklist").await?.error_for_status()?.json::<Checklist>().await?.items)
    };
    let items = match asked.await {
        Ok(items) => items,
        Err(_) => own_look(settings).await?,
    };
    for Item { mark, title, advice, .. } in &items {
        let mark = match mark {
            Mark::Done => "done",
            Mark::Missing => "MISSING",
            Mark::Optional => "optional",
        };
        let advice = if advice.is_empty() { String::new() } else { format!("\n{:10}{}", "", printable(advice)) };
        writeln!(std::io::stdout(), "{mark:10}{title}{advice}")?;
    }
    let missing = items.iter().filter(|item| item.mark == Mark::Missing).count();
    ensure!(missing == 0, "{missing} of the checks found something missing");
    Ok(())
}
