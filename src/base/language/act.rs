//! What one clause asks for. It is all that dialogue sees of a sentence.

use super::amounts::{Amount, Measure};
use super::class::{Role, Roles};
use super::lexicon::Sense;
use super::pack::{Joint, Mood, Skill};
use super::target::Target;

/// A word with the slot values that it can give.
#[derive(Clone, Debug, PartialEq)]
pub struct Said {
    pub senses: Vec<Sense>,
    /// As the resident said it.
    pub text: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum When {
    #[default]
    Now,
    Later,
    OnCondition,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Act {
    pub text: String,
    pub mood: Mood,
    pub joint: Joint,
    pub when: When,
    /// What its intent does. The home decides between the intents of one skill: see `intents`.
    pub skill: Option<Skill>,
    /// The classifier's probability for each intent.
    pub scores: Vec<f32>,
    /// Never empty: a clause that names nothing has one empty target.
    pub targets: Vec<Target>,
    pub except: Vec<Target>,
    pub said: Vec<Said>,
    pub amounts: Vec<Amount>,
    /// Words that the grammar has no part for. An intent whose templates spell them out explains them.
    pub unexplained: Vec<String>,
    pub roles: Roles,
    /// The way it was put leaves a doubt, so ask first.
    pub is_unsure: bool,
    /// The classifier has a doubt.
    pub is_doubted: bool,
}

impl Act {
    pub fn of(mood: Mood, text: &str) -> Self {
        Self { mood, text: text.into(), targets: vec![Target::default()], ..Self::default() }
    }

    pub fn has(&self, role: Role) -> bool {
        self.roles.has(role)
    }

    /// The skill that it asks for now.
    pub fn request(&self) -> Option<Skill> {
        self.skill.filter(|_| matches!(self.mood, Mood::Command | Mood::Question) && self.when == When::Now)
    }

    /// Whether it has a verb or a question word, and so doesn't lean on another clause.
    pub fn has_verb(&self) -> bool {
        self.roles.any(&[Role::Verb, Role::Wish]) || self.mood == Mood::Question
    }

    pub fn has_values(&self) -> bool {
        !self.amounts.is_empty() || !self.said.is_empty()
    }

    pub fn has_degrees(&self) -> bool {
        self.amounts.iter().any(|amount| matches!(amount.measure, Measure::Degrees(_)))
    }

    pub fn senses(&self) -> impl Iterator<Item = &Sense> {
        self.said.iter().flat_map(|said| &said.senses)
    }

    pub fn says(&self, value: &str) -> bool {
        self.senses().any(|sense| &*sense.value == value)
    }

    /// Whether it names neither a device nor a place.
    pub fn names_nothing(&self) -> bool {
        self.targets.iter().all(|target| !target.has_device() && !target.has_place())
    }
}
