//! Puts the battery into the mode that the day plan wants, and makes sure that it gets back to normal.

use std::time::Duration;

use super::battery::{BatteryMode, Forced};
use super::feedback::MEMORY;
use super::reconciler::{Authority, Move};
use super::retry::Tries;
use super::situation::Situation;
use crate::base::command::Fate;
use crate::base::home::{EntityId, Setting};
use crate::base::units::{Time, minutes, seconds};

/// A battery whose mode someone else has changed is left alone for this long.
const TAKEN_FOR: Duration = minutes(60);
/// A battery that is back is watched this long, since an earlier command may yet take effect.
const WATCH: Duration = minutes(3);
const AFTER_REFUSAL: Duration = seconds(2);
const AFTER_SILENCE: Duration = seconds(30);

#[derive(Debug, Default)]
pub struct BatteryControl {
    /// The entity that a command is on its way to, and the mode.
    sending: Option<(EntityId, BatteryMode)>,
    tries: Tries,
    /// When someone else last called an action on the `mode` entity.
    called_at: Option<Time>,
    left_alone_until: Time,
    wake: Option<Time>,
}

fn switch(forced: &mut Forced, mode: BatteryMode) {
    if forced.mode != mode {
        let earlier = std::mem::replace(&mut forced.mode, mode);
        forced.earlier.extend((!forced.earlier.contains(&earlier)).then_some(earlier));
        (forced.sent_at, forced.is_confirmed) = (None, false);
    }
}

/// Tells the tries of one mode from another's, also where each is a script.
fn goal(mode: BatteryMode) -> Setting {
    Setting { value: Some(f64::from(mode as u8)), ..Setting::default() }
}

impl BatteryControl {
    pub fn called(&mut self, now: Time) {
        self.called_at = Some(now);
    }

    /// Follows a clock that was set back by `span`, to `now`.
    pub fn rewind(&mut self, span: Duration, now: Time) {
        self.tries.hurry(now);
        self.called_at.iter_mut().chain([&mut self.left_alone_until]).for_each(|time| time.rewind(span));
    }

    pub fn is_sending(&self) -> bool {
        self.sending.is_some()
    }

    /// Takes a command's fate. Returns whether the command was the battery's.
    pub fn moved(&mut self, id: &EntityId, fate: &Fate, forced: &mut Option<Forced>, now: Time) -> bool {
        let Some((_, mode)) = self.sending.take_if(|(entity, _)| entity == id) else { return false };
        match forced.as_mut().filter(|forced| forced.mode == mode) {
            Some(forced) if fate.worked() => (forced.is_confirmed, self.tries) = (true, Tries::default()),
            _ => {
                self.tries.ended(goal(mode), false, if fate.is_refused() { AFTER_REFUSAL } else { AFTER_SILENCE }, now)
            }
        }
        true
    }

    /// Judges what the `mode` entity shows. Returns whether the mode is still Steward's to set.
    fn observe(&mut self, forced: &mut Forced, at: &Situation) -> bool {
        let Some(shown) = at.rules.battery.shown(at.home).filter(|_| self.sending.is_none()) else { return true };
        if shown == Some(forced.mode) {
            forced.is_confirmed |= forced.sent_at.is_some();
            return true;
        }
        let is_called = self.called_at.is_some_and(|time| Some(time) >= forced.sent_at && at.now.since(time) < MEMORY);
        let is_earlier = shown.is_some_and(|mode| forced.earlier.contains(&mode));
        let may_be_late = !forced.is_confirmed || forced.sent_at.is_some_and(|time| at.now.since(time) < WATCH);
        if is_earlier && may_be_late && !is_called {
            forced.is_confirmed = false;
            return true;
        }
        self.left_alone_until = at.now + TAKEN_FOR;
        // A report of the normal mode may be stale after all. Sending that mode makes it true, and harms nobody.
        let is_unsure = shown == Some(BatteryMode::Normal);
        if is_unsure {
            switch(forced, BatteryMode::Normal);
        }
        is_unsure
    }

    /// Brings `stored` up to date, and gives the command that is due. `is_secured` tells whether the way back from a
    /// mode is on disk and with Home Assistant.
    pub fn due(
        &mut self,
        wanted: BatteryMode,
        stored: &mut Option<Forced>,
        is_secured: impl Fn(BatteryMode) -> bool,
        at: &Situation,
    ) -> Option<Move> {
        let rules = &at.rules.battery;
        self.wake = None;
        stored.take_if(|forced| !self.observe(forced, at));
        let wanted = if at.now < self.left_alone_until { BatteryMode::Normal } else { wanted };
        // A mode that the household has chosen itself stays.
        let is_free = rules.mode.is_none() || rules.shown(at.home) == Some(Some(BatteryMode::Normal));
        if stored.is_none() && wanted != BatteryMode::Normal && is_free && rules.unknown_mode(at.home).is_none() {
            *stored = Some(Forced { way_back: rules.command(BatteryMode::Normal, at.home), ..Forced::default() });
        }
        let forced = stored.as_mut()?;
        switch(forced, wanted);
        if forced.is_confirmed {
            self.wake = forced.sent_at.filter(|_| forced.is_back()).map(|time| time + WATCH);
            stored.take_if(|_| self.wake.is_some_and(|time| at.now >= time));
            return None;
        }
        self.wake = self.tries.next_at(&goal(wanted)).filter(|&time| at.now < time);
        let is_return = wanted == BatteryMode::Normal;
        let is_due = self.sending.is_none() && self.wake.is_none() && (is_return || is_secured(wanted));
        let command = rules.command(wanted, at.home).or_else(|| forced.way_back.clone().filter(|_| is_return));
        let (entity, setting) = command.filter(|(id, _)| is_due && at.home.reachable(id).is_some())?;
        forced.sent_at = Some(at.now);
        self.sending = Some((entity.clone(), wanted));
        let authority = if is_return { Authority::Return } else { Authority::Plan };
        Some(Move { entity, setting, from: Setting::default(), authority })
    }

    pub fn deadline(&self) -> Option<Time> {
        self.wake
    }
}
