use super::{Battery, Day, checked, heater, hourly, is_met, rounded, times};

/// A home with these net watts and a battery of 5 kWh, of which one is its reserve.
fn home(prices: &[f64], net_watts: &[f64], stored_kwh: f64) -> Day {
    let mut day = hourly(prices, &[]);
    for (slot, net) in day.slots.iter_mut().zip(net_watts) {
        (slot.base_watts, slot.solar_watts) = (net.max(0.0), (-net).max(0.0));
    }
    let battery = Battery { kwh: 5.0, watts: 2500.0, efficiency: 0.8, stored_kwh, reserve_kwh: 1.0, final_kwh: 1.0 };
    Day { battery: Some(battery), ..day }
}

fn watts(day: &Day) -> Vec<f64> {
    checked(day).battery_watts.into_iter().map(rounded).collect()
}

#[test]
fn flat_prices_give_plain_self_use() {
    let day = home(&[0.3; 7], &[1000.0, 1000.0, -3000.0, -3000.0, -3000.0, 3000.0, 1000.0], 2.5);
    assert_eq!(watts(&day), [1000.0, 500.0, -2500.0, -2500.0, 0.0, 2500.0, 1000.0]);
}

#[test]
fn a_battery_without_losses_is_not_charged_from_the_grid_for_nothing() {
    let mut day = home(&[0.3; 3], &[1000.0; 3], 2.5);
    day.battery.as_mut().unwrap().efficiency = 1.0;
    assert_eq!(watts(&day), [1000.0, 500.0, 0.0]);
}

#[test]
fn it_is_kept_for_the_dear_hours() {
    assert_eq!(watts(&home(&[0.3, 0.35, 0.3], &[1000.0; 3], 2.5)), [500.0, 1000.0, 0.0]);
}

#[test]
fn it_charges_from_the_grid_late_and_only_what_pays() {
    let mut day = home(&[0.1, 0.1, 0.5, 0.12], &[1000.0; 4], 1.0);
    assert_eq!(watts(&day), [0.0, -1250.0, 1000.0, 0.0]);
    day.slots[1].limit_watts = 2000.0;
    assert_eq!(watts(&day), [-250.0, -1000.0, 1000.0, 0.0]);
    day.slots.iter_mut().for_each(|slot| slot.may_charge = false);
    assert_eq!(watts(&day), [0.0; 4]);
}

#[test]
fn it_never_discharges_into_export() {
    let mut day = home(&[0.1, 0.1], &[-500.0, 200.0], 5.0);
    day.slots.iter_mut().for_each(|slot| slot.export_price = 0.9);
    assert_eq!(watts(&day), [0.0, 200.0]);
}

#[test]
fn below_its_reserve_it_waits_until_it_is_above() {
    assert_eq!(watts(&home(&[0.3; 4], &[1000.0, -500.0, 1000.0, 1000.0], 0.2)), [0.0, -500.0, 0.0, 0.0]);
    assert_eq!(watts(&home(&[0.3; 3], &[1000.0, -2000.0, 1000.0], 0.2)), [0.0, -2000.0, 800.0]);
    assert_eq!(watts(&home(&[0.1, 0.9], &[0.0, 1000.0], 0.2)), [-2250.0, 1000.0]);
}

#[test]
fn a_run_goes_where_the_battery_can_feed_it() {
    // Surplus is lost unless the full battery is emptied first.
    let day = Day { runs: vec![heater(1.0)], ..home(&[0.5, 0.3, 0.2], &[0.0, -1900.0, 2500.0], 5.0) };
    assert_eq!(times(&day), [[(0.0, 1.0)]]);
    assert_eq!(rounded(checked(&day).money), 0.0);
}

#[test]
fn only_a_day_without_parts_relies_on_it_to_keep_the_limit() {
    let mut day = Day { runs: vec![heater(1.0)], ..home(&[0.3], &[0.0], 5.0) };
    day.slots[0].limit_watts = 1000.0;
    assert_eq!(checked(&day).runs, [[]]);
    day.uses_parts = false;
    assert!(is_met(&day, &checked(&day)));
}
