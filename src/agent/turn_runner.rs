//! Runs conversation turns: has each sentence interpreted, carries out its parts in order, and builds the reply.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::executor::{Executor, Mandate};
use super::later_runner::way_back;
use super::messages::{Output, Pass, Record, Reply, Utterance};
use super::request_queue::{Asker, RequestQueue};
use super::turn::{Turn, Waiting};
use crate::base::command::Outcome;
use crate::base::home::{EntityId, Home, RoomId, Setting};
use crate::base::language::{Language, Languages, Names};
use crate::decisions::dialogue::{
    Conversation, Conversations, Deferred, LONGEST_SENTENCE, Part, Response, Taught, Terms, TurnContext, Understood,
    Voice,
};
use crate::decisions::energy::{Controller, Mode, Report, Situation};
use crate::decisions::later::{Due, Pending, Step};
use crate::decisions::past::Recalled;
use crate::decisions::wishes::{Advice, Change, WishMemory};

pub struct TurnRunner {
    pub languages: Arc<Languages>,
    /// The sensors that the settings assign to each health reading.
    chosen: BTreeMap<String, Vec<EntityId>>,
    /// The name index of each language, with the `Home::shape` that it was built from.
    names: RefCell<HashMap<String, (u64, Arc<Names>)>>,
    taught: Taught,
    conversations: Conversations,
    turns: BTreeMap<u64, Turn>,
    pub wish_memory: WishMemory,
    has_model: bool,
}

/// The parts of the core that a turn hands its work to.
pub struct TurnOutlets<'a> {
    pub executor: &'a mut Executor,
    pub request_queue: &'a mut RequestQueue,
    pub controller: &'a mut Controller,
    pub outputs: &'a mut Vec<Output>,
}

impl TurnRunner {
    pub fn new(
        languages: Arc<Languages>,
        chosen: BTreeMap<String, Vec<EntityId>>,
        taught: Taught,
        wish_memory: WishMemory,
        has_model: bool,
    ) -> Self {
        Self {
            languages,
            chosen,
            names: RefCell::default(),
            taught,
            conversations: Conversations::default(),
            turns: BTreeMap::new(),
            wish_memory,
            has_model,
        }
    }

    /// Calls `work` with the context for a turn in this language.
    pub fn with_context<T>(
        &self,
        language: &str,
        here: Option<RoomId>,
        controller: &Controller,
        at: Situation,
        work: impl FnOnce(&TurnContext) -> T,
    ) -> T {
        let language = self.languages.or_fallback(language);
        let names = &self.names(language, at.home);
        work(&TurnContext {
            home: at.home,
            language,
            names,
            here,
            at,
            controller,
            wish_memory: &self.wish_memory,
            has_model: self.has_model,
        })
    }

    /// Like `with_context`, but `work` may also change the conversations.
    fn listen<T>(
        &mut self,
        language: &str,
        here: Option<RoomId>,
        controller: &Controller,
        at: Situation,
        work: impl FnOnce(&mut Conversations, &TurnContext) -> T,
    ) -> T {
        let mut conversations = std::mem::take(&mut self.conversations);
        let result = self.with_context(language, here, controller, at, |context| work(&mut conversations, context));
        self.conversations = conversations;
        result
    }

    pub fn teach(&mut self, taught: Taught) {
        self.taught = taught;
        self.names.get_mut().clear();
    }

    pub fn change(&mut self, change: Change) -> Option<Output> {
        self.wish_memory.apply(change).then(|| Output::WishMemory(Box::new(self.wish_memory.clone())))
    }

    pub fn act(&mut self, ticket: u64, id: &EntityId, setting: Setting, home: &Home) {
        let voice = Voice::of(&self.languages, &home.layout.language, home);
        let instruction = home.get(id).map(|entity| voice.instruction(entity, &entity.state.setting, setting, ""));
        self.turns.insert(
            ticket,
            Turn::new(
                Utterance::default(),
                Response {
                    parts: Vec::from_iter(instruction.map(|instruction| Part::Do(vec![instruction]))),
                    ..Response::default()
                },
            ),
        );
    }

