//! Turns a list in one of the table's shapes into periods.

use std::time::Duration;

use serde_json::{Map, Value};

use super::fault::{Fault, MOST_ROWS};
use super::table::{Quantity, Shape, TABLE};
use super::units::PriceUnit;
use crate::base::home::decimal;
use crate::base::series::{Period, hours};
use crate::base::units::{Time, minutes, seconds};
use crate::base::zone::Zone;

/// The longest period that any market or forecast has. It is also the length of a lone row with no end.
const USUAL_LONGEST: Duration = minutes(60);

pub type Periods = Result<Vec<Period>, Fault>;

struct Entry {
    start: Time,
    end: Option<Time>,
    /// A row without one still ends the row before it.
    value: Option<f64>,
}

/// Looks a key up in any letter case.
pub fn field<'a>(object: &'a Map<String, Value>, key: &str) -> Option<&'a Value> {
    object.get(key).or_else(|| object.iter().find(|(own, _)| own.eq_ignore_ascii_case(key)).map(|(_, value)| value))
}

pub fn descend<'a>(value: &'a Value, path: &[String]) -> Option<&'a Value> {
    path.iter().try_fold(value, |value, key| if value.is_null() { Some(value) } else { field(value.as_object()?, key) })
}

fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| decimal(value.as_str()?))
}

/// A time without an offset is the home's.
pub fn time(text: &str, zone: &Zone) -> Option<Time> {
    Time::parse(text.trim()).or_else(|| zone.moment(text.trim().parse().ok()?))
}

/// A late start leaves a period a second short of whole minutes.
pub fn punctual(start: Time, end: Time) -> Time {
    if end.since(start).as_secs().is_multiple_of(60) { start } else { start - seconds(1) }
}

fn length(list: &Value) -> usize {
    list.as_array().map(Vec::len).or_else(|| list.as_object().map(Map::len)).unwrap_or(0)
}

/// Each row that has the shape's keys, as its start, its end and its number.
fn cells<'a>(shape: &Shape, list: &'a Value) -> Vec<(Option<&'a str>, Option<&'a str>, &'a Value)> {
    let Some(start) = &shape.start else {
        return list
            .as_object()
            .into_iter()
            .flatten()
            .map(|(time, value)| (Some(time.as_str()), None, value))
            .collect();
    };
    let read = |row: &'a Value| {
        let keys = row.as_object()?;
        let end = shape.end.as_ref().and_then(|end| field(keys, end)?.as_str());
        Some((field(keys, start)?.as_str(), end, descend(row, &shape.value)?))
    };
    list.as_array().into_iter().flatten().filter_map(read).collect()
}

/// Gives each row an end. A long step between short ones is a gap, such as a night that is left out.
fn with_ends(entries: &[Entry]) -> impl Iterator<Item = Period> {
    let step = |index: usize| Some(entries.get(index + 1)?.start.since(entries[index].start));
    let mut before = None;
    entries.iter().enumerate().filter_map(move |(index, entry)| {
        let usual = before.or_else(|| step(index + 1));
        let neighbours = before.or_else(|| step(index + 2)).max(step(index + 1));
        let is_gap = |own: Duration| own > USUAL_LONGEST && usual.is_some() && neighbours <= Some(USUAL_LONGEST);
        let span = || step(index).filter(|&own| !is_gap(own)).or(usual).unwrap_or(USUAL_LONGEST);
        let end = entry.end.unwrap_or_else(|| entry.start + span());
        before = Some(end.since(entry.start));
        Some(Period { start: entry.start, end, value: entry.value? })
    })
}

/// Joins lists of one shape. The values are as the rows give them.
fn join(shape: &Shape, lists: &[&Value], zone: &Zone) -> Periods {
    if lists.iter().any(|list| length(list) > MOST_ROWS) {
        return Err(Fault::TooLong);
    }
    let cells: Vec<_> = lists.iter().flat_map(|list| cells(shape, list)).collect();
    if cells.is_empty() {
        let is_empty = |list: &&Value| list.is_null() || ((list.is_array() || list.is_object()) && length(list) == 0);
        return Err(if !lists.is_empty() && lists.iter().all(is_empty) { Fault::Empty } else { Fault::NoList });
    }
    if cells.iter().all(|(_, _, value)| value.is_null()) {
        return Err(Fault::OnlyNulls);
    }
    let entry = |(start, end, value): (Option<&str>, Option<&str>, &Value)| {
        let (start, end) = (time(start?, zone)?, end.and_then(|end| time(end, zone)));
        let start = end.filter(|_| shape.starts_late).map_or(start, |end| punctual(start, end));
        end.is_none_or(|end| start < end).then(|| Entry { start, end, value: number(value) })
    };
    let mut entries: Vec<_> = cells.into_iter().filter_map(entry).collect();
    entries.sort_by_key(|entry| (entry.start, entry.value.is_none()));
    entries.dedup_by_key(|entry| entry.start);
    if entries.len() > MOST_ROWS {
        return Err(Fault::TooLong);
    }
    Some(with_ends(&entries).collect::<Vec<_>>()).filter(|periods| !periods.is_empty()).ok_or(Fault::BadRows)
}

/// Reads lists of a known shape, as prices per kWh or as watts. `unit` is that of the sensor's prices.
pub fn read(quantity: Quantity, shape: &Shape, lists: &[&Value], unit: &PriceUnit, zone: &Zone) -> Periods {
    let (mut periods, unit) = (join(shape, lists, zone)?, unit.under(shape));
    for Period { start, end, value } in &mut periods {
        *value = match quantity {
            Quantity::Price => unit.per_kwh(*value),
            Quantity::Solar if shape.is_energy => *value * shape.times.unwrap_or(1.0) / hours(end.since(*start)),
            Quantity::Solar => *value * shape.times.unwrap_or(1.0),
        };
    }
    Ok(periods)
}

/// Reads the first shape that gives periods. If none does, the fault is that of the shape which came closest.
pub fn find(quantity: Quantity, attributes: &Map<String, Value>, unit: &PriceUnit, zone: &Zone) -> Periods {
    let mut closest = Fault::NoList;
    for shape in &TABLE.shapes[&quantity] {
        let lists: Vec<_> = shape.lists.iter().filter_map(|key| field(attributes, key)).collect();
        match read(quantity, shape, &lists, unit, zone) {
            Ok(periods) => return Ok(periods),
            Err(Fault::NoList) => {}
            Err(fault) if matches!(closest, Fault::NoList | Fault::Empty) => closest = fault,
            Err(_) => {}
        }
    }
    Err(closest)
}
