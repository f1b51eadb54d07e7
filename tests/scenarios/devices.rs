//! Devices that are late, stale or silent, or have more to them than a level.

use serde_json::{Value, json};

use super::{Scenario, id, load, with};
use crate::agent::Input;
use crate::base::home::Setting;
use crate::base::units::{minutes, seconds};
use crate::decisions::energy::{Status, Touch};

fn odd(watts: u32, quirks: Value) -> Value {
    with(load(watts), "quirks", quirks)
}

fn thermostat(more: Value) -> Scenario {
    let mut device = json!({"state": "heat", "hvac_modes": ["off", "heat", "auto"], "fan_modes": [], "temperature": 21,
        "current_temperature": 20, "watts": 1000, "labels": ["steward_flexible"]});
    more.as_object().unwrap().iter().for_each(|(key, value)| device[key] = value.clone());
    Scenario::utility_room(json!({"climate.a": device}))
}

fn without_meter(mut home: Scenario) -> Scenario {
    home.set("sensor.home_power", json!({"available": false}));
    home
}

#[test]
fn the_meter_confirms_what_a_state_shows_late_or_never() {
    for quirks in [json!({"hides_off": true}), json!({"poll": 72})] {
        let mut home = Scenario::utility_room(json!({"switch.a": odd(2000, quirks), "switch.b": load(2100)}));
        assert_eq!(home.reduce(2000).status, Status::Met);
        assert!(home.watch(200).iter().all(|watts| *watts == 2400.0));
        assert_eq!((home.restore().status, home.meter()), (Status::Met, 4400.0));
        home.advance(minutes(10));
        assert!(home.meter() == 4400.0 && home.outside.disk.holds.is_empty() && home.outside.disk.overrides.is_empty());
    }
}

#[test]
fn whatever_was_sent_is_undone_though_nothing_confirmed_it_even_after_a_restart() {
    let mut home = without_meter(Scenario::utility_room(json!({"switch.a": odd(2000, json!({"hides_off": true}))})));
    assert_eq!((home.reduce(2000).status, home.meter()), (Status::Partial, 300.0));
    home.crash(minutes(90), |_| {});
    assert_eq!(home.meter(), 2300.0);
}

#[test]
fn a_slow_plug_stays_shed_and_what_stood_in_for_it_goes_back() {
    let mut home = Scenario::utility_room(json!({"switch.a": odd(1000, json!({"delay": 25})), "switch.b": load(1200)}));
    assert_eq!(home.reduce(1000).planned().get(), 1200.0);
    home.advance(seconds(15));
    assert!(!home.is_on("switch.a") && home.is_on("switch.b"));
}

#[test]
fn a_command_that_lands_after_the_end_is_undone() {
    let mut home = Scenario::utility_room(json!({"switch.a": odd(1000, json!({"delay": 40}))}));
    home.action("reduce_consumption", json!({"watts": 1000, "duration": 5}));
    home.crash(seconds(1), |_| {});
    home.advance(minutes(10));
    assert!(home.is_on("switch.a") && home.outside.disk.holds.is_empty());
}

#[test]
fn a_stale_report_is_no_resident_with_or_without_a_meter() {
    let home = || Scenario::utility_room(json!({"switch.a": odd(2000, json!({"stale": 60})), "switch.b": load(2100)}));
    for mut home in [home(), without_meter(home())] {
        home.reduce(2000);
        assert!(home.watch(200).iter().all(|watts| *watts == 2400.0));
        home.restore();
        home.advance(minutes(5));
        assert!(home.meter() == 4400.0 && home.outside.disk.overrides.is_empty());
    }
}

#[test]
fn a_change_that_lasts_or_that_somebody_called_for_is_a_residents() {
    for by_call in [true, false] {
        let mut home = without_meter(Scenario::utility_room(json!({"switch.a": load(2000)})));
        home.reduce(2000);
        if by_call {
            home.call("switch.a", Touch::On, Setting::power(true));
        } else {
            home.set("switch.a", json!({"state": "on"}));
            home.advance(minutes(2));
        }
        home.set("switch.a", json!({"state": "off"}));
        home.advance(minutes(70));
        assert!(!home.is_on("switch.a") && home.outside.disk.overrides[&id("switch.a")] == 1);
    }
}

