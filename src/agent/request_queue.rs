//! Takes demand-response requests one at a time, and answers each once its commands have ended.

use std::collections::VecDeque;
use std::time::Duration;

use super::rate_limit::RateLimit;
use crate::base::units::{Time, seconds};
use crate::decisions::energy::{Controller, Receipt, Refusal, Report, Request, Situation};

const MOST_WAITING: usize = 32;
/// How long an action waits for its commands. It must be under the minute that the blueprints wait for an answer.
const ACTION_PATIENCE: Duration = seconds(40);
const SPOKEN_PATIENCE: Duration = seconds(5);
/// A slow device holds up the next request no longer than this.
const QUEUE_PATIENCE: Duration = seconds(2);

/// Who gets the answer: an outside caller or a conversation turn, each with its ticket.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Asker {
    Caller(u64),
    Turn(u64),
}

struct Serving {
    asker: Asker,
    since: Time,
    receipt: Receipt,
}

pub struct RequestQueue {
    waiting: VecDeque<(Asker, Request)>,
    serving: Option<Serving>,
    answered: Vec<(Asker, Report)>,
    changes: RateLimit,
    previews: RateLimit,
}

impl Default for RequestQueue {
    fn default() -> Self {
        Self {
            waiting: VecDeque::new(),
            serving: None,
            answered: Vec::new(),
            changes: RateLimit::new(120, 2),
            previews: RateLimit::new(300, 30),
        }
    }
}

impl RequestQueue {
    pub fn refuse(&mut self, asker: Asker, refusal: Refusal) {
        self.answered.push((asker, Report::refused(refusal)));
    }

    pub fn take(&mut self, asker: Asker, request: Request, controller: &Controller, at: &Situation) {
        if let Some(stranger) = request.selection().and_then(|selection| at.home.unknown_in(selection)) {
            return self.refuse(asker, Refusal::UnknownName(stranger.into()));
        }
        match request {
            Request::Query(query) if self.previews.spend(at.now) => {
                self.answered.push((asker, controller.answer(query, at)))
            }
            Request::Query(_) => self.refuse(asker, Refusal::Busy),
            _ if request.only_ends() && self.waiting.len() < 2 * MOST_WAITING => {
                self.waiting.push_back((asker, request))
            }
            _ if self.waiting.len() < MOST_WAITING && self.changes.spend(at.now) => {
                self.waiting.push_back((asker, request))
            }
            _ => self.refuse(asker, Refusal::Busy),
        }
    }

    /// Starts the next request, if none is being served. Returns whether it did.
    pub fn start_next(&mut self, controller: &mut Controller, at: &Situation) -> bool {
        let Some((asker, request)) = self.waiting.pop_front_if(|_| self.serving.is_none()) else { return false };
        match controller.take(request, at) {
            Ok(receipt) => self.serving = Some(Serving { asker, since: at.now, receipt }),
            Err(refusal) => self.refuse(asker, refusal),
        }
        true
    }

    /// Answers the request being served, if its work is done or its time is up. Returns whether it did.
    pub fn finish(&mut self, controller: &Controller, at: &Situation) -> bool {
        let is_due = self.deadline().is_some_and(|deadline| at.now >= deadline);
        let Some(serving) = self.serving.take_if(|_| controller.is_settled() || is_due) else { return false };
        self.answered.push((serving.asker, controller.report(serving.receipt, at)));
        true
    }

    pub fn refuse_serving(&mut self, refusal: Refusal) {
        if let Some(serving) = self.serving.take() {
            self.refuse(serving.asker, refusal);
        }
    }

    pub fn refuse_waiting(&mut self, refusal: &Refusal) {
        for (asker, _) in std::mem::take(&mut self.waiting) {
            self.refuse(asker, refusal.clone());
        }
    }

    pub fn take_answered(&mut self) -> Vec<(Asker, Report)> {
        std::mem::take(&mut self.answered)
    }

    pub fn rewind(&mut self, span: Duration) {
        self.serving.iter_mut().for_each(|serving| serving.since.rewind(span));
    }

    pub fn deadline(&self) -> Option<Time> {
        let serving = self.serving.as_ref()?;
        let patience = match serving.asker {
            _ if !self.waiting.is_empty() => QUEUE_PATIENCE,
            Asker::Caller(_) => ACTION_PATIENCE,
            Asker::Turn(_) => SPOKEN_PATIENCE,
        };
        Some(serving.since + patience)
    }
}
