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

fn changes(entities: usize) {
    let mut home = Home::new(&large_home(entities));
    reduce(&mut home, entities);
    let change = |number: usize| {
        let tell = home.flick(&lamp(number, entities), (number / (entities / 10)).is_multiple_of(2));
        timed(|| tell(&mut home)).1
    };
    show(&format!("a change among {entities} entities, 1,000 a second in an event"), (0..60_000).map(change));
    println!("  resident memory, with the simulated house: {:.0} MB", megabytes());
}

fn main() {
    days();
    changes(ENTITIES);
    wishes();
    changes(10 * ENTITIES);
}
