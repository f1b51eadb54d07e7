//! The core: one state machine. Time and inputs go in; outputs and the next deadline come out.

mod allowance;
mod desk;
mod executor;
mod messages;
mod talk;
mod turn;

use std::collections::BTreeMap;
use std::sync::Arc;

use desk::{Asker, Desk};
pub use executor::Dispatch;
use executor::{Executor, Mandate};
pub use messages::{Input, Output, Pass, Record, Reply, Utterance};
use talk::{Hands, Talk};

use crate::command::{Command, Fate};
use crate::demand::{Keeper, Ledger, Plan, Refusal, Report, Rules, Shift, Situation};
use crate::dialogue::Voice;
use crate::home::{EntityId, Home, Survey};
use crate::language::Languages;
use crate::units::Time;

/// The settings that the core needs.
#[derive(Clone, Debug)]
pub struct Household {
    pub rules: Rules,
    /// The sensors for a health reading, where they aren't found by themselves.
    pub health: BTreeMap<String, Vec<EntityId>>,
    pub commands_at_once: usize,
}

pub struct Agent {
    home: Home,
    connected: bool,
    rules: Rules,
    /// With the shape of the home that it was made from.
    survey: (u64, Survey),
    keeper: Keeper,
    desk: Desk,
    executor: Executor,
    talk: Talk,
    now: Time,
}

impl Agent {
    /// `ledger` is the last one that was saved.
    pub fn new(household: Household, languages: Arc<Languages>, ledger: Ledger) -> Self {
        Self {
            home: Home::default(),
            connected: false,
            rules: household.rules,
            survey: Default::default(),
            keeper: Keeper::new(ledger),
            desk: Desk::default(),
            executor: Executor::new(household.commands_at_once),
            talk: Talk::new(languages, household.health),
            now: Time::default(),
        }
    }

    pub fn home(&self) -> &Home {
        &self.home
    }

    pub fn survey(&mut self) -> &Survey {
        if self.survey.0 != self.home.shape() {
            self.survey = (self.home.shape(), Survey::of(&self.home, &self.rules.sensors));
        }
        &self.survey.1
    }

    /// What a request would do, with the problem that was solved for it.
    pub fn preview(&mut self, shift: Shift, now: Time) -> (Plan, Report) {
        self.survey();
        let at = Situation { home: &self.home, survey: &self.survey.1, rules: &self.rules, now };
        let event = self.keeper.ledger.event_for(shift, &at);
        let plan = self.keeper.ledger.plan(&event, &at);
        let report = event.preview(&plan, &at);
        (plan, report)
    }

    /// A report in the home's language.
    pub fn message(&self, report: &Report, now: Time) -> String {
        Voice { pack: &self.talk.languages.or_fallback(&self.home.layout.language).pack, home: &self.home }
            .report(report, now)
    }

    /// When `Input::Tick` is due, if nothing else comes first.
    pub fn deadline(&self) -> Option<Time> {
        let keeper = self.keeper.deadline(self.now).filter(|_| self.connected);
        [keeper, self.desk.deadline(), self.executor.deadline()].into_iter().flatten().min()
    }

    pub fn handle(&mut self, input: Input, now: Time) -> Vec<Output> {
        self.now = now;
        match input {
            Input::Layout(layout) => self.home.set_layout(*layout),
            Input::States(states) => {
                self.home.set_states(states);
                self.connected = true;
                let languages = self.talk.languages.clone();
                self.talk.index(languages.or_fallback(&self.home.layout.language), &self.home);
            }
            Input::State(id, state) => {
                self.home.set_state(id.clone(), state.map(|state| *state));
                // Most changes in a busy home concern nothing that is under way.
                if !self.keeper.is_at_work() && self.executor.deadline().is_none() {
                    return Vec::new();
                }
            }
            Input::Lost => {
                self.connected = false;
                self.executor.abandon();
                self.desk.refuse_waiting(&Refusal::NotConnected);
            }
            Input::Demand { ticket, request } => match request
                .and_then(|request| if self.connected { Ok(request) } else { Err(Refusal::NotConnected) })
            {
                Ok(request) => {
                    self.survey();
                    let at = Situation { home: &self.home, survey: &self.survey.1, rules: &self.rules, now };
                    self.desk.take(Asker::Caller(ticket), request, &self.keeper, &at);
                }
                Err(refusal) => self.desk.refuse(Asker::Caller(ticket), refusal),
            },
            Input::Say { ticket, utterance } => self.talk.hear(ticket, utterance, &self.home, self.connected, now),
            Input::Sent { id, result } => self.executor.sent(id, result, now),
            Input::Saved { worked } => {
                if self.keeper.saved(worked, now) {
                    self.desk.refuse_serving(Refusal::CannotStore);
                }
            }
            Input::Passed { ticket, reply } => self.talk.passed(ticket, reply),
            Input::Tick => {}
        }
        self.survey();
        let mut outputs = Vec::new();
        while self.advance(&mut outputs) {}
        outputs
    }

    /// Lets each part do what it can. Returns whether one of them gave another something to do.
    fn advance(&mut self, outputs: &mut Vec<Output>) -> bool {
        let at = Situation { home: &self.home, survey: &self.survey.1, rules: &self.rules, now: self.now };
        if !self.connected {
            self.executor.abandon();
        }
        outputs.extend(self.executor.advance(&at).into_iter().map(|dispatch| Output::Send(Box::new(dispatch))));
        let finished = self.executor.take_finished();
        let mut again = !finished.is_empty();
        for (mandate, outcome) in finished {
            outputs.push(Output::Record(Record::Action {
                at: at.now,
                cause: mandate.cause(),
                outcome: Box::new(outcome.clone()),
            }));
            match (mandate, &outcome.command) {
                (Mandate::Resident { turn, .. }, command) => {
                    if outcome.fate == Fate::Done {
                        command.entities().iter().for_each(|id| self.keeper.taken(id));
                    }
                    self.talk.acted(turn, outcome, at.home);
                }
                (_, Command::Set { entity, setting }) => {
                    self.keeper.moved(entity, setting, outcome.fate == Fate::Done, &at)
                }
                (_, Command::Call { .. }) => {}
            }
        }
        if self.connected {
            again |= self.desk.start_next(&mut self.keeper, &at);
            for next in self.keeper.advance(&at) {
                self.executor.submit(
                    next.direction.map_or(Mandate::Restore, Mandate::Demand),
                    Command::Set { entity: next.entity, setting: next.setting },
                );
                again = true;
            }
        }
        outputs.extend(self.keeper.unsaved(at.now).map(|ledger| Output::Save(Box::new(ledger))));
        again |= self.desk.finish(&self.keeper, &at);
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
                &mut Hands { executor: &mut self.executor, desk: &mut self.desk, keeper: &self.keeper, outputs },
                &at,
            )
    }
}
