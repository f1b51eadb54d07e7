//! When a resident wants a request carried out, if not now, and how that moment is brought about.

use fastrand::Rng;

use super::interaction::Wording;
use crate::adapters::simulated_house::{Outside, Sandbox, Value};
use crate::base::home::{EntityId, Kind};
use crate::base::units::{Time, minutes, seconds};

pub struct Occasion {
    /// The resident's words for it.
    pub phrase: String,
    /// The delay is counted from the request, and the time of day is not.
    delay: Option<u64>,
    at: Time,
    sensor: Option<EntityId>,
}

fn sense<O: Outside>(home: &mut Sandbox<O>, id: &EntityId, is_on: bool) {
    home.house
        .description
        .entities
        .entry(id.clone())
        .and_modify(|own| own.state = Some(Value::Text(if is_on { "on" } else { "off" }.into())));
    let reports = home.house.report(std::slice::from_ref(id), home.now);
    home.feed(reports);
}

impl Occasion {
    /// `None` if the wording has no phrase of the sort that is drawn, or the home no sensor for it.
    pub fn draw<O: Outside>(wording: &Wording, home: &mut Sandbox<O>, rng: &mut Rng) -> Option<Self> {
        let sort = ["delay", "clock", "condition"][rng.usize(..3)];
        let (phrase, count) = (rng.choice(wording.times.get(sort)?)?, rng.u64(2..=18) * 5);
        let local = home.agent.home().layout.zone.local(home.now + minutes(count));
        let mut own = Self {
            phrase: phrase
                .replace("{minutes}", &count.to_string())
                .replace("{clock}", &local.strftime("%H:%M").to_string()),
            delay: (sort == "delay").then_some(count),
            at: home.now + minutes(count) - seconds(local.second() as u64),
            sensor: None,
        };
        if sort == "condition" {
            let sensors: Vec<_> = home.agent.explore(home.now, |context| {
                let sensors = context.names.entities.iter().filter(|known| known.kind == Kind::BinarySensor);
                sensors
                    .filter_map(|known| Some((known.id.clone(), context.home.reachable(&known.id)?.state.name.clone())))
                    .collect()
            });
            let (id, name) = rng.choice(sensors)?;
            sense(home, &id, false);
            (own.phrase, own.sensor) = (phrase.replace("{sensor}", &name), Some(id));
        }
        Some(own)
    }

    /// Lets time pass until just before the moment.
    pub fn approach<O: Outside>(&self, home: &mut Sandbox<O>) {
        let span = self.delay.map_or(self.at.since(home.now), minutes);
        home.advance(span.saturating_sub(seconds(30)));
    }

    pub fn arrive<O: Outside>(&self, home: &mut Sandbox<O>) {
        self.sensor.iter().for_each(|id| sense(home, id, true));
        home.advance(minutes(1));
        self.sensor.iter().for_each(|id| sense(home, id, false));
    }
}