#[test]
fn a_level_from_mid_fade_is_no_resident_and_never_the_level_to_return_to() {
    let mut home = Scenario::utility_room(json!({"light.a": {"state": "on", "watts": 100, "quirks": {"fades": true}}}));
    home.set("binary_sensor.presence", json!({"state": "on"}));
    for wait in [3000, 500, 500, 3000] {
        home.reduce(60);
        home.advance(std::time::Duration::from_millis(wait));
        home.restore();
        home.advance(std::time::Duration::from_millis(500));
    }
    home.advance(minutes(1));
    assert_eq!(home.device("light.a")["brightness"], 255);
}

#[test]
fn a_thermostat_that_forgets_its_set_point_gets_it_back() {
    let mut home = thermostat(json!({"temperature": 18, "quirks": {"starts_at": 22}}));
    home.reduce(1000);
    home.restore();
    assert_eq!(
        (&home.device("climate.a")["state"], &home.device("climate.a")["temperature"]),
        (&json!("heat"), &json!(18.0))
    );
}

#[test]
fn a_thermostat_that_refuses_to_come_back_is_tried_again_at_growing_intervals() {
    let mut home = thermostat(json!({}));
    home.reduce(1000);
    home.set("climate.a", json!({"fault": "error"}));
    let before = home.outside.sent.len();
    home.restore();
    home.advance(minutes(10));
    assert!((2..10).contains(&(home.outside.sent.len() - before)), "{:?}", home.outside.sent_at);
    home.set("climate.a", json!({"fault": null}));
    home.advance(minutes(6));
    assert!(home.is_on("climate.a"));
}

#[test]
fn a_set_point_that_a_resident_gives_a_shed_thermostat_is_the_one_that_comes_back() {
    let mut home = thermostat(json!({}));
    home.reduce(1000);
    home.advance(minutes(5));
    home.set("climate.a", json!({"temperature": 23}));
    assert!(!home.is_on("climate.a"));
    home.restore();
    assert!(home.is_on("climate.a") && home.device("climate.a")["temperature"] == 23.0);
}

#[test]
fn a_schedule_that_a_set_point_ended_is_resumed_even_if_it_has_moved_on() {
    let mut home = thermostat(json!({"state": "auto", "quirks": {"schedule": 21}, "settings": {"setpoint_offset": 2}}));
    home.reduce(500);
    assert_eq!(
        (&home.device("climate.a")["state"], &home.device("climate.a")["temperature"]),
        (&json!("heat"), &json!(19.0))
    );
    home.set("climate.a", json!({"quirks": {"schedule": 17}}));
    home.restore();
    home.advance(minutes(30));
    assert_eq!(
        (&home.device("climate.a")["state"], &home.device("climate.a")["temperature"]),
        (&json!("auto"), &json!(17.0))
    );
    assert_eq!(home.outside.sent.len(), 2);
}

#[test]
fn two_set_points_move_apart_and_come_back() {
    let mut home = thermostat(json!({"state": "heat_cool", "hvac_modes": ["off", "heat_cool"], "temperature": null,
        "low": 21, "high": 24, "settings": {"setpoint_offset": 2}}));
    let set_points = |home: &Scenario| ["low", "high"].map(|key| home.device("climate.a")[key].as_f64().unwrap());
    assert_eq!((home.reduce(1000).status, set_points(&home)), (Status::Met, [19.0, 26.0]));
    home.restore();
    assert_eq!(set_points(&home), [21.0, 24.0]);
}

#[test]
fn a_furnace_with_fan_modes_is_no_fan_coil() {
    let mut home = thermostat(json!({"fan_modes": ["auto", "on", "low"], "fan_mode": "auto", "configured": false}));
    assert_eq!(home.action("reduce_consumption", json!({"watts": 500, "preview": true})).planned().get(), 1000.0);
}

