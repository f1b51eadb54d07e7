//! Turns the scheduler's battery flows into modes. A real battery can't be told its watts: in each mode it follows
//! rules of its own, so a flow in between is reached by changing the mode in mid-slot.

use std::time::Duration;

use super::slots::Slot;
use crate::base::series::hours;
use crate::base::units::{Time, Watts, minutes};
use crate::decisions::energy::battery::BatteryMode;
use crate::decisions::energy::scheduler::Battery;

/// A mode that would last less than this, and less than half of its slot, is not worth a command.
const SHORTEST_MODE: Duration = minutes(5);

/// What the battery does over the day.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BatteryPlan {
    /// Each change of mode, in order.
    pub modes: Vec<(Time, BatteryMode)>,
    /// Its average power in each slot. Positive is discharge.
    pub watts: Vec<f64>,
    /// The kWh that it holds at each change of mode or slot.
    stored: Vec<(Time, f64)>,
}

impl BatteryPlan {
    pub fn stored_at(&self, time: Time) -> Option<f64> {
        let [(start, from), (end, to)] = *self.stored.windows(2).find(|pair| time < pair[1].0)? else { return None };
        Some(from + (to - from) * time.since(start).div_duration_f64(end.since(start)))
    }
}

/// The kWh that the battery holds after `span` hours in a mode. `net` is the home's draw less its solar power.
fn after(battery: &Battery, stored: f64, mode: BatteryMode, net: f64, span: f64) -> f64 {
    let watts = match mode {
        BatteryMode::Normal => net,
        BatteryMode::Hold => net.min(0.0),
        BatteryMode::Charge => -battery.watts,
    };
    let kwh = watts.clamp(-battery.watts, battery.watts) * span / 1000.0;
    (stored - if kwh < 0.0 { kwh * battery.efficiency } else { kwh })
        .clamp(battery.reserve_kwh.min(stored), battery.kwh)
}

/// The mode for the start of a slot, the share of the slot that it lasts, and the mode for the rest.
fn choose(battery: &Battery, stored: f64, target: f64, net: f64, slot: &Slot) -> (BatteryMode, f64, BatteryMode) {
    let end_in = |mode| after(battery, stored, mode, net, slot.hours());
    // The change in a whole slot, were the battery never full or empty.
    let unbounded = Battery { kwh: f64::INFINITY, reserve_kwh: f64::NEG_INFINITY, ..*battery };
    let change_in = |mode| after(&unbounded, stored, mode, net, slot.hours()) - stored;
    let fits = |watts: f64| slot.limit.is_none_or(|limit| Watts::new(watts) <= limit);
    let slack = battery.watts * slot.hours() / 1e6;
    let (normal, hold, charge) = (BatteryMode::Normal, BatteryMode::Hold, BatteryMode::Charge);
    // Holding changes nothing while there is a surplus, or nothing to give.
    let idle = |stored: f64| if net > 0.0 && stored > battery.reserve_kwh + slack { hold } else { normal };
    match () {
        () if end_in(normal) >= target - slack || slot.has_reduction || !slot.is_price_known || !fits(net) => {
            (normal, 1.0, normal)
        }
        () if end_in(hold) >= target - slack => (normal, (target - stored) / change_in(normal), hold),
        () if !fits(net + battery.watts) => (normal, 0.0, idle(stored)),
        () => (charge, (target - stored - change_in(hold)) / (change_in(charge) - change_in(hold)), idle(target)),
    }
}

/// Follows the levels that `flows` leads to. Without `flows`, the battery stays in its normal mode.
pub fn battery_plan(battery: &Battery, flows: Option<&[f64]>, nets: &[f64], slots: &[Slot]) -> BatteryPlan {
    let (mut plan, mut stored, mut target) = (BatteryPlan::default(), battery.stored_kwh, battery.stored_kwh);
    plan.stored.extend(slots.first().map(|slot| (slot.start, stored)));
    for (index, (slot, &net)) in slots.iter().zip(nets).enumerate() {
        let kwh = flows.map_or(f64::INFINITY, |flows| flows[index] * slot.hours() / 1000.0);
        target -= if kwh < 0.0 { kwh * battery.efficiency } else { kwh };
        let (first, share, second) = choose(battery, stored, target, net, slot);
        let length = slot.end.since(slot.start);
        let (part, shortest) = (length.mul_f64(share.clamp(0.0, 1.0)), SHORTEST_MODE.min(length / 2));
        let change_at = match () {
            () if part < shortest => slot.start,
            () if length - part < shortest => slot.end,
            () => slot.start + part,
        };
        let mut given = 0.0;
        for (start, end, mode) in [(slot.start, change_at, first), (change_at, slot.end, second)] {
            let before = stored;
            stored = after(battery, stored, mode, net, hours(end.since(start)));
            given += (before - stored) / if stored > before { battery.efficiency } else { 1.0 };
            plan.stored.extend((start < end).then_some((end, stored)));
            if start < end && plan.modes.last().is_none_or(|last| last.1 != mode) {
                plan.modes.push((start, mode));
            }
        }
        plan.watts.push(given * 1000.0 / slot.hours());
    }
    plan
}
