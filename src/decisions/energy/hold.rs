//! One load that Steward has changed, or is about to: where it was, and where the claims want it.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::delivery::Delivery;
use super::draw::Draw;
use super::levels::LevelSet;
use super::report::Step;
use super::situation::Situation;
use crate::base::home::{EntityId, Kind, Setting};
use crate::base::units::{Time, Watts, minutes};

/// How long after it was sent a command may still take effect. A battery radiator valve may sleep for minutes.
pub fn lateness(id: &EntityId) -> Duration {
    minutes(if Kind::of(id.domain()) == Kind::Climate { 10 } else { 3 })
}

/// Where one kind of claim wants a load.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Aim {
    pub setting: Setting,
    pub level: f64,
    pub cost: u32,
}

/// A condition that a load may skip when it is put back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Waiver {
    /// Skips `min_on` and `min_off`, after an explicit restore.
    Times,
    /// Skips waiting for headroom under a limit, because the load may not stay as it is.
    #[serde(rename = "room")]
    Headroom,
    /// Skips both, because a resident has asked for the load.
    Both,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hold {
    /// The state to return to, and its level.
    pub before: Setting,
    pub level: f64,
    pub draw: Draw,
    pub since: Time,
    /// The higher of these two takes the place of `before` as the state that events and limits move it from.
    #[serde(default)]
    pub for_run: Option<Aim>,
    #[serde(default)]
    pub for_surplus: Option<Aim>,
    pub for_event: Option<Aim>,
    pub for_limit: Option<Aim>,
    /// The watts that a limit had already shed from it when the event came. The event doesn't count them.
    pub floor: Watts,
    pub waiver: Option<Waiver>,
    /// A resident undid their own change, which returned the load to its aim. Planning leaves it there.
    #[serde(default)]
    pub is_accepted: bool,
    pub delivery: Delivery,
}

impl Hold {
    pub fn new(before: Setting, level: f64, draw: Draw, since: Time) -> Self {
        Self {
            delivery: Delivery::at(&before),
            before,
            level,
            draw,
            since,
            for_run: None,
            for_surplus: None,
            for_event: None,
            for_limit: None,
            floor: Watts::ZERO,
            waiver: None,
            is_accepted: false,
        }
    }

    /// Where the day plan wants it: the higher of the run's and the surplus's aim.
    pub fn planned(&self) -> Option<&Aim> {
        self.for_surplus.iter().chain(&self.for_run).max_by(|a, b| a.level.total_cmp(&b.level))
    }

    /// The level that it would have without events and limits.
    pub fn base_level(&self) -> f64 {
        self.planned().map_or(self.level, |aim| aim.level)
    }

    /// The level that it would have without the surplus either.
    pub fn run_level(&self) -> f64 {
        self.for_run.as_ref().map_or(self.level, |aim| aim.level)
    }

    pub fn set_for_run(&mut self, aim: Option<Aim>) {
        let base = self.base_level();
        self.for_run = aim;
        let level = self.run_level();
        self.for_surplus.take_if(|surplus| surplus.level <= level);
        self.rebase(base);
    }

    pub fn set_for_surplus(&mut self, aim: Option<Aim>) {
        let base = self.base_level();
        self.for_surplus = aim;
        self.rebase(base);
    }

    /// Drops the event's and the limit's aim if the base level, which was `old`, has moved past them.
    fn rebase(&mut self, old: f64) {
        let new = self.base_level();
        if new != old {
            self.for_event.take_if(|aim| (aim.level - old) * (aim.level - new) <= 0.0);
            self.for_limit.take_if(|aim| aim.level >= new);
            self.draw.is_idle &= new < old;
            self.waiver = None;
        }
    }

    /// The lower of the event's and the limit's aim, or else the day plan's.
    pub fn aim(&self) -> Option<&Aim> {
        self.for_event.iter().chain(&self.for_limit).min_by(|a, b| a.level.total_cmp(&b.level)).or(self.planned())
    }

    pub fn target(&self) -> &Setting {
        self.aim().map_or(&self.before, |aim| &aim.setting)
    }

    pub fn target_level(&self) -> f64 {
        self.aim().map_or(self.level, |aim| aim.level)
    }

    /// Drops the event's and the limit's aim, so that the load is put back or follows the day plan.
    pub fn release(&mut self, waiver: Option<Waiver>) {
        (self.for_event, self.for_limit, self.waiver, self.is_accepted) = (None, None, waiver, false);
    }

    pub fn is_paused_by_run(&self) -> bool {
        self.for_run.is_some() && self.target().is_off() && self.delivery.seen().is_off()
    }

