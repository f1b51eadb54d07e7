//! What the scheduler is asked, and what it answers. Power is in watts, energy in kWh and time in hours.

use std::ops::Range;

/// A stretch of time in which nothing changes. Each slot starts where the one before it ends.
#[derive(Clone, Debug, PartialEq)]
pub struct Slot {
    pub hours: f64,
    /// Per kWh.
    pub price: f64,
    pub export_price: f64,
    pub base_watts: f64,
    pub solar_watts: f64,
    /// The most that the home may import. It may be infinite.
    pub limit_watts: f64,
    /// Whether the battery may take more than the home's surplus.
    pub may_charge: bool,
}

/// A load's need for energy before a deadline.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    /// Runs of the same load never share a slot.
    pub load: usize,
    /// The slots that it may use, apart from those that are `closed`.
    pub window: Range<usize>,
    pub closed: Vec<usize>,
    pub kwh: f64,
    /// It draws nothing, or from `min_watts` to `watts`.
    pub watts: f64,
    pub min_watts: f64,
    /// Where a limit keeps it below `watts`, it can take only `min_watts` and whole steps of this above it. Zero is any.
    pub step_watts: f64,
    /// Its shortest stretch. A run that is no longer than this is unbroken.
    pub min_on: f64,
    /// The shortest pause between two stretches.
    pub min_off: f64,
    /// It is on as its window opens and has had its `min_on`, so a stretch that starts there may be of any length.
    pub is_on: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Battery {
    pub kwh: f64,
    pub watts: f64,
    /// The share of what it takes in that it stores.
    pub efficiency: f64,
    /// What it holds at the start, what it is never planned below, and the least that it holds at the end.
    pub stored_kwh: f64,
    pub reserve_kwh: f64,
    pub final_kwh: f64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Day {
    pub slots: Vec<Slot>,
    pub runs: Vec<Run>,
    pub battery: Option<Battery>,
    /// Whether a run may use a part of a slot. It then counts against that slot's limit as if it used all of it.
    pub uses_parts: bool,
}

/// A run's use of one slot. `from` and `to` are hours since that slot's start.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Use {
    pub slot: usize,
    pub from: f64,
    pub to: f64,
    pub watts: f64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Schedule {
    /// For each run, the slots that it uses, in order. A run that doesn't fit gets as much as does.
    pub runs: Vec<Vec<Use>>,
    /// For each slot, the battery's average power. Positive is discharge.
    pub battery_watts: Vec<f64>,
    pub money: f64,
}

/// Hours, watts and watt-hours below this are rounding errors.
pub const TINY: f64 = 1e-7;

impl Slot {
    /// What the home imports without the runs and the battery.
    pub fn net_watts(&self) -> f64 {
        self.base_watts - self.solar_watts
    }

    /// What the slot costs with this steady import, which is negative for export.
    pub fn money(&self, grid_watts: f64) -> f64 {
        grid_watts * if grid_watts > 0.0 { self.price } else { self.export_price } * self.hours / 1000.0
    }
}

impl Run {
    /// The most that it can draw with `room` left under the limit.
    pub fn most_watts(&self, room: f64) -> f64 {
        if room + TINY >= self.watts {
            self.watts.max(0.0)
        } else if room + TINY < self.min_watts.max(2.0 * TINY) {
            0.0
        } else if self.step_watts > 0.0 {
            self.min_watts + ((room + TINY - self.min_watts) / self.step_watts).floor() * self.step_watts
        } else {
            room.max(self.min_watts)
        }
    }
}

impl Use {
    pub fn hours(&self) -> f64 {
        self.to - self.from
    }

    pub fn watt_hours(&self) -> f64 {
        self.watts * self.hours()
    }
}

pub fn watt_hours(uses: &[Use]) -> f64 {
    uses.iter().map(Use::watt_hours).sum()
}

/// A price as a whole number, so that prices which differ only by rounding errors are equal.
pub fn price_rank(price: f64) -> i64 {
    (price * 1e9 + 0.5f64.copysign(price)) as i64
}
