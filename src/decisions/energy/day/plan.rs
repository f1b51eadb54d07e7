//! Makes the day plan, and says what it wants at any moment.

use std::collections::BTreeMap;
use std::time::Duration;

use super::battery_modes::{BatteryPlan, battery_plan};
use super::demand::Demand;
use super::reserve::{leave_room, with_reserve, without_crumbs};
use super::slots::{HORIZON, Slot, slots};
use crate::base::home::EntityId;
use crate::base::series::{Period, Series, hours};
use crate::base::units::{Time, Watts, seconds};
use crate::decisions::energy::battery::BatteryMode;
use crate::decisions::energy::day_report::{DayReport, SlotReport};
use crate::decisions::energy::ledger::Ledger;
use crate::decisions::energy::request::{ClaimId, Need};
use crate::decisions::energy::run::Run;
use crate::decisions::energy::scheduler;
use crate::decisions::energy::situation::Situation;
use crate::decisions::energy::tariff::blended;

/// Where nothing is known of prices, every slot has this one, so that sunshine still counts as cheaper.
const UNKNOWN_PRICE: f64 = 1.0;
/// A run is on course while it is ahead or behind by no more than this much running.
const DRIFT: Duration = seconds(30);
/// In percent. A level is known only to a whole one, so it is on course within this.
const LEVEL_DRIFT: f64 = 1.5;