#[test]
fn a_charger_comes_back_within_the_range_that_it_has_now() {
    let charger = json!({"state": 32, "min": 6, "max": 32, "unit": "A", "watts": 7360, "labels": ["steward_flexible"]});
    let mut home = Scenario::utility_room(json!({"number.charger": charger}));
    home.reduce(2700);
    home.set("number.charger", json!({"state": 16, "max": 16, "watts": 3680}));
    home.advance(minutes(1));
    home.reduce(5900);
    assert_eq!(home.device("number.charger")["state"], 6.0);
    assert_eq!((home.restore().status, &home.device("number.charger")["state"]), (Status::Met, &json!(16.0)));
}

#[test]
fn a_group_that_lists_no_members_is_no_lamp() {
    let mut home = Scenario::utility_room(json!({
        "light.a": {"state": "on", "watts": 10}, "light.b": {"watts": 10},
        "light.room": {"state": "on", "members": ["light.a", "light.b"], "quirks": {"hides_members": true}},
    }));
    home.reduce(100);
    home.restore();
    assert!(home.is_on("light.a") && !home.is_on("light.b"));
}

#[test]
fn a_load_and_its_settings_follow_it_to_a_new_id_even_while_steward_is_down() {
    let protected = with(load(900), "settings", json!({"protected": true}));
    let mut home = Scenario::utility_room(json!({"switch.a": load(1000), "switch.freezer": protected}));
    home.reduce(1000);
    for (old, new) in [("switch.a", "switch.b"), ("switch.freezer", "switch.cellar")] {
        let inputs = home.house.rename(&id(old), &id(new));
        home.feed(inputs);
    }
    assert_eq!((home.reduce(5000).planned().get(), home.outside.net.rescues[0].entity.as_str()), (1000.0, "switch.b"));
    home.crash(minutes(90), |home| drop(home.house.rename(&id("switch.b"), &id("switch.c"))));
    assert_eq!(home.meter(), 2200.0);
}

#[test]
fn a_device_whose_state_is_unknown_takes_a_spoken_command_and_its_way_back_and_is_not_shed() {
    let pump = json!({"name": "Pump", "state": "unknown", "watts": 500, "labels": ["steward_flexible"]});
    let mut home = Scenario::utility_room(json!({"switch.pump": pump}));
    assert!(home.reduce(100).steps.is_empty());
    home.restore();
    assert!(home.say("turn on the pump").worked);
    home.reduce(100);
    home.set("switch.pump", json!({"state": "unknown"}));
    home.restore();
    assert_eq!(home.device("switch.pump")["state"], "on");
}

#[test]
fn a_slow_lock_is_locking_and_a_jammed_one_is_called_so() {
    let mut home =
        Scenario::utility_room(json!({"lock.a": {"name": "Side Door", "state": "unlocked", "quirks": {"delay": 20}}}));
    let reply = home.say("lock the side door");
    assert_eq!((reply.worked, reply.text.as_str()), (true, "Locking Side Door. Side Door hasn't confirmed that yet."));
    home.advance(minutes(1));
    home.set("lock.a", json!({"state": "jammed"}));
    assert!(home.say("is the side door locked").text.contains("jammed"));
    let reply = home.say("lock the side door");
    assert_eq!((reply.worked, reply.text.as_str()), (false, "Side Door is jammed."));
}

#[test]
fn an_undo_returns_a_load_to_where_the_reduction_had_it_and_its_end_still_puts_it_back() {
    for (presence, watts, held) in [("on", 60, 340.0), ("off", 100, 300.0)] {
        let mut home = Scenario::utility_room(json!({"light.a": {"name": "Lamp", "state": "on", "watts": 100}}));
        home.set("binary_sensor.presence", json!({"state": presence}));
        home.reduce(watts);
        home.say("turn on the lamp at 90 percent");
        assert_eq!((home.say("undo").text.as_str(), home.meter()), ("Put Lamp back.", held));
        assert!(home.watch(100).iter().all(|watts| *watts == held));
        home.restore();
        assert!(home.meter() == 400.0 && home.outside.disk.overrides.is_empty());
    }
}

#[test]
fn an_undo_after_the_event_has_ended_sheds_nothing() {
    let mut home = Scenario::utility_room(json!({"light.a": {"name": "Lamp", "state": "on", "watts": 100}}));
    home.reduce(100);
    home.say("turn on the lamp at 50 percent");
    home.restore();
    home.say("undo");
    assert_eq!(home.meter(), 400.0);
}

