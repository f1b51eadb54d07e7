//! Exchanges what was learned about wishes with other homes, through retained MQTT messages.
//!
//! `directory/<name>` holds a community's profile, and `shared/<name>/<member>/<id>` one member's experience.

use std::collections::{BTreeMap, HashMap};

use serde_json::{Value, json};
use tokio::sync::mpsc;

use super::connection::Connection;
use crate::agent::{Input, RateLimit};
use crate::app::now;
use crate::base::text::fingerprint;
use crate::base::units::seconds;
use crate::base::wish::Property;
use crate::decisions::dialogue::TurnContext;
use crate::decisions::wishes::{Affordance, Change, is_label};

pub const LARGEST_MESSAGE: usize = 4 << 10;
/// How many messages may arrive at once. The broker sends everything it has retained right after subscribing.
pub const BURST: u32 = 2_500;
const PER_SECOND: u32 = 5;
const MOST_ALIGNED: usize = 50;

/// The messages that this home should publish, by topic, and their version. `None` if that is still `seen`.
fn outbox(
    context: &TurnContext,
    member: &str,
    seen: Option<(u64, u64)>,
) -> Option<((u64, u64), BTreeMap<String, String>)> {
    let version = Some((context.wish_memory.version, context.home.shape())).filter(|&version| Some(version) != seen)?;
    let rooms: Vec<_> = context.home.layout.rooms.keys().map(|id| context.room(id)).collect();
    let profiles = context
        .wish_memory
        .communities
        .own_profiles(&rooms)
        .into_iter()
        .map(|(name, profile)| (format!("directory/{name}"), json!(profile).to_string()));
    let shared = context.wish_memory.to_share(&rooms).into_iter().map(|(name, experience)| {
        let text = json!(experience).to_string();
        (format!("shared/{name}/{member}/{}", fingerprint([text.as_str()])), text)
    });
    Some((version, profiles.chain(shared).collect()))
}

impl Connection<'_> {
    /// Replaces another home's word for an affordance or a property with ours, if the language model finds one.
    async fn align(&self, word: &mut Value, aligned: &mut HashMap<String, Option<String>>) {
        let ours: Vec<_> = Affordance::SHARED
            .map(Affordance::name)
            .into_iter()
            .chain(Property::ALL.map(|property| property.name().into()))
            .collect();
        let settings = &self.shared.settings.model;
        let Some(text) = word
            .as_str()
            .filter(|text| settings.url.is_some() && is_label(text) && !ours.iter().any(|own| own == text))
        else {
            return;
        };
        if !aligned.contains_key(text) && aligned.len() < MOST_ALIGNED {
            aligned.insert(text.into(), self.shared.model.align(text, &ours).await);
        }
        if let Some(Some(own)) = aligned.get(text) {
            *word = own.as_str().into();
        }
    }

    /// Turns a message into a change. An empty or unreadable message withdraws what its topic held.
    async fn read(&self, topic: &str, payload: &[u8], aligned: &mut HashMap<String, Option<String>>) -> Option<Change> {
        let levels: Vec<_> = topic.split('/').collect();
        let mut message: Value = serde_json::from_slice(payload).unwrap_or_default();
        for (key, list) in message.as_object_mut().into_iter().flatten() {
            for item in list.as_array_mut().into_iter().flatten() {
                if let Some(word) = if key == "steps" { item.get_mut(0) } else { Some(item) } {
                    self.align(word, aligned).await;
                }
            }
        }
        match levels[..] {
            _ if !levels.iter().all(|level| is_label(level)) => None,
            ["directory", name] => Some(Change::Listed(name.into(), serde_json::from_value(message).ok())),
            ["shared", name, member, id] => {
                Some(Change::Shared([name, member, id].map(String::from), serde_json::from_value(message).ok()))
            }
            _ => None,
        }
    }

    /// Passes other homes' messages to the core, and keeps this home's messages on the broker up to date.
    pub(super) async fn serve_communities(&self, mut arrivals: mpsc::Receiver<(String, Vec<u8>)>) {
        let shared = self.shared;
        if shared.settings.communities.join.is_empty() {
            return;
        }
        if shared.choices.borrow().member.is_empty()
            && shared.choose(|choices| choices.member = format!("{:016x}", fastrand::u64(..))).await.is_err()
        {
            return;
        }
        let member = shared.choices.borrow().member.clone();
        let (mut rate_limit, mut aligned) = (RateLimit::new(BURST, PER_SECOND), HashMap::new());
        let (mut published, mut seen, mut refresh) =
            (BTreeMap::<String, String>::new(), None, tokio::time::interval(seconds(1)));
        loop {
            tokio::select! {
                Some((topic, payload)) = arrivals.recv() => {
                    if topic.split('/').nth(2) == Some(&member) {
                        // Tracks messages from an earlier run, so that the next refresh withdraws outdated ones.
                        if !payload.is_empty() && published.len() < BURST as usize && published.insert(topic, String::from_utf8_lossy(&payload).into()).is_none() {
                            seen = None;
                        }
                    } else if rate_limit.spend(now()) && let Some(change) = self.read(&topic, &payload, &mut aligned).await {
                        shared.inbox.tell(Input::WishMemory(change)).await;
                    }
                }
                _ = refresh.tick() => {
                    let (own, known) = (member.clone(), seen.filter(|_| !shared.is_retired()));
                    let look = shared.inbox.look(move |agent, now| agent.is_connected().then(|| agent.explore(now, |context| outbox(context, &own, known)))?);
                    let Some((version, mut wanted)) = look.await.flatten() else { continue };
                    wanted.retain(|_, _| !shared.is_retired());
                    let gone = published.keys().filter(|topic| !wanted.contains_key(*topic)).map(|topic| (topic, ""));
                    let new = wanted.iter().filter(|(topic, text)| published.get(*topic) != Some(text)).map(|(topic, text)| (topic, text.as_str()));
                    for (topic, text) in gone.chain(new).collect::<Vec<_>>() {
                        self.retain(format!("{}/{topic}", self.settings.communities_topic.0), text.into()).await;
                    }
                    (published, seen) = (wanted, Some(version).filter(|_| !shared.is_retired()));
                }
            }
        }
    }
}
