//! Turns clauses into demand-response requests, and reports into sentences.

use std::time::Duration;

use super::day_words::meter_fault_key;
use super::voice::Voice;
use crate::base::home::{EntityId, Selection};
use crate::base::language::{Bound, Role, Roles, Skill};
use crate::base::units::{Time, Watts};
use crate::decisions::energy::{
    Cap, Direction, Mode, OutOfRange, Query, Reason, Refusal, Report, Request, RunBy, Shift, Standing, Status, Summary,
    VOICE_TAG, When, Which,
};

/// The request in a complete clause. `None` if it names a total where a change belongs, or the other way round.
pub fn request(bound: &Bound, roles: Roles, spare: Selection) -> Option<Result<Request, Refusal>> {
    let duration = bound.amount("duration").map(|amount| Duration::try_from_secs_f64(amount.value).unwrap_or_default());
    let direction = match bound.intent.does {
        Skill::Restore => return Some(Ok(Request::Restore(Which::default()))),
        Skill::Lift => return Some(Ok(Request::Lift(Which::spoken()))),
        Skill::Capacity => return Some(Ok(Request::Query(Query::Capacity))),
        Skill::Meter => return Some(Ok(Request::Query(Query::Meter))),
        Skill::Limit => {
            let watts = bound.amount("watts").filter(|_| bound.word("comparison") != Some("up"))?;
            let cap = Cap::new(watts.value, None, duration).map_err(Refusal::OutOfRange);
            return Some(cap.map(|cap| Request::Limit(Cap { spare, tag: Some(VOICE_TAG.into()), ..cap })));
        }
        _ if bound.word("shift") == Some("more") => Direction::Increase,
        _ => Direction::Reduce,
    };
    // "Down to 400 watts" names a total, and shedding 400 would be a wrong action.
    let watts = bound.amount("watts").filter(|amount| !amount.lead.has(Role::To))?;
    let shift =
        Shift::new(direction, watts.value).and_then(|shift| shift.lasting(duration)).map_err(Refusal::OutOfRange);
    let shift = shift.map(|shift| Shift { spare, tag: Some(VOICE_TAG.into()), on_top: roles.has(Role::More), ..shift });
    Some(shift.map(if bound.intent.does == Skill::Preview {
        |shift| Request::Query(Query::Shift(shift))
    } else {
        Request::Shift
    }))
}

fn mode_key(mode: Mode) -> &'static str {
    match mode {
        Mode::Active => "resumed",
        Mode::Paused => "paused",
        Mode::Trial => "in-trial",
    }
}

