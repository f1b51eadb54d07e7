//! Requests that are not for now, or not for good: their times and conditions, and what is planned already.

use std::time::Duration;

use super::AgendaBuilder;
use crate::base::command::Command;
use crate::base::home::{Entity, EntityId, Kind, Reading, Setting};
use crate::base::language::{Act, Bound, Measure, Point, Role, Said, Sense, Skill, Target};
use crate::base::units::Time;
use crate::decisions::dialogue::clock::{Clock, Fault};
use crate::decisions::dialogue::finder::{Certainty, Found, Surroundings};
use crate::decisions::dialogue::{Deferred, Instruction, Part};
use crate::decisions::energy::{Request, VOICE_TAG, Which};
use crate::decisions::later::{Condition, Due, End, FURTHEST, LONGEST_WAIT, Pending, Step, Test};

/// A machine is done once it draws no more than this many watts, or has no more than this many minutes left.
const IDLE_WATTS: f64 = 3.0;
const NOTHING_LEFT: f64 = 0.0;

/// A request's start and end. It is for now, and for good, if it has neither.
#[derive(Clone, Default)]
pub(super) struct Timing {
    pub start: Option<Due>,
    pub end: Option<End>,
}

/// The state that a question or a condition names, as this entity would show it. Empty if it names none.
pub(super) fn state_named(bound: &Bound, entity: &Entity) -> Setting {
    let is = |slot, value| bound.word(slot).map(|own| own == value);
    let (open, on) = (is("opening", "open"), is("power", "on").or(bound.word("vacancy").map(|_| false)));
    match entity.kind {
        Kind::Lock => Setting { locked: is("bolt", "lock").or(open.map(|open| !open)), ..Setting::default() },
        Kind::Cover | Kind::Valve => Setting { open: open.or(is("direction", "up")).or(on), ..Setting::default() },
        _ if bound.word("playback").is_some() => Setting { playing: is("playback", "play"), ..Setting::default() },
        _ => Setting { on: on.or(open), ..Setting::default() },
    }
}

