//! Compares where each held load should be with where it is, and gives the commands that are due.
//!
//! Starting, ending, retrying and recovering from a crash are all that one comparison.

use std::collections::BTreeMap;
use std::time::Duration;

use super::allowance::Room;
use super::delivery::{Attempt, Stage};
use super::duty::Occasion;
use super::feedback::{Feedback, MEMORY};
use super::hold::{Aim, Hold, lateness};
use super::ledger::Ledger;
use super::levels::{Ladder, within_reach};
use super::meter::Meter;
use super::observer::{NEAR, Observer};
use super::request::Direction;
use super::situation::Situation;
use crate::command::Fate;
use crate::home::{Entity, EntityId, Kind, Setting};
use crate::units::{Time, Watts, minutes, seconds};

const FIRST_RETRY: Duration = seconds(2);
/// A command that was taken, and shows no effect, gets this long before it is sent again.
const FIRST_REPEAT: Duration = seconds(30);
const SLOWEST_RETRY: Duration = minutes(5);
/// How often a command is sent in all where nothing can show whether it is still needed.
const MOST_TRIES: u32 = 3;
/// Loads above this come back one at a time.
const BIG: Watts = Watts::whole(1000);
const STAGGER: Duration = seconds(3);
/// A load that is back is watched no longer than this for a disputed report.
const LONGEST_WATCH: Duration = minutes(5);

/// A command that is due.
#[derive(Clone, Debug, PartialEq)]
pub struct Move {
    pub entity: EntityId,
    pub setting: Setting,
    /// Where the entity is taken to be, which its state may not show.
    pub from: Setting,
    /// `None` for a return to the state before, which needs no permission.
    pub direction: Option<Direction>,
}

/// A command that the executor is still busy with.
#[derive(Clone, Debug)]
struct Sending {
    /// The load, or its pause switch.
    entity: EntityId,
    target: Setting,
    /// The level that it leads to, and the change in draw that it makes.
    level: f64,
    change: Watts,
    previous: Option<Attempt>,
}

/// How sending to one held load is going.
#[derive(Clone, Debug, Default)]
struct Progress {
    sending: Option<Sending>,
    /// How many commands towards this target have not brought it there.
    misses: Option<(Setting, u32)>,
    retry_at: Option<Time>,
    was_refused: bool,
}

impl Progress {
    fn misses(&self, target: &Setting) -> u32 {
        self.misses.as_ref().filter(|(missed, _)| missed == target).map_or(0, |(_, count)| *count)
    }

    fn miss(&mut self, target: Setting, first_wait: Duration, now: Time) {
        let count = self.misses(&target);
        self.retry_at = Some(now + first_wait.saturating_mul(1 << count.min(16)).min(SLOWEST_RETRY));
        self.misses = Some((target, count + 1));
    }
}

/// What a command may have to wait for.
pub struct Gates<'a> {
    /// Whether the way back from this target is on disk, and with Home Assistant where it has to be.
    pub is_secured: &'a dyn Fn(&EntityId, &Setting) -> bool,
    /// Something is being secured, and will be soon.
    pub is_securing: bool,
    /// A request may yet be taken back, so even a return waits.
    pub is_undecided: bool,
    pub observer: &'a Observer,
    /// `None` without a limit.
    pub room: Option<Room>,
    /// When all must be done, because Steward stops.
    pub done_by: Option<Time>,
}

#[derive(Debug, Default)]
pub struct Reconciler {
    progress: BTreeMap<EntityId, Progress>,
    next_big: Time,
    /// A load waits only for its place in the line.
    has_line: bool,
    wake: Option<Time>,
    /// An increase did not fit under the limit.
    pub was_refused: bool,
}

/// The next command towards a target, and the entity that takes it.
fn next_part(load: &Entity, from: &Setting, target: &Setting, at: &Situation) -> (EntityId, Setting) {
    let Some(switch) = &at.rules.of(&load.id).pause_switch else {
        // A thermostat may start with a set point of its own, and needs one sent only if that is the wrong one.
        let wakes = load.kind == Kind::Climate && from.is_off() && target.on == Some(true);
        return (load.id.clone(), if wakes { Ladder::Switch.own_part(target) } else { target.clone() });
    };
    // A paused load is changed only while it runs, if it can be.
    let value = Setting { value: target.value, ..Setting::default() };
    let starts = target.on == Some(true) && from.is_off() && target.value >= from.value;
    if starts || from.fulfils(&value) {
        (switch.clone(), Setting::power(!target.is_off()))
    } else {
        (load.id.clone(), value)
    }
}

