//! What a resident wants of a room, such as more light, without naming a device.

use std::fmt;

use serde::{Deserialize, Serialize};

const LONGEST_WISH: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Property {
    Brightness,
    Temperature,
    Humidity,
    Air,
    Glare,
}

impl Property {
    pub const ALL: [Self; 5] = [Self::Brightness, Self::Temperature, Self::Humidity, Self::Air, Self::Glare];

    pub fn name(self) -> &'static str {
        match self {
            Self::Brightness => "brightness",
            Self::Temperature => "temperature",
            Self::Humidity => "humidity",
            Self::Air => "air_movement",
            Self::Glare => "glare",
        }
    }
}

/// Written as `increase brightness`, or as `said: ` and the words.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Intent {
    Increase(Property),
    Decrease(Property),
    /// A wish in the resident's own words, which only a language model understood. It is never shared with a community.
    Said(String),
}

impl Intent {
    /// The property, and whether it should rise.
    pub fn shift(&self) -> Option<(Property, bool)> {
        match self {
            Self::Increase(property) => Some((*property, true)),
            Self::Decrease(property) => Some((*property, false)),
            Self::Said(_) => None,
        }
    }

    pub fn said(words: &[String]) -> Option<Self> {
        Some(words.join(" ")).filter(|text| (1..=LONGEST_WISH).contains(&text.len())).map(Self::Said)
    }
}

impl TryFrom<String> for Intent {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let lower = text.trim().to_lowercase();
        let shift = || {
            // The AmI HMAS paper writes "increase luminosity in a room".
            let text = lower.replace("luminosity", Property::Brightness.name());
            let mut words = text.split_whitespace();
            let (way, name) = (words.next()?, words.next()?);
            let property = Property::ALL.into_iter().find(|property| property.name() == name)?;
            [("increase", Self::Increase(property)), ("decrease", Self::Decrease(property))]
                .into_iter()
                .find(|known| known.0 == way)
        };
        let said = || Self::said(&[lower.strip_prefix("said: ")?.into()]);
        let names = || Property::ALL.map(Property::name).join(", ");
        shift()
            .map(|found| found.1)
            .or_else(said)
            .ok_or_else(|| format!("an intent is `increase` or `decrease`, and one of {}", names()))
    }
}

impl fmt::Display for Intent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Increase(property) => write!(f, "increase {}", property.name()),
            Self::Decrease(property) => write!(f, "decrease {}", property.name()),
            Self::Said(words) => write!(f, "said: {words}"),
        }
    }
}

impl From<Intent> for String {
    fn from(intent: Intent) -> Self {
        intent.to_string()
    }
}
