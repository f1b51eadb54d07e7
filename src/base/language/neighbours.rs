//! Decides by their neighbours what words with several uses are.

use super::lexicon::Role;
use super::token::Token;

/// Words that give a slot's value, and may also be a noun, an article or a preposition.
pub fn settle(tokens: &mut [Token]) {
    for at in 0..tokens.len() {
        let before = tokens[..at].iter().rfind(|token| !token.has(Role::Filler));
        let (token, next) = (&tokens[at], tokens.get(at + 1));
        if token.entry.senses.is_empty() {
            continue;
        }
        let after_article = tokens[at + 1..].iter().find(|token| !token.has(Role::Article));
        let after_verb = before
            .is_none_or(|before| before.has_any(&[Role::Verb, Role::And, Role::Pause]) && !before.gives("playback"));
        let has_article = next.is_some_and(|next| next.has(Role::Article) && next.entry.senses.is_empty());
        let leads_value = token.has(Role::To)
            && (after_article.is_some_and(|next| next.has(Role::Glue))
                || next.is_some_and(|next| next.amount.is_some() || !next.entry.senses.is_empty()));
        let leads_noun = after_article.is_some_and(|noun| noun.is_noun() || noun.is_unknown());
        let before_place = next.is_some_and(|next| next.named.is_empty() || next.is_place());

        if token.entry.thing.is_some() {
            // "Lock the door" against "the lock".
            let is_noun = before.is_some_and(|before| before.is_noun() || before.has_any(&[Role::Article, Role::All]));
            let is_verb = token.has(Role::Verb)
                && !is_noun
                && (has_article
                    || next.is_some_and(|next| {
                        next.has_any(&[Role::Pronoun, Role::All, Role::Everything]) || !next.named.is_empty()
                    }));
            let is_value = before.is_some_and(|before| before.has(Role::To));
            let token = &mut tokens[at];
            if is_verb || is_value {
                token.entry.thing = None;
            } else {
                token.soft = true;
                token.entry.roles = token.entry.roles.without(Role::Verb);
                token.entry.senses.retain(|_| !is_noun);
            }
        } else if leads_value
            || (token.has(Role::To)
                && has_article
                && after_article.is_some_and(|noun| noun.inner.first().unwrap_or(noun).is_place()))
            || (token.has(Role::Article)
                && next.is_some_and(|next| !next.is_place() && (next.is_noun() || next.is_unknown())))
        {
            tokens[at].entry.senses.clear();
        } else if token.has(Role::Preposition) && !after_verb && leads_noun {
            // "The light on the porch" against "lights on upstairs".
            let token = &mut tokens[at];
            token.soft = before_place;
            token.entry.roles = token.entry.roles.with(Role::Glue);
            token.entry.senses.retain(|_| !has_article);
        } else {
            let token = &mut tokens[at];
            token.entry.roles = [Role::Preposition, Role::Article, Role::To]
                .into_iter()
                .fold(token.entry.roles, |roles, role| roles.without(role));
        }
    }
}

/// "Is" opens a question at the start of a clause, and reports anywhere else.
pub fn mark_questions(tokens: &mut [Token]) {
    // "The door is locked, right?" asks too.
    for end in 2..tokens.len() {
        let is_last =
            tokens[end + 1..].iter().find(|token| !token.has(Role::Pause)).is_none_or(|next| next.has(Role::And));
        let is_set_off = tokens[end - 1].has(Role::Pause);
        if is_last && (tokens[end].has(Role::Or) || (is_set_off && tokens[end].has(Role::Yes))) {
            let mut clause = tokens[..end - usize::from(is_set_off)]
                .iter_mut()
                .rev()
                .take_while(|token| !token.has_any(&[Role::And, Role::Pause]));
            if let Some(verb) = clause.find(|token| token.has(Role::Auxiliary) && !token.has(Role::Negation)) {
                verb.entry.roles = Role::Whether.into();
                tokens[end].recast(Role::Filler);
            }
        }
    }
    // So does "the door, is that locked" without its comma.
    for at in 1..tokens.len().saturating_sub(2) {
        if tokens[at - 1].is_noun()
            && tokens[at].has(Role::Auxiliary)
            && tokens[at + 1].has(Role::Pronoun)
            && tokens[at + 2].is_value()
        {
            tokens[at].entry.roles = Role::Whether.into();
            tokens[at + 1].recast(Role::Glue);
        }
    }
    // "I want to" before a verb is only a way of asking.
    for at in 1..tokens.len() {
        let wish = &tokens[at - 1];
        if wish.entry.roles == Role::Wish.into()
            && wish.text.contains(' ')
            && tokens[at].has(Role::Verb)
            && tokens[at].entry.thing.is_none()
        {
            tokens[at - 1].recast(Role::Filler);
        }
    }
    let mut at_start = true;
    for token in tokens.iter_mut().filter(|token| !token.has(Role::Filler)) {
        if at_start && token.has(Role::Auxiliary) {
            token.entry.roles = Role::Whether.into();
        } else if at_start && token.has(Role::Any) {
            // "Any lights on?"
            token.entry.roles = token.entry.roles.with(Role::Whether);
        }
        at_start = token.has_any(&[Role::And, Role::Pause, Role::But]);
    }
}

