//! Samples the home's power, stores each minute's mean, and serves both for the panel's chart.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::routing::get;
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::json;
use tokio::sync::watch;

use super::fault::{Answer, App, Asked, Fault};
use crate::agent::{Flows, Record};
use crate::app::{Shared, now};
use crate::base::units::{Time, Watts, minutes, seconds};

const EVERY: Duration = seconds(2);
const MOST_SAMPLES: usize = 1800;
const SAMPLES_A_MINUTE: usize = 30;
const MOST_HOURS: u32 = 31 * 24;
/// A longer range is averaged down to so many points.
const MOST_POINTS: u32 = 720;

type Samples = VecDeque<(Time, Flows)>;

fn mean(samples: &[(Time, Flows)]) -> Flows {
    let of = |read: fn(&Flows) -> Option<Watts>| {
        let known: Vec<_> = samples.iter().filter_map(|(_, flows)| read(flows)).collect();
        (!known.is_empty()).then(|| known.iter().copied().sum::<Watts>().times(1.0 / known.len() as f64))
    };
    Flows { grid: of(|own| own.grid), solar: of(|own| own.solar), battery: of(|own| own.battery) }
}

async fn sample(shared: Arc<Shared>, keep: watch::Sender<Samples>) {
    let mut minute = Vec::new();
    while let Some(sample) = shared.inbox.look(|agent, now| (now, agent.flows())).await {
        keep.send_modify(|samples| {
            samples.drain(..(samples.len() + 1).saturating_sub(MOST_SAMPLES));
            samples.push_back(sample);
        });
        minute.push(sample);
        if minute.len() == SAMPLES_A_MINUTE {
            let flows = mean(&std::mem::take(&mut minute));
            // A home without a meter has nothing to write.
            if flows != Flows::default() {
                shared.store_writer.record(Record::Power { at: sample.0, flows });
            }
        }
        tokio::time::sleep(EVERY).await;
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Range {
    hours: Option<u32>,
}

async fn power(shared: Arc<Shared>, kept: watch::Receiver<Samples>, range: Range) -> Answer {
    let hours = range.hours.unwrap_or(0);
    if hours > MOST_HOURS {
        return Err(Fault::invalid(format!("`hours` must be from 0 to {MOST_HOURS}.")));
    }
    let present =
        shared.inbox.look(|agent, now| (agent.flows(), agent.inspect(now, |_, at| at.rules.battery.level(at.home))));
    let (flows, level) = present.await.ok_or_else(Fault::away)?;
    let span = minutes(60) * hours;
    // Single samples are too many for more than an hour.
    let mut fine = if hours == 1 { kept.borrow().clone() } else { Samples::new() };
    fine.extend((hours > 0).then(|| (now(), flows)));
    let mut samples = Vec::new();
    if let Some(&(until, _)) = fine.front() {
        samples = shared.store_writer.ask(move |store| store.power(now() - span, until, span / MOST_POINTS)).await?;
    }
    let samples = samples.into_iter().chain(fine).map(|(at, own)| (at.millis(), own.grid, own.solar, own.battery));
    Ok(Json(json!({
        "grid_watts": flows.grid, "solar_watts": flows.solar, "battery_watts": flows.battery, "battery_level": level,
        "samples": samples.collect::<Vec<_>>(),
    })))
}

pub fn routes(shared: &Arc<Shared>) -> Router<Arc<Shared>> {
    let (keep, kept) = watch::channel(Samples::new());
    tokio::spawn(sample(shared.clone(), keep));
    let own = kept.clone();
    let meter = async move || {
        Json(json!({"samples": Vec::from_iter(own.borrow().iter().map(|(at, flows)| (at.millis(), flows.grid)))}))
    };
    let power = move |State(shared): App, Asked(range): Asked<Range>| power(shared, kept.clone(), range);
    Router::new().route("/api/meter", get(meter)).route("/api/power", get(power))
}
