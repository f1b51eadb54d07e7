//! One clause as targets and values, and how those fill an intent's slots.

use std::collections::HashSet;
use std::sync::Arc;

use super::lexicon::{Role, Roles, Sense};
use super::mention::Mention;
use super::pack::{AMOUNT_SLOTS, Intent, Pack, Skill};
use super::token::{Amount, Measure, Token, roles_of, text_of};

/// An intent that would have to ask for something ranks this much lower.
const INCOMPLETE: f32 = 0.02;

/// A word with the slot values that it can give.
#[derive(Clone, Debug, PartialEq)]
pub struct Said {
    pub senses: Vec<Sense>,
    /// As the resident said it.
    pub text: String,
    /// Counts only for a slot that is needed and has no other value.
    pub soft: bool,
    /// Need not be used at all.
    pub spare: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frame {
    /// The classifier's probability for each intent.
    pub scores: Vec<f32>,
    /// Never empty: a clause that names nothing has one empty mention.
    pub targets: Vec<Mention>,
    pub except: Vec<Mention>,
    pub said: Vec<Said>,
    pub amounts: Vec<Amount>,
    /// Words that no list has. An intent whose templates spell them out accounts for them.
    pub loose: Vec<String>,
    pub roles: Roles,
    pub is_one_word: bool,
}

/// A frame's values in the slots of one intent.
#[derive(Clone, Debug)]
pub struct Bound<'a> {
    pub intent: &'a Intent,
    pub score: f32,
    /// Slot, value, and the words for it.
    pub words: Vec<(Arc<str>, Arc<str>, String)>,
    pub amounts: Vec<(&'static str, Amount)>,
    /// Words that nothing accounts for.
    pub left_over: Vec<String>,
    pub spelt: &'a HashSet<String>,
}

impl Bound<'_> {
    pub fn word(&self, slot: &str) -> Option<&str> {
        self.words.iter().find(|word| &*word.0 == slot).map(|word| &*word.1)
    }

    pub fn spoken(&self, slot: &str) -> &str {
        self.words.iter().find(|word| &*word.0 == slot).map_or("", |word| &word.2)
    }

    pub fn amount(&self, slot: &str) -> Option<Amount> {
        self.amounts.iter().find(|amount| amount.0 == slot).map(|amount| amount.1)
    }

    fn has(&self, slot: &str) -> bool {
        self.word(slot).is_some() || self.amount(slot).is_some()
    }

    pub fn missing(&self) -> impl Iterator<Item = &str> {
        self.intent.needs.iter().map(String::as_str).filter(|slot| !self.has(slot))
    }

    pub fn is_complete(&self) -> bool {
        self.missing().next().is_none()
    }
}

/// Cuts at "and" and at commas, and before a second device that has neither.
fn noun_phrases(tokens: &[Token]) -> Vec<&[Token]> {
    let mut phrases = Vec::new();
    for mut rest in tokens.split(|token| token.has_any(&[Role::And, Role::Pause, Role::Except])) {
        let is_name = |token: &Token| !token.inner.is_empty();
        while let Some(first) = rest.iter().position(is_name)
            && let Some(gap) = rest[first + 1..].iter().position(is_name)
            && !rest[first + 1..first + 1 + gap].iter().any(|token| token.has(Role::Preposition))
        {
            phrases.push(&rest[..first + 1 + gap]);
            rest = &rest[first + 1 + gap..];
        }
        phrases.push(rest);
    }
    phrases
}

