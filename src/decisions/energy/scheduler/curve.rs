//! What more load costs in one slot, once the battery has answered it.

use super::problem::{Battery, Slot};

/// Cost per hour over the home's net watts. It is piecewise linear, and the default is free.
#[derive(Clone, Copy, Debug, Default)]
pub struct Curve {
    /// The price below the first kink.
    price: f64,
    /// Ascending net watts, and how much the price rises at each.
    pub kinks: [f64; 3],
    rises: [f64; 3],
}

impl Curve {
    fn new(kinks: [f64; 3], prices: [f64; 4]) -> Self {
        Self { price: prices[0], kinks, rises: [0, 1, 2].map(|kink| prices[kink + 1] - prices[kink]) }
    }

    pub fn without_battery(slot: &Slot) -> Self {
        Self::new([0.0; 3], [slot.export_price, slot.price, slot.price, slot.price])
    }

    /// As if the battery could store or give any amount of energy at `value` per stored kWh.
    pub fn with_battery(slot: &Slot, battery: &Battery, value: f64) -> Self {
        let (watts, limit) = (battery.watts, slot.limit_watts.max(0.0));
        let charged = value * battery.efficiency;
        if slot.may_charge && charged > slot.price {
            Self::new([-watts, limit - watts, limit], [slot.export_price, slot.price, charged, value.max(charged)])
        } else {
            let surplus = charged.max(slot.export_price);
            let kink = if value < slot.price { watts } else { limit };
            Self::new([-watts, 0.0, kink], [slot.export_price, surplus, value.min(slot.price), value.max(slot.price)])
        }
    }

    pub fn add_price(&mut self, price: f64) {
        self.price += price;
    }

    /// The cost per hour of `watts` on top of `net_watts`, in thousandths of the currency.
    pub fn cost(&self, net_watts: f64, watts: f64) -> f64 {
        let mut cost = self.price * watts;
        for (kink, rise) in self.kinks.iter().zip(self.rises) {
            let above = net_watts + watts - kink;
            let above = if above > 0.0 { above } else { 0.0 };
            cost += rise * if above < watts { above } else { watts };
        }
        cost
    }
}
