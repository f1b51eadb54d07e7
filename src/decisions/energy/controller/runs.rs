//! Starts and ends runs, and reports on them.

use std::collections::BTreeSet;

use super::Controller;
use crate::base::home::{EntityId, Reading};
use crate::base::series::Period;
use crate::decisions::energy::day::DayPlan;
use crate::decisions::energy::day_report::{Phase, RunReason, RunReport};
use crate::decisions::energy::report::{Claim, Notice, Refusal, Report, Standing, Status, Summary, Unfit};
use crate::decisions::energy::request::{ClaimId, Mode, Need, RunBy, Which};
use crate::decisions::energy::run::{FullCar, MOST_RUNS, Run};
use crate::decisions::energy::run_load::RunLoad;
use crate::decisions::energy::situation::Situation;
use crate::decisions::energy::tariff::Tariff;

/// Whether the tag is the id of an automation that has been turned off or deleted.
fn is_orphaned(run: &Run, at: &Situation) -> bool {
    run.automation()
        .is_some_and(|id| at.home.get(&id).is_none_or(|own| own.state.reading == Some(Reading::Text("off".into()))))
}

impl Controller {
    /// The run that a request asks for, if its load can do that. A pause switch stands for its load.
    pub(super) fn run_for(&self, id: ClaimId, asked: RunBy, at: &Situation) -> Result<Run, Refusal> {
        let load = at.rules.load_of(&asked.load).clone();
        let unfit = |why| Err(Refusal::Unfit(load.clone(), why));
        let Some(entity) = at.home.get(&load) else { return unfit(Unfit::Unknown) };
        let (rules, own) = (at.rules.of(&load), RunLoad::new(entity, &self.ledger, at));
        let is_guess = own.draw.is_guess && !at.survey.power_sensors.contains_key(&load);
        match asked.need {
            _ if !at.survey.loads.contains(&load) => return unfit(Unfit::NoLoad),
            _ if !at.rules.may_plan(entity) => return unfit(Unfit::NotOptedIn),
            _ if !own.can_pause() => return unfit(Unfit::AlwaysOn),
            Need::Level(_) if rules.level.is_none() || rules.kwh.is_none() => return unfit(Unfit::NoLevel),
            Need::Kwh(_) | Need::Level(_) if is_guess => return unfit(Unfit::NoWatts),
            _ => {}
        }
        let mut run =
            Run::new(id, RunBy { load, ..asked }, &at.home.layout.zone, at.now).map_err(Refusal::OutOfRange)?;
        let runs = &self.ledger.claims.runs;
        match runs.iter().find(|old| old.is_replaced_by(&run)) {
            Some(old) if old.is_repeated_by(&run) => return Ok(old.clone()),
            None if runs.len() >= MOST_RUNS => return Err(Refusal::TooManyRuns),
            _ => {}
        }
        if let (Need::Level(target), Some(level)) = (run.need, at.level_of(&run.load)) {
            run.progress.note_level(level, target);
        }
        Ok(run)
    }

    /// Adds a run in place of the one with its load and tag.
    pub(super) fn start_run(&mut self, run: Run, at: &Situation) {
        self.close_runs(|old| old.is_replaced_by(&run) && old.id != run.id, false, at);
        self.ledger.claims.runs.retain(|old| old.id != run.id);
        self.ledger.claims.runs.push(run);
        self.follow_day_plan(at);
    }

