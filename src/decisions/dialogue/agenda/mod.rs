//! Resolves a sentence's clauses against the home. The result is an agenda: what to do, and what to ask first.

mod context;
mod day;
mod deferred;
mod history;
mod instructions;
mod lists;
mod targeted;
mod untargeted;

use std::collections::HashMap;

use super::reading::{self, Understood};

use super::decision::{Terms, Verdict, decide};
use super::finder::{Finder, Found};
use super::voice::Voice;
use super::{Part, TurnContext};
use crate::base::home::{EntityId, RoomId, Setting};
use crate::base::language::{Act, Bound, Mood, Point, Skill};

#[derive(Clone, Debug, PartialEq)]
pub enum Question {
    /// Which room, which device, or which of these.
    Target(Found),
    Slot(String),
    Confirm,
}

/// Something that a request lacks, with the question that asks for it.
#[derive(Clone, Debug)]
pub struct Gap {
    pub question: Question,
    pub text: String,
    /// The index of the clause, and of the target in it.
    pub at: (usize, usize),
}

/// What a sentence asks for. Its parts are carried out only once there are no gaps.
#[derive(Debug, Default)]
pub struct Agenda {
    pub parts: Vec<Part>,
    /// Everything that is missing. Targets are asked for before values.
    pub gaps: Vec<Gap>,
    /// Reasons to confirm before acting, spoken before the question. An empty string asks without giving a reason.
    pub doubts: Vec<String>,
    pub focus: Vec<EntityId>,
    /// The requests with their pronouns resolved, for follow-ups.
    pub settled: Vec<Act>,
    /// Some act was understood beyond doubt, so the sentence is not the built-in agent's.
    pub is_ours: bool,
    /// Holds a health reading.
    pub private: bool,
    /// How each clause was read.
    pub reading: Vec<String>,
    pub understood: Vec<Understood>,
}

/// A sentence may give a command to every exposed entity, and this many more.
const SPARE_INSTRUCTIONS: usize = 500;

pub struct AgendaBuilder<'a> {
    context: &'a TurnContext<'a>,
    acts: &'a [Act],
    finder: Finder<'a>,
    voice: Voice<'a>,
    agenda: Agenda,
    focus_is_fresh: bool,
    /// The decision about the act at hand was to ask first.
    asks_first: bool,
    /// The states that earlier clauses will have brought about.
    expected: HashMap<EntityId, Setting>,
    asked_about: Vec<RoomId>,
}

/// The context that earlier turns pass on to this one.
#[derive(Default)]
pub struct Before {
    /// What "it" and "them" are.
    pub focus: Vec<EntityId>,
    /// The rooms that the last turn asked a question about.
    pub asked_about: Vec<RoomId>,
    /// For a correction: the states that devices will have once the last turn is undone.
    pub expected: HashMap<EntityId, Setting>,
}

impl<'a> AgendaBuilder<'a> {
    pub fn draft(context: &'a TurnContext<'a>, acts: &'a [Act], before: Before) -> Agenda {
        let (home, pack) = (context.home, &context.language.pack);
        let finder = Finder { home, names: context.names, pack };
        let agenda = Agenda { focus: before.focus, ..Agenda::default() };
        let mut builder = Self {
            context,
            acts,
            finder,
            voice: Voice { pack, home },
            agenda,
            focus_is_fresh: false,
            asks_first: false,
            expected: before.expected,
            asked_about: before.asked_about,
        };
        let most_instructions = SPARE_INSTRUCTIONS + context.names.entities.len();
        for at in 0..acts.len() {
            builder.act(at);
            let instructions = builder
                .agenda
                .parts
                .iter()
                .map(|part| if let Part::Do(instructions) = part { instructions.len() } else { 0 });
            if instructions.sum::<usize>() > most_instructions {
                let text = builder.voice.say("too-much", &[]);
                return Agenda { parts: vec![Part::Say { text, worked: false }], is_ours: true, ..Agenda::default() };
            }
        }
        builder.agenda.gaps.sort_by_key(|gap| !matches!(gap.question, Question::Target(_)));
        builder.agenda
    }

    fn note_reading(&mut self, act: &Act, bound: Option<&Bound>, found: Option<&Found>) {
        self.agenda.reading.push(reading::explain(act, bound, found));
        self.agenda.understood.push(Understood::of(act, bound, found, self.context.home));
    }

    fn refuse(&mut self, text: String) {
        self.agenda.parts.push(Part::Say { text, worked: false });
    }

    fn tell(&mut self, text: String) {
        self.agenda.parts.push(Part::Say { text, worked: true });
    }

