//! The home's own names, indexed for one language. Only what is exposed to Assist is in here.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::lexicon::{Sense, ThingId};
use super::pack::{OPTION_SLOT, Pack, Selector, Thing};
use crate::base::home::{CLUES, Entity, EntityId, Home, Kind, Place, RoomId, Selection, Setting, hints};

/// Longer names are found by their single words only.
pub const MOST_WORDS: usize = 8;

/// A synonym of more letters than this stands for a whole name too, and not only for one of its words.
const WHOLE_NAME: usize = 7;

/// An exposed entity, with what it can be called.
#[derive(Debug)]
pub struct Known {
    pub id: EntityId,
    /// Its place in the home, for as long as that keeps its shape.
    pub place: usize,
    pub kind: Kind,
    pub room: Option<RoomId>,
    /// The words of its name and aliases, and their synonyms.
    pub words: Vec<Box<str>>,
    pub things: Vec<ThingId>,
    /// The things for which its whole name is a word.
    pub namesake_of: Vec<ThingId>,
    /// The thing that it is above all.
    pub sort: Option<ThingId>,
    /// The things that it stands in for.
    pub stands_for: Vec<ThingId>,
}

#[derive(Debug, Default)]
pub struct Names {
    /// In the order of their ids.
    pub entities: Vec<Known>,
    /// The locks, garage doors and gates, and the groups that may hold one.
    pub guarded: Vec<EntityId>,
    /// The thermostat that serves the rooms that have none.
    pub central: Option<EntityId>,
    /// The devices' presets, sources and options.
    options: HashMap<Box<str>, Sense>,
    /// Keys are a name's words run together, so that "play room" and "playroom" meet.
    by_name: HashMap<Box<str>, Vec<EntityId>>,
    places: HashMap<Box<str>, (Vec<RoomId>, bool)>,
    room_words: HashMap<RoomId, Vec<Box<str>>>,
    /// Every word of every name, sorted, so that those with one first letter lie together.
    /// Each has the entities with that word in their own name or their room's.
    words: BTreeMap<Box<str>, Vec<usize>>,
    /// For each thing, the entities that are one or stand in for one.
    sorts: Vec<Vec<usize>>,
    /// The keys of places, and the single words for things: what else a typo may stand for.
    others: BTreeSet<Box<str>>,
    /// The words of names and the keys of places, by their sound. `None` where several sound alike.
    by_sound: HashMap<Box<str>, Option<Box<str>>>,
}

impl Names {
    /// `chosen` ties a thing, by name, to the entities that the settings give for it.
    pub fn new(home: &Home, pack: &Pack, chosen: &BTreeMap<String, Vec<EntityId>>) -> Self {
        Self::with_aliases(home, pack, chosen, &[])
    }

