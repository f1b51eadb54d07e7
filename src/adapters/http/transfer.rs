//! The routes that export and import signifiers and preferences as Turtle.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::routing::get;
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::json;

use super::base_url::Base;
use super::fault::{Answer, App, Asked, Fault, body_of};
use super::hypermedia::{explore, known_room};
use super::import::{self, Flaw, LARGEST_FILE};
use super::turtle::{self, Document};
use crate::agent::Input;
use crate::app::Shared;
use crate::base::text::shortened;
use crate::decisions::wishes::Change;

pub fn routes() -> Router<Arc<Shared>> {
    Router::new().route("/api/signifiers.ttl", get(export).post(import))
}

async fn export(State(shared): App, base: Base) -> Result<Document, Fault> {
    let (signifiers, preferences) = explore(&shared, |context| {
        let memory = context.wish_memory;
        let of_rooms = memory.of_rooms.iter().map(|(room, own)| (Some(room.clone()), *own));
        Ok((
            Vec::from_iter(memory.signifiers.iter().cloned()),
            Vec::from_iter(of_rooms.chain([(None, memory.of_home)])),
        ))
    })
    .await?;
    Ok(turtle::export(&signifiers, &preferences, &base))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Options {
    /// Leaves out what doesn't fit this home, in the place of refusing the file.
    #[serde(default)]
    skip_missing: bool,
}

async fn import(State(shared): App, Asked(options): Asked<Options>, request: Request) -> Answer {
    // Imports run one at a time, to bound their memory.
    static TURN: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());
    let turn = TURN.lock().await;
    let flaw = |(line, why): Flaw| Fault::invalid(format!("Line {line}: {}. Nothing was imported.", shortened(&why)));
    let text = body_of(request, "text/turtle", LARGEST_FILE).await?;
    // Parsing gets its own thread, because the core shares this one. The lock moves with it, so it stays held even if
    // the client disconnects.
    let (file, _turn) =
        tokio::task::spawn_blocking(move || (import::read(text), turn)).await.map_err(|_| Fault::away())?;
    let file = file.map_err(flaw)?;
    let (changes, answer) = explore(&shared, move |context| {
        let (mut signifiers, mut changes, mut skipped) = (Vec::new(), Vec::new(), std::collections::BTreeSet::new());
        for draft in file.signifiers {
            let id = draft.entity.clone();
            match draft.check(context.home) {
                Ok(signifier) => signifiers.push(signifier),
                Err(_) if options.skip_missing => _ = skipped.insert(context.home.name_of(&id).to_owned()),
                Err(why) => return Err(flaw(why)),
            }
        }
        for (line, id, theirs) in file.preferences {
            match id.as_deref().map(|id| known_room(id, context)).transpose() {
                Ok(room) => {
                    // What has been saved here is the newer choice.
                    let own = context.wish_memory.own_preferences(room.as_ref());
                    changes.push(Change::Prefer(room, Some(own.or(theirs)).filter(|all| all.is_sane()).unwrap_or(own)));
                }
                Err(_) if options.skip_missing => skipped.extend(id),
                Err(_) => return Err(flaw((line, "these preferences are for a room that this home lacks".into()))),
            }
        }
        let mut answer = json!({"imported": signifiers.len()});
        if options.skip_missing {
            (answer["preferences"], answer["skipped"]) = (json!(changes.len()), json!(skipped));
        }
        changes.push(Change::Import(signifiers));
        Ok((changes, answer))
    })
    .await?;
    for change in changes {
        shared.inbox.tell(Input::WishMemory(change)).await;
    }
    Ok(Json(answer))
}
