//! One conversation's state: the open question, what follow-ups refer to, and what can be undone.

use std::time::Duration;

use super::agenda::{Agenda, AgendaBuilder, Before, Gap, Question};
use super::follow_up::follow_up;
use super::open::{Open, has_own_verb, skill_of};
use super::voice::{Instruction, Voice, Words};
use super::wishing::Wishing;
use super::{Part, Response, TurnContext};
use crate::base::command::{Command, Outcome};
use crate::base::home::{EntityId, Kind, Setting};
use crate::base::language::{Clause, Joint, Reader, Role, Skill, Verdict};
use crate::base::units::{Time, minutes};
use crate::decisions::energy::{Request, Which};

/// After this long, "yes" and "it" no longer refer to the previous turn.
const MEMORY: Duration = minutes(2);

#[derive(Clone, Debug, Default)]
pub struct Conversation {
    pub heard_at: Time,
    open: Option<Open>,
    last: Vec<Clause>,
    focus: Vec<EntityId>,
    /// The settings that undo the last turn that changed something.
    undo: Vec<(EntityId, Setting)>,
    /// The last turn was itself an undo, which a second one must not reverse.
    undid: bool,
    /// The request that undoes the last turn, if that turn started an event or set a limit.
    undo_demand: Option<Request>,
    /// The last turn was not about a device, so "it" can't mean one.
    is_elsewhere: bool,
    /// Steward acted in the last turn, as opposed to only answering or passing the sentence on.
    has_acted: bool,
    pub wishing: Wishing,
}

/// Whether a request is confirmed, and whether it is a correction.
#[derive(Clone, Copy, Default)]
struct Footing {
    is_confirmed: bool,
    /// It corrects the last turn, which is taken back first.
    corrects: bool,
}

/// Whether the clause names its target by a pronoun alone.
fn is_about_it(clause: &Clause) -> bool {
    clause
        .frame
        .targets
        .iter()
        .all(|mention| mention.has(Role::Pronoun) && !mention.has_device() && !mention.has_place())
}

impl Conversation {
    /// Responds to the clauses of one sentence. `reader` can read the sentence again, for example as an answer.
    pub fn respond(&mut self, mut heard: Vec<Clause>, reader: &Reader, context: &TurnContext) -> Response {
        if context.at.now.since(self.heard_at) > MEMORY {
            (self.open, self.last, self.focus, self.is_elsewhere) = Default::default();
        }
        self.heard_at = context.at.now;
        let voice = context.voice();
        let has_asked = self.open.is_some() || self.wishing.is_open();
        let answer = (has_asked || !self.last.is_empty()).then(|| reader.as_answer(&heard)).flatten();
        let mut clauses =
            answer.filter(|answer| has_asked || answer[0].joint == Joint::Correction).unwrap_or_else(|| heard.clone());
        if let Some(response) = self.wishing.answer(&clauses, context) {
            return self.after_wish(response);
        }
        if let Some(open) = self.open.take() {
            let first = clauses.first().map_or(Verdict::Foreign, |clause| clause.verdict);
            let is_confirming = open.gaps[0].question == Question::Confirm;
            let footing = Footing { is_confirmed: false, corrects: open.corrects };
            match first {
                Verdict::Cancel | Verdict::No | Verdict::Negated if clauses.len() == 1 => {
                    return Response::saying(voice.say("left-as-is", &[]), true);
                }
                Verdict::Yes if is_confirming && clauses[1..].iter().all(|more| open.is_echoed_by(more)) => {
                    return self.carry_out(open.clauses, context, Footing { is_confirmed: true, ..footing });
                }
                _ => {}
            }
            clauses.retain(|clause| clause.verdict != Verdict::Yes);
            if let Some(answered) = open.answered(&clauses, context) {
                return self.carry_out(answered, context, footing);
            }
            if let Some(response) = self.ask_again(open, &clauses, context) {
                return response;
            }
        }
        if let Some((corrects, follow_up)) = follow_up(&self.last, &clauses, context) {
            let corrects = corrects && self.has_acted && !self.undo_instructions(context).1;
            return self.carry_out(follow_up, context, Footing { is_confirmed: false, corrects });
        }
        reader.by_gist(&mut heard);
        if let [clause] = &mut heard[..] {
            let takes_back = clause.verdict == Verdict::Cancel
                || (clause.verdict == Verdict::Negated && !has_own_verb(&clause.frame));
            if takes_back && !self.undo.is_empty() && self.last.iter().any(|last| skill_of(last) == Some(Skill::Set)) {
                return Response::saying(voice.say("already-done", &[]), true);
            }
            if self.is_elsewhere && skill_of(clause) == Some(Skill::Set) && is_about_it(clause) {
                clause.verdict = Verdict::Foreign;
            }
        }
        self.carry_out(heard, context, Footing::default())
    }

