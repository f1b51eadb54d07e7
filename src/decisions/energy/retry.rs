//! Which command a held load needs next, and when one that has shown no effect is sent again.

use std::time::Duration;

use super::delivery::Part;
use super::hold::Hold;
use super::levels::LevelSet;
use super::observer::NEAR;
use super::situation::Situation;
use super::track::Stage;
use crate::base::home::{Entity, Kind, Setting};
use crate::base::units::{Time, minutes};

const SLOWEST_RETRY: Duration = minutes(5);
/// How often a command is sent in all where nothing can show whether it is still needed.
const MOST_TRIES: u32 = 3;
/// A device that is nearly back and doesn't move may round its setting, or be deaf for a while. This many tries take an hour.
const MOST_TRIES_WHEN_NEAR: u32 = 15;

/// How often an entity has been sent towards the same goal.
#[derive(Clone, Debug, Default)]
pub struct Tries {
    goal: Setting,
    count: u32,
    next_at: Time,
    /// Even a repeat that is urgent has to wait.
    pub has_erred: bool,
}

impl Tries {
    pub fn of(&self, goal: &Setting) -> u32 {
        if self.goal == *goal { self.count } else { 0 }
    }

    /// When it may be sent there again.
    pub fn next_at(&self, goal: &Setting) -> Option<Time> {
        (self.of(goal) > 0).then_some(self.next_at)
    }

    /// The command has ended. Each wait is twice the one before.
    pub fn ended(&mut self, goal: Setting, has_erred: bool, first_wait: Duration, now: Time) {
        let count = self.of(&goal);
        let next_at = now + first_wait.saturating_mul(1 << count.min(16)).min(SLOWEST_RETRY);
        *self = Self { goal, count: count + 1, next_at, has_erred };
    }

    pub fn hurry(&mut self, by: Time) {
        self.next_at = self.next_at.min(by);
    }
}

/// A command that one of a load's entities needs.
#[derive(Clone, Debug)]
pub struct Needed {
    pub part: Part,
    /// Where the entity is taken to be, which its state may not show.
    pub from: Setting,
    /// Its share of the load's target, and the command that leads there or a step towards it.
    pub goal: Setting,
    pub command: Setting,
    /// It only makes sure of what the entity has done already.
    pub is_precaution: bool,
}

/// The next command towards the load's target, if it needs one.
pub fn next_command(
    load: &Entity,
    hold: &Hold,
    target: &Setting,
    tries: &[Tries; 2],
    at: &Situation,
) -> Option<Needed> {
    let mut needed: Vec<_> = hold
        .delivery
        .parts()
        .filter_map(|(part, _)| {
            let goal = part.share(target);
            let from = start(load, hold, part, &goal, tries[part as usize].of(&goal), at)?;
            // A thermostat may start with a set point of its own, and needs one sent only if that is the wrong one.
            let wakes = load.kind == Kind::Climate && from.is_off() && goal.on == Some(true);
            let is_precaution = hold.delivery.track(part).position.reaches(&goal);
            Some(Needed {
                part,
                command: if wakes { LevelSet::Switch.own_part(&goal) } else { goal.clone() },
                goal,
                from,
                is_precaution,
            })
        })
        .collect();
    // A charger's current is changed while it runs, if it can be, and it never starts at more than it is to have.
    let starts = target.on == Some(true) && target.value >= hold.delivery.assumed().value;
    // One entity's command that goes on failing doesn't hold up the other's.
    needed.sort_by_key(|own| {
        (tries[own.part as usize].next_at(&own.goal).filter(|&time| time > at.now), (own.part == Part::Load) == starts)
    });
    needed.into_iter().next()
}

/// Where a command that takes the entity to its goal has to start from. `None` if none is needed.
fn start(load: &Entity, hold: &Hold, part: Part, goal: &Setting, tries: u32, at: &Situation) -> Option<Setting> {
    let (track, assumed) = (hold.delivery.track(part), hold.delivery.track(part).assumed());
    if !assumed.reaches(goal) {
        return Some(assumed);
    }
    let last = track.last.as_ref()?;
    let is_silent = part.entity(&load.id, at).is_none_or(|entity| at.known(entity).is_none());
    let is_unconfirmed = last.stage == Stage::Unknown && tries < MOST_TRIES;
    let is_needed = if track.must_repeat {
        true
    } else if !hold.is_released() {
        // An event finds its watts elsewhere, but no other load can do a run.
        (is_unconfirmed || (hold.planned().is_some() && last.stage == Stage::Unknown)) && !last.is_blind
    } else if is_silent || track.seen.reaches(goal) {
        // Only the meter can show that a tank which always says "on" is on again.
        is_unconfirmed && (is_silent || (last.is_blind && track.hid_the_last))
    } else {
        // A device that has come back with its own idea of the details gets one more try.
        let (level_set, seen) = (at.level_set(load), &track.seen);
        let is_near = (last.is_shown || tries >= MOST_TRIES_WHEN_NEAR)
            && (hold.level_with(&level_set, seen) - hold.level_with(&level_set, goal)).abs() <= NEAR;
        let is_roughly_back = seen.on == goal.on && seen.mode == goal.mode && (is_near || seen.follows_schedule());
        return (!is_roughly_back || tries < if seen.follows_schedule() { 1 } else { 2 }).then(|| seen.clone());
    };
    is_needed.then(|| if track.position.reaches(goal) { last.from.clone() } else { track.position.clone() })
}
