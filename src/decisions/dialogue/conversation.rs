//! One conversation's state: the open question, what follow-ups refer to, and what can be undone.

use std::time::Duration;

use super::agenda::{Agenda, AgendaBuilder, Before, Gap, Question};
use super::follow_up::follow_up;
use super::open::Open;
use super::voice::{Instruction, Voice, Words};
use super::wishing::Wishing;
use super::{Part, Response, TurnContext};
use crate::base::command::{Command, Outcome};
use crate::base::home::{EntityId, Kind, Setting};
use crate::base::language::{Act, Mood, Role, Skill};
use crate::base::units::{Time, minutes};
use crate::decisions::energy::{Request, Shift, Which};

/// After this long, "yes" and "it" no longer refer to the previous turn.
const MEMORY: Duration = minutes(2);

#[derive(Clone, Debug, Default)]
pub struct Conversation {
    pub heard_at: Time,
    open: Option<Open>,
    last: Vec<Act>,
    focus: Vec<EntityId>,
    /// The focus before that, which "both" takes in.
    earlier: Vec<EntityId>,
    /// The settings that undo the last turn that changed something.
    undo: Vec<(EntityId, Setting)>,
    /// The commands for later that the last such turn has stored.
    pub planned: Vec<u64>,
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

impl Conversation {
    /// Responds to the acts of one sentence.
    pub fn respond(&mut self, mut acts: Vec<Act>, context: &TurnContext) -> Response {
        if context.at.now.since(self.heard_at) > MEMORY {
            (self.open, self.last, self.focus, self.is_elsewhere) = Default::default();
        }
        self.heard_at = context.at.now;
        if let Some(response) = self.wishing.answer(&acts, context) {
            return self.after_wish(response);
        }
        if let Some(response) = self.open.take().and_then(|open| self.answer(open, &acts, context)) {
            return response;
        }
        if let Some((corrects, follow_up)) = follow_up(&self.last, &acts, &context.language.pack) {
            let corrects = corrects && self.has_acted && !self.undo_instructions(context).1;
            return self.carry_out(follow_up, context, Footing { is_confirmed: false, corrects });
        }
        let may_undo =
            self.has_acted && (!self.undo.is_empty() || self.undo_demand.is_some() || !self.planned.is_empty());
        if let Some(act) = acts.iter_mut().rfind(|act| !matches!(act.mood, Mood::Remark | Mood::No)) {
            let is_about_it = act.names_nothing() && act.has(Role::Pronoun);
            match act.mood {
                Mood::Cancel
                    if may_undo && (act.has(Role::Retract) || self.undo.is_empty() && !self.planned.is_empty()) =>
                {
                    (act.mood, act.skill) = (Mood::Command, Some(Skill::Undo))
                }
                Mood::Cancel | Mood::Negation if may_undo && !act.has_verb() && act.names_nothing() => {
                    return Response::saying(context.voice().say("already-done", &[]), true);
                }
                Mood::Command if self.is_elsewhere && act.skill == Some(Skill::Set) && is_about_it => {
                    (act.mood, act.skill) = (Mood::Unknown, None)
                }
                Mood::Command
                    if may_undo
                        && act.skill == Some(Skill::Restore)
                        && act.names_nothing()
                        && !context.controller.ledger.claims.has_running() =>
                {
                    *act = Act { skill: Some(Skill::Undo), ..Act::of(Mood::Command, &act.text) }
                }
                // "21 degrees, please."
                Mood::Fragment if act.has_degrees() => {
                    (act.mood, act.skill, act.is_unsure) = (Mood::Command, Some(Skill::Set), true)
                }
                _ => {}
            }
        }
        self.carry_out(acts, context, Footing::default())
    }

