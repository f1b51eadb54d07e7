//! Counts the scheduler's work, so that it is bounded without a clock.

use super::problem::Day;

const MOST_STEPS: usize = 3_000_000;
/// A day with parts is a live one, whose planning shares a thread with spoken commands.
const MOST_LIVE_STEPS: usize = 250_000;
const LIVE_STEPS_PER_SLOT_AND_RUN: usize = 60;

/// A step is about one slot looked at once.
pub struct Budget {
    spent: usize,
    most: usize,
}

impl Budget {
    pub fn of(day: &Day) -> Self {
        // Small days are cheap to search well.
        let live = LIVE_STEPS_PER_SLOT_AND_RUN * day.slots.len().max(192) * (day.runs.len() + 1);
        Self { spent: 0, most: if day.uses_parts { live.min(MOST_LIVE_STEPS) } else { MOST_STEPS } }
    }

    pub fn spend(&mut self, steps: usize) {
        self.spent += steps;
    }

    pub fn has_spent(&self, share: f64) -> bool {
        self.spent as f64 >= share * self.most as f64
    }
}
