//! What the phrases of time in a clause come to, and which clauses of a sentence a time or a condition is for.

use super::act::{Act, Point, When};
use super::amounts::{Amount, Measure};
use super::class::{Role, Roles};
use super::moment::{Figure, Moment, TimeWord};
use super::pack::{Joint, Mark, Mood, Pack, Skill};

pub struct Phrase<'a> {
    pub mark: Mark,
    pub moment: Moment,
    /// The class that its first word was read as, and all the roles which that word has.
    pub lead: Option<(&'a str, Roles)>,
    /// The mark of the phrase that it corrects.
    pub replaces: Option<Mark>,
}

/// Gives an act the times of its phrases.
pub fn read(act: &mut Act, phrases: &[Phrase], moves_cover: bool) {
    for Phrase { mark, moment, lead, replaces } in phrases {
        let (class, roles) = lead.unwrap_or_default();
        // "In ten minutes, no, twenty minutes."
        let mark = replaces.filter(|_| class == "span").unwrap_or(*mark);
        let is_step = roles.has(Role::By) && (act.says("up") || act.says("down")) && act.amounts.is_empty();
        let moment = match (&moment.figures[..], &moment.words[..]) {
            // "Down by two" is a step, and "den Rollladen um acht runter" has a time.
            (&[Figure::Number(value)], []) if is_step && !moves_cover => {
                act.amounts.push(Amount { lead: Role::By.into(), ..Amount::new(value, Measure::Bare) });
                continue;
            }
            // "In ten" is in minutes, but "after ten" may be an hour.
            (&[Figure::Number(minutes)], _) if class == "in" => {
                act.is_unsure |= !roles.has(Role::Preposition) || moment.has(TimeWord::Past);
                Moment::after(minutes * 60.0)
            }
            _ => moment.clone(),
        };
        let lasts = moment.seconds().filter(|_| !moment.is_vague);
        let point = |moment| Some(Point::Time(moment));
        act.when = std::mem::take(&mut act.when).and(&match mark {
            Mark::Lasting if lasts.is_some() => When { lasts, ..When::default() },
            Mark::Lasting => When { end: point(Moment { is_vague: true, ..Moment::default() }), ..When::default() },
            Mark::Ending => When { end: point(moment), ..When::default() },
            Mark::Deadline => When { by: point(moment), ..When::default() },
            _ => When { start: point(moment), ..When::default() },
        });
    }
    if act.mood != Mood::Question {
        act.when.start.take_if(|point| point.time().is_some_and(Moment::is_present));
    }
    act.when.leads &= !act.when.is_now();
}

/// The time that a clause gives to its neighbours, if that is all it does.
fn given_by(act: &Act, next: Option<&Act>) -> Option<When> {
    let unknown = || Some(When { start: Some(Point::Unknown(act.text.clone())), ..When::default() });
    let state = || Some(Point::State(Box::new(act.clone())));
    match act.mood {
        Mood::Once if act.skill.is_some() => Some(When { start: state(), ..When::default() }),
        Mood::Until if act.skill.is_some() => Some(When { end: state(), ..When::default() }),
        // "When has it finished turn it off" may have been misheard.
        Mood::Question
            if act.skill == Some(Skill::Recall)
                && !act.has(Role::Asked)
                && next.is_some_and(|next| next.is_order() && next.joint != Joint::And) =>
        {
            unknown()
        }
        Mood::Condition if !act.when.is_now() => Some(act.when.clone()),
        Mood::Condition | Mood::Once | Mood::Until => unknown(),
        _ => None,
    }
}

/// Gives each condition to the clause that it stands with, and drops it. One that Steward can't follow goes to all.
fn attach(acts: &mut Vec<Act>) {
    let given: Vec<_> = acts.iter().enumerate().map(|(at, act)| given_by(act, acts.get(at + 1))).collect();
    if given.iter().all(Option::is_some) {
        return;
    }
    for (at, when) in given.iter().enumerate().filter_map(|(at, when)| Some((at, when.as_ref()?))) {
        let is_host = |&other: &usize| {
            given[other].is_none()
                && !matches!(acts[other].mood, Mood::Remark | Mood::Thanks)
                && (acts[other].mood != Mood::Negation || !acts[other].names_nothing())
        };
        let (before, after) = ((0..at).rfind(is_host), (at..acts.len()).find(is_host));
        let leads = before.is_none() || (matches!(acts[at].joint, Joint::And | Joint::But) && after.is_some());
        let (host, is_unsure) = (if leads { after } else { before }, acts[at].is_unsure);
        // The built-in agent needs the time's words.
        let words = acts[at].text.clone();
        if let Some(act) = host.map(|host| &mut acts[host]).filter(|act| act.mood == Mood::Foreign) {
            act.text = if leads { format!("{words} {}", act.text) } else { format!("{} {words}", act.text) };
        }
        for (index, act) in acts.iter_mut().enumerate() {
            if Some(index) == host || (!when.is_readable() && act.mood != Mood::Question) {
                act.when = When { leads, ..std::mem::take(&mut act.when).and(when) };
                act.is_unsure |= is_unsure;
            }
        }
    }
    let mut given = given.into_iter();
    acts.retain(|_| given.next().flatten().is_none());
}

