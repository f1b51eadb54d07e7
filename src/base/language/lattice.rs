//! Every reading of every span of a sentence, each with a cost. Nothing is decided here.

use std::ops::Range;
use std::rc::Rc;

use super::amounts::{Amount, Amounts, Measure};
use super::class::{Class, Role, Roles};
use super::lexicon::{Entry, Sense};
use super::moment::{Figure, TimeWord};
use super::names::{MOST_WORDS, Names};
use super::pack::{Exclusions, Intents, Pack};
use super::respelling::Respelling;
use super::spelling::{CLOCK, PAUSE, QUESTION_MARK, Word};
use super::token::Token;

/// A word has a node at its start, one between the halves of each of two ways to read it as a compound, and one
/// before a clitic.
const NODES_A_WORD: usize = 4;
/// How many words may stand between a verb and its particle.
const FURTHEST_PARTICLE: usize = 14;
/// Every reading costs this much, so one long reading beats two short ones. The others come on top.
const READING: u32 = 3;
const SECOND_CHOICE: u32 = 1;
const NAMESAKE: u32 = 2;
const OTHER_SENSE: u32 = 3;
const GUESS: u32 = 4;
/// Less than a command without a value costs.
const LAST_RESORT: u32 = 5;

pub struct Lattice<'a> {
    pub sentence: &'a str,
    pub words: Vec<Word>,
    /// By the node at which they start. The last node is the end of the sentence.
    pub readings: Vec<Vec<Token<'a>>>,
    /// By word: the phrases that start there, each with the word at which it ends.
    pub phrases: Vec<Vec<(usize, &'a Entry)>>,
    /// By word: the classes of the phrases that it is in.
    pub classes: Vec<Exclusions>,
    pub pack: &'a Pack,
    names: &'a Names,
}

impl<'a> Lattice<'a> {
    pub fn new(sentence: &'a str, pack: &'a Pack, names: &'a Names) -> Self {
        let respelling = Respelling { pack, names };
        let words = respelling.words(sentence);
        let (count, readings) = (words.len(), vec![Vec::new(); words.len() * NODES_A_WORD + 1]);
        let mut lattice = Self { sentence, words, readings, phrases: Vec::new(), classes: vec![0; count], pack, names };
        lattice.phrases = (0..count).map(|at| lattice.phrases_at(at)).collect();
        let (mut is_known, mut around) = (vec![false; count], Vec::new());
        for (at, is_known) in is_known.iter_mut().enumerate() {
            around.retain(|(end, _)| *end > at);
            around.extend(
                lattice.phrases[at]
                    .iter()
                    .map(|(end, entry)| (*end, pack.vocabulary.grammar.exclusions(&entry.classes))),
            );
            let classes = |end| around.iter().filter(|outer| outer.0 >= end).fold(0, |all, outer| all | outer.1);
            (lattice.classes[at], *is_known) = (classes(at), !around.is_empty());
            for (end, entry) in lattice.phrases[at].clone() {
                lattice.add_phrase(at * NODES_A_WORD, Token { also: classes(end), ..lattice.span(at..end) }, entry);
            }
        }
        let number = |word: &Word| word.number.or_else(|| respelling.number_of(&word.text));
        let amounts = Amounts { numbers: lattice.words.iter().map(number).collect(), phrases: &lattice.phrases };
        for (at, amount) in (0..count).map(|at| amounts.at(at)).collect::<Vec<_>>().into_iter().enumerate() {
            amount.into_iter().for_each(|(end, amount)| lattice.add_amounts(at..end, amount));
            let named = lattice.add_names(at);
            is_known[at..named].fill(true);
            lattice.add_word(at);
            lattice.add_verb_forms(at);
            lattice.add_respellings(at, is_known[at] || amount.is_some());
        }
        lattice
    }

