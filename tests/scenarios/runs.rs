//! Runs by a deadline: when their loads are on, and what else has a say in that.

use serde_json::{Value, json};

use super::tariff_home::{CHARGER, NIGHT, TANK, described, heater, hour, prices, tank, with_car};
use super::{Scenario, with};
use crate::agent::Input;
use crate::app::actions;
use crate::base::home::Setting;
use crate::base::units::{Watts, minutes, seconds};
use crate::decisions::energy::{Mode, Notice, Request, Status, Touch};

fn tank_home() -> Scenario {
    Scenario::with_tariff(json!({TANK: tank(2000)}))
}

fn car_home() -> Scenario {
    Scenario::with_tariff(with_car(json!({})))
}

fn answer(home: &mut Scenario, action: &str, fields: Value) -> Value {
    match actions::request(action, fields.as_object().unwrap()) {
        Ok(request) => {
            let (report, message) = home.demand(request);
            actions::response(&report, &message)
        }
        Err(refusal) => {
            json!({"message": home.agent.message(&crate::decisions::energy::Report::refused(refusal), home.now)})
        }
    }
}

#[test]
fn a_tank_takes_the_cheapest_hours_and_says_what_that_saves() {
    let mut home = tank_home();
    let planned = answer(&mut home, "run_by", json!({"load": TANK, "duration": "2:30", "by": "7:00"}));
    assert_eq!([&planned["kwh"], &planned["money"], &planned["saving"]], [5.0, 0.48, 0.46]);
    assert_eq!(
        planned["message"],
        "tank will start at 01:30 and be done at 05:00. The 5 kilowatt hours cost 0.48 euros. That is 0.46 euros less than starting at once."
    );
    assert_eq!(home.hourly(TANK, 6), [0.0, 1.0, 2.0, 0.0, 2.0, 0.0]);
    assert_eq!(home.status()["saved_money"], 0.0);
    home.until(7.1);
    assert_eq!((home.status()["saved_money"].as_f64(), home.outside.sent.len()), (Some(0.46), 4));
    assert!(home.outside.disk.holds.is_empty() && home.outside.net.rescues.is_empty());
}

#[test]
fn a_car_reaches_its_level_and_stays_paused_until_it_is_unplugged() {
    let mut home = car_home();
    let before = home.visible();
    home.run_by(CHARGER, json!({"level": 80}));
    assert_eq!(home.hourly(CHARGER, 9), [0.0, 5.3, 7.4, 0.0, 7.3, 0.0, 0.0, 0.0, 0.0]);
    assert_eq!(home.device("sensor.car")["state"], 80.0);
    home.set("binary_sensor.plug", json!({"state": "off"}));
    home.advance(seconds(5));
    assert_eq!(home.visible(), before);
}

#[test]
fn a_daily_level_is_kept_for_a_car_that_comes_and_goes() {
    let mut home = car_home();
    home.run_by(CHARGER, json!({"level": 80, "daily": true}));
    home.until(8.0);
    let first_day = home.kwh(CHARGER);
    home.set("binary_sensor.plug", json!({"state": "off"}));
    home.until(18.0);
    home.set("sensor.car", json!({"state": 70}));
    home.set("binary_sensor.plug", json!({"state": "on"}));
    home.until(28.0);
    assert_eq!(home.kwh(CHARGER), first_day);
    home.until(31.0);
    assert_eq!(home.device("sensor.car")["state"], 80.0);
}

#[test]
fn a_charger_that_starts_by_itself_for_a_car_is_paused_again() {
    let mut home = car_home();
    home.set("binary_sensor.plug", json!({"state": "off"}));
    home.run_by(CHARGER, json!({"kwh": 7}));
    home.advance(minutes(10));
    home.set("binary_sensor.plug", json!({"state": "on"}));
    home.set("switch.charger", json!({"state": "on"}));
    assert_eq!(home.hourly(CHARGER, 7), [0.0, 0.0, 0.0, 0.0, 7.0, 0.0, 0.0]);
}

#[test]
fn a_daily_deadline_follows_a_clock_change() {
    let mut home = Scenario::of(&with(described(json!({TANK: tank(2000)})), "time_zone", json!("Europe/Berlin")));
    home.crash(minutes(82 * 24 * 60), |_| {});
    home.run_by(TANK, json!({"duration": 600, "daily": true}));
    let mut next = |hours: u64| {
        home.advance(minutes(60 * hours));
        home.status()["runs"][0]["by"].clone()
    };
    assert_eq!([next(0), next(12)], ["2027-03-27T07:00:00+01:00", "2027-03-28T07:00:00+02:00"]);
}

