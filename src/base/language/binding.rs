//! Puts an act's values into an intent's slots.

use std::collections::HashSet;
use std::sync::Arc;

use super::act::Act;
use super::amounts::{Amount, Measure};
use super::class::{Role, Roles};

use super::pack::{AMOUNT_SLOTS, Intent, Pack, Skill};
use super::target::Target;

/// An intent that would have to ask for something ranks this much lower.
const INCOMPLETE: f32 = 0.02;

/// An act's values in the slots of one intent.
#[derive(Clone, Debug)]
pub struct Bound<'a> {
    pub intent: &'a Intent,
    pub score: f32,
    /// Slot, value, and the words for it.
    pub words: Vec<(Arc<str>, Arc<str>, String)>,
    pub amounts: Vec<(&'static str, Amount)>,
    /// Words that the intent doesn't explain either.
    pub unexplained: Vec<String>,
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

    fn is_consistent(&self) -> bool {
        let goes = |way: &str| self.words.iter().any(|word| &*word.1 == way);
        let has = |lead| self.amounts.iter().any(|(_, amount)| amount.lead.has(lead));
        // In "turn on lamp 2", the number is no level.
        let is_label = |(_, amount): &(_, Amount)| amount.measure == Measure::Bare && amount.lead == Roles::default();
        let has_conditions = self
            .intent
            .when
            .iter()
            .all(|(slot, value)| self.word(slot).is_some_and(|own| own == value || value == "*"));
        has_conditions
            && !(goes("up") && goes("down"))
            && match (self.intent.does, self.word("power")) {
                (Skill::Set, Some("off")) => self.words.len() + self.amounts.len() == 1,
                (Skill::Set, Some(_)) => !self.amounts.iter().any(is_label),
                // A range has "and" between its ends, and "from 22 to 19" is none.
                (Skill::Set, _) if self.amount("number").is_some() && self.amount("degrees").is_some() => {
                    !has(Role::To)
                }
                // "Down by 100 watts" is no limit of 100 watts.
                (Skill::Limit, _) => !has(Role::By),
                _ => true,
            }
    }
}

