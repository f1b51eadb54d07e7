//! Starting an event, ending it, and putting everything back.

use serde_json::json;

use super::{Scenario, id, load};
use crate::agent::{Input, Output};
use crate::base::units::{minutes, seconds};
use crate::decisions::energy::{Refusal, Status, Summary, Touch};

#[test]
fn a_restore_returns_each_device_to_exactly_what_it_was() {
    let mut home = Scenario::summer();
    home.set("light.hall", json!({"brightness": 231}));
    home.set("light.kitchen", json!({"brightness": 207}));
    home.set("climate.wc", json!({"state": "heat", "fan_mode": "auto"}));
    let before = home.visible();
    assert_eq!(home.reduce(5000).status, Status::Partial);
    assert_eq!(home.restore().status, Status::Met);
    assert_eq!(home.visible(), before);
    home.advance(minutes(2));
    assert!(home.outside.disk.holds.is_empty());
}

#[test]
fn an_increase_is_taken_back_too() {
    let mut home = Scenario::summer();
    let before = home.visible();
    assert!(home.action("increase_consumption", json!({"watts": 900})).planned().get() > 200.0);
    home.restore();
    assert_eq!(home.visible(), before);
}

#[test]
fn an_event_ends_after_its_duration() {
    let mut home = Scenario::summer();
    home.action("reduce_consumption", json!({"watts": 475, "duration": "00:30:00"}));
    home.advance(minutes(29));
    assert!(home.meter() <= 1025.0);
    home.advance(minutes(1));
    assert_eq!(home.meter(), 1500.0);
}

#[test]
fn a_new_request_is_measured_from_before_the_event() {
    let mut home = Scenario::summer();
    home.reduce(600);
    let sent = home.outside.sent.len();
    home.reduce(600);
    assert_eq!(home.outside.sent.len(), sent);
    assert_eq!(home.reduce(26).planned().get(), 26.0);
    assert_eq!(home.meter(), 1474.0);
}

#[test]
fn no_command_goes_out_before_the_state_is_on_disk_and_then_only_a_few_at_once() {
    let mut home = Scenario::summer();
    let (request, now) =
        (crate::app::actions::request("reduce_consumption", json!({"watts": 800}).as_object().unwrap()), home.now);
    let outputs = home.agent.handle(Input::Demand { ticket: 9, request }, now);
    let [Output::Net(_), Output::Save(ledger)] = &outputs[..] else { panic!("{outputs:?}") };
    assert!(ledger.holds.len() > 4 && ledger.holds[&id("light.hall")].before.brightness == Some(255));
    assert!(home.agent.handle(Input::NetSet { worked: true }, now).is_empty());
    let outputs = home.agent.handle(Input::Saved { worked: true }, now);
    assert_eq!(outputs.iter().filter(|output| matches!(output, Output::Send(_))).count(), 4);
}

#[test]
fn a_full_disk_means_no_new_shedding_and_still_a_restore() {
    let mut home = Scenario::summer();
    home.reduce(100);
    let meter = home.meter();
    home.outside.disk_is_full = true;
    assert_eq!(home.reduce(600).summary, Summary::Refused(Refusal::CannotStore));
    assert_eq!(home.meter(), meter);
    home.restore();
    assert_eq!(home.meter(), 1500.0);
}

#[test]
fn after_a_crash_an_event_that_has_run_out_is_restored() {
    let mut home = Scenario::summer();
    let before = home.visible();
    home.reduce(475);
    home.crash(minutes(90), |_| {});
    assert_eq!(home.visible(), before);
}

#[test]
fn the_response_counts_only_what_really_happened() {
    for fault in ["error", "ignores"] {
        let mut home = Scenario::utility_room(json!({"switch.a": load(1000), "switch.b": load(600)}));
        home.set("switch.a", json!({"fault": fault}));
        let report = home.reduce(1000);
        assert_eq!(
            (report.status, report.planned().get(), report.failed[0].0.as_str()),
            (Status::Partial, 600.0, "switch.a")
        );
    }
}

#[test]
fn a_device_that_is_away_at_the_end_is_put_back_when_it_returns() {
    let mut home = Scenario::utility_room(json!({"switch.heater": load(1000)}));
    home.reduce(1000);
    home.set("switch.heater", json!({"available": false}));
    assert_eq!(home.restore().status, Status::Partial);
    home.advance(minutes(600));
    home.set("switch.heater", json!({"available": true}));
    assert!(home.is_on("switch.heater"));
}

