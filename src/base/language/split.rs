//! Makes clauses of a sentence's pieces. A joining word only offers a cut; what lies on its two sides decides.

use super::lexicon::Role;
use super::pieces::{self, Joint, OPENERS, Piece};
use super::token::{Token, roles_of};

/// The classifier's view of a stretch of tokens.
#[derive(Clone, Copy, Debug, Default)]
pub struct Likelihood {
    /// That it is one request whose values all fit.
    pub request: f32,
    pub several: f32,
    pub foreign: f32,
    /// It names a health reading.
    pub is_vital: bool,
    /// It names something to read, such as the temperature, and no device.
    pub is_reading: bool,
}

/// Past this many tokens, a run without a joining word is not searched for further commands.
const LONGEST_RUN: usize = 60;

/// What is named ahead of a comma belongs to what follows: "in the hall, open the blinds", "the fan, is that on".
fn join_topics(pieces: &mut Vec<Piece>) {
    let is_device = |token: &Token| token.is_noun() && !token.is_place();
    for at in (1..pieces.len()).rev() {
        let (topic, next) = (&pieces[at - 1], &pieces[at]);
        let is_topic = matches!(topic.joint, Joint::Start | Joint::And)
            && !topic.has_value()
            && !roles_of(&topic.tokens).any(&OPENERS)
            && !roles_of(&topic.tokens).any(&[Role::Report, Role::Condition, Role::Time, Role::Hearsay, Role::Except]);
        if !is_topic || next.joint != Joint::Pause || next.is_bare() {
            continue;
        }
        let switches = next.tokens.iter().any(|token| token.gives("power"));
        let asks = next.first().is_some_and(Token::opens_question);
        let pronoun = next.tokens.iter().position(|token| token.has(Role::Pronoun));
        let is_place = (asks || topic.first().is_some_and(|first| first.has(Role::Preposition)))
            && topic.has_noun()
            && !topic.tokens.iter().any(is_device);
        match pronoun {
            // After a list, only a new "on" or "off" shows that the last item is not part of it.
            Some(pronoun)
                if !next.has_noun()
                    && topic.tokens.iter().any(is_device)
                    && (at == 1 || switches || asks || pieces[at - 2].tokens.last().is_some_and(Token::is_value)) =>
            {
                pieces[at].tokens.remove(pronoun);
            }
            _ if at > 1
                && is_place
                && next.tokens.iter().any(is_device)
                && !next.tokens.iter().any(Token::is_place) => {}
            _ => continue,
        }
        let next = pieces.remove(at);
        pieces[at - 1].absorb(next);
    }
}

/// Parts a command from a remark where no comma does: "we don't need the fan turn it off".
fn split_remark(piece: Piece, judge: &impl Fn(&[Token]) -> Likelihood) -> Vec<Piece> {
    let tokens = &piece.tokens;
    let starts = |&at: &usize| {
        let (left, right) = tokens.split_at(at);
        right[0].has(Role::Verb)
            && (left[at - 1].is_noun()
                || left[at - 1].is_unknown()
                || left[at - 1].has(Role::Negation)
                || (left[at - 1].has(Role::Report) && left[at - 1].text.contains(' ') && at > 1))
            && (left.iter().any(Token::is_noun) || left[at - 1].is_unknown())
            && left.iter().any(|token| token.has(Role::Report) && !token.is_value())
            && !roles_of(left).any(&[Role::Foreign, Role::Verb, Role::Wish])
            && right.iter().any(|token| token.is_noun() || token.has(Role::Pronoun))
            && judge(right).request > 0.5
    };
    // "Lights off we are done."
    let ends = |&at: &usize| {
        let (left, subject) = (&tokens[..at], &tokens[at]);
        subject.entry.roles == Role::Report.into()
            && !subject.is_value()
            && at + 1 < tokens.len()
            && left.iter().any(Token::is_value)
            && !roles_of(left).any(&[Role::Report, Role::Foreign, Role::Wish])
            && !left.iter().any(Token::opens_question)
            && judge(left).request > 0.5
    };
    let places = || 1..tokens.len().min(LONGEST_RUN);
    let Some(at) = places().find(starts).or_else(|| places().find(ends)) else { return vec![piece] };
    let first = Piece { is_unsure: true, ..Piece::new(piece.joint, tokens[..at].into()) };
    vec![first, Piece { joint: Joint::Pause, tokens: tokens[at..].into(), is_unsure: true, ..piece }]
}

