//! The simulated homes, from `simulator/homes.toml`.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::adapters::simulated_house::Description;

#[derive(Deserialize)]
struct Shape {
    rooms: usize,
    lamps: usize,
    blinds: usize,
    fans: usize,
    thermostats: usize,
    naming: String,
}

#[derive(Deserialize)]
struct Names {
    rooms: Vec<String>,
    appliances: Vec<String>,
    things: BTreeMap<String, String>,
}

#[derive(Deserialize)]
struct File {
    shapes: BTreeMap<String, Shape>,
    names: BTreeMap<String, Names>,
}

fn build(shape: &Shape, names: &Names) -> Description {
    let (mut areas, mut entities) = (json!({}), json!({"sensor.home_power": {"meters": "home", "exposed": false}}));
    for (at, room) in names.rooms.iter().take(shape.rooms).enumerate() {
        areas[format!("room{at}")] = json!({"name": room});
        let mut add = |among: usize, domain: &str, thing: &str, mut entity: Value| {
            entity["name"] = shape.naming.replace("{room}", room).replace("{thing}", &names.things[thing]).into();
            entity["area"] = format!("room{at}").into();
            if at < among {
                entities[format!("{domain}.{thing}{at}")] = entity;
            }
        };
        add(shape.rooms, "light", "light", json!({"watts": 60}));
        add(shape.lamps, "light", "lamp", json!({"watts": 20}));
        add(shape.blinds, "cover", "cover", json!({"device_class": "blind"}));
        add(shape.fans, "fan", "fan", json!({}));
        add(shape.thermostats, "climate", "climate", json!({"current_temperature": 19 + at % 4}));
        add(
            shape.rooms,
            "sensor",
            "temperature",
            json!({"device_class": "temperature", "unit": "°C", "state": 18.5 + at as f64}),
        );
        add(shape.rooms, "sensor", "humidity", json!({"device_class": "humidity", "unit": "%", "state": 41 + at}));
    }
    for (at, name) in names.appliances.iter().enumerate() {
        entities[format!("switch.appliance{at}")] = json!({"name": name, "area": format!("room{at}")});
        entities[format!("switch.load{at}")] =
            json!({"state": "on", "watts": 100 << at, "exposed": false, "settings": {"flexible": true}});
    }
    entities["lock.door"] = json!({"name": names.things["lock"]});
    for (thing, unit, value) in [("pulse", "bpm", 63), ("oxygen", "%", 97), ("glucose", "mg/dL", 104)] {
        entities[format!("sensor.{thing}")] = json!({"name": names.things[thing], "unit": unit, "state": value});
    }
    Description::parse("homes.toml", &json!({"base_watts": 200, "areas": areas, "entities": entities}).to_string())
        .expect("a shipped home is valid")
}

/// One home for each shape in the file, with this language's names.
pub fn shipped(language: &str) -> Vec<Description> {
    let file: File = toml::from_str(include_str!("../../../simulator/homes.toml")).expect("the shipped homes parse");
    file.names
        .get(language)
        .into_iter()
        .flat_map(|names| file.shapes.values().map(|shape| build(shape, names)))
        .collect()
}
