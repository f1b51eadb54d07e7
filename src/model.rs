//! The adapter for a language model behind an OpenAI-compatible endpoint. Users' text reaches it only as JSON values.

use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::Semaphore;

use crate::goals::{Advice, Consultation, Payload};
use crate::settings::Model;
use crate::units::seconds;

const LARGEST_ANSWER: usize = 64 << 10;
/// A small server answers one question at a time, and a third would only time out.
static PLACES: Semaphore = Semaphore::const_new(2);

#[derive(Deserialize)]
struct Prompts {
    plan: String,
    align: String,
}

static PROMPTS: LazyLock<Prompts> =
    LazyLock::new(|| toml::from_str(include_str!("../domains/prompts.toml")).expect("the shipped prompts parse"));

async fn ask<T: DeserializeOwned>(model: &Model, prompt: &str, data: Value, schema: Value) -> Result<T> {
    let (address, _place) = (model.url.as_ref().context("there is none")?, PLACES.try_acquire().context("it is busy")?);
    let body = json!({
        "model": model.name, "temperature": 0, "max_tokens": 400,
        "response_format": {"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}},
        "messages": [{"role": "system", "content": prompt}, {"role": "user", "content": data.to_string()}],
    });
    let request =
        address.client()?.post(address.0.join("chat/completions")?).timeout(seconds(model.timeout.into())).json(&body);
    let request = if model.token.reveal().is_empty() { request } else { request.bearer_auth(model.token.reveal()) };
    let (mut response, mut bytes) = (request.send().await?.error_for_status()?, Vec::new());
    while let Some(chunk) = response.chunk().await? {
        bytes.extend(chunk);
        ensure!(bytes.len() <= LARGEST_ANSWER, "its answer is larger than {} KiB", LARGEST_ANSWER >> 10);
    }
    let answer: Value = serde_json::from_slice(&bytes).unwrap_or_default();
    let text = answer["choices"][0]["message"]["content"].as_str().unwrap_or_default();
    // Models like to wrap JSON in prose or a code fence.
    let object = text.find('{').zip(text.rfind('}')).and_then(|(start, end)| text.get(start..=end));
    object.and_then(|object| serde_json::from_str(object).ok()).context("its answer is not what was asked for")
}

fn or_warn<T>(result: Result<T>) -> Option<T> {
    result.inspect_err(|error| tracing::warn!("the language model was of no use: {error:#}")).ok()
}

pub async fn advise(model: &Model, consultation: &Consultation) -> Option<Advice> {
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
    let answer: Answer = or_warn(ask(model, &PROMPTS.plan, data, schema).await)?;
    Some(answer.steps.into_iter().map(|step| (step.device, step.set)).collect())
}

/// The one of our words that another home's word means, if any does.
pub async fn align(model: &Model, word: &str, ours: &[String]) -> Option<String> {
    let schema = json!({"type": "object", "properties": {"word": {"type": ["string", "null"]}}, "required": ["word"]});
    let answer: Value = or_warn(ask(model, &PROMPTS.align, json!({"word": word, "known": ours}), schema).await)?;
    ours.iter().find(|own| answer["word"] == **own).cloned()
}
