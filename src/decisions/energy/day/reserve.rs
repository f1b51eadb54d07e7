//! The room that the plan leaves free under a limit, because the base load is only a forecast.

use std::time::Duration;

use super::demand::Demand;
use super::slots::Slot;

use crate::base::units::{Watts, minutes};
use crate::decisions::energy::allowance::MARGIN;

/// What a limit takes from a run this close to its deadline can't be made up for.
const LAST_STRETCH: Duration = minutes(60);

/// Lowers the slot's limit to what is left if the base load is as high as this.
pub fn leave_room(slot: &mut Slot, base: Watts) {
    let more = (base - slot.base).max(Watts::ZERO);
    slot.limit = slot.limit.map(|limit| limit.times(1.0 - MARGIN) - more);
}

/// The slots, with room for a `high` base load before each deadline.
pub fn with_reserve(slots: &[Slot], demands: &[Demand], high: Watts) -> Vec<Slot> {
    let mut slots = slots.to_vec();
    let is_last =
        |slot: &&mut Slot| demands.iter().any(|own| slot.start < own.run.by && slot.end + LAST_STRETCH > own.run.by);
    slots.iter_mut().filter(is_last).for_each(|slot| leave_room(slot, high));
    slots
}

/// The demands, each less its crumb. A charger that is seconds behind must not push another load out of a whole slot.
pub fn without_crumbs(demands: &[Demand]) -> Vec<Demand> {
    let less = |own: &Demand| (own.kwh - own.crumb_kwh() * 0.99).max(0.0);
    demands.iter().map(|own| Demand { kwh: less(own), ..own.clone() }).collect()
}
