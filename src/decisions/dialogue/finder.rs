//! Finds the exposed entities that a mention stands for, or says what is missing.

use std::collections::BTreeSet;

use crate::base::home::{Entity, EntityId, Home, RoomId};
use crate::base::language::{Bound, Known, Mention, Names, Pack, Role, Selector, Skill, ThingId};

#[derive(Clone, Debug, PartialEq)]
pub enum Found {
    These(Vec<EntityId>, Certainty),
    /// Which room?
    Where,
    /// Which device?
    What,
    Which(Vec<EntityId>),
    /// The home has nothing by that name.
    Unknown,
    /// The home has such devices, but none in that place.
    NoneThere,
    /// The device exists, but the request makes no sense for it.
    Unfit(EntityId),
}

/// How sure it is that the entities found are the ones that the resident meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// Ask before acting.
    Guess,
    /// Sure enough to switch a lamp, but not to unlock a door without asking.
    Likely,
    Named,
}

/// The context that fills in what a mention leaves out.
#[derive(Clone, Debug, Default)]
pub struct Surroundings {
    /// The satellite's room.
    pub here: Option<RoomId>,
    /// A place said elsewhere in the sentence.
    pub borrowed: Vec<RoomId>,
    /// That place was only talked about, and may not be meant.
    pub is_inferred: bool,
    /// What "it" and "them" are.
    pub focus: Vec<EntityId>,
    /// Whether the focus comes from this very sentence.
    pub focus_is_fresh: bool,
    /// Look in the whole home when no place is said.
    pub whole_home: bool,
}

pub struct Finder<'a> {
    pub home: &'a Home,
    pub names: &'a Names,
    pub pack: &'a Pack,
}

type Candidates<'a> = Vec<(&'a Known, &'a Entity)>;

/// Keeps only the candidates that pass, unless none does. Returns whether any did.
fn prefer<'a>(candidates: &mut Candidates<'a>, passes: impl Fn(&(&'a Known, &'a Entity)) -> bool) -> bool {
    let any = candidates.iter().any(&passes);
    candidates.retain(|candidate| !any || passes(candidate));
    any
}

fn ids(candidates: &Candidates) -> Vec<EntityId> {
    candidates.iter().map(|(known, _)| known.id.clone()).collect()
}