    /// Someone wants it off, and a run's pause has it off already. The run goes on, and leaves it off at its end.
    pub fn return_to_off(&mut self, level_set: &LevelSet) {
        self.before = level_set.whole(&self.before.after(&Setting::power(false)));
        self.level = self.draw.level(level_set, &self.before);
    }

    /// Drops every aim.
    pub fn release_wholly(&mut self, waiver: Option<Waiver>) {
        (self.for_run, self.for_surplus) = (None, None);
        self.release(waiver);
    }

    /// Whether it is to be as it was, be that for good or for a run's pause.
    pub fn is_returning(&self) -> bool {
        self.is_released() || (self.planned().is_some() && *self.target() == self.before)
    }

    pub fn is_released(&self) -> bool {
        self.aim().is_none()
    }

    /// Whether the load is back as it was. The hold stays a little longer to catch late reports.
    pub fn is_back(&self) -> bool {
        self.delivery.back_at.is_some() && self.is_released()
    }

    pub fn has_arrived(&self) -> bool {
        self.is_back() || self.delivery.is_at(self.target())
    }

    /// Whether its next move has to respect `min_on` and `min_off`.
    pub fn keeps_times(&self) -> bool {
        !matches!(self.waiver, Some(Waiver::Times | Waiver::Both)) || !self.is_released()
    }

    /// Whether its return has to wait for headroom under the limits.
    pub fn needs_headroom(&self) -> bool {
        !matches!(self.waiver, Some(Waiver::Headroom | Waiver::Both))
    }

    /// How much less it draws at a level than at its base level.
    pub fn saves(&self, level: f64) -> Watts {
        self.draw.at(self.base_level()) - self.draw.at(level)
    }

    /// Whether a setting counts as off. A thermostat does at the set point at which it draws less.
    pub fn is_off(&self, level_set: &LevelSet, setting: &Setting) -> bool {
        let level = self.draw.level(level_set, setting);
        match self.draw.set_points {
            Some(_) if self.level > 0.0 => level < 99.0,
            _ => level < 0.5,
        }
    }

    /// Whether it is off for `min_on`, `min_off` and `max_off`. A command whose fate is unknown counts as obeyed.
    pub fn counts_as_off(&self, level_set: &LevelSet) -> bool {
        self.is_off(level_set, &self.delivery.presumed())
    }

    /// Its level if the load or its pause switch had this setting, and the other stayed as it is.
    pub fn level_with(&self, level_set: &LevelSet, part: &Setting) -> f64 {
        let whole = self.delivery.position();
        self.draw.level(level_set, &if whole.value.is_some() { part.or(&whole) } else { part.clone() })
    }

    /// Its current level. While it is unreachable, it is taken to be at its target.
    pub fn level_now(&self, id: &EntityId, at: &Situation) -> f64 {
        let load = at.home.reachable(id);
        load.map_or(self.target_level(), |load| self.draw.level(&at.level_set(load), &self.delivery.position()))
    }

    /// The step that it makes between two levels.
    pub fn step(&self, id: &EntityId, from: f64, to: f64, at: &Situation) -> Step {
        Step {
            watts: (self.saves(to) - self.saves(from)).abs(),
            cost: self.aim().map_or(0, |aim| aim.cost),
            ..bare_step(id, &self.draw, from, to, at)
        }
    }

    /// The watts that it saves for a limit, which an event doesn't count as its own.
    pub fn floor_for_event(&self) -> Watts {
        match (&self.for_event, &self.for_limit) {
            (Some(_), _) => self.floor,
            (None, limit) => limit.as_ref().map_or(Watts::ZERO, |aim| self.saves(aim.level)),
        }
    }

    /// How much less it draws because of the events.
    pub fn credit(&self, id: &EntityId, at: &Situation) -> Watts {
        let level = self.level_now(id, at);
        match &self.for_event {
            Some(aim) if aim.level < self.base_level() => {
                (self.saves(level.max(aim.level)) - self.floor).max(Watts::ZERO)
            }
            None if !self.is_released() => Watts::ZERO,
            _ => self.saves(level),
        }
    }
}

/// A step without its watts and cost.
pub fn bare_step(id: &EntityId, draw: &Draw, from: f64, to: f64, at: &Situation) -> Step {
    let load = at.home.get(id);
    Step {
        room: load.and_then(|load| at.home.room_of(load)).map(|room| room.name.clone()),
        occupied: at.survey.occupied(at.home, load.and_then(|load| load.listing.room.as_ref()), at.now),
        entity: id.clone(),
        name: load.map_or(id.as_str(), |load| &load.state.name).into(),
        from,
        to,
        watts: Watts::ZERO,
        cost: 0,
        source: draw.source,
        is_idle: draw.is_idle,
    }
}
