//! A request that is on hold while Steward asks a question, and how the answer is merged into it.

use super::agenda::{Gap, Question};
use super::finder::Found;
use crate::base::home::EntityId;
use crate::base::language::{Act, Amount, Joint, Mood, Pack, Role, Said, Skill, Target};

#[derive(Clone, Debug)]
pub struct Open {
    pub acts: Vec<Act>,
    /// What is still missing. The resident was asked about the first.
    pub gaps: Vec<Gap>,
    pub asked_twice: bool,
    /// The request corrects the last turn, which has not been undone yet.
    pub corrects: bool,
}

impl Open {
    /// Whether `more` only repeats the request, as in "yes, turn it on".
    pub fn is_echoed_by(&self, more: &Act) -> bool {
        let is_asked = |sense| self.acts.iter().flat_map(Act::senses).any(|own| own == sense);
        let is_same = more.amounts.is_empty()
            && more.has_values()
            && more.said.iter().all(|said| said.senses.iter().any(is_asked));
        matches!(more.mood, Mood::Yes | Mood::Thanks)
            || (more.request().is_some() && more.joint != Joint::But && is_same && more.names_nothing())
    }

    /// The request with the answer merged in. `None` if the acts don't answer the question.
    pub fn answered(&self, answers: &[Act], pack: &Pack) -> Option<Vec<Act>> {
        let (mut acts, at) = (self.acts.clone(), self.gaps[0].at.0);
        let is_reason = |act: &&Act| {
            act.mood == Mood::Remark && act.joint != Joint::But && !act.has(Role::Guard) && answers.len() > 1
        };
        for answer in answers.iter().filter(|answer| !is_reason(answer)) {
            let is_remark = matches!(answer.mood, Mood::Remark | Mood::Unknown);
            let fits = match answer.request() {
                Some(skill) => {
                    Some(skill) == self.acts[at].skill
                        || !answer.has_verb()
                        || (skill == Skill::Set && answer.said.is_empty() && !answer.amounts.is_empty())
                }
                // "The kids are in the hall" may be an answer.
                None if is_remark => {
                    !answer.has(Role::Guard) && answer.targets.iter().all(|target| !target.has_device())
                }
                None => {
                    answer.mood == Mood::Fragment || (answer.mood == Mood::Condition && answer.when.lasts.is_some())
                }
            };
            // A clause with a verb and a device of its own is a new request.
            let stands_alone = answer.request().is_some()
                && (answer.has_verb() || !answer.names_aspect(pack))
                && !answer.is_unsure
                && answer.targets.iter().any(Target::has_device)
                && (answer.has_verb() || answer.has_values());
            if !fits || stands_alone || !answer.unexplained.is_empty() {
                return None;
            }
            self.fill(&mut acts, answer, pack)?;
            acts[at].when = acts[at].when.amended(&answer.when);
            acts[at].is_unsure |= (answer.is_unsure && answer.amounts.is_empty() && answer.targets[0].named.is_empty())
                || (is_remark && answer.has(Role::Word));
        }
        let has_changed = |(new, old): (&Act, &Act)| {
            (&new.targets, &new.said, &new.amounts, &new.when) != (&old.targets, &old.said, &old.amounts, &old.when)
        };
        acts.iter().zip(&self.acts).any(has_changed).then_some(acts)
    }

