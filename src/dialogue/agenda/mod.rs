//! Goes through a sentence's clauses against the home: either everything to do, or the one question to ask first.

mod context;
mod deeds;

use std::collections::{HashMap, HashSet};

use super::answers::Question as StateQuestion;
use super::finder::{Certainty, Finder, Found};
use super::voice::{Deed, Voice, Words};
use super::{Listener, Part, demand_words};
use crate::command::{Command, Value};
use crate::demand::{Query, Request};
use crate::home::{EntityId, Kind, RoomId, Setting};
use crate::language::{Bound, Clause, Frame, Measure, Mention, Role, Skill, Verdict};

#[derive(Clone, Debug, PartialEq)]
pub enum Question {
    /// Which room, which device, or which of these.
    Target(Found),
    Slot(String),
    Confirm,
}

/// A question, with the words to ask it.
#[derive(Clone, Debug)]
pub struct Gap {
    pub question: Question,
    pub text: String,
    /// The clause, and the mention in it.
    pub at: (usize, usize),
}

#[derive(Debug, Default)]
pub struct Agenda {
    pub parts: Vec<Part>,
    /// Everything that is missing. Targets are asked for before values.
    pub gaps: Vec<Gap>,
    /// Why to ask before acting, in words to put before the question.
    pub doubts: Vec<String>,
    pub focus: Vec<EntityId>,
    /// The requests with their pronouns resolved, for follow-ups.
    pub settled: Vec<Clause>,
    /// Holds a health reading.
    pub private: bool,
    /// How each clause was read.
    pub reading: Vec<String>,
}

/// Slot names and values as a line, for `steward chat --explain`.
fn explain(bound: &Bound, found: Option<&Found>) -> String {
    let words = bound.words.iter().map(|(slot, value, _)| format!(" {slot}={value}"));
    let amounts = bound.amounts.iter().map(|(slot, amount)| format!(" {slot}={}", amount.value));
    let target = found.map(|found| match found {
        Found::These(ids, _) => {
            format!(" on {}", ids.iter().take(12).map(EntityId::as_str).collect::<Vec<_>>().join(" "))
        }
        Found::Which(_) => " on Which".into(),
        other => format!(" on {other:?}"),
    });
    let left_over = (!bound.left_over.is_empty()).then(|| format!(" unexplained: {}", bound.left_over.join(" ")));
    format!(
        "{}.{} {:.2}{}",
        bound.intent.domain,
        bound.intent.name,
        bound.score,
        words.chain(amounts).chain(target).chain(left_over).collect::<String>()
    )
}

pub struct Drafter<'a> {
    listener: &'a Listener<'a>,
    clauses: &'a [Clause],
    finder: Finder<'a>,
    voice: Voice<'a>,
    agenda: Agenda,
    focus_is_fresh: bool,
    /// The states that earlier clauses will have brought about.
    expected: HashMap<EntityId, Setting>,
    asked_about: Vec<RoomId>,
}

/// What earlier turns leave to this one.
#[derive(Default)]
pub struct Before {
    /// What "it" and "them" are.
    pub focus: Vec<EntityId>,
    /// The rooms that the last turn asked a question about.
    pub asked_about: Vec<RoomId>,
    /// The states that a correction first goes back to.
    pub expected: HashMap<EntityId, Setting>,
}

impl<'a> Drafter<'a> {
    pub fn draft(listener: &'a Listener<'a>, clauses: &'a [Clause], before: Before) -> Agenda {
        let (home, pack) = (listener.home, &listener.language.pack);
        let finder = Finder { home, names: listener.names, pack };
        let agenda = Agenda { focus: before.focus, ..Agenda::default() };
        let mut drafter = Self {
            listener,
            clauses,
            finder,
            voice: Voice { pack, home },
            agenda,
            focus_is_fresh: false,
            expected: before.expected,
            asked_about: before.asked_about,
        };
        (0..clauses.len()).for_each(|at| drafter.clause(at));
        drafter.agenda.gaps.sort_by_key(|gap| !matches!(gap.question, Question::Target(_)));
        drafter.agenda
    }

    fn refuse(&mut self, text: String) {
        self.agenda.parts.push(Part::Say { text, worked: false });
    }

    fn tell(&mut self, text: String) {
        self.agenda.parts.push(Part::Say { text, worked: true });
    }

    /// Offers the clause to the built-in agent, and says `key` if that has no strict match either.
    fn pass(&mut self, clause: &Clause, key: &str, text: &str) {
        let otherwise = self.voice.say(key, &[("text", text.into())]);
        self.agenda.parts.push(Part::Pass { text: clause.text.clone(), otherwise });
    }