#[test]
fn a_daily_run_ends_with_its_automation() {
    let mut home = Scenario::with_tariff(json!({TANK: tank(2000), "automation.bath": {"state": "on"}}));
    for _ in 0..2 {
        home.run_by(TANK, json!({"duration": 3600, "daily": true, "tag": "automation.bath"}));
        home.until(6.0);
    }
    home.until(8.0);
    home.set("automation.bath", json!({"state": "off"}));
    home.until(72.0);
    assert_eq!((home.kwh(TANK), home.status()["runs"].clone()), (4.0, json!([])));
}

#[test]
fn two_runs_of_one_load_share_what_it_does() {
    let mut home = tank_home();
    home.run_by(TANK, json!({"duration": 3600, "by": "02:00", "tag": "early"}));
    home.run_by(TANK, json!({"duration": 7200, "tag": "late"}));
    assert_eq!(home.hourly(TANK, 7), [0.0, 2.0, 0.0, 0.0, 2.0, 0.0, 0.0]);
}

#[test]
fn an_unbroken_run_goes_on_when_the_prices_change() {
    let mut home = tank_home();
    home.run_by(TANK, json!({"duration": 7200, "unbroken": true}));
    home.until(1.5);
    home.house.description.energy = serde_json::from_value(json!({"price": prices(&[0.3, 0.9, 0.9, 0.01])})).unwrap();
    home.crash(seconds(5), |_| {});
    assert_eq!(home.hourly(TANK, 5), [1.0, 2.0, 0.0, 0.0]);
}

#[test]
fn a_shortest_run_and_pause_shape_the_plan() {
    let mut home = Scenario::with_tariff(json!({TANK: with(tank(2000), "settings", json!({"min_on": 5400}))}));
    home.run_by(TANK, json!({"duration": 7200}));
    assert_eq!(home.hourly(TANK, 7), [0.0, 2.0, 2.0, 0.0, 0.0, 0.0, 0.0]);
    let mut home = Scenario::with_tariff(json!({TANK: with(tank(2000), "settings", json!({"min_off": 7200}))}));
    home.run_by(TANK, json!({"duration": 7200}));
    assert_eq!(home.hourly(TANK, 7), [0.0, 2.0, 0.0, 0.0, 2.0, 0.0, 0.0]);
}

#[test]
fn a_reduction_counts_the_run_that_it_pauses_and_the_run_makes_up_for_it() {
    let mut home = Scenario::with_tariff(json!({TANK: tank(2000), "switch.heater": heater(1500)}));
    home.run_by(TANK, json!({"duration": 7200}));
    home.until(2.5);
    let report = home.action("reduce_consumption", json!({"watts": 1500, "duration": 1800}));
    assert_eq!((report.status, report.planned().get(), home.meter()), (Status::Met, 2000.0, 1800.0));
    assert!(home.say("why is the tank off?").text.contains("to save 1500 watts"));
    assert_eq!(home.hourly(TANK, 7), [0.0, 0.0, 2.0, 1.0, 0.0]);
}

#[test]
fn a_reduction_that_spares_a_load_leaves_its_run() {
    let mut home = tank_home();
    home.run_by(TANK, json!({"duration": 3600}));
    home.action("reduce_consumption", json!({"watts": 500, "duration": {"hours": 7}, "spare": TANK}));
    assert_eq!(home.hourly(TANK, 7), [0.0, 0.0, 0.0, 0.0, 2.0, 0.0, 0.0]);
}

#[test]
fn a_car_charges_under_a_limit_and_gives_way_to_the_oven() {
    let mut home = car_home();
    home.limit(5000);
    home.run_by(CHARGER, json!({"kwh": 9.2}));
    home.until(2.25);
    assert_eq!(home.meter(), 4900.0);
    home.base(2000);
    home.advance(seconds(5));
    assert_eq!(home.meter(), 4760.0);
    home.until(2.75);
    home.base(300);
    home.until(7.0);
    assert_eq!(home.kwh(CHARGER), 9.2);
}

