//! Checks whether Assist has Steward as an agent, and whether a pipeline uses it.

use serde_json::{Value, json};

use super::socket::Client;
use crate::app::ports::Assist;

pub async fn look(client: &Client) -> Assist {
    let list = async |command: &str, key: &str| {
        let answer = client.call::<Value>(json!({"type": command})).await.unwrap_or_default();
        answer[key].as_array().cloned().unwrap_or_default()
    };
    // A renamed agent keeps the id that it got from Steward's name.
    let is_own = |agent: &&Value| {
        agent["name"] == "Steward" || agent["id"].as_str().is_some_and(|id| id.starts_with("conversation.steward"))
    };
    let agents = list("conversation/agent/list", "agents").await;
    let own: Vec<_> = agents.iter().filter(is_own).map(|agent| &agent["id"]).collect();
    let mut pipelines = list("assist_pipeline/pipeline/list", "pipelines").await;
    pipelines.retain(|pipeline| own.contains(&&pipeline["conversation_engine"]));
    Assist {
        has_agent: !own.is_empty(),
        has_pipeline: !pipelines.is_empty(),
        prefers_local: pipelines.iter().any(|pipeline| pipeline["prefer_local_intents"] == true),
    }
}