impl<'a> Finder<'a> {
    pub fn known(&self, id: &EntityId) -> Option<&'a Known> {
        let entities = &self.names.entities;
        entities.binary_search_by(|known| known.id.cmp(id)).ok().map(|index| &entities[index])
    }

    fn is_guarded(&self, known: &Known) -> bool {
        self.names.guarded.contains(&known.id)
    }

    fn has_word(&self, words: &[Box<str>], said: &str) -> bool {
        let spelling = &self.pack.vocabulary.spelling;
        words.iter().any(|word| {
            spelling.stems(said).any(|stem| stem == &**word) || spelling.stems(word).any(|stem| stem == said)
        })
    }

    /// Whether the entity is in one of the rooms. One that has no room is matched by its name.
    fn is_in(&self, known: &Known, rooms: &[RoomId]) -> bool {
        match &known.room {
            Some(room) => rooms.contains(room),
            None => rooms.iter().filter_map(|room| self.home.layout.rooms.get(room)).any(|room| {
                self.pack.vocabulary.spelling.name(&room.name).iter().all(|word| self.has_word(&known.words, word))
            }),
        }
    }

    fn is_thing(&self, (known, entity): &(&Known, &Entity), (thing, word): &(ThingId, String), bound: &Bound) -> bool {
        let about = &self.pack.domains.things[*thing];
        known.things.contains(thing)
            || (known.stands_for.contains(thing) && !self.is_guarded(known))
            || bound.intent.also.get(&about.name).is_some_and(|also| Selector::picks(also, entity))
            || (!about.vital
                && !about.aspect
                && self.has_word(&known.words, word)
                && Selector::picks(&bound.intent.on, entity)
                && bound.intent.does != Skill::Report)
    }

    /// Every exposed entity that fits the mention's words, wherever it is and whatever it can do.
    fn fitting(&self, mention: &Mention, bound: &Bound) -> Candidates<'a> {
        let fits = |candidate: &(&Known, &Entity)| {
            let known = candidate.0;
            let has_part = |part: &String| {
                self.has_word(&known.words, part)
                    || known.room.as_ref().is_some_and(|room| self.has_word(self.names.room_words(room), part))
            };
            mention.things.iter().all(|thing| self.is_thing(candidate, thing, bound))
                && mention.parts.iter().filter(|part| !bound.spelt.contains(*part)).all(has_part)
        };
        let with_entity = |known: &'a Known| Some((known, self.home.get_at(known.place, &known.id)?));
        // In a large home, only those that may fit are looked at closely.
        let part = mention.parts.iter().find(|part| !bound.spelt.contains(*part));
        let thing = mention
            .things
            .last()
            .filter(|(thing, _)| !bound.intent.also.contains_key(&self.pack.domains.things[*thing].name));
        let likely = match (part, thing) {
            _ if !mention.named.is_empty() => mention.named.iter().filter_map(|id| self.known(id)).collect(),
            (Some(part), _) => self.names.with(None, part, self.pack),
            (None, Some((thing, word))) => self.names.with(Some(*thing), word, self.pack),
            (None, None) => self.names.entities.iter().collect(),
        };
        likely.into_iter().filter_map(with_entity).filter(fits).collect()
    }

    fn placed(&self, candidates: &mut Candidates<'a>, mention: &Mention, around: &Surroundings) {
        if let Some(floor) = &mention.floor {
            candidates.retain(|(known, _)| self.is_in(known, floor));
        }
        let rooms: Vec<_> =
            mention.rooms.iter().chain(around.here.iter().filter(|_| mention.has(Role::Here))).cloned().collect();
        if !rooms.is_empty() {
            candidates.retain(|(known, _)| self.is_in(known, &rooms));
        }
    }

    /// What an exception leaves out, among the entities that the intent is for. `None` if it names nothing known.
    pub fn excepted(&self, mention: &Mention, bound: &Bound, around: &Surroundings) -> Option<Vec<EntityId>> {
        let is_vague =
            (!mention.has_device() && !mention.has_place()) || (mention.has(Role::Here) && around.here.is_none());
        if is_vague || !mention.unknown_entities.is_empty() || !mention.odd.is_empty() {
            return None;
        }
        let mut found = self.fitting(mention, bound);
        self.placed(&mut found, mention, around);
        if !prefer(&mut found, |(_, entity)| Selector::picks(&bound.intent.on, entity)) && mention.spelt_out.is_some() {
            return self.excepted(&mention.loosened(), bound, around);
        }
        prefer(&mut found, |(known, _)| mention.things.iter().all(|(thing, _)| known.things.contains(thing)));
        (!found.is_empty() || !mention.has_device()).then(|| ids(&found))
    }

    pub fn find(&self, mention: &Mention, bound: &Bound, around: &Surroundings) -> Found {
        let mut mention = mention.clone();
        for words in [&mut mention.unknown_entities, &mut mention.odd, &mut mention.parts] {
            words.retain(|word| !bound.spelt.contains(word));
        }
        if !mention.unknown_entities.is_empty() {
            return Found::Unknown;
        }
        let mut around = around.clone();
        let mut certainty = if mention.odd.is_empty() { Certainty::Named } else { Certainty::Guess };
        let things = &self.pack.domains.things;
        let is_aspect = mention.named.is_empty()
            && mention.parts.is_empty()
            && !mention.has(Role::Everything)
            && mention
                .things
                .iter()
                .all(|(thing, _)| things[*thing].aspect || bound.intent.also.contains_key(&things[*thing].name));
        if is_aspect && !mention.things.is_empty() && !mention.odd.is_empty() {
            // "Whisper mode" is no mode of a thermostat.
            return Found::Unknown;
        }
        let leans =
            mention.has(Role::Pronoun) || around.focus_is_fresh || !mention.has_device() || around.here.is_none();
        if is_aspect && leans && !mention.has_place() && !around.focus.is_empty() {
            let mut focus = self.fitting(&Mention { named: around.focus.clone(), ..mention.clone() }, bound);
            if prefer(&mut focus, |(_, entity)| Selector::picks(&bound.intent.on, entity)) {
                return Found::These(ids(&focus), certainty.min(Certainty::Likely));
            }
            if mention.has(Role::Pronoun)
                && !mention.has_device()
                && (bound.intent.assume.is_none() || bound.intent.guesses)
            {
                return Found::Unfit(around.focus[0].clone());
            }
            if around.here.is_none() || mention.has(Role::Pronoun) {
                around.borrowed = around.focus.iter().filter_map(|id| self.known(id)?.room.clone()).collect();
            }
        }
        if !mention.has_device() {
            let namesake = Mention { named: mention.namesakes.clone(), ..Mention::default() };
            if let Some(found @ Found::These(..)) = Some(&namesake)
                .filter(|namesake| namesake.has_device())
                .map(|namesake| self.narrow(namesake, bound, &around, certainty))
            {
                return found;
            }
            let as_thing = mention.or_thing.map(|thing| Mention {
                things: vec![(thing, mention.text.clone())],
                single: true,
                guessed: mention.guessed,
                ..Mention::default()
            });
            if let Some(found @ (Found::These(..) | Found::Which(_))) =
                as_thing.map(|thing| self.narrow(&thing, bound, &around, certainty))
            {
                return found;
            }
            let assumed = bound.intent.assume.as_deref().and_then(|name| self.pack.domains.thing(name));
            match assumed {
                Some(thing) if !bound.intent.guesses || mention.has_place() => {
                    mention.things.push((thing, String::new()))
                }
                _ if around.whole_home && bound.intent.does == Skill::Report => {
                    mention.roles = mention.roles.with(Role::Everything)
                }
                _ => return Found::What,
            }
            certainty = certainty.min(if bound.intent.guesses { Certainty::Guess } else { Certainty::Likely });
        }
        let found = self.narrow(&mention, bound, &around, certainty);
        let other_reading = match &found {
            Found::These(..) | Found::Where | Found::Which(_) => None,
            _ if mention.spelt_out.as_ref().is_some_and(|inner| inner.has_device()) => Some(mention.loosened()),
            _ if !mention.namesakes.is_empty() && mention.rooms.is_empty() => {
                Some(Mention { named: mention.namesakes.clone(), things: Vec::new(), ..mention.clone() })
            }
            _ => None,
        };
        match other_reading.map(|other| self.narrow(&other, bound, &around, certainty.min(Certainty::Likely))) {
            Some(other @ (Found::These(..) | Found::Where | Found::Which(_))) => other,
            _ if mention.odd.is_empty() || matches!(found, Found::These(..)) => found,
            _ => Found::Unknown,
        }
    }

    fn narrow(&self, mention: &Mention, bound: &Bound, around: &Surroundings, certainty: Certainty) -> Found {
        let things = &self.pack.domains.things;
        let mut found = self.fitting(mention, bound);
        if found.is_empty() {
            return Found::Unknown;
        }
        self.placed(&mut found, mention, around);
        let Some(first) = found.first().map(|(known, _)| known.id.clone()) else { return Found::NoneThere };
        found.retain(|(_, entity)| Selector::picks(&bound.intent.on, entity));
        let is_specific = |(thing, _): &(ThingId, String)| things[*thing].guarded;
        let is_named = !mention.named.is_empty();
        if !is_named && mention.parts.is_empty() {
            // Avoid groups: their members would get the command twice, even excepted ones. "Open everything" must not
            // open the garage either.
            prefer(&mut found, |(_, entity)| !entity.is_group());
            if mention.things.iter().all(|(_, word)| word.is_empty())
                && bound
                    .intent
                    .assume
                    .as_ref()
                    .and_then(|name| self.pack.domains.thing(name))
                    .is_none_or(|thing| !things[thing].guarded)
            {
                found.retain(|(known, _)| !self.is_guarded(known) || bound.intent.does == Skill::Report);
            }
        }
        if !is_named
            && mention.parts.is_empty()
            && mention.things.iter().all(|(thing, _)| things[*thing].name == things[*thing].like)
            && bound.intent.does == Skill::Set
        {
            prefer(&mut found, |(known, _)| !self.is_guarded(known) || known.kind == crate::base::home::Kind::Lock);
        }
        if mention.has(Role::Everything) {
            found.retain(|(known, _)| known.kind != crate::base::home::Kind::Scene);
        }
        if found.is_empty() {
            return if is_named || !mention.things.iter().all(|(_, word)| word.is_empty()) {
                Found::Unfit(first)
            } else {
                Found::NoneThere
            };
        }

        let is_vital = mention.things.iter().any(|(thing, _)| things[*thing].vital);
        let everywhere = mention.roles.any(&[Role::All, Role::Everywhere, Role::Everything]);
        let mut has_place = mention.has_place() && !(mention.has(Role::Here) && around.here.is_none());
        let is_exact =
            |(known, _): &(&Known, &Entity)| mention.things.iter().all(|(thing, _)| known.things.contains(thing));
        let is_namesake = |(known, _): &(&Known, &Entity)| mention.namesakes.contains(&known.id);
        if !has_place && !everywhere && !around.whole_home && !is_vital && !mention.has(Role::Here) {
            let named_first = mention.single
                && !around.borrowed.is_empty()
                && around.here.is_none()
                && prefer(&mut found, is_namesake);
            if !mention.parts.is_empty() || mention.single {
                prefer(&mut found, is_exact);
            }
            has_place = !named_first
                && (prefer(&mut found, |(known, _)| self.is_in(known, &around.borrowed))
                    || prefer(&mut found, |(known, _)| self.is_in(known, around.here.as_slice())));
        }
        prefer(&mut found, is_exact);
        prefer(&mut found, |(known, _)| {
            mention.parts.iter().all(|part| self.has_word(&known.words, part))
                && !mention.parts.is_empty()
                && mention.things.is_empty()
        });
        for hint in &mention.hints {
            prefer(&mut found, |(known, _)| self.has_word(&known.words, hint));
        }
        if mention.single && !everywhere {
            prefer(&mut found, is_namesake);
        }
        if bound.intent.does == Skill::Set
            && !has_place
            && !everywhere
            && !is_named
            && found.iter().all(|(known, _)| known.kind == crate::base::home::Kind::Player)
            && bound.word("power") != Some("on")
        {
            // "Pause" means the one that is playing.
            let wanted = bound.word("playback") != Some("play");
            prefer(&mut found, |(_, entity)| entity.is_on() && entity.state.setting.playing == Some(wanted));
        }

        let is_pointed = is_named
            || (found.len() == 1
                && (mention.things.iter().any(is_specific)
                    || (mention.has_place() && mention.has_device() && !mention.has(Role::Here))));
        let certainty = match () {
            () if mention.has(Role::Everything)
                && found.iter().any(|(known, _)| known.kind == crate::base::home::Kind::Switch) =>
            {
                Certainty::Guess
            }
            () if is_pointed && !mention.guessed => certainty,
            () => certainty.min(Certainty::Likely),
        };
        let in_several_rooms = found.iter().any(|(known, _)| known.room != found[0].0.room);
        let means_one =
            mention.single || is_named || is_vital || (mention.things.is_empty() && !mention.parts.is_empty());
        let mut rooms = BTreeSet::new();
        let one_each = (mention.rooms.len() > 1 || mention.floor.is_some())
            && found.iter().all(|(known, _)| rooms.insert(&known.room));
        match () {
            () if found.len() == 1 && (has_place || certainty != Certainty::Guess || mention.odd.is_empty()) => {
                Found::These(ids(&found), certainty)
            }
            () if !has_place && !mention.odd.is_empty() => Found::Unknown,
            () if everywhere || (around.whole_home && !is_vital) || one_each => Found::These(ids(&found), certainty),
            () if !has_place
                && in_several_rooms
                && !is_vital
                && mention.parts.is_empty()
                && (!means_one || found.len() > 3) =>
            {
                Found::Where
            }
            () if means_one || (!has_place && in_several_rooms) => Found::Which(ids(&found)),
            () => Found::These(ids(&found), certainty),
        }
    }
}
