//! Reads a sentence into clauses, and decides of each whether it is a request to act on now.

use std::collections::BTreeSet;

use super::Language;
use super::feelings;
use super::frame::Frame;
use super::guards::{self, is_timed};
use super::lexicon::{Role, Roles};
use super::names::Names;
use super::pack::Skill;
use super::split::{self, Joint, Likelihood, Piece};
use super::tagger::Tagger;
use super::token::{Measure, Token, roles_of, text_of};

/// Below this the classifier is not believed.
const FLOOR: f32 = 0.45;
/// Below this, Steward asks before it acts.
const SURE: f32 = 0.7;
/// A skill with less probability than this is not tried.
const NEGLIGIBLE: f32 = 0.02;
/// More words than this that nothing accounts for, and the clause is about something else.
const MOST_LEFT_OVER: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Request(Skill),
    /// Names or values alone: an answer, or a follow-up.
    Fragment,
    Negated,
    /// For later, or only if something happens.
    NotNow,
    /// Tells or wonders, and asks for nothing.
    Remark,
    Foreign,
    Yes,
    No,
    Cancel,
    Thanks,
    /// Says how the room feels, or how the resident likes it.
    Wish,
    /// "Why?" and nothing else.
    Why,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Clause {
    pub text: String,
    pub verdict: Verdict,
    pub frame: Frame,
    pub joint: Joint,
    /// Probably meant, so ask first.
    pub doubtful: bool,
}

pub struct Reader<'a> {
    pub language: &'a Language,
    pub names: &'a Names,
    pub sentence: &'a str,
}