    /// Repeats the question once after an unusable answer. `None` drops the question.
    fn ask_again(&mut self, open: Open, clauses: &[Clause], context: &TurnContext) -> Option<Response> {
        let is_attempt = |clause: &Clause| {
            clause.verdict == Verdict::Fragment
                || (clause.verdict == Verdict::Foreign
                    && clause
                        .frame
                        .roles
                        .without(Role::Article)
                        .without(Role::Preposition)
                        .without(Role::Room)
                        .without(Role::Yes)
                        .is_empty()
                    && clause.text.split_whitespace().count() <= 3)
        };
        if open.asked_twice || !clauses.iter().all(is_attempt) {
            return None;
        }
        let text = context.voice().say("ask-again", &[("question", open.gaps[0].text.as_str().into())]);
        self.open = Some(Open { asked_twice: true, ..open });
        Some(Response { asks: true, ..Response::saying(text, true) })
    }

    /// The instructions that undo the last change, and whether they would unlock or open a way into the home.
    fn undo_instructions(&self, context: &TurnContext) -> (Vec<Instruction>, bool) {
        let voice = context.voice();
        let opens = |(id, back): &(EntityId, Setting)| {
            context.names.guarded.contains(id)
                && (back.locked == Some(false)
                    || back.open == Some(true)
                    || back.on == Some(true)
                    || back.position > Some(0))
        };
        let instruction = |(id, back): &(EntityId, Setting)| {
            let entity = context.home.get(id)?;
            // Prefer the state from before demand response. If the undo shed the load again after the event had ended,
            // nothing would restore it.
            let back = context.controller.state_before_holding(id).unwrap_or(back);
            let instruction = voice.instruction(entity, &entity.state.setting, back.clone(), "");
            Some(if opens(&(id.clone(), back.clone())) {
                instruction
            } else {
                Instruction { words: Words { key: Instruction::UNDO.into(), values: Vec::new() }.into(), ..instruction }
            })
        };
        (self.undo.iter().filter_map(instruction).collect(), self.undo.iter().any(opens))
    }

    fn before(&self, clauses: &[Clause], context: &TurnContext, footing: Footing) -> Before {
        let mut before = Before { focus: self.focus.clone(), ..Before::default() };
        let entity = |id| context.home.get(id);
        if self.last.last().and_then(skill_of) == Some(Skill::Report) {
            before.asked_about = self.focus.iter().filter_map(|id| entity(id)?.listing.room.clone()).collect();
            before.asked_about.dedup();
            before.asked_about.truncate(usize::from(before.asked_about.len() == 1));
        }
        let was_changed = |id: &EntityId| self.undo.iter().any(|(changed, _)| changed == id);
        if clauses.iter().any(|clause| clause.frame.roles.has(Role::Back)) && self.focus.iter().any(was_changed) {
            before.focus.retain(was_changed);
        }
        if footing.corrects {
            before.expected = self
                .undo
                .iter()
                .filter_map(|(id, back)| Some((id.clone(), back.or(&entity(id)?.state.setting))))
                .collect();
        }
        before
    }

