//! The home's own names, indexed for one language. Only what is exposed to Assist is in here.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::lexicon::ThingId;
use super::pack::{Pack, Selector};
use crate::base::home::{Entity, EntityId, Home, Kind, Place, RoomId};

/// Longer names are found by their single words only.
pub const MOST_WORDS: usize = 8;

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
    /// The things that it stands in for.
    pub stands_for: Vec<ThingId>,
}

#[derive(Debug, Default)]
pub struct Names {
    /// In the order of their ids.
    pub entities: Vec<Known>,
    /// The locks, garage doors and gates.
    pub guarded: Vec<EntityId>,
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
}

impl Names {
    /// `chosen` ties a thing, by name, to the entities that the settings give for it.
    pub fn new(home: &Home, pack: &Pack, chosen: &BTreeMap<String, Vec<EntityId>>) -> Self {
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
            let words = names.iter().flatten().flat_map(|word| synonyms.get(word).into_iter().flatten().chain([word]));
            words.map(|word| word.as_str().into()).collect::<BTreeSet<_>>().into_iter().collect()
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
            names.room_words.insert(id.clone(), words_of(&called(&room.name, &room.aliases)));
        }
        for (place, entity) in home.entities().enumerate().filter(|(_, entity)| entity.listing.exposed) {
            let called = called(&entity.state.name, &entity.listing.aliases);
            for key in called.iter().map(|words| words.concat()).collect::<BTreeSet<_>>() {
                names.by_name.entry(key.into()).or_default().push(entity.id.clone());
            }
            let (words, things) = (words_of(&called), things_of(entity, &called, pack, chosen));
            names.entities.push(Known {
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
        let is_guarded = |known: &&Known| known.things.iter().any(|&thing| pack.domains.things[thing].guarded);
        names.guarded = names.entities.iter().filter(is_guarded).map(|known| known.id.clone()).collect();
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
        names
    }

    pub fn named(&self, key: &str) -> Option<&Vec<EntityId>> {
        self.by_name.get(key)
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
