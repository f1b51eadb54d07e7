//! Starts following the surplus, and reports on it.

use super::Controller;
use crate::base::home::EntityId;
use crate::base::units::Watts;
use crate::decisions::energy::claims::Surplus;
use crate::decisions::energy::hold::Hold;
use crate::decisions::energy::report::{Claim, Refusal, Report, Standing, Status, Step, Summary};
use crate::decisions::energy::request::{ClaimId, Direction, Follow, Mode};
use crate::decisions::energy::situation::Situation;
use crate::decisions::energy::surplus::unused;

impl Controller {
    /// Follows the surplus in place of the request with the same tag. One that only prolongs that moves nothing.
    pub(super) fn follow_surplus(&mut self, asked: Follow, at: &Situation) -> ClaimId {
        let claims = &mut self.ledger.claims;
        let old =
            claims.surpluses.extract_if(.., |own| own.tag == asked.tag).next().filter(|own| own.leave == asked.leave);
        let (id, started_at) = old.as_ref().map_or_else(|| (claims.new_id(), at.now), |old| (old.id, old.started_at));
        let ends_at = asked.duration.map(|duration| at.now + duration);
        claims.surpluses.push(Surplus { id, tag: asked.tag, leave: asked.leave, started_at, ends_at });
        claims.surpluses.sort_by_key(|own| (own.leave, own.id));
        if old.is_none() {
            self.surplus.hurry();
        }
        self.follow_day_plan(at);
        id
    }

    fn with_steps(&self, summary: Summary, leave: Watts, steps: Vec<Step>, at: &Situation) -> Report {
        let loads = || at.survey.loads.iter().filter_map(|id| at.home.get(id));
        let has_loads = loads().any(|load| at.rules.permit(load, Direction::Increase));
        Report {
            requested: leave,
            measured: self.meter.reading(),
            meter_fault: self.meter.fault(),
            steps,
            ..Report::new(Status::of(has_loads && self.meter.fault().is_none()), summary)
        }
    }

    pub(super) fn preview_surplus(&self, asked: &Follow, at: &Situation) -> Report {
        let Some(unused) = unused(asked.leave, &self.meter, at) else { return Report::refused(Refusal::NoMeter) };
        let plan = self.ledger.plan_surplus(self.ledger.absorbed(at) + unused, at);
        let steps = plan.iter().map(|(load, level)| load.step(level, at)).collect();
        self.with_steps(Summary::SurplusPreviewed, asked.leave, steps, at)
    }

    pub(super) fn surplus_report(&self, surplus: &Surplus, at: &Situation) -> Report {
        let standing = match self.ledger.surplus() {
            _ if self.ledger.mode != Mode::Active => Standing::Suspended,
            Some(first) if first.id == surplus.id => Standing::InForce,
            _ => Standing::Waiting,
        };
        let held = self.ledger.holds.iter().filter(|(_, hold)| hold.for_surplus.is_some() && hold.has_arrived());
        let step = |(id, hold): (&EntityId, &Hold)| hold.step(id, hold.run_level(), hold.target_level(), at);
        Report {
            claim: Some(Claim { id: surplus.id, tag: surplus.tag.clone(), standing, window: None }),
            starts_at: Some(surplus.started_at),
            ends_at: surplus.ends_at,
            ..self.with_steps(Summary::Following, surplus.leave, held.map(step).collect(), at)
        }
    }
}
