//! Measures what the day plan rests on: each run's progress, the planned loads' draw, the base load and the peak.

use std::collections::BTreeSet;
use std::time::Duration;

use super::Controller;
use crate::base::home::EntityId;
use crate::base::units::{Time, Watts, minutes, seconds};
use crate::decisions::energy::base_load::quarter_of;
use crate::decisions::energy::draw::{Source, is_standby, sensor_reading};
use crate::decisions::energy::experience::Lesson;
use crate::decisions::energy::feedback::MEMORY;
use crate::decisions::energy::loads::SENSOR_LAG;
use crate::decisions::energy::progress::{RunTally, Sample};
use crate::decisions::energy::request::{Mode, Need};
use crate::decisions::energy::run::Run;
use crate::decisions::energy::run_load::RunLoad;
use crate::decisions::energy::situation::Situation;
use crate::decisions::energy::surplus::surplus;
use crate::decisions::energy::tariff::{Tariff, blended};
use crate::decisions::energy::window::QUARTER;

/// A longer step of time was not watched, so nothing is known of what it cost.
const LONGEST_STEP: Duration = minutes(16);
/// A load's watts follow its own sensor once the two differ by this share.
const DISAGREEMENT: f64 = 0.2;

/// A car that draws no more than this share of its charger's watts is not charging.
const ASLEEP: f64 = 0.02;
/// Each check of the loads' draws may change the ledger, and each new figure the plan, so neither follows every reading.
const CHECK_EVERY: Duration = seconds(15);
const CORRECT_EVERY: Duration = minutes(5);

impl Controller {
    /// What a load draws at the moment, by its own sensor if it has one.
    fn drawn(load: &RunLoad, at: &Situation) -> Watts {
        let level = load.level.filter(|&level| level >= 0.5 && at.is_connected(&load.entity.id));
        level.map_or(Watts::ZERO, |level| {
            sensor_reading(&load.entity.id, at).unwrap_or(load.draw.at(level)).max(Watts::ZERO)
        })
    }

    fn sample(&self, run: &Run, at: &Situation) -> Sample {
        let Some(entity) = at.home.get(&run.load).filter(|_| run.after <= at.now) else {
            return Sample { is_plugged: at.is_connected(&run.load), ..Sample::default() };
        };
        let (load, is_there) = (RunLoad::new(entity, &self.ledger, at), at.is_connected(&entity.id));
        let (watts, full) = (Self::drawn(&load, at), load.full());
        // The surplus that there would be without this load.
        let surplus = surplus(&self.meter).map_or(Watts::ZERO, |now| now + watts);
        let (price, export_price) = (Tariff::import(at).at(at.now), Tariff::export(at).at(at.now).value.unwrap_or(0.0));
        let is_planned = price.is_known && !run.is_taken && self.ledger.mode == Mode::Active;
        let prices = price
            .value
            .filter(|_| is_planned)
            .map(|price| [watts, full].map(|own| blended(own, surplus, price, export_price)).into());
        // A tank that is hot has had its time, but a car that takes nothing has not.
        let is_asleep = load.is_car(at) && watts <= full.times(ASLEEP);
        let share = load.level.filter(|_| is_there && !is_asleep).map_or(0.0, |level| level / load.full_level());
        Sample { watts, full, share, is_plugged: is_there, could_run: is_there && load.level.is_some(), prices }
    }

    pub(super) fn count_progress(&mut self, at: &Situation) {
        self.tallies.retain(|id, _| self.ledger.claims.runs.iter().any(|run| run.id == *id));
        for index in 0..self.ledger.claims.runs.len() {
            let sample = self.sample(&self.ledger.claims.runs[index], at);
            let run = &mut self.ledger.claims.runs[index];
            let fresh = || RunTally { progress: run.progress.clone(), sample: Sample::default() };
            let RunTally { progress, sample: last } = self.tallies.entry(run.id).or_insert_with(fresh);
            // Whoever stopped the charger to drive off wants the car charged when it is back.
            run.is_taken &= !last.is_plugged || sample.is_plugged;
            // A load that changed while Steward was away ran as before until then.
            let rules = at.rules.of(&run.load);
            let parts = [&run.load].into_iter().chain(&rules.pause_switch).chain(&rules.connected);
            let changed_at =
                parts.filter_map(|id| Some(at.home.get(id)?.state.changed_at)).filter(|&time| time > progress.at).min();
            let changed_at = changed_at.map_or(at.now, |time| time.min(at.now)).min(run.by);
            let span = Some(at.now.since(progress.at)).filter(|&span| span <= LONGEST_STEP).unwrap_or_default();
            progress.count(changed_at, run.need, &sample, at.now);
            if let (Need::Level(target), Some(level)) = (run.need, at.level_of(&run.load)) {
                progress.note_level(level, target);
            }
            let left = progress.remaining(run.need, sample.full, rules.kwh.unwrap_or_default(), at.now);
            progress.bill(&std::mem::replace(last, sample), span, left);
            if progress.has_outrun(&run.progress) {
                run.progress.clone_from(progress);
            }
        }
    }

