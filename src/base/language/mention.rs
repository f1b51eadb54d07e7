//! How a resident referred to some devices, before it is checked against the home.

use super::lexicon::{Role, Roles, ThingId};
use super::token::{Token, text_of};
use crate::base::home::{EntityId, RoomId};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mention {
    pub text: String,
    /// The entities whose whole name was said.
    pub named: Vec<EntityId>,
    /// That name read word by word, for when those entities don't fit the request.
    pub spelt_out: Option<Box<Mention>>,
    /// The entities whose name happens to be the word for a thing or a room.
    pub namesakes: Vec<EntityId>,
    /// Each with the word that was said.
    pub things: Vec<(ThingId, String)>,
    /// The thing that a room's name stands for, if no other is named.
    pub or_thing: Option<ThingId>,
    /// One device was meant, not all that fit.
    pub single: bool,
    /// Words that must be in the name of the device or its room.
    pub parts: Vec<String>,
    /// Harmless words, which narrow the choice if a name has them.
    pub hints: Vec<String>,
    pub rooms: Vec<RoomId>,
    pub floor: Option<Vec<RoomId>>,
    /// The place came with a preposition, and so may hold for what was said before it.
    pub placed_after: bool,
    pub roles: Roles,
    /// Words for a place or a device that the home doesn't have.
    pub unknown_entities: Vec<String>,
    /// Unknown words that only describe a known thing.
    pub odd: Vec<String>,
    /// A word was read as one that it only resembles.
    pub guessed: bool,
}

const SCOPES: [Role; 6] = [Role::Here, Role::Everywhere, Role::All, Role::Any, Role::Everything, Role::Pronoun];

impl Mention {
    /// Reads one noun phrase. Unknown words that are no part of it go to `loose`.
    pub fn read(tokens: &[Token], sentence: &str, loose: &mut Vec<String>) -> Self {
        let mut mention = Self::default();
        let mut after_preposition = Vec::new();
        let has_noun = tokens.iter().any(Token::is_noun);
        // In "… und den Whirlpool", "den" is no pronoun.
        let is_list_item = matches!(tokens, [first, second, ..] if first.has(Role::Article) && second.is_unknown());
        let mut used = Vec::new();
        for (at, token) in tokens.iter().enumerate() {
            let before =
                tokens[..at].iter().rfind(|token| !token.is_unknown() && !token.has_any(&[Role::Article, Role::Glue]));
            let placed = before.is_some_and(|before| before.has(Role::Preposition));
            if token.is_unknown() {
                let describes = tokens[at + 1..].iter().find(|next| !next.is_unknown()).is_some_and(Token::is_noun);
                let list = match (placed, describes) {
                    (_, true) => &mut mention.odd,
                    (true, _) => &mut after_preposition,
                    _ if !has_noun && (is_list_item || !tokens.iter().any(|token| token.has(Role::Pronoun))) => {
                        &mut mention.unknown_entities
                    }
                    _ => {
                        loose.push(token.text.clone());
                        continue;
                    }
                };
                list.push(token.text.clone());
            } else if !mention.take(token, placed || before.is_some_and(|before| before.has(Role::For)), sentence) {
                continue;
            }
            used.push(token.clone());
        }
        if mention.has_place() || !mention.named.is_empty() { loose } else { &mut mention.unknown_entities }
            .extend(after_preposition);
        mention.text = text_of(sentence, &used).into();
        mention
    }

