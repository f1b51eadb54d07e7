//! Decides when a limit has to shed: at once for a plain cap, and for a window's average only when it must.

use std::collections::BTreeMap;
use std::time::Duration;

use super::allowance::{Headroom, MARGIN, allowed};
use super::claims::Limit;
use super::duty::Occasion;
use super::feedback::{Feedback, MEMORY};
use super::ledger::Ledger;
use super::meter::Meter;
use super::plan::Plan;
use super::reconciler::Reconciler;
use super::request::{Cap, ClaimId};
use super::situation::Situation;
use crate::base::units::{Time, Watts, minutes, seconds};

/// A shorter excess is ignored, because it may be a motor's starting current.
const SPIKE: Duration = seconds(2);
/// Under a limit on the average, an excess such as a kettle's is tolerated this long if it can be made up for later.
const TOLERATED_PEAK: Duration = minutes(4);
/// In seconds: from deciding to shed until the meter shows it.
const REACTION: f64 = 15.0;
const TICK: Duration = seconds(5);
/// Planning is not repeated for every reading of a fast meter.
const REST: Duration = seconds(1);

/// What the home draws, and what is about to change that.
#[derive(Clone, Copy)]
pub struct Outlook<'a> {
    pub meter: &'a Meter,
    pub feedback: &'a Feedback,
    pub reconciler: &'a Reconciler,
}

impl Outlook<'_> {
    /// How the draw will change by the commands that have yet to go out: the falls, and the rises.
    fn coming(&self, ledger: &Ledger, at: &Situation) -> (Watts, Watts) {
        let unsent = ledger.held().filter(|(id, hold)| {
            !hold.has_arrived() && !hold.delivery.is_in_doubt() && !self.reconciler.has_failed(id)
        });
        let changes = unsent.map(|(id, hold)| {
            let level = self.reconciler.heading(id).unwrap_or_else(|| hold.level_now(id, at));
            hold.saves(level) - hold.saves(hold.target_level())
        });
        changes.fold(Default::default(), |(falls, rises), change| {
            (falls + change.min(Watts::ZERO), rises + change.max(Watts::ZERO))
        })
    }

    /// How far the draw will be over the cap once the loads reach their aims. `None` while the meter is not believed.
    pub fn excess(&self, cap: &Cap, ledger: &Ledger, at: &Situation) -> Option<Watts> {
        let excess = self.meter.expected(at.now)? + self.coming(ledger, at).0 - allowed(cap, self.meter, at.now);
        Some(if self.meter.is_masked() { excess.min(Watts::ZERO) } else { excess })
    }

    pub fn plan(&self, cap: &Cap, excess: Watts, occasion: Occasion, ledger: &Ledger, at: &Situation) -> Plan {
        let has_started = |watts| self.feedback.shows(watts, at.now - MEMORY, self.meter) == Some(true);
        ledger.plan_beyond(&at.spared(&cap.spare), excess, occasion, &has_started, at)
    }

    /// The most that an increase may add in all, or `None` without a limit. Re-planning uses only steady headroom.
    pub fn ceiling(&self, occasion: Occasion, ledger: &Ledger, at: &Situation) -> Option<Watts> {
        let room = match occasion {
            Occasion::Asked => Headroom::now(ledger.limits(), self.meter, at.now)?.lasting,
            Occasion::Replanning => Headroom::steady(ledger.limits(), self.meter, at.now)?.lasting.max(Watts::ZERO),
        };
        Some((room - ledger.shed(at)).max(Watts::ZERO))
    }

    /// Sheds the excess. A load that has only just come back is taken again only if nothing else will do.
    /// Returns whether that was enough.
    pub fn shed(&self, cap: &Cap, ledger: &mut Ledger, at: &Situation) -> bool {
        let Some(excess) = self.excess(cap, ledger, at).filter(|&excess| excess > Watts::ZERO) else { return true };
        let gentle = Some(self.plan(cap, excess, Occasion::Replanning, ledger, at)).filter(Plan::is_met);
        let plan = gentle.unwrap_or_else(|| self.plan(cap, excess, Occasion::Asked, ledger, at));
        // Where the rest is not enough, a load that seems idle may be the one that draws.
        let idle = plan.loads.iter().filter_map(|load| Some((load, load.held_down()?))).filter(|_| !plan.is_met());
        plan.steps().chain(idle).for_each(|(load, level)| ledger.hold_for_limit(load, level, at));
        plan.is_met()
    }

    /// Whether a window's average can't be held unless the excess is shed now.
    fn breaks_average(&self, cap: &Cap, length: Duration, over_for: Duration, ledger: &Ledger, at: &Situation) -> bool {
        let sheddable = self.plan(cap, Watts::MOST, Occasion::Asked, ledger, at).watts();
        let draw = self.excess(cap, ledger, at).unwrap_or_default() + allowed(cap, self.meter, at.now);
        let window = self.meter.usage.window(length, at.now);
        let (used, left) = (window.likely_used(cap.watts.times(1.0 - MARGIN)), window.left);
        let budget = cap.watts.get() * length.as_secs_f64();
        let in_all = |first: f64, then: Watts| {
            used + draw.get() * left.min(first) + (then - sheddable).get().max(0.0) * (left - first).max(0.0)
        };
        let usual = Watts::new(used / window.gone.max(1.0)).min(cap.watts);
        // If even shedding now could not make up for a lasting excess, plan for one that passes.
        match in_all(0.0, draw) <= budget {
            true => in_all(REACTION, draw) > budget.min(in_all(0.0, draw).max(budget * (1.0 - MARGIN))),
            false => in_all((TOLERATED_PEAK - over_for).as_secs_f64(), usual) > budget,
        }
    }
}