#[test]
fn a_lost_connection_leaves_a_command_unknown_and_it_is_sent_again() {
    let mut home = Scenario::utility_room(json!({"switch.a": with(load(1000), "fault", json!("ignores"))}));
    let request = crate::app::actions::request("reduce_consumption", json!({"watts": 1000}).as_object().unwrap());
    home.feed([Input::Demand { ticket: 0, request }, Input::Tick]);
    home.feed([Input::Lost]);
    home.change("switch.a", &json!({"fault": null}));
    let introduction = home.house.introduction();
    home.feed(introduction);
    assert!(!home.is_on("switch.a"));
}

#[test]
fn a_sentence_that_would_take_thousands_of_commands_changes_nothing() {
    let lights: Value = (0..400).map(|number| (format!("light.lamp_{number}"), json!({}))).collect();
    let mut home = Scenario::utility_room(lights);
    assert!(!home.say(&["all lights on, all lights off"; 32].join(", ")).worked && home.outside.sent.is_empty());
    assert!(home.say("all lights on").worked && home.outside.sent.len() == 400);
}

#[test]
fn a_new_mode_or_fan_mode_for_a_shed_heater_costs_no_restore() {
    let tank = json!({"state": "electric", "hvac_modes": ["off", "electric", "boost"], "watts": 2000,
        "labels": ["steward_flexible"], "quirks": {"hides_off": true}});
    let mut home = Scenario::utility_room(json!({"water_heater.a": tank}));
    home.reduce(2000);
    home.set("water_heater.a", json!({"hvac_modes": ["off", "boost", "electric"]}));
    home.advance(minutes(5));
    home.restore();
    assert_eq!(home.device("water_heater.a")["state"], "boost");

    let mut home = thermostat(json!({"fan_modes": ["auto", "on"], "fan_mode": "auto"}));
    home.reduce(1000);
    home.advance(minutes(5));
    home.set("climate.a", json!({"fan_mode": "on"}));
    home.restore();
    assert!(home.is_on("climate.a") && home.device("climate.a")["fan_mode"] == "on");
}

#[test]
fn what_a_thermostat_does_by_itself_soon_after_a_command_is_put_right() {
    let mut home = thermostat(json!({"state": "auto", "settings": {"setpoint_offset": 2}}));
    home.reduce(1000);
    home.advance(minutes(3));
    home.set("climate.a", json!({"state": "heat"}));
    home.restore();
    assert!(home.device("climate.a")["state"] == "auto" && home.device("climate.a")["temperature"] == 21.0);

    let mut home = thermostat(json!({}));
    home.reduce(1000);
    home.restore();
    home.advance(seconds(1));
    home.set("climate.a", json!({"temperature": 24}));
    assert_eq!(home.device("climate.a")["temperature"], 21.0);
}

#[test]
fn a_bare_on_or_a_scene_that_passes_a_load_over_costs_no_restore() {
    let mut home = Scenario::utility_room(
        json!({"light.a": {"state": "on", "watts": 100}, "switch.a": odd(2000, json!({"hides_off": true}))}),
    );
    home.set("binary_sensor.presence", json!({"state": "on"}));
    home.reduce(2060);
    home.call("light.a", Touch::On, Setting::power(true));
    home.call("switch.a", Touch::Any, Setting::default());
    home.restore();
    assert_eq!(home.meter(), 2400.0);
}

#[test]
fn a_spoken_off_keeps_a_shed_load_off_though_it_shows_nothing() {
    let tank = json!({"name": "Boiler", "state": "on", "watts": 2000, "labels": ["steward_flexible"], "quirks": {"hides_off": true}});
    let mut home = Scenario::utility_room(json!({"switch.a": tank}));
    home.reduce(2000);
    home.say("turn off the boiler");
    home.advance(minutes(90));
    assert_eq!(home.meter(), 300.0);
}

#[test]
fn a_thermostat_that_ignores_its_return_is_asked_ever_more_seldom() {
    let mut home = thermostat(json!({}));
    home.reduce(1000);
    home.set("climate.a", json!({"fault": "ignores"}));
    home.restore();
    home.advance(minutes(60));
    assert!((10..20).contains(&home.outside.sent.len()), "{}", home.outside.sent.len());
}
