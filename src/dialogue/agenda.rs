//! Goes through a sentence's clauses against the home: either everything to do, or the one question to ask first.

use std::collections::HashMap;

use super::answers::Question as StateQuestion;
use super::effect::{Objection, Wanted};
use super::finder::{Certainty, Finder, Found, Surroundings};
use super::voice::{Deed, Voice};
use super::{Listener, Part, demand_words};
use crate::command::{Command, Value};
use crate::home::{EntityId, Kind, RoomId, Setting};
use crate::language::{Bound, Clause, Frame, Measure, Mention, Role, Skill, Verdict};

/// In degrees Celsius.
const ROOM_TEMPERATURES: std::ops::RangeInclusive<f64> = 15.0..=28.0;

#[derive(Clone, Debug, PartialEq)]
pub enum Question {
    /// Which room, which device, or which of these.
    Target(Found),
    Slot(String),
    Confirm,
}

/// A question, with the words to ask it.
#[derive(Clone, Debug)]
pub struct Gap {
    pub question: Question,
    pub text: String,
    /// The clause, and the mention in it.
    pub at: (usize, usize),
}

#[derive(Debug, Default)]
pub struct Agenda {
    pub parts: Vec<Part>,
    /// Everything that is missing. Targets are asked for before values.
    pub gaps: Vec<Gap>,
    /// Why to ask before acting, in words to put before the question.
    pub doubts: Vec<String>,
    pub focus: Vec<EntityId>,
    /// The requests with their pronouns resolved, for follow-ups.
    pub settled: Vec<Clause>,
    /// Holds a health reading.
    pub private: bool,
    /// How each clause was read.
    pub reading: Vec<String>,
}

/// Slot names and values as a line, for `steward chat --explain`.
fn explain(bound: &Bound, found: Option<&Found>) -> String {
    let words = bound.words.iter().map(|(slot, value, _)| format!(" {slot}={value}"));
    let amounts = bound.amounts.iter().map(|(slot, amount)| format!(" {slot}={}", amount.value));
    let target = found.map(|found| match found {
        Found::These(ids, _) => {
            format!(" on {}", ids.iter().take(12).map(EntityId::as_str).collect::<Vec<_>>().join(" "))
        }
        Found::Which(_) => " on Which".into(),
        other => format!(" on {other:?}"),
    });
    let left_over = (!bound.left_over.is_empty()).then(|| format!(" unexplained: {}", bound.left_over.join(" ")));
    format!(
        "{}.{} {:.2}{}",
        bound.intent.domain,
        bound.intent.name,
        bound.score,
        words.chain(amounts).chain(target).chain(left_over).collect::<String>()
    )
}

pub struct Drafter<'a> {
    listener: &'a Listener<'a>,
    clauses: &'a [Clause],
    finder: Finder<'a>,
    voice: Voice<'a>,
    agenda: Agenda,
    focus_is_fresh: bool,
    /// The states that earlier clauses will have brought about.
    expected: HashMap<EntityId, Setting>,
}

impl<'a> Drafter<'a> {
    pub fn draft(listener: &'a Listener<'a>, clauses: &'a [Clause], focus: Vec<EntityId>) -> Agenda {
        let (home, pack) = (listener.home, &listener.language.pack);
        let finder = Finder { home, names: listener.names, pack };
        let agenda = Agenda { focus, ..Agenda::default() };
        let mut drafter = Self {
            listener,
            clauses,
            finder,
            voice: Voice { pack, home },
            agenda,
            focus_is_fresh: false,
            expected: HashMap::new(),
        };
        (0..clauses.len()).for_each(|at| drafter.clause(at));
        drafter.agenda.gaps.sort_by_key(|gap| !matches!(gap.question, Question::Target(_)));
        drafter.agenda
    }

    fn refuse(&mut self, text: String) {
        self.agenda.parts.push(Part::Say { text, worked: false });
    }

    fn tell(&mut self, text: String) {
        self.agenda.parts.push(Part::Say { text, worked: true });
    }

    /// Offers the clause to the built-in agent, and says `key` if that has no strict match either.
    fn pass(&mut self, clause: &Clause, key: &str, text: &str) {
        let otherwise = self.voice.say(key, &[("text", text.into())]);
        self.agenda.parts.push(Part::Pass { text: clause.text.clone(), otherwise });
    }

