//! The routes for the status, messages, plans, events, limits, the day plan and history.

use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;
use axum::routing::{delete, get, post, put};
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::fault::{Answer, App, Asked, Body, Fault, Named, page_size};
use crate::agent::{Input, Utterance};
use crate::app::Shared;
use crate::app::actions;
use crate::app::ports::{HistoryKind, Page};
use crate::decisions::energy::{ClaimId, Direction, Refusal, Request, Which};

type Fields = Map<String, Value>;

pub fn routes() -> Router<Arc<Shared>> {
    let plain = |action: &'static str| {
        async move |State(shared): App| demand(&shared, actions::request(action, &Fields::new())).await
    };
    let with_query = |action: &'static str| {
        async move |State(shared): App, Asked(fields): Asked<Fields>| {
            demand(&shared, actions::request(action, &fields)).await
        }
    };
    let with_body = |action: &'static str| {
        async move |State(shared): App, Body(fields): Body<Fields>| {
            demand(&shared, actions::request(action, &fields)).await
        }
    };
    Router::new()
        .route("/api/status", get(plain("status")))
        .route("/api/messages", post(message))
        .route("/api/plans", post(async |app, body| shift(app, body, true).await))
        .route("/api/plans/curve", get(curve))
        .route("/api/events", post(async |app, body| shift(app, body, false).await))
        .route("/api/events/current", delete(plain("restore")))
        .route("/api/events/scheduled", delete(with_query("cancel")))
        .route("/api/claims/{id}", delete(end_claim))
        .route("/api/limit", put(with_body("limit_consumption")).delete(with_query("lift_limit")))
        .route("/api/runs", post(with_body("run_by")))
        .route("/api/surplus", put(with_body("follow_surplus")))
        .route("/api/day-plan", get(plain("day_plan")))
        .route("/api/overrides", delete(plain("forget_overrides")))
        .route("/api/later/{id}", delete(unplan))
        .route("/api/history/{shelf}", get(history))
        .route("/api/missed/{id}", delete(dismiss))
}

/// Sends a request to the core and waits for the response. A refusal becomes an HTTP error.
pub async fn demand(shared: &Shared, request: Result<Request, Refusal>) -> Answer {
    let response = shared.inbox.demand_in(super::language::asked(), request).await.await.map_err(|_| Fault::away())?;
    let status = match response["refusal"].as_str() {
        None => return Ok(Json(response)),
        Some("invalid") => StatusCode::BAD_REQUEST,
        Some("conflict") => StatusCode::CONFLICT,
        Some("busy") => StatusCode::TOO_MANY_REQUESTS,
        Some(_) => StatusCode::SERVICE_UNAVAILABLE,
    };
    Err(Fault::new(status, response["message"].as_str().unwrap_or_default()))
}

async fn shift(State(shared): App, Body(mut fields): Body<Fields>, is_plan: bool) -> Answer {
    let kind = fields.remove("kind").unwrap_or("reduce".into());
    let kind = kind
        .as_str()
        .filter(|kind| ["reduce", "increase"].contains(kind))
        .ok_or_else(|| Fault::invalid("`kind` must be reduce or increase."))?;
    fields.extend(is_plan.then(|| ("preview".into(), true.into())));
    let digest = fields.remove("digest");
    let request = match (actions::request(&format!("{kind}_consumption"), &fields), digest) {
        (Ok(Request::Shift(shift)), Some(Value::String(digest))) => Ok(Request::AsPreviewed(shift, digest)),
        (Ok(Request::Shift(_)), Some(digest)) if !digest.is_null() => {
            return Err(Fault::invalid("`digest` must be the text that the preview gave."));
        }
        (request, _) => request,
    };
    demand(&shared, request).await
}

async fn unplan(State(shared): App, Named(id): Named<u64>) -> Answer {
    let waits =
        super::loads::inspect(&shared, move |own, _| own.ledger.later.get(id).is_some_and(|own| !own.is_firing));
    waits.await?.then_some(()).ok_or_else(|| Fault::not_found("No such command is waiting."))?;
    shared.inbox.tell(Input::Unplan(id)).await;
    Ok(Json(json!({})))
}

async fn dismiss(State(shared): App, Named(id): Named<i64>) -> Answer {
    let was_missed = shared.store_writer.ask(move |store| store.dismiss(id)).await?;
    was_missed.then(|| Json(json!({}))).ok_or_else(|| Fault::not_found("No such sentence is among the missed."))
}

async fn end_claim(State(shared): App, Named(id): Named<ClaimId>) -> Answer {
    demand(&shared, Ok(Request::Cancel(Which { id: Some(id), ..Which::default() }))).await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Way {
    kind: Option<Direction>,
}

async fn curve(State(shared): App, Asked(way): Asked<Way>) -> Answer {
    let direction = way.kind.unwrap_or(Direction::Reduce);
    let points = super::loads::inspect(&shared, move |controller, at| controller.curve(direction, at)).await?;
    let points = points.into_iter().map(|(watts, cost)| json!({"watts": watts, "cost": cost}));
    Ok(Json(json!({"points": points.collect::<Vec<_>>()})))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Message {
    text: String,
    conversation: Option<String>,
    language: Option<String>,
    /// The id of the area where the message is spoken.
    room: Option<String>,
}

async fn message(State(shared): App, Body(message): Body<Message>) -> Answer {
    let Message { text, conversation, language, room } = message;
    if [&conversation, &language, &room].into_iter().flatten().any(|id| id.len() > 200) {
        return Err(Fault::invalid("`conversation`, `language` and `room` have at most 200 characters."));
    }
    let conversation = conversation.unwrap_or_else(|| format!("{:016x}", fastrand::u64(..)));
    // The prefix keeps a caller out of Assist's conversations.
    let utterance = Utterance {
        text,
        language: language.unwrap_or_default(),
        conversation: format!("api {conversation}"),
        device: room,
        satellite: None,
    };
    let reply = shared.inbox.say(utterance).await.await.map_err(|_| Fault::away())?;
    Ok(Json(json!({"text": reply.text, "worked": reply.worked, "asks": reply.asks, "reading": reply.reading,
            "understood": reply.understood, "conversation": conversation})))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Paging {
    before: Option<i64>,
    limit: Option<u32>,
}

async fn history(State(shared): App, Named(kind): Named<HistoryKind>, Asked(paging): Asked<Paging>) -> Answer {
    let page = Page { before: paging.before.unwrap_or(i64::MAX), size: page_size(paging.limit)? };
    let items = shared.store_writer.ask(move |store| store.history(kind, page)).await?;
    let before = items.last().filter(|_| items.len() == page.size as usize).map(|last| &last["id"]);
    Ok(Json(json!({"before": before, "items": items})))
}