/// The plan for one run. A daily run has one for each day.
#[derive(Clone, Debug, PartialEq)]
pub struct PlannedRun {
    pub id: ClaimId,
    pub load: EntityId,
    pub by: Time,
    /// When it runs, with its watts.
    pub periods: Series,
    /// The kWh that it needed when the plan was made, and whether it gets all of that.
    remaining: f64,
    pub is_met: bool,
    /// Some of the prices that it could choose from are estimates.
    pub lacks_prices: bool,
    /// The times at which it may run.
    open: Series,
    full: Watts,
    is_away: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct DayPlan {
    slots: Vec<Slot>,
    runs: Vec<PlannedRun>,
    battery: BatteryPlan,
}

fn battery(at: &Situation) -> Option<scheduler::Battery> {
    let rules = &at.rules.battery;
    let kwh = rules.capacity(at.home)?;
    let (stored_kwh, reserve_kwh) = (kwh * rules.level(at.home)? / 100.0, kwh * rules.reserve / 100.0);
    let (watts, efficiency) = (rules.most_watts(at.home)?, rules.efficiency / 100.0);
    Some(scheduler::Battery { kwh, watts, efficiency, stored_kwh, reserve_kwh, final_kwh: reserve_kwh.min(stored_kwh) })
}

fn problem(demands: &[Demand], slots: &[Slot], battery: Option<scheduler::Battery>, at: &Situation) -> scheduler::Day {
    let slot = |slot: &Slot| {
        let committed = demands.iter().flat_map(|own| own.committed).filter(|own| own.end > slot.start);
        let base_watts = slot.base.get() + committed.map(|own| own.value).sum::<f64>();
        let limit_watts = slot.limit.map_or(f64::INFINITY, Watts::get);
        let fits = |battery: &scheduler::Battery| base_watts - slot.solar.get() + battery.watts <= limit_watts;
        scheduler::Slot {
            hours: slot.hours(),
            price: slot.price.unwrap_or(UNKNOWN_PRICE),
            export_price: slot.export_price,
            base_watts,
            solar_watts: slot.solar.get(),
            limit_watts,
            may_charge: slot.is_price_known && !slot.has_reduction && battery.as_ref().is_some_and(fits),
        }
    };
    let run = |own: &Demand| {
        let index = |time: Time| slots.partition_point(|slot| slot.start < time);
        let (window, rules) = (index(own.after)..index(own.run.by), at.rules.of(&own.run.load));
        scheduler::Run {
            load: demands.iter().position(|other| other.run.load == own.run.load).unwrap_or_default(),
            closed: window.clone().filter(|&index| own.is_closed(slots[index].start)).collect(),
            window,
            kwh: if own.is_worth_planning() { own.kwh } else { 0.0 },
            watts: own.watts.get(),
            min_watts: if own.run.unbroken { own.watts } else { own.least_watts }.get(),
            step_watts: own.step_watts.get(),
            min_on: if own.run.unbroken { f64::INFINITY } else { hours(rules.shortest(false)) },
            min_off: hours(rules.shortest(true)),
            is_on: own.is_on && !own.run.unbroken,
        }
    };
    let (slots, runs) = (slots.iter().map(slot).collect(), demands.iter().map(run).collect());
    scheduler::Day { slots, runs, battery, uses_parts: true }
}

/// Under a limit, it takes the safest way that meets every run.
fn solve(
    demands: &[Demand],
    slots: &[Slot],
    battery: Option<&scheduler::Battery>,
    at: &Situation,
) -> scheduler::Schedule {
    let solve =
        |demands: &[Demand], slots: &[Slot]| scheduler::schedule(&problem(demands, slots, battery.cloned(), at));
    if demands.is_empty() || slots.iter().all(|slot| slot.limit.is_none()) {
        return solve(demands, slots);
    }
    let meets_all =
        |schedule: &scheduler::Schedule| demands.iter().zip(&schedule.runs).all(|(own, uses)| own.is_met_by(uses));
    let high = at.experience.base_load.high();
    high.map(|high| solve(demands, &with_reserve(slots, demands, high))).filter(meets_all).unwrap_or_else(|| {
        let plain = solve(demands, slots);
        let shorter = (!meets_all(&plain)).then(|| solve(&without_crumbs(demands), slots));
        shorter.filter(meets_all).unwrap_or(plain)
    })
}

/// Joins neighbours with the same watts.
fn joined(periods: impl Iterator<Item = Period>) -> Vec<Period> {
    let mut all: Vec<Period> = Vec::new();
    for period in periods.filter(|period| period.start < period.end) {
        match all.last_mut().filter(|last| last.end == period.start && last.value == period.value) {
            Some(last) => last.end = period.end,
            None => all.push(period),
        }
    }
    all
}

fn planned(demand: &Demand, uses: &[scheduler::Use], slots: &[Slot], at: &Situation) -> PlannedRun {
    let period = |own: &scheduler::Use| {
        let slot = &slots[own.slot];
        let time = |hours: f64| (slot.start + Duration::from_millis((hours * 3.6e6).round() as u64)).min(slot.end);
        Period { start: time(own.from), end: time(own.to), value: Watts::new(own.watts).get() }
    };
    let mut all: Vec<_> = demand.committed.into_iter().chain(uses.iter().map(period)).collect();
    // A load is not stopped for a crumb either, since its `min_off` would make a long pause of that.
    for index in 1..all.len() {
        if all[index].start.since(all[index - 1].end) < demand.crumb {
            all[index - 1].end = all[index].start;
        }
    }
    let all = joined(all.into_iter());
    let is_worth_it = |(index, own): &(usize, &Period)| {
        let goes_on = if own.start <= at.now { demand.is_on } else { *index > 0 && all[index - 1].end == own.start };
        goes_on
            || all.get(index + 1).is_some_and(|next| next.start == own.end)
            || (own.end.since(own.start) >= demand.crumb
                && own.value * hours(own.end.since(own.start)) > demand.spare * 1010.0)
    };
    let window = || slots.iter().filter(|slot| slot.start < demand.run.by && slot.end > demand.run.after);
    let open = window().filter(|slot| !demand.is_closed(slot.start));
    PlannedRun {
        id: demand.run.id,
        load: demand.run.load.clone(),
        by: demand.run.by,
        periods: Series::new(all.iter().enumerate().filter(is_worth_it).map(|(_, own)| *own).collect()),

        remaining: demand.remaining,
        is_met: demand.is_met_by(uses),
        lacks_prices: at.feeds.price.fault.is_some() || window().any(|slot| !slot.is_price_known),
        open: Series::new(joined(open.map(|slot| Period { start: slot.start, end: slot.end, value: 1.0 }))),
        full: demand.watts,
        is_away: demand.is_away,
    }
}

impl PlannedRun {
    /// The periods that the same energy would take if the run started as early as it may.
    fn at_once(&self) -> Series {
        let mut left = self
            .periods
            .periods()
            .iter()
            .map(|own| own.end.since(own.start).mul_f64(own.value / self.full.get()))
            .sum();
        let take = |open: &Period| {
            let span: Duration = open.end.since(open.start).min(left);
            left -= span;
            Period { start: open.start, end: open.start + span, value: self.full.get() }
        };
        Series::new(self.open.periods().iter().map(take).collect())
    }
}

impl DayPlan {
    /// Plans these runs and the battery. `base` is the base load for the times at which none has been learned.
    /// `present` is the base load that the limit has to leave room for in the first slot.
    pub fn make(runs: &[Run], base: Watts, present: Option<Watts>, ledger: &Ledger, at: &Situation) -> Self {
        let demands = Demand::all(runs, at.now + HORIZON, ledger, at);
        let (mut slots, battery) = (slots(&demands, base, ledger, at), battery(at));
        slots.first_mut().zip(present).into_iter().for_each(|(slot, base)| leave_room(slot, base));
        let is_commanded = at.rules.battery.modes.is_some() && battery.is_some();
        let solve = |demands: &[Demand]| solve(demands, &slots, battery.as_ref().filter(|_| is_commanded), at);
        // A car that is away takes no room from the others, and the battery is not held for it.
        let present: Vec<_> = demands.iter().filter(|own| !own.is_away).cloned().collect();
        let (schedule, with_away) = (solve(&present), (present.len() < demands.len()).then(|| solve(&demands)));
        let mut of_present = schedule.runs.iter();
        let plan_of = |(index, demand): (usize, &Demand)| {
            let uses = if demand.is_away { with_away.as_ref().map(|all| &all.runs[index]) } else { of_present.next() };
            planned(demand, uses.expect("each demand was scheduled"), &slots, at)
        };
        let mut runs: Vec<_> = demands.iter().enumerate().map(plan_of).collect();
        for (index, demand) in demands.iter().enumerate() {
            let of_load = runs.iter().filter(|run| run.load == demand.run.load);
            let kwh: f64 = of_load.map(|run| run.periods.integral(demand.run.after, demand.run.by) / 1000.0).sum();
            runs[index].is_met |= kwh >= demand.remaining;
        }
        let mut plan = Self { slots, runs, battery: BatteryPlan::default() };
        if let Some(battery) = battery {
            let nets: Vec<_> = plan.slots.iter().map(|slot| plan.net(slot, |run| !run.is_away).get()).collect();
            let flows = is_commanded.then_some(&schedule.battery_watts[..]);
            plan.battery = battery_plan(&battery, flows, &nets, &plan.slots);
        }
        plan
    }

