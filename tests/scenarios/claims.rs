//! Requests that overlap.

use serde_json::{Value, json};

use super::{Scenario, load, sink, with};
use crate::base::units::{minutes, seconds};
use crate::decisions::energy::{Notice, Refusal, Status, Summary};

fn free(entity: Value) -> Value {
    with(entity, "settings", json!({"min_on": 0, "min_off": 0}))
}

/// It draws 2,300 W, can give up 500 W four times, and can take 800 W more.
fn four_heaters() -> Scenario {
    let heater = || free(load(500));
    Scenario::utility_room(json!({
        "switch.a": heater(), "switch.b": heater(), "switch.c": heater(), "switch.d": with(heater(), "area", json!("den")),
        "switch.tank": free(sink(800)),
    }))
}

fn column(claims: &Value, key: &str) -> Value {
    claims.as_array().unwrap().iter().map(|claim| claim[key].clone()).collect()
}

#[test]
fn the_largest_reduction_counts_and_the_next_takes_over_without_a_flicker() {
    let mut home = four_heaters();
    home.reduce_as("grid", 1000);
    home.action("reduce_consumption", json!({"watts": 1500, "tag": "price", "duration": 60}));
    assert_eq!((home.reduce_as("carbon", 500).status, home.meter()), (Status::Met, 800.0));
    let sent = home.outside.sent.len();
    home.advance(seconds(61));
    assert_eq!((home.meter(), home.outside.sent.len() - sent), (1300.0, 1));
    home.cancel("carbon");
    assert_eq!((home.meter(), home.outside.sent.len() - sent), (1300.0, 1));
    home.cancel("grid");
    assert_eq!(home.meter(), 2300.0);
    let count = |wanted| home.outside.notices.iter().filter(|notice| **notice == wanted).count();
    assert_eq!([Notice::Started, Notice::Ended, Notice::Shortfall].map(count), [3, 3, 0]);
}

#[test]
fn a_request_replaces_the_one_with_its_tag_and_no_tag_is_a_tag() {
    let mut home = four_heaters();
    home.reduce(1500);
    home.reduce_as("grid", 1000);
    home.reduce(500);
    assert_eq!(home.meter(), 1300.0);
    home.increase(800);
    home.cancel("grid");
    assert_eq!(home.meter(), 3100.0);
}

#[test]
fn a_reduction_beats_an_increase_which_resumes_afterwards() {
    let mut home = four_heaters();
    home.increase(800);
    home.action("reduce_consumption", json!({"watts": 500, "tag": "grid", "duration": 60}));
    let request = crate::app::actions::request("increase_consumption", json!({"watts": 800}).as_object().unwrap());
    let (report, message) = home.demand(request.unwrap());
    assert!(report.status == Status::Partial && message.contains("waits until") && home.meter() == 1800.0, "{message}");
    home.advance(seconds(61));
    assert_eq!(home.meter(), 3100.0);
}

#[test]
fn what_a_larger_reduction_spares_does_not_void_a_smaller_one() {
    let mut home = four_heaters();
    home.reduce_as("grid", 1000);
    home.action("reduce_consumption", json!({"watts": 1500, "tag": "voice", "spare": "utility"}));
    assert_eq!(home.meter(), 1300.0);
}

#[test]
fn scheduled_events_replace_one_another_only_with_the_same_tag_and_start() {
    let mut home = four_heaters();
    let start = (home.now + minutes(5)).to_string();
    for (tag, watts) in [("a", 1500), ("b", 500), ("a", 1000)] {
        home.action("reduce_consumption", json!({"watts": watts, "tag": tag, "start": start}));
    }
    assert_eq!(column(&home.status()["scheduled"], "requested_watts"), json!([500.0, 1000.0]));
    home.advance(minutes(5));
    assert_eq!((home.meter(), column(&home.status()["events"], "state")), (1300.0, json!(["in_force", "waiting"])));
}

#[test]
fn the_status_lists_every_claim_and_each_ends_by_its_id() {
    let mut home = four_heaters();
    home.reduce_as("grid", 500);
    home.reduce(1000);
    home.action("limit_consumption", json!({"watts": 900, "tag": "grid"}));
    let status = home.status();
    assert_eq!((column(&status["events"], "tag"), &status["limit"]["tag"]), (json!([null, "grid"]), &json!("grid")));
    assert_eq!(home.cancel("grid").summary, Summary::Cancelled(1));
    assert_eq!(home.status()["limits"].as_array().unwrap().len(), 1);
    for kind in ["limits", "events"] {
        home.action("cancel", json!({"id": status[kind][0]["id"].to_string()}));
    }
    assert_eq!((&home.status()["state"], home.meter()), (&json!("idle"), 2300.0));
}

