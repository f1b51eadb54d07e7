//! What keeps a request from being carried out now: times, conditions, negations and reports around it.

use super::clause::{Clause, Verdict};
use super::lexicon::Role;
use super::pack::Pack;
use super::pieces::{Joint, Piece};
use super::token::{Measure, Token, roles_of};

/// Whether the tokens name a time other than now.
pub fn is_timed(tokens: &[Token], is_about_heat: bool) -> bool {
    let amounts = || tokens.iter().filter_map(|token| token.amount);
    let is_time = |amount: super::token::Amount| match amount.measure {
        Measure::Seconds => !amount.lead.has(Role::For),
        // "At 9" is a time, and "keep the heating at 19" is not.
        Measure::Bare if amount.lead.has(Role::In) => true,
        // German "um" is both "at" and "by".
        Measure::Bare if amount.lead.has(Role::By) && amount.value > 24.0 => false,
        Measure::Bare if amount.lead.any(&[Role::At, Role::For]) => {
            let is_only_value =
                amounts().count() == 1 && !tokens.iter().any(|token| token.is_value() && token.amount.is_none());
            let is_hour = amount.value <= 24.0 || amount.value > 100.0;
            !is_only_value || (is_hour && !(is_about_heat && amount.value >= 15.0 && !amount.lead.has(Role::By)))
        }
        _ => false,
    };
    // "In a jiffy."
    let is_delay = |run: &[Token]| run[0].has(Role::In) && run[1].has(Role::One) && run[2].is_unknown();
    roles_of(tokens).has(Role::Time) || tokens.windows(3).any(is_delay) || amounts().any(is_time)
}

/// Doubts a request that may be only a part of what its neighbour says. `was_asked` is a question mark between them.
pub fn weigh_pair(last: &mut Clause, was_asked: bool, clause: &mut Clause, piece: &Piece, pack: &Pack) {
    let is_odd = |clause: &Clause| !clause.is_sound(pack) && !clause.frame.roles.has(Role::Foreign) && !clause.doubtful;
    let infix = pack.vocabulary.spelling.infix.as_deref();
    let is_infinitive =
        |word: &str| infix.is_some_and(|infix| word == infix || word.rfind(infix).is_some_and(|at| at > 0));
    let ends_in_infinitive =
        piece.tokens[piece.tokens.len() - 1].has(Role::Verb) && clause.text.rsplit(' ').take(2).any(is_infinitive);
    let asks = last.frame.roles.has(Role::Whether);
    // "Sie vergessen dauernd, das Licht auszumachen."
    let is_subordinate = piece.joint == Joint::Pause && is_odd(last) && (ends_in_infinitive || asks);
    clause.doubtful |= is_subordinate || (piece.may_follow && (asks || is_odd(last)));
    // "…, but only after dinner", and "Open it? Over my dead body."
    let objects =
        (piece.joint == Joint::But && clause.verdict == Verdict::Foreign && !clause.frame.targets[0].has_place())
            || (was_asked && piece.joint == Joint::Pause && !clause.frame.roles.has(Role::Report));
    // A tail that is no sentence of its own qualifies the request: "…, according to the box".
    let is_tail = piece.joint == Joint::Pause
        && clause.verdict == Verdict::Foreign
        && piece.tokens.len() > 1
        && !clause.frame.roles.any(&[Role::Report, Role::Wish, Role::Verb, Role::What]);
    last.doubtful |= (objects || is_tail) && is_odd(clause);
}

/// What stops one clause may stop its neighbours.
pub fn spread(clauses: &mut [Clause]) {
    let is_ours = |clause: &Clause| !clause.frame.roles.has(Role::Foreign);
    let any = |role| clauses.iter().any(|clause| is_ours(clause) && clause.frame.roles.has(role));
    let (conditional, hearsay) = (any(Role::Condition), any(Role::Hearsay));
    let is_later = |clause: &Clause| {
        clause.verdict == Verdict::NotNow
            || (matches!(clause.verdict, Verdict::Foreign | Verdict::Fragment)
                && is_ours(clause)
                && (clause.frame.roles.has(Role::Time)
                    || clause.frame.amounts.iter().any(|amount| amount.measure == Measure::Seconds))
                && !clause.frame.roles.any(&[Role::Report, Role::What]))
    };
    let first_later = clauses.iter().position(is_later);
    for at in 0..clauses.len() {
        let (before, rest) = clauses.split_at_mut(at);
        let (clause, after) = rest.split_first_mut().expect("the index is inside");
        if !matches!(clause.verdict, Verdict::Request(skill) if !skill.only_answers()) {
            continue;
        }
        let last = before.last();
        let wonders = before.iter().any(|earlier| earlier.frame.roles.has(Role::Musing)) && clause.joint == Joint::And;
        if hearsay || wonders {
            clause.verdict = Verdict::Remark;
        } else if conditional || first_later.is_some_and(|later| later < at) {
            clause.verdict = Verdict::NotNow;
        }
        // "Turn on the fan and turn it off at nine" means the first part now; other times may cover both.
        let may_share_time = after.iter().any(|later| is_later(later) && !later.frame.roles.has(Role::Pronoun));
        let may_share_negation = last.is_some_and(|last| {
            last.verdict == Verdict::Negated && last.frame.roles.has(Role::Negation) && clause.joint == Joint::And
        });
        let has_odd_opening = last.is_some_and(|last| {
            last.verdict == Verdict::Foreign
                && clause.joint == Joint::Pause
                && !last.frame.roles.any(&[Role::Report, Role::Whether, Role::Foreign, Role::Verb])
        });
        let is_retracted = after.iter().any(|later| {
            matches!(later.verdict, Verdict::Foreign | Verdict::Negated)
                && later.frame.roles.any(&[Role::Negation, Role::Keep])
                && (later.frame.roles.has(Role::Keep) || !later.frame.roles.has(Role::Report))
                && !later.frame.targets[0].has_device()
                && !later.frame.targets[0].has_place()
        });
        // What was not understood may have been a second thought about the room.
        let may_be_moved = clause.frame.targets.iter().any(|mention| mention.loosened().has_place())
            && after.iter().take_while(|later| later.joint != Joint::And).any(|later| {
                let mention = &later.frame.targets[0];
                matches!(later.verdict, Verdict::Foreign | Verdict::Remark)
                    && is_ours(later)
                    && later.joint == Joint::Pause
                    && !mention.rooms.is_empty()
                    && !mention.has_device()
            });
        // "I'll go upstairs and turn on the light" tells what the speaker will do.
        let may_share_subject = clause.joint == Joint::And
            && last.is_some_and(|last| {
                matches!(last.verdict, Verdict::Foreign | Verdict::Remark)
                    && last.frame.roles.has(Role::Report)
                    && !last.frame.roles.any(&[Role::Foreign, Role::What])
            });
        clause.doubtful |= may_share_subject
            || may_share_time
            || may_share_negation
            || has_odd_opening
            || is_retracted
            || may_be_moved;
    }
}
