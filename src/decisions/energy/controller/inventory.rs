//! Describes the loads and what they could offer, so that a household can choose which take part.

use super::Controller;
use crate::base::home::Entity;
use crate::base::units::Watts;
use crate::decisions::energy::draw::Source;
use crate::decisions::energy::duty::Occasion;
use crate::decisions::energy::loads::Load;
use crate::decisions::energy::plan::choices;
use crate::decisions::energy::planner::{self, Goal};
use crate::decisions::energy::report::Reason;
use crate::decisions::energy::request::Direction;
use crate::decisions::energy::situation::Situation;

const CURVE_POINTS: u32 = 24;

/// One load's level and watts, and why Steward holds it, if it does.
pub struct LoadFacts<'a> {
    pub entity: &'a Entity,
    /// `None` while it is away.
    pub level: Option<f64>,
    pub watts: Watts,
    pub full: Watts,
    pub source: Source,
    pub is_idle: bool,
    pub reason: Reason,
    pub overrides: u32,
}

impl Controller {
    /// Every load in the home, whether or not Steward may move it.
    pub fn inventory<'a>(&self, at: &Situation<'a>) -> Vec<LoadFacts<'a>> {
        let facts = |entity: &'a Entity| {
            let (level_set, state) = (at.level_set(entity), at.report(entity));
            let draw = self.ledger.draw_of(entity, state.as_ref().map_or(0.0, |state| level_set.level(state)), at);
            let position = self.ledger.hold(&entity.id).map(|hold| hold.delivery.position());
            let level = state.map(|state| draw.level(&level_set, &position.unwrap_or(state)));
            LoadFacts {
                entity,
                level,
                watts: draw.at(level.unwrap_or(0.0)),
                full: draw.working_at(100.0),
                source: draw.source,
                is_idle: draw.is_idle,
                reason: self.reason(&entity.id, at),
                overrides: self.ledger.overrides.get(&entity.id).copied().unwrap_or(0),
            }
        };
        at.survey.loads.iter().filter_map(|id| at.home.get(id)).map(facts).collect()
    }

    /// The loads that a request in this direction could move.
    pub(super) fn loads(&self, direction: Direction, at: &Situation) -> impl Iterator<Item = Load> {
        at.survey
            .loads
            .iter()
            .filter_map(move |id| Load::new(at.home.get(id)?, direction, Occasion::Asked, &self.ledger, at))
    }

    /// Pairs of watts and the lowest discomfort that yields at least that much, from zero to the most possible.
    pub fn curve(&self, direction: Direction, at: &Situation) -> Vec<(Watts, u64)> {
        let loads = self.loads(direction, at);
        let menus = choices(&loads.collect::<Vec<_>>());
        let most: Watts = menus.iter().filter_map(|menu| menu.iter().map(|choice| choice.watts).max()).sum();
        let point = |index: u32| {
            let watts = most.times(f64::from(index) / f64::from(CURVE_POINTS));
            Some((watts, planner::cheapest(&menus, &Goal::at_least(watts))?.cost))
        };
        let mut points: Vec<_> = (0..=CURVE_POINTS).filter_map(point).collect();
        points.dedup();
        points
    }
}
