//! What the clauses of one sentence do to one another: corrections, ellipsis, and the reach of a time or a negation.

use super::act::{Act, Said};
use super::class::Role;
use super::pack::{Joint, Mood, Pack, Skill};
use super::target::Target;
use super::times;

impl Act {
    /// Whether it names only something that a device has, such as its volume or its mode.
    pub fn names_aspect(&self, pack: &Pack) -> bool {
        self.targets.iter().all(|own| {
            let are_aspects = own.things.iter().all(|(thing, _)| pack.domains.things[*thing].aspect);
            are_aspects && !own.things.is_empty() && own.named.is_empty() && own.parts.is_empty()
        })
    }

    fn is_aside(&self) -> bool {
        matches!(self.mood, Mood::Remark | Mood::Unknown | Mood::Wish)
    }

    /// Whether it only rules out a value that the order doesn't have.
    fn is_contrast_to(&self, order: &Self) -> bool {
        let is_new =
            |said: &Said| order.said.iter().all(|own| own.senses.iter().all(|sense| !said.senses.contains(sense)));
        self.mood == Mood::Negation
            && self.joint != Joint::Correction
            && self.names_nothing()
            && self.has_values()
            && order.has_values()
            && self.said.iter().all(is_new)
            && self.amounts.iter().all(|amount| !order.amounts.contains(amount))
    }

    /// "No", "never mind", "don't", "leave it", "stop".
    fn is_retraction(&self) -> bool {
        let is_stop = self.says("off") && self.has_verb() && !self.text.contains(' ') && self.joint != Joint::And;
        matches!(self.mood, Mood::No | Mood::Cancel)
            || is_stop
            || (self.mood == Mood::Negation && self.names_nothing() && !self.has(Role::Subject))
    }
}

/// "…, no wait, the hall light."
fn corrected(wrong: &Act, right: Act, pack: &Pack) -> Act {
    let is_whole = right.has_verb() && right.has_values() && right.targets[0].has_device();
    match right.mood {
        Mood::Fragment
            if right.names_nothing() && !right.has_values() && !right.roles.any(&[Role::Other, Role::All]) =>
        {
            Act::of(Mood::Cancel, &right.text)
        }
        Mood::Fragment | Mood::Command
            if !is_whole && (wrong.skill == right.skill || !right.has_verb() || right.skill.is_none()) =>
        {
            Act { text: format!("{}, {}", wrong.text, right.text), ..wrong.amended(&right, pack) }
        }
        Mood::Command if right.skill != Some(Skill::Undo) => {
            Act { joint: wrong.joint, when: wrong.when.amended(&right.when), ..right }
        }
        // "…and the TV, no, leave the TV."
        Mood::Negation
            if right.targets[0].has_device()
                && (wrong.targets.len() > 1 || (wrong.targets[0].named.is_empty() && !wrong.targets[0].single)) =>
        {
            Act { except: [&wrong.except[..], &right.targets].concat(), ..wrong.clone() }
        }
        Mood::Question => Act { joint: wrong.joint, ..right },
        _ => Act { joint: wrong.joint, ..Act::of(Mood::Cancel, &right.text) },
    }
}

