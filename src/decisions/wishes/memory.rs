//! All that Steward has learned of residents' wishes, and the order in which it is consulted.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::community::{Communities, Experience, Profile};
use super::condition::Fact;
use super::payload::Payload;
use super::preferences::Preferences;
use super::room::Room;
use super::signifiers::{Context, Signifier, Signifiers};
use super::solver::{Origin, Outcome, Plan, Step};
use crate::base::home::RoomId;
use crate::base::wish::{Intent, Property};

const MOST_FORGOTTEN: usize = 50;

/// This is a stored format. New fields need defaults.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct WishMemory {
    pub signifiers: Signifiers,
    pub of_home: Preferences,
    pub of_rooms: BTreeMap<RoomId, Preferences>,
    pub communities: Communities,
    /// Counts the changes.
    #[serde(skip)]
    pub version: u64,
    /// The last that were forgotten, so that this can be undone until a restart.
    #[serde(skip)]
    pub forgotten: Vec<Signifier>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    /// It was confirmed, and worked.
    Learn(Plan),
    Declined(Plan),
    Import(Vec<Signifier>),
    Forget(Vec<u64>),
    Recover(u64),
    /// For a room, or else the whole home.
    Prefer(Option<RoomId>, Preferences),
    /// True leaves the named community. False allows joining it again.
    Leave(String, bool),
    /// A community's entry in the directory. `None` takes it out.
    Listed(String, Option<Profile>),
    /// A plan that a member shared, keyed by community, member and id. `None` removes it.
    Shared([String; 3], Option<Experience>),
}

impl WishMemory {
    /// The plans that may leave the home, each with its community.
    pub fn to_share(&self, rooms: &[Room]) -> Vec<(&str, Experience)> {
        self.communities.to_share(&self.signifiers, rooms)
    }

    /// Returns whether what is stored has changed.
    pub fn apply(&mut self, change: Change) -> bool {
        // What others share is kept by the broker, so it need not be stored here.
        let is_stored = !matches!(change, Change::Listed(..) | Change::Shared(..));
        self.version += 1;
        match change {
            Change::Learn(plan) => {
                self.communities.rate(&plan, true);
                let signifier = |step: &Step| Signifier {
                    id: 0,
                    room: plan.room.clone(),
                    intent: step.intent.clone(),
                    entity: step.entity.clone(),
                    payload: Payload::of(&step.setting),
                    contexts: vec![Context { conditions: step.evidence.clone(), amended: plan.amended, plan: 0 }],
                };
                self.signifiers.merge(plan.steps.iter().map(signifier).collect());
            }
            Change::Declined(plan) => {
                return self.communities.rate(&plan, false) | self.signifiers.decline(&plan.steps);
            }
            Change::Import(signifiers) => self.signifiers.import(signifiers),
            Change::Forget(ids) => {
                self.forgotten.extend(self.signifiers.iter().filter(|own| ids.contains(&own.id)).cloned());
                self.forgotten.drain(..self.forgotten.len().saturating_sub(MOST_FORGOTTEN));
                self.signifiers.retain(|signifier| !ids.contains(&signifier.id));
            }
            Change::Recover(id) => {
                self.forgotten.extract_if(.., |own| own.id == id).for_each(|own| self.signifiers.recover(own))
            }
            Change::Prefer(Some(room), preferences) => drop(self.of_rooms.insert(room, preferences)),
            Change::Prefer(None, preferences) => self.of_home = preferences,
            Change::Leave(name, true) => drop(self.communities.left.insert(name)),
            Change::Leave(name, false) => drop(self.communities.left.remove(&name)),
            Change::Listed(name, profile) => self.communities.list(name, profile),
            Change::Shared(key, experience) => self.communities.take(key, experience),
        }
        is_stored
    }

    /// What has been set for exactly this room, or for the whole home.
    pub fn own_preferences(&self, room: Option<&RoomId>) -> Preferences {
        room.map_or(self.of_home, |room| self.of_rooms.get(room).copied().unwrap_or_default())
    }

    pub fn preferences(&self, room: &RoomId) -> Preferences {
        self.own_preferences(Some(room)).or(self.of_home)
    }

    /// For each intent: what was done here before, else what the room's communities do, else a fresh plan. A plan
    /// that was turned down comes last.
    pub fn plan(&self, room: &Room, intents: &[Intent]) -> Outcome {
        let is_cosy_enough =
            room.reading(&Fact::Temperature).is_some_and(|degrees| degrees >= room.preferences.warmest());
        let mut steps: Vec<Step> = Vec::new();
        // If warmth is only one part of a wish, skip it in a room that is already warm.
        for intent in intents.iter().filter(|&intent| {
            !(intents.len() > 1 && is_cosy_enough && *intent == Intent::Increase(Property::Temperature))
        }) {
            let sources: [&dyn Fn() -> Vec<Step>; 4] = [
                &|| self.signifiers.recall(room, intent, false),
                &|| self.communities.borrow(&self.signifiers, |id| self.preferences(id), room, intent),
                &|| room.solve(intent),
                &|| self.signifiers.recall(room, intent, true),
            ];
            let mut found = sources.iter().map(|source| source()).find(|found| !found.is_empty()).unwrap_or_default();
            let undoes = |step: &Step, other: &Intent| {
                let opposite = other
                    .shift()
                    .map(|(property, up)| if up { Intent::Decrease(property) } else { Intent::Increase(property) });
                opposite.is_some_and(|opposite| {
                    step.origin == Origin::Solver && room.helps(&step.entity, &step.setting, &opposite)
                })
            };
            found.retain(|step| {
                steps.iter().all(|other| other.entity != step.entity)
                    && !intents.iter().any(|other| undoes(step, other))
            });
            steps.extend(found);
        }
        let has_a_say =
            intents.iter().filter_map(Intent::shift).any(|(property, _)| room.properties().contains(&property));
        match steps.is_empty() {
            false => Outcome::Plan(Plan { room: room.id.clone(), steps, amended: false }),
            true if has_a_say => Outcome::AlreadySo,
            true => Outcome::Impossible,
        }
    }
}