    /// Returns whether the token is one of the words to quote back.
    fn take(&mut self, token: &Token, placed: bool, sentence: &str) -> bool {
        self.guessed |= token.guessed;
        self.roles = SCOPES.into_iter().filter(|&role| token.has(role)).fold(self.roles, Roles::with);
        if !token.inner.is_empty() {
            self.named.clone_from(&token.named);
            self.spelt_out = Some(Box::new(Self::read(&token.inner, sentence, &mut Vec::new())));
        } else if token.is_place() || token.entry.thing.is_some() {
            self.namesakes.extend(token.named.iter().cloned());
        } else {
            self.named.extend(token.named.iter().cloned());
        }
        match &token.rooms {
            Some(rooms) if token.is_floor => self.floor.get_or_insert_default().extend(rooms.iter().cloned()),
            Some(rooms) => self.rooms.extend(rooms.iter().cloned()),
            None if token.has(Role::Room) && token.entry.thing.is_none() => {
                self.unknown_entities.push(token.text.clone())
            }
            None => {}
        }
        self.or_thing = self.or_thing.or(token.or_thing.filter(|_| !placed));
        self.placed_after |= placed && token.is_place();
        if let Some(thing) = token.entry.thing {
            self.things.push((thing, token.text.replace(' ', "")));
            self.single |= token.entry.single;
        }
        if token.is_part {
            self.parts.push(token.text.clone());
        } else if token.has(Role::Glue) {
            self.hints.push(token.text.clone());
        }
        token.is_noun()
    }

    pub fn has(&self, role: Role) -> bool {
        self.roles.has(role)
    }

    pub fn has_place(&self) -> bool {
        !self.rooms.is_empty() || self.floor.is_some() || self.roles.any(&[Role::Here, Role::Everywhere])
    }

    pub fn has_device(&self) -> bool {
        !(self.named.is_empty() && self.things.is_empty() && self.parts.is_empty() && self.unknown_entities.is_empty())
            || self.has(Role::Everything)
    }

    pub fn is_empty(&self) -> bool {
        !self.has_place() && !self.has_device() && self.roles.is_empty()
    }

    pub fn set_place(&mut self, from: &Self) {
        (self.rooms, self.floor) = (from.rooms.clone(), from.floor.clone());
        self.roles = [Role::Here, Role::Everywhere, Role::All]
            .into_iter()
            .fold(self.roles, |roles, role| if from.has(role) { roles.with(role) } else { roles.without(role) });
    }

    /// The same words, with a whole name read word by word.
    pub fn loosened(&self) -> Self {
        let mut loose = Self { named: Vec::new(), spelt_out: None, ..self.clone() };
        if let Some(inner) = &self.spelt_out {
            loose.things.extend(inner.things.iter().cloned());
            loose.parts.extend(inner.parts.iter().cloned());
            loose.single |= inner.single;
            loose.rooms = if self.rooms.is_empty() { inner.rooms.clone() } else { self.rooms.clone() };
            loose.floor = self.floor.clone().or_else(|| inner.floor.clone());
        }
        loose
    }

    /// The sort of device that was meant, wherever it is.
    pub fn sort(&self) -> Self {
        let Self { things, single, parts, .. } = self.loosened();
        Self { parts: if things.is_empty() { parts } else { Vec::new() }, things, single, ..Self::default() }
    }

    /// This mention with another's place, or device, or both: "the same in the kitchen", "no, the fan".
    pub fn amended(&self, by: &Self) -> Self {
        let mut amended = match (by.has_device(), by.has_place() || by.has(Role::All)) {
            (false, false) => return self.clone(),
            (false, true) if by.namesakes.is_empty() || !self.sort().things.is_empty() => Self {
                rooms: by.rooms.clone(),
                floor: by.floor.clone(),
                roles: by.roles,
                guessed: by.guessed,
                odd: by.odd.clone(),
                ..self.sort()
            },
            _ => by.clone(),
        };
        if !amended.has_place() && amended.named.is_empty() && amended.parts.is_empty() && !by.has(Role::All) {
            amended.set_place(&self.loosened());
        }
        if amended.things.is_empty() && !amended.parts.is_empty() && amended.named.is_empty() {
            amended.hints.extend(self.sort().things.into_iter().map(|(_, word)| word));
        }
        Self { text: by.text.clone(), ..amended }
    }
}