/// A clause without a verb takes that of the clause before: "the kitchen to 50 and the hall to 30".
/// Returns it unless it only adds to that clause.
fn lean_on(last: &mut Act, mut act: Act, pack: &Pack) -> Option<Act> {
    let is_request = matches!(last.mood, Mood::Command | Mood::Question) && last.skill.is_some();
    match act.mood {
        // "The fan on, and off again in an hour."
        Mood::Fragment
            if last.is_order()
                && act.names_nothing()
                && act.has_values()
                && act.when.start.is_some()
                && act.joint == Joint::And =>
        {
            let (roles, when) = (last.roles.with(Role::Pronoun), act.when.clone());
            act = Act { text: act.text.clone(), joint: act.joint, roles, when, ..last.amended(&act, pack) };
        }
        Mood::Fragment if is_request && act.names_nothing() && act.has_values() => {
            // In "…and the lamp, 60 percent", the amount may be for the last item alone.
            last.is_unsure |= last.targets.len() > 1 || act.is_unsure;
            last.take_values(&act, pack);
            last.when = std::mem::take(&mut last.when).and(&act.when);
            return None;
        }
        // "…, and then the temperature in the hall" asks for it.
        Mood::Fragment if last.is_order() && act.skill == Some(Skill::Report) => act.mood = Mood::Command,
        Mood::Fragment if is_request => {
            let is_unsure = last.is_unsure || act.is_unsure || (act.joint != Joint::And && !act.has(Role::Same));
            last.is_unsure = is_unsure && act.joint != Joint::But;
            act = Act { text: act.text.clone(), joint: act.joint, is_unsure, ..last.amended(&act, pack) };
        }
        // "Is it warm, and hall lights off" may be a question and a command.
        Mood::Command
            if last.mood == Mood::Question && (!act.has_verb() || act.has(Role::Asked)) && !act.has(Role::Polite) =>
        {
            act.is_unsure = true
        }
        // "Not the kitchen, the hall."
        Mood::Fragment | Mood::Command
            if last.mood == Mood::Negation && !last.has_verb() && !act.has_verb() && !last.has_values() =>
        {
            *last = Act { joint: Joint::Correction, ..act };
            return None;
        }
        Mood::Fragment if last.mood == Mood::Negation && act.joint == Joint::But && last.skill.is_some() => {
            act = Act { mood: Mood::Command, joint: Joint::Pause, is_unsure: true, ..last.amended(&act, pack) };
        }
        Mood::Fragment | Mood::Command
            if last.mood == Mood::Negation && last.has(Role::Negation) && act.joint == Joint::And =>
        {
            (act.mood, act.is_unsure) = (if act.has_verb() { act.mood } else { Mood::Negation }, true);
        }
        // "The hall light, turn it off."
        Mood::Command | Mood::Question
            if last.mood == Mood::Fragment && !last.has_values() && act.joint != Joint::And =>
        {
            let merged = |own: &Target| {
                last.targets
                    .iter()
                    .map(|topic| if own.has_device() { topic.amended(own) } else { topic.clone() })
                    .collect::<Vec<_>>()
            };
            let is_unsure = act.is_unsure || (act.targets[0].has_device() && last.targets[0].has_device());
            *last = Act {
                targets: if is_unsure { act.targets.clone() } else { act.targets.iter().flat_map(merged).collect() },
                joint: last.joint,
                is_unsure,
                ..act
            };
            return None;
        }
        // "When the fan stops, turn it on again."
        Mood::Command
            if last.mood == Mood::Once
                && act.names_nothing()
                && act.has(Role::Pronoun)
                && last.targets[0].has_device() =>
        {
            act.targets.clone_from(&last.targets)
        }
        // In "we don't need the fan, turn it off", "it" is the fan.
        Mood::Command
            if act.names_nothing()
                && act.skill == Some(Skill::Set)
                && (last.is_aside() || last.mood == Mood::Negation) =>
        {
            let mut topics = last.targets.iter().filter(|topic| {
                !topic.named.is_empty()
                    || (!topic.parts.is_empty() && !topic.placed_after && act.has(Role::Pronoun))
                    || topic.sorts().any(|thing| !pack.domains.things[thing].aspect)
            });
            if let Some(topic) = topics.next_back() {
                act.is_unsure |= topics.any(|other| {
                    (topic.named.is_empty() || !other.named.is_empty())
                        && (other.sorts().next().is_some() || topic.sorts().next().is_none())
                }) || last.mood == Mood::Unknown;
                let place = last
                    .targets
                    .iter()
                    .find(|place| place.has_place() && !place.has_device() && !topic.loosened().has_place());
                act.targets = vec![place.into_iter().fold(topic.clone(), Target::and)];
                last.mood = Mood::Remark;
            }
        }
        _ => {}
    }
    Some(act)
}

/// Beside a clear order, a clause that is hardly understood is only talk. It gets no answer, and its time is its own.
fn note_talk(acts: &mut [Act], pack: &Pack) {
    if !acts.iter().any(|act| act.is_order() && act.is_clear(pack)) {
        return;
    }
    for at in 0..acts.len() {
        let act = &acts[at];
        let strays = act.intents(pack).first().map_or(act.unexplained.len(), |best| best.unexplained.len())
            + act.targets.iter().map(|target| target.strangers.len() + target.odd.len()).sum::<usize>();
        let has_device = act.targets.iter().any(|target| !target.named.is_empty() || !target.things.is_empty());
        let has_room = act.targets.iter().any(|target| !target.rooms.is_empty() || target.floor.is_some());
        let is_set_apart = acts.get(at + 1).unwrap_or(act).joint == Joint::Pause;
        let is_before_verb = acts.get(at + 1).is_some_and(|next| next.has(Role::Verb) && next.joint == Joint::None);
        let is_plain = act.when.is_now() && act.amounts.is_empty() && act.joint != Joint::And;
        let is_talk = match act.mood {
            // Without its question mark, "sind die Kinder fertig, …" is a condition.
            Mood::Question => {
                strays > 0 && act.skill.is_none() && is_set_apart && (act.has(Role::Asked) || !act.has(Role::Whether))
            }
            // "…, I want to have a bath."
            Mood::Command if act.has(Role::Wish) && !has_device && !act.has_values() => at > 0 && is_plain,
            Mood::Command => {
                strays > 0 && !act.has_verb() && !has_device && (is_set_apart || (is_before_verb && is_plain))
            }
            Mood::Fragment => strays > 0 && is_before_verb && is_plain && act.text.split(' ').count() > 2,
            // "I can't hear a word" leaves no device out.
            Mood::Negation => act.has(Role::Subject) && !has_device && !has_room && !act.has_verb(),
            Mood::Unknown => act.has(Role::Subject) && is_set_apart && act.joint != Joint::But,
            // "I can't sleep when it is so hot, …"
            Mood::Condition => {
                at > 0
                    && act.joint == Joint::None
                    && acts[at - 1].mood == Mood::Remark
                    && is_set_apart
                    && acts[..at].iter().all(|act| !act.is_order())
            }
            _ => false,
        };
        if is_talk {
            let targets = acts[at]
                .targets
                .iter()
                .map(|target| if target.strangers.is_empty() { target.clone() } else { Target::default() })
                .collect();
            acts[at] = Act {
                joint: acts[at].joint,
                roles: Role::Subject.into(),
                targets,
                ..Act::of(Mood::Remark, &acts[at].text)
            };
        }
    }
}

