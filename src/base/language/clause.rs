//! Turns the steps of a parse into clauses, each with its act.

use std::ops::Range;

use super::act::{Act, Point, Said};
use super::amounts::Amount;
use super::class::{Role, Roles};
use super::lattice::Lattice;
use super::lexicon::ThingId;
use super::moment::{Moment, TimeWord};
use super::names::Names;
use super::pack::{Joint, Mark, Mood};
use super::search::Step;
use super::target::Target;
use super::times::{self, Phrase};
use super::token::Token;

const SCOPES: [Role; 7] =
    [Role::Here, Role::Everywhere, Role::All, Role::Any, Role::Everything, Role::Pronoun, Role::Other];

pub struct Clause<'l, 'a> {
    pub act: Act,
    pub words: Range<usize>,
    pub tokens: Vec<&'l Token<'a>>,
}

struct Builder<'l, 'a> {
    lattice: &'l Lattice<'a>,
    names: &'l Names,
    clause: Clause<'l, 'a>,
    /// The noun phrases so far, each with the mark that opened it and the words that name it.
    phrases: Vec<(Mark, Target, Range<usize>)>,
    /// How the next word is to be taken.
    next_word: Option<Mark>,
    is_excepting: bool,
    times: Vec<Phrase<'a>>,
    /// The mark of a phrase of time that has just been taken back.
    slip: Option<Mark>,
    quote_start: Option<usize>,
}

impl<'l, 'a> Builder<'l, 'a> {
    /// A whole name word by word, by the longest readings. It has its entity's sort even if no word says so.
    fn spell_out(&self, name: &Token) -> Target {
        let (mut inner, mut at) = (Target::default(), name.words.start);
        while at < name.words.end {
            let is_inside = |token: &&Token| {
                token.words.end <= name.words.end
                    && token.is_noun()
                    && !token.is(Role::Name)
                    && !token.is(Role::Room)
                    && !token.guessed
                    && !token.is_value()
            };
            let best = self
                .lattice
                .at(at)
                .iter()
                .filter(is_inside)
                .min_by_key(|token| (usize::MAX - token.to, token.is(Role::Part)));
            best.into_iter().for_each(|token| self.name(&mut inner, token));
            at = best.map_or(at + 1, |token| token.words.end);
        }
        let known = name.named.first().and_then(|id| self.names.known(id));
        // "Guest mode" is no thermostat's mode.
        let is_foreign = |(thing, _): &mut (ThingId, String)| {
            self.lattice.pack.domains.things[*thing].aspect
                && known.is_some_and(|known| !known.things.contains(thing) && !known.stands_for.contains(thing))
        };
        inner.parts.extend(inner.things.extract_if(.., is_foreign).map(|thing| thing.1));
        if let Some(sort) = known
            .and_then(|known| known.sort)
            .filter(|_| known.is_some_and(|known| !inner.sorts().any(|thing| known.things.contains(&thing))))
        {
            inner.parts.extend(std::mem::take(&mut inner.things).into_iter().map(|thing| thing.1));
            (inner.things, inner.single) = (vec![(sort, String::new())], true);
        }
        inner
    }

    fn name(&self, target: &mut Target, token: &Token) {
        let text = token.text.to_string();
        target.guessed |= token.guessed;
        target.roles = target.roles.and(token.roles.only(&SCOPES));
        match Role::of(token.class) {
            Some(Role::Name) => {
                (target.named, target.spelt_out) = (token.named.into(), Some(self.spell_out(token).into()))
            }
            Some(Role::Place) => target.rooms.extend_from_slice(token.rooms),
            Some(Role::Floor) => target.floor = Some(token.rooms.into()),
            Some(Role::Room) => target.strangers.push(text),
            Some(Role::Part) => target.parts.push(text),
            Some(Role::Glue) => target.hints.push(text),
            _ => {
                if let Some((thing, single)) = token.thing {
                    target.things.push((thing, text.replace(' ', "")));
                    target.single |= single;
                }
            }
        }
    }

    /// "Now" and "today" count even where they are read as fillers.
    fn note_date(&mut self, token: &Token) {
        let when = &mut self.clause.act.when;
        when.says_now |= token.times.contains(&TimeWord::Now);
        if self.clause.act.mood == Mood::Question
            && (token.is(Role::Filler) || token.is(Role::Glue))
            && token.times == [TimeWord::Today]
        {
            when.start = Some(Point::Time(Moment { words: token.times.into(), ..Moment::default() }));
        }
    }

