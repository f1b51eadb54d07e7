//! Turns an entity into what the planner chooses from: the levels it may go to, with their watts and costs.

use std::time::Duration;

use super::comfort::set_point_heats;
use super::discomfort::{Circumstances, Formula, Weight, is_extreme};
use super::draw::{Draw, sensor_reading};
use super::duty::Occasion;
use super::hold::{Aim, Hold, bare_step};
use super::ledger::Ledger;
use super::levels::LevelSet;
use super::report::Step;
use super::request::Direction;
use super::run::Run;
use super::situation::{Situation, is_known};
use crate::base::home::{Entity, EntityId, Kind, Setting};
use crate::base::units::{Celsius, Watts, seconds};

/// For this long after a load has changed, its sensor may still show the state before.
pub const SENSOR_LAG: Duration = seconds(30);
/// A load's cost is multiplied by the number of times that residents have taken it back, up to this.
const MOST_OVERRIDES: u32 = 5;
/// An unbroken run that is under way costs this many times as much to break.
const UNBROKEN: u32 = 10;

/// A level that a load may go to, with the watts and the discomfort of going there.
#[derive(Clone, Copy, Debug)]
pub struct Level {
    /// Its index in the load's `LevelSet`. A setting is built only for the chosen level, which keeps planning quick.
    pub index: usize,
    pub level: f64,
    /// The watts saved for a reduction, or added for an increase.
    pub watts: Watts,
    pub cost: u32,
}

impl Level {
    pub fn is(&self, aim: &Aim) -> bool {
        (self.level - aim.level).abs() < 1e-6
    }
}

#[derive(Clone, Debug)]
pub struct Load {
    pub id: EntityId,
    pub kind: Kind,
    pub occupied: bool,
    /// The state that the levels are measured from.
    pub from: Setting,
    pub from_level: f64,
    pub draw: Draw,
    /// The allowed levels that change the draw in the direction asked for.
    pub levels: Vec<Level>,
    /// The furthest level allowed, even if it changes no watts.
    pub furthest: Option<Level>,
    /// Where it has to stay, because it may not be switched back yet.
    pub pinned: Option<Level>,
    /// The one setting of a thermostat that is moved by its set point.
    set_point: Option<Box<Setting>>,
}

impl Ledger {
    /// What a load draws. While it is held, that is what it drew before.
    pub(super) fn draw_of(&self, entity: &Entity, level: f64, at: &Situation) -> Draw {
        self.hold(&entity.id).map(|hold| hold.draw.clone()).unwrap_or_else(|| {
            let is_fresh = |_: &Watts| {
                let changed_at = self
                    .duties
                    .get(&entity.id)
                    .map_or(entity.state.changed_at, |duty| duty.at.max(entity.state.changed_at));
                let sensor = at.survey.power_sensors.get(&entity.id).and_then(|id| at.home.get(id));
                at.now.since(changed_at) >= SENSOR_LAG
                    || sensor.is_some_and(|sensor| sensor.state.reported_at >= changed_at)
            };
            let reading = sensor_reading(&entity.id, at).filter(is_fresh);
            Draw::of(entity, level, reading, self.corrections.get(&entity.id), at)
        })
    }

    /// The state that a load returns to: its hold's, or else what it reports. `None` while that can't be known.
    pub(super) fn state_before(&self, entity: &Entity, at: &Situation) -> Option<Setting> {
        if let Some(hold) = self.hold(&entity.id) {
            return Some(hold.before.clone());
        }
        let level_set = at.level_set(entity);
        let report = level_set.whole(&at.report(entity)?);
        // One that has just come back may be giving a stale report, which must not become the state to return to.
        let is_stale = |back: &Hold| !report.fulfils(&level_set.own_part(&back.delivery.seen()));
        (!self.holds.get(&entity.id).is_some_and(is_stale)).then_some(report)
    }

    /// The load's hold, which is created if the load is not held already.
    pub(super) fn take_hold(&mut self, load: &Load, at: &Situation) -> &mut Hold {
        self.take_hold_from(&load.id, (&load.from, load.from_level), &load.draw, at)
    }

    /// The same, given the state before and its level.
    pub(super) fn take_hold_from(
        &mut self,
        id: &EntityId,
        (before, level): (&Setting, f64),
        draw: &Draw,
        at: &Situation,
    ) -> &mut Hold {
        self.identities.note(id, &at.home.layout);
        let new = || Hold::new(before.clone(), level, draw.clone(), at.now);
        let hold = self.holds.entry(id.clone()).or_insert_with(new);
        if hold.is_back() {
            *hold = Hold { delivery: std::mem::take(&mut hold.delivery), ..new() };
            hold.delivery.back_at = None;
        }
        hold.waiver = None;
        hold
    }
}

