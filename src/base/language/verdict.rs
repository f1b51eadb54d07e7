//! Decides of one clause whether it is a request to act on now, and how sure that is.

use super::belief::SURE;
use super::clause::{Clause, Verdict};
use super::frame::Frame;
use super::guards::is_timed;
use super::lexicon::Role;
use super::pack::Skill;
use super::pieces::{Joint, Piece};
use super::reader::Reader;
use super::token::{Measure, Token, roles_of, text_of};

impl Reader<'_> {
    pub(super) fn clause(&self, piece: &Piece) -> Clause {
        let mut tokens = piece.tokens.clone();
        // After an imperative, "closed" is how it shall be: "make the blinds closed".
        if tokens.first().is_some_and(|first| first.has(Role::Verb) && !first.has(Role::Report) && !first.is_value()) {
            tokens
                .iter_mut()
                .filter(|token| token.is_value() && !token.has(Role::Auxiliary))
                .for_each(|token| token.entry.roles = token.entry.roles.without(Role::Report));
        }
        let has_value = tokens.iter().any(Token::is_value);
        let has_verb = roles_of(&tokens).any(&[Role::Verb, Role::Wish, Role::Keep]);
        let mut frame = self.frame(&tokens);
        // One word after others may lean on them.
        frame.is_one_word &= piece.joint == Joint::Start || frame.amounts.is_empty();
        let follows_up = frame.roles.has(Role::Same) || piece.joint != Joint::Start;
        let may_ask = piece.asked && has_value && !has_verb && !tokens.iter().any(Token::opens_question);
        if may_ask && !follows_up {
            frame.roles = frame.roles.with(Role::Whether);
        }
        let roles = frame.roles;
        let is_question = roles.any(&[Role::What, Role::Which, Role::HowMany, Role::Whether, Role::Why]);
        let may_guess = !is_question && !roles.any(&[Role::Report, Role::Negation, Role::Keep]) && !may_ask;
        let mut skill = self.skill(&frame, is_question).or_else(|| may_guess.then(|| self.by_fit_alone(&frame))?);
        let timed = is_timed(&tokens, !frame.amounts.is_empty() && self.is_about_heat(&frame));
        let lasts = frame.amounts.iter().any(|amount| amount.measure == Measure::Seconds);
        let mut is_held = timed || roles.any(&[Role::Condition, Role::Negation, Role::Keep]);
        if skill.is_none() && (is_held || lasts) {
            // See what it would be without the guard, to give the right reason for not acting.
            let is_guard = |token: &Token| {
                token.has_any(&[Role::Time, Role::Condition, Role::Negation])
                    || token
                        .amount
                        .is_some_and(|amount| amount.measure == Measure::Seconds || amount.lead.has(Role::At))
            };
            skill = self.skill(
                &self.frame(&tokens.iter().filter(|token| !is_guard(token)).cloned().collect::<Vec<_>>()),
                is_question,
            );
            is_held = true;
        }
        let answers = skill.is_some_and(|(skill, _)| skill.only_answers());
        // A verb alone may answer "Which mode?"
        let is_plain = (!has_verb || (tokens.len() == 1 && has_value))
            && !is_question
            && !is_held
            && !roles.any(&[Role::Report, Role::Or, Role::Hearsay, Role::Musing]);
        let names_something =
            tokens.iter().any(|token| token.is_noun() || token.has_any(&[Role::All, Role::Same])) || frame.has_values();
        let keeps = roles.has(Role::Keep) && frame.amounts.is_empty();

        // "Lass den Lüfter laufen" may keep it running or start it. With an amount it is a plain request.
        let lets_run =
            roles.has(Role::Keep) && tokens.last().is_some_and(|last| last.has(Role::Auxiliary) && last.is_value());
        let may_start = keeps
            && lets_run
            && piece.joint == Joint::Start
            && !timed
            && !roles.any(&[Role::Negation, Role::Condition]);

        let verdict = match skill {
            _ if roles.has(Role::Foreign) || (roles.has(Role::Compare) && !is_question) => Verdict::Foreign,
            _ if tokens.iter().all(|token| token.has(Role::Cancel)) => Verdict::Cancel,
            _ if tokens.iter().all(|token| token.has(Role::Yes)) && !piece.asked => Verdict::Yes,
            _ if roles.has(Role::Same)
                && !is_held
                && frame.loose.is_empty()
                && !roles.has(Role::Report)
                && (skill.is_none() || !has_value) =>
            {
                Verdict::Fragment
            }
            // These only answer, and are put as musings.
            Some((skill @ (Skill::Why | Skill::Preview), _)) if !timed => Verdict::Request(skill),
            Some(_) if roles.any(&[Role::Musing, Role::Hearsay]) => Verdict::Remark,
            Some((skill, _))
                if answers
                    && !timed
                    && !roles.any(&[Role::Negation, Role::Condition])
                    && (is_question || !roles.has(Role::Report)) =>
            {
                Verdict::Request(skill)
            }
            Some(_) if answers && timed => Verdict::Foreign,
            Some((Skill::Set, _)) if may_start => Verdict::Request(Skill::Set),
            Some(_) if !is_question && (roles.has(Role::Negation) || keeps) => Verdict::Negated,
            Some(_)
                if answers
                    || roles.has(Role::Or)
                    || (roles.has(Role::Report) && !roles.any(&[Role::Wish, Role::Condition]) && !lets_run) =>
            {
                Verdict::Remark
            }
            Some(_) if timed || roles.has(Role::Condition) || (is_held && !roles.has(Role::Keep)) => Verdict::NotNow,
            Some((skill, _)) => Verdict::Request(skill),
            None if names_something
                && (keeps
                    || tokens[0].has(Role::Negation)
                    || (!roles.has(Role::Report) && tokens[tokens.len() - 1].has(Role::Negation))) =>
            {
                Verdict::Negated
            }
            None if is_plain && names_something && frame.loose.is_empty() => Verdict::Fragment,
            None => Verdict::Foreign,
        };
        // "The single, er, double bedroom" is no list, and neither is "in the hall, er, in the kitchen".
        let is_lone_place = |mention: &super::Mention| {
            mention.has_place()
                && tokens.windows(2).any(|pair| pair[0].has(Role::Pause) && pair[1].has(Role::Preposition))
        };
        let stumbles = !roles.has(Role::And)
            && frame.targets.len() > 1
            && (!frame.targets[0].parts.is_empty() || is_lone_place(&frame.targets[1]));
        let has_two_rooms = frame.targets.iter().any(|mention| mention.rooms.len() > 1);
        let doubtful = stumbles
            || (has_two_rooms && !roles.has(Role::And))
            || piece.is_unsure
            || may_start
            || (may_ask && follows_up && tokens.iter().any(Token::is_noun))
            || (roles.has(Role::Rest) && frame.targets[0].things.is_empty())
            || skill.is_some_and(|(skill, belief)| {
                belief < SURE || roles.has(Role::Hedge) || (is_question && !skill.only_answers())
            });
        Clause { text: text_of(self.sentence, &tokens).into(), verdict, frame, joint: piece.joint, doubtful }
    }

    fn is_about_heat(&self, frame: &Frame) -> bool {
        let fitting = frame.intents(Skill::Set, &self.language.pack);
        let is_heating = |(thing, _): &(usize, String)| {
            ["climate", "temperature"].contains(&&*self.language.pack.domains.things[*thing].like)
        };
        frame.targets.iter().any(|mention| mention.loosened().things.iter().any(is_heating))
            || (fitting.first()).is_some_and(|best| {
                best.intent.takes("degrees") && best.score >= frame.scores.iter().copied().fold(0.0, f32::max)
            })
    }
}