    fn take(&mut self, token: &'l Token<'a>) {
        self.note_date(token);
        let next_word = self.next_word.take();
        let before =
            self.clause.tokens.iter().rev().filter(|before| !before.is(Role::Filler) && !before.is(Role::Article));
        let (lead, act) = (
            before.take(1).find(|before| [Role::To, Role::By, Role::At].iter().any(|&role| before.is(role))),
            &mut self.clause.act,
        );
        act.roles = act.roles.and(if token.is(Role::Polite) { Role::Polite.into() } else { token.roles });
        act.amounts.extend(token.amount.map(|amount| Amount {
            lead: lead.map(|lead| lead.roles.only(&[Role::To, Role::By, Role::At])).unwrap_or_default(),
            ..amount
        }));
        if !token.senses.is_empty() {
            act.said.push(Said { senses: token.senses.into(), text: self.lattice.text(token.words.clone()).into() });
        }
        let is_of_time =
            token.times.iter().any(|word| word.class() == self.lattice.pack.vocabulary.classes.name(token.class));
        if let Some(Phrase { lead: lead @ None, .. }) = self.times.last_mut() {
            *lead = Some((
                self.lattice.pack.vocabulary.classes.name(token.class),
                self.lattice.roles_at(token.words.start),
            ));
        }
        if let Some(Phrase { moment, .. }) =
            self.times.last_mut().filter(|_| is_of_time || token.figure.is_some() || token.is(Role::Time))
        {
            moment.words.extend(token.times);
            moment.figures.extend(token.figure);
            moment.is_vague |= token.times.is_empty() && token.figure.is_none();
        }
        let is_stray = token.is(Role::Word) || token.is(Role::Keyword);
        if is_stray && next_word.is_none() {
            act.unexplained.push(token.text.to_string());
        }
        // "How warm" and "50 percent brightness" say what is meant, wherever they stand.
        if token.thing.is_some() && !token.is(Role::Thing) {
            let mut aspect = Target::default();
            self.name(&mut aspect, token);
            self.phrases.insert(0, (Mark::Free, aspect, token.words.clone()));
        } else if let Some((mark, mut target, mut words)) = self.phrases.pop_if(|last| last.0 != Mark::Free) {
            match next_word {
                Some(Mark::Odd) => target.odd.push(token.text.to_string()),
                Some(Mark::Stranger) => target.strangers.push(token.text.to_string()),
                _ => self.name(&mut target, token),
            }
            let has_preposition = self
                .clause
                .tokens
                .iter()
                .any(|before| before.is(Role::Preposition) && before.words.start >= words.start);
            target.placed_after |= token.is_place() && has_preposition;
            if token.is_noun() || matches!(next_word, Some(Mark::Odd | Mark::Stranger)) {
                words = if target.text.is_empty() { token.words.start } else { words.start }..token.words.end;
                target.text = self.lattice.text(words.clone()).into();
            }
            self.phrases.push((mark, target, words));
        }
        let words = &mut self.clause.words;
        *words = if self.clause.tokens.is_empty() { token.words.start } else { words.start }..token.words.end;
        self.clause.tokens.push(token);
    }

    fn mark(&mut self, mark: Mark) {
        let (act, at) = (&mut self.clause.act, self.clause.words.end);
        match mark {
            Mark::Clause(mood) => act.mood = mood,
            Mark::Joint(joint) => {
                let stays = act.joint == Joint::Correction || (joint == Joint::Pause && act.joint != Joint::None);
                act.joint = if stays { act.joint } else { joint }
            }
            Mark::Role(role) => act.roles = act.roles.with(role),
            Mark::Target | Mark::Floating => {
                self.phrases.push((if self.is_excepting { Mark::Except } else { mark }, Target::default(), at..at))
            }
            Mark::Except => self.is_excepting = !self.is_excepting,
            Mark::Amend => {
                if let [.., (_, wrong, _), (_, right, _)] = &mut self.phrases[..] {
                    *right = std::mem::take(wrong).amended(right);
                }
            }
            Mark::Later | Mark::Ending | Mark::Lasting | Mark::Deadline => {
                act.when.leads |= self.phrases.is_empty();
                self.times.push(Phrase { mark, moment: Moment::default(), lead: None, replaces: self.slip.take() })
            }
            Mark::Retimed => self.slip = self.times.pop().map(|phrase| phrase.mark),
            Mark::Quoted => act.quoted = self.quote_start.replace(at).map(|start| self.lattice.text(start..at).into()),
            Mark::Unsure => act.is_unsure = true,
            Mark::Odd | Mark::Stranger | Mark::Free => self.next_word = Some(mark),
            Mark::End | Mark::Second => {}
        }
    }

