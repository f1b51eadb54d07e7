//! What must outlive a crash: the events and limits, and every load that is not as its owner left it.
//!
//! This is a stored format. New fields need defaults.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Situation;
use super::draw::Draw;
use super::duty::Duty;
use super::levels::Ladder;
use super::report::Status;
use super::request::{Cap, Mode, Shift};
use crate::home::{EntityId, Kind, Setting};
use crate::units::{Time, Watts};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Ledger {
    pub event: Option<Event>,
    /// Each has a start, and they are in its order.
    pub scheduled: Vec<Shift>,
    /// At most an automation's and a spoken one.
    pub limits: Vec<Limit>,
    /// Loads that the limit leaves alone, and until when.
    pub excused: BTreeMap<EntityId, Time>,
    pub holds: BTreeMap<EntityId, Hold>,
    pub duties: BTreeMap<EntityId, Duty>,
    /// How often residents have taken each load back.
    pub overrides: BTreeMap<EntityId, u32>,
    pub mode: Mode,
    /// What reductions have shed so far, in watt hours.
    pub saved: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Excuse {
    /// A resident changed it while Steward held it.
    Taken,
    /// A resident changed it before Steward did.
    Touched,
    /// It erred or ignored a command.
    Failed,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub shift: Shift,
    pub started_at: Time,
    pub ends_at: Time,
    /// What the home drew before the event.
    pub total_before: Option<Watts>,
    /// Loads that are left alone for the rest of the event.
    pub excused: BTreeMap<EntityId, Excuse>,
    pub proven: bool,
    /// What the home was last told of it.
    pub announced: Option<Status>,
    /// How often it has been compared with the meter, and what the meter showed the last time.
    pub checks: u8,
    pub measured: Option<Watts>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limit {
    pub cap: Cap,
    pub ends_at: Option<Time>,
    /// The home has been told that it is out of reach.
    pub warned: bool,
}

/// Where an event or the limit wants a load.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Aim {
    pub setting: Setting,
    pub level: f64,
    pub cost: u32,
}

/// What a load's return need not wait for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Waiver {
    /// Its shortest times, after an explicit restore.
    Times,
    /// Room under the limit, because it may not stay as it is.
    Room,
}

/// One load that Steward has changed, or is about to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hold {
    /// The state to return to, and its level.
    pub before: Setting,
    pub level: f64,
    pub draw: Draw,
    pub since: Time,
    pub for_event: Option<Aim>,
    pub for_limit: Option<Aim>,
    /// What the limit had shed of it when the event came, which is not the event's doing.
    pub floor: Watts,
    /// The meter did not show its estimated watts.
    pub doubted: bool,
    pub waiver: Option<Waiver>,
    /// Every setting that Steward's own commands may have left it in. Any other is a resident's doing.
    /// It shrinks to one when a command is confirmed.
    pub ours: Vec<Setting>,
    /// Where it really went, if the device rounded the last command.
    pub landed: Option<Setting>,
}

impl Hold {
    pub fn new(before: Setting, level: f64, draw: Draw, since: Time) -> Self {
        let ours = vec![before.clone()];
        Self {
            before,
            level,
            draw,
            since,
            for_event: None,
            for_limit: None,
            floor: Watts::ZERO,
            doubted: false,
            waiver: None,
            ours,
            landed: None,
        }
    }

    /// The lower of the two aims.
    pub fn aim(&self) -> Option<&Aim> {
        self.for_event.iter().chain(&self.for_limit).min_by(|a, b| a.level.total_cmp(&b.level))
    }

    pub fn target(&self) -> &Setting {
        self.aim().map_or(&self.before, |aim| &aim.setting)
    }

    pub fn target_level(&self) -> f64 {
        self.aim().map_or(self.level, |aim| aim.level)
    }

    /// How much less it draws at a level than before.
    pub fn saves(&self, level: f64) -> Watts {
        self.draw.at(self.level) - self.draw.at(level)
    }

    /// A thermostat counts as off at the lower of its two set points.
    pub fn is_off(&self, ladder: &Ladder, setting: &Setting) -> bool {
        let level = self.draw.level(ladder, setting);
        match self.draw.set_points {
            Some(_) if self.level > 0.0 => level < 99.0,
            _ => level < 0.5,
        }
    }

    pub fn has_arrived(&self) -> bool {
        self.ours == std::slice::from_ref(self.target())
    }

    pub fn is_released(&self) -> bool {
        self.aim().is_none()
    }

    pub fn may_be_at(&mut self, setting: Setting) {
        if !self.ours.contains(&setting) {
            self.ours.push(setting);
        }
    }
}

impl Ledger {
    /// When the event and each limit end.
    pub fn ends(&self) -> impl Iterator<Item = Time> {
        self.event.iter().map(|event| event.ends_at).chain(self.limits.iter().filter_map(|limit| limit.ends_at))
    }

    /// When the load will have been off for as long as it may.
    pub fn runs_out(&self, id: &EntityId, at: &Situation) -> Option<Time> {
        self.duties.get(id)?.runs_out(at.rules.of(id).longest_off(Kind::of(id.domain()))?)
    }

    /// Follows a clock that was set back, so that nothing lasts longer for it.
    pub fn rewind(&mut self, span: Duration) {
        let event = self.event.iter_mut().flat_map(|event| [&mut event.started_at, &mut event.ends_at]);
        let limits = self.limits.iter_mut().filter_map(|limit| limit.ends_at.as_mut()).chain(self.excused.values_mut());
        let loads = self
            .holds
            .values_mut()
            .map(|hold| &mut hold.since)
            .chain(self.duties.values_mut().map(|duty| &mut duty.at));
        event.chain(limits).chain(loads).for_each(|time| time.rewind(span));
    }

    /// The latest moment that it records as past.
    pub fn latest(&self) -> Option<Time> {
        let loads = self.holds.values().map(|hold| hold.since).chain(self.duties.values().map(|duty| duty.at));
        loads.chain(self.event.as_ref().map(|event| event.started_at)).max()
    }
}
