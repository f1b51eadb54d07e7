//! The demo's own house: the paper's, with a tariff, panels, a battery and a car.

use super::description::Description;
use crate::base::units::Time;
use crate::base::zone::Zone;

/// The hour of the paper's summer evening.
const EVENING: i8 = 20;

impl Description {
    /// The house lies in the time zone in which it is evening at `now`, so the demo opens the same way at any hour.
    pub fn demo_house(now: Time) -> Self {
        let added = Self::parse("demo-energy.toml", include_str!("../../../homes/demo-energy.toml"))
            .expect("the shipped house is valid");
        // These zones are named for their hours behind UTC.
        let behind = (Zone::default().local(now).hour() - EVENING + 12).rem_euclid(24) - 12;
        let mut house = Self::paper_house();
        house.entities.extend(added.entities);
        Self {
            time_zone: Some(format!("Etc/GMT{behind:+}")),
            currency: added.currency,
            energy: added.energy,
            battery: added.battery,
            ..house
        }
    }
}
