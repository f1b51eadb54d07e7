//! What one entity says about a feed. Its attributes are not kept.

use serde_json::Value;

use super::fault::Fault;
use super::lists::{self, Periods, field};
use super::table::{Quantity, TABLE};
use super::units::{PriceUnit, currency};
use crate::adapters::hass::states::Row;
use crate::base::home::decimal;
use crate::base::series::Period;
use crate::base::zone::Zone;

#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub periods: Periods,
    /// The state, as a price per kWh.
    pub present: Option<f64>,
    /// The same with its times, if the entity gives them.
    pub present_period: Option<Period>,
    pub currency: Option<String>,
}

impl Reading {
    pub fn failed(fault: Fault) -> Self {
        Self { periods: Err(fault), present: None, present_period: None, currency: None }
    }

    pub fn of(quantity: Quantity, row: &Row, zone: &Zone) -> Self {
        if row.state == "unavailable" {
            return Self::failed(Fault::Unavailable);
        }
        let text = |key: &str| field(&row.attributes, key).and_then(Value::as_str);
        let periods = |unit: &PriceUnit| match lists::find(quantity, &row.attributes, unit, zone) {
            Err(Fault::NoList) if row.state == "unknown" => Err(Fault::Unavailable),
            periods => periods,
        };
        if quantity == Quantity::Solar {
            return Self { periods: periods(&PriceUnit::default()), ..Self::failed(Fault::NoList) };
        }
        let is_set = |flag: &Value| *flag == true || flag.as_str().is_some_and(|own| own.eq_ignore_ascii_case("true"));
        let in_cents = TABLE.cent_flags.iter().filter_map(|key| field(&row.attributes, key)).any(is_set);
        let unit = match PriceUnit::parse(text("unit_of_measurement").unwrap_or_default(), in_cents) {
            Ok(unit) => unit,
            Err(fault) => return Self::failed(fault),
        };
        let present = decimal(&row.state).map(|shown| unit.per_kwh(shown));
        let present_period = present.and_then(|value| {
            let time = |key| lists::time(text(key)?, zone);
            let (start, end) = (time(&TABLE.present.start)?, time(&TABLE.present.end)?);
            Some(Period { start: lists::punctual(start, end), end, value })
        });
        let periods = periods(&unit);
        Self { periods, present, present_period, currency: text("currency").and_then(currency).or(unit.currency) }
    }
}
