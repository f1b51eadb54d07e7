//! One language's part of the packs: its words and its sentence templates.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use anyhow::{Result, bail};
use serde::Deserialize;
use toml::Spanned;

use super::domains::{AMOUNT_SLOTS, FEELING_SLOT, OPTION_SLOT, PREFERENCE};
use super::grammar::Grammar;
use super::idioms::Idiom;
use super::{Domains, Source};
use crate::base::language::class::{Class, Classes, Role};
use crate::base::language::lexicon::{Entry, Lexicon, Numeral, Sense, ThingId, Unit};
use crate::base::language::moment::TimeWord;
use crate::base::language::spelling::Spelling;
use crate::base::language::template::{Budget, Parts, Template};
use crate::base::text::suggestion;

/// Template slots that stand for the home's own names, and for a word that no pack has.
pub const NAME_SLOTS: [&str; 5] = ["room", "floor", "name", "device", "other"];

/// The lists under `[feelings]` that are no wish, and only classes of the grammar.
const FEELING_CLASSES: [&str; 5] = [PREFERENCE, "degree", "harmless", "purpose", "veto"];

/// The class of every phrase under `[words]`.
const STATE: &str = "$state";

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
    roles: Table,
    grammar: BTreeMap<String, Spanned<String>>,
    units: BTreeMap<Unit, Phrases>,
    times: BTreeMap<TimeWord, Phrases>,
    numbers: Table,
    fractions: Table,
    and_fractions: Table,
    words: BTreeMap<String, Table>,
    verbs: BTreeMap<String, Table>,
    things: Table,
    single_things: Table,
    feelings: Table,
    genders: Table,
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
    pub classes: Classes,
    pub grammar: Grammar,
    /// Those that are acted on come before the hints.
    pub idioms: Vec<Idiom>,
    /// Rows of names that mean the same, each name as its words.
    pub synonyms: Vec<Vec<Vec<String>>>,
    /// By noun.
    pub genders: HashMap<String, String>,
    pub parts: Parts,
    /// By intent.
    pub sentences: Vec<Vec<Template>>,
    /// By intent: the words that its templates spell out.
    pub spelt: Vec<HashSet<String>>,
    /// The phrases that `{slot}`, `{slot.value}` and `{thing.name}` stand for.
    pub fillings: BTreeMap<String, Vec<String>>,
}

