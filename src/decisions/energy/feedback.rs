//! Compares Steward's commands with the meter's steps, to confirm commands and to correct loads' watts.

use std::collections::VecDeque;
use std::time::Duration;

use super::diagnosis::{Finding, Suspect, explain, known_cause};
use super::draw::{Correction, Source, sensor_reading};
use super::hold::Hold;
use super::ledger::Ledger;
use super::meter::Meter;
use super::situation::Situation;
use super::track::Stage;
use crate::base::home::{Entity, EntityId, Kind};
use crate::base::units::{Time, Watts, minutes, seconds};

/// A polled device reports a change up to this long after the meter has shown it.
pub const MEMORY: Duration = seconds(100);
const MOST_SAMPLES: usize = 256;
/// Chargers and thermostats take this long to follow a command.
pub const RAMP: Duration = seconds(30);
/// A comparison that has not ended by then has too much else in it.
const LONGEST: Duration = minutes(4);
/// A step within this share of the one expected agrees with it.
const AGREEMENT: f64 = 0.05;
/// As a share of a load's full watts.
const LARGE_STEP: f64 = 1.0 / 3.0;
/// No smaller step is told from noise.
const SMALLEST_STEP: Watts = Watts::whole(20);
/// A meter that has not moved for this many loads in a row is frozen. One load may just draw nothing.
const MISSES_OF_A_FROZEN_METER: usize = 2;
/// A meter that moves, and has shown nothing of this many loads, doesn't measure them.
const MOST_MISSES: usize = 3;
const MISS_MEMORY: Duration = minutes(10);
/// How long a correction with no known cause counts.
const SEEMS_OFF_FOR: Duration = minutes(120);
const IDLE_FOR: Duration = minutes(15);

/// One load's commands within a comparison.
#[derive(Clone, Debug)]
struct Moved {
    id: EntityId,
    suspect: Suspect,
    /// The change of the latest command alone, and its time.
    latest: Watts,
    sent_at: Time,
    /// Its level and its own sensor's reading, before the first command.
    level: f64,
    reading: Option<Watts>,
    is_slow: bool,
}

/// The commands that the meter has not shown yet.
#[derive(Clone, Debug)]
struct Comparison {
    before: Watts,
    was_near_zero: bool,
    began: Time,
    /// When a device last acted, or was still waited for.
    acted_at: Time,
    moves: Vec<Moved>,
    /// Another load changed meanwhile.
    is_spoilt: bool,
}

/// What came of a comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conclusion {
    Unchanged,
    /// Some loads give less than was thought.
    FallsShort,
    /// The plan has done more than it should, and is to be put right at once.
    Overshot,
}

#[derive(Debug, Default)]
pub struct Feedback {
    open: Option<Comparison>,
    /// The sum of Steward's own steps.
    own: Watts,
    /// The home's draw without them, at each change of the last moments.
    others: VecDeque<(Time, Watts)>,
    /// The latest loads of which the meter showed nothing.
    misses: Vec<(EntityId, Time)>,
}

pub fn ramps(load: &Entity) -> bool {
    matches!(load.kind, Kind::Number | Kind::Climate)
}

fn is_about(step: Watts, expected: Watts) -> bool {
    (0.75..=1.3).contains(&(step.get() / expected.get()))
}

