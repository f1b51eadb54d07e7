//! Compiles a language's grammar into a weighted automaton. `domains/core/grammar.toml` explains the notation.

use std::collections::{BTreeMap, HashMap};
use std::hash::BuildHasher;

use anyhow::{Result, anyhow};
use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};
use toml::Spanned;

use super::Source;
use super::rule::Rule;
use crate::base::language::class::{Class, Classes, Role};
use crate::base::text::suggestion;

const MOST_STATES: usize = 250_000;
const MOST_DEPTH: usize = 300;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mood {
    Command,
    /// Names or values alone: an answer, or a follow-up.
    Fragment,
    Question,
    Negation,
    /// Tells something, and asks for nothing.
    Remark,
    /// Says how the room feels, or how the resident likes it.
    Wish,
    /// A time or a condition for its neighbours.
    Condition,
    /// A device's state, at which its neighbours start, or end.
    Once,
    Until,
    /// About timers, lists and the like, which are the built-in agent's.
    Foreign,
    #[default]
    Unknown,
    Yes,
    No,
    Cancel,
    Thanks,
}

/// What stands between a clause and the one before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Joint {
    #[default]
    None,
    Pause,
    And,
    But,
    Correction,
}

/// What a rule says about the words that follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mark {
    End,
    Target,
    Floating,
    Except,
    Later,
    Ending,
    Lasting,
    Deadline,
    Retimed,
    Quoted,
    Unsure,
    Odd,
    Stranger,
    Free,
    Second,
    Amend,
    #[serde(skip)]
    Clause(Mood),
    #[serde(skip)]
    Joint(Joint),
    #[serde(skip)]
    Role(Role),
}

impl Mark {
    fn named(name: &str) -> Option<Self> {
        let text = || StrDeserializer::<Error>::new(name);
        let clause = || Mood::deserialize(text()).map(Self::Clause);
        let own =
            Self::deserialize(text()).or_else(|_| clause()).or_else(|_| Joint::deserialize(text()).map(Self::Joint));
        own.ok().or_else(|| Role::named(name).map(Self::Role))
    }
}

/// A set of the classes that some rule excludes.
pub type Exclusions = u128;

/// The numbers are the states that come next.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum State {
    /// With the index of what it excludes, in `Grammar::sets`.
    Take(Class, u32, u32),
    Mark(Mark, u32),
    Cost(u32, u32),
    /// From where to where its states are in `Grammar::branches`.
    Fork(u32, u32),
    Accept,
}

#[derive(Default)]
pub struct Grammar {
    pub states: Vec<State>,
    pub branches: Vec<u32>,
    pub start: u32,
    /// By state: the index in `sets` of the `bit`s of the classes that can come next.
    pub firsts: Vec<u32>,
    /// Many states have the same sets, so each is kept once.
    pub sets: Vec<u128>,
    /// The words that must not be overlooked, such as a negation or a time.
    pub guards: Exclusions,
    /// By class.
    exclusions: Vec<Exclusions>,
    taken: Vec<bool>,
}

#[derive(Deserialize)]
struct DefaultFile {
    groups: BTreeMap<String, Vec<String>>,
    grammar: BTreeMap<String, Spanned<String>>,
}

struct Compiler<'a> {
    /// Each rule's alternatives, with their file and line unless they are the default grammar's.
    rules: &'a BTreeMap<&'a str, Vec<(Rule, String)>>,
    groups: &'a BTreeMap<String, Vec<String>>,
    classes: &'a mut Classes,
    grammar: Grammar,
    excluded: Vec<Class>,
    /// A rule has one copy for each state that follows it, so it may refer to itself at its end.
    copies: HashMap<(&'a str, u32), u32>,
    /// Equal states are one, and so are the copies that lead to them.
    shared: HashMap<State, u32>,
    /// By a hash of their branches.
    forks: HashMap<u64, (u32, u32)>,
}

fn index_in(sets: &mut Vec<u128>, set: u128) -> u32 {
    let found = sets.iter().position(|own| *own == set).unwrap_or(sets.len());
    sets.extend((found == sets.len()).then_some(set));
    found as u32
}

