//! The prices and the solar forecast, as the core gets them from any integration.

use crate::base::series::Series;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Feed {
    /// The entities or integrations that it is read from. It is empty if the home has no such feed.
    pub sources: Vec<String>,
    pub series: Series,
    /// The value that the source shows for this moment, or the fixed one.
    pub present: Option<f64>,
    /// `present` is a tariff that never changes.
    pub is_fixed: bool,
    /// Why a source could not be read, as an English sentence that names it.
    pub fault: Option<String>,
}

/// Prices are per kWh, in whole units of the currency. The forecast is in watts.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Feeds {
    pub price: Feed,
    pub export_price: Feed,
    pub solar: Feed,
    /// The ISO 4217 code that the price feed names, else Home Assistant's.
    pub currency: String,
}
