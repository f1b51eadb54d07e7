//! One conversation: adjacency pairs of question and answer, follow-ups, and what can be undone.

use std::time::Duration;

use super::agenda::{Agenda, Drafter, Gap, Question};
use super::finder::Found;
use super::voice::{Deed, Voice};
use super::{Listener, Part, Response};
use crate::command::{Command, Fate, Outcome};
use crate::demand::Request;
use crate::home::{EntityId, Kind, Setting};
use crate::language::{Clause, Frame, Joint, Mention, Role, Skill, Verdict};
use crate::units::{Time, minutes};

/// A later "yes" or "it" belongs to nothing.
const MEMORY: Duration = minutes(2);

/// A request that waits for an answer.
#[derive(Clone, Debug)]
struct Open {
    clauses: Vec<Clause>,
    /// The first is the one that was asked.
    gaps: Vec<Gap>,
    asked_twice: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Conversation {
    pub heard_at: Time,
    open: Option<Open>,
    last: Vec<Clause>,
    focus: Vec<EntityId>,
    /// Takes back the last turn that changed something.
    undo: Vec<(EntityId, Setting)>,
    started_event: bool,
}

fn skill_of(clause: &Clause) -> Option<Skill> {
    match clause.verdict {
        Verdict::Request(skill) => Some(skill),
        _ => None,
    }
}

fn has_own_verb(frame: &Frame) -> bool {
    frame.roles.any(&[Role::Verb, Role::Wish, Role::What, Role::Which, Role::HowMany, Role::Whether])
}

impl Conversation {
    pub fn respond(&mut self, mut clauses: Vec<Clause>, listener: &Listener) -> Response {
        if listener.now.since(self.heard_at) > MEMORY {
            (self.open, self.last, self.focus) = Default::default();
        }
        self.heard_at = listener.now;
        let voice = listener.voice();
        if let Some(open) = self.open.take() {
            let first = clauses.first().map_or(Verdict::Foreign, |clause| clause.verdict);
            let is_confirming = open.gaps[0].question == Question::Confirm;
            match first {
                Verdict::Cancel | Verdict::No | Verdict::Negated if clauses.len() == 1 => {
                    return Response::saying(voice.say("left-as-is", &[]), true);
                }
                Verdict::Yes if is_confirming && clauses[1..].iter().all(|more| open.is_echoed_by(more)) => {
                    return self.carry_out(open.clauses, listener, true);
                }
                _ => {}
            }
            clauses.retain(|clause| clause.verdict != Verdict::Yes);
            if let Some(answered) = open.answered(&clauses, listener) {
                return self.carry_out(answered, listener, false);
            }
            if let Some(response) = self.ask_again(open, &clauses, listener) {
                return response;
            }
        }
        if let Some((undo_first, follow_up)) = self.follow_up(&clauses, listener) {
            let undo =
                undo_first.then(|| self.undo_deeds(listener)).filter(|(deeds, lets_in)| !deeds.is_empty() && !lets_in);
            let mut response = self.carry_out(follow_up, listener, false);
            if !response.asks && response.parts.iter().any(|part| matches!(part, Part::Do(_))) {
                response.parts.splice(0..0, undo.map(|(deeds, _)| Part::Do(deeds)));
            }
            return response;
        }
        self.carry_out(clauses, listener, false)
    }

    /// An answer that doesn't help gets the question once more. Anything else ends it.
    fn ask_again(&mut self, open: Open, clauses: &[Clause], listener: &Listener) -> Option<Response> {
        let is_attempt = |clause: &Clause| {
            clause.verdict == Verdict::Fragment
                || (clause.verdict == Verdict::Foreign
                    && clause
                        .frame
                        .roles
                        .without(Role::Article)
                        .without(Role::Preposition)
                        .without(Role::Room)
                        .is_empty()
                    && clause.text.split_whitespace().count() <= 3)
        };
        if open.asked_twice || !clauses.iter().all(is_attempt) {
            return None;
        }
        let text = listener.voice().say("ask-again", &[("question", open.gaps[0].text.as_str().into())]);
        self.open = Some(Open { asked_twice: true, ..open });
        Some(Response { asks: true, ..Response::saying(text, true) })
    }