impl Voice<'_> {
    pub fn report(&self, report: &Report, now: Time) -> String {
        if let (Summary::Shifted(direction), Some((Some(other), watts))) = (&report.summary, report.outranked_by) {
            return self.outranked(report, (*direction, other, watts), now);
        }
        let changed: Vec<_> = report.steps.iter().map(|step| step.entity.clone()).collect();
        let failed: Vec<_> = report.failed.iter().map(|(id, _)| id.clone()).collect();
        let (is_met, is_empty) = (report.status == Status::Met, changed.is_empty());
        let key = match &report.summary {
            Summary::Refused(refusal) => return self.refusal(refusal),
            Summary::Run(run) => return self.run(report, run, now),
            Summary::Following | Summary::SurplusPreviewed => return self.surplus(report),
            Summary::DayPlan(plan) => return self.day_plan(plan, now),
            Summary::Restored if is_empty && is_met && report.ended_runs.is_empty() => "nothing-to-restore",
            Summary::Restored if is_empty => "",
            Summary::Restored => "restored",
            Summary::GaveBack if is_empty => "",
            Summary::GaveBack => "gave-back",
            Summary::Lifted(None, _) => "no-limit",
            Summary::Lifted(_, None) => "lifted",
            Summary::Mode(mode) => mode_key(*mode),
            Summary::Limited => "limited",
            Summary::LimitPreviewed if is_empty && is_met => "would-not-limit",
            Summary::LimitPreviewed if is_empty => "",
            Summary::Scheduled(Direction::Reduce) => "will-reduce",
            Summary::Scheduled(Direction::Increase) => "will-increase",
            Summary::Shifted(_) | Summary::Previewed(_) if is_empty && is_met => "already-within-band",
            Summary::Shifted(Direction::Reduce) | Summary::Previewed(Direction::Reduce) if is_empty => {
                "nothing-to-reduce"
            }
            Summary::Shifted(_) | Summary::Previewed(_) if is_empty => "nothing-to-increase",
            Summary::Shifted(Direction::Reduce) => "reduced",
            Summary::Shifted(Direction::Increase) => "increased",
            Summary::Previewed(Direction::Reduce) | Summary::LimitPreviewed => "would-reduce",
            Summary::Previewed(Direction::Increase) => "would-increase",
            other => return self.fact(other, now),
        };
        let planned = self.watts(report.planned());
        let is_estimate = report.steps.iter().any(|step| step.source.is_estimate());
        let starts_at = report.starts_at.filter(|&start| start > now || report.ends_at <= Some(now)).unwrap_or(now);
        let args = [
            ("watts", if is_estimate { self.say("about", &[("value", planned.into())]) } else { planned }.into()),
            ("asked", self.watts(report.requested).into()),
            ("duration", self.duration(report.ends_at.unwrap_or(now).since(starts_at)).into()),
            ("wait", self.duration(starts_at.since(now)).into()),
            ("what", self.names(&changed).into()),
            ("count", changed.len().into()),
        ];
        let is_shift = matches!(report.summary, Summary::Shifted(_) | Summary::Previewed(_));
        let is_limit = matches!(report.summary, Summary::Limited | Summary::LimitPreviewed);
        let shortfall = report.meter_fault.map_or("limit-out-of-reach", meter_fault_key);
        let sentences = [
            report.is_trial.then(|| self.say("in-trial", &[])),
            (!key.is_empty()).then(|| self.say(key, &args)),
            (report.ends_at.filter(|_| report.summary == Summary::Limited && self.pack.has("limit-ends")))
                .map(|end| self.say("limit-ends", &[("clock", self.clock(end, now).into())])),
            (report.summary == Summary::Limited && !is_empty).then(|| self.about("limit-holds", &changed)),
            report.outranked_by.map(|(_, watts)| self.with_watts("tighter-limit", watts)),
            (is_limit && !is_met && !report.is(Standing::Suspended)).then(|| self.say(shortfall, &args)),
            (is_shift && !is_met && !is_empty).then(|| self.say("nearest", &args)),
            report.replaced.map(|watts| self.with_watts("replaces", watts)),
            (!failed.is_empty()).then(|| self.about(if is_shift { "no-response" } else { "not-back-yet" }, &failed)),
            (!report.waiting.is_empty()).then(|| self.about("back-soon", &report.waiting)),
            (!report.ended_runs.is_empty()).then(|| self.about("runs-ended", &report.ended_runs)),
            report.band_dropped.then(|| self.say("no-band", &[])),
            (!report.proven).then(|| self.say("unproven", &[])),
        ];
        sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    /// Words an event that another outranks. The tuple is its own direction, then the other's direction and watts.
    fn outranked(&self, report: &Report, (own, other, watts): (Direction, Direction, Watts), now: Time) -> String {
        let key = match (own, other) {
            (Direction::Reduce, _) => "within-reduction",
            (_, Direction::Increase) => "within-increase",
            _ => "after-reduction",
        };
        let args = [
            ("watts", self.watts(watts).into()),
            ("asked", self.watts(report.requested).into()),
            ("duration", self.duration(report.ends_at.unwrap_or(now).since(now)).into()),
        ];
        let falls_short = own == other && report.status != Status::Met;
        let short = falls_short.then(|| self.with_watts("gets-only", report.planned()));
        [self.say(key, &args)].into_iter().chain(short).collect::<Vec<_>>().join(" ")
    }

    fn with_watts(&self, key: &str, watts: Watts) -> String {
        self.say(key, &[("watts", self.watts(watts).into())])
    }

    /// A report that has no steps.
    fn fact(&self, summary: &Summary, now: Time) -> String {
        let whole = |watts: &Watts| Watts::new(watts.get().round());
        match summary {
            Summary::Lifted(_, Some(binding)) => self.with_watts("lifted-to", *binding),
            Summary::Cancelled(count) => self.say("cancelled", &[("count", (*count).into())]),
            Summary::Forgot(count) => self.say("forgot-overrides", &[("count", (*count).into())]),
            Summary::Capacity(less, Watts::ZERO) => self.with_watts("can-reduce", whole(less)),
            Summary::Capacity(less, more) => format!(
                "{} {}",
                self.with_watts("can-reduce", whole(less)),
                self.with_watts("can-increase", whole(more))
            ),
            Summary::Meter(Some(watts)) => {
                self.with_watts(if *watts < Watts::ZERO { "exporting" } else { "drawing" }, whole(watts).abs())
            }
            Summary::Overview(overview) => {
                let reports: Vec<_> = overview
                    .event()
                    .into_iter()
                    .chain(overview.limit())
                    .chain(overview.surpluses.first())
                    .chain(&overview.runs)
                    .map(|report| self.report(report, now))
                    .collect();
                if reports.is_empty() {
                    self.say(if overview.mode == Mode::Active { "idle" } else { mode_key(overview.mode) }, &[])
                } else {
                    reports.join(" ")
                }
            }
            Summary::Why(reasons) => self.reasons(reasons, now),
            _ => self.say("no-meter-reading", &[]),
        }
    }

    /// Explains why loads are as they are. Those that Steward has changed take priority.
    fn reasons(&self, reasons: &[(EntityId, Reason)], now: Time) -> String {
        let Some((_, reason)) = reasons.iter().min_by_key(|(_, reason)| *reason == Reason::NotSteward) else {
            return String::new();
        };
        let ids: Vec<_> = reasons.iter().filter(|(_, other)| other == reason).map(|(id, _)| id.clone()).collect();
        let (key, watts, until) = match *reason {
            Reason::Event(Direction::Reduce, watts, until) => ("why-reduce", watts, until),
            Reason::Event(Direction::Increase, watts, until) => ("why-increase", watts, until),
            Reason::Limit(watts) => ("why-limit", watts, now),
            Reason::Run(ref reason) => return self.run_reason(&ids, reason, now),
            Reason::Surplus => return self.about("why-surplus", &ids),
            Reason::Returning => return self.about("back-soon", &ids),
            Reason::NotSteward => return self.about("why-not-me", &ids),
        };
        self.say(
            key,
            &[
                ("what", self.names(&ids).into()),
                ("watts", self.watts(watts).into()),
                ("duration", self.duration(until.since(now)).into()),
            ],
        )
    }

    pub fn refusal(&self, refusal: &Refusal) -> String {
        let key = match refusal {
            Refusal::Malformed(why) => return why.clone(),
            Refusal::UnknownName(name) => return self.say("cannot-spare", &[("text", name.as_str().into())]),
            Refusal::OutOfRange(OutOfRange::Watts) => "watts-range",
            Refusal::OutOfRange(OutOfRange::Duration) => "duration-range",
            Refusal::OutOfRange(OutOfRange::Tolerance) => "tolerance-range",
            Refusal::OutOfRange(OutOfRange::Start) => "start-range",
            Refusal::OutOfRange(OutOfRange::Window) => "window-range",
            Refusal::OutOfRange(OutOfRange::Peak) => "peak-needs-window",
            Refusal::OutOfRange(OutOfRange::PastDeadline) => "deadline-past",
            Refusal::OutOfRange(OutOfRange::FarDeadline) => "deadline-far",
            Refusal::OutOfRange(OutOfRange::After) => "after-range",
            Refusal::OutOfRange(OutOfRange::RunDuration) => "run-duration-range",
            Refusal::OutOfRange(OutOfRange::Kwh) => "kwh-range",
            Refusal::OutOfRange(OutOfRange::Level) => "level-range",
            Refusal::OutOfRange(OutOfRange::Leave) => "leave-range",
            Refusal::Unfit(load, why) => return self.unfit(load, *why),
            Refusal::Outdated => "plan-outdated",
            Refusal::TooManyRuns => "too-many-runs",
            Refusal::Binding(watts) => return self.with_watts("limit-binds", *watts),
            Refusal::Paused => "is-paused",
            Refusal::NoMeter => "no-meter",
            Refusal::TooManyScheduled => "too-many-scheduled",
            Refusal::TooManyClaims => "too-many-claims",
            Refusal::NotConnected => "not-connected",
            Refusal::Busy => "busy",
            Refusal::CannotStore => "cannot-store",
        };
        self.say(key, &[])
    }

    /// Words a request for a confirmation question: "reduce consumption by 400 watts".
    pub fn request(&self, request: &Request, now: Time) -> Option<String> {
        let (words, spare) = match request {
            Request::Shift(shift) => {
                let key = if shift.direction == Direction::Reduce { "reduced.ask" } else { "increased.ask" };
                (self.with_watts(key, shift.watts), &shift.spare)
            }
            Request::Limit(cap) => {
                let words = self.with_watts("limited.ask", cap.watts);
                let lasting = |span| {
                    self.say("lasting", &[("words", words.as_str().into()), ("duration", self.duration(span).into())])
                };
                (cap.duration.map_or_else(|| words.clone(), lasting), &cap.spare)
            }
            Request::Run(RunBy { load, by: When::At(by), .. }) => {
                return Some(
                    self.say("run-ask", &[("what", self.name(load, &[]).into()), ("by", self.clock(*by, now).into())]),
                );
            }
            Request::Restore(_) => return Some(self.say("restored.ask", &[])),
            Request::Lift(_) => return Some(self.say("lifted.ask", &[])),
            _ => return None,
        };
        let rooms =
            spare.places.iter().filter_map(|id| self.home.layout.rooms.get(id.as_str())).map(|room| room.name.clone());
        let spared: Vec<_> = rooms.chain((!spare.entities.is_empty()).then(|| self.names(&spare.entities))).collect();
        let sparing = || {
            self.say(
                "sparing",
                &[("words", words.as_str().into()), ("what", self.pack.list("list-and", &spared).into())],
            )
        };
        Some(if spared.is_empty() { words.clone() } else { sparing() })
    }
}
