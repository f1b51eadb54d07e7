//! What Steward has sent to one load, and where that leaves it.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::home::Setting;
use crate::units::Time;

const MOST_REMEMBERED: usize = 6;

/// The fate of a command that was not refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Sent,
    Confirmed,
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    /// Where the load was taken to be, and where the command leaves it.
    pub from: Setting,
    pub to: Setting,
    pub at: Time,
    pub stage: Stage,
    /// The load reported `to` even before the command, so its state can confirm nothing.
    pub is_blind: bool,
    /// The load's own state has shown it.
    pub is_shown: bool,
    /// The meter has shown it.
    pub is_metered: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Delivery {
    /// The latest report that Steward's own commands explain.
    pub seen: Setting,
    /// Where the load is, by its reports and the meter.
    pub position: Setting,
    /// A command is on disk before it goes out. After a crash, it may have gone out.
    pub staged: Option<(Setting, Time)>,
    /// The latest command that was not refused.
    pub last: Option<Attempt>,
    /// Only the meter showed the command before that one.
    pub last_was_metered: bool,
    /// Where the load was before that. A stale report shows one of these.
    pub earlier: Vec<Setting>,
    /// Earlier commands that have had no effect so far, each with the time until which it still may.
    pub overdue: Vec<(Setting, Time)>,
    /// The latest command has to go out again.
    pub must_repeat: bool,
    /// Nothing has confirmed the latest command in time, so its watts are not counted on.
    pub is_in_doubt: bool,
    /// Since when it is back. It is watched a little longer, since late reports may follow.
    pub back_at: Option<Time>,
}

impl Delivery {
    pub fn at(state: Setting) -> Self {
        Self { seen: state.clone(), position: state, ..Self::default() }
    }

    /// Where the load is if every command has worked.
    pub fn assumed(&self) -> Setting {
        self.last.as_ref().map_or_else(|| self.position.clone(), |last| self.position.after(&last.to))
    }

    pub fn is_at(&self, target: &Setting) -> bool {
        let was_confirmed = |last: &Attempt| last.stage == Stage::Confirmed && last.to.reaches(target);
        self.position.reaches(target) || (!self.must_repeat && self.last.as_ref().is_some_and(was_confirmed))
    }

    /// The command that is neither confirmed nor given up.
    pub fn unconfirmed(&self) -> Option<&Attempt> {
        self.last.as_ref().filter(|last| last.stage != Stage::Confirmed && !last.is_blind)
    }

    /// Keeps watch for a command that is no longer wanted, and may still take effect.
    pub fn expect_late(&mut self, setting: Setting, until: Time) {
        self.overdue.retain(|(other, _)| *other != setting);
        self.overdue.insert(0, (setting, until));
        self.overdue.truncate(MOST_REMEMBERED);
    }

    /// A command goes out. Returns the one before it, which counts again if this one is refused.
    pub fn send(&mut self, from: Setting, to: Setting, is_blind: bool, late: Duration, now: Time) -> Option<Attempt> {
        if let Some(setting) = self.unconfirmed().map(|last| last.to.clone()).filter(|setting| *setting != to) {
            self.expect_late(setting, now + late);
            self.is_in_doubt = false;
        }
        if let Some(last) = self.last.as_ref().filter(|last| last.to != to) {
            self.last_was_metered = last.is_metered && !last.is_shown;
        }
        self.earlier.retain(|other| *other != from);
        self.earlier.insert(0, from.clone());
        self.earlier.truncate(MOST_REMEMBERED);
        (self.staged, self.must_repeat, self.back_at) = (None, false, None);
        self.last.replace(Attempt {
            from,
            to,
            at: now,
            stage: Stage::Sent,
            is_blind,
            is_shown: false,
            is_metered: false,
        })
    }

    /// Takes a report as the result of Steward's own commands.
    pub fn accept(&mut self, report: Setting) {
        (self.seen, self.position) = (report.clone(), report);
    }

    /// The load's state shows the latest command.
    pub fn shown(&mut self, report: Setting) {
        self.accept(report);
        if let Some(last) = &mut self.last {
            (last.stage, last.is_shown, last.is_blind) = (Stage::Confirmed, true, false);
        }
        (self.must_repeat, self.is_in_doubt) = (false, false);
        // A device takes its commands in order.
        self.overdue.clear();
    }

    /// The meter shows the latest command.
    pub fn metered(&mut self) {
        let Some(last) = &mut self.last else { return };
        (last.stage, last.is_metered, self.is_in_doubt) = (Stage::Confirmed, true, false);
        if !last.is_shown {
            self.position = self.position.after(&last.to);
        }
    }

    /// The load has gone somewhere by itself or by a late command, so the latest one has to be sent again.
    pub fn displaced(&mut self, report: Setting) {
        self.overdue.retain(|(late, _)| !report.reaches(late));
        self.accept(report);
        if let Some(last) = &mut self.last {
            (last.stage, last.is_shown, last.is_blind, last.is_metered) = (Stage::Unknown, false, false, false);
        }
        (self.must_repeat, self.back_at) = (true, None);
    }

    /// Steward starts again. Whatever was on its way may have arrived, or never have left.
    pub fn recover(&mut self, late: Duration) {
        if let Some((to, at)) = self.staged.take() {
            self.send(self.assumed(), to, false, late, at);
        }
        if let Some(last) = self.last.as_mut().filter(|last| last.stage == Stage::Sent) {
            (last.stage, self.must_repeat) = (Stage::Unknown, true);
        }
    }

    pub fn times_mut(&mut self) -> impl Iterator<Item = &mut Time> {
        let commands = self.staged.iter_mut().chain(&mut self.overdue).map(|(_, time)| time);
        commands.chain(self.last.as_mut().map(|last| &mut last.at)).chain(&mut self.back_at)
    }
}
