//! The core: one state machine. Time and inputs go in; outputs and the next deadline come out.

mod allowance;
mod desk;
mod executor;
mod messages;
mod talk;
mod turn;
mod view;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use allowance::Allowance;
use desk::{Asker, Desk};
pub use executor::{CallError, Dispatch};
use executor::{Executor, Mandate};
pub use messages::{Input, Memory, Output, Pass, Record, Reply, Utterance};
use talk::{Hands, Talk};
use view::View;

use crate::command::Command;
use crate::demand::{Controller, Overview, Plan, Refusal, Report, Rules, Shift, Situation, Urgency};
use crate::dialogue::{Listener, Voice};
use crate::goals::Sharing;
use crate::home::{EntityId, Home, Survey};
use crate::language::Languages;
use crate::units::{Time, Watts, seconds};

/// A smaller step back is the clock being kept in time.
const JUMP: std::time::Duration = seconds(2);

/// What is not urgent is written down within this time.
const SOON: std::time::Duration = seconds(1);

/// The settings that the core needs.
#[derive(Clone, Debug)]
pub struct Household {
    pub rules: Rules,
    /// The sensors for a health reading, where they aren't found by themselves.
    pub health: BTreeMap<String, Vec<EntityId>>,
    pub commands_at_once: usize,
    pub sharing: Sharing,
    pub has_model: bool,
}

pub struct Agent {
    view: View,
    connected: bool,
    stops: bool,
    controller: Controller,
    desk: Desk,
    executor: Executor,
    talk: Talk,
    now: Time,
    deadline: Option<Time>,
}

impl Agent {
    pub fn new(household: Household, languages: Arc<Languages>, mut memory: Memory) -> Self {
        memory.wisdom.communities.sharing = household.sharing;
        Self {
            view: View::new(household.rules, memory.experience),
            connected: false,
            stops: false,
            deadline: None,
            // A clock that starts before this has been set back.
            now: memory.ledger.latest().unwrap_or_default(),
            controller: Controller::new(memory.ledger),
            desk: Desk::default(),
            executor: Executor::new(household.commands_at_once),
            talk: Talk::new(languages, household.health, memory.wisdom, household.has_model),
        }
    }

    pub fn home(&self) -> &Home {
        &self.view.home
    }

    pub fn survey(&mut self) -> &Survey {
        self.view.refresh(self.now);
        &self.view.survey
    }

    /// What a request would do, with the problem that was solved for it.
    pub fn preview(&mut self, shift: Shift, now: Time) -> (Plan, Report) {
        self.survey();
        self.controller.preview(shift, &self.view.at(now))
    }

    /// `None` while Home Assistant is away.
    pub fn overview(&mut self, now: Time) -> Option<Overview> {
        self.survey();
        self.connected.then(|| self.controller.overview(&self.view.at(now)))
    }

    pub fn is_connected(&self) -> bool {
        self.connected
    }

    pub fn meter(&self) -> Option<Watts> {
        self.controller.meter()
    }

    /// Reads something about the loads.
    pub fn inspect<T>(&mut self, now: Time, read: impl FnOnce(&Controller, &Situation) -> T) -> T {
        self.survey();
        read(&self.controller, &self.view.at(now))
    }

    /// Reads something about rooms and wishes, as a conversation in English would see it.
    pub fn explore<T>(&mut self, now: Time, read: impl FnOnce(&Listener) -> T) -> T {
        self.survey();
        self.talk.listen("", None, &self.controller, self.view.at(now), |_, listener| read(listener))
    }

    pub fn languages(&self) -> &Languages {
        &self.talk.languages
    }

    /// A report in the home's language.
    pub fn message(&self, report: &Report, now: Time) -> String {
        let home = self.home();
        Voice { pack: &self.talk.languages.or_fallback(&home.layout.language).pack, home }.report(report, now)
    }

    /// Whether, after `Input::Stop`, all that can be put back is.
    pub fn has_stopped(&self) -> bool {
        self.stops && (!self.connected || self.controller.is_settled())
    }

    /// When `Input::Tick` is due, if nothing else comes first.
    pub fn deadline(&self) -> Option<Time> {
        self.deadline
    }

    fn next_deadline(&self) -> Option<Time> {
        let controller = self.connected.then(|| self.controller.deadline(&self.view.at(self.now))).flatten();
        [controller, self.desk.deadline(), self.executor.deadline(), self.view.deadline()].into_iter().flatten().min()
    }

    /// Returns whether the clock was set back.
    fn set_clock(&mut self, now: Time) -> bool {
        let back = self.now.since(now);
        if back > JUMP {
            self.controller.rewind(back, now);
            self.executor.rewind(back);
            self.desk.rewind(back);
        }
        self.now = now;
        back > JUMP
    }

