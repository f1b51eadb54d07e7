//! A resident's change wins: the load is theirs for the rest of the events, and is not put back.

use super::delivery::Part;
use super::hold::{Hold, Waiver, lateness};
use super::ledger::{Excuse, Ledger};
use super::levels::LevelSet;
use super::situation::Situation;
use crate::base::home::{EntityId, Kind, Setting};

/// What someone else's call does to the entities that it reaches.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Touch {
    Off,
    /// Switches on, at whatever level.
    On,
    /// Switches on at a level, or sets the level of something that is on.
    Level,
    /// A set point in the home's scale, or a number's value.
    Value(f64),
    /// A scene, which sets each member in its own way.
    Any,
    /// Changes something else, such as a mode.
    Other,
}

impl Touch {
    /// The setting that it asks of a number or a thermostat, if the device can take that.
    pub(super) fn value_for(self, id: &EntityId, at: &Situation) -> Option<Setting> {
        let (Self::Value(value), Some(entity)) = (self, at.home.get(id)) else { return None };
        let (range, degrees) = (entity.state.abilities.range?, at.home.layout.scale.read(value));
        let (wanted, setting) = match entity.kind {
            Kind::Number => (value, Setting { value: Some(value), ..Setting::default() }),
            _ => (degrees.0, Setting { temperature: Some(degrees), ..Setting::default() }),
        };
        (range.min..=range.max).contains(&wanted).then_some(setting)
    }

    /// What the call asks for, if the load's state will not change by it. Any other call is noticed by that change,
    /// so that one which fails, or a schedule's set point on a heater that is shed, costs no restore.
    pub(super) fn without_change(self, part: &EntityId, hold: &Hold, at: &Situation) -> Option<Setting> {
        let (is_number, is_pause_switch) = (Kind::of(part.domain()) == Kind::Number, at.rules.load_of(part) != part);
        let (seen, has_set_points) = (&hold.delivery.seen(), hold.draw.set_points.is_some());
        match self {
            // "Everything off" at bedtime, or a scene, must not cost the morning's hot water.
            Self::Off if hold.is_paused_by_run() => None,
            Self::Any if hold.for_run.is_some() => None,
            Self::Off if !is_number && (seen.is_off() || hold.target().is_off()) => Some(Setting::power(false)),
            // "On" asks nothing of a lamp or a fan that Steward has only turned down.
            Self::On if matches!(Kind::of(part.domain()), Kind::Light | Kind::Fan) && !hold.before.is_off() => None,
            Self::On | Self::Level
                if !is_number && !seen.is_off() && !has_set_points && (!is_pause_switch || hold.target().is_off()) =>
            {
                Some(Setting::power(true))
            }
            Self::Value(_) if is_number || has_set_points => {
                self.value_for(part, at).filter(|value| seen.reaches(value) || hold.target().reaches(value))
            }
            // A scene passes over an entity whose state looks right, and so is no word on one that hides where it is.
            Self::Any if seen.fulfils(&hold.delivery.assumed()) && at.known(part).is_some() => Some(Setting::default()),
            _ => None,
        }
    }

    /// Whether the call can have led from one report to the next.
    pub(super) fn explains(self, id: &EntityId, was: &Setting, report: &Setting, at: &Situation) -> bool {
        match self {
            Self::Off => report.is_off(),
            Self::On => !report.is_off() && was.is_off(),
            Self::Level => !report.is_off(),
            Self::Value(_) => self.value_for(id, at).is_some_and(|value| report.reaches(&value)),
            Self::Any | Self::Other => true,
        }
    }
}

/// How Steward knows that one of a load's entities has been taken.
#[derive(Clone, Debug, PartialEq)]
pub enum Takeover {
    /// Someone has asked for this setting.
    Asked(Setting),
    /// It reports this, and someone's call explains that.
    Called(Setting),
    /// It reports this, and nothing says who did it.
    Reported(Setting),
}

impl Ledger {
    /// Leaves a held load to whoever changed it. Only a change against Steward's counts as an override.
    pub(super) fn hand_over(&mut self, id: &EntityId, part: Part, takeover: Takeover, excuse: Excuse, at: &Situation) {
        let Some(load) = at.home.get(id) else { return };
        let Some(mut hold) = self.holds.remove(id) else { return };
        let (level_set, was_back) = (at.level_set(load), hold.is_back());
        let track = hold.delivery.track_mut(part);
        match &takeover {
            Takeover::Asked(setting) => track.position = level_set.whole(&track.position.after(&part.share(setting))),
            Takeover::Called(report) | Takeover::Reported(report) => track.accept(report.clone()),
        }
        let theirs = track.position.clone();
        // A report of the old state may be stale after all. Sending that state makes it true, and harms nobody.
        let is_unsure = matches!(takeover, Takeover::Reported(_))
            && !was_back
            && theirs.reaches(&part.share(&level_set.own_part(&hold.before)));
        if !is_unsure {
            track.start_over(at.now + lateness(id));
        }
        track.overdue.retain(|(late, _)| !theirs.reaches(late));

        let (level, aim) = (hold.level_now(id, at), hold.target_level());
        if !was_back && excuse == Excuse::Taken {
            if (level - aim) * (hold.level - aim) > 0.0 {
                *self.overrides.entry(id.clone()).or_default() += 1;
            }
            self.excuse(id, excuse, at.now);
        } else {
            self.touched(id);
        }
        if excuse == Excuse::Taken {
            self.leave_to_resident(id, at.now);
        }
        if let Some(duty) = self.duties.get_mut(id) {
            let off = hold.is_off(&level_set, &hold.delivery.position());
            if off != duty.off {
                duty.switch(off, false, at.rules.of(id).longest_off(load.kind), at.now);
            }
            duty.shed = false;
        }

        // What the resident didn't touch is still Steward's to put back, or a charger would stay paused for good.
        let before = match level_set {
            LevelSet::Pausable(_) => theirs.or(&hold.before),
            LevelSet::SetPoint if theirs.is_off() && !was_back => hold.before.set_points().cut_to(&theirs).or(&theirs),
            _ => theirs,
        };
        hold.release_wholly(is_unsure.then_some(Waiver::Both));
        hold.delivery.back_at = None;
        let level = hold.draw.level(&level_set, &before);
        self.holds.insert(id.clone(), Hold { before, level, since: at.now, floor: Default::default(), ..hold });
    }

    /// A resident has changed a load that Steward doesn't hold. Returns whether that is news.
    pub(super) fn touched(&mut self, id: &EntityId) -> bool {
        let is_news = self.claims.event().is_some() && !self.excused_from_events.contains_key(id);
        self.excused_from_events.extend(is_news.then(|| (id.clone(), Excuse::Touched)));
        is_news
    }
}
