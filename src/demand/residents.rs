//! A resident's change wins: the load is theirs for the rest of the events, and is not put back.

use super::hold::{Hold, Waiver, lateness};
use super::ledger::{Excuse, Ledger};
use super::levels::Ladder;
use super::situation::Situation;
use crate::home::{EntityId, Kind, Setting};

/// What someone else's call does to the entities that it reaches.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Touch {
    Off,
    /// Switches on, or sets the level of something that is on.
    On,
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
        let (seen, has_set_points) = (&hold.delivery.seen, hold.draw.set_points.is_some());
        match self {
            Self::Off if !is_number && (seen.is_off() || hold.target().is_off()) => Some(Setting::power(false)),
            Self::On
                if !is_number && !seen.is_off() && !has_set_points && (!is_pause_switch || hold.target().is_off()) =>
            {
                Some(Setting::power(true))
            }
            Self::Value(_) if is_number || has_set_points => {
                self.value_for(part, at).filter(|value| seen.reaches(value) || hold.target().reaches(value))
            }
            Self::Any => Some(Setting::default()),
            _ => None,
        }
    }

    /// Whether the call can have led to this report.
    pub(super) fn explains(self, id: &EntityId, report: &Setting, at: &Situation) -> bool {
        match self {
            Self::Off => report.is_off(),
            Self::On => !report.is_off(),
            Self::Value(_) => self.value_for(id, at).is_some_and(|value| report.reaches(&value)),
            Self::Any | Self::Other => true,
        }
    }
}

/// How Steward knows that a load has been taken.
#[derive(Clone, Debug, PartialEq)]
pub enum Takeover {
    /// Someone has asked for this setting of the load, or of its pause switch.
    Asked { part: EntityId, setting: Setting },
    /// It reports this, and someone's call explains that.
    Called(Setting),
    /// It reports this, and nothing says who did it.
    Reported(Setting),
}

impl Ledger {
    /// Leaves a held load to whoever changed it. Only a change against Steward's counts as an override.
    pub(super) fn hand_over(&mut self, id: &EntityId, takeover: Takeover, excuse: Excuse, at: &Situation) {
        let Some(load) = at.home.get(id) else { return };
        let Some(mut hold) = self.holds.remove(id) else { return };
        let (ladder, delivery) = (at.ladder(load), &mut hold.delivery);
        let (was_back, was) = (delivery.back_at.is_some(), delivery.position.clone());
        let is_value = match &takeover {
            Takeover::Asked { part, setting } => {
                delivery.position = ladder.whole(&was.after(setting));
                part == id
            }
            Takeover::Called(report) | Takeover::Reported(report) => {
                delivery.accept(report.clone());
                report.value != was.value
            }
        };
        let theirs = delivery.position.clone();
        if let Some(late) = delivery.unconfirmed().map(|last| last.to.clone()) {
            delivery.expect_late(late, at.now + lateness(id));
        }
        delivery.overdue.retain(|(late, _)| !theirs.reaches(late));
        // A report of the old state may be stale after all. Sending that state makes it true, and harms nobody.
        let is_unsure =
            matches!(takeover, Takeover::Reported(_)) && !was_back && theirs.reaches(&ladder.own_part(&hold.before));
        delivery.last.take_if(|_| !is_unsure);
        (delivery.staged, delivery.must_repeat, delivery.is_in_doubt) = (None, false, false);

        let (level, aim) = (hold.draw.level(&ladder, &theirs), hold.target_level());
        if !was_back && excuse == Excuse::Taken {
            if (level - aim) * (hold.level - aim) > 0.0 {
                *self.overrides.entry(id.clone()).or_default() += 1;
            }
            self.excuse(id, excuse, at.now);
        } else {
            self.touched(id);
        }
        if let Some(duty) = self.duties.get_mut(id) {
            let off = hold.is_off(&ladder, &theirs);
            if off != duty.off {
                duty.switch(off, false, at.rules.of(id).longest_off(load.kind), at.now);
            }
            duty.shed = false;
        }

        // What the resident didn't touch is still Steward's to put back, or a charger would stay paused for good.
        let before = match ladder {
            _ if was_back => theirs.clone(),
            Ladder::Pausable(_) if is_value && theirs.on == was.on => Setting { on: hold.before.on, ..theirs.clone() },
            Ladder::Pausable(_) if !is_value => Setting { value: hold.before.value, ..theirs.clone() },
            Ladder::SetPoint if theirs.is_off() => hold.before.set_points().cut_to(&theirs).or(&theirs),
            _ => theirs.clone(),
        };
        if before != theirs || is_unsure || !hold.delivery.overdue.is_empty() {
            hold.release(is_unsure.then_some(Waiver::Both));
            let level = hold.draw.level(&ladder, &before);
            self.holds.insert(id.clone(), Hold { before, level, since: at.now, floor: Default::default(), ..hold });
        }
    }

    /// A resident has changed a load that Steward doesn't hold. Returns whether that is news.
    pub(super) fn touched(&mut self, id: &EntityId) -> bool {
        let is_news = self.claims.event().is_some() && !self.excused_from_events.contains_key(id);
        self.excused_from_events.extend(is_news.then(|| (id.clone(), Excuse::Touched)));
        is_news
    }
}
