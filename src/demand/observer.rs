//! Judges what each held load reports: Steward's own doing, a resident's, or a report that is stale or from mid-fade.

use std::collections::BTreeMap;
use std::time::Duration;

use super::delivery::Stage;
use super::feedback::{Feedback, MEMORY};
use super::hold::{Hold, lateness};
use super::ledger::{Excuse, Ledger};
use super::levels::{Ladder, within_reach};
use super::meter::Meter;
use super::residents::{Takeover, Touch};
use super::situation::Situation;
use crate::home::{Entity, EntityId, Kind, Setting};
use crate::units::{Celsius, Time, minutes, seconds};

/// For this long after a command, a device may still be fading, or adjusting its other fields.
const SETTLING: Duration = seconds(25);
/// A level from mid-fade, or a lamp's stale state, is replaced within this time.
const BRIEF: Duration = seconds(4);
/// A call explains a change that is reported within this time.
const CALL_MEMORY: Duration = minutes(2);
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
    /// The set points and the preset of the last report.
    other_fields: Setting,
}

#[derive(Debug, Default)]
pub struct Observer(BTreeMap<EntityId, Notes>);

/// One load's report, with all that it is judged by.
struct Case<'a> {
    load: &'a Entity,
    ladder: Ladder<'a>,
    report: Setting,
    /// Its set points and preset, also while it is off.
    other_fields: Setting,
    meter: &'a Meter,
    feedback: &'a Feedback,
    has_limit: bool,
    at: &'a Situation<'a>,
}

impl Observer {
    pub fn called(&mut self, id: &EntityId, touch: Touch, now: Time) {
        self.0.entry(id.clone()).or_default().call = Some((touch, now));
    }

    pub fn forget(&mut self, id: &EntityId) {
        self.0.remove(id);
    }

    pub fn away_since(&self, id: &EntityId) -> Option<Time> {
        self.0.get(id)?.away_since
    }

    pub fn is_disputed(&self, id: &EntityId) -> bool {
        self.0.get(id).is_some_and(|notes| notes.dispute.is_some())
    }

    /// Whether a resident may have changed the load, and that will be known soon.
    pub fn is_undecided(&self, id: &EntityId) -> bool {
        self.0.get(id).and_then(|notes| notes.dispute.as_ref()).is_some_and(|dispute| dispute.due.is_some())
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

    /// Brings each hold up to date with its load's report, and gives the loads that someone has taken.
    pub fn observe(
        &mut self,
        ledger: &mut Ledger,
        meter: &Meter,
        feedback: &Feedback,
        at: &Situation,
    ) -> Vec<(EntityId, Takeover, Excuse)> {
        self.0.retain(|id, _| ledger.holds.contains_key(id));
        let (mut taken, has_limit) = (Vec::new(), !ledger.limits().is_empty());
        for (id, hold) in &mut ledger.holds {
            let notes = self.0.entry(id.clone()).or_default();
            hold.delivery.overdue.retain(|(_, until)| at.now < *until);
            let Some((load, report)) = at.commandable(id).and_then(|load| Some((load, at.report(load)?))) else {
                (notes.away_since, notes.dispute) = (notes.away_since.or(Some(at.now)), None);
                continue;
            };
            let ladder = at.ladder(load);
            let other_fields = Setting { preset: report.preset.clone(), ..report.set_points() };
            let case =
                Case { load, report: ladder.whole(&report), other_fields, ladder, meter, feedback, has_limit, at };
            taken.extend(case.judge(hold, notes).map(|(takeover, excuse)| (id.clone(), takeover, excuse)));
        }
        taken
    }
}

impl Case<'_> {
    /// Whether the report is this setting, in all that the load's levels change.
    fn is(&self, setting: &Setting) -> bool {
        let (own, other) = (self.ladder.own_part(&self.report), self.ladder.own_part(setting));
        (own.fulfils(&other) || own.fulfils(&within_reach(&other, self.load))) && own.preset == other.preset
    }

