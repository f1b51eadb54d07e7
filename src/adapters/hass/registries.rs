//! Reads Home Assistant's registries (floors, areas, labels, devices and entities) into a `Layout`.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use anyhow::Result;
use jiff::tz::TimeZone;
use serde::Deserialize;
use serde_json::json;
use serde_json::value::RawValue;

use super::dashboard::Dashboard;
use super::socket::{Client, rows};
use crate::base::home::{EntityId, Kind, Layout, Listing, Place};
use crate::base::units::Scale;
use crate::base::zone::Zone;

/// Full registry entries are large, so they are fetched for this many entities at a time.
const BATCH: usize = 500;

type Id = Arc<str>;

#[derive(Deserialize)]
pub struct Config {
    state: String,
    language: Option<String>,
    currency: Option<String>,
    time_zone: Option<String>,
    unit_system: HashMap<String, String>,
}

impl Config {
    pub async fn fetch(client: &Client) -> Result<Self> {
        client.call(json!({"type": "get_config"})).await
    }

    pub fn is_running(&self) -> bool {
        self.state == "RUNNING"
    }

    pub fn currency(&self) -> String {
        self.currency.clone().unwrap_or_default()
    }

    pub fn zone(&self) -> Zone {
        self.time_zone.as_ref().and_then(|name| TimeZone::get(name).ok()).map(Zone).unwrap_or_default()
    }

    pub fn scale(&self) -> Scale {
        self.unit_system.get("temperature").and_then(|symbol| Scale::from_symbol(symbol)).unwrap_or_default()
    }
}

/// An area, a floor or a label.
#[derive(Deserialize)]
struct Named {
    area_id: Option<Id>,
    floor_id: Option<Id>,
    label_id: Option<Id>,
    name: String,
    #[serde(default)]
    aliases: Vec<Option<String>>,
    #[serde(default)]
    labels: Vec<Id>,
}

#[derive(Deserialize)]
struct Device {
    id: Id,
    area_id: Option<Id>,
    parent_device_id: Option<Id>,
    #[serde(default)]
    labels: Vec<Id>,
}

/// An entity in `list_for_display`, whose keys are abbreviated.
#[derive(Deserialize)]
struct Displayed {
    #[serde(rename = "ei")]
    id: EntityId,
    #[serde(rename = "pl", default)]
    platform: String,
    #[serde(rename = "ai")]
    area: Option<Id>,
    #[serde(rename = "di")]
    device: Option<Id>,
    #[serde(rename = "lb", default)]
    labels: Vec<Id>,
    #[serde(rename = "ec")]
    category: Option<u8>,
    #[serde(rename = "hb", default)]
    hidden: bool,
}

/// A sensor or an event entity, with the integration and the device that it comes from.
pub struct Provided {
    pub id: EntityId,
    pub platform: String,
    pub device: Option<Id>,
}

#[derive(Deserialize)]
struct Entities {
    entities: Box<RawValue>,
}

#[derive(Deserialize)]
struct Exposure {
    exposed_entities: HashMap<String, Assistants>,
}

#[derive(Deserialize)]
struct Assistants {
    #[serde(default)]
    conversation: bool,
}

#[derive(Deserialize)]
struct Entry {
    id: Option<Id>,
    #[serde(default)]
    aliases: Vec<Option<String>>,
}

/// Drops blank and repeated aliases, and `null`, which stands for the computed name.
fn distinct(aliases: Vec<Option<String>>) -> Vec<String> {
    aliases
        .into_iter()
        .flatten()
        .filter(|alias| !alias.trim().is_empty())
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect()
}

