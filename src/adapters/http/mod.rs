//! The panel, the JSON API, `/health` and `/ready`.

mod api;
mod base_url;
mod chart;
mod fault;
mod guard;
mod hypermedia;
mod import;
mod language;
mod loads;
mod page;
mod sensors;
mod setup;
mod taught;
mod things;
mod transfer;
mod turtle;
mod wishes;

use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::http::StatusCode;
use axum::routing::get;
use axum::{Extension, Router, middleware};
use fault::{App, Fault, PATIENCE};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;

use crate::app::Shared;

const MOST_CONNECTIONS: usize = 256;
const LARGEST_HEAD: usize = 32 << 10;

async fn ready(State(shared): App) -> (StatusCode, &'static str) {
    if shared.status.borrow().ready {
        (StatusCode::OK, "ready\n")
    } else {
        (StatusCode::SERVICE_UNAVAILABLE, "not ready\n")
    }
}

fn router(shared: &Arc<Shared>) -> Router {
    Router::new()
        .route("/health", get(async || "ok\n"))
        .route("/ready", get(ready))
        .merge(page::routes())
        .merge(api::routes())
        .merge(chart::routes(shared))
        .merge(loads::routes())
        .merge(sensors::routes())
        .merge(setup::routes())
        .merge(hypermedia::routes())
        .merge(things::routes())
        .merge(wishes::routes())
        .merge(transfer::routes())
        .merge(taught::routes())
        .merge(language::routes())
        .fallback(async || Fault::not_found("There is no such route; /api/openapi.json lists them."))
        .method_not_allowed_fallback(async || {
            Fault::new(StatusCode::METHOD_NOT_ALLOWED, "That route doesn't take this method.")
        })
        .layer(middleware::from_fn(language::note))
        .layer(middleware::from_fn_with_state(guard::Guard::new(&shared.settings), guard::check))
        .with_state(shared.clone())
}

pub async fn serve(listener: TcpListener, shared: Arc<Shared>) {
    let (router, places) = (router(&shared), Arc::new(Semaphore::new(MOST_CONNECTIONS)));
    loop {
        let Ok((stream, peer)) = listener.accept().await else {
            // Out of file handles: wait for some to be closed.
            tokio::time::sleep(Duration::from_millis(100)).await;
            continue;
        };
        let Ok(place) = places.clone().try_acquire_owned() else { continue };
        let _ = stream.set_nodelay(true);
        let service = TowerToHyperService::new(tower_layer::Layer::layer(
            &Extension(guard::Peer(peer.ip().to_canonical())),
            router.clone(),
        ));
        tokio::spawn(async move {
            let mut http = hyper::server::conn::http1::Builder::new();
            http.timer(TokioTimer::new()).header_read_timeout(PATIENCE).max_buf_size(LARGEST_HEAD);
            let _ = http.serve_connection(TokioIo::new(stream), service).await;
            drop(place);
        });
    }
}
