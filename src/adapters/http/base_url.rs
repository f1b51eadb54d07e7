//! Builds the URLs of rooms and devices for linked data, from the address that the client used.

use super::fault::Fault;
use crate::base::home::{EntityId, RoomId};
use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use oxrdf::NamedNode;

/// The API's address as the client sees it, ending in a slash.
#[derive(Clone)]
pub struct Base(url::Url);

impl<S: Sync> FromRequestParts<S> for Base {
    type Rejection = Fault;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Fault> {
        let text = |name: &str| parts.headers.get(name).and_then(|value| value.to_str().ok());
        let scheme = text("x-forwarded-proto").filter(|scheme| *scheme == "https").unwrap_or("http");
        let host = text("x-forwarded-host").or(text("host")).unwrap_or_default();
        let base = format!("{scheme}://{host}{}/api/", text("x-ingress-path").unwrap_or_default());
        let url = url::Url::parse(&base)
            .ok()
            .filter(|url| NamedNode::new(url.as_str()).is_ok() && url.query().or(url.fragment()).is_none());
        url.map(Self).ok_or_else(|| Fault::invalid("The request has no usable host."))
    }
}

impl Base {
    pub fn node(&self, segments: &[&str]) -> NamedNode {
        let escaped = segments.iter().map(|segment| {
            url::form_urlencoded::byte_serialize(segment.as_bytes()).collect::<String>().replace('+', "%20")
        });
        NamedNode::new_unchecked(format!("{}{}", self.0, escaped.collect::<Vec<_>>().join("/")))
    }

    pub fn workspace(&self, room: &RoomId) -> NamedNode {
        self.node(&["workspaces", room])
    }

    pub fn artifact(&self, id: &EntityId) -> NamedNode {
        self.node(&["artifacts", id.as_str()])
    }

    pub fn affordance(&self, id: &EntityId) -> NamedNode {
        self.node(&["artifacts", id.as_str(), "set"])
    }
}
