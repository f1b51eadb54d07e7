//! Finds a wish in a sentence that gives no command: how a room feels, or how a resident likes it.
//!
//! "It's dark in here" is one and "I like dark chocolate" is not, so nearly every other word must be accounted for.

use std::ops::Range;

use super::frame::Said;
use super::lexicon::{Role, Sense};
use super::pack::Pack;
use super::pack::feeling_lists::{DEGREE, MARKS, PREFERENCE, PURPOSE, VETO};
use super::token::Token;

const LONGEST_PURPOSE: usize = 4;

const STOPS: [Role; 15] = [
    Role::Verb,
    Role::Wish,
    Role::Negation,
    Role::Keep,
    Role::Condition,
    Role::Time,
    Role::Hearsay,
    Role::Musing,
    Role::Foreign,
    Role::What,
    Role::Which,
    Role::HowMany,
    Role::Whether,
    Role::Or,
    Role::Compare,
];

fn phrases<'p>(sentence: &str, tokens: &[Token], pack: &'p Pack) -> Vec<(Range<usize>, &'p Sense)> {
    let mut words = pack.vocabulary.spelling.words(sentence);
    for word in &mut words {
        // The tagger has mended its slips.
        let mut own = tokens.iter().filter(|token| token.span == word.span);
        if let (Some(token), None) = (own.next(), own.next())
            && !token.guessed
            && !token.text.contains(' ')
        {
            word.text.clone_from(&token.text);
        }
    }
    let (mut found, mut at) = (Vec::new(), 0);
    while at < words.len() {
        let phrase = pack.vocabulary.feelings.longest(words[at..].iter().map(|word| word.text.as_str()));
        found.extend(
            phrase.map(|(length, entry)| (words[at].span.start..words[at + length - 1].span.end, &entry.senses[0])),
        );
        at += phrase.map_or(1, |(length, _)| length);
    }
    found
}

