//! Puts runs, the surplus and the day plan into words.

use super::voice::Voice;
use crate::base::home::EntityId;
use crate::base::series::Period;
use crate::base::units::{Time, Watts};
use crate::decisions::energy::{
    DayReport, MeterFault, Phase, Report, RunReason, RunReport, Situation, Standing, Status, Summary, Unfit,
};

pub fn meter_fault_key(fault: MeterFault) -> &'static str {
    match fault {
        MeterFault::Away => "meter-away",
        MeterFault::Absurd => "meter-absurd",
        MeterFault::Frozen => "meter-frozen",
    }
}

fn sentences(all: impl IntoIterator<Item = Option<String>>) -> String {
    all.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

impl Voice<'_> {
    /// "07:00", "07:00 tomorrow" or "07:00 in 3 days".
    pub(super) fn clock(&self, time: Time, now: Time) -> String {
        let [then, today] =
            [time + std::time::Duration::from_millis(999), now].map(|own| self.home.layout.zone.local(own));
        let days = (then.date() - today.date()).get_days().max(0);
        self.say("clock", &[("time", then.strftime("%H:%M").to_string().into()), ("days", days.into())])
    }

    pub(super) fn money(&self, value: f64, currency: &str) -> String {
        self.say("money", &[("value", self.pack.money(value).into()), ("currency", currency.into())]).trim().into()
    }

    fn prices_missing(&self, fault: Option<&String>) -> String {
        sentences([Some(self.say("prices-missing", &[])), fault.cloned()])
    }

    pub(super) fn run(&self, report: &Report, run: &RunReport, now: Time) -> String {
        let (money, saving) = run.money.unwrap_or_default();
        let start = run.periods.first().map_or(now, |period| period.start);
        let args = [
            ("what", run.name.as_str().into()),
            ("by", self.clock(run.by, now).into()),
            ("start", self.clock(start, now).into()),
            ("end", self.clock(run.periods.last().map_or(run.by, |period| period.end), now).into()),
            ("kwh", self.amount("kwh", run.kwh()).into()),
            ("needed", self.amount("kwh", run.remaining).into()),
            ("count", run.periods.len().into()),
            ("money", self.money(money, &run.currency).into()),
            (
                "saving",
                self.money(if run.phase == Phase::Ended { run.saved_money } else { saving }, &run.currency).into(),
            ),
        ];
        let say = |key: &str, is_so: bool| is_so.then(|| self.say(key, &args));
        let (is_met, is_preview) = (report.status == Status::Met, report.claim.is_none());
        let is_planned = matches!(run.phase, Phase::Waiting | Phase::Running | Phase::Away) && !run.periods.is_empty();
        let first = match run.phase {
            Phase::Ended if is_met => "run-ended",
            Phase::Ended => "run-ended-short",
            Phase::Taken => "run-taken",
            Phase::Done => "run-done",
            _ if !is_met => "run-too-late",
            _ if run.periods.is_empty() => "run-shared",
            _ if is_preview => "run-would",
            _ if start <= now => "run-now",
            _ => "run-later",
        };
        sentences([
            say("in-trial", report.is_trial),
            say("run-suspended", report.is(Standing::Suspended)),
            say(first, true),
            say("run-costs", is_planned && run.money.is_some() && !run.lacks_prices),
            say("run-saves", is_planned && saving >= 0.005 && !run.lacks_prices),
            say("run-saved", run.phase == Phase::Ended && run.saved_money >= 0.005),
            say("run-no-level", is_planned && run.lacks_level),
            say("run-away", run.phase == Phase::Away),
            (is_planned && run.lacks_prices).then(|| self.prices_missing(run.price_fault.as_ref())),
        ])
    }

    pub(super) fn run_reason(&self, ids: &[EntityId], reason: &RunReason, now: Time) -> String {
        let price = |price: Option<f64>| price.map(|price| self.money(price, &reason.currency)).unwrap_or_default();
        let (next, next_price) = reason.next.map_or((None, None), |(period, price)| (Some(period), price));
        let args = [
            ("what", self.names(ids).into()),
            ("by", self.clock(reason.by, now).into()),
            ("start", self.clock(next.map_or(now, |period| period.start), now).into()),
            ("end", self.clock(next.map_or(reason.by, |period| period.end), now).into()),
            ("price", price(reason.price).into()),
            ("then", price(next_price).into()),
        ];
        let say = |key: &str, is_so: bool| is_so.then(|| self.say(key, &args));
        let (first, is_waiting) = match reason.phase {
            Phase::Running => ("why-running", false),
            Phase::Away => ("run-away", false),
            Phase::Waiting if next.is_some() => ("why-waiting", true),
            Phase::Waiting => ("why-no-room", false),
            Phase::Done | Phase::Taken | Phase::Ended => ("why-done", false),
        };
        sentences([
            say(first, true),
            say("why-price", reason.price.is_some() && (is_waiting || reason.phase == Phase::Running)),
            say("why-price-then", is_waiting && next_price.is_some()),
        ])
    }

    pub(super) fn surplus(&self, report: &Report) -> String {
        let absorbing: Vec<_> = report.steps.iter().map(|step| step.entity.clone()).collect();
        let is_preview = report.summary == Summary::SurplusPreviewed;
        let args = [
            ("watts", self.watts(report.planned()).into()),
            ("asked", self.watts(report.requested.abs()).into()),
            ("what", self.names(&absorbing).into()),
        ];
        let say = |key: &str, is_so: bool| is_so.then(|| self.say(key, &args));
        sentences([
            say("in-trial", report.is_trial),
            say(if is_preview { "would-follow" } else { "following" }, true),
            say("following-leaves", report.requested > Watts::ZERO),
            say("following-imports", report.requested < Watts::ZERO),
            say(if is_preview { "would-absorb" } else { "absorbing" }, !absorbing.is_empty()),
            report.meter_fault.map(|fault| self.say(meter_fault_key(fault), &[])),
            say("nothing-absorbs", report.meter_fault.is_none() && report.status != Status::Met),
        ])
    }

    pub(super) fn day_plan(&self, plan: &DayReport, now: Time) -> String {
        let end = self.clock(plan.slots.last().map_or(now, |slot| slot.end), now);
        let costs =
            |money| self.say("day-costs", &[("end", end.into()), ("money", self.money(money, &plan.currency).into())]);
        let lacks_prices = plan.price_fault.is_some() || plan.slots.iter().any(|slot| !slot.is_price_known);
        sentences([plan.money().map(costs), lacks_prices.then(|| self.prices_missing(plan.price_fault.as_ref()))])
    }

    pub(super) fn cheapest(&self, found: Option<Period>, at: &Situation) -> String {
        let Some(Period { start, end, value }) = found else { return self.say("cheapest-unknown", &[]) };
        let [start, end] = [start, end].map(|time| self.clock(time, at.now));
        self.say(
            "cheapest",
            &[("start", start.into()), ("end", end.into()), ("price", self.money(value, &at.feeds.currency).into())],
        )
    }

    pub(super) fn unfit(&self, load: &EntityId, why: Unfit) -> String {
        let key = match why {
            Unfit::Unknown => "unfit-unknown",
            Unfit::NoLoad => "unfit-no-load",
            Unfit::NotOptedIn => "unfit-not-opted-in",
            Unfit::AlwaysOn => "unfit-always-on",
            Unfit::NoLevel => "unfit-no-level",
            Unfit::NoWatts => "unfit-no-watts",
        };
        self.say(key, &[("what", self.home.get(load).map_or(load.as_str(), |entity| &entity.state.name).into())])
    }
}
