//! A signifier records that a setting of one device met an intent, and in which contexts it did.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::{Deserialize, Serialize};

use super::condition::Condition;
use super::payload::Payload;
use super::room::Room;
use super::solver::{Origin, Step};
use crate::base::home::{EntityId, Kind, RoomId};
use crate::base::wish::Intent;

/// Past these, the least recently confirmed are forgotten.
const MOST_SIGNIFIERS: usize = 20_000;
const MOST_CONTEXTS: usize = 16;

/// A situation in which a signifier applies. All of its conditions must hold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Context {
    pub conditions: Vec<Condition>,
    /// The resident chose the payload, and didn't only agree to it.
    pub amended: bool,
    /// The plan's serial number. It tells which signifiers were confirmed together, and which most recently.
    pub plan: u64,
}

impl Context {
    pub fn holds(&self, room: &Room) -> bool {
        self.conditions.iter().all(|condition| condition.holds(room.reading(&condition.fact)))
    }

    fn subsumes(&self, other: &Self) -> bool {
        self.conditions.iter().all(|own| other.conditions.iter().any(|condition| condition.implies(own)))
    }

    fn rank(&self) -> (bool, u64) {
        (self.amended, self.plan)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Signifier {
    pub id: u64,
    pub room: RoomId,
    pub intent: Intent,
    pub entity: EntityId,
    pub payload: Payload,
    /// The signifier applies if any of these holds.
    pub contexts: Vec<Context>,
}

impl Signifier {
    /// Adds a context. If one context covers another, only the wider is kept.
    fn add(&mut self, mut new: Context) {
        if let Some(wider) = self.contexts.iter_mut().find(|own| own.subsumes(&new)) {
            (wider.amended, wider.plan) = (wider.amended || new.amended, wider.plan.max(new.plan));
            return;
        }
        new.amended |= self.contexts.iter().any(|own| own.amended && new.subsumes(own));
        self.contexts.retain(|own| !new.subsumes(own));
        self.contexts.insert(0, new);
        self.contexts.truncate(MOST_CONTEXTS);
    }

    /// The rank of its best context that holds.
    pub fn rank(&self, room: &Room) -> Option<(bool, u64)> {
        self.contexts.iter().filter(|context| context.holds(room)).map(Context::rank).max()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Signifiers {
    by_room: BTreeMap<RoomId, BTreeMap<Intent, Vec<Signifier>>>,
    serial: u64,
    /// Those that were turned down when they were last proposed.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    declined: BTreeSet<u64>,
}

impl Signifiers {
    pub fn iter(&self) -> impl Iterator<Item = &Signifier> {
        self.by_room.values().flat_map(BTreeMap::values).flatten()
    }

    pub fn of(&self, room: &RoomId, intent: &Intent) -> &[Signifier] {
        self.by_room.get(room).and_then(|intents| intents.get(intent)).map_or(&[], Vec::as_slice)
    }

    /// Adds signifiers that have just been confirmed.
    pub fn merge(&mut self, new: Vec<Signifier>) {
        self.add(new, false);
    }

    /// Adds signifiers from a file. It may be old, so what has been confirmed or turned down here goes first.
    pub fn import(&mut self, new: Vec<Signifier>) {
        self.add(new, true);
    }

    /// Puts a forgotten one back as it was, unless it has been learned again.
    pub fn recover(&mut self, old: Signifier) {
        let known = self.by_room.entry(old.room.clone()).or_default().entry(old.intent.clone()).or_default();
        if known.iter().all(|own| (&own.entity, &own.payload) != (&old.entity, &old.payload)) {
            known.insert(known.partition_point(|own| own.id < old.id), old);
        }
    }

    /// Their plans keep their order, and are renumbered to be older or newer than all existing ones.
    fn add(&mut self, new: Vec<Signifier>, are_older: bool) {
        let mut plans: Vec<_> =
            new.iter().flat_map(|signifier| &signifier.contexts).map(|context| context.plan).collect();
        plans.sort_unstable();
        plans.dedup();
        let first = if are_older { 1 } else { self.serial + 1 };
        if are_older {
            let known = self.by_room.values_mut().flat_map(BTreeMap::values_mut).flatten();
            known.flat_map(|own| &mut own.contexts).for_each(|context| context.plan += plans.len() as u64);
        }
        self.serial += plans.len() as u64;
        // Searching a list for each signifier of a large import would take quadratic time.
        let key = |signifier: &Signifier| format!("{} {:?}", signifier.entity, signifier.payload);
        let mut indexes: BTreeMap<_, HashMap<_, _>> = BTreeMap::new();
        for signifier in new {
            let known =
                self.by_room.entry(signifier.room.clone()).or_default().entry(signifier.intent.clone()).or_default();
            let index = *indexes
                .entry((signifier.room.clone(), signifier.intent.clone()))
                .or_insert_with(|| known.iter().map(key).zip(0..).collect())
                .entry(key(&signifier))
                .or_insert_with(|| {
                    self.serial += 1;
                    known.push(Signifier { id: self.serial, contexts: Vec::new(), ..signifier.clone() });
                    known.len() - 1
                });
            if !are_older {
                self.declined.remove(&known[index].id);
            }
            for context in signifier.contexts {
                known[index].add(Context {
                    plan: first + plans.partition_point(|&plan| plan < context.plan) as u64,
                    ..context
                });
            }
        }
        let latest =
            |signifier: &Signifier| (signifier.contexts.iter().map(|context| context.plan).max(), signifier.id);
        if self.iter().count() > MOST_SIGNIFIERS {
            let mut ages: Vec<_> = self.iter().map(latest).collect();
            ages.sort_unstable();
            let oldest = ages[ages.len() - MOST_SIGNIFIERS];
            self.retain(|signifier| latest(signifier) >= oldest);
        }
    }

    pub fn retain(&mut self, keeps: impl Fn(&Signifier) -> bool) {
        for intents in self.by_room.values_mut() {
            intents.values_mut().for_each(|known| known.retain(&keeps));
            intents.retain(|_, known| !known.is_empty());
        }
        self.by_room.retain(|_, intents| !intents.is_empty());
        self.declined = self.iter().map(|own| own.id).filter(|id| self.declined.contains(id)).collect();
    }

    /// Puts a plan's remembered steps behind every other plan. Returns whether it had any.
    pub fn decline(&mut self, steps: &[Step]) -> bool {
        let count = self.declined.len();
        self.declined
            .extend(steps.iter().filter_map(|step| if let Origin::Memory(id) = step.origin { Some(id) } else { None }));
        self.declined.len() > count
    }

    /// The best remembered plan whose conditions hold, whose devices are there, and which still does something.
    /// It is one of those that were turned down, or one of the others.
    pub fn recall(&self, room: &Room, intent: &Intent, declined: bool) -> Vec<Step> {
        let mut ranked: Vec<_> = self
            .of(&room.id, intent)
            .iter()
            .filter(|own| self.declined.contains(&own.id) == declined)
            .filter_map(|signifier| Some((signifier.rank(room)?, signifier)))
            .collect();
        ranked.sort_unstable_by_key(|(rank, signifier)| (std::cmp::Reverse(*rank), signifier.id));
        let step = |((amended, _), own): &((bool, u64), &Signifier)| {
            // A saved preference beats a plan that was only agreed to, and bounds one that the resident chose.
            let payload = match room.preferences.bound(&own.payload, Kind::of(own.entity.domain())) {
                Some(bounded) => amended.then_some(bounded)?,
                None => own.payload.clone(),
            };
            room.cautious_step(intent, &own.entity, &payload, "remembered", Origin::Memory(own.id))
        };
        let plans = ranked.chunk_by(|a, b| a.0 == b.0).map(|plan| plan.iter().filter_map(step).collect::<Vec<_>>());
        plans.into_iter().find(|steps| !steps.is_empty()).unwrap_or_default()
    }
}
