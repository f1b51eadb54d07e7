//! A simulated month's bill under Steward, beside two plain automations and the optimum with hindsight.
//!
//! The house bills the three that are played. The plain automations ignore the limit, which can only lower their
//! bills. `DAYS` and `SEED` in the environment choose another month, and `TRACE=1` lists Steward's commands.

mod peer;
mod seeded_days;
mod strategies;
mod timing;

use serde::Deserialize;
use serde_json::json;

use seeded_days::{Month, battery};
use strategies::{Outcome, Strategy, play};
use timing::{Times, timed};

#[derive(Deserialize)]
struct Optimum {
    bill: f64,
}

fn variable(name: &str, default: u64) -> u64 {
    let parse = |text: String| text.parse().unwrap_or_else(|_| panic!("`{name}` must be a whole number"));
    std::env::var(name).map_or(default, parse)
}

fn row(name: &str, outcome: &Outcome) {
    let Outcome { bill, missed, over_limit, car_kwh, tank_kwh, .. } = outcome;
    println!("  {name:28} {bill:8.2} {missed:7} {over_limit:20} {car_kwh:8.1} {tank_kwh:9.1}");
}

fn compare(month: &Month, has_battery: bool) {
    let title = if has_battery { "With a battery" } else { "Without a battery" };
    println!("\n{title:30}     Bill  Missed  Quarters over limit  Car kWh  Tank kWh");
    let at_once = play(month, Strategy::AtOnce, has_battery);
    row("Start at once", &at_once);
    row("The N cheapest hours", &play(month, Strategy::CheapestHours, has_battery));
    let steward = play(month, Strategy::Steward, has_battery);
    row("Steward", &steward);
    match peer::ask("month_peer.py", &month.hindsight(has_battery.then(|| battery(false)))) {
        Some(Optimum { bill }) => println!("  {:28} {bill:8.2}", "Hindsight (LP lower bound)"),
        None => println!("  The optimum needs HiGHS: start this with `scripts/bench`."),
    }
    let (cost, saved) = (steward.cost, at_once.bill - steward.bill);
    println!("  saved against starting at once: {saved:.2}, and by Steward's `saved_money` {:.2}", steward.saved_money);
    let a_day = |is_battery: bool| {
        let own = cost.commands.iter().filter(|(_, entity, _)| entity.is_select() == is_battery);
        own.count() as f64 / month.stays.len() as f64
    };
    println!("  commands a day: {:.1} to loads, {:.1} to the battery", a_day(false), a_day(true));
    println!("  handling new feeds, which always replans: {}", Times::of(cost.replans));
    println!("  the slowest of all {} inputs: {:.3} ms", cost.inputs, cost.slowest * 1e3);
    for (at, entity, setting) in cost.commands.iter().filter(|_| variable("TRACE", 0) > 0) {
        println!("    {at} {entity} {}", json!(setting));
    }
}

fn main() {
    let (days, seed) = (variable("DAYS", 30), variable("SEED", 1));
    assert!((1..=365).contains(&days), "`DAYS` must be from 1 to 365");
    let month = Month::new(days as usize, seed);
    println!("{days} days from seed {seed}, with {} deadlines. Bills are in euros.", 2 * days);
    let ((), took) = timed(|| [false, true].into_iter().for_each(|has_battery| compare(&month, has_battery)));
    println!("\nThis took {took:.0} s.");
}
