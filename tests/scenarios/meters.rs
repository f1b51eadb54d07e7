//! What the meter teaches, and meters that can't be believed.

use serde_json::{Value, json};

use super::{Scenario, load, sink, with};
use crate::base::units::{minutes, seconds};
use crate::decisions::energy::Notice;

const METER: &str = "sensor.home_power";

fn charger(amps: u32, watts: u32, settings: Value) -> Value {
    json!({"state": amps, "min": 6, "max": 16, "unit": "A", "watts": watts, "configured": false, "device": "box",
        "labels": ["steward_flexible", "steward_absorbs"], "settings": settings})
}

fn five_heaters(watts: u32, configured: bool) -> Value {
    "abcde".chars().map(|name| (format!("switch.{name}"), with(load(watts), "configured", json!(configured)))).collect()
}

#[test]
fn three_phases_are_noticed_at_once_and_remembered() {
    let mut home = Scenario::utility_room(json!({"number.charger": charger(6, 11_040, json!({}))}));
    home.increase(1400);
    assert_eq!(home.meter(), 4440.0 + 1380.0);
    home.restore();
    home.crash(minutes(60), |_| {});
    let sent = home.outside.sent.len();
    home.increase(2100);
    assert_eq!((home.meter(), home.outside.sent.len() - sent), (4440.0 + 2070.0, 1));
}

#[test]
fn a_one_phase_car_on_a_three_phase_charger_is_turned_down_further() {
    for has_sensor in [false, true] {
        let mut entities = json!({"number.charger": charger(16, 3680, json!({"watts": 11_040}))});
        if has_sensor {
            entities["sensor.box"] = json!({"device": "box", "unit": "W", "meters": "number.charger"});
        }
        let mut home = Scenario::utility_room(entities);
        home.reduce(2000);
        home.advance(seconds(if has_sensor { 0 } else { 31 }));
        assert_eq!(home.meter(), 3980.0 - 2070.0);
    }
}

#[test]
fn a_load_that_draws_nothing_is_held_down_and_its_watts_are_found_elsewhere() {
    let mut home =
        Scenario::utility_room(json!({"switch.a": with(load(1000), "idle", json!(true)), "switch.b": load(1200)}));
    home.reduce(1000);
    home.advance(seconds(31));
    assert!(home.meter() == 300.0 && !home.is_on("switch.a"));
}

#[test]
fn a_tank_that_is_hot_already_does_not_count_as_absorbing() {
    let mut home =
        Scenario::utility_room(json!({"switch.hot": with(sink(1000), "idle", json!(true)), "switch.cold": sink(980)}));
    home.increase(1000);
    home.advance(seconds(31));
    assert!(home.meter() == 1280.0 && !home.is_on("switch.hot"));
}

#[test]
fn a_plug_that_gives_kilowatts_as_watts_is_found_out() {
    let mut home = Scenario::utility_room(json!({
        "switch.a": with(with(load(1600), "configured", json!(false)), "device", json!("plug")),
        "sensor.a": {"device": "plug", "unit": "W", "state": 1.6},
        "switch.b": load(1700),
    }));
    home.reduce(1000);
    home.advance(seconds(31));
    assert_eq!(home.meter(), 2000.0);
    home.restore();
    home.advance(minutes(5));
    assert_eq!(home.action("reduce_consumption", json!({"watts": 1000, "preview": true})).planned().get(), 1600.0);
}

#[test]
fn a_frozen_meter_sheds_no_more_and_is_named_until_it_moves() {
    let mut home = Scenario::utility_room(five_heaters(500, true));
    home.limit(3000);
    home.base(700);
    home.set(METER, json!({"fault": "ignores"}));
    home.advance(minutes(10));
    assert_eq!((home.meter(), &home.status()["meter_fault"]), (2200.0, &json!("frozen")));
    assert_eq!(home.outside.notices, [Notice::Shortfall]);
    home.set(METER, json!({"fault": null}));
    home.advance(minutes(1));
    assert_eq!((home.meter(), &home.status()["meter_fault"]), (2700.0, &Value::Null));
}

#[test]
fn a_frozen_meter_leaves_a_reduction_as_it_was_planned() {
    let mut home = Scenario::utility_room(five_heaters(500, true));
    home.set(METER, json!({"fault": "ignores"}));
    home.reduce(500);
    home.advance(minutes(2));
    assert!(home.watch(600).iter().all(|watts| *watts == 2300.0));
}

#[test]
fn an_absurd_reading_sheds_nothing_and_spoils_no_window() {
    for (window, reading) in [(0, 65_535_u32), (60, 65_535), (60, u32::MAX)] {
        let mut home = Scenario::utility_room(five_heaters(500, true));
        home.action("limit_consumption", json!({"watts": 5000, "window": window}));
        home.set(METER, json!({"fault": "ignores", "state": reading}));
        home.advance(minutes(10));
        assert_eq!(home.status()["meter_fault"], "absurd");
        home.set(METER, json!({"fault": null}));
        home.advance(minutes(50));
        assert!(home.outside.sent.is_empty());
    }
}

