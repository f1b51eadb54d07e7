//! Small days to build cases from, and the rules that every schedule keeps.

mod battery;
mod generated;
mod one_run;
mod several_runs;

use super::problem::watt_hours;
use super::{Battery, Day, Run, Schedule, Slot, Use, schedule};

const CLOSE: f64 = 1e-6;

fn slot(hours: f64, price: f64) -> Slot {
    let limit_watts = f64::INFINITY;
    Slot { hours, price, export_price: 0.0, base_watts: 0.0, solar_watts: 0.0, limit_watts, may_charge: true }
}

/// A live day with a slot of an hour for each price.
fn hourly(prices: &[f64], runs: &[Run]) -> Day {
    let slots = prices.iter().map(|&price| slot(1.0, price)).collect();
    let runs = runs.iter().enumerate().map(|(load, run)| Run { load, ..run.clone() }).collect();
    Day { slots, runs, battery: None, uses_parts: true }
}

/// A load of 2 kW that may run at any time.
fn heater(hours: f64) -> Run {
    Run {
        load: 0,
        window: 0..usize::MAX,
        closed: Vec::new(),
        kwh: 2.0 * hours,
        watts: 2000.0,
        min_watts: 2000.0,
        step_watts: 0.0,
        min_on: 0.0,
        min_off: 0.0,
        is_on: false,
    }
}

fn charger(kwh: f64) -> Run {
    Run { kwh, watts: 7000.0, min_watts: 1400.0, ..heater(0.0) }
}

fn rounded(number: f64) -> f64 {
    (number * 1e5).round() / 1e5
}

/// The start, the end and the watts of each use, in hours since the day's start.
fn spans(day: &Day, uses: &[Use]) -> Vec<(f64, f64, f64)> {
    let mut starts = vec![0.0];
    day.slots.iter().for_each(|slot| starts.push(starts[starts.len() - 1] + slot.hours));
    uses.iter().map(|used| (starts[used.slot] + used.from, starts[used.slot] + used.to, used.watts)).collect()
}

fn stretches(day: &Day, uses: &[Use]) -> Vec<(f64, f64)> {
    let spans = spans(day, uses);
    spans.chunk_by(|a, b| b.0 - a.1 < CLOSE).map(|joined| (joined[0].0, joined[joined.len() - 1].1)).collect()
}

/// When each run is on.
fn times(day: &Day) -> Vec<Vec<(f64, f64)>> {
    let round = |(from, to)| (rounded(from), rounded(to));
    checked(day).runs.iter().map(|uses| stretches(day, uses).into_iter().map(round).collect()).collect()
}

fn is_met(day: &Day, plan: &Schedule) -> bool {
    day.runs.iter().zip(&plan.runs).all(|(run, uses)| (watt_hours(uses) / 1000.0 - run.kwh).abs() < CLOSE)
}

fn keeps_times(day: &Day, run: &Run, uses: &[Use]) -> bool {
    let opens: f64 = day.slots.iter().take(run.window.start).map(|slot| slot.hours).sum();
    let mut all = stretches(day, uses);
    if run.is_on && all.first().is_none_or(|first| first.0 > opens + CLOSE) {
        all.insert(0, (opens, opens));
    }
    let is_long = |&(from, to): &(f64, f64)| to - from > run.min_on - CLOSE;
    all.len() <= 1
        || all[usize::from(run.is_on)..].iter().all(is_long)
            && all.windows(2).all(|pair| pair[1].0 - pair[0].1 > run.min_off - CLOSE)
}

/// The day's schedule, which has kept every rule that holds even when a run doesn't fit.
fn checked(day: &Day) -> Schedule {
    let plan = schedule(day);
    let mut by_slot: Vec<Vec<(usize, Use)>> = vec![Vec::new(); day.slots.len()];
    for (index, (run, uses)) in day.runs.iter().zip(&plan.runs).enumerate() {
        assert!(watt_hours(uses) / 1000.0 < run.kwh + CLOSE, "run {index} gets too much");
        assert!(spans(day, uses).windows(2).all(|pair| pair[0].1 < pair[1].0 + CLOSE), "run {index} is out of order");
        assert!(day.uses_parts || keeps_times(day, run, uses), "run {index} breaks its times");
        for used in uses {
            let hours = day.slots[used.slot].hours;
            assert!(run.window.contains(&used.slot) && !run.closed.contains(&used.slot), "{used:?} is closed");
            assert!(0.0 <= used.from && used.from < used.to && used.to <= hours, "{used:?} leaves its slot");
            assert!(day.uses_parts || used.hours() == hours, "{used:?} is a part");
            assert!((run.min_watts - CLOSE..run.watts + CLOSE).contains(&used.watts), "{used:?} has other watts");
            let shares = |&(other, _): &(usize, Use)| other != index && day.runs[other].load == run.load;
            assert!(!by_slot[used.slot].iter().any(shares), "{used:?} shares its load");
            by_slot[used.slot].push((index, *used));
        }
    }
    for ((slot, uses), &battery) in day.slots.iter().zip(&by_slot).zip(&plan.battery_watts) {
        let support = if day.uses_parts { 0.0 } else { battery };
        for (_, used) in uses {
            let at_once = uses.iter().filter(|(_, other)| (other.from..other.to).contains(&(used.from + CLOSE)));
            let watts = slot.net_watts() + at_once.map(|(_, other)| other.watts).sum::<f64>() - support;
            assert!(watts < slot.limit_watts + 1e-3, "{used:?} passes the limit");
        }
        if uses.iter().all(|(_, used)| used.hours() == slot.hours) {
            let grid = slot.net_watts() + uses.iter().map(|(_, used)| used.watts).sum::<f64>() - battery;
            assert!(battery < 1e-3 || grid > -1e-3, "the battery exports");
            let most = if slot.may_charge { slot.limit_watts } else { 0.0 };
            assert!(battery > -1e-3 || grid < most + 1e-3, "the battery takes too much from the grid");
        }
    }
    if let Some(battery) = &day.battery {
        check_levels(day, battery, &plan);
    }
    plan
}

fn check_levels(day: &Day, battery: &Battery, plan: &Schedule) {
    // A slot's average hides the loss of charging in one part of it and discharging in another.
    let is_exact = !day.uses_parts || day.runs.is_empty();
    let mut kwh = battery.stored_kwh;
    for (slot, &watts) in day.slots.iter().zip(&plan.battery_watts) {
        kwh -= watts * slot.hours / 1000.0 * if watts < 0.0 { battery.efficiency } else { 1.0 };
        assert!(watts.abs() < battery.watts + 1e-3, "the battery passes its watts");
        assert!(watts < 1e-3 || kwh > battery.reserve_kwh - CLOSE, "the battery falls below its reserve");
        assert!(!is_exact || kwh < battery.kwh + CLOSE, "the battery overflows");
    }
    assert!(kwh > battery.final_kwh.min(battery.stored_kwh) - CLOSE, "the battery ends too low");
}