    /// `None` if the acts are no answer, which drops the question. It is repeated once after an unusable answer.
    fn answer(&mut self, open: Open, acts: &[Act], context: &TurnContext) -> Option<Response> {
        let (voice, footing) = (context.voice(), Footing { is_confirmed: false, corrects: open.corrects });
        let declines = |act: &Act| matches!(act.mood, Mood::Cancel | Mood::No | Mood::Negation);
        if acts.iter().any(declines) && acts.iter().all(|act| act.request().is_none() && act.mood != Mood::Fragment) {
            return Some(Response::saying(voice.say("left-as-is", &[]), true));
        }
        if open.gaps[0].question == Question::Confirm
            && acts[0].mood == Mood::Yes
            && acts.iter().all(|more| open.is_echoed_by(more))
        {
            return Some(self.carry_out(open.acts, context, Footing { is_confirmed: true, ..footing }));
        }
        let answers: Vec<_> =
            acts.iter().filter(|act| !matches!(act.mood, Mood::Yes | Mood::No | Mood::Thanks)).cloned().collect();
        if let Some(answered) = open.answered(&answers, voice.pack) {
            return Some(self.carry_out(answered, context, footing));
        }
        let is_attempt = |act: &Act| {
            act.mood == Mood::Fragment
                || (act.mood == Mood::Unknown
                    && !act.has(Role::Guard)
                    && !act.has_verb()
                    && act.text.split_whitespace().count() <= 3)
        };
        if open.asked_twice || !answers.iter().all(is_attempt) {
            return None;
        }
        let text = voice.say("ask-again", &[("question", open.gaps[0].text.as_str().into())]);
        self.open = Some(Open { asked_twice: true, ..open });
        Some(Response { asks: true, is_unclear: true, ..Response::saying(text, true) })
    }

