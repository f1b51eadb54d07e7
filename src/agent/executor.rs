//! Every command goes through here. The executor checks permission, notes the device's state, sends a few commands at a
//! time, and waits for each device to confirm.

use std::collections::VecDeque;
use std::time::Duration;

use crate::base::command::{Command, Fate, Obstacle, Outcome};
use crate::base::home::{Abilities, Entity, EntityId, Home, Kind, Setting};
use crate::base::units::{Time, seconds};
use crate::decisions::energy::{Authority, Direction, Situation};

/// A call that is not answered within this time ends as `Fate::Unknown`.
const CALL_TIME: Duration = seconds(10);
/// How long a device gets to confirm a command. Cloud devices are slow, so the default is long. It is shorter under a
/// power limit, and when a resident is waiting for a reply.
const CONFIRM_TIME: Duration = seconds(15);
const LIMIT_CONFIRM_TIME: Duration = seconds(7);
const SPOKEN_CONFIRM_TIME: Duration = seconds(3);

/// On whose authority a command goes out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mandate {
    /// Part of what was said in this turn. Steps go out in order; commands of one step together.
    Resident {
        turn: u64,
        step: usize,
        /// It takes back what an earlier turn did.
        undoes: bool,
    },
    /// A command that a resident has asked to have later.
    Later {
        id: u64,
        puts_back: bool,
    },
    Energy(Authority),
}

impl Mandate {
    /// As the history names it.
    pub fn cause(self) -> &'static str {
        match self {
            Self::Resident { .. } => "resident",
            Self::Later { .. } => "later",
            Self::Energy(Authority::Claim(Direction::Reduce)) => "reduce",
            Self::Energy(Authority::Claim(Direction::Increase)) => "increase",
            Self::Energy(Authority::Plan) => "plan",
            Self::Energy(Authority::Return) => "restore",
        }
    }

    fn covers(self, entity: &Entity, at: &Situation) -> bool {
        let load = || at.home.get(at.rules.load_of(&entity.id)).filter(|_| !at.rules.protects(entity));
        match self {
            Self::Resident { .. } => entity.listing.exposed,
            Self::Later { puts_back, .. } => puts_back || entity.listing.exposed,
            Self::Energy(Authority::Claim(direction)) => load().is_some_and(|load| at.rules.permit(load, direction)),
            Self::Energy(Authority::Plan) => load()
                .is_some_and(|load| at.rules.may_plan(load) || at.rules.battery.is_commanded_by(&load.id, at.home)),
            Self::Energy(Authority::Return) => true,
        }
    }

    /// A command for later counts as a turn of its own, with a number that no ticket has.
    pub fn turn_of(id: u64) -> u64 {
        u64::MAX - id
    }

    /// If it is a resident's will: its turn, and whether it takes an earlier one back.
    pub fn turn(self) -> Option<(u64, bool)> {
        match self {
            Self::Resident { turn, undoes, .. } => Some((turn, undoes)),
            Self::Later { id, .. } => Some((Self::turn_of(id), false)),
            Self::Energy(_) => None,
        }
    }

    fn is_spoken(self) -> bool {
        self.turn().is_some()
    }

    fn follows(self, other: Self) -> bool {
        matches!((self, other), (Self::Resident { turn, step, .. }, Self::Resident { turn: same, step: earlier, .. }) if turn == same && earlier < step)
    }
}

#[derive(Debug)]
struct Order {
    id: u64,
    mandate: Mandate,
    command: Command,
    /// The device's state when the command went out.
    before: Setting,
    /// The setting to assume for the device, if its reported state is not relied on.
    from: Option<Setting>,
    deadline: Time,
}

/// A command on its way to the home. `Input::Sent` must follow.
#[derive(Clone, Debug, PartialEq)]
pub struct Dispatch {
    pub id: u64,
    pub command: Command,
    /// The device's assumed setting. Fields that already match need not be sent.
    pub before: Setting,
    pub abilities: Abilities,
    /// The command restores an earlier state. A thermostat that followed a schedule returns to the schedule, not to the
    /// set point that it had then.
    pub restores: bool,
}

/// Why a command's call did not succeed.
#[derive(Clone, Debug, PartialEq)]
pub enum CallError {
    /// The home answered with this error, before anything was done.
    Refused(String),
    /// No answer came, or only a part was carried out.
    Unsure(String),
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

    pub fn submit(&mut self, mandate: Mandate, command: Command, from: Option<Setting>) {
        self.serial += 1;
        self.waiting.push_back(Order {
            id: self.serial,
            mandate,
            command,
            before: Setting::default(),
            from,
            deadline: Time::default(),
        });
    }

    fn finish(&mut self, order: Order, fate: Fate) {
        let Order { mandate, command, before, .. } = order;
        self.finished.push((mandate, Outcome { command, before, fate }));
    }

    pub fn sent(&mut self, id: u64, result: Result<(), CallError>, has_limit: bool, now: Time) {
        let Some(index) = self.calling.iter().position(|order| order.id == id) else { return };
        let order = self.calling.remove(index);
        let patience = match order.mandate {
            Mandate::Resident { .. } => SPOKEN_CONFIRM_TIME,
            _ if has_limit => LIMIT_CONFIRM_TIME,
            _ => CONFIRM_TIME,
        };
        match result {
            Ok(()) => self.confirming.push(Order { deadline: now + patience, ..order }),
            Err(CallError::Refused(why)) => self.finish(order, Fate::Refused(Obstacle::Error(why))),
            Err(CallError::Unsure(_)) => self.finish(order, Fate::Unknown),
        }
    }