impl Feedback {
    /// A command takes the load from one level to another.
    pub fn sent(&mut self, load: &Entity, hold: &Hold, (from, to): (f64, f64), meter: &Meter, at: &Situation) {
        let (draw, Some(before)) = (&hold.draw, meter.home_draw()) else { return };
        let (change, working) = (draw.at(to) - draw.at(from), draw.working_at(to) - draw.working_at(from));
        if working == Watts::ZERO {
            return;
        }
        let open = self.open.get_or_insert_with(|| Comparison {
            before,
            was_near_zero: meter.is_near_zero(),
            began: at.now,
            acted_at: at.now,
            moves: Vec::new(),
            is_spoilt: false,
        });
        open.acted_at = at.now;
        // The day plan repeats a command that is overdue, so the meter's step can't be matched to the commands.
        open.is_spoilt |= hold.planned().is_some() && hold.delivery.tracks().any(|track| track.unconfirmed().is_some());
        if let Some(moved) = open.moves.iter_mut().find(|moved| moved.id == load.id) {
            (moved.suspect.change, moved.latest, moved.sent_at) = (moved.suspect.change + change, change, at.now);
            moved.suspect.if_working = moved.suspect.if_working.map(|so_far| so_far + working);
            return;
        }
        let reading = sensor_reading(&load.id, at).filter(|&watts| watts > Watts::ZERO && to < from);
        let suspect = Suspect {
            change,
            if_working: draw.is_idle.then_some(working),
            if_kilowatts: reading.filter(|_| draw.is_idle).map(|watts| watts.times(1e3 * (to - from) / from)),
            is_estimate: draw.source.is_estimate(),
            has_phases: load.kind == Kind::Number,
            may_idle: !matches!(load.kind, Kind::Light | Kind::Fan) && (draw.source != Source::Sensor || to > from),
        };
        let is_slow = ramps(load);
        open.moves.push(Moved {
            id: load.id.clone(),
            suspect,
            latest: change,
            sent_at: at.now,
            level: from,
            reading,
            is_slow,
        });
    }

    pub fn refused(&mut self, id: &EntityId) {
        let Some(open) = &mut self.open else { return };
        for moved in open.moves.iter_mut().filter(|moved| moved.id == *id) {
            moved.suspect.change -= std::mem::take(&mut moved.latest);
        }
        open.moves.retain(|moved| moved.id != *id || moved.suspect.change != Watts::ZERO);
    }

    /// Someone else has changed a load, so the meter's step is not Steward's alone.
    pub fn spoil(&mut self) {
        self.open.iter_mut().for_each(|open| open.is_spoilt = true);
    }

    /// How much the reading usually moves from one report to the next.
    fn noise(&self) -> Watts {
        let readings = || self.others.iter().map(|(_, watts)| *watts);
        let mut steps: Vec<_> = readings().zip(readings().skip(1)).map(|(a, b)| (b - a).abs()).collect();
        steps.sort_unstable();
        if steps.len() < 5 { Watts::ZERO } else { steps[steps.len() / 2] }
    }

    fn is_visible(&self, change: Watts) -> bool {
        change.abs() >= SMALLEST_STEP.max(self.noise().times(3.0))
    }

    /// Whether the draw has changed by about this much since then, and not by Steward's doing.
    /// `None` if the meter can't tell.
    pub fn shows(&self, change: Watts, since: Time, meter: &Meter) -> Option<bool> {
        let can_tell = self.open.is_none() && !meter.is_masked() && self.is_visible(change);
        let now = meter.home_draw().filter(|_| can_tell)? - self.own;
        let first = self.others.partition_point(|(time, _)| *time < since).saturating_sub(1);
        Some(self.others.iter().skip(first).any(|(_, earlier)| is_about(now - *earlier, change)))
    }

    /// Whether it was following the meter before that moment.
    pub fn reaches_back(&self, time: Time) -> bool {
        self.others.front().is_some_and(|(first, _)| *first < time)
    }

    pub fn advance(&mut self, meter: &mut Meter, ledger: &mut Ledger, at: &Situation) -> Option<Conclusion> {
        let Some(draw) = meter.home_draw() else {
            self.open = None;
            self.others.clear();
            return None;
        };
        let conclusion = self.compare(draw, meter, ledger, at);
        if self.open.is_none() && self.others.back().is_none_or(|(_, last)| *last != draw - self.own) {
            self.others.push_back((at.now, draw - self.own));
        }
        while self.others.len() > MOST_SAMPLES || self.others.get(1).is_some_and(|next| at.now.since(next.0) > MEMORY) {
            self.others.pop_front();
        }
        conclusion
    }

    pub fn deadline(&self, meter: &Meter) -> Option<Time> {
        let open = self.open.as_ref()?;
        let ramp = if open.moves.iter().any(|moved| moved.is_slow) { RAMP } else { Duration::ZERO };
        Some((open.acted_at + meter.lag(open.began).max(ramp)).min(open.began + LONGEST))
    }

