//! The routes that plan for a wish, and those for signifiers, preferences and communities.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::extract::State;
use axum::routing::{delete, get, post, put};
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};

use super::base_url::Base;
use super::fault::{Answer, App, Asked, Body, Fault, Named, page_size};
use super::hypermedia::{explore, known_room};
use crate::agent::Input;
use crate::app::Shared;
use crate::base::wish::Intent;
use crate::decisions::dialogue::TurnContext;
use crate::decisions::wishes::{Change, Fact, Origin, Outcome, Payload, Preferences, Room, Step};

pub fn routes() -> Router<Arc<Shared>> {
    Router::new()
        .route("/api/wishes", post(plan))
        .route("/api/signifiers", get(signifiers))
        .route("/api/signifiers/{id}", delete(forget).put(recover))
        .route("/api/preferences", get(preferences).put(prefer))
        .route("/api/communities", get(communities))
        .route(
            "/api/communities/{name}",
            put(async |app, name| leave(app, name, false).await).delete(async |app, name| leave(app, name, true).await),
        )
}

async fn change(shared: &Shared, change: Change) {
    shared.inbox.tell(Input::WishMemory(change)).await;
}

/// A step in JSON-Plan 1.2.
fn step(number: usize, step: &Step, room: &Room, base: &Base, context: &TurnContext) -> Value {
    let evidence = step.evidence.iter().map(|condition| {
        let artifact =
            if let Fact::Sensor(id) = &condition.fact { base.artifact(id) } else { base.workspace(&room.id) };
        json!({
            "artifact": artifact.as_str(), "property": condition.fact.name(), "operator": condition.operator,
            "threshold": condition.threshold, "reading": room.reading(&condition.fact),
        })
    });
    let (property, direction) = step
        .intent
        .shift()
        .map_or(("", "set"), |(property, up)| (property.name(), if up { "increase" } else { "decrease" }));
    let (why, affordance) =
        (context.voice().explanation(std::slice::from_ref(step), room), base.affordance(&step.entity));
    json!({
        "step_id": number, "intent": step.intent, "artifact_uri": base.artifact(&step.entity).as_str(),
        "affordance_uri": affordance.as_str(), "action_name": "set", "method": "POST", "target": affordance.as_str(),
        "content_type": "application/json", "payload": Payload::of(&step.setting),
        "reasons": [{"property": property, "direction": direction, "evidence": evidence.collect::<Vec<_>>(), "why": why}],
    })
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Wish {
    room: String,
    intents: Vec<Intent>,
}

async fn plan(State(shared): App, base: Base, Body(wish): Body<Wish>) -> Answer {
    if !(1..=10).contains(&wish.intents.len()) {
        return Err(Fault::invalid("Give 1 to 10 intents."));
    }
    explore(&shared, move |context| {
        let (room, voice) = (context.room(&known_room(&wish.room, context)?), context.voice());
        Ok(Json(match context.wish_memory.plan(&room, &wish.intents) {
            Outcome::AlreadySo => json!({"outcome": "already_so", "message": voice.already_so(&room)}),
            Outcome::Impossible => json!({"outcome": "impossible", "message": voice.impossible(&room)}),
            Outcome::Plan(plan) => {
                let steps: Vec<_> = (1..).zip(&plan.steps).map(|(number, own)| step(number, own, &room, &base, context)).collect();
                let used: Vec<_> = plan.steps.iter().filter_map(|step| if let Origin::Memory(id) = step.origin { Some(id) } else { None }).collect();
                json!({"outcome": "plan", "message": voice.proposal(&plan), "signifiers": used, "plan": {"plan_version": "1.2", "steps": steps}})
            }
        }))
    })
    .await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Paging {
    #[serde(default)]
    offset: usize,
    limit: Option<u32>,
}

async fn signifiers(State(shared): App, Asked(paging): Asked<Paging>) -> Answer {
    let size = page_size(paging.limit)? as usize;
    explore(&shared, move |context| {
        let all = || context.wish_memory.signifiers.iter();
        let mut plans = BTreeMap::new();
        let items = all().skip(paging.offset).take(size).map(|own| {
            let plan = plans.entry((&own.room, &own.intent)).or_insert_with(|| {
                context.wish_memory.plan(&context.room(&own.room), std::slice::from_ref(&own.intent))
            });
            let is_used = matches!(plan, Outcome::Plan(plan) if plan.steps.iter().any(|step| step.origin == Origin::Memory(own.id)));
            let (room, contexts) = (context.home.layout.rooms.get(&own.room).map(|room| &room.name), own.contexts.iter().map(|context| &context.conditions));
            json!({
                "id": own.id, "room": room, "intent": own.intent, "entity_id": own.entity, "name": context.home.name_of(&own.entity),
                "payload": own.payload, "contexts": contexts.collect::<Vec<_>>(), "holds": own.rank(&context.room(&own.room)).is_some(),
                "in_use": is_used,
            })
        });
        Ok(Json(json!({"total": all().count(), "items": items.collect::<Vec<_>>()})))
    })
    .await
}

async fn forget(State(shared): App, Named(id): Named<u64>) -> Answer {
    let is_known =
        explore(&shared, move |context| Ok(context.wish_memory.signifiers.iter().any(|own| own.id == id))).await?;
    is_known.then_some(()).ok_or_else(|| Fault::not_found("There is no such signifier."))?;
    change(&shared, Change::Forget(vec![id])).await;
    Ok(Json(json!({})))
}

async fn recover(State(shared): App, Named(id): Named<u64>) -> Answer {
    let is_kept = explore(&shared, move |context| Ok(context.wish_memory.forgotten.iter().any(|own| own.id == id)));
    is_kept.await?.then_some(()).ok_or_else(|| Fault::not_found("No such signifier was forgotten lately."))?;
    change(&shared, Change::Recover(id)).await;
    Ok(Json(json!({})))
}

/// Selects a room's preferences or, without a room, the whole home's.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Whose {
    room: Option<String>,
}

async fn preferences(State(shared): App, Asked(whose): Asked<Whose>) -> Answer {
    explore(&shared, move |context| {
        let room = whose.room.map(|id| known_room(&id, context)).transpose()?;
        Ok(Json(json!(context.wish_memory.own_preferences(room.as_ref()))))
    })
    .await
}

async fn prefer(State(shared): App, Asked(whose): Asked<Whose>, Body(preferences): Body<Preferences>) -> Answer {
    if !preferences.is_sane() {
        return Err(Fault::invalid(format!("{}.", Preferences::RANGES)));
    }
    let room = explore(&shared, move |context| whose.room.map(|id| known_room(&id, context)).transpose()).await?;
    change(&shared, Change::Prefer(room, preferences)).await;
    Ok(Json(json!(preferences)))
}

async fn communities(State(shared): App) -> Answer {
    explore(&shared, |context| {
        let all = &context.wish_memory.communities;
        let rooms: Vec<_> = context.home.layout.rooms.iter().map(|(id, room)| (&room.name, all.of(&context.room(id)))).collect();
        let mut profiles = all.directory.clone();
        profiles.extend(all.sharing.profiles.clone());
        for name in &all.left { profiles.entry(name.clone()).or_default(); }
        let items = profiles.iter().map(|(name, profile)| {
            let members: Vec<_> = rooms.iter().filter(|(_, joined)| joined.contains(name.as_str())).map(|(room, _)| room).collect();
            let received = all.shared.keys().filter(|key| key[0] == *name).count();
            json!({"name": name, "profile": profile, "rooms": members, "received": received, "left": all.left.contains(name)})
        });
        Ok(Json(json!({"items": items.collect::<Vec<_>>()})))
    })
    .await
}

async fn leave(State(shared): App, Named(name): Named<String>, leaves: bool) -> Answer {
    let listed = communities(State(shared.clone())).await?;
    if listed["items"].as_array().into_iter().flatten().all(|item| item["name"] != name) {
        return Err(Fault::not_found("There is no such community."));
    }
    change(&shared, Change::Leave(name, leaves)).await;
    communities(State(shared)).await
}
