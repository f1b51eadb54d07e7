//! Turns an entity into what the planner chooses from: the levels it may go to, with their watts and costs.

use std::time::Duration;

use super::Situation;
use super::comfort::heats;
use super::discomfort::{Circumstances, Formula, Weight, is_extreme};
use super::draw::Draw;
use super::duty::{Duty, Occasion};
use super::ledger::{Aim, Hold, Ledger};
use super::levels::Ladder;
use super::request::Direction;
use crate::home::{Entity, EntityId, Kind, Setting};
use crate::units::{Celsius, Time, Watts, seconds};

/// For this long after Steward has switched a load, its sensor may still show the state before.
const SENSOR_LAG: Duration = seconds(30);
/// Overrides multiply a load's cost by their number, up to this.
const MOST_OVERRIDES: u32 = 5;

#[derive(Clone, Debug)]
pub struct Level {
    pub setting: Setting,
    pub level: f64,
    /// Counted in the direction asked for.
    pub watts: Watts,
    pub cost: u32,
}

impl Level {
    pub fn aim(&self) -> Aim {
        Aim { setting: self.setting.clone(), level: self.level, cost: self.cost }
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
    /// Those that give watts.
    pub levels: Vec<Level>,
    /// The furthest that it may go, whatever that gives.
    pub furthest: Option<Level>,
    /// Where it has to stay, because it may not be switched back yet.
    pub pinned: Option<Level>,
}

/// What a load draws, and the settings that it could take.
fn survey(
    entity: &Entity,
    ladder: &Ladder,
    from: &Setting,
    direction: Direction,
    ledger: &Ledger,
    at: &Situation,
) -> (Draw, Vec<Setting>) {
    let mut draw = ledger.holds.get(&entity.id).map(|hold| hold.draw.clone()).unwrap_or_else(|| {
        let switched =
            ledger.duties.get(&entity.id).map(|duty| duty.at).filter(|&time| at.now.since(time) < SENSOR_LAG);
        let reported = at
            .survey
            .power_sensors
            .get(&entity.id)
            .and_then(|id| at.home.get(id))
            .map(|sensor| sensor.state.reported_at);
        Draw::of(entity, ladder.level(from), switched.is_none() || reported >= switched, at)
    });
    if !matches!(ladder, Ladder::SetPoint) {
        return (draw, ladder.settings(from));
    }
    let offset = at.home.layout.scale.span(at.rules.of(&entity.id).setpoint_offset.unwrap_or(0.0));
    let Some((base, heats)) = from.temperature.zip(heats(entity, from)).filter(|_| !from.is_off()) else {
        return (draw, Vec::new());
    };
    let wanted = Celsius(base.0 + if heats == (direction == Direction::Increase) { offset } else { -offset });
    if draw.set_points.is_none() && direction == Direction::Reduce {
        draw.by_set_point(100.0, wanted, base);
    } else if draw.set_points.is_none() {
        // One that is known to run already can't be made to draw more.
        let runs =
            !draw.is_idle && (entity.state.working.is_some() || at.survey.power_sensors.contains_key(&entity.id));
        draw.by_set_point(100.0, base, wanted);
        draw.is_idle = runs;
    }
    let moved = at.rules.comfort.set_point(entity, base, wanted, at);
    (draw, moved.map(|degrees| Setting { temperature: Some(degrees), ..from.clone() }).into_iter().collect())
}

impl Load {
    /// `None` if it is away, or may not be moved that way. A held load is measured from its state before.
    pub fn new(
        entity: &Entity,
        direction: Direction,
        occasion: Occasion,
        ledger: &Ledger,
        at: &Situation,
    ) -> Option<Self> {
        let (rules, hold) = (at.rules.of(&entity.id), ledger.holds.get(&entity.id));
        let ladder = Ladder::under(entity, rules);
        let switch = rules.pause_switch.as_ref().and_then(|id| at.home.get(id));
        if !at.rules.permit(entity, direction)
            || switch.is_some_and(|switch| at.rules.protects(switch))
            || *at.rules.load_of(&entity.id) != entity.id
        {
            return None;
        }
        let state = ladder.snapshot(&at.state(entity)?);
        let from = hold.map_or(&state, |hold| &hold.before).clone();
        let is_back = |duty: &Duty| duty.off == (direction == Direction::Increase) && !duty.is_past(at.now);
        if at.rules.comfort.bars(entity, &from, direction, ledger.duties.get(&entity.id).is_some_and(is_back), at) {
            return None;
        }
        let (draw, settings) = survey(entity, &ladder, &from, direction, ledger, at);
        let room = entity.listing.room.as_ref();
        let is_light = entity.kind == Kind::Light;
        let circumstances = Circumstances {
            occupied: at.survey.occupied(at.home, room, at.now),
            tv: is_light && at.survey.tv_is_on(at.home, room),
            outdoor_lights: is_light && at.survey.outdoor_lights(at.home),
            extreme_temperature: ladder.is_fan() && at.survey.outdoor_temperature(at.home).is_some_and(is_extreme),
        };
        let formula = match entity.kind {
            Kind::Light => Formula::Light,
            _ if ladder.is_fan() => Formula::Fan,
            _ => Formula::Priority(rules.priority.unwrap_or(Weight::DEFAULT_PRIORITY)),
        };
        let factor = ledger.overrides.get(&entity.id).map_or(1, |&count| count.clamp(1, MOST_OVERRIDES));
        let from_level = draw.level(&ladder, &from);
        let from_watts = draw.at(from_level);
        let level = |setting: Setting| {
            let level = draw.level(&ladder, &setting);
            let watts = direction.count(from_watts, draw.at(level));
            let cost = if draw.is_idle {
                0
            } else {
                factor * at.rules.weights.cost(formula, level - from_level, circumstances)
            };
            Level { setting, level, watts, cost }
        };

        let is_off =
            |level: f64| if draw.set_points.is_some() && from_level > 0.0 { level < 99.0 } else { level < 0.5 };
        let now_off = is_off(draw.level(&ladder, &state));
        let is_locked = ledger.locked_until(entity, now_off, occasion, at).is_some();
        let stays_on = (entity.state.abilities.always_on && draw.set_points.is_none())
            || (entity.kind == Kind::Light && circumstances.occupied)
            || ledger.must_run(entity, at);
        // An increase must never pass what was asked, which a guess at a heater's size can't promise.
        let guessed = direction == Direction::Increase && draw.is_guess && entity.kind != Kind::Light;
        let is_onward = |level: &Level| match direction {
            Direction::Reduce => {
                level.level < from_level - 0.5
                    && level.level >= rules.lowest.map_or(0.0, |lowest| f64::from(lowest.get()) - 0.5)
            }
            Direction::Increase => level.level > from_level + 0.5 && !guessed,
        };
        let is_allowed = |level: &Level| {
            let is_under_way = hold.is_some_and(|hold| *hold.target() == level.setting);
            is_onward(level)
                && !(stays_on && is_off(level.level))
                && (!is_locked || is_off(level.level) == now_off || is_under_way)
        };
        let mut levels: Vec<_> = settings.into_iter().map(&level).filter(is_allowed).collect();
        let furthest = if direction == Direction::Reduce { levels.first() } else { levels.last() }.cloned();
        let pinned = (is_locked && now_off != is_off(from_level))
            .then(|| levels.iter().find(|level| state.fulfils(&level.setting)).cloned())
            .flatten();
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
        })
    }

    /// Whether it may still be held at this aim.
    pub fn allows(&self, aim: &Aim) -> bool {
        self.furthest.as_ref().is_some_and(|furthest| {
            (self.from_level.min(furthest.level) - 0.5..=self.from_level.max(furthest.level) + 0.5).contains(&aim.level)
        })
    }

    /// Counts only what it can give beyond these watts.
    pub fn beyond(mut self, given: Watts) -> Self {
        for level in self.levels.iter_mut().chain(&mut self.furthest).chain(&mut self.pinned) {
            level.watts = (level.watts - given).max(Watts::ZERO);
        }
        self.levels.retain(|level| level.watts > Watts::ZERO);
        self
    }

    pub fn hold(&self, now: Time) -> Hold {
        Hold::new(self.from.clone(), self.from_level, self.draw.clone(), now)
    }
}
