//! Asks an OpenAI-compatible server one question, and finds out which parameters its model accepts.

use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, anyhow, bail, ensure};
use reqwest::StatusCode;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::app::settings::{Address, Model};
use crate::base::text::{printable, shortened};
use crate::base::units::seconds;

const LARGEST_ANSWER: usize = 64 << 10;
const ANSWER_TOKENS: u32 = 400;
/// The token limit for a reasoning model. It is higher, because the reasoning counts towards it.
const REASONING_TOKENS: u32 = 4_000;
/// A word that has this many characters of the token in a row is kept out of the log.
const TOKEN_PART: usize = 8;

/// The sets of request parameters. Servers word their refusals differently, so each set is simply tried in turn.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Plain,
    Reasoning,
    /// For a server that doesn't know `max_completion_tokens`.
    ReasoningWithMaxTokens,
}

/// The form that last worked for each server and model.
static WORKED: Mutex<Vec<(Address, String, Form)>> = Mutex::new(Vec::new());

impl Form {
    fn apply(self, mut body: Value) -> Value {
        match self {
            Self::Plain => (body["temperature"], body["max_tokens"]) = (0.into(), ANSWER_TOKENS.into()),
            Self::Reasoning => body["max_completion_tokens"] = REASONING_TOKENS.into(),
            Self::ReasoningWithMaxTokens => body["max_tokens"] = REASONING_TOKENS.into(),
        }
        body
    }

    fn in_order(address: &Address, name: &str) -> [Self; 3] {
        let worked = WORKED.lock().unwrap_or_else(PoisonError::into_inner);
        let first = worked.iter().find(|own| own.0 == *address && own.1 == name).map(|own| own.2);
        let mut forms = [Self::Plain, Self::Reasoning, Self::ReasoningWithMaxTokens];
        forms.sort_by_key(|&form| Some(form) != first);
        forms
    }

    fn remember(self, address: &Address, name: &str) {
        let mut worked = WORKED.lock().unwrap_or_else(PoisonError::into_inner);
        worked.retain(|own| own.0 != *address || own.1 != name);
        worked.push((address.clone(), name.into(), self));
    }
}

/// Makes a server's text safe to log. Servers may echo the token whole, shortened, encoded or partly masked.
fn loggable(text: &str, token: &str) -> String {
    let parts: Vec<_> = token.as_bytes().windows(TOKEN_PART.min(token.len()).max(1)).collect();
    let may_be_token = |word: &str| {
        word.len() >= 40
            || ["**", "...", "…"].iter().any(|mask| word.trim_end_matches('.').contains(mask))
            || parts.iter().any(|part| word.as_bytes().windows(part.len()).any(|own| own == *part))
    };
    let text = printable(&if token.is_empty() { text.into() } else { text.replace(token, "…") });
    let words: Vec<_> = text.split_whitespace().map(|word| if may_be_token(word) { "…" } else { word }).collect();
    shortened(&words.join(" "))
}

/// The message in an error's body, wherever the common servers put it.
fn reason(body: &[u8]) -> String {
    let Ok(json) = serde_json::from_slice::<Value>(body) else { return String::from_utf8_lossy(body).into() };
    let places = ["/error/message", "/0/error/message", "/error", "/message", "/detail/0/msg", "/detail"];
    places.iter().find_map(|place| json.pointer(place)?.as_str()).map_or_else(|| json.to_string(), Into::into)
}

/// The first JSON object of the wanted shape after the model's reasoning. Prose or a code fence may surround it.
fn answer_in<T: DeserializeOwned>(text: &str) -> Option<T> {
    // Some servers leave out the opening tag. Reasoning that was cut short has no closing one.
    let mut rest = text.rsplit("</think>").next()?.split("<think>").next()?;
    loop {
        rest = &rest[rest.find('{')?..];
        let mut values = serde_json::Deserializer::from_str(rest).into_iter::<Value>();
        match values.next()?.map(T::deserialize) {
            Ok(Ok(answer)) => return Some(answer),
            Ok(Err(_)) => rest = &rest[values.byte_offset()..],
            // What lies inside an unfinished object is no answer.
            Err(error) if error.is_eof() => return None,
            Err(_) => rest = &rest[1..],
        }
    }
}

