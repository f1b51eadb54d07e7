//! A home in Berlin at ten past noon, whose entities and answers a test sets.

use jiff::tz::TimeZone;
use serde_json::{Value, json};

use crate::adapters::hass::dashboard::Dashboard;
use crate::adapters::hass::feeds::assembly::{Assembly, Matches, Readings};
use crate::adapters::hass::feeds::calls::{Answer, Call};
use crate::adapters::hass::feeds::fault::Fault;
use crate::adapters::hass::feeds::reading::Reading;
use crate::adapters::hass::feeds::sources::{Origin, Registration, Sibling, Sources};
use crate::adapters::hass::feeds::table::Quantity;
use crate::base::feeds::{Feed, Feeds};
use crate::base::home::EntityId;
use crate::base::series::Period;
use crate::base::units::Time;
use crate::base::zone::Zone;

pub fn berlin() -> Zone {
    Zone(TimeZone::get("Europe/Berlin").unwrap())
}

/// A time of the test's day, such as `12:00`.
pub fn at(clock: &str) -> String {
    format!("2027-01-12T{clock}:00+01:00")
}

pub fn time(clock: &str) -> Time {
    Time::parse(&at(clock)).unwrap()
}

/// The periods, such as `12:00-13:00 0.2`. Seconds show only if there are any.
pub fn shown(feed: &Feed) -> String {
    let clock = |time| {
        let text = berlin().local(time).strftime("%H:%M:%S").to_string();
        text.strip_suffix(":00").unwrap_or(&text).to_owned()
    };
    let show = |own: &Period| format!("{}-{} {}", clock(own.start), clock(own.end), own.value);
    feed.series.periods().iter().map(show).collect::<Vec<_>>().join(", ")
}

/// Rows of the custom Nord Pool integration, for the hours from noon.
pub fn hourly<T: serde::Serialize>(values: &[T]) -> Value {
    let clock = |index: usize| at(&format!("{}:00", 12 + index));
    let row = |(index, value)| json!({"start": clock(index), "end": clock(index + 1), "value": value});
    values.iter().enumerate().map(row).collect()
}

pub struct Sample {
    pub sources: Sources,
    pub needed: Vec<Call>,
    pub now: Time,
    readings: Readings,
    answers: Vec<(Call, Answer)>,
    matches: Matches,
}

impl Sample {
    pub fn new(sensors: Value, energy_sources: Value) -> Self {
        let (sensors, dashboard) =
            (serde_json::from_value(sensors).unwrap(), json!({"energy_sources": energy_sources}));
        let sources = Sources::named(&sensors, &Dashboard(dashboard), "EUR".into(), berlin());
        let (needed, readings, answers, matches) = Default::default();
        Self { sources, needed, now: time("12:10"), readings, answers, matches }
    }

    /// Puts every named entity into this integration, on one device with these siblings.
    pub fn register(&mut self, platform: &str, unique_id: &str, siblings: &[&str]) {
        let registration = |unique_id: &str| Registration {
            platform: platform.into(),
            config_entry_id: Some("entry".into()),
            device_id: Some("device".into()),
            unique_id: unique_id.into(),
        };
        for origin in [&mut self.sources.price, &mut self.sources.export_price, &mut self.sources.solar] {
            let Origin::Entities(named) = origin else { continue };
            for source in named {
                let sibling = |id: &&str| Sibling { id: EntityId::parse(id).unwrap(), registration: registration("") };
                (source.registration, source.siblings) =
                    (registration(unique_id), siblings.iter().map(sibling).collect());
            }
        }
    }

    pub fn set(&mut self, id: &str, state: &str, attributes: Value) {
        let row = serde_json::from_value(json!({"entity_id": id, "state": state, "attributes": attributes})).unwrap();
        for quantity in [Quantity::Price, Quantity::Solar] {
            self.readings.insert((quantity, EntityId::parse(id).unwrap()), Reading::of(quantity, &row, &berlin()));
        }
    }

    /// Answers the one call that the feeds need.
    pub fn answer(&mut self, results: Result<&[Value], Fault>) {
        self.feeds();
        let [call] = &self.needed[..] else { panic!("the feeds need {:?}", self.needed) };
        let mut answer = self.answers.pop().map(|(_, answer)| answer).unwrap_or_default();
        answer.note(call, results.map(|results| call.read(results, &berlin())), self.now);
        self.answers.push((call.clone(), answer));
    }

    pub fn feeds(&mut self) -> Feeds {
        let Self { sources, needed, now, readings, answers, matches } = self;
        needed.clear();
        Assembly { sources, readings, answers, matches, needed, now: *now }.feeds()
    }
}

/// The feeds of a home with one price sensor.
pub fn priced(state: &str, unit: &str, mut attributes: Value) -> Feeds {
    let mut home = Sample::new(json!({"price": "sensor.price"}), json!([]));
    attributes["unit_of_measurement"] = unit.into();
    home.set("sensor.price", state, attributes);
    home.feeds()
}

/// The forecast of a home with a sensor for each of these sets of attributes.
pub fn forecast(sensors: &[Value]) -> Feed {
    let ids: Vec<_> = (0..sensors.len()).map(|index| format!("sensor.solar_{index}")).collect();
    let mut home = Sample::new(json!({"solar_forecast": ids}), json!([]));
    ids.iter().zip(sensors).for_each(|(id, attributes)| home.set(id, "7.5", attributes.clone()));
    home.feeds().solar
}
