//! The battery's cheapest plan for a given load.
//!
//! The least cost of holding some energy after a slot is convex and piecewise linear, so it is kept as a list of
//! sources sorted by price. The battery starts from discharging all that it can, and each source stores more: by not
//! discharging, or by charging. The cheapest are taken when it would fall below its reserve, and the dearest are
//! dropped when it would overflow.

use super::problem::{Battery, Slot, TINY};

/// Per kWh above the limit. It is dearer than any real price.
const OVER_LIMIT_PRICE: f64 = 1e6;
/// Breaks ties in favour of charging from surplus, and against charging from the grid.
const TIE: f64 = 1e-11;

#[derive(Clone, Debug, Default)]
pub struct Dispatch {
    /// For each slot. Positive is discharge.
    pub watts: Vec<f64>,
    /// For each slot, what one more stored kWh would be worth.
    pub values: Vec<f64>,
}

impl Dispatch {
    pub fn idle(slots: usize) -> Self {
        Self { watts: vec![0.0; slots], values: Vec::new() }
    }

    pub fn money(&self, slots: &[Slot], net_watts: &[f64]) -> f64 {
        slots.iter().zip(net_watts).zip(&self.watts).map(|((slot, net), watts)| slot.money(net - watts)).sum()
    }
}

/// A way to store more in one slot.
#[derive(Clone, Copy)]
struct Source {
    price: f64,
    watt_hours: f64,
    slot: usize,
}

/// The sources that are neither taken nor dropped, dearest first from `first` on.
struct Sources {
    list: Vec<Source>,
    first: usize,
    watt_hours: f64,
}

impl Sources {
    /// A source is taken before older ones of its price, so that the battery discharges early and charges late.
    fn add(&mut self, slot: usize, price: f64, watt_hours: f64) {
        if watt_hours > TINY {
            let at = self.first + self.list[self.first..].partition_point(|source| source.price >= price);
            self.list.insert(at, Source { price, watt_hours, slot });
            self.watt_hours += watt_hours;
        }
    }

    /// Takes the cheapest sources, and returns how much they gave and the last one's price.
    fn take(&mut self, wanted: f64, stored: &mut [f64]) -> (f64, f64) {
        let (mut taken, mut price) = (0.0, f64::NEG_INFINITY);
        while wanted - taken > TINY
            && let Some(source) = self.list[self.first..].last_mut()
        {
            let part = source.watt_hours.min(wanted - taken);
            stored[source.slot] += part;
            source.watt_hours -= part;
            (taken, price) = (taken + part, source.price);
            if source.watt_hours <= 0.0 {
                self.list.pop();
            }
        }
        self.watt_hours -= taken;
        (taken, price)
    }

    /// Drops the dearest sources until the rest fit, and returns the last one's price.
    fn keep(&mut self, room: f64) -> f64 {
        let mut price = f64::INFINITY;
        while self.watt_hours - room > TINY
            && let Some(source) = self.list.get_mut(self.first)
        {
            price = source.price;
            if source.watt_hours > self.watt_hours - room {
                source.watt_hours -= self.watt_hours - room;
                self.watt_hours = room;
            } else {
                self.watt_hours -= source.watt_hours;
                self.first += 1;
            }
        }
        price
    }
}

/// `net_watts` is what the home would import in each slot without the battery.
pub fn dispatch(battery: &Battery, slots: &[Slot], net_watts: &[f64]) -> Dispatch {
    let plan = |reserve_kwh, first_discharge| solve(battery, slots, net_watts, reserve_kwh, first_discharge);
    if battery.stored_kwh >= battery.reserve_kwh {
        return plan(battery.reserve_kwh, 0);
    }
    // Getting above the reserve may not pay. A plan that ignores the reserve shows when it would be of use.
    let mut kwh = battery.stored_kwh;
    let first_use = plan(battery.stored_kwh, 0).watts.iter().zip(slots).position(|(&watts, slot)| {
        let is_above = kwh > battery.reserve_kwh;
        kwh -= watts.min(0.0) * battery.efficiency * slot.hours / 1000.0;
        is_above && watts > TINY
    });
    let unused = plan(battery.stored_kwh, slots.len());
    let used = first_use.map(|slot| plan(battery.reserve_kwh, slot));
    used.filter(|used| used.money(slots, net_watts) <= unused.money(slots, net_watts)).unwrap_or(unused)
}

fn solve(battery: &Battery, slots: &[Slot], net_watts: &[f64], reserve_kwh: f64, first_discharge: usize) -> Dispatch {
    let efficiency = battery.efficiency.clamp(TINY, 1.0);
    let (loss, most) = (1.0 / efficiency, battery.watts.max(0.0));
    let capacity = battery.kwh.max(battery.stored_kwh) * 1000.0;
    let mut sources = Sources { list: Vec::with_capacity(2 * slots.len()), first: 0, watt_hours: 0.0 };
    let mut stored = vec![0.0; slots.len()];
    let mut value_bounds = Vec::with_capacity(slots.len());
    let mut lowest = battery.stored_kwh * 1000.0;
    for (index, (slot, &net)) in slots.iter().zip(net_watts).enumerate() {
        let may_discharge = index >= first_discharge;
        let grid_price = slot.price * loss + TIE;
        let surplus = (-net).max(0.0).min(most);
        let from_grid =
            if slot.may_charge { (most - surplus).min(slot.limit_watts - net.max(0.0)).max(0.0) } else { 0.0 };
        let per_watt = slot.hours * efficiency;
        if net > 0.0 {
            let discharge = if may_discharge { net.min(most) } else { 0.0 };
            let over_limit = (net - slot.limit_watts).max(0.0).min(discharge);
            stored[index] = -discharge * slot.hours;
            lowest += stored[index];
            // At a negative price, charging and discharging at once would seem to pay.
            sources.add(index, slot.price.min(slot.price * loss), (discharge - over_limit) * slot.hours);
            sources.add(index, OVER_LIMIT_PRICE, over_limit * slot.hours);
            sources.add(index, grid_price, from_grid * per_watt);
        } else {
            // Earlier surplus is a little cheaper, so that the battery fills as soon as it can.
            let surplus_price = slot.export_price * loss - TIE * (2.0 - index as f64 / slots.len() as f64);
            sources.add(index, surplus_price, surplus * per_watt);
            // The grid is reached only once the surplus is used up, even where it is cheaper.
            let price = if surplus > 0.0 { grid_price.max(surplus_price + TIE) } else { grid_price };
            sources.add(index, price, from_grid * per_watt);
        }
        let (taken, least) = sources.take(if may_discharge { reserve_kwh * 1000.0 - lowest } else { 0.0 }, &mut stored);
        lowest += taken;
        value_bounds.push((least, sources.keep(capacity - lowest)));
    }
    let final_kwh = if battery.final_kwh > battery.reserve_kwh { battery.final_kwh } else { 0.0 };
    let paying = sources.list[sources.first..].iter().filter(|source| source.price < 0.0);
    let paying: f64 = paying.map(|source| source.watt_hours).sum();
    let mut value = sources.take(paying.max(final_kwh * 1000.0 - lowest), &mut stored).1.max(0.0);

    let mut values = vec![0.0; slots.len()];
    for (index, &(least, most)) in value_bounds.iter().enumerate().rev() {
        value = value.max(least).min(most);
        values[index] = value;
    }
    for (change, slot) in stored.iter_mut().zip(slots) {
        let taken_in = if *change > 0.0 { *change * loss } else { *change };
        *change = if taken_in.abs() > TINY { -taken_in / slot.hours } else { 0.0 };
    }
    Dispatch { watts: stored, values }
}