/// The one level of a thermostat that is moved by its set point. It also makes `draw` that of such a thermostat.
pub fn offset_level(
    entity: &Entity,
    from: &Setting,
    direction: Direction,
    draw: &mut Draw,
    at: &Situation,
) -> Option<Setting> {
    let scale = at.home.layout.scale;
    let heats = draw.set_points.map(|(zero, full)| zero < full).or_else(|| set_point_heats(entity, from))?;
    let base = from.set_point(heats).filter(|_| !from.is_off())?;
    let offset = scale.span(at.rules.of(&entity.id).setpoint_offset?);
    let offset = if heats == (direction == Direction::Increase) { offset } else { -offset };
    let wanted = Celsius(base.0 + offset);
    if draw.set_points.is_none() && direction == Direction::Reduce {
        draw.by_set_point(100.0, wanted, base);
    } else if draw.set_points.is_none() {
        // One that is known to run already can't be made to draw more.
        let runs =
            !draw.is_idle && (entity.state.working.is_some() || at.survey.power_sensors.contains_key(&entity.id));
        draw.by_set_point(100.0, base, wanted);
        draw.is_idle = runs;
    }
    at.rules.comfort.offset(entity, from, heats, offset, scale)
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Plain,
    Working,
    Surplus,
}

impl Load {
    /// `None` if it is away, or may not be moved that way. A held load is measured from where the day plan
    /// wants it, or else from its state before.
    pub fn new(
        entity: &Entity,
        direction: Direction,
        occasion: Occasion,
        ledger: &Ledger,
        at: &Situation,
    ) -> Option<Self> {
        Self::with(entity, direction, occasion, Purpose::Plain, ledger, at)
    }

    /// As `new` for a reduction, but treats the load as working even if it seems idle.
    pub fn working(entity: &Entity, occasion: Occasion, ledger: &Ledger, at: &Situation) -> Option<Self> {
        Self::with(entity, Direction::Reduce, occasion, Purpose::Working, ledger, at)
    }

    /// As `new` for an increase, but measured from where the load would be without the surplus.
    pub fn absorbing(entity: &Entity, ledger: &Ledger, at: &Situation) -> Option<Self> {
        Self::with(entity, Direction::Increase, Occasion::Asked, Purpose::Surplus, ledger, at)
    }

