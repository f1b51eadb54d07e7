//! The dialogue about a wish, which the AmI HMAS paper calls the assistant. It proposes a plan, then handles yes, no, a
//! change, "why?" and "forget that".

use std::time::Duration;

use super::finder::{Finder, Surroundings};
use super::{Part, Response, TurnContext};
use crate::base::home::{EntityId, Kind, RoomId};
use crate::base::language::{Act, Amount, FEELING_SLOT, Joint, Measure, Mood, PREFERENCE, Role, Skill, Target};
use crate::base::units::{Time, minutes};
use crate::base::wish::Intent;
use crate::decisions::energy::Request;
use crate::decisions::wishes::{
    Advice, Change, Consultation, Origin, Outcome, Payload, Plan, Preferences, Room, Signifier,
};

/// A proposal expires after this long. Silence never counts as consent.
const PATIENCE: Duration = minutes(5);

#[derive(Clone, Debug)]
struct Proposal {
    intents: Vec<Intent>,
    plan: Plan,
    /// The answer to "why?", worded from the room's state at the time of planning.
    why: String,
    at: Time,
    is_open: bool,
}

/// A conversation's latest plan for a wish.
#[derive(Clone, Debug, Default)]
pub struct Wishing {
    last: Option<Proposal>,
    /// The plan that was the latest when this turn began, kept in case the turn undoes it.
    ended: Option<Proposal>,
}

fn feelings(act: &Act) -> impl Iterator<Item = &str> {
    act.said
        .iter()
        .flat_map(|said| &said.senses)
        .filter(|sense| &*sense.slot == FEELING_SLOT)
        .map(|sense| &*sense.value)
}

fn celsius(amount: &Amount, context: &TurnContext) -> f64 {
    let scale = if let Measure::Degrees(Some(scale)) = amount.measure { scale } else { context.home.layout.scale };
    scale.read(amount.value).0
}

/// The one room that a clause names.
fn named_room(act: &Act) -> Option<RoomId> {
    act.targets.iter().flat_map(|target| target.loosened().rooms).next()
}

fn prefer(act: &Act, context: &TurnContext) -> Response {
    let is_here = act.targets.iter().any(|target| target.has(Role::Here));
    let room = named_room(act).or(context.here.clone().filter(|_| is_here));
    let (has_degrees, mut new) = (act.has_degrees(), Preferences::default());
    let mut degrees = Vec::new();
    for amount in &act.amounts {
        let is_mild = (15.0..=28.0).contains(&celsius(amount, context));
        match amount.measure {
            Measure::Degrees(_) => degrees.push(celsius(amount, context)),
            Measure::Bare if has_degrees || is_mild => degrees.push(celsius(amount, context)),
            Measure::Bare | Measure::Percent => new.brightness = Some(amount.value),
            _ => new.brightness = Some(f64::MAX),
        }
    }
    (new.coolest, new.warmest) = match degrees[..] {
        [] => (None, None),
        [one] => (Some(one - 1.0), Some(one + 1.0)),
        [first, .., last] => (Some(first.min(last)), Some(first.max(last))),
    };
    let mut response = Response::saying(context.voice().preference(&new, room.as_ref()), new.is_sane());
    let all = new.or(context.wish_memory.own_preferences(room.as_ref()));
    response.parts.extend(new.is_sane().then_some(Part::Remember(Change::Prefer(room, all))));
    response
}

impl Proposal {
    fn signifiers(&self, context: &TurnContext) -> Vec<u64> {
        let is_own = |signifier: &&Signifier| {
            self.plan.steps.iter().any(|step| {
                step.intent == signifier.intent
                    && step.entity == signifier.entity
                    && Payload::of(&step.setting) == signifier.payload
            })
        };
        self.intents
            .iter()
            .flat_map(|intent| context.wish_memory.signifiers.of(&self.plan.room, intent))
            .filter(is_own)
            .map(|own| own.id)
            .collect()
    }
}

impl Wishing {
    /// Forgets a newly learned plan if the resident undoes it straight away.
    pub fn forget_if_undone(&mut self, context: &TurnContext) -> Option<Part> {
        let last = self.ended.take().filter(|last| !last.is_open)?;
        let is_new = !last.plan.steps.iter().any(|step| matches!(step.origin, Origin::Memory(_)));
        is_new.then(|| Part::Remember(Change::Forget(last.signifiers(context))))
    }