/// With the last spelling that one of them gives.
fn parse<'s>(sources: &[&'s Source]) -> Result<(Vec<(&'s Source, File)>, Spelling)> {
    let files = sources.iter().map(|&source| Ok((source, source.parse::<File>()?))).collect::<Result<Vec<_>>>()?;
    let spelling = files.iter().filter_map(|(_, file)| file.spelling.clone()).reduce(Spelling::replaced_by);
    Ok((files, spelling.unwrap_or_default()))
}

impl Vocabulary {
    /// A language's words for things, as keys of names, without the cost of loading it.
    pub fn thing_words(sources: &[&Source], domains: &Domains) -> Result<BTreeMap<String, ThingId>> {
        let ((files, spelling), budget, mut found) = (parse(sources)?, &Budget::default(), BTreeMap::new());
        let vocabulary = Self { spelling, ..Self::default() };
        for (source, file) in &files {
            for (name, phrases) in file.things.iter().chain(&file.single_things) {
                let thing = domains.find_thing(name.get_ref()).map_err(|why| source.fault(name, why))?;
                for phrase in phrases {
                    let wordings = vocabulary.wordings(source, budget, phrase)?;
                    found.extend(
                        wordings.into_iter().map(|words| (vocabulary.spelling.unjoined(words).concat(), thing)),
                    );
                }
            }
        }
        Ok(found)
    }

    pub fn load(code: &str, grammar: &Source, sources: &[&Source], domains: &Domains) -> Result<Self> {
        let (files, spelling) = parse(sources)?;
        let mut vocabulary = Self {
            spelling: spelling.of(code),
            sentences: vec![Vec::new(); domains.intents.len()],
            spelt: vec![HashSet::new(); domains.intents.len()],
            ..Self::default()
        };
        let budget = &Budget::default();
        let rules = files
            .iter()
            .flat_map(|(source, file)| file.grammar.iter().map(move |(name, rule)| (*source, &**name, rule)));
        let listed: Vec<_> =
            files.iter().flat_map(|(_, file)| file.roles.keys()).map(|name| name.get_ref().as_str()).collect();
        vocabulary.grammar = Grammar::compile(grammar, rules, &listed, &mut vocabulary.classes)?;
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
            vocabulary.add_idioms(source, file)?;
        }
        vocabulary.idioms.sort_by_key(|idiom| !idiom.is_sure);
        for (intent, sentences) in domains.intents.iter().zip(&vocabulary.sentences) {
            let listed = |slot: &str| {
                AMOUNT_SLOTS.contains(&slot) || slot == OPTION_SLOT || vocabulary.fillings.contains_key(slot)
            };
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
                let form = |ending: &String| {
                    if words.len() == 1 && words[0].ends_with(ending) { "infinitive" } else { "imperative" }
                };
                let form = self.spelling.infinitive.as_ref().map(|ending| self.classes.add(form(ending)));
                self.lexicon.enter(&words, |entry| {
                    mean(entry);
                    form.filter(|_| entry.roles.has(Role::Verb)).into_iter().for_each(|form| entry.add(form));
                });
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
            let names = self.wordings(source, budget, row)?;
            self.synonyms.push(names.into_iter().map(|words| self.spelling.unjoined(words)).collect());
        }
        for (gender, phrase) in file.genders.iter().flat_map(|(key, all)| all.iter().map(move |phrase| (key, phrase))) {
            let nouns = self.wordings(source, budget, phrase)?;
            self.genders.extend(nouns.into_iter().map(|words| (words.concat(), gender.get_ref().clone())));
        }
        self.enter(source, budget, &file.rooms, &[], |entry| entry.add(Role::Room as Class))?;
        for (name, phrases) in &file.roles {
            let unknown = || {
                source.fault(
                    name,
                    format!("the grammar has no role `{name}`{}", suggestion(name.get_ref(), self.classes.names())),
                )
            };
            let class = self.classes.get(name.get_ref()).ok_or_else(unknown)?;
            self.enter(source, budget, phrases, &[], |entry| entry.add(class))?;
        }
        for (&unit, phrases) in &file.units {
            self.enter(source, budget, phrases, &[], |entry| entry.unit = Some(unit))?;
        }
        for (&word, phrases) in &file.times {
            let class = self.classes.add(word.class());
            self.enter(source, budget, phrases, &[], |entry| {
                entry.add(class);
                entry.times.push(word);
            })?;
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
                let names = [format!("${slot}"), format!("${slot}.{value}")]
                    .into_iter()
                    .chain((!are_verbs).then(|| STATE.into()));
                let classes: Vec<_> = names.map(|name| self.classes.add(&name)).collect();
                let roles = [Role::Value].into_iter().chain(are_verbs.then_some(Role::Verb)).map(|role| role as Class);
                self.enter(source, budget, phrases, &[format!("{list}.{value}"), list], |entry| {
                    roles.clone().chain(classes.iter().copied()).for_each(|class| entry.add(class));
                    entry.senses.retain(|other| other.slot != sense.slot);
                    entry.senses.push(sense.clone());
                })?;
            }
        }
        for (name, phrases) in &file.feelings {
            let known = || domains.wishes.keys().map(String::as_str).chain(FEELING_CLASSES);
            if known().all(|own| own != name.get_ref()) {
                return Err(source.fault(name, format!("unknown wish `{name}`{}", suggestion(name.get_ref(), known()))));
            }
            let name = name.get_ref().as_str();
            let class = if FEELING_CLASSES.contains(&name) { self.classes.add(name) } else { Role::Feeling as Class };
            let sense = Role::of(class).map(|_| Sense { slot: FEELING_SLOT.into(), value: name.into() });
            self.enter(source, budget, phrases, &[], |entry| {
                entry.add(class);
                entry.feeling = sense.clone().or(entry.feeling.take());
            })?;
        }
        for (name, phrases) in &file.cues {
            let class = self.classes.add(&Idiom::class_of_list(name.get_ref()));
            self.enter(source, budget, phrases, &[], |entry| entry.add(class))?;
        }
        for (table, single) in [(&file.things, false), (&file.single_things, true)] {
            for (name, phrases) in table {
                let thing = domains.find_thing(name.get_ref()).map_err(|why| source.fault(name, why))?;
                let fills = BTreeSet::from([name.get_ref(), &domains.things[thing].like])
                    .into_iter()
                    .map(|name| format!("thing.{name}"));
                self.enter(source, budget, phrases, &fills.collect::<Vec<_>>(), |entry| {
                    (entry.thing, entry.single) = (Some(thing), single);
                    let about = &domains.things[thing];
                    let roles =
                        [(Role::Thing, !about.by_name), (Role::Aspect, about.aspect)].into_iter().filter(|role| role.1);
                    roles.for_each(|(role, _)| entry.add(role as Class));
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
            // A user's intent has taken the place of the shipped one.
            let is_replaced = source.is_shipped() && domains.intents[intent].domain != source.domain;
            for sentence in sentences.iter().filter(|_| !is_replaced) {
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

    fn add_idioms(&mut self, source: &Source, file: &File) -> Result<()> {
        for (table, is_sure) in [(&file.idioms, true), (&file.hints, false)] {
            // In the order of the file, since the first that fits is taken.
            let mut rows: Vec<_> =
                table.iter().flat_map(|(key, rows)| rows.iter().map(move |row| (key, row))).collect();
            rows.sort_by_key(|(_, row)| row.span().start);
            for (sentence, row) in rows {
                let idiom = Idiom::parse(sentence.get_ref(), row.get_ref(), is_sure, &self.classes);
                self.idioms.push(idiom.map_err(|why| source.fault(row, why))?);
            }
        }
        Ok(())
    }

    fn can_fill(&self, slot: &str) -> bool {
        let head = slot.strip_prefix("device.").map_or(slot, |_| "device");
        NAME_SLOTS.contains(&head)
            || ["number", OPTION_SLOT].contains(&slot)
            || self.fillings.get(slot).is_some_and(|phrases| !phrases.is_empty())
    }
}
