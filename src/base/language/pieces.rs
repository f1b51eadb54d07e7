//! Cuts a sentence at every joining word, and marks the pieces that correct or except.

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

pub const OPENERS: [Role; 11] = [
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
impl Piece {
    pub fn new(joint: Joint, tokens: Vec<Token>) -> Self {
        Self { joint, tokens, asked: false, is_unsure: false, may_follow: false }
    }

    pub fn first(&self) -> Option<&Token> {
        self.tokens.first()
    }

    /// Whether it begins as a clause of its own does.
    pub fn leads(&self) -> bool {
        self.first().is_some_and(|first| first.has_any(&OPENERS) || first.has_any(&[Role::Report, Role::Condition]))
    }

    pub fn has_value(&self) -> bool {
        self.tokens.iter().any(Token::is_value)
    }

    pub fn has_noun(&self) -> bool {
        self.tokens.iter().any(Token::is_noun)
    }

    /// Only names something, known or not.
    pub fn is_bare(&self) -> bool {
        let starts_as_noun = self.first().is_some_and(|first| {
            first.is_noun()
                || first.has_any(&[Role::Article, Role::Preposition, Role::For, Role::All, Role::Except, Role::Time])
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
    pub fn is_only_a_time(&self) -> bool {
        let is_time = |token: &Token| {
            token.has(Role::Time) || token.amount.is_some_and(|amount| amount.measure == Measure::Seconds)
        };
        let leads = [Role::In, Role::At, Role::For, Role::Preposition, Role::Article, Role::Glue];
        self.tokens.iter().any(is_time) && self.tokens.iter().all(|token| is_time(token) || token.has_any(&leads))
    }

    pub fn absorb(&mut self, other: Self) {
        let end = self.tokens.last().map_or(0, |last| last.span.end);
        let mut joint = Token { span: end..end, ..Token::default() };
        joint.recast(if other.joint == Joint::Pause { Role::Pause } else { Role::And });
        self.tokens.push(joint);
        self.tokens.extend(other.tokens);
        self.asked = other.asked;
    }
}

/// Cuts at every joining word, and drops fillers and reasons.
fn at_joints(tokens: Vec<Token>) -> Vec<Piece> {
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
        } else if joint == Joint::And && piece.joint == Joint::Correction && has_said {
            // "…, sorry, and the hall" adds.
            piece.joint = joint;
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

pub fn cut(tokens: Vec<Token>) -> Vec<Piece> {
    let mut pieces = at_joints(tokens);
    mark_second_thought(&mut pieces);
    mark_exceptions(&mut pieces);
    pieces
}
