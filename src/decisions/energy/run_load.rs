//! A load as a run sees it: what it draws while it runs, and the settings that start and pause it.

use super::comfort::heats;
use super::draw::Draw;
use super::hold::{Aim, Hold};
use super::ledger::Ledger;
use super::levels::LevelSet;
use super::loads::offset_level;
use super::request::Direction;
use super::situation::Situation;
use crate::base::home::{Entity, Kind, Setting};
use crate::base::units::Watts;

pub struct RunLoad<'a> {
    pub entity: &'a Entity,
    level_set: LevelSet<'a>,
    pub draw: Draw,
    /// The state that it returns to. `None` while that is not known.
    before: Option<Setting>,
    /// The other setting of a thermostat that is moved by its set point.
    offset: Option<Setting>,
    /// Where it is known to be. `None` while it is away.
    pub level: Option<f64>,
}

impl<'a> RunLoad<'a> {
    pub fn new(entity: &'a Entity, ledger: &Ledger, at: &Situation<'a>) -> Self {
        let (level_set, before) = (at.level_set(entity), ledger.state_before(entity, at));
        let mut draw = ledger.draw_of(entity, before.as_ref().map_or(0.0, |before| level_set.level(before)), at);
        // A thermostat runs at its own set point if it may be paused below that, and else above it.
        let direction =
            if at.rules.permit(entity, Direction::Reduce) { Direction::Reduce } else { Direction::Increase };
        let offset = before.as_ref().filter(|_| matches!(level_set, LevelSet::SetPoint));
        let offset = offset.and_then(|before| offset_level(entity, before, direction, &mut draw, at));
        let position = |report| ledger.hold(&entity.id).map_or(report, |hold| hold.delivery.position());
        let level = at.report(entity).map(|report| draw.level(&level_set, &position(report)));
        Self { entity, level_set, draw, before, offset, level }
    }

    fn aim(&self, setting: Setting) -> Aim {
        Aim { level: self.draw.level(&self.level_set, &setting), setting, cost: 0 }
    }

    fn as_found(&self) -> Option<Aim> {
        self.before.clone().map(|before| self.aim(before))
    }

    /// Its settings, from the lowest up.
    fn aims(&self) -> impl DoubleEndedIterator<Item = Aim> {
        let in_set = (0..self.level_set.len()).map(|index| self.level_set.setting(index));
        in_set.chain(self.offset.clone()).map(|setting| self.aim(setting))
    }

    /// The settings that it may run at, from the lowest up. Only a number has more than one.
    fn running(&self) -> Vec<Aim> {
        let is_on = |aim: &Aim| aim.level >= 0.5;
        match self.entity.kind {
            Kind::Number => self.aims().filter(is_on).collect(),
            _ => Vec::from_iter(self.as_found().filter(is_on).or_else(|| self.aims().rfind(is_on))),
        }
    }

    /// The level that it runs at.
    pub fn full_level(&self) -> f64 {
        self.running().last().map_or(100.0, |aim| aim.level)
    }

    pub fn full(&self) -> Watts {
        self.draw.working_at(self.full_level())
    }

    /// The least that it draws while it runs, and the step from one of its settings to the next.
    pub fn least_and_step(&self) -> (Watts, Watts) {
        let watts: Vec<_> = self.running().iter().take(2).map(|aim| self.draw.working_at(aim.level)).collect();
        match watts[..] {
            [least, next] => (least, next - least),
            _ => (self.full(), Watts::ZERO),
        }
    }

    pub fn is_car(&self, at: &Situation) -> bool {
        at.rules.of(&self.entity.id).is_car(self.entity.kind)
    }

    /// Whether a run has any way to stop it.
    pub fn can_pause(&self) -> bool {
        !self.entity.state.abilities.always_on || matches!(self.level_set, LevelSet::SetPoint)
    }

    /// Whether moving it this way from its state before could take its room past frost or heat.
    fn is_barred(&self, direction: Direction, ledger: &Ledger, at: &Situation) -> bool {
        self.before.as_ref().is_some_and(|before| ledger.comfort_bars(self.entity, before, direction, at))
    }

    /// The lowest setting that draws these watts. A heater in a room that is too hot stays as it was found.
    pub fn start(&self, watts: Watts, ledger: &Ledger, at: &Situation) -> Option<Aim> {
        let found = self.as_found()?;
        // A plug in a cold cellar is seldom a cooler, and the household has asked for it to run.
        if heats(self.entity, &found.setting).is_some() && self.is_barred(Direction::Increase, ledger, at) {
            return Some(found);
        }
        let mut running = self.running();
        let enough = running.iter().position(|aim| self.draw.working_at(aim.level) >= watts.times(0.99));
        running.truncate(enough.map_or(running.len(), |index| index + 1));
        Some(running.pop().unwrap_or(found))
    }

    /// Whether frost, heat or its `max_off` forbid a pause.
    fn must_run(&self, found: &Aim, ledger: &Ledger, at: &Situation) -> bool {
        let room = at.survey.temperatures(at.home, self.entity.listing.room.as_ref());
        let is_cold =
            self.entity.temperature().into_iter().chain(room).any(|own| own.0 < at.rules.comfort.lowest_setpoint);
        // A plug that was off in a hot room is more likely a heater than a cooler.
        let may_help = found.level >= 0.5 || is_cold || heats(self.entity, &found.setting).is_some();
        ledger.must_run(self.entity, at)
            || (may_help && !self.is_car(at) && self.is_barred(Direction::Reduce, ledger, at))
    }

    /// Its lowest setting, unless it must run.
    pub fn pause(&self, ledger: &Ledger, at: &Situation) -> Option<Aim> {
        let found = self.as_found()?;
        if self.must_run(&found, ledger, at) {
            return Some(if found.level >= 0.5 { found } else { self.running().into_iter().next().unwrap_or(found) });
        }
        let lowest = at.rules.of(&self.entity.id).lowest_level();
        let paused = self.aims().find(|aim| aim.level >= lowest).filter(|aim| aim.level < found.level - 0.5);
        Some(paused.filter(|_| self.can_pause()).unwrap_or(found))
    }

    /// Its hold, which is created if it is not held already. `None` while its state is not known.
    pub fn take_hold<'l>(&self, ledger: &'l mut Ledger, at: &Situation) -> Option<&'l mut Hold> {
        let found = self.as_found()?;
        Some(ledger.take_hold_from(&self.entity.id, (&found.setting, found.level), &self.draw, at))
    }
}
