//! The core's commands as Home Assistant's actions.

use serde_json::{Map, Value, json};

use crate::agent::Dispatch;
use crate::command::Command;
use crate::home::{Colour, EntityId, Kind, Setting};
use crate::units::Scale;

/// An action's name within its domain, and its data.
type Call = (String, Value);

fn call(service: &str, data: Value) -> Call {
    (service.into(), data)
}

fn either(flag: Option<bool>, yes: &str, no: &str) -> Option<Call> {
    flag.map(|flag| call(if flag { yes } else { no }, json!({})))
}

fn thermostat(kind: Kind, wanted: &Setting, dispatch: &Dispatch, scale: Scale) -> Vec<Option<Call>> {
    // Many thermostats beep or restart at every command, so what is already so isn't sent again.
    let changes = Some(wanted.beyond(&dispatch.before)).filter(|changes| *changes != Setting::default());
    let setting = changes.as_ref().unwrap_or(wanted);
    let set_mode = |mode: &str| match kind {
        Kind::Climate => call("set_hvac_mode", json!({"hvac_mode": mode})),
        _ => call("set_operation_mode", json!({"operation_mode": mode})),
    };
    let fan = setting.fan_mode.as_ref().map(|mode| call("set_fan_mode", json!({"fan_mode": mode})));
    let temperature =
        setting.temperature.map(|degrees| call("set_temperature", json!({"temperature": scale.show(degrees)})));
    if wanted.is_off() {
        let off = if dispatch.abilities.off_is_a_mode { set_mode("off") } else { call("turn_off", json!({})) };
        return vec![fan, temperature, Some(off)];
    }
    let is_running = dispatch.before.on == Some(true);
    let wake = setting.on.filter(|_| !is_running && (setting.mode.is_none() || !dispatch.abilities.off_is_a_mode));
    vec![either(wake, "turn_on", ""), setting.mode.as_deref().map(set_mode), fan, temperature]
}

fn set(entity: &EntityId, setting: &Setting, dispatch: &Dispatch, scale: Scale) -> Vec<Call> {
    let power = either(setting.on, "turn_on", "turn_off");
    let calls = match Kind::of(entity.domain()) {
        kind @ (Kind::Climate | Kind::WaterHeater) => thermostat(kind, setting, dispatch, scale),
        _ if setting.is_off() => vec![power],
        Kind::Light => {
            let colour = setting.colour.map(|colour| match colour {
                Colour::Rgb(rgb) => ("rgb_color".to_owned(), json!(rgb)),
                Colour::Kelvin(kelvin) => ("color_temp_kelvin".to_owned(), json!(kelvin)),
            });
            let data: Map<_, _> = setting
                .brightness
                .map(|level| ("brightness".to_owned(), json!(level)))
                .into_iter()
                .chain(colour)
                .collect();
            vec![Some(call("turn_on", data.into()))]
        }
        Kind::Fan => match (&setting.preset, setting.speed) {
            (Some(preset), _) => vec![
                power.filter(|_| dispatch.before.is_off()),
                Some(call("set_preset_mode", json!({"preset_mode": preset}))),
            ],
            (_, Some(speed)) => vec![Some(call(
                if dispatch.before.is_off() { "turn_on" } else { "set_percentage" },
                json!({"percentage": speed}),
            ))],
            _ => vec![power],
        },
        Kind::Cover | Kind::Valve => {
            let domain = entity.domain();
            let position = setting
                .position
                .filter(|_| dispatch.abilities.levels)
                .map(|position| call(&format!("set_{domain}_position"), json!({"position": position})));
            vec![position.or_else(|| either(setting.open, &format!("open_{domain}"), &format!("close_{domain}")))]
        }
        Kind::Lock => vec![either(setting.locked, "lock", "unlock")],
        Kind::Number => vec![setting.value.map(|value| call("set_value", json!({"value": value})))],
        Kind::Player => vec![
            power,
            setting.volume.map(|volume| call("volume_set", json!({"volume_level": f64::from(volume) / 100.0}))),
            setting.muted.map(|muted| call("volume_mute", json!({"is_volume_muted": muted}))),
            either(setting.playing, "media_play", "media_pause"),
        ],
        _ => vec![power],
    };
    calls.into_iter().flatten().collect()
}

/// The WebSocket messages for a command, to be sent in order.
pub fn messages(dispatch: &Dispatch, scale: Scale) -> Vec<Value> {
    let message = |domain: &str, (service, data): Call| {
        let mut message = json!({"type": "call_service", "domain": domain, "service": service, "service_data": data});
        if !dispatch.command.entities().is_empty() {
            message["target"] = json!({"entity_id": dispatch.command.entities()});
        }
        message
    };
    match &dispatch.command {
        Command::Set { entity, setting } => {
            set(entity, setting, dispatch, scale).into_iter().map(|call| message(entity.domain(), call)).collect()
        }
        Command::Call { action, data, .. } => {
            let (domain, service) = action.split_once('.').unwrap_or_default();
            let value = |value| {
                Some(json!(value)).map(|json| {
                    json.as_f64()
                        .filter(|number| number.fract() == 0.0 && number.abs() < 1e15)
                        .map_or(json, |whole| json!(whole as i64))
                })
            };
            let data: Map<_, _> = data.iter().filter_map(|(key, given)| Some((key.clone(), value(given)?))).collect();
            vec![message(domain, call(service, data.into()))]
        }
    }
}
