//! From a wish to a plan, and from a plan to memory.

use serde_json::{Value, json};

use super::{Scenario, load, with};
use crate::adapters::simulated_house::Description;
use crate::agent::Input;
use crate::base::units::minutes;
use crate::decisions::wishes::{Change, Payload};

/// The paper's lab, late in the evening.
fn lab_with(settings: &str) -> Scenario {
    let description = Description::parse("lab", include_str!("../../homes/paper-lab.toml")).unwrap();
    let mut lab = Scenario::with(description, settings, super::languages());
    lab.room = Some("lab".into());
    lab
}

fn lab() -> Scenario {
    lab_with("")
}

fn sunny(lab: &mut Scenario) {
    lab.set("sensor.outdoor_illuminance", json!({"state": 40_000}));
    lab.set("cover.blinds", json!({"state": "open", "position": 50}));
    lab.set("light.ceiling", json!({"state": "on", "brightness": 51}));
}

#[track_caller]
fn hears(home: &mut Scenario, sentence: &str, words: &str) {
    let reply = home.say(sentence);
    assert!(reply.text.contains(words), "{sentence}: {reply:?}");
}

fn evening(lab: &mut Scenario) {
    lab.set("light.ceiling", json!({"state": "off"}));
    lab.set("light.desk", json!({"state": "off"}));
}

#[test]
fn the_papers_lab_gets_lights_at_night_and_its_blinds_at_75_percent_in_the_sun() {
    let mut lab = lab();
    hears(&mut lab, "It's dark in here", "the Lab lights to 80 percent?");
    assert!(!lab.is_on("light.ceiling"));
    hears(&mut lab, "looks good", "Set");
    for opening in ["Shall I", "As last time"] {
        sunny(&mut lab);
        hears(&mut lab, "It's dark in here", opening);
        lab.say("yes");
        assert_eq!(
            (&lab.device("cover.blinds")["position"], &lab.device("light.ceiling")["brightness"]),
            (&json!(75), &json!(51))
        );
    }
    hears(&mut lab, "why?", "There is daylight");
}

#[test]
fn the_blinds_stay_down_where_the_sun_would_overheat_the_room() {
    let mut lab = lab();
    sunny(&mut lab);
    lab.set("sensor.temperature", json!({"state": 24}));
    hears(&mut lab, "it's too dark to read", "Ceiling Light to 50");
    hears(&mut lab, "why", "overheat");
    hears(&mut lab, "I'm comfortable between 21 and 26 degrees", "21 to 26 degrees");
    hears(&mut lab, "it's too dark to read", "Blinds");
}

#[test]
fn the_residents_own_level_is_proposed_next_time_until_it_is_forgotten() {
    let mut lab = lab();
    for sentence in ["it's dark", "use the lamp instead", "make it 40 percent", "yes", "it's dark", "yes"] {
        lab.say(sentence);
    }
    assert_eq!((lab.is_on("light.ceiling"), &lab.device("light.desk")["brightness"]), (false, &json!(179)));
    lab.crash(minutes(600), evening);
    hears(&mut lab, "it's dark", "As last time, shall I set Desk Lamp to 40 percent?");
    hears(&mut lab, "forget that", "forgotten");
    hears(&mut lab, "it's dark", "80 percent");
}

#[test]
fn a_signifier_is_not_used_when_its_conditions_fail_or_its_device_is_gone() {
    let mut lab = lab();
    for sentence in ["it's dark", "just the desk lamp", "yes, but at 40 percent"] {
        lab.say(sentence);
    }
    evening(&mut lab);
    lab.set("light.desk", json!({"available": false}));
    hears(&mut lab, "it's dark", "Shall I set Ceiling Light to 80");
    lab.set("light.desk", json!({"available": true}));
    lab.set("sensor.outdoor_illuminance", json!({"state": 5000}));
    hears(&mut lab, "it's dark", "Blinds");
}