/// A message's content is a text, or a list of parts of which some are reasoning.
fn content(message: &Value) -> String {
    match &message["content"] {
        Value::Array(parts) => {
            parts.iter().filter(|part| part["type"] == "text").filter_map(|part| part["text"].as_str()).collect()
        }
        text => text.as_str().unwrap_or_default().into(),
    }
}

async fn post(address: &Address, model: &Model, body: &Value) -> Result<(StatusCode, Vec<u8>)> {
    let request =
        address.client()?.post(address.0.join("chat/completions")?).timeout(seconds(model.timeout.into())).json(body);
    let request = if model.token.reveal().is_empty() { request } else { request.bearer_auth(model.token.reveal()) };
    let (mut response, mut bytes) = (request.send().await?, Vec::new());
    while let Some(chunk) = response.chunk().await? {
        bytes.extend(chunk);
        let (status, most) = (response.status(), LARGEST_ANSWER >> 10);
        ensure!(bytes.len() <= LARGEST_ANSWER, "its answer ({status}) is larger than {most} KiB");
    }
    Ok((response.status(), bytes))
}

async fn try_forms<T: DeserializeOwned>(address: &Address, model: &Model, body: &Value) -> Result<T> {
    let mut reasons = Vec::new();
    for form in Form::in_order(address, &model.name) {
        let (status, bytes) = post(address, model, &form.apply(body.clone())).await?;
        if !status.is_success() {
            let why = format!("it answered {status}: {}", loggable(&reason(&bytes), model.token.reveal()));
            ensure!(matches!(status, StatusCode::BAD_REQUEST | StatusCode::UNPROCESSABLE_ENTITY), why);
            if !reasons.contains(&why) {
                tracing::warn!("the language model refused a request's parameters; {why}");
                reasons.push(why);
            }
            continue;
        }
        let response: Value = serde_json::from_slice(&bytes).unwrap_or_default();
        let choice = &response["choices"][0];
        if let Some(refusal) = choice["message"]["refusal"].as_str().filter(|refusal| !refusal.is_empty()) {
            bail!("it declined: {}", loggable(refusal, model.token.reveal()));
        }
        let text = content(&choice["message"]);
        let is_cut = choice["finish_reason"] == "length";
        // Without either tag, a text that was cut short may be all reasoning, and its JSON only a draft.
        let is_draft = is_cut && !text.contains("</think>") && !text.trim_start().starts_with(['{', '`']);
        if let Some(answer) = answer_in(&text).filter(|_| !is_draft) {
            form.remember(address, &model.name);
            return Ok(answer);
        }
        if !response["error"].is_null() {
            bail!("it answered: {}", loggable(&reason(&bytes), model.token.reveal()));
        }
        ensure!(is_cut, "its answer is not what was asked for");
        ensure!(form == Form::Plain, "it used up {REASONING_TOKENS} tokens before it answered");
        // Remembered now, so that even if this question times out, the next starts with enough tokens.
        Form::Reasoning.remember(address, &model.name);
        reasons.push(format!("it used up {ANSWER_TOKENS} tokens before it answered"));
    }
    Err(anyhow!(reasons.join("; ")))
}

/// Asks the question. All attempts together take at most the model's `timeout`. Errors never contain the token.
pub async fn ask<T: DeserializeOwned>(model: &Model, prompt: &str, data: Value, schema: Value) -> Result<T> {
    let address = model.url.as_ref().context("there is none")?;
    let body = json!({
        "model": model.name,
        "response_format": {"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}},
        "messages": [{"role": "system", "content": prompt}, {"role": "user", "content": data.to_string()}],
    });
    let answer = tokio::time::timeout(seconds(model.timeout.into()), try_forms(address, model, &body)).await;
    answer.map_err(|_| anyhow!("it didn't answer within {} s (`model.timeout`)", model.timeout))?
}