#[test]
fn frost_beats_a_pause_and_so_does_only_a_max_off_that_was_set() {
    let room = |settings: Value| {
        let air = json!({"device_class": "temperature", "unit": "°C", "state": 19});
        let mut home =
            Scenario::with_tariff(json!({TANK: with(heater(1000), "settings", settings), "sensor.air": air}));
        home.run_by(TANK, json!({"duration": 3600}));
        home
    };
    assert_eq!(room(json!({})).hourly(TANK, 5), [0.0, 0.0, 0.0, 0.0, 1.0]);
    assert_eq!(room(json!({"max_off": 3600})).hourly(TANK, 2), [0.0, 0.5]);
    let mut home = room(json!({}));
    home.set("sensor.air", json!({"state": 12}));
    assert!(home.is_on(TANK));
}

#[test]
fn a_thermostat_runs_at_its_set_point_and_pauses_below_it() {
    let pump = json!({"state": "heat", "temperature": 21, "current_temperature": 20, "fan_modes": [], "watts": 1000,
        "settings": {"flexible": true, "setpoint_offset": 2}});
    let mut home = Scenario::with_tariff(json!({"climate.pump": pump}));
    home.run_by("climate.pump", json!({"duration": 7200}));
    assert_eq!(home.device("climate.pump")["temperature"], 19.0);
    assert_eq!(home.hourly("climate.pump", 8), [0.0, 0.0, 1.0, 0.0, 1.0, 0.0, 0.0, 1.0]);
}

#[test]
fn switching_everything_off_at_bedtime_costs_no_run() {
    let mut home = Scenario::with_tariff(json!({TANK: with(tank(2000), "state", json!("on"))}));
    home.run_by(TANK, json!({"duration": 3600}));
    home.advance(minutes(10));
    home.call(TANK, Touch::Off, Setting::power(false));
    assert_eq!(home.hourly(TANK, 8), [0.0, 0.0, 0.0, 0.0, 2.0, 0.0, 0.0, 0.0]);
}

#[test]
fn a_resident_keeps_the_load_for_the_day_unless_they_undo_that() {
    let mut home = tank_home();
    home.run_by(TANK, json!({"duration": 3600, "daily": true}));
    home.say("turn on the tank");
    home.say("undo");
    home.until(4.5);
    assert!(home.is_on(TANK));
    home.say("turn off the tank");
    home.until(28.0);
    assert_eq!(home.kwh(TANK), 1.0);
    assert_eq!(home.hourly(TANK, 29), [2.0]);
}

#[test]
fn what_a_load_did_while_steward_was_away_counts() {
    let mut home = tank_home();
    home.run_by(TANK, json!({"duration": 7200}));
    home.until(2.5);
    assert_eq!((home.outside.net.at, home.outside.net.rescues.len()), (hour(3.0) + minutes(1), 1));
    home.crash(minutes(60), |_| {});
    assert_eq!(home.hourly(TANK, 7), [0.0, 1.0, 0.0, 0.0]);
}

#[test]
fn after_a_start_nothing_runs_before_the_prices_have_come() {
    let mut home = tank_home();
    home.run_by(TANK, json!({"duration": 3600}));
    home.restart_with(|house| {
        house.introduction().into_iter().filter(|input| !matches!(input, Input::Feeds(_))).collect()
    });
    home.advance(seconds(5));
    assert!(home.outside.sent.is_empty());
}

#[test]
fn missing_prices_are_taken_to_be_yesterdays() {
    let mut home = tank_home();
    home.until(10.0);
    let planned = answer(&mut home, "run_by", json!({"load": TANK, "duration": 3600, "by": "7:00"}));
    assert_eq!(planned["periods"][0]["start"], "2027-01-05T04:00:00+00:00");
    assert!(planned["message"].as_str().unwrap().contains("Prices are missing"));
}

#[test]
fn a_deadline_that_cannot_be_met_is_announced_once() {
    let mut home = tank_home();
    home.run_by(TANK, json!({"duration": {"hours": 6}}));
    home.action("reduce_consumption", json!({"watts": 100, "duration": {"hours": 2}}));
    assert_eq!(home.hourly(TANK, 8), [0.0, 0.0, 2.0, 2.0, 2.0, 2.0, 2.0, 0.0]);
    assert_eq!(home.outside.notices.iter().filter(|notice| **notice == Notice::RunShortfall).count(), 1);
}

