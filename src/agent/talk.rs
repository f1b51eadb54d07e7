//! The agent's side of conversations: hears a sentence, and sees its parts through.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::desk::{Asker, Desk};
use super::executor::{Executor, Mandate};
use super::messages::{Output, Pass, Record, Reply, Utterance};
use super::turn::{Turn, Waiting};
use crate::command::Outcome;
use crate::demand::{Controller, Mode, Report, Situation};
use crate::dialogue::{Conversations, LONGEST_SENTENCE, Listener, Part, Response, Voice};
use crate::goals::{Advice, Change, Wisdom};
use crate::home::{EntityId, Home, RoomId, Setting};
use crate::language::{Language, Languages, Names};

pub struct Talk {
    pub languages: Arc<Languages>,
    /// The sensors that the settings give for a thing.
    chosen: BTreeMap<String, Vec<EntityId>>,
    /// By language, with the shape of the home that they were built from.
    names: HashMap<String, (u64, Names)>,
    conversations: Conversations,
    turns: BTreeMap<u64, Turn>,
    pub wisdom: Wisdom,
    has_model: bool,
}

/// Where a turn's parts go.
pub struct Hands<'a> {
    pub executor: &'a mut Executor,
    pub desk: &'a mut Desk,
    pub controller: &'a Controller,
    pub outputs: &'a mut Vec<Output>,
}

impl Talk {
    pub fn new(
        languages: Arc<Languages>,
        chosen: BTreeMap<String, Vec<EntityId>>,
        wisdom: Wisdom,
        has_model: bool,
    ) -> Self {
        Self {
            languages,
            chosen,
            names: HashMap::new(),
            conversations: Conversations::default(),
            turns: BTreeMap::new(),
            wisdom,
            has_model,
        }
    }

    /// Gives `work` all that a turn in this language may look at.
    pub fn listen<T>(
        &mut self,
        language: &str,
        here: Option<RoomId>,
        controller: &Controller,
        at: Situation,
        work: impl FnOnce(&mut Conversations, &Listener) -> T,
    ) -> T {
        let languages = self.languages.clone();
        let language = languages.or_fallback(language);
        self.index(language, at.home);
        let names = &self.names[language.pack.code()].1;
        work(
            &mut self.conversations,
            &Listener {
                home: at.home,
                language,
                names,
                here,
                at,
                controller,
                wisdom: &self.wisdom,
                has_model: self.has_model,
            },
        )
    }

    pub fn change(&mut self, change: Change) -> Option<Output> {
        self.wisdom.apply(change).then(|| Output::Wisdom(Box::new(self.wisdom.clone())))
    }

    pub fn act(&mut self, ticket: u64, id: &EntityId, setting: Setting, home: &Home) {
        let voice = Voice { pack: &self.languages.or_fallback("").pack, home };
        let deed = home.get(id).map(|entity| voice.deed(entity, &entity.state.setting, setting, ""));
        self.turns.insert(
            ticket,
            Turn::new(
                Utterance::default(),
                Response { parts: Vec::from_iter(deed.map(|deed| Part::Do(vec![deed]))), ..Response::default() },
            ),
        );
    }

    pub fn advised(&mut self, ticket: u64, advice: Option<Advice>, controller: &Controller, at: Situation) {
        let Some(mut turn) = self.turns.remove(&ticket) else { return };
        if let Waiting::Advice(consultation) = std::mem::replace(&mut turn.waiting, Waiting::Nothing) {
            let proposal = self.listen(&turn.utterance.language, None, controller, at, |conversations, listener| {
                conversations.get(&turn.utterance.conversation)?.wishing.advised(&consultation, &advice?, listener)
            });
            if let Some(response) = proposal {
                turn = Turn::new(turn.utterance, response);
            }
        }
        self.turns.insert(ticket, turn);
    }

    /// Brings a language's index up to date, so that a sentence need not wait for it.
    pub fn index(&mut self, language: &Language, home: &Home) {
        let code = language.pack.code();
        if self.names.get(code).is_none_or(|(shape, _)| *shape != home.shape()) {
            self.names.remove(code);
            self.names.insert(code.into(), (home.shape(), Names::new(home, &language.pack, &self.chosen)));
        }
    }

    pub fn hear(
        &mut self,
        ticket: u64,
        mut utterance: Utterance,
        connected: bool,
        controller: &Controller,
        at: Situation,
    ) {
        let home = at.home;
        if utterance.language.is_empty() {
            utterance.language.clone_from(&home.layout.language);
        }
        let languages = self.languages.clone();
        let say = |key| languages.or_fallback(&utterance.language).pack.say(key, &[]);
        let response = match languages.get(&utterance.language) {
            _ if utterance.text.chars().nth(LONGEST_SENTENCE).is_some() => {
                utterance.text = utterance.text.chars().take(LONGEST_SENTENCE).collect();
                Response::saying(say("too-long"), false)
            }
            _ if !connected => Response::saying(say("not-connected"), false),
            None => Response {
                parts: vec![Part::Pass { text: utterance.text.clone(), otherwise: say("not-understood") }],
                ..Response::default()
            },
            Some(_) => {
                let satellite = utterance
                    .satellite
                    .as_deref()
                    .and_then(EntityId::parse)
                    .and_then(|id| home.get(&id)?.listing.room.clone());
                let of_device = |id: &str| {
                    home.layout.device_rooms.get(id).or_else(|| Some(home.layout.rooms.get_key_value(id)?.0)).cloned()
                };
                let here = satellite.or_else(|| of_device(utterance.device.as_deref()?));
                self.listen(&utterance.language, here, controller, at, |conversations, listener| {
                    conversations.hear(&utterance.conversation, &utterance.text, listener)
                })
            }
        };
        self.turns.insert(ticket, Turn::new(utterance, response));
    }