/// Whether a clause that asks for nothing may qualify the command before it.
fn doubts_last(before: &Act, act: &Act) -> bool {
    match (act.mood, act.joint) {
        // "Turn it off is just what you mustn't do."
        (Mood::Question, Joint::None) if act.names_nothing() => true,
        // In "everything, which you turned down, …", it says what "everything" is.
        (Mood::Question, Joint::None | Joint::Pause)
            if before.roles.any(&[Role::All, Role::Everything]) && !act.unexplained.is_empty() =>
        {
            true
        }
        _ if act.request().is_some() || act.mood == Mood::Foreign => false,
        // "Open the blinds? Over my dead body."
        _ if before.is_order() && before.has(Role::Asked) && !before.has(Role::Polite) => !act.has(Role::Subject),
        // After "all", a device that is talked about may be an exception.
        (Mood::Remark, _)
            if before.roles.any(&[Role::All, Role::Everywhere, Role::Everything])
                && act.targets.iter().any(|target| !target.named.is_empty()) =>
        {
            true
        }
        // "…, but only a little."
        (Mood::Remark | Mood::Unknown | Mood::Fragment, Joint::But) => act.names_nothing(),
        (Mood::Unknown | Mood::Fragment | Mood::Question, Joint::None | Joint::Pause) => true,
        // In "turn down the job offer", the aside is the object. After an hour, it may be its date.
        (Mood::Remark, Joint::None) => {
            !act.has(Role::Subject) && (before.targets[0].is_empty() || before.when.hour().is_some())
        }
        _ => false,
    }
}

/// Whether a clause that wasn't understood may be what the next one depends on: "give it five minutes and …".
fn doubts_next(before: &Act, act: &Act, pack: &Pack) -> bool {
    let is_understood = match before.mood {
        Mood::Command | Mood::Question => {
            let best = before.intents(pack).into_iter().next().filter(|_| !before.is_doubted);
            let has_strangers = before.targets.iter().any(|target| !target.strangers.is_empty());
            best.is_some_and(|best| {
                best.unexplained.is_empty() && ((act.joint == Joint::And && before.has_verb()) || !has_strangers)
            })
        }
        // "Does it cost much to leave the fan on?"
        Mood::Negation => act.has_verb() || act.joint != Joint::None || !before.is_unsure,
        Mood::Wish => !before.has(Role::Guard),
        Mood::Remark if act.joint == Joint::And && !before.when.is_now() => false,
        // "The last thing I want is the light off."
        Mood::Remark => act.has_verb() || act.joint != Joint::None || !before.has(Role::Wish),
        mood => !matches!(mood, Mood::Unknown | Mood::Fragment),
    };
    // A name may be of someone else who is spoken to.
    let is_chatter = act.joint == Joint::Pause
        && before.mood != Mood::Question
        && before.text.contains(' ')
        && !before.has(Role::Guard)
        && before.when.is_now()
        && before.amounts.is_empty()
        && !act.has(Role::Asked);
    !(is_understood || is_chatter || (act.has(Role::Polite) && act.joint != Joint::None))
}

