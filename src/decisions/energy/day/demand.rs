//! What each run still needs, and the times at which it may get that.

use std::time::Duration;

use crate::base::home::Selection;
use crate::base::series::{Period, hours};
use crate::base::units::{Time, Watts, seconds};
use crate::decisions::energy::duty::Occasion;
use crate::decisions::energy::ledger::Ledger;
use crate::decisions::energy::request::{Direction, Need};
use crate::decisions::energy::run::Run;
use crate::decisions::energy::run_load::RunLoad;
use crate::decisions::energy::scheduler::Use;
use crate::decisions::energy::situation::Situation;

/// A load is not started for less than a hundredth of its run, within these bounds.
const CRUMB: [Duration; 2] = [Duration::from_millis(750), seconds(30)];

#[derive(Clone)]
pub struct Demand {
    pub run: Run,
    /// The kWh that it needs in all, and beyond the `committed` stretch.
    pub remaining: f64,
    pub kwh: f64,
    pub watts: Watts,
    pub least_watts: Watts,
    pub step_watts: Watts,
    /// The earliest that the scheduler may use.
    pub after: Time,
    /// The stretch under way, as far as its `min_on` or its being unbroken keeps it going.
    pub committed: Option<Period>,
    pub is_on: bool,
    /// Its load is unavailable, or its car is not plugged in.
    pub is_away: bool,
    /// The reductions that pause it.
    pub closed: Vec<(Time, Time)>,
    /// The shortest time that is worth starting it for.
    pub crumb: Duration,
    /// The part of `kwh` that is only a margin.
    pub spare: f64,
}

/// When reductions run or are scheduled, apart from those whose `spare` selection `spares` picks.
pub fn reductions(ledger: &Ledger, spares: impl Fn(&Selection) -> bool) -> Vec<(Time, Time)> {
    let running = ledger.claims.events().iter().map(|event| (&event.shift, event.started_at, event.ends_at));
    let scheduled = ledger.claims.scheduled().iter().map(|own| (&own.shift, own.start, own.start + own.shift.duration));
    let binding =
        running.chain(scheduled).filter(|(shift, ..)| shift.direction == Direction::Reduce && !spares(&shift.spare));
    binding.map(|(_, start, end)| (start, end)).collect()
}

impl Demand {
    /// `None` if the home has no such load at the moment.
    fn of(run: &Run, ledger: &Ledger, at: &Situation) -> Option<Self> {
        let load = RunLoad::new(at.home.get(&run.load)?, ledger, at);
        let (watts, (least_watts, step_watts)) = (load.full(), load.least_and_step());
        let capacity = at.rules.of(&run.load).kwh.unwrap_or_default();
        let remaining = if run.is_taken { 0.0 } else { run.remaining(watts, at) };
        let time_for = |kwh: f64| Duration::try_from_secs_f64(kwh * 3.6e6 / watts.get()).unwrap_or_default();
        let is_open = run.after <= at.now;
        let is_on = is_open && run.progress.rate > 0.0;
        let is_off = load.level.is_none_or(|level| level < 0.5);
        let locked_until = ledger.locked_until(load.entity, is_off, Occasion::Asked, at);
        let until = match run.is_under_way {
            true => Some(at.now + time_for(remaining)),
            false => locked_until.filter(|_| is_on),
        };
        let present = load
            .level
            .filter(|_| !run.is_under_way)
            .map_or(watts, |level| load.draw.working_at(level))
            .max(least_watts);
        let committed = until.map(|until| Period {
            start: at.now,
            end: until.min(run.by).min(at.now + time_for(remaining * watts.get() / present.get())),
            value: present.get(),
        });
        let committed = committed.filter(|own| own.end > own.start);
        let given = committed.map_or(0.0, |own| own.value * hours(own.end.since(own.start)) / 1000.0);
        let free_at = committed.map(|own| own.end).or(locked_until.filter(|_| is_off)).unwrap_or(at.now);
        let whole = match run.need {
            Need::Duration(span) => span,
            Need::Kwh(kwh) => time_for(kwh),
            Need::Level(_) => time_for(capacity),
        };
        let crumb = (whole / 100).clamp(CRUMB[0], CRUMB[1]);
        // A car has to show its level, and one that stops a moment short shows a percent less.
        let is_below_level = matches!(run.need, Need::Level(_)) && remaining > 0.0;
        let spare = if is_below_level { watts.get() * hours(crumb) / 1000.0 } else { 0.0 };
        Some(Self {
            run: run.clone(),
            remaining,
            kwh: (remaining + spare - given).max(0.0),
            watts,
            least_watts,
            step_watts,
            after: run.after.max(free_at).min(run.by),
            committed,
            is_on,
            is_away: load.level.is_none() || !at.is_connected(&run.load),
            closed: reductions(ledger, |spare| at.spared(spare).contains(&run.load)),
            crumb,
            spare,
        })
    }

    /// The runs' demands, the earliest deadline first. A daily run has one for each day that ends by `horizon`.
    pub fn all(runs: &[Run], horizon: Time, ledger: &Ledger, at: &Situation) -> Vec<Self> {
        // What a car will need tomorrow is not known yet.
        let next_day =
            |run: &Run| run.next_day(at).filter(|next| next.by <= horizon && !matches!(run.need, Need::Level(_)));
        let days = runs.iter().flat_map(|run| std::iter::successors(Some(run.clone()), next_day));
        let mut all: Vec<_> = days.filter_map(|run| Self::of(&run, ledger, at)).collect();
        all.sort_by_key(|own| (own.run.by, std::cmp::Reverse(own.run.after)));
        // What a load does for one run counts for another that is open all that time.
        for index in 0..all.len() {
            let (earlier, [own, ..]) = all.split_at_mut(index) else { continue };
            let is_within = |other: &&Self| other.run.load == own.run.load && other.after >= own.after;
            own.kwh = (own.kwh - earlier.iter().filter(is_within).map(|other| other.kwh).sum::<f64>()).max(0.0);
        }
        all
    }

    pub fn crumb_kwh(&self) -> f64 {
        self.watts.get() * hours(self.crumb) / 1000.0
    }

    /// A crumb that no load is started for must not make the others plan around it.
    pub fn is_worth_planning(&self) -> bool {
        self.watts > Watts::ZERO && (self.is_on || self.kwh >= self.crumb_kwh())
    }

    pub fn is_met_by(&self, uses: &[Use]) -> bool {
        let given: f64 = uses.iter().map(|own| own.watts * (own.to - own.from) / 1000.0).sum();
        self.kwh - given <= self.crumb_kwh()
    }

    pub fn is_closed(&self, time: Time) -> bool {
        self.closed.iter().any(|&(start, end)| (start..end).contains(&time))
    }

    /// The times at which the scheduler's slots have to be cut for it.
    pub fn cuts(&self) -> impl Iterator<Item = Time> {
        [self.after, self.run.by].into_iter().chain(self.committed.map(|own| own.end))
    }
}
