//! Follows what happens in the home: states, other people's calls, spoken commands, and new entity ids.

use std::collections::BTreeSet;

use super::{Controller, Spoken};
use crate::base::command::{Command, Outcome};
use crate::base::home::{EntityId, Kind, Layout, Selection, Setting};
use crate::decisions::energy::delivery::{Delivery, Part};
use crate::decisions::energy::duty::Occasion;
use crate::decisions::energy::hold::Hold;
use crate::decisions::energy::identity::Renames;
use crate::decisions::energy::ledger::Excuse;
use crate::decisions::energy::overrides::{Takeover, Touch};
use crate::decisions::energy::report::Status;
use crate::decisions::energy::situation::Situation;

/// How soon the controller has to look at a change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Urgency {
    Now,
    /// There is something to write down.
    Soon,
    Never,
}

/// The entities that a command reaches, groups' members included.
fn reached(command: &Command, at: &Situation) -> BTreeSet<EntityId> {
    at.home.select(&Selection { entities: command.entities().into(), ..Selection::default() })
}

impl Controller {
    /// An entity has a new state. `was_set` if it is a load and stands differently. This never looks at the whole
    /// home: a change that concerns no held load waits for the next review.
    pub fn follow(&mut self, id: &EntityId, was_set: bool, at: &Situation) -> Urgency {
        let has_claims =
            self.ledger.claims.has_running() || self.ledger.battery.is_some() || !self.ledger.limits().is_empty();
        if at.survey.is_meter(id) {
            self.read_meter(at);
            return if has_claims || !self.ledger.holds.is_empty() { Urgency::Now } else { Urgency::Never };
        }
        let load = at.rules.load_of(at.survey.measured.get(id).unwrap_or(id));
        if self.ledger.holds.contains_key(load) {
            self.review_soon();
            return Urgency::Now;
        }
        if self.is_planned_by(id, at) {
            return Urgency::Now;
        }
        if was_set {
            self.feedback.spoil();
            // A charger changes by itself when a car comes or goes.
            if at.rules.of(load).connected.is_none() && at.rules.of(load).pause_switch.is_none() {
                self.ledger.leave_to_resident(load, at.now);
            }
            let is_news = self.ledger.touched(load) || !self.ledger.claims.surpluses.is_empty();
            return if is_news { Urgency::Soon } else { Urgency::Never };
        }
        if !at.survey.telling.contains(id) || self.ledger.excused_from_events.contains_key(load) {
            return Urgency::Never;
        }
        let room_of = |id| at.home.get(id).and_then(|entity| entity.listing.room.as_ref());
        let is_sensor = !Kind::of(load.domain()).can_be_a_load();
        let is_near_a_hold = is_sensor && self.ledger.held().any(|(held, _)| room_of(held) == room_of(id));
        let falls_short = self.ledger.claims.event().is_some_and(|event| event.announced != Some(Status::Met));
        if !is_near_a_hold && !falls_short {
            return Urgency::Never;
        }
        self.review_soon();
        Urgency::Now
    }

    /// Whether the day plan reads this entity.
    fn is_planned_by(&self, id: &EntityId, at: &Situation) -> bool {
        let battery = &at.rules.battery;
        let mut loads = self.ledger.claims.runs.iter().map(|run| &run.load).chain(self.ledger.full_cars.keys());
        loads.any(|load| load == id || at.rules.of(load).named().any(|other| other == id))
            || (battery.modes.is_some()
                && (battery.mode.as_ref() == Some(id) || battery.level_sensor(at.home) == Some(id)))
    }

    pub(super) fn hand_over(&mut self, id: &EntityId, part: Part, takeover: Takeover, excuse: Excuse, at: &Situation) {
        self.ledger.hand_over(id, part, takeover, excuse, at);
        self.feedback.spoil();
        self.review_now(Occasion::Replanning);
    }

    /// Someone else has called an action on these entities.
    pub fn called(&mut self, touch: Touch, reached: impl Iterator<Item = EntityId>, at: &Situation) {
        for part in reached {
            if at.rules.battery.mode.as_ref() == Some(&part) {
                self.battery.called(at.now);
            }
            let id = at.rules.load_of(&part).clone();
            let Some(hold) = self.ledger.holds.get_mut(&id) else { continue };
            self.observer.called(&id, Part::of(&part, at), touch, at.now);
            if let Some(setting) = touch.without_change(&part, hold, at) {
                self.hand_over(&id, Part::of(&part, at), Takeover::Asked(setting), Excuse::Taken, at);
            } else if let Some(value) = touch.value_for(&part, at) {
                hold.before = value.cut_to(&hold.before).or(&hold.before);
            } else if let Some(load) = at.home.get(&id).filter(|_| touch == Touch::Off && hold.is_paused_by_run()) {
                hold.return_to_off(&at.level_set(load));
            }
        }
    }

