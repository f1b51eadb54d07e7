//! Keeps the day plan up to date, and gives the runs' loads and the battery what it wants at this moment.

use std::collections::BTreeSet;
use std::time::Duration;

use super::{Controller, Planned};
use crate::base::home::{EntityId, Setting};
use crate::base::units::{Time, Watts, minutes, seconds};
use crate::decisions::energy::battery::BatteryMode;
use crate::decisions::energy::day::DayPlan;
use crate::decisions::energy::duty::Occasion;
use crate::decisions::energy::hold::Aim;
use crate::decisions::energy::reconciler::Move;
use crate::decisions::energy::request::Mode;
use crate::decisions::energy::run::Run;
use crate::decisions::energy::run_load::RunLoad;
use crate::decisions::energy::safety_net::Coming;
use crate::decisions::energy::situation::Situation;
use crate::decisions::energy::surplus;
use crate::decisions::energy::window::QUARTER;

/// The plan is made again at least this often.
const REPLAN: Duration = minutes(15);
/// A load is added to the safety net this long before it starts, so that it need not wait for that.
const NET_AHEAD: Duration = seconds(10);
/// A plan that left room for a high base load is made again once that has fallen by this much.
const BASE_FALL: Watts = Watts::whole(200);
/// After the battery has broken a limit, it stays in its normal mode for this long.
const BATTERY_REST: Duration = minutes(15);

impl Controller {
    /// The plan in force. There is none without runs or a battery to command.
    pub(super) fn day_plan(&self) -> Option<&DayPlan> {
        self.planned.as_ref().map(|planned| &planned.plan)
    }

    /// Has the day plan made again, because prices or settings have changed.
    pub fn replan_day(&mut self) {
        self.planned.iter_mut().for_each(|planned| planned.due_at = Time::default());
    }

    pub(super) fn make_day_plan(&self, runs: &[Run], at: &Situation) -> DayPlan {
        let lowest = || {
            self.base_load(runs, at)
                .filter(|_| self.has_caught_up(at.now))
                .into_iter()
                .chain(self.base_meter.lowest())
                .min()
        };
        // That the home exports now says nothing of the night.
        let base = at.experience.base_load.median().or_else(lowest).unwrap_or_default().max(Watts::ZERO);
        DayPlan::make(runs, base, self.crowding_base(at.now), &self.ledger, at)
    }

    /// The measured base load, from when a limit holds a run's load until that quarter of an hour ends.
    fn crowding_base(&self, now: Time) -> Option<Watts> {
        let is_held = self.ledger.holds.values().any(|hold| hold.for_run.is_some() && hold.for_limit.is_some());
        let was_held = |own: &Planned| own.crowding_base.is_some() && now < own.made_at.next_multiple(QUARTER);
        self.base_meter.reading().filter(|_| is_held || self.planned.as_ref().is_some_and(was_held))
    }

    /// A plan stands while all goes as it foresaw. Planning again for every step of progress would swap between plans
    /// that cost the same, and switch loads for nothing.
    fn replan_if_due(&mut self, at: &Situation) {
        let runs = &self.ledger.claims.runs;
        if runs.is_empty() && at.rules.battery.modes.is_none() {
            self.planned = None;
            return;
        }
        let reading = |run: &Run| {
            let load = RunLoad::new(at.home.get(&run.load)?, &self.ledger, at);
            Some((load.level.is_some(), at.is_connected(&run.load), load.full()))
        };
        let (claims, loads): (_, Vec<_>) = (self.ledger.claims.terms(), runs.iter().map(reading).collect());
        let is_current = |own: &Planned| {
            let is_on_course = |(run, load): (&Run, &Option<(bool, bool, Watts)>)| {
                load.is_none_or(|(.., full)| own.plan.foresaw(run, full, at))
            };
            (own.made_at..own.due_at).contains(&at.now)
                && (&own.claims, &own.loads) == (&claims, &loads)
                && own.plan.foresaw_battery(at)
                && own.crowding_base.zip(self.base_meter.reading()).is_none_or(|(then, now)| then - now < BASE_FALL)
                && runs.iter().zip(&loads).all(is_on_course)
        };
        if !self.planned.as_ref().is_some_and(is_current) {
            let plan = self.make_day_plan(runs, at);
            let due_at = plan.next_edge(at.now).into_iter().fold(at.now + REPLAN, Time::min);
            let crowding_base = self.crowding_base(at.now);
            self.planned = Some(Planned { plan, made_at: at.now, due_at, claims, loads, crowding_base });
        }
    }

    /// Whether the day plan may move anything.
    fn follows_day_plan(&self) -> bool {
        self.ledger.mode == Mode::Active && self.stops_at.is_none()
    }

    /// Where the runs want a load at some time. `None` if they leave it alone.
    fn run_aim(&self, load: &RunLoad, time: Time, at: &Situation) -> Option<Aim> {
        let (id, is_there) = (&load.entity.id, at.is_connected(&load.entity.id));
        let is_binding = |run: &Run| run.has_started(at.now) && !run.is_taken && (is_there || !run.progress.is_full);
        let has_run = self.ledger.claims.runs.iter().any(|run| run.load == *id && is_binding(run));
        if !(has_run || self.ledger.full_cars.contains_key(id)) || !at.rules.may_plan(load.entity) {
            return None;
        }
        match self.day_plan().and_then(|plan| plan.watts(id, time)).filter(|_| is_there) {
            Some(watts) => load.start(watts, &self.ledger, at),
            None => load.pause(&self.ledger, at),
        }
    }

