//! The routes for rooms and loads, and for the household's choices about each load.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use axum::extract::State;
use axum::routing::{get, put};
use axum::{Json, Router};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::fault::{Answer, App, Asked, Body, CHANGING, Fault, Named, page_size, patched};
use crate::app::Shared;
use crate::base::home::{Entity, EntityId, Home, Kind};
use crate::base::units::Watts;
use crate::decisions::energy::{Controller, Direction, LoadFacts, LoadRules, Reason, Rules, Situation};

/// How many loads a room lists. Those that Steward holds come first, then the largest.
const MOST_PER_ROOM: usize = 8;

pub fn routes() -> Router<Arc<Shared>> {
    Router::new()
        .route("/api/rooms", get(async |State(shared): App| inspect(&shared, rooms).await.map(Json)))
        .route("/api/loads", get(list))
        .route("/api/loads/{entity_id}", put(replace).patch(change))
}

pub async fn inspect<T: Send + 'static>(
    shared: &Shared,
    read: impl FnOnce(&Controller, &Situation) -> T + Send + 'static,
) -> Result<T, Fault> {
    shared.inbox.look(|agent, now| agent.inspect(now, read)).await.ok_or_else(Fault::away)
}

/// The value as JSON, without its null fields.
pub fn said(value: impl Serialize) -> Value {
    let mut value = json!(value);
    value.as_object_mut().into_iter().for_each(|table| table.retain(|_, inner| !inner.is_null()));
    value
}

/// A number or a helper's switch may stand for anything, such as a price. It counts as a load once something says so.
fn is_offered(entity: &Entity, at: &Situation) -> bool {
    let may_be_anything = entity.kind == Kind::Number || entity.id.domain() == "input_boolean";
    !may_be_anything
        || entity.is_in_amperes_or_watts()
        || at.survey.power_sensors.contains_key(&entity.id)
        || at.rules.loads.contains_key(&entity.id)
        || [Direction::Reduce, Direction::Increase].into_iter().any(|way| at.rules.permit(entity, way))
}

fn summary(facts: &LoadFacts) -> Value {
    let held = match facts.reason {
        Reason::Event(..) => Some("event"),
        Reason::Limit(_) => Some("limit"),
        Reason::Run(_) => Some("run"),
        Reason::Surplus => Some("surplus"),
        Reason::Returning => Some("returning"),
        Reason::NotSteward => None,
    };
    json!({
        "entity_id": facts.entity.id, "name": facts.entity.state.name, "level": facts.level.map(f64::round), "watts": facts.watts,
        "source": facts.source, "estimated": facts.source.is_estimate(), "idle": facts.is_idle, "held": held,
    })
}

fn rooms(controller: &Controller, at: &Situation) -> Value {
    let mut by_room: BTreeMap<_, Vec<_>> = at.home.layout.rooms.keys().map(|id| (Some(id), Vec::new())).collect();
    for facts in controller
        .inventory(at)
        .into_iter()
        .filter(|facts| is_offered(facts.entity, at))
        .filter(|facts| facts.level > Some(0.0) || facts.reason != Reason::NotSteward)
    {
        by_room.entry(facts.entity.listing.room.as_ref()).or_default().push(facts);
    }
    let rooms = by_room.into_iter().map(|(id, mut loads)| {
        loads.sort_by_key(|facts| (facts.reason == Reason::NotSteward, Reverse(facts.full)));
        json!({
            "id": id,
            "name": id.and_then(|id| at.home.layout.rooms.get(id)).map(|room| &room.name),
            "occupied": at.survey.is_sensed(id).then(|| at.survey.occupied(at.home, id, at.now)),
            "watts": loads.iter().map(|facts| facts.watts).sum::<Watts>(),
            "loads": loads.iter().take(MOST_PER_ROOM).map(summary).collect::<Vec<_>>(),
            "more": loads.len().saturating_sub(MOST_PER_ROOM),
        })
    });
    json!({"rooms": rooms.collect::<Vec<_>>()})
}

