//! Holding an event while time passes and people move.

use serde_json::{Value, json};

use super::{Scenario, id, load, with};
use crate::agent::Input;
use crate::base::home::Selection;
use crate::base::units::{Time, minutes, seconds};
use crate::decisions::energy::{Notice, Refusal, Status, Summary, Touch};

fn heater(watts: u32, settings: Value) -> Value {
    with(load(watts), "settings", settings)
}

fn reduce_for(home: &mut Scenario, watts: u32, hours: u32) -> Status {
    home.action("reduce_consumption", json!({"watts": watts, "duration": {"hours": hours}})).status
}

fn charger() -> Scenario {
    Scenario::utility_room(json!({
        "number.charger": {"state": 16, "min": 6, "max": 16, "unit": "A", "watts": 3680, "settings": {"flexible": true, "pause_switch": "switch.charger"}},
        "switch.charger": {"state": "on"},
    }))
}

fn heat_pump(mode: &str, temperature: f64, current: f64) -> Scenario {
    let pump = json!({"state": mode, "temperature": temperature, "current_temperature": current, "fan_modes": [], "watts": 900,
        "settings": {"flexible": true, "absorbs": true, "setpoint_offset": 2}});
    Scenario::utility_room(json!({"climate.pump": pump}))
}

#[test]
fn a_charger_goes_down_to_its_minimum_and_is_paused_only_below_that() {
    let mut home = charger();
    home.reduce(2300);
    assert_eq!((home.device("number.charger")["state"].as_f64(), home.is_on("switch.charger")), (Some(6.0), true));
    assert_eq!((home.reduce(3000).planned().get(), home.meter()), (3680.0, 300.0));
    home.restore();
    assert_eq!(home.meter(), 3980.0);
}

#[test]
fn a_resident_who_sets_one_half_of_a_paused_charger_gets_the_other_half_back() {
    for (entity, state, meter) in [("number.charger", json!(10), 2600.0), ("switch.charger", json!("on"), 3980.0)] {
        let mut home = charger();
        home.reduce(3000);
        home.set(entity, json!({"state": state}));
        home.advance(minutes(1));
        assert_eq!(home.meter(), meter);
    }
}

#[test]
fn a_set_point_moves_by_its_offset_within_the_comfort_bounds() {
    for (mode, from, action, to) in [
        ("heat", 21.0, "reduce", 19.0),
        ("heat", 18.0, "reduce", 17.0),
        ("cool", 24.0, "reduce", 26.0),
        ("heat", 21.0, "increase", 23.0),
        ("heat", 16.0, "reduce", 16.0),
    ] {
        let mut home = heat_pump(mode, from, 20.0);
        home.action(&format!("{action}_consumption"), json!({"watts": 900}));
        assert_eq!((home.device("climate.pump")["temperature"].as_f64(), home.is_on("climate.pump")), (Some(to), true));
        home.restore();
        assert_eq!(home.device("climate.pump")["temperature"], from);
    }
}

#[test]
fn a_load_keeps_its_lowest_level() {
    let mut home =
        Scenario::utility_room(json!({"light.a": {"state": "on", "watts": 100, "settings": {"lowest": 40}}}));
    assert_eq!(home.reduce(100).steps[0].to, 40.0);
}

#[test]
fn heating_comes_back_before_its_room_reaches_the_frost_limit() {
    let thermometer = json!({"device_class": "temperature", "unit": "°C", "state": 15});
    let other = with(heater(1000, json!({"priority": 9})), "area", json!("den"));
    let mut home =
        Scenario::utility_room(json!({"switch.heater": load(1000), "switch.other": other, "sensor.air": thermometer}));
    home.reduce(1000);
    home.set("sensor.air", json!({"state": 12.4}));
    home.advance(seconds(2));
    assert!(home.is_on("switch.heater") && !home.is_on("switch.other"));
}

#[test]
fn cooling_is_not_shed_in_a_room_at_its_heat_limit() {
    assert!(heat_pump("cool", 24.0, 29.8).reduce(900).steps.is_empty());
}

