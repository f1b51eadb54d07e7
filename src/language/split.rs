//! Cuts a sentence into clauses. A joining word only offers a cut; what lies on its two sides decides.

use super::lexicon::Role;
use super::token::{Measure, Token, roles_of};

/// How a stretch of tokens is joined to the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Joint {
    Start,
    Pause,
    And,
    But,
    Correction,
}

#[derive(Clone, Debug)]
pub struct Piece {
    pub joint: Joint,
    pub tokens: Vec<Token>,
    /// A question mark followed it.
    pub asked: bool,
    /// Its joint is a guess.
    pub is_unsure: bool,
    /// It opens with the role `then`.
    pub may_follow: bool,
}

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

const OPENERS: [Role; 11] = [
    Role::Verb,
    Role::What,
    Role::Which,
    Role::HowMany,
    Role::Whether,
    Role::Auxiliary,
    Role::Musing,
    Role::Negation,
    Role::Keep,
    Role::Wish,
    Role::Foreign,
];
/// Past this many tokens, a run without a joining word is not searched for further commands.
const LONGEST_RUN: usize = 60;

impl Piece {
    fn new(joint: Joint, tokens: Vec<Token>) -> Self {
        Self { joint, tokens, asked: false, is_unsure: false, may_follow: false }
    }

    fn first(&self) -> Option<&Token> {
        self.tokens.first()
    }

    /// Whether it begins as a clause of its own does.
    fn leads(&self) -> bool {
        self.first().is_some_and(|first| first.has_any(&OPENERS) || first.has_any(&[Role::Report, Role::Condition]))
    }

    fn has_value(&self) -> bool {
        self.tokens.iter().any(Token::is_value)
    }

    fn has_noun(&self) -> bool {
        self.tokens.iter().any(Token::is_noun)
    }

    /// Only names something, known or not.
    fn is_bare(&self) -> bool {
        let starts_as_noun = self.first().is_some_and(|first| {
            first.is_noun() || first.has_any(&[Role::Article, Role::Preposition, Role::All, Role::Except, Role::Time])
        });
        starts_as_noun
            && !self.has_value()
            && !roles_of(&self.tokens).any(&[
                Role::Verb,
                Role::Report,
                Role::Negation,
                Role::Foreign,
                Role::Keep,
                Role::What,
            ])
    }

    /// Says when or how long, and nothing else.
    fn is_only_a_time(&self) -> bool {
        let is_time = |token: &Token| {
            token.has(Role::Time) || token.amount.is_some_and(|amount| amount.measure == Measure::Seconds)
        };
        let leads = [Role::In, Role::At, Role::For, Role::Preposition, Role::Article, Role::Glue];
        self.tokens.iter().any(is_time) && self.tokens.iter().all(|token| is_time(token) || token.has_any(&leads))
    }

    fn absorb(&mut self, other: Self) {
        let end = self.tokens.last().map_or(0, |last| last.span.end);
        let mut joint = Token { span: end..end, ..Token::default() };
        joint.recast(if other.joint == Joint::Pause { Role::Pause } else { Role::And });
        self.tokens.push(joint);
        self.tokens.extend(other.tokens);
        self.asked = other.asked;
    }
}

/// Cuts at every joining word, and drops fillers and reasons.
fn pieces(tokens: Vec<Token>) -> Vec<Piece> {
    let mut pieces = vec![Piece::new(Joint::Start, Vec::new())];
    let mut in_reason = false;
    for (at, token) in tokens.iter().enumerate() {
        let has_said = pieces.iter().flat_map(|piece| &piece.tokens).any(|token| token.is_noun() || token.is_value());
        let piece = pieces.last_mut().expect("there is always a piece");
        let next = tokens[at + 1..].iter().find(|next| !next.has(Role::Filler));
        // A bare "no" takes back what was said, unless it negates a noun: "no lights".
        let retracts = token.has(Role::No)
            && (!token.has(Role::Negation)
                || next.is_none_or(|next| next.entry.thing.is_none() && !next.is_unknown() && !next.has(Role::One)));
        let joint = match () {
            // "Fahr lieber das Rollo runter" has nothing to correct.
            () if token.has(Role::Correction)
                && !has_said
                && piece.tokens.last().is_some_and(|last| last.has(Role::Verb)) =>
            {
                continue;
            }
            () if token.has(Role::Correction) || (retracts && (has_said || next.is_some())) => Joint::Correction,
            // "Schalte außerdem den Lüfter an."
            () if token.has(Role::And)
                && matches!(&piece.tokens[..], [verb] if verb.has(Role::Verb) && !verb.is_value()) =>
            {
                continue;
            }
            // German puts it after the verb: "die Lampe soll aber an bleiben".
            () if token.has(Role::But)
                && piece.joint == Joint::Pause
                && piece.tokens.last().is_some_and(|last| last.has_any(&[Role::Wish, Role::Keep])) =>
            {
                piece.joint = Joint::But;
                continue;
            }
            () if token.has(Role::But) => Joint::But,
            () if token.has(Role::And) => Joint::And,
            () if token.has(Role::Pause) => Joint::Pause,
            () => {
                in_reason |= token.has(Role::Reason) && has_said;
                let ends_piece =
                    next.is_none_or(|next| next.has_any(&[Role::Pause, Role::And, Role::Verb, Role::Cancel]));
                if token.has(Role::Cancel) && ends_piece && !has_said && next.is_some() {
                    // "Never mind, turn on the fan" is a new request.
                } else if token.has(Role::Cancel) && ends_piece && has_said {
                    pieces.push(Piece::new(Joint::Correction, vec![token.clone()]));
                } else if !in_reason && !token.has(Role::Filler) {
                    piece.tokens.push(token.clone());
                    if piece.tokens.len() == 1 && token.has(Role::Yes) {
                        pieces.push(Piece::new(Joint::Pause, Vec::new()));
                    }
                }
                continue;
            }
        };
        // "Sorry" and "actually" correct nothing before anything was said.
        let adds = piece.tokens.is_empty() && piece.joint == Joint::And;
        let joint = if joint == Joint::Correction && (!has_said || adds) && token.has(Role::Filler) {
            Joint::Pause
        } else {
            joint
        };
        in_reason = false;
        let is_empty = piece.tokens.is_empty();
        if !is_empty {
            pieces.push(Piece::new(joint, Vec::new()));
        } else if joint != Joint::Pause && piece.joint != Joint::Correction {
            piece.may_follow = piece.joint == Joint::Pause && token.has(Role::Then);
            piece.joint = joint;
        }
        if let Some(last) = pieces.iter_mut().rfind(|piece| !piece.tokens.is_empty()) {
            last.asked |= token.text == super::spelling::QUESTION_MARK;
        }
    }
    // A sentence that ends in "no" or "wait" is taken back; one that ends in "sorry" or "I mean" is not.
    let takes_back = tokens
        .iter()
        .rfind(|token| !token.has_any(&[Role::Pause, Role::Filler]))
        .is_some_and(|last| last.has_any(&[Role::No, Role::Correction]) && !last.has(Role::Glue));
    pieces.retain(|piece| !piece.tokens.is_empty() || (piece.joint == Joint::Correction && takes_back));
    pieces
}