fn details(facts: &LoadFacts, shared: &Shared, at: &Situation) -> Value {
    let (entity, none) = (facts.entity, LoadRules::default());
    let more = json!({
        "room": at.home.room_of(entity).map(|room| &room.name),
        "has_level": at.rules.of(&entity.id).level.is_some() && at.rules.of(&entity.id).kwh.is_some(),
        "full_watts": facts.full,
        "flexible": at.rules.permit(entity, Direction::Reduce),
        "absorbs": at.rules.permit(entity, Direction::Increase),
        "protected": at.rules.protects(entity),
        "protected_by_label": Rules::has_protecting_label(entity),
        "overrides": facts.overrides,
        "chosen": said(shared.choices.borrow().loads.get(&entity.id).unwrap_or(&none)),
        "in_file": said(shared.settings.loads.get(&entity.id).unwrap_or(&none)),
    });
    [summary(facts), more].into_iter().flat_map(|part| part.as_object().cloned()).flatten().collect()
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Search {
    #[serde(default)]
    search: String,
    #[serde(default)]
    offset: usize,
    limit: Option<u32>,
}

/// Whether its name, id or room holds `search`, which is in lower case.
pub fn is_found(entity: &Entity, search: &str, home: &Home) -> bool {
    let room = home.room_of(entity).map_or("", |room| &room.name);
    search.is_empty()
        || [&entity.state.name, entity.id.as_str(), room].iter().any(|text| text.to_lowercase().contains(search))
}

async fn list(State(shared): App, Asked(asked): Asked<Search>) -> Answer {
    let (size, search, own) = (page_size(asked.limit)? as usize, asked.search.trim().to_lowercase(), shared.clone());
    let read = move |controller: &Controller, at: &Situation| {
        let mut loads = controller.inventory(at);
        loads.retain(|facts| is_found(facts.entity, &search, at.home));
        loads.retain(|facts| is_offered(facts.entity, at) || facts.entity.id.as_str() == search);
        loads.sort_by_key(|facts| Reverse(facts.full));
        let items: Vec<_> = loads.iter().skip(asked.offset).take(size).map(|facts| details(facts, &own, at)).collect();
        json!({"total": loads.len(), "items": items})
    };
    inspect(&shared, read).await.map(Json)
}

async fn replace(State(shared): App, Named(id): Named<EntityId>, Body(chosen): Body<LoadRules>) -> Answer {
    let _turn = CHANGING.lock().await;
    choose(shared, id, chosen).await
}

async fn change(State(shared): App, Named(id): Named<EntityId>, Body(keys): Body<Map<String, Value>>) -> Answer {
    let _turn = CHANGING.lock().await;
    let chosen = patched(&shared.choices.borrow().loads.get(&id).cloned().unwrap_or_default(), keys)?;
    choose(shared, id, chosen).await
}

async fn choose(shared: Arc<Shared>, id: EntityId, chosen: LoadRules) -> Answer {
    let merged = shared.settings.loads.get(&id).cloned().unwrap_or_default().or(chosen.clone());
    let wanted = id.clone();
    let check = move |controller: &Controller, at: &Situation| {
        if !at.survey.loads.contains(&wanted) {
            return Err(Fault::not_found(format!("The home has no load `{wanted}`.")));
        }
        merged.check(&wanted).map_err(Fault::invalid)?;
        if let Some(switch) = merged.pause_switch.as_ref().filter(|switch| at.home.get(switch).is_none()) {
            return Err(Fault::invalid(format!("The home has no switch `{switch}`.")));
        }
        if let Some(id) = merged.named().find(|id| at.home.get(id).is_none()) {
            return Err(Fault::invalid(format!("The home has no entity `{id}`.")));
        }
        if let Some(other) = merged.pause_switch.as_ref().and_then(|switch| at.rules.rival(&wanted, switch)) {
            return Err(Fault::invalid(format!("That switch already pauses `{other}`.")));
        }
        let is_held = [&wanted].into_iter().chain(&merged.pause_switch).any(|id| controller.ledger.hold(id).is_some());
        let levels = |rules: &LoadRules| (rules.setpoint_offset, rules.pause_switch.clone());
        if is_held && levels(&merged) != levels(at.rules.of(&wanted)) {
            Err(Fault::conflict(
                "Steward holds this load or its switch. Change its offset or pause switch once it is back.",
            ))
        } else {
            Ok(())
        }
    };
    inspect(&shared, check).await??;
    let change = |choices: &mut crate::app::settings::Choices| {
        choices.loads.insert(id.clone(), chosen);
        choices.loads.retain(|_, rules| *rules != LoadRules::default());
    };
    shared.choose(change).await?;
    let own = shared.clone();
    let read = move |controller: &Controller, at: &Situation| {
        controller.inventory(at).iter().find(|facts| facts.entity.id == id).map(|facts| details(facts, &own, at))
    };
    Ok(Json(inspect(&shared, read).await?.into()))
}
