//! Following the surplus.

use serde_json::{Value, json};

use super::tariff_home::{CHARGER, TANK, described, heater, tank, with_battery, with_car};
use super::{Scenario, with};
use crate::base::home::Setting;
use crate::base::units::{Watts, minutes, seconds};
use crate::decisions::energy::Touch;

impl Scenario {
    /// Makes the home export this much while no load runs.
    fn sun(&mut self, watts: i64) {
        self.house.description.base_watts = Watts::whole(-watts);
        let now = self.now;
        let inputs = self.house.report(&[], now);
        self.feed(inputs);
    }

    fn follow(&mut self) {
        self.action("follow_surplus", json!({}));
    }
}

fn paused_car(entities: Value) -> Value {
    let mut entities = with_car(entities);
    entities["switch.charger"]["state"] = "off".into();
    entities
}

#[test]
fn a_steady_surplus_is_taken_up_and_a_short_cloud_changes_nothing() {
    let mut home = Scenario::with_tariff(json!({TANK: tank(2000)}));
    home.follow();
    home.sun(2100);
    assert!(matches!(home.watch(30).iter().position(|&watts| watts == -100.0), Some(14..20)));
    home.sun(0);
    home.advance(seconds(20));
    home.sun(2100);
    home.advance(minutes(5));
    assert_eq!(home.outside.sent.len(), 1);
    home.sun(0);
    assert!(matches!(home.watch(60).iter().position(|&watts| watts == 0.0), Some(24..30)));
}

#[test]
fn a_charger_takes_what_the_tank_leaves_and_the_two_do_not_swap() {
    let mut home = Scenario::with_tariff(paused_car(json!({TANK: tank(2000)})));
    home.sun(2100);
    home.follow();
    for (sun, meter) in [(5000, -240.0), (6500, -360.0), (5500, -280.0), (4800, -40.0)] {
        home.sun(sun);
        home.advance(minutes(2));
        assert_eq!((home.meter(), home.is_on(TANK)), (meter, true), "{sun}");
    }
}

#[test]
fn a_load_keeps_its_shortest_run_under_a_cloud() {
    let mut home = Scenario::with_tariff(json!({TANK: with(tank(2000), "settings", json!({"min_on": 600}))}));
    home.sun(2100);
    home.follow();
    home.sun(0);
    assert!(matches!(home.watch(700).iter().position(|&watts| watts == 0.0), Some(598..630)));
}

#[test]
fn a_tank_that_gets_hot_gives_way_and_is_tried_again() {
    let sensor = json!({"device_class": "power", "meters": TANK, "device": "plug"});
    let entities =
        json!({TANK: with(tank(2000), "device", json!("plug")), "sensor.tank": sensor, "switch.pool": tank(1500)});
    let mut home = Scenario::with_tariff(entities);
    home.sun(2050);
    home.follow();
    home.advance(minutes(10));
    home.set(TANK, json!({"idle": true}));
    home.advance(seconds(20));
    assert_eq!((home.is_on(TANK), home.meter()), (false, -550.0));
    home.set(TANK, json!({"idle": false}));
    home.advance(minutes(16));
    assert_eq!(home.meter(), -50.0);
}

#[test]
fn the_battery_comes_first_and_is_never_drained() {
    let mut home = with_battery(described(json!({TANK: tank(2000)})), 90);
    home["battery"]["modes"] = Value::Null;
    let mut home = Scenario::of(&home);
    home.sun(2500);
    home.action("follow_surplus", json!({"leave": -800}));
    home.advance(minutes(20));
    assert!(!home.is_on(TANK));
    home.advance(minutes(10));
    assert!(home.is_on(TANK));
    home.sun(1500);
    home.advance(minutes(1));
    assert!(!home.is_on(TANK));
}

#[test]
fn what_a_car_takes_from_the_surplus_counts_for_its_run() {
    let mut home = Scenario::with_tariff(with_car(json!({})));
    home.run_by(CHARGER, json!({"kwh": 10}));
    home.sun(4600);
    home.follow();
    home.until(1.0);
    home.sun(-300);
    home.until(7.0);
    assert_eq!(home.kwh(CHARGER), 10.0);
}

#[test]
fn it_gives_way_to_a_reduction_and_to_a_resident() {
    let mut home = Scenario::with_tariff(json!({TANK: tank(2000), "switch.heater": heater(500)}));
    home.sun(3000);
    home.follow();
    home.reduce_as("grid", 500);
    assert_eq!(home.meter(), -3000.0);
    home.cancel("grid");
    home.advance(seconds(30));
    assert_eq!(home.meter(), -500.0);
    home.call(TANK, Touch::Off, Setting::power(false));
    home.advance(minutes(3 * 60));
    assert!(!home.is_on(TANK));
}

#[test]
fn without_a_reading_nothing_goes_on_absorbing() {
    let mut home = Scenario::with_tariff(json!({TANK: tank(2000)}));
    home.sun(2100);
    home.follow();
    home.set("sensor.home_power", json!({"available": false}));
    home.advance(seconds(65));
    assert!(!home.is_on(TANK));
}
