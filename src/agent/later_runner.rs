//! Fires the commands for later when they are due, and puts devices back when a duration ends.
//!
//! A command is marked on disk before it goes out, and removed when it has ended. One that is found marked after a
//! restart is sent again only if that is harmless: a setting that the device doesn't show yet.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use super::executor::{Executor, Mandate};
use crate::base::command::{Command, Fate, Outcome};
use crate::base::home::{EntityId, Setting};
use crate::base::language::Names;
use crate::base::units::{Time, minutes};
use crate::decisions::dialogue::Voice;
use crate::decisions::energy::{Controller, Mode, Situation};
use crate::decisions::later::{Due, End, LONGEST_WAIT, Pending, Step};

/// A command that is later than this is dropped. The end of a duration never is.
const MOST_LATE: Duration = minutes(5);
const RETRY: Duration = minutes(1);
/// A device that takes the command to go back, and never shows it, is sent it so many times.
const MOST_UNCONFIRMED: u32 = 3;

#[derive(Default)]
pub struct LaterRunner {
    /// Those that were marked since Steward started, and have not gone out.
    marked: HashSet<u64>,
    /// By id: how many commands are under way.
    sending: HashMap<u64, usize>,
    /// By id: how often putting back has failed.
    failures: HashMap<u64, u32>,
    watched: HashSet<EntityId>,
    /// What the household is to be told: a message's key, and what it is about.
    notices: Vec<(&'static str, Pending)>,
}

/// What takes these steps back at `end`. `None` if they change nothing.
pub fn way_back(pending: &Pending, end: &End, controller: &Controller, voice: Voice, now: Time) -> Option<Pending> {
    let back = |step: &Step| {
        let Command::Set { entity: id, setting } = &step.command else { return None };
        let (entity, held) = (voice.home.get(id)?, controller.state_before_holding(id));
        let mut back = held.unwrap_or(&entity.state.setting).undoing(setting);
        // "Leave the fan on for ten minutes" ends with the fan off.
        if back == Setting::power(true) && back == *setting && held.is_none() {
            back = Setting::power(false);
        }
        // A duration that follows another still ends as things were before the first.
        if let Some((.., earlier)) = controller.ledger.later.returns().find(|own| own.1 == id) {
            back = if earlier.is_off() { earlier.clone() } else { earlier.or(&back) };
        }
        let back = if back.is_off() { Setting::power(false) } else { back };
        let instruction =
            (back != *setting && back != Setting::default()).then(|| voice.instruction(entity, setting, back, ""))?;
        Some(Step { left: Some(setting.clone()), ..Step::from(&instruction) })
    };
    let steps: Vec<_> = pending.steps.iter().filter_map(back).collect();
    (!steps.is_empty()).then(|| Pending {
        steps,
        due: end.from(now),
        end: None,
        is_firing: false,
        made_at: now,
        ..pending.clone()
    })
}

impl LaterRunner {
    pub fn watches(&self, id: &EntityId) -> bool {
        self.watched.contains(id)
    }

    pub fn take_notices(&mut self) -> Vec<(&'static str, Pending)> {
        std::mem::take(&mut self.notices)
    }

    /// Marks what has come due, and drops what is too late. Returns whether the ledger has changed.
    fn mark<'v>(&mut self, controller: &mut Controller, voice: &impl Fn(&str) -> Voice<'v>, at: &Situation) -> bool {
        let holds_since = |own: &Pending| own.due.condition().and_then(|condition| condition.since(at.home));
        let is_due = |own: &&Pending| !own.is_firing && (at.now >= own.due.time() || holds_since(own).is_some());
        let due: Vec<_> = controller.ledger.later.pending.iter().filter(is_due).cloned().collect();
        for pending in &due {
            let since = holds_since(pending).or(Some(pending.due.time()).filter(|_| pending.due.condition().is_none()));
            let fault = match since {
                _ if pending.puts_back() => None,
                None => Some("later-expired"),
                Some(since) if at.now.since(since) > MOST_LATE && !self.saw_it_come(pending) => Some("later-late"),
                Some(_) => (controller.ledger.mode == Mode::Trial).then_some("later-failed"),
            };
            let firing = Pending {
                is_firing: true,
                due: Due::After(at.now),
                turn: Mandate::turn_of(pending.id),
                ..pending.clone()
            };
            let back = pending
                .end
                .as_ref()
                .and_then(|end| way_back(&firing, end, controller, voice(&pending.language), at.now));
            let later = &mut controller.ledger.later;
            later.pending.retain(|own| own.id != pending.id);
            match fault {
                Some(key) => self.notices.push((key, pending.clone())),
                None => {
                    self.marked.insert(pending.id);
                    later.pending.push(firing);
                    back.into_iter().for_each(|back| _ = later.add(back));
                }
            }
        }
        !due.is_empty()
    }

