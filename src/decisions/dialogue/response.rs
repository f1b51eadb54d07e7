//! What a sentence leads to: things to do and to say, in the order spoken.

use super::decision::Terms;
use super::reading::Understood;
use super::voice::Instruction;
use crate::base::command::Command;
use crate::decisions::energy::Request;
use crate::decisions::later::{Due, End};
use crate::decisions::past::Recall;
use crate::decisions::wishes::{Change, Consultation};

/// Instructions that start later, or end, or both.
#[derive(Clone, Debug, PartialEq)]
pub struct Deferred {
    pub instructions: Vec<Instruction>,
    pub start: Option<Due>,
    pub end: Option<End>,
}

/// One thing that a turn does, in the order spoken.
#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Say {
        text: String,
        worked: bool,
    },
    Do(Vec<Instruction>),
    Defer(Box<Deferred>),
    /// Says what is still to come of the pending command with this id.
    Promise(u64),
    /// Drops these commands of it.
    Unplan(u64, Vec<Command>),
    Recall(Recall),
    Demand(Request),
    /// Hands `text` to Home Assistant's built-in agent. If the terms aren't met, `otherwise` is said.
    Pass {
        text: String,
        terms: Terms,
        otherwise: String,
    },
    /// A placeholder that the conversation replaces with whatever undoes the last turn.
    Undo,
    /// Changes the wish memory. A plan is learned only if every instruction before it worked.
    Remember(Change),
    /// Asks the language model, unless the built-in agent has handled the sentence.
    Consult(Box<Consultation>),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Response {
    /// Texts for the built-in agent. If it takes one, the parts are dropped.
    pub offers: Vec<(String, Terms)>,
    pub parts: Vec<Part>,
    /// Nothing in the sentence is surely Steward's.
    pub is_unclear: bool,
    /// It ends in a question, so the microphone should stay open.
    pub asks: bool,
    /// It holds a health reading, which is not to be stored.
    pub private: bool,
    /// How the sentence was read, a line per clause.
    pub reading: Vec<String>,
    pub understood: Vec<Understood>,
}

impl Response {
    pub fn saying(text: String, worked: bool) -> Self {
        Self { parts: vec![Part::Say { text, worked }], ..Self::default() }
    }
}
