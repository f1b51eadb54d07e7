//! Compares where each held load should be with where it is, and gives the commands that are due.
//!
//! Starting, ending, retrying and recovering from a crash are all that one comparison.

use std::collections::BTreeMap;
use std::time::Duration;

use super::allowance::Headroom;
use super::delivery::Part;
use super::duty::Occasion;
use super::feedback::{Feedback, MEMORY, RAMP, ramps};
use super::hold::{Aim, Hold, lateness};
use super::ledger::Ledger;
use super::levels::within_reach;
use super::meter::Meter;
use super::observer::Observer;
use super::request::Direction;
use super::retry::{Needed, Tries, next_command};
use super::situation::Situation;
use super::track::{Attempt, Stage, Track};
use crate::base::command::Fate;
use crate::base::home::{Entity, EntityId, Kind, Setting};
use crate::base::units::{Time, Watts, minutes, seconds};

/// The first wait after a command that was refused, and after one that was taken.
const AFTER_REFUSAL: Duration = seconds(2);
const AFTER_SILENCE: Duration = seconds(30);
/// A command that ended in an error may take effect all the same, within this time.
const DOUBT: Duration = minutes(1);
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
    pub authority: Authority,
}

/// What permits a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Authority {
    /// An event or a limit moves the load this way.
    Claim(Direction),
    /// The day plan moves a load either way, and the battery.
    Plan,
    /// A return to the state before needs no permission.
    Return,
}

/// A command that the executor is still busy with.
#[derive(Clone, Debug)]
struct Sending {
    entity: EntityId,
    part: Part,
    command: Setting,
    /// The load's target at the time.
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
    /// For the load, and for its pause switch.
    tries: [Tries; 2],
    /// It waits to be tried again.
    has_failed: bool,
}

/// A load that is not at its target.
struct Open<'a> {
    load: &'a Entity,
    target: Setting,
    needed: Needed,
    /// Where the whole load is taken to be, and how much more it draws at its target.
    from: Setting,
    rise: Watts,
}

/// What a command may have to wait for.
pub struct Gates<'a> {
    /// Whether the way back from this command is on disk, and with Home Assistant where it has to be.
    pub is_secured: &'a dyn Fn(&EntityId, &Hold, &Setting) -> bool,
    /// Something is being secured, and will be soon.
    pub is_securing: bool,
    pub observer: &'a Observer,
    /// `None` without a limit.
    pub room: Option<Headroom>,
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

impl Reconciler {
    /// The level that the command under way leads to.
    pub fn heading(&self, id: &EntityId) -> Option<f64> {
        Some(self.progress.get(id)?.sending.as_ref()?.level)
    }

    pub fn has_failed(&self, id: &EntityId) -> bool {
        self.progress.get(id).is_some_and(|progress| progress.has_failed)
    }

    pub fn is_settled(&self) -> bool {
        !self.has_line && self.progress.values().all(|progress| progress.sending.is_none())
    }

    /// Makes every load that has failed due again soon.
    pub fn hurry(&mut self, now: Time) {
        self.next_big = self.next_big.min(now + STAGGER);
        self.progress
            .values_mut()
            .flat_map(|progress| &mut progress.tries)
            .for_each(|tries| tries.hurry(now + AFTER_REFUSAL));
    }

    /// The commands that the executor need not wait for any longer: confirmed some other way, or no longer wanted.
    pub fn concluded(&self, ledger: &Ledger, at: &Situation) -> Vec<(EntityId, Fate)> {
        let conclude = |(id, progress): (&EntityId, &Progress)| {
            let (sending, hold) = (progress.sending.as_ref()?, ledger.holds.get(id));
            let is_wanted = hold
                .zip(at.home.get(id))
                .is_some_and(|(hold, load)| within_reach(hold.target(), load) == sending.target);
            match hold.is_some_and(|hold| hold.delivery.track(sending.part).has_stage(Stage::Confirmed)) {
                true => Some((sending.entity.clone(), Fate::Confirmed)),
                false => (!is_wanted).then(|| (sending.entity.clone(), Fate::Unknown)),
            }
        };
        self.progress.iter().filter_map(conclude).collect()
    }

