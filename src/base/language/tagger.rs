//! Tags a sentence: the pack's phrases and the home's names, longest first.

use super::amounts;
use super::lexicon::{Entry, Role};
use super::names::{MOST_WORDS, Names};
use super::neighbours::{mark_questions, settle, settle_openers, settle_references};
use super::pack::Pack;
use super::spelling::{CLOCK, PAUSE, QUESTION_MARK, Word};
use super::token::{Amount, Measure, Token};

pub struct Tagger<'a> {
    pub pack: &'a Pack,
    pub names: &'a Names,
}

impl Tagger<'_> {
    pub fn tag(&self, sentence: &str) -> Vec<Token> {
        let words = self.without_gerunds(self.pack.vocabulary.spelling.words(sentence));
        let mut tokens = self.tokens(&words, true);
        // Only words that are in no phrase or name as they stand are taken apart or taken for typos.
        let is_strange = |word: &Word| tokens.iter().any(|token| token.span == word.span && token.is_unknown());
        let mended: Vec<_> = words
            .iter()
            .flat_map(|word| {
                Some(word)
                    .filter(|word| is_strange(word))
                    .and_then(|word| self.mend(word, sentence))
                    .unwrap_or_else(|| vec![word.clone()])
            })
            .collect();
        if mended != words {
            tokens = self.tokens(&mended, true);
        }
        if self.pack.vocabulary.spelling.separable {
            self.join_particles(&mut tokens);
        }
        let mut tokens = amounts::join(tokens);
        let lexicon = &self.pack.vocabulary.lexicon;
        settle_openers(&mut tokens, |word| lexicon.get(word).is_some_and(|entry| entry.roles.has(Role::Negation)));
        mark_questions(&mut tokens);
        self.settle_parts(&mut tokens);
        settle(&mut tokens);
        self.settle_values(&mut tokens);
        settle_references(&mut tokens);
        self.settle_numbers(&mut tokens);
        tokens
    }

    /// "Mind closing the blinds" is "close the blinds".
    fn without_gerunds(&self, mut words: Vec<Word>) -> Vec<Word> {
        let (lexicon, mut at) = (&self.pack.vocabulary.lexicon, 0);
        let Some(ending) = &self.pack.vocabulary.spelling.gerund else { return words };
        let has = |word: &str, role| lexicon.get(word).is_some_and(|entry| entry.roles.has(role));
        let verb_of = |gerund: &str| {
            let stem =
                gerund.strip_suffix(ending).filter(|_| lexicon.get(gerund).is_none_or(|own| own.thing.is_none()))?;
            let mut verbs = lexicon.iter().filter(|(_, entry)| entry.roles.has(Role::Verb)).map(|(verb, _)| verb);
            // The stem may have gained or lost its last letter.
            let is_near = |long: &str, short: &str| {
                long.strip_prefix(short).is_some_and(|more| more == "e" || (more.len() == 1 && short.ends_with(more)))
            };
            if has(stem, Role::Verb) {
                Some(stem.into())
            } else {
                verbs.find(|verb| is_near(verb, stem) || is_near(stem, verb)).map(String::from)
            }
        };
        while at < words.len() {
            let phrase = lexicon.longest(words[at..].iter().map(|word| word.text.as_str()));
            let end = at + phrase.map_or(1, |(length, _)| length);
            if phrase.is_some_and(|(_, entry)| entry.roles.has(Role::Invite))
                && let Some(next) = words[end..].iter_mut().find(|word| !has(&word.text, Role::Filler))
                && let Some(verb) = verb_of(&next.text)
            {
                next.text = verb;
                words.drain(at..end);
            } else {
                at = end;
            }
        }
        words
    }

    /// "Schließ die Tür ab" is the phrase "schließ ab", which is not "schließ".
    fn join_particles(&self, tokens: &mut [Token]) {
        for at in (0..tokens.len()).rev() {
            let ends_clause = tokens[at + 1..].iter().find(|next| !next.has(Role::Filler)).is_none_or(|next| {
                next.has_any(&[Role::And, Role::Pause, Role::But, Role::Verb])
                    || (next.has(Role::Preposition) && !next.has(Role::To))
                    || next.gives("step")
            });
            if !ends_clause || tokens[at].entry.senses.is_empty() || tokens[at].has(Role::Verb) {
                continue;
            }
            let phrase = |verb: usize| {
                self.pack
                    .vocabulary
                    .lexicon
                    .get(&format!("{} {}", tokens[verb].text, tokens[at].text))
                    .filter(|entry| entry.roles.any(&[Role::Verb, Role::What]))
                    // In "the power down" and "hall light off and blinds up", the first word is a noun.
                    .filter(|_| {
                        let may_be_noun = tokens[verb].entry.thing.is_some();
                        tokens[..verb].last().is_none_or(|before| {
                            !(before.has(Role::Article)
                                || (may_be_noun && (before.is_noun() || before.has(Role::Verb))))
                        }) && !tokens[verb + 1..at].iter().any(|between| {
                            may_be_noun && between.is_value() && !between.gives("step") && between.amount.is_none()
                        })
                    })
            };
            let nearest_verb =
                tokens[..at].iter().rposition(|token| token.has_any(&[Role::Verb, Role::Wish])).unwrap_or(0);
            if let Some((verb, entry)) = (nearest_verb..at).rev().find_map(|verb| Some((verb, phrase(verb)?))) {
                tokens[verb].entry = entry.clone();
                tokens[at].recast(Role::Glue);
            }
        }
    }

    /// In "the left one" and "the red lamp", a word of a name is no report and no colour.
    fn settle_parts(&self, tokens: &mut [Token]) {
        // Nor is it harmless where nothing else is said: "the reading one".
        if tokens.iter().all(|token| token.has_any(&[Role::Article, Role::Glue, Role::Filler, Role::For, Role::Pause]))
        {
            let is_name =
                |token: &&mut Token| token.entry.roles == Role::Glue.into() && self.names.has_word(&token.text);
            tokens.iter_mut().filter(is_name).for_each(|token| (token.entry, token.is_part) = (Entry::default(), true));
        }
        for at in 1..tokens.len() {
            let (token, next) = (&tokens[at], tokens.get(at + 1));
            let describes = tokens[at - 1].has(Role::Article)
                && !tokens[at - 1].is_value()
                && next.map_or(!token.is_value(), |next| next.is_noun() || next.has(Role::One));
            let is_free = !token.is_noun()
                && !token.has_any(&[Role::Negation, Role::All, Role::Article, Role::Glue, Role::Preposition]);
            if describes && is_free && token.amount.is_none() && self.names.has_word(&token.text) {
                (tokens[at].entry, tokens[at].is_part) = (Entry::default(), true);
            }
        }
    }

    /// Beside the word for its slot, a word for a thing is a value: "heating mode". Not so in "fan mode high".
    fn settle_values(&self, tokens: &mut [Token]) {
        for clause in tokens.split_mut(|token| token.has_any(&[Role::And, Role::Pause])) {
            let names_slot = |at: usize, value: &Token| {
                clause
                    .get(at)
                    .and_then(|token| token.entry.thing)
                    .is_some_and(|thing| value.gives(&self.pack.domains.things[thing].name))
            };
            let value = (0..clause.len())
                .find(|&at| names_slot(at + 1, &clause[at]) || names_slot(at.wrapping_sub(1), &clause[at]));
            let is_asked = clause.iter().any(|token| token.is_value() || token.opens_question());
            // In "change the heating mode", it is the device after all.
            if let Some(at) =
                value.filter(|&at| !is_asked && !clause[..at].last().is_some_and(|before| before.has(Role::Article)))
            {
                (clause[at].soft, clause[at].entry.thing) = (false, None);
            }
        }
    }

    /// In "turn on lamp 2" and "two lights", the number is no level.
    fn settle_numbers(&self, tokens: &mut [Token]) {
        for at in 0..tokens.len() {
            let is_unled = tokens[at].amount.is_some_and(|amount| {
                amount.measure == Measure::Bare
                    && !amount.lead.any(&[Role::To, Role::By, Role::At, Role::In, Role::For, Role::Preposition])
            });
            let is_joint = |token: &Token| token.has_any(&[Role::And, Role::Pause]);
            let start = tokens[..at].iter().rposition(is_joint).map_or(0, |joint| joint + 1);
            let switches = tokens[start..]
                .iter()
                .take_while(|token| !is_joint(token))
                .any(|token| !token.soft && token.gives("power"));
            let counts = tokens.get(at + 1).is_some_and(|next| {
                next.entry.thing.is_some_and(|thing| !self.pack.domains.things[thing].aspect) || next.has(Role::To)
            });
            if is_unled && (switches || counts) {
                tokens[at].amount = None;
                tokens[at].is_part = self.names.has_word(&tokens[at].text);
            }
        }
    }

    fn tokens(&self, mut words: &[Word], with_entities: bool) -> Vec<Token> {
        let mut tokens = Vec::new();
        while !words.is_empty() {
            let (mut length, mut token) = self.next(words, with_entities);
            // In "turn the light up", "light up" is no verb.
            let starts_as_thing =
                || self.pack.vocabulary.lexicon.get(&words[0].text).is_some_and(|entry| entry.thing.is_some());
            let follows = |before: &Token| before.has(Role::Article) || before.rooms.is_some();
            if length > 1 && token.has(Role::Verb) && tokens.last().is_some_and(follows) && starts_as_thing() {
                (length, token) = self.next(&words[..1], with_entities);
            }
            tokens.push(token);
            words = &words[length..];
        }
        tokens
    }

    fn next(&self, words: &[Word], with_entities: bool) -> (usize, Token) {
        let (spelling, lexicon) = (&self.pack.vocabulary.spelling, &self.pack.vocabulary.lexicon);
        // Speech to text writes some nouns as two words.
        let joined = words.get(1).and_then(|second| lexicon.get(&format!("{}{}", words[0].text, second.text)));
        let joined = joined.filter(|entry| entry.thing.is_some() && words[0].text.len() > 2).map(|entry| (2, entry));
        let phrase = joined.into_iter().chain(lexicon.longest(words.iter().map(|word| word.text.as_str())));
        // A way of asking may have a comma in it: "ich möchte, dass".
        let spoken = || words.iter().enumerate().filter(|(at, word)| *at == 0 || word.text != PAUSE);
        let across = lexicon
            .longest(spoken().map(|(_, word)| word.text.as_str()))
            .filter(|(length, entry)| *length > 2 && entry.roles.any(&[Role::Wish, Role::Filler, Role::No]));
        let across = across.and_then(|(length, entry)| Some((spoken().nth(length - 1)?.0 + 1, entry)));
        let phrase = phrase.chain(across).max_by_key(|found| found.0);
        let (mut key, mut place, mut named) = (String::new(), None, None);
        for (index, word) in words.iter().take(MOST_WORDS).take_while(|word| word.text != PAUSE).enumerate() {
            let counts =
                word.number == Some(1.0) && lexicon.get(&word.text).is_none_or(|entry| entry.senses.is_empty());
            key.push_str(if counts { "1" } else { &word.text });
            place =
                spelling.stems(&key).find_map(|key| self.names.place(key)).map(|found| (index + 1, found)).or(place);
            named = self.names.named(&key).filter(|_| with_entities).map(|found| (index + 1, found)).or(named);
        }
        let lengths = [phrase.map(|found| found.0), place.map(|found| found.0), named.map(|found| found.0)];
        let length = lengths.into_iter().flatten().max().unwrap_or(1);
        let words = &words[..length];
        let phrase = phrase.filter(|found| found.0 == length).map(|found| found.1);
        let mut token = Token {
            text: words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" "),
            span: words[0].span.start..words[length - 1].span.end,
            guessed: words.iter().any(|word| word.guessed),
            ..Token::default()
        };

        // No name may take over a word that switches, negates or joins.
        let is_vital = |entry: &Entry| {
            !entry.senses.is_empty()
                || entry.roles.any(&[Role::Negation, Role::And, Role::Article, Role::Except, Role::All])
        };
        let is_only_a_noun = |entry: &Entry| {
            entry.senses.is_empty()
                && (entry.thing.is_some() || entry.roles.any(&[Role::Room, Role::Foreign, Role::Time, Role::Filler]))
        };
        if let Some((_, (rooms, is_floor))) = place.filter(|found| found.0 == length && !phrase.is_some_and(is_vital)) {
            (token.rooms, token.is_floor) = (Some(rooms.clone()), *is_floor);
            token.or_thing = phrase.and_then(|entry| entry.thing);
        } else if let Some(entry) = phrase {
            token.entry = entry.clone();
        }
        if token.guessed {
            // A typo may be a device, never something to do with it.
            token.entry = Entry { thing: token.entry.thing, single: token.entry.single, ..Entry::default() };
        }
        if let Some((_, entities)) = named.filter(|found| found.0 == length) {
            if phrase.is_none() && token.rooms.is_none()
                || (length > 1 && token.entry.thing.is_none() && token.rooms.is_none())
            {
                token.entry = Entry::default();
                // "Flurlicht" is the name "Flur Licht", and says as much.
                let halves = if let [word] = words { self.compound(word) } else { None };
                token.inner = self.tokens(halves.as_deref().unwrap_or(words), false);
                token.named.clone_from(entities);
            } else if token.rooms.is_some() || token.entry.thing.is_some() || phrase.is_some_and(is_only_a_noun) {
                token.named.clone_from(entities);
                token.entry.roles = Default::default();
            }
        }
        if token.rooms.is_none() && token.named.is_empty() && length == 1 {
            self.single_word(&words[0], &mut token);
        }
        (length, token)
    }

    fn single_word(&self, word: &Word, token: &mut Token) {
        if let Some(value) = word.number.filter(|_| token.is_unknown()) {
            token.amount = Some(Amount { value, measure: Measure::Bare, lead: Default::default(), is_share: false });
        } else if word.text == CLOCK {
            token.recast(Role::Time);
        } else if word.text == PAUSE || word.text == QUESTION_MARK {
            token.recast(Role::Pause);
        } else if token.is_unknown() || token.entry.roles == Role::Room.into() {
            token.is_part = self.is_in_a_name(&word.text);
            token.entry.roles = if token.is_part { Default::default() } else { token.entry.roles };
        }
    }

    fn is_in_a_name(&self, word: &str) -> bool {
        let spelling = &self.pack.vocabulary.spelling;
        spelling.stems(word).any(|stem| self.names.has_word(stem))
            || spelling.endings.iter().any(|ending| self.names.has_word(&format!("{word}{ending}")))
    }
}
