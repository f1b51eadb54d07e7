//! Follows the sensor that the energy dashboard names for the battery's capacity.

use std::cell::RefCell;

use anyhow::Result;
use serde_json::json;
use serde_json::value::RawValue;

use super::socket::{Client, rows};
use super::states::Row;
use crate::base::home::{EntityId, decimal};

const KWH: [(&str, f64); 5] = [("Wh", 1e-3), ("kWh", 1.0), ("MWh", 1e3), ("kJ", 1.0 / 3600.0), ("MJ", 1.0 / 3.6)];
/// A new figure makes the registries reload, so it has to differ by this share.
const LEAST_CHANGE: f64 = 0.01;

/// The sensor, and the last capacity that it showed.
#[derive(Default)]
pub struct Capacity(RefCell<Option<(EntityId, Option<f64>)>>);

fn kwh(row: &Row) -> Option<f64> {
    let unit = row.attributes.get("unit_of_measurement")?.as_str()?;
    let (_, factor) = KWH.iter().find(|(own, _)| own.eq_ignore_ascii_case(unit.trim()))?;
    Some(decimal(&row.state)? * factor).filter(|&kwh| kwh > 0.0)
}

impl Capacity {
    /// In kWh. The state is fetched only for a sensor that is new; after that `note` keeps it.
    pub async fn read(&self, sensor: EntityId, client: &Client) -> Result<Option<f64>> {
        if let Some((_, known)) = self.0.borrow().as_ref().filter(|(own, _)| *own == sensor) {
            return Ok(*known);
        }
        let states: Box<RawValue> = client.call(json!({"type": "get_states"})).await?;
        let found = rows::<Row>(&states).find(|row| row.entity_id == sensor).and_then(|row| kwh(&row));
        self.0.replace(Some((sensor, found)));
        Ok(found)
    }

    /// Takes in any entity's state, and returns whether the capacity has changed.
    pub fn note(&self, row: &Row) -> bool {
        let mut followed = self.0.borrow_mut();
        let Some((_, known)) = followed.as_mut().filter(|(own, _)| *own == row.entity_id) else { return false };
        let new = kwh(row).filter(|new| known.is_none_or(|old| (new - old).abs() > LEAST_CHANGE * old));
        *known = new.or(*known);
        new.is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_capacity_is_kept_in_kwh_through_noise_and_outages() {
        let id = EntityId::parse("sensor.capacity").unwrap();
        let capacity = Capacity(RefCell::new(Some((id.clone(), None))));
        let changes = ["9600", "9610", "unavailable"].map(|state| {
            let row = json!({"entity_id": id, "state": state, "attributes": {"unit_of_measurement": "Wh"}});
            capacity.note(&serde_json::from_value(row).unwrap())
        });
        assert_eq!((changes, capacity.0.take()), ([true, false, false], Some((id, Some(9.6)))));
    }
}