    /// Takes a command's fate. Gives the entity's part, if the load has missed the aim that it still has.
    pub fn moved(
        &mut self,
        id: &EntityId,
        fate: &Fate,
        ledger: &mut Ledger,
        meter: &mut Meter,
        at: &Situation,
    ) -> Option<Part> {
        let progress = self.progress.get_mut(id)?;
        let Sending { entity, part, command, target, change, previous, .. } = progress.sending.take()?;
        let (hold, load) = ledger.holds.get_mut(id).zip(at.home.get(id))?;
        let is_aim = !hold.is_released() && within_reach(hold.target(), load) == target;
        let must_arrive = hold.is_released() || hold.planned().is_some();
        let report = at.known(&entity).map(|entity| at.level_set(load).whole(&entity.state.setting));
        let track = hold.delivery.track_mut(part);
        let is_overtaken = track.must_repeat
            || report.as_ref().is_some_and(|report| !report.reaches(&command) && track.is_late(report));
        let last = track.last.as_mut()?;
        // The meter's step may be chance. It doesn't outweigh a refusal to come back or to follow the day plan, since
        // trying again does no harm.
        if must_arrive && fate.is_refused() && last.is_metered && !last.is_shown {
            (last.stage, track.position) = (Stage::Sent, last.from.clone());
        }
        let was_refused = fate.is_refused() && last.stage != Stage::Confirmed;
        match fate {
            _ if last.stage == Stage::Confirmed => {}
            Fate::Refused(_) => {
                track.must_repeat =
                    previous.as_ref().is_some_and(|previous| previous.to == command) && !track.is_in_doubt;
                track.last = previous;
                track.expect_late(command.clone(), at.now + DOUBT);
            }
            _ if last.is_blind => {
                last.stage = Stage::Unknown;
                track.position = track.position.after(&command);
                // The call itself got no answer.
                track.must_repeat = *fate == Fate::Unknown;
            }
            Fate::Unknown => last.stage = Stage::Unknown,
            // What the executor saw move was an earlier command, taking effect late.
            Fate::Sent | Fate::Confirmed if is_overtaken => last.stage = Stage::Unknown,
            Fate::Sent | Fate::Confirmed => track.shown(report.unwrap_or_else(|| track.assumed())),
        }
        let has_missed = was_refused || track.unconfirmed().is_some();
        match has_missed {
            // Its room is kept for it, since it may yet start.
            true if !was_refused && change > Watts::ZERO => meter.wait_until(at.now + DOUBT),
            true => meter.forget(change, at.now),
            false => {}
        }
        let is_metered = track.last.as_ref().is_some_and(|last| last.is_metered);
        let wait = if was_refused {
            AFTER_REFUSAL
        } else if is_metered {
            MEMORY
        } else {
            AFTER_SILENCE
        };
        let goal = part.share(&target);
        // A step on the way is no try, once the entity's state has shown it.
        if command == goal || was_refused || !track.last.as_ref().is_some_and(|last| last.is_shown) {
            progress.tries[part as usize].ended(goal, was_refused || track.must_repeat, wait, at.now);
        }
        (is_aim && has_missed).then_some(part)
    }

    fn wake_at(&mut self, time: Time) {
        self.wake = Some(self.wake.map_or(time, |wake| wake.min(time)));
    }