#[test]
fn heating_is_off_for_two_hours_at_most_even_across_events() {
    let mut home = Scenario::utility_room(json!({"switch.heater": load(1000)}));
    reduce_for(&mut home, 1000, 1);
    home.advance(minutes(60));
    reduce_for(&mut home, 1000, 8);
    home.advance(minutes(59));
    assert!(!home.is_on("switch.heater"));
    home.advance(minutes(1));
    assert!(home.is_on("switch.heater") && home.outside.notices.ends_with(&[Notice::Shortfall]));
    home.advance(minutes(29));
    assert!(home.is_on("switch.heater"));
    home.advance(minutes(2));
    assert!(!home.is_on("switch.heater"));
}

#[test]
fn the_shortest_times_bind_everything_but_a_restore() {
    let mut home = Scenario::utility_room(json!({"switch.pump": heater(1000, json!({"min_off": 600, "min_on": 900}))}));
    home.action("reduce_consumption", json!({"watts": 1000, "duration": 60}));
    home.advance(seconds(599));
    assert!(!home.is_on("switch.pump"));
    home.advance(seconds(1));
    assert!(home.is_on("switch.pump"));
    assert_eq!(home.reduce(1000).status, Status::Partial);
    home.advance(minutes(16));
    assert!(!home.is_on("switch.pump"));
    home.restore();
    assert!(home.is_on("switch.pump"));
}

#[test]
fn replanning_waits_five_minutes_to_reverse_a_switching() {
    let mut home = Scenario::utility_room(
        json!({"switch.dear": heater(100, json!({"priority": 9})), "light.a": {"state": "on", "watts": 100, "available": false}}),
    );
    home.reduce(100);
    home.set("light.a", json!({"available": true}));
    home.advance(seconds(299));
    assert!(!home.is_on("switch.dear") && home.is_on("light.a"));
    home.advance(seconds(31));
    assert!(home.is_on("switch.dear") && !home.is_on("light.a"));
}

#[test]
fn a_light_comes_back_when_someone_walks_in() {
    let mut home = Scenario::summer();
    let before = home.visible();
    let light = home.reduce(300).steps.into_iter().max_by_key(|step| step.watts).unwrap().entity;
    home.set(&format!("binary_sensor.{}_presence", light.object()), json!({"state": "on"}));
    home.advance(seconds(1));
    assert!(home.visible().iter().any(|device| device.0 == light && before.contains(device)) && home.meter() <= 1200.0);
}

#[test]
fn a_quiet_home_gets_no_further_commands() {
    let mut home = Scenario::summer();
    home.reduce(475);
    let sent = home.outside.sent.len();
    home.advance(minutes(29));
    assert_eq!((home.outside.sent.len(), &home.outside.notices[..]), (sent, &[Notice::Started][..]));
}

#[test]
fn equal_loads_take_turns() {
    let mut home =
        Scenario::utility_room(json!({"switch.a": load(1000), "switch.b": load(1020), "switch.c": load(1000)}));
    reduce_for(&mut home, 1000, 3);
    let mut minutes_off = [0; 3];
    for _ in 0..179 {
        home.advance(minutes(1));
        assert!(home.meter() <= 2320.0);
        (0..3).for_each(|index| {
            minutes_off[index] += u32::from(!home.is_on(["switch.a", "switch.b", "switch.c"][index]))
        });
    }
    assert!(minutes_off.iter().all(|off| (55..=65).contains(off)), "{minutes_off:?}");
}

