//! Lists that have to be asked for: what to send, how to read the answer, and when to ask again.

use std::collections::BTreeMap;
use std::time::Duration;

use futures_util::future::join_all;
use jiff::civil;
use serde_json::{Map, Value, json};

use super::fault::Fault;
use super::lists::{self, Periods, descend};
use super::sources::Registration;
use super::table::{Action, Quantity, TABLE};
use super::units::PriceUnit;
use crate::adapters::hass::socket::Client;
use crate::base::units::{Time, minutes, seconds};
use crate::base::zone::Zone;

const PRICE_REFRESH: Duration = minutes(60);
const OVERDUE_REFRESH: Duration = minutes(10);
/// Home Assistant answers these from memory, without asking the provider.
const SOLAR_REFRESH: Duration = minutes(15);
const FIRST_RETRY: Duration = seconds(30);

/// An answer's lists, by area, home or config entry.
pub type Lists = BTreeMap<String, Periods>;

#[derive(Clone, Debug, PartialEq)]
pub enum Call {
    /// With the config entry that it is for.
    Action(&'static Action, String),
    /// The dashboard's solar forecasts. Its config entries are here so that a change in them makes a new call.
    Dashboard(Vec<String>),
}

impl Call {
    /// The action of an entity's integration, if it has one.
    pub fn action(quantity: Quantity, registration: &Registration) -> Option<Self> {
        let fits = |action: &&Action| action.quantity == quantity && action.integration == registration.platform;
        Some(Self::Action(TABLE.actions.iter().find(fits)?, registration.config_entry_id.clone()?))
    }

    pub fn name(&self) -> String {
        match self {
            Self::Action(action, _) => format!("{}.{}", action.integration, action.name),
            Self::Dashboard(_) => "energy/solar_forecast".into(),
        }
    }

    pub fn messages(&self, zone: &Zone, now: Time) -> Vec<Value> {
        let Self::Action(action, entry) = self else { return vec![json!({"type": self.name()})] };
        let market = TABLE.market.zone();
        let midnight = |zone: &Zone, days| zone.on_day(now, days, civil::Time::midnight()).unwrap_or(now);
        let message = |&day: &i64| {
            let fill = |template: &str| match template {
                "{entry}" => entry.clone(),
                "{date}" => market.local(midnight(&market, day)).date().to_string(),
                "{start}" => zone.show(midnight(zone, 0)),
                "{end}" => zone.show(midnight(zone, 3)),
                fixed => fixed.into(),
            };
            let data: Map<_, _> = action.data.iter().map(|(key, value)| (key.clone(), fill(value).into())).collect();
            json!({
                "type": "call_service", "domain": action.integration, "service": action.name,
                "service_data": data, "return_response": true,
            })
        };
        action.days.iter().map(message).collect()
    }

    /// Joins the results of `messages`.
    pub fn read(&self, results: &[Value], zone: &Zone) -> Lists {
        let unit = PriceUnit::default();
        let like_attributes =
            |quantity, object: &Value| lists::find(quantity, object.as_object().ok_or(Fault::NoList)?, &unit, zone);
        let Self::Action(action, entry) = self else {
            let forecasts = results.iter().filter_map(Value::as_object).flatten();
            return forecasts.map(|(entry, own)| (entry.clone(), like_attributes(Quantity::Solar, own))).collect();
        };
        let answers = results.iter().filter_map(|result| descend(&result["response"], &action.within));
        let Some(shape) = &action.shape else {
            return answers.map(|answer| (entry.clone(), like_attributes(action.quantity, answer))).collect();
        };
        let mut by_name = BTreeMap::<_, Vec<_>>::new();
        for (name, list) in answers.filter_map(Value::as_object).flatten() {
            by_name.entry(name.clone()).or_default().push(list);
        }
        by_name.into_iter().map(|(name, own)| (name, lists::read(action.quantity, shape, &own, &unit, zone))).collect()
    }

    /// Fails only if today's call does. A later day that fails is asked for again, like one that is not published.
    pub async fn send(&self, client: &Client, zone: &Zone, now: Time) -> Result<Lists, Fault> {
        let sent = self.messages(zone, now).into_iter().map(|message| client.call::<Value>(message));
        let results = join_all(sent).await;
        if let Some(Err(error)) = results.first() {
            return Err(Fault::Failed(error.to_string()));
        }
        Ok(self.read(&results.into_iter().flatten().collect::<Vec<_>>(), zone))
    }
}

/// What a call has given so far.
#[derive(Clone, Debug, Default)]
pub struct Answer {
    /// From the last call that worked, since published prices stay true.
    pub lists: Option<Lists>,
    /// Why the last call failed.
    pub fault: Option<Fault>,
    failures: u32,
}

impl Answer {
    /// Takes in a result, and returns how long to wait before the next call.
    pub fn note(&mut self, call: &Call, result: Result<Lists, Fault>, now: Time) -> Duration {
        let has_periods = result.as_ref().is_ok_and(|lists| lists.values().any(Result::is_ok));
        match result {
            Ok(lists) => (self.lists, self.fault) = (Some(lists), None),
            Err(fault) => self.fault = Some(fault),
        }
        self.failures = if has_periods { 0 } else { self.failures.saturating_add(1) };
        match call {
            _ if !has_periods => FIRST_RETRY.saturating_mul(2_u32.saturating_pow(self.failures - 1)).min(PRICE_REFRESH),
            Call::Action(action, _) if action.quantity == Quantity::Price => self.price_pause(now),
            _ => SOLAR_REFRESH,
        }
    }

    fn price_pause(&self, now: Time) -> Duration {
        let market = TABLE.market.zone();
        let ends = self.lists.iter().flat_map(Lists::values).flatten().flatten().map(|period| period.end);
        let has_tomorrow = ends.max() > market.on_day(now, 1, civil::time(12, 0, 0, 0));
        match market.on_day(now, 0, TABLE.market.publishes) {
            Some(due) if !has_tomorrow => due.since(now).clamp(OVERDUE_REFRESH, PRICE_REFRESH),
            _ => PRICE_REFRESH,
        }
    }
}
