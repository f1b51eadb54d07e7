//! Access control. An add-on serves only the Supervisor's ingress. Otherwise a client needs the token or, if none is
//! set, must address Steward as localhost.

use std::net::IpAddr;
use std::sync::{Arc, Mutex};

use axum::Extension;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use subtle::ConstantTimeEq;

use super::fault::Fault;
use crate::agent::RateLimit;
use crate::app::now;
use crate::app::settings::{Settings, Token};

const POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'self'";

#[derive(Clone, Copy)]
pub struct Peer(pub IpAddr);

pub struct Guard {
    ingress: Option<IpAddr>,
    token: Token,
    /// Rate limits for admitted requests and for wrong tokens. They are separate, so guessing can't lock users out.
    allowances: Mutex<[RateLimit; 2]>,
}

/// Whether the host is a loopback name. Another site can point its own name at this machine, but can't use these.
fn is_local(host: &str) -> bool {
    let url = url::Url::parse(&format!("http://{host}"));
    match url.as_ref().ok().and_then(url::Url::host) {
        Some(url::Host::Domain(name)) => name == "localhost",
        Some(url::Host::Ipv4(address)) => address.is_loopback(),
        Some(url::Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

impl Guard {
    pub fn new(settings: &Settings) -> Arc<Self> {
        let ingress = settings.supervisor.token.as_ref().map(|_| settings.supervisor.peer);
        let allowances = Mutex::new([RateLimit::new(600, 100), RateLimit::new(20, 1)]);
        Arc::new(Self { ingress, token: settings.http.token.clone(), allowances })
    }

    fn spend(&self, which: usize) -> Result<(), Fault> {
        let has_one = self.allowances.lock().expect("nothing panics while it holds this lock")[which].spend(now());
        has_one
            .then_some(())
            .ok_or_else(|| Fault::new(StatusCode::TOO_MANY_REQUESTS, "There are too many requests. Try again shortly."))
    }

    fn admits(&self, peer: IpAddr, path: &str, headers: &HeaderMap) -> Result<(), Fault> {
        let text = |name: &str| headers.get(name).map(|value| value.to_str().unwrap_or("?"));
        let forbidden = |why| Err(Fault::new(StatusCode::FORBIDDEN, why));
        let is_probe = ["/health", "/ready"].contains(&path);
        // Docker's health check comes from inside the container.
        if self.ingress.is_some_and(|ingress| peer != ingress && !(is_probe && peer.is_loopback())) {
            return forbidden("Open the panel from Home Assistant.");
        }
        if is_probe {
            return Ok(());
        }
        let (host, token) = (text("host").unwrap_or_default(), self.token.reveal());
        let is_page = super::page::has(path);
        // Under ingress the origin is Home Assistant's, by whatever name it was reached.
        let is_foreign = matches!(text("sec-fetch-site"), Some("cross-site" | "same-site"))
            || (self.ingress.is_none()
                && text("origin").is_some_and(|origin| origin.split_once("://").is_none_or(|(_, own)| own != host)));
        if is_foreign && !is_page {
            return forbidden("Another site's page may not use this API.");
        }
        if self.ingress.is_none() && token.is_empty() && !is_local(host) {
            return forbidden("Without `http.token`, Steward answers only to localhost.");
        }
        let given = text("authorization").and_then(|value| value.strip_prefix("Bearer ")).unwrap_or_default();
        if self.ingress.is_none() && !token.is_empty() && !bool::from(given.as_bytes().ct_eq(token.as_bytes())) {
            if is_page {
                return Ok(());
            }
            self.spend(1)?;
            return Err(Fault::new(StatusCode::UNAUTHORIZED, "Send `http.token` as a bearer token."));
        }
        self.spend(0)
    }
}

pub async fn check(
    State(guard): State<Arc<Guard>>,
    Extension(Peer(peer)): Extension<Peer>,
    request: Request,
    next: Next,
) -> Response {
    let mut response = match guard.admits(peer, request.uri().path(), request.headers()) {
        Ok(()) => next.run(request).await,
        Err(fault) => fault.into_response(),
    };
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

#[cfg(test)]
mod tests {
    use super::*;

    fn status(environment: &[(&str, &str)], peer: &str, path: &str, headers: &[(&'static str, &str)]) -> u16 {
        let settings =
            Settings::parse("", "", environment.iter().map(|(name, value)| ((*name).into(), (*value).into()))).unwrap();
        let headers = headers.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect();
        Guard::new(&settings)
            .admits(peer.parse().unwrap(), path, &headers)
            .map_or_else(|fault| fault.into_response().status().as_u16(), |()| 200)
    }

    #[test]
    fn without_a_token_no_other_site_gets_in() {
        let local = |headers: &[_]| status(&[], "127.0.0.1", "/api/status", headers);
        assert_eq!(local(&[("host", "localhost:8099"), ("origin", "http://localhost:8099")]), 200);
        assert_eq!(local(&[("host", "[::1]:8099")]), 200);
        assert_eq!(local(&[("host", "localhost:8099"), ("origin", "http://localhost:3000")]), 403);
        assert_eq!(local(&[("host", "localhost:8099"), ("origin", "null")]), 403);
        assert_eq!(local(&[("host", "localhost:8099"), ("sec-fetch-site", "cross-site")]), 403);
        assert_eq!(local(&[("host", "rebound.example:8099"), ("origin", "http://rebound.example:8099")]), 403);
    }

    #[test]
    fn a_token_guards_the_api_and_neither_the_page_nor_the_probes() {
        let with = |path, given| {
            status(
                &[("STEWARD_HTTP__TOKEN", "secret")],
                "192.0.2.1",
                path,
                &[("host", "pi.example"), ("authorization", given)],
            )
        };
        assert_eq!(
            [
                with("/api/status", "Bearer secret"),
                with("/api/status", "Bearer secre"),
                with("/", ""),
                with("/ready", "")
            ],
            [200, 401, 200, 200]
        );
    }

    #[test]
    fn an_add_on_serves_only_ingress() {
        let from = |peer, path| status(&[("SUPERVISOR_TOKEN", "x")], peer, path, &[("origin", "https://home.example")]);
        assert_eq!(
            [
                from("172.30.32.2", "/api/status"),
                from("172.30.33.1", "/health"),
                from("127.0.0.1", "/"),
                from("127.0.0.1", "/health")
            ],
            [200, 403, 403, 200]
        );
    }
}