/// Fetches the layout. `named` lists the sensors in the settings, so that they can be followed if they are renamed.
pub async fn layout(
    client: &Client,
    config: &Config,
    dashboard: &Dashboard,
    named: &[EntityId],
) -> Result<(Layout, Vec<Provided>)> {
    let list =
        |registry: &str| client.call::<Box<RawValue>>(json!({"type": format!("config/{registry}_registry/list")}));
    let (floors, areas, labels, devices, entities, exposure) = tokio::try_join!(
        list("floor"),
        list("area"),
        list("label"),
        list("device"),
        client.call::<Entities>(json!({"type": "config/entity_registry/list_for_display"})),
        client.call::<Exposure>(json!({"type": "homeassistant/expose_entity/list"})),
    )?;
    let mut layout =
        Layout { scale: config.scale(), language: config.language.clone().unwrap_or_default(), ..Layout::default() };
    layout.floors = rows::<Named>(&floors)
        .filter_map(|floor| {
            Some((floor.floor_id?, Place { name: floor.name, aliases: distinct(floor.aliases), floor: None }))
        })
        .collect();
    (layout.grid, layout.battery) = (dashboard.power_sensors("grid"), dashboard.power_sensors("battery"));
    layout.solar = dashboard.power_sensors("solar").into_iter().map(|(id, _)| id).collect();
    let battery = dashboard.battery();
    (layout.battery_level, layout.battery_kwh, layout.zone) = (battery.level, battery.kwh, config.zone());
    let mut area_labels = HashMap::new();
    for area in rows::<Named>(&areas) {
        let Some(id) = area.area_id else { continue };
        area_labels.insert(id.clone(), area.labels);
        layout.rooms.insert(id, Place { name: area.name, aliases: distinct(area.aliases), floor: area.floor_id });
    }
    // A label keeps its id when it is renamed, so either may be the one that Steward looks for.
    let slug = |name: &str| Id::from(name.trim().to_lowercase().replace([' ', '-'], "_"));
    let label_names: HashMap<_, _> =
        rows::<Named>(&labels).filter_map(|label| Some((label.label_id?, slug(&label.name)))).collect();
    let devices: HashMap<_, _> = rows::<Device>(&devices).map(|device| (device.id.clone(), device)).collect();
    layout.devices = devices.keys().cloned().collect();
    layout.labels = label_names.iter().flat_map(|(id, name)| [id.clone(), name.clone()]).collect();
    let shared = |room: &Id| layout.rooms.get_key_value(room).map(|(id, _)| id.clone());
    let room_of = |device: &Device| {
        shared(device.area_id.as_ref().or_else(|| devices.get(device.parent_device_id.as_ref()?)?.area_id.as_ref())?)
    };
    layout.device_rooms = devices.values().filter_map(|device| Some((device.id.clone(), room_of(device)?))).collect();

    let mut provided = Vec::new();
    for entity in rows::<Displayed>(&entities.entities) {
        if matches!(entity.id.domain(), "sensor" | "event") {
            provided.push(Provided { id: entity.id.clone(), platform: entity.platform, device: entity.device.clone() });
        }
        let device = entity.device.and_then(|id| devices.get(&id));
        let room = entity.area.as_ref().and_then(shared).or_else(|| room_of(device?));
        let with_names = |ids: &[Id]| -> Vec<Id> {
            ids.iter().flat_map(|id| [Some(id), label_names.get(id)]).flatten().cloned().collect()
        };
        let around = [device.map(|device| &device.labels), room.as_ref().and_then(|room| area_labels.get(room))];
        let listing = Listing {
            labels: with_names(&entity.labels),
            inherited_labels: around.into_iter().flatten().flat_map(|labels| with_names(labels)).collect(),
            device: device.map(|device| device.id.clone()),
            auxiliary: entity.category.is_some(),
            hidden: entity.hidden,
            room,
            ..Listing::default()
        };
        layout.listings.insert(entity.id, listing);
    }
    let exposed = exposure.exposed_entities.into_iter().filter(|(_, to)| to.conversation);
    for id in exposed.filter_map(|(id, _)| EntityId::parse(&id)) {
        layout.listings.entry(id).or_default().exposed = true;
    }
    // Only full entries have aliases, which speech needs, and registry ids, which identify a renamed entity.
    let missing: Vec<_> = named.iter().filter(|id| !layout.listings.contains_key(*id)).map(EntityId::domain).collect();
    let is_wanted = |(id, listing): &(&EntityId, &Listing)| {
        listing.exposed || Kind::of(id.domain()).can_be_a_load() || named.contains(id) || missing.contains(&id.domain())
    };
    let wanted: Vec<_> = layout.listings.iter().filter(is_wanted).map(|(id, _)| id.clone()).collect();
    for batch in wanted.chunks(BATCH) {
        let mut entries: HashMap<String, Option<Entry>> =
            client.call(json!({"type": "config/entity_registry/get_entries", "entity_ids": batch})).await?;
        for id in batch {
            if let Some((entry, listing)) = entries.remove(id.as_str()).flatten().zip(layout.listings.get_mut(id)) {
                (listing.registry_id, listing.aliases) = (entry.id, distinct(entry.aliases));
            }
        }
    }
    Ok((layout, provided))
}