/// "There" is no place in "is there", and "like" compares only between two nouns.
pub fn settle_references(tokens: &mut [Token]) {
    let goes_on = |token: &&Token| !token.has_any(&[Role::And, Role::Pause, Role::But]);
    let is_verb = |token: &Token| token.has_any(&[Role::Whether, Role::Auxiliary, Role::Report]);
    for at in 0..tokens.len() {
        let (before, after) = (&tokens[..at], &tokens[at + 1..]);
        let is_empty = before.last().is_some_and(is_verb) || after.first().is_some_and(is_verb);
        let yardstick =
            after.iter().find(|next| !next.has_any(&[Role::Article, Role::Preposition, Role::Report, Role::Pronoun]));
        let compares = tokens[at].has(Role::Compare)
            && yardstick.is_some_and(Token::is_noun)
            && before.iter().rev().take_while(goes_on).any(|token| token.is_noun() || token.has(Role::Pronoun));
        // "Its fan" reports nothing.
        let is_possessive =
            at > 0 && tokens[at].has(Role::Article) && after.first().is_some_and(|next| next.entry.thing.is_some());
        let opens_list = tokens[at].has(Role::Both)
            && after.iter().position(|next| next.has(Role::And)).is_some_and(|and| {
                after[..and].last().is_some_and(Token::is_noun)
                    && after[and + 1..]
                        .iter()
                        .find(|next| !next.has_any(&[Role::Article, Role::Preposition]))
                        .is_some_and(Token::is_noun)
            });
        // In "from cool to dry", only the second counts.
        let is_left_behind = !tokens[at].gives("power")
            && before.last().is_some_and(|from| from.has(Role::Preposition))
            && matches!(after, [to, new, ..] if to.has(Role::To) && new.entry.senses.iter().any(|sense| tokens[at].gives(&sense.slot)));
        if opens_list || is_left_behind {
            tokens[at].recast(Role::Filler);
        }
        let roles = &mut tokens[at].entry.roles;
        *roles = roles.without(Role::Both);
        if is_possessive {
            *roles = roles.without(Role::Report);
        }
        *roles = roles.without(if compares { Role::Filler } else { Role::Compare });
        if is_empty {
            *roles = roles.without(Role::There);
        }
    }
}

/// Words that mean something else when they stand alone.
pub fn settle_openers(tokens: &mut [Token], is_negation: impl Fn(&str) -> bool) {
    let is_joint = |token: &Token| token.has_any(&[Role::Pause, Role::And, Role::But]);
    for at in 0..tokens.len() {
        let is_first = tokens[..at].iter().rfind(|token| !token.has(Role::Filler)).is_none_or(is_joint);
        let next = tokens[at + 1..].iter().find(|token| !token.has(Role::Filler));
        let opens = is_first
            && next.is_some_and(|next| next.has_any(&[Role::Pause, Role::Verb, Role::Wish]) || next.opens_question());
        let goes_on = next.is_some_and(|next| !is_joint(next));
        let is_set_off = tokens[..at]
            .last()
            .map_or(tokens[1..].iter().any(|token| !token.has_any(&[Role::Filler, Role::Pause])), |before| {
                is_joint(before) && tokens[..at].iter().any(Token::is_value)
            })
            && tokens.get(at + 1).is_none_or(|next| next.has(Role::Pause));
        let token = &mut tokens[at];
        if token.has(Role::Opener) && token.has(Role::Correction) {
            // "Stop" corrects only where commas set it off, and there is something to correct.
            if is_set_off {
                token.recast(Role::Correction)
            } else {
                token.entry.roles = token.entry.roles.without(Role::Correction)
            }
        } else if opens && token.has(Role::Opener) {
            token.recast(Role::Filler);
        } else if goes_on
            && token.has_any(&[Role::No, Role::Cancel])
            && token.text.rsplit_once(' ').is_some_and(|(_, last)| is_negation(last))
        {
            // "Lieber nicht" declines, and "lieber nicht das Licht an" negates.
            token.recast(Role::Negation);
        }
        token.entry.roles = token.entry.roles.without(Role::Opener).without(Role::Invite);
    }
}
