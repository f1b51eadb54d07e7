//! Resolves a sentence's clauses against the home. The result is an agenda: what to do, and what to ask first.

mod context;
mod instructions;
mod targeted;
mod untargeted;

use std::collections::HashMap;

use super::finder::{Finder, Found};
use super::voice::Voice;
use super::{Part, TurnContext};
use crate::base::home::{EntityId, RoomId, Setting};
use crate::base::language::{Bound, Clause, Measure, Role, Skill, Verdict};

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
    /// The index of the clause, and of the mention in it.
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
    pub settled: Vec<Clause>,
    /// Holds a health reading.
    pub private: bool,
    /// How each clause was read.
    pub reading: Vec<String>,
}

/// A sentence may give a command to every exposed entity, and this many more.
const SPARE_INSTRUCTIONS: usize = 500;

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

pub struct AgendaBuilder<'a> {
    context: &'a TurnContext<'a>,
    clauses: &'a [Clause],
    finder: Finder<'a>,
    voice: Voice<'a>,
    agenda: Agenda,
    focus_is_fresh: bool,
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
    pub fn draft(context: &'a TurnContext<'a>, clauses: &'a [Clause], before: Before) -> Agenda {
        let (home, pack) = (context.home, &context.language.pack);
        let finder = Finder { home, names: context.names, pack };
        let agenda = Agenda { focus: before.focus, ..Agenda::default() };
        let mut builder = Self {
            context,
            clauses,
            finder,
            voice: Voice { pack, home },
            agenda,
            focus_is_fresh: false,
            expected: before.expected,
            asked_about: before.asked_about,
        };
        let most_instructions = SPARE_INSTRUCTIONS + context.names.entities.len();
        for at in 0..clauses.len() {
            builder.clause(at);
            let instructions = builder
                .agenda
                .parts
                .iter()
                .map(|part| if let Part::Do(instructions) = part { instructions.len() } else { 0 });
            if instructions.sum::<usize>() > most_instructions {
                let text = builder.voice.say("too-much", &[]);
                return Agenda { parts: vec![Part::Say { text, worked: false }], ..Agenda::default() };
            }
        }
        builder.agenda.gaps.sort_by_key(|gap| !matches!(gap.question, Question::Target(_)));
        builder.agenda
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
        let is_idle = bound.intent.does == Skill::Restore && !self.context.controller.ledger.claims.has_running();
        if is_doubtful && !is_idle && !bound.intent.does.only_answers() {
            self.agenda.doubts.push(String::new());
        }
        bound.is_complete()
    }

    /// Whether the clause is too poorly understood to ask follow-up questions about.
    fn is_too_vague(&self, at: usize, bound: &Bound) -> bool {
        !bound.left_over.is_empty() || self.clauses[at].doubtful
    }
}