    /// `more` are aliases beside those that Home Assistant has.
    pub fn with_aliases(
        home: &Home,
        pack: &Pack,
        chosen: &BTreeMap<String, Vec<EntityId>>,
        more: &[(&EntityId, &String)],
    ) -> Self {
        let spelling = &pack.vocabulary.spelling;
        let called = |name: &String, aliases: &[String]| -> Vec<Vec<String>> {
            [name]
                .into_iter()
                .chain(aliases)
                .map(|name| spelling.name(name))
                .filter(|words| !words.is_empty())
                .collect()
        };
        let mut synonyms: HashMap<String, Vec<String>> = HashMap::new();
        for row in &pack.vocabulary.synonyms {
            row.iter().for_each(|name| {
                synonyms.entry(name.concat()).or_default().extend(row.iter().map(|other| other.concat()))
            });
        }
        let words_of = |names: &[Vec<String>]| -> Vec<Box<str>> {
            // "Esstischlampe" has the words "Esstisch" and "Lampe" too, and "Teichpumpe" is a "Pumpe".
            let halves = |word| {
                let of_things =
                    spelling.halves(word).filter(|(head, tail)| head.len() > 2 && pack.thing_words.contains_key(*tail));
                let known: Vec<_> = of_things.flat_map(<[_; 2]>::from).collect();
                let tails = spelling.halves(word).filter(|(head, tail)| {
                    head.len() > 3 && tail.len() > 4 && pack.vocabulary.lexicon.get(tail).is_none()
                });
                if known.is_empty() { tails.map(|(_, tail)| tail).collect() } else { known }
            };
            let with_synonyms = |word| synonyms.get(word).into_iter().flatten().map(String::as_str).chain([word]);
            // A "Handtuchtrockner" is a "Trockner", but no other sort of one.
            let of_half = |half| {
                with_synonyms(half).filter(move |other| other.strip_suffix(half).is_none_or(|head| head.len() < 4))
            };
            let words = names
                .iter()
                .flatten()
                .flat_map(|word| halves(word).into_iter().flat_map(of_half).chain(with_synonyms(word)));
            words.map(Box::from).collect::<BTreeSet<_>>().into_iter().collect()
        };

        let mut names = Self::default();
        let layout = &home.layout;
        let on = |floor| {
            layout.rooms.iter().filter(move |(_, room)| room.floor.as_ref() == Some(floor)).map(|(id, _)| id.clone())
        };
        let floors = layout.floors.iter().map(|(id, floor)| (floor, on(id).collect(), true));
        let places: Vec<(&Place, Vec<RoomId>, bool)> =
            layout.rooms.iter().map(|(id, room)| (room, vec![id.clone()], false)).chain(floors).collect();
        // A place's own names come first; a synonym only takes a name that is free.
        for by_synonym in [false, true] {
            for (place, rooms, is_floor) in &places {
                for key in called(&place.name, &place.aliases).iter().map(|words| words.concat()) {
                    let keys = if by_synonym { synonyms.get(&key).cloned().unwrap_or_default() } else { vec![key] };
                    for key in keys {
                        names.places.entry(key.into()).or_insert_with(|| (rooms.clone(), *is_floor));
                    }
                }
            }
        }
        for (id, room) in &layout.rooms {
            let mut called = called(&room.name, &room.aliases);
            called.extend(hints(&[&room.name], &CLUES.outdoors).then(|| CLUES.outdoors[..1].into()));
            names.room_words.insert(id.clone(), words_of(&called));
        }
        for (place, entity) in home.entities().enumerate().filter(|(_, entity)| entity.listing.exposed) {
            let mut called = called(&entity.state.name, &entity.listing.aliases);
            called.extend(more.iter().filter(|(id, _)| **id == entity.id).map(|(_, alias)| spelling.name(alias)));
            for key in called.iter().map(|words| words.concat()).collect::<BTreeSet<_>>() {
                names.by_name.entry(key.into()).or_default().push(entity.id.clone());
            }
            let (words, things) = (words_of(&called), things_of(entity, &called, pack, chosen));
            for option in entity.state.abilities.options().map(|option| spelling.name(option)) {
                let sense = Sense { slot: OPTION_SLOT.into(), value: option.concat().into() };
                // "BBC iPlayer" is also "iPlayer".
                for word in option.iter().filter(|word| word.len() > 4 && pack.vocabulary.lexicon.get(word).is_none()) {
                    names.options.entry(word.as_str().into()).or_insert_with(|| sense.clone());
                }
                if sense.value.contains(char::is_alphabetic) {
                    names.options.insert((*sense.value).into(), sense);
                }
            }
            let all = &pack.domains.things;
            let sorts = things.iter().copied().filter(|&thing| {
                !all[thing].aspect
                    && !all[thing].by_name
                    && all[thing].like == entity.id.domain()
                    && Selector::picks(&all[thing].is, entity)
            });
            names.entities.push(Known {
                namesake_of: called
                    .iter()
                    .filter_map(|words| pack.thing_words.get(&words.concat()))
                    .flatten()
                    .copied()
                    .collect(),
                sort: sorts
                    .min_by_key(|&thing| {
                        (all[thing].mode.is_some(), !all[thing].named.is_empty() && all[thing].name != all[thing].like)
                    })
                    .filter(|_| entity.kind != Kind::Switch),
                id: entity.id.clone(),
                place,
                kind: entity.kind,
                room: entity.listing.room.clone(),
                words,
                things,
                stands_for: (0..)
                    .zip(&pack.domains.things)
                    .filter(|(_, thing)| Selector::picks(&thing.or, entity))
                    .map(|(id, _)| id)
                    .collect(),
            });
        }
        (names.guarded, names.central) = (names.find_guarded(home, pack), names.find_central(home, pack));
        let mut words: BTreeMap<_, Vec<_>> =
            names.room_words.values().flatten().map(|word| (word.clone(), Vec::new())).collect();
        names.sorts = vec![Vec::new(); pack.domains.things.len()];
        for (index, known) in names.entities.iter().enumerate() {
            known.things.iter().chain(&known.stands_for).for_each(|&thing| names.sorts[thing].push(index));
            for word in known.words.iter().chain(known.room.iter().flat_map(|room| names.room_words(room))) {
                words.entry(word.clone()).or_default().push(index);
            }
        }
        names.words = words;
        let things =
            pack.vocabulary.lexicon.iter().filter(|(phrase, entry)| entry.thing.is_some() && !phrase.contains(' '));
        names.others = things.map(|(phrase, _)| phrase.into()).chain(names.places.keys().cloned()).collect();
        for word in names
            .words
            .keys()
            .chain(names.places.keys())
            .filter(|word| word.len() > 3 && word.bytes().all(|letter| letter.is_ascii_alphabetic()))
        {
            let own = names
                .by_sound
                .entry(spelling.sound(word).unwrap_or_default().into())
                .or_insert_with(|| Some(word.clone()));
            *own = own.take().filter(|own| own == word);
        }
        for (key, entities) in names
            .by_name
            .iter()
            .filter_map(|(key, entities)| {
                Some((
                    synonyms.get(&**key).filter(|_| !pack.thing_words.contains_key(&**key))?.clone(),
                    entities.clone(),
                ))
            })
            .collect::<BTreeMap<_, _>>()
        {
            key.into_iter()
                .filter(|key| key.len() > WHOLE_NAME)
                .for_each(|key| _ = names.by_name.entry(key.into()).or_insert_with(|| entities.clone()));
        }
        names
    }

