//! Adds up the results of simulated dialogues.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::Dialogue;

const MOST_FAILURES: usize = 10;

/// The result of one dialogue.
pub struct Verdict {
    pub need: String,
    pub persona: String,
    pub language: String,
    pub success: bool,
    /// The wrong device changed, or the right one changed in the wrong way.
    pub wrong: bool,
    pub turns: usize,
}

#[derive(Clone, Copy, Default)]
struct Count {
    dialogues: u32,
    successes: u32,
    wrong: u32,
    turns: u64,
}

impl Count {
    fn to_json(self) -> Value {
        let share = |part: f64| (part / f64::from(self.dialogues.max(1)) * 1e4).round() / 1e4;
        json!({"dialogues": self.dialogues, "success_rate": share(self.successes.into()), "wrong_actions": self.wrong, "mean_turns": share(self.turns as f64)})
    }
}

#[derive(Default)]
pub struct Score {
    all: Count,
    /// By need, persona and language.
    by: [BTreeMap<String, Count>; 3],
    /// A few failed dialogues: those with a wrong action first, then the shortest.
    failures: Vec<(bool, Dialogue)>,
}

impl Score {
    pub fn add(&mut self, dialogue: &Dialogue, verdict: Verdict) {
        let groups = self
            .by
            .iter_mut()
            .zip([verdict.need, verdict.persona, verdict.language])
            .map(|(by, key)| by.entry(key).or_default());
        for count in groups.chain([&mut self.all]) {
            count.dialogues += 1;
            count.successes += u32::from(verdict.success);
            count.wrong += u32::from(verdict.wrong);
            count.turns += verdict.turns as u64;
        }
        let opening = |dialogue: &Dialogue| dialogue.conversation.first().map(|turn| turn.utterance.clone());
        if !verdict.success && self.failures.iter().all(|(_, other)| opening(other) != opening(dialogue)) {
            self.failures.push((verdict.wrong, dialogue.clone()));
            self.failures.sort_by_key(|(wrong, dialogue)| (!wrong, dialogue.conversation.len()));
            self.failures.truncate(MOST_FAILURES);
        }
    }

    pub fn to_json(&self) -> Value {
        let mut score = self.all.to_json();
        for (name, by) in ["by_intent", "by_persona", "by_language"].into_iter().zip(&self.by) {
            score[name] = by.iter().map(|(key, count)| (key, count.to_json())).collect();
        }
        score["failures"] = self.failures.iter().map(|(_, dialogue)| json!(dialogue)).collect();
        score
    }
}
