//! One language's part of the packs: its words and its sentence templates.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use anyhow::{Result, bail};
use serde::Deserialize;
use toml::Spanned;

use super::cues::Gist;
use super::domains::AMOUNT_SLOTS;
use super::feeling_lists;
use super::{Domains, Source};
use crate::base::language::lexicon::{Entry, Lexicon, Numeral, Role, Sense, Unit};
use crate::base::language::spelling::Spelling;
use crate::base::language::template::{Budget, Parts, Template};
use crate::base::text::suggestion;

/// Template slots that stand for the home's own names, and for a word that no pack has.
pub const NAME_SLOTS: [&str; 5] = ["room", "floor", "name", "device", "other"];

/// What a wording takes once it is split into words, each a text of its own.
const BYTES_A_CHARACTER: usize = 16;

type Phrases = Vec<Spanned<String>>;
type Table = BTreeMap<Spanned<String>, Phrases>;

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct File {
    spelling: Option<Spelling>,
    /// Rows of names that mean the same.
    synonyms: Phrases,
    rooms: Phrases,
    roles: BTreeMap<Role, Phrases>,
    units: BTreeMap<Unit, Phrases>,
    numbers: Table,
    fractions: Table,
    and_fractions: Table,
    words: BTreeMap<String, Table>,
    verbs: BTreeMap<String, Table>,
    things: Table,
    single_things: Table,
    feelings: Table,
    cues: Table,
    idioms: Table,
    hints: Table,
    parts: BTreeMap<String, Spanned<String>>,
    sentences: Table,
}

#[derive(Default)]
pub struct Vocabulary {
    pub spelling: Spelling,
    pub lexicon: Lexicon,
    /// The words of wishes. They mean something only in a sentence that asks for nothing else.
    pub feelings: Lexicon,
    /// The phrases that gists look for. Each sense's value is the name of a list.
    pub cues: Lexicon,
    /// The idioms come before the hints.
    pub gists: Vec<Gist>,
    /// Rows of names that mean the same, each name as its words.
    pub synonyms: Vec<Vec<Vec<String>>>,
    pub parts: Parts,
    /// By intent.
    pub sentences: Vec<Vec<Template>>,
    /// By intent: the words that its templates spell out.
    pub spelt: Vec<HashSet<String>>,
    /// The phrases that `{slot}`, `{slot.value}` and `{thing.name}` stand for.
    pub fillings: BTreeMap<String, Vec<String>>,
}

impl Vocabulary {
    pub fn load(code: &str, sources: &[&Source], domains: &Domains) -> Result<Self> {
        let files = sources.iter().map(|&source| Ok((source, source.parse::<File>()?))).collect::<Result<Vec<_>>>()?;
        let spelling = files.iter().rev().find_map(|(_, file)| file.spelling.clone()).unwrap_or_default();
        let mut vocabulary = Self {
            spelling: spelling.of(code),
            sentences: vec![Vec::new(); domains.intents.len()],
            spelt: vec![HashSet::new(); domains.intents.len()],
            ..Self::default()
        };
        let budget = &Budget::default();
        for (source, file) in &files {
            vocabulary.add_words(source, file, domains, budget)?;
            for (name, text) in &file.parts {
                let part = budget.parse(text.get_ref()).map_err(|why| source.fault(text, why))?;
                let both = vocabulary.parts.remove(name).map(|earlier| Template::Choice(vec![earlier, part.clone()]));
                vocabulary.parts.insert(name.clone(), both.unwrap_or(part));
            }
        }
        for (source, file) in &files {
            vocabulary.add_sentences(source, file, domains, budget)?;
            vocabulary.add_gists(source, file)?;
        }
        vocabulary.gists.sort_by_key(|gist| !gist.is_sure);
        for (intent, sentences) in domains.intents.iter().zip(&vocabulary.sentences) {
            let listed = |slot: &str| AMOUNT_SLOTS.contains(&slot) || vocabulary.fillings.contains_key(slot);
            if let Some(slot) = intent.slots().find(|slot| !sentences.is_empty() && !listed(slot)) {
                bail!("{}: the slot `{slot}` has no `[words.{slot}]` in {code}.toml", intent.place);
            }
        }
        Ok(vocabulary)
    }

