//! Short sentences that only make sense with the previous turn.

use super::TurnContext;
use super::open::{has_own_verb, skill_of};
use crate::base::language::{Clause, Joint, Role, Skill, Verdict};

/// The last request with up and down swapped. `None` if it had no direction.
fn reversed(last: &Clause) -> Option<Clause> {
    let mut clause = Clause { doubtful: true, ..last.clone() };
    for sense in clause.frame.said.iter_mut().flat_map(|said| &mut said.senses) {
        match &*sense.value {
            "up" => sense.value = "down".into(),
            "down" => sense.value = "up".into(),
            _ => {}
        }
    }
    clause.frame.amounts.clear();
    (clause.frame.said != last.frame.said).then_some(clause)
}

/// Expands a follow-up such as "and the hall?", "the same in the kitchen", "a bit more" or "no, the hall".
/// Returns whether it corrects the last turn, as "no, the hall" does, and the requests in full.
pub fn follow_up(last: &[Clause], clauses: &[Clause], context: &TurnContext) -> Option<(bool, Vec<Clause>)> {
    let ([clause], Some(latest)) = (clauses, last.last()) else { return None };
    let corrects = clause.joint == Joint::Correction;
    let pack = &context.language.pack;
    let names_nothing = clause.frame.names_nothing();
    let is_terse = names_nothing
        && clause.frame.amounts.is_empty()
        && clause.frame.loose.is_empty()
        && !has_own_verb(&clause.frame)
        && !clause.frame.roles.any(&[
            Role::Negation,
            Role::Time,
            Role::Condition,
            Role::Report,
            Role::Hearsay,
            Role::Hedge,
        ]);
    let says = |way: &str| clause.frame.said.iter().flat_map(|said| &said.senses).any(|sense| &*sense.value == way);
    match skill_of(latest)? {
        Skill::Set if is_terse && says("less") && !says("down") => return Some((false, vec![reversed(latest)?])),
        Skill::Set if is_terse && says("more") && !says("up") => {
            let mut again = reversed(latest).map(|_| latest.clone())?;
            again.frame.amounts.retain(|amount| !amount.lead.has(Role::To));
            return Some((false, vec![again]));
        }
        // "Make it 300" after a reduction is about watts, though not surely.
        skill
            if skill.is_demand()
                && names_nothing
                && !clause.frame.amounts.is_empty()
                && clause.frame.said.is_empty()
                && clause.frame.loose.is_empty()
                && matches!(clause.verdict, Verdict::Fragment | Verdict::Request(Skill::Set)) =>
        {
            let mut frame = latest.frame.amended(&clause.frame, skill, pack);
            frame.amounts.iter_mut().for_each(|amount| amount.lead = amount.lead.without(Role::To));
            frame.roles = frame.roles.without(Role::More).and(clause.frame.roles);
            let doubtful = !clause.frame.roles.has(Role::More) && !corrects;
            return Some((false, vec![Clause { frame, doubtful, ..latest.clone() }]));
        }
        _ => {}
    }
    let is_marked = clause.frame.roles.has(Role::Same) || matches!(clause.joint, Joint::And | Joint::Correction);
    let is_short = clause.verdict == Verdict::Fragment
        || (skill_of(clause).is_some() && !has_own_verb(&clause.frame) && (!clause.frame.has_values() || corrects));
    if !is_marked
        || !is_short
        || skill_of(clause) == Some(Skill::Undo)
        || matches!(skill_of(latest), Some(Skill::Undo | Skill::Restore))
    {
        return None;
    }
    // "No, the hall is fine", "no running in the hall".
    let may_be_a_remark = clause.frame.roles.any(&[Role::Yes, Role::Report])
        || (clause.frame.has_values() && clause.frame.targets[0].has_place());
    let only_place = !clause.frame.has_values() && clause.frame.targets.iter().all(|mention| !mention.has_device());
    let repeated = if only_place { last } else { std::slice::from_ref(latest) };
    let amend = |last: &Clause| {
        Some(Clause {
            text: clause.text.clone(),
            frame: last.frame.amended(&clause.frame, skill_of(last)?, pack),
            // What was doubtful in it has been confirmed.
            doubtful: (last.doubtful && !corrects) || (corrects && (clause.doubtful || may_be_a_remark)),
            ..last.clone()
        })
    };
    Some((corrects, repeated.iter().filter_map(amend).collect()))
}
