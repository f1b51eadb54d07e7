//! Runs by a deadline, and questions about prices and savings.

use std::time::Duration;

use super::AgendaBuilder;
use crate::base::home::EntityId;
use crate::base::language::{Act, Bound, Moment, Point, TimeWord};
use crate::base::units::{Time, minutes};
use crate::decisions::dialogue::Part;
use crate::decisions::dialogue::clock::Fault;
use crate::decisions::energy::{Need, Refusal, Request, RunBy, Tariff, VOICE_TAG, When};

/// Without a deadline, the cheapest time is looked for within this span.
const AHEAD: Duration = minutes(24 * 60);

impl AgendaBuilder<'_> {
    /// The stretch that a question or "when it's cheapest" is about, from now at the earliest.
    fn window(&self, moment: Option<&Moment>) -> (Time, Time) {
        let now = self.context.at.now;
        let (from, to) = moment.and_then(|moment| self.clock().stretch(moment)).unwrap_or((now, now + AHEAD));
        (from.max(now), to)
    }

    /// From when a run may start, and by when it must be done.
    fn deadline(&self, act: &Act) -> Result<(Option<Time>, Time), Fault> {
        let (now, when) = (self.context.at.now, &act.when);
        let [start, by] = [when.start.as_ref(), when.by.as_ref().or(when.end.as_ref())]
            .map(|point| point.map(|point| point.time().ok_or("later-not-for-that")));
        let (start, by) = (start.transpose()?, by.transpose()?);
        let Some(by) = by else {
            let (from, to) = self.window(start);
            return Ok((Some(from).filter(|&from| from > now), to));
        };
        // "Tomorrow" and "every morning" say which seven o'clock is meant.
        let (after, by) = match start.filter(|start| start.clock().is_none() && start.seconds().is_none()) {
            Some(day) => (None, by.clone().and(day)),
            None => (start.map(|start| self.clock().next(start, now)).transpose()?, by.clone()),
        };
        let morning = || {
            self.clock()
                .next(&Moment { figures: vec![crate::base::language::Figure::Clock(7, 0, true)], ..by.clone() }, now)
        };
        let time = if by.figures.is_empty() && by.has(TimeWord::Morning) {
            morning()
        } else {
            self.clock().next(&by, after.unwrap_or(now))
        };
        Ok((after, time?))
    }

    /// The charger of the home's car, if something of it is exposed.
    pub(super) fn cars(&self) -> Vec<EntityId> {
        let loads = self.context.at.rules.loads.iter().filter(|(_, rules)| rules.level.is_some());
        let is_exposed = |id: &EntityId| self.finder.known(id).is_some();
        loads
            .filter(|(id, rules)| is_exposed(id) || rules.level.iter().chain(&rules.pause_switch).any(is_exposed))
            .map(|(id, _)| id.clone())
            .collect()
    }

    /// A car's level sensor stands for its charger.
    pub(super) fn run(&mut self, act: &Act, bound: &Bound, entities: &[EntityId]) {
        let rules = self.context.at.rules;
        let charger =
            |id: &EntityId| rules.loads.iter().find(|(_, own)| own.level.as_ref() == Some(id)).map(|own| own.0.clone());
        let mut loads: Vec<_> =
            entities.iter().map(|id| charger(id).unwrap_or_else(|| rules.load_of(id).clone())).collect();
        loads.sort();
        loads.dedup();
        let need = match (bound.amount("percent"), bound.amount("duration")) {
            (Some(level), _) => Need::Level(level.value),
            (_, Some(span)) => Need::Duration(Duration::try_from_secs_f64(span.value).unwrap_or_default()),
            _ => Need::Level(100.0),
        };
        let (after, by) = match self.deadline(act) {
            _ if act.when.has(TimeWord::Repeat) => return self.refuse_for("later-repeats", act),
            Ok(times) => times,
            Err(key) => return self.refuse_for(key, act),
        };
        let need = match need.checked() {
            Ok(need) => need,
            Err(fault) => return self.refuse(self.voice.refusal(&Refusal::OutOfRange(fault))),
        };
        let daily = act.when.has(TimeWord::Daily);
        for load in loads {
            // A programme can't be paused, and a tank or a charger can.
            let unbroken =
                matches!(need, Need::Duration(_)) && load.domain() == "switch" && rules.of(&load).level.is_none();
            let run = RunBy {
                load,
                need,
                by: When::At(by),
                after: after.map(When::At),
                unbroken,
                daily,
                tag: Some(VOICE_TAG.into()),
            };
            self.agenda.parts.push(Part::Demand(Request::Run(run)));
        }
    }

    pub(super) fn refuse_for(&mut self, key: &str, act: &Act) {
        self.agenda.is_ours = true;
        self.refuse(self.voice.say(key, &[("text", act.text.as_str().into())]));
    }

    pub(super) fn cheapest(&mut self, act: &Act, bound: &Bound) {
        let (from, to) = self.window(act.when.start.as_ref().and_then(Point::time));
        let span = bound.amount("duration").and_then(|span| Duration::try_from_secs_f64(span.value).ok());
        let found =
            Tariff::import(&self.context.at).cheapest(from, to, span.unwrap_or(minutes(60)).clamp(minutes(15), AHEAD));
        self.tell(self.voice.cheapest(found, &self.context.at));
    }

    pub(super) fn saved(&mut self, act: &Act) {
        let (ledger, at) = (&self.context.controller.ledger, &self.context.at);
        let is_this_month = act.when.is_now() || act.when.has(TimeWord::ThisMonth);
        let money = |value| self.voice.money(value, &at.feeds.currency).into();
        let args =
            [("money", money(ledger.savings.of(&at.home.layout.zone, at.now))), ("total", money(ledger.saved_money))];
        let month = self.voice.say("saved-month", &args);
        self.tell(if is_this_month { month } else { format!("{} {month}", self.voice.say("saved-only-month", &args)) });
    }
}
