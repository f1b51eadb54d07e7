//! Compares where each held load should be with where it is, and gives the commands that are due.
//!
//! Starting, ending, retrying and recovering from a crash are all that one comparison.

use std::collections::BTreeMap;
use std::time::Duration;

use super::Situation;
use super::duty::Occasion;
use super::ledger::{Aim, Hold, Ledger, Waiver};
use super::meter::Meter;
use super::request::Direction;
use crate::home::{Entity, EntityId, Kind, Setting};
use crate::units::{Time, Watts, minutes, seconds};

const FIRST_RETRY: Duration = seconds(2);
const SLOWEST_RETRY: Duration = minutes(5);
/// A command that failed may still take effect for this long.
const DOUBT: Duration = minutes(1);
/// A radiator valve on a battery sleeps for minutes.
const THERMOSTAT_DOUBT: Duration = minutes(10);
/// Loads above this come back one at a time.
const BIG: Watts = Watts::whole(1000);
const STAGGER: Duration = seconds(3);

/// A command that is due.
#[derive(Clone, Debug, PartialEq)]
pub struct Move {
    pub entity: EntityId,
    pub setting: Setting,
    /// `None` for a return to the state before, which needs no permission.
    pub direction: Option<Direction>,
}

/// How sending to one held load is going.
#[derive(Clone, Debug, Default)]
struct Progress {
    /// The target that the command under way leads to, and the change in draw that it makes.
    sending: Option<(Setting, Watts)>,
    /// Targets that were made ready for the disk and never sent. Finding the load there is a resident's doing.
    unsent: Vec<Setting>,
    failures: u32,
    failed_at: Option<Time>,
}

impl Progress {
    fn retry_at(&self) -> Option<Time> {
        let wait = FIRST_RETRY.saturating_mul(1 << self.failures.saturating_sub(1).min(16));
        Some(self.failed_at? + wait.min(SLOWEST_RETRY))
    }
}

/// What a command may have to wait for.
pub struct Gates<'a> {
    /// Whether the way back from this target is on disk, and with Home Assistant where it has to be.
    pub is_secured: &'a dyn Fn(&EntityId, &Hold) -> bool,
    /// Something is being secured, and will be soon.
    pub is_securing: bool,
    /// How much more the home may draw. `None` without a limit.
    pub room: Option<Watts>,
    /// When all must be done, because Steward stops.
    pub done_by: Option<Time>,
}

#[derive(Debug, Default)]
pub struct Mover {
    progress: BTreeMap<EntityId, Progress>,
    next_big: Time,
    /// A load waits only for its place in the line.
    has_line: bool,
    wake: Option<Time>,
    /// An increase did not fit under the limit.
    pub was_refused: bool,
}

/// The next command towards a target. A paused load is changed only while it runs, if it can be.
fn next_part(load: &Entity, state: &Setting, target: &Setting, at: &Situation) -> (EntityId, Setting) {
    let Some(switch) = &at.rules.of(&load.id).pause_switch else { return (load.id.clone(), target.clone()) };
    let value = Setting { value: target.value, ..Setting::default() };
    let starts = target.on == Some(true) && state.is_off() && target.value >= state.value;
    if starts || state.fulfils(&value) {
        (switch.clone(), Setting::power(!target.is_off()))
    } else {
        (load.id.clone(), value)
    }
}

impl Mover {
    pub fn is_sending(&self, id: &EntityId) -> bool {
        self.progress.get(id).is_some_and(|progress| progress.sending.is_some())
    }

    /// Whether Steward's own commands can have left the load in this state.
    pub fn explains(&self, id: &EntityId, hold: &Hold, state: &Setting) -> bool {
        let unsent = self.progress.get(id).map_or(&[][..], |progress| &progress.unsent);
        let sent: Vec<_> = hold.ours.iter().filter(|ours| !unsent.contains(ours)).cloned().collect();
        self.is_sending(id) || state.is_among(&sent) || hold.landed.as_ref().is_some_and(|landed| state.fulfils(landed))
    }

    pub fn has_failed(&self, id: &EntityId) -> bool {
        self.progress.get(id).is_some_and(|progress| progress.failed_at.is_some())
    }

    pub fn is_settled(&self) -> bool {
        !self.has_line && self.progress.values().all(|progress| progress.sending.is_none())
    }

    pub fn forget(&mut self, id: &EntityId) {
        self.progress.retain(|other, progress| other != id || progress.sending.is_some());
    }

    /// Makes every load that has failed due again soon.
    pub fn hurry(&mut self) {
        self.progress.values_mut().for_each(|progress| progress.failures = 0);
    }

    /// Drops every time that it waits for.
    pub fn forget_times(&mut self, now: Time) {
        self.next_big = now;
        self.progress.values_mut().for_each(|progress| progress.failed_at = progress.failed_at.and(Some(now)));
    }

    /// Takes the outcome of a move. Returns the target, if that was missed.
    pub fn moved(
        &mut self,
        id: &EntityId,
        worked: bool,
        ledger: &mut Ledger,
        meter: &mut Meter,
        at: &Situation,
    ) -> Option<Setting> {
        let progress = self.progress.get_mut(id)?;
        let (target, change) = progress.sending.take()?;
        if !worked {
            meter.forget(id, change, at.now);
            (progress.failures, progress.failed_at) = (progress.failures + 1, Some(at.now));
            return Some(target);
        }
        *progress = Progress::default();
        let (hold, load) = ledger.holds.get_mut(id).zip(at.home.get(id))?;
        let state = at.state(load).map(|state| at.ladder(load).snapshot(&state));
        let is_partly =
            at.rules.of(id).pause_switch.is_some() && !state.as_ref().is_some_and(|state| state.fulfils(&target));
        if !is_partly {
            hold.landed = state.filter(|state| !state.fulfils(&target));
            hold.ours = vec![target];
        }
        None
    }