    /// Stops waiting for an entity to show demand response's command. Returns whether it was waited for.
    pub fn conclude(&mut self, id: &EntityId, fate: Fate) -> bool {
        let is_it = |order: &Order| !order.mandate.is_spoken() && order.command.entities().contains(id);
        let order = self.confirming.iter().position(is_it).map(|index| self.confirming.remove(index));
        order.map(|order| self.finish(order, fate)).is_some()
    }

    /// Drops unsent demand-response commands for an entity, because a resident has taken control of it.
    pub fn withdraw(&mut self, id: &EntityId) {
        let is_stale = |order: &Order| !order.mandate.is_spoken() && order.command.entities().contains(id);
        while let Some(order) = self.waiting.iter().position(is_stale).and_then(|index| self.waiting.remove(index)) {
            self.finish(order, Fate::Refused(Obstacle::Forbidden));
        }
    }

    /// Ends every command when the connection is lost. Unsent ones are refused, and sent ones have an unknown fate.
    pub fn abandon(&mut self) {
        for order in std::mem::take(&mut self.waiting) {
            self.finish(order, Fate::Refused(Obstacle::Unavailable));
        }
        for order in std::mem::take(&mut self.calling).into_iter().chain(std::mem::take(&mut self.confirming)) {
            self.finish(order, Fate::Unknown);
        }
    }

    /// Ends the commands that are confirmed or overdue, and returns those that may be sent now.
    pub fn advance(&mut self, at: &Situation) -> Vec<(Mandate, Dispatch)> {
        for order in self.calling.extract_if(.., |order| at.now >= order.deadline).collect::<Vec<_>>() {
            self.finish(order, Fate::Unknown);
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
                self.finish(order, Fate::Refused(Obstacle::Forbidden));
            } else if entities.iter().any(|id| at.home.reachable(id).is_none()) {
                self.finish(order, Fate::Refused(Obstacle::Unavailable));
            } else {
                let state = entities.first().and_then(|id| at.home.get(id)).map(|entity| &entity.state);
                let (before, abilities) =
                    state.map(|state| (state.setting.clone(), state.abilities.clone())).unwrap_or_default();
                (order.before, order.deadline) = (before, at.now + CALL_TIME);
                let before = order.from.clone().unwrap_or_else(|| order.before.clone());
                let restores = order.mandate == Mandate::Energy(Authority::Return);
                dispatches.push((
                    order.mandate,
                    Dispatch { id: order.id, command: order.command.clone(), before, abilities, restores },
                ));
                self.calling.push(order);
            }
        }
        dispatches
    }

    /// The first order that no other blocks, unless too many calls are already under way.
    fn next(&mut self) -> Option<Order> {
        if self.calling.len() >= self.at_once {
            return None;
        }
        let is_free = |(index, order): &(usize, &Order)| {
            let shares =
                |other: &Order| other.command.entities().iter().any(|id| order.command.entities().contains(id));
            let mut ahead = self.calling.iter().chain(self.waiting.iter().take(*index));
            !ahead.any(|other| order.mandate.follows(other.mandate) || shares(other))
                // A resident doesn't wait for a slow device to show Steward's own command.
&& !self.confirming.iter().any(|other| shares(other) && (other.mandate.is_spoken() || !order.mandate.is_spoken()))
        };
        let (index, _) = self.waiting.iter().enumerate().find(is_free)?;
        self.waiting.remove(index)
    }

    pub fn waits_for(&self, id: &EntityId) -> bool {
        self.confirming.iter().any(|order| order.command.entities().contains(id))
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

/// Judges an accepted command by the device's state. `None` while it is too early to tell.
fn verdict(order: &Order, home: &Home, time_is_up: bool) -> Option<Fate> {
    let Command::Set { entity, setting } = &order.command else { return Some(Fate::Confirmed) };
    let Some(entity) = home.reachable(entity) else { return time_is_up.then_some(Fate::Unknown) };
    let state = &entity.state;
    let is_there =
        if order.mandate.is_spoken() { state.setting.fulfils(setting) } else { state.setting.reaches(setting) };
    // Some devices have coarser steps than they report, and stop near the value that was asked for.
    let went_near = || {
        state.setting.cut_to(setting) != order.before.cut_to(setting)
            && setting.on.is_none_or(|on| on == entity.is_on())
    };
    match entity.kind {
        Kind::Scene => Some(Fate::Confirmed),
        Kind::Cover | Kind::Valve if state.moving || state.is_unknown => Some(Fate::Sent),
        // A lock that had jammed before may yet free itself.
        Kind::Lock if state.jammed && (time_is_up || state.changed_at + SPOKEN_CONFIRM_TIME >= order.deadline) => {
            Some(Fate::Refused(Obstacle::Jammed))
        }
        _ if is_there && !state.moving && !state.jammed && !state.is_unknown => Some(Fate::Confirmed),
        _ if !time_is_up => None,
        _ if state.moving || (state.is_unknown && order.mandate.is_spoken()) => Some(Fate::Sent),
        Kind::Lock => Some(Fate::Unknown),
        _ => Some(if went_near() { Fate::Confirmed } else { Fate::Unknown }),
    }
}