impl Reader<'_> {
    pub fn read(&self) -> Vec<Clause> {
        let tokens = Tagger { pack: &self.language.pack, names: self.names }.tag(self.sentence);
        let whole = |verdict| {
            vec![Clause {
                text: self.sentence.into(),
                verdict,
                frame: self.frame(&[]),
                joint: Joint::Start,
                doubtful: false,
            }]
        };
        if let Some((said, rest)) = feelings::read(self.sentence, &tokens, &self.language.pack) {
            let frame = Frame { said, ..self.frame(&rest) };
            return vec![Clause {
                text: self.sentence.into(),
                verdict: Verdict::Wish,
                frame,
                joint: Joint::Start,
                doubtful: false,
            }];
        }
        if let Some(verdict) = short_answer(&tokens) {
            let mut clauses = whole(verdict);
            clauses[0].frame.roles = roles_of(&tokens);
            return clauses;
        }
        let pieces = split::clauses(tokens, &|tokens| self.likelihood(tokens));
        let mut clauses: Vec<Clause> = Vec::new();
        for piece in &pieces {
            let mut clause = self.clause(piece);
            match clauses.last_mut() {
                Some(last) if piece.joint == Joint::Correction => *last = self.corrected(last, clause, piece),
                Some(last) => {
                    self.lean_on(last, &mut clause, piece);
                    take_topic(last, &mut clause);
                    // In "hab ich dran gedacht, die Tür abzuschließen", the question goes on after the comma.
                    clause.doubtful |= last.verdict == Verdict::Foreign
                        && last.frame.roles.has(Role::Whether)
                        && piece.joint == Joint::Pause
                        && !piece.tokens[0].has(Role::Verb);
                    clauses.push(clause);
                }
                None => clauses.push(clause),
            }
        }
        if clauses.is_empty() {
            // Nothing but fillers, such as "good night", may be one of the household's own sentences.
            return whole(Verdict::Foreign);
        }
        guards::spread(&mut clauses);
        clauses
    }

    fn frame(&self, tokens: &[Token]) -> Frame {
        let Language { pack, model } = self.language;
        Frame::read(tokens, self.sentence, pack, model.scores(tokens, pack))
    }

    fn mass(&self, frame: &Frame, skill: Skill) -> f32 {
        let scored = self.language.pack.domains.intents.iter().zip(&frame.scores);
        scored.filter(|(intent, _)| intent.does == skill).map(|(_, score)| score).sum()
    }

    /// The likeliest skill that has an intent to fit the frame, and how far it is believed. Only readings that
    /// are possible compete: a question can only be answered, and a whole command is no fragment.
    fn skill(&self, frame: &Frame, is_question: bool) -> Option<(Skill, f32)> {
        let pack = &self.language.pack;
        let has_values = frame.said.iter().any(|said| !said.soft) || !frame.amounts.is_empty();
        let skills: BTreeSet<_> =
            pack.domains.intents.iter().map(|intent| intent.does).filter(|skill| skill.is_request()).collect();
        let negligible = NEGLIGIBLE * (1.0 - self.mass(frame, Skill::Several)).max(NEGLIGIBLE);
        let is_reading =
            |(thing, _): &(usize, String)| pack.domains.things[*thing].aspect || pack.domains.things[*thing].vital;
        let target = &frame.targets[0];
        let is_check = frame.roles.has(Role::Whether)
            && has_values
            && target.has_device()
            && frame.loose.is_empty()
            && target.strangers.is_empty()
            && target.odd.is_empty();
        let weigh = |skill: Skill| {
            let mass = match skill {
                _ if frame.roles.has(Role::Why) != (skill == Skill::Why) => return None,
                Skill::Why if !frame.targets[0].has_device() && !frame.targets[0].has(Role::Pronoun) => return None,
                Skill::Capacity if !is_question => return None,
                Skill::Preview if !is_question && !frame.roles.any(&[Role::Musing, Role::Condition]) => return None,
                Skill::Report if is_question => (self.mass(frame, skill) + self.mass(frame, Skill::Set))
                    .max(if is_check { 2.0 * negligible } else { 0.0 }),
                Skill::Report if has_values => return None,
                _ if is_question && !skill.only_answers() && skill != Skill::Action => return None,
                _ => self.mass(frame, skill),
            };
            let best = (mass > negligible).then(|| frame.intents(skill, pack).into_iter().next())??;
            let says_all = match skill {
                Skill::Report => target.sort().things.iter().any(is_reading),
                Skill::Set => has_values && target.has_device(),
                // Such an intent is known by words of its own.
                _ => !(frame.loose.is_empty() && target.strangers.is_empty() && target.odd.is_empty()),
            };
            let is_whole = says_all && best.is_complete() && best.left_over.is_empty();
            let mass = if matches!(skill, Skill::Set | Skill::Report) { mass } else { best.score };
            (best.left_over.len() <= if target.guessed { 0 } else { MOST_LEFT_OVER }).then_some((skill, mass, is_whole))
        };
        let possible: Vec<_> = skills.into_iter().filter_map(weigh).collect();
        let &(skill, mass, is_whole) = possible.iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
        let fragment = if is_whole { 0.0 } else { self.mass(frame, Skill::Inform) };
        let belief = mass
            / (possible.iter().map(|other| other.1).sum::<f32>()
                + self.mass(frame, Skill::Nounderstand)
                + fragment
                + negligible);
        // Where every word is accounted for, the classifier has little left to doubt, and answering does no harm.
        let belief = if is_check && skill == Skill::Report { belief.max(FLOOR) } else { belief };
        (belief >= FLOOR).then_some((skill, if is_whole { belief.max(SURE) } else { belief }))
    }

    fn likelihood(&self, tokens: &[Token]) -> Likelihood {
        let frame = self.frame(tokens);
        let (several, foreign) = (self.mass(&frame, Skill::Several), self.mass(&frame, Skill::Nounderstand));
        let request = self
            .skill(&frame, tokens.iter().any(Token::opens_question))
            .map_or(0.0, |(_, belief)| belief * (1.0 - several));
        let is_vital = tokens
            .iter()
            .filter_map(|token| token.entry.thing)
            .any(|thing| self.language.pack.domains.things[thing].vital);
        Likelihood { request, several, foreign, is_vital }
    }

    fn clause(&self, piece: &Piece) -> Clause {
        let tokens = piece.tokens.clone();
        let has_value = tokens.iter().any(Token::is_value);
        let has_verb = roles_of(&tokens).any(&[Role::Verb, Role::Wish, Role::Keep]);
        let mut frame = self.frame(&tokens);
        let follows_up = frame.roles.has(Role::Same) || piece.joint != Joint::Start;
        let may_ask = piece.asked && has_value && !has_verb && !tokens.iter().any(Token::opens_question);
        if may_ask && !follows_up {
            frame.roles = frame.roles.with(Role::Whether);
        }
        let roles = frame.roles;
        let is_question = roles.any(&[Role::What, Role::Which, Role::HowMany, Role::Whether, Role::Why]);
        let mut skill = self.skill(&frame, is_question);
        let timed = is_timed(&tokens, self.is_about_heat(&frame));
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

        // "Lass den Lüfter laufen" may keep it running or start it.
        let may_start = keeps
            && piece.joint == Joint::Start
            && !timed
            && !roles.any(&[Role::Negation, Role::Condition])
            && tokens.last().is_some_and(|last| last.has(Role::Auxiliary) && last.is_value());

        let verdict = match skill {
            _ if roles.has(Role::Foreign) || (roles.has(Role::Compare) && !is_question) => Verdict::Foreign,
            _ if tokens.iter().all(|token| token.has(Role::Cancel)) => Verdict::Cancel,
            _ if tokens.iter().all(|token| token.has(Role::Yes)) => Verdict::Yes,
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
                    || (roles.has(Role::Report) && !roles.any(&[Role::Wish, Role::Condition])) =>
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
        let doubtful = stumbles
            || may_start
            || (may_ask && follows_up && tokens.iter().any(Token::is_noun))
            || roles.has(Role::Rest)
            || skill.is_some_and(|(skill, belief)| {
                belief < SURE || roles.has(Role::Hedge) || (is_question && !skill.only_answers())
            });
        Clause { text: text_of(self.sentence, &tokens).into(), verdict, frame, joint: piece.joint, doubtful }
    }

    fn is_about_heat(&self, frame: &Frame) -> bool {
        let domains = &self.language.pack.domains;
        let best = frame.scores.iter().zip(&domains.intents).max_by(|a, b| a.0.total_cmp(b.0));
        best.is_some_and(|(_, intent)| intent.takes("degrees") && intent.does == Skill::Set)
    }

    /// "…, no wait, the hall light."
    fn corrected(&self, wrong: &Clause, right: Clause, piece: &Piece) -> Clause {
        let pack = &self.language.pack;
        let is_whole = roles_of(&piece.tokens).has(Role::Verb)
            && right.frame.has_values()
            && right.frame.targets[0].has_device()
            && right.frame.targets[0].loosened().has_place();
        let text = format!("{}, {}", wrong.text, right.text);
        match (wrong.verdict, right.verdict) {
            (Verdict::Request(skill), Verdict::Fragment) => {
                Clause { text, frame: wrong.frame.amended(&right.frame, skill, pack), ..wrong.clone() }
            }
            (Verdict::Request(skill), Verdict::Request(new))
                if !is_whole && (skill == new || !right.frame.roles.any(&[Role::Verb, Role::What, Role::Whether])) =>
            {
                Clause { text, frame: wrong.frame.amended(&right.frame, skill, pack), ..wrong.clone() }
            }
            // A condition or a negation outlives a correction of the room.
            (Verdict::NotNow | Verdict::Negated | Verdict::Remark, _) if !is_whole => wrong.clone(),
            _ => Clause { joint: wrong.joint, ..right },
        }
    }

    /// A clause without a verb takes that of the clause before: "the kitchen to 50 and the hall to 30".
    fn lean_on(&self, last: &Clause, clause: &mut Clause, piece: &Piece) {
        let pack = &self.language.pack;
        let has_own_verb = clause.frame.roles.any(&[
            Role::Verb,
            Role::Wish,
            Role::What,
            Role::Which,
            Role::HowMany,
            Role::Whether,
            Role::Foreign,
        ]);
        if has_own_verb || !matches!(clause.verdict, Verdict::Fragment | Verdict::Request(Skill::Set | Skill::Report)) {
            return;
        }
        let asks_on = last.frame.roles.any(&[Role::Whether, Role::Which])
            && !clause.frame.roles.has(Role::Hedge)
            && (piece.asked || piece.tokens[0].has(Role::Article));
        match last.verdict {
            // "Is it warm, and hall lights off" may be a question and a command.
            Verdict::Request(Skill::Report) if clause.verdict == Verdict::Request(Skill::Set) && !asks_on => {
                clause.doubtful = true
            }
            Verdict::Request(skill) if clause.frame.has_values() && !clause.frame.intents(skill, pack).is_empty() => {
                let asking = [Role::Whether, Role::Which].into_iter().filter(|&role| last.frame.roles.has(role));
                clause.frame.roles = asking.fold(clause.frame.roles, Roles::with);
                (clause.verdict, clause.doubtful) = (last.verdict, last.doubtful);
            }
            Verdict::Request(skill) if clause.verdict == Verdict::Fragment => {
                clause.frame = last.frame.amended(&clause.frame, skill, pack);
                // "Not in the kitchen but in the hall" is read right, but not surely.
                (clause.verdict, clause.doubtful) = (last.verdict, last.doubtful || clause.joint == Joint::But);
            }
            Verdict::Negated | Verdict::Remark | Verdict::NotNow if clause.joint == Joint::And => {
                clause.verdict = last.verdict
            }
            _ => {}
        }
    }
}