impl<'a> Compiler<'a> {
    fn push(&mut self, state: State) -> u32 {
        self.grammar.states.push(state);
        self.grammar.states.len() as u32 - 1
    }

    fn fork(&mut self, all: &[u32]) -> State {
        let (key, branches) = (self.forks.hasher().hash_one(all), &mut self.grammar.branches);
        let known = self.forks.get(&key).filter(|(from, to)| branches[*from as usize..*to as usize] == *all).copied();
        let (from, to) = known.unwrap_or_else(|| {
            branches.extend_from_slice(all);
            ((branches.len() - all.len()) as u32, branches.len() as u32)
        });
        self.forks.insert(key, (from, to));
        State::Fork(from, to)
    }

    fn exclusions(&mut self, name: &str) -> Result<Exclusions, String> {
        if let Some(members) = self.groups.get(name) {
            return members.iter().try_fold(0, |all, member| Ok(all | self.exclusions(member)?));
        }
        let class = self.classes.add(name);
        if !self.excluded.contains(&class) {
            self.excluded.push(class);
        }
        let place = self.excluded.iter().position(|&own| own == class).unwrap_or_default();
        Exclusions::checked_shl(1, place as u32)
            .ok_or_else(|| format!("a grammar excludes at most {} classes", Exclusions::BITS))
    }

    fn named(&mut self, name: &'a str, next: u32, depth: usize) -> Result<u32, String> {
        if let Some(&copy) = self.copies.get(&(name, next)) {
            return Ok(copy);
        }
        let fork = self.push(State::Accept);
        self.copies.insert((name, next), fork);
        let starts = self.rules[name].iter().map(|(rule, place)| {
            // The innermost rule names the place.
            self.rule(rule, next, depth + 1)
                .map_err(|why| if why.contains(": ") || place.is_empty() { why } else { format!("{place}: {why}") })
        });
        let starts = starts.collect::<Result<Vec<_>, _>>()?;
        self.grammar.states[fork as usize] = self.fork(&starts);
        Ok(fork)
    }

    fn rule(&mut self, rule: &'a Rule, next: u32, depth: usize) -> Result<u32, String> {
        if depth > MOST_DEPTH || self.grammar.states.len() > MOST_STATES {
            return Err(format!(
                "a rule holds itself other than at its end, or the grammar has over {MOST_STATES} states"
            ));
        }
        let state = match rule {
            Rule::Class(name, excluded) => {
                let excluded = excluded.iter().try_fold(0, |all, name| self.exclusions(name).map(|own| all | own))?;
                State::Take(self.classes.add(name), index_in(&mut self.grammar.sets, excluded), next)
            }
            Rule::Mark(name) => State::Mark(Mark::named(name).ok_or_else(|| format!("unknown mark `@{name}`"))?, next),
            Rule::Cost(cost) => State::Cost(u32::from(*cost), next),
            Rule::Named(name) if self.rules.contains_key(&**name) => return self.named(name, next, depth),
            Rule::Named(name) => {
                return Err(format!("unknown rule `<{name}>`{}", suggestion(name, self.rules.keys().copied())));
            }
            Rule::Sequence(all) => return all.iter().rev().try_fold(next, |next, one| self.rule(one, next, depth + 1)),
            Rule::Choice(all) => {
                let starts = all.iter().map(|one| self.rule(one, next, depth + 1)).collect::<Result<Vec<_>, _>>()?;
                self.fork(&starts)
            }
            Rule::Repeat(one, may_lack) => {
                let again = self.push(State::Accept);
                let body = self.rule(one, again, depth + 1)?;
                self.grammar.states[again as usize] = self.fork(&[body, next]);
                return Ok(if *may_lack { again } else { body });
            }
        };
        let number = self.shared.get(&state).copied().unwrap_or_else(|| self.push(state));
        self.shared.insert(state, number);
        Ok(number)
    }
}

impl Grammar {
    /// Stands for the end of the sentence among `firsts`.
    pub const END: u128 = 1 << 127;

