//! Seeded nights in which things go wrong for a while, and then leave just enough time for every run. No deadline may be
//! missed, no load may get much more than it needs, and the battery may not be left forced.

use fastrand::Rng;
use serde_json::{Value, json};

use super::faults::failures;
use super::tariff_home::{CHARGER, TANK, described, heater, hour, tank, with_battery, with_car};
use super::{Scenario, with};
use crate::agent::Input;
use crate::base::units::{minutes, seconds};

const PUMP: &str = "switch.pump";
const PARTS: [&str; 5] = [TANK, PUMP, CHARGER, "switch.charger", "select.battery"];
/// In hours: the faults end, and the runs are due. The runs take at most six one after the other.
const CALM: f64 = 4.0;
const DUE: f64 = 11.0;
/// In minutes of running: what slow devices, their reports and a limit's reaction may lose at the very end.
const SLACK: f64 = 4.0;
/// The calm hours have 28 periods. More switchings than two in each are flapping.
const MOST_STARTS: usize = 56;

fn home(rng: &mut Rng) -> Scenario {
    let pump = with(heater(900), "settings", json!({"min_on": 600, "min_off": 300}));
    let mut home = described(with_car(json!({TANK: tank(2000), PUMP: pump})));
    if rng.bool() {
        home = with_battery(home, rng.u32(10..100));
    }
    let mut series = |count: usize, least: f64, most: f64| -> Vec<f64> {
        (0..count).map(|_| least + (most - least) * f64::from(rng.u8(..20)) / 20.0).collect()
    };
    home["energy"] = json!({"price": series(96, -0.05, 0.5), "base_watts": series(25, 0.0, 800.0)});
    for part in PARTS.into_iter().filter(|part| home["entities"].get(part).is_some()).collect::<Vec<_>>() {
        home["entities"][part]["quirks"] = match rng.u8(..6) {
            0 => json!({"delay": rng.u16(1..30)}),
            1 => json!({"poll": rng.u16(1..90)}),
            2 => json!({"stale": rng.u16(1..60)}),
            _ => json!({}),
        };
    }
    Scenario::of(&home)
}

fn affect(home: &mut Scenario, entity: &str, changes: Value) {
    if home.house.description.entities.contains_key(entity) {
        let inputs = home.affect(entity, &changes);
        home.feed(inputs);
    }
}

/// Returns what it did, for the failure's message.
fn disturb(home: &mut Scenario, rng: &mut Rng) -> String {
    let (part, span, kind) = (rng.choice(PARTS).unwrap(), seconds(rng.u64(1..900)), rng.u8(..10));
    let line = format!("{} kind {kind}, {part}, {span:?}", home.now);
    match kind {
        0 => affect(home, part, json!({"fault": "error"})),
        1 => affect(home, part, json!({"available": false})),
        2 => affect(home, "binary_sensor.plug", json!({"state": if rng.bool() { "on" } else { "off" }})),
        3 => drop(home.action("reduce_consumption", json!({"watts": rng.u32(100..5000), "duration": span.as_secs()}))),
        4 => {
            home.outside.fuse = Some(rng.u32(..6));
            home.advance(span);
            home.crash(seconds(rng.u64(..60)), |_| {});
        }
        5 => home.crash(span, |_| {}),
        6 => {
            home.feed([Input::Lost]);
            home.advance(span);
            let introduction = home.house.introduction();
            home.feed(introduction);
        }
        7 => heal(home),
        _ => {}
    }
    home.advance(seconds(rng.u64(1..600)));
    line
}

fn heal(home: &mut Scenario) {
    PARTS.into_iter().for_each(|part| affect(home, part, json!({"fault": null, "available": true})));
    affect(home, "binary_sensor.plug", json!({"state": "on"}));
}

fn night(seed: u64) {
    let mut rng = Rng::with_seed(seed);
    let mut home = home(&mut rng);
    let before = home.visible();
    let limit = rng.choice([None, Some(0), Some(15)]).unwrap();
    if let Some(window) = limit {
        home.action("limit_consumption", json!({"watts": 8700, "window": window}));
    }
    let needs =
        [(TANK, 2.0), (PUMP, 0.9), (CHARGER, 7.36)].map(|(load, kw)| (load, kw, f64::from(rng.u32(20..120)) / 60.0));
    for (load, kw, hours) in needs {
        let need = if load == CHARGER { json!({"kwh": kw * hours}) } else { json!({"duration": hours * 3600.0}) };
        home.run_by(load, with(need, "by", json!(hour(DUE).to_string())));
    }
    let mut log = Vec::new();
    while home.now < hour(CALM - 0.5) {
        log.push(disturb(&mut home, &mut rng));
    }
    heal(&mut home);
    home.until(CALM);
    let by_then = needs.map(|(load, ..)| home.kwh(load));
    home.until(DUE);
    let check = |holds: bool, what: String, home: &Scenario| {
        let sent = home.outside.sent.iter().zip(&home.outside.sent_at);
        let mut lines: Vec<_> =
            sent.map(|(command, time)| format!("{time}   {}", json!(command)["set"])).chain(log.clone()).collect();
        lines.sort_by_key(|line| line[..19].to_owned());
        let quirks =
            PARTS.map(|part| home.house.description.entities.get(part).map(|own| json!(own.quirks).to_string()));
        assert!(holds, "seed {seed}: {what}, under the limit {limit:?}, with {quirks:#?} after\n{}", lines.join("\n"));
    };
    for ((load, kw, hours), by_then) in needs.into_iter().zip(by_then) {
        let (have, need) = (home.kwh(load), kw * hours);
        check(have >= need - kw * SLACK / 60.0, format!("{load} got {have} of {need} kWh"), &home);
        // What a load drew while it was unavailable could not be counted.
        check(have <= need + by_then + kw / 4.0, format!("{load} got {have} for {need} kWh"), &home);
    }
    let starts = home.house.switchings.iter().filter(|(time, _, is_off)| *time > hour(CALM) && !is_off).count();
    check(starts <= MOST_STARTS, format!("loads were started {starts} times"), &home);
    home.action("pause", json!({}));
    home.advance(minutes(20));
    check(home.visible() == before, format!("left changed: {}", json!(home.visible())), &home);
    let mode = home.house.description.entities.get("select.battery").map(|own| own.word().to_owned());
    check(mode.is_none_or(|mode| mode == "Self use"), "the battery is left forced".into(), &home);
    check(home.outside.net.rescues.is_empty(), "the safety net is left".into(), &home);
}

#[test]
fn two_nights_miss_no_deadline() {
    assert_eq!(failures(0..2, night), [0_u64; 0]);
}

#[test]
#[cfg_attr(debug_assertions, ignore = "a long run: use --release")]
fn nor_do_the_nights_that_once_did() {
    [143, 152, 174, 182, 188, 201, 218, 225, 243, 542].into_iter().for_each(night);
}

#[test]
#[cfg_attr(debug_assertions, ignore = "a long run: use --release")]
fn nor_do_a_hundred_and_forty() {
    assert_eq!(failures(2..142, night), [0_u64; 0]);
}

#[test]
#[ignore = "a benchmark: set SEEDS to the first seed and their number"]
fn nights_at_scale() {
    super::faults::at_scale_of(night, "nights", 1);
}