    /// Whether its condition has been watched up to now, so that it can only just have come true.
    fn saw_it_come(&self, pending: &Pending) -> bool {
        pending.due.condition().is_some_and(|own| own.tests.iter().all(|(id, _)| self.watches(id)))
    }

    /// Home Assistant was away, so a condition may have held for long.
    pub fn disconnected(&mut self) {
        self.watched.clear();
    }

    /// Whether a marked step still has to go out.
    fn is_needed(step: &Step, pending: &Pending, is_fresh: bool, controller: &Controller, at: &Situation) -> bool {
        let Command::Set { entity, setting } = &step.command else { return is_fresh };
        let state = controller.state_before_holding(entity).or(at.home.reachable(entity).map(|own| &own.state.setting));
        match &step.left {
            // One that shows neither setting has been changed by a resident. One that looks back may be hiding it.
            Some(left) => state.is_none_or(|state| state.fulfils(left) || state.fulfils(setting)),
            None => {
                is_fresh
                    || (at.now.since(pending.due.time()) <= MOST_LATE
                        && state.is_some_and(|state| !state.fulfils(setting)))
            }
        }
    }

    /// Returns whether anything has changed. Call it only once a ledger that is due to be saved is being saved.
    pub fn advance<'v>(
        &mut self,
        controller: &mut Controller,
        executor: &mut Executor,
        (voice, names): (impl Fn(&str) -> Voice<'v>, impl Fn() -> std::sync::Arc<Names>),
        at: &Situation,
    ) -> bool {
        if self.mark(controller, &voice, at) {
            return true;
        }
        let later = &controller.ledger.later;
        if later.watched().any(|id| !self.watched.contains(id)) || self.watched.len() > later.watched().count() {
            self.watched = later.watched().cloned().collect();
        }
        let is_ready = |own: &&Pending| own.is_firing && !self.sending.contains_key(&own.id) && controller.is_stored();
        let Some(mut pending) = later.pending.iter().find(is_ready).cloned() else { return false };
        let (is_fresh, all) = (self.marked.remove(&pending.id), std::mem::take(&mut pending.steps));
        // What has become a way into the home since it was planned stays shut.
        let opens = |step: &Step| match &step.command {
            Command::Set { entity, setting } => {
                at.home.get(entity).is_some_and(|entity| names().lets_in(entity, setting))
            }
            Command::Call { entities, .. } => entities.iter().any(|id| names().guarded.contains(id)),
        };
        let (barred, steps): (Vec<_>, Vec<_>) =
            all.into_iter().filter(|step| Self::is_needed(step, &pending, is_fresh, controller, at)).partition(opens);
        self.notices
            .extend((!barred.is_empty()).then(|| ("later-failed", Pending { steps: barred, ..pending.clone() })));
        for step in &steps {
            executor.submit(
                Mandate::Later { id: pending.id, puts_back: step.left.is_some() },
                step.command.clone(),
                None,
            );
        }
        self.sending.extend((!steps.is_empty()).then_some((pending.id, steps.len())));
        controller.ledger.later.drop_steps(|own, step| own.id == pending.id && !steps.contains(step));
        // After a restart, a way back no longer knows that this is its own command.
        let undoes = |back: &Step| {
            steps.iter().any(|step| {
                matches!(&step.command, Command::Set { setting, .. } if back.left.as_ref() == Some(setting))
                    && step.command.entities() == back.command.entities()
            })
        };
        for back in controller.ledger.later.pending.iter_mut().filter(|own| !is_fresh && own.steps.iter().any(undoes)) {
            back.turn = Mandate::turn_of(pending.id);
        }
        true
    }

    /// One of a pending command's steps has ended.
    pub fn ended(&mut self, id: u64, outcome: &Outcome, controller: &mut Controller, at: &Situation) {
        let later = &mut controller.ledger.later;
        let is_it = |own: &Pending, step: &Step| own.id == id && step.command == outcome.command;
        if let Some(mut pending) = later.get(id).cloned() {
            pending.steps.retain(|step| step.command == outcome.command);
            let failures = self.failures.get(&id).copied().unwrap_or(0);
            let is_gone = pending.entities().all(|own| at.home.get(own).is_none()) && RETRY * failures > LONGEST_WAIT;
            let is_hopeless = is_gone || (outcome.fate == Fate::Unknown && failures + 1 >= MOST_UNCONFIRMED);
            if !outcome.fate.worked() && failures == 0 {
                self.notices.push(("later-failed", pending.clone()));
            }
            if outcome.fate.worked() || !pending.puts_back() || is_hopeless {
                later.drop_steps(is_it);
            }
        }
        self.sending.entry(id).and_modify(|count| *count -= 1);
        if self.sending.get(&id) == Some(&0) {
            self.sending.remove(&id);
            let failures = self.failures.remove(&id).unwrap_or(0);
            if let Some(pending) = later.pending.iter_mut().find(|own| own.id == id) {
                (pending.is_firing, pending.due) = (false, Due::After(at.now + RETRY));
                self.failures.insert(id, failures + 1);
            }
        }
    }
}
