//! Picks, among an integration's lists, the one that goes on from an entity's present price.

use std::time::Duration;

use super::calls::Lists;
use super::lists::Periods;
use super::sources::{Registration, Sibling, Source};
use super::table::TABLE;
use crate::base::home::{EntityId, hints};
use crate::base::series::Period;
use crate::base::units::{Time, minutes};

/// How long after a period's end a sensor may still show its price.
const LAG: Duration = minutes(2);
/// How soon a list has to begin if it leaves out the present period.
const NEXT_PERIOD: Duration = minutes(60);

/// Whether the list has this price now, give or take a sensor's rounding. `None` if they can't be compared.
fn agrees(periods: &[Period], present: Option<f64>, now: Time) -> Option<bool> {
    let present = present.filter(|_| periods.iter().any(|period| period.start <= now && now < period.end))?;
    let mut recent = periods.iter().filter(|period| period.start <= now && now - LAG < period.end);
    Some(recent.any(|period| (period.value - present).abs() <= 0.00051 + 0.005 * present.abs()))
}

fn names<'a>(id: &'a EntityId, registration: &'a Registration) -> [&'a str; 2] {
    [id.object(), registration.unique_id.as_str().unwrap_or_default()]
}

/// For each sort of tariff in the table, whether the entity's names speak of it.
fn tariff(id: &EntityId, registration: &Registration) -> Vec<bool> {
    TABLE.tariffs.iter().map(|words| hints(&names(id, registration), words)).collect()
}

fn shared_start(a: &EntityId, b: &EntityId) -> usize {
    a.object().bytes().zip(b.object().bytes()).take_while(|(a, b)| a == b).count()
}

/// The sibling whose list is for the same tariff. One that contradicts the present price is never taken, unless it is
/// the `earlier` choice and no other agrees: a sensor and its list don't change at the same instant.
pub fn sibling<'a>(
    source: &Source,
    present: Option<f64>,
    candidates: &[(&'a Sibling, &[Period])],
    earlier: Option<&EntityId>,
    now: Time,
) -> Option<&'a Sibling> {
    let own_tariff = tariff(&source.id, &source.registration);
    let rank = |sibling: &Sibling, periods: &[Period]| {
        let other_tariff = tariff(&sibling.id, &sibling.registration);
        let (agrees, is_earlier) = (agrees(periods, present, now), earlier == Some(&sibling.id));
        let is_current = periods.iter().any(|period| period.end > now && period.start <= now + NEXT_PERIOD);
        let is_same_device = sibling.registration.device_id == source.registration.device_id;
        let is_same_tariff = other_tariff == own_tariff;
        // An export price may be the same as the import price, and then have no list of its own.
        let is_unmarked = !other_tariff.contains(&true);
        let fits = match agrees {
            Some(true) => is_same_tariff || is_unmarked,
            Some(false) => is_earlier,
            None => is_earlier || (present.is_some() && is_same_tariff && is_same_device && is_current),
        };
        let likeness = shared_start(&source.id, &sibling.id);
        fits.then_some((is_same_tariff, is_same_device, agrees == Some(true), is_earlier, likeness))
    };
    let ranked = candidates.iter().filter_map(|(sibling, periods)| Some((rank(sibling, periods)?, *sibling)));
    ranked.max_by_key(|(rank, _)| *rank).map(|(_, sibling)| sibling)
}

/// The list for the entity's own area or home: the one that its names speak of, else the only one that agrees.
pub fn list<'a>(source: &Source, present: Option<f64>, lists: &'a Lists, now: Time) -> Option<&'a Periods> {
    let is_in = |name: &str, own: &str| {
        let words = name.to_lowercase();
        let words: Vec<_> = words.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        hints(&[own], &[words.join(" ")])
    };
    let [id, unique_id] = names(&source.id, &source.registration);
    let rank = |name: &str, periods: &Periods| {
        let agrees = periods.as_ref().is_ok_and(|periods| agrees(periods, present, now) == Some(true));
        let is_named = is_in(name, id);
        (is_in(name, unique_id), is_named, agrees, if is_named { name.len() } else { 0 })
    };
    let ranked: Vec<_> = lists.iter().map(|(name, periods)| (rank(name, periods), periods)).collect();
    let best = ranked.iter().map(|(rank, _)| *rank).max()?;
    let mut winners = ranked.into_iter().filter(|(rank, _)| *rank == best);
    winners.next().filter(|_| winners.next().is_none()).map(|(_, periods)| periods)
}
