//! Makes the core's `Feeds` from what the entities and the calls have given.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::calls::{Answer, Call, Lists};
use super::fault::{Fault, KEPT_AHEAD, KEPT_BACK};
use super::lists::Periods;
use super::reading::Reading;
use super::search;
use super::sources::{Origin, Source, Sources, next_day};
use super::table::Quantity;
use super::units::Bounds;
use crate::base::feeds::{Feed, Feeds};
use crate::base::home::EntityId;
use crate::base::series::{Period, Series};
use crate::base::units::Time;

pub type Readings = BTreeMap<(Quantity, EntityId), Reading>;
/// For an entity with only the present price, the sibling that has had the coming ones.
pub type Matches = HashMap<EntityId, EntityId>;

/// One source's share of a feed.
struct Part {
    name: String,
    periods: Periods,
}

pub struct Assembly<'a> {
    pub sources: &'a Sources,
    pub readings: &'a Readings,
    pub answers: &'a [(Call, Answer)],
    pub matches: &'a mut Matches,
    /// Filled with the calls that the feeds depend on.
    pub needed: &'a mut Vec<Call>,
    pub now: Time,
}

/// The sum of several series. It has a gap only where all of them have one.
fn sum(all: &[Series]) -> Series {
    let mut edges: Vec<_> = all.iter().flat_map(Series::periods).flat_map(|own| [own.start, own.end]).collect();
    edges.sort();
    edges.dedup();
    let between = |pair: &[Time]| {
        let value = all.iter().filter_map(|series| series.at(pair[0])).map(|own| own.value).reduce(|a, b| a + b)?;
        Some(Period { start: pair[0], end: pair[1], value })
    };
    Series::new(edges.windows(2).filter_map(between).collect())
}

impl<'a> Assembly<'a> {
    pub fn feeds(&mut self) -> Feeds {
        let Sources { price, export_price, currency, .. } = self.sources;
        let mut named = price.entities().iter().filter_map(|source| self.reading(Quantity::Price, &source.id));
        let currency = named.find_map(|reading| reading.currency.clone()).unwrap_or_else(|| currency.clone());
        let bounds = Bounds::of(Quantity::Price, &currency);
        Feeds {
            price: self.prices(price, &bounds, false),
            export_price: self.prices(export_price, &bounds, true),
            solar: self.solar(),
            currency,
        }
    }