    /// A group that hides its members, or has one that isn't exposed, may hold anything.
    fn find_guarded(&self, home: &Home, pack: &Pack) -> Vec<EntityId> {
        let is_guarded = |things: &[ThingId]| things.iter().any(|&thing| pack.domains.things[thing].guarded);
        let holds_one = |group: &Entity| {
            let members = home.select(&Selection { entities: vec![group.id.clone()], ..Selection::default() });
            let things = |member: &Entity| {
                things_of(member, &[pack.vocabulary.spelling.name(&member.state.name)], pack, &BTreeMap::new())
            };
            (group.kind == Kind::Cover && group.state.members.is_empty())
                || members.iter().filter_map(|id| home.get(id)).any(|member| is_guarded(&things(member)))
        };
        let lets_in = |known: &&Known| {
            is_guarded(&known.things)
                || home.get(&known.id).is_some_and(|entity| entity.is_group() && holds_one(entity))
        };
        self.entities.iter().filter(lets_in).map(|known| known.id.clone()).collect()
    }

    /// The only one that heats, or the only one that is called a thermostat. If that is named after its room, the
    /// others must be of a narrower sort, such as radiators.
    fn find_central(&self, home: &Home, pack: &Pack) -> Option<EntityId> {
        let things = &pack.domains.things;
        let heats = |known: &&Known| {
            known.kind == Kind::Climate
                && home
                    .get(&known.id)
                    .is_some_and(|entity| entity.state.abilities.modes.iter().any(|mode| mode.starts_with("heat")))
        };
        let is_called = |known: &Known, holds: fn(&Thing) -> bool| {
            known
                .words
                .iter()
                .filter_map(|word| pack.thing_words.get(&**word))
                .flatten()
                .any(|&thing| holds(&things[thing]))
        };
        let (called_so, others): (Vec<_>, Vec<_>) =
            self.entities.iter().filter(heats).partition(|known| is_called(known, |thing| thing.central));
        let has_room_name = |known: &Known| {
            known.room.iter().flat_map(|room| self.room_words(room)).any(|word| known.words.contains(word))
        };
        let is_narrower = |other: &&Known| {
            is_called(other, |thing| !thing.named.is_empty() && (thing.is.is_empty() || thing.mode.is_none()))
        };
        match (&called_so[..], &others[..]) {
            ([only], []) | ([], [only]) => Some(only.id.clone()),
            ([only], _) if !has_room_name(only) || others.iter().all(is_narrower) => Some(only.id.clone()),
            _ => None,
        }
    }

    /// Whether the setting would unlock or open a way into the home. A scene would if it has one among its members.
    pub fn lets_in(&self, entity: &Entity, setting: &Setting) -> bool {
        let opens = setting.locked == Some(false)
            || setting.open == Some(true)
            || setting.on == Some(true)
            || setting.position > Some(0);
        let is_way_in = |id: &EntityId| id.domain() == "lock" || self.guarded.contains(id);
        opens && (is_way_in(&entity.id) || (entity.kind == Kind::Scene && entity.state.members.iter().any(is_way_in)))
    }

    pub fn known(&self, id: &EntityId) -> Option<&Known> {
        self.entities.binary_search_by(|known| known.id.cmp(id)).ok().map(|index| &self.entities[index])
    }

    pub fn named(&self, key: &str) -> &[EntityId] {
        self.by_name.get(key).map_or(&[], Vec::as_slice)
    }

    pub fn option(&self, key: &str) -> Option<&Sense> {
        self.options.get(key)
    }

    /// Its rooms, and whether it is a floor.
    pub fn place(&self, key: &str) -> Option<&(Vec<RoomId>, bool)> {
        self.places.get(key)
    }

