//! Lists in attributes.

use serde_json::{Value, json};

use super::samples::{Sample, at, forecast, hourly, priced, shown};
use crate::base::units::{Time, minutes};

const TWO_HOURS: &str = "12:00-13:00 0.2, 13:00-14:00 -0.05";

fn two_rows(start: &str, end: &str, key: &str, [first, second]: [Value; 2]) -> Value {
    json!([{start: at("12:00"), end: at("13:00"), key: first}, {start: at("13:00"), end: at("14:00"), key: second}])
}

#[test]
fn each_price_shape_gives_the_same_two_hours() {
    let euros = || [json!(0.2), json!(-0.05)];
    let epex = |key, values| json!({"data": two_rows("start_time", "end_time", key, values)});
    let amounts = [json!({"amount": 2_000_000}), json!({"amount": -500_000})];
    let entso_e = json!([{"time": "2027-01-12 11:00:00+00:00", "price": 0.2}, {"time": "2027-01-12 14:00:00+02:00", "price": -0.05}]);
    for attributes in [
        json!({"raw_today": hourly(&euros()), "raw_tomorrow": []}),
        json!({"raw_today": [{"hour": at("12:00"), "price": 0.2}], "raw_tomorrow": [{"hour": at("13:00"), "price": -0.05}]}),
        json!({"RAW_TODAY": two_rows("Hour", "unused", "Price", [json!("0,2"), json!(" -0.05")]), "raw_tomorrow": null}),
        json!({"prices": entso_e, "prices_today": entso_e}),
        epex("price_per_kwh", euros()),
        epex("price_ct_per_kwh", [json!(20), json!(-5)]),
        epex("price_eur_per_mwh", [json!(200), json!(-50)]),
        epex("price_gbp_per_mwh", [json!(200), json!(-50)]),
        json!({"rates": two_rows("start", "end", "value_inc_vat", euros())}),
        json!({"forecasts": two_rows("start_time", "end_time", "per_kwh", euros())}),
        json!({"prices": two_rows("from", "till", "price", euros())}),
        json!({"prices": [{"time": "2027-01-12T12:00", "price": 0.2}, {"time": "2027-01-12T13:00", "price": -0.05}]}),
        json!({"forecast": two_rows("start_date", "end_date", "price_tax_included", amounts)}),
    ] {
        let price = priced("0.2", "€/kWh", attributes.clone()).price;
        assert_eq!((shown(&price).as_str(), price.present, price.fault), (TWO_HOURS, Some(0.2), None), "{attributes}");
    }
}

#[test]
fn each_unit_becomes_whole_money_per_kwh() {
    for (unit, times, mut attributes, currency) in [
        ("SEK/MWh", 1000.0, json!({}), "SEK"),
        ("gbp / wh", 0.001, json!({}), "GBP"),
        ("£/kWh", 1.0, json!({}), "GBP"),
        ("p/kWh", 100.0, json!({}), "EUR"),
        ("¢/KWH", 100.0, json!({}), "EUR"),
        ("ct per kWh", 100.0, json!({}), "EUR"),
        ("$/kWh", 1.0, json!({}), "EUR"),
        ("kr/kWh", 1.0, json!({"currency": "nok"}), "NOK"),
        ("Øre/kWh", 100.0, json!({"price_in_cents": true, "currency": "DKK"}), "DKK"),
        ("Öre/MWh", 100_000.0, json!({}), "EUR"),
        ("DKK/kWh", 100.0, json!({"use_cent": true}), "DKK"),
        ("", 1.0, json!({"use_cent": false}), "EUR"),
    ] {
        attributes["raw_today"] = hourly(&[0.2 * times, -0.05 * times]);
        let feeds = priced(&(0.2 * times).to_string(), unit, attributes);
        let read = (shown(&feeds.price), feeds.price.present, feeds.currency);
        assert_eq!(read, (TWO_HOURS.into(), Some(0.2), currency.into()), "{unit}");
    }
}

#[test]
fn a_null_is_a_gap_and_a_bad_row_is_dropped() {
    let rows = json!([
        {"hour": at("12:00"), "price": 0.1}, {"hour": at("12:15"), "price": null}, 7, {"hour": "soon", "price": 1},
        {"hour": at("12:30"), "price": "n/a"}, {"hour": at("12:45"), "price": 9e9}, {"hour": at("13:00"), "price": 0.3},
    ]);
    let price = priced("0.1", "EUR/kWh", json!({"raw_today": rows})).price;
    assert_eq!((shown(&price).as_str(), price.fault), ("12:00-12:15 0.1, 13:00-13:15 0.3", None));
}