fn mentions(tokens: &[Token], sentence: &str, pack: &Pack, loose: &mut Vec<String>) -> Vec<Mention> {
    // An excepted room is left out whole, whatever is named beside it.
    let shares = !tokens.first().is_some_and(|first| first.has(Role::Except));
    let mut mentions: Vec<Mention> = Vec::new();
    for phrase in noun_phrases(tokens) {
        let mention = Mention::read(phrase, sentence, loose);
        // "In the kitchen, the lights" is one phrase.
        match mentions.last_mut() {
            Some(last)
                if !last.has_device()
                    && last.placed_after
                    && mention.has_device()
                    && !mention.loosened().has_place() =>
            {
                let place = std::mem::replace(last, mention);
                last.set_place(&place);
            }
            Some(last)
                if last.has_device()
                    && !last.loosened().has_place()
                    && !mention.has_device()
                    && mention.placed_after =>
            {
                last.set_place(&mention);
                last.placed_after = true;
            }
            _ if mention.is_empty() => loose.extend(mention.odd),
            _ => mentions.push(mention),
        }
    }
    // "The kitchen and hall lights", "the lights in the kitchen and the hall".
    for at in 0..mentions.len() {
        let lends = |other: &&Mention| !other.sort().things.is_empty();
        let next = mentions[at + 1..]
            .iter()
            .find(lends)
            .filter(|next| !next.placed_after || (at == 0 && mentions[0].placed_after));
        let own = &mentions[at];
        if shares && !own.has_device() && own.has_place() {
            let earlier = mentions[..at].iter().rfind(lends);
            let lender = if earlier.is_some_and(|earlier| earlier.placed_after) { earlier } else { next.or(earlier) };
            if let Some(Mention { things, single, .. }) = lender.map(Mention::sort) {
                (mentions[at].things, mentions[at].single) = (things, single);
            }
        } else if let Some(next) = next.filter(|_| own.things.is_empty() && !own.parts.is_empty()).map(Mention::sort) {
            mentions[at].hints.extend(next.things.into_iter().map(|(_, word)| word));
        }
    }
    let things = &pack.domains.things;
    let expanded =
        |mention: Mention| match mention.things.iter().position(|(thing, _)| !things[*thing].means.is_empty()) {
            None => vec![mention],
            Some(index) => (things[mention.things[index].0].means.iter().filter_map(|name| pack.domains.thing(name)))
                .map(|thing| {
                    let mut one = mention.clone();
                    one.things[index] = (thing, String::new());
                    one
                })
                .collect(),
        };
    mentions.into_iter().flat_map(expanded).collect()
}

impl Frame {
    pub fn read(tokens: &[Token], sentence: &str, pack: &Pack, scores: Vec<f32>) -> Self {
        let except = tokens.iter().position(|token| token.has(Role::Except)).unwrap_or(tokens.len());
        // "Except for the hall, turn off all lights."
        let request =
            tokens.iter().position(|token| token.has_any(&[Role::Verb, Role::All, Role::Everything, Role::Everywhere]));
        let (wanted, unwanted) = match request.filter(|&request| except == 0 && request > 1) {
            Some(request) => (&tokens[request..], &tokens[..request]),
            None => tokens.split_at(except),
        };
        let mut loose = Vec::new();
        let mut targets = mentions(wanted, sentence, pack, &mut loose);
        if targets.is_empty() {
            targets.push(Mention::default());
        }
        let said = tokens.iter().filter(|token| !token.entry.senses.is_empty()).map(|token| Said {
            senses: token.entry.senses.clone(),
            text: text_of(sentence, std::slice::from_ref(token)).into(),
            soft: token.soft || token.has(Role::Particle),
            spare: token.soft
                || token.has_any(&[Role::Particle, Role::Glue, Role::Same])
                || token.entry.senses.iter().all(|sense| &*sense.value == "whole"),
        });
        Self {
            scores,
            targets,
            except: mentions(unwanted, sentence, pack, &mut loose),
            said: said.collect(),
            amounts: tokens.iter().filter_map(|token| token.amount).collect(),
            loose,
            roles: roles_of(tokens),
            is_one_word: tokens.len() == 1,
        }
    }

    pub fn has_values(&self) -> bool {
        !self.amounts.is_empty() || self.said.iter().any(|said| !said.senses.is_empty())
    }

    /// Whether it has a value that is nothing else.
    pub fn has_firm_values(&self) -> bool {
        !self.amounts.is_empty() || self.said.iter().any(|said| !said.soft)
    }

    pub fn has_degrees(&self) -> bool {
        self.amounts.iter().any(|amount| matches!(amount.measure, Measure::Degrees(_)))
    }