    /// The home's average draw in a slot, with the runs that `counts` picks, less its solar power.
    fn net(&self, slot: &Slot, counts: impl Fn(&PlannedRun) -> bool) -> Watts {
        let watt_hours: f64 =
            self.runs.iter().filter(|run| counts(run)).map(|run| run.periods.integral(slot.start, slot.end)).sum();
        slot.base - slot.solar + Watts::new(watt_hours / slot.hours())
    }

    /// The plan for the run's first day.
    pub fn run(&self, id: ClaimId) -> Option<&PlannedRun> {
        self.runs.iter().find(|run| run.id == id)
    }

    /// Whether a run, whose load draws `full` at full, is about where this plan expected it to be by now.
    pub fn foresaw(&self, run: &Run, full: Watts, at: &Situation) -> bool {
        let Some(planned) = self.run(run.id).filter(|own| !run.is_taken && !own.is_away) else { return true };
        let of_load = self.runs.iter().filter(|own| own.load == run.load);
        let given: f64 = of_load.map(|own| own.periods.integral(run.after, at.now) / 1000.0).sum();
        let capacity = at.rules.of(&run.load).kwh.filter(|_| matches!(run.need, Need::Level(_))).unwrap_or_default();
        let slack = (full.get() * hours(DRIFT) / 1000.0).max(capacity * LEVEL_DRIFT / 100.0);
        (run.remaining(full, at) - (planned.remaining - given).max(0.0)).abs() <= slack
    }

    /// The same for the battery's level.
    pub fn foresaw_battery(&self, at: &Situation) -> bool {
        match (battery(at), self.battery.stored_at(at.now)) {
            (Some(battery), Some(stored)) => (battery.stored_kwh - stored).abs() <= battery.kwh * LEVEL_DRIFT / 100.0,
            (battery, stored) => battery.is_some() == stored.is_some(),
        }
    }