/// Where a command towards the target has to start from. `None` if none is needed.
fn needed_from(load: &Entity, hold: &Hold, target: &Setting, misses: u32, at: &Situation) -> Option<Setting> {
    let (delivery, assumed) = (&hold.delivery, hold.delivery.assumed());
    if !assumed.reaches(target) {
        return Some(assumed);
    }
    let last = delivery.last.as_ref()?;
    let again = || if delivery.position.reaches(target) { last.from.clone() } else { delivery.position.clone() };
    let may_try = misses < MOST_TRIES;
    let is_needed = if delivery.must_repeat {
        true
    } else if !hold.is_released() {
        last.stage == Stage::Unknown && may_try
    } else if at.report(load).is_none() || delivery.seen.reaches(target) {
        // Only the meter can show that a tank which always says "on" is on again.
        let is_invisible = last.is_blind && delivery.last_was_metered;
        (is_invisible || at.report(load).is_none()) && last.stage != Stage::Confirmed && may_try
    } else {
        // A device that has come back with its own idea of the details gets one more try.
        let (ladder, seen) = (at.ladder(load), &delivery.seen);
        let is_near = (hold.draw.level(&ladder, seen) - hold.draw.level(&ladder, target)).abs() <= NEAR;
        let is_roughly_back = seen.on == target.on && seen.mode == target.mode && (is_near || seen.follows_schedule());
        return (!is_roughly_back || misses < if seen.follows_schedule() { 1 } else { 2 }).then(|| seen.clone());
    };
    is_needed.then(again)
}

impl Reconciler {
    pub fn is_sending(&self, id: &EntityId) -> bool {
        self.heading(id).is_some()
    }

    /// The level that the command under way leads to.
    pub fn heading(&self, id: &EntityId) -> Option<f64> {
        Some(self.progress.get(id)?.sending.as_ref()?.level)
    }

    pub fn has_failed(&self, id: &EntityId) -> bool {
        self.progress.get(id).is_some_and(|progress| progress.sending.is_none() && progress.retry_at.is_some())
    }

    pub fn is_settled(&self) -> bool {
        !self.has_line && self.progress.values().all(|progress| progress.sending.is_none())
    }

    /// Drops every time that it waits for.
    pub fn hurry(&mut self, now: Time) {
        self.next_big = self.next_big.min(now + STAGGER);
        for progress in self.progress.values_mut() {
            progress.retry_at = progress.retry_at.map(|time| time.min(now + FIRST_RETRY));
        }
    }

    /// The commands that the executor need not wait for any longer: confirmed some other way, or overtaken.
    pub fn concluded(&self, ledger: &Ledger, at: &Situation) -> Vec<(EntityId, Fate)> {
        let conclude = |(id, progress): (&EntityId, &Progress)| {
            let (sending, hold) = (progress.sending.as_ref()?, ledger.holds.get(id));
            let last = hold.and_then(|hold| hold.delivery.last.as_ref());
            let is_wanted = hold
                .zip(at.home.get(id))
                .is_some_and(|(hold, load)| within_reach(hold.target(), load) == sending.target);
            match last.is_some_and(|last| last.stage == Stage::Confirmed) {
                true => Some((sending.entity.clone(), Fate::Confirmed)),
                false => (!is_wanted).then(|| (sending.entity.clone(), Fate::Unknown)),
            }
        };
        self.progress.iter().filter_map(conclude).collect()
    }