#[test]
fn the_tightest_limit_counts_and_each_is_lifted_by_its_tag() {
    let mut home = four_heaters();
    for (tag, watts) in [("contract", 1900), ("peak", 900), ("grid", 1400)] {
        home.action("limit_consumption", json!({"watts": watts, "tag": tag}));
    }
    home.crash(seconds(5), |_| {});
    assert_eq!(home.meter(), 800.0);
    home.action("lift_limit", json!({"tag": "peak"}));
    home.advance(seconds(30));
    assert_eq!(home.meter(), 1300.0);
    home.action("lift_limit", json!({}));
    assert_eq!(home.meter(), 2300.0);
}

#[test]
fn a_higher_limit_on_every_moment_holds_beside_a_lower_one_on_the_average() {
    let mut home = four_heaters();
    home.action("limit_consumption", json!({"watts": 3000, "window": 60, "tag": "tariff"}));
    home.action("limit_consumption", json!({"watts": 3500, "tag": "contract"}));
    home.advance(minutes(20));
    home.base(1900);
    home.advance(seconds(3));
    assert_eq!(home.meter(), 3400.0);
}

#[test]
fn equal_loads_take_turns_under_a_limit_and_never_pass_it() {
    let mut home = Scenario::utility_room(json!({"switch.a": load(1000), "switch.b": load(1000)}));
    home.limit(1800);
    let first = home.is_on("switch.a");
    assert!(home.watch(31 * 60).iter().all(|watts| *watts == 1300.0));
    assert_ne!(home.is_on("switch.a"), first);
}

#[test]
fn a_wavering_request_swaps_nothing() {
    let mut home = Scenario::utility_room(
        json!({"switch.a": free(sink(950)), "switch.b": free(sink(1000)), "switch.c": free(sink(1050))}),
    );
    for watts in [1010, 1060, 1005, 1070] {
        home.increase(watts);
        home.advance(minutes(5));
    }
    assert_eq!((home.meter(), home.outside.sent.len()), (1300.0, 1));

    let mut home = Scenario::utility_room(json!({"switch.a": load(1000), "switch.b": load(1500)}));
    for watts in [1100, 950, 1100, 980] {
        home.reduce(watts);
    }
    assert_eq!(home.outside.sent.len(), 1);
}

#[test]
fn what_could_be_shed_leaves_out_what_is() {
    let mut home = four_heaters();
    home.reduce(1000);
    assert_eq!(home.status()["can_reduce_watts"], 1000.0);
}

#[test]
fn a_spoken_request_and_its_undo_leave_a_utilitys_event_alone() {
    let mut home = four_heaters();
    home.reduce_as("grid", 500);
    home.say("save 1500 watts");
    assert_eq!((home.meter(), &home.status()["event"]["tag"]), (800.0, &json!("voice")));
    home.say("undo");
    assert_eq!(home.meter(), 1800.0);
    assert!(home.say("save 100 watts").text.contains("500 watts is running already"));
}

#[test]
fn an_automation_takes_over_the_untagged_limit_of_an_earlier_version_and_nobody_else_does() {
    for (action, fields, left) in [
        ("limit_consumption", json!({"watts": 5000, "tag": "automation.capacity"}), json!([5000.0])),
        ("lift_limit", json!({"tag": "automation.capacity"}), json!([])),
        ("limit_consumption", json!({"watts": 5000, "tag": "peak"}), json!([1900.0, 5000.0])),
    ] {
        let mut home = four_heaters();
        home.limit(1900);
        home.crash(seconds(1), |home| home.outside.disk.claims.limits_mut()[0].inherited = true);
        home.action(action, fields);
        assert_eq!(column(&home.status()["limits"], "requested_watts"), left);
    }
}

#[test]
fn past_a_hundred_tags_only_a_replacement_is_taken() {
    let mut home = four_heaters();
    (0..100).for_each(|tag| drop(home.reduce_as(&tag.to_string(), 500)));
    assert_eq!(home.reduce_as("more", 500).summary, Summary::Refused(Refusal::TooManyClaims));
    assert_eq!(home.reduce_as("7", 1000).status, Status::Met);
}

#[test]
fn a_pause_and_its_end_leave_a_trial_standing() {
    let mut home = four_heaters();
    home.demand(crate::decisions::energy::Request::Mode(crate::decisions::energy::Mode::Trial));
    for (paused, state) in [(false, "trial"), (true, "paused"), (false, "trial")] {
        home.action("pause", json!({"paused": paused}));
        assert_eq!(home.status()["state"], state);
    }
}

#[test]
fn a_label_or_a_device_to_spare_that_does_not_exist_is_refused() {
    let mut home = four_heaters();
    for spare in [json!({"label_id": "nursary"}), json!({"device_id": "0"})] {
        assert_eq!(home.action("reduce_consumption", json!({"watts": 500, "spare": spare})).status, Status::Rejected);
    }
}