    /// "And the hall?", "the same in the kitchen", "a bit more", and "no, the hall", which also takes the last one back.
    fn follow_up(&self, clauses: &[Clause], listener: &Listener) -> Option<(bool, Vec<Clause>)> {
        let ([clause], Some(latest)) = (clauses, self.last.last()) else { return None };
        let corrects = clause.joint == Joint::Correction;
        let is_marked = clause.frame.roles.has(Role::Same) || matches!(clause.joint, Joint::And | Joint::Correction);
        let is_short = clause.verdict == Verdict::Fragment
            || (skill_of(clause).is_some() && !has_own_verb(&clause.frame) && (!clause.frame.has_values() || corrects));
        if !is_marked || !is_short || matches!(skill_of(latest), Some(Skill::Undo | Skill::Restore)) {
            return None;
        }
        let only_place = !clause.frame.has_values() && clause.frame.targets.iter().all(|mention| !mention.has_device());
        let repeated = if only_place { &self.last[..] } else { std::slice::from_ref(latest) };
        let amend = |last: &Clause| {
            Some(Clause {
                text: clause.text.clone(),
                frame: last.frame.amended(&clause.frame, skill_of(last)?, &listener.language.pack),
                ..last.clone()
            })
        };
        let moves_target = clause.frame.targets.iter().any(|mention| mention.has_device() || mention.has_place());
        Some((corrects && moves_target, repeated.iter().filter_map(amend).collect()))
    }

    /// The deeds that take back the last change, and whether they would let someone in.
    fn undo_deeds(&self, listener: &Listener) -> (Vec<Deed>, bool) {
        let voice = listener.voice();
        let opens = |(id, back): &(EntityId, Setting)| {
            listener.names.guarded.contains(id)
                && (back.locked == Some(false)
                    || back.open == Some(true)
                    || back.on == Some(true)
                    || back.position > Some(0))
        };
        let deed = |(id, back): &(EntityId, Setting)| {
            let entity = listener.home.get(id)?;
            let deed = voice.deed(entity, &entity.state.setting, back.clone(), "");
            Some(if opens(&(id.clone(), back.clone())) {
                deed
            } else {
                Deed { key: "do-undo".into(), values: Vec::new(), ..deed }
            })
        };
        (self.undo.iter().filter_map(deed).collect(), self.undo.iter().any(opens))
    }

    fn carry_out(&mut self, clauses: Vec<Clause>, listener: &Listener, confirmed: bool) -> Response {
        let voice = listener.voice();
        let mut agenda = Drafter::draft(listener, &clauses, self.focus.clone());
        for part in agenda.parts.iter_mut().filter(|part| **part == Part::Undo) {
            let (deeds, lets_in) = self.undo_deeds(listener);
            agenda.doubts.extend(lets_in.then(String::new));
            *part = match () {
                () if self.started_event => Part::Demand(Request::Restore),
                () if deeds.is_empty() => Part::Say { text: voice.say("nothing-to-undo", &[]), worked: false },
                () => Part::Do(deeds),
            };
        }
        if agenda.parts.is_empty() && agenda.gaps.is_empty() {
            agenda.parts.push(Part::Say { text: voice.say("not-understood", &[]), worked: false });
        }
        if agenda.gaps.is_empty()
            && !confirmed
            && let Some(text) = confirmation(&agenda, voice)
        {
            agenda.gaps.push(Gap { question: Question::Confirm, text, at: (0, 0) });
        }
        let Agenda { parts, gaps, focus, settled, private, reading, .. } = agenda;
        if let Some(first) = gaps.first() {
            let response = Response { asks: true, reading, ..Response::saying(first.text.clone(), true) };
            self.open = Some(Open { clauses, gaps, asked_twice: false });
            return response;
        }
        // "It" never reaches back past something that was not understood or not found.
        let found_nothing = parts.iter().all(|part| matches!(part, Part::Pass { .. }));
        self.focus = if found_nothing { Vec::new() } else { focus };
        self.last = settled;
        if parts.iter().any(|part| matches!(part, Part::Demand(_) | Part::Do(_) | Part::Pass { .. })) {
            self.started_event = parts.iter().any(|part| matches!(part, Part::Demand(Request::Shift(_))));
            self.undo.clear();
        }
        Response { parts, asks: false, private, reading }
    }

    /// The slot that the open question is about.
    #[cfg(test)]
    pub fn asked(&self) -> Option<&str> {
        match &self.open.as_ref()?.gaps[0].question {
            Question::Target(Found::Where | Found::Which(_)) => Some(super::stories::ROOM),
            Question::Slot(slot) => Some(slot),
            _ => None,
        }
    }

