//! Tests against a scripted server on loopback.

use std::io::{Read, Seek};
use std::sync::{Arc, Mutex};

use axum::Json;
use axum::http::StatusCode;
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;

use super::*;

const TOKEN: &str = "sk-Zq81/Vx7+Lm40Tt92";
const WORD: &str = r#"{"word": "glare"}"#;

type Reply = (StatusCode, Json<Value>);

fn says(content: impl Into<Value>, finish_reason: &str) -> Reply {
    let message = json!({"content": content.into(), "refusal": null});
    (StatusCode::OK, Json(json!({"choices": [{"message": message, "finish_reason": finish_reason}]})))
}

fn refuses(status: StatusCode, why: &str) -> Reply {
    (status, Json(json!({"error": {"message": why}})))
}

struct Outcome {
    words: Vec<Option<String>>,
    requests: usize,
    log: String,
}

/// Starts the server, and asks it twice.
async fn ask_of(server: impl Fn(&Value) -> Reply + Clone + Send + Sync + 'static) -> Outcome {
    #[allow(deprecated, reason = "the command uses ring too")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/v1", listener.local_addr().unwrap());
    // A unique model name, since the form that worked is remembered and a port may be reused.
    let model = json!({"url": url, "name": fastrand::u64(..).to_string(), "token": TOKEN});
    let (model, requests): (Model, _) = (serde_json::from_value(model).unwrap(), Arc::new(Mutex::new(0)));
    let count = requests.clone();
    let complete = move |Json(body): Json<Value>| {
        *count.lock().unwrap() += 1;
        std::future::ready(server(&body))
    };
    let router = axum::Router::new().route("/v1/chat/completions", axum::routing::post(complete));
    tokio::spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            let service = TowerToHyperService::new(router.clone());
            tokio::spawn(hyper::server::conn::http1::Builder::new().serve_connection(TokioIo::new(stream), service));
        }
    });
    let mut file = Arc::new(tempfile::tempfile().unwrap());
    let _logging = tracing::subscriber::set_default(tracing_subscriber::fmt().with_writer(file.clone()).finish());
    let (mut words, mut log) = (Vec::new(), String::new());
    for _ in 0..2 {
        words.push(Client(model.clone()).align("dazzle", &["glare".into(), "heat".into()]).await);
    }
    file.rewind().and_then(|()| file.read_to_string(&mut log)).unwrap();
    let requests = *requests.lock().unwrap();
    Outcome { words, requests, log }
}

impl Outcome {
    #[track_caller]
    fn is(&self, word: Option<&str>, requests: usize, logged: &str) {
        assert!(self.words.iter().all(|own| own.as_deref() == word), "{:?}\n{}", self.words, self.log);
        assert_eq!(self.requests, requests);
        assert!(self.log.contains(logged), "{}", self.log);
    }
}

/// All cases are in one test, since a process asks only two questions at a time.
#[tokio::test]
async fn reasoning_models_are_understood_and_refusals_are_logged_without_the_token() {
    refused_parameters_are_left_out_from_then_on().await;
    reasoning_gets_more_tokens().await;
    the_answer_is_found_after_reasoning_and_among_prose().await;
    other_refusals_are_logged_with_their_reason().await;
    an_echoed_token_is_not_logged().await;
}

async fn refused_parameters_are_left_out_from_then_on() {
    let without = |names: &'static [&str]| {
        ask_of(move |body| match names.iter().find(|&&name| body.get(name).is_some()) {
            Some(name) => refuses(StatusCode::BAD_REQUEST, &format!("Unsupported parameter: '{name}'.")),
            None => says(WORD, "stop"),
        })
    };
    without(&[]).await.is(Some("glare"), 2, "");
    without(&["max_tokens", "temperature"]).await.is(Some("glare"), 3, "Unsupported parameter: 'max_tokens'.");
    without(&["max_completion_tokens", "temperature"]).await.is(Some("glare"), 4, "'temperature'");
    without(&["messages"]).await.is(None, 6, "of no use: it answered 400 Bad Request: Unsupported parameter");
}

async fn reasoning_gets_more_tokens() {
    for cut in ["", r#"<think>Perhaps {"word": "heat"}"#, r#"Perhaps {"word": "heat"} or"#] {
        let server = move |body: &Value| match body["max_tokens"].as_u64() {
            Some(..1_000) => says(cut, "length"),
            _ => says(WORD, "stop"),
        };
        ask_of(server).await.is(Some("glare"), 3, "");
    }
    ask_of(|_| says("", "length")).await.is(None, 3, "used up 4000 tokens");
}

async fn the_answer_is_found_after_reasoning_and_among_prose() {
    for content in [
        json!(format!(r#"<think>Not {{"word": "heat"}} {{</think>{WORD}"#)),
        json!(format!(r#"Not {{"word": "heat"}}</think>{WORD}"#)),
        json!(format!("Given {{a word}} and {{\"known\": 2}}:\n```json\n{WORD}\n```\nAnything else? :-}}")),
        json!([{"type": "thinking", "text": r#"{"word": "heat"}"#}, {"type": "text", "text": WORD}]),
    ] {
        ask_of(move |_| says(content.clone(), "stop")).await.is(Some("glare"), 2, "");
    }
    ask_of(|_| says(format!(r#"{{"draft": {WORD}"#), "stop")).await.is(None, 2, "not what was asked for");
}

async fn other_refusals_are_logged_with_their_reason() {
    let declined = json!({"choices": [{"message": {"content": null, "refusal": "I can't\nhelp."}}]});
    ask_of(move |_| (StatusCode::OK, Json(declined.clone()))).await.is(None, 2, "it declined: I can't help.");
    ask_of(|_| refuses(StatusCode::NOT_FOUND, "no such model")).await.is(None, 2, "404 Not Found: no such model");
}

async fn an_echoed_token_is_not_logged() {
    for echo in [TOKEN, &TOKEN[..12], "sk-Zq81***Tt92", "sk-Zq81%2FVx7%2BLm40Tt92"] {
        let outcome = ask_of(move |_| refuses(StatusCode::UNAUTHORIZED, &format!("Wrong key '{echo}' given"))).await;
        outcome.is(None, 2, "401 Unauthorized: Wrong key … given");
        assert!(!outcome.log.contains("Zq81") && !outcome.log.contains("Tt92"), "{}", outcome.log);
    }
}
