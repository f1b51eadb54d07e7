//! Homes with a tariff, for the day plan's scenarios. They start on a Monday at midnight.

use serde_json::{Value, json};

use super::scenario::{START, Scenario, id, with};
use crate::base::units::{Time, seconds};
use crate::decisions::energy::Report;

/// The hourly prices from midnight. All later hours cost `DEAR`.
pub const NIGHT: [f64; 7] = [0.30, 0.12, 0.10, 0.28, 0.08, 0.20, 0.36];
pub const DEAR: f64 = 0.45;
pub const TANK: &str = "switch.tank";
pub const CHARGER: &str = "number.charger";

pub fn hour(count: f64) -> Time {
    START + seconds((count * 3600.0).round() as u64)
}

pub fn prices(first: &[f64]) -> Vec<f64> {
    first.iter().copied().chain([DEAR; 24]).take(24).collect()
}

/// It is off, and may be moved either way.
pub fn tank(watts: u32) -> Value {
    json!({"watts": watts, "labels": ["steward_flexible", "steward_absorbs"]})
}

pub fn heater(watts: u32) -> Value {
    json!({"state": "on", "watts": watts, "labels": ["steward_flexible"]})
}

/// Adds a half-full car of 60 kWh, which is plugged in and charges at 10 of 16 A. Each ampere is 460 W.
pub fn with_car(mut entities: Value) -> Value {
    let settings =
        json!({"pause_switch": "switch.charger", "connected": "binary_sensor.plug", "level": "sensor.car", "kwh": 60});
    entities[CHARGER] = json!({"state": 10, "min": 6, "max": 16, "unit": "A", "watts": 7360, "exposed": false,
        "labels": ["steward_flexible", "steward_absorbs"], "settings": settings});
    entities["switch.charger"] = json!({"state": "on"});
    entities["binary_sensor.plug"] = json!({"state": "on", "exposed": false});
    entities["sensor.car"] = json!({"state": 50, "unit": "%"});
    entities
}

/// A utility room with these entities, and `NIGHT`'s prices.
pub fn described(entities: Value) -> Value {
    let home = with(Scenario::utility_home(entities), "currency", json!("EUR"));
    with(home, "energy", json!({"price": prices(&NIGHT)}))
}

/// Adds a battery of 10 kWh and 4 kW, whose mode Steward may set.
pub fn with_battery(mut home: Value, level: u32) -> Value {
    home["entities"]["sensor.battery_power"] = json!({"meters": "battery"});
    home["entities"]["sensor.battery_level"] = json!({"state": level, "unit": "%"});
    home["entities"]["select.battery"] = json!({"options": ["Self use", "Backup", "Force charge", "Off grid"]});
    let modes = json!({"normal": "Self use", "hold": "Backup", "charge": "Force charge"});
    let battery =
        json!({"level": "sensor.battery_level", "kwh": 10, "watts": 4000, "mode": "select.battery", "modes": modes});
    with(home, "battery", battery)
}

impl Scenario {
    pub fn with_tariff(entities: Value) -> Self {
        Self::of(&described(entities))
    }

    /// Asks for a run, by 07:00 unless the fields say otherwise.
    pub fn run_by(&mut self, load: &str, mut fields: Value) -> Report {
        fields["by"] = fields.get("by").cloned().unwrap_or(json!("07:00"));
        self.action("run_by", with(fields, "load", json!(load)))
    }

    pub fn until(&mut self, count: f64) {
        let span = hour(count).since(self.now);
        self.advance(span);
    }

    /// What a load has really drawn since the start.
    pub fn kwh(&self, load: &str) -> f64 {
        let totals = self.house.totals(self.now).unwrap();
        totals.loads.get(&id(load)).map_or(0.0, |usage| (usage.kwh * 100.0).round() / 100.0)
    }

    /// The kWh that a load draws in each hour from now until that one.
    pub fn hourly(&mut self, load: &str, end: u32) -> Vec<f64> {
        let first = self.now.since(START).as_secs() as u32 / 3600 + 1;
        let next = |end: u32| {
            let before = self.kwh(load);
            self.until(end.into());
            ((self.kwh(load) - before) * 10.0).round() / 10.0
        };
        (first..=end).map(next).collect()
    }
}
