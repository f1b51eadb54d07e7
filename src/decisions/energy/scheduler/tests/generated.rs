//! Properties of seeded days.

use fastrand::Rng;

use super::{Battery, Day, Run, Slot, Use, checked, heater, hourly, is_met, keeps_times, schedule, slot};

fn pick<T: Copy>(random: &mut Rng, values: &[T]) -> T {
    values[random.usize(..values.len())]
}

fn live_day(random: &mut Rng, slots: usize, runs: usize) -> Day {
    let slot = |_| Slot {
        hours: pick(random, &[4.0 / 3600.0, 0.1, 0.25, 0.25, 0.25, 1.0, 3.0]),
        price: f64::from(random.i32(-2..12)) * 0.03,
        export_price: pick(random, &[0.0, 0.08, -0.02]),
        base_watts: random.f64() * 900.0,
        solar_watts: pick(random, &[0.0, 0.0, 5000.0]) * random.f64(),
        limit_watts: pick(random, &[f64::INFINITY, 9000.0, 5000.0, 5000.0, 300.0]),
        may_charge: random.bool(),
    };
    let all: Vec<Slot> = (0..slots).map(slot).collect();
    let run = |index: usize| {
        let (start, watts) = (random.usize(..=slots / 2), pick(random, &[800.0, 2000.0, 7000.0]));
        Run {
            load: random.usize(index.saturating_sub(1)..=index),
            window: start..random.usize(start..=slots),
            closed: (0..slots).filter(|_| random.u8(..12) == 0).collect(),
            kwh: watts / 1000.0 * pick(random, &[0.0, 1.0, 3.0, 6.0]) * random.f64(),
            watts,
            min_watts: watts * pick(random, &[1.0, 1.0, 0.2, 0.0]),
            step_watts: pick(random, &[0.0, 230.0]),
            min_on: pick(random, &[0.0, 0.08, 0.7, f64::INFINITY]),
            min_off: pick(random, &[0.0, 0.08, 0.6]),
            is_on: random.u8(..4) == 0,
        }
    };
    let runs = (0..runs).map(run).collect();
    let stored_kwh = 10.0 * random.f64();
    let battery = Battery { kwh: 10.0, watts: 4000.0, efficiency: 0.9, stored_kwh, reserve_kwh: 2.0, final_kwh: 2.0 };
    Day { slots: all, runs, battery: random.bool().then_some(battery), uses_parts: true }
}

#[test]
fn plans_keep_all_rules_and_are_the_same_each_time() {
    for seed in 0..150 {
        let mut day = live_day(&mut Rng::with_seed(seed), 24, seed as usize % 5);
        assert_eq!(checked(&day), schedule(&day), "seed {seed}");
        day.runs.truncate(1);
        checked(&Day { uses_parts: false, ..day });
    }
}

#[test]
fn a_run_keeps_its_times_whenever_some_whole_slots_can() {
    for seed in 0..1500 {
        let random = &mut Rng::with_seed(seed);
        let mut day = Day { battery: None, ..live_day(random, 12, 1) };
        let run = Run { window: 0..12, ..day.runs[0].clone() };
        let whole = |(index, slot): (usize, &Slot)| {
            let watts = run.most_watts(slot.limit_watts - slot.net_watts());
            let is_used = watts > 0.0 && !run.closed.contains(&index) && random.u8(..5) > 0;
            is_used.then_some(Use { slot: index, from: 0.0, to: slot.hours, watts })
        };
        let known: Vec<Use> = day.slots.iter().enumerate().filter_map(whole).collect();
        day.runs[0] = Run { kwh: known.iter().map(Use::watt_hours).sum::<f64>() / 1000.0, ..run };
        let plan = checked(&day);
        assert!(is_met(&day, &plan), "seed {seed}");
        let keeps = |uses| keeps_times(&day, &day.runs[0], uses);
        assert!(keeps(&plan.runs[0]) || !keeps(&known), "seed {seed}");
    }
}

#[test]
fn runs_that_fill_every_moment_all_fit() {
    for seed in 0..100 {
        let random = &mut Rng::with_seed(seed);
        let (mut runs, mut start) = (Vec::new(), 0.0_f64);
        while start < 8.0 {
            let end = (start + 0.2 + 2.0 * random.f64()).min(8.0);
            let window = random.usize(..=start as usize)..random.usize(end.ceil() as usize..=8);
            runs.push(Run { window, ..heater(end - start) });
            start = end;
        }
        random.shuffle(&mut runs);
        let mut day = hourly(&[(); 8].map(|()| random.f64()), &runs);
        day.slots.iter_mut().for_each(|slot| slot.limit_watts = 3000.0);
        assert!(is_met(&day, &checked(&day)), "seed {seed}");
    }
}

/// The least cost over every choice of whole slots for the `runs`, on top of `net_watts`.
fn brute_force(day: &Day, runs: &[Run], net_watts: &[f64]) -> f64 {
    let Some((run, rest)) = runs.split_first() else {
        return day.slots.iter().zip(net_watts).map(|(slot, &net)| slot.money(net)).sum();
    };
    let choices =
        (0..1_u32 << day.slots.len()).filter(|set| f64::from(set.count_ones()) * run.watts == run.kwh * 1000.0);
    let costs = choices.filter_map(|set| {
        let slots = (0..day.slots.len()).filter(|slot| set >> slot & 1 == 1);
        let uses: Vec<Use> = slots.map(|slot| Use { slot, from: 0.0, to: 1.0, watts: run.watts }).collect();
        let mut net_watts = net_watts.to_vec();
        uses.iter().for_each(|used| net_watts[used.slot] += used.watts);
        let fits = uses.iter().all(|used| net_watts[used.slot] <= day.slots[used.slot].limit_watts);
        (fits && keeps_times(day, run, &uses)).then(|| brute_force(day, rest, &net_watts))
    });
    costs.fold(f64::INFINITY, f64::min)
}

