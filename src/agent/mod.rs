//! The core: one state machine. Time and inputs go in; outputs and the next deadline come out.

mod executor;
mod home_model;
mod later_runner;
mod messages;
mod rate_limit;
mod request_queue;
mod turn;
mod turn_runner;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use executor::{CallError, Dispatch};
use executor::{Executor, Mandate};
use home_model::HomeModel;
use later_runner::LaterRunner;
pub use messages::{Flows, Input, Memory, Output, Pass, Record, Reply, Utterance};
pub use rate_limit::RateLimit;
use request_queue::{Asker, RequestQueue};
use turn_runner::{TurnOutlets, TurnRunner};

use crate::base::command::Command;
use crate::base::home::{EntityId, Home, Survey};
use crate::base::language::Languages;
use crate::base::units::{Time, Watts, seconds};
use crate::decisions::dialogue::{Taught, TurnContext, Voice};
use crate::decisions::energy::{
    Controller, Overview, Plan, Refusal, Report, Rules, Shift, Situation, Summary, Urgency,
};
use crate::decisions::wishes::Sharing;

/// A clock that goes back by more than this was reset. Smaller steps are ordinary time synchronisation.
const JUMP: std::time::Duration = seconds(2);

/// A change that is not urgent is handled and stored within this time.
const SOON: std::time::Duration = seconds(1);

/// The settings that the core needs.
#[derive(Clone, Debug)]
pub struct Household {
    pub rules: Rules,
    /// The sensors for each health reading that is not found automatically.
    pub health: BTreeMap<String, Vec<EntityId>>,
    pub taught: Taught,
    pub commands_at_once: usize,
    pub sharing: Sharing,
    pub has_model: bool,
}

/// The core's state. It does no I/O: call `handle` with each input, and carry out the outputs.
pub struct Agent {
    home_model: HomeModel,
    connected: bool,
    stops: bool,
    controller: Controller,
    request_queue: RequestQueue,
    executor: Executor,
    turn_runner: TurnRunner,
    later_runner: LaterRunner,
    now: Time,
    deadline: Option<Time>,
}

impl Agent {
    pub fn new(household: Household, languages: Arc<Languages>, mut memory: Memory) -> Self {
        memory.wish_memory.communities.sharing = household.sharing;
        Self {
            home_model: HomeModel::new(household.rules, memory.experience),
            connected: false,
            stops: false,
            deadline: None,
            // Start from the ledger's latest time, to notice a clock that was set back while Steward was stopped.
            now: memory.ledger.latest().unwrap_or_default(),
            controller: Controller::new(memory.ledger),
            request_queue: RequestQueue::default(),
            later_runner: LaterRunner::default(),
            executor: Executor::new(household.commands_at_once),
            turn_runner: TurnRunner::new(
                languages,
                household.health,
                household.taught,
                memory.wish_memory,
                household.has_model,
            ),
        }
    }

    pub fn home(&self) -> &Home {
        &self.home_model.home
    }

    /// Whether entities have come or gone since the home was last surveyed. Any `Input::Tick` catches up with them.
    pub fn is_stale(&self) -> bool {
        self.home_model.is_stale()
    }

    pub fn survey(&self) -> &Survey {
        &self.home_model.survey
    }

    /// What a request would do, with the problem that was solved for it.
    pub fn preview(&self, shift: Shift, now: Time) -> (Plan, Report) {
        self.controller.preview(shift, &self.home_model.at(now))
    }

    /// `None` while Home Assistant is away.
    pub fn overview(&self, now: Time) -> Option<Overview> {
        self.connected.then(|| self.described(self.controller.overview(&self.home_model.at(now)), now))
    }

