//! The routes for the checklist, the mode, and preparing to uninstall.

use std::sync::Arc;

use axum::extract::State;
use axum::routing::{get, put};
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::json;

use super::api::demand;
use super::fault::{Answer, App, Body, Fault};
use super::loads::inspect;
use crate::app::Shared;
use crate::app::checklist;
use crate::decisions::energy::{Mode, Request, Which};

pub fn routes() -> Router<Arc<Shared>> {
    Router::new()
        .route("/api/checklist", get(list))
        .route("/api/mode", put(mode))
        .route("/api/retirement", put(retire).delete(come_back))
}

async fn list(State(shared): App) -> Answer {
    let (status, own) = (shared.status(), shared.clone());
    let assist = if let Some(home) = &status.home { home.assist().await } else { None };
    let language = super::language::asked().unwrap_or_default();
    let items = shared
        .inbox
        .look(move |agent, now| checklist::items(agent, &own.settings, &status, assist, &language, now))
        .await;
    Ok(Json(
        json!({"items": items.ok_or_else(Fault::away)?, "retired": shared.is_retired(), "version": env!("CARGO_PKG_VERSION")}),
    ))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Wanted {
    mode: Mode,
}

async fn mode(State(shared): App, Body(wanted): Body<Wanted>) -> Answer {
    if shared.is_retired() {
        return Err(Fault::conflict("Steward is prepared for uninstalling. Set it up again first."));
    }
    demand(&shared, Ok(Request::Mode(wanted.mode))).await
}

/// Prepares for uninstalling. Removes nothing until every load is restored, since the safety net may be needed.
async fn retire(State(shared): App) -> Answer {
    for request in [Request::Mode(Mode::Paused), Request::Lift(Which::default()), Request::Cancel(Which::default())] {
        let _ = demand(&shared, Ok(request)).await?;
    }
    let held = inspect(&shared, |controller, at| {
        controller.ledger.held().map(|(id, _)| at.home.name_of(id)).collect::<Vec<_>>().join(", ")
    })
    .await?;
    if !held.is_empty() {
        return Err(Fault::conflict(format!(
            "Steward is paused, but these are not back yet, so it removed nothing: {held}."
        )));
    }
    shared.choose(|choices| choices.retired = true).await?;
    let kept = if let Some(home) = shared.status().home { home.remove_all().await? } else { Vec::new() };
    Ok(Json(json!({"blueprints_in_use": kept})))
}

async fn come_back(State(shared): App) -> Answer {
    shared.choose(|choices| choices.retired = false).await?;
    demand(&shared, Ok(Request::Mode(Mode::Active))).await
}