#[test]
fn a_large_reading_that_keeps_moving_is_believed() {
    let mut home = Scenario::utility_room(json!({}));
    (0..4).for_each(|more| home.base(44_000 + more));
    assert_eq!(home.status()["meter_watts"], 44_003.0);
}

#[test]
fn a_battery_that_hides_a_reduction_is_no_reason_to_shed_more() {
    for is_named in [true, false] {
        let mut entities = five_heaters(100, false);
        if is_named {
            entities["sensor.battery"] = json!({"meters": "battery"});
        }
        let mut description = Scenario::utility_home(entities);
        description["entities"][METER]["quirks"] = json!({"battery": 5000});
        let mut home = Scenario::of(&description);
        home.reduce(100);
        assert!(home.watch(300).iter().all(|watts| *watts == 700.0));
        assert_eq!(home.status()["event"]["measured_watts"], if is_named { json!(100.0) } else { Value::Null });
    }
}

#[test]
fn a_car_that_starts_by_itself_under_a_limit_is_turned_down() {
    let pausable = json!({"watts": 3680, "pause_switch": "switch.box"});
    let mut home = Scenario::utility_room(json!({
        "number.charger": with(charger(16, 3680, pausable), "idle", json!(true)), "switch.box": {"state": "on"},
        "sensor.box": {"device": "box", "unit": "W", "state": 0, "meters": "number.charger", "quirks": {"poll": 60}},
    }));
    home.limit(2700);
    home.advance(minutes(1));
    // Its own sensor has not noticed, and then the charger goes back to its own current.
    for changes in [json!({"idle": false}), json!({"state": 16}), json!({"state": 14})] {
        home.set("number.charger", changes);
        home.advance(seconds(4));
        assert_eq!(home.meter(), 2600.0);

        home.advance(minutes(3));
    }
    home.base(2000);
    home.advance(minutes(3));
    home.set("switch.box", json!({"state": "on"}));
    home.advance(seconds(4));
    assert_eq!(home.meter(), 2000.0);
}

/// The average of each of the next quarters of an hour.
fn averages(home: &mut Scenario, quarters: usize) -> Vec<f64> {
    (0..quarters).map(|_| home.watch(900).iter().sum::<f64>() / 900.0).collect()
}

fn car_under_a_window(base: u32) -> Scenario {
    let pausable = json!({"watts": 11_040, "pause_switch": "switch.box"});
    let mut home =
        Scenario::utility_room(json!({"number.charger": charger(16, 11_040, pausable), "switch.box": {"state": "on"}}));
    home.base(base);
    home.action("limit_consumption", json!({"watts": 5000, "window": 15}));
    home
}

#[test]
fn a_waiting_car_gets_a_windows_allowance_and_never_more() {
    for base in [300, 1200, 3244, 4000] {
        let averages = averages(&mut car_under_a_window(base), 5);
        assert!(averages.iter().all(|watts| (4750.0..=5000.0).contains(watts)), "{base}: {averages:?}");
    }
}

#[test]
fn a_restart_does_not_forget_what_a_window_has_used() {
    let mut home = car_under_a_window(3244);
    averages(&mut home, 1);
    let early = home.watch(400);
    home.crash(seconds(0), |_| {});
    let average = early.iter().chain(&home.watch(500)).sum::<f64>() / 900.0;
    assert!(average <= 5000.0, "{average}");
}

#[test]
fn slow_plugs_are_not_given_the_same_room_twice() {
    let plug = || with(with(load(1000), "quirks", json!({"delay": 12})), "settings", json!({"min_off": 0}));
    let mut home = Scenario::utility_room(json!({"switch.a": plug(), "switch.b": plug()}));
    home.base(2000);
    home.limit(2500);
    home.advance(minutes(2));
    home.base(1290);
    let jittery = |second: u32| {
        home.base(1290 + second % 2);
        home.watch(1)[0]
    };
    assert_eq!((0..200).map(jittery).fold(0.0, f64::max), 2291.0);
}

#[test]
fn one_idle_heater_that_goes_and_comes_back_does_not_make_the_meter_frozen() {
    let mut home = Scenario::utility_room(json!({"switch.a": with(load(1000), "idle", json!(true))}));
    home.action("reduce_consumption", json!({"watts": 1000, "duration": 120}));
    home.advance(minutes(5));
    assert_eq!(home.status()["meter_fault"], Value::Null);
}

#[test]
fn an_error_code_is_not_believed_even_as_the_first_reading() {
    let mut home = Scenario::utility_room(five_heaters(500, true));
    home.limit(5000);
    home.crash(seconds(1), |home| drop(home.change(METER, &json!({"fault": "ignores", "state": 65_535}))));
    home.advance(minutes(1));
    assert!(home.outside.sent.is_empty());
}