    /// Ends these runs, and returns how many. With `renews`, a daily one goes on with its next day, and a full car stays paused.
    pub(super) fn close_runs(&mut self, picks: impl Fn(&Run) -> bool, renews: bool, at: &Situation) -> usize {
        let ended: Vec<_> = self.ledger.claims.runs.extract_if(.., |run| picks(run)).collect();
        for run in &ended {
            let progress = self.tallies.remove(&run.id).map_or_else(|| run.progress.clone(), |tally| tally.progress);
            let run = Run { progress, ..run.clone() };
            self.ledger.saved_money += run.progress.saved_money();
            self.ledger.savings.add(run.progress.saved_money(), &at.home.layout.zone, at.now);
            if let (Need::Level(target), true) = (run.need, run.progress.is_full && !run.is_taken && renews) {
                self.ledger
                    .full_cars
                    .insert(run.load.clone(), FullCar { id: run.id, tag: run.tag.clone(), level: target });
            }
            if run.has_started(at.now) {
                self.notices.push((Notice::RunEnded, self.run_report(&run, None, at)));
            }
            let next = run.next_day(at).filter(|_| renews && !is_orphaned(&run, at));
            self.ledger.claims.runs.extend(next);
        }
        ended.len()
    }

    pub(super) fn end_due_runs(&mut self, at: &Situation) {
        self.close_runs(|run| at.now >= run.by, true, at);
        self.ledger.claims.surpluses.retain(|surplus| surplus.ends_at.is_none_or(|end| at.now < end));
        self.ledger.release_cars(at);
    }

    /// The loads of the running runs that `which` picks and that still need something.
    pub(super) fn unfinished_runs(&self, which: &Which, at: &Situation) -> Vec<EntityId> {
        let is_planned = |run: &Run| self.day_plan().is_some_and(|plan| plan.next_period(&run.load, at.now).is_some());
        let picks = |run: &&Run| which.picks(run.id, &run.tag, None) && run.has_started(at.now) && is_planned(run);
        let loads: BTreeSet<_> = self.ledger.claims.runs.iter().filter(picks).map(|run| run.load.clone()).collect();
        loads.into_iter().collect()
    }

    /// Ends the runs and the following of the surplus that `which` picks, and returns how many there were. With
    /// `only_running`, the coming days of a daily run stay.
    pub(super) fn end_planned(&mut self, which: &Which, only_running: bool, at: &Situation) -> usize {
        let picks = |run: &Run| which.picks(run.id, &run.tag, None) && (!only_running || run.has_started(at.now));
        let runs = self.close_runs(picks, only_running, at);
        let surpluses = self.ledger.claims.surpluses.extract_if(.., |own| which.picks(own.id, &own.tag, None)).count();
        self.ledger.full_cars.retain(|_, car| only_running || !which.picks(car.id, &car.tag, None));
        self.follow_day_plan(at);
        runs + surpluses
    }

    /// Tells the home, once, of each run whose deadline can't be met.
    pub(super) fn warn_of_runs(&mut self, at: &Situation) {
        let is_short = |run: &Run| self.day_plan().and_then(|plan| plan.run(run.id)).is_some_and(|own| !own.is_met);
        let runs = self.ledger.claims.runs.iter().enumerate().filter(|_| self.ledger.mode == Mode::Active);
        for index in runs.filter(|(_, run)| !run.warned && is_short(run)).map(|(index, _)| index).collect::<Vec<_>>() {
            self.ledger.claims.runs[index].warned = true;
            let report = self.run_report(&self.ledger.claims.runs[index], self.day_plan(), at);
            self.notices.push((Notice::RunShortfall, report));
        }
    }

    fn phase(&self, run: &Run, plan: &DayPlan, at: &Situation) -> Phase {
        let is_there =
            at.home.get(&run.load).is_some_and(|load| at.report(load).is_some() && at.is_connected(&load.id));
        let (planned, next) = (plan.run(run.id), plan.next_period(&run.load, at.now));
        match () {
            () if run.is_taken => Phase::Taken,
            () if plan.watts(&run.load, at.now).is_some() && is_there && run.after <= at.now => Phase::Running,
            () if planned.is_some_and(|own| own.is_met) && next.is_none_or(|next| next.start >= run.by) => Phase::Done,
            () if is_there => Phase::Waiting,
            () => Phase::Away,
        }
    }