fn small_day(random: &mut Rng, slots: usize, runs: usize) -> Day {
    let slot = |_| Slot {
        solar_watts: pick(random, &[0.0, 0.0, 1500.0]),
        limit_watts: 3500.0,
        ..slot(1.0, random.f64() * 0.4)
    };
    let slots: Vec<Slot> = (0..slots).map(slot).collect();
    let run = |load| {
        let (hours, watts) = (random.u8(1..=slots.len() as u8 / 2), pick(random, &[1000.0, 2000.0, 3000.0]));
        let (min_on, min_off) = (pick(random, &[0.0, 2.0, 3.0, f64::INFINITY]), pick(random, &[0.0, 2.0]));
        Run { load, kwh: f64::from(hours) * watts / 1000.0, watts, min_watts: watts, min_on, min_off, ..heater(0.0) }
    };
    Day { runs: (0..runs).map(run).collect(), slots, battery: None, uses_parts: false }
}

/// How much more the plan costs than the optimum.
fn excess(day: &Day) -> f64 {
    let best = brute_force(day, &day.runs, &day.slots.iter().map(Slot::net_watts).collect::<Vec<_>>());
    let plan = checked(day);
    assert_eq!(is_met(day, &plan), best.is_finite());
    if best.is_finite() { plan.money - best } else { 0.0 }
}

#[test]
fn one_run_costs_the_brute_force_optimum() {
    for seed in 0..100 {
        assert!(excess(&small_day(&mut Rng::with_seed(seed), 11, 1)).abs() < 1e-9, "seed {seed}");
    }
}

#[test]
fn two_runs_nearly_always_cost_the_brute_force_optimum() {
    let excesses: Vec<f64> = (0..100).map(|seed| excess(&small_day(&mut Rng::with_seed(seed), 7, 2))).collect();
    assert!(excesses.iter().all(|&excess| excess > -1e-9));
    assert!(excesses.iter().filter(|&&excess| excess > 1e-9).count() <= 2, "{excesses:?}");
}

#[test]
fn the_battery_costs_the_optimum_over_whole_kwh() {
    for seed in 0..100 {
        let random = &mut Rng::with_seed(seed);
        let mut day = small_day(random, 12, 0);
        for slot in &mut day.slots {
            (slot.base_watts, slot.solar_watts) = (f64::from(random.u8(..3)) * 1e3, pick(random, &[0.0, 3e3]));
            (slot.limit_watts, slot.export_price) = (3000.0, slot.price * random.f64());
        }
        let battery =
            Battery { kwh: 5.0, watts: 2e3, efficiency: 1.0, stored_kwh: 3.0, reserve_kwh: 1.0, final_kwh: 3.0 };
        day.battery = Some(battery);
        let mut costs = [0, 1, 2, 3, 4, 5].map(|kwh| if kwh == 3 { 0.0 } else { f64::INFINITY });
        for slot in &day.slots {
            costs = std::array::from_fn(|after| {
                let from = (1..=5).filter(|&before| after >= 1 && after.abs_diff(before) <= 2).filter_map(|before| {
                    let grid = slot.net_watts() + (after as f64 - before as f64) * 1000.0;
                    (grid <= slot.limit_watts && (after >= before || grid >= 0.0))
                        .then(|| costs[before] + slot.money(grid))
                });
                from.fold(f64::INFINITY, f64::min)
            });
        }
        let best = costs[3..].iter().copied().fold(f64::INFINITY, f64::min);
        assert!((checked(&day).money - best).abs() < 1e-9, "seed {seed}");
    }
}

#[test]
fn absurd_numbers_still_give_a_schedule() {
    for seed in 0..400 {
        let random = &mut Rng::with_seed(seed);
        let mut day = Day { uses_parts: seed % 4 > 0, ..live_day(random, 6, 2) };
        let mut numbers = Vec::new();
        for Slot { hours, price, export_price, base_watts, solar_watts, limit_watts, .. } in &mut day.slots {
            numbers.extend([hours, price, export_price, base_watts, solar_watts, limit_watts]);
        }
        for Run { kwh, watts, min_watts, step_watts, min_on, min_off, .. } in &mut day.runs {
            numbers.extend([kwh, watts, min_watts, step_watts, min_on, min_off]);
        }
        if let Some(Battery { kwh, watts, efficiency, stored_kwh, reserve_kwh, final_kwh }) = &mut day.battery {
            numbers.extend([kwh, watts, efficiency, stored_kwh, reserve_kwh, final_kwh]);
        }
        for _ in 0..8 {
            let index = random.usize(..numbers.len());
            *numbers[index] = pick(random, &[0.0, -1.0, 1e-300, 1e-9, 1e18, f64::MAX, f64::MIN]);
        }
        let plan = schedule(&day);
        assert_eq!((plan.runs.len(), plan.battery_watts.len()), (2, 6), "seed {seed}");
    }
}
