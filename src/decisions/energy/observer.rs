//! Judges what each held load reports: Steward's own doing, a resident's, or a report that is stale or from mid-fade.

use std::collections::BTreeMap;
use std::time::Duration;

use super::delivery::Part;
use super::feedback::{Feedback, MEMORY};
use super::hold::{Hold, lateness};
use super::ledger::{Excuse, Ledger};
use super::levels::{LevelSet, within_reach};
use super::meter::Meter;
use super::overrides::{Takeover, Touch};
use super::situation::Situation;
use super::track::{Attempt, Stage};
use crate::base::home::{Entity, EntityId, Kind, Setting};
use crate::base::units::{Celsius, Time, minutes, seconds};

/// For this long after a command, a device may still be fading, or adjusting its other fields.
const SETTLING: Duration = seconds(25);
/// A level from mid-fade, or a lamp's stale state, is replaced within this time.
const BRIEF: Duration = seconds(4);
/// A call explains a change that is reported within this time.
const CALL_MEMORY: Duration = minutes(2);
/// A charger changes by itself within this time of a car being plugged in.
const PLUGGING: Duration = minutes(5);
/// A device that stops within this many points of what was asked has rounded it.
pub const NEAR: f64 = 10.0;
/// A thermostat that is off shows a set point below this for frost protection.
const FROST_SET_POINT: Celsius = Celsius(10.0);

/// A report that is neither Steward's doing nor clearly a resident's.
#[derive(Clone, Debug)]
struct Dispute {
    report: Setting,
    since: Time,
    /// When it is judged next. `None` once the meter has contradicted it.
    due: Option<Time>,
}

#[derive(Clone, Debug, Default)]
struct Notes {
    call: Option<(Touch, Time)>,
    away_since: Option<Time>,
    dispute: Option<Dispute>,
    /// The set points, the preset and the fan mode of the last report.
    other_fields: Setting,
}

/// By the entity: a load, or its pause switch.
#[derive(Debug, Default)]
pub struct Observer(BTreeMap<(EntityId, Part), Notes>);

/// A load that someone has taken.
pub struct Taken {
    pub id: EntityId,
    pub part: Part,
    pub takeover: Takeover,
    pub excuse: Excuse,
}

/// One entity's report, with all that it is judged by.
struct Case<'a> {
    load: &'a Entity,
    part: Part,
    level_set: LevelSet<'a>,
    report: Setting,
    /// Its set points, preset and fan mode, also while it is off.
    other_fields: Setting,
    meter: &'a Meter,
    feedback: &'a Feedback,
    has_limit: bool,
    at: &'a Situation<'a>,
}

impl Observer {
    fn of(&self, id: &EntityId) -> impl Iterator<Item = &Notes> {
        self.0.range((id.clone(), Part::Load)..=(id.clone(), Part::PauseSwitch)).map(|(_, notes)| notes)
    }

    pub fn called(&mut self, id: &EntityId, part: Part, touch: Touch, now: Time) {
        self.0.entry((id.clone(), part)).or_default().call = Some((touch, now));
    }

    pub fn forget(&mut self, id: &EntityId) {
        self.0.retain(|(other, _), _| other != id);
    }

    pub fn away_since(&self, id: &EntityId) -> Option<Time> {
        self.of(id).find_map(|notes| notes.away_since)
    }

    pub fn is_disputed(&self, id: &EntityId) -> bool {
        self.of(id).any(|notes| notes.dispute.is_some())
    }

    /// Whether a resident may have changed the load, and that will be known soon.
    pub fn is_undecided(&self, id: &EntityId) -> bool {
        self.of(id).any(|notes| notes.dispute.as_ref().is_some_and(|dispute| dispute.due.is_some()))
    }

    pub fn rewind(&mut self, span: Duration) {
        for notes in self.0.values_mut() {
            let times = notes.call.iter_mut().map(|(_, time)| time).chain(&mut notes.away_since);
            times.chain(notes.dispute.as_mut().map(|dispute| &mut dispute.since)).for_each(|time| time.rewind(span));
        }
    }