    /// Takes a command's fate. Returns whether the load has missed the aim that it still has.
    pub fn moved(
        &mut self,
        id: &EntityId,
        fate: &Fate,
        ledger: &mut Ledger,
        meter: &mut Meter,
        at: &Situation,
    ) -> bool {
        let Some(progress) = self.progress.get_mut(id) else { return false };
        let Some(Sending { target, change, previous, .. }) = progress.sending.take() else { return false };
        let Some((hold, load)) = ledger.holds.get_mut(id).zip(at.home.get(id)) else { return false };
        let is_aim = !hold.is_released() && within_reach(hold.target(), load) == target;
        let delivery = &mut hold.delivery;
        let Some(last) = delivery.last.as_mut() else { return false };
        let is_whole = last.to.reaches(&target);
        progress.was_refused = fate.is_refused() && last.stage != Stage::Confirmed;
        match fate {
            _ if last.stage == Stage::Confirmed => {}
            // An error is not always the end of it, so the load is watched.
            Fate::Refused(_) => {
                let refused = std::mem::replace(&mut delivery.last, previous).expect("it was there just now");
                delivery.must_repeat = delivery.assumed().reaches(&refused.to) && !delivery.is_in_doubt;
                delivery.expect_late(refused.to, at.now + lateness(id));
            }
            _ if last.is_blind => {
                last.stage = Stage::Unknown;
                delivery.position = delivery.position.after(&last.to);
            }
            Fate::Unknown => last.stage = Stage::Unknown,
            Fate::Sent | Fate::Confirmed => delivery
                .shown(at.report(load).map_or_else(|| delivery.assumed(), |report| at.ladder(load).whole(&report))),
        }
        let has_missed = progress.was_refused || delivery.unconfirmed().is_some();
        if has_missed {
            meter.forget(change, at.now);
        }
        if progress.was_refused || is_whole {
            let is_metered = delivery.last.as_ref().is_some_and(|last| last.is_metered);
            let wait = if progress.was_refused {
                FIRST_RETRY
            } else if is_metered {
                MEMORY
            } else {
                FIRST_REPEAT
            };
            progress.miss(target, wait, at.now);
        }
        is_aim && has_missed
    }

    fn wake_at(&mut self, time: Time) {
        self.wake = Some(self.wake.map_or(time, |wake| wake.min(time)));
    }