    /// The stretch of the sentence that these words are.
    pub fn text(&self, words: Range<usize>) -> &'a str {
        let words = self.words.get(words).unwrap_or_default();
        words.first().zip(words.last()).map_or("", |(first, last)| &self.sentence[first.span.start..last.span.end])
    }

    /// The readings that start at a word.
    pub fn at(&self, word: usize) -> &[Token<'a>] {
        &self.readings[word * NODES_A_WORD]
    }

    /// A way of asking may have a comma in it: "ich möchte, dass".
    fn phrases_at(&self, at: usize) -> Vec<(usize, &'a Entry)> {
        let spoken = || (at..self.words.len()).filter(move |&word| word == at || self.words[word].text != PAUSE);
        let phrases = self.pack.vocabulary.lexicon.starting(spoken().map(|word| self.words[word].text.as_str()));
        let with_end = |(length, entry): (usize, &'a Entry)| {
            let end = spoken().nth(length - 1)? + 1;
            (end == at + length || (length > 2 && entry.roles.any(&[Role::Wish, Role::Filler, Role::Polite])))
                .then_some((end, entry))
        };
        phrases.filter_map(with_end).collect()
    }

    fn span(&self, words: Range<usize>) -> Token<'a> {
        let text = self.words[words.clone()].iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ");
        Token { to: words.end * NODES_A_WORD, words, text: text.into(), cost: READING, ..Token::default() }
    }

    fn add(&mut self, node: usize, role: Role, token: Token<'a>) {
        self.readings[node].push(Token { class: role as Class, ..token });
    }

    fn fitting<'s>(&self, slots: impl Iterator<Item = &'s str>) -> Option<Intents> {
        slots.filter_map(|slot| Some(self.pack.fits.slot(slot)?.1)).reduce(|all, own| all | own)
    }

    fn valued(&self, token: Token<'a>, senses: &'a [Sense]) -> Token<'a> {
        // In "lift the limit", the verb is one of an intent's own words, and no direction.
        let own = self.pack.fits.keyword(&token.text).unwrap_or(0) & self.pack.fits.untargeted;
        Token { senses, fits: self.fitting(senses.iter().map(|sense| &*sense.slot)).map(|fits| fits | own), ..token }
    }

    fn add_phrase(&mut self, node: usize, span: Token<'a>, entry: &'a Entry) {
        let (grammar, classes) = (&self.pack.vocabulary.grammar, &self.pack.vocabulary.classes);
        let plain = Token { also: span.also | grammar.exclusions(&entry.classes), times: &entry.times, ..span };
        let thing = entry.thing.map(|thing| (thing, entry.single));
        // A slip may be a device, and never something to do with it.
        for &class in entry
            .classes
            .iter()
            .filter(|&&class| grammar.takes(class) && (!plain.guessed || class == Role::Thing as Class))
        {
            let token = Token { class, roles: entry.roles, ..plain.clone() };
            let token = match Role::of(class) {
                Some(Role::Filler | Role::Glue | Role::Article | Role::Preposition | Role::Room) => Token {
                    class,
                    cost: plain.cost + if entry.senses.is_empty() && thing.is_none() { 0 } else { OTHER_SENSE },
                    ..plain.clone()
                },
                Some(Role::Thing | Role::Aspect) => {
                    Token { class, thing, fits: entry.thing.map(|thing| self.pack.fits.things[thing]), ..plain.clone() }
                }
                Some(Role::Feeling | Role::Preference) => {
                    Token { class, senses: entry.feeling.as_slice(), ..plain.clone() }
                }
                Some(Role::Value) if entry.roles.has(Role::Loose) => continue,
                Some(Role::Verb) if entry.roles.has(Role::Loose) => {
                    let verb = Token { roles: Role::Verb.into(), ..token };
                    let action = self.valued(Token { cost: verb.cost + LAST_RESORT, ..verb.clone() }, &entry.senses);
                    self.add(node, Role::Action, action);
                    verb
                }
                Some(Role::Verb) if !entry.senses.is_empty() => Token {
                    class: Role::Action as Class,
                    roles: entry.roles.only(&[Role::Verb, Role::Hedge]),
                    ..self.valued(token, &entry.senses)
                },
                // "Uhr" is a time by itself only if nothing better can be made of it.
                Some(Role::Time) if entry.times.iter().all(|word| word.class() != "time") => Token {
                    cost: plain.cost + if entry.times.is_empty() { GUESS } else { 3 * GUESS },
                    times: &[],
                    ..token
                },
                // "How warm" asks, and says about what.
                Some(Role::What | Role::Which | Role::Whether | Role::Auxiliary) => {
                    Token { thing, ..self.valued(token, &entry.senses) }
                }
                Some(Role::Value) => self.valued(
                    Token { roles: entry.roles.only(&[Role::Back, Role::Verb, Role::Further]), ..token },
                    &entry.senses,
                ),
                None if classes.name(class).starts_with('$') => {
                    self.valued(Token { class, ..plain.clone() }, &entry.senses)
                }
                None => Token { class, roles: entry.roles.only(&[Role::Retract, Role::Forget]), ..plain.clone() },
                _ => token,
            };
            // "Heating" is a device sooner than a mode.
            let is_also_a_thing =
                entry.roles.any(&[Role::Thing, Role::Room]) && token.thing.is_none() && !token.senses.is_empty();
            self.readings[node]
                .push(Token { cost: token.cost + if is_also_a_thing { OTHER_SENSE } else { 0 }, ..token });
        }
    }

    /// The roles of all phrases that start at a word.
    pub fn roles_at(&self, at: usize) -> Roles {
        self.phrases[at].iter().fold(Roles::default(), |all, (_, entry)| all.and(entry.roles))
    }

    /// Whether a phrase that starts at the word makes the number before it an hour.
    fn follows_hour(&self, at: usize) -> bool {
        let does = |word: &TimeWord| matches!(word.class(), "after_hour" | "before_hour");
        self.phrases.get(at).is_some_and(|all| all.iter().any(|(_, entry)| entry.times.iter().any(does)))
    }

    /// "Sept heures" and "ocho y media" are amounts, and also an hour with the words that follow one. After "at" or
    /// "until", they are only that.
    fn add_amounts(&mut self, words: Range<usize>, amount: Amount) {
        let at = words.start;
        let hour = self.words[at].number.filter(|_| words.len() > 1 && self.follows_hour(at + 1));
        hour.into_iter().for_each(|hour| self.add_amount(at..at + 1, Amount::new(hour, Measure::Bare)));
        let leads_clock = |(end, entry): &(usize, &Entry)| *end == at && entry.roles.any(&[Role::At, Role::Until]);
        let is_led = self.phrases[at.saturating_sub(MOST_WORDS)..at].iter().flatten().any(leads_clock);
        if !(hour.is_some() && is_led && amount.measure == Measure::Seconds) {
            self.add_amount(words, amount);
        }
    }

    fn add_amount(&mut self, words: Range<usize>, amount: Amount) {
        let (node, span) = (words.start * NODES_A_WORD, self.span(words));
        let (role, as_time) = match amount.measure {
            Measure::Bare
                if span.text.chars().all(char::is_alphabetic)
                    && self.phrases[span.words.start]
                        .iter()
                        .any(|(_, entry)| entry.roles.has(Role::Glue) && !entry.roles.has(Role::One)) =>
            {
                return;
            }
            Measure::Bare => (Role::Number, (0.0..60.0).contains(&amount.value).then_some(Role::Hour)),
            Measure::Seconds => (Role::Duration, Some(Role::Span)),
            _ => (Role::Measure, None),
        };
        let (figure, extra) = match Figure::clock(self.text(span.words.clone())) {
            _ if role == Role::Duration => (Figure::Seconds(amount.value), 0),
            Some(clock) => (clock, 0),
            None if self.follows_hour(span.words.end) || self.follows_hour(span.words.start.wrapping_sub(1)) => {
                (Figure::Number(amount.value), 0)
            }
            // Nor is "ocho y media" the hour 8.5.
            None if amount.value.fract() != 0.0 && span.words.len() > 1 => (Figure::Number(amount.value), 3 * GUESS),
            // "At 20" is more often a value.
            None => (Figure::Number(amount.value), if amount.value > 12.0 { GUESS } else { 0 }),
        };
        as_time.into_iter().for_each(|role| {
            self.add(node, role, Token { figure: Some(figure), cost: READING + extra, ..span.clone() })
        });
        // "The hall one."
        let cost = READING
            + if role == Role::Number
                && self.phrases[span.words.start].iter().any(|(_, entry)| entry.roles.has(Role::One))
            {
                OTHER_SENSE
            } else {
                0
            };
        self.add(
            node,
            role,
            Token { amount: Some(amount), cost, fits: self.fitting(amount.slots().iter().copied()), ..span },
        );
    }

    /// Adds what the home calls `key`. Returns whether there was anything.
    fn add_name(&mut self, node: usize, span: &dyn Fn(&Self) -> Token<'a>, key: &str) -> bool {
        let (pack, names, before) = (self.pack, self.names, self.readings[node].len());
        let place = pack.vocabulary.spelling.stems(key).find_map(|key| names.place(key));
        if let Some((rooms, is_floor)) = place {
            self.add(node, if *is_floor { Role::Floor } else { Role::Place }, Token { rooms, ..span(self) });
        }
        if let named @ [_, ..] = names.named(key) {
            let span = span(self);
            let is_taken = place.is_some() || pack.vocabulary.lexicon.get(&span.text).is_some();
            let fits = Some(
                named
                    .chunk_by(|a, b| a.domain() == b.domain())
                    .fold(0, |all, ids| all | pack.fits.domain(ids[0].domain())),
            );
            self.add(
                node,
                Role::Name,
                Token { named, fits, cost: span.cost + if is_taken { NAMESAKE } else { 0 }, ..span },
            );
        }
        if let Some(sense) = names.option(key) {
            let option = self.valued(span(self), std::slice::from_ref(sense));
            self.add(node, Role::Value, Token { cost: option.cost + SECOND_CHOICE, ..option });
        }
        self.readings[node].len() > before
    }

    /// Speech to text may write one word as two, so words are run together. Returns where the longest name ends.
    fn add_names(&mut self, at: usize) -> usize {
        let (node, mut key, mut longest) = (at * NODES_A_WORD, String::new(), at);
        let mut before_joiner = None;
        for end in (at + 1..=self.words.len()).take(MOST_WORDS) {
            let word = &self.words[end - 1];
            // A joiner counts only as a name's first word or its last.
            key.truncate(before_joiner.take().unwrap_or(key.len()));
            if end > at + 1 && self.pack.vocabulary.spelling.joiners.contains(&word.text) {
                before_joiner = Some(key.len());
            }
            let is_article = || self.phrases[end - 1].iter().any(|(_, entry)| entry.roles.has(Role::Article));
            match &*word.text {
                PAUSE | QUESTION_MARK => break,
                _ if word.number == Some(1.0) && !is_article() => key.push('1'),
                text => key.push_str(text),
            }
            // "Hal en" is no plural of "hal".
            if end > at + 1
                && self.pack.vocabulary.spelling.endings.contains(&word.text)
                && self.roles_at(end - 1).has(Role::And)
            {
                continue;
            }
            if self.add_name(node, &|lattice| lattice.span(at..end), &key) {
                longest = end;
            } else if end == at + 2 && self.words[at].text.len() > 1 {
                let span = Token {
                    text: key.as_str().into(),
                    to: end * NODES_A_WORD,
                    words: at..end,
                    cost: READING + SECOND_CHOICE,
                    ..Token::default()
                };
                let thing = self
                    .pack
                    .vocabulary
                    .lexicon
                    .get(&key)
                    .filter(|entry| entry.thing.is_some() && entry.senses.is_empty());
                thing.into_iter().for_each(|entry| self.add_phrase(node, span.clone(), entry));
                if self.names.has_word(&key) {
                    self.add(node, Role::Part, span);
                }
            }
        }
        longest
    }

    fn add_word(&mut self, at: usize) {
        let (node, word) = (at * NODES_A_WORD, Token { also: self.classes[at], ..self.span(at..at + 1) });
        match &*word.text {
            PAUSE => return self.add(node, Role::Pause, word),
            QUESTION_MARK => return self.add(node, Role::Asked, word),
            CLOCK => {
                let clock = Token { figure: Figure::clock(self.text(at..at + 1)), ..word };
                return [Role::Hour, Role::Time].into_iter().for_each(|role| self.add(node, role, clock.clone()));
            }
            _ => {}
        }
        if let fits @ Some(_) = self.pack.fits.keyword(&word.text) {
            let own = self
                .pack
                .vocabulary
                .lexicon
                .get(&word.text)
                .map_or(0, |entry| self.pack.vocabulary.grammar.exclusions(&entry.classes));
            self.add(
                node,
                Role::Keyword,
                Token { fits, also: own | word.also & self.pack.vocabulary.grammar.guards, ..word.clone() },
            );
        }
        let digits = self.words[at].number.map(|number| number.to_string());
        let part = digits.map_or_else(|| word.text.clone(), Rc::from);
        // "Aus" is no form of "außen".
        let has_own_use = |entry: &Entry| entry.roles.any(&[Role::Value, Role::Auxiliary, Role::Verb, Role::Article]);
        let is_a_form = || {
            self.pack.vocabulary.spelling.stems(&part).any(|stem| self.names.has_word(stem))
                || self.names.has_stem(&part, self.pack)
        };
        let is_free = !self.pack.vocabulary.lexicon.get(&part).is_some_and(has_own_use);
        if self.names.has_word(&part) || (is_free && is_a_form()) {
            let other = |token: &Token| match Role::of(token.class).filter(|_| token.words.len() == 1) {
                Some(Role::Place | Role::Thing | Role::One | Role::Glue | Role::Number) => OTHER_SENSE,
                Some(Role::Name | Role::Article) => 3 * OTHER_SENSE,
                _ => 0,
            };
            self.add(
                node,
                Role::Part,
                Token { text: part, cost: READING + self.at(at).iter().map(other).max().unwrap_or(0), ..word.clone() },
            );
        }
        if self.words[at].has_clitic {
            // "The TV's too loud", "the TV's volume".
            let middle = node + NODES_A_WORD - 1;
            self.add_noun(
                node,
                Token { to: middle, ..word.clone() },
                word.text.strip_suffix(|_| true).unwrap_or_default(),
            );
            [Role::Auxiliary, Role::Glue]
                .into_iter()
                .for_each(|role| self.add(middle, role, Token { cost: SECOND_CHOICE, ..word.clone() }));
            self.add(node, Role::Clitic, word.clone());
        }
        let is_guard = word.also & self.pack.vocabulary.grammar.guards != 0;
        let negates = self.phrases[at].iter().any(|(_, entry)| entry.roles.any(&[Role::Negation, Role::Keep]));
        let roles =
            [(is_guard, Role::Guard), (negates, Role::Negation)].into_iter().filter(|own| own.0).map(|own| own.1);
        self.add(node, Role::Word, Token { roles: roles.fold(Role::Word.into(), Roles::with), ..word });
    }

    /// A gerund, and a verb with each later word that may be its particle: "schließ … ab" is not "schließ".
    fn add_verb_forms(&mut self, at: usize) {
        let (node, vocabulary) = (at * NODES_A_WORD, &self.pack.vocabulary);
        let gerund = Respelling { pack: self.pack, names: self.names }.gerund_of(&self.words[at].text);
        let role = if gerund.is_some() { Role::Gerund } else { Role::Action };
        if vocabulary.lexicon.get(&self.words[at].text).is_some_and(|entry| {
            entry.roles.has(Role::To) || entry.roles.has(Role::Glue) && !entry.roles.has(Role::Verb)
        }) {
            return;
        }
        let verb = Token { roles: Role::Verb.into(), also: self.classes[at], ..self.span(at..at + 1) };
        let stem = gerund.unwrap_or_else(|| verb.text.to_string());
        if let Some(entry) = vocabulary.lexicon.get(&stem).filter(|_| role == Role::Gerund) {
            self.add(node, role, self.valued(verb.clone(), &entry.senses));
        }
        for particle in
            (at + 1..self.words.len()).take(if vocabulary.spelling.separable { FURTHEST_PARTICLE } else { 0 })
        {
            let rest = self.words[particle..].iter().take(vocabulary.spelling.particle_words.max(1));
            let phrases = vocabulary.lexicon.starting([&*stem].into_iter().chain(rest.map(|word| word.text.as_str())));
            let is_verb = |(length, entry): &(usize, &Entry)| {
                (*length == 2 && entry.roles.has(Role::What) || *length > 1 && entry.roles.has(Role::Verb))
                    && !entry.roles.any(&[Role::Article, Role::Polite])
            };
            let is_particle =
                || !self.roles_at(particle).has(Role::Auxiliary) || self.roles_at(particle).has(Role::Value);
            let Some((length, entry)) = phrases.filter(is_verb).last().filter(|_| is_particle()) else { continue };
            let role = if entry.roles.has(Role::What) { Role::What } else { role };
            let head = Token {
                particle: Some(particle),
                roles: entry.roles.only(&[Role::Verb, Role::What]),
                thing: entry.thing.filter(|_| role == Role::What).map(|thing| (thing, false)),
                ..verb.clone()
            };
            let cost = READING
                + if vocabulary.lexicon.get(&stem).is_some_and(|own| own.thing.is_some()) { OTHER_SENSE } else { 0 };
            self.add(node, role, self.valued(Token { cost, ..head }, &entry.senses));
            self.add(
                particle * NODES_A_WORD,
                Role::Separated,
                Token {
                    cost: READING - SECOND_CHOICE,
                    also: self.classes[particle],
                    ..self.span(particle..particle + length - 1)
                },
            );
        }
    }

    /// Adds a word as the noun `text`, which it has in it or resembles.
    fn add_noun(&mut self, node: usize, span: Token<'a>, text: &str) {
        let span = Token { text: text.into(), ..span };
        self.add_name(node, &|_| span.clone(), text);
        self.readings[node].retain(|token| token.senses.is_empty() || token.text != span.text);
        if let Some(entry) = self.pack.vocabulary.lexicon.get(text) {
            let before = self.readings[node].len();
            self.add_phrase(node, span.clone(), entry);
            let mut added = self.readings[node].split_off(before);
            added.retain(|token| token.thing.is_some() || token.is(Role::Room));
            self.readings[node].extend(added);
        }
        if self.names.has_word(text) {
            let also = self
                .pack
                .vocabulary
                .lexicon
                .get(text)
                .map_or(0, |entry| self.pack.vocabulary.grammar.exclusions(&entry.classes));
            let is_more = self.names.place(text).is_some()
                || self.pack.vocabulary.lexicon.get(text).is_some_and(|entry| entry.thing.is_some());
            self.add(node, Role::Part, Token { cost: span.cost + if is_more { OTHER_SENSE } else { 0 }, also, ..span });
        }
    }

    fn add_respellings(&mut self, at: usize, is_known: bool) {
        let (node, span, names) = (at * NODES_A_WORD, self.span(at..at + 1), self.names);
        let (word, respelling) = (span.text.clone(), Respelling { pack: self.pack, names });
        let lexicon = &self.pack.vocabulary.lexicon;
        let is_thing = |text: &str| lexicon.get(text).is_some_and(|entry| entry.roles.has(Role::Thing));
        if lexicon.get(&word).is_some_and(|entry| !entry.classes.is_empty()) || self.words[at].number.is_some() {
            return;
        }
        let mut halves: Vec<_> = self
            .pack
            .vocabulary
            .spelling
            .halves(&word)
            .filter(|(head, tail)| respelling.is_noun(head) && respelling.is_noun(tail))
            .collect();
        if halves.is_empty() {
            halves.extend(
                self.pack
                    .vocabulary
                    .spelling
                    .halves(&word)
                    .find(|(head, tail)| head.len() > 2 && tail.len() > 3 && is_thing(tail)),
            );
        }
        for ((head, tail), middle) in halves.into_iter().zip(node + 1..node + NODES_A_WORD - 1) {
            let first = Token { to: middle, ..span.clone() };
            match names.resembling(head).filter(|_| !respelling.is_noun(head)) {
                Some(meant) => {
                    self.add_noun(node, Token { guessed: true, cost: READING + GUESS, ..first.clone() }, meant)
                }
                None => self.add_noun(node, first.clone(), head),
            }
            self.add(node, Role::Word, Token { text: head.into(), ..first });
            self.add_noun(middle, span.clone(), tail);
        }
        if is_known || self.pack.fits.keyword(&word).is_some() || names.has_word(&word) {
            return;
        }
        if let Some(entry) =
            respelling.infinitive_of(&word).or_else(|| respelling.slip_of(&word)).and_then(|word| lexicon.get(&word))
        {
            self.add_phrase(node, Token { cost: READING + SECOND_CHOICE, ..span.clone() }, entry);
        }
        // "Wohn- und Schlafzimmer".
        let cut_short = self.sentence[self.words[at].span.end..].starts_with("- ")
            || !self.pack.vocabulary.spelling.links.is_empty()
                && self
                    .phrases
                    .get(at + 1)
                    .is_some_and(|next| next.iter().any(|(_, entry)| entry.roles.has(Role::And)));
        let meant = cut_short
            .then(|| names.place_starting(&word))
            .flatten()
            .or_else(|| names.resembling(&word))
            .or_else(|| names.sounding_like(&word, self.pack));
        meant.into_iter().for_each(|meant| {
            self.add_noun(node, Token { guessed: true, cost: READING + GUESS, ..span.clone() }, meant)
        });
        // "Living groom", "hole way".
        for pair in [at.wrapping_sub(1), at]
            .into_iter()
            .filter(|&first| first < self.words.len().saturating_sub(1))
            .collect::<Vec<_>>()
        {
            let span = self.span(pair..pair + 2);
            let key = span.text.replace(' ', "");
            if let Some(meant) = names
                .resembling(&key)
                .or_else(|| names.sounding_like(&key, self.pack))
                .filter(|meant| meant.len() > 6 && self.words[pair..pair + 2].iter().all(|word| word.text.len() > 2))
            {
                self.add_noun(pair * NODES_A_WORD, Token { guessed: true, cost: READING + GUESS, ..span }, meant);
            }
        }
    }
}
