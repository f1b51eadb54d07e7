//! A community is a set of rooms with similar devices, in this home and others, that share the plans that worked.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::condition::{Condition, Fact};
use super::payload::Payload;
use super::preferences::Preferences;
use super::room::{Affordance, Room};
use super::signifiers::{Signifier, Signifiers};
use super::solver::{Origin, Plan, Step};
use crate::base::home::RoomId;
use crate::base::wish::Intent;

const MOST_LISTED: usize = 200;
const MOST_SHARED: usize = 2_000;
const MOST_PER_MEMBER: usize = 100;
const MOST_PARTS: usize = 8;
/// The member id used for plans from other rooms of this home.
const OWN_HOME: &str = "";

/// Whether a text may name a community, a member, or a word of a profile. It is then safe in a topic and a prompt.
pub fn is_label(text: &str) -> bool {
    (1..=64).contains(&text.len())
        && text.bytes().all(|b| b.is_ascii_lowercase() || b.is_ascii_digit() || b"_-".contains(&b))
}

/// The sorts of device and the properties that a room has, or that a community admits.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Profile {
    pub affordances: BTreeSet<String>,
    pub properties: BTreeSet<String>,
}

impl Profile {
    pub fn of(room: &Room) -> Self {
        let affordances = room.devices.iter().map(|(sort, _)| *sort).filter(|sort| Affordance::SHARED.contains(sort));
        Self {
            affordances: affordances.map(Affordance::name).collect(),
            properties: room.properties().iter().map(|property| property.name().into()).collect(),
        }
    }

    pub fn is_sane(&self) -> bool {
        [&self.affordances, &self.properties]
            .iter()
            .all(|words| words.len() <= 32 && words.iter().all(|word| is_label(word)))
    }

    fn admits(&self, room: &Self) -> bool {
        !room.affordances.is_empty()
            && room.affordances.is_subset(&self.affordances)
            && room.properties.is_subset(&self.properties)
    }
}

/// A signifier or a plan in shareable form, with sorts of device in place of entities. `is_fit_to_share` checks that it
/// holds no name, id, presence or health reading.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Experience {
    pub intent: Intent,
    pub conditions: Vec<Condition>,
    pub steps: Vec<(Affordance, Payload)>,
}

impl Experience {
    fn is_fit_to_share(&self) -> bool {
        let is_plain = |payload: &Payload| {
            payload.locked.is_none()
                && payload.value.is_none()
                && payload
                    .mode
                    .as_deref()
                    .is_none_or(|mode| ["heat", "cool", "auto", "heat_cool", "dry", "fan_only"].contains(&mode))
        };
        self.intent.shift().is_some()
            && (1..=MOST_PARTS).contains(&self.steps.len())
            && self.conditions.len() <= MOST_PARTS
            && self.conditions.iter().all(|condition| Fact::OF_ROOMS.contains(&condition.fact))
            && self.steps.iter().all(|(sort, payload)| Affordance::SHARED.contains(sort) && is_plain(payload))
    }

    /// Its steps on this room's own devices, as far as they help.
    fn bind(&self, room: &Room, member: &str) -> Vec<Step> {
        let holds = self.conditions.iter().all(|condition| condition.holds(room.reading(&condition.fact)));
        let reason = if member == OWN_HOME { "other-room" } else { "community" };
        let step = |(sort, entity): &(Affordance, &crate::base::home::Entity)| {
            let (_, payload) = self.steps.iter().find(|(own, _)| own == sort)?;
            room.cautious_step(&self.intent, &entity.id, payload, reason, Origin::Community(member.into()))
        };
        room.devices.iter().filter(|_| holds).filter_map(step).collect()
    }
}

/// The household's settings for joining communities and sharing with them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sharing {
    /// The communities to join where a room fits. `*` is any.
    pub join: Vec<String>,
    pub share_signifiers: bool,
    pub share_plans: bool,
    /// List a community for each room's own set of affordances.
    pub from_rooms: bool,
    pub profiles: BTreeMap<String, Profile>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Communities {
    /// By member: how many of its plans were accepted, and how many declined.
    trust: BTreeMap<String, (u32, u32)>,
    pub left: BTreeSet<String>,
    #[serde(skip)]
    pub sharing: Sharing,
    /// This and `shared` are not stored, because the broker keeps them.
    #[serde(skip)]
    pub directory: BTreeMap<String, Profile>,
    #[serde(skip)]
    pub shared: BTreeMap<[String; 3], Experience>,
}

impl Communities {
    /// Counts a yes or a no for each member that the plan came from. Returns whether there was any.
    pub(super) fn rate(&mut self, plan: &Plan, accepted: bool) -> bool {
        let members = plan
            .steps
            .iter()
            .filter_map(|step| if let Origin::Community(member) = &step.origin { Some(member) } else { None });
        let members: BTreeSet<_> = members.collect();
        for member in &members {
            let (yes, no) = self.trust.entry((*member).clone()).or_default();
            *(if accepted { yes } else { no }) += 1;
        }
        !members.is_empty()
    }

    /// From 0 to 1. An unknown member starts at 0.5.
    fn trust(&self, member: &str) -> f64 {
        let (yes, no) = self.trust.get(member).copied().unwrap_or_default();
        f64::from(yes + 1) / f64::from(yes + no + 2)
    }

    pub(super) fn list(&mut self, name: String, profile: Option<Profile>) {
        self.directory.remove(&name);
        self.directory.extend(
            profile
                .filter(|profile| profile.is_sane() && self.directory.len() < MOST_LISTED)
                .map(|profile| (name, profile)),
        );
    }

