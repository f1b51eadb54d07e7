//! Demand response in a resident's words, both ways.

use std::time::Duration;

use super::voice::Voice;
use crate::demand::{Direction, Gist, OutOfRange, Refusal, Report, Request, Shift, Status};
use crate::language::{Bound, Role, Skill};
use crate::units::Time;

/// The request in a complete clause. `None` if the skill is not one of demand response.
pub fn request(bound: &Bound) -> Option<Result<Request, Refusal>> {
    let direction = match bound.intent.does {
        Skill::Reduce => Direction::Reduce,
        Skill::Increase => Direction::Increase,
        Skill::Restore => return Some(Ok(Request::Restore)),
        _ => return None,
    };
    let duration = bound.amount("duration").map(|amount| Duration::try_from_secs_f64(amount.value).unwrap_or_default());
    // "Down to 400 watts" names a total, and shedding 400 would be a wrong action.
    let watts = bound.amount("watts").filter(|amount| !amount.lead.has(Role::To))?;
    Some(
        Shift::new(direction, watts.value)
            .and_then(|shift| shift.lasting(duration))
            .map(Request::Shift)
            .map_err(Refusal::OutOfRange),
    )
}

impl Voice<'_> {
    pub fn report(&self, report: &Report, now: Time) -> String {
        let key = match &report.gist {
            Gist::Refused(refusal) => return self.refusal(refusal),
            Gist::Restored if report.steps.is_empty() && report.failed.is_empty() => "nothing-to-restore",
            Gist::Restored if report.steps.is_empty() => "",
            Gist::Restored => "restored",
            _ if report.steps.is_empty() && report.status == Status::Met => "already-within-band",
            Gist::Shifted(Direction::Reduce) | Gist::Previewed(Direction::Reduce) if report.steps.is_empty() => {
                "nothing-to-reduce"
            }
            _ if report.steps.is_empty() => "nothing-to-increase",
            Gist::Shifted(Direction::Reduce) => "reduced",
            Gist::Shifted(Direction::Increase) => "increased",
            Gist::Previewed(Direction::Reduce) => "would-reduce",
            Gist::Previewed(Direction::Increase) => "would-increase",
        };
        let changed: Vec<_> = report.steps.iter().map(|step| step.entity.clone()).collect();
        let failed: Vec<_> = report.failed.iter().map(|(id, _)| id.clone()).collect();
        let planned = self.watts(report.planned());
        let is_estimate = report.steps.iter().any(|step| step.source.is_estimate());
        let args = [
            ("watts", if is_estimate { self.say("about", &[("value", planned.into())]) } else { planned }.into()),
            ("asked", self.watts(report.requested).into()),
            ("duration", self.duration(report.ends_at.unwrap_or(now).since(now)).into()),
            ("what", self.names(&changed).into()),
            ("count", changed.len().into()),
        ];
        let is_restore = report.gist == Gist::Restored;
        let sentences = [
            (!key.is_empty()).then(|| self.say(key, &args)),
            (report.status == Status::Partial && !changed.is_empty() && !is_restore)
                .then(|| self.say("nearest", &args)),
            (!failed.is_empty()).then(|| self.about(if is_restore { "not-back-yet" } else { "no-response" }, &failed)),
            report.band_dropped.then(|| self.say("no-band", &[])),
            (!report.proven).then(|| self.say("unproven", &[])),
        ];
        sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    pub fn refusal(&self, refusal: &Refusal) -> String {
        let key = match refusal {
            Refusal::Malformed(why) => return why.clone(),
            Refusal::Stranger(name) => return self.say("cannot-spare", &[("text", name.as_str().into())]),
            Refusal::OutOfRange(OutOfRange::Watts) => "watts-range",
            Refusal::OutOfRange(OutOfRange::Duration) => "duration-range",
            Refusal::OutOfRange(OutOfRange::Tolerance) => "tolerance-range",
            Refusal::NotConnected => "not-connected",
            Refusal::Busy => "busy",
            Refusal::CannotStore => "cannot-store",
        };
        self.say(key, &[])
    }

    /// A request as a question's words: "reduce consumption by 400 watts".
    pub fn request(&self, request: &Request) -> String {
        match request {
            Request::Shift(shift) | Request::Preview(shift) => {
                let key = if shift.direction == Direction::Reduce { "reduced.ask" } else { "increased.ask" };
                self.say(key, &[("watts", self.watts(shift.watts).into())])
            }
            Request::Restore => self.say("restored.ask", &[]),
        }
    }
}