#[test]
fn a_plan_that_fails_or_is_declined_is_not_remembered_and_silence_is_no_consent() {
    let mut lab = lab();
    lab.say("it's dark");
    lab.advance(minutes(6));
    for sentence in ["yes", "it's dark", "no", "yes"] {
        lab.say(sentence);
    }
    assert!(lab.outside.sent.is_empty());
    lab.set("light.desk", json!({"fault": "error"}));
    lab.say("it's dark");
    hears(&mut lab, "yes", "didn't respond");
    assert!(lab.outside.wish_memory.is_empty());
}

#[test]
fn a_late_yes_is_checked_against_the_home() {
    let mut lab = lab();
    lab.say("it's dark");
    sunny(&mut lab);
    hears(&mut lab, "yes", "Things have changed since I asked. Shall I set Blinds");
    assert!(lab.outside.sent.is_empty());
}

#[test]
fn a_favourite_brightness_is_read_by_the_solver() {
    let mut lab = lab();
    hears(&mut lab, "my favourite brightness is 300 percent", "from 1 to 100");
    hears(&mut lab, "I like the lights at 35 percent in here", "35 percent, in Lab");
    assert!(lab.outside.sent.is_empty());
    hears(&mut lab, "I can't see a thing", "35 percent?");
}

#[test]
fn what_a_room_cannot_change_is_said_with_what_it_can() {
    hears(&mut lab(), "it's so humid in here", "I can change the brightness and glare");
}

#[test]
fn only_a_complaint_about_the_room_now_is_a_wish() {
    let mut lab = lab();
    let others = [
        "it was dark in here",
        "it's not dark",
        "is it dark in here?",
        "it's dark outside",
        "my coffee is cold",
        "I like dark chocolate",
        "if it's dark",
        "it's nice and bright",
        "it's bright enough",
        "she said it's dark",
        "it will be dark soon",
        "the dark knight",
    ];
    for sentence in others {
        let reply = lab.say(sentence);
        assert!(!reply.text.contains("Shall I") && lab.outside.sent.is_empty(), "{sentence}: {reply:?}");
    }
}

#[test]
fn in_german() {
    let mut lab = lab();
    lab.language = "de".into();
    hears(&mut lab, "Hier ist es viel zu dunkel", "Soll ich");
    hears(&mut lab, "ja, aber nur 40 Prozent", "40 Prozent gestellt");
    hears(&mut lab, "warum?", "kein Tageslicht");
    hears(&mut lab, "vergiss das", "vergessen");
    hears(&mut lab, "mach es gemütlich", "20 Prozent");
    hears(&mut lab, "Meine Wohlfühltemperatur ist 22 Grad", "21 bis 23 Grad");
}

#[test]
fn a_cold_resident_gets_the_room_back_and_the_watts_are_found_elsewhere() {
    let other = with(with(load(1000), "area", json!("den")), "settings", json!({"priority": 9}));
    let mut home = Scenario::utility_room(json!({"switch.heater": load(1000), "switch.other": other}));
    home.room = Some("utility".into());
    home.reduce(1000);
    hears(&mut home, "I'm cold", "put that back");
    home.advance(minutes(40));
    assert!(home.is_on("switch.heater") && !home.is_on("switch.other"));
}

fn payload(value: Value) -> Payload {
    serde_json::from_value(value).unwrap()
}

#[test]
fn a_model_only_proposes_and_is_asked_once() {
    let mut lab = lab_with("model.url = 'http://127.0.0.1:1'");
    lab.outside.advice = Some(vec![(1, payload(json!({"level": 20})))]);
    for _ in 0..2 {
        hears(&mut lab, "time for a film", "Ceiling Light to 20 percent?");
        assert!(!lab.is_on("light.ceiling"));
        lab.say("yes");
        evening(&mut lab);
    }
    for sentence in ["it's dark", "no", "my pulse feels odd", "don't do the thing", "turn on the lamp"] {
        lab.say(sentence);
    }
    assert_eq!(lab.outside.consulted.len(), 1);
}

