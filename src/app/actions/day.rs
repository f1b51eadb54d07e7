//! Runs and the day plan as JSON. Their times have the home's offset, since people read them as times of day.

use serde_json::{Value, json};

use crate::base::series::Period;
use crate::base::units::Watts;
use crate::decisions::energy::{DayReport, Need, Phase, RunReport};

/// To a hundredth of a cent, or to a tenth of a watt hour.
pub fn rounded(value: f64) -> f64 {
    (value * 1e4).round() / 1e4 + 0.0
}

fn period(own: &Period, run: &RunReport) -> Value {
    json!({"start": run.zone.show(own.start), "end": run.zone.show(own.end), "watts": Watts::new(own.value)})
}

/// The keys that a run's response has beyond those of every report.
pub fn run(run: &RunReport) -> Value {
    json!({
        "load": run.load,
        "name": run.name,
        "need": match run.need {
            Need::Duration(span) => json!({"duration": span.as_secs_f64()}),
            Need::Kwh(kwh) => json!({"kwh": kwh}),
            Need::Level(level) => json!({"level": level}),
        },
        "after": run.zone.show(run.after),
        "by": run.zone.show(run.by),
        "daily": run.is_daily,
        "unbroken": run.is_unbroken,
        "has_after": run.has_after,
        "phase": run.phase,
        "periods": run.periods.iter().map(|own| period(own, run)).collect::<Vec<_>>(),
        "kwh": rounded(run.kwh()),
        "money": run.money.map(|(money, _)| rounded(money)),
        "saving": run.money.map(|(_, saving)| rounded(saving)),
        "drawn_kwh": rounded(run.drawn.kwh),
        "paid_money": rounded(run.drawn.money),
        "saved_money": (run.phase == Phase::Ended).then(|| rounded(run.saved_money)),
        "currency": run.currency,
    })
}

/// The period that is under way or starts next, of all these runs.
pub fn next_run<'a>(runs: impl Iterator<Item = &'a RunReport>) -> Option<Value> {
    let (first, run) = runs.filter_map(|run| Some((run.periods.first()?, run))).min_by_key(|(first, _)| first.start)?;
    let mut next = period(first, run);
    (next["load"], next["name"]) = (json!(run.load), json!(run.name));
    Some(next)
}

pub fn day_plan(day: &DayReport) -> Value {
    let slots = day.slots.iter().map(|slot| {
        json!({
            "start": day.zone.show(slot.start), "end": day.zone.show(slot.end),
            "price": slot.price.map(|price| (price * 1e6).round() / 1e6), "estimated": !slot.is_price_known,
            "export_price": (slot.export_price * 1e6).round() / 1e6,
            "solar_watts": slot.solar, "base_watts": slot.base, "battery_watts": slot.battery,
            "battery_mode": slot.battery_mode, "grid_watts": slot.grid, "loads": slot.loads,
        })
    });
    json!({"money": day.money().map(rounded), "currency": day.currency, "slots": slots.collect::<Vec<_>>()})
}