/// In "we don't need the fan, turn it off", "it" is most likely the fan.
fn take_topic(last: &mut Clause, clause: &mut Clause) {
    let is_about_it = clause.frame.names_nothing();
    let is_remark = matches!(last.verdict, Verdict::Foreign | Verdict::Remark | Verdict::Negated)
        && !last.frame.roles.any(&[Role::Foreign, Role::Hearsay, Role::Condition, Role::Time]);
    let has_topic = matches!(&last.frame.targets[..], [topic] if topic.has_device());
    if is_about_it
        && is_remark
        && has_topic
        && clause.joint == Joint::Pause
        && clause.verdict == Verdict::Request(Skill::Set)
    {
        clause.frame.targets.clone_from(&last.frame.targets);
        (last.verdict, clause.doubtful) = (Verdict::Remark, true);
    }
}

/// A sentence that is only yes, no or "never mind".
fn short_answer(tokens: &[Token]) -> Option<Verdict> {
    let roles = roles_of(tokens);
    // "Yes, do that."
    let is_echo = |token: &Token| roles.has(Role::Yes) && token.has(Role::Verb) && token.entry.senses.is_empty();
    let is_short = tokens.iter().all(|token| {
        is_echo(token)
            || token.has_any(&[
                Role::Yes,
                Role::No,
                Role::Cancel,
                Role::Filler,
                Role::Pause,
                Role::Correction,
                Role::Pronoun,
                Role::Keep,
                Role::Why,
            ])
    });
    let verdicts = [
        (Role::Why, Verdict::Why),
        (Role::Cancel, Verdict::Cancel),
        (Role::Keep, Verdict::Cancel),
        (Role::No, Verdict::No),
        (Role::Yes, Verdict::Yes),
        (Role::Thanks, Verdict::Thanks),
    ];
    verdicts.into_iter().find(|(role, _)| is_short && roles.has(*role)).map(|(_, verdict)| verdict)
}
