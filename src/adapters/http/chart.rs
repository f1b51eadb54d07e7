//! Samples the meter, and serves its last hour for the panel's chart.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use axum::routing::get;
use axum::{Json, Router};
use serde_json::json;
use tokio::sync::watch;

use crate::app::Shared;
use crate::base::units::seconds;

const EVERY: Duration = seconds(2);
const MOST_SAMPLES: usize = 1800;

pub fn routes(shared: &Shared) -> Router<Arc<Shared>> {
    let (inbox, (keep, kept)) = (shared.inbox.clone(), watch::channel(VecDeque::new()));
    tokio::spawn(async move {
        while let Some(sample) = inbox.look(|agent, now| (now.millis(), agent.meter())).await {
            keep.send_modify(|samples| {
                samples.drain(..(samples.len() + 1).saturating_sub(MOST_SAMPLES));
                samples.push_back(sample);
            });
            tokio::time::sleep(EVERY).await;
        }
    });
    Router::new().route("/api/meter", get(async move || Json(json!({"samples": *kept.borrow()}))))
}