    fn clause(&mut self, at: usize) {
        let clause = &self.clauses[at];
        let alone = self.clauses.len() == 1;
        let has_request = self.clauses.iter().any(|other| matches!(other.verdict, Verdict::Request(_)));
        if !matches!(clause.verdict, Verdict::Request(_)) {
            self.agenda.reading.push(format!("\"{}\": {:?}", clause.text, clause.verdict));
        }
        match clause.verdict {
            Verdict::Request(skill) => self.request(at, skill),
            Verdict::Negated | Verdict::Remark | Verdict::Cancel | Verdict::Yes | Verdict::No if has_request => {}
            // A remark beside a request needs no answer.
            Verdict::Foreign
                if has_request
                    && clause.frame.roles.any(&[Role::Report, Role::Condition])
                    && !clause.frame.roles.any(&[Role::Foreign, Role::What]) => {}
            Verdict::Foreign
                if clause.frame.roles.has(Role::Condition)
                    && self.clauses.iter().any(|other| other.verdict == Verdict::NotNow) => {}
            Verdict::Negated | Verdict::Cancel => self.tell(self.voice.say("left-as-is", &[])),
            Verdict::NotNow
                if clause.frame.roles.has(Role::Condition)
                    || !clause.frame.amounts.iter().any(|amount| amount.measure == Measure::Seconds) =>
            {
                self.pass_or_refuse(clause, alone, "only-now");
            }
            Verdict::NotNow => self.pass_or_refuse(
                clause,
                !self.clauses.iter().any(|other| other.frame.roles.has(Role::Condition)),
                "only-now",
            ),
            Verdict::Remark => self.pass_or_refuse(clause, alone, "nothing-asked"),
            Verdict::Foreign => {
                let is_guarded = self.clauses.iter().any(|other| {
                    !other.frame.roles.has(Role::Foreign)
                        && other.frame.roles.any(&[Role::Condition, Role::Hearsay, Role::Time, Role::Negation])
                });
                self.pass_or_refuse(
                    clause,
                    alone || !is_guarded,
                    if alone { "not-understood" } else { "part-not-understood" },
                );
            }
            Verdict::Fragment | Verdict::Yes | Verdict::No => {
                self.pass_or_refuse(clause, alone && clause.verdict == Verdict::Fragment, "not-understood")
            }
        }
    }

    /// A clause goes to the built-in agent only if it means the same without its neighbours.
    fn pass_or_refuse(&mut self, clause: &Clause, may_pass: bool, key: &str) {
        if may_pass {
            self.pass(clause, key, &clause.text)
        } else {
            self.refuse(self.voice.say(key, &[("text", clause.text.as_str().into())]))
        }
    }

    fn request(&mut self, at: usize, skill: Skill) {
        let clause = &self.clauses[at];
        let intents = clause.frame.intents(skill, self.voice.pack);
        let Some(best) = intents.first() else { return self.pass(clause, "not-understood", &clause.text) };
        let mut settled = clause.clone();
        if best.intent.on.is_empty() {
            self.agenda.reading.push(format!("\"{}\": {}", clause.text, explain(best, None)));
            self.untargeted(at, best);
        } else {
            let mut touched = Vec::new();
            for index in 0..clause.frame.targets.len() {
                if let Some((mention, entities)) = self.targeted((at, index), &intents) {
                    settled.frame.targets[index] = mention;
                    touched.extend(entities);
                }
            }
            if !touched.is_empty() {
                (self.agenda.focus, self.focus_is_fresh) = (touched, true);
            }
        }
        self.agenda.settled.push(settled);
    }

    /// Notes a question for each slot that is missing, and a doubt if there is one. Returns whether none is missing.
    fn is_ready(&mut self, at: (usize, usize), bound: &Bound) -> bool {
        let pack = self.voice.pack;
        for slot in bound.missing() {
            let text = pack
                .find(&format!("ask-{}-{slot}", bound.intent.name), &[])
                .unwrap_or_else(|| pack.say(&format!("ask-{slot}"), &[]));
            self.agenda.gaps.push(Gap { question: Question::Slot(slot.into()), text, at });
        }
        let is_doubtful = self.clauses[at.0].doubtful || !bound.left_over.is_empty() || bound.intent.confirm;
        if is_doubtful && !bound.intent.does.only_answers() {
            self.agenda.doubts.push(String::new());
        }
        bound.is_complete()
    }

