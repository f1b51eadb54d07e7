//! Feeds that can't be read, and the limits.

use serde_json::{Value, json};

use super::samples::{Sample, at, berlin, forecast, hourly, priced, shown, time};
use crate::base::feeds::Feed;
use crate::base::units::minutes;

fn fault(feed: Feed) -> String {
    assert_eq!(shown(&feed), "");
    feed.fault.unwrap()
}

/// Rows of this many minutes, from three days ago.
fn many(count: u64, length: u64) -> Value {
    let start = |index| berlin().show(time("12:00") - minutes(72 * 60) + minutes(index * length));
    json!({"raw_today": (0..count).map(|index| json!({"hour": start(index), "price": 0.2})).collect::<Value>()})
}

#[test]
fn each_fault_names_the_entity_and_the_cause() {
    let listed = |values: &[Value]| json!({"raw_today": hourly(values)});
    for (state, unit, attributes, cause) in [
        ("unavailable", "EUR/kWh", listed(&[json!(0.2)]), "is unavailable"),
        ("unknown", "EUR/kWh", json!({}), "is unavailable"),
        ("0.2", "EUR/kWh", json!({"prices": [0.1, 0.2]}), "has no list of periods in a shape that Steward knows"),
        ("0.2", "EUR/kWh", json!({"raw_today": [], "raw_tomorrow": null}), "has an empty list of periods"),
        ("0.2", "EUR/kWh", listed(&[Value::Null, Value::Null]), "has only nulls in place of numbers"),
        ("0.2", "EUR/kWh", listed(&[json!("dear")]), "has no row with a readable time and number"),
        ("0.2", "€/m³\n", listed(&[json!(0.2)]), "has the unit \"€/m³ \", which is no price per kWh, MWh or Wh"),
        ("0.2", "kWh", listed(&[json!(0.2)]), "has the unit \"kWh\", which is no price per kWh, MWh or Wh"),
        (
            "85",
            "EUR/kWh",
            listed(&[json!(85), json!(3), json!(120)]),
            "has absurd values, such as 85 EUR per kWh, so its unit may be wrong",
        ),
        ("0.2", "EUR/kWh", many(5001, 1), "has more than 5000 rows"),
        ("0.2", "EUR/kWh", many(3, 60), "has no period between two days ago and eight days ahead"),
    ] {
        assert_eq!(fault(priced(state, unit, attributes).price), format!("sensor.price {cause}."));
    }
    let missing = Sample::new(json!({"price": "sensor.price"}), json!([])).feeds().price;
    assert_eq!(fault(missing), "sensor.price does not exist in Home Assistant.");
    assert!(fault(forecast(&[json!({"watts": {at("12:00"): 5e7}})])).contains("such as 50000000 W"));
}

#[test]
fn weak_currencies_and_real_spikes_are_not_absurd() {
    for (unit, price) in [("HUF/kWh", 350.0), ("JPY/kWh", 250.0), ("SEK/kWh", 48.0), ("AUD/kWh", 17.0)] {
        let feed = priced(&price.to_string(), unit, json!({"raw_today": hourly(&[price])})).price;
        assert_eq!((shown(&feed), feed.present), (format!("12:00-13:00 {price}"), Some(price)));
    }
}

#[test]
fn an_absurd_feed_has_no_present_price_either() {
    assert_eq!(priced("30", "EUR/kWh", json!({"raw_today": hourly(&[30, 40])})).price.present, None);
    let fixed = Sample::new(json!({"export_price": 800}), json!([])).feeds().export_price;
    assert_eq!((fixed.present, fixed.is_fixed), (None, false));
    assert!(fault(fixed).starts_with("The fixed price in the settings has absurd values"));
}

#[test]
fn only_two_days_back_and_eight_ahead_are_kept() {
    let series = priced("0.2", "EUR/kWh", many(500, 60)).price.series;
    assert_eq!(series.periods()[0].start, time("12:00") - minutes(48 * 60));
    assert_eq!(series.end(), Some(time("13:00") + minutes(8 * 24 * 60)));
}

#[test]
fn one_roofs_fault_leaves_the_other_roof() {
    let feed = forecast(&[json!({}), json!({"watts": {at("12:00"): 900}})]);
    assert_eq!(shown(&feed), "12:00-13:00 900");
    assert!(feed.fault.unwrap().starts_with("sensor.solar_0 has no list"));
}
