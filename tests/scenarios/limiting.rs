//! Keeping the meter under a cap.

use serde_json::json;

use super::{Scenario, load, with};
use crate::agent::Input;
use crate::base::units::{minutes, seconds};
use crate::decisions::energy::{Notice, Status};

/// It draws 3,050 W.
fn two_heaters() -> Scenario {
    Scenario::utility_room(
        json!({"switch.big": load(2000), "switch.small": with(load(750), "settings", json!({"min_off": 0}))}),
    )
}

#[test]
fn it_sheds_within_seconds_and_gives_back_when_there_is_room() {
    let mut home = two_heaters();
    home.limit(4000);
    home.base(1900);
    home.advance(seconds(3));
    assert_eq!(home.meter(), 3900.0);
    home.restore();
    home.crash(minutes(1), |_| {});
    home.advance(minutes(10));
    assert_eq!(home.meter(), 3900.0);
    home.base(300);
    home.advance(seconds(20));
    assert_eq!(home.meter(), 3050.0);
}

#[test]
fn lifting_puts_back_what_it_held() {
    let mut home = two_heaters();
    assert_eq!((home.limit(2000).status, home.meter()), (Status::Met, 1050.0));
    home.action("lift_limit", json!({}));
    assert_eq!(home.meter(), 3050.0);
}

#[test]
fn a_load_that_comes_and_goes_does_not_make_it_flap() {
    let mut home = two_heaters();
    home.limit(4000);
    for watts in [1900, 300].repeat(30) {
        home.base(watts);
        home.advance(seconds(10));
    }
    assert_eq!(home.outside.sent.len(), 1);
}

#[test]
fn a_slow_meter_does_not_make_it_shed_twice() {
    let mut home = two_heaters();
    home.limit(4000);
    home.base(1900);
    home.set("sensor.home_power", json!({"fault": "ignores"}));
    home.advance(seconds(8));
    home.set("sensor.home_power", json!({"fault": null}));
    home.advance(minutes(1));
    assert_eq!(home.meter(), 3900.0);
}

#[test]
fn it_holds_still_while_the_meter_is_away() {
    let mut home = two_heaters();
    home.limit(2500);
    home.set("sensor.home_power", json!({"available": false}));
    for watts in [5000, 0] {
        home.base(watts);
        home.advance(minutes(10));
    }
    assert_eq!(home.outside.sent.len(), 1);
}

#[test]
fn a_cap_out_of_reach_is_said_once() {
    let mut home = two_heaters();
    home.limit(4000);
    for watts in [6000, 6500, 5900] {
        home.base(watts);
        home.advance(minutes(10));
    }
    assert_eq!(home.outside.notices, [Notice::Shortfall]);
}

#[test]
fn a_charger_follows_the_room_step_by_step() {
    let charger = json!({"state": 16, "min": 6, "max": 16, "unit": "A", "watts": 3680, "settings": {"flexible": true}});
    let mut home = Scenario::utility_room(json!({"number.charger": charger}));
    home.limit(4000);
    let amps = [2300, 1000, 0].map(|watts| {
        home.base(watts);
        home.advance(seconds(30));
        home.device("number.charger")["state"].as_f64().unwrap()
    });
    assert_eq!(amps, [7.0, 12.0, 16.0]);
}

#[test]
fn it_binds_an_increase_and_a_restore() {
    let sink = |watts| json!({"watts": watts, "labels": ["steward_absorbs"]});
    let mut home =
        Scenario::utility_room(json!({"switch.big": sink(2000), "switch.small": sink(500), "switch.on": load(1000)}));
    home.limit(2000);
    assert_eq!(home.action("increase_consumption", json!({"watts": 2500})).planned().get(), 500.0);
    home.base(900);
    home.advance(seconds(10));
    assert!(!home.is_on("switch.small") && home.is_on("switch.on"));

    home.reduce(1000);
    home.base(1500);
    let report = home.restore();
    assert_eq!((report.status, report.waiting.len(), home.meter()), (Status::Partial, 1, 1500.0));
    home.base(300);
    home.advance(seconds(30));
    assert_eq!(home.meter(), 1300.0);
}

