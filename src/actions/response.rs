//! Reports as JSON.

use serde_json::{Value, json};

use crate::demand::{Direction, Gist, Mode, Overview, Refusal, Report};
use crate::units::Time;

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
    let kind = match report.gist {
        Gist::Shifted(direction) | Gist::Previewed(direction) | Gist::Scheduled(direction) => json!(direction),
        Gist::Limited | Gist::LimitPreviewed => json!("limit"),
        _ => Value::Null,
    };
    json!({
        "status": report.status,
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
    })
}

pub fn overview(overview: &Overview) -> Value {
    let state = match (overview.event.as_ref().map(|event| &event.gist), &overview.limit) {
        _ if overview.mode == Mode::Paused => "paused",
        _ if overview.mode == Mode::Trial => "trial",
        (Some(Gist::Shifted(Direction::Increase)), _) => "increasing",
        (Some(_), _) => "reducing",
        (None, Some(_)) => "limiting",
        (None, None) if overview.scheduled.is_empty() => "idle",
        (None, None) => "scheduled",
    };
    let scheduled = overview.scheduled.iter().map(|shift| {
        json!({
            "kind": shift.direction, "requested_watts": shift.watts,
            "starts_at": time(shift.start), "ends_at": time(shift.start.map(|start| start + shift.duration)),
        })
    });
    json!({
        "state": state,
        "event": overview.event.as_ref().map(report),
        "limit": overview.limit.as_ref().map(report),
        "scheduled": scheduled.collect::<Vec<_>>(),
        "meter_watts": overview.meter,
        "can_reduce_watts": overview.can_reduce,
        "can_increase_watts": overview.can_increase,
        "saved_kwh": overview.saved.round() / 1000.0,
        "overrides": Value::from_iter(overview.overrides.iter().map(|(id, count)| (id.as_str(), *count))),
    })
}

fn code(refusal: &Refusal) -> &'static str {
    match refusal {
        Refusal::OutOfRange(_) | Refusal::Malformed(_) | Refusal::Stranger(_) => "invalid",
        Refusal::NotConnected | Refusal::CannotStore => "unavailable",
        Refusal::Busy => "busy",
        Refusal::Paused | Refusal::NoMeter | Refusal::TooManyScheduled | Refusal::Binding(_) => "conflict",
    }
}

pub fn response(answer: &Report, message: &str) -> Value {
    let mut response = match &answer.gist {
        Gist::Overview(standing) => overview(standing),
        Gist::Refused(refusal) => {
            let mut response = report(answer);
            response["refusal"] = code(refusal).into();
            response
        }
        _ => report(answer),
    };
    (response["status"], response["message"]) = (json!(answer.status), message.into());
    response
}
