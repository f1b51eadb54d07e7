//! Where Steward's commands have left a load, which may be two entities: a number and its pause switch.

use serde::{Deserialize, Serialize};

use super::situation::Situation;
use super::track::{Stage, Track};
use crate::base::home::{EntityId, Setting};
use crate::base::units::Time;

/// One of the entities that make up a load.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Load,
    PauseSwitch,
}

impl Part {
    /// The part of its load that this entity is.
    pub fn of(entity: &EntityId, at: &Situation) -> Self {
        if at.rules.load_of(entity) == entity { Self::Load } else { Self::PauseSwitch }
    }

    pub fn entity<'a>(self, load: &'a EntityId, at: &Situation<'a>) -> Option<&'a EntityId> {
        match self {
            Self::Load => Some(load),
            Self::PauseSwitch => at.rules.of(load).pause_switch.as_ref(),
        }
    }

    /// The fields of a load's setting that go to this entity. A number has no `on`, so that goes to its pause switch.
    pub fn share(self, setting: &Setting) -> Setting {
        match self {
            Self::PauseSwitch => Setting { on: setting.on, ..Setting::default() },
            Self::Load if setting.value.is_some() => Setting { value: setting.value, ..Setting::default() },
            Self::Load => setting.clone(),
        }
    }
}

/// The commands and reports of a held load, with one `Track` for each of its entities.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Delivery {
    load: Track,
    pause_switch: Option<Track>,
    /// Since when the load is back. It is watched a little longer, since late reports may follow.
    pub back_at: Option<Time>,
}

impl Delivery {
    pub fn at(state: &Setting) -> Self {
        let pause_switch = state.value.and(state.on).map(|_| Track::at(Part::PauseSwitch.share(state)));
        Self { load: Track::at(Part::Load.share(state)), pause_switch, back_at: None }
    }

    pub fn parts(&self) -> impl Iterator<Item = (Part, &Track)> {
        [(Part::Load, &self.load)].into_iter().chain(self.pause_switch.as_ref().map(|track| (Part::PauseSwitch, track)))
    }

    pub fn tracks(&self) -> impl Iterator<Item = &Track> {
        self.parts().map(|(_, track)| track)
    }

    pub fn tracks_mut(&mut self) -> impl Iterator<Item = &mut Track> {
        [&mut self.load].into_iter().chain(&mut self.pause_switch)
    }

    pub fn track(&self, part: Part) -> &Track {
        self.pause_switch.as_ref().filter(|_| part == Part::PauseSwitch).unwrap_or(&self.load)
    }

    pub fn track_mut(&mut self, part: Part) -> &mut Track {
        self.pause_switch.as_mut().filter(|_| part == Part::PauseSwitch).unwrap_or(&mut self.load)
    }

    fn joined(&self, of: impl Fn(&Track) -> Setting) -> Setting {
        let load = of(&self.load);
        self.pause_switch.as_ref().map_or_else(|| load.clone(), |switch| of(switch).or(&load))
    }

    pub fn seen(&self) -> Setting {
        self.joined(|track| track.seen.clone())
    }

    pub fn position(&self) -> Setting {
        self.joined(|track| track.position.clone())
    }

    pub fn assumed(&self) -> Setting {
        self.joined(Track::assumed)
    }

    /// Its position, with every command whose fate is unknown taken to have worked.
    pub fn presumed(&self) -> Setting {
        self.joined(|track| if track.has_stage(Stage::Unknown) { track.assumed() } else { track.position.clone() })
    }

    /// Whether the load has reached the target. If the target is a pause, the number's value doesn't matter.
    pub fn is_at(&self, target: &Setting) -> bool {
        let is_paused = |switch: &Track| target.is_off() && switch.is_at(&Part::PauseSwitch.share(target));
        self.pause_switch.as_ref().is_some_and(is_paused)
            || self.parts().all(|(part, track)| track.is_at(&part.share(target)))
    }

    pub fn is_in_doubt(&self) -> bool {
        self.tracks().any(|track| track.is_in_doubt)
    }

    /// Whether a command is about to go out, or has and is being waited for.
    pub fn is_under_way(&self) -> bool {
        self.tracks().any(|track| track.staged.is_some() || track.has_stage(Stage::Sent))
    }

    pub fn is_staged(&self, command: &Setting) -> bool {
        self.tracks().any(|track| track.staged.as_ref().is_some_and(|(staged, _)| staged == command))
    }

    /// The entities that were sent a command since then.
    pub fn sent_since(&self, time: Time) -> impl Iterator<Item = &Track> {
        self.tracks().filter(move |track| track.last.as_ref().is_some_and(|last| last.at >= time))
    }

    /// Notes that the meter has confirmed the commands sent since `time`.
    pub fn metered_since(&mut self, time: Time) {
        self.tracks_mut()
            .filter(|track| track.last.as_ref().is_some_and(|last| last.at >= time))
            .for_each(Track::metered);
    }
}
