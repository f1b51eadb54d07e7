//! Turns an entity into what the planner chooses from: the levels it may go to, with their watts and costs.

use super::Situation;
use super::discomfort::{Circumstances, Formula, Weight, is_extreme};
use super::draw::{Draw, Source};
use super::levels::Ladder;
use super::request::Direction;
use crate::home::{Entity, EntityId, Kind, Setting};
use crate::units::Watts;

#[derive(Clone, Debug)]
pub struct Level {
    pub setting: Setting,
    pub level: f64,
    /// Counted in the direction asked for.
    pub watts: Watts,
    pub cost: u32,
}

#[derive(Clone, Debug)]
pub struct Load {
    pub id: EntityId,
    pub occupied: bool,
    /// The state that the levels are measured from.
    pub from: Setting,
    pub from_level: f64,
    pub draw: Draw,
    pub levels: Vec<Level>,
}

impl Load {
    /// `from` and `draw` stand in for the present ones when Steward has already changed the load.
    pub fn new(entity: &Entity, direction: Direction, known: Option<(&Setting, &Draw)>, at: &Situation) -> Self {
        let ladder = Ladder::of(entity);
        let (from, draw) = match known {
            Some((from, draw)) => (from.clone(), draw.clone()),
            None => (ladder.snapshot(&entity.state.setting), Draw::of(entity, &ladder, at)),
        };
        let room = entity.listing.room.as_ref();
        let circumstances = Circumstances {
            occupied: at.survey.occupied(at.home, room, at.now),
            tv: at.survey.tv_is_on(at.home, room),
            outdoor_lights: at.survey.outdoor_lights(at.home),
            extreme_temperature: at.survey.outdoor_temperature(at.home).is_some_and(is_extreme),
        };
        let formula = match entity.kind {
            Kind::Light => Formula::Light,
            _ if ladder.is_fan() => Formula::Fan,
            _ => Formula::Priority(at.rules.of(&entity.id).priority.unwrap_or(Weight::DEFAULT_PRIORITY)),
        };
        let stays_on = entity.state.abilities.always_on || (entity.kind == Kind::Light && circumstances.occupied);
        // An increase must never pass what was asked, which a guess at a heater's size can't promise.
        let guessed = direction == Direction::Increase && draw.source == Source::Typical && entity.kind != Kind::Light;

        let from_level = ladder.level(&from);
        let offer = |setting: Setting| {
            let level = ladder.level(&setting);
            let watts = direction.count(draw.curve.at(from_level), draw.curve.at(level));
            let cost = at.rules.weights.cost(formula, level - from_level, circumstances);
            let allowed = watts > Watts::ZERO && !guessed && !(stays_on && setting.is_off());
            allowed.then_some(Level { setting, level, watts, cost })
        };
        let levels = ladder.settings(&from).into_iter().filter_map(offer).collect();
        Self { id: entity.id.clone(), occupied: circumstances.occupied, from, from_level, draw, levels }
    }
}
