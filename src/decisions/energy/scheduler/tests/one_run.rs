use super::{Day, Run, charger, checked, heater, hourly, rounded, slot, spans, times};

fn uses(day: &Day) -> Vec<(f64, f64, f64)> {
    let spans = spans(day, &checked(day).runs[0]);
    spans.into_iter().map(|(from, to, watts)| (rounded(from), rounded(to), rounded(watts))).collect()
}

fn on(prices: &[f64], run: Run) -> Vec<(f64, f64)> {
    times(&hourly(prices, &[run])).remove(0)
}

#[test]
fn the_cheapest_slots_fill_first_and_the_rest_is_a_part() {
    let day = hourly(&[0.3, 0.1, 0.4, 0.2, 0.5], &[heater(1.5)]);
    assert_eq!(times(&day), [[(1.0, 2.0), (3.0, 3.5)]]);
    assert_eq!(rounded(checked(&day).money), 0.4);
}

#[test]
fn negative_prices_give_no_more_than_the_need() {
    assert_eq!(uses(&hourly(&[-0.1, -0.3, -0.2], &[charger(10.5)])), [(1.0, 2.0, 7000.0), (2.0, 2.5, 7000.0)]);
}

#[test]
fn of_equal_prices_the_earliest_wins_whatever_the_slots_length() {
    for run in [heater(1.0), Run { min_on: f64::INFINITY, ..heater(1.0) }, charger(7.0)] {
        let mut day = hourly(&[], &[run]);
        day.slots = [4.0 / 3600.0, 0.25, 1.0 / 3.0, 7.0, 0.1, 24.0].map(|hours| slot(hours, 0.2873)).into();
        day.slots.iter_mut().zip(1..).for_each(|(slot, number)| slot.base_watts = 137.1 * f64::from(number));
        assert_eq!(times(&day), [[(0.0, 1.0)]]);
    }
}

#[test]
fn surplus_costs_the_export_price_and_a_charger_takes_just_that() {
    let mut day = hourly(&[0.2, 0.3, 0.3], &[charger(6.0)]);
    (day.slots[1].solar_watts, day.slots[2].solar_watts) = (3000.0, 2300.0);
    day.slots.iter_mut().for_each(|slot| slot.export_price = 0.08);
    assert_eq!(uses(&day), [(0.9, 1.0, 7000.0), (1.0, 2.0, 3000.0), (2.0, 3.0, 2300.0)]);
    day.runs[0].kwh = 1.5;
    assert_eq!(uses(&day), [(1.0, 1.5, 3000.0)]);
}

#[test]
fn surplus_is_exported_where_that_pays_more_than_import_costs() {
    let mut day = hourly(&[0.1, 0.15], &[heater(1.0)]);
    (day.slots[0].solar_watts, day.slots[0].export_price) = (3000.0, 0.2);
    assert_eq!(times(&day), [[(1.0, 2.0)]]);
}

#[test]
fn a_part_joins_the_next_slot_unless_it_follows_on() {
    assert_eq!(on(&[0.2, 0.1, 0.5], heater(1.25)), [(0.75, 2.0)]);
    assert_eq!(on(&[0.2, 0.1, 0.5], Run { is_on: true, ..heater(1.25) }), [(0.0, 0.25), (1.0, 2.0)]);
    assert_eq!(on(&[0.1, 0.2, 0.1], heater(2.25)), [(0.0, 1.25), (2.0, 3.0)]);
}

#[test]
fn an_unbroken_run_takes_the_cheapest_stretch_even_from_mid_slot() {
    let unbroken = |hours| Run { min_on: f64::INFINITY, ..heater(hours) };
    assert_eq!(on(&[0.0, 0.9, 0.2, 0.1, 0.3], unbroken(1.5)), [(2.5, 4.0)]);
    assert_eq!(on(&[0.5, 0.1, 0.1, 0.5, 0.1, 0.1], unbroken(1.5)), [(1.0, 2.5)]);
    assert_eq!(on(&[0.1, 0.1, 0.3, 0.3], Run { closed: vec![1], ..unbroken(1.5) }), [(2.0, 3.5)]);
}

