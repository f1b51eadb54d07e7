//! Hands a sentence to Home Assistant's own agent.

use anyhow::Result;
use serde_json::{Value, json};

use super::socket::Client;
use crate::agent::{Pass, Reply, Utterance};

/// Returns `None` if the pass asks for a strict match and there is none, or the match targets a guarded entity.
pub async fn ask(client: &Client, pass: &Pass) -> Result<Option<Reply>> {
    let Utterance { text, language, device, satellite, .. } = &pass.utterance;
    if let Some(guarded) = &pass.strict_sparing {
        // The built-in agent's fuzzy matcher acts even on negations, questions and typos. `debug` tells, without
        // acting, whether the sentence matches strictly.
        let debug = json!({"type": "conversation/agent/homeassistant/debug", "sentences": [text], "language": language, "device_id": device});
        let found = &client.call::<Value>(debug).await?["results"][0];
        let is_own_sentence = found["source"] != "builtin";
        if found["match"] != true
            || (!is_own_sentence && guarded.iter().any(|id| found["targets"].get(id.as_str()).is_some()))
        {
            return Ok(None);
        }
    }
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
