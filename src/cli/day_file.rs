//! Reads the day that `steward schedule` plans. Every error names its key.

use std::ops::RangeInclusive;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Map, Value};

use crate::base::text::{printable, suggestion};
use crate::decisions::energy::scheduler::{Battery, Day, MOST_RUNS, MOST_SLOTS, Run, Slot};

type Bounds = RangeInclusive<f64>;

const PRICE: Bounds = -1e5..=1e5;
const WATTS: Bounds = 0.0..=1e7;
const DEVICE_WATTS: Bounds = 1.0..=1e7;
const KWH: Bounds = 0.0..=1e6;
const PERCENT: Bounds = 0.0..=100.0;

/// A JSON object, and what goes before its keys in an error.
struct Object<'a> {
    fields: &'a Map<String, Value>,
    prefix: String,
}

fn number(value: &Value, name: &str, bounds: &Bounds) -> Result<f64> {
    let number = value.as_f64().filter(|number| bounds.contains(number));
    number.with_context(|| format!("`{name}` must be a number from {} to {}", bounds.start(), bounds.end()))
}

impl<'a> Object<'a> {
    /// The day itself has no `name`.
    fn new(value: &'a Value, name: Option<&str>, keys: &[&str]) -> Result<Self> {
        let Some(fields) = value.as_object() else {
            bail!("{} must be a JSON object", name.map_or("the day".to_owned(), |name| format!("`{name}`")));
        };
        let prefix = name.map_or(String::new(), |name| format!("{name}."));
        if let Some(key) = fields.keys().find(|key| !keys.contains(&key.as_str())) {
            let key: String = key.chars().take(40).collect();
            bail!("unknown key `{prefix}{}`{}", printable(&key), suggestion(&key, keys.iter().copied()));
        }
        Ok(Self { fields, prefix })
    }

    fn name(&self, key: &str) -> String {
        format!("{}{key}", self.prefix)
    }

    fn get(&self, key: &str) -> Option<&'a Value> {
        self.fields.get(key).filter(|value| !value.is_null())
    }

    fn optional(&self, key: &str, bounds: Bounds) -> Result<Option<f64>> {
        self.get(key).map(|value| number(value, &self.name(key), &bounds)).transpose()
    }

    fn required(&self, key: &str, bounds: Bounds) -> Result<f64> {
        self.optional(key, bounds)?.with_context(|| format!("`{}` is missing", self.name(key)))
    }

    fn slot_count(&self, key: &str) -> Result<Option<usize>> {
        let count = self.optional(key, 0.0..=MOST_SLOTS as f64)?;
        ensure!(count.is_none_or(|count| count.fract() == 0.0), "`{}` must be a whole number", self.name(key));
        Ok(count.map(|count| count as usize))
    }

    /// A number for each slot, or one for all of them.
    fn series(&self, key: &str, count: usize, bounds: Bounds, default: f64) -> Result<Vec<f64>> {
        let Some(Value::Array(list)) = self.get(key) else {
            return Ok(vec![self.optional(key, bounds)?.unwrap_or(default); count]);
        };
        ensure!(list.len() == count, "`{key}` has a length of {}, but `price` has {count}", list.len());
        list.iter().enumerate().map(|(slot, value)| number(value, &format!("{key}[{slot}]"), &bounds)).collect()
    }
}

