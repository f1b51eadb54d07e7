//! One sentence being carried out, part by part in the order spoken.

use std::collections::VecDeque;

use super::messages::{Reply, Utterance};
use crate::base::command::Outcome;
use crate::decisions::dialogue::{Instruction, Part, Response, Terms};
use crate::decisions::past::Recall;
use crate::decisions::wishes::Consultation;

/// What a turn needs before its next part can start.
pub enum Waiting {
    Nothing,
    Instructions(Vec<Instruction>, Vec<Outcome>),
    Report,
    /// Whether the built-in agent takes the whole sentence.
    Offer(Terms),
    /// The built-in agent's reply. Holds what to say if it has no match.
    Builtin(String),
    Advice(Box<Consultation>),
    /// The command for later with this id is being written.
    Stored(u64),
    Recall(Recall),
}

pub struct Turn {
    pub utterance: Utterance,
    /// The first so many have been turned down.
    pub offers: (Vec<(String, Terms)>, usize),
    pub parts: VecDeque<Part>,
    pub waiting: Waiting,
    pub reply: Reply,
    /// The reply holds a health reading.
    pub private: bool,
    /// At least one of the turn's instructions did not work.
    pub failed: bool,
    /// Some part of the sentence was not understood, or could not be done.
    pub missed: bool,
}

impl Turn {
    pub fn new(utterance: Utterance, response: Response) -> Self {
        let reply = Reply {
            asks: response.asks,
            reading: response.reading,
            understood: response.understood,
            ..Reply::default()
        };
        Self {
            utterance,
            offers: (response.offers, 0),
            parts: response.parts.into(),
            waiting: Waiting::Nothing,
            reply,
            private: response.private,
            failed: false,
            missed: false,
        }
    }

    /// Adds a sentence to the reply, and goes on to the next part.
    pub fn say(&mut self, text: &str, worked: bool) {
        if !self.reply.text.ends_with(text) {
            let gap = if self.reply.text.is_empty() {
                ""
            } else if self.reply.text.ends_with(['.', '?', '!']) {
                " "
            } else {
                ". "
            };
            self.reply.text.extend([gap, text]);
        }
        self.reply.worked |= worked;
        self.missed |= !worked;
        self.waiting = Waiting::Nothing;
    }
}
