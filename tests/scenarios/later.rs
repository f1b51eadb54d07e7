//! Commands for later: when they fire, what a duration's end puts back, and what a kill or a resident does to them.

use serde_json::{Value, json};

use super::scenario::START;
use super::{Scenario, with};
use crate::agent::{Input, Utterance};
use crate::base::units::{minutes, seconds};
use crate::decisions::later::MOST_PENDING;

const RAIL: &str = "switch.rail";
const LAMP: &str = "light.lamp";

fn described() -> Value {
    Scenario::utility_home(json!({
        RAIL: {"name": "Towel rail", "watts": 300},
        LAMP: {"name": "Floor lamp", "state": "on", "brightness": 102},
        "climate.heater": {"name": "Heater", "state": "heat", "temperature": 19},
        "lock.front": {"name": "Front door"},
        "cover.garage": {"name": "Garage door", "device_class": "garage"},
        "binary_sensor.washer": {"name": "Washing machine", "state": "on", "device_class": "running"},
        "sensor.co2": {"name": "Office CO2", "state": 800, "unit": "ppm", "device_class": "carbon_dioxide"},
    }))
}

fn home() -> Scenario {
    Scenario::of(&described())
}

fn planned(home: &mut Scenario) -> usize {
    home.status()["later"].as_array().unwrap().len()
}

#[test]
fn a_delayed_command_is_listed_and_fires_once() {
    let mut home = home();
    assert_eq!(home.say("turn on the towel rail in 20 minutes").text, "I'll turn on Towel rail in 20 minutes.");
    home.advance(minutes(5));
    assert_eq!(home.say("what's planned?").text, "I'll turn on Towel rail in 15 minutes.");
    assert_eq!(home.status()["later"][0]["entity_ids"], json!([RAIL]));
    home.advance(minutes(60));
    assert_eq!(home.outside.sent_at, [START + minutes(20)]);
    assert_eq!(planned(&mut home), 0);
}

#[test]
fn a_time_between_a_command_and_a_remark_is_the_commands() {
    let mut home = home();
    let reply = home.say("turn on the towel rail in about ten minutes I'm not quite awake");
    assert_eq!(reply.text, "I'll turn on Towel rail in 10 minutes.");
}

#[test]
fn an_hour_is_the_next_that_makes_sense() {
    let mut home = home();
    home.advance(minutes(9 * 60));
    for (time, reply) in [
        ("at seven", "at 19:00"),
        ("at ten", "at 10:00"),
        ("at seven in the morning", "at 07:00 tomorrow"),
        ("tomorrow at three", "at 15:00 tomorrow"),
        ("at quarter to eight tonight", "at 19:45"),
    ] {
        assert_eq!(
            home.say(&format!("turn on the towel rail {time}")).text,
            format!("I'll turn on Towel rail {reply}.")
        );
    }
}

#[test]
fn a_time_of_day_follows_a_clock_change_and_a_delay_does_not() {
    let mut home = Scenario::of(&with(described(), "time_zone", json!("Europe/Berlin")));
    // 23:00 in Berlin on 27 March 2027. The clocks go forward three hours later.
    let evening = START + minutes((82 * 24 + 22) * 60);
    home.crash(evening.since(START), |_| {});
    home.say("turn on the towel rail at seven");
    home.say("turn off the floor lamp in 8 hours");
    home.advance(minutes(10 * 60));
    assert_eq!(home.outside.sent_at, [evening + minutes(7 * 60), evening + minutes(8 * 60)]);
}

#[test]
fn a_duration_ends_as_things_were_unless_a_resident_has_changed_them() {
    for (by_hand, brightness) in [(None, 102), (Some(30), 30)] {
        let mut home = home();
        home.say("set the floor lamp to 100 percent for ten minutes");
        home.advance(minutes(5));
        assert_eq!(home.device(LAMP)["brightness"], 255);
        by_hand.into_iter().for_each(|level| home.set(LAMP, json!({"brightness": level})));
        home.advance(minutes(6));
        assert_eq!((home.device(LAMP)["brightness"].as_u64(), planned(&mut home)), (Some(brightness), 0));
    }
}

#[test]
fn a_later_sentence_takes_a_device_out_of_a_duration() {
    let mut home = home();
    home.say("set the heater to 23 degrees for an hour");
    home.advance(minutes(20));
    home.say("set the heater to 21 degrees");
    home.advance(minutes(60));
    assert_eq!(home.device("climate.heater")["temperature"], 21.0);
}

#[test]
fn a_kill_at_any_stage_leaves_a_timed_device_as_it_was() {
    for sentence in
        ["turn on the towel rail for ten minutes", "in five minutes turn on the towel rail for five minutes"]
    {
        for fuse in 0..30 {
            let mut home = home();
            let before = home.visible();
            home.outside.fuse = Some(fuse);
            let utterance = Utterance { text: sentence.into(), language: "en".into(), ..Utterance::default() };
            home.feed([Input::Say { ticket: 1, utterance }]);
            for _ in 0..12 {
                if home.outside.fuse == Some(0) {
                    home.crash(seconds(10), |_| {});
                }
                home.advance(minutes(1));
            }
            home.crash(seconds(10), |_| {});
            home.advance(minutes(2));
            assert_eq!((home.visible(), planned(&mut home)), (before, 0), "{sentence}, killed at output {fuse}");
        }
    }
}

#[test]
fn a_kill_while_a_command_fires_neither_loses_nor_repeats_it() {
    for fuse in 0..8 {
        let mut home = home();
        home.say("turn on the towel rail in a minute");
        home.outside.fuse = Some(fuse);
        home.advance(seconds(70));
        home.crash(seconds(10), |_| {});
        home.advance(minutes(10));
        assert_eq!((home.is_on(RAIL), home.outside.sent.len()), (true, 1), "killed at output {fuse}");
    }
}