/// After a whole request, "…, uh, in the hall" is more likely another room than a second one.
fn mark_second_thought(pieces: &mut Vec<Piece>) {
    let is_mutter = |piece: &&Piece| {
        piece.joint == Joint::Pause
            && piece.tokens.iter().all(|token| token.is_unknown() || token.has_any(&[Role::Article, Role::Glue]))
    };
    let Some((last, before)) = pieces.split_last() else { return };
    let mutters = before.iter().rev().take_while(is_mutter).count();
    let follows_request = before.iter().rev().nth(mutters).is_some_and(|request| {
        request.has_value()
            && request
                .tokens
                .iter()
                .flat_map(|token| token.inner.iter().chain([token]))
                .any(|token| token.rooms.is_some())
    });
    let is_room = last.is_bare()
        && last.tokens.iter().any(|token| token.rooms.is_some())
        && last
            .tokens
            .iter()
            .all(|token| token.is_place() || token.has_any(&[Role::Article, Role::Preposition, Role::Glue]));
    let is_marked = last.joint == Joint::Correction;
    if follows_request && is_room && (is_marked || last.joint == Joint::Pause) {
        let at = before.len() - mutters;
        pieces.drain(at..at + mutters);
        (pieces[at].joint, pieces[at].is_unsure) = (Joint::Correction, !is_marked);
    }
}

/// "…, not the kitchen" and "all but the kitchen" are exceptions.
fn mark_exceptions(pieces: &mut [Piece]) {
    for at in 0..pieces.len() {
        let (before, rest) = pieces.split_at_mut(at);
        let piece = &mut rest[0];
        let is_bare = |tokens: &[Token]| Piece::new(Joint::And, tokens.into()).is_bare();
        let names_all = before.last().is_some_and(|last| {
            roles_of(&last.tokens).any(&[Role::All, Role::Everything, Role::Everywhere])
                || last.tokens.iter().any(|token| token.is_floor)
        });
        let negation = piece.tokens.iter().position(|token| token.has(Role::Negation) && !token.has(Role::Verb));
        if let Some(index) = negation {
            let (head, tail) = piece.tokens.split_at(index);
            let follows_command = if head.is_empty() {
                !before.is_empty()
            } else {
                head.iter().any(Token::is_value) && head.iter().any(Token::is_noun)
            };
            if follows_command && is_bare(&tail[1..]) && tail.iter().any(Token::is_noun) {
                piece.tokens[index].recast(Role::Except);
            }
        } else if piece.joint == Joint::But
            && names_all
            && !piece.leads()
            && !piece.first().is_some_and(|first| first.has(Role::Except))
            && (piece.is_bare() || before.last().is_some_and(|last| !last.has_value()))
        {
            let mut except = Token { span: piece.tokens[0].span.clone(), ..Token::default() };
            except.recast(Role::Except);
            piece.tokens.insert(0, except);
        }
    }
}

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

/// Finds a command that follows a remark without a comma: "we don't need the fan turn it off".
fn split_remark(piece: Piece, judge: &impl Fn(&[Token]) -> Likelihood) -> Vec<Piece> {
    let tokens = &piece.tokens;
    let starts = |&at: &usize| {
        let (left, right) = tokens.split_at(at);
        right[0].has(Role::Verb)
            && (left[at - 1].is_noun() || left[at - 1].is_unknown() || left[at - 1].has(Role::Negation))
            && left.iter().any(Token::is_noun)
            && left.iter().any(|token| token.has(Role::Report) && !token.is_value())
            && !roles_of(left).any(&[Role::Foreign, Role::Verb, Role::Wish])
            && right.iter().any(|token| token.is_noun() || token.has(Role::Pronoun))
            && judge(right).request > 0.5
    };
    match (1..tokens.len().min(LONGEST_RUN)).find(starts) {
        Some(at) => vec![
            Piece::new(piece.joint, tokens[..at].into()),
            Piece { joint: Joint::Pause, tokens: tokens[at..].into(), is_unsure: true, ..piece },
        ],
        None => vec![piece],
    }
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
        let both = left.request * if keeps { 1.0 } else { right.request.max(right.several) };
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
    let mut cut = pieces(tokens);
    mark_second_thought(&mut cut);
    mark_exceptions(&mut cut);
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