    fn steer_run_loads(&mut self, at: &Situation) {
        let held = self.ledger.holds.iter().filter(|(_, hold)| hold.for_run.is_some()).map(|(id, _)| id);
        let wanted = self.ledger.claims.runs.iter().map(|run| &run.load).chain(self.ledger.full_cars.keys());
        for id in held.chain(wanted).cloned().collect::<BTreeSet<_>>() {
            let load = at.home.get(&id).map(|entity| RunLoad::new(entity, &self.ledger, at));
            let aim = load.as_ref().filter(|_| self.follows_day_plan()).and_then(|load| self.run_aim(load, at.now, at));
            if aim.as_ref() == self.ledger.hold(&id).and_then(|hold| hold.for_run.as_ref()) {
                continue;
            }
            let hold = match load.filter(|_| aim.is_some()) {
                Some(load) => load.take_hold(&mut self.ledger, at),
                None => self.ledger.holds.get_mut(&id),
            };
            let Some(hold) = hold else { continue };
            let before = hold.for_limit.iter().map(|aim| aim.level).fold(hold.run_level(), f64::min);
            hold.set_for_run(aim);
            self.ledger.note_pause(&id, before);
            self.review_now(Occasion::Replanning);
        }
    }

    fn note_unbroken_starts(&mut self, at: &Situation) {
        let Some(Planned { plan, .. }) = self.planned.as_ref().filter(|_| self.follows_day_plan()) else { return };
        for run in self.ledger.claims.runs.iter_mut().filter(|run| run.unbroken && run.progress.rate > 0.0) {
            run.is_under_way |= plan.run(run.id).is_some_and(|own| own.periods.at(at.now).is_some());
        }
    }

    /// Counts the runs' progress, plans again if that is due, and sets the aims of the runs and of the surplus.
    pub(super) fn follow_day_plan(&mut self, at: &Situation) {
        if self.stops_at.is_some() {
            return;
        }
        self.check_draws(at);
        self.count_progress(at);
        self.end_due_runs(at);
        // Until the prices have come, every period would look as cheap as the present one.
        if at.has_feeds {
            self.replan_if_due(at);
            self.warn_of_runs(at);
        }
        if at.has_feeds || self.ledger.claims.runs.is_empty() || !self.follows_day_plan() {
            self.steer_run_loads(at);
            self.note_unbroken_starts(at);
        }
        self.surplus.advance(&self.meter, &mut self.ledger, at);
    }

    /// The command that the battery is due, if any.
    pub(super) fn steer_battery(&mut self, at: &Situation) -> Option<Move> {
        if !at.has_feeds && self.follows_day_plan() {
            return None;
        }
        let was = self.ledger.battery.as_ref().map(|forced| forced.mode).unwrap_or_default();
        let is_over = |limit: &_| self.outlook().excess(limit, &self.ledger, at) > Some(Watts::ZERO);
        if was != BatteryMode::Normal && self.ledger.limits().iter().any(|limit| is_over(&limit.cap)) {
            self.battery_rests_until = at.now + BATTERY_REST;
        }
        let is_free =
            self.follows_day_plan() && !self.ledger.claims.is_reducing() && at.now >= self.battery_rests_until;
        let wanted = self.day_plan().filter(|_| is_free).map(|plan| plan.battery_mode(at.now)).unwrap_or_default();
        let is_secured = |mode| self.disk.expects_battery(mode) && self.net.covers_battery(at);
        let next = self.battery.due(wanted, &mut self.ledger.battery, is_secured, at)?;
        if was == BatteryMode::Charge && wanted != was {
            self.meter.expect(-Watts::new(at.rules.battery.most_watts(at.home).unwrap_or_default()), at.now);
        }
        self.feedback.spoil();
        Some(next)
    }

    /// What the safety net has to know of the plan.
    pub(super) fn coming(&self, at: &Situation) -> Coming {
        let change_at = self.day_plan().and_then(|plan| plan.next_change(at.now));
        let soon = change_at.filter(|&time| time <= at.now + NET_AHEAD && self.follows_day_plan());
        let setting = |run: &Run| -> Option<(EntityId, Setting)> {
            let (time, load) = (soon?, RunLoad::new(at.home.get(&run.load)?, &self.ledger, at));
            Some((run.load.clone(), self.run_aim(&load, time, at)?.setting))
        };
        Coming { change_at, settings: self.ledger.claims.runs.iter().filter_map(setting).collect() }
    }

    pub(super) fn day_deadlines(&self, at: &Situation) -> impl Iterator<Item = Time> {
        let ahead = self.day_plan().and_then(|plan| plan.next_change(at.now)).map(|time| time - NET_AHEAD);
        let tick = self.ledger.surplus().map(|_| at.now + surplus::TICK);
        let starts = self.ledger.claims.runs.iter().map(|run| run.starts_at);
        [self.planned.as_ref().map(|own| own.due_at), ahead, tick, self.battery.deadline()]
            .into_iter()
            .flatten()
            .chain(starts)
    }
}