    pub fn bit(class: Class) -> u128 {
        1 << (class % 127)
    }

    /// A rule of `core` replaces the default one of its name, and any other pack's adds to it. `listed` are the roles
    /// that the language has words for.
    pub fn compile<'s>(
        source: &Source,
        own: impl Iterator<Item = (&'s Source, &'s str, &'s Spanned<String>)>,
        listed: &[&str],
        classes: &mut Classes,
    ) -> Result<Self> {
        let default: DefaultFile = source.parse()?;
        let mut rules: BTreeMap<&str, Vec<_>> = BTreeMap::new();
        let parse = |source: &Source, text: &Spanned<String>| {
            Ok::<_, anyhow::Error>((
                Rule::parse(text.get_ref()).map_err(|why| source.fault(text, why))?,
                source.place(text.span().start),
            ))
        };
        for (name, text) in &default.grammar {
            let rule = parse(source, text)?;
            // A language may have words for these, also where it replaces the rule.
            rule.0
                .classes()
                .into_iter()
                .filter(|name| !default.groups.contains_key(*name))
                .for_each(|name| _ = classes.add(name));
            rules.insert(name, vec![(rule.0, String::new())]);
        }
        for (source, name, text) in own {
            let rule = parse(source, text)?;
            let is_known = |name: &&str| {
                classes.get(name).is_some()
                    || listed.contains(name)
                    || name.starts_with('$')
                    || default.groups.contains_key(*name)
            };
            if let Some(name) = rule.0.classes().into_iter().find(|name| !is_known(name)) {
                return Err(
                    source.fault(text, format!("unknown class `{{{name}}}`{}", suggestion(name, classes.names())))
                );
            }
            let alternatives = rules.entry(name).or_default();
            alternatives.retain(|_| source.domain != "core");
            alternatives.push(rule);
        }
        let mut compiler = Compiler {
            rules: &rules,
            groups: &default.groups,
            classes,
            grammar: Self::default(),
            excluded: Vec::new(),
            copies: HashMap::new(),
            shared: HashMap::new(),
            forks: HashMap::new(),
        };
        let accept = compiler.push(State::Accept);
        let (guards, start) = (compiler.exclusions("guard"), compiler.named("sentence", accept, 0));
        let Compiler { mut grammar, excluded, .. } = compiler;
        (grammar.guards, grammar.start) = (guards.map_err(|why| anyhow!(why))?, start.map_err(|why| anyhow!(why))?);
        let count = classes.names().count();
        (grammar.exclusions, grammar.taken) = (vec![0; count], vec![false; count]);
        excluded.into_iter().zip(0..).for_each(|(class, place)| grammar.exclusions[class as usize] = 1 << place);
        grammar.states.shrink_to_fit();
        grammar.branches.shrink_to_fit();
        grammar.look_ahead();
        Ok(grammar)
    }

    fn look_ahead(&mut self) {
        let mut bits = vec![0; self.states.len()];
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for (index, state) in self.states.iter().enumerate() {
                let firsts = match state {
                    State::Take(class, ..) => {
                        self.taken[*class as usize] = true;
                        Self::bit(*class)
                    }
                    State::Mark(_, next) | State::Cost(_, next) => bits[*next as usize],
                    State::Fork(from, to) => self.branches[*from as usize..*to as usize]
                        .iter()
                        .fold(0, |firsts, next| firsts | bits[*next as usize]),
                    State::Accept => Self::END,
                };
                has_changed |= std::mem::replace(&mut bits[index], firsts) != firsts;
            }
        }
        let mut indexes = HashMap::new();
        self.firsts =
            bits.iter().map(|&own| *indexes.entry(own).or_insert_with(|| index_in(&mut self.sets, own))).collect();
    }

    pub fn takes(&self, class: Class) -> bool {
        self.taken.get(class as usize) == Some(&true)
    }

    pub fn exclusions(&self, classes: &[Class]) -> Exclusions {
        classes.iter().filter_map(|&class| self.exclusions.get(class as usize)).fold(0, |all, own| all | own)
    }
}
