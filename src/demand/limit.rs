//! Keeps the meter under a cap: sheds the cheapest further watts while it is over, and gives back as room appears.

use std::time::Duration;

use super::Situation;
use super::duty::Occasion;
use super::ledger::{Excuse, Ledger, Limit};
use super::loads::Load;
use super::meter::Meter;
use super::mover::Mover;
use super::plan::Plan;
use super::planner::Goal;
use super::report::{Gist, Report, Status};
use super::request::{Cap, Direction, Mode};
use crate::units::{Time, Watts, minutes, seconds};

/// A motor's starting current is over by then.
const SPIKE: Duration = seconds(2);
/// Under a window, an excess that can be made up for afterwards is let be for this long: a kettle.
const RIDE: Duration = minutes(4);
/// The share of the cap that is kept free, so that noise doesn't undo a give-back.
const MARGIN: f64 = 0.01;
/// In seconds. A window's last moments are planned together with the start of the next.
const SHORTEST_REST: f64 = 60.0;
/// In seconds: from deciding to shed until the meter shows it.
const REACTION: f64 = 15.0;
/// A step of the meter that is more than this many times the expected one was partly something else.
const WILDEST_FIGURE: f64 = 1.5;
const WILDEST_ESTIMATE: f64 = 50.0;
pub const TICK: Duration = seconds(5);

impl Ledger {
    /// The lowest of the limits. A pause or a trial suspends them.
    pub fn limit(&self) -> Option<&Limit> {
        self.limits.iter().filter(|_| self.mode == Mode::Active).min_by_key(|limit| limit.cap.watts)
    }

    /// How the draw will change once every held load is at its aim: the falls, and the rises.
    fn coming(&self, mover: &Mover, at: &Situation) -> (Watts, Watts) {
        let unsent = self
            .holds
            .iter()
            .filter(|(id, hold)| !hold.has_arrived() && !mover.is_sending(id) && !mover.has_failed(id));
        let changes = unsent.map(|(id, hold)| hold.saves(hold.level_now(id, at)) - hold.saves(hold.target_level()));
        changes.fold(Default::default(), |(falls, rises), change| {
            (falls + change.min(Watts::ZERO), rises + change.max(Watts::ZERO))
        })
    }

    /// The cheapest way to draw this much less than the held loads already do.
    pub(super) fn plan_beyond(&self, cap: &Cap, excess: Watts, occasion: Occasion, at: &Situation) -> Plan {
        let spared = at.spared(&cap.spare);
        let is_taken = |id| self.event.as_ref().is_some_and(|event| event.excused.get(id) == Some(&Excuse::Taken));
        let ids = at
            .survey
            .loads
            .iter()
            .filter(|&id| !spared.contains(id) && !self.excused.contains_key(id) && !is_taken(id));
        let loads = ids.filter_map(|id| {
            let given = self.holds.get(id).map_or(Watts::ZERO, |hold| hold.saves(hold.target_level()));
            let load = Load::new(at.home.get(id)?, Direction::Reduce, occasion, self, at)?;
            (given >= Watts::ZERO).then(|| load.beyond(given))
        });
        Plan::make(loads.collect(), Goal::at_least(excess))
    }

    /// Raises the loads that the limit holds as far as the room allows, the most missed first.
    fn give_back(&mut self, mut room: Watts, at: &Situation) {
        let mut held: Vec<_> = self
            .holds
            .iter()
            .filter_map(|(id, hold)| Some((hold.for_limit.as_ref()?.cost, hold.since, id.clone())))
            .collect();
        held.sort_by_key(|(cost, since, _)| (std::cmp::Reverse(*cost), *since));
        for (.., id) in held {
            let (hold, Some(entity)) = (&self.holds[&id], at.home.reachable(&id)) else { continue };
            let is_off = hold.is_off(&at.ladder(entity), hold.target());
            let occasion = if hold.waiver.is_some() { Occasion::Asked } else { Occasion::Replanning };
            let is_locked = is_off && self.locked_until(entity, true, occasion, at).is_some();
            let (now, top) = (hold.target_level(), hold.for_event.as_ref().map_or(hold.level, |aim| aim.level));
            let rise = |level: f64| hold.saves(now) - hold.saves(level);
            let aim = if top <= now || (!is_locked && rise(top) <= room) {
                None
            } else {
                let levels = Load::new(entity, Direction::Reduce, occasion, self, at)
                    .map(|load| load.levels)
                    .unwrap_or_default();
                let higher =
                    levels.iter().rfind(|level| level.level > now && level.level < top && rise(level.level) <= room);
                let Some(higher) = higher.filter(|_| !is_locked) else { continue };
                Some(higher.aim())
            };
            room -= rise(aim.as_ref().map_or(top, |aim| aim.level)).max(Watts::ZERO);
            self.holds.entry(id).and_modify(|hold| hold.for_limit = aim);
        }
    }
}