    /// Confirms the commands that the meter shows and the loads' own states don't. Returns the change still missing.
    fn confirm(&self, open: &Comparison, gap: Watts, ledger: &mut Ledger) -> Watts {
        let is_pending = |moved: &&Moved| {
            let mut sent =
                ledger.holds.get(&moved.id).into_iter().flat_map(|hold| hold.delivery.sent_since(moved.sent_at));
            sent.any(|track| !track.has_stage(Stage::Confirmed)) && moved.latest != Watts::ZERO
        };
        let pending: Vec<_> = open.moves.iter().filter(is_pending).collect();
        let missing: Watts = pending.iter().map(|moved| moved.latest).sum();
        let shows = |change: Watts, is_rough: bool| {
            let step = gap + missing;
            let fits = is_about(step, change) || (is_rough && (0.3..=3.3).contains(&(step.get() / change.get())));
            fits && !open.is_spoilt && self.is_visible(change) && self.is_visible(step)
        };
        let alone: Vec<_> = pending.iter().copied().filter(|moved| shows(moved.latest, false)).collect();
        let is_rough = matches!(pending[..], [only] if only.suspect.is_estimate || only.suspect.has_phases);
        let is_whole = (gap.abs() <= missing.abs().times(0.1) || pending.len() == 1) && shows(missing, is_rough);
        let shown = if is_whole { &pending[..] } else { &alone[..usize::from(alone.len() == 1)] };
        for moved in shown {
            ledger.holds.entry(moved.id.clone()).and_modify(|hold| hold.delivery.metered_since(moved.sent_at));
        }
        missing - shown.iter().map(|moved| moved.latest).sum()
    }

    fn compare(&mut self, draw: Watts, meter: &mut Meter, ledger: &mut Ledger, at: &Situation) -> Option<Conclusion> {
        let is_awaited = |moved: &Moved| {
            ledger
                .holds
                .get(&moved.id)
                .is_some_and(|hold| hold.delivery.tracks().any(|track| track.has_stage(Stage::Sent)))
        };
        let open = self.open.as_mut()?;
        if open.moves.iter().any(is_awaited) {
            open.acted_at = at.now;
        }
        let (is_over, open) = (self.deadline(meter)? <= at.now, self.open.as_ref()?);
        let suspects: Vec<_> = open.moves.iter().map(|moved| moved.suspect.clone()).collect();
        let (step, expected) = (draw - open.before, suspects.iter().map(|own| own.change).sum::<Watts>());
        let (gap, missing) = (step - expected, self.confirm(open, step - expected, ledger));
        let agrees = is_about(step, expected) && gap.abs() <= expected.abs().times(AGREEMENT).max(self.noise());
        let is_larger = |(_, finding): (usize, Finding)| !matches!(finding, Finding::Idle | Finding::Off(..1.0));
        let is_clear = missing == Watts::ZERO && (agrees || known_cause(&suspects, gap).is_some_and(is_larger));
        if !is_clear && !is_over {
            return None;
        }
        let open = self.open.take()?;
        let is_one_way = suspects.iter().all(|own| own.change <= Watts::ZERO)
            || suspects.iter().all(|own| own.change >= Watts::ZERO);
        let is_clean = missing == Watts::ZERO && !open.is_spoilt && is_one_way && at.now < open.began + LONGEST;
        self.misses.retain(|(_, time)| at.now.since(*time) < MISS_MEMORY);
        let findings = match () {
            // Under a limit, a load that is a little larger than was thought would go on and off without end.
            () if agrees
                && is_clean
                && suspects.len() == 1
                && !ledger.limits().is_empty()
                && step.abs() > expected.abs().times(1.02) =>
            {
                vec![(0, Finding::SeemsOff(step.get() / expected.get()))]
            }
            () if agrees || !is_clean || !self.is_visible(gap) => Vec::new(),
            // A battery that Steward doesn't know of may have taken up the rest.
            () if meter.is_near_zero() && step.abs() < expected.abs() => {
                if open.was_near_zero {
                    meter.mask();
                }
                self.others.clear();
                return Some(Conclusion::Unchanged);
            }
            () if !self.is_visible(step) => {
                if let Some(conclusion) = self.missed(&open, meter, ledger, at.now) {
                    self.others.clear();
                    return Some(conclusion);
                }
                explain(&suspects, gap)
            }
            () => explain(&suspects, gap),
        };
        let is_explained = agrees || !findings.is_empty();
        self.own += step;
        if !is_explained {
            // What else happened meanwhile can't be told from Steward's own steps.
            self.others.clear();
        }
        if is_explained && self.is_visible(step) {
            self.misses.clear();
            meter.catch_up();
            let is_idle = |index: usize| findings.contains(&(index, Finding::Idle));
            for (_, moved) in open.moves.iter().enumerate().filter(|(index, _)| !is_idle(*index)) {
                ledger.holds.entry(moved.id.clone()).and_modify(|hold| hold.delivery.metered_since(moved.sent_at));
            }
        }
        let conclusions = findings.into_iter().map(|(index, finding)| correct(&open.moves[index], finding, ledger, at));
        Some(conclusions.max_by_key(|conclusion| *conclusion as u8).unwrap_or(Conclusion::Unchanged))
    }

