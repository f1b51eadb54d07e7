//! Turns clauses into things to do and to say, and asks for what is missing. It changes nothing itself.

mod agenda;
mod answers;
mod conversation;
mod demand_words;
mod effect;
mod finder;
mod follow_up;
mod open;
pub mod stories;
mod voice;
mod wish_words;
mod wishing;

use std::collections::HashMap;
use std::time::Duration;

pub use conversation::Conversation;
pub use voice::{Instruction, Voice};

use crate::base::home::{Home, RoomId};
use crate::base::language::{Language, Names};
use crate::base::units::minutes;
use crate::decisions::energy::{Controller, Request, Situation};
use crate::decisions::wishes::{Change, Consultation, Room, WishMemory};

/// The longest sentence that is read, in characters.
pub const LONGEST_SENTENCE: usize = 1_000;
/// Past this, the conversation that has been silent longest is forgotten.
const MOST_CONVERSATIONS: usize = 500;
const LONGEST_SILENCE: Duration = minutes(10);

/// One thing that a turn does, in the order spoken.
#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Say {
        text: String,
        worked: bool,
    },
    Do(Vec<Instruction>),
    Demand(Request),
    /// For the built-in agent, if it has a strict match.
    Pass {
        text: String,
        otherwise: String,
    },
    /// Stands for the last turn's reversal until the conversation fills that in.
    Undo,
    /// A plan is learned only if every instruction before it worked.
    Remember(Change),
    /// For the language model, if the built-in agent has not taken the sentence.
    Consult(Box<Consultation>),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Response {
    pub parts: Vec<Part>,
    /// It ends in a question, so the microphone should stay open.
    pub asks: bool,
    /// It holds a health reading, which is not to be stored.
    pub private: bool,
    /// How the sentence was read, a line per clause.
    pub reading: Vec<String>,
}

impl Response {
    pub fn saying(text: String, worked: bool) -> Self {
        Self { parts: vec![Part::Say { text, worked }], ..Self::default() }
    }
}

/// Everything that a turn may look at.
pub struct TurnContext<'a> {
    pub home: &'a Home,
    pub language: &'a Language,
    pub names: &'a Names,
    /// The satellite's room.
    pub here: Option<RoomId>,
    pub at: Situation<'a>,
    pub controller: &'a Controller,
    pub wish_memory: &'a WishMemory,
    pub has_model: bool,
}

impl<'a> TurnContext<'a> {
    pub fn room(&self, id: &RoomId) -> Room<'a> {
        Room::new(id.clone(), &self.names.guarded, self.wish_memory.preferences(id), self.at)
    }

    pub fn voice(&self) -> Voice<'_> {
        Voice { pack: &self.language.pack, home: self.home }
    }
}

#[derive(Default)]
pub struct Conversations(HashMap<String, Conversation>);

impl Conversations {
    pub fn hear(&mut self, id: &str, sentence: &str, context: &TurnContext) -> Response {
        self.0.retain(|_, conversation| context.at.now.since(conversation.heard_at) < LONGEST_SILENCE);
        if self.0.len() >= MOST_CONVERSATIONS && !self.0.contains_key(id) {
            let stalest = self.0.iter().min_by_key(|(_, conversation)| conversation.heard_at).map(|(id, _)| id.clone());
            self.0.retain(|id, _| Some(id) != stalest.as_ref());
        }
        let reader = context.language.reader(sentence, context.names);
        self.0.entry(id.into()).or_default().respond(reader.read(), &reader, context)
    }

    pub fn get(&mut self, id: &str) -> Option<&mut Conversation> {
        self.0.get_mut(id)
    }
}
