//! Wishes among many signifiers, memory over days of events, and state changes as the home grows.

mod homes;
mod timing;

use std::time::Duration;

use homes::{ENTITIES, large_home};
use steward::bench::Home;
use timing::{Times, timed};

const SMALL: usize = 500;

fn megabytes() -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kilobytes =
        status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.split_whitespace().next()?.parse().ok());
    kilobytes.unwrap_or(f64::NAN) / 1024.0
}

fn show(what: &str, times: impl IntoIterator<Item = f64>) {
    println!("{what}: {}", Times::of(times));
}

/// Every eighth of the added entities is a lamp.
fn lamp(number: usize, entities: usize) -> String {
    format!("light.e{}", number % (entities / 10) * 8)
}

fn reduce(home: &mut Home, entities: usize) {
    (0..40).for_each(|number| home.flick(&lamp(number, entities), true)(home));
    assert!(home.reduce(100.0) > 0.0);
}

fn days() {
    let mut home = Home::new(&large_home(SMALL));
    for hour in 1..=72 {
        reduce(&mut home, SMALL);
        for minute in 0..70 {
            home.flick(&lamp(minute % 5, SMALL), minute % 2 == 0)(&mut home);
            home.wait(Duration::from_secs(60));
        }
        if [1, 24, 48, 72].contains(&hour) {
            println!("after {hour} events of an hour: {:.1} MB", megabytes());
        }
    }
}

fn wishes() {
    let mut home = Home::new(&large_home(ENTITIES));
    let what = format!("a wish among {} signifiers", home.remember(21));
    let wish = |number: usize| {
        let (room, conversation) = (format!("room{}", number % 90), number.to_string());
        let (finish, took) = timed(|| home.understand("it's too dark in here", &room, &conversation));
        finish(&mut home);
        home.wait(Duration::from_secs(1));
        took
    };
    show(&what, (0..5_000).map(wish));
}

/// Half of the pending commands wait for a time, and half for a reading.
fn plan(home: &mut Home, count: usize) {
    for number in 0..count {
        let when = ["in", "when the corridor temperature goes above"][number % 2];
        let text = format!("turn on the hall light {when} {} {}", 100 + number, ["minutes", "degrees"][number % 2]);
        home.understand(&text, "hall", &number.to_string())(home);
    }
    assert_eq!(home.act("status", &serde_json::json!({}))["later"].as_array().map(Vec::len), Some(count));
}

fn changes(entities: usize, pending: usize) {
    let mut home = Home::new(&large_home(entities));
    plan(&mut home, pending);
    reduce(&mut home, entities);
    let change = |number: usize| {
        let tell = home.flick(&lamp(number, entities), (number / (entities / 10)).is_multiple_of(2));
        timed(|| tell(&mut home)).1
    };
    show(
        &format!("a change among {entities} entities, 1,000 a second in an event, {pending} commands pending"),
        (0..60_000).map(change),
    );
    println!("  resident memory, with the simulated house: {:.0} MB", megabytes());
}

fn main() {
    days();
    changes(ENTITIES, 0);
    changes(ENTITIES, 200);
    wishes();
    changes(10 * ENTITIES, 0);
}
