//! What is left to try with a sentence that made no clear sense: as a chatty answer, or by its gist.

use super::clause::{Clause, Verdict};
use super::frame::Bound;
use super::lexicon::Role;
use super::pack::Pack;
use super::pieces::Joint;
use super::reader::Reader;
use super::token::{Token, roles_of};
use super::{gist, guards};

/// More unknown words than this, and it is no answer.
const MOST_STRAYS: usize = 3;
/// These ask something new.
const ASKS: [Role; 7] = [Role::What, Role::Which, Role::HowMany, Role::Whether, Role::Why, Role::Musing, Role::Foreign];
const QUALIFIES: [Role; 5] = [Role::Time, Role::Or, Role::Except, Role::Compare, Role::Keep];

impl Clause {
    /// Whether every word of it is accounted for.
    pub(super) fn is_sound(&self, pack: &Pack) -> bool {
        let mut odd = self.frame.targets.iter().flat_map(|mention| mention.unknown_entities.iter().chain(&mention.odd));
        match self.verdict {
            Verdict::Request(skill) => self.frame.intents(skill, pack).first().is_some_and(|best| {
                !self.doubtful
                    && best.left_over.is_empty()
                    && (best.intent.on.is_empty() || odd.all(|word| best.spelt.contains(word)))
            }),
            Verdict::Fragment => odd.next().is_none(),
            Verdict::Negated | Verdict::NotNow | Verdict::Remark | Verdict::Foreign => false,
            _ => true,
        }
    }

    /// Sound, and a request lacks no value, guesses at no device, and has no "more" that it ignores.
    fn is_clear(&self, pack: &Pack) -> bool {
        let Verdict::Request(skill) = self.verdict else { return self.is_sound(pack) };
        let is_whole = |best: &Bound| {
            best.is_complete()
                && !(best.intent.guesses && self.frame.targets[0].has_place() && !self.frame.targets[0].has_device())
        };
        self.is_sound(pack)
            && !self.frame.roles.has(Role::Same)
            && self.frame.intents(skill, pack).first().is_some_and(is_whole)
    }

    /// A question for the missing value is better than a guess at the whole.
    fn gives_way_to(&self, gist: &Self, pack: &Pack) -> bool {
        gist.verdict != Verdict::Yes && !(gist.doubtful && self.is_request() && self.is_sound(pack))
    }

    pub(super) fn is_request(&self) -> bool {
        matches!(self.verdict, Verdict::Request(_))
    }
}

