//! A seeded month of prices, weather and habits, and the home that lives through it.

use std::f64::consts::PI;
use std::ops::Range;

use fastrand::Rng;
use serde_json::{Value, json};

pub const QUARTERS: usize = 96;
/// Both deadlines are at 07:00. The month starts and ends there too.
pub const DEADLINE: usize = 28;
/// Tomorrow's prices are known from 13:00.
const PUBLICATION: usize = 52;
pub const LIMIT_WATTS: f64 = 10_000.0;
pub const CAR_WATTS: f64 = 7360.0;
pub const CAR_TARGET: f64 = 80.0;
const CAR_KWH: f64 = 60.0;
const CHARGING_EFFICIENCY: f64 = 0.9;
pub const TANK_WATTS: f64 = 3000.0;
pub const TANK_HOURS: f64 = 3.0;
const PANEL_WATTS: f64 = 6000.0;

/// The car's stay at home for one night, in quarters of an hour since the first midnight.
pub struct Stay {
    pub arrives: usize,
    pub leaves: usize,
    pub level: f64,
}

impl Stay {
    /// What the charger has to draw.
    pub fn kwh(&self) -> f64 {
        (CAR_TARGET - self.level) / 100.0 * CAR_KWH / CHARGING_EFFICIENCY
    }
}

/// Each list but `stays` has a value for every quarter of an hour since the first midnight.
#[derive(Default)]
pub struct Month {
    pub price: Vec<f64>,
    export_price: Vec<f64>,
    solar: Vec<f64>,
    forecast: Vec<f64>,
    base: Vec<f64>,
    pub stays: Vec<Stay>,
}

fn between(rng: &mut Rng, least: f64, most: f64) -> f64 {
    least + (most - least) * rng.f64()
}

/// 1 at `middle`, and about a third at `width` hours from it.
fn peak(hour: f64, middle: f64, width: f64) -> f64 {
    (-((hour - middle) / width).powi(2)).exp()
}

/// The quarters of one day, from deadline to deadline.
pub fn window(day: usize) -> Range<usize> {
    day * QUARTERS + DEADLINE..(day + 1) * QUARTERS + DEADLINE
}

/// The end of the prices that are known in this quarter.
pub fn known_until(quarter: usize) -> usize {
    (quarter / QUARTERS + 1 + usize::from(quarter % QUARTERS >= PUBLICATION)) * QUARTERS
}

impl Month {
    pub fn new(days: usize, seed: u64) -> Self {
        let (mut month, mut rng) = (Self::default(), Rng::with_seed(seed));
        for day in 0..=days {
            month.add_day(&mut rng);
            let (arrives, leaves) = (day * QUARTERS + rng.usize(68..80), window(day).end + rng.usize(1..=4));
            month.stays.push(Stay { arrives, leaves, level: rng.u8(30..=65).into() });
        }
        month.stays.truncate(days);
        month
    }

    fn add_day(&mut self, rng: &mut Rng) {
        let (level, evening, night) = (between(rng, 0.06, 0.13), between(rng, 0.05, 0.22), between(rng, 1.0, 5.0));
        let clearness = between(rng, 0.15, 1.0);
        let expected = (clearness * between(rng, 0.7, 1.3)).min(1.0);
        let glut = if clearness > 0.6 && rng.f64() < 0.4 { between(rng, 0.12, 0.18) } else { 0.0 };
        for quarter in 0..QUARTERS {
            let hour = (quarter as f64 + 0.5) / 4.0;
            let peaks = evening * (peak(hour, 19.0, 2.0) + 0.4 * peak(hour, 7.5, 1.5));
            let dips = 0.04 * peak(hour, night, 2.0) + (0.08 * clearness + glut) * peak(hour, 13.0, 2.5);
            let spot = level + peaks - dips + between(rng, -0.012, 0.012);
            // Import carries a tax and a grid fee. Export earns the market's price, also where that is negative.
            self.price.push(spot * 1.19 + 0.10);
            self.export_price.push(spot);
            let sun = PANEL_WATTS * ((hour - 6.0).clamp(0.0, 14.0) / 14.0 * PI).sin().powi(2);
            self.solar.push((sun * clearness * (1.0 + (1.0 - clearness) * between(rng, -0.6, 0.6))).round());
            self.forecast.push((sun * expected).round());
            let usual = 250.0 + 400.0 * peak(hour, 7.0, 1.0) + 900.0 * peak(hour, 19.0, 2.0);
            let appliance = if hour > 7.0 && rng.f64() < 0.06 { between(rng, 800.0, 2000.0) } else { 0.0 };
            self.base.push((usual * between(rng, 0.7, 1.3) + appliance).round());
        }
    }

    /// The home's description. The car is away, and the battery at its reserve.
    pub fn home(&self, battery: Option<Value>) -> Value {
        let days = |values: &[f64]| json!(values.chunks(QUARTERS).collect::<Vec<_>>());
        json!({
            "energy": {
                "price": days(&self.price), "export_price": days(&self.export_price), "base_watts": days(&self.base),
                "solar_watts": days(&self.solar), "solar_forecast": days(&self.forecast),
            },
            "entities": {
                "sensor.meter": {"meters": "home"},
                "sensor.solar": {"meters": "solar"},
                "sensor.battery_power": {"meters": "battery"},
                "sensor.battery_level": {"unit": "%", "state": battery.as_ref().map_or(&json!(0), |own| &own["reserve"])},
                "select.battery_mode": {"options": ["normal", "hold", "charge"]},
                "switch.tank": {"watts": TANK_WATTS, "settings": {"flexible": true}},
                "number.charger": {"unit": "A", "state": 32, "min": 6, "max": 32, "watts": CAR_WATTS, "settings": {
                    "flexible": true, "pause_switch": "switch.charging", "connected": "binary_sensor.plugged_in",
                    "level": "sensor.car_level", "kwh": CAR_KWH,
                }},
                "switch.charging": {"state": "on"},
                "binary_sensor.plugged_in": {"state": "off"},
                "sensor.car_level": {"unit": "%", "state": CAR_TARGET},
            },
            "battery": battery,
        })
    }

    /// The month as it really was, for `month_peer.py`. Its slots count from the first deadline.
    pub fn hindsight(&self, battery: Option<Value>) -> Value {
        let played = DEADLINE..window(self.stays.len()).start;
        let run = |after: usize, day: usize, watts: f64, kwh: f64| json!({"after": after - DEADLINE, "by": window(day).end - DEADLINE, "watts": watts, "kwh": kwh});
        let runs = self.stays.iter().enumerate().flat_map(|(day, stay)| {
            let tank = run(window(day).start, day, TANK_WATTS, TANK_WATTS * TANK_HOURS / 1000.0);
            [run(stay.arrives, day, CAR_WATTS, stay.kwh()), tank]
        });
        json!({
            "minutes": 15, "limit_watts": LIMIT_WATTS, "runs": runs.collect::<Vec<_>>(), "battery": battery,
            "price": self.price[played.clone()], "export_price": self.export_price[played.clone()],
            "solar_watts": self.solar[played.clone()], "base_watts": self.base[played],
        })
    }
}

/// The battery's settings. Without `modes` it stays in self-use.
pub fn battery(is_commanded: bool) -> Value {
    let mut battery =
        json!({"level": "sensor.battery_level", "kwh": 10, "watts": 5000, "reserve": 10, "efficiency": 90});
    if is_commanded {
        battery["mode"] = "select.battery_mode".into();
        battery["modes"] = json!({"normal": "normal", "hold": "hold", "charge": "charge"});
    }
    battery
}