    /// A resident's command goes out.
    pub fn spoken_to(&mut self, turn: u64, command: &Command, undoes: bool, at: &Situation) {
        if self.ledger.holds.is_empty() && self.spoken.is_empty() {
            return;
        }
        for part in reached(command, at) {
            let id = at.rules.load_of(&part);
            if self.ledger.holds.contains_key(id) {
                self.observer.called(id, Part::of(&part, at), Touch::Any, at.now);
            }
            if !undoes && self.spoken.get(id).is_none_or(|spoken| spoken.turn != turn) {
                self.spoken.remove(id);
                let overrides = self.ledger.overrides.get(id).copied();
                let spoken = self.ledger.hold(id).map(|hold| Spoken { turn, hold: hold.clone(), overrides });
                self.spoken.extend(spoken.map(|spoken| (id.clone(), spoken)));
            }
        }
    }

    /// A resident's command was not refused. Gives the entities that are now theirs.
    pub fn overruled(&mut self, outcome: &Outcome, undoes: bool, at: &Situation) -> BTreeSet<EntityId> {
        let setting = match &outcome.command {
            Command::Set { setting, .. } => setting.clone(),
            Command::Call { .. } => Setting::default(),
        };
        let mut reached = reached(&outcome.command, at);
        reached.retain(|part| {
            let id = at.rules.load_of(part);
            let Some(load) = at.home.get(id).filter(|load| load.kind.can_be_a_load()) else { return false };
            if undoes && self.hold_again(id, at) {
                return false;
            }
            let Some(hold) = self.ledger.holds.get_mut(id) else {
                self.ledger.touched(id);
                self.ledger.leave_to_resident(id, at.now);
                return true;
            };
            if setting == Setting::power(false) && hold.is_paused_by_run() && outcome.before.is_off() {
                hold.return_to_off(&at.level_set(load));
                return false;
            }
            // A set point leaves a mode or a fan speed to Steward, and "on" a dimmed lamp's level.
            if setting.temperature.is_some() && setting == setting.set_points() && hold.draw.set_points.is_none() {
                hold.before = setting.cut_to(&hold.before).or(&hold.before);
                return false;
            }
            let changes_nothing =
                load.kind == Kind::Light && setting == Setting::power(true) && outcome.before.on == Some(true);
            // One that shows no effect yet is noticed by its report, if that comes.
            let is_taken = (outcome.fate.worked() || hold.target().reaches(&setting)) && !changes_nothing;
            if is_taken {
                let setting =
                    at.report(load).filter(|report| report.fulfils(&setting)).unwrap_or_else(|| setting.clone());
                self.hand_over(id, Part::of(part, at), Takeover::Asked(setting), Excuse::Taken, at);
            }
            is_taken
        });
        reached
    }

    fn has_claims_on(&self, hold: &Hold) -> bool {
        (hold.for_event.is_some() && self.ledger.claims.event().is_some())
            || (hold.for_limit.is_some() && !self.ledger.limits().is_empty())
            || hold.planned().is_some()
    }

    /// Where an undo takes a load that was held when the resident spoke, if nothing would hold it any longer.
    pub fn state_before_holding(&self, id: &EntityId) -> Option<&Setting> {
        self.spoken.get(id).map(|spoken| &spoken.hold).filter(|hold| !self.has_claims_on(hold)).map(|hold| &hold.before)
    }

    /// A resident has undone their change, so the load is held as it was. Returns whether it had been.
    fn hold_again(&mut self, id: &EntityId, at: &Situation) -> bool {
        let Some(Spoken { mut hold, overrides, .. }) =
            self.spoken.remove(id).filter(|own| self.has_claims_on(&own.hold))
        else {
            return false;
        };
        // If it doesn't show its aim yet, it is sent there once more.
        if let Some(report) = at.home.get(id).and_then(|load| Some(at.level_set(load).whole(&at.report(load)?))) {
            hold.delivery = Delivery::at(&report);
        }
        let ledger = &mut self.ledger;
        hold.for_event.take_if(|_| ledger.claims.event().is_none());
        hold.for_limit.take_if(|_| ledger.limits().is_empty());
        ledger.holds.insert(id.clone(), Hold { is_accepted: true, ..hold });
        ledger.excused_from_events.remove(id);
        ledger.excused_from_limits.remove(id);
        ledger.excused_from_surplus.remove(id);
        ledger.claims.runs.iter_mut().filter(|run| run.load == *id).for_each(|run| run.is_taken = false);
        ledger.overrides.remove(id);
        ledger.overrides.extend(overrides.map(|count| (id.clone(), count)));
        self.observer.forget(id);
        self.review_now(Occasion::Asked);
        true
    }

    /// Follows the entities that have a new id in this layout, and gives them.
    pub fn rename(&mut self, layout: &Layout) -> Renames {
        let renames = self.ledger.identities.renames(layout);
        self.ledger.rename(&renames);
        renames
    }

    /// Notes the registry ids of all that the ledger names, and of these.
    pub fn identify<'a>(&mut self, others: impl Iterator<Item = &'a EntityId>, layout: &Layout) {
        let named: Vec<_> = self.ledger.named().cloned().chain(others.cloned()).collect();
        self.ledger.identities.renew(named.iter(), layout);
    }
}