    /// Enters each wording of the phrases, and offers them to the template slots `fills`.
    fn enter(
        &mut self,
        source: &Source,
        budget: &Budget,
        phrases: &Phrases,
        fills: &[String],
        mean: impl Fn(&mut Entry),
    ) -> Result<()> {
        for phrase in phrases {
            for words in self.wordings(source, budget, phrase)? {
                let cost = self.lexicon.cost(&words) + fills.iter().map(String::len).sum::<usize>();
                budget.spend(cost).map_err(|why| source.fault(phrase, why))?;
                self.lexicon.enter(&words, &mean);
                fills.iter().for_each(|slot| self.fillings.entry(slot.clone()).or_default().push(words.join(" ")));
            }
        }
        Ok(())
    }

    fn wordings(&self, source: &Source, budget: &Budget, phrase: &Spanned<String>) -> Result<Vec<Vec<String>>> {
        let wordings = Template::parse(phrase.get_ref())
            .and_then(|template| template.wordings(budget))
            .map_err(|why| source.fault(phrase, why))?;
        budget
            .spend(wordings.iter().map(|wording| wording.len() * BYTES_A_CHARACTER).sum())
            .map_err(|why| source.fault(phrase, why))?;
        let wordings: Vec<_> = wordings.iter().map(|wording| self.spelling.texts(wording)).collect();
        if wordings.iter().any(Vec::is_empty) {
            return Err(source.fault(phrase, "a phrase may not be empty"));
        }
        Ok(wordings)
    }

    fn add_words(&mut self, source: &Source, file: &File, domains: &Domains, budget: &Budget) -> Result<()> {
        for row in file.synonyms.iter().chain(&file.rooms) {
            self.synonyms.push(self.wordings(source, budget, row)?);
        }
        self.enter(source, budget, &file.rooms, &[], |entry| entry.roles = entry.roles.with(Role::Room))?;
        for (&role, phrases) in &file.roles {
            self.enter(source, budget, phrases, &[], |entry| entry.roles = entry.roles.with(role))?;
        }
        for (&unit, phrases) in &file.units {
            self.enter(source, budget, phrases, &[], |entry| entry.unit = Some(unit))?;
        }
        let numerals = [
            (&file.numbers, Numeral::Whole as fn(f64) -> Numeral),
            (&file.fractions, Numeral::Fraction),
            (&file.and_fractions, Numeral::Plus),
        ];
        for (table, numeral) in numerals {
            for (value, phrases) in table {
                let value = value
                    .get_ref()
                    .parse()
                    .map_err(|_| source.fault(value, "the key must be a number such as \"0.5\""))?;
                self.enter(source, budget, phrases, &[], |entry| entry.numeral = Some(numeral(value)))?;
            }
        }
        for (lists, are_verbs) in [(&file.words, false), (&file.verbs, true)] {
            for (slot, value, phrases) in
                lists.iter().flat_map(|(slot, table)| table.iter().map(move |(value, phrases)| (slot, value, phrases)))
            {
                let sense = Sense { slot: slot.as_str().into(), value: value.get_ref().as_str().into() };
                let list = if are_verbs { format!("verb.{slot}") } else { slot.clone() };
                self.fillings.entry(slot.clone()).or_default();
                self.enter(source, budget, phrases, &[format!("{list}.{value}"), list], |entry| {
                    entry.roles = if are_verbs { entry.roles.with(Role::Verb) } else { entry.roles };
                    entry.senses.retain(|other| other.slot != sense.slot);
                    entry.senses.push(sense.clone());
                })?;
            }
        }
        for (name, phrases) in &file.feelings {
            let known = || domains.wishes.keys().map(String::as_str).chain(feeling_lists::MARKS);
            if known().all(|own| own != name.get_ref()) {
                return Err(source.fault(name, format!("unknown wish `{name}`{}", suggestion(name.get_ref(), known()))));
            }
            for phrase in phrases {
                for words in self.wordings(source, budget, phrase)? {
                    let sense = Sense { slot: feeling_lists::SLOT.into(), value: name.get_ref().as_str().into() };
                    budget.spend(self.feelings.cost(&words)).map_err(|why| source.fault(phrase, why))?;
                    self.feelings.enter(&words, |entry| entry.senses = vec![sense.clone()]);
                }
            }
        }
        for (name, phrases) in &file.cues {
            let sense = Sense { slot: "cue".into(), value: name.get_ref().as_str().into() };
            for phrase in phrases {
                for words in self.wordings(source, budget, phrase)? {
                    budget.spend(self.cues.cost(&words)).map_err(|why| source.fault(phrase, why))?;
                    self.cues.enter(&words, |entry| entry.senses.push(sense.clone()));
                }
            }
        }
        for (table, single) in [(&file.things, false), (&file.single_things, true)] {
            for (name, phrases) in table {
                let thing = domains.find_thing(name.get_ref()).map_err(|why| source.fault(name, why))?;
                let fills = BTreeSet::from([name.get_ref(), &domains.things[thing].like])
                    .into_iter()
                    .map(|name| format!("thing.{name}"));
                self.enter(source, budget, phrases, &fills.collect::<Vec<_>>(), |entry| {
                    (entry.thing, entry.single) = (Some(thing), single)
                })?;
            }
        }
        Ok(())
    }