    /// A clause with stray words is not worth a string of questions.
    fn is_too_vague(&self, at: usize, bound: &Bound) -> bool {
        !bound.left_over.is_empty() || self.clauses[at].doubtful
    }

    fn untargeted(&mut self, at: usize, bound: &Bound) {
        let clause = &self.clauses[at];
        let is_unsure = !bound.left_over.is_empty() || (clause.doubtful && !bound.is_complete());
        if is_unsure && (bound.amounts.is_empty() || !bound.is_complete()) {
            return self.pass(clause, "not-understood", &clause.text);
        }
        if !self.is_ready((at, 0), bound) {
            return;
        }
        match bound.intent.does {
            Skill::Say => self.tell(self.voice.say(&bound.intent.name, &[])),
            Skill::Rooms => {
                let used =
                    |room: &&RoomId| self.finder.names.entities.iter().any(|known| known.room.as_ref() == Some(room));
                let rooms: Vec<_> = self
                    .voice
                    .home
                    .layout
                    .rooms
                    .iter()
                    .filter(|(id, _)| used(id))
                    .map(|(_, room)| room.name.as_str())
                    .take(30)
                    .collect();
                self.tell(self.voice.say(
                    "rooms",
                    &[("count", rooms.len().into()), ("rooms", self.voice.pack.list("list-and", &rooms).into())],
                ));
            }
            Skill::Undo => self.agenda.parts.push(Part::Undo),
            Skill::Action => self.action(bound, Vec::new()),
            _ => match demand_words::request(bound) {
                Some(Ok(request)) => self.agenda.parts.push(Part::Demand(request)),
                Some(Err(refusal)) => self.refuse(self.voice.refusal(&refusal)),
                None => self.refuse(self.voice.say("by-how-much", &[])),
            },
        }
    }

    fn action(&mut self, bound: &Bound, entities: Vec<EntityId>) {
        let value_of = |slot: &str| {
            bound
                .amount(slot)
                .map(|amount| Value::Number(amount.value))
                .or_else(|| bound.word(slot).map(|value| Value::Text(value.into())))
        };
        let spoken = bound.words.iter().map(|(slot, _, text)| (slot.to_string(), text.clone()));
        let values = spoken
            .chain(bound.amounts.iter().map(|(slot, amount)| ((*slot).into(), self.voice.pack.number(amount.value))))
            .collect();
        let command = Command::Call {
            action: bound.intent.action.clone().unwrap_or_default(),
            entities,
            data: bound.intent.data(value_of),
        };
        self.agenda.parts.push(Part::Do(vec![Deed { command, key: bound.intent.name.clone(), values }]));
    }

    /// The place of the nearest mention before this one, or else of a later one that ends its phrase with it.
    fn borrowed(&self, at: (usize, usize)) -> Vec<RoomId> {
        let requests =
            self.clauses.iter().enumerate().filter(|(_, clause)| matches!(clause.verdict, Verdict::Request(_)));
        let all: Vec<_> = requests
            .flat_map(|(c, clause)| clause.frame.targets.iter().enumerate().map(move |(m, mention)| ((c, m), mention)))
            .collect();
        let place = |mention: &Mention| {
            let Mention { rooms, floor, .. } = mention.loosened();
            Some(rooms).filter(|rooms| !rooms.is_empty()).or(floor)
        };
        let earlier = all.iter().rev().filter(|(other, _)| *other < at).find_map(|(_, mention)| place(mention));
        let later = || {
            all.iter()
                .filter(|(other, mention)| *other > at && mention.placed_after)
                .find_map(|(_, mention)| place(mention))
        };
        earlier.or_else(later).unwrap_or_default()
    }

