//! The home battery's modes.

use serde_json::{Value, json};

use super::Scenario;
use super::tariff_home::{CHARGER, described, hour, prices, with_battery, with_car};
use crate::agent::Input;
use crate::base::home::Setting;
use crate::base::units::{minutes, seconds};
use crate::decisions::energy::Touch;

const MODE: &str = "select.battery";

/// It draws 1 kW, and its battery is at this level.
fn described_with(level: u32, first_prices: &[f64], entities: Value) -> Value {
    let mut home = with_battery(described(entities), level);
    (home["base_watts"], home["energy"]["price"]) = (json!(1000), json!(prices(first_prices)));
    home
}

/// Its battery is empty, and the first two hours are cheap.
fn charging_home() -> Scenario {
    Scenario::of(&described_with(10, &[0.05, 0.05], json!({})))
}

impl Scenario {
    fn mode(&self) -> Value {
        self.device(MODE)["state"].clone()
    }
}

#[test]
fn with_flat_prices_it_is_never_commanded() {
    let mut home = Scenario::of(&described_with(60, &[], json!({})));
    home.until(48.0);
    assert_eq!(home.outside.sent, []);
}

#[test]
fn it_charges_in_the_cheap_hours_and_then_covers_the_dear_ones() {
    let mut home = charging_home();
    home.until(2.1);
    assert_eq!((home.device("sensor.battery_level")["state"].as_f64(), home.meter()), (Some(81.0), 0.0));
    assert_eq!((home.outside.sent.len(), home.outside.disk.battery.clone()), (2, None));
    assert!(home.outside.net.rescues.is_empty());
}

#[test]
fn it_is_not_drained_into_a_car_that_charges_cheaply() {
    let mut home = Scenario::of(&described_with(60, &[0.45, 0.42], with_car(json!({}))));
    home.run_by(CHARGER, json!({"kwh": 7.36}));
    home.until(1.5);
    assert_eq!((home.mode(), home.meter()), (json!("Backup"), 8360.0));
}

#[test]
fn a_limit_or_a_reduction_stops_a_charge() {
    let mut home = charging_home();
    home.advance(minutes(1));
    home.limit(6000);
    assert_eq!(home.meter(), 5000.0);
    home.base(2500);
    assert!(home.watch(300).iter().all(|&watts| watts <= 6000.0));

    let mut home = charging_home();
    home.action("reduce_consumption", json!({"watts": 500, "duration": 600}));
    assert_eq!(home.mode(), "Self use");
    home.advance(minutes(11));
    assert_eq!(home.mode(), "Force charge");
}

#[test]
fn it_is_put_back_by_a_stop_a_pause_and_the_safety_net() {
    let mut home = charging_home();
    home.until(1.9);
    let backs: Vec<_> = home.outside.net.rescues.iter().map(|rescue| rescue.back.mode.as_deref()).collect();
    assert_eq!((home.outside.net.at, backs), (hour(2.0) + minutes(1), vec![Some("Self use"); 2]));
    home.action("pause", json!({}));
    assert_eq!(home.mode(), "Self use");

    let mut home = charging_home();
    let by = home.now + seconds(6);
    home.feed([Input::Stop(by)]);
    assert!(home.agent.has_stopped() && home.mode() == "Self use");
}

#[test]
fn a_mode_that_the_household_chooses_stays() {
    let mut home = charging_home();
    home.advance(minutes(1));
    home.call(MODE, Touch::Other, Setting { mode: Some("Off grid".into()), ..Setting::default() });
    home.until(30.0);
    assert_eq!((home.mode(), home.outside.sent.len()), (json!("Off grid"), 1));
}

#[test]
fn a_late_stale_or_failing_select_does_not_leave_it_forced() {
    for odd in [json!({"quirks": {"delay": 100}}), json!({"quirks": {"stale": 40}}), json!({"quirks": {"poll": 90}})] {
        let mut home = described_with(10, &[0.05, 0.05], json!({}));
        home["entities"][MODE]["quirks"] = odd["quirks"].clone();
        let mut home = Scenario::of(&home);
        home.until(1.0);
        assert_eq!(home.mode(), "Force charge", "{odd}");
        home.set(MODE, json!({"fault": "error"}));
        home.until(2.2);
        home.set(MODE, json!({"fault": null}));
        home.until(2.5);
        assert_eq!((home.mode(), home.outside.disk.battery.clone()), (json!("Self use"), None), "{odd}");
    }
}

#[test]
fn its_own_numbers_are_no_loads() {
    let rate = json!({"state": 3000, "max": 4000, "unit": "W", "device": "inverter", "labels": ["steward_flexible"]});
    let mut home = described_with(50, &[], json!({"number.charge_rate": rate}));
    home["entities"]["sensor.battery_level"]["device"] = "inverter".into();
    assert_eq!(Scenario::of(&home).status()["can_reduce_watts"], 0.0);
}

#[test]
fn it_is_not_held_for_a_car_that_is_away() {
    // The first hour is a little cheaper than the next eight, and the battery lasts for nine.
    let prices: Vec<_> = [0.44].into_iter().chain([0.45; 8]).chain([0.42; 15]).collect();
    let mut home = Scenario::of(&described_with(100, &prices, with_car(json!({}))));
    home.set("binary_sensor.plug", json!({"state": "off"}));
    home.run_by(CHARGER, json!({"kwh": 7.36}));
    assert_eq!(home.mode(), "Self use");
}

#[test]
fn it_is_put_back_even_if_its_modes_are_taken_out_of_the_settings() {
    let mut home = charging_home();
    home.until(1.0);
    home.crash(seconds(5), |home| home.house.description.battery.iter_mut().for_each(|own| own.modes = None));
    assert_eq!(home.mode(), "Self use");
}