impl Act {
    /// `None` if a value has no slot in the intent, or two values fight over one.
    pub fn bind<'a>(&self, index: usize, pack: &'a Pack) -> Option<Bound<'a>> {
        let (intent, spelt) = (&pack.domains.intents[index], &pack.vocabulary.spelt[index]);
        let names_one_of = |list: &[String]| {
            self.targets.iter().flat_map(Target::sorts).any(|thing| list.contains(&pack.domains.things[thing].name))
        };
        if pack.vocabulary.sentences[index].is_empty()
            || names_one_of(&intent.not_for)
            || !(intent.only_for.is_empty() || names_one_of(&intent.only_for))
        {
            return None;
        }
        let words_of = |text: &str| pack.vocabulary.spelling.texts(text);
        let score = self.scores.get(index).copied().unwrap_or_default();
        let mut bound = Bound { intent, score, words: Vec::new(), amounts: Vec::new(), unexplained: Vec::new(), spelt };
        let lasts =
            self.when.lasts.filter(|_| intent.takes("duration")).map(|span| Amount::new(span, Measure::Seconds));
        for amount in self.amounts.iter().chain(&lasts) {
            let slot =
                intent.slots().map(String::as_str).find(|slot| amount.slots().contains(slot) && !bound.has(slot))?;
            bound.amounts.push((AMOUNT_SLOTS.into_iter().find(|own| *own == slot)?, *amount));
        }
        for said in &self.said {
            let senses = || intent.slots().filter_map(|slot| said.senses.iter().find(|sense| *sense.slot == **slot));
            match senses().find(|sense| !bound.has(&sense.slot)) {
                _ if senses().any(|sense| bound.word(&sense.slot) == Some(&sense.value)) => {}
                Some(sense) => bound.words.push((sense.slot.clone(), sense.value.clone(), said.text.clone())),
                None if senses().next().is_none()
                    && intent.on.is_empty()
                    && words_of(&said.text).iter().all(|word| spelt.contains(word)) => {}
                None => return None,
            }
        }
        // With no target to find, a device or a room is one more word to explain.
        let nouns = self
            .targets
            .iter()
            .filter(|_| intent.on.is_empty() && !intent.goes_to_rooms())
            .flat_map(|target| words_of(&target.text));
        let is_noun = |word: &String| {
            pack.vocabulary
                .lexicon
                .get(word)
                .is_none_or(|entry| !entry.roles.any(&[Role::Article, Role::Preposition, Role::Glue, Role::Everywhere]))
        };
        bound.unexplained = self
            .unexplained
            .iter()
            .cloned()
            .chain(nouns.filter(is_noun))
            .filter(|word| !spelt.contains(word))
            .collect();
        bound.is_consistent().then_some(bound)
    }

    /// The skill's intents that fit, the likeliest first. One that would have to ask is kept only if all would.
    pub fn intents_of<'a>(&self, skill: Skill, pack: &'a Pack) -> Vec<Bound<'a>> {
        let of_skill = pack.domains.intents.iter().enumerate().filter(|(_, intent)| intent.skill() == skill);
        let mut fitting: Vec<_> = of_skill.filter_map(|(index, _)| Some((index, self.bind(index, pack)?))).collect();
        let is_for_one = |index: usize| {
            self.targets
                .iter()
                .any(|target| target.things.iter().all(|(thing, _)| pack.fits.things[*thing] >> (index % 128) & 1 == 1))
        };
        // "Dim the thermostat" keeps its intent, so that the reply can say why not.
        let is_for_any = fitting.iter().any(|(index, _)| is_for_one(*index));
        let mut fitting: Vec<_> =
            fitting.drain(..).filter(|(index, _)| !is_for_any || is_for_one(*index)).map(|(_, bound)| bound).collect();
        let is_named = |slot: &str| {
            self.targets.iter().flat_map(Target::sorts).any(|thing| pack.domains.things[thing].name == slot)
        };
        let weight = |bound: &Bound| {
            let lack = match bound.missing().next() {
                None => 1.0,
                Some(_) if self.has_values() && skill == Skill::Set => INCOMPLETE.powi(3),
                Some(slot) if is_named(slot) => 1.0,
                // "Adjust the thermostat" is best asked "To what temperature?", and not "Warmer or cooler?"
                Some(slot) if bound.intent.terse || slot == "direction" => INCOMPLETE.powi(2),
                Some(slot) if slot == "power" || AMOUNT_SLOTS.contains(&slot) => INCOMPLETE,
                Some(_) => INCOMPLETE / 10.0,
            };
            (bound.score.max(f32::EPSILON)
                + f32::from(bound.intent.goes_to_rooms() || bound.word("extension").is_some()))
                * if bound.intent.confirm && skill == Skill::Set { f32::EPSILON } else { lack }
                * INCOMPLETE.powi(2 * bound.unexplained.len().min(3) as i32)
        };
        fitting.sort_by(|a, b| weight(b).total_cmp(&weight(a)));
        if !matches!(skill, Skill::Set | Skill::Report | Skill::Recall) {
            // These intents don't stand in for one another.
            fitting.truncate(1);
        } else if self.has_values() && fitting.iter().any(Bound::is_complete) {
            fitting.retain(Bound::is_complete);
        }
        fitting
    }

    pub fn intents<'a>(&self, pack: &'a Pack) -> Vec<Bound<'a>> {
        self.skill.map(|skill| self.intents_of(skill, pack)).unwrap_or_default()
    }

    /// Whether it is a request that lacks nothing, and of which every word is explained.
    pub fn is_clear(&self, pack: &Pack) -> bool {
        let is_whole = |best: &Bound| {
            let mut odd = self.targets.iter().flat_map(|target| target.strangers.iter().chain(&target.odd));
            best.is_complete() && best.unexplained.is_empty() && odd.all(|word| best.spelt.contains(word))
        };
        self.request().is_some()
            && !self.is_unsure
            && !self.is_doubted
            && self.intents(pack).first().is_some_and(is_whole)
    }

    /// Takes another act's values. Its own stay where the two still make one request.
    pub fn take_values(&mut self, from: &Self, pack: &Pack) {
        if !from.has_values() {
            return;
        }
        self.said.retain(|own| !from.senses().any(|new| own.senses.iter().any(|sense| sense.slot == new.slot)));
        self.said.extend(from.said.iter().cloned());
        // After "to 50 percent", "further down" is no longer about 50.
        if from.amounts.is_empty()
            && ["up", "down", "open", "close"].iter().any(|way| from.says(way))
            && !self.skill.is_some_and(Skill::is_demand)
        {
            self.amounts.clear();
        }
        // Nor is "no, 40" after "louder" about a step.
        if self.amounts.is_empty()
            && from.said.is_empty()
            && self.skill == Some(Skill::Set)
            && !from.has(Role::By)
            && !self.names_nothing()
        {
            self.said.retain(|own| {
                own.senses.iter().all(|sense| !matches!(&*sense.value, "up" | "down") && &*sense.slot != "step")
            });
        }
        let unit = self.amounts.first().map(|amount| amount.measure);
        let lead = self.amounts.first().map_or(Role::To.into(), |amount| amount.lead);
        self.amounts
            .retain(|own| from.amounts.iter().all(|new| !new.slots().iter().any(|slot| own.slots().contains(slot))));
        let keeps_lead = |new: &Amount| new.lead.any(&[Role::To, Role::By]) || !from.said.is_empty();
        let measure =
            |new: &Amount| if new.measure == Measure::Bare { unit.unwrap_or(new.measure) } else { new.measure };
        self.amounts.extend(from.amounts.iter().map(|new| Amount {
            lead: if keeps_lead(new) { new.lead } else { lead },
            measure: measure(new),
            ..*new
        }));
        if !self.intents(pack).first().is_some_and(Bound::is_complete) {
            (self.said, self.amounts) = (from.said.clone(), from.amounts.clone());
        }
    }

    /// This request with the targets and values that a fragment gives in place of its own.
    pub fn amended(&self, by: &Self, pack: &Pack) -> Self {
        // "At seven, no, make that eight."
        if let [Amount { value, measure: Measure::Bare, .. }] = by.amounts[..]
            && self.amounts.is_empty()
            && by.said.is_empty()
            && let Some(when) = self.when.renumbered(value)
        {
            return self.amended(&Self { amounts: Vec::new(), when, ..by.clone() }, pack);
        }
        let mut amended = self.clone();
        if by.targets.iter().any(|new| new.has_device() || new.has_place() || new.roles.any(&[Role::All, Role::Other]))
        {
            let for_each = |new: &Target| -> Vec<_> {
                let olds = if new.has_device() { &self.targets[self.targets.len() - 1..] } else { &self.targets[..] };
                olds.iter().map(|old| old.amended(new)).collect()
            };
            amended.targets = by.targets.iter().flat_map(for_each).collect();
            amended.targets.dedup();
            amended.except.clone_from(&by.except);
            amended.roles = amended.roles.without(Role::Rest).and(by.roles.only(&[Role::Rest]));
        }
        amended.take_values(by, pack);
        amended.unexplained.extend(by.unexplained.iter().cloned());
        Self { when: self.when.amended(&by.when), is_unsure: self.is_unsure || by.is_unsure, ..amended }
    }
}