    pub fn deadline(&self) -> Option<Time> {
        self.0.values().filter_map(|notes| notes.dispute.as_ref()?.due).min()
    }

    /// Brings each hold up to date with its entities' reports, and gives the loads that someone has taken.
    pub fn observe(&mut self, ledger: &mut Ledger, meter: &Meter, feedback: &Feedback, at: &Situation) -> Vec<Taken> {
        self.0.retain(|(id, _), _| ledger.holds.contains_key(id));
        let (mut taken, has_limit) = (Vec::new(), !ledger.limits().is_empty());
        for (id, hold) in &mut ledger.holds {
            for part in hold.delivery.parts().map(|(part, _)| part).collect::<Vec<_>>() {
                let notes = self.0.entry((id.clone(), part)).or_default();
                let report =
                    part.entity(id, at).and_then(|entity| at.known(entity)).map(|entity| &entity.state.setting);
                let Some((load, report)) = at.home.get(id).zip(report) else {
                    (notes.away_since, notes.dispute) = (notes.away_since.or(Some(at.now)), None);
                    continue;
                };
                let (level_set, other_fields) = (
                    at.level_set(load),
                    Setting { preset: report.preset.clone(), fan_mode: report.fan_mode.clone(), ..report.set_points() },
                );
                let case = Case {
                    load,
                    part,
                    report: level_set.whole(report),
                    level_set,
                    other_fields,
                    meter,
                    feedback,
                    has_limit,
                    at,
                };
                taken.extend(case.judge(hold, notes).map(|(takeover, excuse)| Taken {
                    id: id.clone(),
                    part,
                    takeover,
                    excuse,
                }));
                // Only now, since a late command may have taken effect while Steward was away.
                hold.delivery.track_mut(part).overdue.retain(|(_, until)| at.now < *until);
            }
        }
        taken
    }
}

