//! Follows the surplus: turns up the loads that absorb while the home exports, and gives back when a cloud comes.

use std::collections::VecDeque;
use std::time::Duration;

use super::hold::Hold;
use super::ledger::Ledger;
use super::loads::{Level, Load};
use super::meter::Meter;
use super::plan::{ALIKE, Plan};
use super::planner::Goal;
use super::run::Run;
use super::situation::Situation;
use crate::base::home::{EntityId, Kind};
use crate::base::units::{Time, Watts, minutes, seconds};

/// A surplus is taken up once it has lasted this long, and given back once it has been gone this long.
const STEADY: Duration = seconds(15);
const CLOUD: Duration = seconds(25);
/// A smaller lack is meter noise.
const SLACK: Watts = Watts::whole(50);
pub const TICK: Duration = seconds(2);
/// Without a reading for this long, nothing absorbs.
const LONGEST_BLIND: Duration = minutes(1);
/// A load that draws nothing, such as a tank that is hot, is tried again after this long.
const IDLE_FOR: Duration = minutes(15);
/// A car may take this long to wake up and draw.
const WAKING: Duration = minutes(2);

/// The loads that absorb, each with its level.
pub type Absorbing = Vec<(Load, Level)>;

fn total(plan: &Absorbing) -> Watts {
    plan.iter().map(|(_, level)| level.watts).sum()
}

/// What the home exports, less what its battery gives. `None` without a reading.
pub fn surplus(meter: &Meter) -> Option<Watts> {
    Some(-meter.home_draw()?.max(meter.reading()?))
}

/// The surplus beyond `leave`. A home with a battery can't import on purpose, since the battery would give that.
pub fn unused(leave: Watts, meter: &Meter, at: &Situation) -> Option<Watts> {
    Some(surplus(meter)? - if at.survey.batteries.is_empty() { leave } else { leave.max(Watts::ZERO) })
}

impl Ledger {
    fn absorbing(&self) -> impl Iterator<Item = (&EntityId, &Hold)> {
        self.holds.iter().filter(|(_, hold)| hold.for_surplus.is_some())
    }

    /// What the loads draw because of the surplus.
    pub(super) fn absorbed(&self, at: &Situation) -> Watts {
        let own =
            |(id, hold): (&EntityId, &Hold)| hold.draw.at(hold.level_now(id, at)) - hold.draw.at(hold.run_level());
        self.absorbing().map(own).map(|watts| watts.max(Watts::ZERO)).sum()
    }

    fn may_absorb(&self, id: &EntityId, at: &Situation) -> bool {
        let keeps_it = |run: &Run| run.load == *id && (run.is_taken || run.unbroken || run.progress.is_full);
        !self.excused_from_surplus.contains_key(id)
            && self.hold(id).is_none_or(|hold| hold.for_event.is_none())
            && at.is_connected(id)
            && !self.full_cars.contains_key(id)
            && !self.claims.runs.iter().any(keeps_it)
    }

    /// The loads that take the most of these watts, and never more. Those that `stay` keep at least their lowest level.
    fn fill(loads: &[Load], budget: Watts, stays: impl Fn(&Load) -> bool) -> Absorbing {
        let floor = |load: &Load| load.levels.first().copied().filter(|_| load.pinned.is_some() || stays(load));
        let given = |load: &Load| floor(load).map_or(Watts::ZERO, |level| level.watts);
        let most = (budget - loads.iter().map(given).sum()).max(Watts::ZERO);
        let goal = Goal { least: most.times(0.97), aim: most, most: Some(most), capped: true };
        let plan = Plan::make(loads.iter().map(|load| load.clone().beyond(given(load))).collect(), goal);
        let level = |load: &Load| {
            let chosen = plan.chosen().find(|(other, _)| other.id == load.id);
            chosen.map(|(_, level)| Level { watts: level.watts + given(load), ..*level }).or(floor(load))
        };
        loads.iter().filter_map(|load| Some((load.clone(), level(load)?))).collect()
    }

    /// How to absorb these watts. The loads that run already go on, unless others would take clearly more.
    pub(super) fn plan_surplus(&self, budget: Watts, at: &Situation) -> Absorbing {
        let free = at.survey.loads.iter().filter(|id| self.may_absorb(id, at));
        let loads: Vec<_> = free.filter_map(|id| Load::absorbing(at.home.get(id)?, self, at)).collect();
        let runs = |load: &Load| self.holds.get(&load.id).is_some_and(|hold| hold.for_surplus.is_some());
        let (kept, fresh) = (Self::fill(&loads, budget, runs), Self::fill(&loads, budget, |_| false));
        let is_as_good = total(&kept) <= budget + SLACK && total(&kept) >= total(&fresh).times(1.0 - ALIKE);
        if is_as_good { kept } else { fresh }
    }

