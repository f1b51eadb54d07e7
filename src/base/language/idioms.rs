//! Finds the idiom or hint that fits a clause, from a few cues in any order.
//!
//! "That's enough of the fan" has the cue `enough` and a device, and so is the act of "turn off the fan". Whatever the
//! idiom doesn't account for stops it: a negation, a time, a value, another device.

use std::ops::Range;

use super::act::Act;
use super::amounts::Measure;
use super::class::{Class, Role};
use super::lattice::Lattice;
use super::pack::{Blank, Idiom, Mood, Need, Pack};
use super::target::Target;
use super::token::Token;

/// A hint overlooks this many words that mean nothing to it, and an idiom none.
const MOST_STRAYS: usize = 3;
const NOUNS: [Blank; 3] = [Blank::Device, Blank::Reading, Blank::Vital];
const PLACES: [Blank; 2] = [Blank::Room, Blank::Place];

/// One or more clauses of a sentence.
pub struct Stretch<'l, 'a> {
    pub lattice: &'l Lattice<'a>,
    pub words: Range<usize>,
    pub tokens: Vec<&'l Token<'a>>,
    pub targets: Vec<Target>,
    pub is_polite: bool,
}

impl Blank {
    fn is(self, token: &Token, pack: &Pack) -> bool {
        let thing = token.thing.map(|thing| &pack.domains.things[thing.0]);
        let amount = |is: fn(Measure) -> bool| token.amount.is_some_and(|amount| is(amount.measure));
        match self {
            Self::Device => {
                thing.map_or(token.is(Role::Name) || token.is(Role::Part), |thing| !thing.aspect && !thing.vital)
            }
            Self::Reading => thing.is_some_and(|thing| thing.aspect),
            Self::Vital => thing.is_some_and(|thing| thing.vital),
            Self::Room | Self::Place => token.is_place(),
            Self::Watts => amount(|measure| measure == Measure::Watts),
            Self::Degrees => amount(|measure| matches!(measure, Measure::Degrees(_))),
        }
    }
}

impl Stretch<'_, '_> {
    /// By word: the classes of the phrases that it is in.
    fn classes(&self) -> Vec<Vec<Class>> {
        let mut classes = vec![Vec::new(); self.lattice.words.len()];
        for at in self.words.clone() {
            for (end, entry) in &self.lattice.phrases[at] {
                classes[at..*end].iter_mut().for_each(|own| own.extend(&entry.classes));
            }
        }
        classes
    }

    fn fits(&self, idiom: &Idiom, asks: bool, classes: &[Vec<Class>], pack: &Pack) -> bool {
        let is_there = |class| classes[self.words.clone()].iter().any(|own| own.contains(class));
        if idiom.cues.iter().any(|(need, class)| *need != Need::Allowed && is_there(class) != (*need == Need::Required))
        {
            return false;
        }
        let is_cue = |at: usize| idiom.cues.iter().any(|(_, class)| classes[at].contains(class));
        let is_listed = |at: usize| {
            idiom
                .cues
                .iter()
                .any(|(_, class)| classes[at].contains(class) && !pack.vocabulary.classes.name(*class).starts_with('$'))
        };
        let is_covered = |token: &Token| match () {
            // Where no device is wanted, "Flur Licht" is a room and a word like any other.
            () if token.is(Role::Name) && !idiom.has(&NOUNS) => is_listed(token.words.end - 1),
            () if token.is_noun() => token.words.clone().all(is_listed),
            () => token.words.clone().all(is_cue),
        };
        let fills = |token: &Token, blank: Blank| blank.is(token, pack) && (asks || !is_covered(token));
        let is_filled =
            |(_, blank): &(_, Blank)| *blank == Blank::Place || self.tokens.iter().any(|token| fills(token, *blank));
        let grammar = &pack.vocabulary.grammar;
        let mut strays = 0;
        for token in self.tokens.iter().filter(|token| !is_covered(token)) {
            if token.is(Role::Auxiliary) && self.lattice.words[token.words.start].has_clitic {
                continue;
            }
            let has = |roles: &[Role]| {
                token.words.clone().all(|at| roles.iter().any(|&role| classes[at].contains(&(role as Class))))
            };
            let is_blank = idiom.blanks.iter().any(|(_, blank)| blank.is(token, pack))
                || (idiom.has(&NOUNS) && (token.is_place() || token.is(Role::Part) || token.roles.has(Role::All)));
            let is_asking = has(&[Role::What, Role::Which, Role::HowMany, Role::Whether]);
            // "To 500 watts" is no change by so much, nor "by two degrees" a temperature.
            let is_lead = has(&[Role::To]) && idiom.has(&[Blank::Watts]);
            match () {
                () if is_blank || has(&[Role::Filler, Role::Everywhere]) || (is_asking && asks) => {}
                () if is_lead
                    || token.is_noun()
                    || token.amount.is_some()
                    || self.lattice.classes[token.words.start] & grammar.guards != 0 =>
                {
                    return false;
                }
                () if has(&[
                    Role::Article,
                    Role::Preposition,
                    Role::Pause,
                    Role::And,
                    Role::To,
                    Role::By,
                    Role::At,
                    Role::Pronoun,
                ]) && !token.is_value() => {}
                () if has(&[Role::Value])
                    || (idiom.is_sure && !asks && has(&[Role::Hedge, Role::Verb, Role::Glue])) =>
                {
                    return false;
                }
                () if has(&[Role::Verb, Role::Wish, Role::Glue, Role::Hedge])
                    || token.is(Role::Pause)
                    || token.is(Role::Asked) => {}
                () => strays += 1,
            }
        }
        idiom.blanks.iter().all(is_filled) && strays <= if idiom.is_sure { 0 } else { MOST_STRAYS }
    }

    /// The act of the first idiom that fits. `acts` are those of the idioms' plain sentences.
    pub fn idiom(&self, acts: &[Act], pack: &Pack) -> Option<Act> {
        let classes = self.classes();
        let mut idioms = pack.vocabulary.idioms.iter().zip(acts);
        let (idiom, plain) =
            idioms.find(|(idiom, act)| self.fits(idiom, act.mood == Mood::Question, &classes, pack))?;
        let is_asked = self.lattice.at(self.lattice.words.len() - 1).iter().any(|token| token.is(Role::Asked))
            && plain.mood != Mood::Question;
        let mut act = Act {
            text: self.lattice.text(self.words.clone()).into(),
            is_unsure: !idiom.is_sure || (is_asked && !self.is_polite),
            ..plain.clone()
        };
        let (devices, places): (Vec<_>, Vec<_>) =
            self.targets.iter().filter(|target| !target.is_empty()).cloned().partition(Target::has_device);
        let place = places.iter().chain(&devices).map(Target::loosened).find(Target::has_place).unwrap_or_default();
        if idiom.has(&NOUNS) {
            act.targets = Some(devices).filter(|devices| devices.len() == 1)?;
        }
        if idiom.has(&PLACES) || (idiom.has(&NOUNS) && !act.targets[0].loosened().has_place() && place.has_place()) {
            act.targets.iter_mut().for_each(|target| target.set_place(&place));
        }
        // "In the kitchen and the hall".
        for other in
            places.iter().filter(|other| idiom.has(&PLACES) && !other.rooms.is_empty() && other.rooms != place.rooms)
        {
            let mut target = act.targets[0].clone();
            target.set_place(other);
            act.targets.push(target);
        }
        for (own, said) in act.amounts.iter_mut().zip(self.tokens.iter().filter_map(|token| token.amount)) {
            (own.value, own.measure) = (said.value, said.measure);
        }
        Some(act)
    }
}