    /// The sort of device that was last spoken of, for "turn the hall light on and the kitchen off".
    fn with_last_sort(&self, at: usize, mention: &Mention, bound: &Bound) -> Option<Mention> {
        let has_verb = self.clauses[at].frame.roles.any(&[Role::Verb, Role::What]);
        let leans = mention.has(Role::Pronoun)
            || (self.focus_is_fresh && (!has_verb || bound.intent.guesses || bound.intent.assume.is_none()));
        let known = self
            .finder
            .known(self.agenda.focus.first()?)
            .filter(|_| leans && mention.has_place() && !mention.has_device())?;
        let earlier = self
            .agenda
            .settled
            .last()
            .and_then(|last| last.frame.targets.last())
            .map(Mention::sort)
            .filter(Mention::has_device);
        let own = || {
            known
                .things
                .iter()
                .find(|&&thing| !self.voice.pack.domains.things[thing].aspect)
                .map(|&thing| vec![(thing, String::new())])
        };
        Some(Mention { things: earlier.map(|sort| sort.things).or_else(own)?, ..mention.clone() })
    }

    /// The first intent that finds something to act on or to ask about, else the likeliest with its excuse.
    fn find<'b>(&self, at: (usize, usize), intents: &'b [Bound<'b>]) -> (&'b Bound<'b>, Mention, Found, Surroundings) {
        let frame = &self.clauses[at.0].frame;
        let mention = &frame.targets[at.1];
        let lists = frame.roles.any(&[Role::Which, Role::HowMany, Role::Any])
            || (frame.roles.has(Role::What) && frame.said.iter().any(|said| !said.soft));
        let excepts_place =
            self.exceptions(at.0).any(|(other, _)| other.loosened().has_place() || self.listener.here.is_none());
        let asks_all = frame.roles.has(Role::Whether)
            && self.listener.here.is_none()
            && !mention.single
            && intents[0].words.iter().any(|(slot, ..)| &**slot != "feel");
        let around = Surroundings {
            here: self.listener.here.clone(),
            borrowed: self.borrowed(at),
            focus: if lists && !mention.has(Role::Pronoun) { Vec::new() } else { self.agenda.focus.clone() },
            focus_is_fresh: self.focus_is_fresh,
            whole_home: (intents[0].intent.does == Skill::Report && (lists || asks_all))
                || (excepts_place && !frame.except.is_empty()),
        };
        let is_good = |found: &Found| matches!(found, Found::These(..) | Found::Where | Found::Which(_));
        let leaning = intents.iter().filter_map(|bound| Some((bound, self.with_last_sort(at.0, mention, bound)?)));
        // With a pronoun, an intent that fits what "it" is comes before one that assumes something else.
        let fits_focus = |bound: &&Bound| {
            !mention.has_device()
                && around
                    .focus
                    .iter()
                    .filter_map(|id| self.voice.home.get(id))
                    .any(|entity| crate::language::Selector::picks(&bound.intent.on, entity))
        };
        let own = intents
            .iter()
            .filter(fits_focus)
            .filter(|_| !mention.has_place())
            .chain(intents)
            .map(|bound| (bound, mention.clone()));
        let mut tries = leaning.chain(own).map(|(bound, mention)| {
            let found = self.finder.find(&mention, bound, &around);
            (bound, mention, found)
        });
        let (bound, mention, found) = tries
            .find(|(_, _, found)| is_good(found))
            .unwrap_or_else(|| (&intents[0], mention.clone(), self.finder.find(mention, &intents[0], &around)));
        (bound, mention, found, around)
    }