impl Case<'_> {
    /// Whether the report is this setting, in all that the load's levels change.
    fn is(&self, setting: &Setting) -> bool {
        let (mut own, other) = (self.level_set.own_part(&self.report), self.level_set.own_part(setting));
        own.fan_mode.take_if(|_| other.is_off());
        (own.fulfils(&other) || own.fulfils(&within_reach(&other, self.load))) && own.preset == other.preset
    }

    fn judge(&self, hold: &mut Hold, notes: &mut Notes) -> Option<(Takeover, Excuse)> {
        let (report, now, id) = (self.report.clone(), self.at.now, &self.load.id);
        let (was_away, dispute) = (notes.away_since.take().is_some(), notes.dispute.take());
        let other_fields = std::mem::replace(&mut notes.other_fields, self.other_fields.clone());
        let track = hold.delivery.track(self.part);
        let is_settling = track.last.as_ref().is_some_and(|last| now.since(last.at) <= SETTLING);
        let is_as_sent =
            |last: &&Attempt| report.reaches(&last.to) && (last.to.on.is_some() || report.on == track.seen.on);
        let sent = track.last.as_ref().filter(is_as_sent);

        if sent.is_some_and(|last| !last.is_shown && !last.is_blind) {
            hold.delivery.track_mut(self.part).shown(report);
            return None;
        }
        if self.is(&track.seen) {
            let track = hold.delivery.track_mut(self.part);
            if track.position == track.seen {
                track.position = report.clone();
            }
            track.seen = report;
            if !is_settling {
                self.follow_other_fields(hold, &other_fields);
            } else if other_fields != self.other_fields {
                // A thermostat that has come back may start with a set point of its own a moment later.
                hold.delivery.back_at = None;
            }
            return None;
        }
        // A tank that hides being off stays off when it gets another mode, which is then the one to come back to.
        if track.last.as_ref().is_some_and(|last| last.to.is_off() && !last.is_shown)
            && !hold.is_released()
            && self.load.kind == Kind::WaterHeater
            && report.on == track.seen.on
            && !report.is_off()
        {
            hold.before = report.clone();
            hold.delivery.track_mut(self.part).seen = report;
            return None;
        }
        let is_recent = |(touch, time): &(Touch, Time)| {
            now.since(*time) < CALL_MEMORY && touch.explains(id, &track.seen, &report, self.at)
        };
        match notes.call.take_if(|call| is_recent(call)) {
            Some((Touch::Other, _)) => return Some((Takeover::Reported(report), Excuse::Taken)),
            Some(_) => return Some((Takeover::Called(report), Excuse::Taken)),
            None => {}
        }
        // A car that is plugged in sets its charger going, and a limit or a run has to hold all the same.
        let plug = self.at.rules.of(id).connected.as_ref().and_then(|id| self.at.home.get(id));
        let is_plugging = plug.is_some_and(|plug| !plug.is_on() || now.since(plug.state.changed_at) < PLUGGING);
        let may_start_itself = match hold.planned().and(plug) {
            Some(_) => is_plugging,
            None => self.has_limit && self.load.kind == Kind::Number,
        };
        let is_new = |plug: &Entity| track.last.as_ref().is_none_or(|last| last.at < plug.state.changed_at);
        let has_new_car = hold.planned().is_some() && is_plugging && plug.is_some_and(is_new);
        // A plug that lost power comes back on by itself. A lamp that does was switched at the wall.
        let may_have_reset = was_away && self.load.kind != Kind::Light;
        let is_earlier = track.earlier.iter().any(|earlier| self.is(earlier));

        // The hold or the mode that a new set point starts may show only at the next poll.
        let is_side_effect = |last: &Attempt| {
            matches!(self.level_set, LevelSet::SetPoint) && !hold.is_released() && now.since(last.at) < lateness(id)
        };
        if sent.is_some_and(|last| is_settling || !last.is_shown || is_side_effect(last)) {
            hold.delivery.track_mut(self.part).accept(report);
        } else if track.is_late(&report) {
            hold.delivery.track_mut(self.part).overtaken(report);
            hold.delivery.back_at = None;
        } else if self.is_on_its_way(hold) {
            hold.delivery.track_mut(self.part).accept(report);
        } else if (!hold.is_released() && is_earlier && may_have_reset) || has_new_car {
            self.reset(hold);
        } else if self.is_believed(hold, is_earlier, dispute, notes) {
            if hold.is_released() || !(is_earlier || hold.planned().is_some()) || !may_start_itself {
                // So soon after a command, only the meter's step speaks for a resident, and that may be chance.
                // If the report was stale after all, the load shows as off again, and must still be put back.
                let recent =
                    track.last.clone().filter(|last| is_earlier && last.to.is_off() && now.since(last.at) < MEMORY);
                if let Some(last) = recent {
                    hold.delivery.track_mut(self.part).expect_late(last.to, now + MEMORY);
                }

                return Some((
                    Takeover::Reported(report),
                    if may_start_itself { Excuse::Touched } else { Excuse::Taken },
                ));
            }
            self.reset(hold);
        }
        None
    }

    /// The entity has gone back by itself, and is to be sent to its aim anew.
    fn reset(&self, hold: &mut Hold) {
        let (track, late_until) = (hold.delivery.track_mut(self.part), self.at.now + lateness(&self.load.id));
        // If this report is only stale, Steward's last command shows again soon.
        if let Some(last) = track.last.take() {
            track.expect_late(last.to, late_until);
        }
        track.start_over(late_until);
        track.accept(self.report.clone());
    }

    /// A new set point or preset for a thermostat that Steward only switches is the one to come back to.
    fn follow_other_fields(&self, hold: &mut Hold, old: &Setting) {
        if matches!(self.level_set, LevelSet::SetPoint) || hold.is_released() {
            return;
        }
        let changed = self.other_fields.beyond(old).cut_to(old);
        if changed.temperature.is_none_or(|degrees| degrees >= FROST_SET_POINT) {
            hold.before = changed.cut_to(&hold.before).or(&hold.before);
        }
    }

    /// Whether the report is a step towards a command that it has not shown yet, or the device's rounding of it.
    fn is_on_its_way(&self, hold: &Hold) -> bool {
        let track = hold.delivery.track(self.part);
        let Some(last) = track.last.as_ref().filter(|last| !last.is_shown && !last.is_blind) else { return false };
        let level = |setting: &Setting| hold.level_with(&self.level_set, setting);
        let (from, to, now) = (level(&track.seen), level(&last.from.after(&last.to)), level(&self.report));
        let is_in_part = self.level_set.own_part(&self.report).is_among(&[track.seen.clone(), last.to.clone()]);
        let is_recent = self.at.now.since(last.at) < lateness(&self.load.id) && from != to;
        let is_rounded = (now - to).abs() <= NEAR && (now - to).abs() <= (from - to).abs();
        let is_between = last.stage == Stage::Sent && (now - from) * (to - now) > 0.0;
        is_in_part || (is_recent && (is_rounded || is_between))
    }

    /// Whether a change that nobody has owned up to is real. If that can't be told yet, the dispute is noted.
    fn is_believed(&self, hold: &Hold, is_earlier: bool, dispute: Option<Dispute>, notes: &mut Notes) -> bool {
        let track = hold.delivery.track(self.part);
        let Some(last) = &track.last else { return true };
        let level = |setting: &Setting| hold.level_with(&self.level_set, setting);
        let (from, to, reported) = (level(&last.from), level(&track.position), level(&self.report));
        let (now, is_small) = (self.at.now, matches!(self.load.kind, Kind::Light | Kind::Fan));
        let same = dispute.as_ref().filter(|dispute| dispute.report == self.report);
        let (since, was_contradicted) = same.map_or((now, false), |dispute| (dispute.since, dispute.due.is_none()));
        // A lamp may start at the level that it last had.
        let has_started = is_small && last.from.is_off() && to.min(reported) > 0.0;
        // After commands in quick succession, it may fade from any of the levels that it had or was sent to.
        let is_between = |other: f64| (reported - other) * (to - reported) > 0.0;
        let is_from_earlier =
            is_small && !is_earlier && track.earlier.iter().chain([&last.to]).map(level).any(is_between);
        let is_fading = (has_started || is_between(from) || is_from_earlier)
            && (dispute.is_some() || now.since(last.at) <= SETTLING)
            && !matches!(self.level_set, LevelSet::SetPoint);
        let is_stale = is_earlier && (!is_small || since.since(last.at) <= MEMORY);
        if !is_fading && !is_stale {
            return true;
        }
        let change = hold.draw.at(reported) - hold.draw.at(to);
        // The meter's step may be chance. Just after a command, it settles the matter only where being wrong is harmless:
        // the load is then sent the state before, which must not cut a shortest time short.
        let is_timed = now.since(last.at) < self.at.rules.of(&self.load.id).shortest(track.position.is_off());
        let is_harmless = !is_timed && !hold.is_back() && self.is(&self.part.share(&hold.before));
        let is_step_enough = !is_fading && (is_harmless || since.since(last.at) > MEMORY);
        let lasts_until = since + if is_small || !is_stale { BRIEF } else { MEMORY };
        let due = match self.feedback.shows(change, last.at.max(since - MEMORY), self.meter) {
            Some(true) if is_step_enough || now >= lasts_until => return true,
            Some(true) => Some(lasts_until),
            _ if was_contradicted => None,
            Some(false) if last.is_metered && self.feedback.reaches_back(since) => {
                Some(since + self.meter.lag(since)).filter(|&time| now < time)
            }
            _ if now >= lasts_until => return true,
            _ => Some(lasts_until),
        };
        notes.dispute = Some(Dispute { report: self.report.clone(), since, due });
        false
    }
}
