//! Translates the core's commands into Home Assistant action calls.

use serde_json::{Map, Value, json};

use crate::agent::Dispatch;
use crate::base::command::Command;
use crate::base::home::{Colour, EntityId, Kind, Setting};
use crate::base::units::{Celsius, Scale};

/// An action's name within its domain, and its data.
type Call = (String, Value);

fn call(service: &str, data: Value) -> Call {
    (service.into(), data)
}

fn either(flag: Option<bool>, yes: &str, no: &str) -> Option<Call> {
    flag.map(|flag| call(if flag { yes } else { no }, json!({})))
}

fn thermostat(kind: Kind, wanted: &Setting, dispatch: &Dispatch, scale: Scale) -> Vec<Option<Call>> {
    // Many thermostats beep or restart at every command, so values that they already have are not sent again.
    let changes = Some(wanted.beyond(&dispatch.before)).filter(|changes| *changes != Setting::default());
    let setting = changes.as_ref().unwrap_or(wanted);
    let set_mode = |mode: &str| match kind {
        Kind::Climate => call("set_hvac_mode", json!({"hvac_mode": mode})),
        _ => call("set_operation_mode", json!({"operation_mode": mode})),
    };
    let fan = setting.fan_mode.as_ref().map(|mode| call("set_fan_mode", json!({"fan_mode": mode})));
    let show = |degrees: Option<Celsius>| degrees.map(|degrees| scale.show(degrees));
    // Home Assistant accepts the low and high set points only together.
    let set_points = match (show(setting.temperature), setting.low.or(setting.high)) {
        (Some(degrees), _) => Some(json!({"temperature": degrees})),
        (_, Some(_)) => Some(json!({"target_temp_low": show(wanted.low), "target_temp_high": show(wanted.high)})),
        _ => None,
    };
    let temperature = set_points.map(|data| call("set_temperature", data));
    if wanted.is_off() {
        let off = if dispatch.abilities.off_is_a_mode { set_mode("off") } else { call("turn_off", json!({})) };
        return vec![fan, temperature, Some(off)];
    }
    let is_running = dispatch.before.on == Some(true);
    let wake = setting.on.filter(|_| !is_running && (setting.mode.is_none() || !dispatch.abilities.off_is_a_mode));
    // A set point may end a schedule or a preset, so those come after it.
    let again = if temperature.is_some() { wanted } else { setting };
    let schedule =
        wanted.mode.as_deref().filter(|_| wanted.follows_schedule() && temperature.is_some() && dispatch.restores);
    let is_preset = |preset: &&String| setting.preset.is_some() || *preset != "none";
    let preset =
        again.preset.as_ref().filter(is_preset).map(|preset| call("set_preset_mode", json!({"preset_mode": preset})));
    let mode = setting.mode.as_deref().filter(|_| schedule.is_none() || !is_running);
    vec![either(wake, "turn_on", ""), mode.map(set_mode), fan, temperature, schedule.map(set_mode), preset]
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
        Kind::Fan => {
            let by_speed = if dispatch.before.is_off() { "turn_on" } else { "set_percentage" };
            let speed = setting.speed.map(|speed| call(by_speed, json!({"percentage": speed})));
            // A speed ends some fans' preset, so the preset comes last.
            let preset = setting.preset.as_ref().map(|preset| call("set_preset_mode", json!({"preset_mode": preset})));
            vec![speed.or(power.filter(|_| preset.is_none() || dispatch.before.is_off())), preset]
        }
        Kind::Cover | Kind::Valve => {
            let domain = entity.domain();
            let position = setting
                .position
                .filter(|_| dispatch.abilities.levels)
                .map(|position| call(&format!("set_{domain}_position"), json!({"position": position})));
            let tilt = setting.tilt.map(|tilt| call("set_cover_tilt_position", json!({"tilt_position": tilt})));
            vec![position.or_else(|| either(setting.open, &format!("open_{domain}"), &format!("close_{domain}"))), tilt]
        }
        Kind::Lock => vec![either(setting.locked, "lock", "unlock")],
        Kind::Number => vec![setting.value.map(|value| call("set_value", json!({"value": value})))],
        Kind::Player => vec![
            power,
            setting.volume.map(|volume| call("volume_set", json!({"volume_level": f64::from(volume) / 100.0}))),
            setting.muted.map(|muted| call("volume_mute", json!({"is_volume_muted": muted}))),
            setting.source.as_ref().map(|source| call("select_source", json!({"source": source}))),
            either(setting.playing, "media_play", "media_pause"),
        ],
        _ if entity.is_select() => {
            vec![setting.mode.as_ref().map(|option| call("select_option", json!({"option": option})))]
        }
        _ => {
            let changes = setting.beyond(&dispatch.before);
            let humidity = changes.humidity.map(|percent| call("set_humidity", json!({"humidity": percent})));
            vec![power, changes.preset.map(|mode| call("set_mode", json!({"mode": mode}))), humidity]
        }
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