/// The wishes, and the tokens that say where and how much.
pub fn read(sentence: &str, tokens: &[Token], pack: &Pack) -> Option<(Vec<Said>, Vec<Token>)> {
    let mut found = phrases(sentence, tokens, pack);
    // A room may be called the Snug.
    // "Good morning" is no praise, and "more warmth" no complaint about it.
    found.retain(|(span, sense)| {
        let is_mark = MARKS.contains(&&*sense.value);
        let outweighs =
            |token: &Token| if is_mark { &*sense.value == VETO && token.has(Role::Filler) } else { token.is_value() };
        let hides = |token: &Token| token.rooms.is_some() || (token.span != *span && outweighs(token));
        !tokens.iter().any(|token| hides(token) && token.span.start <= span.start && span.end <= token.span.end)
    });
    let has = |mark: &str| found.iter().any(|(_, sense)| &*sense.value == mark);
    let is_wish =
        |sense: &Sense| if has(PREFERENCE) { &*sense.value == PREFERENCE } else { !MARKS.contains(&&*sense.value) };
    // A question mark after a verb makes "ist es kalt" a question.
    let opening = tokens.iter().position(|token| token.has(Role::Whether));
    let exclaims = |at: usize| tokens.get(at + 1).is_some_and(|next| next.has_any(&[Role::Article, Role::Filler]));
    let asks = opening == Some(0) && (sentence.contains('?') || !has(DEGREE) || !exclaims(0));
    if asks
        || !found.iter().any(|(_, sense)| is_wish(sense))
        || has(VETO)
        || has(PREFERENCE) != tokens.iter().any(|token| token.amount.is_some())
    {
        return None;
    }
    let phrase_at =
        |token: &Token| found.iter().find(|(span, _)| span.start < token.span.end && token.span.start < span.end);
    let is_felt = |token: &Token| phrase_at(token).is_some_and(|(_, sense)| is_wish(sense));
    let has_particle =
        |token: &Token| pack.vocabulary.lexicon.get(&token.text).is_some_and(|own| own.senses != token.entry.senses);
    let is_placed = tokens.iter().any(|token| token.rooms.is_some() || token.has(Role::Here));
    let (mut rest, mut strays, mut purpose_left) = (Vec::new(), 0, 0);
    // "Bright" alone is a command, and "so bright" or "it's bright" is not.
    let mut complains = has(DEGREE)
        || has(PREFERENCE)
        || found.iter().any(|(span, sense)| is_wish(sense) && sentence[span.clone()].contains(' '));
    for (at, token) in tokens.iter().enumerate() {
        complains |= token.has(Role::Report) || (is_felt(token) && token.entry.senses.is_empty());
        if let Some((span, sense)) = phrase_at(token).filter(|_| token.amount.is_none()) {
            // "How warm" asks, and "dim the lights" commands.
            let has_object = tokens
                .get(at + 1)
                .is_some_and(|next| next.has_any(&[Role::Article, Role::Pronoun]) || next.entry.thing.is_some());
            let is_ordered = at == 0
                && is_wish(sense)
                && token.span == *span
                && tokens.get(1).is_some_and(|next| next.has(Role::Article));
            if is_ordered
                || (token.has(Role::What) && token.span.start < span.start)
                || (token.has(Role::Verb)
                    && token.span.end >= span.end
                    && token.span.start == span.start
                    && (has_object || token.span != *span || has_particle(token)))
            {
                return None;
            }
            purpose_left = if &*sense.value == PURPOSE { LONGEST_PURPOSE } else { 0 };
            continue;
        }
        let before = tokens[..at].last();
        let is_step = token.entry.senses.iter().all(|sense| &*sense.slot == "step")
            || token.has_any(&[Role::Article, Role::Preposition]);
        let is_about_room = token.thing().map_or(token.named.is_empty(), |thing| {
            let thing = &pack.domains.things[thing];
            !thing.vital && (thing.aspect || thing.like == "light")
        });
        if token.rooms.is_some()
            || token.has_any(&[Role::Here, Role::There])
            || token.amount.is_some()
            || (is_about_room && token.inner.iter().any(Token::is_place))
        {
            rest.push(token.clone());
        } else if purpose_left > 0 && !token.has_any(&[Role::Pause, Role::And, Role::But]) && !token.is_value() {
            purpose_left -= 1;
        } else if (token.has_any(&STOPS) && !token.has(Role::Hedge))
            || !is_step
            || !is_about_room
            || (token.entry.thing.is_none() && !token.named.is_empty())
        {
            return None;
        } else if token.has(Role::Room) {
            rest.push(token.clone());
        } else if token.is_unknown() || token.is_part {
            // "My coffee is cold", "cold beer", and a place that is not in the home.
            let is_noun =
                before.is_none_or(|before| before.has_any(&[Role::Article, Role::Preposition]) || is_felt(before));
            let is_aside = match before {
                None => tokens
                    .iter()
                    .find(|token| !token.is_unknown() && !token.has(Role::Filler))
                    .is_some_and(|next| next.has(Role::Pause)),
                // "… is giving me a headache"
                Some(before) => is_placed && before.has(Role::Article) && tokens[..at].iter().any(is_felt),
            };
            if is_noun && !is_aside {
                return None;
            }
            strays += 1;
        }
    }
    let said = found.iter().filter(|(_, sense)| is_wish(sense));
    let said = said.map(|(span, sense)| Said {
        senses: vec![(*sense).clone()],
        text: sentence[span.clone()].into(),
        soft: false,
        spare: false,
    });
    (complains && strays <= if is_placed { 3 } else { 1 }).then(|| (said.collect(), rest))
}

/// Makes a pause of each complaint that has a negation, so that "I can't see, make it brighter" needs no comma.
pub fn set_aside(sentence: &str, tokens: &mut [Token], pack: &Pack) {
    if !tokens.iter().any(|token| token.has(Role::Negation)) {
        return;
    }
    for (span, _) in phrases(sentence, tokens, pack).into_iter().filter(|(_, sense)| !MARKS.contains(&&*sense.value)) {
        let is_inside = |token: &Token| span.start <= token.span.start && token.span.end <= span.end;
        let next = tokens.iter().find(|token| token.span.start >= span.end && !token.has(Role::Filler));
        if next.is_some_and(|next| next.has(Role::Verb))
            && tokens.iter().any(|token| is_inside(token) && token.has(Role::Negation))
        {
            tokens.iter_mut().filter(|token| is_inside(token)).for_each(|token| token.recast(Role::Pause));
        }
    }
}
