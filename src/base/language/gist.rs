//! Says in plain words what a clause seems to be about, from a few cues in any order.
//!
//! "That's enough of the fan" has the cue `enough` and a device, and so becomes "turn off the fan". Whatever the gist
//! doesn't account for stops it: a negation, a time, a value, another device.

use std::ops::Range;

use super::lexicon::{Role, Sense};
use super::pack::{Blank, Cue, Gist, Need, Pack, Vocabulary};
use super::token::{Measure, Token, text_of};

/// A hint overlooks this many words that mean nothing to it, and an idiom none.
const MOST_STRAYS: usize = 3;
const STOPS: [Role; 14] = [
    Role::No,
    Role::Negation,
    Role::Keep,
    Role::Condition,
    Role::Time,
    Role::Hearsay,
    Role::Foreign,
    Role::Or,
    Role::But,
    Role::Except,
    Role::Compare,
    Role::Cancel,
    Role::Correction,
    Role::Why,
];
const ASKS: [Role; 5] = [Role::What, Role::Which, Role::HowMany, Role::Whether, Role::Musing];

impl Blank {
    /// Whether the token fills it.
    fn is(self, token: &Token, pack: &Pack) -> bool {
        let thing = token.thing().map(|thing| &pack.domains.things[thing]);
        match self {
            Self::Device => {
                thing.map_or(!token.named.is_empty() && !token.is_place(), |thing| !thing.aspect && !thing.vital)
            }
            Self::Reading => thing.is_some_and(|thing| thing.aspect),
            Self::Vital => thing.is_some_and(|thing| thing.vital),
            Self::Room | Self::Place => token.is_place(),
            // "To 500 watts" is no change by so much.
            Self::Watts => {
                token.amount.is_some_and(|amount| amount.measure == Measure::Watts && !amount.lead.has(Role::To))
            }
            Self::Degrees => token
                .amount
                .is_some_and(|amount| matches!(amount.measure, Measure::Degrees(_)) && !amount.lead.has(Role::By)),
        }
    }

    /// Whether the token goes with what fills it.
    fn takes(self, token: &Token, pack: &Pack) -> bool {
        let is_noun = matches!(self, Self::Device | Self::Reading | Self::Vital);
        self.is(token, pack) || (is_noun && (token.is_place() || token.is_part || token.has(Role::All)))
    }
}

impl Gist {
    fn rephrase(&self, text: &str, tokens: &[Token], listed: &[(Range<usize>, &Sense)], pack: &Pack) -> Option<String> {
        let lists = |name| listed.iter().filter(move |(_, sense)| sense.value == name).map(|(span, _)| span);
        let covers = |cue: &Cue, token: &Token| match cue {
            Cue::List(name) => {
                lists(name.clone()).any(|span| span.start <= token.span.start && token.span.end <= span.end)
            }
            Cue::Role(role) => token.has(*role),
            Cue::Word(..) if token.is_noun() => false,
            Cue::Word(slot, value) => (token.entry.senses.iter())
                .any(|sense| *sense.slot == **slot && value.as_ref().is_none_or(|value| *sense.value == **value)),
        };
        let is_there = |cue: &Cue| match cue {
            Cue::List(name) => lists(name.clone()).next().is_some(),
            _ => tokens.iter().any(|token| covers(cue, token)),
        };
        if self.cues.iter().any(|(need, cue)| *need != Need::Allowed && is_there(cue) != (*need == Need::Required)) {
            return None;
        }
        // Where no device is wanted, "Flur Licht" is a room and a word like any other.
        let wants_name =
            self.blanks.iter().any(|(_, blank)| matches!(blank, Blank::Device | Blank::Reading | Blank::Vital));
        let tokens: Vec<_> = tokens
            .iter()
            .flat_map(
                |token| if wants_name || token.inner.is_empty() { std::slice::from_ref(token) } else { &token.inner },
            )
            .cloned()
            .collect();
        let is_question = self.sentence.ends_with('?');
        let (mut filled, mut strays) = (vec![(String::new(), false); self.blanks.len()], 0);
        // What is named after a comma may be a second thought.
        let mut is_closed = false;
        for (at, token) in tokens.iter().enumerate() {
            is_closed |=
                token.has_any(&[Role::Pause, Role::Correction]) && filled.iter().any(|(_, is_filled)| *is_filled);
            let is_covered = self.cues.iter().any(|(_, cue)| covers(cue, token));
            let blank = self.blanks.iter().position(|(_, blank)| blank.takes(token, pack));
            // "How warm" is both the cue for a question and what it is about.
            if let Some(blank) = blank.filter(|_| !is_covered || (is_question && token.thing().is_some())) {
                if is_closed {
                    return None;
                }
                let leads = tokens[..at].iter().rev().take_while(|lead| {
                    token.amount.is_none()
                        && !lead.is_value()
                        && lead.has_any(&[Role::Article, Role::Preposition, Role::And])
                });
                filled[blank].0.extend([text_of(text, &tokens[at - leads.count()..=at]), " "]);
                filled[blank].1 |= self.blanks[blank].1.is(token, pack);
            } else if is_covered || token.has_any(&[Role::Filler, Role::Everywhere]) {
            } else if token.is_unknown() || token.is_part || token.has(Role::Report) {
                strays += 1;
            } else if token.has_any(&STOPS)
                || (self.is_sure && !is_question && token.has_any(&[Role::Hedge, Role::Verb, Role::Glue]))
                || (token.has_any(&ASKS) && !is_question)
                || token.is_noun()
                || token.is_value()
            {
                return None;
            }
        }
        let mut sentence = self.sentence.clone();
        for ((name, blank), (words, is_filled)) in self.blanks.iter().zip(filled) {
            (is_filled || *blank == Blank::Place).then(|| sentence = sentence.replace(name, &words))?;
        }
        (strays <= if self.is_sure { 0 } else { MOST_STRAYS }).then_some(sentence)
    }
}

/// The plain sentence of the first gist that fits, and whether it is sure.
pub fn rephrase(text: &str, tokens: &[Token], pack: &Pack) -> Option<(String, bool)> {
    let Vocabulary { spelling, cues, gists, .. } = &pack.vocabulary;
    let (words, mut listed) = (spelling.words(text), Vec::new());
    for at in 0..words.len() {
        for (length, entry) in cues.starting(words[at..].iter().map(|word| word.text.as_str())) {
            listed.extend(
                entry.senses.iter().map(|sense| (words[at].span.start..words[at + length - 1].span.end, sense)),
            );
        }
    }
    gists.iter().find_map(|gist| Some((gist.rephrase(text, tokens, &listed, pack)?, gist.is_sure)))
}