#[test]
fn a_reduction_under_a_limit_sheds_more_and_the_limit_does_not_fill_the_gap() {
    let mut home = two_heaters();
    home.limit(2500);
    assert_eq!((home.reduce(700).planned().get(), home.meter()), (2000.0, 300.0));
    home.advance(minutes(30));
    assert_eq!(home.meter(), 300.0);
}

#[test]
fn heating_gets_its_time_even_under_a_limit() {
    let mut home = Scenario::utility_room(json!({"switch.heater": load(2000)}));
    home.limit(1000);
    home.advance(minutes(121));
    assert!(home.is_on("switch.heater"));
}

#[test]
fn a_clean_stop_restores_only_what_fits() {
    let mut home = two_heaters();
    home.limit(1500);
    home.reduce(700);
    let by = home.now + seconds(6);
    home.feed([Input::Stop(by)]);
    home.advance(seconds(6));
    assert!(home.agent.has_stopped() && home.meter() == 1050.0 && home.outside.net.rescues.len() == 1);
}

#[test]
fn under_a_window_a_kettle_sheds_nothing_and_an_oven_keeps_the_average() {
    for (window, offset) in [(15, 0), (15, 7), (15, 13), (60, 20)] {
        let mut home = two_heaters();
        home.advance(minutes(offset));
        home.action("limit_consumption", json!({"watts": 4000, "window": window}));
        home.base(2300);
        home.advance(minutes(3));
        home.base(300);
        home.advance(minutes(117 - offset));
        assert!(home.outside.sent.is_empty(), "{window} {offset}");

        home.base(3000);
        for _ in 0..2 {
            let readings = (0..window * 60).map(|_| {
                home.advance(seconds(1));
                home.meter()
            });
            let average = readings.sum::<f64>() / (window * 60) as f64;
            assert!(average <= 4000.0, "{window}: {average}");
        }
    }
}

#[test]
fn a_charger_that_is_three_times_its_rating_does_not_flap() {
    let charger = json!({"state": 16, "min": 6, "max": 16, "unit": "A", "watts": 11040, "configured": false, "settings": {"flexible": true}});
    let mut home = Scenario::utility_room(json!({"number.charger": charger}));
    home.limit(8000);
    home.advance(minutes(30));
    assert!(home.outside.sent.len() <= 2 && (7000.0..=8000.0).contains(&home.meter()), "{:?}", home.outside.sent);
}

#[test]
fn a_thermometer_that_wobbles_at_the_frost_limit_cycles_nothing() {
    let mut home = Scenario::utility_room(
        json!({"switch.pump": load(2000), "sensor.air": {"device_class": "temperature", "unit": "°C", "state": 15}}),
    );
    home.limit(1000);
    for degrees in [12.5, 12.6].repeat(20) {
        home.set("sensor.air", json!({"state": degrees}));
        home.advance(seconds(20));
    }
    assert_eq!(home.outside.sent.len(), 2);
}

#[test]
fn idle_heaters_come_back_only_as_far_as_there_is_room() {
    let tank = |name: &str| with(with(load(2000), "idle", json!(true)), "device", json!(name));
    let sensor = |name: &str| json!({"device": name, "unit": "W", "meters": format!("switch.{name}")});
    let mut home = Scenario::utility_room(
        json!({"switch.a": tank("a"), "sensor.a": sensor("a"), "switch.b": tank("b"), "sensor.b": sensor("b")}),
    );
    home.limit(3000);
    home.reduce(100);
    ["switch.a", "switch.b"].into_iter().for_each(|tank| home.set(tank, json!({"idle": false})));
    home.restore();
    assert_eq!(home.meter(), 2300.0);
}

#[test]
fn a_kettle_sheds_nothing_even_where_an_oven_would_be_out_of_reach() {
    let mut home = Scenario::utility_room(json!({"switch.heater": load(1000)}));
    home.base(1500);
    home.action("limit_consumption", json!({"watts": 3000, "window": 60}));
    home.advance(minutes(11));
    home.base(3500);
    home.advance(minutes(3));
    assert!(home.outside.sent.is_empty());
}
