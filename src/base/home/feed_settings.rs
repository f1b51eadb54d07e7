//! The settings' ways to name a feed: entities, or a fixed price.

use serde::{Deserialize, Serialize};

use super::EntityId;

const MOST_ENTITIES: usize = 32;

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected an entity id such as \"sensor.price\", or a list of them")]
enum Written {
    Number(f64),
    Text(String),
    List(Vec<String>),
}

/// One entity or several. A text may list them with commas, since the add-on's form has only a line for it.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Written")]
pub struct Entities(Vec<EntityId>);

impl Entities {
    pub fn all(&self) -> &[EntityId] {
        &self.0
    }

    pub fn all_mut(&mut self) -> &mut [EntityId] {
        &mut self.0
    }
}

impl Serialize for Entities {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self.all() {
            [one] => one.serialize(to),
            several => several.serialize(to),
        }
    }
}

impl TryFrom<Written> for Entities {
    type Error = String;
    fn try_from(written: Written) -> Result<Self, String> {
        let texts = match written {
            Written::Text(text) if decimal(&text).is_none() => text.split(',').map(String::from).collect(),
            Written::List(texts) => texts,
            _ => return Err("expected an entity id such as \"sensor.price\", not a number".into()),
        };
        if !(1..=MOST_ENTITIES).contains(&texts.len()) {
            return Err(format!("expected from 1 to {MOST_ENTITIES} entities"));
        }
        texts.into_iter().map(EntityId::try_from).collect::<Result<_, _>>().map(Self)
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(try_from = "Written", untagged)]
pub enum ExportPrice {
    /// Per kWh, in whole units of the currency.
    Fixed(f64),
    Entities(Entities),
}

impl ExportPrice {
    pub fn entities(&self) -> Option<&Entities> {
        if let Self::Entities(entities) = self { Some(entities) } else { None }
    }

    pub fn entities_mut(&mut self) -> Option<&mut Entities> {
        if let Self::Entities(entities) = self { Some(entities) } else { None }
    }
}

impl TryFrom<Written> for ExportPrice {
    type Error = String;
    fn try_from(written: Written) -> Result<Self, String> {
        match written {
            Written::Number(price) if price.is_finite() => Ok(Self::Fixed(price)),
            Written::Number(_) => Err("expected a finite number".into()),
            Written::Text(ref text) => match decimal(text) {
                Some(price) => Ok(Self::Fixed(price)),
                None => written.try_into().map(Self::Entities),
            },
            _ => written.try_into().map(Self::Entities),
        }
    }
}

/// A finite number, with a point or a comma.
pub fn decimal(text: &str) -> Option<f64> {
    text.trim().replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}