pub fn parse(text: &str) -> Result<Day> {
    let value: Value = serde_json::from_str(text).context("this is not valid JSON")?;
    let keys = ["minutes", "price", "export_price", "solar_watts", "base_watts", "limit_watts", "runs", "battery"];
    let day = Object::new(&value, None, &keys)?;
    let hours = day.required("minutes", 1.0..=1440.0)? / 60.0;
    let count = day.get("price").and_then(Value::as_array).map_or(0, Vec::len);
    ensure!(count > 0, "`price` must be a list with a number for each slot");
    ensure!(count <= MOST_SLOTS, "`price` has {count} slots, and the most is {MOST_SLOTS}");
    let price = day.series("price", count, PRICE, 0.0)?;
    let export_price = day.series("export_price", count, PRICE, 0.0)?;
    let solar_watts = day.series("solar_watts", count, WATTS, 0.0)?;
    let base_watts = day.series("base_watts", count, WATTS, 0.0)?;
    let limit_watts = day.series("limit_watts", count, WATTS, f64::INFINITY)?;
    let slot = |slot: usize| Slot {
        hours,
        price: price[slot],
        export_price: export_price[slot],
        base_watts: base_watts[slot],
        solar_watts: solar_watts[slot],
        limit_watts: limit_watts[slot],
        may_charge: true,
    };
    let runs = day.get("runs").map(|runs| runs.as_array().context("`runs` must be a list")).transpose()?;
    let runs = runs.map_or(&[][..], Vec::as_slice);
    ensure!(runs.len() <= MOST_RUNS, "`runs` has {} runs, and the most is {MOST_RUNS}", runs.len());
    Ok(Day {
        slots: (0..count).map(slot).collect(),
        runs: runs.iter().enumerate().map(|(index, value)| run(value, index, count, hours)).collect::<Result<_>>()?,
        battery: day.get("battery").map(battery).transpose()?,
        uses_parts: false,
    })
}

fn run(value: &Value, index: usize, count: usize, hours: f64) -> Result<Run> {
    let name = format!("runs[{index}]");
    let keys = ["watts", "after", "by", "slots", "unbroken", "min_on", "kwh", "min_watts"];
    let run = Object::new(value, Some(&name), &keys)?;
    let watts = run.required("watts", DEVICE_WATTS)?;
    let (after, by) = (run.slot_count("after")?.unwrap_or(0), run.slot_count("by")?.unwrap_or(count));
    for (key, slot) in [("after", after), ("by", by)] {
        ensure!(slot <= count, "`{name}.{key}` is {slot}, past the day's end at {count}");
    }
    ensure!(after <= by, "`{name}.by` is {by}, before `after` at {after}");
    let (kwh, min_watts, min_on) = match (run.slot_count("slots")?, run.optional("kwh", KWH)?) {
        (Some(slots), None) => {
            ensure!(run.get("min_watts").is_none(), "`{name}.min_watts` goes with `kwh`, not with `slots`");
            let unbroken = run.get("unbroken").map_or(Some(false), Value::as_bool);
            let unbroken = unbroken.with_context(|| format!("`{name}.unbroken` must be true or false"))?;
            let min_on = run.slot_count("min_on")?.unwrap_or(0);
            ensure!(min_on <= slots.max(1), "`{name}.min_on` is {min_on}, more than its {slots} `slots`");
            (slots as f64 * hours * watts / 1000.0, watts, if unbroken { f64::INFINITY } else { min_on as f64 * hours })
        }
        (None, Some(kwh)) => {
            for key in ["unbroken", "min_on"] {
                ensure!(run.get(key).is_none(), "`{name}.{key}` goes with `slots`, not with `kwh`");
            }
            (kwh, run.optional("min_watts", 0.0..=watts)?.unwrap_or(0.0), 0.0)
        }
        (Some(_), Some(_)) => bail!("`{name}` has both `slots` and `kwh`; give one of them"),
        (None, None) => bail!("`{name}` needs either `slots` or `kwh`"),
    };
    Ok(Run {
        load: index,
        window: after..by,
        closed: Vec::new(),
        kwh,
        watts,
        min_watts,
        step_watts: 0.0,
        min_on,
        min_off: 0.0,
        is_on: false,
    })
}

fn battery(value: &Value) -> Result<Battery> {
    let battery = Object::new(value, Some("battery"), &["kwh", "watts", "reserve", "efficiency", "level"])?;
    let kwh = battery.required("kwh", KWH)?;
    let stored_kwh = kwh * battery.required("level", PERCENT)? / 100.0;
    Ok(Battery {
        kwh,
        watts: battery.required("watts", DEVICE_WATTS)?,
        efficiency: battery.optional("efficiency", 1.0..=100.0)?.unwrap_or(90.0) / 100.0,
        stored_kwh,
        reserve_kwh: kwh * battery.optional("reserve", PERCENT)?.unwrap_or(10.0) / 100.0,
        final_kwh: stored_kwh,
    })
}
