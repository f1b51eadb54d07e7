//! Dialogue: turns the acts of a sentence into things to do and to say, and asks for what is missing. It only
//! decides; the agent carries the response out.

mod agenda;
mod answers;
mod clock;
mod conversation;
mod day_words;
mod decision;
mod effect;
mod energy_words;
mod finder;
mod follow_up;
mod later_words;
mod open;
mod reading;
mod response;
pub mod stories;
mod taught;
mod turn_context;
mod voice;
mod wish_words;
mod wishing;

use std::collections::HashMap;
use std::time::Duration;

pub use conversation::Conversation;
pub use decision::Terms;
pub use reading::Understood;
pub use taught::{Lesson, MOST_LESSONS, Meaning, Taught};
pub use voice::{Instruction, Voice};

use crate::base::units::minutes;
pub use response::{Deferred, Part, Response};
pub use turn_context::TurnContext;

/// The longest sentence that is read, in characters.
pub const LONGEST_SENTENCE: usize = 1_000;
/// Past this, the conversation that has been silent longest is forgotten.
const MOST_CONVERSATIONS: usize = 500;
const LONGEST_SILENCE: Duration = minutes(10);

#[derive(Default)]
pub struct Conversations(HashMap<String, Conversation>);

impl Conversations {
    pub fn hear(&mut self, id: &str, sentence: &str, context: &TurnContext) -> Response {
        self.0.retain(|_, conversation| context.at.now.since(conversation.heard_at) < LONGEST_SILENCE);
        if self.0.len() >= MOST_CONVERSATIONS && !self.0.contains_key(id) {
            let stalest = self.0.iter().min_by_key(|(_, conversation)| conversation.heard_at).map(|(id, _)| id.clone());
            self.0.retain(|id, _| Some(id) != stalest.as_ref());
        }
        let acts = context.language.read(sentence, context.names);
        let mut response = self.0.entry(id.into()).or_default().respond(acts.clone(), context);
        if response.understood.is_empty() {
            response.understood = acts.iter().map(|act| Understood::of(act, None, None, context.home)).collect();
        }
        Response { offers: decision::offers(sentence, &acts, !response.is_unclear, &context.language.pack), ..response }
    }

    pub fn get(&mut self, id: &str) -> Option<&mut Conversation> {
        self.0.get_mut(id)
    }
}
