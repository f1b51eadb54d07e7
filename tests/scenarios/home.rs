//! Finding sensors, and following a home that changes.

use serde_json::json;

use super::{Scenario, id};
use crate::agent::Input;
use crate::base::home::{Sensors, Survey};

fn found(entities: serde_json::Value) -> Sensors {
    let home = Scenario::of(&json!({"areas": {"garden": {}}, "entities": entities}));
    Survey::of(home.agent.home(), &Sensors::default(), &[]).sensors
}

#[test]
fn sensors_are_found_by_class_name_and_area() {
    let sensors = found(json!({
        "sensor.grid_power": {"unit": "kW", "state": 1}, "sensor.home_solar_power": {"unit": "W", "state": 1},
        "sensor.fridge": {"unit": "W", "state": 1},
        "sensor.north": {"area": "garden", "device_class": "temperature"}, "sensor.hall": {"device_class": "temperature"},
    }));
    assert_eq!((sensors.meter, sensors.outdoor_temperature), (Some(id("sensor.grid_power")), Some(id("sensor.north"))));
}

#[test]
fn of_two_likely_meters_neither_is_guessed() {
    assert_eq!(found(json!({"sensor.grid_power": {"unit": "W"}, "sensor.house_power": {"unit": "W"}})).meter, None);
}

#[test]
fn a_change_in_the_registries_counts_at_once() {
    let mut home = Scenario::summer();
    assert!(!home.say("turn off the big chandelier").worked);
    let hall = home.house.description.entities.get_mut("light.hall").unwrap();
    hall.aliases.push("Big Chandelier".into());
    hall.labels.push("steward_protected".into());
    let layout = home.house.description.layout();
    home.feed([Input::Layout(Box::new(layout))]);
    assert!(home.reduce(5000).steps.iter().all(|step| step.entity != id("light.hall")));
    home.say("turn off the big chandelier");
    assert!(!home.is_on("light.hall"));
}
