//! Writes the safety net: a Home Assistant automation that restores loads if Steward is not running to do so.

use std::time::Duration;

use anyhow::{Context, Result, bail};
use reqwest::Method;
use serde_json::{Value, json};

use tokio::sync::watch;

use super::calls;
use super::install::Rest;
use super::socket::Client;
use crate::agent::Dispatch;
use crate::base::command::Command;
use crate::base::home::{EntityId, Kind};
use crate::base::units::{Scale, seconds};
use crate::decisions::energy::{Net, Rescue};

const ID: &str = "steward_safety_net";
/// Home Assistant loads a saved automation within this time.
const LOAD_TIME: Duration = seconds(3);
/// Seconds that the automation waits for unavailable devices. Most are unavailable while Home Assistant starts.
const PATIENCE: i64 = 300;
/// Seconds for which the automation retries a device that fails.
const RETRIES: i64 = 900;

/// A script that sets the battery's mode shows nothing of that mode, so the net runs it once in any case.
fn is_script(entity: &EntityId) -> bool {
    Kind::of(entity.domain()) == Kind::Scene
}

/// A template that is true while the device is as Steward left it. Entity ids and numbers need no escaping.
fn untouched(Rescue { entity, left, back, .. }: &Rescue, scale: Scale) -> String {
    let set_point = |key: &str, degrees| {
        let (degrees, near) = (scale.show(degrees), 0.3 / scale.span(1.0));
        format!(
            "not is_state('{entity}', 'off') and (state_attr('{entity}', '{key}') | float(0) - {degrees}) | abs < {near:.2}"
        )
    };
    let option = left.mode.as_ref().filter(|_| entity.is_select());
    match (option, back.value, left.temperature, left.low.zip(left.high), &left.fan_mode) {
        _ if is_script(entity) => "{{ false }}".into(),
        (Some(option), ..) => {
            format!("{{{{ is_state('{entity}', '{}') }}}}", escaped(option))
        }
        (_, Some(value), ..) => {
            format!(
                "{{{{ states('{entity}') | float({value}) {} {value} }}}}",
                if left.value < back.value { "<" } else { ">" }
            )
        }
        (_, _, Some(degrees), ..) => format!("{{{{ {} }}}}", set_point("temperature", degrees)),
        (.., Some((low, high)), _) => {
            let both =
                [("target_temp_low", low), ("target_temp_high", high)].map(|(key, degrees)| set_point(key, degrees));
            format!("{{{{ {} }}}}", both.join(" and "))
        }
        _ if left.is_off() => format!("{{{{ is_state('{entity}', 'off') }}}}"),
        (.., Some(speed)) => format!(
            "{{{{ not is_state('{entity}', 'off') and is_state_attr('{entity}', 'fan_mode', '{}') }}}}",
            escaped(speed)
        ),
        _ => format!("{{{{ states('{entity}') not in ['off', 'unavailable', 'unknown'] }}}}"),
    }
}

/// A template that is true while the device already shows the state to restore. Some devices show it even while they
/// are shed, and sending it again is harmless. Thermostats are left out: they report truthfully, and may have a new set
/// point.
fn may_hide_it(Rescue { entity, left, back, .. }: &Rescue) -> Option<String> {
    let state = match back.value {
        _ if Kind::of(entity.domain()) == Kind::Climate => return None,
        _ if is_script(entity) => return Some("true".into()),
        Some(value) => return Some(format!("states('{entity}') | float(none) == {value}")),
        None if back.temperature.is_some() && !left.is_off() => return None,
        None => back.mode.as_deref().unwrap_or(if back.is_off() { "off" } else { "on" }),
    };
    Some(format!("is_state('{entity}', '{}')", escaped(state)))
}

fn escaped(text: &str) -> String {
    text.chars().map(|c| format!("\\U{:08x}", c as u32)).collect()
}

/// Escapes text that Home Assistant would render as a template. Mode names come from devices, and are not trusted.
fn literal(value: &Value) -> Value {
    match value.as_str().filter(|text| text.contains('{')) {
        Some(text) => format!("{{{{ '{}' }}}}", escaped(text)).into(),
        None => value.clone(),
    }
}

