//! The time from a sentence to its first command or its reply, in a home of 2,000 exposed entities.

mod timing;

use serde_json::{Value, json};
use steward::bench::Home;
use timing::{Times, timed};

const ENTITIES: usize = 2_000;
const ROUNDS: usize = 5;

/// The nine-room test home, with more rooms of twenty entities each.
fn large_home() -> Value {
    let mut home: Value = serde_json::from_str(include_str!("../tests/homes/nine-rooms.json")).unwrap();
    let kinds = [
        ("light", "Lamp"),
        ("light", "Spot"),
        ("switch", "Plug"),
        ("sensor", "Battery"),
        ("sensor", "Voltage"),
        ("binary_sensor", "Contact"),
        ("cover", "Shutter"),
        ("fan", "Fan"),
    ];
    let mut rng = fastrand::Rng::with_seed(1);
    let mut word = || (0..7).map(|_| rng.lowercase()).collect::<String>();
    for index in 0..ENTITIES - home["entities"].as_object().unwrap().len() {
        let (room, (domain, noun)) = (format!("room{}", index / 20), kinds[index % kinds.len()]);
        if index % 20 == 0 {
            home["areas"][&room] = json!({"name": word(), "floor": format!("Wing {}", index / 400)});
        }
        home["entities"][format!("{domain}.e{index}")] = json!({"name": format!("{} {noun}", word()), "area": room});
    }
    home
}

fn main() {
    let mut home = Home::new(&large_home());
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
