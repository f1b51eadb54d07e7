//! A resident's change wins: the load is theirs for the rest of the event, and is not put back.

use std::time::Duration;

use super::Situation;
use super::ledger::{Excuse, Hold, Ledger};
use super::levels::Ladder;
use crate::home::{EntityId, Kind, Setting};
use crate::units::{minutes, seconds};

/// A limit has no end to wait for, so it leaves a resident's load alone for this long.
const TAKEN_FOR: Duration = minutes(60);
const FAILED_FOR: Duration = minutes(10);
/// A lamp that fades reports a few more levels after Steward has let go of it.
const ECHO: Duration = seconds(5);

/// What someone else's call does to the entities that it reaches.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Touch {
    Off,
    /// Switches on, or sets the level of something that is on.
    On,
    /// A set point in the home's scale, or a number's value.
    Value(f64),
    /// A scene, which sets each member in its own way.
    Any,
}

impl Touch {
    /// Whether the call wants the load as it stands. One that changes it is noticed by that change,
    /// so a call that fails, or a schedule's set point on a heater that is shed, costs no restore.
    pub fn confirms(self, part: &EntityId, hold: &Hold, state: &Setting, at: &Situation) -> bool {
        let is_number = Kind::of(part.domain()) == Kind::Number;
        let is_paused_by_it = at.rules.load_of(part) != part;
        let set_point = state
            .temperature
            .filter(|_| hold.draw.set_points.is_some())
            .map(|degrees| at.home.layout.scale.show(degrees));
        match self {
            Self::Off => !is_number && (state.is_off() || hold.target().is_off()),
            Self::On => !is_number && !is_paused_by_it && !state.is_off() && hold.draw.set_points.is_none(),
            Self::Value(value) => state.value.or(set_point).is_some_and(|own| (own - value).abs() < 0.05),
            Self::Any => true,
        }
    }
}

impl Ledger {
    /// Returns whether Steward held the load. `part` is the load or its pause switch, whichever was set.
    /// Only a change against Steward's counts as an override.
    pub(super) fn hand_over(&mut self, id: &EntityId, part: &EntityId, at: &Situation) -> bool {
        self.note_switchings(at);
        let Some(hold) = self.holds.remove(id) else { return false };
        let (level, aim) = (hold.level_now(id, at), hold.target_level());
        if (level - aim) * (hold.level - aim) > 0.0 {
            *self.overrides.entry(id.clone()).or_default() += 1;
        }
        if let Some(duty) = self.duties.get_mut(id) {
            duty.shed = false;
        }
        self.excuse(id, Excuse::Taken, at);
        // What the resident didn't touch is still Steward's to put back, or a charger would stay paused for good.
        let Some((ladder, state)) = at.home.get(id).and_then(|load| Some((at.ladder(load), at.state(load)?))) else {
            return true;
        };
        let state = ladder.snapshot(&state);
        let before = match ladder {
            Ladder::Pausable(_) if part == id => Setting { on: hold.before.on, ..state.clone() },
            Ladder::Pausable(_) => Setting { value: hold.before.value, ..state.clone() },
            Ladder::SetPoint if state.is_off() => Setting { temperature: hold.before.temperature, ..state.clone() },
            _ => return true,
        };
        let rest = Hold::new(before.clone(), hold.draw.level(&ladder, &before), hold.draw, at.now);
        self.holds.insert(id.clone(), Hold { ours: vec![state], ..rest });
        true
    }

    /// A resident has changed a load that Steward doesn't hold.
    pub(super) fn touched(&mut self, id: &EntityId, at: &Situation) {
        let is_echo = self.duties.get(id).is_some_and(|duty| at.now.since(duty.at) < ECHO);
        if let Some(event) = self.event.as_mut().filter(|_| !is_echo && !self.holds.contains_key(id)) {
            event.excused.entry(id.clone()).or_insert(Excuse::Touched);
        }
    }

    pub(super) fn excuse(&mut self, id: &EntityId, excuse: Excuse, at: &Situation) {
        if let Some(event) = &mut self.event {
            event.excused.insert(id.clone(), excuse);
        }
        if !self.limits.is_empty() {
            self.excused.insert(id.clone(), at.now + if excuse == Excuse::Failed { FAILED_FOR } else { TAKEN_FOR });
        }
    }
}
