//! A request that is on hold while Steward asks a question, and how the answer is merged into it.

use super::TurnContext;
use super::agenda::{Gap, Question};
use super::finder::Found;
use crate::base::language::{Clause, Frame, Joint, Mention, Role, Skill, Verdict};

#[derive(Clone, Debug)]
pub struct Open {
    pub clauses: Vec<Clause>,
    /// What is still missing. The resident was asked about the first.
    pub gaps: Vec<Gap>,
    pub asked_twice: bool,
    /// The request corrects the last turn, which has not been undone yet.
    pub corrects: bool,
}

pub fn skill_of(clause: &Clause) -> Option<Skill> {
    match clause.verdict {
        Verdict::Request(skill) => Some(skill),
        _ => None,
    }
}

pub fn has_own_verb(frame: &Frame) -> bool {
    frame.roles.any(&[Role::Verb, Role::Wish, Role::What, Role::Which, Role::HowMany, Role::Whether])
}

impl Open {
    /// Whether `more` only repeats the request, as in "yes, turn it on".
    pub fn is_echoed_by(&self, more: &Clause) -> bool {
        let asked = || self.clauses.iter().flat_map(|clause| &clause.frame.said).flat_map(|said| &said.senses);
        let is_same = more.frame.amounts.is_empty()
            && more.frame.said.iter().all(|said| said.senses.iter().any(|sense| asked().any(|own| own == sense)));
        more.verdict == Verdict::Yes
            || (skill_of(more).is_some()
                && more.joint != Joint::But
                && !more.frame.roles.has(Role::Report)
                && is_same
                && more.frame.names_nothing())
    }

    /// The request with the answer merged in. `None` if the clauses don't answer the question.
    pub fn answered(&self, answers: &[Clause], context: &TurnContext) -> Option<Vec<Clause>> {
        let mut clauses = self.clauses.clone();
        for answer in answers {
            let asked = &self.clauses[self.gaps[0].at.0];
            let fits = match answer.verdict {
                Verdict::Fragment => true,
                Verdict::Request(skill) => {
                    Some(skill) == skill_of(asked)
                        || !has_own_verb(&answer.frame)
                        || (skill == Skill::Set && answer.frame.said.is_empty() && !answer.frame.amounts.is_empty())
                }
                _ => false,
            };
            // A clause with a verb and a device of its own is a new request.
            let stands_alone = answer.frame.targets.iter().any(Mention::has_device)
                && (has_own_verb(&answer.frame) || (answer.frame.has_values() && answer.verdict != Verdict::Fragment));
            // "Less than 25" is no temperature to set.
            let compares = skill_of(asked) == Some(Skill::Set)
                && answer.frame.said.iter().flat_map(|said| &said.senses).any(|sense| &*sense.slot == "comparison");
            if !fits || stands_alone || compares || !answer.frame.loose.is_empty() {
                return None;
            }
            self.fill(&mut clauses, &answer.frame, context)?;
            clauses[self.gaps[0].at.0].doubtful |= answer.doubtful && answer.verdict == Verdict::Fragment;
        }
        clauses.iter().zip(&self.clauses).any(|(new, old)| new.frame != old.frame).then_some(clauses)
    }

    fn fill(&self, clauses: &mut [Clause], answer: &Frame, context: &TurnContext) -> Option<()> {
        let (pack, asked) = (&context.language.pack, &self.gaps[0]);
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
            used_values |= take_missing(&mut clauses[at], &answer, at == asked.at.0, context);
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
        if given.iter().any(|mention| !mention.unknown_entities.is_empty()) {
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
fn take_missing(clause: &mut Clause, answer: &Frame, was_asked: bool, context: &TurnContext) -> bool {
    let (pack, Some(skill)) = (&context.language.pack, skill_of(clause)) else { return false };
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
        let lead = |lead: crate::base::language::Roles| {
            if skill == Skill::Set && !lead.has(Role::By) && values.said.is_empty() {
                lead.with(Role::To)
            } else {
                lead
            }
        };
        frame.amounts.extend(
            values.amounts.iter().map(|amount| crate::base::language::Amount { lead: lead(amount.lead), ..*amount }),
        );
        frame
    };
    let better = [answer, &words, &amounts].map(with).into_iter().find(|frame| missing(frame) < missing(&clause.frame));
    better.map(|frame| clause.frame = frame).is_some()
}

/// Adds the answer's place or device to a mention. Only the clause that was asked about takes a device.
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
