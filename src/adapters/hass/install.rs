//! Installs Steward's blueprints and scripts in Home Assistant. Never overwrites the user's own.

use std::collections::HashMap;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use reqwest::{Method, StatusCode};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::socket::Client;
use crate::app::settings::HomeAssistant;
use crate::base::text::fingerprint;
use crate::base::units::seconds;

const AUTHOR: &str = "Steward";
const UNWRITABLE: &str = "Home Assistant can't edit scripts.yaml, as happens while that holds a `!secret`";
const RELOAD_TIME: Duration = seconds(20);

macro_rules! blueprints {
    ($domain:literal: $($name:literal)*) => {
        &[$(($name, include_str!(concat!("../../../blueprints/", $domain, "/", $name, ".yaml")))),*]
    };
}

const SCRIPTS: &[(&str, &str)] = blueprints!("script": "reduce_consumption" "increase_consumption" "restore" "limit_consumption" "lift_limit"
    "cancel" "status" "pause" "forget_overrides" "run_by" "follow_surplus" "day_plan");
const AUTOMATIONS: &[(&str, &str)] = blueprints!("automation": "utility_event" "price_threshold" "solar_surplus" "capacity_limit" "ask_first"
    "ready_by" "cheapest_hours");

/// A client for Home Assistant's configuration API, which exists only over REST.
#[derive(Clone)]
pub struct Rest {
    http: reqwest::Client,
    settings: HomeAssistant,
}

impl Rest {
    pub fn new(settings: &HomeAssistant) -> Result<Self> {
        Ok(Self { http: settings.url.client()?, settings: settings.clone() })
    }

    /// `None` if there is no such script or automation.
    pub async fn config(&self, method: Method, domain: &str, id: &str, body: Option<&Value>) -> Result<Option<Value>> {
        let url = self.settings.url.0.join(&format!("api/config/{domain}/config/{id}"))?;
        let request = self.http.request(method, url).bearer_auth(self.settings.token.reveal());
        let response = body.into_iter().fold(request, reqwest::RequestBuilder::json).send().await?;
        match response.status() {
            StatusCode::NOT_FOUND => Ok(None),
            status if status.is_success() => Ok(Some(response.json().await?)),
            status => {
                bail!("{domain}.{id}: {status}: {}", response.text().await?.chars().take(300).collect::<String>())
            }
        }
    }
}

/// Saves the blueprints that are missing or outdated. A fingerprint in the author line identifies the version.
async fn save_blueprints(client: &Client, domain: &str, blueprints: &[(&str, &str)]) -> Result<()> {
    let present: HashMap<String, Value> = client.call(json!({"type": "blueprint/list", "domain": domain})).await?;
    for (name, yaml) in blueprints {
        let (path, author) = (format!("steward/{name}.yaml"), format!("{AUTHOR} {}", fingerprint([*yaml])));
        let found = present.get(&path).map(|blueprint| blueprint["metadata"]["author"].as_str().unwrap_or_default());
        if found.is_none_or(|found| found != author && found.starts_with(AUTHOR)) {
            let yaml = yaml.replacen(&format!("author: {AUTHOR}"), &format!("author: {author}"), 1);
            let save = json!({"type": "blueprint/save", "domain": domain, "path": path, "yaml": yaml, "allow_override": found.is_some()});
            client.run(save).await.with_context(|| format!("cannot save the blueprint {path}"))?;
        }
    }
    Ok(())
}

pub async fn offer_automations(client: &Client) -> Result<()> {
    save_blueprints(client, "automation", AUTOMATIONS).await
}

async fn loaded_scripts(client: &Client) -> Result<HashMap<String, IgnoredAny>> {
    #[derive(Deserialize)]
    struct Services {
        #[serde(default)]
        script: HashMap<String, IgnoredAny>,
    }
    Ok(client.call::<Services>(json!({"type": "get_services"})).await?.script)
}

/// Installs the script for each of Steward's actions. Returns once all of them can be called.
pub async fn install(client: &Client, rest: &Rest) -> Result<()> {
    save_blueprints(client, "script", SCRIPTS).await?;
    let mut loaded = loaded_scripts(client).await?;
    for (name, _) in SCRIPTS {
        let (id, path) = (format!("steward_{name}"), format!("steward/{name}.yaml"));
        let found = match rest.config(Method::GET, "script", &id, None).await {
            // The configuration API can't read a file that has a `!secret`, but the scripts in it still work.
            Err(_) if loaded.contains_key(&id) => continue,
            found => found.context(UNWRITABLE)?,
        };
        match found {
            Some(script) if script["use_blueprint"]["path"] == path => {}
            None if !loaded.contains_key(&id) => {
                let script = json!({"use_blueprint": {"path": path, "input": {}}});
                rest.config(Method::POST, "script", &id, Some(&script))
                    .await
                    .context(UNWRITABLE)?
                    .context("Home Assistant needs `config:` or `default_config:` in configuration.yaml")?;
                tracing::info!("installed script.{id}");
            }
            _ => tracing::warn!("script.{id} is not Steward's own and is left as it is; delete it to get Steward's"),
        }
    }
    let deadline = tokio::time::Instant::now() + RELOAD_TIME;
    while let Some((name, _)) = SCRIPTS.iter().find(|(name, _)| !loaded.contains_key(&format!("steward_{name}"))) {
        if tokio::time::Instant::now() > deadline {
            bail!("script.steward_{name} did not load; configuration.yaml needs `script: !include scripts.yaml`");
        }
        tokio::time::sleep(Duration::from_millis(30)).await;
        loaded = loaded_scripts(client).await?;
    }
    Ok(())
}

/// Removes Steward's scripts and blueprints. Returns the names of the blueprints that stay because they are in use.
pub async fn remove(client: &Client, rest: &Rest) -> Result<Vec<String>> {
    for (name, _) in SCRIPTS {
        let id = format!("steward_{name}");
        let script = rest.config(Method::GET, "script", &id, None).await?;
        if script.is_some_and(|script| script["use_blueprint"]["path"] == format!("steward/{name}.yaml")) {
            rest.config(Method::DELETE, "script", &id, None).await?;
        }
    }
    let mut kept = Vec::new();
    for domain in ["script", "automation"] {
        let present: HashMap<String, Value> = client.call(json!({"type": "blueprint/list", "domain": domain})).await?;
        let is_own = |(path, blueprint): &(String, Value)| {
            path.starts_with("steward/")
                && blueprint["metadata"]["author"].as_str().is_some_and(|author| author.starts_with(AUTHOR))
        };
        for (path, blueprint) in present.into_iter().filter(is_own) {
            if client.run(json!({"type": "blueprint/delete", "domain": domain, "path": path})).await.is_err() {
                kept.push(blueprint["metadata"]["name"].as_str().unwrap_or(&path).into());
            }
        }
    }
    Ok(kept)
}
