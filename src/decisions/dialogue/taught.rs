//! What the household has taught Steward: sentences that mean other sentences, and words for devices.

use serde::{Deserialize, Serialize};

use super::{LONGEST_SENTENCE, TurnContext};
use crate::base::home::EntityId;
use crate::base::language::{Act, Mood, Pack};

pub const MOST_LESSONS: usize = 500;
const LONGEST_NAME: usize = 100;

/// This is a stored format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Meaning {
    /// A sentence that is heard in its place, in the language with this code.
    Sentence { means: String, language: String },
    /// It is one more name of this device, in every language.
    Device(EntityId),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lesson {
    pub id: u64,
    pub said: String,
    pub meaning: Meaning,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Taught(pub Vec<Lesson>);

/// Without case, accents and punctuation, which speech to text writes as it likes.
fn plain(text: &str, pack: &Pack) -> Vec<String> {
    let mut words = pack.vocabulary.spelling.texts(text);
    words.retain(|word| word.contains(char::is_alphanumeric));
    words
}

impl Lesson {
    /// The key of the panel's message that says why it can't be taught.
    pub fn flaw(&self, context: &TurnContext) -> Option<&'static str> {
        let read = |text| context.language.read(text, context.names);
        let is_reply = |act: &Act| matches!(act.mood, Mood::Yes | Mood::No | Mood::Cancel);
        let asks = |act: &Act| act.request().is_some() || matches!(act.mood, Mood::Wish | Mood::Foreign);
        let is_over = |text: &str, most| text.chars().nth(most).is_some();
        Some(match &self.meaning {
            Meaning::Device(_) if is_over(&self.said, LONGEST_NAME) => "teach-too-long",
            Meaning::Sentence { means, .. } if [means, &self.said].iter().any(|own| is_over(own, LONGEST_SENTENCE)) => {
                "teach-too-long"
            }
            _ if plain(&self.said, &context.language.pack).is_empty() => "teach-no-words",
            // Or a question could no longer be answered.
            _ if read(&self.said).iter().all(is_reply) => "teach-reply",
            Meaning::Device(id) if context.names.known(id).is_none() => "teach-not-exposed",
            Meaning::Sentence { means, .. } if !read(means).iter().any(asks) => "teach-not-understood",
            _ => return None,
        })
    }
}

impl Taught {
    /// Adds a lesson under a new id, in the place of one for the same words.
    pub fn add(&mut self, mut lesson: Lesson) {
        let language = |lesson: &Lesson| match &lesson.meaning {
            Meaning::Sentence { language, .. } => Some(language.clone()),
            Meaning::Device(_) => None,
        };
        lesson.id = self.0.iter().map(|own| own.id).max().unwrap_or(0) + 1;
        self.0
            .retain(|own| own.said.to_lowercase() != lesson.said.to_lowercase() || language(own) != language(&lesson));
        self.0.push(lesson);
    }

    /// The sentence that this one was last taught to mean, or else itself.
    pub fn meaning_of<'a>(&'a self, sentence: &'a str, pack: &Pack) -> &'a str {
        let mut words = None;
        let found = self.0.iter().rev().find_map(|lesson| match &lesson.meaning {
            Meaning::Sentence { means, language } if language == pack.code() => {
                (plain(&lesson.said, pack) == *words.get_or_insert_with(|| plain(sentence, pack))).then_some(means)
            }
            _ => None,
        });
        found.map_or(sentence, String::as_str)
    }

    pub fn aliases(&self) -> Vec<(&EntityId, &String)> {
        let aliases = self.0.iter().filter_map(|lesson| match &lesson.meaning {
            Meaning::Device(id) => Some((id, &lesson.said)),
            Meaning::Sentence { .. } => None,
        });
        aliases.collect()
    }
}
