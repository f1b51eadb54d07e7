//! The dashboard, the search among an integration's entities, and actions.

use serde_json::{Value, json};

use super::samples::{Sample, at, berlin, hourly, shown, time};
use crate::adapters::hass::feeds::calls::Answer;
use crate::adapters::hass::feeds::fault::Fault;
use crate::base::feeds::Feeds;
use crate::base::units::Time;

fn with_present_price(platform: &str, unique_id: &str, siblings: &[&str]) -> Sample {
    let mut home = Sample::new(json!({}), json!([{"type": "grid", "entity_energy_price": "sensor.now"}]));
    home.register(platform, unique_id, siblings);
    home.set("sensor.now", "0.2", json!({"unit_of_measurement": "EUR/kWh"}));
    home
}

fn nord_pool_day(start: &str, end: &str, areas: [f64; 2]) -> Value {
    let rows = |price| json!([{"start": start, "end": end, "price": price}]);
    json!({"response": {"SE3": rows(areas[0]), "SE4": rows(areas[1])}})
}

#[test]
fn a_home_without_feeds_has_no_sources_and_no_fault() {
    assert_eq!(Sample::new(json!({}), json!([])).feeds(), Feeds { currency: "EUR".into(), ..Feeds::default() });
}

#[test]
fn fixed_prices_come_from_either_form_of_the_dashboard_unless_they_are_set() {
    let newer = json!({"type": "grid", "entity_energy_price": null, "number_energy_price": 0.3, "number_energy_price_export": 0.1});
    let older =
        json!({"type": "grid", "flow_from": [{"number_energy_price": 0.3}], "flow_to": [{"number_energy_price": 0.1}]});
    for (grid, sensors, export) in
        [(&newer, json!({}), 0.1), (&older, json!({}), 0.1), (&newer, json!({"export_price": "0,08"}), 0.08)]
    {
        let Feeds { price, export_price, .. } = Sample::new(sensors, json!([grid])).feeds();
        assert_eq!((price.present, export_price.present), (Some(0.3), Some(export)));
        assert!(price.is_fixed && export_price.is_fixed);
    }
}

#[test]
fn the_sibling_that_agrees_is_taken_and_kept_while_the_sensor_lags() {
    let siblings = ["sensor.average", "sensor.now_other_area", "sensor.now_export"];
    let mut home = with_present_price("entsoe", "", &siblings);
    home.set(siblings[1], "0", json!({"raw_today": hourly(&[0.25, 0.9])}));
    home.set(siblings[2], "0", json!({"raw_today": hourly(&[0.2, 0.8])}));
    let unmatched = home.feeds().price;
    assert_eq!((shown(&unmatched).as_str(), unmatched.present, unmatched.fault.is_some()), ("", Some(0.2), true));
    home.set(siblings[0], "0", json!({"raw_today": hourly(&[0.2001, 0.3])}));
    for now in ["12:10", "13:30"] {
        home.now = time(now);
        let price = home.feeds().price;
        assert_eq!((shown(&price).as_str(), price.fault), ("12:00-13:00 0.2001, 13:00-14:00 0.3", None));
    }
}

#[test]
fn ambers_channels_each_go_on_from_their_own_present_period() {
    let mut home =
        Sample::new(json!({"price": "sensor.general_price", "export_price": "sensor.feed_in_price"}), json!([]));
    home.register(
        "amberelectric",
        "",
        &["sensor.feed_in_forecast", "sensor.general_forecast", "sensor.controlled_load_forecast"],
    );
    for (channel, price) in [("general", 0.3), ("feed_in", 0.05), ("controlled_load", 0.1)] {
        let present = json!({"start_time": "2027-01-12T11:00:01Z", "end_time": at("12:30")});
        let next = json!({"start_time": "2027-01-12T11:30:01Z", "end_time": at("13:00"), "per_kwh": 2.0 * price});
        home.set(&format!("sensor.{channel}_price"), &price.to_string(), present);
        home.set(&format!("sensor.{channel}_forecast"), "0", json!({"forecasts": [next]}));
    }
    let feeds = home.feeds();
    assert_eq!(shown(&feeds.price), "12:00-12:30 0.3, 12:30-13:00 0.6");
    assert_eq!(shown(&feeds.export_price), "12:00-12:30 0.05, 12:30-13:00 0.1");
}

#[test]
fn octopus_has_its_two_days_joined() {
    let days = ["event.octopus_current_day_rates", "event.octopus_next_day_rates"];
    let rates = |start, end, price| json!({"rates": [{"start": at(start), "end": at(end), "value_inc_vat": price}]});
    for mut home in [with_present_price("octopus_energy", "", &days), Sample::new(json!({"price": days[0]}), json!([]))]
    {
        home.set(days[0], &at("00:00"), rates("12:00", "12:30", 0.2));
        home.set(days[1], "unknown", rates("12:30", "13:00", 0.1));
        assert_eq!(shown(&home.feeds().price), "12:00-12:30 0.2, 12:30-13:00 0.1");
    }
}

#[test]
fn an_export_price_with_no_list_is_no_fault() {
    let mut home = Sample::new(json!({"export_price": "input_number.feed_in"}), json!([]));
    home.set("input_number.feed_in", "8", json!({"unit_of_measurement": "ct/kWh"}));
    let export = home.feeds().export_price;
    assert_eq!((export.present, export.is_fixed, export.fault), (Some(0.08), false, None));
}

