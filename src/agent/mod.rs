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
pub use executor::Dispatch;
use executor::{Executor, Mandate};
pub use messages::{Input, Memory, Output, Pass, Record, Reply, Utterance};
use talk::{Hands, Talk};
use view::View;

use crate::command::{Command, Fate};
use crate::demand::{Keeper, Overview, Plan, Refusal, Report, Rules, Shift, Situation};
use crate::dialogue::{Listener, Voice};
use crate::goals::Sharing;
use crate::home::{EntityId, Home, Kind, State, Survey};
use crate::language::Languages;
use crate::units::{Time, Watts, seconds};

/// A smaller step back is the clock being kept in time.
const JUMP: std::time::Duration = seconds(2);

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
    keeper: Keeper,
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
            keeper: Keeper::new(memory.ledger),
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
        self.keeper.preview(shift, &self.view.at(now))
    }

    /// `None` while Home Assistant is away.
    pub fn overview(&mut self, now: Time) -> Option<Overview> {
        self.survey();
        self.connected.then(|| self.keeper.overview(&self.view.at(now)))
    }

    pub fn is_connected(&self) -> bool {
        self.connected
    }

    pub fn meter(&self) -> Option<Watts> {
        self.view.survey.meter(self.home()).filter(|_| self.connected)
    }

    /// Reads something about the loads.
    pub fn inspect<T>(&mut self, now: Time, read: impl FnOnce(&Keeper, &Situation) -> T) -> T {
        self.survey();
        read(&self.keeper, &self.view.at(now))
    }

    /// Reads something about rooms and wishes, as a conversation in English would see it.
    pub fn explore<T>(&mut self, now: Time, read: impl FnOnce(&Listener) -> T) -> T {
        self.survey();
        self.talk.listen("", None, &self.keeper, self.view.at(now), |_, listener| read(listener))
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
        self.stops && (!self.connected || self.keeper.is_settled())
    }

    /// When `Input::Tick` is due, if nothing else comes first.
    pub fn deadline(&self) -> Option<Time> {
        self.deadline
    }

    fn next_deadline(&self) -> Option<Time> {
        let keeper = self.connected.then(|| self.keeper.deadline(&self.view.at(self.now))).flatten();
        [keeper, self.desk.deadline(), self.executor.deadline(), self.view.deadline()].into_iter().flatten().min()
    }

    /// Returns whether the clock was set back.
    fn set_clock(&mut self, now: Time) -> bool {
        let back = self.now.since(now);
        if back > JUMP {
            self.keeper.rewind(back, now);
            self.executor.rewind(back);
            self.desk.rewind(back);
        }
        self.now = now;
        back > JUMP
    }

    /// Returns whether the change may concern something that is under way. Most in a busy home don't.
    fn follow(&mut self, id: &EntityId, state: Option<State>) -> bool {
        let was_set = self.view.set_state(id, state, self.now);
        let at = self.view.at(self.now);
        let (is_meter, is_telling) = (at.survey.is_meter(id), at.survey.telling.contains(id));
        if is_meter {
            self.keeper.meter_reads(at.survey.meter(at.home), at.now);
        }
        if was_set {
            self.keeper.changed(id, &at);
        }
        if is_telling {
            self.keeper.stir();
        }
        self.executor.deadline().is_some()
            || (self.keeper.is_at_work() && (is_meter || is_telling || Kind::of(id.domain()).can_be_a_load()))
    }

    pub fn handle(&mut self, input: Input, now: Time) -> Vec<Output> {
        let is_due = self.set_clock(now) || self.deadline.is_some_and(|deadline| now >= deadline);
        match input {
            Input::Layout(layout) => self.view.home.set_layout(*layout),
            Input::States(states) => {
                self.view.home.set_states(states);
                self.connected = true;
                self.keeper.reconnected();
                let languages = self.talk.languages.clone();
                self.talk.index(languages.or_fallback(&self.view.home.layout.language), &self.view.home);
            }
            Input::State(id, state) => {
                if !self.follow(&id, state.map(|state| *state)) && !is_due {
                    self.deadline = self.deadline.into_iter().chain(self.view.deadline()).min();
                    return Vec::new();
                }
            }
            Input::Called { .. } if self.keeper.ledger.holds.is_empty() => return Vec::new(),
            Input::Called { touch, domain, target } => {
                let at = self.view.at(now);
                let reached = target.map_or_else(
                    || at.home.entities().map(|entity| entity.id.clone()).collect(),
                    |target| at.home.reach(&target),
                );
                let in_domain = |id: &EntityId| domain.as_deref().is_none_or(|domain| id.domain() == domain);
                self.keeper.called(touch, reached.into_iter().filter(in_domain), &at);
            }
            Input::Lost => {
                self.connected = false;
                self.executor.abandon();
                self.keeper.meter_reads(None, now);
                self.desk.refuse_waiting(&Refusal::NotConnected);
            }
            Input::Demand { ticket, request } => match request {
                Ok(_) if !self.connected => self.desk.refuse(Asker::Caller(ticket), Refusal::NotConnected),
                Ok(request) => {
                    self.survey();
                    self.desk.take(Asker::Caller(ticket), request, &self.keeper, &self.view.at(now));
                }
                Err(refusal) => self.desk.refuse(Asker::Caller(ticket), refusal),
            },
            Input::Say { ticket, utterance } => {
                self.survey();
                self.talk.hear(ticket, utterance, self.connected, &self.keeper, self.view.at(now));
            }
            Input::Act { ticket, entity, setting } => self.talk.act(ticket, &entity, setting, &self.view.home),
            Input::Advised { ticket, advice } => self.talk.advised(ticket, advice, &self.keeper, self.view.at(now)),
            Input::Wisdom(change) => return Vec::from_iter(self.talk.change(change)),
            Input::Sent { id, result } => self.executor.sent(id, result, now),
            Input::Saved { worked } => {
                if self.keeper.saved(worked, now) {
                    self.desk.refuse_serving(Refusal::CannotStore);
                }
            }
            Input::Rescued(time) => self.keeper.rescued(time, &self.view.at(now)),
            Input::NetSet { worked } => self.keeper.net_set(worked, now),
            Input::Passed { ticket, reply } => self.talk.passed(ticket, reply),
            Input::Stop(by) => {
                self.stops = true;
                self.keeper.stop(by);
            }
            Input::Rules(rules) => self.view.set_rules(*rules),
            Input::Tick => {}
        }
        if self.view.refresh(now) {
            self.keeper.stir();
        }
        let mut outputs =
            Vec::from_iter(self.view.advance(self.stops, now).map(|learned| Output::Learned(Box::new(learned))));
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
        outputs.extend(
            self.executor
                .advance(&self.keeper.ledger, &at)
                .into_iter()
                .map(|dispatch| Output::Send(Box::new(dispatch))),
        );
        let finished = self.executor.take_finished();
        let mut again = !finished.is_empty();
        for (mandate, outcome) in finished {
            outputs.push(Output::Record(Record::Action {
                at: at.now,
                cause: mandate.cause(),
                outcome: Box::new(outcome.clone()),
            }));
            let worked = outcome.fate == Fate::Done;
            match (mandate, &outcome.command) {
                (Mandate::Resident { turn, .. }, _) => {
                    if worked {
                        self.keeper.overruled(&outcome, &at).iter().for_each(|id| self.executor.withdraw(id));
                    }
                    self.talk.acted(turn, outcome, at.home);
                }
                // Losing Home Assistant is no fault of the device's.
                (_, Command::Set { entity, .. }) => self.keeper.moved(entity, worked, self.connected, &at),
                (_, Command::Call { .. }) => {}
            }
        }
        if self.connected {
            again |= self.desk.start_next(&mut self.keeper, &at);
            for next in self.keeper.advance(&at) {
                let mandate = next.direction.map_or(Mandate::Restore, Mandate::Demand);
                self.executor.submit(mandate, Command::Set { entity: next.entity, setting: next.setting });
                again = true;
            }
            outputs.extend(self.keeper.unset_net(&at).map(Output::Net));
        }
        outputs.extend(self.keeper.unsaved(at.now).map(|ledger| Output::Save(Box::new(ledger))));
        for (notice, report) in self.keeper.take_notices(&at) {
            outputs.push(Output::Notice { notice, message: self.message(&report, at.now), report });
            again = true;
        }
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