    /// The only place whose name starts so.
    pub fn place_starting(&self, start: &str) -> Option<&str> {
        let mut found: Vec<_> = self.places.iter().filter(|(key, _)| key.starts_with(start)).collect();
        found.sort();
        let (key, place) = found.first()?;
        found.iter().all(|other| other.1 == *place).then_some(key)
    }

    pub fn has_word(&self, word: &str) -> bool {
        self.words.contains_key(word)
    }

    /// Whether a name has the word with an ending.
    pub fn has_stem(&self, word: &str, pack: &Pack) -> bool {
        word.len() > 2
            && pack.vocabulary.spelling.endings.iter().any(|ending| self.has_word(&format!("{word}{ending}")))
    }

    /// The entities that are the thing, or have the word, with or without an ending, in their name or their room's.
    pub fn with(&self, thing: Option<ThingId>, word: &str, pack: &Pack) -> Vec<&Known> {
        let spelling = &pack.vocabulary.spelling;
        let forms = spelling
            .stems(word)
            .map(String::from)
            .chain(spelling.endings.iter().map(|ending| format!("{word}{ending}")));
        let lists =
            forms.filter_map(|form| self.words.get(form.as_str())).chain(thing.and_then(|thing| self.sorts.get(thing)));
        let mut found: Vec<_> = lists.flatten().copied().collect();
        found.sort();
        found.dedup();
        found.into_iter().map(|index| &self.entities[index]).collect()
    }

    pub fn room_words(&self, room: &RoomId) -> &[Box<str>] {
        self.room_words.get(room).map_or(&[], Vec::as_slice)
    }

    pub fn sounding_like(&self, word: &str, pack: &Pack) -> Option<&str> {
        self.by_sound.get(&*pack.vocabulary.spelling.sound(word).filter(|_| word.len() > 3)?)?.as_deref()
    }

    /// The one word of a name that `typo` is a slip or two from.
    pub fn resembling(&self, typo: &str) -> Option<&str> {
        let (first, length) = (&typo[..typo.chars().next()?.len_utf8()], typo.chars().count());
        let allowed = match length {
            ..3 => return None,
            3..8 => 1,
            _ => 2,
        };
        let from = (std::ops::Bound::Included(first), std::ops::Bound::Unbounded);
        let alike = |word: &&str| word.starts_with(first);
        let words = self.words.range::<str, _>(from).map(|(word, _)| &**word).take_while(alike);
        let mut near: Vec<_> = (words.chain(self.others.range::<str, _>(from).map(|word| &**word).take_while(alike)))
            .filter(|word| {
                word.len() >= 4
                    && word.len().abs_diff(typo.len()) <= allowed
                    && !word.contains(|c: char| c.is_ascii_digit())
            })
            // With another letter in it, a short word is another word: "life" is not "lite".
            .filter(|word| {
                word.len() > 4 || word.len() != typo.len() || typo.chars().all(|letter| word.contains(letter))
            })
            .map(|word| (strsim::osa_distance(word, typo), word))
            .filter(|(distance, _)| *distance <= allowed)
            .collect();
        near.sort_unstable();
        let (best, word) = *near.first()?;
        // "light" and "lights" are no tie.
        near.iter().all(|&(distance, other)| distance > best || other.starts_with(word)).then_some(word)
    }
}

fn things_of(
    entity: &Entity,
    names: &[Vec<String>],
    pack: &Pack,
    chosen: &BTreeMap<String, Vec<EntityId>>,
) -> Vec<ThingId> {
    let spelling = &pack.vocabulary.spelling;
    // A health sensor often says what it measures only in its id.
    let by_id = (entity.kind == Kind::Sensor).then(|| spelling.texts(entity.id.object()));
    let mut in_name: BTreeSet<ThingId> = BTreeSet::new();
    for words in names.iter().chain(&by_id) {
        let runs = (1..=3).flat_map(|length| words.windows(length).map(<[String]>::concat));
        let tails = words
            .iter()
            .filter(|_| !spelling.links.is_empty())
            .flat_map(|word| (3..word.len().saturating_sub(3)).filter_map(|at| word.get(at..).map(String::from)));
        in_name.extend(runs.chain(tails).filter_map(|key| pack.thing_words.get(&key)).flatten());
    }
    let things = pack.domains.things.iter().enumerate().filter(|(id, thing)| match chosen.get(&thing.name) {
        Some(chosen) => chosen.contains(&entity.id),
        None => Selector::picks(&thing.is, entity) || (in_name.contains(id) && Selector::picks(&thing.named, entity)),
    });
    things.map(|(id, _)| id).collect()
}
