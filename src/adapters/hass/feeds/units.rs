//! Units of price, and what is too dear to be true.

use super::fault::Fault;
use super::table::{Quantity, Shape, TABLE};
use crate::base::series::Period;
use crate::base::units::Watts;

/// In euros per kWh. Australia's price cap, the highest known, is about 14.
const DEAREST_USUAL: f64 = 15.0;
const DEAREST_SPIKE: f64 = 50.0;
const LONGEST_UNIT: usize = 40;

#[derive(Clone, Debug, PartialEq)]
pub struct PriceUnit {
    /// Whole units of the currency for each 1 that is shown.
    money: f64,
    /// The energy that the price is for.
    kwh: f64,
    pub currency: Option<String>,
}

impl Default for PriceUnit {
    fn default() -> Self {
        Self { money: 1.0, kwh: 1.0, currency: None }
    }
}

fn per_euro(code: &str) -> Option<f64> {
    TABLE.units.per_euro.iter().find(|(_, codes)| codes.iter().any(|own| own == code)).map(|(count, _)| *count)
}

/// The ISO code for a symbol or a code. A code that the table lacks has to be in capitals.
pub fn currency(text: &str) -> Option<String> {
    let (text, code) = (text.trim(), text.trim().to_uppercase());
    let is_code = per_euro(&code).is_some() || (text.len() == 3 && text.bytes().all(|b| b.is_ascii_uppercase()));
    TABLE.units.symbols.get(&text.to_lowercase()).cloned().or(is_code.then_some(code))
}

impl PriceUnit {
    /// What is left out is taken to be whole units of the currency, and per kWh.
    pub fn parse(text: &str, in_cents: bool) -> Result<Self, Fault> {
        let unknown = || Fault::Unit(text.chars().take(LONGEST_UNIT).collect());
        let (money, energy) = text.split_once('/').or_else(|| text.split_once(" per ")).unwrap_or((text, "kWh"));
        let kwh = *TABLE.units.kwh.get(&energy.trim().to_lowercase()).ok_or_else(unknown)?;
        let mut unit = Self { money: if in_cents { 0.01 } else { 1.0 }, kwh, currency: None };
        for word in money.split_whitespace() {
            let lower = word.to_lowercase();
            if TABLE.units.cents.contains(&lower) {
                unit.money = 0.01;
            } else if !TABLE.units.shared_symbols.contains(&lower) {
                unit.currency = Some(currency(word).ok_or_else(unknown)?);
            }
        }
        Ok(unit)
    }

    pub fn per_kwh(&self, shown: f64) -> f64 {
        rounded(shown * self.money / self.kwh)
    }

    /// The unit of a list's numbers, where its shape knows better than the sensor.
    pub fn under(&self, shape: &Shape) -> Self {
        let kwh = shape.per.as_ref().and_then(|per| TABLE.units.kwh.get(per));
        Self { money: shape.times.unwrap_or(self.money), kwh: *kwh.unwrap_or(&self.kwh), currency: None }
    }
}

/// Drops the noise of a conversion, so that 12.3 cents are 0.123.
fn rounded(price: f64) -> f64 {
    (price * 1e9).round() / 1e9
}

/// The values that can be true.
pub struct Bounds {
    usual: f64,
    most: f64,
    least: f64,
    unit: String,
}

impl Bounds {
    pub fn of(quantity: Quantity, currency: &str) -> Self {
        let weakest = || TABLE.units.per_euro.iter().map(|(count, _)| *count).fold(1.0, f64::max);
        let euro = per_euro(currency).unwrap_or_else(weakest);
        let (most, unit) = (DEAREST_SPIKE * euro, format!("{currency} per kWh"));
        match quantity {
            Quantity::Price => Self { usual: DEAREST_USUAL * euro, most, least: -most, unit },
            Quantity::Solar => Self { usual: Watts::MOST.get(), most: Watts::MOST.get(), least: 0.0, unit: "W".into() },
        }
    }

    pub fn check(&self, value: f64) -> Result<f64, Fault> {
        if (self.least..=self.most).contains(&value) { Ok(value) } else { Err(self.fault(value)) }
    }

    fn fault(&self, value: f64) -> Fault {
        let shown =
            if value.abs() < 1e9 { format!("{}", (value * 100.0).round() / 100.0) } else { format!("{value:e}") };
        Fault::Absurd(format!("{shown} {}", self.unit))
    }

    /// Drops the periods that can't be true. If most are unusual, the unit is wrong and none can be trusted. Zeros
    /// look the same in any unit, so they don't count.
    pub fn sift(&self, mut periods: Vec<Period>) -> Result<Vec<Period>, Fault> {
        let values = || periods.iter().map(|period| period.value).filter(|&value| value != 0.0);
        let unusual: Vec<_> = values().filter(|&value| value.abs() > self.usual || value < self.least).collect();
        if 2 * unusual.len() > values().count() {
            return Err(self.fault(unusual[0]));
        }
        periods.retain(|period| self.check(period.value).is_ok());
        Ok(periods)
    }
}
