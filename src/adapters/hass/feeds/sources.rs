//! Where each feed is to be read: in the settings' entities, else in the energy dashboard's, and in those around them.

use std::collections::HashMap;

use anyhow::Result;
use serde::Deserialize;
use serde_json::json;

use super::table::{Quantity, TABLE};
use crate::adapters::hass::dashboard::{Dashboard, Tariff};
use crate::adapters::hass::registries::{Config, Provided};
use crate::adapters::hass::socket::Client;
use crate::base::home::{Entities, EntityId, ExportPrice, Sensors};
use crate::base::zone::Zone;

/// How many of an integration's other entities are searched for the coming prices.
const MOST_SIBLINGS: usize = 200;

/// An entity that the settings or the dashboard name.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    pub id: EntityId,
    pub registration: Registration,
    /// The other entities of its device or its config entry.
    pub siblings: Vec<Sibling>,
}

/// An entity's entry in the registry. It is empty for one that has none.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Registration {
    pub platform: String,
    pub config_entry_id: Option<String>,
    pub device_id: Option<String>,
    /// Some integrations give a number.
    pub unique_id: serde_json::Value,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sibling {
    pub id: EntityId,
    pub registration: Registration,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    Entities(Vec<Source>),
    /// A price, and where it is set.
    Fixed(f64, &'static str),
}

impl Default for Origin {
    fn default() -> Self {
        Self::Entities(Vec::new())
    }
}

impl Origin {
    pub fn entities(&self) -> &[Source] {
        match self {
            Self::Entities(sources) => sources,
            Self::Fixed(..) => &[],
        }
    }

    fn named(ids: &[EntityId]) -> Self {
        let distinct = ids.iter().enumerate().filter(|(index, id)| !ids[..*index].contains(id));
        let source = |id: &EntityId| Source { id: id.clone(), registration: Registration::default(), siblings: vec![] };
        Self::Entities(distinct.map(|(_, id)| source(id)).collect())
    }

    fn of(tariff: Option<Tariff>) -> Self {
        match tariff {
            Some(Tariff::Entity(id)) => Self::named(&[id]),
            Some(Tariff::Fixed(price)) => Self::Fixed(price, "the energy dashboard"),
            None => Self::default(),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sources {
    pub price: Origin,
    pub export_price: Origin,
    pub solar: Origin,
    /// The config entries whose solar forecast the dashboard has.
    pub forecast_entries: Vec<String>,
    /// Home Assistant's.
    pub currency: String,
    pub zone: Zone,
}

/// The entity that has tomorrow's prices, if this one is known to have only today's.
pub fn next_day(id: &EntityId) -> Option<EntityId> {
    let renamed =
        |(today, tomorrow): &(String, String)| Some(format!("{}{tomorrow}", id.as_str().strip_suffix(today)?));
    EntityId::parse(&TABLE.next_day.iter().find_map(renamed)?)
}

/// The entities of the same integration that may hold a list, with those of the same device first.
fn nearby<'a>(id: &EntityId, provided: &'a [Provided]) -> Vec<&'a EntityId> {
    let Some(own) = provided.iter().find(|entity| entity.id == *id) else { return Vec::new() };
    let mut others: Vec<_> =
        provided.iter().filter(|other| other.platform == own.platform && other.id != *id).collect();
    others.sort_by_key(|other| (other.device != own.device, &other.id));
    others.into_iter().take(MOST_SIBLINGS).map(|other| &other.id).collect()
}

impl Sources {
    /// Without what the registry knows of them.
    pub fn named(sensors: &Sensors, dashboard: &Dashboard, currency: String, zone: Zone) -> Self {
        let named = |entities: &Entities| Origin::named(entities.all());
        Self {
            price: sensors.price.as_ref().map_or_else(|| Origin::of(dashboard.import_price()), named),
            export_price: match &sensors.export_price {
                Some(ExportPrice::Entities(entities)) => named(entities),
                Some(ExportPrice::Fixed(price)) => Origin::Fixed(*price, "the settings"),
                None => Origin::of(dashboard.export_price()),
            },
            solar: sensors.solar_forecast.as_ref().map(named).unwrap_or_default(),
            forecast_entries: dashboard.forecast_entries(),
            currency,
            zone,
        }
    }

    pub async fn fetch(
        client: &Client,
        config: &Config,
        sensors: &Sensors,
        dashboard: &Dashboard,
        provided: &[Provided],
    ) -> Result<Self> {
        let mut sources = Self::named(sensors, dashboard, config.currency(), config.zone());
        let origins = [(&mut sources.price, true), (&mut sources.export_price, true), (&mut sources.solar, false)];
        for (origin, has_siblings) in origins {
            let Origin::Entities(named) = origin else { continue };
            for source in named {
                let others = if has_siblings { nearby(&source.id, provided) } else { Vec::new() };
                let ids: Vec<_> = others.iter().copied().chain([&source.id]).collect();
                let mut entries: HashMap<String, Option<Registration>> =
                    client.call(json!({"type": "config/entity_registry/get_entries", "entity_ids": ids})).await?;
                let mut entry = |id: &EntityId| entries.remove(id.as_str()).flatten().unwrap_or_default();
                let own = entry(&source.id);
                let is_related = |other: &Registration| {
                    (own.device_id.is_some() && other.device_id == own.device_id)
                        || (own.config_entry_id.is_some() && other.config_entry_id == own.config_entry_id)
                };
                let siblings = others.into_iter().map(|id| Sibling { id: id.clone(), registration: entry(id) });
                source.siblings = siblings.filter(|sibling| is_related(&sibling.registration)).collect();
                source.registration = own;
            }
        }
        Ok(sources)
    }

    /// Every entity to be read, and whether it is named. The others matter only while they have a list.
    pub fn watched(&self) -> Vec<(Quantity, EntityId, bool)> {
        let prices = || self.price.entities().iter().chain(self.export_price.entities());
        let siblings = || prices().flat_map(|source| &source.siblings).map(|sibling| sibling.id.clone());
        let next_days = prices().map(|source| source.id.clone()).chain(siblings()).filter_map(|id| next_day(&id));
        let around = siblings().chain(next_days).map(|id| (Quantity::Price, id, false));
        let solar = self.solar.entities().iter().map(|source| (Quantity::Solar, source.id.clone(), true));
        around.chain(prices().map(|source| (Quantity::Price, source.id.clone(), true))).chain(solar).collect()
    }
}