    /// What a run's periods cost from now on, and how much less that is than starting at once. `None` without prices.
    pub fn money(&self, run: &PlannedRun, now: Time) -> Option<(f64, f64)> {
        let cost = |periods: &Series| -> Option<f64> {
            let in_slot = |slot: &Slot| {
                let (price, start) = (slot.price?, slot.start.max(now));
                let own = periods.between(start, slot.end).iter().map(|own| {
                    let per_kwh = blended(
                        Watts::new(own.value),
                        -self.net(slot, |other| other.load != run.load),
                        price,
                        slot.export_price,
                    );
                    per_kwh * own.value * hours(own.overlap(start, slot.end)) / 1000.0
                });
                Some(own.sum::<f64>())
            };
            self.slots.iter().map(in_slot).sum()
        };
        let money = cost(&run.periods)?;
        Some((money, cost(&run.at_once())? - money))
    }

    /// The watts that a load is to draw at this moment. A run that can't be met takes every moment that no other does.
    pub fn watts(&self, load: &EntityId, now: Time) -> Option<Watts> {
        let is_taken = self.slot(now).is_some_and(|slot| slot.limit.is_some())
            && self.runs.iter().any(|other| other.load != *load && !other.is_away && other.periods.at(now).is_some());
        let own = |run: &PlannedRun| match !run.is_met && !is_taken && run.open.at(now).is_some() {
            true => Some(run.full),
            false => run.periods.at(now).map(|period| Watts::new(period.value)),
        };
        self.runs.iter().filter(|run| run.load == *load).filter_map(own).max()
    }

    /// A load's period that is under way, or else its next.
    pub fn next_period(&self, load: &EntityId, now: Time) -> Option<Period> {
        let next = |run: &PlannedRun| run.periods.between(now, run.by).first().copied();
        self.runs.iter().filter(|run| run.load == *load).filter_map(next).min_by_key(|period| period.start)
    }

    fn slot(&self, now: Time) -> Option<&Slot> {
        self.slots.get(self.slots.partition_point(|slot| slot.end <= now))
    }

    pub fn battery_mode(&self, now: Time) -> BatteryMode {
        self.battery.modes.iter().rfind(|(start, _)| *start <= now).map(|(_, mode)| *mode).unwrap_or_default()
    }

    /// The next time at which a load or the battery is to change.
    pub fn next_change(&self, now: Time) -> Option<Time> {
        let periods = self.runs.iter().flat_map(|run| run.periods.between(now, run.by).first());
        let modes = self.battery.modes.iter().map(|(start, _)| *start);
        periods.flat_map(|own| [own.start, own.end]).chain(modes).filter(|&time| time > now).min()
    }

    /// The next change, or else the end of the present slot.
    pub fn next_edge(&self, now: Time) -> Option<Time> {
        self.next_change(now).into_iter().chain(self.slot(now).map(|slot| slot.end)).min()
    }

    pub fn report(&self, at: &Situation) -> DayReport {
        let slot = |(index, slot): (usize, &Slot)| {
            let mut loads = BTreeMap::<_, Watts>::new();
            for run in &self.runs {
                let watts = Watts::new(run.periods.integral(slot.start, slot.end) / slot.hours());
                *loads.entry(run.load.clone()).or_default() += watts;
            }
            loads.retain(|_, watts| *watts > Watts::ZERO);
            let battery = Watts::new(self.battery.watts.get(index).copied().unwrap_or_default());
            let forced = self.battery.modes.iter().filter(|(start, _)| (slot.start..slot.end).contains(start));
            let mut modes = [self.battery_mode(slot.start)].into_iter().chain(forced.map(|(_, mode)| *mode));
            SlotReport {
                start: slot.start,
                end: slot.end,
                price: slot.price,
                is_price_known: slot.is_price_known,
                export_price: slot.export_price,
                solar: slot.solar,
                base: slot.base,
                battery,
                battery_mode: modes.find(|mode| *mode != BatteryMode::Normal).unwrap_or_default(),
                grid: self.net(slot, |_| true) - battery,
                loads,
            }
        };
        let shown = self.slots.iter().take_while(|slot| slot.start < at.now + HORIZON);
        let (currency, zone) = (at.feeds.currency.clone(), at.home.layout.zone.clone());
        DayReport {
            slots: shown.enumerate().map(slot).collect(),
            currency,
            zone,
            price_fault: at.feeds.price.fault.clone(),
        }
    }
}
