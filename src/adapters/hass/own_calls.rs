//! Tells other people's action calls from Steward's own, and works out what they target.
//!
//! A call's context is not enough for this. Steward's token may belong to a resident, and the `call_service` event
//! arrives before the result that would give Steward the context's id.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::agent::Input;
use crate::app::actions;
use crate::base::home::{EntityId, Kind, Selection};
use crate::decisions::energy::Touch;

const MOST_REMEMBERED: usize = 256;
const TARGET_KEYS: [&str; 5] = ["entity_id", "area_id", "floor_id", "device_id", "label_id"];

/// A `call_service` event.
#[derive(Deserialize)]
pub struct Call {
    domain: String,
    service: String,
    #[serde(default)]
    service_data: Map<String, Value>,
}

#[derive(Default)]
struct Own {
    /// Domain, action and entities of the calls whose event has not come yet.
    sent: VecDeque<[Value; 3]>,
    /// The context ids of Steward's calls. Calls that they cause, such as a group's to its members, share the id.
    contexts: VecDeque<String>,
}

/// Remembers Steward's recent calls, so that their events are not mistaken for a resident's.
#[derive(Clone, Default)]
pub struct OwnCalls(Arc<Mutex<Own>>);

fn remember<T>(list: &mut VecDeque<T>, item: T) {
    list.truncate(MOST_REMEMBERED - 1);
    list.push_front(item);
}

fn key(message: &Value) -> [Value; 3] {
    [message["domain"].clone(), message["service"].clone(), message["target"]["entity_id"].clone()]
}

impl OwnCalls {
    fn own(&self) -> std::sync::MutexGuard<'_, Own> {
        self.0.lock().expect("nothing panics while it holds this lock")
    }

    /// Notes a message that Steward is about to send. Call the returned closure when its result arrives.
    pub fn expect(&self, message: &Value) -> impl FnOnce() + use<> {
        let (own_calls, key) = (self.clone(), key(message));
        remember(&mut self.own().sent, key.clone());
        move || own_calls.own().sent.retain(|other| *other != key)
    }

    /// Turns a call into an input for the core. `None` if it is Steward's own, or can't affect a load.
    pub fn hear(&self, call: &Call, context: &str) -> Option<Input> {
        let key: [Value; 3] = [
            call.domain.as_str().into(),
            call.service.as_str().into(),
            call.service_data.get("entity_id").cloned().into(),
        ];
        let mut own = self.own();
        if let Some(index) = own.sent.iter().position(|sent| *sent == key) {
            own.sent.remove(index);
            remember(&mut own.contexts, context.into());
        }
        own.contexts.iter().all(|other| other != context).then(|| call.input()).flatten()
    }
}

impl Call {
    fn input(&self) -> Option<Input> {
        let is_general = matches!(self.domain.as_str(), "homeassistant" | "scene");
        let to_off = ["hvac_mode", "operation_mode"]
            .iter()
            .any(|key| self.service_data.get(*key).is_some_and(|mode| mode == "off"));
        let number = |key: &str| actions::number(self.service_data.get(key)?);
        let touch = match self.service.as_str() {
            // It may be the battery's mode.
            service if self.domain.ends_with("select") && service.starts_with("select_") => Touch::Other,
            _ if !is_general && !Kind::of(&self.domain).can_be_a_load() => return None,
            "turn_on" if self.domain == "scene" => Touch::Any,
            "apply" if self.domain == "scene" => {
                let entities = self
                    .service_data
                    .get("entities")?
                    .as_object()?
                    .keys()
                    .filter_map(|id| EntityId::parse(id))
                    .collect();
                return Some(Input::Called {
                    touch: Touch::Any,
                    domain: None,
                    target: Some(Selection { entities, ..Selection::default() }),
                });
            }
            "turn_off" => Touch::Off,
            _ if to_off
                || ["brightness", "brightness_pct", "percentage"].into_iter().any(|key| number(key) == Some(0.0)) =>
            {
                Touch::Off
            }
            "set_temperature" | "set_value" => {
                number("temperature").or_else(|| number("value")).map_or(Touch::Other, Touch::Value)
            }
            "turn_on"
                if self.service_data.keys().all(|key| key == "transition" || TARGET_KEYS.contains(&key.as_str())) =>
            {
                Touch::On
            }
            "turn_on" | "set_percentage" => Touch::Level,
            "toggle" => Touch::Other,
            _ if !is_general && self.service != "reload" => Touch::Other,
            _ => return None,
        };
        let named =
            self.service_data.iter().filter(|(key, value)| TARGET_KEYS.contains(&key.as_str()) && *value != "none");
        let target = Value::Object(named.map(|(key, value)| (key.clone(), value.clone())).collect());
        let target = if target["entity_id"] == "all" { None } else { Some(actions::selection(&target)?) };
        Some(Input::Called { touch, domain: (!is_general).then(|| self.domain.clone()), target })
    }
}
