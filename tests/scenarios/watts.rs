//! Where a load's watts come from, and what the meter says to them.

use serde_json::{Value, json};

use super::{Scenario, load, with};
use crate::base::units::{minutes, seconds};

fn unknown(watts: u32) -> Value {
    with(with(load(watts), "configured", json!(false)), "device", json!("plug"))
}

fn sensor(of: &str) -> Value {
    json!({"device": "plug", "unit": "kW", "meters": of})
}

/// The first step's watts and their source.
fn offer(home: &mut Scenario, action: &str) -> (f64, Value) {
    let report = home.action(action, json!({"watts": 5000, "preview": true}));
    (report.steps[0].watts.get(), json!(report.steps[0].source))
}

#[test]
fn the_setting_beats_the_sensor_and_the_sensor_beats_the_typical_figure() {
    let mut home = Scenario::utility_room(json!({"switch.a": unknown(1500), "sensor.a": sensor("switch.a")}));
    assert_eq!(offer(&mut home, "reduce_consumption"), (1500.0, json!("sensor")));
    home.set("sensor.a", json!({"available": false}));
    assert_eq!(offer(&mut home, "reduce_consumption"), (1500.0, json!("learned")));
    let told = with(unknown(1500), "settings", json!({"watts": 1400}));
    let mut home = Scenario::utility_room(json!({"switch.a": told, "sensor.a": sensor("switch.a")}));
    assert_eq!(offer(&mut home, "reduce_consumption"), (1400.0, json!("setting")));
}

#[test]
fn one_sensor_for_two_sockets_is_neither_sockets_own() {
    let mut home = Scenario::utility_room(
        json!({"switch.a": unknown(1500), "switch.b": unknown(5), "sensor.strip": sensor("switch.a")}),
    );
    assert_eq!(offer(&mut home, "reduce_consumption"), (100.0, json!("typical")));
}

#[test]
fn what_a_sensor_showed_at_each_level_is_kept_across_a_restart() {
    let lamp = json!({"state": "on", "brightness": 102, "watts": [0, 4, 10, 30, 60, 100], "configured": false, "device": "plug", "labels": ["steward_absorbs"]});
    let mut home = Scenario::utility_room(json!({"light.a": lamp, "sensor.a": sensor("light.a")}));
    home.set("light.a", json!({"brightness": 255}));
    home.set("light.a", json!({"state": "off"}));
    home.advance(minutes(31));
    home.crash(seconds(1), |_| {});
    let step = &home.action("increase_consumption", json!({"watts": 10})).steps[0];
    assert_eq!((step.to, json!(step.source), home.meter()), (40.0, json!("learned"), 310.0));
}

#[test]
fn only_a_clean_step_of_the_meter_is_learned() {
    for (other_too, learned) in [(false, (1500.0, json!("meter"))), (true, (100.0, json!("typical")))] {
        let mut home = Scenario::utility_room(
            json!({"switch.a": with(unknown(1500), "state", json!("off")), "switch.kettle": {"watts": 2000}}),
        );
        home.set("switch.a", json!({"state": "on"}));
        home.set("switch.kettle", json!({"state": if other_too { "on" } else { "off" }}));
        home.advance(seconds(11));
        assert_eq!(offer(&mut home, "reduce_consumption"), learned);
    }
}

#[test]
fn an_idle_heater_offers_nothing_and_is_held_down() {
    let idle = with(with(load(2000), "idle", json!(true)), "device", json!("plug"));
    let mut home =
        Scenario::utility_room(json!({"switch.idle": idle, "sensor.a": sensor("switch.idle"), "switch.b": load(600)}));
    let report = home.reduce(500);
    assert_eq!((report.planned().get(), home.is_on("switch.idle"), home.is_on("switch.b")), (600.0, false, false));
    home.advance(minutes(30));
    assert!(!home.is_on("switch.idle"));
    home.restore();
    assert!(home.is_on("switch.idle"));
}

#[test]
fn estimated_watts_that_do_not_show_are_found_elsewhere() {
    let dear = with(load(100), "settings", json!({"priority": 9}));
    let mut home = Scenario::utility_room(json!({"switch.guessed": unknown(10), "switch.known": dear}));
    let report = home.reduce(100);
    assert_eq!((report.planned().get(), report.measured.unwrap().get()), (100.0, 10.0));
    home.advance(seconds(10));
    assert_eq!(home.meter(), 300.0);
}

#[test]
fn a_kettle_does_not_make_known_watts_doubtful() {
    let mut home = Scenario::utility_room(json!({"switch.a": load(1000), "switch.b": load(1100)}));
    home.reduce(1000);
    home.base(2300);
    home.advance(minutes(5));
    assert!(home.is_on("switch.b"));
}