    fn clause(&mut self, at: usize) {
        let clause = &self.clauses[at];
        let alone = self.clauses.len() == 1;
        let has_request = self.clauses.iter().any(|other| matches!(other.verdict, Verdict::Request(_)));
        if !matches!(clause.verdict, Verdict::Request(_)) {
            self.agenda.reading.push(format!("\"{}\": {:?}", clause.text, clause.verdict));
        }
        match clause.verdict {
            Verdict::Request(skill) => self.request(at, skill),
            Verdict::Negated | Verdict::Remark | Verdict::Cancel | Verdict::Yes | Verdict::No if has_request => {}
            // A remark beside a request needs no answer.
            Verdict::Foreign
                if has_request
                    && clause.frame.roles.any(&[Role::Report, Role::Condition])
                    && !clause.frame.roles.any(&[Role::Foreign, Role::What]) => {}
            Verdict::Foreign
                if clause.frame.roles.has(Role::Condition)
                    && self.clauses.iter().any(|other| other.verdict == Verdict::NotNow) => {}
            Verdict::Why => self.refuse(self.voice.say("no-reason", &[])),
            // Only a wish that lacks its room gets here.
            Verdict::Wish => self.agenda.gaps.push(Gap {
                question: Question::Target(Found::Where),
                text: self.voice.say("ask-room", &[]),
                at: (at, 0),
            }),
            Verdict::Thanks => self.tell(self.voice.say("welcome", &[])),
            // "…, but I need the kitchen" has been taken as an exception.
            Verdict::Foreign | Verdict::Fragment if self.is_an_exception(at) => {}
            Verdict::Negated | Verdict::Cancel => self.tell(self.voice.say("left-as-is", &[])),
            Verdict::NotNow
                if clause.frame.roles.has(Role::Condition)
                    || !clause.frame.amounts.iter().any(|amount| amount.measure == Measure::Seconds) =>
            {
                self.pass_or_refuse(clause, alone, "only-now");
            }
            Verdict::NotNow => self.pass_or_refuse(
                clause,
                !self.clauses.iter().any(|other| other.frame.roles.has(Role::Condition)),
                "only-now",
            ),
            Verdict::Remark => self.pass_or_refuse(clause, alone, "nothing-asked"),
            Verdict::Foreign => {
                let is_guarded = self.clauses.iter().any(|other| {
                    !other.frame.roles.has(Role::Foreign)
                        && other.frame.roles.any(&[Role::Condition, Role::Hearsay, Role::Time, Role::Negation])
                });
                self.pass_or_refuse(
                    clause,
                    alone || !is_guarded,
                    if alone { "not-understood" } else { "part-not-understood" },
                );
            }
            Verdict::Fragment | Verdict::Yes | Verdict::No => {
                self.pass_or_refuse(clause, alone && clause.verdict == Verdict::Fragment, "not-understood")
            }
        }
    }

    /// A clause goes to the built-in agent only if it means the same without its neighbours.
    fn pass_or_refuse(&mut self, clause: &Clause, may_pass: bool, key: &str) {
        if may_pass {
            self.pass(clause, key, &clause.text)
        } else {
            self.refuse(self.voice.say(key, &[("text", clause.text.as_str().into())]))
        }
    }

    fn request(&mut self, at: usize, skill: Skill) {
        let clause = &self.clauses[at];
        let intents = clause.frame.intents(skill, self.voice.pack);
        let Some(best) = intents.first() else { return self.pass(clause, "not-understood", &clause.text) };
        if !best.is_complete() && self.is_an_exception(at) {
            return;
        }
        let mut settled = clause.clone();
        if best.intent.on.is_empty() {
            self.agenda.reading.push(format!("\"{}\": {}", clause.text, explain(best, None)));
            self.untargeted(at, best);
            if best.intent.does != Skill::Undo {
                self.agenda.focus.clear();
            }
        } else {
            let mut touched = Vec::new();
            for index in 0..clause.frame.targets.len() {
                if let Some((mention, entities)) = self.targeted((at, index), &intents) {
                    settled.frame.targets[index] = mention;
                    touched.extend(entities);
                }
            }
            if !touched.is_empty() {
                (self.agenda.focus, self.focus_is_fresh) = (touched, true);
            }
        }
        self.agenda.settled.push(settled);
    }

    /// Notes a question for each slot that is missing, and a doubt if there is one. Returns whether none is missing.
    fn is_ready(&mut self, at: (usize, usize), bound: &Bound) -> bool {
        let pack = self.voice.pack;
        for slot in bound.missing() {
            let text = pack
                .find(&format!("ask-{}-{slot}", bound.intent.name), &[])
                .unwrap_or_else(|| pack.say(&format!("ask-{slot}"), &[]));
            self.agenda.gaps.push(Gap { question: Question::Slot(slot.into()), text, at });
        }
        let is_doubtful = self.clauses[at.0].doubtful || !bound.left_over.is_empty() || bound.intent.confirm;
        if is_doubtful && !bound.intent.does.only_answers() {
            self.agenda.doubts.push(String::new());
        }
        bound.is_complete()
    }