#[derive(Debug, Default)]
pub struct Limiter {
    pub meter: Meter,
    over_since: Option<Time>,
    /// Planning is not repeated for every reading of a fast meter.
    rests_until: Time,
}

impl Limiter {
    /// The draw that the home may have from now on.
    fn allowed(&self, cap: &Cap, now: Time) -> Watts {
        let Some(length) = cap.window else { return cap.watts };
        let aim = cap.watts.times(1.0 - MARGIN);
        let (used, left) = self.meter.window(length, aim, now);
        let spare = aim.get() * (length.as_secs_f64() - left) - used;
        aim + Watts::new(spare / left.max(SHORTEST_REST))
    }

    /// How much more the home may draw at this moment. `None` without a limit; nothing while the meter is away.
    pub fn room(&self, ledger: &Ledger, now: Time) -> Option<Watts> {
        let cap = &ledger.limit()?.cap;
        Some(self.meter.draw(now).map_or(Watts::ZERO, |draw| self.allowed(cap, now).min(cap.watts) - draw))
    }

    /// The room that has been there for a while.
    fn steady_room(&self, cap: &Cap, now: Time) -> Option<Watts> {
        Some(self.allowed(cap, now).min(cap.watts.times(1.0 - MARGIN)) - self.meter.peak(now)?)
    }

    /// The most that an increase may add in all. Between one plan and the next it follows only lasting changes.
    pub fn ceiling(&self, ledger: &Ledger, occasion: Occasion, at: &Situation) -> Option<Watts> {
        let (cap, room) = (&ledger.limit()?.cap, self.room(ledger, at.now)?);
        let room = match occasion {
            Occasion::Asked => room,
            Occasion::Replanning => self.steady_room(cap, at.now).unwrap_or_default().max(Watts::ZERO),
        };
        Some((room - ledger.shed(at)).max(Watts::ZERO))
    }

    /// What is still over the cap once the loads are at their aims.
    pub fn excess(&self, ledger: &Ledger, cap: &Cap, mover: &Mover, at: &Situation) -> Option<Watts> {
        Some(self.meter.draw(at.now)? + ledger.coming(mover, at).0 - self.allowed(cap, at.now))
    }

    /// A load that is larger than was thought would be given back into too little room, again and again.
    pub fn learn(&mut self, ledger: &mut Ledger) {
        let Some((id, factor)) = self.meter.surprise.take() else { return };
        if let Some(hold) = ledger.holds.get_mut(&id).filter(|hold| hold.for_limit.is_some()) {
            let most = if hold.draw.source.is_estimate() { WILDEST_ESTIMATE } else { WILDEST_FIGURE };
            hold.draw.scale(if (1.02..=most).contains(&factor) { factor } else { 1.0 });
        }
    }

