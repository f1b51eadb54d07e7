//! The one way to act: checks permission, notes the state before, sends a few at a time, and confirms.

use std::collections::VecDeque;
use std::time::Duration;

use crate::command::{Command, Fate, Outcome};
use crate::demand::{Direction, Ledger, Situation};
use crate::home::{Abilities, Entity, EntityId, Home, Kind, Setting};
use crate::units::{Time, seconds};

/// A call that has no answer by then has failed.
const CALL_TIME: Duration = seconds(10);
const CONFIRM_TIME: Duration = seconds(7);
/// Someone is waiting for a spoken answer.
const SPOKEN_CONFIRM_TIME: Duration = seconds(3);

/// On whose authority a command goes out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mandate {
    /// Part of what was said in this turn. Steps go out in order; commands of one step together.
    Resident {
        turn: u64,
        step: usize,
    },
    Demand(Direction),
    /// Puts back what demand response changed.
    Restore,
}

impl Mandate {
    /// As the history names it.
    pub fn cause(self) -> &'static str {
        match self {
            Self::Resident { .. } => "resident",
            Self::Demand(Direction::Reduce) => "reduce",
            Self::Demand(Direction::Increase) => "increase",
            Self::Restore => "restore",
        }
    }

    fn covers(self, entity: &Entity, at: &Situation) -> bool {
        match self {
            Self::Resident { .. } => entity.listing.exposed,
            Self::Demand(direction) => {
                let load = at.home.get(at.rules.load_of(&entity.id));
                !at.rules.protects(entity) && load.is_some_and(|load| at.rules.permit(load, direction))
            }
            Self::Restore => true,
        }
    }

    fn follows(self, other: Self) -> bool {
        matches!((self, other), (Self::Resident { turn, step }, Self::Resident { turn: same, step: earlier }) if turn == same && earlier < step)
    }
}

#[derive(Debug)]
struct Order {
    id: u64,
    mandate: Mandate,
    command: Command,
    before: Setting,
    before_held: Option<Setting>,
    deadline: Time,
}

/// A command on its way to the home. `Input::Sent` must follow.
#[derive(Clone, Debug, PartialEq)]
pub struct Dispatch {
    pub id: u64,
    pub command: Command,
    pub before: Setting,
    pub abilities: Abilities,
}

#[derive(Debug, Default)]
pub struct Executor {
    at_once: usize,
    serial: u64,
    waiting: VecDeque<Order>,
    calling: Vec<Order>,
    confirming: Vec<Order>,
    finished: Vec<(Mandate, Outcome)>,
}

impl Executor {
    pub fn new(at_once: usize) -> Self {
        Self { at_once, ..Self::default() }
    }

    pub fn submit(&mut self, mandate: Mandate, command: Command) {
        self.serial += 1;
        self.waiting.push_back(Order {
            id: self.serial,
            mandate,
            command,
            before: Setting::default(),
            before_held: None,
            deadline: Time::default(),
        });
    }

    fn finish(&mut self, order: Order, fate: Fate) {
        let Order { mandate, command, before, before_held, .. } = order;
        self.finished.push((mandate, Outcome { command, before, before_held, fate }));
    }

    pub fn sent(&mut self, id: u64, result: Result<(), String>, now: Time) {
        let Some(index) = self.calling.iter().position(|order| order.id == id) else { return };
        let order = self.calling.remove(index);
        let patience =
            if matches!(order.mandate, Mandate::Resident { .. }) { SPOKEN_CONFIRM_TIME } else { CONFIRM_TIME };
        match result {
            Ok(()) => self.confirming.push(Order { deadline: now + patience, ..order }),
            Err(why) => self.finish(order, Fate::Failed(why)),
        }
    }

    /// Drops what demand response has not yet sent to an entity that a resident has taken.
    pub fn withdraw(&mut self, id: &EntityId) {
        let is_stale =
            |order: &Order| !matches!(order.mandate, Mandate::Resident { .. }) && order.command.entities().contains(id);
        while let Some(order) = self.waiting.iter().position(is_stale).and_then(|index| self.waiting.remove(index)) {
            self.finish(order, Fate::Forbidden);
        }
    }