#[test]
fn repeated_overrides_make_a_load_dearer_until_they_are_forgotten() {
    let mut home =
        Scenario::utility_room(json!({"switch.a": load(1000), "switch.b": heater(1000, json!({"priority": 4}))}));
    for _ in 0..2 {
        home.reduce(1000);
        home.set("switch.a", json!({"state": "on"}));
        assert!(!home.is_on("switch.b"));
        home.advance(minutes(120));
    }
    let now = home.now;
    assert_eq!(home.agent.overview(now).unwrap().overrides, [(id("switch.a"), 2)]);
    assert_eq!(home.reduce(1000).steps[0].entity, id("switch.b"));
    home.restore();
    home.action("forget_overrides", json!({}));
    assert_eq!(home.reduce(1000).steps[0].entity, id("switch.a"));
}

#[test]
fn what_a_resident_switches_on_during_an_event_is_left_alone() {
    let mut home = Scenario::utility_room(json!({"switch.a": load(50), "light.b": {"watts": 100}}));
    home.reduce(100);
    home.set("light.b", json!({"state": "on"}));
    home.advance(minutes(10));
    home.reduce(100);
    assert!(home.is_on("light.b"));
}

#[test]
fn a_call_that_changes_nothing_takes_a_load_only_if_it_wants_it_as_it_is() {
    for (touch, comes_back) in [(Touch::Off, false), (Touch::Any, false), (Touch::On, true), (Touch::Value(20.0), true)]
    {
        let mut home = Scenario::utility_room(json!({"switch.heater": load(1000)}));
        home.reduce(1000);
        let target = Some(Selection { places: vec!["utility".into()], ..Selection::default() });
        home.feed([Input::Called { touch, domain: None, target }]);
        home.restore();
        assert_eq!(home.is_on("switch.heater"), comes_back, "{touch:?}");
        assert!(home.outside.disk.overrides.is_empty());
    }
}

#[test]
fn a_plug_that_comes_back_on_after_a_power_cut_is_shed_again() {
    let mut home = Scenario::utility_room(json!({"switch.heater": load(1000)}));
    home.reduce(1000);
    home.set("switch.heater", json!({"available": false}));
    home.advance(seconds(20));
    home.set("switch.heater", json!({"available": true, "state": "on"}));
    assert!(!home.is_on("switch.heater"));
}

#[test]
fn big_loads_come_back_one_at_a_time() {
    let mut home = Scenario::utility_room(
        json!({"switch.a": load(2000), "switch.b": load(2000), "switch.c": load(2000), "switch.d": load(500)}),
    );
    home.action("reduce_consumption", json!({"watts": 6500, "duration": 60}));
    let meters = [60, 3, 3].map(|wait| {
        home.advance(seconds(wait));
        home.meter()
    });
    assert_eq!(meters, [2800.0, 4800.0, 6800.0]);
}

#[test]
fn a_scheduled_event_starts_at_its_time_even_after_a_restart_unless_it_is_cancelled() {
    let mut home = Scenario::utility_room(json!({"switch.a": load(1000)}));
    let starts = [60, 240].map(|wait| (home.now + minutes(wait)).to_string());
    for start in &starts {
        assert!(matches!(
            home.action("reduce_consumption", json!({"watts": 1000, "start": start})).summary,
            Summary::Scheduled(_)
        ));
    }
    home.crash(minutes(59), |_| {});
    assert!(home.is_on("switch.a"));
    home.advance(minutes(1));
    assert!(!home.is_on("switch.a"));
    assert_eq!(home.action("cancel", json!({"start": starts[1]})).summary, Summary::Cancelled(1));
    home.advance(minutes(190));
    assert!(home.is_on("switch.a"));
    assert_eq!(home.action("reduce_consumption", json!({"watts": 1000, "start": starts[0]})).status, Status::Rejected);
}

#[test]
fn a_clock_that_is_set_back_does_not_lengthen_an_event() {
    for restarts in [false, true] {
        let mut home = Scenario::utility_room(json!({"switch.a": load(1000)}));
        home.reduce(1000);
        home.now = Time::from_millis(home.now.millis() - 86_400_000);
        if restarts {
            home.crash(seconds(0), |_| {});
        }
        home.feed([Input::Tick]);
        home.advance(minutes(61));
        assert!(home.is_on("switch.a"));
    }
}