pub fn join(clauses: Vec<Act>, pack: &Pack) -> Vec<Act> {
    let mut acts: Vec<Act> = Vec::new();
    let mut clauses = clauses.into_iter().peekable();
    while let Some(mut act) = clauses.next() {
        // In "…and the hall light, is that on?", the light is not one more to switch.
        let is_about_it = |next: &Act| {
            let lacks_it =
                next.targets.iter().all(|own| !own.has_place() && (!own.has_device() || next.mood == Mood::Question));
            next.request().is_some() && next.joint == Joint::Pause && lacks_it
        };
        if let Some(next) = clauses.next_if(|next| act.mood == Mood::Fragment && !act.has_values() && is_about_it(next))
        {
            lean_on(&mut act, next, pack);
        }
        let order = acts.iter().rposition(|act| act.is_order() || (act.mood == Mood::Question && act.skill.is_some()));
        // "Lock it, not unlock it", "by two, not to two".
        if order.is_some_and(|at| act.is_contrast_to(&acts[at])) {
            continue;
        }
        match (order, acts.last_mut()) {
            // "…at seven, no, at eight."
            (Some(at), _) if act.joint == Joint::Correction && act.mood == Mood::Condition && !act.when.is_now() => {
                acts[at].when = acts[at].when.amended(&act.when)
            }
            (Some(at), _)
                if act.joint == Joint::Correction
                    && !matches!(act.mood, Mood::Condition | Mood::Once | Mood::Until) =>
            {
                let was_interrupted = acts.drain(at + 1..).count() > 0;
                acts[at] = corrected(&acts[at], act, pack);
                acts[at].is_unsure |= was_interrupted;
            }
            (Some(_), _) if act.is_retraction() => acts.push(Act::of(Mood::Cancel, &act.text)),
            // "The kitchen, no, the hall."
            (_, Some(last)) if act.joint == Joint::Correction && last.mood == Mood::Fragment => {
                *last = Act { joint: last.joint, ..act }
            }
            (_, Some(last)) => {
                let act = lean_on(last, act, pack);
                acts.extend(act);
            }
            // "Cancel that, there's no water in it."
            (_, None) if act.has(Role::Retract) && act.is_aside() => acts.push(Act { mood: Mood::Cancel, ..act }),
            (_, None) => acts.push(act),
        }
        if order.is_some() && acts.last().is_some_and(|last| last.mood == Mood::Cancel) {
            acts.retain(|act| !act.is_order());
        }
    }
    note_talk(&mut acts, pack);
    times::spread(&mut acts, pack);
    for at in 1..acts.len() {
        let (before, act) = (&acts[at - 1], &acts[at]);
        let (doubts_before, is_doubted) = (doubts_last(before, act), doubts_next(before, act, pack));
        acts[..at]
            .iter_mut()
            .rfind(|act| act.is_order())
            .into_iter()
            .for_each(|order| order.is_unsure |= doubts_before);
        acts[at].is_unsure |= is_doubted && (acts[at].is_order() || acts[at].mood == Mood::Negation);
        // "A taxi close to me" closes nothing, and "it's nice and bright" brightens nothing.
        let is_rest_of_talk =
            acts[at - 1].mood == Mood::Unknown && acts[at].joint == Joint::And && !acts[at].has_verb();
        // "Did Dave turn on the light" is one question.
        let (before, act) = (&acts[at - 1], &acts[at]);
        let is_rest_of_question = before.mood == Mood::Question
            && before.has(Role::Whether)
            && !before.has_values()
            && act.joint == Joint::None
            && !act.has(Role::Polite);
        let is_aimless = (act.joint == Joint::None || is_rest_of_talk)
            && act.targets[0].is_empty()
            && (is_rest_of_talk
                || before.mood == Mood::Question
                || !act.intents(pack).first().is_some_and(|best| best.intent.terse));
        if act.is_order() && (is_aimless || is_rest_of_question) {
            (acts[at].mood, acts[at].skill) = (Mood::Unknown, None);
        }
        // Before a command, a clause with no verb that fits nothing in the home is chatter.
        let is_stray = !acts[at - 1].has(Role::Verb)
            && acts[at - 1].mood == Mood::Command
            && !acts[at - 1].targets[0].strangers.is_empty();
        if is_stray && acts[at].is_order() && acts[at].joint == Joint::Pause {
            acts[at - 1] = Act::of(Mood::Remark, &acts[at - 1].text);
        }
    }
    // A wish beside a request is its reason, and beside a remark it is all that counts.
    let is_wish = |act: &Act| act.mood == Mood::Wish;
    if acts.iter().any(|act| act.skill.is_some() && act.mood == Mood::Command) {
        acts.iter_mut().filter(|act| is_wish(act)).for_each(|wish| wish.mood = Mood::Remark);
    } else if let Some(at) = acts
        .iter()
        .position(is_wish)
        .filter(|_| acts.iter().all(|act| act.is_aside() || act.skill.is_none()) && acts[0].mood != Mood::Yes)
    {
        let others = acts
            .iter()
            .filter(|act| act.is_aside())
            .flat_map(|act| &act.targets)
            .find(|target| !target.rooms.is_empty())
            .cloned();
        let mut wish = acts.swap_remove(at);
        wish.targets.extend(others);
        return vec![wish];
    }
    acts
}