/// Finds commands that follow one another without any joining word.
fn split_run(piece: Piece, judge: &impl Fn(&[Token]) -> Likelihood, into: &mut Vec<Piece>) {
    let tokens = &piece.tokens;
    let may_start = |&at: &usize| {
        let (left, token) = (&tokens[..at], &tokens[at]);
        let is_verb = token.has_any(&[Role::Verb, Role::What, Role::Which, Role::HowMany, Role::Keep])
            && tokens[at..].iter().any(|token| token.is_noun() || token.has(Role::Pronoun));
        let after_value = left[at - 1].is_value()
            && !left[at - 1].has(Role::Verb)
            && (token.is_noun() || token.has(Role::Article))
            && tokens[at..].iter().any(Token::is_value);
        // "Lower" is no verb in "a bit lower".
        left.iter().any(Token::is_noun)
            && (is_verb || after_value)
            && !(left[at - 1].gives("step") && token.gives("direction"))
    };
    let searchable = tokens.len() <= LONGEST_RUN && !roles_of(tokens).any(&[Role::Foreign, Role::Negation]);
    let mut starts = (1..tokens.len()).filter(|_| searchable).filter(may_start).peekable();
    let whole = starts.peek().map_or(1.0, |_| judge(tokens).request);
    let is_better = |&at: &usize| {
        let (left, right) = (judge(&tokens[..at]), judge(&tokens[at..]));
        let keeps = tokens[at].has(Role::Keep);
        let next = (at + 1..tokens.len())
            .find(|&next| tokens[next].has(Role::Verb) && tokens[at..next].iter().any(Token::is_noun));
        let first_of_more = next.map_or(0.0, |next| judge(&tokens[at..next]).request);
        let both = left.request * if keeps { 1.0 } else { right.request.max(right.several).max(first_of_more) };
        (tokens[..at].iter().any(Token::is_value) || tokens[0].opens_question()) && both > whole.max(0.25)
    };
    let Some(at) = starts.find(is_better) else { return into.push(piece) };
    into.push(Piece::new(piece.joint, tokens[..at].into()));
    split_run(Piece { joint: Joint::And, tokens: tokens[at..].into(), ..piece }, judge, into);
}