#[test]
fn a_command_that_is_too_late_is_dropped_and_the_end_of_a_duration_is_not() {
    let mut home = home();
    home.say("turn off the floor lamp in ten minutes");
    home.say("turn on the towel rail for ten minutes");
    home.crash(minutes(60), |_| {});
    home.advance(minutes(1));
    assert_eq!((home.is_on(LAMP), home.is_on(RAIL)), (true, false));
    assert_eq!(
        home.outside.notifications,
        ["Steward was away when it was to turn off Floor lamp, and has dropped that."]
    );
}

#[test]
fn the_safety_net_ends_a_duration_of_something_that_heats() {
    let mut home = home();
    home.say("set the heater to 25 degrees for an hour");
    home.advance(minutes(59));
    assert_eq!(home.outside.net.rescues.len(), 1);
    assert!((START + minutes(60)..=START + minutes(65)).contains(&home.outside.net.at));
    home.advance(minutes(2));
    assert!(home.outside.net.rescues.is_empty());
}

#[test]
fn a_condition_fires_once_and_waits_through_an_outage() {
    let mut home = home();
    assert_eq!(
        home.say("when the washing is done, turn on the towel rail").text,
        "I'll turn on Towel rail once Washing machine is off."
    );
    home.say("turn off the floor lamp once the CO2 goes above 1200");
    home.crash(minutes(10), |_| {});
    for (entity, state) in [("binary_sensor.washer", json!("unavailable")), ("sensor.co2", json!(1199))] {
        home.set(entity, json!({"state": state}));
    }
    assert!(home.outside.sent.is_empty());
    for state in ["off", "on", "off"] {
        home.set("binary_sensor.washer", json!({"state": state}));
        home.advance(seconds(5));
    }
    home.set("sensor.co2", json!({"state": 1250}));
    home.advance(seconds(5));
    assert_eq!((home.is_on(RAIL), home.is_on(LAMP), home.outside.sent.len()), (true, false, 2));
}

#[test]
fn a_condition_is_given_up_after_a_day() {
    let mut home = home();
    home.say("when the washing machine is off, turn on the towel rail");
    home.advance(minutes(24 * 60 + 1));
    home.set("binary_sensor.washer", json!({"state": "off"}));
    assert_eq!((home.outside.sent.len(), home.outside.notifications.len()), (0, 1));
}

#[test]
fn a_device_that_is_no_longer_exposed_is_left_alone() {
    let mut home = home();
    home.say("turn on the towel rail in ten minutes");
    home.crash(minutes(1), |home| drop(home.change(RAIL, &json!({"exposed": false}))));
    assert_eq!(home.say("what's planned?").text, "Nothing is planned.");
    home.advance(minutes(20));
    assert!(!home.is_on(RAIL));
    assert_eq!(home.outside.notifications, ["Steward could not turn on Towel rail."]);
}

#[test]
fn a_cancel_ends_what_it_names() {
    let mut home = home();
    home.say("turn on the towel rail in ten minutes");
    home.say("turn off the floor lamp in ten minutes");
    home.say("turn off the heater in ten minutes");
    home.say("cancel that");
    assert_eq!(home.say("cancel the towel rail").text, "Okay, I won't turn on Towel rail in 10 minutes.");
    home.advance(minutes(20));
    assert_eq!([RAIL, LAMP, "climate.heater"].map(|id| home.is_on(id)), [false, false, true]);
}

#[test]
fn what_cannot_be_planned_gets_a_reason_and_stores_nothing() {
    for (sentence, reason) in [
        ("turn on the towel rail yesterday at seven", "That time has passed"),
        ("turn on the towel rail in 900 years", "up to a week ahead"),
        ("turn on the towel rail when the postman comes", "I can only wait for a device's state"),
        ("turn on the towel rail when the washing machine is on", "already"),
        ("turn on the towel rail every day at seven", "An automation can"),
        ("whenever the washing machine is off turn on the towel rail", "haven't planned"),
        ("turn on the towel rail at sunset", "when the sun rises and sets"),
        ("open the garage door in ten minutes", "I never unlock or open"),
        ("unlock the front door when the washing machine is off", "I never unlock or open"),
    ] {
        let mut home = home();
        let reply = home.say(sentence);
        assert!(reply.text.contains(reason) && !reply.asks, "{sentence}: {}", reply.text);
        assert_eq!((planned(&mut home), home.outside.sent.len()), (0, 0), "{sentence}");
    }
}

#[test]
fn a_lock_is_not_locked_for_a_while_since_that_would_open_it_later() {
    let mut home = home();
    home.set("lock.front", json!({"state": "unlocked"}));
    assert!(home.say("lock the front door for an hour").text.starts_with("I never unlock or open"));
    assert_eq!(planned(&mut home), 0);
}

#[test]
fn no_more_are_planned_than_the_limit() {
    let mut home = home();
    for count in 0..MOST_PENDING {
        home.say(&format!("turn on the towel rail in {} minutes", count + 100));
    }
    assert_eq!(
        home.say("turn off the floor lamp in an hour").text,
        "Too much is planned already. Please cancel something first."
    );
    assert_eq!(planned(&mut home), MOST_PENDING);
}

#[test]
fn nothing_is_promised_that_cannot_be_stored() {
    let mut home = home();
    home.outside.disk_is_full = true;
    home.say("turn on the towel rail for ten minutes");
    home.crash(minutes(1), |_| {});
    home.advance(minutes(20));
    assert!(!home.is_on(RAIL));
}