    pub(super) fn adopt_surplus(&mut self, plan: &Absorbing, at: &Situation) {
        for (_, hold) in self.holds.iter_mut().filter(|(id, _)| plan.iter().all(|(load, _)| load.id != **id)) {
            hold.set_for_surplus(None);
        }
        for (load, level) in plan {
            self.take_hold(load, at).set_for_surplus(Some(load.aim(level, at)));
        }
    }

    /// Lets go of the loads that draw nothing, or may no longer absorb. Returns whether there were any.
    fn drop_useless(&mut self, at: &Situation) -> bool {
        let is_idle = |(id, hold): &(&EntityId, &Hold)| {
            let is_waking =
                Kind::of(id.domain()) == Kind::Number && hold.delivery.sent_since(at.now - WAKING).count() > 0;
            hold.draw.is_idle && !is_waking
        };
        let idle: Vec<_> = self.absorbing().filter(is_idle).map(|(id, _)| (id.clone(), at.now + IDLE_FOR)).collect();
        self.excused_from_surplus.extend(idle);
        let is_barred = |id: &&EntityId| {
            let is_there = |load| at.report(load).is_some();
            !self.may_absorb(id, at)
                || at.home.get(id).is_some_and(|load| is_there(load) && Load::absorbing(load, self, at).is_none())
        };
        let barred: Vec<_> = self.absorbing().map(|(id, _)| id).filter(is_barred).cloned().collect();
        self.holds.iter_mut().filter(|(id, _)| barred.contains(id)).for_each(|(_, hold)| hold.set_for_surplus(None));
        !barred.is_empty()
    }
}

/// Watches how many watts there are to absorb, and decides when to act on that.
#[derive(Debug, Default)]
pub struct SurplusFollower {
    /// The watts that the loads could take, at each moment since the meter last showed all of Steward's commands.
    budgets: VecDeque<(Time, Watts)>,
    /// The next reading is acted on at once.
    is_asked: bool,
    blind_since: Option<Time>,
}

impl SurplusFollower {
    /// Acts on the next reading at once, as for a new request.
    pub fn hurry(&mut self) {
        self.is_asked = true;
        self.budgets.clear();
    }

    /// The budgets of the last `span`, if they reach back that far.
    fn recent(&self, span: Duration, now: Time) -> Option<impl Iterator<Item = Watts>> {
        let first = self.budgets.iter().rposition(|(time, _)| *time + span <= now)?;
        Some(self.budgets.iter().skip(first).map(|(_, watts)| *watts))
    }

    pub fn advance(&mut self, meter: &Meter, ledger: &mut Ledger, at: &Situation) {
        let leave = ledger.surplus().map(|surplus| surplus.leave);
        let unused = leave.and_then(|leave| unused(leave, meter, at));
        self.blind_since = unused.is_none().then(|| self.blind_since.unwrap_or(at.now));
        let Some(unused) = unused else {
            self.budgets.clear();
            // After a reduction or a pause, the surplus is taken up again at once.
            self.is_asked |= leave.is_none();
            if leave.is_none() || self.blind_since.is_some_and(|since| at.now.since(since) >= LONGEST_BLIND) {
                ledger.adopt_surplus(&Vec::new(), at);
            }
            return;
        };
        self.is_asked |= ledger.drop_useless(at);
        let is_moving = ledger.held().any(|(_, hold)| hold.delivery.is_under_way());
        if is_moving || meter.caught_up_at(at.now).is_some() {
            return self.budgets.clear();
        }
        let absorbed = ledger.absorbed(at);
        if !self.is_asked && self.budgets.back().is_some_and(|(time, _)| at.now < *time + TICK / 2) {
            return;
        }
        self.budgets.push_back((at.now, absorbed + unused));
        while self.budgets.get(1).is_some_and(|(time, _)| *time + CLOUD <= at.now) {
            self.budgets.pop_front();
        }
        let is_lacking = self.recent(CLOUD, at.now).and_then(Iterator::max).is_some_and(|most| most < absorbed - SLACK);
        let steady = self.recent(STEADY, at.now).and_then(Iterator::min).filter(|&least| least > absorbed);
        let plan = match steady {
            _ if std::mem::take(&mut self.is_asked) || is_lacking => ledger.plan_surplus(absorbed + unused, at),
            Some(budget) => match ledger.plan_surplus(budget, at) {
                plan if total(&plan) > absorbed => plan,
                _ => return,
            },
            None => return,
        };
        ledger.adopt_surplus(&plan, at);
    }
}