    /// Notes what a turn really changed, so that it can be taken back.
    pub fn remember(&mut self, outcomes: &[Outcome]) {
        for outcome in outcomes.iter().filter(|outcome| outcome.fate == Fate::Done) {
            let Command::Set { entity, setting } = &outcome.command else { continue };
            let back = outcome.before.undoing(setting);
            match self.undo.iter_mut().find(|(id, _)| id == entity) {
                Some((_, earliest)) if earliest.is_off() => {}
                Some((_, earliest)) => *earliest = earliest.or(&back),
                None if back == Setting::default() || Kind::of(entity.domain()) == Kind::Scene => {}
                None => self.undo.push((entity.clone(), back)),
            }
        }
    }
}

/// The question to ask if anything about to be done is in doubt.
fn confirmation(agenda: &Agenda, voice: Voice) -> Option<String> {
    let deeds = agenda.parts.iter().flat_map(|part| match part {
        Part::Do(deeds) => &deeds[..],
        _ => &[],
    });
    let mut asked = voice.deeds(deeds, ".ask");
    asked.extend(agenda.parts.iter().filter_map(|part| match part {
        Part::Demand(request) => Some(voice.request(request)),
        _ => None,
    }));
    if agenda.doubts.is_empty() || asked.is_empty() {
        return None;
    }
    let question = voice.say("ask-confirm", &[("deeds", voice.pack.list("list-and", &asked).into())]);
    let mut sentences: Vec<_> = agenda.doubts.iter().filter(|why| !why.is_empty()).cloned().chain([question]).collect();
    sentences.dedup();
    Some(sentences.join(" "))
}

impl Open {
    /// "Yes, turn it on" says nothing new.
    fn is_echoed_by(&self, more: &Clause) -> bool {
        let asked = || self.clauses.iter().flat_map(|clause| &clause.frame.said).flat_map(|said| &said.senses);
        let is_same = more.frame.amounts.is_empty()
            && more.frame.said.iter().all(|said| said.senses.iter().any(|sense| asked().any(|own| own == sense)));
        more.verdict == Verdict::Yes
            || (skill_of(more).is_some()
                && is_same
                && more.frame.targets.iter().all(|mention| !mention.has_device() && !mention.has_place()))
    }

    /// The open request with an answer worked in, if the clauses are one.
    fn answered(&self, answers: &[Clause], listener: &Listener) -> Option<Vec<Clause>> {
        let mut clauses = self.clauses.clone();
        for answer in answers {
            let asked = &self.clauses[self.gaps[0].at.0];
            let fits = match answer.verdict {
                Verdict::Fragment => true,
                Verdict::Request(skill) => Some(skill) == skill_of(asked) || !has_own_verb(&answer.frame),
                _ => false,
            };
            // A clause with a verb and a device of its own is a new request.
            let stands_alone = answer.frame.targets.iter().any(Mention::has_device)
                && (has_own_verb(&answer.frame) || (answer.frame.has_values() && answer.verdict != Verdict::Fragment));
            if !fits || stands_alone || !answer.frame.loose.is_empty() {
                return None;
            }
            self.fill(&mut clauses, &answer.frame, listener)?;
        }
        (clauses != self.clauses).then_some(clauses)
    }

