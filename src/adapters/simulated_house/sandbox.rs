//! The real core in a simulated house, on simulated time.

use std::collections::VecDeque;
use std::time::Duration;

use super::house::House;
use crate::agent::{Agent, CallError, Input, Output, Reply, Utterance};
use crate::base::units::Time;
use crate::decisions::energy::{Report, Request};
use crate::decisions::past::Recalled;

/// A hook on the core's outputs. It can play the store or the built-in agent, or intercept commands to the house.
pub trait Outside {
    /// Sees each output first. Return the inputs that answer it, or `None` to let the sandbox handle it.
    fn intercept(&mut self, _output: &Output, _now: Time) -> Option<Vec<Input>> {
        None
    }

    /// Hands the core an input. A benchmark can time that.
    fn handle(&mut self, agent: &mut Agent, input: Input, now: Time) -> Vec<Output> {
        agent.handle(input, now)
    }
}

impl Outside for () {}

pub struct Sandbox<O = ()> {
    pub agent: Agent,
    pub house: House,
    pub outside: O,
    pub now: Time,
    reply: Option<Reply>,
    report: Option<(Report, String)>,
    tickets: u64,
}

impl<O: Outside> Sandbox<O> {
    pub fn new(agent: Agent, house: House, outside: O, now: Time) -> Self {
        let mut sandbox = Self { agent, house, outside, now, reply: None, report: None, tickets: 0 };
        sandbox.feed(sandbox.house.introduction());
        sandbox
    }

    /// Hands the core these inputs and all that follow from them, with no time passing.
    pub fn feed(&mut self, inputs: impl IntoIterator<Item = Input>) {
        let mut inputs: VecDeque<_> = inputs.into_iter().collect();
        while let Some(input) = inputs.pop_front() {
            let outputs = self.outside.handle(&mut self.agent, input, self.now);
            inputs.extend(self.carry_out(outputs));
        }
    }

    /// Does what the core asked for, and gives the inputs that come of it.
    pub fn carry_out(&mut self, outputs: Vec<Output>) -> Vec<Input> {
        let mut inputs = Vec::new();
        for output in outputs {
            if let Some(answers) = self.outside.intercept(&output, self.now) {
                inputs.extend(answers);
                continue;
            }
            match output {
                Output::Send(dispatch) => {
                    let result = self.house.obey(&dispatch.command, self.now).map(|changes| inputs.extend(changes));
                    inputs.push(Input::Sent { id: dispatch.id, result: result.map_err(CallError::Refused) });
                }
                Output::Save(_) => inputs.push(Input::Saved { worked: true }),
                Output::Pass(pass) => inputs.push(Input::Passed { ticket: pass.ticket, reply: None }),
                Output::Report { report, message, .. } => self.report = Some((report, message)),
                Output::Reply { reply, .. } => self.reply = Some(reply),
                Output::Net(_) => inputs.push(Input::NetSet { worked: true }),
                Output::Consult { ticket, .. } => inputs.push(Input::Advised { ticket, advice: None }),
                Output::Recall { ticket, .. } => {
                    inputs.push(Input::Recalled { ticket, recalled: Recalled::NoRecorder })
                }
                Output::Record(_)
                | Output::Claimed(_)
                | Output::Notify { .. }
                | Output::WishMemory(_)
                | Output::Learned(_)
                | Output::Renamed(_)
                | Output::Notice { .. } => {}
            }
        }
        inputs
    }

    fn tick(&mut self, at: Time) {
        self.now = self.now.max(at);
        let changes = self.house.advance(self.now);
        let is_heard = self.agent.is_connected();
        self.feed(changes.into_iter().filter(|_| is_heard).chain([Input::Tick]));
    }

    fn deadline(&self) -> Option<Time> {
        self.agent.deadline().into_iter().chain(self.house.deadline()).min()
    }

    pub fn advance(&mut self, span: Duration) {
        let until = self.now + span;
        while let Some(deadline) = self.deadline().filter(|&deadline| deadline <= until) {
            self.tick(deadline);
        }
        self.now = until;
    }

    /// Lets time pass until there is an answer.
    fn ask<T>(&mut self, input: impl FnOnce(u64) -> Input, answer: impl Fn(&mut Self) -> Option<T>) -> T {
        answer(self);
        self.tickets += 1;
        self.feed([input(self.tickets)]);
        loop {
            if let Some(answer) = answer(self) {
                return answer;
            }
            self.tick(self.deadline().expect("an unanswered request has a deadline"));
        }
    }

    pub fn say(&mut self, utterance: Utterance) -> Reply {
        self.ask(|ticket| Input::Say { ticket, utterance }, |sandbox| sandbox.reply.take())
    }

    /// Makes a request, and returns its report and message.
    pub fn demand(&mut self, request: Request) -> (Report, String) {
        self.ask(|ticket| Input::Demand { ticket, request: Ok(request) }, |sandbox| sandbox.report.take())
    }
}
