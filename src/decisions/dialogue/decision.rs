//! Decides what becomes of a sentence, and of each act in it.

use crate::base::language::{Act, Joint, Mood, Pack, Point, Role, Skill, TimeWord};

/// When the built-in agent may have a sentence. Only the household's own sentences may open the home that way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Terms {
    /// If the household wrote it, as a custom sentence or a trigger.
    Own,
    /// Also if it strictly matches one of the built-in agent's.
    Strict,
    /// Also if only its loose matcher takes it. That one acts on negations and typos, so the text names no device.
    Loose,
    /// In any case, as Steward doesn't speak the language. It may open the home, but not later.
    Unread,
}

pub enum Verdict {
    /// Carry it out, or with `true`, ask first.
    Request(Skill, bool),
    /// Leave it to the built-in agent, and say this if that won't have it.
    Pass(Terms, &'static str),
    Refuse(&'static str),
    Tell(&'static str),
    /// It is a reason, an exception or the like, and needs no answer.
    Overlook,
    /// A wish that lacks its room.
    AskWhere,
}

pub fn decide(act: &Act, acts: &[Act]) -> Verdict {
    let has_request =
        acts.iter().any(|other| other.skill.is_some() && matches!(other.mood, Mood::Command | Mood::Question));
    let is_alone = acts.iter().filter(|other| other.mood != Mood::Remark).count() <= 1;
    let not_understood = if is_alone { "not-understood" } else { "part-not-understood" };
    let has_condition = act.when.start.iter().chain(&act.when.end).any(|point| point.time().is_none());
    // A clause is passed on only if it means the same without its neighbours.
    let pass = |terms, key| {
        if act.is_unsure || has_condition { Verdict::Refuse(key) } else { Verdict::Pass(terms, key) }
    };
    let opens = ["open", "unlock"].iter().any(|value| act.says(value));
    match (act.mood, act.request()) {
        (_, Some(skill)) => Verdict::Request(skill, act.is_unsure || act.is_doubted),
        (Mood::Command, _) if act.when.has(TimeWord::Daily) || act.when.has(TimeWord::Repeat) => {
            Verdict::Refuse("later-repeats")
        }
        (Mood::Command, _) if matches!(act.when.start, Some(Point::Unknown(_))) => Verdict::Refuse("later-unknown"),
        (Mood::Command, _) if act.when.is_readable() => Verdict::Refuse("later-not-for-that"),
        (Mood::Command, _) => pass(Terms::Strict, "later-unclear"),
        (Mood::Foreign, _) if act.names_nothing() && !opens && !act.has(Role::Negation) => {
            pass(Terms::Loose, not_understood)
        }
        (Mood::Foreign, _) => pass(Terms::Strict, not_understood),
        (Mood::Question, _) if act.has(Role::Why) && act.names_nothing() && !has_request => {
            Verdict::Refuse("no-reason")
        }
        (Mood::Unknown | Mood::Question, _) if !has_request || act.joint == Joint::And => {
            pass(Terms::Strict, not_understood)
        }
        (Mood::Negation, _) if act.joint == Joint::And && !act.has(Role::Negation) && !act.unexplained.is_empty() => {
            Verdict::Refuse(not_understood)
        }
        _ if has_request => Verdict::Overlook,
        (Mood::Wish, _) => Verdict::AskWhere,
        (Mood::Thanks, _) if is_alone => Verdict::Tell("welcome"),
        (Mood::Negation | Mood::Cancel, _) => Verdict::Tell("left-as-is"),
        (Mood::Remark, _) if acts.iter().all(|other| other.mood == Mood::Remark) => {
            Verdict::Refuse(if act.names_nothing() { "not-understood" } else { "nothing-asked" })
        }
        (Mood::Remark, _) => Verdict::Overlook,
        _ if !is_alone && act.mood != Mood::Fragment => Verdict::Overlook,
        _ => Verdict::Refuse("not-understood"),
    }
}

/// What the built-in agent is offered before Steward does anything: the whole sentence, and if that is not ours, also
/// its one request without the chatter around it.
pub fn offers(sentence: &str, acts: &[Act], is_ours: bool, pack: &Pack) -> Vec<(String, Terms)> {
    let mut offers = vec![(sentence.to_owned(), if is_ours { Terms::Own } else { Terms::Strict })];
    if let [act] = &acts.iter().filter(|act| act.mood != Mood::Remark).collect::<Vec<_>>()[..]
        && !(is_ours || act.is_unsure || act.is_clear(pack))
        && act.request().is_some()
        && act.text != sentence.trim_matches(|c: char| !c.is_alphanumeric())
    {
        offers.push((act.text.clone(), Terms::Strict));
    }
    offers
}