    fn propose(&mut self, intents: Vec<Intent>, plan: Plan, room: &Room, context: &TurnContext) -> Response {
        let voice = context.voice();
        let steps =
            plan.steps.iter().map(|step| format!("{} in {}: {} ({})", step.intent, room.id, step.entity, step.reason));
        let response =
            Response { asks: true, reading: steps.collect(), ..Response::saying(voice.proposal(&plan), true) };
        self.last = Some(Proposal {
            intents,
            why: voice.explanation(&plan.steps, room),
            plan,
            at: context.at.now,
            is_open: true,
        });
        response
    }

    fn plan(&mut self, intents: Vec<Intent>, room: &Room, context: &TurnContext) -> Response {
        let held: Vec<_> = intents
            .iter()
            .filter_map(Intent::shift)
            .flat_map(|wanted| context.controller.held_against(&room.id, wanted, &context.at))
            .collect();
        if !held.is_empty() {
            return Response { parts: vec![Part::Demand(Request::GiveBack(held))], ..Response::default() };
        }
        match context.wish_memory.plan(room, &intents) {
            Outcome::Plan(plan) => self.propose(intents, plan, room, context),
            Outcome::AlreadySo => Response::saying(context.voice().already_so(room), true),
            Outcome::Impossible => {
                let mut response = Response::saying(context.voice().impossible(room), false);
                let consultation = intents
                    .into_iter()
                    .next()
                    .filter(|_| context.has_model)
                    .and_then(|intent| Consultation::new(room, intent, context.wish_memory));
                response.parts.extend(consultation.map(|consultation| Part::Consult(Box::new(consultation))));
                response
            }
        }
    }

    /// Responds to a wish. `None` if the room must be asked for. `there` is the room that was last spoken of.
    pub fn hear(&mut self, act: &Act, there: Option<RoomId>, context: &TurnContext) -> Option<Response> {
        let voice = context.voice();
        if let Some(stranger) = act.targets.iter().flat_map(|target| &target.strangers).next() {
            return Some(Response::saying(voice.say("unknown", &[("text", stranger.as_str().into())]), false));
        }
        if feelings(act).any(|feeling| feeling == PREFERENCE) {
            return Some(prefer(act, context));
        }
        let mut intents: Vec<_> =
            feelings(act).filter_map(|name| voice.pack.domains.wishes.get(name)).flatten().cloned().collect();
        intents.sort();
        intents.dedup();
        let is_floor = act.targets.iter().any(|target| target.floor.is_some());
        let around = if act.roles.has(Role::There) { there } else { context.here.clone().filter(|_| !is_floor) };
        Some(self.plan(intents, &context.room(&named_room(act).or(around)?), context))
    }

    /// Treats a sentence that was not understood as a wish, and returns its room and intent. `None` for questions,
    /// negations, conditions, health readings and the like, which must not reach the language model.
    fn unknown(act: &Act, context: &TurnContext) -> Option<(RoomId, Intent)> {
        let pack = &context.language.pack;
        let is_vital = act
            .targets
            .iter()
            .any(|target| target.loosened().things.iter().any(|(thing, _)| pack.domains.things[*thing].vital));
        let is_open = matches!(act.mood, Mood::Unknown | Mood::Remark)
            && !act.roles.any(&[Role::Guard, Role::Negation])
            && act.when.is_now()
            && !is_vital
            && act.amounts.is_empty();
        let room = named_room(act).or(context.here.clone()).filter(|_| is_open)?;
        let mut words = pack.vocabulary.spelling.texts(&act.text);
        words.retain(|word| word.chars().any(char::is_alphanumeric));
        Some((room, Intent::said(&words)?))
    }

    /// Proposes the plan that was learned earlier for this exact sentence, if there is one.
    pub fn recall(&mut self, act: &Act, context: &TurnContext) -> Option<Response> {
        let (id, intent) = Self::unknown(act, context)
            .filter(|(id, intent)| !context.wish_memory.signifiers.of(id, intent).is_empty())?;
        let (room, intents) = (context.room(&id), vec![intent]);
        Some(match context.wish_memory.plan(&room, &intents) {
            Outcome::Plan(plan) => self.propose(intents, plan, &room, context),
            _ => Response::saying(context.voice().already_so(&room), true),
        })
    }