#[test]
fn trial_mode_plans_and_moves_nothing() {
    let mut home = Scenario::with_tariff(json!({TANK: heater(2000)}));
    home.run_by(TANK, json!({"duration": 3600, "daily": true}));
    home.demand(Request::Mode(Mode::Trial));
    let tried = answer(&mut home, "run_by", json!({"load": TANK, "duration": 7200, "by": "7:00"}));
    assert_eq!((&tried["trial"], &tried["kwh"]), (&json!(true), &json!(4.0)));
    assert_eq!((home.hourly(TANK, 2), home.status()["runs"][0]["state"].clone()), (vec![2.0, 2.0], json!("suspended")));
}

#[test]
fn it_says_why_a_charger_is_off() {
    let mut home = car_home();
    home.run_by("switch.charger", json!({"kwh": "7,36"}));
    assert_eq!(
        home.say("why is the charger off?").text,
        "charger waits for cheaper power, and starts at 04:00 to be ready by 07:00. A kilowatt hour costs 0.30 euros now. Then it costs 0.08 euros."
    );
    home.language = "de".into();
    assert!(home.say("warum ist charger aus?").text.contains("kostet jetzt 0,30 Euro"));
}

#[test]
fn each_bad_request_names_its_cause_and_leaves_the_run_that_stands() {
    let guessed = with(tank(900), "configured", json!(false));
    let signed = json!({"state": 0, "min": -5000, "max": 5000, "unit": "W", "labels": ["steward_flexible"]});
    let mut home = Scenario::with_tariff(
        json!({TANK: tank(2000), "switch.router": {}, "switch.pool": guessed, "number.flow": signed}),
    );
    home.run_by(TANK, json!({"duration": 3600}));
    let faults = [
        (json!({"by": "2027-01-03 07:00"}), "in the past"),
        (json!({"by": "2027-02-03 07:00"}), "within 7 days"),
        (json!({"by": 420}), "in quotes"),
        (json!({"after": "2027-01-04 08:00"}), "must come before"),
        (json!({"kwh": 2}), "only one of"),
        (json!({"load": "switch.router"}), "not opted in"),
        (json!({"load": "switch.nothing"}), "no entity"),
        (json!({"load": "number.flow"}), "signed set points"),
        (json!({"duration": null, "level": "80 %"}), "its `level` sensor"),
        (json!({"load": "switch.pool", "duration": null, "kwh": 2}), "Set its `watts`"),
    ];
    for (fault, cause) in faults {
        let mut fields = json!({"load": TANK, "duration": 60, "by": "7:00"});
        fault.as_object().unwrap().iter().for_each(|(key, value)| fields[key] = value.clone());
        let message = answer(&mut home, "run_by", fields)["message"].to_string();
        assert!(message.contains(cause), "{fault}: {message}");
    }
    assert_eq!(home.hourly(TANK, 5), [0.0, 0.0, 0.0, 0.0, 2.0]);
    let last = (0..33).map(|tag| home.run_by(TANK, json!({"duration": 60, "tag": tag})).status).last();
    assert_eq!(last, Some(Status::Rejected));
}

#[test]
fn a_meter_that_reports_each_second_causes_few_writes() {
    let mut home = tank_home();
    home.run_by(TANK, json!({"duration": 3600}));
    home.until(4.1);
    let saves = home.outside.saves;
    for second in 0..1800 {
        home.base(300 + second % 7);
        home.advance(seconds(1));
    }
    assert!(home.outside.saves - saves <= 8, "{} writes", home.outside.saves - saves);
}

#[test]
fn the_base_load_is_learned_by_time_of_day_and_kind_of_day() {
    let mut base = [[0; 24]; 7];
    (0..5).for_each(|day| base[day][18] = 2000);
    (5..7).for_each(|day| base[day][12] = 1000);
    let energy = json!({"price": prices(&NIGHT), "base_watts": base});
    let mut home = Scenario::of(&with(described(json!({TANK: tank(2000)})), "energy", energy));
    home.run_by(TANK, json!({"duration": 3600, "daily": true}));
    home.until(6.0 * 24.0 + 11.0);
    let at = |home: &mut Scenario, time: &str| {
        let plan = answer(home, "day_plan", json!({}));
        let slot = plan["slots"]
            .as_array()
            .unwrap()
            .iter()
            .find(|slot| slot["start"] == format!("2027-01-{time}:00:00+00:00"));
        slot.unwrap()["base_watts"].as_f64().unwrap()
    };
    assert_eq!([at(&mut home, "10T12"), at(&mut home, "10T18"), at(&mut home, "11T04")], [1300.0, 300.0, 300.0]);
    assert_eq!([at(&mut home, "11T12"), at(&mut home, "11T18")], [300.0, 2300.0]);
}