    fn fill(&self, acts: &mut [Act], answer: &Act, pack: &Pack) -> Option<()> {
        let (asked, mut answer) = (&self.gaps[0], answer.clone());
        if asked.question == Question::Confirm {
            let act = acts.iter_mut().rfind(|act| act.request().is_some())?;
            *act = act.amended(&answer, pack);
            return Some(());
        }
        let ordinal = answer.senses().find(|sense| &*sense.slot == "ordinal").map(|sense| sense.value.parse::<usize>());
        if let (Question::Target(Found::Which(choices)), Some(place)) = (&asked.question, ordinal) {
            let choice = place.map_or(choices.last(), |place| choices.get(place.checked_sub(1)?))?;
            (answer.targets, answer.said) =
                (vec![Target { named: vec![choice.clone()], ..Target::default() }], Vec::new());
        }
        // "Heating" is a device, unless a mode was asked for.
        if let (Question::Slot(slot), [(_, word)]) = (&asked.question, &answer.targets[0].things[..])
            && let Some(entry) =
                pack.vocabulary.lexicon.get(word).filter(|entry| entry.senses.iter().any(|sense| *sense.slot == **slot))
        {
            answer.said.push(Said { senses: entry.senses.clone(), text: word.clone() });
            answer.targets[0].things.clear();
        }
        let mut lacking: Vec<_> =
            self.gaps.iter().filter(|gap| matches!(gap.question, Question::Slot(_))).map(|gap| gap.at.0).collect();
        lacking.dedup();
        let taken =
            lacking.into_iter().filter(|&at| take_missing(&mut acts[at], &answer, at == asked.at.0, pack)).count();
        if taken == 0 && answer.has_values() {
            // "The hall, at 50 percent" adds to a request that lacked only its room.
            let act = &mut acts[asked.at.0];
            let said = act.said.len();
            act.take_values(&answer, pack);
            if (answer.names_nothing() && act.said.len() != said) || act.intents(pack).is_empty() {
                return None;
            }
        }
        let given: Vec<_> = answer
            .targets
            .iter()
            .filter(|target| {
                target.has_place() || target.has_device() || target.has(Role::All) || !target.hints.is_empty()
            })
            .collect();
        if given.iter().any(|target| !target.strangers.is_empty()) {
            return None;
        }
        // From the back, because one target may become several.
        for gap in self.gaps.iter().rev() {
            let Question::Target(found) = &gap.question else { continue };
            let targets = &mut acts[gap.at.0].targets;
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

/// Gives an act those of the answer's values that it lacks. Returns whether there were any.
fn take_missing(act: &mut Act, answer: &Act, was_asked: bool, pack: &Pack) -> bool {
    // "On or off?" may be answered with "50 percent", but only for the clause that it was asked about.
    let own = act.intents(pack).first().map(|best| &best.intent.name);
    let missing = |act: &Act| {
        let best = act.intents(pack).into_iter().find(|bound| was_asked || Some(&bound.intent.name) == own);
        best.map_or(usize::MAX, |best| best.missing().count())
    };
    let with = |(words, amounts): (bool, bool)| {
        let mut more = act.clone();
        more.said.extend(answer.said.iter().filter(|_| words).cloned());
        // An amount given as an answer is the value to reach.
        let is_goal =
            |amount: &Amount| act.skill == Some(Skill::Set) && !amount.lead.has(Role::By) && answer.said.is_empty();
        let led =
            |amount: &Amount| Amount { lead: if is_goal(amount) { Role::To.into() } else { amount.lead }, ..*amount };
        more.amounts.extend(answer.amounts.iter().filter(|_| amounts).map(led));
        more
    };
    let is_shared = answer.said.iter().all(|said| said.senses.iter().all(|sense| &*sense.slot != "comparison"));
    let choices = [(true, true), (true, false), (false, true)].into_iter().take(if is_shared { 3 } else { 1 });
    let better = choices.map(with).find(|more| missing(more) < missing(act));
    better.map(|better| *act = better).is_some()
}

/// Adds the answer's place or device to a target. Only the clause that was asked about takes a device.
fn narrowed(target: &Target, answer: &Target, lack: &Found, was_asked: bool) -> Option<Target> {
    let (mut narrowed, place) = (target.clone(), answer.loosened());
    let is_choice = |id: &EntityId| !matches!(lack, Found::Which(choices) if !choices.contains(id));
    if was_asked && (answer.named.iter().any(is_choice) || *lack == Found::What) {
        narrowed = answer.clone();
        narrowed
            .things
            .extend(target.things.iter().filter(|_| answer.named.is_empty() || *lack != Found::What).cloned());
        narrowed.named.retain(is_choice);
        if !answer.has_place() && target.has_place() {
            narrowed.set_place(target);
        }
        return Some(narrowed);
    }
    if place.has_place() {
        narrowed.set_place(&place);
    } else if !was_asked && !answer.has(Role::All) {
        return None;
    }
    if was_asked {
        narrowed = narrowed.and(&Target { rooms: Vec::new(), roles: Default::default(), ..place.clone() });
    }
    if answer.has(Role::All) {
        narrowed.roles = narrowed.roles.with(Role::All);
        if let (Found::Which(choices), false) = (lack, place.has_place()) {
            narrowed.named.clone_from(choices);
        }
    }
    Some(narrowed)
}