    fn carry_out(&mut self, clauses: Vec<Clause>, context: &TurnContext, footing: Footing) -> Response {
        let voice = context.voice();
        if let [clause] = &clauses[..] {
            let there = self.focus.first().and_then(|id| context.home.get(id)?.listing.room.clone());
            let is_wish = clause.verdict == Verdict::Wish;
            if let Some(response) =
                if is_wish { self.wishing.hear(clause, there, context) } else { self.wishing.recall(clause, context) }
            {
                return self.after_wish(response);
            }
        }
        let mut agenda = AgendaBuilder::draft(context, &clauses, self.before(&clauses, context, footing));
        let undoes = agenda.parts.contains(&Part::Undo);
        for part in agenda.parts.iter_mut().filter(|part| **part == Part::Undo) {
            let (instructions, lets_in) = self.undo_instructions(context);
            agenda.doubts.extend(lets_in.then(String::new));
            *part = match () {
                () if let Some(request) = &self.undo_demand => Part::Demand(request.clone()),
                () if instructions.is_empty() => Part::Say { text: voice.say("nothing-to-undo", &[]), worked: false },
                () => Part::Do(instructions),
            };
        }
        if agenda.parts.is_empty() && agenda.gaps.is_empty() {
            agenda.parts.push(Part::Say { text: voice.say("not-understood", &[]), worked: false });
        }
        if agenda.gaps.is_empty()
            && !agenda.doubts.is_empty()
            && !footing.is_confirmed
            && let Some(text) = confirmation(&agenda, voice)
        {
            agenda.gaps.push(Gap { question: Question::Confirm, text, at: (0, 0) });
        }
        let Agenda { mut parts, gaps, focus, settled, private, reading, .. } = agenda;
        if let Some(first) = gaps.first() {
            let response = Response { asks: true, reading, ..Response::saying(first.text.clone(), true) };
            self.open = Some(Open { clauses, gaps, asked_twice: false, corrects: footing.corrects });
            return response;
        }
        if footing.corrects && parts.iter().any(|part| matches!(part, Part::Do(_))) {
            parts.splice(
                0..0,
                Some(self.undo_instructions(context).0).filter(|instructions| !instructions.is_empty()).map(Part::Do),
            );
        }
        parts.extend(undoes.then(|| self.wishing.forget_if_undone(context)).flatten());
        // "It" never reaches back past something that was not understood or not found.
        let found_nothing = parts.iter().all(|part| matches!(part, Part::Pass { .. }));
        self.focus = if found_nothing { Vec::new() } else { focus };
        self.last = settled;
        self.is_elsewhere = self.last.iter().filter_map(skill_of).all(Skill::is_demand)
            && parts.iter().all(|part| matches!(part, Part::Pass { .. } | Part::Demand(_)));
        let acts =
            |part: &Part| !matches!(part, Part::Say { .. } | Part::Pass { .. } | Part::Demand(Request::Query(_)));
        self.has_acted = parts.iter().any(acts);
        if self.has_acted {
            self.undo_demand = parts.iter().find_map(|part| match part {
                Part::Demand(Request::Shift(_)) => Some(Request::Restore(Which::spoken())),
                Part::Demand(Request::Limit(_)) => Some(Request::Lift(Which::spoken())),
                _ => None,
            });
            self.undo.clear();
            self.undid = undoes;
        }
        if let ([clause], [Part::Pass { .. }]) = (&clauses[..], &parts[..]) {
            parts.extend(Wishing::consultation(clause, context));
        }
        Response { parts, asks: false, private, reading }
    }

    /// Updates the conversation after a wish. If its plan is carried out, "it" and undo then refer to that plan.
    fn after_wish(&mut self, response: Response) -> Response {
        (self.open, self.last) = Default::default();
        if let Some(Part::Do(instructions)) = response.parts.first() {
            self.focus = instructions.iter().flat_map(|instruction| instruction.command.entities()).cloned().collect();
            (self.undo, self.undo_demand, self.undid, self.is_elsewhere) = Default::default();
        }
        response
    }

    /// The slot that the open question is about.
    #[cfg(test)]
    pub fn asked(&self) -> Option<&str> {
        match &self.open.as_ref()?.gaps[0].question {
            Question::Target(super::finder::Found::Where | super::finder::Found::Which(_)) => {
                Some(super::stories::ROOM)
            }
            Question::Slot(slot) => Some(slot),
            _ => None,
        }
    }

    /// The built-in agent has done something, so an undo would no longer take back the last change.
    pub fn was_passed_on(&mut self) {
        if !self.has_acted {
            (self.undo, self.undo_demand) = Default::default();
        }
    }

    /// Notes what a turn really changed, so that it can be taken back.
    pub fn remember(&mut self, outcomes: &[Outcome]) {
        for outcome in outcomes.iter().filter(|outcome| !outcome.fate.is_refused() && !self.undid) {
            let Command::Set { entity, setting } = &outcome.command else { continue };
            let back = outcome.before.undoing(setting);
            match self.undo.iter_mut().find(|(id, _)| id == entity) {
                Some((_, earliest)) if earliest.is_off() => {}
                Some((_, earliest)) => *earliest = earliest.or(&back),
                None if back == Setting::default() || back == *setting || Kind::of(entity.domain()) == Kind::Scene => {}
                None => self.undo.push((entity.clone(), back)),
            }
        }
    }
}

/// The question that asks the resident to confirm a doubtful agenda.
fn confirmation(agenda: &Agenda, voice: Voice) -> Option<String> {
    let instructions = agenda.parts.iter().flat_map(|part| match part {
        Part::Do(instructions) => &instructions[..],
        _ => &[],
    });
    let mut asked = voice.instructions(instructions, ".ask");
    asked.extend(agenda.parts.iter().filter_map(|part| match part {
        Part::Demand(request) => voice.request(request),
        _ => None,
    }));
    if asked.is_empty() {
        return None;
    }
    let question = voice.say("ask-confirm", &[("deeds", voice.pack.list("list-and", &asked).into())]);
    let dropped = agenda.parts.iter().filter_map(|part| match part {
        Part::Say { text, worked: false } => Some(text),
        _ => None,
    });
    let mut sentences: Vec<_> =
        dropped.chain(&agenda.doubts).filter(|why| !why.is_empty()).cloned().chain([question]).collect();
    sentences.dedup();
    Some(sentences.join(" "))
}