    pub fn acted(&mut self, ticket: u64, outcome: Outcome, home: &Home) {
        let Some(turn) = self.turns.get_mut(&ticket) else { return };
        let Waiting::Deeds(deeds, outcomes) = &mut turn.waiting else { return };
        turn.failed |= !outcome.fate.worked();
        outcomes.push(outcome);
        if outcomes.len() == deeds.len() {
            if let Some(conversation) = self.conversations.get(&turn.utterance.conversation) {
                conversation.remember(outcomes);
            }
            let voice = Voice { pack: &self.languages.or_fallback(&turn.utterance.language).pack, home };
            let (text, worked) = voice.outcomes(deeds, outcomes);
            turn.say(&text, worked);
        }
    }

    pub fn reported(&mut self, ticket: u64, report: &Report, at: &Situation) {
        if let Some(turn) = self.turns.get_mut(&ticket) {
            let voice = Voice { pack: &self.languages.or_fallback(&turn.utterance.language).pack, home: at.home };
            turn.say(&voice.report(report, at.now), report.did_something());
        }
    }

    pub fn passed(&mut self, ticket: u64, reply: Option<Reply>) {
        let Some(turn) = self.turns.get_mut(&ticket) else { return };
        let Waiting::Builtin(otherwise) = &mut turn.waiting else { return };
        // Its answer may be a health sensor's, which can't be told from here.
        let worked = reply.as_ref().is_some_and(|reply| reply.worked);
        turn.private |= worked;
        if let Some(conversation) = self.conversations.get(&turn.utterance.conversation).filter(|_| worked) {
            conversation.was_passed_on();
        }
        let reply = reply.unwrap_or_else(|| Reply { text: std::mem::take(otherwise), ..Reply::default() });
        turn.reply.asks |= reply.asks;
        turn.say(&reply.text, reply.worked);
    }

    /// Starts every part that may start, and answers the turns that have none left. Returns whether any started.
    pub fn advance(&mut self, hands: &mut Hands, at: &Situation) -> bool {
        let mut started = false;
        for (&ticket, turn) in &mut self.turns {
            while matches!(turn.waiting, Waiting::Nothing)
                && let Some(part) = turn.parts.pop_front()
            {
                started = true;
                match part {
                    Part::Say { text, worked } => turn.say(&text, worked),
                    Part::Undo => {}
                    Part::Remember(Change::Learn(_)) if turn.failed || hands.controller.ledger.mode == Mode::Trial => {}
                    Part::Remember(change) => hands
                        .outputs
                        .extend(self.wisdom.apply(change).then(|| Output::Wisdom(Box::new(self.wisdom.clone())))),
                    Part::Consult(_) if turn.reply.worked => {}
                    Part::Consult(consultation) => {
                        hands.outputs.push(Output::Consult { ticket, consultation: consultation.clone() });
                        turn.waiting = Waiting::Advice(consultation);
                    }
                    Part::Do(_) | Part::Pass { .. } if hands.controller.ledger.mode == Mode::Trial => {
                        let voice =
                            Voice { pack: &self.languages.or_fallback(&turn.utterance.language).pack, home: at.home };
                        turn.say(&voice.in_trial(&part), true);
                    }
                    Part::Do(deeds) => {
                        let mut steps = vec![deeds];
                        while let Some(Part::Do(more)) = turn.parts.pop_front_if(|part| matches!(part, Part::Do(_))) {
                            steps.push(more);
                        }
                        for (step, deed) in steps
                            .iter()
                            .enumerate()
                            .flat_map(|(step, deeds)| deeds.iter().map(move |deed| (step, deed)))
                        {
                            let mandate = Mandate::Resident { turn: ticket, step, undoes: deed.undoes() };
                            hands.executor.submit(mandate, deed.command.clone(), None);
                        }
                        turn.waiting = Waiting::Deeds(steps.into_iter().flatten().collect(), Vec::new());
                    }
                    Part::Demand(request) => {
                        hands.desk.take(Asker::Turn(ticket), request, hands.controller, at);
                        turn.waiting = Waiting::Report;
                    }
                    Part::Pass { text, otherwise } => {
                        let guarded = |language: &Language| {
                            self.names
                                .get(language.pack.code())
                                .map(|(_, names)| names.guarded.clone())
                                .unwrap_or_default()
                        };
                        let strict_sparing = self.languages.get(&turn.utterance.language).map(guarded);
                        hands.outputs.push(Output::Pass(Pass {
                            ticket,
                            utterance: Utterance { text, ..turn.utterance.clone() },
                            strict_sparing,
                        }));
                        turn.waiting = Waiting::Builtin(otherwise);
                    }
                }
            }
        }
        for (ticket, turn) in self.turns.extract_if(.., |_, turn| matches!(turn.waiting, Waiting::Nothing)) {
            let Turn { utterance: Utterance { text, language, conversation, .. }, reply, private, .. } = turn;
            let was_said = !text.is_empty();
            let record = Record::Message {
                at: at.now,
                conversation,
                language,
                text,
                reply: if private { String::new() } else { reply.text.clone() },
                worked: reply.worked,
            };
            hands.outputs.push(Output::Reply { ticket, reply });
            hands.outputs.extend(was_said.then_some(Output::Record(record)));
        }
        started
    }
}
