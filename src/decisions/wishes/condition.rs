//! Facts about a room, and conditions on them. Conditions record why a step was planned, and when it applies again.

use serde::{Deserialize, Serialize};

use crate::base::home::EntityId;
use crate::base::wish::Property;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fact {
    /// In lux.
    Illuminance,
    OutdoorIlluminance,
    /// 1 if there is enough daylight to light a room, else 0.
    Daylight,
    /// In degrees Celsius.
    Temperature,
    Humidity,
    /// How many are on.
    Lamps,
    Thermostats,
    Fans,
    /// One sensor's reading, from an imported signifier.
    Sensor(EntityId),
}

impl Fact {
    /// The reading that measures a property, if a sensor can.
    pub fn measuring(property: Property) -> Option<Self> {
        match property {
            Property::Brightness | Property::Glare => Some(Self::Illuminance),
            Property::Temperature => Some(Self::Temperature),
            Property::Humidity => Some(Self::Humidity),
            Property::Air => None,
        }
    }

    pub const OF_ROOMS: [Self; 8] = [
        Self::Illuminance,
        Self::OutdoorIlluminance,
        Self::Daylight,
        Self::Temperature,
        Self::Humidity,
        Self::Lamps,
        Self::Thermostats,
        Self::Fans,
    ];

    pub fn name(&self) -> &'static str {
        match self {
            Self::Illuminance => "illuminance",
            Self::OutdoorIlluminance => "outdoor_illuminance",
            Self::Daylight => "daylight",
            Self::Temperature => "temperature",
            Self::Humidity => "humidity",
            Self::Lamps => "lamps",
            Self::Thermostats => "thermostats",
            Self::Fans => "fans",
            Self::Sensor(_) => "reading",
        }
    }
}

/// Comparisons, named as in JSON-Plan 1.2.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Operator {
    LessThan,
    LessEqual,
    GreaterThan,
    GreaterEqual,
    Equals,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Condition {
    pub fact: Fact,
    pub operator: Operator,
    pub threshold: f64,
}

impl Condition {
    /// False if there is no reading.
    pub fn holds(&self, reading: Option<f64>) -> bool {
        reading.is_some_and(|reading| match self.operator {
            Operator::LessThan => reading < self.threshold,
            Operator::LessEqual => reading <= self.threshold,
            Operator::GreaterThan => reading > self.threshold,
            Operator::GreaterEqual => reading >= self.threshold,
            Operator::Equals => reading == self.threshold,
        })
    }

    /// Whether the other holds wherever this does.
    pub fn implies(&self, other: &Self) -> bool {
        let (own, edge) = (self.threshold, [f64::MIN, f64::MAX]);
        let ends = match self.operator {
            Operator::LessThan => [edge[0], own.next_down()],
            Operator::LessEqual => [edge[0], own],
            Operator::GreaterThan => [own.next_up(), edge[1]],
            Operator::GreaterEqual => [own, edge[1]],
            Operator::Equals => [own, own],
        };
        self.fact == other.fact && ends.into_iter().all(|end| other.holds(Some(end)))
    }
}