    /// Whether it is time to act on an excess.
    pub fn is_pressed(&mut self, ledger: &Ledger, mover: &Mover, at: &Situation) -> bool {
        let over = ledger.limit().and_then(|limit| Some((&limit.cap, self.excess(ledger, &limit.cap, mover, at)?)));
        let Some((cap, excess)) = over.filter(|(_, excess)| *excess > Watts::ZERO) else {
            self.over_since = None;
            return false;
        };
        let over_for = at.now.since(*self.over_since.get_or_insert(at.now));
        if over_for < SPIKE || at.now < self.rests_until {
            return false;
        }
        self.rests_until = at.now + seconds(1);
        let Some(length) = cap.window.filter(|_| over_for < RIDE) else { return true };
        let sheddable = ledger.plan_beyond(cap, Watts::MOST, Occasion::Asked, at).watts();
        let draw = excess + self.allowed(cap, at.now);
        let (used, left) = self.meter.window(length, cap.watts.times(1.0 - MARGIN), at.now);
        let budget = cap.watts.get() * length.as_secs_f64();
        let in_all = |first: f64, then: Watts| {
            used + draw.get() * left.min(first) + (then - sheddable).get().max(0.0) * (left - first).max(0.0)
        };
        let usual = Watts::new(used / (length.as_secs_f64() - left).max(1.0)).min(cap.watts);
        // Where shedding at once could not make up for a lasting excess either, only a passing one is worth planning for.
        match in_all(0.0, draw) <= budget {
            true => in_all(REACTION, draw) > budget,
            false => in_all((RIDE - over_for).as_secs_f64(), usual) > budget,
        }
    }

    /// Sheds the excess. A load that has only just come back is taken again only if nothing else will do.
    /// Returns whether that was enough.
    pub fn shed(&self, ledger: &mut Ledger, mover: &Mover, at: &Situation) -> bool {
        let Some(cap) = ledger.limit().map(|limit| &limit.cap) else { return true };
        let Some(excess) = self.excess(ledger, cap, mover, at).filter(|&excess| excess > Watts::ZERO) else {
            return true;
        };
        let gentle = Some(ledger.plan_beyond(cap, excess, Occasion::Replanning, at)).filter(Plan::is_met);
        let plan = gentle.unwrap_or_else(|| ledger.plan_beyond(cap, excess, Occasion::Asked, at));
        for (load, level) in plan.steps() {
            let hold = ledger.holds.entry(load.id.clone()).or_insert_with(|| load.hold(at.now));
            (hold.for_limit, hold.waiver) = (Some(level.aim()), None);
        }
        plan.is_met()
    }

    /// What a reduction has shed is no room: filling it would undo the reduction.
    pub fn give_back(&mut self, ledger: &mut Ledger, mover: &Mover, at: &Situation) {
        let Some(room) = ledger.limit().and_then(|limit| self.steady_room(&limit.cap, at.now)) else { return };
        if room <= Watts::ZERO || at.now < self.rests_until {
            return;
        }
        self.rests_until = at.now + seconds(1);
        ledger.limits.iter_mut().for_each(|limit| limit.warned = false);
        let shed = ledger.event.as_ref().map_or(Watts::ZERO, |_| ledger.shed(at).max(Watts::ZERO));
        ledger.give_back(room - ledger.coming(mover, at).1 - shed, at);
    }

    /// The limit as it stands, with every load that it holds.
    pub fn standing(&self, ledger: &Ledger, mover: &Mover, at: &Situation) -> Option<Report> {
        let limit = ledger.limit()?;
        let held = ledger.holds.iter().filter(|(_, hold)| hold.for_limit.is_some() && hold.has_arrived());
        let is_held = self
            .excess(ledger, &limit.cap, mover, at)
            .is_some_and(|excess| excess <= Watts::ZERO || (limit.cap.window.is_some() && !limit.warned));
        Some(Report {
            requested: limit.cap.watts,
            measured: at.survey.meter(at.home),
            ends_at: limit.ends_at,
            steps: held.map(|(id, hold)| hold.step(id, hold.level, hold.target_level(), at)).collect(),
            ..Report::new(Status::of(is_held), Gist::Limited)
        })
    }

    pub fn deadline(&self, now: Time) -> impl Iterator<Item = Time> {
        [
            Some(now + TICK),
            self.over_since.map(|since| (since + SPIKE).max(self.rests_until)),
            self.meter.caught_up_at(now),
        ]
        .into_iter()
        .flatten()
    }
}