    /// The instructions that undo the last change, and whether they would unlock or open a way into the home.
    fn undo_instructions(&self, context: &TurnContext) -> (Vec<Instruction>, bool) {
        let voice = context.voice();
        let opens = |(id, back): &(EntityId, Setting)| {
            context.home.get(id).is_some_and(|entity| context.names.lets_in(entity, back))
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

    /// The parts that take the last turn's commands back, done or planned.
    fn undoing(&self, context: &TurnContext) -> Vec<Part> {
        let planned = self.planned.iter().filter_map(|&id| context.controller.ledger.later.get(id));
        let planned =
            planned.filter(|own| !own.puts_back()).flat_map(|own| context.voice().unplanning(own, context.at.now));
        planned.chain(Some(self.undo_instructions(context).0).filter(|own| !own.is_empty()).map(Part::Do)).collect()
    }

    fn before(&self, acts: &[Act], context: &TurnContext, footing: Footing) -> Before {
        let mut before = Before { focus: self.focus.clone(), ..Before::default() };
        let entity = |id| context.home.get(id);
        if self.last.last().and_then(Act::request) == Some(Skill::Report) {
            before.asked_about = self.focus.iter().filter_map(|id| entity(id)?.listing.room.clone()).collect();
            before.asked_about.dedup();
            before.asked_about.truncate(usize::from(before.asked_about.len() == 1));
        }
        if self.focus.len() == 1
            && self.earlier.len() == 1
            && self.focus != self.earlier
            && acts.iter().any(|act| act.names_nothing() && act.has(Role::All))
        {
            before.focus.extend_from_slice(&self.earlier);
        }
        let was_changed = |id: &EntityId| self.undo.iter().any(|(changed, _)| changed == id);
        if acts.iter().any(|act| act.roles.has(Role::Back)) && self.focus.iter().any(was_changed) {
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

    fn carry_out(&mut self, acts: Vec<Act>, context: &TurnContext, footing: Footing) -> Response {
        let voice = context.voice();
        if let [act] = &acts[..] {
            let there = self.focus.first().and_then(|id| context.home.get(id)?.listing.room.clone());
            let is_wish = act.mood == Mood::Wish;
            if let Some(response) =
                if is_wish { self.wishing.hear(act, there, context) } else { self.wishing.recall(act, context) }
            {
                return self.after_wish(response);
            }
        }
        let mut agenda = AgendaBuilder::draft(context, &acts, self.before(&acts, context, footing));
        let undoes = agenda.parts.contains(&Part::Undo);
        if let Some(at) = agenda.parts.iter().position(|part| *part == Part::Undo) {
            agenda.doubts.extend(self.undo_instructions(context).1.then(String::new));
            let mut parts =
                self.undo_demand.clone().map_or_else(|| self.undoing(context), |request| vec![Part::Demand(request)]);
            parts
                .extend(parts.is_empty().then(|| Part::Say { text: voice.say("nothing-to-undo", &[]), worked: false }));
            agenda.parts.splice(at..=at, parts);
        }
        if agenda.parts.is_empty() && agenda.gaps.is_empty() {
            agenda.parts.push(Part::Say { text: voice.say("not-understood", &[]), worked: false });
        }
        if agenda.gaps.is_empty()
            && !agenda.doubts.is_empty()
            && !footing.is_confirmed
            && let Some(text) = confirmation(&agenda, voice, context.at.now)
        {
            agenda.gaps.push(Gap { question: Question::Confirm, text, at: (0, 0) });
        }
        let Agenda { mut parts, gaps, focus, settled, private, reading, understood, is_ours, .. } = agenda;
        if let Some(first) = gaps.first() {
            let response = Response {
                asks: true,
                is_unclear: !is_ours,
                reading,
                understood,
                ..Response::saying(first.text.clone(), true)
            };
            self.open = Some(Open { acts, gaps, asked_twice: false, corrects: footing.corrects });
            return response;
        }
        if footing.corrects && parts.iter().any(|part| matches!(part, Part::Do(_) | Part::Defer(_))) {
            parts.splice(0..0, self.undoing(context).into_iter().filter(|part| !matches!(part, Part::Say { .. })));
        }
        parts.extend(undoes.then(|| self.wishing.forget_if_undone(context)).flatten());
        // "It" never reaches back past something that was not understood or not found.
        self.earlier = std::mem::replace(&mut self.focus, if is_ours { focus } else { Vec::new() });
        self.last = settled;
        self.is_elsewhere = acts.iter().all(|act| act.mood == Mood::Foreign || act.skill.is_some_and(Skill::is_demand));
        let changes = |part: &Part| {
            !matches!(part, Part::Say { .. } | Part::Pass { .. } | Part::Recall(_) | Part::Demand(Request::Query(_)))
        };
        self.has_acted = parts.iter().any(changes);
        if self.has_acted {
            self.undo_demand = parts.iter().find_map(|part| match part {
                Part::Demand(Request::Run(_)) | Part::Demand(Request::Shift(Shift { start: Some(_), .. })) => {
                    Some(Request::Cancel(Which::spoken()))
                }
                Part::Demand(Request::Shift(_)) => Some(Request::Restore(Which::spoken())),
                Part::Demand(Request::Limit(_)) => Some(Request::Lift(Which::spoken())),
                _ => None,
            });
            self.undo.clear();
            self.planned.clear();
            self.undid = undoes;
        }
        if let ([act], false) = (&acts[..], is_ours) {
            parts.extend(Wishing::consultation(act, context));
        }
        Response { parts, is_unclear: !is_ours, private, reading, understood, ..Response::default() }
    }

    /// Updates the conversation after a wish. If its plan is carried out, "it" and undo then refer to that plan.
    fn after_wish(&mut self, response: Response) -> Response {
        (self.open, self.last) = Default::default();
        if let Some(Part::Do(instructions)) = response.parts.first() {
            self.focus = instructions.iter().flat_map(|instruction| instruction.command.entities()).cloned().collect();
            (self.undo, self.undo_demand, self.undid, self.is_elsewhere) = Default::default();
            self.has_acted = true;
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

    /// The built-in agent has had the whole sentence, so nothing that Steward made of it counts.
    pub fn was_handed_over(&mut self) {
        *self = Self { heard_at: self.heard_at, is_elsewhere: self.is_elsewhere, ..Self::default() };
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
fn confirmation(agenda: &Agenda, voice: Voice, now: Time) -> Option<String> {
    let instructions = agenda.parts.iter().flat_map(|part| match part {
        Part::Do(instructions) => &instructions[..],
        _ => &[],
    });
    let mut asked = voice.instructions(instructions, ".ask");
    asked.extend(agenda.parts.iter().filter_map(|part| match part {
        Part::Demand(request) => voice.request(request, now),
        Part::Defer(own) => Some(voice.timed(&own.instructions, own.start.as_ref(), own.end.as_ref(), now)),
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