    /// A clause with stray words is not worth a string of questions.
    fn is_too_vague(&self, at: usize, bound: &Bound) -> bool {
        !bound.left_over.is_empty() || self.clauses[at].doubtful
    }

    fn untargeted(&mut self, at: usize, bound: &Bound) {
        let clause = &self.clauses[at];
        let has_subject = !clause.frame.loose.is_empty() || !clause.frame.targets[0].strangers.is_empty();
        let is_unsure = !bound.left_over.is_empty() || (clause.doubtful && !bound.is_complete() && !has_subject);
        if is_unsure && (bound.amounts.is_empty() || !bound.is_complete()) {
            return self.pass(clause, "not-understood", &clause.text);
        }
        if !self.is_ready((at, 0), bound) {
            return;
        }
        match bound.intent.does {
            Skill::Say => self.tell(self.voice.say(&bound.intent.name, &[])),
            Skill::Rooms => {
                let used =
                    |room: &&RoomId| self.finder.names.entities.iter().any(|known| known.room.as_ref() == Some(room));
                let rooms: Vec<_> = self
                    .voice
                    .home
                    .layout
                    .rooms
                    .iter()
                    .filter(|(id, _)| used(id))
                    .map(|(_, room)| room.name.as_str())
                    .take(30)
                    .collect();
                self.tell(self.voice.say(
                    "rooms",
                    &[("count", rooms.len().into()), ("rooms", self.voice.pack.list("list-and", &rooms).into())],
                ));
            }
            Skill::Undo => self.agenda.parts.push(Part::Undo),
            Skill::Action => self.action(bound, Vec::new()),
            _ => match self.spared(at, bound).map(|spare| demand_words::request(bound, clause.frame.roles, spare)) {
                Err(exception) => self.refuse_exception(exception, clause),
                Ok(Some(Ok(request))) => self.agenda.parts.push(Part::Demand(request)),
                Ok(Some(Err(refusal))) => self.refuse(self.voice.refusal(&refusal)),
                Ok(None) => self.refuse(self.voice.say("by-how-much", &[])),
            },
        }
    }

    fn action(&mut self, bound: &Bound, entities: Vec<EntityId>) {
        let value_of = |slot: &str| {
            bound
                .amount(slot)
                .map(|amount| Value::Number(amount.value))
                .or_else(|| bound.word(slot).map(|value| Value::Text(value.into())))
        };
        let spoken = bound.words.iter().map(|(slot, _, text)| (slot.to_string(), text.clone()));
        let values = spoken
            .chain(bound.amounts.iter().map(|(slot, amount)| ((*slot).into(), self.voice.pack.number(amount.value))))
            .collect();
        let command = Command::Call {
            action: bound.intent.action.clone().unwrap_or_default(),
            entities,
            data: bound.intent.data(value_of),
        };
        let words = Words { key: bound.intent.name.clone(), values }.into();
        self.agenda.parts.push(Part::Do(vec![Deed { command, words }]));
    }

