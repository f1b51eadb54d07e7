//! Hands a sentence to Home Assistant's own agent.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::socket::Client;
use crate::agent::{Pass, Reply, Utterance};
use crate::base::home::EntityId;
use crate::decisions::dialogue::Terms;

/// The intents whose names start so reach no lock or cover, though all of a room's entities are listed as their targets.
const HARMLESS: [&str; 8] =
    ["HassGet", "HassMedia", "HassSetVolume", "HassVacuum", "HassClimate", "HassLight", "HassFan", "HassLawnMower"];

/// What the built-in agent's templates make of a sentence. Its loose matcher is not asked.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Recognition {
    #[serde(rename = "match")]
    is_match: bool,
    source: String,
    intent: BTreeMap<String, String>,
    slots: BTreeMap<String, Value>,
    targets: BTreeMap<String, IgnoredAny>,
}

impl Recognition {
    async fn of(client: &Client, text: &str, Utterance { language, device, .. }: &Utterance) -> Result<Self> {
        let debug = json!({"type": "conversation/agent/homeassistant/debug", "sentences": [text], "language": language, "device_id": device});
        Ok(Option::deserialize(&client.call::<Value>(debug).await?["results"][0])?.unwrap_or_default())
    }

    fn is_households(&self) -> bool {
        self.is_match && matches!(&*self.source, "custom" | "trigger")
    }

    /// Whether it may unlock or open one of these. To the built-in agent, a lock is on when it is locked.
    fn may_open(&self, guarded: &[EntityId]) -> bool {
        let is_harmless = |id: &EntityId| match self.intent.get("name").map_or("", String::as_str) {
            "HassStopMoving" => true,
            name if HARMLESS.iter().any(|family| name.starts_with(family)) => true,
            "HassTurnOn" => id.domain() == "lock",
            "HassTurnOff" => id.domain() != "lock",
            _ => false,
        };
        guarded.iter().any(|id| self.targets.contains_key(id.as_str()) && !is_harmless(id))
    }
}

async fn meets_terms(client: &Client, Pass { utterance, terms, guarded, .. }: &Pass) -> Result<bool> {
    let found = Recognition::of(client, &utterance.text, utterance).await?;
    if found.is_households() || *terms == Terms::Own {
        return Ok(found.is_households());
    }
    // A timer may hold a command, which the loose matcher would get if it had no strict match.
    if let Some(command) = found.slots.get("conversation_command").and_then(Value::as_str) {
        let later = Recognition::of(client, command, utterance).await?;
        return Ok(later.is_match && !later.may_open(guarded));
    }
    Ok(*terms == Terms::Unread || (!found.may_open(guarded) && (found.is_match || *terms == Terms::Loose)))
}

/// `None` if the sentence doesn't meet the terms of the pass.
pub async fn ask(client: &Client, pass: &Pass) -> Result<Option<Reply>> {
    if !meets_terms(client, pass).await? {
        return Ok(None);
    }
    let Utterance { text, language, device, satellite, .. } = &pass.utterance;
    // The conversation id is not sent: Home Assistant keeps that conversation busy until Steward has answered.
    let mut process = json!({"type": "conversation/process", "agent_id": "conversation.home_assistant", "text": text, "language": language});
    for (key, value) in [("device_id", device), ("satellite_id", satellite)] {
        if let Some(value) = value {
            process[key] = value.as_str().into();
        }
    }
    let result: Value = client.call(process).await?;
    Ok(Some(Reply {
        text: result["response"]["speech"]["plain"]["speech"].as_str().unwrap_or_default().into(),
        worked: result["response"]["response_type"] != "error",
        ..Reply::default()
    }))
}