    pub(super) fn take(&mut self, key: [String; 3], experience: Option<Experience>) {
        self.shared.remove(&key);
        let has_room = self.shared.len() < MOST_SHARED
            && self.shared.keys().filter(|other| other[1] == key[1]).count() < MOST_PER_MEMBER;
        let is_wanted = has_room && self.may_join(&key[0]);
        self.shared.extend(
            experience
                .filter(|experience| is_wanted && experience.is_fit_to_share())
                .map(|experience| (key, experience)),
        );
    }

    fn may_join(&self, name: &str) -> bool {
        self.sharing.join.iter().any(|own| own == "*" || own == name)
    }

    /// The profiles that this home lists.
    pub fn own_profiles(&self, rooms: &[Room]) -> BTreeMap<String, Profile> {
        let of_rooms = rooms
            .iter()
            .filter(|_| self.sharing.from_rooms)
            .map(Profile::of)
            .filter(|profile| !profile.affordances.is_empty());
        let named =
            of_rooms.map(|profile| (Vec::from_iter(profile.affordances.iter().map(String::as_str)).join("-"), profile));
        named.chain(self.sharing.profiles.clone()).filter(|(name, _)| !self.left.contains(name)).collect()
    }

    /// The communities that a room is a member of. A profile in the settings counts over the directory's.
    pub fn of(&self, room: &Room) -> BTreeSet<&str> {
        let (own, set) = (Profile::of(room), &self.sharing.profiles);
        let all = set.iter().chain(self.directory.iter().filter(|(name, _)| !set.contains_key(*name)));
        all.filter(|(name, profile)| self.may_join(name) && !self.left.contains(*name) && profile.admits(&own))
            .map(|(name, _)| name.as_str())
            .collect()
    }
}

/// Regroups one room's signifiers into the shareable plans that they were confirmed in, amended ones first, then newest
/// first.
fn plans<'s>(signifiers: impl Iterator<Item = &'s Signifier>, room: &Room) -> Vec<Experience> {
    let mut plans: BTreeMap<_, Experience> = BTreeMap::new();
    for signifier in signifiers {
        let Some((sort, _)) = room.device(&signifier.entity) else { continue };
        for context in &signifier.contexts {
            let new = || Experience {
                intent: signifier.intent.clone(),
                conditions: context.conditions.clone(),
                steps: Vec::new(),
            };
            let steps = &mut plans.entry((context.amended, context.plan, &signifier.intent)).or_insert_with(new).steps;
            if steps.iter().all(|(other, _)| *other != sort) {
                steps.push((sort, signifier.payload.clone()));
            }
        }
    }
    plans.into_values().rev().filter(Experience::is_fit_to_share).collect()
}

impl Communities {
    /// The steps of the most trusted member that has a plan for this room. Members whose plans were mostly declined are
    /// skipped.
    pub(super) fn borrow(
        &self,
        signifiers: &Signifiers,
        preferences: impl Fn(&RoomId) -> Preferences,
        room: &Room,
        intent: &Intent,
    ) -> Vec<Step> {
        let joined = if self.sharing.join.is_empty() { BTreeSet::new() } else { self.of(room) };
        let others = room
            .at
            .home
            .layout
            .rooms
            .keys()
            .filter(|&id| !joined.is_empty() && *id != room.id && !signifiers.of(id, intent).is_empty());
        let others = others
            .map(|id| Room::new(id.clone(), &[], None, preferences(id), room.at))
            .filter(|other| !self.of(other).is_disjoint(&joined));
        let at_home: Vec<_> =
            others.take(MOST_PARTS).flat_map(|other| plans(signifiers.of(&other.id, intent).iter(), &other)).collect();
        let abroad =
            self.shared.iter().filter(|(key, shared)| shared.intent == *intent && joined.contains(key[0].as_str()));
        let mut offers: Vec<_> = at_home
            .iter()
            .map(|plan| (OWN_HOME, plan))
            .chain(abroad.map(|(key, plan)| (key[1].as_str(), plan)))
            .collect();
        offers.retain(|(member, _)| self.trust(member) > 0.25);
        offers.sort_by(|a, b| self.trust(b.0).total_cmp(&self.trust(a.0)));
        offers.iter().map(|(member, plan)| plan.bind(room, member)).find(|steps| !steps.is_empty()).unwrap_or_default()
    }

    /// The plans to share, each with its community. Only one plan for each intent and set of conditions is shared.
    pub(super) fn to_share<'w>(&'w self, signifiers: &Signifiers, rooms: &[Room]) -> Vec<(&'w str, Experience)> {
        let Sharing { share_signifiers, share_plans, .. } = self.sharing;
        let mut shared = Vec::new();
        for room in rooms.iter().filter(|_| share_signifiers || share_plans) {
            let mut whole = plans(signifiers.iter().filter(|signifier| signifier.room == room.id), room);
            let mut seen = Vec::new();
            whole.retain(|plan| {
                let situation = (plan.intent.clone(), plan.conditions.clone());
                let is_new = !seen.contains(&situation);
                seen.push(situation);
                is_new
            });
            let singles = whole.iter().flat_map(|plan| {
                plan.steps.iter().map(|step| Experience { steps: vec![step.clone()], ..plan.clone() })
            });
            let chosen: Vec<_> =
                whole.iter().filter(|_| share_plans).cloned().chain(singles.filter(|_| share_signifiers)).collect();
            shared
                .extend(self.of(room).into_iter().flat_map(|name| chosen.iter().map(move |plan| (name, plan.clone()))));
        }
        shared.truncate(MOST_PER_MEMBER);
        shared
    }
}