    pub fn advised(&mut self, ticket: u64, advice: Option<Advice>, controller: &Controller, at: Situation) {
        let Some(mut turn) = self.turns.remove(&ticket) else { return };
        if let Waiting::Advice(consultation) = std::mem::replace(&mut turn.waiting, Waiting::Nothing) {
            let proposal = self.listen(&turn.utterance.language, None, controller, at, |conversations, context| {
                conversations.get(&turn.utterance.conversation)?.wishing.advised(&consultation, &advice?, context)
            });
            if let Some(response) = proposal {
                turn = Turn::new(turn.utterance, response);
            }
        }
        self.turns.insert(ticket, turn);
    }

    /// The home's names in a language. They are indexed anew when entities or rooms have changed.
    pub fn names(&self, language: &Language, home: &Home) -> Arc<Names> {
        let (code, mut cache) = (language.pack.code(), self.names.borrow_mut());
        if cache.get(code).is_none_or(|(shape, _)| *shape != home.shape()) {
            // The old index goes first, so that the two are never in memory together.
            cache.remove(code);
            let names = Names::with_aliases(home, &language.pack, &self.chosen, &self.taught.aliases());
            cache.insert(code.into(), (home.shape(), Arc::new(names)));
        }
        cache[code].1.clone()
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
                parts: vec![Part::Pass {
                    text: utterance.text.clone(),
                    terms: Terms::Unread,
                    otherwise: say("not-understood"),
                }],
                ..Response::default()
            },
            Some(language) => {
                let sentence = self.taught.meaning_of(&utterance.text, &language.pack).to_owned();
                let satellite = utterance
                    .satellite
                    .as_deref()
                    .and_then(EntityId::parse)
                    .and_then(|id| home.get(&id)?.listing.room.clone());
                let of_device = |id: &str| {
                    home.layout.device_rooms.get(id).or_else(|| Some(home.layout.rooms.get_key_value(id)?.0)).cloned()
                };
                let here = satellite.or_else(|| of_device(utterance.device.as_deref()?));
                self.listen(&utterance.language, here, controller, at, |conversations, context| {
                    conversations.hear(&utterance.conversation, &sentence, context)
                })
            }
        };
        self.turns.insert(ticket, Turn::new(utterance, response));
    }

    pub fn acted(&mut self, ticket: u64, outcome: Outcome, home: &Home) {
        let Some(turn) = self.turns.get_mut(&ticket) else { return };
        let Waiting::Instructions(instructions, outcomes) = &mut turn.waiting else { return };
        turn.failed |= !outcome.fate.worked();
        outcomes.push(outcome);
        if outcomes.len() == instructions.len() {
            if let Some(conversation) = self.conversations.get(&turn.utterance.conversation) {
                conversation.remember(outcomes);
            }
            let voice = Voice::of(&self.languages, &turn.utterance.language, home);
            let (text, worked) = voice.outcomes(instructions, outcomes);
            turn.say(&text, worked);
        }
    }

    pub fn reported(&mut self, ticket: u64, report: &Report, at: &Situation) {
        if let Some(turn) = self.turns.get_mut(&ticket) {
            let voice = Voice::of(&self.languages, &turn.utterance.language, at.home);
            turn.say(&voice.report(report, at.now), report.did_something());
        }
    }

    pub fn recalled(&mut self, ticket: u64, recalled: &Recalled, at: &Situation) {
        if let Some(turn) = self.turns.get_mut(&ticket)
            && let Waiting::Recall(recall) = &turn.waiting
        {
            let voice = Voice::of(&self.languages, &turn.utterance.language, at.home);
            let (text, worked) = voice.recalled(recall, recalled, at.now);
            turn.say(&text, worked);
        }
    }

    /// Stores a command for later. Of one for now that has an end, the way back is stored before it goes out.
    fn defer(
        &mut self,
        (ticket, turn): (u64, &mut Turn),
        Deferred { instructions, start, end }: Deferred,
        controller: &mut Controller,
        at: &Situation,
    ) {
        let voice = Voice::of(&self.languages, &turn.utterance.language, at.home);
        if !controller.ledger.later.has_room_for(instructions.len()) {
            return turn.say(&voice.say("later-full", &[]), false);
        }
        let pending = Pending {
            id: 0,
            steps: instructions.iter().map(Step::from).collect(),
            due: start.clone().unwrap_or(Due::After(at.now)),
            end: end.clone(),
            is_firing: false,
            language: turn.utterance.language.clone(),
            made_at: at.now,
            turn: ticket,
        };
        let stored = match (&start, &end) {
            (None, Some(end)) => way_back(&pending, end, controller, voice, at.now),
            _ => Some(pending),
        };
        if let Some(id) = stored.map(|pending| controller.ledger.later.add(pending)) {
            self.conversations.get(&turn.utterance.conversation).into_iter().for_each(|own| own.planned.push(id));
            turn.parts.push_front(Part::Promise(id));
            turn.waiting = Waiting::Stored(id);
        }
        if start.is_none() {
            turn.parts.push_front(Part::Do(instructions));
        }
    }

    pub fn passed(&mut self, ticket: u64, reply: Option<Reply>) {
        let Some(turn) = self.turns.get_mut(&ticket) else { return };
        if let Waiting::Offer(terms) = turn.waiting {
            turn.waiting = Waiting::Nothing;
            // Where the built-in agent fails at a sentence of its own, Steward may know better why.
            if let Some(reply) = reply.filter(|reply| reply.worked || terms == Terms::Own) {
                self.conversations
                    .get(&turn.utterance.conversation)
                    .into_iter()
                    .for_each(Conversation::was_handed_over);
                let reading = std::mem::take(&mut turn.reply.reading)
                    .into_iter()
                    .chain(["handed to the built-in agent".into()])
                    .collect();
                (turn.offers, turn.parts) = Default::default();
                (turn.reply, turn.private) =
                    (Reply { reading, understood: vec![Understood::handed_over(&turn.utterance.text)], ..reply }, true);
            }
            return;
        }
        let Waiting::Builtin(otherwise) = &mut turn.waiting else { return };
        // The reply may hold a health reading. That can't be told from here, so it counts as private.
        let worked = reply.as_ref().is_some_and(|reply| reply.worked);
        turn.private |= worked;
        if let Some(conversation) = self.conversations.get(&turn.utterance.conversation).filter(|_| worked) {
            conversation.was_passed_on();
        }
        let reply = reply.unwrap_or_else(|| Reply { text: std::mem::take(otherwise), ..Reply::default() });
        turn.reply.asks |= reply.asks;
        turn.say(&reply.text, reply.worked);
    }

    fn pass(&self, ticket: u64, utterance: &Utterance, text: String, terms: Terms, home: &Home) -> Output {
        let guarded = (terms != Terms::Own)
            .then(|| self.names(self.languages.or_fallback(&utterance.language), home).guarded.clone());
        Output::Pass(Pass {
            ticket,
            utterance: Utterance { text, ..utterance.clone() },
            terms,
            guarded: guarded.unwrap_or_default(),
        })
    }

    /// Starts every part that may start, and answers the turns that have none left. Returns whether any started.
    pub fn advance(&mut self, outlets: &mut TurnOutlets, at: &Situation) -> bool {
        let mut started = false;
        let mut turns = std::mem::take(&mut self.turns);
        for (&ticket, turn) in &mut turns {
            let is_trial = outlets.controller.ledger.mode == Mode::Trial;
            let languages = self.languages.clone();
            let voice = Voice::of(&languages, &turn.utterance.language, at.home);
            if let Waiting::Stored(id) = turn.waiting
                && outlets.controller.is_stored()
            {
                turn.waiting = Waiting::Nothing;
                if !outlets.controller.can_store() {
                    outlets.controller.ledger.later.drop_steps(|own, _| own.id == id);
                    while turn.parts.pop_front().is_some_and(|part| part != Part::Promise(id)) {}
                    turn.say(&voice.say("cannot-store", &[]), false);
                    started = true;
                }
            }
            if let (Waiting::Nothing, Some((text, terms)), false) =
                (&turn.waiting, turn.offers.0.get(turn.offers.1), is_trial)
            {
                outlets.outputs.push(self.pass(ticket, &turn.utterance, text.clone(), *terms, at.home));
                (turn.waiting, turn.offers.1, started) = (Waiting::Offer(*terms), turn.offers.1 + 1, true);
            }
            while matches!(turn.waiting, Waiting::Nothing)
                && let Some(part) = turn.parts.pop_front()
            {
                started = true;
                match part {
                    Part::Say { text, worked } => turn.say(&text, worked),
                    Part::Undo => {}
                    Part::Remember(Change::Learn(_))
                        if turn.failed || outlets.controller.ledger.mode == Mode::Trial => {}
                    Part::Remember(change) => outlets.outputs.extend(
                        self.wish_memory.apply(change).then(|| Output::WishMemory(Box::new(self.wish_memory.clone()))),
                    ),
                    Part::Consult(_) if turn.reply.worked => {}
                    Part::Consult(consultation) => {
                        outlets.outputs.push(Output::Consult { ticket, consultation: consultation.clone() });
                        turn.waiting = Waiting::Advice(consultation);
                    }
                    Part::Do(instructions) if is_trial => turn.say(&voice.in_trial(Some(&instructions)), true),
                    Part::Defer(own) if is_trial => turn.say(&voice.in_trial(Some(&own.instructions)), true),
                    Part::Pass { .. } if is_trial => turn.say(&voice.in_trial(None), true),
                    Part::Defer(deferred) => self.defer((ticket, turn), *deferred, outlets.controller, at),
                    Part::Promise(id) => {
                        let pending = outlets.controller.ledger.later.get(id);
                        pending.into_iter().for_each(|pending| turn.say(&voice.promise(pending, at.now), true))
                    }
                    Part::Unplan(id, commands) => outlets
                        .controller
                        .ledger
                        .later
                        .drop_steps(|own, step| own.id == id && commands.contains(&step.command)),
                    Part::Recall(recall) => {
                        outlets.outputs.push(Output::Recall { ticket, recall: recall.clone() });
                        turn.waiting = Waiting::Recall(recall);
                    }
                    Part::Do(instructions) => {
                        let mut steps = vec![instructions];
                        while let Some(Part::Do(more)) = turn.parts.pop_front_if(|part| matches!(part, Part::Do(_))) {
                            steps.push(more);
                        }
                        for (step, instruction) in steps.iter().enumerate().flat_map(|(step, instructions)| {
                            instructions.iter().map(move |instruction| (step, instruction))
                        }) {
                            let mandate = Mandate::Resident { turn: ticket, step, undoes: instruction.undoes() };
                            outlets.executor.submit(mandate, instruction.command.clone(), None);
                        }
                        turn.waiting = Waiting::Instructions(steps.into_iter().flatten().collect(), Vec::new());
                    }
                    Part::Demand(request) => {
                        outlets.request_queue.take(Asker::Turn(ticket), request, outlets.controller, at);
                        turn.waiting = Waiting::Report;
                    }
                    Part::Pass { text, terms, otherwise } if turn.offers.0.contains(&(text.clone(), terms)) => {
                        turn.say(&otherwise, false)
                    }
                    Part::Pass { text, terms, otherwise } => {
                        outlets.outputs.push(self.pass(ticket, &turn.utterance, text, terms, at.home));
                        turn.waiting = Waiting::Builtin(otherwise);
                    }
                }
            }
        }
        self.turns = turns;
        for (ticket, turn) in self.turns.extract_if(.., |_, turn| matches!(turn.waiting, Waiting::Nothing)) {
            let Turn { utterance: Utterance { text, language, conversation, .. }, reply, private, missed, .. } = turn;
            let was_said = !text.is_empty();
            let record = Record::Message {
                at: at.now,
                conversation,
                language,
                text,
                reply: if private { String::new() } else { reply.text.clone() },
                worked: reply.worked,
                missed: missed || !reply.worked,
            };
            outlets.outputs.push(Output::Reply { ticket, reply });
            outlets.outputs.extend(was_said.then_some(Output::Record(record)));
        }
        started
    }
}
