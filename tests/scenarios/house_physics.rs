//! The simulated house's own prices, sunshine, battery and car. Steward is asked for nothing.

use serde_json::{Value, json};

use super::scenario::{START, Scenario, id};
use crate::adapters::simulated_house::{Description, House};
use crate::agent::Input;
use crate::base::command::Command;
use crate::base::feeds::Feeds;
use crate::base::home::Setting;
use crate::base::units::{Time, Watts, minutes, seconds};

fn start(home: &Value, now: Time) -> House {
    House::new(Description::parse("home", &home.to_string()).unwrap(), now)
}

fn hour(count: u64) -> Time {
    START + minutes(60 * count)
}

fn reading(house: &House, entity: &str) -> f64 {
    house.description.entities[entity].number().unwrap()
}

fn choose(house: &mut House, option: &str, now: Time) -> Result<Vec<Input>, String> {
    let setting = Setting { mode: Some(option.into()), ..Setting::default() };
    house.obey(&Command::Set { entity: id("select.mode"), setting }, now)
}

fn feeds(inputs: impl IntoIterator<Item = Input>) -> Option<Feeds> {
    inputs.into_iter().find_map(|input| if let Input::Feeds(feeds) = input { Some(*feeds) } else { None })
}

#[track_caller]
fn assert_near(have: f64, want: f64) {
    assert!((have - want).abs() < 1e-5, "{have} is not {want}");
}

/// 1 kW of base load, 3 kW of sun from noon to 18:00, and 10 kWh that are half full.
fn battery_home() -> Value {
    json!({
        "base_watts": 1000,
        "energy": {"price": [0.2, 0.4], "export_price": 0.1, "solar_watts": [0, 0, 3000, 0]},
        "battery": {
            "level": "sensor.level", "kwh": 10, "watts": 4000, "efficiency": 80,
            "mode": "select.mode", "modes": {"normal": "Self use", "hold": "Backup", "charge": "Force charge"},
        },
        "entities": {
            "sensor.meter": {"meters": "home"},
            "sensor.battery": {"meters": "battery"},
            "sensor.solar": {"meters": "solar"},
            "sensor.level": {"state": 50, "unit": "%"},
            "select.mode": {"options": ["Self use", "Backup", "Force charge"]},
        },
    })
}

#[test]
fn a_plain_house_has_no_deadline_and_no_totals() {
    let house = House::new(Description::paper_house(), START);
    assert_eq!((house.deadline(), house.totals(hour(1))), (None, None));
}

#[test]
fn a_battery_covers_the_draw_down_to_its_reserve_and_stores_the_surplus() {
    let mut house = start(&battery_home(), START);
    let readings = |house: &House| ["sensor.meter", "sensor.battery", "sensor.level"].map(|id| reading(house, id));
    assert_eq!((readings(&house), house.deadline()), ([0.0, 1000.0, 50.0], Some(START + minutes(6))));
    house.advance(hour(5));
    assert_eq!(readings(&house), [1000.0, 0.0, 10.0]);
    house.advance(hour(13));
    assert_eq!(readings(&house), [0.0, -2000.0, 26.0]);
    assert_eq!(reading(&house, "sensor.solar"), 3000.0);
    house.advance(hour(24));
    assert_eq!(readings(&house), [0.0, 1000.0, 40.0]);
    // It is empty from 04:00 to noon, and full after 11.25 of the 12 kWh of surplus.
    let totals = house.totals(hour(24)).unwrap();
    assert_near(totals.imported_kwh, 8.0);
    assert_near(totals.exported_kwh, 0.75);
    assert_near(totals.bill, 8.0 * 0.2 - 0.75 * 0.1);
}

#[test]
fn a_slow_select_holds_and_charges_the_battery() {
    let mut home = battery_home();
    home["entities"]["select.mode"]["quirks"] = json!({"delay": 360});
    let mut house = start(&home, START);
    assert!(choose(&mut house, "Off grid", START).is_err());
    choose(&mut house, "Backup", START).unwrap();
    house.advance(hour(1) - minutes(6));
    assert_eq!((house.watts(), reading(&house, "sensor.level")), (Watts::whole(1000), 49.0));
    choose(&mut house, "Force charge", hour(1) - minutes(6)).unwrap();
    house.advance(hour(2));
    assert_eq!((house.watts(), reading(&house, "sensor.level")), (Watts::whole(5000), 81.0));
    let state = house.description.entities["select.mode"].report(&id("select.mode"));
    assert_eq!((state.setting.mode.as_deref(), state.abilities.modes.len()), (Some("Force charge"), 3));
}

#[test]
fn a_script_sets_the_mode() {
    let mut home = battery_home();
    home["battery"]["mode"] = Value::Null;
    for mode in ["normal", "hold", "charge"] {
        home["battery"]["modes"][mode] = format!("script.{mode}").into();
        home["entities"][format!("script.{mode}")] = json!({});
    }
    let mut house = start(&home, START);
    house.obey(&Command::Set { entity: id("script.charge"), setting: Setting::power(true) }, hour(1)).unwrap();
    house.advance(hour(2));
    assert_eq!((reading(&house, "sensor.battery"), reading(&house, "sensor.level")), (-4000.0, 72.0));
}

