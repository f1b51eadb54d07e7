//! The routes that list, teach and remove the household's own sentences and words.

use std::sync::Arc;

use axum::extract::State;
use axum::routing::{delete, get};
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::json;

use super::fault::{Answer, App, Asked, Body, Fault, Named};
use super::hypermedia::explore;
use super::language;
use super::loads::is_found;
use crate::app::Shared;
use crate::base::home::{Entity, EntityId, Kind};
use crate::decisions::dialogue::{Lesson, MOST_LESSONS, Meaning};

const MOST_DEVICES: usize = 50;

pub fn routes() -> Router<Arc<Shared>> {
    Router::new()
        .route("/api/devices", get(devices))
        .route("/api/taught", get(list).post(teach))
        .route("/api/taught/{id}", delete(remove))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Search {
    #[serde(default)]
    search: String,
}

async fn devices(State(shared): App, Asked(asked): Asked<Search>) -> Answer {
    let search = asked.search.trim().to_lowercase();
    let items = shared.inbox.look(move |agent, _| {
        let room = |entity: &Entity| agent.home().room_of(entity).map(|room| room.name.as_str());
        let is_wanted = |entity: &&Entity| {
            entity.listing.exposed && entity.kind != Kind::Other && is_found(entity, &search, agent.home())
        };
        let found = agent.home().entities().filter(is_wanted).take(MOST_DEVICES);
        Vec::from_iter(found.map(|own| json!({"entity_id": own.id, "name": own.state.name, "room": room(own)})))
    });
    Ok(Json(json!({"items": items.await.ok_or_else(Fault::away)?})))
}

async fn list(State(shared): App) -> Answer {
    let taught = shared.choices.borrow().taught.clone();
    let items = shared.inbox.look(move |agent, _| {
        let item = |Lesson { id, said, meaning }| match meaning {
            Meaning::Sentence { means, language } => {
                json!({"id": id, "said": said, "means": means, "language": language})
            }
            Meaning::Device(entity) => {
                let name = agent.home().get(&entity).map(|own| &own.state.name);
                json!({"id": id, "said": said, "entity_id": entity, "name": name})
            }
        };
        Vec::from_iter(taught.0.into_iter().rev().map(item))
    });
    Ok(Json(json!({"items": items.await.ok_or_else(Fault::away)?})))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Given {
    said: String,
    means: Option<String>,
    entity_id: Option<EntityId>,
    language: Option<String>,
}

async fn teach(State(shared): App, Body(given): Body<Given>) -> Answer {
    let code = shared.inbox.look(move |agent, _| {
        let tag = given.language.unwrap_or_else(|| agent.home().layout.language.clone());
        agent.languages().code(&tag).map(String::from)
    });
    let code = code.await.flatten().ok_or_else(|| Fault::invalid("Steward has no pack for that `language`."))?;
    let meaning = match (given.means, given.entity_id) {
        (Some(means), None) => Meaning::Sentence { means: means.trim().into(), language: code.clone() },
        (None, Some(id)) => Meaning::Device(id),
        _ => return Err(Fault::invalid("Give one of `means` and `entity_id`.")),
    };
    let lesson = Lesson { id: 0, said: given.said.trim().into(), meaning };
    let is_full = shared.choices.borrow().taught.0.len() >= MOST_LESSONS;
    let check = explore(&shared, move |context| Ok((lesson.flaw(context), lesson)));
    let (flaw, lesson) = language::within(Some(code), check).await?;
    if let Some(key) = flaw.or(is_full.then_some("teach-full")) {
        return Err(Fault::invalid(language::text(&shared, key).await?));
    }
    shared.choose(|choices| choices.taught.add(lesson)).await?;
    list(State(shared)).await
}

async fn remove(State(shared): App, Named(id): Named<u64>) -> Answer {
    if shared.choices.borrow().taught.0.iter().all(|lesson| lesson.id != id) {
        return Err(Fault::not_found("Nothing was taught under that id."));
    }
    shared.choose(|choices| choices.taught.0.retain(|lesson| lesson.id != id)).await?;
    list(State(shared)).await
}