    /// Offers the act to the built-in agent, and says `key` if that won't have it either.
    fn pass(&mut self, act: &Act, terms: Terms, key: &str, text: &str) {
        let otherwise = self.voice.say(key, &[("text", text.into())]);
        self.agenda.parts.push(if act.is_unsure {
            Part::Say { text: otherwise, worked: false }
        } else {
            Part::Pass { text: act.text.clone(), terms, otherwise }
        });
    }

    fn give_up(&mut self, act: &Act) {
        self.pass(
            act,
            Terms::Strict,
            if self.acts.len() > 1 { "part-not-understood" } else { "not-understood" },
            &act.text,
        );
    }

    fn act(&mut self, at: usize) {
        let act = &self.acts[at];
        let text = if let Some(Point::Unknown(condition)) = &act.when.start { condition } else { &act.text };
        // A language that was added for the first release has no words for times.
        let voice = self.voice;
        let known = |key: &'static str| if voice.pack.has(key) { key } else { "only-now" };
        let say = |key| voice.say(known(key), &[("text", text.as_str().into())]);
        if act.request().is_none() {
            self.note_reading(act, act.intents(self.voice.pack).first(), None);
        }
        self.agenda.is_ours |= matches!(act.mood, Mood::Wish | Mood::Thanks);
        match decide(act, self.acts) {
            Verdict::Request(Skill::Undo, _)
                if act.unexplained.is_empty() && act.amounts.is_empty() && act.names_nothing() =>
            {
                self.agenda.is_ours = true;
                self.agenda.doubts.extend(act.is_unsure.then(String::new));
                self.agenda.parts.push(Part::Undo);
            }
            Verdict::Request(_, asks_first) => self.request(at, asks_first),
            _ if self.is_an_exception(at) => {}
            Verdict::Pass(..) if self.add_to_list(act) => {}
            Verdict::Pass(terms, key) => self.pass(act, terms, known(key), &act.text),
            Verdict::Refuse(key) => self.refuse(say(key)),
            Verdict::Tell(_) if act.mood == Mood::Negation && self.call_off(act) => self.agenda.is_ours = true,
            Verdict::Tell(key) => self.tell(say(key)),
            Verdict::Overlook => {}
            Verdict::AskWhere => self.agenda.gaps.push(Gap {
                question: Question::Target(Found::Where),
                text: say("ask-room"),
                at: (at, 0),
            }),
        }
    }

    fn request(&mut self, at: usize, asks_first: bool) {
        let act = &self.acts[at];
        let intents = act.intents(self.voice.pack);
        let Some(best) = intents.first() else { return self.give_up(act) };
        if !best.is_complete() && self.is_an_exception(at) {
            return;
        }
        let timing = match self.timing(act, best) {
            Ok(timing) => timing,
            Err(why) => {
                self.note_reading(act, Some(best), None);
                self.agenda.is_ours = true;
                return self.refuse(why);
            }
        };
        let (parts, doubts) = (self.agenda.parts.len(), self.agenda.doubts.len());
        self.asks_first = asks_first;
        let mut settled = act.clone();
        if best.intent.on.is_empty() {
            self.note_reading(act, Some(best), None);
            self.untargeted(at, best);
            if best.intent.does != Skill::Undo {
                self.agenda.focus.clear();
            }
        } else {
            let mut touched = Vec::new();
            for index in 0..act.targets.len() {
                if let Some((target, entities)) = self.targeted((at, index), &intents) {
                    settled.targets[index] = target;
                    touched.extend(entities);
                }
            }
            if !touched.is_empty() {
                (self.agenda.focus, self.focus_is_fresh) = (touched, true);
            }
        }
        self.defer(parts, &timing);
        let is_done = |part: &Part| !matches!(part, Part::Pass { .. } | Part::Say { worked: false, .. });
        self.agenda.is_ours |= self.agenda.parts[parts..].iter().any(is_done)
            && (self.agenda.doubts.len() == doubts || best.intent.confirm)
            && (best.intent.does != Skill::Say || self.acts.len() == 1);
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
        let is_doubtful = self.asks_first || !bound.unexplained.is_empty() || bound.intent.confirm;
        let is_idle = bound.intent.does == Skill::Restore && !self.context.controller.ledger.claims.has_running();
        if is_doubtful && !is_idle && !bound.intent.does.only_answers() {
            self.agenda.doubts.push(String::new());
        }
        bound.is_complete()
    }

    /// Whether the clause is too poorly understood to ask follow-up questions about.
    fn is_too_vague(&self, bound: &Bound) -> bool {
        !bound.unexplained.is_empty() || self.asks_first
    }
}
