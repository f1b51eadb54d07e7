//! The adapter for a language model behind an OpenAI-compatible API. Users' text is sent only as JSON values.

mod chat;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use anyhow::{Context, Result};
use async_trait::async_trait;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::Semaphore;

use crate::app::ports::LanguageModel;
use crate::app::settings::Model;
use crate::decisions::wishes::{Advice, Consultation, Payload};

/// Allows two questions at once. A small server answers one at a time, so a third would only time out.
static PLACES: Semaphore = Semaphore::const_new(2);

#[derive(Deserialize)]
struct Prompts {
    plan: String,
    align: String,
}

static PROMPTS: LazyLock<Prompts> =
    LazyLock::new(|| toml::from_str(include_str!("../../../domains/prompts.toml")).expect("the shipped prompts parse"));

async fn ask<T: DeserializeOwned>(model: &Model, prompt: &str, data: Value, schema: Value) -> Result<T> {
    let _place = PLACES.try_acquire().context("it is busy")?;
    chat::ask(model, prompt, data, schema).await
}

fn or_warn<T>(result: Result<T>) -> Option<T> {
    result.inspect_err(|error| tracing::warn!("the language model was of no use: {error:#}")).ok()
}

/// A model behind an OpenAI-compatible address.
pub struct Client(pub Model);

#[async_trait]
impl LanguageModel for Client {
    async fn advise(&self, consultation: &Consultation) -> Option<Advice> {
        #[derive(Deserialize)]
        struct Step {
            device: usize,
            set: Payload,
        }
        #[derive(Deserialize)]
        struct Answer {
            steps: Vec<Step>,
        }
        let devices = consultation.devices.iter().enumerate().map(|(number, device)| {
        json!({"device": number, "sort": device.sort, "name": device.name, "takes": device.takes, "state": device.state})
    });
        let examples = consultation
            .examples
            .iter()
            .map(|(intent, device, set)| json!({"wish": intent, "steps": [{"device": device, "set": set}]}));
        let data = json!({
            "devices": devices.collect::<Vec<_>>(), "room": Value::from_iter(consultation.facts.iter().copied()),
            "examples": examples.collect::<Vec<_>>(), "wish": consultation.intent,
        });
        let object = |properties: Value, required: &[&str]| json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false});
        let [flag, number, text] = ["boolean", "number", "string"].map(|kind| json!({"type": kind}));
        let set = object(json!({"on": flag, "level": number, "open": flag, "mode": text, "temperature": number}), &[]);
        let step = object(json!({"device": {"type": "integer"}, "set": set}), &["device", "set"]);
        let schema = object(json!({"steps": {"type": "array", "items": step, "maxItems": 8}}), &["steps"]);
        let answer: Answer = or_warn(ask(&self.0, &PROMPTS.plan, data, schema).await)?;
        Some(answer.steps.into_iter().map(|step| (step.device, step.set)).collect())
    }

    async fn align(&self, word: &str, ours: &[String]) -> Option<String> {
        #[derive(Deserialize)]
        struct Answer {
            /// A text or null. Unlike an `Option`, it can't be left out.
            word: Value,
        }
        let schema =
            json!({"type": "object", "properties": {"word": {"type": ["string", "null"]}}, "required": ["word"]});
        let answer: Answer = or_warn(ask(&self.0, &PROMPTS.align, json!({"word": word, "known": ours}), schema).await)?;
        ours.iter().find(|own| answer.word == **own).cloned()
    }
}