    fn with(
        entity: &Entity,
        direction: Direction,
        occasion: Occasion,
        purpose: Purpose,
        ledger: &Ledger,
        at: &Situation,
    ) -> Option<Self> {
        let (rules, hold) = (at.rules.of(&entity.id), ledger.hold(&entity.id));
        let level_set = LevelSet::under(entity, rules);
        let switch = rules.pause_switch.as_ref().and_then(|id| at.home.get(id));
        let planned =
            hold.and_then(|hold| if purpose == Purpose::Surplus { hold.for_run.as_ref() } else { hold.planned() });
        // What the day plan has turned up may be turned down again.
        let is_permitted = rules.permit(entity, direction);
        if !(is_permitted || (direction == Direction::Reduce && planned.is_some() && at.rules.may_plan(entity)))
            || switch.is_some_and(|switch| at.rules.protects(switch))
            || (entity.kind == Kind::Switch && *at.rules.load_of(&entity.id) != entity.id)
        {
            return None;
        }
        let is_there = is_known(entity) && (rules.pause_switch.is_none() || at.report(entity).is_some());
        if !is_there || (hold.is_none() && direction == Direction::Reduce && entity.state.setting.is_off()) {
            return None;
        }
        let before = ledger
            .state_before(entity, at)
            .filter(|own| hold.is_some() || direction == Direction::Increase || !own.is_off())?;
        let from = match planned {
            Some(aim) => aim.setting.or(&before),
            None => before,
        };
        if ledger.comfort_bars(entity, &from, direction, at) {
            return None;
        }
        let room = entity.listing.room.as_ref();
        let mut draw = ledger.draw_of(entity, level_set.level(&from), at);
        draw.is_idle &= purpose == Purpose::Plain;
        let set_point = matches!(level_set, LevelSet::SetPoint)
            .then(|| offset_level(entity, &from, direction, &mut draw, at))
            .flatten();
        let is_light = entity.kind == Kind::Light;
        let circumstances = Circumstances {
            occupied: at.survey.occupied(at.home, room, at.now),
            tv: is_light && at.survey.tv_is_on(at.home, room),
            outdoor_lights: is_light && at.survey.outdoor_lights(at.home),
            extreme_temperature: level_set.is_fan() && at.survey.outdoor_temperature(at.home).is_some_and(is_extreme),
        };
        let formula = match entity.kind {
            Kind::Light => Formula::Light,
            _ if level_set.is_fan() => Formula::Fan,
            _ => Formula::Priority(rules.priority.unwrap_or(Weight::DEFAULT_PRIORITY)),
        };
        let factor = ledger.overrides.get(&entity.id).map_or(1, |&count| count.clamp(1, MOST_OVERRIDES));
        let is_unbroken = |run: &Run| run.is_under_way && run.load == entity.id;
        let factor =
            if planned.is_some() && ledger.claims.runs.iter().any(is_unbroken) { factor * UNBROKEN } else { factor };
        let from_level = draw.level(&level_set, &from);
        let from_watts = draw.at(from_level);
        let priced = |(index, level): (usize, f64)| {
            let cost = if draw.is_idle {
                0
            } else {
                factor * at.rules.weights.cost(formula, level - from_level, circumstances)
            };
            Level { index, level, watts: direction.count(from_watts, draw.at(level)), cost }
        };

        let is_off =
            |level: f64| if draw.set_points.is_some() && from_level > 0.0 { level < 99.0 } else { level < 0.5 };
        let now_off = hold.map_or(is_off(from_level), |hold| hold.counts_as_off(&level_set));
        let is_locked = (ledger.duties.contains_key(&entity.id) || rules.has_shortest_times())
            && ledger.locked_until(entity, now_off, occasion, at).is_some();
        let stays_on = (entity.state.abilities.always_on && draw.set_points.is_none())
            || (is_light && circumstances.occupied && !hold.is_some_and(|hold| hold.is_accepted))
            || ledger.must_run(entity, at);
        // An increase must never pass what was asked, which a guess at a heater's size can't promise.
        let guessed = direction == Direction::Increase && draw.is_guess && entity.kind != Kind::Light;
        let lowest = rules
            .lowest_level()
            .max(hold.filter(|_| !is_permitted).map_or(0.0, |hold| hold.run_level().min(hold.level) - 0.5));
        let is_onward = |level: f64| match direction {
            Direction::Reduce => level < from_level - 0.5 && level >= lowest,
            Direction::Increase => level > from_level + 0.5 && !guessed,
        };
        let is_under_way = |level: f64| hold.and_then(Hold::aim).is_some_and(|aim| (aim.level - level).abs() < 1e-6);
        let is_allowed = |&(_, level): &(usize, f64)| {
            is_onward(level)
                && !(stays_on && is_off(level))
                && (!is_locked || is_off(level) == now_off || is_under_way(level))
        };
        let indexed = (0..level_set.len()).map(|index| draw.level(&level_set, &level_set.setting(index)));
        let indexed = indexed.chain(set_point.iter().map(|setting| draw.level(&level_set, setting)));
        let mut levels: Vec<_> = indexed.enumerate().filter(is_allowed).map(priced).collect();
        let furthest = if direction == Direction::Reduce { levels.first() } else { levels.last() }.copied();
        let stays_at = hold
            .filter(|_| is_locked && now_off != is_off(from_level))
            .map(|hold| draw.level(&level_set, &hold.delivery.presumed()));
        let pinned = stays_at.and_then(|now| levels.iter().find(|level| (level.level - now).abs() < 2.0)).copied();
        levels.retain(|level| level.watts > Watts::ZERO);
        Some(Self {
            id: entity.id.clone(),
            kind: entity.kind,
            occupied: circumstances.occupied,
            from,
            from_level,
            draw,
            levels,
            furthest,
            pinned,
            set_point: set_point.map(Box::new),
        })
    }

    /// A level as the setting to send. A device that is turned down keeps its mode.
    pub fn aim(&self, level: &Level, at: &Situation) -> Aim {
        let in_set = || Some(at.level_set(at.home.get(&self.id)?).setting(level.index));
        let mut setting = self.set_point.as_deref().cloned().or_else(in_set).expect("a load is in the home");
        if setting.on == Some(true) {
            setting.mode.clone_from(&self.from.mode);
        }
        Aim { setting, level: level.level, cost: level.cost }
    }

    /// Whether it may still be held at this level.
    pub fn allows(&self, level: f64) -> bool {
        self.furthest.as_ref().is_some_and(|furthest| {
            (self.from_level.min(furthest.level) - 0.5..=self.from_level.max(furthest.level) + 0.5).contains(&level)
        })
    }

    /// The level at which an idle load, such as a heater, is held so that it can't start. That saves no watts now.
    pub fn held_down(&self) -> Option<&Level> {
        self.furthest.as_ref().filter(|_| self.draw.is_idle && self.kind != Kind::Light)
    }

    /// Subtracts the watts that it already saves from every level, and drops the levels that add nothing.
    pub fn beyond(mut self, given: Watts) -> Self {
        for level in self.levels.iter_mut().chain(&mut self.furthest).chain(&mut self.pinned) {
            level.watts = (level.watts - given).max(Watts::ZERO);
        }
        self.levels.retain(|level| level.watts > Watts::ZERO);
        self
    }

    pub fn step(&self, level: &Level, at: &Situation) -> Step {
        Step {
            watts: level.watts,
            cost: level.cost,
            ..bare_step(&self.id, &self.draw, self.from_level, level.level, at)
        }
    }
}
