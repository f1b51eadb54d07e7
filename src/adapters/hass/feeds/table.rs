//! The shapes, actions and units of `domains/feeds.toml`, which explains each field.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use jiff::civil;
use jiff::tz::TimeZone;
use serde::Deserialize;

use crate::base::zone::Zone;

pub static TABLE: LazyLock<Table> =
    LazyLock::new(|| toml::from_str(include_str!("../../../../domains/feeds.toml")).expect("the shipped feeds parse"));

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Quantity {
    Price,
    Solar,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Table {
    pub cent_flags: Vec<String>,
    pub present: Times,
    pub next_day: Vec<(String, String)>,
    pub tariffs: Vec<Vec<String>>,
    pub shapes: BTreeMap<Quantity, Vec<Shape>>,
    pub actions: Vec<Action>,
    pub market: Market,
    pub units: Units,
}

#[derive(Deserialize)]
pub struct Times {
    pub start: String,
    pub end: String,
}

#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Shape {
    pub lists: Vec<String>,
    pub start: Option<String>,
    pub end: Option<String>,
    pub value: Vec<String>,
    pub times: Option<f64>,
    pub per: Option<String>,
    pub is_energy: bool,
    pub starts_late: bool,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Action {
    pub quantity: Quantity,
    pub integration: String,
    pub name: String,
    pub data: BTreeMap<String, String>,
    pub days: Vec<i64>,
    #[serde(default)]
    pub within: Vec<String>,
    pub shape: Option<Shape>,
}

#[derive(Deserialize)]
pub struct Market {
    zone: String,
    pub publishes: civil::Time,
}

impl Market {
    pub fn zone(&self) -> Zone {
        Zone(TimeZone::get(&self.zone).expect("the market's time zone is in the bundled database"))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Units {
    pub kwh: BTreeMap<String, f64>,
    pub cents: Vec<String>,
    pub symbols: BTreeMap<String, String>,
    pub shared_symbols: Vec<String>,
    pub per_euro: Vec<(f64, Vec<String>)>,
}