    fn add_sentences(&mut self, source: &Source, file: &File, domains: &Domains, budget: &Budget) -> Result<()> {
        let longest: HashMap<_, _> = (self.fillings.iter())
            .filter_map(|(slot, phrases)| Some((slot.as_str(), phrases.iter().map(String::len).max()?)))
            .collect();
        let longest = |slot: &str| longest.get(slot).copied().unwrap_or(slot.len());
        for (name, sentences) in &file.sentences {
            let known = domains.intents.iter().map(|intent| intent.name.as_str());
            let unknown =
                || source.fault(name, format!("unknown intent `{name}`{}", suggestion(name.get_ref(), known)));
            let intent = domains.intent(name.get_ref()).ok_or_else(unknown)?;
            for sentence in sentences {
                let known = || self.fillings.keys().map(String::as_str).chain(NAME_SLOTS);
                let see = |slot: &str| {
                    self.can_fill(slot)
                        .then_some(())
                        .ok_or_else(|| format!("unknown slot `{{{slot}}}`{}", suggestion(slot, known())))
                };
                let fault = |why| source.fault(sentence, why);
                let template = budget.parse(sentence.get_ref()).map_err(fault)?;
                template
                    .visit(&self.parts, &see)
                    .and_then(|()| template.check_length(&self.parts, &longest))
                    .map_err(fault)?;
                let spelt = template.spelt(&self.parts, budget).map_err(fault)?;
                self.spelt[intent].extend(spelt.iter().flat_map(|word| self.spelling.texts(word)));
                self.sentences[intent].push(template);
            }
        }
        Ok(())
    }

    fn add_gists(&mut self, source: &Source, file: &File) -> Result<()> {
        for (table, is_sure) in [(&file.idioms, true), (&file.hints, false)] {
            // In the order of the file, since the first that fits is taken.
            let mut rows: Vec<_> =
                table.iter().flat_map(|(key, rows)| rows.iter().map(move |row| (key, row))).collect();
            rows.sort_by_key(|(_, row)| row.span().start);
            for (sentence, row) in rows {
                let gist = Gist::parse(sentence.get_ref(), row.get_ref(), is_sure, &self.cues, |slot| {
                    self.fillings.contains_key(slot)
                });
                self.gists.push(gist.map_err(|why| source.fault(row, why))?);
            }
        }
        Ok(())
    }

    fn can_fill(&self, slot: &str) -> bool {
        let head = slot.strip_prefix("device.").map_or(slot, |_| "device");
        NAME_SLOTS.contains(&head)
            || slot == "number"
            || self.fillings.get(slot).is_some_and(|phrases| !phrases.is_empty())
    }
}
