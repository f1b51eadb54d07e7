//! A W3C Thing Description for each exposed entity, and the routes behind its forms.

use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::{Value, json};

use super::base_url::Base;
use super::fault::{Answer, App, Body, Fault, Named};
use super::hypermedia::explore;
use super::turtle::HMAS;
use crate::app::Shared;
use crate::base::home::{Entity, EntityId, Reading};
use crate::decisions::dialogue::TurnContext;
use crate::decisions::wishes::Payload;

pub fn routes() -> Router<Arc<Shared>> {
    Router::new()
        .route("/api/artifacts/{entity_id}", get(description))
        .route("/api/artifacts/{entity_id}/properties/{name}", get(property))
        .route("/api/artifacts/{entity_id}/set", post(set))
}

fn exposed<'a>(id: &EntityId, context: &TurnContext<'a>) -> Result<&'a Entity, Fault> {
    context
        .home
        .get(id)
        .filter(|entity| entity.listing.exposed)
        .ok_or_else(|| Fault::not_found(format!("`{id}` is no exposed entity.")))
}

fn schema(key: &str, entity: &Entity) -> Value {
    let range = entity.state.abilities.range;
    match key {
        "level" => json!({"type": "number", "unit": "percent", "minimum": 0, "maximum": 100}),
        "mode" => json!({"type": "string", "enum": entity.state.abilities.modes}),
        "temperature" => {
            json!({"type": "number", "unit": "°C", "minimum": range.map(|range| range.min), "maximum": range.map(|range| range.max)})
        }
        "value" => {
            json!({"type": "number", "minimum": range.map(|range| range.min), "maximum": range.map(|range| range.max)})
        }
        "reading" => {
            json!({"oneOf": [{"type": "number"}, {"type": "string"}, {"type": "boolean"}], "description": "Power is in W and temperature in °C"})
        }
        _ => json!({"type": "boolean"}),
    }
}

/// The entity's properties by name. A value is null while the entity doesn't report it.
fn properties(entity: &Entity) -> Vec<(&'static str, Value)> {
    let (state, keys) = (json!(Payload::of(&entity.state.setting)), Payload::keys(entity));
    let reading = match &entity.state.reading {
        Some(Reading::Text(text)) => json!(text),
        Some(_) => json!(entity.figure()),
        None => json!(entity.state.setting.on.filter(|_| keys.is_empty())),
    };
    let reading = (keys.is_empty() || !reading.is_null()).then_some(("reading", reading));
    keys.iter()
        .map(|&key| (key, state[key].clone()))
        .chain(reading)
        .chain([("available", entity.state.available.into())])
        .collect()
}

async fn description(State(shared): App, base: Base, Named(id): Named<EntityId>) -> Result<impl IntoResponse, Fault> {
    let scheme = if shared.settings.http.token.reveal().is_empty() {
        json!({"scheme": "nosec"})
    } else {
        json!({"scheme": "bearer", "in": "header", "name": "Authorization"})
    };
    let describe = move |context: &TurnContext| {
        let entity = exposed(&id, context)?;
        let property = |(name, _): (&'static str, Value)| {
            let mut property = schema(name, entity);
            let form = json!([{"href": base.node(&["artifacts", id.as_str(), "properties", name]).as_str(), "op": "readproperty"}]);
            (property["readOnly"], property["forms"]) = (true.into(), form);
            (name, property)
        };
        let input = Value::from_iter(Payload::keys(entity).into_iter().map(|key| (key, schema(key, entity))));
        let action = json!({
            "input": {"type": "object", "properties": input},
            "forms": [{"href": base.affordance(&id).as_str(), "op": "invokeaction", "htv:methodName": "POST"}],
        });
        let link = entity
            .listing
            .room
            .iter()
            .map(|room| json!({"rel": format!("{HMAS}isContainedIn"), "href": base.workspace(room).as_str()}));
        Ok(json!({
            "@context": ["https://www.w3.org/2022/wot/td/v1.1", {"hmas": HMAS}],
            "@type": "hmas:Artifact",
            "id": base.artifact(&id).as_str(),
            "title": entity.state.name,
            "securityDefinitions": {"api": scheme},
            "security": "api",
            "properties": Value::from_iter(properties(entity).into_iter().map(property)),
            "actions": Value::from_iter((!Payload::keys(entity).is_empty()).then_some(("set", action))),
            "links": link.collect::<Vec<_>>(),
        }))
    };
    Ok(([(CONTENT_TYPE, "application/td+json")], explore(&shared, describe).await?.to_string()))
}

async fn property(State(shared): App, Named((id, name)): Named<(EntityId, String)>) -> Answer {
    let read = move |context: &TurnContext| {
        let found = properties(exposed(&id, context)?).into_iter().find(|(own, _)| *own == name);
        found.map(|(_, value)| Json(value)).ok_or_else(|| Fault::not_found(format!("`{id}` has no such property.")))
    };
    explore(&shared, read).await
}

async fn set(State(shared): App, Named(id): Named<EntityId>, Body(payload): Body<Payload>) -> Answer {
    let wanted = id.clone();
    let setting =
        explore(&shared, move |context| payload.setting(exposed(&wanted, context)?).map_err(Fault::invalid)).await?;
    let reply = shared.inbox.act(id, setting).await.ok_or_else(Fault::away)?;
    if reply.worked {
        Ok(Json(json!({"message": reply.text})))
    } else {
        Err(Fault::new(StatusCode::BAD_GATEWAY, reply.text))
    }
}
