//! How the residents like a room.

use serde::{Deserialize, Serialize};

use super::payload::Payload;
use crate::base::home::Kind;

/// Temperatures are in degrees Celsius, and the brightness in percent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Preferences {
    pub coolest: Option<f64>,
    pub warmest: Option<f64>,
    pub brightness: Option<f64>,
}

impl Preferences {
    pub const RANGES: &str =
        "`coolest` and `warmest` are from 10 to 32 °C and in that order, and `brightness` is from 1 to 100";

    pub fn coolest(&self) -> f64 {
        self.coolest.unwrap_or(20.0_f64.min(self.warmest.unwrap_or(f64::MAX)))
    }

    pub fn warmest(&self) -> f64 {
        self.warmest.unwrap_or(23.0).max(self.coolest())
    }

    pub fn is_sane(&self) -> bool {
        let degrees: Vec<_> = [Some(10.0), self.coolest, self.warmest, Some(32.0)].into_iter().flatten().collect();
        degrees.is_sorted() && self.brightness.is_none_or(|percent| (1.0..=100.0).contains(&percent))
    }

    /// The payload within what has been saved. `None` if that is as it would be planned anyway, or nothing saved is
    /// about it.
    pub fn bound(&self, payload: &Payload, kind: Kind) -> Option<Payload> {
        match (payload.temperature, payload.level.zip(self.brightness)) {
            (Some(degrees), _) => {
                let bounded = degrees.max(self.coolest.unwrap_or(degrees)).min(self.warmest.unwrap_or(f64::MAX));
                (bounded != degrees).then(|| Payload { temperature: Some(bounded), ..payload.clone() })
            }
            (_, Some((level, liked))) if kind == Kind::Light && level != liked => {
                Some(Payload { level: Some(level.min(liked)), ..payload.clone() })
            }
            _ => None,
        }
    }

    pub fn or(self, other: Self) -> Self {
        Self {
            coolest: self.coolest.or(other.coolest),
            warmest: self.warmest.or(other.warmest),
            brightness: self.brightness.or(other.brightness),
        }
    }
}
