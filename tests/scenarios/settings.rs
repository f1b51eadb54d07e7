//! The settings, and their example file.

use std::collections::BTreeSet;

use serde_json::Value;

use super::id;
use crate::app::settings::Settings;

fn parse(text: &str, environment: &[(&str, &str)]) -> Result<Settings, String> {
    let environment = environment.iter().map(|(name, value)| ((*name).into(), (*value).into()));
    Settings::parse("steward.toml", text, environment).map_err(|error| format!("{error:#}"))
}

/// Every key, with those that are the user's own names left out.
fn keys(value: &Value, found: &mut BTreeSet<String>) {
    for (key, inner) in value.as_object().into_iter().flatten() {
        found.extend(Some(key.clone()).filter(|key| !key.contains('.')));
        keys(inner, found);
    }
}

#[test]
fn the_example_shows_the_defaults_and_documents_every_setting() {
    let example = std::fs::read_to_string("config.example.toml").unwrap();
    assert_eq!(parse(&example, &[]), Ok(Settings::default()));

    // A setting without a default is shown behind a `#` with no space after it.
    let uncommented: Vec<_> = example
        .lines()
        .map(|line| line.strip_prefix('#').filter(|rest| !rest.starts_with(' ')).unwrap_or(line))
        .collect();
    let uncommented = uncommented.join("\n");
    let (mut documented, mut known) = Default::default();
    keys(&toml::from_str(&uncommented).unwrap(), &mut documented);
    keys(&serde_json::json!(parse(&uncommented, &[]).unwrap()), &mut known);
    assert_eq!(documented, known);
}

#[test]
fn a_misspelt_setting_is_named_with_a_suggestion() {
    assert_eq!(
        parse("[home_assistant]\ntokn = 'x'", &[]).unwrap_err(),
        "unknown setting `home_assistant.tokn`; did you mean `token`?"
    );
    assert_eq!(
        parse("[loads.'light.a']\nflexable = true", &[]).unwrap_err(),
        "unknown setting `loads.light.a.flexable`; did you mean `flexible`?"
    );
    assert!(parse("", &[("STEWARD_HOME_ASSISTANT_TOKEN", "x")]).unwrap_err().contains("did you mean `home_assistant`"));
}

#[test]
fn a_setting_of_the_wrong_type_is_told_its_type() {
    let cases = [
        ("history_days = -1", "`history_days` must be a whole number"),
        ("model.timeout = 'long'", "`model.timeout` must be a whole number"),
        ("comfort.frost = '7,5'", "`comfort.frost` must be a number, with a point"),
        ("loads.'light.a'.priority = 'high'", "`loads.light.a.priority` must be a whole number"),
        ("loads.'light.a'.flexible = 'maybe'", "`loads.light.a.flexible` must be true or false"),
        ("mqtt = 1", "`mqtt` must be a table"),
        ("mqtt.username = []", "`mqtt.username` must be a string"),
        ("http.listen = 8099", "`http.listen` must be an IP address and a port"),
        ("wyoming.listen = 'localhost'", "`wyoming.listen` must be an IP address and a port"),
    ];
    for (text, expected) in cases {
        let error = parse(text, &[]).unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn the_environment_overrides_the_file() {
    let environment = [
        ("STEWARD_HOME_ASSISTANT__TOKEN", "0123"),
        ("STEWARD_LOADS__LIGHT__HALL__WATTS", "[0, 9]"),
        ("STEWARD_HISTORY_DAYS", "3"),
        ("STEWARD_SERVICE_PORT", "80"),
    ];
    let settings =
        parse("[home_assistant]\ntoken = 'old'\n[loads.'light.hall']\nabsorbs = true", &environment).unwrap();
    let hall = &settings.loads[&id("light.hall")];
    assert_eq!(
        (settings.home_assistant.token.reveal(), settings.history_days, hall.absorbs, hall.watts.is_some()),
        ("0123", 3, Some(true), true)
    );
}

#[test]
fn letter_case_and_an_unquoted_entity_id_are_forgiven() {
    let tidy = parse("[sensors]\nmeter = 'sensor.m'\n[loads.'light.hall']\nwatts = 9", &[]);
    assert_eq!(parse("[Sensors]\nMeter = 'Sensor.M '\n[loads.light.Hall]\nWatts = 9", &[]), tidy);
}

#[test]
fn a_token_reaches_no_error() {
    let mistakes = [
        "[home_assistant]\ntoken = s3cret",
        "[home_assistant]\ntoken = \"s3cret",
        "home_assistant = 's3cret'",
        "[home_assistant]\nurl = 'http://a:s3cret@127.0.0.1'",
        "[home_assistant]\nurl = 's3cret'",
    ];
    for mistake in mistakes {
        assert!(!parse(mistake, &[]).unwrap_err().contains("s3cret"), "{mistake}");
    }
    assert!(!format!("{:?}", parse("[home_assistant]\ntoken = 's3cret'", &[])).contains("s3cret"));
}

#[test]
fn values_out_of_range_are_refused_by_name() {
    let cases = [
        ("[loads.'switch.a']\npriority = 101", "priority"),
        ("[loads.'switch.a']\nwatts = -1", "watts"),
        ("[loads.'switch.a']\nmin_off = -1", "min_off"),
        ("[loads.'sensor.a']\nwatts = 1", "sensor.a"),
        ("[sensors]\nmeter = 'power'", "sensors.meter"),
        ("[wyoming]\nlisten = '0.0.0.0:10500'", "wyoming.allow"),
    ];
    for (text, name) in cases {
        assert!(parse(text, &[]).unwrap_err().contains(name), "{text}");
    }
}

#[test]
fn a_feed_is_an_entity_or_a_list_and_an_export_price_may_be_a_number() {
    let read = |key: &str, value: &str| {
        parse(&format!("[sensors]\n{key} = {value}"), &[])
            .map(|settings| serde_json::json!(settings.sensors)[key].to_string())
    };
    assert_eq!(read("price", "'Sensor.A'").unwrap(), r#""sensor.a""#);
    for list in ["['sensor.a', 'sensor.b']", "'sensor.a, sensor.b'"] {
        assert_eq!(read("solar_forecast", list).unwrap(), r#"["sensor.a","sensor.b"]"#);
    }
    assert_eq!(["0.08", "'0,08'", "0"].map(|price| read("export_price", price).unwrap()), ["0.08", "0.08", "0.0"]);
    for (key, value) in [("price", "0.3"), ("price", "[]"), ("export_price", "nan"), ("export_price", "'cheap'")] {
        assert!(read(key, value).unwrap_err().contains(&format!("`sensors.{key}`")), "{value}");
    }
}
