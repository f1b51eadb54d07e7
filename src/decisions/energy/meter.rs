//! The home's meter: whether it can be believed, and what it will read once it has shown Steward's commands.

use std::collections::VecDeque;
use std::time::Duration;

use super::report::MeterFault;
use super::window::Usage;
use crate::base::units::{Time, Watts, minutes, seconds};

/// Headroom counts as steady once it has lasted this long.
const STEADY: Duration = seconds(15);
const SHORTEST_LAG: Duration = seconds(8);
const LONGEST_LAG: Duration = minutes(2);
/// A meter that has said nothing since a command gets at least this long.
const SILENCE: Duration = seconds(30);
/// The phases of one meter report within this time.
const TOGETHER: Duration = Duration::from_millis(200);
const MOST_PEAKS: usize = 256;
/// A reading above this, and several times any before it, is taken for an error code such as 65,535.
const LARGE: Watts = Watts::whole(30_000);
const LEAP: f64 = 4.0;
/// An error code stays the same. So many different large readings in a row are real.
const LARGE_IN_A_ROW: u8 = 4;
/// A home battery keeps the meter within this of zero.
const NEAR_ZERO: Watts = Watts::whole(100);

/// The commands that the meter has not shown yet: the reading before them, and the change expected.
#[derive(Clone, Debug)]
struct Unseen {
    before: Watts,
    change: Watts,
    last_sent: Time,
    /// A slow device may not have acted before then.
    not_before: Time,
}

#[derive(Clone, Debug, Default)]
pub struct Meter {
    /// What the grid's and the battery's sensors say, believed or not.
    grid: Option<Watts>,
    battery: Option<Watts>,
    /// When either last changed.
    pub read_at: Time,
    /// When the grid's reading last changed. A battery may keep it still near zero, so there its changes count too.
    pub still_since: Time,
    /// The time between the last two readings.
    gap: Duration,
    largest: Option<Watts>,
    large_in_a_row: u8,
    doubt: Option<MeterFault>,
    /// It stays near zero whatever the loads do, so a battery is behind it.
    is_masked: bool,
    unseen: Option<Unseen>,
    /// Earlier readings that no later one has reached, each with the time when it was replaced.
    peaks: VecDeque<(Time, Watts)>,
    pub usage: Usage,
}

impl Meter {
    pub fn resuming(usage: Usage) -> Self {
        Self { usage, ..Self::default() }
    }

    pub fn read(&mut self, grid: Option<Watts>, battery: Option<Watts>, now: Time) {
        if (grid, battery) == (self.grid, self.battery) {
            return;
        }
        if let Some(last) = self.reading() {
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
        if grid != self.grid || grid.is_some_and(|watts| watts.abs() <= NEAR_ZERO) {
            self.still_since = now;
            self.doubt = grid.is_some_and(|watts| self.is_absurd(watts.abs())).then_some(MeterFault::Absurd);
        }
        (self.grid, self.battery, self.read_at) = (grid, battery, now);
        let reading = self.reading();
        self.is_masked &= self.is_near_zero();
        self.usage.read(reading, now);
        self.unseen.take_if(|own| reading.is_some_and(|watts| (watts - own.before).get() / own.change.get() >= 0.75));
    }

    fn is_absurd(&mut self, size: Watts) -> bool {
        // With no reading before it, only the value itself tells: a register that is full.
        let is_full = || [0, 1].iter().any(|more| (size.get() as u64 + more).is_power_of_two());
        let is_leap = size > LARGE && self.largest.map_or_else(is_full, |largest| size > largest.times(LEAP));
        self.large_in_a_row = if is_leap && size <= Watts::MOST { self.large_in_a_row + 1 } else { 0 };
        let is_absurd = size > Watts::MOST || (is_leap && self.large_in_a_row < LARGE_IN_A_ROW);
        if !is_absurd {
            self.largest = self.largest.max(Some(size));
        }
        is_absurd
    }

    /// Marks the meter as frozen, because it has not followed the loads. It is not believed until it changes.
    pub fn freeze(&mut self, now: Time) {
        self.doubt = Some(MeterFault::Frozen);
        self.usage.read(None, now);
    }

    /// Notes that a battery hides the loads' changes. That lasts until the home's draw moves away from zero.
    pub fn mask(&mut self) {
        self.is_masked = true;
    }

    pub fn is_masked(&self) -> bool {
        self.is_masked
    }

    pub fn is_near_zero(&self) -> bool {
        self.home_draw().is_some_and(|watts| watts.abs() <= NEAR_ZERO)
    }

    pub fn fault(&self) -> Option<MeterFault> {
        self.doubt.or(self.grid.is_none().then_some(MeterFault::Away))
    }

    /// The grid's power, unless there is a fault. Positive is import.
    pub fn reading(&self) -> Option<Watts> {
        self.grid.filter(|_| self.doubt.is_none())
    }

    /// What the home itself draws, from the grid and from its battery.
    pub fn home_draw(&self) -> Option<Watts> {
        Some(self.reading()? + self.battery?)
    }

    /// Steward has sent a command that changes the draw by this much.
    pub fn expect(&mut self, change: Watts, now: Time) {
        self.unseen = self.caught_up_at(now).and(self.unseen.take());
        let Some(before) = self.reading().filter(|_| change != Watts::ZERO) else { return };
        let unseen = self.unseen.get_or_insert(Unseen { before, change: Watts::ZERO, last_sent: now, not_before: now });
        (unseen.change, unseen.last_sent) = (unseen.change + change, now);
        self.unseen.take_if(|unseen| unseen.change == Watts::ZERO);
    }

    /// Withdraws an expected change, because its command had no effect.
    pub fn forget(&mut self, change: Watts, now: Time) {
        if self.caught_up_at(now).is_some() {
            self.expect(-change, now);
        }
    }

    /// Keeps expecting the change until at least this time, for a slow device.
    pub fn wait_until(&mut self, time: Time) {
        self.unseen.iter_mut().for_each(|unseen| unseen.not_before = unseen.not_before.max(time));
    }

    /// Stops expecting any change, because the meter has shown all that it is going to.
    pub fn catch_up(&mut self) {
        self.unseen = None;
    }

    /// How long a change at that time may take to show.
    pub fn lag(&self, changed_at: Time) -> Duration {
        (2 * self.gap).clamp(if self.read_at >= changed_at { SHORTEST_LAG } else { SILENCE }, LONGEST_LAG)
    }

    /// When the meter should have shown Steward's commands. `None` if none is outstanding.
    pub fn caught_up_at(&self, now: Time) -> Option<Time> {
        self.unseen
            .as_ref()
            .map(|unseen| unseen.not_before.max(unseen.last_sent + self.lag(unseen.last_sent)))
            .filter(|&time| time > now)
    }

    /// The reading, plus the effect of the commands that it has not shown yet.
    pub fn expected(&self, now: Time) -> Option<Watts> {
        let reading = self.reading()?;
        Some(match self.unseen.as_ref().filter(|_| self.caught_up_at(now).is_some()) {
            Some(unseen) if unseen.change < Watts::ZERO => reading.min(unseen.before.max(reading) + unseen.change),
            Some(unseen) => reading.max(unseen.before + unseen.change),
            None => reading,
        })
    }

    /// The highest reading of the last `STEADY`, or the expected one if that is higher.
    pub fn peak(&self, now: Time) -> Option<Watts> {
        let recent = self.peaks.iter().filter(|(at, _)| now.since(*at) < STEADY).map(|(_, watts)| *watts);
        recent.chain([self.expected(now)?]).max()
    }
}