#[test]
fn a_car_charges_while_it_is_plugged_in_and_until_it_is_full_also_while_steward_is_down() {
    let settings = json!({"connected": "binary_sensor.plug", "level": "sensor.car", "kwh": 45});
    let mut home = Scenario::utility_room(json!({
        "switch.charger": {"state": "on", "watts": 5000, "settings": settings},
        "binary_sensor.plug": {"state": "off"},
        "sensor.car": {"state": 20, "unit": "%"},
    }));
    home.advance(minutes(60));
    assert_eq!(home.meter(), 300.0);
    home.set("sensor.car", json!({"state": 60}));
    home.set("binary_sensor.plug", json!({"state": "on"}));
    home.advance(minutes(60) - seconds(1));
    assert_eq!((home.meter(), reading(&home.house, "sensor.car")), (5300.0, 69.0));
    home.crash(minutes(600), |_| {});
    assert_eq!((home.meter(), home.agent.home().get(&id("sensor.car")).unwrap().number()), (300.0, Some(100.0)));
    let usage = home.house.totals(home.now).unwrap().load("switch.charger");
    assert_near(usage.kwh, 20.0);
    assert_eq!(usage.time_on, minutes(240));
}

#[test]
fn tomorrows_prices_come_at_one_o_clock_and_the_days_repeat() {
    let mut home = battery_home();
    (home["time_zone"], home["currency"]) = ("Europe/Oslo".into(), "NOK".into());
    home["energy"]["price"] = json!([[1, 2], [3]]);
    home["energy"]["solar_forecast"] = json!([500]);
    let prices = |feeds: &Feeds| feeds.price.series.periods().iter().map(|own| own.value).collect::<Vec<_>>();
    let mut house = start(&home, START);
    let first = feeds(house.introduction()).unwrap();
    assert_eq!((prices(&first), first.price.series.end()), (vec![1.0, 2.0], Some(hour(23))));
    assert_eq!((first.currency.as_str(), first.export_price.present), ("NOK", Some(0.1)));
    assert_eq!(first.solar.series.integral(START, hour(24)), 12_000.0);
    assert_eq!(feeds(house.advance(hour(12) - seconds(1))).map(|feeds| prices(&feeds)), Some(vec![1.0, 2.0]));
    assert_eq!(prices(&feeds(house.advance(hour(12))).unwrap()), [1.0, 2.0, 3.0]);
    assert_eq!(prices(&feeds(house.advance(hour(36))).unwrap()), [3.0, 1.0, 2.0]);
}

#[test]
fn prices_follow_the_clocks_on_a_short_day() {
    let mut home = battery_home();
    home["time_zone"] = "Europe/Berlin".into();
    home["energy"]["price"] = (0..96).collect();
    let midnight = Time::parse("2027-03-28T00:00:00+01:00").unwrap();
    let series = feeds(start(&home, midnight).introduction()).unwrap().price.series;
    assert!((0..92).all(|quarter| series.at(midnight + minutes(15 * quarter)).is_some()));
    assert_eq!((series.periods().len(), series.at(midnight + minutes(120)).unwrap().value), (92, 12.0));
}

#[test]
fn the_demo_house_opens_in_the_evening_with_the_papers_meter_at_any_hour() {
    for now in (0..24).map(|count| hour(count) + minutes(59)) {
        let mut house = House::new(Description::demo_house(now), now);
        assert_eq!(house.description.zone().local(now).hour(), 20);
        house.advance(now + minutes(60));
        assert_eq!(house.watts(), Watts::whole(1500));
    }
}

#[test]
fn a_bad_description_is_refused_with_its_cause() {
    let cases = [
        ("/energy/price", json!([]), "`energy.price` must have from 1 to 1440 values for a day, and has 0"),
        ("/energy/price", json!(vec![[1]; 367]), "`energy.price` must have from 1 to 366 days"),
        ("/energy/solar_watts", json!([-5]), "`energy.solar_watts` must be from 0 to 1000000, and has -5"),
        ("/battery/kwh", Value::Null, "`battery`: it needs `level` and `kwh`"),
        ("/battery/level", json!("sensor.gone"), "`battery`: `sensor.gone` is not under `entities`"),
        ("/battery/modes/hold", json!("idle"), "is not among the `options` of its `mode`"),
        ("/entities/sensor.level/state", json!(120), "needs a `state` from 0 to 100"),
        ("/time_zone", json!("Europe/Atlantis"), "is not a name such as `Europe/Berlin`"),
    ];
    for (path, value, cause) in cases {
        let mut home = battery_home();
        home["time_zone"] = "UTC".into();
        *home.pointer_mut(path).unwrap() = value;
        let error = Description::parse("home", &home.to_string()).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
