//! Short sentences that only make sense with the previous turn.

use crate::base::language::{Act, Amount, Joint, Mood, Pack, Role, Said, Sense, Skill};

/// Up to this many degrees are a step, and no temperature.
const LARGEST_STEP: f64 = 4.0;

fn word(slot: &str, value: &str) -> Said {
    Said { senses: vec![Sense { slot: slot.into(), value: value.into() }], text: String::new() }
}

/// "A bit more" goes on the way that the last command went, or else up. "Less" goes the other way.
fn further(last: &Act, act: &Act) -> Act {
    let (is_less, mut next) = (
        act.says("less"),
        Act { text: act.text.clone(), is_unsure: act.is_unsure, when: act.when.clone(), ..last.clone() },
    );
    let opposite = |value: &str| {
        [("up", "down"), ("down", "up"), ("open", "close"), ("close", "open")]
            .into_iter()
            .find(|pair| pair.0 == value)
            .map(|pair| pair.1)
    };
    let step = act.said.iter().find(|said| said.senses.iter().any(|sense| &*sense.slot == "step"));
    next.said.retain(|said| said.senses.iter().any(|sense| opposite(&sense.value).is_some()));
    next.amounts.retain(|amount| {
        !next.said.is_empty()
            && step.is_none()
            && !is_less
            && !amount.lead.any(&[Role::To, Role::At])
            && !last.says("open")
            && !last.says("close")
    });
    if next.said.is_empty() {
        next.said.push(word("direction", "up"));
    }
    // After "dimmer", "less" may be less light or less dimming.
    next.is_unsure |= (is_less && next.says("down")) || last.says("off") && !last.says("down");
    for sense in next.said.iter_mut().flat_map(|said| &mut said.senses).filter(|_| is_less) {
        sense.value = opposite(&sense.value).map_or(sense.value.clone(), Into::into);
    }
    if next.amounts.is_empty() {
        // Without a step, a cover would go all the way.
        let size = if next.says("open") || next.says("close") || last.said.is_empty() || last.says("small") {
            "small"
        } else {
            "usual"
        };
        next.said.push(step.cloned().unwrap_or_else(|| word("step", size)));
    }
    next
}

/// Expands a follow-up such as "and the hall?", "the same in the kitchen", "a bit more" or "no, the hall".
/// Returns whether it corrects the last turn, as "no, the hall" does, and the requests in full.
pub fn follow_up(last: &[Act], acts: &[Act], pack: &Pack) -> Option<(bool, Vec<Act>)> {
    let is_aside = |act: &&Act| matches!(act.mood, Mood::Remark | Mood::Wish | Mood::Yes | Mood::Thanks);
    let ([act], Some(latest)) = (&acts.iter().filter(|act| !is_aside(act)).collect::<Vec<_>>()[..], last.last()) else {
        return None;
    };
    let skill = latest.skill.filter(|skill| !matches!(skill, Skill::Undo | Skill::Restore))?;
    let corrects = acts.iter().any(|act| act.joint == Joint::Correction);
    // "No, at eight", "for ten minutes".
    if act.mood == Mood::Condition && !act.when.is_now() && act.when.is_readable() && latest.is_order() {
        let is_new_start = act.when.start.is_some() && latest.when.start.is_none() && !corrects;
        let retimed = |last: &Act| Act { when: last.when.amended(&act.when), is_unsure: is_new_start, ..last.clone() };
        return Some((!skill.is_demand() && skill != Skill::Run, last.iter().map(retimed).collect()));
    }
    let is_short = act.mood == Mood::Fragment || (act.request().is_some() && (!act.has_verb() || act.names_nothing()));
    let only_has =
        |slots: &[&str]| act.said.iter().all(|said| said.senses.iter().any(|sense| slots.contains(&&*sense.slot)));
    if !is_short
        || act.skill == Some(Skill::Undo)
        || !act.unexplained.is_empty()
        || !act.when.is_readable()
        || (act.request().is_some() && act.skill != Some(skill) && !act.when.is_now())
    {
        return None;
    }
    if act.names_nothing() && !act.has(Role::Other) {
        let goes_on = act.roles.any(&[Role::Same, Role::Further])
            || (act.mood == Mood::Fragment && !act.said.is_empty() && only_has(&["step"]) && !act.says("whole"));
        if skill == Skill::Set
            && goes_on
            && act.amounts.is_empty()
            && only_has(if act.has(Role::Further) { &["step", "shift"] } else { &["step"] })
        {
            let is_stepwise = latest.intents(pack).first().is_some_and(|best| best.intent.does == Skill::Set);
            return Some((false, vec![if is_stepwise { further(latest, act) } else { latest.clone() }]));
        }
        // Nobody asks for a room of one degree.
        if let ([amount], true, true) =
            (&act.amounts[..], act.has_degrees() && only_has(&["step"]), skill == Skill::Set)
            && amount.value <= LARGEST_STEP
            && !amount.lead.has(Role::To)
        {
            let mut next = further(latest, act);
            next.said.retain(|said| said.senses.iter().all(|sense| &*sense.slot != "step"));
            return Some((corrects, vec![Act { amounts: vec![Amount { lead: Role::By.into(), ..*amount }], ..next }]));
        }
        // "Make it 300" after a reduction is about watts, though not surely.
        if skill.is_demand() && !act.amounts.is_empty() && act.said.is_empty() {
            let mut next = latest.amended(act, pack);
            next.amounts.iter_mut().for_each(|amount| amount.lead = amount.lead.without(Role::To));
            next.roles = next.roles.without(Role::More).and(act.roles);
            return Some((false, vec![Act { is_unsure: !act.has(Role::More) && !corrects, ..next }]));
        }
    }
    // "Fifty percent" is for whatever was last spoken of.
    if act.mood == Mood::Fragment && act.names_nothing() && act.has_values() && skill == Skill::Report {
        return Some((
            false,
            vec![Act { mood: Mood::Command, skill: Some(Skill::Set), is_unsure: true, ..(*act).clone() }],
        ));
    }
    let is_marked = corrects
        || act.has(Role::Same)
        || act.has(Role::Other)
        || act.joint == Joint::And
        || (act.mood == Mood::Fragment && act.names_nothing());
    let stands_alone = act.request().is_some()
        && (act.has_verb() || act.has_values())
        && (!corrects || skill != Skill::Set || act.skill != Some(skill));
    if !is_marked
        || stands_alone
        || (act.names_nothing() && !act.has_values() && !act.has(Role::Other) && !act.has(Role::All))
    {
        return None;
    }
    // "No running in the hall."
    let may_be_a_remark = corrects && act.has_values() && act.targets[0].has_place() && !act.targets[0].has_device();
    let only_place = !act.has_values() && act.targets.iter().all(|target| !target.has_device());
    let amend = |last: &Act| Act {
        text: act.text.clone(),
        is_unsure: act.is_unsure || may_be_a_remark,
        is_doubted: false,
        ..last.amended(act, pack)
    };
    // "No, turn it off" needs nothing taken back, and "no, make it blue" is no reason to.
    let takes_back =
        corrects && !(act.has_verb() && act.names_nothing() && !act.has(Role::Other) && act.amounts.is_empty());
    Some((takes_back, if only_place { last } else { std::slice::from_ref(latest) }.iter().map(amend).collect()))
}
