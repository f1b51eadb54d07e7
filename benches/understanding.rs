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
            times.push((took, text));
        }
    }
    println!("{} sentences, {ENTITIES} entities: {}", times.len(), Times::of(times.iter().map(|time| time.0)));
    times.sort_by(|a, b| b.0.total_cmp(&a.0));
    times.dedup_by_key(|time| time.1);
    times.iter().take(10).for_each(|(took, text)| println!("{:.3} ms: {text}", took * 1e3));

    for (what, part) in [
        ("commands", "dim the hall light to 20 percent and "),
        ("unknown words", "lorem ipsum dolor sit amet elit sed do "),
    ] {
        for count in [1, 3, 9, 25] {
            let text = part.repeat(count);
            let time = |round: usize| {
                let (finish, took) = timed(|| home.understand(&text, "", &format!("{what} {count} {round}")));
                finish(&mut home);
                took
            };
            println!("{} characters of {what}: {}", text.len(), Times::of((0..100).map(time)));
        }
    }
}
