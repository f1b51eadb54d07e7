use super::{Day, Run, charger, checked, heater, hourly, is_met, rounded, times};

fn limited(prices: &[f64], runs: &[Run], limit_watts: f64) -> Day {
    let mut day = hourly(prices, runs);
    day.slots.iter_mut().for_each(|slot| slot.limit_watts = limit_watts);
    day
}

#[test]
fn two_loads_with_room_for_one_take_the_four_cheapest_hours() {
    let mut day = limited(&[0.5, 0.1, 0.4, 0.2, 0.6, 0.3, 0.15], &[heater(2.0), heater(2.0)], 3000.0);
    assert_eq!(rounded(checked(&day).money), 2.0 * (0.1 + 0.15 + 0.2 + 0.3));
    // Now a part of one slot goes to each.
    (day.slots[0].hours, day.slots[0].price) = (0.25, 0.0);
    assert_eq!(rounded(checked(&day).money), rounded(2.0 * (0.1 + 0.15 + 0.2 + 0.75 * 0.3)));
}

#[test]
fn parts_of_one_slot_lie_one_after_the_other() {
    let day = limited(&[0.1], &[heater(0.5), heater(0.3), heater(0.2)], 2000.0);
    assert_eq!(times(&day), [[(0.0, 0.5)], [(0.5, 0.8)], [(0.8, 1.0)]]);
}

#[test]
fn a_run_leaves_its_cheapest_slot_so_that_another_fits() {
    let runs = [Run { window: 0..2, ..heater(1.0) }, Run { window: 1..3, ..heater(2.0) }];
    assert_eq!(times(&limited(&[0.9, 0.1, 0.2], &runs, 2000.0)), [[(0.0, 1.0)], [(1.0, 3.0)]]);
}

#[test]
fn the_earlier_deadline_is_met_first() {
    let runs = [heater(2.0), Run { window: 0..2, ..heater(2.0) }];
    assert_eq!(times(&limited(&[0.1, 0.1, 0.2], &runs, 2000.0)), [[(2.0, 3.0)], [(0.0, 2.0)]]);
}

#[test]
fn runs_of_one_load_never_share_a_slot() {
    let mut day = hourly(&[0.3, 0.1, 0.2], &[heater(0.25), heater(0.5)]);
    day.runs[1].load = 0;
    assert_eq!(times(&day), [[(2.0, 2.25)], [(1.0, 1.5)]]);
}

#[test]
fn a_small_load_makes_way_for_a_charger_that_gains_more() {
    let runs = [Run { window: 0..2, ..heater(1.0) }, Run { min_watts: 6000.0, ..charger(7.0) }];
    assert_eq!(times(&limited(&[0.1, 0.2, 0.3], &runs, 7000.0)), [[(1.0, 2.0)], [(0.0, 1.0)]]);
}

#[test]
fn without_parts_a_charger_turns_down_to_get_exactly_its_need() {
    let day = Day { uses_parts: false, ..hourly(&[0.1, 0.3, 0.2], &[charger(7.4)]) };
    let plan = checked(&day);
    assert!(is_met(&day, &plan));
    assert_eq!(plan.runs[0].iter().map(|used| (used.slot, used.watts)).collect::<Vec<_>>(), [(0, 6000.0), (2, 1400.0)]);
}
