//! Reads Home Assistant's history, logbook and statistics. Each call fails if its integration is not loaded.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};

use super::dashboard::Dashboard;
use super::socket::Client;
use super::states::Row;
use crate::base::home::{EntityId, Setting};
use crate::base::units::{Scale, Time, seconds};
use crate::decisions::past::Actor;

/// A state in the history's short form.
#[derive(Deserialize)]
struct Past {
    /// `None` from when the entity was removed.
    #[serde(rename = "s")]
    state: Option<String>,
    /// In seconds since 1970.
    #[serde(rename = "lu")]
    at: f64,
}

#[derive(Deserialize)]
struct LogbookEntry {
    context_user_id: Option<String>,
    context_domain: Option<String>,
    context_name: Option<String>,
}

#[derive(Deserialize)]
struct User {
    id: String,
    name: Option<String>,
}

/// The first is the state at `since`. Those that were unavailable or unknown are left out.
pub async fn states_since(client: &Client, id: &EntityId, since: Time) -> Result<Vec<(Time, Setting)>> {
    let query = json!({
        "type": "history/history_during_period", "start_time": since.to_string(), "entity_ids": [id],
        "minimal_response": true, "no_attributes": true, "significant_changes_only": true,
    });
    let all: BTreeMap<String, Vec<Past>> = client.call(query).await?;
    let known = |Past { state, at }| {
        let (_, state) = Row::deserialize(json!({"entity_id": id, "state": state?})).ok()?.into_state(Scale::Celsius);
        (state.available && !state.is_unknown).then(|| (Time::from_millis((at * 1e3) as i64), state.setting))
    };
    Ok(all.into_values().flatten().filter_map(known).collect())
}

pub async fn who_changed(client: &Client, id: &EntityId, at: Time) -> Result<Option<Actor>> {
    let [start, end] = [at - seconds(1), at + seconds(1)].map(|time| time.to_string());
    let query = json!({"type": "logbook/get_events", "start_time": start, "end_time": end, "entity_ids": [id]});
    let Some(entry) = client.call::<Vec<LogbookEntry>>(query).await?.pop() else { return Ok(None) };
    if let (Some("automation" | "script"), Some(name)) = (entry.context_domain.as_deref(), entry.context_name) {
        return Ok(Some(Actor::Automation(name)));
    }
    let Some(user) = entry.context_user_id else { return Ok(None) };
    let users: Vec<User> = client.call(json!({"type": "config/auth/list"})).await?;
    Ok(users.into_iter().find(|own| own.id == user).and_then(|own| own.name).map(Actor::Person))
}

/// The kWh of the energy dashboard's grid meters. `None` if it has none, or they have no figures.
pub async fn imported(client: &Client, from: Time, to: Time) -> Result<Option<f64>> {
    let mut total = None;
    for id in Dashboard::fetch(client).await.import_meters() {
        let query = json!({
            "type": "recorder/statistic_during_period", "statistic_id": id, "types": ["change"], "units": {"energy": "kWh"},
            "fixed_period": {"start_time": from.to_string(), "end_time": to.to_string()},
        });
        total = client.call::<Value>(query).await?["change"].as_f64().map(|kwh| kwh + total.unwrap_or(0.0)).or(total);
    }
    Ok(total)
}
