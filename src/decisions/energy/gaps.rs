//! What the day plan still lacks in a home, for the checklist.

use super::ledger::Ledger;
use super::run_load::RunLoad;
use super::situation::Situation;
use super::tariff::Tariff;
use crate::base::home::{Entity, Kind};

/// One thing that is missing or can't be used. The texts name the entities or the setting concerned.
#[derive(Clone, Debug, PartialEq)]
pub enum Gap {
    NoPrices,
    /// The feed has the present price, or past ones, and no coming ones.
    NoComingPrices,
    /// A feed can't be read, for this reason.
    Feed(String),
    /// The home has panels and no forecast.
    NoForecast,
    BatteryLevel,
    BatteryCapacity,
    BatteryPower,
    BatteryModes,
    /// The battery's select has no such option, or the home no such script.
    UnknownMode(String),
    UnknownWatts(String),
    NoPauseSwitch(String),
    NoCar(String),
}

fn battery_gaps(at: &Situation) -> Vec<Gap> {
    let rules = &at.rules.battery;
    if rules.named().chain(rules.level_sensor(at.home)).next().is_none()
        && rules.modes.is_none()
        && at.survey.batteries.is_empty()
    {
        return Vec::new();
    }
    let gaps = [
        rules.level(at.home).is_none().then_some(Gap::BatteryLevel),
        rules.capacity(at.home).is_none().then_some(Gap::BatteryCapacity),
        at.survey.batteries.is_empty().then_some(Gap::BatteryPower),
        rules.modes.is_none().then_some(Gap::BatteryModes),
        rules.unknown_mode(at.home).map(|name| Gap::UnknownMode(name.into())),
    ];
    gaps.into_iter().flatten().collect()
}

fn load_gaps(ledger: &Ledger, at: &Situation) -> Vec<Gap> {
    let planned = at.survey.loads.iter().filter_map(|id| at.home.get(id));
    let planned: Vec<_> =
        planned.filter(|load| !matches!(load.kind, Kind::Light | Kind::Fan) && at.rules.may_plan(load)).collect();
    let names = |lacks: &dyn Fn(&Entity) -> bool| {
        let names: Vec<_> =
            planned.iter().filter(|load| lacks(load)).map(|load| load.state.name.as_str()).take(5).collect();
        (!names.is_empty()).then(|| names.join(", "))
    };
    let is_charger = |load: &Entity| load.kind == Kind::Number && load.state.unit.as_deref() == Some("A");
    let never_stops = |load: &Entity| load.state.abilities.range.is_some_and(|range| range.min > 0.0);
    let lacks_car = |load: &Entity| {
        let rules = at.rules.of(&load.id);
        rules.connected.is_none() || rules.level.is_none() || rules.kwh.is_none()
    };
    let gaps = [
        names(&|load| RunLoad::new(load, ledger, at).draw.is_guess).map(Gap::UnknownWatts),
        names(&|load| load.kind == Kind::Number && never_stops(load) && at.rules.of(&load.id).pause_switch.is_none())
            .map(Gap::NoPauseSwitch),
        names(&|load| is_charger(load) && lacks_car(load)).map(Gap::NoCar),
    ];
    gaps.into_iter().flatten().collect()
}

pub fn gaps(ledger: &Ledger, at: &Situation) -> Vec<Gap> {
    let feeds = at.feeds;
    let faults = [&feeds.price, &feeds.export_price, &feeds.solar].into_iter().flat_map(|feed| feed.fault.clone());
    let is_unpriced = feeds.price.fault.is_none() && !feeds.price.is_fixed && Tariff::import(at).end().is_none();
    let lacks = [
        is_unpriced.then_some(if feeds.price.sources.is_empty() { Gap::NoPrices } else { Gap::NoComingPrices }),
        (feeds.solar.sources.is_empty() && !at.home.layout.solar.is_empty()).then_some(Gap::NoForecast),
    ];
    faults
        .map(Gap::Feed)
        .chain(lacks.into_iter().flatten())
        .chain(battery_gaps(at))
        .chain(load_gaps(ledger, at))
        .collect()
}