    fn fill(&self, clauses: &mut [Clause], answer: &Frame, listener: &Listener) -> Option<()> {
        let (pack, asked) = (&listener.language.pack, &self.gaps[0]);
        if asked.question == Question::Confirm {
            let clause = clauses.iter_mut().rfind(|clause| skill_of(clause).is_some())?;
            clause.frame = clause.frame.amended(answer, skill_of(clause)?, pack);
            return Some(());
        }
        let mut answer = answer.clone();
        if let Question::Target(Found::Which(choices)) = &asked.question {
            let ordinal = answer.said.iter().flat_map(|said| &said.senses).find(|sense| &*sense.slot == "ordinal");
            if let Some(choice) = ordinal.and_then(|sense| {
                sense.value.parse::<usize>().map_or(choices.last(), |place| choices.get(place.checked_sub(1)?))
            }) {
                (answer.targets, answer.said) =
                    (vec![Mention { named: vec![choice.clone()], ..Mention::default() }], Vec::new());
            }
        }
        let mut used_values = !answer.has_values();
        let mut lacking: Vec<_> =
            self.gaps.iter().filter(|gap| matches!(gap.question, Question::Slot(_))).map(|gap| gap.at.0).collect();
        lacking.dedup();
        for at in lacking {
            used_values |= take_missing(&mut clauses[at], &answer, at == asked.at.0, listener);
        }
        if !used_values {
            // "The hall, at 50 percent" adds to a request that lacked only its room.
            let clause = &mut clauses[asked.at.0];
            let (skill, said) = (skill_of(clause)?, clause.frame.said.len());
            clause.frame.take_values(&answer, skill, pack);
            let is_about_it = answer.targets.iter().any(|mention| mention.has_place() || mention.has_device())
                || clause.frame.said.len() == said;
            if !is_about_it || clause.frame.intents(skill, pack).is_empty() {
                return None;
            }
        }
        let given: Vec<_> = answer
            .targets
            .iter()
            .filter(|mention| mention.has_place() || mention.has_device() || mention.has(Role::All))
            .collect();
        if given.iter().any(|mention| !mention.strangers.is_empty()) {
            return None;
        }
        // From the back, because one mention may become several.
        for gap in self.gaps.iter().rev().filter(|_| !given.is_empty()) {
            let Question::Target(found) = &gap.question else { continue };
            let targets = &mut clauses[gap.at.0].frame.targets;
            let narrowed: Vec<_> = given
                .iter()
                .filter_map(|answer| narrowed(&targets[gap.at.1], answer, found, gap.at.0 == asked.at.0))
                .collect();
            if !narrowed.is_empty() {
                targets.splice(gap.at.1..=gap.at.1, narrowed);
            }
        }
        Some(())
    }
}

/// Gives a clause those of the answer's values that it lacks. Returns whether there were any.
fn take_missing(clause: &mut Clause, answer: &Frame, was_asked: bool, listener: &Listener) -> bool {
    let (pack, Some(skill)) = (&listener.language.pack, skill_of(clause)) else { return false };
    // "On or off?" may be answered with "50 percent", but only for the clause that it was asked about.
    let own = clause.frame.intents(skill, pack).first().map(|best| best.intent.name.clone());
    let missing = |frame: &Frame| {
        let best =
            frame.intents(skill, pack).into_iter().find(|bound| was_asked || Some(&bound.intent.name) == own.as_ref());
        best.map_or(usize::MAX, |best| best.missing().count())
    };
    let words = Frame { amounts: Vec::new(), ..answer.clone() };
    let amounts = Frame { said: Vec::new(), ..answer.clone() };
    let with = |values: &Frame| {
        let mut frame = clause.frame.clone();
        frame.said.extend(values.said.iter().cloned());
        // An amount given as an answer is the value to reach.
        let lead = |lead: crate::language::Roles| {
            if skill == Skill::Set && !lead.has(Role::By) && values.said.is_empty() {
                lead.with(Role::To)
            } else {
                lead
            }
        };
        frame
            .amounts
            .extend(values.amounts.iter().map(|amount| crate::language::Amount { lead: lead(amount.lead), ..*amount }));
        frame
    };
    let better = [answer, &words, &amounts].map(with).into_iter().find(|frame| missing(frame) < missing(&clause.frame));
    better.map(|frame| clause.frame = frame).is_some()
}

/// A mention with an answer's place or device. Only the clause that was asked about takes a device.
fn narrowed(mention: &Mention, answer: &Mention, lack: &Found, was_asked: bool) -> Option<Mention> {
    let mut narrowed = mention.clone();
    let place = answer.loosened();
    if was_asked && (!answer.named.is_empty() || *lack == Found::What) {
        narrowed = Mention { things: mention.things.iter().chain(&answer.things).cloned().collect(), ..answer.clone() };
        if !answer.has_place() && answer.named.is_empty() && mention.has_place() {
            narrowed.set_place(mention);
        }
        return Some(narrowed);
    }
    if place.has_place() {
        narrowed.set_place(&place);
    } else if !was_asked && !answer.has(Role::All) {
        return None;
    }
    if was_asked {
        narrowed.parts.extend(answer.parts.iter().cloned());
        narrowed.things.extend(answer.things.iter().cloned());
        narrowed.hints.extend(answer.hints.iter().cloned());
    }
    if answer.has(Role::All) {
        narrowed.roles = narrowed.roles.with(Role::All);
        if let (Found::Which(choices), false) = (lack, place.has_place()) {
            narrowed.named.clone_from(choices);
        }
    }
    narrowed.guessed |= answer.guessed;
    Some(narrowed)
}
