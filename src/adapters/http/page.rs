//! The panel's files, built into the binary.

use std::sync::Arc;

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;

use crate::app::Shared;

macro_rules! files {
    ($($kind:literal: $($name:literal)*;)*) => {
        &[("/", "text/html; charset=utf-8", include_str!("panel/index.html")), $($((concat!("/", $name), $kind, include_str!(concat!("panel/", $name))),)*)*]
    };
}

/// Path, media type and content.
const FILES: &[(&str, &str, &str)] = files! {
    "text/css": "panel.css" "vendor/uplot.css";
    "image/svg+xml": "icon.svg";
    "text/javascript": "panel.js" "api.js" "texts.js" "parts.js" "forms.js" "chart.js" "claims.js" "now.js" "day.js" "run.js"
        "plan.js" "loads.js" "sensors.js" "chat.js" "teach.js" "wishes.js" "history.js" "setup.js" "vendor/uplot.js" "vendor/icons.js";
};

pub fn has(path: &str) -> bool {
    path == super::language::TEXTS || FILES.iter().any(|file| file.0 == path)
}

pub fn routes() -> Router<Arc<Shared>> {
    let description = ("/api/openapi.json", "application/json", include_str!("openapi.json"));
    let files = FILES.iter().copied().chain([description]);
    files.fold(Router::new(), |router, (path, kind, content)| {
        router.route(path, get(async move || ([(CONTENT_TYPE, kind)], content)))
    })
}