#[test]
fn a_cap_rises_with_the_months_peak_and_falls_in_the_next_month() {
    let mut home = Scenario::with_tariff(json!({TANK: heater(2000)}));
    home.action("limit_consumption", json!({"watts": 3000, "window": 15, "follow_peak": true}));
    let cap = |home: &mut Scenario| home.status()["limit"]["requested_watts"].as_f64().unwrap();
    home.set(TANK, json!({"state": "off"}));
    home.until(1.0);
    home.base(4500);
    home.until(1.25);
    home.base(2000);
    home.set(TANK, json!({"state": "on"}));
    home.until(3.1);
    assert_eq!((cap(&mut home), home.meter()), (4500.0, 4000.0));
    assert_eq!([&home.status()["month_peak_watts"], &home.status()["window_average_watts"]], [4500.0, 4000.0]);
    home.crash(minutes(28 * 24 * 60), |_| {});
    assert_eq!(cap(&mut home), 3000.0);
}

#[test]
fn a_runs_own_switching_does_not_change_its_plan() {
    let mut home = Scenario::with_tariff(json!({TANK: heater(2000)}));
    home.limit(3000);
    assert_eq!(home.run_by(TANK, json!({"duration": 3600})).status, Status::Met);
    assert_eq!((home.hourly(TANK, 6), home.outside.sent.len()), (vec![0.0, 0.0, 0.0, 0.0, 2.0, 0.0], 3));

    let mut home = tank_home();
    home.until(2.0);
    let planned = answer(&mut home, "run_by", json!({"load": TANK, "duration": 7200, "by": "7:00"}));
    assert_eq!((&planned["phase"], &planned["money"]), (&json!("running"), &json!(0.36)));
}

#[test]
fn neither_an_oven_nor_the_sun_is_taken_to_last_all_night() {
    for watts in [3500, -2500] {
        let mut home = tank_home();
        home.advance(seconds(10));
        home.house.description.base_watts = Watts::whole(watts);
        home.set(TANK, json!({}));
        home.limit(4000);
        let planned = answer(&mut home, "run_by", json!({"load": TANK, "duration": 3600, "by": "7:00"}));
        assert_eq!((&planned["status"], &planned["money"]), (&json!("met"), &json!(0.16)), "{watts}");
    }
}

#[test]
fn a_load_that_did_nothing_makes_up_for_it() {
    let mut home = tank_home();
    home.set(TANK, json!({"fault": "ignores"}));
    home.run_by(TANK, json!({"duration": 3600}));
    home.until(5.0);
    home.set(TANK, json!({"fault": null}));
    home.until(7.0);
    assert_eq!(home.kwh(TANK), 2.0);

    for need in [json!({"kwh": 7.36}), json!({"duration": 3600})] {
        let mut home = car_home();
        home.run_by(CHARGER, need.clone());
        home.set(CHARGER, json!({"idle": true}));
        home.until(5.0);
        home.set(CHARGER, json!({"idle": false}));
        home.until(7.0);
        assert!((7.2..7.5).contains(&home.kwh(CHARGER)), "{need}: {}", home.kwh(CHARGER));
    }
}

#[test]
fn stopping_the_charger_to_drive_off_does_not_cost_the_next_charge() {
    let mut home = car_home();
    home.run_by(CHARGER, json!({"level": 70}));
    home.until(2.5);
    home.call("switch.charger", Touch::Off, Setting::power(false));
    home.advance(minutes(1));
    home.set("binary_sensor.plug", json!({"state": "off"}));
    home.until(3.0);
    home.set("binary_sensor.plug", json!({"state": "on"}));
    home.until(7.0);
    assert_eq!(home.device("sensor.car")["state"], 70.0);
}

#[test]
fn a_resident_who_starts_the_charger_under_a_limit_keeps_it() {
    let mut home = car_home();
    home.limit(11_000);
    home.run_by(CHARGER, json!({"kwh": 7}));
    home.advance(minutes(10));
    home.set("switch.charger", json!({"state": "on"}));
    home.advance(minutes(10));
    assert!(home.is_on("switch.charger"));
}