    pub fn consultation(act: &Act, context: &TurnContext) -> Option<Part> {
        let (id, intent) = context.has_model.then(|| Self::unknown(act, context))??;
        Consultation::new(&context.room(&id), intent, context.wish_memory)
            .map(|consultation| Part::Consult(Box::new(consultation)))
    }

    /// Proposes the language model's plan. `None` if the advice fails its checks.
    pub fn advised(&mut self, consultation: &Consultation, advice: &Advice, context: &TurnContext) -> Option<Response> {
        let room = context.room(&consultation.room);
        Some(self.propose(vec![consultation.intent.clone()], consultation.plan(advice, &room)?, &room, context))
    }

    /// Handles a reply to the last plan. `None` if the sentence is about something else, which ends the proposal.
    pub fn answer(&mut self, acts: &[Act], context: &TurnContext) -> Option<Response> {
        self.ended = self.last.take().filter(|last| context.at.now.since(last.at) <= PATIENCE);
        let mut last = self.ended.clone()?;
        let (voice, room, first) = (context.voice(), context.room(&last.plan.room), acts.first()?);
        let more: Vec<_> = acts.iter().filter(|act| !matches!(act.mood, Mood::Yes | Mood::Thanks)).collect();
        let remembered = last.signifiers(context);
        match first.mood {
            Mood::Question | Mood::Thanks
                if acts.len() == 1
                    && (first.mood == Mood::Thanks || (first.has(Role::Why) && first.names_nothing())) =>
            {
                let question = if last.is_open { voice.proposal(&last.plan) } else { String::new() };
                let text = if first.has(Role::Why) { last.why.clone() } else { voice.say("welcome", &[]) };
                let response = Response {
                    asks: last.is_open,
                    ..Response::saying(format!("{text} {question}").trim_end().into(), true)
                };
                self.last = Some(last);
                return Some(response);
            }
            Mood::Cancel if first.roles.has(Role::Forget) && !remembered.is_empty() => {
                let mut response = Response::saying(voice.say("forgot-plan", &[]), true);
                response.parts.push(Part::Remember(Change::Forget(remembered)));
                return Some(response);
            }
            mood if !last.is_open || mood == Mood::Wish => return None,
            _ if acts.iter().any(|act| matches!(act.mood, Mood::Cancel | Mood::No | Mood::Negation))
                && acts.iter().all(|act| act.request().is_none() && act.mood != Mood::Fragment) =>
            {
                let mut response = Response::saying(voice.say("left-as-is", &[]), true);
                response.parts.push(Part::Remember(Change::Declined(last.plan)));
                return Some(response);
            }
            _ => {}
        }
        let agrees = first.mood == Mood::Yes;
        let is_in_plan = |slot: &str, value: &str| match slot {
            "power" => last.plan.steps.iter().any(|step| step.setting.is_off() == (value == "off")),
            _ => ["direction", "glow", "warmth", "opening", "mode", "step"].contains(&slot),
        };
        let echoes = |act: &Act| {
            act.request() == Some(Skill::Set)
                && act.has_values()
                && act.amounts.is_empty()
                && act.joint != Joint::But
                && act.said.iter().all(|said| said.senses.iter().any(|sense| is_in_plan(&sense.slot, &sense.value)))
                && is_about(&last.plan, act, &room, context)
        };
        let is_plain_yes = agrees && more.iter().all(|act| echoes(act));
        if !is_plain_yes {
            let [change] = more[..] else { return None };
            if let Some(other) = named_room(change).filter(|other| *other != room.id && change.mood == Mood::Fragment) {
                return Some(self.plan(last.intents, &context.room(&other), context));
            }
            last.plan = match amended(&last, change, &room, context)? {
                Ok(plan) => plan,
                Err(why) => {
                    let response = Response {
                        asks: true,
                        ..Response::saying(format!("{why} {}", voice.proposal(&last.plan)), true)
                    };
                    self.last = Some(last);
                    return Some(response);
                }
            };
            if !agrees || change.amounts.is_empty() {
                return Some(self.propose(last.intents, last.plan, &room, context));
            }
        }
        if !last.plan.still_fits(&room) {
            let mut response = self.plan(last.intents, &room, context);
            response.parts.insert(0, Part::Say { text: voice.say("propose-anew", &[]), worked: true });
            return Some(response);
        }
        let parts = vec![Part::Do(voice.instructions_of(&last.plan)), Part::Remember(Change::Learn(last.plan.clone()))];
        self.last = Some(Proposal { is_open: false, at: context.at.now, ..last });
        Some(Response { parts, ..Response::default() })
    }
}

