//! Commands for later, and the ends of durations. This is a stored format. New fields need defaults.

mod due;

use std::time::Duration;

pub use due::{Condition, Due, End, LONGEST_WAIT, Test};
use serde::{Deserialize, Serialize};

use crate::base::command::Command;
use crate::base::home::{EntityId, Setting};
use crate::base::units::{Time, minutes};

pub const MOST_PENDING: usize = 200;
const MOST_STEPS: usize = 5_000;
pub const FURTHEST: Duration = minutes(7 * 24 * 60);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub command: Command,
    /// The pack's message for it, and that message's arguments.
    pub key: String,
    pub values: Vec<(String, String)>,
    /// If it puts a device back: the setting that the device was given.
    pub left: Option<Setting>,
}

/// What one clause has asked for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pending {
    pub id: u64,
    pub steps: Vec<Step>,
    pub due: Due,
    pub end: Option<End>,
    /// It has come due, and its commands may be on their way.
    pub is_firing: bool,
    pub language: String,
    pub made_at: Time,
    /// The turn that has made it. Any other turn's command makes a device the resident's again.
    #[serde(skip)]
    pub turn: u64,
}

impl Pending {
    /// Whether it is the end of a duration.
    pub fn puts_back(&self) -> bool {
        self.steps.iter().any(|step| step.left.is_some())
    }

    pub fn entities(&self) -> impl Iterator<Item = &EntityId> {
        self.steps.iter().flat_map(|step| step.command.entities())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Later {
    serial: u64,
    pub pending: Vec<Pending>,
}

impl Later {
    pub fn has_room_for(&self, steps: usize) -> bool {
        self.pending.len() < MOST_PENDING
            && steps + self.pending.iter().map(|own| own.steps.len()).sum::<usize>() <= MOST_STEPS
    }

    /// Returns its id. One that is there already is not added again.
    pub fn add(&mut self, pending: Pending) -> u64 {
        let is_same = |old: &&Pending| (&old.steps, &old.due, &old.end) == (&pending.steps, &pending.due, &pending.end);
        if let Some(old) = self.pending.iter().find(is_same) {
            return old.id;
        }
        self.serial += 1;
        self.pending.push(Pending { id: self.serial, ..pending });
        self.serial
    }

    pub fn get(&self, id: u64) -> Option<&Pending> {
        self.pending.iter().find(|own| own.id == id)
    }

    /// Drops the steps that are picked, and whatever then has none.
    pub fn drop_steps(&mut self, picks: impl Fn(&Pending, &Step) -> bool) {
        for pending in &mut self.pending {
            let steps = std::mem::take(&mut pending.steps);
            pending.steps = steps.into_iter().filter(|step| !picks(pending, step)).collect();
        }
        self.pending.retain(|own| !own.steps.is_empty());
    }

    /// Each device that is to be put back: by what, where it was left, and where it goes.
    pub fn returns(&self) -> impl Iterator<Item = (&Pending, &EntityId, &Setting, &Setting)> {
        self.pending.iter().flat_map(|pending| {
            pending.steps.iter().filter_map(move |step| match &step.command {
                Command::Set { entity, setting } => Some((pending, entity, step.left.as_ref()?, setting)),
                Command::Call { .. } => None,
            })
        })
    }

    /// The entities that a condition is about.
    pub fn watched(&self) -> impl Iterator<Item = &EntityId> {
        self.pending.iter().filter_map(|own| own.due.condition()).flat_map(|own| &own.tests).map(|(id, _)| id)
    }

    pub fn named(&self) -> impl Iterator<Item = &EntityId> {
        self.pending.iter().flat_map(Pending::entities).chain(self.watched())
    }

    pub fn rename(&mut self, rename: impl Fn(&mut EntityId)) {
        for Pending { steps, due, end, .. } in &mut self.pending {
            for step in steps {
                match &mut step.command {
                    Command::Set { entity, .. } => rename(entity),
                    Command::Call { entities, .. } => entities.iter_mut().for_each(&rename),
                }
            }
            for due in
                end.iter_mut().filter_map(|end| if let End::Due(due) = end { Some(due) } else { None }).chain([due])
            {
                if let Due::Once(condition, _) = due {
                    condition.tests.iter_mut().for_each(|(id, _)| rename(id));
                }
            }
        }
    }

    pub fn rewind(&mut self, span: Duration) {
        for pending in &mut self.pending {
            if let Due::After(time) | Due::Once(_, time) = &mut pending.due {
                time.rewind(span);
            }
        }
    }
}