#[test]
fn advice_that_fails_a_check_ends_in_a_plain_answer() {
    let mut lab = lab_with("model.url = 'http://127.0.0.1:1'");
    let level = || payload(json!({"level": 20}));
    for advice in [
        None,
        Some(vec![]),
        Some(vec![(9, level())]),
        Some(vec![(1, level()), (1, level())]),
        Some(vec![(1, payload(json!({"locked": false})))]),
        Some(vec![(1, payload(json!({"on": false})))]),
    ] {
        lab.outside.advice = advice;
        let reply = lab.say("time for a film");
        assert!(!reply.asks && !reply.worked && lab.outside.sent.is_empty(), "{reply:?}");
    }
    assert!(lab.outside.consulted[0].devices.iter().all(|device| device.id.domain() != "lock"));
}

#[test]
fn a_community_is_asked_after_a_local_miss_and_its_members_are_ranked_by_acceptance() {
    let mut lab = lab_with("communities.join = ['*']");
    let profile = |affordances: Value| {
        serde_json::from_value(json!({"affordances": affordances, "properties": ["brightness", "glare"]})).ok()
    };
    let shared = |community: &str, member: &str, step: Value| {
        let experience =
            serde_json::from_value(json!({"intent": "increase brightness", "conditions": [], "steps": [step]})).ok();
        Input::WishMemory(Change::Shared([community, member, "1"].map(String::from), experience))
    };
    lab.feed([
        Input::WishMemory(Change::Listed("labs".into(), profile(json!(["light", "blind"])))),
        Input::WishMemory(Change::Listed("lamps".into(), profile(json!(["light"])))),
        shared("lamps", "a", json!(["light", {"level": 11}])),
        shared("labs", "a", json!(["light", {"level": 900}])),
        shared("labs", "b", json!(["light", {"level": 33}])),
        shared("labs", "c", json!(["light", {"level": 44}])),
    ]);
    hears(&mut lab, "it's dark", "33 percent");
    lab.say("no");
    hears(&mut lab, "it's dark", "44 percent");
    lab.say("yes");
    evening(&mut lab);
    hears(&mut lab, "it's dark", "As last time");
}

#[test]
fn a_new_plan_that_is_undone_is_forgotten() {
    let mut lab = lab();
    for sentence in ["it's dark", "make it 40 percent", "yes", "undo"] {
        lab.say(sentence);
    }
    assert!(!lab.is_on("light.ceiling"));
    hears(&mut lab, "it's dark", "80 percent");
}

#[test]
fn a_light_is_turned_up_and_not_lit_up() {
    let mut lab = lab();
    sunny(&mut lab);
    lab.say("turn the light up a bit");
    assert!(lab.device("light.ceiling")["brightness"].as_u64() > Some(51));
}

#[test]
fn a_saved_preference_beats_a_plan_that_was_only_agreed_to_and_bounds_one_that_was_amended() {
    for (answers, level) in
        [(&["yes"][..], "30"), (&["make it 90 percent", "yes"], "30"), (&["make it 20 percent", "yes"], "20")]
    {
        let mut lab = lab();
        lab.say("it's dark");
        answers.iter().for_each(|answer| drop(lab.say(answer)));
        lab.say("I like the lights at 30 percent");
        evening(&mut lab);
        hears(&mut lab, "it's dark", &format!("to {level} percent"));
    }
}

#[test]
fn a_remembered_plan_that_is_turned_down_is_not_proposed_next() {
    let mut lab = lab();
    for sentence in ["it's dark", "make it 40 percent", "yes"] {
        lab.say(sentence);
    }
    evening(&mut lab);
    hears(&mut lab, "it's dark", "to 40 percent");
    lab.say("no");
    hears(&mut lab, "it's dark", "to 80 percent");
}

#[test]
fn the_central_thermostat_warms_a_room_that_has_none_and_goes_past_its_own_reading() {
    let thermostat =
        json!({"name": "Thermostat", "area": "utility", "state": "heat", "temperature": 19, "current_temperature": 21});
    let sensor = json!({"area": "den", "device_class": "temperature", "unit": "°C", "state": 17});
    let mut home = Scenario::utility_room(json!({"climate.main": thermostat, "sensor.den": sensor}));
    home.room = Some("den".into());
    hears(&mut home, "I'm cold", "Thermostat to 22 degrees");
}
