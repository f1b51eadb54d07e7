//! What Steward has sent to one entity, and what that entity has shown of it.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::base::home::Setting;
use crate::base::units::Time;

const MOST_REMEMBERED: usize = 12;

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
    /// Where the entity was taken to be, and what it was sent.
    pub from: Setting,
    pub to: Setting,
    pub at: Time,
    pub stage: Stage,
    /// It reported `to` even before the command, so its state can confirm nothing.
    pub is_blind: bool,
    /// Its own state has shown the command.
    pub is_shown: bool,
    /// The meter has shown the command.
    pub is_metered: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Track {
    /// The latest report that Steward's own commands explain.
    pub seen: Setting,
    /// Where the entity is, by its reports and the meter.
    pub position: Setting,
    /// A command is on disk before it goes out. After a crash, it may have gone out.
    pub staged: Option<(Setting, Time)>,
    /// The latest command that was not refused.
    pub last: Option<Attempt>,
    /// Only the meter showed the command before that one.
    pub hid_the_last: bool,
    /// Where the entity was before. A stale report shows one of these.
    pub earlier: Vec<Setting>,
    /// Earlier commands that may yet take effect, each with the time until which it may.
    pub overdue: Vec<(Setting, Time)>,
    /// Earlier commands that its state has yet to show. A polled device shows them long after.
    pub unreported: Vec<Setting>,
    /// The latest command has to go out again.
    pub must_repeat: bool,
    /// Nothing has confirmed the latest command in time, so its watts are not counted on.
    pub is_in_doubt: bool,
}

impl Track {
    pub fn at(state: Setting) -> Self {
        Self { seen: state.clone(), position: state, ..Self::default() }
    }

    /// Where the entity is if every command has worked.
    pub fn assumed(&self) -> Setting {
        self.last.as_ref().map_or_else(|| self.position.clone(), |last| self.position.after(&last.to))
    }

    pub fn has_stage(&self, stage: Stage) -> bool {
        self.last.as_ref().is_some_and(|last| last.stage == stage)
    }

    /// A device that rounds a command is there too.
    pub fn is_at(&self, target: &Setting) -> bool {
        let was_sent = self.last.as_ref().is_some_and(|last| last.to.reaches(target));
        self.position.reaches(target) || (was_sent && self.has_stage(Stage::Confirmed))
    }

    /// The latest command, if it should have shown an effect and has not.
    pub fn unconfirmed(&self) -> Option<&Attempt> {
        self.last.as_ref().filter(|last| last.stage != Stage::Confirmed && !last.is_blind)
    }

    /// Behind a command that is overdue, whatever seemed to confirm the latest one may have been that other's doing.
    fn may_be_on_its_way(&self) -> bool {
        self.unconfirmed().is_some() || !self.overdue.is_empty()
    }

    /// Keeps watch for a command that is no longer wanted, and may still take effect.
    pub fn expect_late(&mut self, setting: Setting, until: Time) {
        self.overdue.insert(0, (setting, until));
        self.overdue.truncate(MOST_REMEMBERED);
    }

    /// A command goes out. Returns the one before it, which counts again if this one is refused.
    pub fn send(&mut self, from: Setting, to: Setting, is_blind: bool, late: Duration, now: Time) -> Option<Attempt> {
        if let Some(last) = self.last.clone().filter(|last| last.to != to) {
            // If only a disputed report makes this command blind, the state of the one before may turn up again.
            if self.may_be_on_its_way() || (is_blind && !self.seen.reaches(&to)) {
                self.expect_late(last.to.clone(), now + late);
            }
            if !last.is_shown && !last.is_blind && !self.unreported.contains(&last.to) {
                self.unreported.insert(0, last.to);
                self.unreported.truncate(MOST_REMEMBERED);
            }
            (self.hid_the_last, self.is_in_doubt) = (last.is_metered && !last.is_shown, false);
        }
        for earlier in [self.seen.clone(), from.clone()] {
            self.earlier.retain(|other| *other != earlier);
            self.earlier.insert(0, earlier);
        }
        self.earlier.truncate(MOST_REMEMBERED);
        (self.staged, self.must_repeat) = (None, false);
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

    /// Takes a report as true.
    pub fn accept(&mut self, report: Setting) {
        (self.seen, self.position) = (report.clone(), report);
    }

    /// The entity's state shows the latest command.
    pub fn shown(&mut self, report: Setting) {
        self.accept(report);
        if let Some(last) = &mut self.last {
            (last.stage, last.is_shown) = (Stage::Confirmed, true);
        }
        self.is_in_doubt = false;
        self.unreported.clear();
    }

    /// The meter shows the latest command.
    pub fn metered(&mut self) {
        let Some(last) = &mut self.last else { return };
        (last.stage, last.is_metered, self.is_in_doubt) = (Stage::Confirmed, true, false);
        if !last.is_shown {
            self.position = self.position.after(&last.to);
        }
    }

    /// Whether the report is that of an earlier command which took effect late, or shows late.
    pub fn is_late(&self, report: &Setting) -> bool {
        self.overdue.iter().map(|(late, _)| late).chain(&self.unreported).any(|late| report.reaches(late))
    }

    /// An earlier command has taken effect after all, so the latest one has to be sent again.
    pub fn overtaken(&mut self, report: Setting) {
        if let Some(index) = self.overdue.iter().rposition(|(late, _)| report.reaches(late)) {
            self.overdue.remove(index);
        }
        self.unreported.retain(|late| !report.reaches(late));
        self.accept(report);
        if let Some(last) = &mut self.last {
            (last.stage, last.is_shown, last.is_blind, last.is_metered) = (Stage::Unknown, false, false, false);
            self.must_repeat = true;
        }
    }

    /// Steward's commands so far no longer say where the entity is. One that is on its way is still watched for.
    pub fn start_over(&mut self, late_until: Time) {
        let may_land = self.may_be_on_its_way();
        if let Some(last) = self.last.take().filter(|_| may_land) {
            self.expect_late(last.to, late_until);
        }
        (self.staged, self.must_repeat, self.is_in_doubt) = (None, false, false);
        self.unreported.clear();
    }

    /// Steward starts again. A command that was on disk may have gone out.
    pub fn recover(&mut self, late: Duration) {
        if let Some((to, at)) = self.staged.take() {
            let (from, is_blind) = (self.assumed(), self.seen.reaches(&to));
            self.send(from.clone(), to, is_blind, late, at);
            // If it never went out, a stale report may seem to confirm it.
            if !self.is_late(&from) && self.earlier.len() > 1 {
                self.expect_late(from, at + late);
            }
        }
        self.lose_track();
    }

    /// The fate of the command under way will never come, so it is sent again.
    pub fn lose_track(&mut self) {
        if let Some(last) = self.last.as_mut().filter(|last| last.stage == Stage::Sent) {
            (last.stage, self.must_repeat) = (Stage::Unknown, true);
        }
    }

    pub fn times_mut(&mut self) -> impl Iterator<Item = &mut Time> {
        let commands = self.staged.iter_mut().chain(&mut self.overdue).map(|(_, time)| time);
        commands.chain(self.last.as_mut().map(|last| &mut last.at))
    }
}
