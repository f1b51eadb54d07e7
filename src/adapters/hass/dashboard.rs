//! What the energy dashboard says about the grid, the solar panels and the battery.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::socket::Client;
use crate::base::home::EntityId;

/// The answer to `energy/get_prefs`.
#[derive(Default)]
pub struct Dashboard(pub Value);

#[derive(Debug, PartialEq)]
pub enum Tariff {
    Entity(EntityId),
    /// Per kWh.
    Fixed(f64),
}

/// The first battery that has a sensor for its level, else the first one.
#[derive(Debug, Default, PartialEq)]
pub struct Battery {
    pub level: Option<EntityId>,
    pub kwh: Option<f64>,
    /// The sensor that has its capacity, in place of `kwh`.
    pub capacity: Option<EntityId>,
}

fn entity(id: &Value) -> Option<EntityId> {
    EntityId::parse(id.as_str()?)
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

impl Dashboard {
    /// It is empty if it is not set up, or if there is no energy integration.
    pub async fn fetch(client: &Client) -> Self {
        Self(client.call(json!({"type": "energy/get_prefs"})).await.unwrap_or_default())
    }

    fn sources(&self, sort: &str) -> impl Iterator<Item = &Value> {
        items(&self.0["energy_sources"]).filter(move |source| source["type"] == sort)
    }

    /// The power sensors for `sort`, which is `grid`, `battery` or `solar`. The flag is true if the sensor counts power
    /// that leaves the home as positive.
    pub fn power_sensors(&self, sort: &str) -> Vec<(EntityId, bool)> {
        // Older versions list a grid's sensors under `power`.
        let connections = self.sources(sort).flat_map(|source| items(&source["power"]).chain([source]));
        let sensors = |connection: &Value| {
            let config = connection.get("power_config").filter(|config| config.is_object()).unwrap_or(connection);
            let keys =
                [("stat_rate", false), ("stat_rate_inverted", true), ("stat_rate_from", false), ("stat_rate_to", true)];
            keys.map(|(key, exports)| Some((entity(&config[key])?, exports)))
        };
        connections.flat_map(sensors).flatten().collect()
    }

    /// The first entity, else the first number. Older versions list prices under `flows`, with no `suffix`.
    fn tariff(&self, suffix: &str, flows: &str) -> Option<Tariff> {
        let prices = |sort: &str| {
            let key = format!("{sort}_energy_price");
            let newer = self.sources("grid").map(|grid| &grid[format!("{key}{suffix}")]);
            let older = self.sources("grid").flat_map(|grid| items(&grid[flows])).map(|flow| &flow[&key]);
            newer.chain(older).collect::<Vec<_>>().into_iter()
        };
        let fixed = || prices("number").find_map(Value::as_f64).map(Tariff::Fixed);
        prices("entity").find_map(entity).map(Tariff::Entity).or_else(fixed)
    }

    /// The statistics of what comes from the grid. Older versions list them under `flow_from`.
    pub fn import_meters(&self) -> BTreeSet<String> {
        let flows = self.sources("grid").flat_map(|grid| items(&grid["flow_from"]).chain([grid]));
        flows.filter_map(|flow| flow["stat_energy_from"].as_str()).map(String::from).collect()
    }

    pub fn import_price(&self) -> Option<Tariff> {
        self.tariff("", "flow_from")
    }

    pub fn export_price(&self) -> Option<Tariff> {
        self.tariff("_export", "flow_to")
    }

    /// The config entries of the solar forecasts, each once.
    pub fn forecast_entries(&self) -> Vec<String> {
        let entries = self.sources("solar").flat_map(|solar| items(&solar["config_entry_solar_forecast"]));
        entries.filter_map(Value::as_str).map(String::from).collect::<BTreeSet<_>>().into_iter().collect()
    }

    pub fn battery(&self) -> Battery {
        let read = |source: &Value| Battery {
            level: entity(&source["stat_soc"]),
            kwh: source["capacity"].as_f64().filter(|&kwh| kwh > 0.0),
            capacity: entity(&source["entity_capacity"]),
        };
        self.sources("battery").map(read).min_by_key(|battery| battery.level.is_none()).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_battery_with_a_level_gives_its_own_capacity() {
        let with_level = json!({"type": "battery", "stat_soc": "sensor.level", "capacity": 9.6});
        let dashboard = Dashboard(json!({"energy_sources": [{"type": "battery", "capacity": 2}, with_level]}));
        assert_eq!(
            dashboard.battery(),
            Battery { level: EntityId::parse("sensor.level"), kwh: Some(9.6), capacity: None }
        );
    }

    #[test]
    fn each_form_of_the_energy_dashboard_gives_the_meter_and_its_sign() {
        let read = |source: Value| {
            let found = Dashboard(json!({"energy_sources": [{"type": "solar", "stat_rate": "sensor.pv"}, source]}))
                .power_sensors("grid");
            found
                .iter()
                .map(|(id, exports)| format!("{}{}", if *exports { "-" } else { "+" }, id.object()))
                .collect::<String>()
        };
        assert_eq!(read(json!({"type": "grid", "stat_rate": "sensor.a"})), "+a");
        assert_eq!(
            read(json!({"type": "grid", "power": [{"stat_rate": "sensor.a"}, {"stat_rate": "sensor.b"}]})),
            "+a+b"
        );
        assert_eq!(
            read(
                json!({"type": "grid", "stat_rate": "sensor.made", "power_config": {"stat_rate_inverted": "sensor.a"}})
            ),
            "-a"
        );
        assert_eq!(
            read(json!({"type": "grid", "power_config": {"stat_rate_from": "sensor.a", "stat_rate_to": "sensor.b"}})),
            "+a-b"
        );
    }
}