    /// Corrects the watts of the loads that the day plan has turned up, by their own sensors or else by the meter.
    pub(super) fn check_draws(&mut self, at: &Situation) {
        let last = std::mem::replace(&mut self.draws_checked_at, at.now);
        let is_due = |every: Duration| last.next_multiple(every) <= at.now;
        let planned = self.ledger.holds.iter_mut().filter(|(_, hold)| hold.planned().is_some() && is_due(CHECK_EVERY));
        for (id, hold) in planned {
            let may_correct =
                hold.draw.set_points.is_none() && (hold.draw.source != Source::Sensor || is_due(CORRECT_EVERY));
            let level = hold.level_now(id, at);
            let is_steady = level >= 0.5 && hold.delivery.sent_since(at.now - SENSOR_LAG).next().is_none();
            let Some(load) = at.home.reachable(id).filter(|_| is_steady) else { continue };
            let expected = hold.draw.working_at(level);
            match sensor_reading(id, at) {
                Some(reading) if is_standby(load, reading, expected) => hold.draw.is_idle = true,
                Some(reading) if may_correct && (reading - expected).abs() > expected.times(DISAGREEMENT) => {
                    hold.draw.follow_sensor(load, level, reading)
                }
                Some(_) => hold.draw.is_idle = false,
                None if hold.draw.is_idle => {
                    hold.draw.is_idle = self.feedback.shows(expected, at.now - MEMORY, &self.meter) != Some(true)
                }
                None => {}
            }
        }
    }

    /// Whether the loads' states and the meter both show all that Steward has sent.
    pub(super) fn has_caught_up(&self, now: Time) -> bool {
        self.meter.caught_up_at(now).is_none() && self.reconciler.is_settled()
    }

    /// What the home draws at the moment besides these runs' loads and the surplus. Solar power is left in it unless
    /// there is a forecast, so that a home without one still learns when it tends to export.
    pub(super) fn base_load(&self, runs: &[Run], at: &Situation) -> Option<Watts> {
        let absorbing = self.ledger.holds.iter().filter(|(_, hold)| hold.for_surplus.is_some()).map(|(id, _)| id);
        let planned: BTreeSet<&EntityId> = runs.iter().map(|run| &run.load).chain(absorbing).collect();
        let loads =
            planned.into_iter().filter_map(|id| at.home.get(id)).map(|load| RunLoad::new(load, &self.ledger, at));
        let base = self.meter.home_draw()? - loads.map(|load| Self::drawn(&load, at)).sum();
        if at.feeds.solar.series.end().is_none() {
            return Some(base);
        }
        let sensors = Some(&at.home.layout.solar).filter(|sensors| !sensors.is_empty());
        let measured = sensors.and_then(|sensors| sensors.iter().map(|id| at.home.get(id)?.power()).sum());
        let forecast = || Watts::new(at.feeds.solar.series.at(at.now).map_or(0.0, |period| period.value));
        Some((base + measured.unwrap_or_else(forecast)).max(Watts::ZERO))
    }

    /// When the running quarter of an hour ends, if there is a meter to measure it.
    pub(super) fn quarter_end(&self) -> Option<Time> {
        self.quarter_end.filter(|_| self.meter.reading().is_some())
    }

    /// Ends the quarter of an hour if it is over. Call this before the meter takes a new reading.
    pub(super) fn close_quarter(&mut self, at: &Situation) {
        let ended = self.quarter_end.replace(at.now.next_multiple(QUARTER)).filter(|&end| end <= at.now);
        let Some(end) = ended.filter(|_| !at.survey.meters.is_empty()) else { return };
        self.ledger.peak.note(&self.meter.usage, end, &at.home.layout.zone);
        let quarter = quarter_of(end - QUARTER, &at.home.layout.zone);
        self.lessons.extend(self.base_meter.close(end).map(|watts| Lesson::BaseLoad(quarter, watts)));
    }

    pub(super) fn follow_peak(&mut self, at: &Situation) {
        self.ledger.claims.follow_peak(|window| self.ledger.peak.of(window, &at.home.layout.zone, at.now));
    }

    /// What has been learned of the base load since the last call.
    pub fn take_lessons(&mut self) -> Vec<Lesson> {
        std::mem::take(&mut self.lessons)
    }
}
