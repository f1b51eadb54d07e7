//! Finds the exposed entities that a target stands for, or says what is missing.

use std::collections::BTreeSet;

use crate::base::home::{CLUES, Entity, EntityId, Home, Kind, RoomId};
use crate::base::language::{Bound, Known, Names, OPTION_SLOT, Pack, Role, Selector, Skill, Target, ThingId};

/// How alike two words must sound for one to be a slip for the other, and among how many devices that is tried.
const ALIKE: f64 = 0.6;
const MOST_COMPARED: usize = 100;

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

/// The context that fills in what a target leaves out.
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
        self.names.known(id)
    }

    /// The players that are playing in the satellite's room, or else the only one in the home that is.
    pub fn playing(&self, around: &Surroundings) -> Vec<EntityId> {
        let players = self.names.entities.iter().filter(|known| known.kind == Kind::Player);
        let mut playing: Candidates =
            players.filter_map(|known| Some((known, self.home.get_at(known.place, &known.id)?))).collect();
        playing.retain(|(_, entity)| entity.state.setting.playing == Some(true));
        let is_here = prefer(&mut playing, |(known, _)| known.room == around.here);
        if is_here || (playing.len() == 1 && around.here.is_none()) { ids(&playing) } else { Vec::new() }
    }

    /// Whether the intent is for the entity. A lock can't tell whether its door is open.
    fn suits(&self, entity: &Entity, bound: &Bound) -> bool {
        Selector::picks(&bound.intent.on, entity)
            && bound.word(OPTION_SLOT).is_none_or(|option| self.pack.option(entity, option).is_some())
            && !(entity.kind == Kind::Lock && bound.word("opening").is_some() && bound.intent.does.only_answers())
            && !(bound.intent.does == Skill::Recall && bound.word("bolt").is_some() && entity.kind != Kind::Lock)
            && (entity.state.abilities.goes_to_rooms || entity.id.domain() != "vacuum" || !bound.intent.goes_to_rooms())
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
        let modes = &entity.state.abilities.modes;
        let only_heats = modes.iter().any(|mode| mode == "heat") && !modes.iter().any(|mode| mode.contains("cool"));
        (known.things.contains(thing) && !(about.cools && only_heats))
            || (known.stands_for.contains(thing) && !self.is_guarded(known))
            || bound.intent.also.get(&about.name).is_some_and(|also| Selector::picks(also, entity))
            || known.namesake_of.contains(thing)
            || (!about.vital
                && !about.aspect
                && self.has_word(&known.words, word)
                && Selector::picks(&bound.intent.on, entity)
                && bound.intent.does != Skill::Report)
    }

    /// Every exposed entity that fits the target's words, wherever it is and whatever it can do.
    fn fitting(&self, target: &Target, bound: &Bound) -> Candidates<'a> {
        let fits = |candidate: &(&Known, &Entity)| {
            let known = candidate.0;
            let has_part = |part: &String| {
                self.has_word(&known.words, part)
                    || known.room.as_ref().is_some_and(|room| self.has_word(self.names.room_words(room), part))
            };
            // "The battery of the front door" is a sensor that is named after the door.
            let is_its_sensor = |word: &String| {
                known.kind == Kind::Sensor && target.things.len() > 1 && self.has_word(&known.words, word)
            };
            target.things.iter().all(|thing| self.is_thing(candidate, thing, bound) || is_its_sensor(&thing.1))
                && target.parts.iter().filter(|part| !bound.spelt.contains(*part)).all(has_part)
        };
        let with_entity = |known: &'a Known| Some((known, self.home.get_at(known.place, &known.id)?));
        // In a large home, only those that may fit are looked at closely.
        let part = target.parts.iter().find(|part| !bound.spelt.contains(*part));
        let thing = target
            .things
            .last()
            .filter(|(thing, _)| !bound.intent.also.contains_key(&self.pack.domains.things[*thing].name));
        let likely = match (part, thing) {
            _ if !target.named.is_empty() => target.named.iter().filter_map(|id| self.known(id)).collect(),
            (Some(part), _) => self.names.with(None, part, self.pack),
            (None, Some((thing, word))) => self.names.with(Some(*thing), word, self.pack),
            (None, None) => self.names.entities.iter().collect(),
        };
        likely.into_iter().filter_map(with_entity).filter(fits).collect()
    }

    fn placed(&self, candidates: &mut Candidates<'a>, target: &Target, around: &Surroundings) {
        if let Some(floor) = &target.floor {
            candidates.retain(|(known, _)| self.is_in(known, floor));
        }
        let rooms: Vec<_> =
            target.rooms.iter().chain(around.here.iter().filter(|_| target.has(Role::Here))).cloned().collect();
        if !rooms.is_empty() {
            candidates.retain(|(known, _)| self.is_in(known, &rooms));
        }
    }

    /// What an exception leaves out, among the entities that the intent is for. `None` if it names nothing known.
    pub fn excepted(&self, target: &Target, bound: &Bound, around: &Surroundings) -> Option<Vec<EntityId>> {
        let is_vague =
            (!target.has_device() && !target.has_place()) || (target.has(Role::Here) && around.here.is_none());
        if is_vague || !target.strangers.is_empty() || !target.odd.is_empty() {
            return None;
        }
        let mut found = self.fitting(target, bound);
        self.placed(&mut found, target, around);
        if !prefer(&mut found, |(_, entity)| Selector::picks(&bound.intent.on, entity)) && target.spelt_out.is_some() {
            return self.excepted(&target.loosened(), bound, around);
        }
        prefer(&mut found, |(known, _)| target.things.iter().all(|(thing, _)| known.things.contains(thing)));
        (!found.is_empty() || !target.has_device()).then(|| ids(&found))
    }

    pub fn find(&self, target: &Target, bound: &Bound, around: &Surroundings) -> Found {
        let mut target = target.clone();
        for words in [&mut target.strangers, &mut target.odd, &mut target.parts] {
            words.retain(|word| !bound.spelt.contains(word));
        }
        if !target.strangers.is_empty() || (target.guessed && !target.odd.is_empty()) {
            return Found::Unknown;
        }
        if bound.intent.goes_to_rooms() {
            if !target.has_place() || target.has(Role::Everywhere) {
                return Found::NoneThere;
            }
            target.set_place(&Target::default());
        }
        let mut around = around.clone();
        let is_half_heard =
            target.guessed && target.named.is_empty() && target.things.is_empty() && target.parts.len() == 1;
        let mut certainty = if target.odd.is_empty() && !is_half_heard { Certainty::Named } else { Certainty::Guess };
        let things = &self.pack.domains.things;
        let is_aspect = target.named.is_empty()
            && target.parts.is_empty()
            && !target.has(Role::Everything)
            && target
                .things
                .iter()
                .all(|(thing, _)| things[*thing].aspect || bound.intent.also.contains_key(&things[*thing].name));
        if is_aspect && !target.things.is_empty() && !target.odd.is_empty() {
            // "Whisper mode" is no mode of a thermostat.
            return Found::Unknown;
        }
        let leans = target.has(Role::Pronoun) || around.focus_is_fresh || !target.has_device() || around.here.is_none();
        if is_aspect && leans && !target.has_place() && !target.has(Role::Other) && !around.focus.is_empty() {
            let mut focus = self.fitting(&Target { named: around.focus.clone(), ..target.clone() }, bound);
            if prefer(&mut focus, |(_, entity)| self.suits(entity, bound)) {
                return Found::These(ids(&focus), certainty.min(Certainty::Likely));
            }
            if target.has(Role::Pronoun)
                && !target.has_device()
                && (bound.intent.assume.is_none() || bound.intent.guesses)
            {
                return Found::Unfit(around.focus[0].clone());
            }
            if around.here.is_none() || target.has(Role::Pronoun) {
                around.borrowed = around.focus.iter().filter_map(|id| self.known(id)?.room.clone()).collect();
            }
        }
        if !target.has_device() {
            let assumed = bound.intent.assume.as_deref().and_then(|name| self.pack.domains.thing(name));
            match assumed {
                _ if bound.intent.does == Skill::Report
                    && bound.words.is_empty()
                    && bound.amounts.is_empty()
                    && !target.has_place() =>
                {
                    return Found::Unknown;
                }
                Some(thing) if !bound.intent.guesses || target.has_place() => {
                    target.things.push((thing, String::new()))
                }
                // "Switch to Netflix" is for whatever has that.
                _ if bound.word(OPTION_SLOT).is_some() => {}
                _ if around.whole_home && bound.intent.does == Skill::Report => {
                    target.roles = target.roles.with(Role::Everything)
                }
                _ => return Found::What,
            }
            certainty = certainty.min(if bound.intent.guesses { Certainty::Guess } else { Certainty::Likely });
        }
        let is_good = |found: &Found| matches!(found, Found::These(..) | Found::Where | Found::Which(_));
        let other = |target: Target| {
            Some(self.narrow(&target, bound, &around, certainty.min(Certainty::Likely))).filter(is_good)
        };
        let word_by_word =
            || other(target.spelt_out.as_ref().filter(|inner| inner.has_device()).map(|_| target.loosened())?);
        let is_here =
            |ids: &[EntityId]| ids.iter().all(|id| self.known(id).is_some_and(|known| known.room == around.here));
        match self.narrow(&target, bound, &around, certainty) {
            // "The desk lamp" is the one here, even if one elsewhere is called just that.
            Found::These(ids, sure)
                if !is_here(&ids)
                    && !target.loosened().has_place()
                    && target.spelt_out.as_ref().is_some_and(|inner| !inner.parts.is_empty()) =>
            {
                word_by_word()
                    .filter(|found| matches!(found, Found::These(own, _) if own.len() == 1 && is_here(own)))
                    .unwrap_or(Found::These(ids, sure))
            }
            found if is_good(&found) => found,
            found => {
                // "The Christmas tree lights" are whatever its plug feeds.
                let is_plug = !target.named.is_empty() && target.named.iter().all(|id| id.domain() == "switch");
                let plug = || other(Target { things: Vec::new(), ..target.clone() }).filter(|_| is_plug);
                // A lock's door has the contact in its room, if there is just one.
                let lock = || {
                    let Found::Unfit(id) = &found else { return None };
                    let room =
                        self.known(id).filter(|known| known.kind == Kind::Lock).and_then(|known| known.room.as_ref());
                    let is_contact = |known: &&Known| {
                        room.is_some()
                            && known.room.as_ref() == room
                            && known.kind == Kind::BinarySensor
                            && self.home.get(&known.id).is_some_and(|own| own.has_class("door"))
                    };
                    let contacts: Vec<_> = self.names.entities.iter().filter(is_contact).take(2).collect();
                    let id = if let [contact] = contacts[..]
                        && bound.word("opening").is_some()
                    {
                        &contact.id
                    } else {
                        id
                    };
                    matches!(bound.intent.does, Skill::Report | Skill::Recall)
                        .then(|| Found::These(vec![id.clone()], certainty))
                };
                word_by_word().or_else(plug).or_else(lock).unwrap_or(if target.odd.is_empty() {
                    found
                } else {
                    Found::Unknown
                })
            }
        }
    }

    /// The central thermostat, if it is among the candidates and the room that is meant has none of them.
    fn central(&self, found: &Candidates, target: &Target, around: &Surroundings) -> Option<Found> {
        let central = self.names.central.as_ref().filter(|_| {
            !target.roles.any(&[Role::All, Role::Everything, Role::Everywhere, Role::Other]) && !around.whole_home
        })?;
        let things = &self.pack.domains.things;
        let (known, _) = found.iter().find(|(known, _)| known.id == *central)?;
        let rooms = [&target.rooms, &around.borrowed]
            .into_iter()
            .find(|rooms| !rooms.is_empty())
            .map_or(around.here.as_slice(), Vec::as_slice);
        let is_its_name = !target.has_place()
            && around.borrowed.is_empty()
            && target.things.iter().any(|(thing, word)| things[*thing].central && self.has_word(&known.words, word));
        let is_meant = |(other, _): &&(&Known, &Entity)| {
            other.kind == Kind::Climate
                && self.is_in(other, rooms)
                && (!is_its_name || self.has_word(&other.words, &target.things[0].1))
        };
        let is_cooling = target.things.iter().any(|(thing, _)| things[*thing].cools);
        let is_only = found.iter().filter(|(other, _)| other.kind == Kind::Climate).count() == 1;
        let serves = target.floor.is_none()
            && (is_only || (!is_cooling && (is_its_name || !rooms.is_empty())))
            && !found.iter().any(|other| is_meant(&other));
        // A room that is named may only lack the radiator that the resident has in mind.
        serves.then(|| {
            Found::These(
                vec![central.clone()],
                if is_only || target.rooms.is_empty() { Certainty::Likely } else { Certainty::Guess },
            )
        })
    }

    fn narrow(&self, target: &Target, bound: &Bound, around: &Surroundings, certainty: Certainty) -> Found {
        let things = &self.pack.domains.things;
        let mut found = self.fitting(target, bound);
        if found.is_empty() {
            return Found::Unknown;
        }
        let is_named = !target.named.is_empty();
        if !is_named && target.parts.is_empty() {
            found.retain(|(known, _)| known.things.iter().all(|&thing| !things[thing].by_name));
        }
        // The central thermostat stands in for no radiator that the home has.
        let is_exact = |(known, _): &(&Known, &Entity)| {
            target.things.iter().all(|(thing, word)| {
                known.things.contains(thing) || (things[*thing].guarded && self.has_word(&known.words, word))
            })
        };
        if !target.has_place() && found.iter().any(|own| own.0.kind == Kind::Climate && is_exact(own)) {
            found.retain(|own| is_exact(own) || Some(&own.0.id) != self.names.central.as_ref());
        }
        let measures_here =
            bound.intent.does == Skill::Report && target.things.iter().all(|(thing, _)| things[*thing].aspect);
        let central = self
            .central(&found, target, around)
            .filter(|_| !is_named && !measures_here && bound.intent.on.iter().any(|on| on.domain == "climate"));
        if let Some(Found::These(ids, sure)) = central.filter(|_| {
            target.things.iter().all(|(thing, _)| things[*thing].like != "fan" && !things[*thing].is.is_empty())
                && !target.things.is_empty()
        }) {
            let has_own =
                found.iter().any(|(known, _)| known.kind == Kind::Switch && self.is_in(known, around.here.as_slice()));
            if !has_own {
                return Found::These(ids, sure.min(certainty));
            }
        }
        self.placed(&mut found, target, around);
        let Some(first) = found.first().map(|(known, _)| known.id.clone()) else { return Found::NoneThere };
        found.retain(|(_, entity)| self.suits(entity, bound));
        if target.has(Role::Other) {
            let last: Vec<_> = around.focus.iter().filter_map(|id| self.known(id)).collect();
            found.retain(|(known, _)| !last.is_empty() && !around.focus.contains(&known.id));
            let shared = |known: &Known| {
                last.iter()
                    .map(|last| {
                        100 * usize::from(last.room == known.room)
                            + last.words.iter().filter(|word| known.words.contains(word)).count()
                    })
                    .max()
            };
            let most = found.iter().map(|(known, _)| shared(known)).max().flatten();
            let means_one = target.single || target.things.iter().all(|(_, word)| word.is_empty());
            prefer(&mut found, |(known, _)| if means_one { shared(known) == most } else { shared(known) >= Some(100) });
            return match found.len() {
                0 => Found::NoneThere,
                2.. if means_one => Found::Which(ids(&found)),
                _ => Found::These(ids(&found), certainty.min(Certainty::Likely)),
            };
        }
        // A word that nobody knows may be a slip for one in a candidate's name.
        let spelling = &self.pack.vocabulary.spelling;
        let sound = |word: &str| spelling.sound(word).unwrap_or_else(|| word.into());
        let is_alike = |said: &str, own: &str| {
            said.get(..1) == own.get(..1) && strsim::normalized_damerau_levenshtein(said, own) >= ALIKE
        };
        let has_alike = |known: &Known, odd: &String| {
            known
                .words
                .iter()
                .any(|word| !target.parts.iter().any(|part| **part == **word) && is_alike(&sound(odd), &sound(word)))
        };
        let is_slip = !target.odd.is_empty()
            && found.len() <= MOST_COMPARED
            && prefer(&mut found, |(known, _)| target.odd.iter().all(|odd| has_alike(known, odd)));
        let (is_odd, certainty) =
            if is_slip { (false, Certainty::Likely) } else { (!target.odd.is_empty(), certainty) };
        let is_specific = |(thing, _): &(ThingId, String)| things[*thing].guarded;
        if !is_named && target.parts.is_empty() {
            // Avoid groups: their members would get the command twice, even excepted ones. "Open everything" must not
            // open the garage either.
            prefer(&mut found, |(_, entity)| !entity.is_group());
            if target.things.iter().all(|(_, word)| word.is_empty())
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
            && target.parts.is_empty()
            && target.things.iter().all(|(thing, _)| things[*thing].name == things[*thing].like)
            && bound.intent.does == Skill::Set
        {
            prefer(&mut found, |(known, _)| !self.is_guarded(known) || known.kind == Kind::Lock);
        }
        if target.has(Role::Everything) {
            found.retain(|(known, _)| known.kind != Kind::Scene);
        }
        if found.is_empty() {
            return if is_named || !target.things.iter().all(|(_, word)| word.is_empty()) {
                Found::Unfit(first)
            } else {
                Found::NoneThere
            };
        }

        let is_vital = target.things.iter().any(|(thing, _)| things[*thing].vital);
        let everywhere = target.roles.any(&[Role::All, Role::Everywhere, Role::Everything]);
        let mut has_place = target.has_place() && !(target.has(Role::Here) && around.here.is_none());
        let is_namesake =
            |(known, _): &(&Known, &Entity)| target.things.iter().any(|(thing, _)| known.namesake_of.contains(thing));
        if !has_place && !everywhere && !around.whole_home && !is_vital && !target.has(Role::Here) {
            let named_first = target.single
                && !around.borrowed.is_empty()
                && around.here.is_none()
                && prefer(&mut found, is_namesake);
            if !target.parts.is_empty() || target.single {
                prefer(&mut found, is_exact);
            }
            has_place = !named_first
                && (prefer(&mut found, |(known, _)| self.is_in(known, &around.borrowed))
                    || prefer(&mut found, |(known, _)| self.is_in(known, around.here.as_slice())));
        }
        prefer(&mut found, is_exact);
        prefer(&mut found, |(known, _)| {
            target.parts.iter().all(|part| self.has_word(&known.words, part))
                && !target.parts.is_empty()
                && target.things.is_empty()
        });
        for hint in &target.hints {
            prefer(&mut found, |(known, _)| self.has_word(&known.words, hint));
        }
        if target.single && !everywhere {
            prefer(&mut found, |(known, _)| target.things.iter().any(|(_, word)| self.has_word(&known.words, word)));
            prefer(&mut found, is_namesake);
        }
        if bound.intent.does == Skill::Set
            && !has_place
            && !everywhere
            && !is_named
            && found.iter().all(|(known, _)| known.kind == Kind::Player)
            && bound.word("power") != Some("on")
        {
            // "Pause" means the one that is playing.
            let wanted = bound.word("playback") != Some("play");
            prefer(&mut found, |(_, entity)| entity.is_on() && entity.state.setting.playing == Some(wanted));
        }

        let is_pointed = is_named
            || (found.len() == 1
                && (target.things.iter().any(is_specific)
                    || (target.has_place() && target.has_device() && !target.has(Role::Here))));
        let certainty = match () {
            () if found.iter().any(|(known, entity)| entity.is_group() && self.is_guarded(known)) => {
                certainty.min(Certainty::Likely)
            }
            () if !target.has_device() && found.iter().any(|(known, _)| known.kind != Kind::Player) => Certainty::Guess,
            () if target.has(Role::Everything) && found.iter().any(|(known, _)| known.kind == Kind::Switch) => {
                Certainty::Guess
            }
            () if is_pointed && !target.guessed => certainty,
            () => certainty.min(Certainty::Likely),
        };
        let in_several_rooms = found.iter().any(|(known, _)| known.room != found[0].0.room);
        let means_one = target.single || is_named || is_vital || (target.things.is_empty() && !target.parts.is_empty());
        // "The outside lights" are all of them.
        let is_outdoors = |(known, _): &(&Known, &Entity)| {
            known.room.iter().any(|room| self.has_word(self.names.room_words(room), &CLUES.outdoors[0]))
        };
        let everywhere = everywhere || (!means_one && !target.parts.is_empty() && found.iter().all(is_outdoors));
        let mut rooms = BTreeSet::new();
        let one_each = (target.rooms.len() > 1 || target.floor.is_some())
            && found.iter().all(|(known, _)| rooms.insert(&known.room));
        match () {
            () if found.len() == 1 && (has_place || certainty != Certainty::Guess || !is_odd) => {
                Found::These(ids(&found), certainty)
            }
            () if !has_place && is_odd => Found::Unknown,
            () if everywhere || (around.whole_home && !is_vital) || one_each => Found::These(ids(&found), certainty),
            () if !has_place
                && in_several_rooms
                && !is_vital
                && target.parts.is_empty()
                && (!means_one || found.len() > 3) =>
            {
                Found::Where
            }
            () if means_one || (!has_place && in_several_rooms) => Found::Which(ids(&found)),
            () => Found::These(ids(&found), certainty),
        }
    }
}
