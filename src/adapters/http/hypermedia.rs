//! The home as linked data in the hMAS vocabulary: a *platform* with a *workspace* for each room and an *artifact* for
//! each exposed entity.

use std::sync::Arc;

use axum::Router;
use axum::extract::State;
use axum::routing::get;
use oxrdf::vocab::{rdf, rdfs};
use oxrdf::{Literal, NamedNode};

use super::base_url::Base;
use super::fault::{App, Fault, Named};
use super::turtle::{Document, HMAS, OWN, TD, term};
use crate::app::Shared;
use crate::base::home::RoomId;
use crate::decisions::dialogue::TurnContext;
use crate::decisions::wishes::Fact;

pub fn routes() -> Router<Arc<Shared>> {
    Router::new().route("/api/platform", get(platform)).route("/api/workspaces/{room}", get(workspace))
}

/// Runs `read` on the core's view of the home. Fails while the home is not connected.
pub async fn explore<T: Send + 'static>(
    shared: &Shared,
    read: impl FnOnce(&TurnContext) -> Result<T, Fault> + Send + 'static,
) -> Result<T, Fault> {
    let language = super::language::asked().unwrap_or_default();
    shared
        .inbox
        .look(move |agent, now| agent.is_connected().then(|| agent.explore_in(&language, now, read)))
        .await
        .flatten()
        .ok_or_else(Fault::away)?
}

pub fn known_room(id: &str, context: &TurnContext) -> Result<RoomId, Fault> {
    context
        .home
        .layout
        .rooms
        .get_key_value(id)
        .map(|(id, _)| id.clone())
        .ok_or_else(|| Fault::not_found("The home has no such room."))
}

/// Adds a room's exposed entities to the document. With `None`, adds those that are in no room.
fn list_artifacts(
    document: &mut Document,
    holder: &NamedNode,
    room: Option<&RoomId>,
    base: &Base,
    context: &TurnContext,
) {
    for entity in
        context.home.entities().filter(|entity| entity.listing.exposed && entity.listing.room.as_ref() == room)
    {
        let artifact = base.artifact(&entity.id);
        document.add(holder, term(HMAS, if room.is_some() { "contains" } else { "hosts" }), artifact.clone());
        document.add(&artifact, rdf::TYPE, term(HMAS, "Artifact"));
        document.add(&artifact, term(TD, "title"), Literal::from(entity.state.name.as_str()));
        if room.is_some() {
            document.add(&artifact, term(HMAS, "isContainedIn"), holder.clone());
        }
        let is_sensor = matches!(entity.kind, crate::base::home::Kind::Sensor | crate::base::home::Kind::BinarySensor);
        if let Some(reading) = entity.figure().filter(|_| is_sensor) {
            document.add(&artifact, term(OWN, Fact::Sensor(entity.id.clone()).name()), super::turtle::number(reading));
        }
    }
}

async fn platform(State(shared): App, base: Base) -> Result<Document, Fault> {
    explore(&shared, move |context| {
        let (mut document, root) = (Document::default(), base.node(&["platform"]));
        document.add(&root, rdf::TYPE, term(HMAS, "HypermediaMASPlatform"));
        document.add(&root, term(OWN, "signifiers"), base.node(&["signifiers.ttl"]));
        document.add(&root, term(OWN, "communities"), base.node(&["communities"]));
        for (id, room) in &context.home.layout.rooms {
            document.add(&root, term(HMAS, "hosts"), base.workspace(id));
            document.add(&base.workspace(id), rdf::TYPE, term(HMAS, "Workspace"));
            document.add(&base.workspace(id), rdfs::LABEL, Literal::from(room.name.as_str()));
        }
        list_artifacts(&mut document, &root, None, &base, context);
        Ok(document)
    })
    .await
}

/// Describes a room. Its readings are included, so that a client can check a signifier's conditions.
async fn workspace(State(shared): App, base: Base, Named(id): Named<String>) -> Result<Document, Fault> {
    explore(&shared, move |context| {
        let room = context.room(&known_room(&id, context)?);
        let (mut document, own, liked) = (Document::default(), base.workspace(&room.id), room.preferences);
        document.add(&own, rdf::TYPE, term(HMAS, "Workspace"));
        let preferences = [
            ("coolest", Some(liked.coolest())),
            ("warmest", Some(liked.warmest())),
            ("favourite_brightness", liked.brightness),
        ];
        for (name, value) in Fact::OF_ROOMS.iter().map(|fact| (fact.name(), room.reading(fact))).chain(preferences) {
            value.into_iter().for_each(|value| document.add(&own, term(OWN, name), super::turtle::number(value)));
        }
        list_artifacts(&mut document, &own, Some(&room.id), &base, context);
        Ok(document)
    })
    .await
}