    fn finish(mut self) -> Clause<'l, 'a> {
        let of = |mark| {
            self.phrases
                .iter()
                .filter(move |phrase| phrase.0 == mark && !phrase.1.is_empty())
                .map(|phrase| Target { text: self.lattice.text(phrase.2.clone()).into(), ..phrase.1.clone() })
        };
        let mut targets =
            shared(placed(of(Mark::Target).collect(), of(Mark::Floating).collect(), self.clause.act.has(Role::And)));
        for aspect in of(Mark::Free) {
            targets.iter_mut().for_each(|target| *target = aspect.clone().and(target));
        }
        let act = &mut self.clause.act;
        (act.except, act.text) = (of(Mark::Except).collect(), self.lattice.text(self.clause.words.clone()).into());
        let is_cover = |target: &Target| {
            let is_sort =
                |thing: ThingId| self.lattice.pack.domains.things[thing].is.iter().any(|own| own.domain == "cover");
            target.named.iter().any(|id| id.domain() == "cover") || target.sorts().any(is_sort)
        };
        times::read(act, &self.times, targets.iter().any(is_cover));
        let is_request = matches!(act.mood, Mood::Command | Mood::Fragment);
        // "The single, er, double bedroom" is no list.
        act.is_unsure |= is_request
            && (targets.iter().any(|target| target.rooms.len() > 1) || (targets.len() > 1 && !act.has(Role::And)));
        act.is_unsure |= act.has(Role::Hedge) && !act.has(Role::Polite);
        // "If the door is open" may ask for a look now, and "if the door opens" can't.
        act.is_unsure |= act.mood == Mood::Once
            && act.has(Role::Auxiliary)
            && self
                .clause
                .tokens
                .first()
                .is_some_and(|first| self.lattice.pack.vocabulary.classes.name(first.class) == "if");
        act.targets = targets;
        // In "dim it a bit more", "more" is no second direction.
        let has_way =
            |said: &&Said| said.senses.iter().any(|sense| ["up", "down", "open", "close"].contains(&&*sense.value));
        if let Some(further) = self
            .clause
            .tokens
            .iter()
            .find(|token| token.roles.has(Role::Further))
            .filter(|_| act.said.iter().filter(has_way).count() > 1)
        {
            let text = self.lattice.text(further.words.clone());
            act.said.retain(|said| said.text != text);
        }
        // "What speed is the fan on?" doesn't ask whether it is on.
        if act.has(Role::What) && self.clause.tokens.iter().any(|token| token.is(Role::Aspect)) {
            act.said.retain(|said| said.senses.iter().all(|sense| &*sense.slot != "power"));
        }
        act.mood = match act.mood {
            Mood::Condition if !self.times.is_empty() && act.when.is_now() => Mood::Remark,
            Mood::Yes if act.has(Role::Asked) && !act.has(Role::Why) => Mood::Unknown,
            _ if !is_request => act.mood,
            // "Hall light on?", "any lights on".
            _ if act.has(Role::Any) && !act.has_verb() => Mood::Question,
            Mood::Command
                if act.has(Role::Asked)
                    && !act.has(Role::Polite)
                    && !act.names_nothing()
                    && (!act.has_verb() || act.has(Role::Hedge)) =>
            {
                Mood::Question
            }
            // "Keep the hall at 20" and "keep the fan on for an hour" are plain requests.
            _ if act.has(Role::Negation)
                || (act.has(Role::Keep)
                    && act.amounts.is_empty()
                    && (act.when.lasts.is_none() && act.when.end.is_none() || !act.has_values())) =>
            {
                Mood::Negation
            }
            mood => mood,
        };
        if is_request && act.mood == Mood::Question {
            act.roles = act.roles.with(Role::Whether);
        }
        self.clause
    }
}