impl AgendaBuilder<'_> {
    pub(super) fn clock(&self) -> Clock<'_> {
        Clock { home: self.context.home, now: self.context.at.now }
    }

    /// The test that a condition puts to one entity, and the words for it.
    fn test(&self, bound: &Bound, entity: &Entity) -> Option<(Test, String)> {
        if let Some((_, amount)) = bound.amounts.first() {
            let scale =
                if let Measure::Degrees(Some(scale)) = amount.measure { scale } else { self.voice.home.layout.scale };
            let (figure, value) = match entity.state.reading.as_ref()? {
                Reading::Temperature(_) => (scale.read(amount.value).0, self.voice.degrees(scale.read(amount.value))),
                Reading::Power(_) => (amount.value, self.voice.amount("watts", amount.value)),
                Reading::Number(_) => (amount.value, self.voice.with_unit(amount.value, entity)),
                Reading::Text(_) => return None,
            };
            // "When it reaches 80" is from wherever it is now.
            let way = ["comparison", "direction", "warmth"].iter().find_map(|slot| bound.word(slot));
            let rises = way.map_or(entity.figure()? <= figure, |way| way == "up");
            let words = self.voice.say(if rises { "later-above" } else { "later-below" }, &[("value", value.into())]);
            return Some((if rises { Test::Above(figure) } else { Test::Below(figure) }, words));
        }
        let is_plain = entity.kind == Kind::BinarySensor && bound.words.is_empty();
        let setting = if is_plain { Setting::power(true) } else { state_named(bound, entity) };
        let words = self.voice.word_of(self.voice.state_key(entity, &setting)?, &self.voice.name(&entity.id, &[]));
        match entity.kind {
            Kind::Sensor if setting.is_off() && entity.measures_power() => Some((Test::Below(IDLE_WATTS), words)),
            Kind::Sensor if setting.is_off() && entity.has_class("duration") => {
                Some((Test::Below(NOTHING_LEFT), words))
            }
            Kind::Sensor | Kind::Other => None,
            _ => Some((Test::Is(setting), words)),
        }
    }

    /// `None` unless the clause is surely about the state of some exposed devices.
    fn condition(&self, act: &Act, own: &Target) -> Option<Condition> {
        let around = Surroundings { here: self.context.here.clone(), ..Surroundings::default() };
        let [target] = &act.targets[..] else { return None };
        // "Lock the door once it is shut."
        let target = if act.names_nothing() { own } else { target };
        act.intents(self.voice.pack).iter().find_map(|bound| {
            let Found::These(ids, certainty) = self.finder.find(target, bound, &around) else { return None };
            let entities = ids
                .iter()
                .filter_map(|id| self.voice.home.get(id))
                .filter(|_| certainty != Certainty::Guess || !target.has_device());
            let mut tests: Vec<_> = entities.filter_map(|entity| Some((entity, self.test(bound, entity)?))).collect();
            // A machine's plug stays on when it has finished.
            let has_sensor = tests.iter().any(|(entity, _)| entity.kind == Kind::BinarySensor);
            tests.retain(|(entity, _)| !has_sensor || entity.kind == Kind::BinarySensor);
            let (ids, state): (Vec<_>, _) =
                (tests.iter().map(|own| own.0.id.clone()).collect(), tests.first()?.1.1.clone());
            let is_rest = bound.words.iter().any(|(_, value, _)| ["off", "lock", "close", "empty"].contains(&&**value));
            let needs_all = act.has(Role::All) || (is_rest && !act.has(Role::Any));
            let what = self.voice.name_list(if needs_all { "list-and" } else { "list-or" }, &ids, 3);
            let words = self.voice.say("later-is", &[("what", what.into()), ("state", state.into())]);
            Some(Condition {
                tests: ids.into_iter().zip(tests.into_iter().map(|own| own.1.0)).collect(),
                needs_all,
                words,
            })
        })
    }

    fn due(&self, point: &Point, after: Time, act: &Act) -> Result<Due, String> {
        let say = |key: Fault, text: &str| self.voice.say(key, &[("text", text.into())]);
        match point {
            Point::Time(moment) if moment.repeats() => Err(say("later-repeats", "")),
            Point::Time(moment) => {
                let time = self.clock().next(moment, after).map_err(|key| say(key, &act.text))?;
                Ok(if moment.words.is_empty() && moment.seconds().is_some() { Due::After(time) } else { Due::At(time) })
            }
            Point::State(clause) => {
                let condition =
                    self.condition(clause, &act.targets[0]).ok_or_else(|| say("later-unknown", &clause.text))?;
                match condition.since(self.context.home) {
                    Some(_) => Err(self.voice.already(&condition)),
                    None => Ok(Due::Once(condition, self.context.at.now + LONGEST_WAIT)),
                }
            }
            Point::Unknown(text) => Err(say("later-unknown", text)),
        }
    }

    /// The error is the reply. An intent that has a duration of its own keeps it.
    pub(super) fn timing(&self, act: &Act, bound: &Bound) -> Result<Timing, String> {
        let now = self.context.at.now;
        if act.when.is_now()
            || bound.intent.does.only_answers()
            || matches!(bound.intent.does, Skill::Run | Skill::Unplan)
        {
            return Ok(Timing::default());
        }
        if !self.voice.pack.has("later-will") {
            return Err(self.voice.say("only-now", &[("text", act.text.as_str().into())]));
        }
        let start = act.when.start.as_ref().map(|point| self.due(point, now, act)).transpose()?;
        let from = start.as_ref().filter(|due| due.condition().is_none()).map_or(now, Due::time);
        let end = match (act.when.lasts.filter(|_| !bound.intent.takes("duration")), &act.when.end) {
            (Some(span), _) if span <= 0.0 => return Err(self.voice.say("later-past", &[])),
            (Some(span), _) if span > FURTHEST.as_secs_f64() => return Err(self.voice.say("later-far", &[])),
            (Some(span), _) => Some(End::Lasting(Duration::from_secs_f64(span))),
            (None, end) => end.as_ref().map(|point| self.due(point, from, act)).transpose()?.map(End::Due),
        };
        Ok(Timing { start, end })
    }

    /// A device that the command would open, or that taking it back would.
    fn opened_later<'i>(&self, instruction: &'i Instruction, timing: &Timing) -> Option<&'i EntityId> {
        let (names, home) = (self.finder.names, self.voice.home);
        let opens = |id: &&EntityId| match (&instruction.command, home.get(id)) {
            (Command::Set { setting, .. }, Some(entity)) => {
                (timing.start.is_some() && names.lets_in(entity, setting))
                    || (timing.end.is_some() && names.lets_in(entity, &entity.state.setting.undoing(setting)))
            }
            _ => names.guarded.contains(id),
        };
        instruction.command.entities().iter().find(opens)
    }

    /// Gives the parts from `first` on their times.
    pub(super) fn defer(&mut self, first: usize, timing: &Timing) {
        if timing.start.is_none() && timing.end.is_none() {
            return;
        }
        let (mut instructions, mut others) = (Vec::new(), Vec::new());
        for part in self.agenda.parts.split_off(first) {
            match part {
                Part::Do(own) => instructions.extend(own),
                Part::Demand(request) => others.push(self.timed(request, timing)),
                Part::Pass { otherwise, .. } => others.push(Part::Say { text: otherwise, worked: false }),
                other => others.push(other),
            }
        }
        let has_no_way_back = |own: &Instruction| !matches!(&own.command, Command::Set { entity, .. } if Kind::of(entity.domain()) != Kind::Scene);
        let refusal = match instructions.iter().find_map(|own| self.opened_later(own, timing)) {
            Some(id) => Some(self.voice.about("later-opens", std::slice::from_ref(id))),
            None if timing.end.is_some() && instructions.iter().any(has_no_way_back) => {
                Some(self.voice.say("later-no-end", &[]))
            }
            None => None,
        };
        self.agenda.is_ours |= !instructions.is_empty();
        match refusal {
            Some(text) => self.refuse(text),
            None if instructions.is_empty() => {}
            None => self.agenda.parts.push(Part::Defer(Box::new(Deferred {
                instructions,
                start: timing.start.clone(),
                end: timing.end.clone(),
            }))),
        }
        self.agenda.parts.extend(others);
    }

    /// An event may start later, and an event or a limit may end at a time.
    fn timed(&self, mut request: Request, Timing { start, end }: &Timing) -> Part {
        let end = end.as_ref().map(|end| end.from(self.context.at.now));
        let has_condition = start.iter().chain(&end).any(|due| due.condition().is_some());
        let lasts = end.map(|end| end.time().since(start.as_ref().map_or(self.context.at.now, Due::time)));
        match &mut request {
            Request::Shift(shift) if !has_condition => match shift.clone().lasting(lasts.or(Some(shift.duration))) {
                Ok(own) => *shift = crate::decisions::energy::Shift { start: start.as_ref().map(Due::time), ..own },
                Err(_) => return Part::Say { text: self.voice.say("duration-range", &[]), worked: false },
            },
            Request::Limit(cap) if !has_condition && start.is_none() => cap.duration = lasts,
            _ => return Part::Say { text: self.voice.say("later-not-for-that", &[]), worked: false },
        }
        Part::Demand(request)
    }

    pub(super) fn list_planned(&mut self) {
        let (controller, at) = (self.context.controller, &self.context.at);
        let mut pending: Vec<_> = controller.ledger.later.pending.iter().filter(|own| self.is_exposed(own)).collect();
        pending.sort_by_key(|own| own.due.time());
        let claims = controller.planned(at).into_iter().map(|report| self.voice.report(&report, at.now));
        let all: Vec<_> = pending.into_iter().map(|own| self.voice.promise(own, at.now)).chain(claims).collect();
        self.tell(self.voice.planned(&all));
    }

    fn is_exposed(&self, pending: &Pending) -> bool {
        pending.entities().all(|id| self.finder.known(id).is_some())
    }

    /// "Don't turn it on after all" ends what is planned for a device. Returns whether there was anything.
    pub(super) fn call_off(&mut self, act: &Act) -> bool {
        let said = vec![Said {
            senses: vec![Sense { slot: "cancelling".into(), value: "cancel".into() }],
            text: String::new(),
        }];
        let cancel = Act { said, skill: Some(Skill::Unplan), targets: act.targets.clone(), ..Act::default() };
        let around = Surroundings { here: self.context.here.clone(), ..Surroundings::default() };
        let intents = cancel.intents(self.voice.pack);
        let Some(bound) = intents.iter().find(|bound| !bound.intent.on.is_empty()) else { return false };
        let found = act
            .targets
            .iter()
            .filter(|target| target.has_device())
            .map(|target| self.finder.find(target, bound, &around));
        let ids: Vec<_> =
            found.flat_map(|found| if let Found::These(ids, _) = found { ids } else { Vec::new() }).collect();
        let is_meant = |step: &Step| match &step.command {
            _ if step.left.is_some() => false,
            Command::Set { setting, .. } if act.has_values() => act.says(if setting.is_off() { "off" } else { "on" }),
            _ => !act.has_values(),
        };
        let steps = || self.context.controller.ledger.later.pending.iter().flat_map(|own| &own.steps);
        let ids: Vec<_> = ids
            .into_iter()
            .filter(|id| steps().filter(|step| step.command.entities().contains(id)).all(is_meant))
            .collect();
        self.unplan(|id| ids.contains(id), false)
    }

    /// Ends what is planned for the entities that are picked, and puts back now what was to be put back later.
    /// Returns whether there was anything.
    pub(super) fn unplan(&mut self, picks: impl Fn(&EntityId) -> bool, all: bool) -> bool {
        let (ledger, count) = (&self.context.controller.ledger, self.agenda.parts.len());
        for pending in &ledger.later.pending {
            let mut own = pending.clone();
            own.steps.retain(|step| all || step.command.entities().iter().any(&picks));
            self.agenda
                .parts
                .extend(self.voice.unplanning(&own, self.context.at.now).into_iter().filter(|_| !own.steps.is_empty()));
        }
        for run in
            ledger.claims.runs.iter().filter(|run| run.tag.as_deref() == Some(VOICE_TAG) && (all || picks(&run.load)))
        {
            self.agenda.parts.push(Part::Demand(Request::Cancel(Which { id: Some(run.id), ..Which::default() })));
        }
        self.agenda.parts.len() > count
    }
}