#[test]
fn a_restore_that_fails_is_tried_until_it_works() {
    let mut home = Scenario::utility_room(json!({"switch.heater": load(1000)}));
    home.reduce(1000);
    home.set("switch.heater", json!({"fault": "error"}));
    home.restore();
    home.advance(minutes(60));
    home.set("switch.heater", json!({"fault": null}));
    home.advance(minutes(5));
    assert!(home.is_on("switch.heater"));
}

#[test]
fn a_light_changed_by_hand_is_not_restored() {
    let mut home = Scenario::summer();
    let light = home.reduce(300).steps[0].entity.to_string();
    home.set(&light, json!({"state": "on", "brightness": 179}));
    home.advance(minutes(61));
    assert_eq!(home.device(&light)["brightness"], 179);
}

#[test]
fn while_home_assistant_is_away_a_request_is_refused_and_the_end_waits() {
    let mut home = Scenario::summer();
    home.reduce(475);
    home.feed([Input::Lost]);
    assert_eq!(home.reduce(100).summary, Summary::Refused(Refusal::NotConnected));
    home.advance(minutes(120));
    let introduction = home.house.introduction();
    home.feed(introduction);
    assert_eq!(home.meter(), 1500.0);
}

#[test]
fn a_flood_of_requests_is_refused_and_a_restore_still_gets_through() {
    let mut home = Scenario::summer();
    let refused = (0..200).filter(|_| home.reduce(300).summary == Summary::Refused(Refusal::Busy)).count();
    assert_eq!(refused, 80);
    home.restore();
    assert_eq!(home.meter(), 1500.0);
    home.advance(seconds(1));
    assert_eq!(home.reduce(300).status, Status::Met);
}

#[test]
fn a_set_point_for_a_shed_heater_or_on_for_a_dimmed_lamp_costs_no_restore() {
    let heater = json!({"name": "Heater", "state": "heat", "temperature": 20, "current_temperature": 20, "fan_modes": [], "watts": 900, "settings": {"flexible": true}});
    let mut home = Scenario::utility_room(
        json!({"climate.heater": heater, "light.den": {"name": "Den Lamp", "area": "den", "state": "on", "watts": 100}}),
    );
    home.reduce(940);
    assert!(!home.is_on("climate.heater") && home.meter() <= 360.0);
    assert!(home.say("make the heater warmer").worked && home.say("turn on the den lamp").worked);
    home.restore();
    assert_eq!((home.meter(), home.device("climate.heater")["temperature"].as_f64()), (1300.0, Some(21.0)));
}

#[test]
fn a_call_that_crosses_a_shed_on_its_way_costs_no_restore() {
    let mut home = Scenario::utility_room(json!({"light.a": {"state": "on", "watts": 100}}));
    let request = crate::app::actions::request("reduce_consumption", json!({"watts": 100}).as_object().unwrap());
    let (now, mut outputs) = (home.now, Vec::new());
    let mut inputs = vec![Input::Demand { ticket: 0, request }];
    while !outputs.iter().any(|output| matches!(output, Output::Send(_))) {
        inputs.extend(home.carry_out(outputs));
        assert!(!inputs.is_empty());
        outputs = inputs.drain(..).flat_map(|input| home.agent.handle(input, now)).collect();
    }
    home.feed([Input::Called { touch: Touch::On, domain: None, target: None }]);
    let landed = home.carry_out(outputs);
    home.feed(landed);
    home.advance(minutes(1));
    assert!(!home.is_on("light.a"));
    home.restore();
    assert!(home.is_on("light.a"));
}

#[test]
fn a_deleted_entity_is_given_up_after_a_day() {
    let mut home = Scenario::utility_room(json!({"switch.a": load(1500)}));
    home.reduce(1000);
    home.house.description.entities.remove("switch.a");
    home.feed([Input::State(id("switch.a"), None)]);
    home.advance(minutes(23 * 60));
    assert_eq!(home.outside.disk.holds.len(), 1);
    home.advance(minutes(2 * 60));
    assert!(home.outside.disk.holds.is_empty());
}

#[test]
fn a_restore_or_a_pause_is_offered_to_a_full_disk_at_once() {
    for action in ["restore", "pause"] {
        let mut home = Scenario::utility_room(json!({"switch.a": load(1500)}));
        home.reduce(1000);
        home.outside.disk_is_full = true;
        assert_eq!(home.reduce(1200).summary, Summary::Refused(Refusal::CannotStore));
        home.action(action, json!({}));
        home.crash(seconds(1), |_| {});
        home.advance(minutes(1));
        assert!(home.is_on("switch.a") && home.outside.disk.claims.event().is_none());
    }
}
