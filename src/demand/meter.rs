//! What the home draws: the meter, corrected for moves that it hasn't shown yet, and summed up for billing windows.

use std::collections::VecDeque;
use std::time::Duration;

use crate::home::EntityId;
use crate::units::{Time, Watts, minutes, seconds};

/// Room counts once it has been there this long.
pub const STEADY: Duration = seconds(15);
const SHORTEST_LAG: Duration = seconds(8);
const LONGEST_LAG: Duration = minutes(2);
/// A meter that has said nothing since a move gets at least this long.
const SILENCE: Duration = seconds(30);
/// The phases of one meter report within this time.
const TOGETHER: Duration = Duration::from_millis(200);
const QUARTER_MS: i64 = 900_000;
const MOST_PEAKS: usize = 256;

/// Steward's moves since a reading.
#[derive(Clone, Debug)]
struct Unseen {
    before: Watts,
    change: Watts,
    last_move: Time,
    /// The load that made them all, if one did.
    only: Option<EntityId>,
}

/// One quarter of an hour by the clock.
#[derive(Clone, Copy, Debug, Default)]
struct Quarter {
    number: i64,
    joules: f64,
    /// How much of it the meter was there for.
    seconds: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Meter {
    reading: Option<Watts>,
    pub read_at: Time,
    /// The time between its last two readings.
    gap: Duration,
    unseen: Option<Unseen>,
    /// A load that has just moved alone, with the meter's step over the one expected.
    pub surprise: Option<(EntityId, f64)>,
    /// Earlier readings that no later one has reached, each with the time when it was replaced.
    peaks: VecDeque<(Time, Watts)>,
    quarters: [Quarter; 4],
}

impl Meter {
    pub fn read(&mut self, reading: Option<Watts>, now: Time) {
        if reading == self.reading {
            return;
        }
        self.quarters = self.quarters_until(now);
        if let Some(last) = self.reading {
            self.peaks.retain(|&(at, watts)| watts > last && now.since(at) < STEADY);
            if self.peaks.len() == MOST_PEAKS {
                self.peaks.back_mut().expect("it is full").0 = now;
            } else {
                self.peaks.push_back((now, last));
            }
            // A meter that reports only changes is silent in a quiet home, so one long gap doesn't make it slow.
            if now.since(self.read_at) >= TOGETHER {
                self.gap = now.since(self.read_at).min(2 * self.gap + seconds(2));
            }
        }
        (self.reading, self.read_at) = (reading, now);
        let has_shown = |unseen: &mut Unseen| {
            reading.is_none_or(|watts| (watts - unseen.before).get() / unseen.change.get() >= 0.75)
        };
        if let Some((unseen, watts)) = self.unseen.take_if(has_shown).zip(reading) {
            self.surprise = unseen.only.map(|id| (id, (watts - unseen.before).get() / unseen.change.get()));
        }
    }

    /// Steward has sent a command that changes the draw by this much, or has learned that one didn't.
    pub fn expect(&mut self, id: &EntityId, change: Watts, now: Time) {
        self.unseen = self.caught_up_at(now).and(self.unseen.take());
        let Some(before) = self.reading.filter(|_| change != Watts::ZERO) else { return };
        let unseen =
            self.unseen.get_or_insert(Unseen { before, change: Watts::ZERO, last_move: now, only: Some(id.clone()) });
        unseen.only.take_if(|only| only != id);
        (unseen.change, unseen.last_move) = (unseen.change + change, now);
        self.unseen.take_if(|unseen| unseen.change == Watts::ZERO);
    }

    /// A command that was expected to make this change has failed.
    pub fn forget(&mut self, id: &EntityId, change: Watts, now: Time) {
        if self.caught_up_at(now).is_some() {
            self.expect(id, -change, now);
        }
    }

    /// How long a move may take to show.
    pub fn lag(&self, moved_at: Time) -> Duration {
        (2 * self.gap).clamp(if self.read_at >= moved_at { SHORTEST_LAG } else { SILENCE }, LONGEST_LAG)
    }

    /// When the reading will be believed as it stands. `None` if it is already.
    pub fn caught_up_at(&self, now: Time) -> Option<Time> {
        self.unseen.as_ref().map(|unseen| unseen.last_move + self.lag(unseen.last_move)).filter(|&time| time > now)
    }

    /// `None` while the meter is away.
    pub fn draw(&self, now: Time) -> Option<Watts> {
        let reading = self.reading?;
        Some(match self.unseen.as_ref().filter(|_| self.caught_up_at(now).is_some()) {
            Some(unseen) if unseen.change < Watts::ZERO => reading.min(unseen.before.max(reading) + unseen.change),
            Some(unseen) => reading.max(unseen.before + unseen.change),
            None => reading,
        })
    }

    /// The highest draw of the last moments.
    pub fn peak(&self, now: Time) -> Option<Watts> {
        let recent = self.peaks.iter().filter(|(at, _)| now.since(*at) < STEADY).map(|(_, watts)| *watts);
        recent.chain([self.draw(now)?]).max()
    }

    /// The quarters with the standing reading counted up to now. Export is not billed, and makes up for nothing.
    fn quarters_until(&self, now: Time) -> [Quarter; 4] {
        let (mut quarters, mut from) = (self.quarters, self.read_at.0.max(now.0 - 4 * QUARTER_MS));
        while let Some(watts) = self.reading.filter(|_| from < now.0) {
            let number = from.div_euclid(QUARTER_MS);
            let (quarter, until) = (&mut quarters[number.rem_euclid(4) as usize], now.0.min((number + 1) * QUARTER_MS));
            if quarter.number != number {
                *quarter = Quarter { number, ..Quarter::default() };
            }
            let seconds = (until - from) as f64 / 1000.0;
            (quarter.joules, quarter.seconds) =
                (quarter.joules + watts.get().max(0.0) * seconds, quarter.seconds + seconds);
            from = until;
        }
        quarters
    }

    /// The joules used in the running window, and the seconds that are left of it. Where the meter wasn't there,
    /// the home is taken to have drawn as it did when it was, and no more than `most`.
    pub fn window(&self, length: Duration, most: Watts, now: Time) -> (f64, f64) {
        let gone = now.0.rem_euclid(length.as_millis() as i64);
        let numbers = (now.0 - gone).div_euclid(QUARTER_MS)..=now.0.div_euclid(QUARTER_MS);
        let quarters = self.quarters_until(now).into_iter().filter(|quarter| numbers.contains(&quarter.number));
        let (joules, seconds) =
            quarters.fold((0.0, 0.0), |sum, quarter| (sum.0 + quarter.joules, sum.1 + quarter.seconds));
        let usual = if seconds > 0.0 { joules / seconds } else { self.reading.unwrap_or(most).get() };
        let gone = gone as f64 / 1000.0;
        (joules + (gone - seconds).max(0.0) * usual.clamp(0.0, most.get()), length.as_secs_f64() - gone)
    }
}