    fn reading(&self, quantity: Quantity, id: &EntityId) -> Option<&'a Reading> {
        self.readings.get(&(quantity, id.clone()))
    }

    fn entity(&self, quantity: Quantity, id: &EntityId) -> Part {
        let periods = self.reading(quantity, id).map_or(Err(Fault::Missing), |reading| reading.periods.clone());
        Part { name: id.to_string(), periods }
    }

    fn answer(&self, call: &Call) -> Option<&'a Answer> {
        self.answers.iter().find(|(own, _)| own == call).map(|(_, answer)| answer)
    }

    /// What `pick` takes from the call's last good answer, and the fault of the call if it has failed since.
    fn called(&mut self, call: Call, pick: impl FnOnce(&Lists) -> Periods) -> Vec<Part> {
        let answer = self.answer(&call);
        let picked = answer.and_then(|answer| answer.lists.as_ref()).map(pick);
        let fault = answer.and_then(|answer| answer.fault.clone()).or(picked.is_none().then_some(Fault::Unanswered));
        let parts =
            fault.map(Err).into_iter().chain(picked).map(|periods| Part { name: call.name(), periods }).collect();
        if !self.needed.contains(&call) {
            self.needed.push(call);
        }
        parts
    }

    /// An entity's list, with the next day's if that is on another entity.
    fn days(&self, id: &EntityId) -> Vec<Part> {
        let tomorrow = next_day(id).map(|next| self.entity(Quantity::Price, &next)).filter(|part| part.periods.is_ok());
        [self.entity(Quantity::Price, id)].into_iter().chain(tomorrow).collect()
    }

    /// The coming prices of an entity that has no list. Empty if its integration has none either.
    fn coming(&mut self, source: &Source, reading: &Reading) -> Vec<Part> {
        let (present, now) = (reading.present, self.now);
        if let Some(call) = Call::action(Quantity::Price, &source.registration) {
            // A custom integration may share its name with one of Core's, and only an available entity tells which.
            if reading.periods == Err(Fault::Unavailable) && self.answer(&call).is_none() {
                return Vec::new();
            }
            return self.called(call, |lists| match search::list(source, present, lists, now) {
                Some(periods) => periods.clone(),
                None => Err(if lists.is_empty() { Fault::NoList } else { Fault::NoMatch }),
            });
        }
        let listed = |id| self.reading(Quantity::Price, id)?.periods.as_deref().ok();
        let candidates: Vec<_> = source.siblings.iter().filter_map(|own| Some((own, listed(&own.id)?))).collect();
        let Some(found) = search::sibling(source, present, &candidates, self.matches.get(&source.id), now) else {
            return Vec::new();
        };
        self.matches.insert(source.id.clone(), found.id.clone());
        let mut parts = self.days(&found.id);
        if let (Some(own), Ok(periods)) = (reading.present_period, &mut parts[0].periods)
            && periods.first().is_some_and(|first| own.start < first.start)
        {
            periods.insert(0, Period { end: own.end.min(periods[0].start), ..own });
        }
        parts
    }

    /// `may_be_flat` says that a present price with no list is no fault.
    fn prices(&mut self, origin: &Origin, bounds: &Bounds, may_be_flat: bool) -> Feed {
        if let Origin::Fixed(price, place) = origin {
            let fault = bounds.check(*price).err().map(|fault| fault.sentence(&format!("The fixed price in {place}")));
            let present = fault.is_none().then_some(*price);
            return Feed {
                sources: vec![(*place).into()],
                present,
                is_fixed: present.is_some(),
                fault,
                ..Feed::default()
            };
        }
        let (mut parts, mut present) = (Vec::new(), None);
        for source in origin.entities() {
            let (reading, mut own) = (self.reading(Quantity::Price, &source.id), self.days(&source.id));
            let shown = reading.and_then(|reading| reading.present).map(|price| bounds.check(price));
            if let Some(reading) = reading
                && let Err(fault @ (Fault::NoList | Fault::Empty | Fault::Unavailable)) = &reading.periods
            {
                let coming = self.coming(source, reading);
                match &shown {
                    Some(Err(absurd)) => own[0].periods = Err(absurd.clone()),
                    _ if *fault == Fault::Unavailable => {}
                    _ if !coming.is_empty() || (may_be_flat && shown.is_some()) => own[0].periods = Ok(Vec::new()),
                    _ => {}
                }
                own.extend(coming);
            }
            let is_absurd = own[0].periods.clone().is_ok_and(|periods| bounds.sift(periods).is_err());
            present = present.or(shown.and_then(Result::ok).filter(|_| !is_absurd));
            parts.extend(own);
        }
        let (feed, all) = self.judge(parts, bounds);
        Feed { series: Series::new(all.iter().flat_map(Series::periods).copied().collect()), present, ..feed }
    }

    fn solar(&mut self) -> Feed {
        let Sources { solar, forecast_entries, .. } = self.sources;
        let dashboard = || Call::Dashboard(forecast_entries.clone());
        let mut parts = Vec::new();
        // A call gives all of a config entry's days, so it is made once for the entry, and only if none of the
        // entry's sensors has a list.
        let mut calls: Vec<(Call, &String)> = Vec::new();
        if solar.entities().is_empty() {
            calls.extend(forecast_entries.iter().map(|entry| (dashboard(), entry)));
        }
        let with_lists =
            solar.entities().iter().filter(|source| self.entity(Quantity::Solar, &source.id).periods.is_ok());
        let listed: Vec<_> = with_lists.filter_map(|source| source.registration.config_entry_id.as_ref()).collect();
        for Source { id, registration, .. } in solar.entities() {
            let mut own = self.entity(Quantity::Solar, id);
            if let (Err(Fault::NoList | Fault::Unavailable), Some(entry)) =
                (&own.periods, &registration.config_entry_id)
                && !listed.contains(&entry)
                && let Some(call) =
                    forecast_entries.contains(entry).then(dashboard).or(Call::action(Quantity::Solar, registration))
            {
                own.periods = Ok(Vec::new());
                if calls.iter().all(|(_, other)| *other != entry) {
                    calls.push((call, entry));
                }
            }
            parts.push(own);
        }
        for (call, entry) in calls {
            let absent = || Err(Fault::Failed(format!("it has no forecast for the config entry {entry}")));
            parts.extend(self.called(call, |lists| lists.get(entry).cloned().unwrap_or_else(absent)));
        }
        let (feed, all) = self.judge(parts, &Bounds::of(Quantity::Solar, ""));
        Feed { series: sum(&all), ..feed }
    }

    /// A feed with the parts' names and their first fault, and the series of each part that can be used.
    fn judge(&self, parts: Vec<Part>, bounds: &Bounds) -> (Feed, Vec<Series>) {
        let (mut feed, mut all, mut faults) = (Feed::default(), Vec::new(), Vec::new());
        for Part { name, periods } in parts {
            let kept = periods.and_then(|mut periods| {
                let had_any = !periods.is_empty();
                periods.retain(|own| own.end > self.now - KEPT_BACK && own.start < self.now + KEPT_AHEAD);
                if had_any && periods.is_empty() { Err(Fault::OutOfDate) } else { bounds.sift(periods) }
            });
            match kept {
                Ok(periods) => all.push(Series::new(periods)),
                Err(fault) => faults.push((fault, name.clone())),
            }
            if !feed.sources.contains(&name) {
                feed.sources.push(name);
            }
        }
        // Tomorrow's entity has nothing to show for half of each day.
        let has_periods = all.iter().any(|series| series.end().is_some());
        faults.retain(|(fault, _)| !(has_periods && matches!(fault, Fault::Empty | Fault::OnlyNulls)));
        feed.fault = faults.first().map(|(fault, name)| fault.sentence(name));
        (feed, all)
    }
}