    /// A run as this plan has it. Without a plan, the run has ended.
    pub(super) fn run_report(&self, run: &Run, plan: Option<&DayPlan>, at: &Situation) -> Report {
        let planned = plan.and_then(|plan| plan.run(run.id));
        let coming = planned.map_or(&[][..], |own| own.periods.between(at.now, run.by));
        let load = at.home.get(&run.load).map(|load| RunLoad::new(load, &self.ledger, at));
        let full = load.map(|load| load.full()).unwrap_or_default();
        let remaining = run.remaining(full, at);
        let own = RunReport {
            load: run.load.clone(),
            name: at.home.name_of(&run.load).into(),
            need: run.need,
            after: run.after,
            by: run.by,
            is_daily: run.daily.is_some(),
            is_unbroken: run.unbroken,
            has_after: run.has_after(),
            phase: plan.map_or(Phase::Ended, |plan| self.phase(run, plan, at)),
            periods: coming.iter().map(|own| Period { start: own.start.max(at.now), ..*own }).collect(),
            remaining,
            money: plan.zip(planned).and_then(|(plan, own)| plan.money(own, at.now)),
            drawn: run.progress.drawn,
            saved_money: run.progress.saved_money(),
            lacks_prices: planned.is_some_and(|own| own.lacks_prices),
            lacks_level: matches!(run.need, Need::Level(_)) && run.progress.level.is_none(),
            price_fault: at.feeds.price.fault.clone(),
            currency: at.feeds.currency.clone(),
            zone: at.home.layout.zone.clone(),
        };
        let standing = match self.ledger.mode {
            Mode::Active if run.has_started(at.now) => Standing::InForce,
            Mode::Active => Standing::Scheduled,
            _ => Standing::Suspended,
        };
        // A minute of running is within what devices and their reports lag by.
        let is_met = planned.map_or(remaining <= full.get() / 60_000.0, |own| own.is_met);
        Report {
            claim: Some(Claim { id: run.id, tag: run.tag.clone(), standing, window: None }),
            requested: full,
            starts_at: Some(run.starts_at),
            ends_at: Some(if plan.is_some() { run.by } else { run.by.min(at.now) }),
            ..Report::new(Status::of(is_met), Summary::Run(Box::new(own)))
        }
    }

    /// A standing run as the plan in force has it.
    pub(super) fn standing_run_report(&self, run: &Run, at: &Situation) -> Report {
        match self.day_plan().filter(|plan| plan.run(run.id).is_some()) {
            Some(plan) => self.run_report(run, Some(plan), at),
            None => self.run_report(run, Some(&self.make_day_plan(&self.ledger.claims.runs, at)), at),
        }
    }

    pub(super) fn preview_run(&self, asked: RunBy, at: &Situation) -> Report {
        let run = match self.run_for(0, asked, at) {
            Ok(run) => run,
            Err(refusal) => return Report::refused(refusal),
        };
        let others = self.ledger.claims.runs.iter().filter(|old| !old.is_replaced_by(&run));
        let plan = self.make_day_plan(&others.chain([&run]).cloned().collect::<Vec<_>>(), at);
        Report { claim: None, ..self.run_report(&run, Some(&plan), at) }
    }

    /// Why the runs have this load as it is.
    pub(super) fn run_reason(&self, load: &EntityId, at: &Situation) -> RunReason {
        let first = self.ledger.claims.runs.iter().filter(|run| run.load == *load).min_by_key(|run| run.by);
        let known =
            |time| Some(Tariff::import(at).at(time)).filter(|price| price.is_known).and_then(|price| price.value);
        let next = self.day_plan().and_then(|plan| plan.next_period(load, at.now));
        RunReason {
            phase: first.zip(self.day_plan()).map_or(Phase::Done, |(run, plan)| self.phase(run, plan, at)),
            by: first.map_or(at.now, |run| run.by),
            price: known(at.now),
            next: next.map(|period| (period, known(period.start.max(at.now)))),
            currency: at.feeds.currency.clone(),
        }
    }
}
