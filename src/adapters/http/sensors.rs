//! The routes that show and choose the sensors that planning reads.

use std::sync::Arc;

use axum::extract::State;
use axum::routing::get;
use axum::{Json, Router};
use serde_json::{Map, Value, json};

use super::fault::{Answer, App, Body, CHANGING, Fault, patched};
use super::loads::{inspect, said};
use crate::app::Shared;
use crate::base::home::{Entity, EntityId, Kind, Sensors};
use crate::decisions::energy::{Controller, Situation};

const MOST_CANDIDATES: usize = 500;
const FEEDS: [&str; 3] = ["price", "export_price", "solar_forecast"];

pub fn routes() -> Router<Arc<Shared>> {
    Router::new().route("/api/sensors", get(sensors).put(replace).patch(change))
}

fn suits(role: &str, entity: &Entity) -> bool {
    match role {
        "meter" | "battery_power" => entity.measures_power(),
        "outdoor_temperature" => {
            entity.kind == Kind::Weather || (entity.kind == Kind::Sensor && entity.has_class("temperature"))
        }
        "outdoor_illuminance" => entity.kind == Kind::Sensor && entity.has_class("illuminance"),
        "price" | "export_price" => {
            let unit = entity.state.unit.as_deref().unwrap_or_default().to_lowercase();
            (unit.contains('/') && unit.ends_with("wh"))
                || (entity.id.domain() == "event" && entity.id.object().ends_with("rates"))
        }
        "solar_forecast" => {
            entity.kind == Kind::Sensor
                && entity.state.unit.as_deref().is_some_and(|unit| ["Wh", "kWh"].contains(&unit))
        }
        _ => matches!(entity.kind, Kind::BinarySensor | Kind::Light | Kind::Switch),
    }
}

async fn sensors(State(shared): App) -> Answer {
    let (chosen, in_file) = (json!(shared.choices.borrow().sensors), json!(shared.settings.sensors));
    let read = move |_: &Controller, at: &Situation| {
        let roles = json!(at.survey.sensors).as_object().cloned().unwrap_or_default();
        let describe = |(role, in_use): (String, Value)| {
            let candidates = at.home.entities().filter(|entity| suits(&role, entity)).take(MOST_CANDIDATES);
            let candidates: Vec<_> =
                candidates.map(|entity| json!({"entity_id": entity.id, "name": entity.state.name})).collect();
            let about =
                json!({"in_use": in_use, "chosen": chosen[&role], "in_file": in_file[&role], "candidates": candidates});
            (role, about)
        };
        roles.into_iter().map(describe).collect()
    };
    inspect(&shared, read).await.map(Json)
}

async fn replace(State(shared): App, Body(chosen): Body<Sensors>) -> Answer {
    let _turn = CHANGING.lock().await;
    choose(shared, said(&chosen), chosen).await
}

async fn change(State(shared): App, Body(keys): Body<Map<String, Value>>) -> Answer {
    let _turn = CHANGING.lock().await;
    let chosen = patched(&shared.choices.borrow().sensors, keys.clone())?;
    // A sensor that has gone must not stand in the way of choosing another.
    choose(shared, said(patched(&Sensors::default(), keys)?), chosen).await
}

/// Stores `chosen` if the sensors in `wanted` suit their roles.
async fn choose(shared: Arc<Shared>, wanted: Value, chosen: Sensors) -> Answer {
    let unsuited = move |_: &Controller, at: &Situation| {
        let fits = |role: &str, id: &Value| {
            // A feed's list is in attributes, which the core doesn't see, so any entity may have one.
            let entity = id.as_str().and_then(EntityId::parse).and_then(|id| at.home.get(&id));
            id.is_number() || entity.is_some_and(|entity| FEEDS.contains(&role) || suits(role, entity))
        };
        wanted
            .as_object()?
            .iter()
            .flat_map(|(role, ids)| {
                ids.as_array().map_or(std::slice::from_ref(ids), Vec::as_slice).iter().map(move |id| (role, id))
            })
            .find(|(role, id)| !fits(role, id))
            .map(|(role, id)| format!("{id} is no entity that can serve as `{role}`."))
    };
    if let Some(why) = inspect(&shared, unsuited).await? {
        return Err(Fault::invalid(why));
    }
    shared.choose(|choices| choices.sensors = chosen).await?;
    sensors(State(shared)).await
}