    /// The home is gone, and with it every answer.
    pub fn abandon(&mut self) {
        let all: Vec<_> =
            self.waiting.drain(..).chain(self.calling.drain(..)).chain(self.confirming.drain(..)).collect();
        all.into_iter().for_each(|order| self.finish(order, Fate::Unavailable));
    }

    /// Confirms what has arrived, and gives the commands that may go out now.
    pub fn advance(&mut self, ledger: &Ledger, at: &Situation) -> Vec<Dispatch> {
        for order in self.calling.extract_if(.., |order| at.now >= order.deadline).collect::<Vec<_>>() {
            self.finish(order, Fate::Ignored);
        }
        for order in std::mem::take(&mut self.confirming) {
            match verdict(&order, at.home, at.now >= order.deadline) {
                Some(fate) => self.finish(order, fate),
                None => self.confirming.push(order),
            }
        }
        let mut dispatches = Vec::new();
        while let Some(mut order) = self.next() {
            let entities = order.command.entities();
            if entities.iter().any(|id| at.home.get(id).is_some_and(|entity| !order.mandate.covers(entity, at))) {
                self.finish(order, Fate::Forbidden);
            } else if entities.iter().any(|id| at.home.reachable(id).is_none()) {
                self.finish(order, Fate::Unavailable);
            } else {
                let state = entities.first().and_then(|id| at.home.get(id)).map(|entity| &entity.state);
                let (before, abilities) =
                    state.map(|state| (state.setting.clone(), state.abilities.clone())).unwrap_or_default();
                order.before_held = entities
                    .first()
                    .and_then(|id| ledger.holds.get(at.rules.load_of(id)))
                    .map(|hold| hold.before.clone());
                order.before = before;
                order.deadline = at.now + CALL_TIME;
                dispatches.push(Dispatch {
                    id: order.id,
                    command: order.command.clone(),
                    before: order.before.clone(),
                    abilities,
                });
                self.calling.push(order);
            }
        }
        dispatches
    }

    /// The first order that waits for no other, if there is room for it.
    fn next(&mut self) -> Option<Order> {
        if self.calling.len() >= self.at_once {
            return None;
        }
        let is_free = |(index, order): &(usize, &Order)| {
            let shares =
                |other: &Order| other.command.entities().iter().any(|id| order.command.entities().contains(id));
            let mut ahead = self.calling.iter().chain(self.waiting.iter().take(*index));
            !ahead.any(|other| order.mandate.follows(other.mandate) || shares(other))
                && !self.confirming.iter().any(shares)
        };
        let (index, _) = self.waiting.iter().enumerate().find(is_free)?;
        self.waiting.remove(index)
    }

    pub fn take_finished(&mut self) -> Vec<(Mandate, Outcome)> {
        std::mem::take(&mut self.finished)
    }

    pub fn rewind(&mut self, span: Duration) {
        self.calling.iter_mut().chain(&mut self.confirming).for_each(|order| order.deadline.rewind(span));
    }

    pub fn deadline(&self) -> Option<Time> {
        self.calling.iter().chain(&self.confirming).map(|order| order.deadline).min()
    }
}

fn verdict(order: &Order, home: &Home, time_is_up: bool) -> Option<Fate> {
    let Command::Set { entity, setting } = &order.command else { return Some(Fate::Done) };
    let Some(entity) = home.reachable(entity) else { return time_is_up.then_some(Fate::Unavailable) };
    let state = &entity.state;
    if entity.kind == Kind::Scene || state.moving || state.setting.fulfils(setting) {
        return Some(Fate::Done);
    }
    // A device with coarser steps than it admits goes near what was asked, and stays there.
    let went_near = state.setting.cut_to(setting) != order.before.cut_to(setting)
        && setting.on.is_none_or(|on| on == entity.is_on());
    time_is_up.then_some(if went_near && setting.locked.is_none() { Fate::Done } else { Fate::Ignored })
}
