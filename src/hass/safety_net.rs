//! Writes the safety net as an automation, which Home Assistant runs without Steward.

use anyhow::{Context, Result};
use reqwest::Method;
use serde_json::{Value, json};

use super::calls;
use super::install::Rest;
use crate::agent::Dispatch;
use crate::command::Command;
use crate::demand::{Net, Rescue};
use crate::units::Scale;

pub const ID: &str = "steward_safety_net";
/// In seconds: how long it waits for a device that is unavailable, as they are while Home Assistant starts.
const PATIENCE: i64 = 300;
/// In seconds: how long it goes on trying a device that fails.
const RETRIES: i64 = 900;

/// A template that holds while the device is as Steward left it. An entity id and a number are safe in one.
fn untouched(Rescue { entity, left, back, .. }: &Rescue, scale: Scale) -> String {
    match (back.value, left.temperature) {
        (Some(value), _) => {
            format!(
                "{{{{ states('{entity}') | float({value}) {} {value} }}}}",
                if left.value < back.value { "<" } else { ">" }
            )
        }
        (_, Some(degrees)) => format!(
            "{{{{ (state_attr('{entity}', 'temperature') | float(0) - {}) | abs < 0.3 }}}}",
            scale.show(degrees)
        ),
        _ if left.is_off() => format!("{{{{ is_state('{entity}', 'off') }}}}"),
        _ if let Some(speed) = &left.fan_mode => format!(
            "{{{{ not is_state('{entity}', 'off') and is_state_attr('{entity}', 'fan_mode', '{}') }}}}",
            escaped(speed)
        ),
        _ => format!("{{{{ states('{entity}') not in ['off', 'unavailable', 'unknown'] }}}}"),
    }
}

fn escaped(text: &str) -> String {
    text.chars().map(|c| format!("\\U{:08x}", c as u32)).collect()
}

/// Home Assistant renders an action's data, and a device's name for a mode is other people's text.
fn literal(value: &Value) -> Value {
    match value.as_str().filter(|text| text.contains('{')) {
        Some(text) => format!("{{{{ '{}' }}}}", escaped(text)).into(),
        None => value.clone(),
    }
}

fn automation(net: &Net, scale: Scale) -> Value {
    let (time, entities) =
        (net.at.0 / 1000 + 1, json!(net.rescues.iter().map(|rescue| &rescue.entity).collect::<Vec<_>>()));
    let is_first = format!("as_timestamp(this.attributes.last_triggered, 0) < {time}");
    let action = |message: Value| {
        let data = message["service_data"].as_object().into_iter().flatten().map(|(key, value)| (key, literal(value)));
        let name = [&message["domain"], &message["service"]].map(|part| part.as_str().unwrap_or_default()).join(".");
        json!({"action": name, "target": message["target"], "data": Value::from_iter(data), "continue_on_error": true})
    };
    let rescue = |rescue: &Rescue| {
        let command = Command::Set { entity: rescue.entity.clone(), setting: rescue.back.clone() };
        let dispatch = Dispatch { id: 0, command, before: rescue.left.clone(), abilities: rescue.abilities.clone() };
        let actions = calls::messages(&dispatch, scale).into_iter().map(action).chain([json!({"delay": 3})]);
        // A later run is only for a device that has not changed since the first.
        let is_open =
            format!("{{{{ {is_first} or as_timestamp(states['{}'].last_changed, 0) < {time} }}}}", rescue.entity);
        json!({"if": [untouched(rescue, scale), is_open], "then": actions.collect::<Vec<_>>()})
    };
    // Being off tells a Steward that comes back late that whatever is shed by then is a resident's doing.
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

pub async fn set(rest: &Rest, net: &Net, scale: Scale) -> Result<()> {
    if !net.rescues.is_empty() {
        let written = rest.config(Method::POST, "automation", ID, Some(&automation(net, scale))).await?;
        written.context("Home Assistant needs `config:` or `default_config:` in configuration.yaml")?;
    } else if rest.config(Method::GET, "automation", ID, None).await?.is_some() {
        rest.config(Method::DELETE, "automation", ID, None).await?;
    }
    Ok(())
}