    fn voice(&self, language: &str) -> Voice<'_> {
        Voice::of(&self.turn_runner.languages, language, self.home())
    }

    fn described(&self, mut overview: Overview, now: Time) -> Overview {
        overview
            .later
            .iter_mut()
            .for_each(|(pending, words)| *words = self.voice(&pending.language).promise(pending, now));
        overview
    }

    pub fn is_connected(&self) -> bool {
        self.connected
    }

    pub fn flows(&self) -> Flows {
        let (home, survey) = (self.home(), self.survey());
        let solar: Option<Watts> = home.layout.solar.iter().map(|id| home.get(id)?.power()).sum();
        let flows = Flows {
            grid: self.controller.meter(),
            solar: solar.filter(|_| !home.layout.solar.is_empty()),
            battery: survey.battery(home).filter(|_| !survey.batteries.is_empty()),
        };
        if self.connected { flows } else { Flows::default() }
    }

    /// Reads something about the loads.
    pub fn inspect<T>(&self, now: Time, read: impl FnOnce(&Controller, &Situation) -> T) -> T {
        read(&self.controller, &self.home_model.at(now))
    }

    /// Reads something about rooms and wishes, as a conversation in English would see it.
    pub fn explore<T>(&self, now: Time, read: impl FnOnce(&TurnContext) -> T) -> T {
        self.explore_in("", now, read)
    }

    pub fn explore_in<T>(&self, language: &str, now: Time, read: impl FnOnce(&TurnContext) -> T) -> T {
        self.turn_runner.with_context(language, None, &self.controller, self.home_model.at(now), read)
    }

    pub fn languages(&self) -> &Languages {
        &self.turn_runner.languages
    }

    /// A report in the home's language.
    pub fn message(&self, report: &Report, now: Time) -> String {
        self.message_in(&self.home().layout.language, report, now)
    }

    pub fn message_in(&self, language: &str, report: &Report, now: Time) -> String {
        self.voice(language).report(report, now)
    }

    /// Whether `Input::Stop` has come, and every load that can be restored has been.
    pub fn has_stopped(&self) -> bool {
        self.stops && (!self.connected || self.controller.is_settled())
    }

    /// When `Input::Tick` is due, if nothing else comes first.
    pub fn deadline(&self) -> Option<Time> {
        self.deadline
    }

    fn next_deadline(&self) -> Option<Time> {
        let controller = self.connected.then(|| self.controller.deadline(&self.home_model.at(self.now))).flatten();
        let waiting = self.controller.ledger.later.pending.iter().filter(|own| !own.is_firing && self.connected);
        [
            controller,
            waiting.map(|own| own.due.time()).min(),
            self.request_queue.deadline(),
            self.executor.deadline(),
            self.home_model.deadline(),
        ]
        .into_iter()
        .flatten()
        .min()
    }

    /// Returns whether the clock was set back.
    fn set_clock(&mut self, now: Time) -> bool {
        let back = self.now.since(now);
        if back > JUMP {
            self.controller.rewind(back, now);
            self.executor.rewind(back);
            self.request_queue.rewind(back);
        }
        self.now = now;
        back > JUMP
    }

    pub fn handle(&mut self, input: Input, now: Time) -> Vec<Output> {
        let is_due = self.set_clock(now) || self.deadline.is_some_and(|deadline| now >= deadline);
        let mut outputs = Vec::new();
        match input {
            Input::Layout(layout) => {
                self.home_model.home.set_layout(*layout);
                let renames = self.home_model.follow_renames(&mut self.controller, now);
                outputs.extend((!renames.is_empty()).then_some(Output::Renamed(renames)));
            }
            Input::States(states) => {
                self.home_model.home.set_states(states);
                self.connected = true;
                self.controller.reconnected();
                // Index the names now, so that the first sentence doesn't wait for it.
                self.turn_runner.names(self.languages().or_fallback(&self.home().layout.language), self.home());
            }
            Input::State(id, state) => {
                let was_set = self.home_model.set_state(&id, state.map(|state| *state), now);
                let urgency = self.controller.follow(&id, was_set, &self.home_model.at(now));
                // Most changes in a busy home concern nothing that is under way.
                if urgency != Urgency::Now
                    && !self.executor.waits_for(&id)
                    && !self.later_runner.watches(&id)
                    && !is_due
                {
                    let soon = (urgency == Urgency::Soon).then(|| now + SOON);
                    self.deadline = self.deadline.into_iter().chain(self.home_model.deadline()).chain(soon).min();
                    return outputs;
                }
            }
            Input::Called { .. }
                if self.controller.ledger.holds.is_empty()
                    && self.controller.ledger.battery.is_none()
                    && self.controller.ledger.later.returns().next().is_none() =>
            {
                return Vec::new();
            }
            Input::Called { touch, domain, target } => {
                let at = self.home_model.at(now);
                let reached = target.map_or_else(
                    || at.home.entities().map(|entity| entity.id.clone()).collect(),
                    |target| at.home.reach(&target),
                );
                let in_domain = |id: &EntityId| domain.as_deref().is_none_or(|domain| id.domain() == domain);
                let is_reached = |id: &EntityId| reached.contains(id) && in_domain(id);
                self.controller
                    .ledger
                    .later
                    .drop_steps(|_, step| step.left.is_some() && step.command.entities().iter().any(is_reached));
                self.controller.called(touch, reached.into_iter().filter(in_domain), &at);
            }
            Input::Lost => {
                self.connected = false;
                self.executor.abandon();
                self.controller.disconnected(now);
                self.later_runner.disconnected();
                self.request_queue.refuse_waiting(&Refusal::NotConnected);
            }
            Input::Demand { ticket, request } => match request {
                Ok(_) if !self.connected => self.request_queue.refuse(Asker::Caller(ticket), Refusal::NotConnected),
                Ok(request) => {
                    self.home_model.refresh(now);
                    self.request_queue.take(Asker::Caller(ticket), request, &self.controller, &self.home_model.at(now));
                }
                Err(refusal) => self.request_queue.refuse(Asker::Caller(ticket), refusal),
            },
            Input::Say { ticket, utterance } => {
                self.home_model.refresh(now);
                self.turn_runner.hear(ticket, utterance, self.connected, &self.controller, self.home_model.at(now));
            }
            Input::Act { ticket, entity, setting } => {
                self.turn_runner.act(ticket, &entity, setting, &self.home_model.home)
            }
            Input::Advised { ticket, advice } => {
                self.turn_runner.advised(ticket, advice, &self.controller, self.home_model.at(now))
            }
            Input::Recalled { ticket, recalled } => {
                self.turn_runner.recalled(ticket, &recalled, &self.home_model.at(now))
            }
            Input::WishMemory(change) => return Vec::from_iter(self.turn_runner.change(change)),
            Input::Sent { id, result } => {
                self.executor.sent(id, result, !self.controller.ledger.limits().is_empty(), now)
            }
            Input::Saved { worked } => {
                if self.controller.saved(worked, now) {
                    self.request_queue.refuse_serving(Refusal::CannotStore);
                }
            }
            Input::Rescued(time) => self.controller.rescued(time, &self.home_model.at(now)),
            Input::NetSet { worked } => self.controller.net_set(worked, now),
            Input::Passed { ticket, reply } => self.turn_runner.passed(ticket, reply),
            Input::Stop(by) => {
                self.stops = true;
                self.controller.stop(by, now);
            }
            Input::Rules(rules) => {
                self.home_model.set_rules(*rules);
                self.home_model.follow_renames(&mut self.controller, now);
                self.controller.replan_day();
            }
            Input::Taught(taught) => self.turn_runner.teach(taught),
            Input::Unplan(id) => self.controller.ledger.later.drop_steps(|own, _| own.id == id && !own.is_firing),
            Input::Feeds(feeds) => {
                self.home_model.set_feeds(*feeds, now);
                self.controller.replan_day();
            }
            Input::Tick => {}
        }
        if self.home_model.refresh(now) {
            self.controller.review_soon();
        }
        outputs.extend(self.home_model.advance(self.stops, now).map(|learned| Output::Learned(Box::new(learned))));
        while self.advance(&mut outputs) {}
        self.controller.take_lessons().into_iter().for_each(|lesson| self.home_model.learn(Some(lesson), now));
        self.deadline = self.next_deadline();
        outputs
    }

    /// Lets each part do what it can. Returns whether one of them gave another something to do.
    fn advance(&mut self, outputs: &mut Vec<Output>) -> bool {
        let at = self.home_model.at(self.now);
        if !self.connected {
            self.executor.abandon();
        }
        for (mandate, dispatch) in self.executor.advance(&at) {
            if let Some((turn, undoes)) = mandate.turn() {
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
            match (mandate.turn(), &outcome.command) {
                (Some((turn, undoes)), _) => {
                    let is_refused = outcome.fate.is_refused();
                    if !is_refused {
                        self.controller
                            .overruled(&outcome, undoes, &at)
                            .iter()
                            .for_each(|id| self.executor.withdraw(id));
                    }
                    // A later command ends a duration for good, and one that was refused has none.
                    if !matches!(mandate, Mandate::Later { puts_back: true, .. }) {
                        self.controller.ledger.later.drop_steps(|own, step| {
                            step.left.is_some()
                                && step.command.entities() == outcome.command.entities()
                                && (own.turn == turn) == is_refused
                        });
                    }
                    match mandate {
                        Mandate::Later { id, .. } => self.later_runner.ended(id, &outcome, &mut self.controller, &at),
                        _ => self.turn_runner.acted(turn, outcome, at.home),
                    }
                }
                // Losing Home Assistant is no fault of the device's.
                (_, Command::Set { entity, .. }) => self.controller.moved(entity, &outcome.fate, self.connected, &at),
                (_, Command::Call { .. }) => {}
            }
        }
        if self.connected {
            again |= self.request_queue.start_next(&mut self.controller, &at);
            for next in self.controller.advance(&at) {
                self.executor.submit(
                    Mandate::Energy(next.authority),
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
        if self.connected && !self.stops {
            let TurnRunner { languages, .. } = &self.turn_runner;
            let voice = |language: &str| Voice::of(languages, language, at.home);
            let names = || self.turn_runner.names(languages.or_fallback(&at.home.layout.language), at.home);
            again |= self.later_runner.advance(&mut self.controller, &mut self.executor, (voice, names), &at);
        }
        for (key, pending) in self.later_runner.take_notices() {
            let voice = self.voice(&pending.language);
            outputs.push(Output::Notify {
                id: pending.id,
                message: voice.say(key, &[("deeds", voice.pending(&pending, None).into())]),
            });
        }
        for (notice, report) in self.controller.take_notices(&at) {
            outputs.push(Output::Notice { notice, message: self.message(&report, at.now), report });
            again = true;
        }
        again |= self.request_queue.finish(&self.controller, &at);
        for (asker, mut report) in self.request_queue.take_answered() {
            if let Summary::Overview(overview) = report.summary {
                report.summary = Summary::Overview(Box::new(self.described(*overview, at.now)));
            }
            let stands = matches!(report.summary, Summary::Limited | Summary::Run(_) | Summary::Following);
            if stands && report.claim.as_ref().is_some_and(|claim| claim.id > 0) && !report.is_trial {
                outputs.push(Output::Claimed(Box::new(report.clone())));
            }
            match asker {
                Asker::Caller(ticket) => {
                    outputs.push(Output::Report { ticket, message: self.message(&report, at.now), report })
                }
                Asker::Turn(ticket) => self.turn_runner.reported(ticket, &report, &at),
            }
        }
        again
            | self.turn_runner.advance(
                &mut TurnOutlets {
                    executor: &mut self.executor,
                    request_queue: &mut self.request_queue,
                    controller: &mut self.controller,
                    outputs,
                },
                &at,
            )
    }
}