#[test]
fn an_unbroken_run_goes_on_after_an_update_and_a_dropout() {
    let mut home = tank_home();
    home.run_by(TANK, json!({"duration": 7200, "unbroken": true}));
    home.until(1.5);
    let by = home.now + seconds(6);
    home.feed([Input::Stop(by)]);
    home.crash(seconds(5), |_| {});
    home.until(2.5);
    home.set(TANK, json!({"available": false}));
    home.set(TANK, json!({"available": true}));
    assert_eq!(home.hourly(TANK, 7), [1.0, 0.0, 0.0, 0.0, 0.0]);
}

#[test]
fn frost_and_a_max_off_start_a_load_that_was_found_off() {
    let air = json!({"device_class": "temperature", "unit": "°C", "state": 19});
    let mut home = Scenario::with_tariff(json!({TANK: tank(1000), "sensor.air": air}));
    home.run_by(TANK, json!({"duration": 3600}));
    for (degrees, is_on) in [(31, false), (5, true), (13, true), (15, false)] {
        home.set("sensor.air", json!({"state": degrees}));
        assert_eq!(home.is_on(TANK), is_on, "{degrees}");
    }
    let mut home = Scenario::with_tariff(json!({TANK: with(tank(1000), "settings", json!({"max_off": 3600}))}));
    home.run_by(TANK, json!({"duration": 3600}));
    assert_eq!(home.hourly(TANK, 2), [0.0, 0.5]);
}

#[test]
fn a_reductions_preview_names_the_run_that_it_would_pause() {
    let mut home = Scenario::with_tariff(json!({TANK: tank(2000), "switch.heater": heater(300)}));
    home.run_by(TANK, json!({"duration": 3600}));
    home.until(4.5);
    let steps = home.action("reduce_consumption", json!({"watts": 200, "preview": true})).steps;
    assert_eq!(steps, home.reduce(200).steps);
    assert_eq!(steps.len(), 1);
}

#[test]
fn a_restore_leaves_a_full_car_paused_and_a_daily_run_can_be_asked_for_again() {
    let mut home = Scenario::with_tariff(with_car(json!({TANK: tank(2000)})));
    home.run_by(CHARGER, json!({"level": 55}));
    home.run_by(TANK, json!({"duration": 3600, "daily": true}));
    home.until(5.0);
    home.restore();
    assert!(!home.is_on("switch.charger"));
    home.run_by(TANK, json!({"duration": 3600, "daily": true}));
    assert!(home.is_on(TANK));
}

#[test]
fn a_daily_run_leaves_its_load_alone_between_its_windows_unless_that_is_a_charger() {
    let mut home = Scenario::with_tariff(with_car(json!({TANK: heater(2000)})));
    for load in [TANK, CHARGER] {
        home.run_by(load, json!({"duration": 3600, "after": "22:00", "daily": true}));
    }
    home.until(12.0);
    assert_eq!((home.is_on(TANK), home.is_on("switch.charger")), (true, false));
    home.until(22.5);
    assert!(!home.is_on(TANK));
}

#[test]
fn runs_whose_windows_overlap_are_met_by_the_same_hours() {
    let mut home = tank_home();
    home.run_by(TANK, json!({"duration": 7200, "by": "03:00", "tag": "a"}));
    let second = home.run_by(TANK, json!({"duration": 7200, "after": "01:00", "by": "03:30", "tag": "b"}));
    assert_eq!(second.status, Status::Met);
}

#[test]
fn a_slow_charger_keeps_its_watts() {
    let mut entities = with_car(json!({}));
    for part in [CHARGER, "switch.charger"] {
        entities[part]["quirks"] = json!({"delay": 21});
    }
    let mut home = Scenario::with_tariff(entities);
    home.run_by(CHARGER, json!({"kwh": 10}));
    home.until(7.0);
    assert!((home.kwh(CHARGER) - 10.0).abs() < 0.2, "{}", home.kwh(CHARGER));
}

#[test]
fn a_restore_says_that_it_ends_a_run() {
    let mut home = tank_home();
    home.run_by(TANK, json!({"duration": "2:30"}));
    home.advance(seconds(5));
    assert_eq!(answer(&mut home, "restore", json!({}))["message"], "That ends the running plan for tank.");
}