#[test]
fn nord_pool_is_asked_for_the_markets_two_days_and_gives_the_sensors_area() {
    let mut home = with_present_price("nordpool", "SE3-current_price", &[]);
    assert_eq!(home.feeds().price.fault.unwrap(), "nordpool.get_prices_for_date has not answered yet.");
    let messages = home.needed[0].messages(&berlin(), Time::parse("2027-01-13T00:30:00+02:00").unwrap());
    let asked: Value = messages.iter().map(|message| message["service_data"].clone()).collect();
    assert_eq!(
        asked,
        json!([{"config_entry": "entry", "date": "2027-01-12"}, {"config_entry": "entry", "date": "2027-01-13"}])
    );
    let today = nord_pool_day(&at("12:00"), &at("12:15"), [200.0, 200.0]);
    home.answer(Ok(&[today, nord_pool_day(&at("12:15"), &at("12:30"), [150.0, 900.0])]));
    assert_eq!(shown(&home.feeds().price), "12:00-12:15 0.2, 12:15-12:30 0.15");
}

#[test]
fn tibber_gives_the_home_that_agrees_and_keeps_it_through_a_failure() {
    let mut home = with_present_price("tibber", "a-home-id", &[]);
    let rows = |price| json!([{"start_time": at("12:00"), "price": price}, {"start_time": at("12:15"), "price": 0.4}]);
    home.answer(Ok(&[json!({"response": {"prices": {"Cabin": rows(0.2), "Flat": rows(0.3)}}})]));
    assert_eq!(home.needed[0].messages(&berlin(), home.now)[0]["service_data"]["end"], "2027-01-15T00:00:00+01:00");
    home.answer(Err(Fault::Failed(format!("Too many\nrequests{}", "!".repeat(999)))));
    let price = home.feeds().price;
    assert_eq!(shown(&price), "12:00-12:15 0.2, 12:15-12:30 0.4");
    assert!(
        price
            .fault
            .is_some_and(|own| own.starts_with("tibber.get_prices failed: Too many requests") && own.len() < 400)
    );
}

#[test]
fn calls_are_hourly_more_frequent_while_tomorrow_is_due_and_back_off_after_errors() {
    let mut home = with_present_price("nordpool", "SE3-current_price", &[]);
    home.feeds();
    let (call, mut answer) = (&home.needed[0], Answer::default());
    let until = |end: &str| Ok(call.read(&[nord_pool_day(&at("00:00"), end, [1.0, 2.0])], &berlin()));
    let mut minutes = |result, clock| answer.note(call, result, time(clock)).as_secs_f64() / 60.0;
    let today = ["09:00", "12:15", "14:00"].map(|clock| minutes(until("2027-01-13T00:00:00+01:00"), clock));
    assert_eq!(today, [60.0, 30.0, 10.0]);
    assert_eq!(minutes(until("2027-01-14T00:00:00+01:00"), "14:00"), 60.0);
    let failing = [(); 9].map(|()| minutes(Err(Fault::Failed("down".into())), "14:00"));
    assert_eq!(failing, [0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 60.0, 60.0]);
}

#[test]
fn forecast_solar_counts_once_for_both_of_its_days() {
    let mut home = Sample::new(json!({"solar_forecast": ["sensor.today", "sensor.tomorrow"]}), json!([]));
    home.register("forecast_solar", "", &[]);
    ["sensor.today", "sensor.tomorrow"].into_iter().for_each(|id| home.set(id, "4", json!({})));
    home.answer(Ok(&[json!({"response": {"wh_period": {at("08:40"): 50, at("09:00"): 600, at("10:00"): 900}}})]));
    assert_eq!(shown(&home.feeds().solar), "08:40-09:00 150, 09:00-10:00 600, 10:00-11:00 900");
}

#[test]
fn the_dashboards_forecasts_add_up_and_a_missing_one_is_named() {
    let solar = |entries| json!({"type": "solar", "config_entry_solar_forecast": entries});
    let mut home =
        Sample::new(json!({}), json!([solar(json!(["a", "b"])), solar(json!(["a", "c"])), solar(json!(null))]));
    home.answer(Ok(&[json!({"a": {"wh_hours": {at("12:00"): 500}}, "b": {"wh_hours": {at("12:00"): 70}}})]));
    let feed = home.feeds().solar;
    assert_eq!(shown(&feed), "12:00-13:00 570");
    assert_eq!(feed.fault.unwrap(), "energy/solar_forecast failed: it has no forecast for the config entry c.");
}

#[test]
fn the_dashboard_is_not_added_to_a_sensor_of_the_same_roof() {
    let dashboard = json!([{"type": "solar", "config_entry_solar_forecast": ["entry"]}]);
    let mut home = Sample::new(json!({"solar_forecast": ["sensor.today", "sensor.tomorrow"]}), dashboard);
    home.register("solcast_solar", "", &[]);
    home.set("sensor.today", "4", json!({"watts": {at("12:00"): 800}}));
    home.set("sensor.tomorrow", "unavailable", json!({}));
    assert_eq!((shown(&home.feeds().solar).as_str(), home.needed.len()), ("12:00-13:00 800", 0));
}