    /// The loads that need a command, each with where it starts from and its target. The others are marked as there.
    fn open<'a>(
        &mut self,
        ledger: &mut Ledger,
        gates: &Gates,
        at: &Situation<'a>,
    ) -> Vec<(&'a Entity, Setting, Setting)> {
        let mut open = Vec::new();
        for (id, hold) in &mut ledger.holds {
            let progress = self.progress.entry(id.clone()).or_default();
            let Some(load) = at.commandable(id).filter(|_| progress.sending.is_none() && !hold.is_back()) else {
                continue;
            };
            // Its command was lost track of, as when the entity got a new id.
            if let Some(last) = hold.delivery.last.as_mut().filter(|last| last.stage == Stage::Sent) {
                (last.stage, hold.delivery.must_repeat) = (Stage::Unknown, true);
            }
            let target = within_reach(hold.target(), load);
            hold.delivery.staged.take_if(|(staged, _)| *staged != target);
            let is_undecided =
                gates.observer.is_undecided(id) && !at.report(load).is_some_and(|report| report.reaches(&target));
            if progress.misses(&target) == 0 || (hold.delivery.must_repeat && !progress.was_refused) {
                progress.retry_at = None;
            }
            match needed_from(load, hold, &target, progress.misses(&target), at) {
                Some(_) if is_undecided => {}
                Some(from) => open.push((load, from, target)),
                None => {
                    (hold.delivery.staged, progress.retry_at) = (None, None);
                    hold.delivery.back_at = hold.is_released().then_some(at.now);
                    progress.misses.take_if(|_| !hold.delivery.is_in_doubt);
                }
            }
        }
        open
    }

    /// Forgets the loads that are back, once no late report can follow.
    fn forget_those_back(&mut self, ledger: &mut Ledger, observer: &Observer, now: Time) {
        for (id, hold) in std::mem::take(&mut ledger.holds) {
            let delivery = &hold.delivery;
            let watch = if observer.is_disputed(&id) { LONGEST_WATCH } else { MEMORY };
            let reports_until = delivery.last.as_ref().and(delivery.back_at).map(|time| time + watch);
            let until = delivery.overdue.iter().map(|(_, until)| *until).chain(reports_until).max();
            match until.filter(|&until| now < until) {
                _ if !hold.is_back() => {}
                Some(until) => self.wake_at(until),
                None => continue,
            }
            ledger.holds.insert(id, hold);
        }
        self.progress.retain(|id, progress| progress.sending.is_some() || ledger.holds.contains_key(id));
    }

    pub fn due(
        &mut self,
        ledger: &mut Ledger,
        meter: &mut Meter,
        feedback: &mut Feedback,
        mut gates: Gates,
        at: &Situation,
    ) -> Vec<Move> {
        (self.wake, self.has_line) = (None, false);
        // A heater that was idle has cooled down since. A charger with no car has not.
        for hold in ledger.holds.values_mut().filter(|hold| hold.is_released() && hold.before.value.is_none()) {
            hold.draw.is_idle = false;
        }
        let open = self.open(ledger, &gates, at);
        let with_rise = |(load, from, target): (&'_ Entity, Setting, Setting)| {
            let (hold, ladder) = (&ledger.holds[&load.id], at.ladder(load));
            let rise = hold.draw.at(hold.draw.level(&ladder, &from.after(&target)))
                - hold.draw.at(hold.draw.level(&ladder, &from));
            (rise, load.id.clone(), from, target)
        };
        let mut open: Vec<_> = open.into_iter().map(with_rise).collect();
        open.sort_by_key(|(rise, ..)| *rise > Watts::ZERO);
        let mut big_ones = open.iter().filter(|(rise, ..)| *rise > BIG).count() as u32;
        let sheds = |progress: &Progress| progress.sending.as_ref().is_some_and(|sent| sent.change < Watts::ZERO);
        let mut is_shedding = self.progress.values().any(sheds);
        let mut moves = Vec::new();
        for (rise, id, from, target) in open {
            let load = at.home.get(&id).expect("it takes commands");
            let (ladder, hold) = (at.ladder(load), &ledger.holds[&id]);
            let is_off = hold.counts_as_off(&ladder);
            let switches = is_off != hold.is_off(&ladder, &from.after(&target));
            let locked =
                ledger.locked_until(load, is_off, Occasion::Asked, at).filter(|_| switches && hold.keeps_times());
            if let Some(until) = locked.max(self.progress[&id].retry_at).filter(|&until| at.now < until) {
                self.wake_at(until);
                continue;
            }
            let hold = ledger.holds.get_mut(&id).expect("it is held");
            // A command that only makes sure of what the load has done already changes no draw.
            let is_done = hold.delivery.position.reaches(&target)
                && (hold.delivery.assumed().reaches(&target) || !hold.keeps_times() && !hold.needs_room());
            let rise = if is_done { Watts::ZERO } else { rise };
            let needs_room = rise > Watts::ZERO && hold.needs_room();
            if needs_room && is_shedding && (load.kind != Kind::Light || gates.room.is_some()) {
                self.has_line = true;
                continue;
            }
            let shortest_run = if switches { at.rules.of(&id).shortest(false) } else { Duration::ZERO };
            if needs_room && gates.room.is_some_and(|room| rise > room.for_load(shortest_run)) {
                let level = hold.draw.level(&ladder, &from);
                if level < hold.level - 0.5 {
                    hold.for_limit = Some(Aim { setting: ladder.as_level(&from), level, cost: 0 });
                } else {
                    (hold.for_event, self.was_refused) = (None, true);
                }
                continue;
            }
            if !hold.is_released() {
                hold.delivery.staged.get_or_insert((target.clone(), at.now));
            }
            if gates.is_undecided || !(hold.is_released() || (gates.is_secured)(&id, &target)) {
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
                big_ones = big_ones.saturating_sub(1).max(1);
            }
            let (entity, setting) = next_part(load, &from, &target, at);
            let to = if at.rules.of(&id).pause_switch.is_some() { from.after(&setting) } else { setting.clone() };
            let level = |setting: &Setting| hold.draw.level(&ladder, setting);
            let levels = (level(&hold.delivery.position), level(&hold.delivery.position.after(&to)));
            let change = hold.draw.at(levels.1) - hold.draw.at(levels.0);
            meter.expect(change, at.now);
            feedback.sent(load, hold, levels, meter, at);
            gates.room = gates.room.map(|room| room.less(rise.max(Watts::ZERO)));
            is_shedding |= change < Watts::ZERO;
            let is_blind = at.home.get(&entity).is_some_and(|part| part.state.setting.reaches(&setting));
            let previous = hold.delivery.send(from.clone(), to, is_blind, lateness(&id), at.now);
            let sending = Sending { entity: entity.clone(), target, level: levels.1, change, previous };
            self.progress.entry(id).or_default().sending = Some(sending);
            let direction =
                hold.aim().map(|aim| if aim.level > hold.level { Direction::Increase } else { Direction::Reduce });
            moves.push(Move { entity, setting, from, direction });
        }
        self.forget_those_back(ledger, gates.observer, at.now);
        moves
    }

    pub fn deadline(&self) -> Option<Time> {
        self.wake
    }
}