/// Settles whose a time is that stands by itself beside a remark, or before "and".
fn settle(acts: &mut [Act]) {
    for at in 0..acts.len() {
        let (act, next) = (&acts[at], acts.get(at + 1));
        let moment = act.when.start.as_ref().and_then(Point::time).filter(|_| act.mood == Mood::Condition);
        let ends_order = at > 0 && acts[at - 1].is_order() && matches!(act.joint, Joint::None | Joint::Pause);
        let opens_remark =
            !ends_order && next.is_some_and(|next| next.mood == Mood::Remark && next.joint == Joint::None);
        let ends_remark = at > 0 && acts[at - 1].mood == Mood::Remark && act.joint == Joint::None;
        let has_sequel = next.is_some_and(|next| next.is_order() && next.joint == Joint::And);
        match moment {
            // In "yesterday it was dark, …" and "I did that this morning, …", the time is the remark's.
            Some(moment)
                if opens_remark && !moment.repeats() && moment.figures.is_empty()
                    || ends_remark && moment.may_be_past() =>
            {
                acts[at] = Act::of(Mood::Remark, &act.text)
            }
            // In "I'm leaving at seven turn it off", it may be either's.
            _ if (ends_remark || opens_remark) && act.mood == Mood::Condition && !act.when.is_now() => {
                acts[at].is_unsure = true
            }
            // "Five minutes, and then …"
            None if act.mood == Mood::Condition && has_sequel && act.when.lasts.is_some() => {
                let start = act.when.lasts.map(|span| Point::Time(Moment::after(span)));
                acts[at].when = When { start, ..When::default() };
                acts[at].is_unsure = true;
            }
            _ => {}
        }
    }
}

/// A time that opens a clause holds for the commands that follow, and one that ends the sentence for those before.
fn share(acts: &mut [Act]) {
    let orders: Vec<_> = (0..acts.len()).filter(|&at| acts[at].is_order()).collect();
    let is_free = |act: &Act| act.when.is_now() && !act.when.says_now;
    for pair in orders.windows(2) {
        let (earlier, act) = (acts[pair[0]].when.clone(), &mut acts[pair[1]]);
        if is_free(act) && (earlier.leads || !earlier.is_readable()) {
            act.when = earlier;
        } else if is_free(act) && act.has(Role::Sequel) {
            act.when.start = earlier.start;
        }
    }
    for pair in orders.windows(2).rev() {
        let (later, act) = (acts[pair[1]].clone(), &mut acts[pair[0]]);
        // "Turn on the fan and turn it off at nine" means the first part now.
        let stands_apart = later.when.leads
            || later.roles.any(&[Role::Pronoun, Role::Sequel, Role::Back])
            || later.targets == act.targets;
        if is_free(act) && !stands_apart && later.skill == act.skill {
            act.when = later.when;
        }
    }
}

/// Gives each clause the time that the sentence has for it.
pub fn spread(acts: &mut Vec<Act>, pack: &Pack) {
    settle(acts);
    attach(acts);
    share(acts);
    for act in acts.iter_mut().filter(|act| act.is_order() && act.has_deadline() && act.skill != Some(Skill::Run)) {
        act.skill = None;
        act.weigh(pack);
    }
    // In "I work at home on Friday, so heat the study at seven", the hour may be on that day.
    if acts.iter().any(|act| act.mood == Mood::Remark && act.has(Role::Time)) {
        let lacks_day = |moment: &Moment| moment.words.iter().all(|word| *word > TimeWord::DayAfter);
        acts.iter_mut().for_each(|act| act.is_unsure |= act.when.hour().is_some_and(lacks_day));
    }
    // A wish is about the room as it is now.
    acts.iter_mut().filter(|act| act.mood == Mood::Wish && !act.when.is_now()).for_each(|act| act.mood = Mood::Remark);
    // "Yes, but not yet."
    acts.iter_mut().filter(|act| act.mood == Mood::Yes && !act.when.is_now()).for_each(|act| act.mood = Mood::No);
}