    /// The meter has shown nothing of these loads. Gives a conclusion if that is the meter's fault and not theirs.
    fn missed(&mut self, open: &Comparison, meter: &mut Meter, ledger: &mut Ledger, now: Time) -> Option<Conclusion> {
        // A thermostat may take its time over a new set point.
        let is_sure = |moved: &&Moved| {
            moved.suspect.change != Watts::ZERO
                && ledger.holds.get(&moved.id).is_some_and(|hold| hold.draw.set_points.is_none())
        };
        self.misses.retain(|(id, _)| open.moves.iter().all(|moved| moved.id != *id));
        let earlier = self.misses.len();
        self.misses.extend(open.moves.iter().filter(is_sure).map(|moved| (moved.id.clone(), open.began)));
        if self.misses.iter().filter(|(_, time)| meter.still_since <= *time).count() < MISSES_OF_A_FROZEN_METER {
            return (earlier >= MOST_MISSES).then_some(Conclusion::Unchanged);
        }
        meter.freeze(now);
        for (id, _) in self.misses.drain(..) {
            ledger.corrections.remove(&id);
            ledger.holds.entry(id).and_modify(|hold| hold.draw.is_idle = false);
        }
        Some(Conclusion::Overshot)
    }
}

fn correct(moved: &Moved, finding: Finding, ledger: &mut Ledger, at: &Situation) -> Conclusion {
    let Some((hold, load)) = ledger.holds.get_mut(&moved.id).zip(at.home.get(&moved.id)) else {
        return Conclusion::Unchanged;
    };
    // The day plan moves a charger in small steps all day, and counts its energy by these watts. A passing cloud or a
    // fridge must not be taken for a fault in them.
    let is_small = moved.suspect.change.abs() < hold.draw.working_at(100.0).times(LARGE_STEP) && !hold.draw.is_idle;
    if hold.planned().is_some() && is_small {
        return Conclusion::Unchanged;
    }
    let is_rise = moved.suspect.change > Watts::ZERO;
    let is_increase = hold.target_level() > hold.level || (is_rise && hold.planned().is_some());
    let (factor, until) = match finding {
        // A heater that comes back need not heat at once.
        Finding::Idle | Finding::SeemsOff(..1.0) if is_rise && !is_increase => return Conclusion::Unchanged,
        Finding::Idle if !is_increase => {
            hold.draw.is_idle = true;
            return Conclusion::FallsShort;
        }
        Finding::Idle => (0.0, Some(at.now + IDLE_FOR)),
        Finding::Off(factor) => (factor, None),
        Finding::SeemsOff(factor) => (factor, Some(at.now + SEEMS_OFF_FOR)),
        Finding::Working => {
            hold.draw.is_idle = false;
            return Conclusion::Overshot;
        }
        Finding::Kilowatts => {
            hold.draw.follow_sensor(load, moved.level, moved.reading.unwrap_or_default().times(1e3));
            ledger.corrections.insert(moved.id.clone(), Correction::of(&hold.draw, 1e3, None, None));
            return Conclusion::Overshot;
        }
    };
    let correction = Correction::of(&hold.draw, factor, ledger.corrections.get(&moved.id), until);
    ledger.corrections.insert(moved.id.clone(), correction);
    hold.draw.correct(factor);
    if factor > 1.0 || is_increase { Conclusion::Overshot } else { Conclusion::FallsShort }
}