/// Tracks how long each limit has been exceeded, and paces shedding and giving back.
#[derive(Debug, Default)]
pub struct Limiter {
    over_since: BTreeMap<ClaimId, Time>,
    rests_until: Time,
}

impl Limiter {
    /// The limits whose excess has to be shed now.
    pub fn pressed(&mut self, outlook: Outlook, ledger: &Ledger, at: &Situation) -> Vec<Limit> {
        let is_over = |limit: &&Limit| outlook.excess(&limit.cap, ledger, at) > Some(Watts::ZERO);
        let over: Vec<_> = ledger.limits().iter().filter(is_over).collect();
        let since = |limit: &Limit| self.over_since.get(&limit.id).copied().unwrap_or(at.now);
        self.over_since = over.iter().map(|limit| (limit.id, since(limit))).collect();
        let over_for = |limit: &Limit| at.now.since(self.over_since[&limit.id]);
        if at.now < self.rests_until || over.iter().all(|limit| over_for(limit) < SPIKE) {
            return Vec::new();
        }
        let is_pressed = |limit: &&Limit| match limit.cap.window.filter(|_| over_for(limit) < TOLERATED_PEAK) {
            _ if over_for(limit) < SPIKE => false,
            Some(length) => outlook.breaks_average(&limit.cap, length, over_for(limit), ledger, at),
            None => true,
        };
        let pressed = over.into_iter().filter(is_pressed).cloned().collect();
        self.rests_until = at.now + REST;
        pressed
    }

    /// Lets held loads come back as far as there is headroom. What a reduction has shed doesn't count as headroom,
    /// because filling it would undo the reduction.
    pub fn give_back(&mut self, outlook: Outlook, ledger: &mut Ledger, at: &Situation) {
        let Some(room) = Headroom::steady(ledger.limits(), outlook.meter, at.now) else { return };
        if room.for_now <= Watts::ZERO || at.now < self.rests_until {
            return;
        }
        self.rests_until = at.now + REST;
        ledger.claims.limits_mut().iter_mut().for_each(|limit| limit.warned = false);
        let shed = ledger.claims.event().map_or(Watts::ZERO, |_| ledger.shed(at).max(Watts::ZERO));
        ledger.give_back(room.less(outlook.coming(ledger, at).1 + shed), at);
    }

    pub fn deadline(&self, meter: &Meter, now: Time) -> impl Iterator<Item = Time> {
        let over = self.over_since.values().map(|&since| (since + SPIKE).max(self.rests_until));
        over.chain([now + TICK]).chain(meter.caught_up_at(now))
    }
}