#[test]
fn a_clean_stop_restores_and_the_next_start_resumes() {
    let mut home = Scenario::utility_room(
        json!({"switch.a": load(2000), "switch.b": load(2000), "switch.c": load(2000), "switch.d": load(2000)}),
    );
    home.reduce(8000);
    let by = home.now + seconds(6);
    home.feed([Input::Stop(by)]);
    home.advance(seconds(6));
    assert!(home.agent.has_stopped() && home.meter() == 8300.0 && home.outside.net.rescues.is_empty());
    home.crash(seconds(10), |_| {});
    assert_eq!(home.meter(), 300.0);
}

#[test]
fn the_safety_net_is_in_place_while_heating_is_shed_and_is_never_due_while_steward_runs() {
    let mut home = Scenario::utility_room(json!({"switch.heater": load(1000), "light.a": {"state": "on"}}));
    let ends_at = home.reduce(1009).ends_at.unwrap();
    for _ in 0..60 {
        let net = &home.outside.net;
        assert!(net.rescues.len() == 1 && home.now < net.at && net.at <= ends_at + minutes(1));
        home.advance(minutes(1));
    }
    assert!(home.outside.net.rescues.is_empty());
}

#[test]
fn a_pause_puts_everything_back_and_refuses_events() {
    let mut home = Scenario::utility_room(json!({"switch.a": load(1000)}));
    home.reduce(1000);
    home.action("pause", json!({}));
    assert!(home.is_on("switch.a") && home.reduce(1000).summary == Summary::Refused(Refusal::Paused));
    home.action("pause", json!({"paused": false}));
    assert_eq!(home.reduce(1000).status, Status::Met);
}

#[test]
fn the_energy_saved_adds_up() {
    let mut home = Scenario::utility_room(json!({"switch.a": load(1000)}));
    home.reduce(1000);
    home.advance(minutes(90));
    assert_eq!(home.outside.disk.saved.round(), 1000.0);
    assert_eq!(home.outside.notices, [Notice::Started, Notice::Ended]);
}

#[test]
fn a_tag_ends_its_own_event_and_keeps_to_the_waiting_times() {
    let mut home = Scenario::utility_room(json!({"switch.pump": heater(1000, json!({"min_off": 600}))}));
    home.action("reduce_consumption", json!({"watts": 1000, "tag": "price"}));
    assert_eq!(
        ["solar", "price"].map(|tag| home.action("cancel", json!({"tag": tag})).summary),
        [Summary::Cancelled(0), Summary::Cancelled(1)]
    );
    assert!(!home.is_on("switch.pump"));
    home.advance(minutes(10));
    assert!(home.is_on("switch.pump"));
}

#[test]
fn a_call_for_another_set_point_costs_no_restore_if_it_fails() {
    for (asked, after) in [(220.0, 21.0), (19.0, 19.0)] {
        let mut home = heat_pump("heat", 21.0, 20.0);
        home.reduce(900);
        home.feed([Input::Called { touch: Touch::Value(asked), domain: None, target: None }]);
        home.restore();
        assert_eq!(home.device("climate.pump")["temperature"], after);
    }
}

#[test]
fn an_all_off_leaves_a_paused_charger_paused_at_its_own_current() {
    let mut home = charger();
    home.reduce(3000);
    home.feed([Input::Called { touch: Touch::Off, domain: None, target: None }]);
    home.restore();
    assert_eq!((home.device("number.charger")["state"].as_f64(), home.is_on("switch.charger")), (Some(16.0), false));
}

#[test]
fn a_busy_home_does_not_hide_a_scheduled_start() {
    let mut home = Scenario::utility_room(json!({"switch.a": load(1000), "sensor.noise": {"state": 1}}));
    let start = home.now + seconds(5);
    home.action("reduce_consumption", json!({"watts": 1000, "start": start.to_string()}));
    home.now = start + seconds(1);
    home.set("sensor.noise", json!({"state": 2}));
    assert!(!home.is_on("switch.a"));
}
