//! When a load may be switched: its shortest times on and off, and its longest time off.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Situation;
use super::ledger::Ledger;
use crate::home::{Entity, Kind};
use crate::units::{Time, minutes};

/// Re-planning doesn't reverse Steward's own switching sooner than this.
const SETTLE: Duration = minutes(5);
/// Running this long makes up for the longest time off.
const RECOVERY: Duration = minutes(30);

/// Steward's last switching of a load. Time off adds up across events, so a brief return doesn't start it anew.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Duty {
    pub at: Time,
    pub off: bool,
    /// It is off against its owner's wish.
    pub shed: bool,
    /// The time off that it had not made up for by then.
    debt: Duration,
    /// It ran out of time off, and must make all of it up.
    spent: bool,
}

/// Why a plan is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Occasion {
    Asked,
    Replanning,
}

impl Duty {
    fn debt(&self, longest: Duration, now: Time) -> Duration {
        let since = now.since(self.at);
        match self.shed {
            true => self.debt + since,
            false => self.debt.saturating_sub(since.mul_f64(longest.div_duration_f64(RECOVERY).max(1.0))),
        }
    }

    pub fn switch(&mut self, off: bool, shed: bool, longest: Option<Duration>, now: Time) {
        let debt = longest.map_or(Duration::ZERO, |longest| self.debt(longest, now).min(longest));
        let spent = self.shed && longest.is_some_and(|longest| debt >= longest.mul_f64(0.9));
        *self = Self { at: now, off, shed, debt, spent };
    }

    /// When it has to come back.
    pub fn runs_out(&self, longest: Duration) -> Option<Time> {
        self.shed.then(|| self.at + longest.saturating_sub(self.debt))
    }

    /// Whether nothing depends on it any longer.
    pub fn is_past(&self, now: Time) -> bool {
        now.since(self.at) > RECOVERY
    }
}

impl Ledger {
    /// Whether the load has had all the time off that it may.
    pub(super) fn must_run(&self, load: &Entity, at: &Situation) -> bool {
        let rules = at.rules.of(&load.id);
        let Some((duty, longest)) = self.duties.get(&load.id).zip(rules.longest_off(load.kind)) else { return false };
        let debt = duty.debt(longest, at.now);
        match duty.shed {
            true => debt >= longest,
            false => (duty.spent && !debt.is_zero()) || debt + rules.shortest(true) > longest,
        }
    }

    /// Until when a load that is off, or on, must stay so. `None` if it is free.
    pub(super) fn locked_until(&self, load: &Entity, off: bool, occasion: Occasion, at: &Situation) -> Option<Time> {
        let rules = at.rules.of(&load.id);
        let own = self.duties.get(&load.id).filter(|duty| duty.off == off).map(|duty| duty.at);
        let until = if rules.min_on.is_some() || rules.min_off.is_some() {
            let switch = rules.pause_switch.as_ref().and_then(|id| at.home.get(id)).unwrap_or(load);
            // A restart of Home Assistant renews every entity's time, so Steward's own record counts first.
            let changed = Some(switch.state.changed_at).filter(|&changed| changed <= at.now + minutes(1));
            let since = if self.holds.contains_key(&load.id) { own.or(changed) } else { own.max(changed) };
            since.filter(|_| !rules.shortest(off).is_zero())? + rules.shortest(off)
        } else {
            own.filter(|_| occasion == Occasion::Replanning && load.kind != Kind::Light)? + SETTLE
        };
        (until > at.now).then_some(until)
    }

    /// Notes every held load that has gone off or on.
    pub(super) fn note_switchings(&mut self, at: &Situation) {
        for (id, hold) in &self.holds {
            let Some((load, state)) = at.home.get(id).and_then(|load| Some((load, at.state(load)?))) else { continue };
            let ladder = at.ladder(load);
            let (off, was_off) = (hold.is_off(&ladder, &state), hold.is_off(&ladder, &hold.before));
            let last = self.duties.get(id).filter(|duty| duty.at >= hold.since).map_or(was_off, |duty| duty.off);
            if off != last {
                let longest = at.rules.of(id).longest_off(load.kind);
                self.duties.entry(id.clone()).or_default().switch(off, off && !was_off, longest, at.now);
            }
        }
    }
}