    pub fn handle(&mut self, input: Input, now: Time) -> Vec<Output> {
        let is_due = self.set_clock(now) || self.deadline.is_some_and(|deadline| now >= deadline);
        let mut outputs = Vec::new();
        match input {
            Input::Layout(layout) => {
                self.view.home.set_layout(*layout);
                let renames = self.view.follow_renames(&mut self.controller, now);
                outputs.extend((!renames.is_empty()).then_some(Output::Renamed(renames)));
            }
            Input::States(states) => {
                self.view.home.set_states(states);
                self.connected = true;
                self.controller.reconnected();
                let languages = self.talk.languages.clone();
                self.talk.index(languages.or_fallback(&self.view.home.layout.language), &self.view.home);
            }
            Input::State(id, state) => {
                let was_set = self.view.set_state(&id, state.map(|state| *state), now);
                let urgency = self.controller.follow(&id, was_set, &self.view.at(now));
                // Most changes in a busy home concern nothing that is under way.
                if urgency != Urgency::Now && !self.executor.waits_for(&id) && !is_due {
                    let soon = (urgency == Urgency::Soon).then(|| now + SOON);
                    self.deadline = self.deadline.into_iter().chain(self.view.deadline()).chain(soon).min();
                    return outputs;
                }
            }
            Input::Called { .. } if self.controller.ledger.holds.is_empty() => return Vec::new(),
            Input::Called { touch, domain, target } => {
                let at = self.view.at(now);
                let reached = target.map_or_else(
                    || at.home.entities().map(|entity| entity.id.clone()).collect(),
                    |target| at.home.reach(&target),
                );
                let in_domain = |id: &EntityId| domain.as_deref().is_none_or(|domain| id.domain() == domain);
                self.controller.called(touch, reached.into_iter().filter(in_domain), &at);
            }
            Input::Lost => {
                self.connected = false;
                self.executor.abandon();
                self.controller.disconnected(now);
                self.desk.refuse_waiting(&Refusal::NotConnected);
            }
            Input::Demand { ticket, request } => match request {
                Ok(_) if !self.connected => self.desk.refuse(Asker::Caller(ticket), Refusal::NotConnected),
                Ok(request) => {
                    self.survey();
                    self.desk.take(Asker::Caller(ticket), request, &self.controller, &self.view.at(now));
                }
                Err(refusal) => self.desk.refuse(Asker::Caller(ticket), refusal),
            },
            Input::Say { ticket, utterance } => {
                self.survey();
                self.talk.hear(ticket, utterance, self.connected, &self.controller, self.view.at(now));
            }
            Input::Act { ticket, entity, setting } => self.talk.act(ticket, &entity, setting, &self.view.home),
            Input::Advised { ticket, advice } => self.talk.advised(ticket, advice, &self.controller, self.view.at(now)),
            Input::Wisdom(change) => return Vec::from_iter(self.talk.change(change)),
            Input::Sent { id, result } => {
                self.executor.sent(id, result, !self.controller.ledger.limits().is_empty(), now)
            }
            Input::Saved { worked } => {
                if self.controller.saved(worked, now) {
                    self.desk.refuse_serving(Refusal::CannotStore);
                }
            }
            Input::Rescued(time) => self.controller.rescued(time, &self.view.at(now)),
            Input::NetSet { worked } => self.controller.net_set(worked, now),
            Input::Passed { ticket, reply } => self.talk.passed(ticket, reply),
            Input::Stop(by) => {
                self.stops = true;
                self.controller.stop(by, now);
            }
            Input::Rules(rules) => {
                self.view.set_rules(*rules);
                self.view.follow_renames(&mut self.controller, now);
            }
            Input::Tick => {}
        }
        if self.view.refresh(now) {
            self.controller.stir();
        }
        outputs.extend(self.view.advance(self.stops, now).map(|learned| Output::Learned(Box::new(learned))));
        while self.advance(&mut outputs) {}
        self.deadline = self.next_deadline();
        outputs
    }

    /// Lets each part do what it can. Returns whether one of them gave another something to do.
    fn advance(&mut self, outputs: &mut Vec<Output>) -> bool {
        let at = self.view.at(self.now);
        if !self.connected {
            self.executor.abandon();
        }
        for (mandate, dispatch) in self.executor.advance(&at) {
            if let Mandate::Resident { turn, undoes, .. } = mandate {
                self.controller.spoken_to(turn, &dispatch.command, undoes, &at);
            }
            outputs.push(Output::Send(Box::new(dispatch)));
        }
        let finished = self.executor.take_finished();
        let mut again = !finished.is_empty();
        for (mandate, outcome) in finished {
            outputs.push(Output::Record(Record::Action {
                at: at.now,
                cause: mandate.cause(),
                outcome: Box::new(outcome.clone()),
            }));
            match (mandate, &outcome.command) {
                (Mandate::Resident { turn, undoes, .. }, _) => {
                    if !outcome.fate.is_refused() {
                        self.controller
                            .overruled(&outcome, undoes, &at)
                            .iter()
                            .for_each(|id| self.executor.withdraw(id));
                    }
                    self.talk.acted(turn, outcome, at.home);
                }
                // Losing Home Assistant is no fault of the device's.
                (_, Command::Set { entity, .. }) => self.controller.moved(entity, &outcome.fate, self.connected, &at),
                (_, Command::Call { .. }) => {}
            }
        }
        if self.connected {
            again |= self.desk.start_next(&mut self.controller, &at);
            for next in self.controller.advance(&at) {
                let mandate = next.direction.map_or(Mandate::Restore, Mandate::Demand);
                self.executor.submit(
                    mandate,
                    Command::Set { entity: next.entity, setting: next.setting },
                    Some(next.from),
                );
                again = true;
            }
            for (entity, fate) in self.controller.concluded(&at) {
                again |= self.executor.conclude(&entity, fate);
            }
            outputs.extend(self.controller.unset_net(&at).map(Output::Net));
        }
        outputs.extend(self.controller.unsaved(at.now).map(|ledger| Output::Save(Box::new(ledger))));
        for (notice, report) in self.controller.take_notices(&at) {
            outputs.push(Output::Notice { notice, message: self.message(&report, at.now), report });
            again = true;
        }
        again |= self.desk.finish(&self.controller, &at);
        for (asker, report) in self.desk.take_answered() {
            match asker {
                Asker::Caller(ticket) => {
                    outputs.push(Output::Report { ticket, message: self.message(&report, at.now), report })
                }
                Asker::Turn(ticket) => self.talk.reported(ticket, &report, &at),
            }
        }
        again
            | self.talk.advance(
                &mut Hands {
                    executor: &mut self.executor,
                    desk: &mut self.desk,
                    controller: &self.controller,
                    outputs,
                },
                &at,
            )
    }
}
