//! Reads a sentence into clauses, and lets each lean on the one before.

use super::clause::{Clause, Verdict};
use super::frame::Frame;
use super::learn::Model;
use super::lexicon::{Role, Roles};
use super::names::Names;
use super::pack::Pack;
use super::pack::Skill;
use super::pieces::{Joint, Piece};
use super::spelling::QUESTION_MARK;
use super::token::{Token, roles_of};
use super::{feelings, guards, split, tagger};

pub struct Language {
    pub pack: Pack,
    pub(super) model: Model,
}

impl Language {
    pub fn reader<'a>(&'a self, sentence: &'a str, names: &'a Names) -> Reader<'a> {
        Reader { language: self, names, sentence, tokens: tagger::Tagger { pack: &self.pack, names }.tag(sentence) }
    }
}

pub struct Reader<'a> {
    pub(super) language: &'a Language,
    pub(super) names: &'a Names,
    pub(super) sentence: &'a str,
    pub(super) tokens: Vec<Token>,
}

impl Reader<'_> {
    /// The whole sentence as one clause, of which only these tokens count.
    pub(super) fn whole(&self, verdict: Verdict, tokens: &[Token]) -> Clause {
        Clause { text: self.sentence.into(), verdict, frame: self.frame(tokens), joint: Joint::Start, doubtful: false }
    }

    pub fn read(&self) -> Vec<Clause> {
        let mut tokens = self.tokens.clone();
        if let Some((said, rest)) = feelings::read(self.sentence, &tokens, &self.language.pack) {
            let mut clause = self.whole(Verdict::Wish, &rest);
            clause.frame.said = said;
            return vec![clause];
        }
        if let Some(verdict) = short_answer(&tokens) {
            let mut clause = self.whole(verdict, &[]);
            clause.frame.roles = roles_of(&tokens);
            return vec![clause];
        }
        feelings::set_aside(self.sentence, &mut tokens, &self.language.pack);
        let pieces = split::clauses(tokens, &|tokens| self.likelihood(tokens));
        let mut clauses: Vec<Clause> = Vec::new();
        for (at, piece) in pieces.iter().enumerate() {
            let was_asked = pieces[..at].last().is_some_and(|before| before.asked);
            let mut clause = self.clause(piece);
            let was_interrupted = piece.joint == Joint::Correction && drop_asides(&mut clauses);
            match clauses.last_mut() {
                Some(last) if piece.joint == Joint::Correction => {
                    *last = self.corrected(last, clause, piece);
                    last.doubtful |= was_interrupted;
                }
                Some(last) => {
                    self.lean_on(last, &mut clause, piece);
                    take_topic(last, &mut clause);
                    guards::weigh_pair(last, was_asked, &mut clause, piece, &self.language.pack);
                    clauses.push(clause);
                }
                None => clauses.push(clause),
            }
        }
        if clauses.is_empty() {
            // Nothing but fillers, such as "good night", may be one of the household's own sentences.
            return vec![self.whole(Verdict::Foreign, &[])];
        }
        guards::spread(&mut clauses);
        clauses
    }

    pub(super) fn frame(&self, tokens: &[Token]) -> Frame {
        let Language { pack, model } = self.language;
        Frame::read(tokens, self.sentence, pack, model.scores(tokens, pack))
    }

    /// "…, no wait, the hall light."
    fn corrected(&self, wrong: &Clause, right: Clause, piece: &Piece) -> Clause {
        let pack = &self.language.pack;
        let is_whole = roles_of(&piece.tokens).has(Role::Verb)
            && right.frame.has_values()
            && right.frame.targets[0].has_device()
            && right.frame.targets[0].loosened().has_place();
        let text = format!("{}, {}", wrong.text, right.text);
        let amended = |skill, text| Clause {
            text,
            frame: wrong.frame.amended(&right.frame, skill, pack),
            doubtful: wrong.doubtful || piece.is_unsure || right.frame.roles.any(&[Role::Negation, Role::Report]),
            ..wrong.clone()
        };
        match (wrong.verdict, right.verdict) {
            // "No, no, nobody is there" gives no other room.
            (Verdict::Request(_), Verdict::Fragment | Verdict::Request(_))
                if right.frame.names_nothing() && !right.frame.has_values() =>
            {
                Clause {
                    joint: wrong.joint,
                    verdict: if right.verdict == Verdict::Request(Skill::Undo) {
                        right.verdict
                    } else {
                        Verdict::Cancel
                    },
                    ..right
                }
            }
            (Verdict::Request(skill), Verdict::Fragment) => amended(skill, text),
            (Verdict::Request(skill), Verdict::Request(new))
                if !is_whole && (skill == new || !right.frame.roles.any(&[Role::Verb, Role::What, Role::Whether])) =>
            {
                amended(skill, text)
            }
            // A condition or a negation outlives a correction of the room.
            (Verdict::NotNow | Verdict::Negated | Verdict::Remark, _) if !is_whole => wrong.clone(),
            // What is taken back without having been a request may still bear on it: "tomorrow, sorry, unlock the door".
            _ => Clause {
                joint: wrong.joint,
                doubtful: right.doubtful || !matches!(wrong.verdict, Verdict::Request(_)),
                ..right
            },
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
                // In "…and the lamp, 60 percent", the amount may be for the last item alone.
                let may_be_for_one =
                    piece.joint == Joint::Pause && last.frame.targets.len() > 1 && clause.frame.names_nothing();
                (clause.verdict, clause.doubtful) = (last.verdict, last.doubtful || may_be_for_one);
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

/// A correction reaches past an apology that was not understood. Returns whether there was one.
fn drop_asides(clauses: &mut Vec<Clause>) -> bool {
    let is_aside = |clause: &&Clause| {
        matches!(clause.verdict, Verdict::Foreign | Verdict::Remark)
            && clause.joint == Joint::Pause
            && !clause.frame.roles.any(&[Role::Foreign, Role::Condition, Role::Time, Role::Negation, Role::Hearsay])
    };
    let (count, asides) = (clauses.len(), clauses.iter().rev().take_while(is_aside).count());
    clauses.truncate(count - asides);
    asides > 0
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
        // "Someone left the fan on" leaves no doubt.
        let is_plain = last.verdict == Verdict::Remark && last.frame.has_firm_values() && last.frame.loose.is_empty();
        (last.verdict, clause.doubtful) = (Verdict::Remark, clause.doubtful || !is_plain);
    }
}

/// A sentence that is only yes, no or "never mind".
fn short_answer(tokens: &[Token]) -> Option<Verdict> {
    let roles = roles_of(tokens);
    let is_short = tokens.iter().all(|token| {
        token.has_any(&[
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
    // "Sure?" is no yes, and neither is "good, wait a moment".
    if roles.has(Role::Yes) && !roles.has(Role::Why) && tokens.iter().any(|token| token.text == QUESTION_MARK) {
        return None;
    }
    if is_short
        && roles.has(Role::Yes)
        && tokens.iter().any(|token| token.has(Role::Correction) && !token.has(Role::Filler))
    {
        return Some(Verdict::No);
    }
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
