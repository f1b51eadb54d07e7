//! Steward as a device in Home Assistant's MQTT discovery.

use serde_json::{Value, json};

use crate::app::actions;
use crate::decisions::energy::Overview;

/// What the entities show: the overview without the steps, which change with every reading.
pub fn state(overview: &Overview) -> Value {
    let mut state = actions::overview(overview);
    for part in ["event", "limit", "events", "limits", "scheduled", "surplus"] {
        let reports = match &mut state[part] {
            Value::Array(all) => &mut all[..],
            one => std::slice::from_mut(one),
        };
        reports.iter_mut().filter_map(Value::as_object_mut).for_each(|report| drop(report.remove("steps")));
    }
    state
}

pub fn id(topic: &str) -> String {
    topic.replace('/', "_")
}

pub fn discovery(topic: &str, currency: &str) -> Value {
    let money = match currency {
        "" => json!({"state_class": "total"}),
        code => json!({"device_class": "monetary", "unit_of_measurement": code, "state_class": "total"}),
    };
    let (state, request) = (format!("{topic}/state"), format!("{topic}/request"));
    let action = |action: &str| json!({"action": action}).to_string();
    let sensor = |name: &str, value: &str, more: Value| {
        let mut sensor = json!({"platform": "sensor", "name": name, "state_topic": state, "value_template": format!("{{{{ {value} }}}}")});
        more.as_object().into_iter().flatten().for_each(|(key, value)| sensor[key] = value.clone());
        sensor
    };
    let power = |name: &str, value: &str| {
        sensor(name, value, json!({"device_class": "power", "unit_of_measurement": "W", "state_class": "measurement"}))
    };
    let of_event = |key: &str, otherwise: &str| format!("value_json.event.{key} if value_json.event else {otherwise}");
    let claims = |name: &str, key: &str| {
        let list = format!("{{{{ {{'claims': value_json.{key}}} | tojson }}}}");
        sensor(
            name,
            &format!("value_json.{key} | count"),
            json!({"json_attributes_topic": state, "json_attributes_template": list}),
        )
    };
    let button = |name: &str, does: &str| json!({"platform": "button", "name": name, "command_topic": request, "payload_press": action(does)});
    let states = ["idle", "scheduled", "reducing", "increasing", "limiting", "paused", "trial"];
    let mut components = json!({
        "state": sensor("State", "value_json.state", json!({"device_class": "enum", "options": states})),
        "requested": power("Requested", &of_event("requested_watts", "0")),
        "planned": power("Planned", &of_event("planned_watts", "0")),
        "measured": power("Measured", &of_event("measured_watts", "0")),
        "ends_at": sensor("Ends at", &of_event("ends_at", "none"), json!({"device_class": "timestamp"})),
        "limit": power("Limit", "value_json.limit.requested_watts if value_json.limit else none"),
        "events": claims("Events", "events"),
        "limits": claims("Limits", "limits"),
        "runs": claims("Runs", "runs"),
        "next_run": sensor("Next run", "value_json.next_run.start if value_json.next_run else none", json!({
            "device_class": "timestamp", "json_attributes_topic": state, "json_attributes_template": "{{ (value_json.next_run or {}) | tojson }}",
        })),
        "month_peak": power("Peak this month", "value_json.month_peak_watts"),
        "saved_money": sensor("Money saved", "value_json.saved_money", money),
        "meter": sensor("Meter", "value_json.meter_fault or ('ok' if value_json.meter_watts is not none else none)", json!({
            "entity_category": "diagnostic", "device_class": "enum", "options": ["ok", "away", "absurd", "frozen"],
        })),
        "can_reduce": power("Can reduce", "value_json.can_reduce_watts"),
        "can_increase": power("Can increase", "value_json.can_increase_watts"),
        "saved": sensor("Energy saved", "value_json.saved_kwh", json!({"device_class": "energy", "unit_of_measurement": "kWh", "state_class": "total_increasing"})),
        "overrides": sensor("Overrides", "value_json.overrides.values() | sum", json!({
            "entity_category": "diagnostic", "json_attributes_topic": state, "json_attributes_template": "{{ value_json.overrides | tojson }}",
        })),
        "restore": button("Restore", "restore"),
        "forget_overrides": button("Forget overrides", "forget_overrides"),
        "pause": {
            "platform": "switch", "name": "Pause", "state_topic": state, "command_topic": request,
            "value_template": "{{ value_json.state == 'paused' }}", "state_on": "True", "state_off": "False",
            "payload_on": action("pause"), "payload_off": json!({"action": "pause", "paused": false}).to_string(),
        },
    });
    for (key, component) in components.as_object_mut().expect("it is an object") {
        component["unique_id"] = format!("{}_{key}", id(topic)).into();
    }
    let version = env!("CARGO_PKG_VERSION");
    json!({
        "device": {"identifiers": [id(topic)], "name": "Steward", "sw_version": version},
        "origin": {"name": "Steward", "sw_version": version},
        "availability_topic": format!("{topic}/status"),
        "components": components,
    })
}
