//! The API's one form of error, and the readers of requests that give it.

use axum::Json;
use axum::extract::{FromRequest, FromRequestParts, Path, Query, Request};
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use futures_util::StreamExt;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::app::Shared;
use crate::base::text_files::{decode, parse_json};
use crate::base::units::seconds;
use axum::extract::State;
use std::sync::Arc;
use std::time::Duration;

/// For a request's head, and again for its body. It also ends a connection that is idle.
pub const PATIENCE: Duration = seconds(10);

pub type App = State<Arc<Shared>>;

const LARGEST_BODY: usize = 64 << 10;

pub type Answer = Result<Json<Value>, Fault>;

#[derive(Debug)]
pub struct Fault(StatusCode, String);

impl Fault {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self(status, message.into())
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, message)
    }

    pub fn not_found(message: impl Into<String>) -> Self {
        Self::new(StatusCode::NOT_FOUND, message)
    }

    pub fn conflict(message: impl Into<String>) -> Self {
        Self::new(StatusCode::CONFLICT, message)
    }

    pub fn away() -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, "Steward isn't connected to Home Assistant right now.")
    }
}

impl From<anyhow::Error> for Fault {
    fn from(error: anyhow::Error) -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, format!("{error:#}"))
    }
}

impl IntoResponse for Fault {
    fn into_response(self) -> Response {
        let code = self.0.canonical_reason().unwrap_or_default().to_lowercase().replace(' ', "_");
        (self.0, Json(json!({"error": {"code": code, "message": self.1}}))).into_response()
    }
}

/// A body of this media type and at most this size. No form on another site can send such a type.
pub async fn body_of(request: Request, media: &str, most: usize) -> Result<String, Fault> {
    let given = request.headers().get(header::CONTENT_TYPE).and_then(|value| value.to_str().ok()).unwrap_or_default();
    if !given.split(';').next().unwrap_or_default().trim().eq_ignore_ascii_case(media) {
        return Err(Fault::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, format!("Send the body as {media}.")));
    }
    // Gathered into one buffer as it arrives, so that a large body is in memory only once.
    let (mut chunks, mut bytes) = (request.into_body().into_data_stream(), Vec::new());
    let gather = async {
        while let Some(chunk) = chunks.next().await {
            let chunk = chunk.map_err(|_| Fault::invalid("The body was cut short."))?;
            if bytes.len() + chunk.len() > most {
                return Err(Fault::new(
                    StatusCode::PAYLOAD_TOO_LARGE,
                    format!("This body has at most {} KiB.", most >> 10),
                ));
            }
            bytes.extend_from_slice(&chunk);
        }
        Ok(())
    };
    let gathered = tokio::time::timeout(PATIENCE, gather).await;
    gathered.map_err(|_| Fault::new(StatusCode::REQUEST_TIMEOUT, "The body took too long to arrive."))??;
    decode(bytes).map_err(|line| Fault::invalid(format!("Line {line} is not UTF-8 text.")))
}

pub struct Body<T>(pub T);

impl<T: DeserializeOwned, S: Sync> FromRequest<S> for Body<T> {
    type Rejection = Fault;

    async fn from_request(request: Request, _: &S) -> Result<Self, Fault> {
        let text = body_of(request, "application/json", LARGEST_BODY).await?;
        parse_json(&text).map(Self).map_err(|(_, why)| Fault::invalid(why))
    }
}

/// The query's parameters.
pub struct Asked<T>(pub T);

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Asked<T> {
    type Rejection = Fault;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Fault> {
        Query::try_from_uri(&parts.uri).map(|query| Self(query.0)).map_err(|error| Fault::invalid(error.body_text()))
    }
}

/// The path's parameters.
pub struct Named<T>(pub T);

impl<T: DeserializeOwned + Send, S: Send + Sync> FromRequestParts<S> for Named<T> {
    type Rejection = Fault;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Fault> {
        Path::from_request_parts(parts, state)
            .await
            .map(|path| Self(path.0))
            .map_err(|error| Fault::not_found(error.body_text()))
    }
}

/// Held from reading a setting to storing it, so that no other change is lost.
pub static CHANGING: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());

/// The value with these keys replaced. Null unsets one.
pub fn patched<T: serde::Serialize + DeserializeOwned>(old: &T, keys: Map<String, Value>) -> Result<T, Fault> {
    let mut all = json!(old);
    keys.into_iter().for_each(|(key, value)| all[key] = value);
    parse_json(&all.to_string()).map_err(|(_, why)| Fault::invalid(why))
}

pub fn page_size(asked: Option<u32>) -> Result<u32, Fault> {
    Some(asked.unwrap_or(50))
        .filter(|size| (1..=200).contains(size))
        .ok_or_else(|| Fault::invalid("`limit` must be from 1 to 200."))
}
