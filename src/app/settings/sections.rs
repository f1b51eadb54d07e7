//! The settings' sections and their defaults, as `config.example.toml` documents them.

use super::supervisor::Supervisor;
use super::values::{Address, Broker, Peers, Token, Topic, socket_address};
use crate::base::home::{EntityId, Sensors};
use crate::decisions::energy::{BatteryRules, Comfort, Holding, LoadRules, Weights};
use crate::decisions::wishes::Sharing;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::path::PathBuf;

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct HomeAssistant {
    pub url: Address,
    pub token: Token,
    pub commands_at_once: usize,
}

impl Default for HomeAssistant {
    fn default() -> Self {
        let url = Address::try_from("http://127.0.0.1:8123".to_owned()).expect("the default address is one");
        Self { url, token: Token::default(), commands_at_once: 4 }
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Wyoming {
    #[serde(deserialize_with = "socket_address")]
    pub listen: SocketAddr,
    pub allow: Vec<Peers>,
}

impl Default for Wyoming {
    fn default() -> Self {
        Self { listen: ([127, 0, 0, 1], 10500).into(), allow: Vec::new() }
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Http {
    #[serde(deserialize_with = "socket_address")]
    pub listen: SocketAddr,
    pub token: Token,
}

impl Default for Http {
    fn default() -> Self {
        Self { listen: ([127, 0, 0, 1], 8099).into(), token: Token::default() }
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Mqtt {
    pub url: Option<Broker>,
    pub username: String,
    pub password: Token,
    pub topic: Topic,
    pub discovery_topic: Topic,
    pub communities_topic: Topic,
}

impl Default for Mqtt {
    fn default() -> Self {
        let (topic, discovery_topic) = (Topic("steward".into()), Topic("homeassistant".into()));
        Self {
            url: None,
            username: String::new(),
            password: Token::default(),
            topic,
            discovery_topic,
            communities_topic: Topic("steward-communities".into()),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Model {
    pub url: Option<Address>,
    pub name: String,
    pub token: Token,
    /// Seconds.
    pub timeout: u8,
}

impl Default for Model {
    fn default() -> Self {
        Self { url: None, name: String::new(), token: Token::default(), timeout: 15 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum LogLevel {
    Error,
    Warn,
    Info,
    Debug,
}

/// One entity, or several.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(untagged, expecting = "expected an entity id such as \"sensor.pulse\", or a list of them")]
pub enum Entities {
    One(EntityId),
    Several(Vec<EntityId>),
}

impl Entities {
    pub fn all(&self) -> &[EntityId] {
        match self {
            Self::One(id) => std::slice::from_ref(id),
            Self::Several(ids) => ids,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub data_dir: PathBuf,
    pub packs_dir: Option<PathBuf>,
    pub history_days: u16,
    pub log: LogLevel,
    pub home_assistant: HomeAssistant,
    pub wyoming: Wyoming,
    pub http: Http,
    pub mqtt: Mqtt,
    pub model: Model,
    pub communities: Sharing,
    pub supervisor: Supervisor,
    pub sensors: Sensors,
    pub health: BTreeMap<String, Entities>,
    pub discomfort: Weights,
    pub comfort: Comfort,
    pub events: Holding,
    pub battery: BatteryRules,
    pub loads: BTreeMap<EntityId, LoadRules>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            data_dir: "./data".into(),
            packs_dir: None,
            history_days: 30,
            log: LogLevel::Info,
            home_assistant: HomeAssistant::default(),
            wyoming: Wyoming::default(),
            http: Http::default(),
            mqtt: Mqtt::default(),
            model: Model::default(),
            communities: Sharing::default(),
            supervisor: Supervisor::default(),
            comfort: Comfort::default(),
            events: Holding::default(),
            battery: BatteryRules::default(),
            sensors: Sensors::default(),
            health: BTreeMap::new(),
            discomfort: Weights::default(),
            loads: BTreeMap::new(),
        }
    }
}
