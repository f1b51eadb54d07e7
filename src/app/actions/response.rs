//! Reports as JSON.

use serde_json::{Value, json};

use super::day;
use crate::base::units::Time;
use crate::decisions::energy::{Direction, Mode, Overview, Refusal, Report, Standing, Summary};
use crate::decisions::later::Pending;

fn time(time: Option<Time>) -> Value {
    time.map(|time| time.to_string()).into()
}

fn report(report: &Report) -> Value {
    let level = |level: f64| (level * 10.0).round() / 10.0;
    let steps = report.steps.iter().map(|step| {
        json!({
            "entity_id": step.entity, "name": step.name, "from": level(step.from), "to": level(step.to), "watts": step.watts,
            "cost": step.cost, "estimated": step.source.is_estimate(), "source": step.source, "idle": step.is_idle,
            "room": step.room, "occupied": step.occupied,
        })
    });
    let kind = match report.summary {
        Summary::Shifted(direction) | Summary::Previewed(direction) | Summary::Scheduled(direction) => json!(direction),
        Summary::Limited | Summary::LimitPreviewed => json!("limit"),
        Summary::Run(_) => json!("run"),
        Summary::Following | Summary::SurplusPreviewed => json!("surplus"),
        _ => Value::Null,
    };
    let mut all = json!({
        "status": report.status,
        "id": report.claim.as_ref().map(|claim| claim.id),
        "tag": report.claim.as_ref().and_then(|claim| claim.tag.as_ref()),
        "kind": kind,
        "trial": report.is_trial,
        "requested_watts": report.requested,
        "planned_watts": report.planned(),
        "measured_watts": report.measured,
        "cost": report.cost(),
        "starts_at": time(report.starts_at),
        "ends_at": time(report.ends_at),
        "steps": steps.collect::<Vec<_>>(),
        "failed": report.failed.iter().map(|(id, _)| id).collect::<Vec<_>>(),
        "waiting": report.waiting,
    });
    if let Some(digest) = &report.digest {
        all["digest"] = digest.as_str().into();
    }
    if let Summary::Run(run) = &report.summary {
        day::run(run).as_object().into_iter().flatten().for_each(|(key, value)| all[key] = value.clone());
    }
    all
}

/// A report as an entry in the status's lists of claims.
fn claim(own: &Report) -> Value {
    let mut entry = report(own);
    if let Some(claim) = &own.claim {
        entry["state"] = json!(claim.standing);
        if own.summary == Summary::Limited {
            entry["window"] = claim.window.map(|window| window.as_secs() / 60).into();
        }
    }
    entry
}

fn pending((pending, message): &(Pending, String)) -> Value {
    let condition = pending.due.condition();
    json!({
        "id": pending.id, "message": message, "entity_ids": pending.entities().collect::<Vec<_>>(), "puts_back": pending.puts_back(),
        "at": time(Some(pending.due.time()).filter(|_| condition.is_none())), "condition": condition.map(|own| &own.words),
    })
}

pub fn overview(overview: &Overview) -> Value {
    let state = match (overview.event().map(|event| &event.summary), overview.limit()) {
        _ if overview.mode == Mode::Paused => "paused",
        _ if overview.mode == Mode::Trial => "trial",
        (Some(Summary::Shifted(Direction::Increase)), _) => "increasing",
        (Some(_), _) => "reducing",
        (None, Some(_)) => "limiting",
        (None, None) if overview.events.is_empty() => "idle",
        (None, None) => "scheduled",
    };
    let claims = |all: &[Report]| all.iter().map(claim).collect::<Vec<_>>();
    let scheduled = overview.events.iter().filter(|event| event.is(Standing::Scheduled));
    json!({
        "state": state,
        "event": overview.event().map(claim),
        "limit": overview.limit().map(claim),
        "events": claims(&overview.events),
        "limits": claims(&overview.limits),
        "scheduled": scheduled.map(claim).collect::<Vec<_>>(),
        "runs": claims(&overview.runs),
        "next_run": day::next_run(overview.runs.iter().filter_map(Report::run)),
        "surplus": claims(&overview.surpluses),
        "later": overview.later.iter().map(pending).collect::<Vec<_>>(),
        "battery_mode": overview.battery_mode,
        "window_average_watts": overview.window_average,
        "month_peak_watts": overview.month_peak,
        "saved_money": day::rounded(overview.saved_money),
        "currency": overview.currency,
        "meter_fault": overview.meter_fault,
        "meter_watts": overview.meter,
        "can_reduce_watts": overview.can_reduce,
        "can_increase_watts": overview.can_increase,
        "saved_kwh": overview.saved.round() / 1000.0,
        "overrides": Value::from_iter(overview.overrides.iter().map(|(id, count)| (id.as_str(), *count))),
    })
}

fn code(refusal: &Refusal) -> &'static str {
    match refusal {
        Refusal::OutOfRange(_) | Refusal::Malformed(_) | Refusal::UnknownName(_) | Refusal::Unfit(..) => "invalid",
        Refusal::NotConnected | Refusal::CannotStore => "unavailable",
        Refusal::Busy => "busy",
        Refusal::Paused
        | Refusal::NoMeter
        | Refusal::TooManyScheduled
        | Refusal::TooManyClaims
        | Refusal::TooManyRuns
        | Refusal::Outdated
        | Refusal::Binding(_) => "conflict",
    }
}

pub fn response(answer: &Report, message: &str) -> Value {
    let mut response = match &answer.summary {
        Summary::Overview(standing) => overview(standing),
        Summary::DayPlan(plan) => day::day_plan(plan),
        Summary::Refused(refusal) => {
            let mut response = report(answer);
            response["refusal"] = code(refusal).into();
            response
        }
        _ => report(answer),
    };
    (response["status"], response["message"]) = (json!(answer.status), message.into());
    response
}
