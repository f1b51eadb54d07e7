//! What the household has chosen in the panel. Where the settings say something too, they win.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::agent::Household;
use crate::base::home::{EntityId, Sensors};
use crate::decisions::dialogue::Taught;
use crate::decisions::energy::{LoadRules, Rules};

/// This is a stored format. New fields need defaults.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Choices {
    pub loads: BTreeMap<EntityId, LoadRules>,
    pub sensors: Sensors,
    /// Steward has been prepared for uninstalling, and puts nothing into Home Assistant.
    pub retired: bool,
    /// The random name of this home in communities.
    pub member: String,
    pub taught: Taught,
}

impl Choices {
    pub fn added_to(&self, household: Household) -> Household {
        Household { rules: self.under(household.rules), taught: self.taught.clone(), ..household }
    }

    pub fn under(&self, mut rules: Rules) -> Rules {
        for (id, chosen) in &self.loads {
            let own = rules.loads.entry(id.clone()).or_default();
            *own = std::mem::take(own).or(chosen.clone());
        }
        let (own, chosen) = (rules.sensors, self.sensors.clone());
        rules.sensors = Sensors {
            meter: own.meter.or(chosen.meter),
            battery_power: own.battery_power.or(chosen.battery_power),
            outdoor_temperature: own.outdoor_temperature.or(chosen.outdoor_temperature),
            outdoor_illuminance: own.outdoor_illuminance.or(chosen.outdoor_illuminance),
            outdoor_lights: own.outdoor_lights.or(chosen.outdoor_lights),
            price: own.price.or(chosen.price),
            export_price: own.export_price.or(chosen.export_price),
            solar_forecast: own.solar_forecast.or(chosen.solar_forecast),
        };
        rules
    }
}
