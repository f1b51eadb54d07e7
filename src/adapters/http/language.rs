//! The language that a request asks its messages in, and the panel's texts.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::middleware::Next;
use axum::response::Response;
use axum::routing::get;
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::json;

use super::fault::{Answer, App, Asked, Fault};
use crate::app::Shared;

/// The panel needs its texts to ask for the token, so they are served like its files.
pub const TEXTS: &str = "/texts.json";

tokio::task_local! {
    static ASKED: Option<String>;
}

/// Not `Accept-Language`, which clients send unasked: their messages stay in the language that they have had.
pub async fn note(request: Request, next: Next) -> Response {
    let tag = request.headers().get("steward-language").and_then(|value| value.to_str().ok()).map(String::from);
    within(tag, next.run(request)).await
}

pub async fn within<T>(tag: Option<String>, work: impl Future<Output = T>) -> T {
    ASKED.scope(tag, work).await
}

pub fn asked() -> Option<String> {
    ASKED.try_with(Clone::clone).ok().flatten()
}

/// One of the panel's texts, in the language that was asked for.
pub async fn text(shared: &Shared, key: &str) -> Result<String, Fault> {
    let tag = asked().unwrap_or_default();
    let texts = shared.inbox.look(move |agent, _| agent.languages().panel_texts(&tag)).await;
    Ok(texts.ok_or_else(Fault::away)??.remove(key).unwrap_or_default())
}

pub fn routes() -> Router<Arc<Shared>> {
    Router::new().route(TEXTS, get(texts)).route("/api/home", get(home))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Wanted {
    /// Tags with commas between them, the best first.
    #[serde(default)]
    languages: String,
}

async fn texts(State(shared): App, Asked(wanted): Asked<Wanted>) -> Answer {
    let answer = shared.inbox.look(move |agent, _| {
        let languages = agent.languages();
        let has_texts = |code: &&str| languages.packs.has_panel(code);
        let code = wanted.languages.split(',').filter_map(|tag| languages.code(tag)).find(has_texts).unwrap_or("en");
        let all: Vec<_> = languages.packs.codes().filter(has_texts).collect();
        Ok(Json(json!({"language": code, "languages": all, "texts": languages.panel_texts(code)?})))
    });
    answer.await.ok_or_else(Fault::away)?
}

/// What the panel needs to write as the home does.
async fn home(State(shared): App) -> Answer {
    let answer = shared.inbox.look(|agent, now| {
        let layout = &agent.is_connected().then(|| agent.home())?.layout;
        let rooms: BTreeMap<_, _> = layout.rooms.iter().map(|(id, room)| (id, &room.name)).collect();
        Some(json!({
            "language": layout.language, "languages": agent.languages().packs.codes().collect::<Vec<_>>(),
            "time_zone": layout.zone.name(now), "temperature_unit": layout.scale.symbol(), "rooms": rooms,
            "currency": agent.inspect(now, |_, at| at.feeds.currency.clone()),
        }))
    });
    answer.await.flatten().map(Json).ok_or_else(Fault::away)
}
