//! The planner beside HiGHS, on the same instances in the same run. Start it with `scripts/bench`.
//!
//! Each instance is solved once, cold, because the tail over instances is what matters here.

mod peer;
mod timing;

use serde_json::{Value, json};
use steward::bench::{Home, Problem};
use timing::{Times, timed};

const HOMES: u64 = 100;
const REQUESTS: usize = 5;
/// HiGHS gets every so-manyth instance, or the run would take too long.
const PEER_STRIDE: usize = 5;

/// Rooms of five devices, a third of them occupied. Returns the home and the watts that can move each way.
fn home(devices: usize, rng: &mut fastrand::Rng) -> (Value, [f64; 2]) {
    let (mut areas, mut entities, mut movable) = (json!({}), json!({"sensor.meter": {"meters": "home"}}), [0.0; 2]);
    for index in 0..devices {
        let room = format!("room{}", index / 5);
        areas[&room] = json!({});
        entities[format!("binary_sensor.{room}")] =
            json!({"area": room, "device_class": "occupancy", "state": if rng.u8(..3) == 0 { "on" } else { "off" }});
        let level = f64::from(rng.u8(..=5)) / 5.0;
        let state = |on| if level > 0.0 { on } else { "off" };
        let (domain, least, most, level, mut device) = match rng.u8(..20) {
            0..10 => ("light", 5.0, 150.0, level, json!({"state": state("on"), "brightness": (level * 255.0) as u8})),
            10..14 => ("fan", 10.0, 200.0, level, json!({"state": state("on"), "percentage": (level * 100.0) as u8})),
            14..19 => ("switch", 20.0, 3500.0, level.ceil(), json!({"state": state("on")})),
            _ => (
                "number",
                3680.0,
                11_000.0,
                0.375 + level * 0.625,
                json!({"state": 6.0 + level * 10.0, "min": 6, "max": 16}),
            ),
        };
        let watts = (least * f64::powf(most / least, rng.f64()) * 10.0).round() / 10.0;
        movable[0] += watts * (level - if domain == "number" { 0.375 } else { 0.0 });
        movable[1] += watts * (1.0 - level);
        (device["area"], device["watts"]) = (room.into(), watts.into());
        device["settings"] = json!({"flexible": true, "absorbs": true, "priority": rng.u8(1..=5)});
        entities[format!("{domain}.d{index}")] = device;
    }
    (json!({"base_watts": 400, "areas": areas, "entities": entities}), movable)
}

/// Each problem's optimum and the seconds that HiGHS took.
fn highs(problems: &[&Problem]) -> Option<Vec<(Option<u64>, f64)>> {
    peer::ask("highs_peer.py", &problems.iter().map(|problem| problem.to_json()).collect())
}

fn main() {
    println!(
        "Devices  Goal       Solver: median   p99   max   From states: median   p99   HiGHS: median  Ratio of medians  of means   (ms)"
    );
    for devices in [200, 1_000] {
        for (goal, increase, tolerance) in
            [("at least", false, None), ("band", false, Some(3.0)), ("increase", true, None)]
        {
            let (mut whole, mut solved) = (Vec::new(), Vec::new());
            for seed in 0..HOMES {
                let mut rng = fastrand::Rng::with_seed(seed);
                let (description, movable) = home(devices, &mut rng);
                let mut home = Home::new(&description);
                for _ in 0..REQUESTS {
                    let watts = (movable[usize::from(increase)] * (0.01 + 0.89 * rng.f64())).round();
                    let (problem, took) = timed(|| home.plan(increase, watts, tolerance));
                    whole.push(took);
                    let problem = problem();
                    let (solution, took) = timed(|| problem.solve());
                    assert!(solution.is_none_or(|(_, proven)| proven));
                    solved.push((problem, solution.map(|(cost, _)| cost), took));
                }
            }
            let (ours, whole) = (Times::of(solved.iter().map(|one| one.2)), Times::of(whole));
            print!(
                "{devices:7}  {goal:9}  {:14.3} {:5.3} {:5.3}  {:20.3} {:5.3}",
                ours.median, ours.p99, ours.max, whole.median, whole.p99
            );
            let shared: Vec<_> = solved.iter().step_by(PEER_STRIDE).collect();
            if let Some(peer) = highs(&shared.iter().map(|one| &one.0).collect::<Vec<_>>()) {
                assert_eq!(
                    peer.iter().map(|one| one.0).collect::<Vec<_>>(),
                    shared.iter().map(|one| one.1).collect::<Vec<_>>(),
                    "the optima differ"
                );
                let (ours, peer) = (Times::of(shared.iter().map(|one| one.2)), Times::of(peer.iter().map(|one| one.1)));
                print!("  {:14.1}  {:16.0}  {:8.0}", peer.median, peer.median / ours.median, peer.mean / ours.mean);
            }
            println!();
        }
    }
}
