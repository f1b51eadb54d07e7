//! What the household has said about its loads.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::discomfort::{Weight, Weights};
use super::draw::Curve;
use super::request::Direction;
use crate::home::{Entity, EntityId, Kind, Sensors};

const FLEXIBLE: &str = "steward_flexible";
const ABSORBS: &str = "steward_absorbs";
const PROTECTED: &str = "steward_protected";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LoadRules {
    pub watts: Option<Curve>,
    pub flexible: Option<bool>,
    pub absorbs: Option<bool>,
    pub priority: Option<Weight>,
    /// Seconds.
    pub min_on: Option<u32>,
    pub min_off: Option<u32>,
}

#[derive(Clone, Debug, Default)]
pub struct Rules {
    pub sensors: Sensors,
    pub loads: BTreeMap<EntityId, LoadRules>,
    pub weights: Weights,
}

impl Rules {
    pub fn of(&self, id: &EntityId) -> &LoadRules {
        static UNSAID: std::sync::LazyLock<LoadRules> = std::sync::LazyLock::new(LoadRules::default);
        self.loads.get(id).unwrap_or(&UNSAID)
    }

    /// The protecting label beats a setting, and a setting beats the other labels.
    /// Only protection is inherited from a device or a room: a heat pump has switches that must never be touched.
    pub fn permit(&self, entity: &Entity, direction: Direction) -> bool {
        let own = self.of(&entity.id);
        let by_default = entity.kind == Kind::Light && entity.listing.exposed;
        !entity.is_under_label(PROTECTED)
            && match direction {
                Direction::Reduce => own.flexible.unwrap_or_else(|| by_default || entity.has_label(FLEXIBLE)),
                Direction::Increase => own.absorbs.unwrap_or_else(|| entity.has_label(ABSORBS)),
            }
    }
}
