//! The time from a sentence to its first command or its reply, in a home of 2,000 exposed entities.

mod homes;
mod timing;

use homes::{ENTITIES, large_home};
use serde_json::Value;
use steward::bench::Home;
use timing::{Times, timed};

const ROUNDS: usize = 5;

fn main() {
    let mut home = Home::new(&large_home(ENTITIES));
    let cases =
        include_str!("../tests/conversations/en-studied.jsonl").lines().map(|line| serde_json::from_str(line).unwrap());
    let cases: Vec<Value> = cases.collect();
    let mut times = Vec::new();
    for (number, case) in cases.iter().cycle().take(ROUNDS * cases.len()).enumerate() {
        for turn in case["turns"].as_array().unwrap() {
            let (text, room, conversation) =
                (turn["say"].as_str().unwrap(), case["room"].as_str().unwrap_or_default(), number.to_string());
            let (finish, took) = timed(|| home.understand(text, room, &conversation));
            finish(&mut home);
            times.push(took);
        }
    }
    let (count, Times { median, mean, p99, max }) = (times.len(), Times::of(times));
    println!(
        "{count} sentences, {ENTITIES} entities: median {median:.3} ms, mean {mean:.3}, p99 {p99:.3}, max {max:.3}"
    );
}