/// Whether `right` goes on with the clause in `left`. `later` are the pieces after it.
fn continues(left: &Piece, right: &Piece, later: &[Piece], judge: &impl Fn(&[Token]) -> Likelihood) -> bool {
    if right.joint == Joint::Correction || left.tokens.is_empty() {
        return false;
    }
    let is_foreign = |piece: &Piece| {
        roles_of(&piece.tokens).has(Role::Foreign) || (!piece.is_bare() && judge(&piece.tokens).foreign > 0.5)
    };
    if right.first().is_some_and(|first| first.has(Role::Except))
        || (right.is_only_a_time() && right.joint != Joint::And)
    {
        return true;
    }
    // "Blinds up, all the way."
    if right.joint == Joint::Pause && right.tokens.iter().all(|token| token.gives("step")) {
        return true;
    }
    if left.is_only_a_time() {
        return right.joint == Joint::Pause;
    }
    if is_foreign(left) {
        // "Add milk and eggs to the list" stays whole for the built-in agent, and so does all that a reminder quotes.
        let quotes = left.tokens.iter().any(|token| token.has(Role::Foreign) && token.has(Role::Hearsay));
        return quotes || (!right.leads() && (right.is_bare() || is_foreign(right)));
    }
    if right.joint == Joint::And && right.has_noun() && (left.has_value() || right.has_value()) {
        // "The fan on, and the hall temperature" is a command and a question.
        let (first, second) = (judge(&left.tokens), judge(&right.tokens));
        let has_device = |piece: &Piece| piece.tokens.iter().any(|token| token.thing().is_some());
        let asks =
            |piece: &Piece, own: Likelihood, other: Likelihood| own.is_reading && !other.is_reading && piece.is_bare();
        if first.is_vital != second.is_vital
            || (asks(left, first, second) && has_device(right))
            || (asks(right, second, first) && has_device(left))
        {
            return false;
        }
    }
    // German sets off "um … zu sparen" with a comma.
    if right.joint == Joint::Pause
        && right.first().is_some_and(|first| first.has(Role::By))
        && left.first().is_some_and(Token::opens_question)
    {
        return true;
    }
    // "Hab ich dran gedacht, die Tür abzuschließen?"
    if left.tokens.iter().all(|token| token.has(Role::Whether)) && right.joint == Joint::Pause {
        return true;
    }
    // "Weißt du, ob …"
    if left.tokens.iter().all(|token| token.has(Role::What))
        && right.joint == Joint::Pause
        && right.first().is_some_and(Token::opens_question)
    {
        return true;
    }
    if right.leads() {
        // "In the kitchen, turn on the lights."
        return left.is_bare() && right.joint == Joint::Pause;
    }
    if !left.has_value() && left.has_noun() {
        // A verb that comes last is shared: "the hall and the kitchen off". A question is whole without a value.
        let is_question = roles_of(&left.tokens).any(&[Role::What, Role::Which]);
        let is_remark = right.joint == Joint::Pause && roles_of(&left.tokens).has(Role::Report);
        return right.is_bare() || (!is_question && !is_remark && !is_foreign(right));
    }
    // "Dim the kitchen and the hall lights to 25%": the amount is for both.
    let head = |piece: &Piece| {
        piece
            .tokens
            .iter()
            .flat_map(|token| token.inner.iter().chain([token]))
            .filter_map(|token| token.entry.thing)
            .next_back()
    };
    let is_open =
        left.tokens.iter().all(|token| token.amount.is_none()) && left.tokens.last().is_some_and(Token::is_noun);
    let is_alike = head(left)
        .map_or_else(|| left.tokens.iter().all(|token| token.named.is_empty()), |thing| head(right) == Some(thing));
    if is_open
        && is_alike
        && right.joint == Joint::And
        && right.has_noun()
        && right.tokens.iter().any(|token| token.amount.is_some())
    {
        let mut both = left.clone();
        both.absorb(right.clone());
        let only_amounts = right.tokens.iter().all(|token| !token.is_value() || token.amount.is_some());
        let shares = head(left).is_none()
            || left.tokens.iter().filter(|token| token.is_value()).all(|token| token.has(Role::Verb));
        return only_amounts && shares && judge(&both.tokens).request > 0.0;
    }
    // "The kitchen on, the hall and the stairs off": the hall belongs to what follows.
    let ends_in_value = left.tokens.last().is_some_and(Token::is_value);
    let value_follows = later
        .iter()
        .find(|piece| !piece.is_bare())
        .is_some_and(|next| !next.leads() && next.has_value() && next.has_noun() && next.joint != Joint::Correction);
    right.is_bare() && right.joint != Joint::But && !(ends_in_value && value_follows)
}

pub fn clauses(tokens: Vec<Token>, judge: &impl Fn(&[Token]) -> Likelihood) -> Vec<Piece> {
    let mut cut = pieces::cut(tokens);
    join_topics(&mut cut);
    let mut runs = Vec::new();
    cut.into_iter().flat_map(|piece| split_remark(piece, judge)).for_each(|piece| split_run(piece, judge, &mut runs));
    let mut clauses: Vec<Piece> = Vec::new();
    for (at, piece) in runs.iter().enumerate() {
        match clauses.last_mut() {
            Some(last) if continues(last, piece, &runs[at + 1..], judge) => last.absorb(piece.clone()),
            _ => clauses.push(piece.clone()),
        }
    }
    clauses
}
