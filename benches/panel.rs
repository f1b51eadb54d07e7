//! How long the panel's routes take with 2,000 entities and 100,000 rows each of messages and events.

mod homes;
mod timing;

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::Duration;

use homes::{ENTITIES, large_home};
use serde_json::json;
use timing::{Times, timed};

const ROWS: i64 = 100_000;
const ROUNDS: usize = 100;
/// `/health` does nothing, and so shows what a connection costs.
const ROUTES: [(&str, &str); 21] = [
    ("GET /health", ""),
    ("GET /api/status", ""),
    ("GET /texts.json?languages=fr", ""),
    ("GET /api/home", ""),
    ("GET /api/power?hours=168", ""),
    ("GET /api/day-plan", ""),
    ("GET /api/devices?search=kitchen", ""),
    ("GET /api/taught", ""),
    ("GET /api/signifiers", ""),
    ("PATCH /api/sensors", "{}"),
    ("GET /api/rooms", ""),
    ("GET /api/loads", ""),
    ("GET /api/sensors", ""),
    ("GET /api/checklist", ""),
    ("POST /api/plans", r#"{"watts": 5000}"#),
    ("GET /api/plans/curve", ""),
    ("POST /api/messages", r#"{"text": "is the kitchen light on?"}"#),
    ("GET /api/history/events", ""),
    ("GET /api/history/messages?before=50000", ""),
    ("GET /api/history/misses", ""),
    ("GET /api/history/missed", ""),
];

fn request(address: SocketAddr, route: &str, body: &str) {
    let (mut stream, mut answer) = (TcpStream::connect(address).unwrap(), String::new());
    let head = "HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nContent-Type: application/json";
    stream.write_all(format!("{route} {head}\r\nContent-Length: {}\r\n\r\n{body}", body.len()).as_bytes()).unwrap();
    stream.read_to_string(&mut answer).unwrap();
    assert!(answer.starts_with("HTTP/1.1 200"), "{route}: {answer}");
}

fn main() {
    let mut home = large_home(ENTITIES);
    for (index, (id, entity)) in home["entities"].as_object_mut().unwrap().iter_mut().enumerate() {
        if ["light.", "switch.", "fan."].iter().any(|domain| id.starts_with(domain)) {
            (entity["state"], entity["watts"], entity["labels"]) =
                (json!("on"), json!(5 + index % 97), json!(["steward_flexible"]));
        }
    }
    let visit = |address| {
        request(address, "POST /api/events", r#"{"watts": 2000}"#);
        for (route, body) in ROUTES {
            let round = |_| {
                // Within the API's rate limit.
                std::thread::sleep(Duration::from_millis(25));
                timed(|| request(address, route, body)).1
            };
            println!("{route:40} {}", Times::of((0..ROUNDS).map(round)));
        }
    };
    steward::bench::with_panel(&home, ROWS, tempfile::tempdir().unwrap().path(), visit).unwrap();
}
