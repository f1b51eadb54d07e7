//! What people do after an act of the agent, estimated from dialogues.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use fastrand::Rng;
use serde::{Deserialize, Serialize};

use super::interaction::Act;
use crate::app::files;
use crate::base::language::{Joint, Languages, Mood, Names, Skill};
use crate::base::text_files::parse_json;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DialogueAct {
    pub intent: Act,
    /// Each with its slot, its value, and where in the utterance that starts and ends, if it is known.
    #[serde(default)]
    pub slot_values: Vec<(String, String, Option<usize>, Option<usize>)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Turn {
    pub participant: String,
    pub utterance: String,
    pub dialogue_acts: Vec<DialogueAct>,
}

/// In DialogueKit's JSON.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Dialogue {
    pub conversation_id: String,
    pub conversation: Vec<Turn>,
    #[serde(default)]
    pub metadata: serde_json::Value,
}

/// How often each act followed each other.
pub struct Transitions(BTreeMap<(Act, Act), u32>);

impl Transitions {
    fn count(name: &str, dialogues: impl Iterator<Item = Vec<Act>>) -> Result<Self> {
        let mut counts = BTreeMap::new();
        for acts in dialogues {
            acts.windows(2)
                .filter(|pair| pair[0] >= Act::Done)
                .for_each(|pair| *counts.entry((pair[0], pair[1])).or_default() += 1);
        }
        ensure!(!counts.is_empty(), "{name}: it has no dialogue in which a user answers the agent");
        Ok(Self(counts))
    }

    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let dialogues: Vec<Dialogue> = parse_json(text).map_err(|(line, why)| anyhow!("{name}:{line}: {why}"))?;
        let first_acts = |dialogue: Dialogue| {
            dialogue.conversation.iter().filter_map(|turn| Some(turn.dialogue_acts.first()?.intent)).collect()
        };
        Self::count(name, dialogues.into_iter().map(first_acts))
    }

    pub fn shipped() -> Self {
        Self::parse("dialogues.json", include_str!("../../../simulator/dialogues.json"))
            .expect("the shipped dialogues are valid")
    }

    /// DialogueKit's JSON, or a Steward's database, whose sentences are labelled by how Steward reads them.
    pub fn read(path: &Path, languages: &Languages) -> Result<Self> {
        let name = path.display().to_string();
        if path.extension().is_none_or(|ending| ending != "db" && ending != "sqlite") {
            return Self::parse(&name, &files::read_text(path)?);
        }
        let mut dialogues: BTreeMap<String, Vec<Act>> = BTreeMap::new();
        for [conversation, language, text, reply, worked] in
            crate::adapters::sqlite::messages_in(path).with_context(|| format!("cannot read the history in {name}"))?
        {
            let (acts, language) = (dialogues.entry(conversation).or_default(), languages.or_fallback(&language));
            let said = language.read(&text, &Names::default()).swap_remove(0);
            acts.push(match said.mood {
                Mood::Yes => Act::Accept,
                Mood::No => Act::Reject,
                Mood::Cancel | Mood::Thanks => Act::Stop,
                _ if said.request() == Some(Skill::Undo) => Act::Undo,
                _ if said.joint == Joint::Correction => Act::Correct,
                _ if acts.last() == Some(&Act::Elicit) => Act::Inform,
                _ if acts.last() == Some(&Act::NotUnderstood) => Act::Repeat,
                _ => Act::Disclose,
            });
            acts.push(super::hearing::classify(&reply, worked == "1", reply.ends_with('?'), true, &language.pack));
        }
        Self::count(&name, dialogues.into_values().map(|acts| [acts, vec![Act::Stop]].concat()))
    }

    /// One of the acts that make sense now, as often as it followed. With no evidence, the first.
    pub fn sample(&self, after: Act, possible: &[Act], rng: &mut Rng) -> Act {
        let count = |act: &Act| self.0.get(&(after, *act)).copied().unwrap_or(0);
        let mut left = rng.u32(..possible.iter().map(count).sum::<u32>().max(1));
        let is_drawn = |act: &&Act| left.checked_sub(count(act)).map(|rest| left = rest).is_none();
        *possible.iter().find(is_drawn).unwrap_or(&possible[0])
    }
}