#[test]
fn an_unbroken_run_that_is_on_goes_on() {
    assert_eq!(on(&[0.3, 0.1], Run { min_on: f64::INFINITY, is_on: true, ..heater(0.5) }), [(0.0, 0.5)]);
}

#[test]
fn an_unbroken_charger_turns_down_in_a_dear_slot() {
    let day = hourly(&[0.1, 0.9, 0.1], &[Run { min_on: f64::INFINITY, ..charger(14.0) }]);
    assert_eq!(uses(&day), [(0.0, 1.0, 7000.0), (1.0, 2.0, 1400.0), (2.0, 2.8, 7000.0)]);
}

#[test]
fn a_short_stretch_is_lengthened_at_another_ones_expense() {
    assert_eq!(on(&[0.1, 0.9, 0.2, 0.9], Run { min_on: 0.4, ..heater(1.1) }), [(0.0, 0.7), (2.0, 2.4)]);
}

#[test]
fn a_pause_keeps_min_off() {
    let prices = [0.1, 0.9, 0.1, 0.2, 0.9];
    assert_eq!(on(&prices, Run { min_off: 1.0, ..heater(2.0) }), [(0.0, 1.0), (2.0, 3.0)]);
    assert_eq!(on(&prices, Run { min_off: 2.0, ..heater(2.0) }), [(2.0, 4.0)]);
    assert_eq!(on(&[0.9, 0.1, 0.2], Run { min_off: 2.0, is_on: true, ..heater(1.0) }), [(2.0, 3.0)]);
}

#[test]
fn the_deadline_comes_before_the_times() {
    let run = Run { closed: vec![1], min_on: f64::INFINITY, ..heater(1.5) };
    assert_eq!(on(&[0.3, 0.1, 0.1], run), [(0.0, 1.0), (2.0, 2.5)]);
    let run = Run { closed: vec![1], min_off: 1.5, ..heater(1.5) };
    assert_eq!(on(&[0.1, 0.1, 0.3], run), [(0.0, 1.0), (2.5, 3.0)]);
}

#[test]
fn a_run_that_does_not_fit_gets_every_open_slot() {
    assert_eq!(
        on(&[0.3, 0.1, 0.2, 0.1], Run { window: 0..3, closed: vec![1], ..heater(5.0) }),
        [(0.0, 1.0), (2.0, 3.0)]
    );
}

#[test]
fn no_need_no_window_and_no_slots_give_no_uses() {
    assert_eq!(on(&[-0.1], heater(0.0)), []);
    assert_eq!(on(&[0.1], Run { window: 1..1, ..heater(1.0) }), []);
    assert_eq!(on(&[], heater(1.0)), []);
}

#[test]
fn a_limit_leaves_whole_steps_and_one_below_the_base_leaves_nothing() {
    let mut day = hourly(&[0.1, 0.1, 0.2], &[Run { step_watts: 230.0, ..charger(5.82) }]);
    day.slots.iter_mut().for_each(|slot| slot.base_watts = 500.0);
    (day.slots[0].limit_watts, day.slots[1].limit_watts) = (300.0, 3000.0);
    assert_eq!(uses(&day), [(1.0, 2.0, 2320.0), (2.0, 2.5, 7000.0)]);
}

#[test]
fn planning_again_a_moment_later_continues_the_plan() {
    for (min_on, later) in [(0.0, [(0.0, 0.75), (1.75, 3.25)].as_slice()), (f64::INFINITY, &[(0.0, 2.25)])] {
        let mut day = hourly(&[0.1, 0.3, 0.1, 0.2, 0.6], &[Run { min_on, ..heater(2.5) }]);
        let rest: Vec<_> = times(&day)[0].iter().map(|(from, to)| ((from - 0.25).max(0.0), to - 0.25)).collect();
        assert_eq!(rest, later);
        day.slots[0].hours = 0.75;
        day.runs[0] = Run { min_on, is_on: true, ..heater(2.25) };
        assert_eq!(times(&day), [later]);
    }
}