#[test]
fn long_rows_without_an_end_last_until_the_next() {
    let rows: Value =
        ["00:00", "06:00", "07:00", "17:00", "20:00"].map(|own| json!({"hour": at(own), "price": 1})).into();
    assert_eq!(
        shown(&priced("1", "EUR/kWh", json!({"raw_today": rows})).price),
        "00:00-06:00 1, 06:00-07:00 1, 07:00-17:00 1, 17:00-20:00 1, 20:00-23:00 1"
    );
}

#[test]
fn ambers_late_starts_are_mended_in_periods_of_any_length() {
    let row = |start, end| {
        let time = |clock| format!("2027-01-12T{clock}Z");
        json!({"start_time": time(start), "end_time": time(end), "per_kwh": 0.3, "spot_per_kwh": 0.1})
    };
    let rows = [row("11:25:01", "11:30:00"), row("11:30:01", "12:00:00"), row("12:00:01", "12:00:04")];
    assert_eq!(
        shown(&priced("0.3", "$/kWh", json!({"forecasts": rows})).price),
        "12:25-12:30 0.3, 12:30-13:00 0.3, 13:00-13:00:04 0.3"
    );
}

#[test]
fn a_day_with_a_clock_change_has_all_its_hours() {
    for (midnight, count) in [("2027-03-28T00:00:00+01:00", 23), ("2027-10-31T00:00:00+02:00", 25)] {
        let mut home = Sample::new(json!({"price": "sensor.price"}), json!([]));
        home.now = Time::parse(midnight).unwrap();
        let row = |hour| json!({"hour": home.sources.zone.show(home.now + minutes(60 * hour)), "price": 0.5});
        let rows: Value = (0..count).map(row).collect();
        home.set("sensor.price", "0.5", json!({"raw_today": rows}));
        let series = home.feeds().price.series;
        assert_eq!((series.periods().len() as u64, series.end()), (count, Some(home.now + minutes(60 * count))));
    }
}

#[test]
fn a_list_of_entities_is_joined_and_an_empty_tomorrow_is_no_fault() {
    let mut home = Sample::new(json!({"price": "sensor.today, sensor.tomorrow"}), json!([]));
    home.set("sensor.today", "0.2", json!({"raw_today": hourly(&[0.2])}));
    home.set("sensor.tomorrow", "unknown", json!({"raw_today": []}));
    assert_eq!(home.feeds().price.fault, None);
    home.set("sensor.tomorrow", "unknown", json!({"raw_today": hourly(&[None, Some(-0.05)])}));
    assert_eq!(shown(&home.feeds().price), TWO_HOURS);
}

#[test]
fn each_solar_shape_gives_watts() {
    let solcast =
        json!([{"period_start": at("12:00"), "pv_estimate": 1.5}, {"period_start": at("12:30"), "pv_estimate": 2}]);
    for attributes in [
        json!({"detailedForecast": solcast, "detailedHourly": [{"period_start": at("12:00"), "pv_estimate": 1.75}]}),
        json!({"detailedHourly": solcast}),
        json!({"watts": {at("12:00"): 1500, at("12:30"): "2000"}}),
        json!({"watts": {at("12:00"): 1}, "wh_period": {at("12:00"): 750, at("12:30"): 1000}}),
    ] {
        assert_eq!(shown(&forecast(&[attributes])), "12:00-12:30 1500, 12:30-13:00 2000");
    }
}

#[test]
fn a_night_that_is_left_out_is_a_gap() {
    let energy =
        json!({"2027-01-11T15:30:00+01:00": 100, "2027-01-11T16:00:00+01:00": 50, at("08:00"): 10, at("08:30"): 20});
    assert_eq!(
        shown(&forecast(&[json!({"wh_period": energy})])),
        "15:30-16:00 200, 16:00-16:30 100, 08:00-08:30 20, 08:30-09:00 40"
    );
}

#[test]
fn roofs_add_up_and_days_are_joined() {
    let east = json!({"watts": {at("12:00"): 1000, at("13:00"): 500}});
    let west = json!({"watts": {at("12:30"): 10, at("13:00"): 20}});
    assert_eq!(
        shown(&forecast(&[east, west, json!({"watts": {at("18:00"): 7}})])),
        "12:00-12:30 1000, 12:30-13:00 1010, 13:00-13:30 520, 13:30-14:00 500, 18:00-19:00 7"
    );
}