fn automation(net: &Net, scale: Scale) -> Value {
    let (time, entities) =
        (net.at.millis() / 1000 + 1, json!(net.rescues.iter().map(|rescue| &rescue.entity).collect::<Vec<_>>()));
    let is_first = format!("as_timestamp(this.attributes.last_triggered, 0) < {time}");
    let action = |message: Value| {
        let data = message["service_data"].as_object().into_iter().flatten().map(|(key, value)| (key, literal(value)));
        let name = [&message["domain"], &message["service"]].map(|part| part.as_str().unwrap_or_default()).join(".");
        json!({"action": name, "target": message["target"], "data": Value::from_iter(data), "continue_on_error": true})
    };
    let rescue = |rescue: &Rescue| {
        let command = Command::Set { entity: rescue.entity.clone(), setting: rescue.back.clone() };
        let dispatch = Dispatch {
            id: 0,
            command,
            before: rescue.left.clone(),
            abilities: rescue.abilities.clone(),
            restores: true,
        };
        let actions = calls::messages(&dispatch, scale).into_iter().map(action).chain([json!({"delay": 3})]);
        // A retry leaves alone any device that has changed since the net was due.
        let is_open =
            format!("{{{{ {is_first} or as_timestamp(states['{}'].last_changed, 0) < {time} }}}}", rescue.entity);
        let is_hidden = may_hide_it(rescue).map(|template| format!("{{{{ {is_first} and {template} }}}}"));
        let may_be_shed: Vec<_> = [untouched(rescue, scale)].into_iter().chain(is_hidden).collect();
        json!({"if": [{"or": may_be_shed}, is_open], "then": actions.collect::<Vec<_>>()})
    };
    // The automation turns itself off once everything is restored. If Steward returns later, that tells it that any
    // load still shed is a resident's doing.
    let still_shed: Vec<_> = net.rescues.iter().map(|rescue| untouched(rescue, scale)).collect();
    let is_due = format!("now().timestamp() >= {time} and ({is_first} or now().timestamp() < {})", time + RETRIES);
    let is_ready = format!("{entities} | reject('has_value') | list == [] or now().timestamp() >= {}", time + PATIENCE);
    let sign_off = [
        json!({"condition": "not", "conditions": still_shed}),
        json!({"condition": "template", "value_template": format!("{{{{ {entities} | reject('has_value') | list == [] }}}}")}),
        json!({"action": "automation.turn_off", "target": {"entity_id": "{{ this.entity_id }}"}, "data": {"stop_actions": false}}),
    ];
    json!({
        "alias": "Steward: safety net",
        "description": format!("Puts loads back at {} if Steward has not. Steward rewrites and removes it.", net.at),
        "initial_state": true,
        "triggers": [{"trigger": "time_pattern", "seconds": "/15"}],
        "conditions": [{"condition": "template", "value_template": format!("{{{{ {is_due} and ({is_ready}) }}}}")}],
        "actions": net.rescues.iter().map(rescue).chain(sign_off).collect::<Vec<_>>(),
        "max_exceeded": "silent",
    })
}

/// This installation's safety net automation. Each installation has its own id, so a second Steward, or one that has
/// lost its database, doesn't remove another's net.
#[derive(Clone)]
pub struct Automation {
    pub id: String,
    /// Whether Home Assistant shows it as on.
    pub is_loaded: watch::Sender<bool>,
}

impl Automation {
    pub fn of(installation: &str) -> Self {
        let id = if installation.is_empty() { ID.into() } else { format!("{ID}_{installation}") };
        Self { id, is_loaded: watch::Sender::default() }
    }

    async fn remove(&self, client: &Client, rest: &Rest) -> Result<()> {
        if rest.config(Method::GET, "automation", &self.id, None).await?.is_some() {
            rest.config(Method::DELETE, "automation", &self.id, None).await?;
        } else if *self.is_loaded.borrow() {
            // An interrupted removal has deleted it from the file but left it running.
            client.run(json!({"type": "call_service", "domain": "automation", "service": "reload"})).await?;
        }
        Ok(())
    }

    pub async fn set(&self, client: &Client, rest: &Rest, net: &Net, scale: Scale) -> Result<()> {
        if net.rescues.is_empty() {
            // If the file can't be read, no net was written to it either. The error matters only if one is loaded.
            return self
                .remove(client, rest)
                .await
                .or_else(|error| if *self.is_loaded.borrow() { Err(error) } else { Ok(()) });
        }
        let written = rest.config(Method::POST, "automation", &self.id, Some(&automation(net, scale))).await;
        written
            .context("Home Assistant can't edit automations.yaml, as happens while that holds a `!secret`")?
            .context("Home Assistant needs `config:` or `default_config:` in configuration.yaml")?;
        if tokio::time::timeout(LOAD_TIME, self.is_loaded.subscribe().wait_for(|is_loaded| *is_loaded)).await.is_err() {
            bail!(
                "Home Assistant saved it and didn't load it; add `automation ui: !include automations.yaml` to configuration.yaml"
            );
        }
        Ok(())
    }
}
