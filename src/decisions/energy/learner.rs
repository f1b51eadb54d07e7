//! Learns what loads draw, from their own sensors or from the meter's step when one load alone is switched.

use std::time::Duration;

use super::draw::{Draw, is_standby, sensor_reading};
use super::experience::Lesson;
use super::situation::Situation;
use crate::base::home::{Entity, EntityId, Kind};
use crate::base::units::{Time, Watts, seconds};

/// A step of the meter counts only if no other load changes this long before or after it.
const QUIET: Duration = seconds(10);
/// A larger step can't have come from a lamp or a fan.
const LARGEST_SMALL_LOAD: Watts = Watts::whole(300);

/// A load that has just gone on or off.
struct Watch {
    id: EntityId,
    at: Time,
    /// The change of level, as a share of the full range.
    share: f64,
    meter: Watts,
}

#[derive(Default)]
pub struct Learner {
    watch: Option<Watch>,
    last_change: Option<(EntityId, Time)>,
}

impl Learner {
    /// What a load's own sensor says now, unless the load is off or idle.
    pub fn reading(id: &EntityId, at: &Situation) -> Option<Lesson> {
        let (load, watts) = (at.home.get(id)?, sensor_reading(id, at)?);
        let level = at.level_set(load).level(&at.report(load)?).round();
        let expected = Draw::of(load, level, None, None, at).working_at(level);
        (level >= 1.0 && !is_standby(load, watts, expected)).then(|| Lesson::Reading(id.clone(), level as u8, watts))
    }

    /// Notes a load's change of level, and starts to watch the meter for it. May return a lesson from the change
    /// before.
    pub fn changed(&mut self, load: &Entity, from: f64, to: f64, at: &Situation) -> Option<Lesson> {
        let is_alone =
            self.last_change.as_ref().is_none_or(|(id, time)| *id == load.id || at.now.since(*time) >= QUIET);
        self.last_change = Some((load.id.clone(), at.now));
        let lesson = self.watch.take().filter(|_| is_alone).and_then(|watch| watch.lesson(at));
        let is_unknown = at.rules.of(&load.id).watts.is_none() && !at.survey.power_sensors.contains_key(&load.id);
        let meter =
            at.survey.draw(at.home).filter(|_| is_alone && is_unknown && from.min(to) == 0.0 && from.max(to) >= 50.0);
        self.watch = meter.map(|meter| Watch { id: load.id.clone(), at: at.now, share: (to - from) / 100.0, meter });
        lesson
    }

    pub fn deadline(&self) -> Option<Time> {
        self.watch.as_ref().map(|watch| watch.at + QUIET)
    }

    pub fn advance(&mut self, at: &Situation) -> Option<Lesson> {
        self.watch.take_if(|watch| at.now >= watch.at + QUIET || at.now < watch.at)?.lesson(at)
    }
}

impl Watch {
    fn lesson(self, at: &Situation) -> Option<Lesson> {
        let (load, full) = (at.home.get(&self.id)?, (at.survey.draw(at.home)? - self.meter).times(1.0 / self.share));
        let (least, most) = match load.kind {
            Kind::Light | Kind::Fan => (Watts::whole(2), LARGEST_SMALL_LOAD),
            _ => (Watts::whole(20), Watts::whole(50_000)),
        };
        (least..=most).contains(&full).then_some(Lesson::Step(self.id, full))
    }
}