    /// What the clause leaves out, and whether it said so itself or another clause asked to leave it alone.
    fn exceptions(&self, at: usize) -> impl Iterator<Item = (&'a Mention, bool)> + use<'a> {
        let kept = self
            .clauses
            .iter()
            .filter(|other| other.verdict == Verdict::Negated)
            .flat_map(|other| &other.frame.targets);
        self.clauses[at].frame.except.iter().map(|mention| (mention, true)).chain(kept.map(|mention| (mention, false)))
    }

    /// Returns the mention as resolved, and the entities that it was about.
    fn targeted(&mut self, at: (usize, usize), intents: &[Bound]) -> Option<(Mention, Vec<EntityId>)> {
        let clause = &self.clauses[at.0];
        let (bound, mention, found, around) = self.find(at, intents);
        self.agenda.reading.push(format!("\"{}\": {}", clause.text, explain(bound, Some(&found))));
        let is_vital = mention.loosened().things.iter().any(|(thing, _)| self.voice.pack.domains.things[*thing].vital);
        let (mut entities, certainty) = match found {
            Found::These(entities, certainty) if bound.is_complete() || !self.is_too_vague(at.0, bound) => {
                (entities, certainty)
            }
            Found::Unknown | Found::NoneThere | Found::Unfit(_) => {
                self.excuse(clause, &mention, &found);
                return None;
            }
            _ if self.is_too_vague(at.0, bound) => {
                self.pass(clause, "not-understood", &clause.text);
                return None;
            }
            _ => {
                let text = match &found {
                    Found::Which(choices) => self.voice.say(
                        if is_vital { "ask-whose" } else { "ask-which" },
                        &[("choices", self.voice.roll("list-or", choices, 5).into())],
                    ),
                    Found::What => self.voice.say("ask-device", &[]),
                    _ => self.voice.say("ask-room", &[]),
                };
                self.agenda.gaps.push(Gap { question: Question::Target(found), text, at });
                self.is_ready(at, bound);
                return None;
            }
        };
        for (exception, is_own) in self.exceptions(at.0) {
            match self.finder.excepted(exception, bound, &around) {
                Some(left_out) if is_own || mention.named.is_empty() => entities.retain(|id| !left_out.contains(id)),
                None if is_own => {
                    self.refuse(self.voice.say("unknown-exception", &[("text", exception.text.as_str().into())]));
                    return None;
                }
                None if mention.named.is_empty() && !exception.text.is_empty() => {
                    self.agenda.doubts.push(self.voice.say("unknown", &[("text", exception.text.as_str().into())]))
                }
                _ => {}
            }
        }
        if entities.is_empty() {
            self.refuse(self.voice.say("nothing-left", &[]));
        } else if self.is_ready(at, bound) {
            match bound.intent.does {
                Skill::Report => entities = self.report(&clause.frame, &mention, bound, &entities),
                Skill::Action => {
                    self.weigh(&mention, certainty, entities.iter().any(|id| self.is_guarded(id)));
                    self.action(bound, entities.clone());
                }
                _ => self.set(&mention, bound, &entities, certainty),
            }
        }
        let has_sort = mention.sort().has_device() || (mention.has_place() && mention.named.is_empty());
        let resolved = if has_sort { mention } else { self.as_named(&entities) };
        Some((resolved, entities))
    }

    /// A mention of exactly these entities, which a follow-up can move to another room.
    fn as_named(&self, entities: &[EntityId]) -> Mention {
        let things = &self.voice.pack.domains.things;
        let known = entities.first().and_then(|id| self.finder.known(id));
        let thing = known.filter(|known| known.kind != Kind::Switch).and_then(|known| {
            known.things.iter().find(|&&thing| !things[thing].aspect && things[thing].name == things[thing].like)
        });
        let sort = Mention {
            things: thing.map(|&thing| (thing, String::new())).into_iter().collect(),
            rooms: known.and_then(|known| known.room.clone()).into_iter().collect(),
            ..Mention::default()
        };
        Mention {
            named: entities.into(),
            spelt_out: Some(Box::new(sort)),
            roles: Role::All.into(),
            guessed: true,
            ..Mention::default()
        }
    }

    fn excuse(&mut self, clause: &Clause, mention: &Mention, found: &Found) {
        let text = if mention.text.is_empty() { &clause.text } else { &mention.text };
        match found {
            Found::Unfit(id) if self.voice.home.get(id).is_some_and(|entity| entity.kind != Kind::Other) => {
                self.refuse(self.voice.about("cannot", std::slice::from_ref(id)))
            }
            _ => {
                let key = if *found == Found::NoneThere { "none-there" } else { "unknown" };
                if clause.frame.targets.len() == 1 {
                    self.pass(clause, key, text)
                } else {
                    self.refuse(self.voice.say(key, &[("text", text.as_str().into())]))
                }
            }
        }
    }

    fn report(&mut self, frame: &Frame, mention: &Mention, bound: &Bound, entities: &[EntityId]) -> Vec<EntityId> {
        let things = &self.voice.pack.domains.things;
        let is_vital = entities
            .iter()
            .filter_map(|id| self.finder.known(id))
            .flat_map(|known| &known.things)
            .any(|&thing| things[thing].vital);
        let mut names: Vec<_> =
            mention.loosened().things.iter().map(|(thing, _)| things[*thing].name.as_str()).collect();
        names.extend(bound.intent.assume.as_deref().filter(|_| !mention.has_device()));
        let answer = StateQuestion { voice: self.voice, frame, bound, things: names, is_vital, now: self.listener.now }
            .answer(entities);
        self.agenda.private |= is_vital;
        self.tell(answer.text);
        answer.about
    }

    fn is_guarded(&self, id: &EntityId) -> bool {
        self.finder.names.guarded.contains(id)
    }

    /// Notes a doubt if the targets are not certain enough for what is about to be done to them.
    fn weigh(&mut self, mention: &Mention, certainty: Certainty, lets_in: bool) {
        if certainty == Certainty::Guess || (lets_in && certainty != Certainty::Named) {
            let why =
                (!mention.odd.is_empty()).then(|| self.voice.say("unknown", &[("text", mention.text.as_str().into())]));
            self.agenda.doubts.push(why.unwrap_or_default());
        }
    }

    fn set(&mut self, mention: &Mention, bound: &Bound, entities: &[EntityId], mut certainty: Certainty) {
        let (home, things) = (self.voice.home, &self.voice.pack.domains.things);
        let implied_mode = mention.loosened().things.iter().find_map(|(thing, _)| things[*thing].mode.as_deref());
        let state_of = |id: &EntityId| {
            self.expected
                .get(id)
                .cloned()
                .unwrap_or_else(|| home.get(id).map(|entity| entity.state.setting.clone()).unwrap_or_default())
        };
        // "Brighter" in a room with some lamps on is about those.
        let is_relative = bound.amounts.iter().all(|(_, amount)| !amount.lead.has(Role::To))
            && ["glow", "direction"].iter().any(|slot| bound.word(slot).is_some());
        let some_on = is_relative && entities.iter().any(|id| state_of(id).on == Some(true));
        let (mut deeds, mut objections): (Vec<Deed>, Vec<(Objection, Vec<EntityId>)>) = Default::default();
        let mut lets_in = false;
        for entity in entities.iter().filter_map(|id| home.get(id)) {
            let state = state_of(&entity.id);
            if some_on && state.is_off() {
                continue;
            }
            let effect = Wanted { bound, entity, state: &state, implied_mode, scale: home.layout.scale }.effect();
            match effect
                .or_else(|objection| if entity.state.available { Err(objection) } else { Ok(Setting::power(true)) })
            {
                Ok(setting) => {
                    let opens = setting.locked == Some(false)
                        || setting.open == Some(true)
                        || setting.on == Some(true)
                        || setting.position > state.position;
                    lets_in |= opens && self.is_guarded(&entity.id);
                    let colour = [bound.spoken("colour"), bound.spoken("warmth")].concat();
                    deeds.push(self.voice.deed(entity, &state, setting, &colour));
                }
                Err(objection) => match objections.iter_mut().find(|(other, _)| *other == objection) {
                    Some((_, same)) => same.push(entity.id.clone()),
                    None => objections.push((objection, vec![entity.id.clone()])),
                },
            }
        }
        if lets_in && !mention.odd.is_empty() {
            return self.refuse(self.voice.say("unknown", &[("text", mention.text.as_str().into())]));
        }
        // "Set the kitchen to 40" could be degrees or percent.
        let is_bare = bound.words.is_empty() && bound.amounts.iter().all(|(_, amount)| amount.measure == Measure::Bare);
        let is_room_temperature = bound
            .amount("degrees")
            .is_some_and(|amount| ROOM_TEMPERATURES.contains(&home.layout.scale.read(amount.value).0));
        if is_bare
            && !is_room_temperature
            && !mention.has_device()
            && !mention.has(Role::Pronoun)
            && (mention.has_place() || self.agenda.focus.is_empty())
        {
            certainty = Certainty::Guess;
        }
        if !deeds.is_empty() {
            self.weigh(mention, certainty, lets_in);
            objections.retain(|(objection, _)| !matches!(objection, Objection::IsOff | Objection::AtEnd));
            for deed in &deeds {
                if let Command::Set { entity, setting } = &deed.command {
                    let before = self
                        .expected
                        .get(entity)
                        .or(home.get(entity).map(|entity| &entity.state.setting))
                        .cloned()
                        .unwrap_or_default();
                    self.expected.insert(entity.clone(), setting.or(&before));
                }
            }
            self.agenda.parts.push(Part::Do(deeds));
        }
        for (objection, entities) in objections {
            self.refuse(self.voice.objection(&entities, &objection));
        }
    }
}
