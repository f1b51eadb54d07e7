//! Hands a sentence to Home Assistant's own agent.

use anyhow::Result;
use serde_json::{Value, json};

use super::socket::Client;
use crate::agent::{Pass, Reply, Utterance};

/// `None` if it has no match that the pass allows.
pub async fn ask(client: &Client, pass: &Pass) -> Result<Option<Reply>> {
    let Utterance { text, language, device, satellite, .. } = &pass.utterance;
    if let Some(guarded) = &pass.strict_sparing {
        // Its loose matcher acts on negations, questions and typos. `debug` says, without acting, whether it would be needed.
        let debug = json!({"type": "conversation/agent/homeassistant/debug", "sentences": [text], "language": language, "device_id": device});
        let found = &client.call::<Value>(debug).await?["results"][0];
        let is_own_sentence = found["source"] != "builtin";
        if found["match"] != true
            || (!is_own_sentence && guarded.iter().any(|id| found["targets"].get(id.as_str()).is_some()))
        {
            return Ok(None);
        }
    }
    // The conversation's id stays here: Home Assistant holds it busy until Steward has answered.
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