    /// Returns the mention as resolved, and the entities that it was about.
    fn targeted(&mut self, at: (usize, usize), intents: &[Bound]) -> Option<(Mention, Vec<EntityId>)> {
        let clause = &self.clauses[at.0];
        let (bound, mention, found, around) = self.find(at, intents);
        self.agenda.reading.push(format!("\"{}\": {}", clause.text, explain(bound, Some(&found))));
        let is_vital = mention.loosened().things.iter().any(|(thing, _)| self.voice.pack.domains.things[*thing].vital);
        let (mut entities, certainty) = match found {
            Found::These(entities, certainty) if bound.is_complete() || !self.is_too_vague(at.0, bound) => {
                let is_inferred = around.is_inferred
                    && !mention.loosened().has_place()
                    && !mention.has(Role::Pronoun)
                    && !mention.has(Role::All)
                    && entities.iter().any(|id| {
                        self.finder
                            .known(id)
                            .is_some_and(|known| known.room.iter().any(|room| around.borrowed.contains(room)))
                    });
                let is_guess = is_inferred && mention.named.is_empty() && mention.has_device();
                (entities, if is_guess { Certainty::Guess } else { certainty })
            }
            Found::Unknown | Found::NoneThere | Found::Unfit(_) => {
                self.excuse(clause, &mention, &found);
                return None;
            }
            _ if self.is_too_vague(at.0, bound) => {
                self.pass(clause, "not-understood", &clause.text);
                return None;
            }
            _ => {
                let text = match &found {
                    Found::Which(choices) => self.voice.say(
                        if is_vital { "ask-whose" } else { "ask-which" },
                        &[("choices", self.voice.roll("list-or", choices, 5).into())],
                    ),
                    Found::What => self.voice.say("ask-device", &[]),
                    _ => self.voice.say("ask-room", &[]),
                };
                self.agenda.gaps.push(Gap { question: Question::Target(found), text, at });
                self.is_ready(at, bound);
                return None;
            }
        };
        for (exception, is_own) in self.exceptions(at.0) {
            match self.finder.excepted(exception, bound, &around) {
                Some(left_out) if is_own || mention.named.is_empty() => {
                    let left_out: HashSet<_> = left_out.into_iter().collect();
                    entities.retain(|id| !left_out.contains(id));
                }
                None if is_own => {
                    self.refuse_exception(exception, clause);
                    return None;
                }
                None if mention.named.is_empty() && !exception.text.is_empty() => {
                    self.agenda.doubts.push(self.voice.say("unknown", &[("text", exception.text.as_str().into())]))
                }
                _ => {}
            }
        }
        if clause.frame.roles.has(Role::Rest) {
            entities.retain(|id| !around.focus.is_empty() && !around.focus.contains(id));
        }
        if entities.is_empty() {
            self.refuse(self.voice.say("nothing-left", &[]));
        } else if self.is_ready(at, bound) {
            match bound.intent.does {
                Skill::Report => entities = self.report(&clause.frame, &mention, bound, &entities),
                Skill::Why => self.agenda.parts.push(Part::Demand(Request::Query(Query::Why(entities.clone())))),
                Skill::Action => {
                    self.weigh(&mention, certainty, entities.iter().any(|id| self.is_guarded(id)));
                    self.action(bound, entities.clone());
                }
                _ => self.set(at, &mention, bound, &entities, certainty),
            }
        }
        let has_sort = mention.sort().has_device() || (mention.has_place() && mention.named.is_empty());
        let resolved = if has_sort { mention } else { self.as_named(&entities) };
        Some((resolved, entities))
    }

    /// A mention of exactly these entities, which a follow-up can move to another room.
    fn as_named(&self, entities: &[EntityId]) -> Mention {
        let things = &self.voice.pack.domains.things;
        let known = entities.first().and_then(|id| self.finder.known(id));
        let thing = known.filter(|known| known.kind != Kind::Switch).and_then(|known| {
            known.things.iter().find(|&&thing| !things[thing].aspect && things[thing].name == things[thing].like)
        });
        let sort = Mention {
            things: thing.map(|&thing| (thing, String::new())).into_iter().collect(),
            rooms: known.and_then(|known| known.room.clone()).into_iter().collect(),
            ..Mention::default()
        };
        Mention {
            named: entities.into(),
            spelt_out: Some(Box::new(sort)),
            roles: Role::All.into(),
            guessed: true,
            ..Mention::default()
        }
    }

    pub(super) fn refuse_exception(&mut self, exception: &Mention, clause: &Clause) {
        let text = if exception.text.is_empty() { &clause.text } else { &exception.text };
        self.refuse(self.voice.say("unknown-exception", &[("text", text.as_str().into())]));
    }

    fn excuse(&mut self, clause: &Clause, mention: &Mention, found: &Found) {
        let text = if mention.text.is_empty() { &clause.text } else { &mention.text };
        match found {
            Found::Unfit(id) if self.voice.home.get(id).is_some_and(|entity| entity.kind != Kind::Other) => {
                self.refuse(self.voice.about("cannot", std::slice::from_ref(id)))
            }
            _ => {
                let key = if *found == Found::NoneThere { "none-there" } else { "unknown" };
                if clause.frame.targets.len() == 1 {
                    self.pass(clause, key, text)
                } else {
                    self.refuse(self.voice.say(key, &[("text", text.as_str().into())]))
                }
            }
        }
    }

    fn report(&mut self, frame: &Frame, mention: &Mention, bound: &Bound, entities: &[EntityId]) -> Vec<EntityId> {
        let things = &self.voice.pack.domains.things;
        let is_vital = entities
            .iter()
            .filter_map(|id| self.finder.known(id))
            .flat_map(|known| &known.things)
            .any(|&thing| things[thing].vital);
        let mut names: Vec<_> =
            mention.loosened().things.iter().map(|(thing, _)| things[*thing].name.as_str()).collect();
        names.extend(bound.intent.assume.as_deref().filter(|_| !mention.has_device()));
        let answer =
            StateQuestion { voice: self.voice, frame, bound, things: names, is_vital, now: self.listener.at.now }
                .answer(entities);
        self.agenda.private |= is_vital;
        self.tell(answer.text);
        answer.about
    }
}