    fn judge(&self, hold: &mut Hold, notes: &mut Notes) -> Option<(Takeover, Excuse)> {
        let (report, now, id) = (self.report.clone(), self.at.now, &self.load.id);
        let (was_away, dispute) = (notes.away_since.take().is_some(), notes.dispute.take());
        let other_fields = std::mem::replace(&mut notes.other_fields, self.other_fields.clone());
        let call =
            notes.call.filter(|(touch, time)| now.since(*time) < CALL_MEMORY && touch.explains(id, &report, self.at));
        let last = hold.delivery.last.clone();
        let since_command = last.as_ref().map_or(Duration::MAX, |last| now.since(last.at));
        let is_unchanged = self.is(&hold.delivery.seen);
        let is_as_sent = last.as_ref().is_some_and(|last| {
            report.reaches(&last.to)
                && (last.to.on.is_some() || report.on == hold.delivery.seen.on)
                && !(last.is_blind && is_unchanged)
        });
        // A car that is plugged in sets its charger going, and a limit has to hold all the same.
        let may_start_itself = self.has_limit && self.load.kind == Kind::Number && call.is_none();
        let is_earlier = hold.delivery.earlier.iter().any(|earlier| self.is(earlier));

        if is_as_sent && last.as_ref().is_some_and(|last| !last.is_shown) {
            hold.delivery.shown(report);
        } else if is_unchanged {
            if since_command > SETTLING {
                self.follow_other_fields(hold, &other_fields);
            }
            if report != hold.delivery.seen && hold.delivery.position == hold.delivery.seen {
                hold.delivery.position = report.clone();
            }
            hold.delivery.seen = report;
        } else if let Some((touch, _)) = call {
            let is_certain = !matches!(touch, Touch::Other);
            return Some((
                if is_certain { Takeover::Called(report) } else { Takeover::Reported(report) },
                Excuse::Taken,
            ));
        } else if is_as_sent && since_command <= SETTLING {
            hold.delivery.shown(report);
        } else if hold.delivery.overdue.iter().any(|(late, _)| report.reaches(late)) {
            hold.delivery.displaced(report);
        } else if self.is_on_its_way(hold) {
            hold.delivery.accept(report);
        } else if !hold.is_released() && is_earlier && (may_start_itself || (was_away && self.load.kind != Kind::Light))
        {
            // A plug that lost power comes back on by itself. A lamp that does was switched at the wall.
            hold.delivery.displaced(report);
        } else if !self.is_believed(hold, is_earlier, dispute, notes) {
            return None;
        } else {
            return Some((Takeover::Reported(report), if may_start_itself { Excuse::Touched } else { Excuse::Taken }));
        }
        None
    }

    /// A new set point or preset for a thermostat that Steward only switches is the one to come back to.
    fn follow_other_fields(&self, hold: &mut Hold, old: &Setting) {
        if matches!(self.ladder, Ladder::SetPoint) || hold.is_released() {
            return;
        }
        let changed = self.other_fields.beyond(old).cut_to(old);
        if changed.temperature.is_none_or(|degrees| degrees >= FROST_SET_POINT) {
            hold.before = changed.cut_to(&hold.before).or(&hold.before);
        }
    }

    /// Whether the report is a step towards a command that it has not shown yet, or the device's rounding of it.
    fn is_on_its_way(&self, hold: &Hold) -> bool {
        let is_open =
            |last: &&super::delivery::Attempt| !last.is_shown && self.at.now.since(last.at) < lateness(&self.load.id);
        let Some(last) = hold.delivery.last.as_ref().filter(|last| !last.is_shown) else { return false };
        let level = |setting: &Setting| hold.draw.level(&self.ladder, setting);
        let (from, to, now) = (level(&hold.delivery.seen), level(&last.from.after(&last.to)), level(&self.report));
        let is_in_part = self.ladder.own_part(&self.report).is_among(&[hold.delivery.seen.clone(), last.to.clone()]);
        let is_rounded = (now - to).abs() <= NEAR && (now - to).abs() <= (from - to).abs();
        let is_between = last.stage == Stage::Sent && (now - from) * (to - now) > 0.0;
        is_in_part || (is_open(&last) && (is_rounded || is_between))
    }

    /// Whether a change that nobody has owned up to is real. If that can't be told yet, the dispute is noted.
    fn is_believed(&self, hold: &Hold, is_earlier: bool, dispute: Option<Dispute>, notes: &mut Notes) -> bool {
        let Some(last) = &hold.delivery.last else { return true };
        let level = |setting: &Setting| hold.draw.level(&self.ladder, setting);
        let (from, to, reported) = (level(&last.from), level(&hold.delivery.position), level(&self.report));
        let (now, is_small) = (self.at.now, matches!(self.load.kind, Kind::Light | Kind::Fan));
        let same = dispute.as_ref().filter(|dispute| dispute.report == self.report);
        let (since, was_contradicted) = same.map_or((now, false), |dispute| (dispute.since, dispute.due.is_none()));
        let is_fading = (reported - from) * (to - reported) > 0.0
            && (dispute.is_some() || now.since(last.at) <= SETTLING)
            && !matches!(self.ladder, Ladder::SetPoint);
        let is_stale = is_earlier && (!is_small || since.since(last.at) <= MEMORY);
        if !is_fading && !is_stale {
            return true;
        }
        let change = hold.draw.at(reported) - hold.draw.at(to);
        let lasts_until = since + if is_small || !is_stale { BRIEF } else { MEMORY };
        let due = match self.feedback.shows(change, last.at.max(since - MEMORY), self.meter) {
            // The meter follows a fade too.
            Some(true) if !is_fading || was_contradicted => return true,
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