    /// `None` if a value has no slot in the intent, or two values fight over one.
    pub fn bind<'a>(&self, index: usize, pack: &'a Pack) -> Option<Bound<'a>> {
        let (intent, spelt) = (&pack.domains.intents[index], &pack.vocabulary.spelt[index]);
        let is_spelt = |text: &str| pack.vocabulary.spelling.texts(text).iter().all(|word| spelt.contains(word));
        let mut bound = Bound {
            intent,
            score: self.scores[index],
            words: Vec::new(),
            amounts: Vec::new(),
            left_over: Vec::new(),
            spelt,
        };
        let names_one_of = |list: &[String]| {
            let mut things = self.targets.iter().flat_map(|mention| {
                mention.things.iter().chain(mention.spelt_out.iter().flat_map(|inner| &inner.things))
            });
            things.any(|(thing, _)| list.contains(&pack.domains.things[*thing].name))
        };
        if pack.vocabulary.sentences[index].is_empty()
            || names_one_of(&intent.not_for)
            || !(intent.only_for.is_empty() || names_one_of(&intent.only_for))
        {
            return None;
        }
        if self.is_one_word && matches!(intent.does, Skill::Set | Skill::Restore) && !intent.terse {
            return None;
        }
        // "Down by 100 watts" is no limit of 100 watts.
        if intent.does == Skill::Limit && self.amounts.iter().any(|amount| amount.lead.has(Role::By)) {
            return None;
        }
        for amount in &self.amounts {
            let free = |slot: &&str| amount.slots().contains(slot) && !bound.has(slot);
            let slot = intent.slots().map(String::as_str).find(free)?;
            bound.amounts.push((AMOUNT_SLOTS.into_iter().find(|own| *own == slot)?, *amount));
        }
        for said in self.said.iter().filter(|said| !said.soft).chain(self.said.iter().filter(|said| said.soft)) {
            let wanted = |slot: &String| !said.soft || intent.does == Skill::Report || !intent.may.contains(slot);
            let senses = || {
                intent
                    .slots()
                    .filter(|slot| wanted(slot))
                    .filter_map(|slot| said.senses.iter().find(|sense| *sense.slot == **slot))
            };
            let agrees = senses().any(|sense| bound.word(&sense.slot) == Some(&sense.value));
            match senses().find(|sense| !bound.has(&sense.slot)) {
                _ if agrees => {}
                Some(sense) => bound.words.push((sense.slot.clone(), sense.value.clone(), said.text.clone())),
                None if said.spare
                    || (senses().next().is_none() && intent.does != Skill::Set && is_spelt(&said.text)) => {}
                None => return None,
            }
        }
        let contradicts = bound.word("power") == Some("off")
            && intent.does == Skill::Set
            && bound.words.len() + bound.amounts.len() > 1;
        let goes = |way: &str| bound.words.iter().any(|word| &*word.1 == way);
        if contradicts
            || (goes("up") && goes("down"))
            || intent.when.iter().any(|(slot, value)| !bound.word(slot).is_some_and(|own| own == value || value == "*"))
        {
            return None;
        }
        let mut left_over = self.loose.clone();
        if intent.on.is_empty() {
            // With no target to find, a device or a room is one more word to account for.
            left_over.extend(
                self.targets
                    .iter()
                    .flat_map(|mention| pack.vocabulary.spelling.texts(&mention.text))
                    .filter(|word| word.parse::<f64>().is_err())
                    .filter(|word| {
                        pack.vocabulary.lexicon.get(word).is_none_or(|entry| {
                            entry.thing.is_some() || (entry.roles.has(Role::Room) && entry.senses.is_empty())
                        })
                    }),
            );
        }
        bound.left_over = left_over.into_iter().filter(|word| !spelt.contains(word)).collect();
        Some(bound)
    }

    /// The skill's intents that fit, the likeliest first. One that would have to ask is kept only if it leads,
    /// or if all would.
    pub fn intents<'a>(&self, skill: Skill, pack: &'a Pack) -> Vec<Bound<'a>> {
        let of_skill = pack.domains.intents.iter().enumerate().filter(|(_, intent)| intent.does == skill);
        let mut fitting: Vec<_> = of_skill.filter_map(|(index, _)| self.bind(index, pack)).collect();
        let has_values = self.has_firm_values();
        let is_named = |slot: &str| {
            self.targets
                .iter()
                .flat_map(|mention| &mention.things)
                .any(|(thing, _)| pack.domains.things[*thing].name == slot)
        };
        let weight = |bound: &Bound| match bound.missing().next() {
            None => bound.score,
            Some(_) if has_values && skill == Skill::Set => bound.score * INCOMPLETE.powi(3),
            Some(slot) if is_named(slot) => bound.score,
            // "Adjust the thermostat" is best asked "To what temperature?", and not "Warmer or cooler?"
            Some(slot) if bound.intent.terse || slot == "direction" => bound.score * INCOMPLETE.powi(2),
            Some(slot) if slot == "power" || AMOUNT_SLOTS.contains(&slot) => bound.score * INCOMPLETE,
            Some(_) => bound.score * INCOMPLETE / 10.0,
        };
        fitting.sort_by(|a, b| weight(b).total_cmp(&weight(a)));
        if !matches!(skill, Skill::Set | Skill::Report) {
            // These intents don't stand in for one another.
            fitting.truncate(1);
        } else if fitting.first().is_some_and(Bound::is_complete) {
            fitting.retain(Bound::is_complete);
        }
        fitting
    }

    /// Whether it has no word but a verb, or an "on" or "off".
    pub fn is_hollow(&self) -> bool {
        let switches = self.said.iter().flat_map(|said| &said.senses).any(|sense| &*sense.slot == "power");
        self.said.len() <= usize::from(switches)
            && self.loose.is_empty()
            && self.targets.iter().all(|mention| mention.text.is_empty())
    }

    /// Whether it names neither a device nor a place.
    pub fn names_nothing(&self) -> bool {
        self.targets.iter().all(|mention| !mention.has_device() && !mention.has_place())
    }

    /// Takes another frame's values. Its own stay where the two still make one request.
    pub fn take_values(&mut self, from: &Self, skill: Skill, pack: &Pack) {
        if !from.has_values() {
            return;
        }
        let clashes = |own: &Said| {
            from.said
                .iter()
                .flat_map(|said| &said.senses)
                .any(|new| own.senses.iter().any(|sense| sense.slot == new.slot))
        };
        self.said.retain(|own| !clashes(own));
        self.said.extend(from.said.iter().cloned());
        let lead = self.amounts.first().map(|amount| amount.lead).unwrap_or_default();
        self.amounts
            .retain(|own| from.amounts.iter().all(|new| !new.slots().iter().any(|slot| own.slots().contains(slot))));
        self.amounts.extend(
            from.amounts
                .iter()
                .map(|new| Amount { lead: if new.lead.any(&[Role::To, Role::By]) { new.lead } else { lead }, ..*new }),
        );
        if self.intents(skill, pack).is_empty() {
            (self.said, self.amounts) = (from.said.clone(), from.amounts.clone());
        }
    }

    /// This request with the targets and values that a fragment gives in place of its own.
    pub fn amended(&self, by: &Self, skill: Skill, pack: &Pack) -> Self {
        let mut amended = self.clone();
        amended.take_values(by, skill, pack);
        amended.loose.extend(by.loose.iter().cloned());
        if by.targets.iter().any(|new| new.has_device() || new.has_place() || new.has(Role::All)) {
            let for_each = |new: &Mention| -> Vec<_> {
                let olds = if new.has_device() { &self.targets[self.targets.len() - 1..] } else { &self.targets[..] };
                olds.iter().map(|old| old.amended(new)).collect()
            };
            amended.targets = by.targets.iter().flat_map(for_each).collect();
            amended.targets.dedup();
            amended.except.clone_from(&by.except);
        }
        amended
    }
}