impl Reader<'_> {
    /// The yes, the no, or the names and amounts in it, as if they had been said alone.
    pub fn as_answer(&self, clauses: &[Clause]) -> Option<Vec<Clause>> {
        let pack = &self.language.pack;
        let is_new =
            |clause: &Clause| clause.is_request() && clause.is_clear(pack) && clause.frame.roles.has(Role::Verb);
        if clauses.iter().all(|clause| clause.is_clear(pack)) || clauses.iter().any(is_new) {
            return None;
        }
        if let Some(yes) = self.gist().filter(|gist| gist.verdict == Verdict::Yes && !gist.doubtful) {
            return Some(vec![yes]);
        }
        let tokens = &self.tokens;
        let (denied, stated): (Vec<_>, Vec<_>) = (tokens.split(|token| token.has_any(&[Role::Pause, Role::But])))
            .partition(|part| part.iter().any(|token| token.has(Role::Negation) && !token.has(Role::No)));
        let stated = stated.concat();
        let (roles, says_no) =
            (roles_of(&stated), !denied.is_empty() || roles_of(tokens).any(&[Role::No, Role::Cancel]));
        let has_amount = stated.iter().any(|token| token.amount.is_some());
        let is_device = |token: &Token| token.is_noun() && !token.is_place() && !token.is_value();
        let has_room = stated.iter().any(|token| token.rooms.is_some());
        let counts = |token: &&Token| {
            let is_noun = token.is_noun() && !(has_room && token.has(Role::Here));
            is_noun || token.amount.is_some() || (token.is_value() && !has_amount)
        };
        let strays = stated.iter().filter(|token| token.is_unknown()).count();
        if stated.iter().all(|token| !counts(&token)) {
            return (says_no && !roles.any(&ASKS)).then(|| vec![self.whole(Verdict::No, &[])]);
        }
        let is_request = stated.iter().any(is_device)
            && !has_amount
            && (roles.has(Role::Verb) || stated.iter().any(Token::is_value));
        if is_request
            || roles.any(&ASKS)
            || roles.any(&QUALIFIES)
            || strays > MOST_STRAYS
            || (roles.has(Role::Condition) && !has_amount)
        {
            return None;
        }
        let kept = stated.iter().filter(|token| counts(token) || token.has_any(&[Role::And, Role::All, Role::Same]));
        let mut answer = self.whole(Verdict::Fragment, &kept.cloned().collect::<Vec<_>>());
        let corrects = says_no || roles.has(Role::Correction);
        let is_marked =
            stated.iter().any(|token| token.has_any(&[Role::Correction, Role::No]) && !token.has(Role::Filler));
        answer.joint = if corrects && !roles.has(Role::Same) { Joint::Correction } else { Joint::Start };
        // "25 is too hot", "less than 25".
        let is_qualified = has_amount
            && stated
                .iter()
                .any(|token| token.has(Role::Report) || (token.is_value() && !counts(&token) && !token.gives("power")));
        answer.doubtful = strays > 0
            || is_qualified
            || roles.has(Role::Condition)
            || (corrects && (!is_marked || roles.has(Role::Report)));
        let agrees = stated.first().is_some_and(|first| first.has(Role::Yes)) && !answer.doubtful && !says_no;
        Some(agrees.then(|| self.whole(Verdict::Yes, &[])).into_iter().chain([answer]).collect())
    }

    /// Puts its gist in the place of each clause that isn't clear, or of them all.
    pub fn by_gist(&self, clauses: &mut Vec<Clause>) {
        let pack = &self.language.pack;
        let unclear: Vec<_> =
            clauses.iter().map(|clause| !clause.is_clear(pack) || clause.verdict == Verdict::Fragment).collect();
        let has_request = clauses.iter().zip(&unclear).any(|(clause, unclear)| clause.is_request() && !unclear);
        if !unclear.contains(&true) {
            return;
        }
        if !has_request
            && let Some(whole) =
                self.gist().filter(|whole| clauses.iter().all(|clause| clause.gives_way_to(whole, pack)))
        {
            return *clauses = vec![whole];
        }
        let (mut is_changed, is_alone) = (false, clauses.len() == 1);
        for at in (0..clauses.len()).filter(|&at| unclear[at] && !is_alone) {
            let is_reason = !(clauses[at].is_request() && clauses[at].is_sound(pack))
                && clauses.get(at + 1).is_some_and(|next| next.is_request() && next.joint == Joint::Pause);
            let clause = &mut clauses[at];
            let own = self.language.reader(&clause.text, self.names).gist();
            if let Some(own) =
                own.filter(|own| !is_reason && clause.gives_way_to(own, pack) && (own.is_request() || !has_request))
            {
                (*clause, is_changed) = (Clause { joint: clause.joint, ..own }, true);
            }
        }
        if is_changed {
            clauses.dedup_by(|a, b| a.is_request() && (a.verdict, &a.frame) == (b.verdict, &b.frame));
            guards::spread(clauses);
            // A wish beside a request is its reason, and beside a remark it is all that counts.
            let is_wish = |clause: &Clause| clause.verdict == Verdict::Wish;
            let wish = clauses
                .iter()
                .position(is_wish)
                .filter(|_| !clauses.iter().any(|other| other.is_request() || other.verdict == Verdict::NotNow));
            match wish {
                Some(at) => *clauses = vec![clauses.swap_remove(at)],
                None => clauses.retain(|clause| !is_wish(clause)),
            }
        }
    }

    fn gist(&self) -> Option<Clause> {
        let (plain, is_sure) = gist::rephrase(self.sentence, &self.tokens, &self.language.pack)?;
        let [clause] = self.language.reader(&plain, self.names).read().try_into().ok()?;
        let doubtful = clause.doubtful || !is_sure;
        // The built-in agent gets the resident's own words, if it comes to that.
        (clause.is_request() || matches!(clause.verdict, Verdict::Wish | Verdict::Yes)).then(|| Clause {
            text: self.sentence.into(),
            doubtful,
            ..clause
        })
    }
}