    fn wake_at(&mut self, time: Time) {
        self.wake = Some(self.wake.map_or(time, |wake| wake.min(time)));
    }

    pub fn due(&mut self, ledger: &mut Ledger, meter: &mut Meter, mut gates: Gates, at: &Situation) -> Vec<Move> {
        (self.wake, self.has_line) = (None, false);
        // A heater that was idle has cooled down since. A charger with no car has not.
        for hold in ledger.holds.values_mut().filter(|hold| hold.is_released() && hold.before.value.is_none()) {
            hold.draw.is_idle = false;
        }
        let rise = |id: &EntityId, hold: &Hold| hold.saves(hold.level_now(id, at)) - hold.saves(hold.target_level());
        let mut open: Vec<_> = (ledger.holds.iter())
            .filter(|(id, hold)| !hold.has_arrived() && !self.is_sending(id))
            .map(|(id, hold)| (rise(id, hold), id.clone()))
            .collect();
        open.sort_by_key(|(rise, _)| *rise > Watts::ZERO);
        let mut big_ones = open.iter().filter(|(rise, _)| *rise > BIG).count() as u32;
        let mut is_shedding =
            self.progress.values().any(|progress| progress.sending.as_ref().is_some_and(|sent| sent.1 < Watts::ZERO));
        let mut moves = Vec::new();
        for (rise, id) in open {
            let Some((load, state)) = at.home.get(&id).and_then(|load| Some((load, at.state(load)?))) else { continue };
            let (ladder, hold) = (at.ladder(load), &ledger.holds[&id]);
            let (target, is_off) = (hold.target().clone(), hold.is_off(&ladder, &state));
            let switches = is_off != hold.is_off(&ladder, &target) && hold.waiver != Some(Waiver::Times);
            let locked = ledger.locked_until(load, is_off, Occasion::Asked, at).filter(|_| switches);
            let (hold, progress) =
                (ledger.holds.get_mut(&id).expect("it is held"), self.progress.entry(id.clone()).or_default());
            if target.beyond(&state) == Setting::default() {
                let doubt = if load.kind == Kind::Climate { THERMOSTAT_DOUBT } else { DOUBT };
                match progress.failed_at.map(|failed| failed + doubt).filter(|&until| at.now < until) {
                    Some(until) => self.wake_at(until),
                    None => (hold.ours, hold.landed, *progress) = (vec![target], None, Progress::default()),
                }
                continue;
            }
            if let Some(until) = locked.max(progress.retry_at()).filter(|&until| at.now < until) {
                self.wake_at(until);
                continue;
            }
            let needs_room = rise > Watts::ZERO && hold.waiver != Some(Waiver::Room);
            if needs_room && is_shedding && (load.kind != Kind::Light || gates.room.is_some()) {
                self.has_line = true;
                continue;
            }
            if needs_room && gates.room.is_some_and(|room| rise > room) {
                let level = hold.level_now(&id, at);
                if level < hold.level - 0.5 {
                    let setting = hold
                        .ours
                        .iter()
                        .find(|ours| state.fulfils(ours))
                        .cloned()
                        .unwrap_or_else(|| ladder.snapshot(&state));
                    hold.ours = vec![setting.clone()];
                    self.progress.remove(&id);
                    hold.for_limit = Some(Aim { setting, level, cost: 0 });
                } else {
                    (hold.for_event, self.was_refused) = (None, true);
                }
                continue;
            }
            if !hold.ours.contains(&target) {
                hold.ours.push(target.clone());
                self.progress.entry(id.clone()).or_default().unsent.push(target.clone());
            }
            if !hold.is_released() && !(gates.is_secured)(&id, hold) {
                is_shedding |= gates.is_securing && rise < Watts::ZERO;
                continue;
            }
            if rise > BIG && hold.target_level() <= hold.level {
                if at.now < self.next_big {
                    self.has_line = true;
                    self.wake_at(self.next_big);
                    continue;
                }
                self.next_big =
                    at.now + gates.done_by.map_or(STAGGER, |time| STAGGER.min(time.since(at.now) / big_ones));
                big_ones -= 1;
            }
            let (entity, setting) = next_part(load, &state, &target, at);
            let change = hold.saves(hold.draw.level(&ladder, &state))
                - hold.saves(hold.draw.level(&ladder, &setting.or(&state)));
            let change = if entity == id && at.rules.of(&id).pause_switch.is_none() { rise } else { change };
            meter.expect(&id, change, at.now);
            gates.room = gates.room.map(|room| room - rise.max(Watts::ZERO));
            is_shedding |= change < Watts::ZERO;
            let progress = self.progress.entry(id).or_default();
            progress.unsent.retain(|unsent| *unsent != target);
            progress.sending = Some((target, change));
            let direction =
                hold.aim().map(|aim| if aim.level > hold.level { Direction::Increase } else { Direction::Reduce });
            moves.push(Move { entity, setting, direction });
        }
        ledger.holds.retain(|id, hold| !hold.is_released() || !hold.has_arrived() || self.is_sending(id));
        self.progress.retain(|id, progress| progress.sending.is_some() || ledger.holds.contains_key(id));
        moves
    }

    pub fn deadline(&self) -> Option<Time> {
        self.wake
    }
}