/// The room's devices that a target names.
fn devices(target: &Target, room: &Room, context: &TurnContext) -> Vec<EntityId> {
    let pack = &context.language.pack;
    let (finder, blank) = (Finder { home: context.home, names: context.names, pack }, Act::default());
    let target = Target {
        rooms: if target.rooms.is_empty() { vec![room.id.clone()] } else { target.rooms.clone() },
        ..target.clone()
    };
    let any = (0..pack.domains.intents.len())
        .filter_map(|index| blank.bind(index, pack))
        .find(|bound| bound.intent.on.is_empty());
    let found = any.and_then(|bound| finder.excepted(&target, &bound, &Surroundings::default())).unwrap_or_default();
    found.into_iter().filter(|id| room.device(id).is_some()).collect()
}

/// Whether a clause names nothing but the plan's own devices.
fn is_about(plan: &Plan, act: &Act, room: &Room, context: &TurnContext) -> bool {
    act.targets.iter().all(|target| {
        let is_planned = |id: &EntityId| plan.steps.iter().any(|step| step.entity == *id);
        (!target.has_device() && !target.has_place()) || devices(target, room, context).iter().any(is_planned)
    })
}

/// The plan with other devices or another amount, or why that can't be. `None` if the clause is no such change.
fn amended(last: &Proposal, act: &Act, room: &Room, context: &TurnContext) -> Option<Result<Plan, String>> {
    let (voice, mut steps) = (context.voice(), last.plan.steps.clone());
    let is_guarded = !matches!(act.mood, Mood::Command | Mood::Fragment) || !act.when.is_now();
    let named: Vec<_> = act
        .targets
        .iter()
        .filter(|target| target.has_device())
        .flat_map(|target| devices(target, room, context))
        .collect();
    let swaps = !named.is_empty()
        && (act.roles.has(Role::Same) || !act.except.is_empty() || !act.has_values() || act.mood == Mood::Fragment);
    if is_guarded || !(swaps || (!act.amounts.is_empty() && is_about(&last.plan, act, room, context))) {
        return None;
    }
    if swaps {
        let mut narrow = room.clone();
        narrow.devices.retain(|(_, entity)| named.contains(&entity.id));
        steps = last.intents.iter().flat_map(|intent| narrow.solve(intent)).collect();
    }
    for amount in &act.amounts {
        let has_levels = steps.iter().any(|step| step.setting.temperature.is_none());
        let is_degrees =
            matches!(amount.measure, Measure::Degrees(_)) || (amount.measure == Measure::Bare && !has_levels);
        let mut took = false;
        for step in steps.iter_mut().filter(|step| is_degrees == (Kind::of(step.entity.domain()) == Kind::Climate)) {
            let payload = match is_degrees {
                true => Payload { temperature: Some(celsius(amount, context)), ..Payload::of(&step.setting) },
                false => Payload { level: Some(amount.value), ..Payload::default() },
            };
            if let Ok(setting) = payload.setting(room.device(&step.entity)?.1) {
                (step.setting, took) =
                    (setting, amount.slots().iter().any(|slot| ["percent", "degrees"].contains(slot)));
            }
        }
        if !took {
            return Some(Err(
                voice.about("cannot", &last.plan.steps.iter().map(|step| step.entity.clone()).collect::<Vec<_>>())
            ));
        }
    }
    steps.iter_mut().for_each(|step| (step.reason, step.origin) = ("chosen", Origin::Solver));
    Some(if steps.is_empty() {
        Err(voice.about("cannot", &named))
    } else {
        Ok(Plan { room: room.id.clone(), steps, amended: true })
    })
}
