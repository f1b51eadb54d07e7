//! A run: a load that needs some time, energy or level before a deadline, in whichever periods are cheapest.

use std::time::Duration;

use jiff::civil;
use serde::{Deserialize, Serialize};

use super::progress::Progress;
use super::request::{ClaimId, Need, OutOfRange, RunBy, When};
use super::situation::Situation;
use crate::base::home::{EntityId, Kind};
use crate::base::units::{Time, Watts, minutes};
use crate::base::zone::Zone;

pub const MOST_RUNS: usize = 32;
const FURTHEST_DEADLINE: Duration = minutes(7 * 24 * 60);

/// The times of day at which a daily run comes again.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Daily {
    by: civil::Time,
    after: Option<civil::Time>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub id: ClaimId,
    pub tag: Option<String>,
    pub load: EntityId,
    pub need: Need,
    pub unbroken: bool,
    pub daily: Option<Daily>,
    /// The load is held from `starts_at`, may run from `after`, and is put back at `by`.
    pub starts_at: Time,
    pub after: Time,
    pub by: Time,
    pub progress: Progress,
    /// It is unbroken and has been started, so it goes on until it is done.
    pub is_under_way: bool,
    /// A resident has switched the load, and keeps it until `by`.
    pub is_taken: bool,
    /// The home has been told that the deadline can't be met.
    pub warned: bool,
}

impl Run {
    pub fn has_after(&self) -> bool {
        self.daily.map_or(self.after > self.starts_at, |daily| daily.after.is_some())
    }

    pub fn new(id: ClaimId, asked: RunBy, zone: &Zone, now: Time) -> Result<Self, OutOfRange> {
        let moment = |when: When, by_clock: &dyn Fn(civil::Time) -> Option<Time>| match when {
            When::At(time) => Some(time),
            When::Local(local) => zone.moment(local),
            When::Clock(clock) => by_clock(clock),
        };
        let by = moment(asked.by, &|clock| zone.next(clock, now)).ok_or(OutOfRange::FarDeadline)?;
        let after = asked.after.map(|after| moment(after, &|clock| zone.last(clock, by)).ok_or(OutOfRange::After));
        let after = after.transpose()?;
        match () {
            () if by <= now => return Err(OutOfRange::PastDeadline),
            () if by > now + FURTHEST_DEADLINE => return Err(OutOfRange::FarDeadline),
            () if after >= Some(by) => return Err(OutOfRange::After),
            () => {}
        }
        let clock =
            |when: When, time: Time| if let When::Clock(clock) = when { clock } else { zone.local(time).time() };
        let daily =
            Daily { by: clock(asked.by, by), after: asked.after.zip(after).map(|(when, time)| clock(when, time)) };
        Ok(Self {
            id,
            tag: asked.tag,
            load: asked.load,
            need: asked.need,
            unbroken: asked.unbroken,
            daily: asked.daily.then_some(daily),
            starts_at: now,
            after: after.map_or(now, |after| after.max(now)),
            by,
            progress: Progress::default(),
            is_under_way: false,
            is_taken: false,
            warned: false,
        })
    }

    /// A daily run's first day that ends after both this one and `now`. It leaves its load alone until `after`, unless that
    /// is a charger, which would start as soon as a car is plugged in.
    pub fn next_day(&self, at: &Situation) -> Option<Self> {
        let (daily, zone, now) = (self.daily?, &at.home.layout.zone, at.now);
        let by = zone.next(daily.by, self.by.max(now))?;
        let after = daily.after.and_then(|clock| zone.last(clock, by)).map_or(self.by, |after| after.max(self.by));
        let progress = Progress::anew(self.progress.level, self.progress.is_full);
        let starts_at = if at.rules.of(&self.load).is_car(Kind::of(self.load.domain())) { self.by } else { after };
        Some(Self {
            starts_at,
            after,
            by,
            progress,
            is_under_way: false,
            is_taken: false,
            warned: false,
            ..self.clone()
        })
    }

    /// The automation whose entity id is its tag.
    pub fn automation(&self) -> Option<EntityId> {
        self.tag.as_deref().and_then(EntityId::parse).filter(|id| id.domain() == "automation")
    }

    /// Whether `other` only repeats this daily run, and so changes nothing. An automation's repeat doesn't even undo a
    /// restore or a resident's switching.
    pub fn is_repeated_by(&self, other: &Self) -> bool {
        let is_same = (self.daily, self.need, self.unbroken) == (other.daily, other.need, other.unbroken);
        let is_running = self.has_started(other.starts_at) && !self.is_taken;
        self.daily.is_some() && is_same && (is_running || self.automation().is_some())
    }

    pub fn is_replaced_by(&self, other: &Self) -> bool {
        self.load == other.load && self.tag == other.tag
    }

    /// Follows a clock that was set back by `span`, to `now`. What had begun stays begun.
    pub fn rewind(&mut self, span: Duration, now: Time) {
        self.progress.at.rewind(span);
        for time in [&mut self.starts_at, &mut self.after].into_iter().filter(|time| **time <= now + span) {
            *time = now.min(*time);
        }
    }

    /// The kWh that it still needs, if its load draws `full` at full.
    pub fn remaining(&self, full: Watts, at: &Situation) -> f64 {
        self.progress.remaining(self.need, full, at.rules.of(&self.load).kwh.unwrap_or_default(), at.now)
    }

    pub fn has_started(&self, now: Time) -> bool {
        self.starts_at <= now
    }
}

/// A car that has reached its level by a run's end. It stays paused until it is unplugged.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FullCar {
    /// The run's.
    pub id: ClaimId,
    pub tag: Option<String>,
    pub level: f64,
}