    /// The loads that need a command, those that shed first. Released ones that need none are marked as back.
    fn open<'a>(&mut self, ledger: &mut Ledger, observer: &Observer, at: &Situation<'a>) -> Vec<Open<'a>> {
        let mut open = Vec::new();
        for (id, hold) in ledger.holds.iter_mut().filter(|(_, hold)| !hold.is_back()) {
            let progress = self.progress.entry(id.clone()).or_default();
            let Some(load) = at.commandable(id).filter(|_| progress.sending.is_none()) else { continue };
            // An entity that gets a new id leaves its command behind.
            hold.delivery.tracks_mut().for_each(Track::lose_track);
            let target = within_reach(hold.target(), load);
            let needed = next_command(load, hold, &target, &progress.tries, at);
            for track in hold.delivery.tracks_mut() {
                track.staged.take_if(|(staged, _)| needed.as_ref().is_none_or(|needed| needed.command != *staged));
            }
            progress.has_failed = false;
            let Some(needed) = needed else {
                hold.delivery.back_at = hold.is_released().then_some(at.now);
                if !hold.delivery.is_in_doubt() {
                    progress.tries = Default::default();
                }
                continue;
            };
            let is_as_wanted = at.report(load).is_some_and(|report| report.reaches(&target));
            if is_as_wanted || !observer.is_undecided(id) {
                let (level_set, assumed) = (at.level_set(load), hold.delivery.assumed());
                let from = if assumed.value.is_some() { needed.from.or(&assumed) } else { needed.from.clone() };
                let draw = |setting: &Setting| hold.draw.at(hold.draw.level(&level_set, setting));
                // A repeat has had its room already.
                let is_done =
                    assumed.reaches(&target) || (needed.is_precaution && !hold.keeps_times() && !hold.needs_headroom());
                let rise = draw(&from.after(&target)) - draw(&from);
                let rise = if is_done { rise.min(Watts::ZERO) } else { rise };
                open.push(Open { load, target, needed, from, rise });
            }
        }
        open.sort_by_key(|open| open.rise > Watts::ZERO);
        open
    }

    /// Forgets the loads that are back, once no late report can follow.
    fn forget_those_back(&mut self, ledger: &mut Ledger, observer: &Observer, now: Time) {
        ledger.holds.retain(|id, hold| {
            let Some(back_at) = hold.delivery.back_at.filter(|_| hold.is_released()) else { return true };
            let watch = if observer.is_disputed(id) { LONGEST_WATCH } else { MEMORY };
            let times = hold.delivery.tracks().flat_map(|track| {
                track.overdue.iter().map(|(_, until)| *until).chain(track.last.as_ref().map(|_| back_at + watch))
            });
            times.max().filter(|&until| now < until).inspect(|&until| self.wake_at(until)).is_some()
        });
        self.progress.retain(|id, progress| progress.sending.is_some() || ledger.holds.contains_key(id));
    }

    /// Until when the command has to wait for the load's shortest times, or for its last try.
    fn wait_for(&mut self, open: &Open, switches: bool, ledger: &Ledger, at: &Situation) -> Option<Time> {
        let (hold, progress) = (&ledger.holds[&open.load.id], self.progress.get_mut(&open.load.id)?);
        let tries = &progress.tries[open.needed.part as usize];
        let is_urgent = hold.delivery.track(open.needed.part).must_repeat && !tries.has_erred;
        let retry_at = tries.next_at(&open.needed.goal).filter(|&time| at.now < time && !is_urgent);
        progress.has_failed = retry_at.is_some() && !open.needed.is_precaution;
        let is_off = hold.counts_as_off(&at.level_set(open.load));
        ledger
            .locked_until(open.load, is_off, Occasion::Asked, at)
            .filter(|_| switches && hold.keeps_times())
            .max(retry_at)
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
        let all_open = self.open(ledger, gates.observer, at);
        let mut big_ones = all_open.iter().filter(|open| open.rise > BIG).count() as u32;
        let sheds = |progress: &Progress| progress.sending.as_ref().is_some_and(|sent| sent.change < Watts::ZERO);
        let (mut is_shedding, mut moves) = (self.progress.values().any(sheds), Vec::new());
        let mut is_big_staged = false;
        for open in all_open {
            let (id, level_set, rise) = (&open.load.id, at.level_set(open.load), open.rise);
            let hold = &ledger.holds[id];
            let switches = hold.counts_as_off(&level_set) != hold.is_off(&level_set, &open.from.after(&open.target));
            if let Some(until) = self.wait_for(&open, switches, ledger, at) {
                self.wake_at(until);
                continue;
            }
            let hold = ledger.holds.get_mut(id).expect("it is held");
            let needs_headroom = rise > Watts::ZERO && hold.needs_headroom();
            if needs_headroom && is_shedding && (open.load.kind != Kind::Light || gates.room.is_some()) {
                self.has_line = true;
                continue;
            }
            let shortest_run = if switches { at.rules.of(id).shortest(false) } else { Duration::ZERO };
            if needs_headroom && gates.room.is_some_and(|room| rise > room.for_load(shortest_run)) {
                let level = hold.draw.level(&level_set, &open.from);
                if level < hold.base_level() - 0.5 {
                    hold.for_limit = Some(Aim { setting: level_set.as_level(&open.from), level, cost: 0 });
                } else {
                    (hold.for_event, self.was_refused) = (None, true);
                }
                continue;
            }
            // Loads that wait in line are not staged, so that a crash leaves little in doubt.
            let is_big = rise > BIG && hold.target_level() <= hold.level && hold.planned().is_none();
            if is_big && (at.now < self.next_big || is_big_staged) {
                self.has_line = true;
                self.wake_at(self.next_big);
                continue;
            }
            hold.delivery.track_mut(open.needed.part).staged.get_or_insert((open.needed.command.clone(), at.now));
            if !(gates.is_secured)(id, hold, &open.needed.command) {
                self.has_line |= gates.is_securing && hold.is_returning();
                is_big_staged |= is_big;
                is_shedding |= gates.is_securing && rise < Watts::ZERO;
                continue;
            }
            if is_big {
                self.next_big =
                    at.now + gates.done_by.map_or(STAGGER, |time| STAGGER.min(time.since(at.now) / big_ones));
                big_ones -= 1;
            }
            gates.room = gates.room.map(|room| room.less(rise.max(Watts::ZERO)));
            is_shedding |= rise < Watts::ZERO;
            moves.extend(self.send(open, hold, meter, feedback, at));
        }
        self.forget_those_back(ledger, gates.observer, at.now);
        moves
    }

    fn send(
        &mut self,
        open: Open,
        hold: &mut Hold,
        meter: &mut Meter,
        feedback: &mut Feedback,
        at: &Situation,
    ) -> Option<Move> {
        let Open { load, target, needed: Needed { part, from, command, .. }, .. } = open;
        let entity = at.home.get(part.entity(&load.id, at)?)?;
        // A slow charger's other entity may have yet to show the command before this one.
        let own = hold.delivery.track(part).position.clone();
        let position = if hold.delivery.parts().count() > 1 { own.or(&hold.delivery.presumed()) } else { own };
        let level_set = at.level_set(load);
        let levels = (hold.draw.level(&level_set, &position), hold.draw.level(&level_set, &position.after(&command)));
        let change = hold.draw.at(levels.1) - hold.draw.at(levels.0);
        meter.expect(change, at.now);
        if ramps(load) {
            meter.wait_until(at.now + RAMP);
        }
        feedback.sent(load, hold, levels, meter, at);

        let is_blind = entity.state.setting.reaches(&command);
        let previous =
            hold.delivery.track_mut(part).send(from.clone(), command.clone(), is_blind, lateness(&load.id), at.now);
        let sending = Sending {
            entity: entity.id.clone(),
            part,
            command: command.clone(),
            target,
            level: levels.1,
            change,
            previous,
        };
        self.progress.entry(load.id.clone()).or_default().sending = Some(sending);
        let authority = match () {
            () if hold.is_returning() => Authority::Return,
            () if hold.planned().is_some() => Authority::Plan,
            () if hold.target_level() > hold.level => Authority::Claim(Direction::Increase),
            () => Authority::Claim(Direction::Reduce),
        };
        Some(Move { entity: entity.id.clone(), setting: command, from, authority })
    }

    pub fn deadline(&self) -> Option<Time> {
        self.wake
    }
}