/// Gives the places that stand apart to the targets that have none: "in the hall, turn on the light".
fn placed(targets: Vec<Target>, floating: Vec<Target>, is_list: bool) -> Vec<Target> {
    let (places, others): (Vec<_>, Vec<_>) =
        floating.into_iter().partition(|one| !one.rooms.is_empty() || (is_list && one.has(Role::Here)));
    // "Here in the hall" is one place.
    let is_named = !places.is_empty() || others.iter().any(|one| !one.parts.is_empty());
    let is_vague = |one: &Target| is_named && !one.has_device() && one.floor.is_none();
    let each = |target: Target| {
        let target = others.iter().filter(|one| !is_vague(one)).fold(target, Target::and);
        if places.is_empty()
            || (target.has_device() && !target.rooms.is_empty() && places.len() == 1 && places[0].rooms == target.rooms)
        {
            return vec![target];
        }
        places.iter().map(|place| target.clone().and(place)).collect()
    };
    if targets.is_empty() { each(Target::default()) } else { targets.into_iter().flat_map(each).collect() }
}

/// "The kitchen and hall lights", "the lights in the kitchen and the hall".
fn shared(mut targets: Vec<Target>) -> Vec<Target> {
    for at in 0..targets.len() {
        let lends = |other: &&Target| other.sorts().next().is_some();
        let next = targets[at + 1..]
            .iter()
            .find(lends)
            .filter(|next| !next.placed_after || (at == 0 && targets[0].placed_after));
        let own = &targets[at];
        if !own.has_device() && own.has_place() {
            let earlier = targets[..at].iter().rfind(lends);
            let lender = if earlier.is_some_and(|earlier| earlier.placed_after) { earlier } else { next.or(earlier) };
            if let Some(Target { things, single, .. }) = lender.map(Target::sort) {
                (targets[at].things, targets[at].single) = (things, single);
            }
        } else if let Some(next) = next.filter(|_| own.things.is_empty() && !own.parts.is_empty()).map(Target::sort) {
            targets[at].hints.extend(next.things.into_iter().map(|(_, word)| word));
        }
    }
    targets
}

/// What stands between two clauses belongs to the second: how they are joined, and whether it is put politely.
pub fn clauses<'l, 'a>(steps: &[Step<'l, 'a>], lattice: &'l Lattice<'a>, names: &'l Names) -> Vec<Clause<'l, 'a>> {
    let parts: Vec<_> = steps.split(|step| matches!(step, Step::Mark(Mark::End))).collect();
    let mut was_polite = false;
    let mut clause = |steps: &[Step<'l, 'a>], next: &[Step]| {
        let start = steps.iter().position(|step| matches!(step, Step::Mark(Mark::Clause(_))))?;
        let clause = Clause { act: Act::default(), words: 0..0, tokens: Vec::new() };
        let mut builder = Builder {
            lattice,
            names,
            clause,
            phrases: Vec::new(),
            next_word: None,
            is_excepting: false,
            times: Vec::new(),
            slip: None,
            quote_start: None,
        };
        for (at, step) in steps.iter().enumerate() {
            match *step {
                Step::Mark(mark) => builder.mark(mark),
                Step::Token(token) if at > start => builder.take(token),
                Step::Token(token) => {
                    builder.clause.act.roles = Roles::and(
                        builder.clause.act.roles,
                        token.roles.only(&[Role::Polite, Role::Hedge, Role::Retract, Role::Sequel]),
                    )
                }
            }
        }
        let mut is_joined = false;
        let tail = next.iter().take_while(|step| !matches!(step, Step::Mark(Mark::Clause(_))));
        for token in tail.filter_map(|step| if let Step::Token(token) = step { Some(token) } else { None }) {
            is_joined |= token.is(Role::And);
            if !is_joined {
                builder.note_date(token);
            }
            let roles = if token.is(Role::Asked) {
                Role::Asked.into()
            } else {
                token.roles.only(&[Role::Polite][..usize::from(!is_joined)])
            };
            builder.clause.act.roles = builder.clause.act.roles.and(roles);
        }
        let act = &mut builder.clause.act;
        was_polite = act.has(Role::Polite) || (was_polite && act.joint == Joint::And);
        act.roles = if was_polite { act.roles.with(Role::Polite) } else { act.roles };
        Some(builder.finish())
    };
    parts.windows(2).filter_map(|pair| clause(pair[0], pair[1])).collect()
}
