//! Plays a month in the simulated house, with Steward or with a plain automation in charge.

use std::time::Duration;

use serde_json::json;
use steward::bench::{Cost, Home};

use crate::seeded_days::{CAR_TARGET, CAR_WATTS, LIMIT_WATTS, Month, TANK_HOURS, battery, known_until, window};

const START: &str = "2027-04-05T07:00:00Z";
const QUARTER: Duration = Duration::from_secs(900);
/// A tank that is short by less than this has met its deadline.
const LEEWAY: Duration = Duration::from_secs(60);
const CHARGER: &str = "number.charger";
const TANK: &str = "switch.tank";

#[derive(Clone, Copy, PartialEq)]
pub enum Strategy {
    AtOnce,
    CheapestHours,
    Steward,
}

pub struct Outcome {
    pub bill: f64,
    pub car_kwh: f64,
    pub tank_kwh: f64,
    pub missed: usize,
    /// The quarters of an hour whose average import was over the limit.
    pub over_limit: usize,
    /// What Steward says that it has saved.
    pub saved_money: f64,
    pub cost: Cost,
}

/// A load's task for the day, as a plain automation sees it.
struct Task {
    switch: &'static str,
    after: usize,
    left: Duration,
    /// Whether the present clock hour is one of the chosen ones.
    is_chosen: bool,
}

impl Task {
    fn new(switch: &'static str, after: usize, hours: f64) -> Self {
        Self { switch, after, left: Duration::from_millis((hours * 3.6e6).ceil() as u64), is_chosen: false }
    }

    /// Whether the present clock hour is among the cheapest known ones that it takes to finish before `by`.
    fn is_cheap(&self, quarter: usize, by: usize, month: &Month) -> bool {
        let price = |hour: usize| month.price[hour * 4..][..4].iter().sum::<f64>();
        let later = quarter / 4 + 1..by.min(known_until(quarter)) / 4;
        let cheaper = later.filter(|&hour| price(hour) < price(quarter / 4)).count();
        QUARTER * 4 * (cheaper as u32) < self.left
    }

    /// How long it runs from the start of this quarter.
    fn take(&mut self, strategy: Strategy, quarter: usize, by: usize, month: &Month) -> Duration {
        if quarter == self.after || (quarter > self.after && quarter.is_multiple_of(4)) {
            self.is_chosen = strategy == Strategy::AtOnce || self.is_cheap(quarter, by, month);
        }
        let span = if self.is_chosen { self.left.min(QUARTER) } else { Duration::ZERO };
        self.left -= span;
        span
    }
}

/// Lets a quarter pass, with each switch on for its span.
fn switch_through_quarter(home: &mut Home, mut spans: [(Duration, &str); 2]) {
    spans.sort();
    spans.iter().for_each(|(_, switch)| home.set(switch, json!("on")));
    let mut passed = Duration::ZERO;
    for (span, switch) in spans {
        home.wait(span - std::mem::replace(&mut passed, span));
        home.set(switch, json!("off"));
    }
    home.wait(QUARTER - passed);
}

fn ask_steward(home: &mut Home) {
    let requests = [
        ("limit_consumption", json!({"watts": LIMIT_WATTS})),
        ("run_by", json!({"load": CHARGER, "level": CAR_TARGET, "by": "07:00", "daily": true})),
        ("run_by", json!({"load": TANK, "duration": TANK_HOURS * 3600.0, "by": "07:00", "daily": true})),
    ];
    for (action, fields) in requests {
        let answer = home.act(action, &fields);
        assert_eq!(answer["status"], "met", "{answer}");
    }
}

pub fn play(month: &Month, strategy: Strategy, has_battery: bool) -> Outcome {
    let is_steward = strategy == Strategy::Steward;
    let mut home = Home::starting(&month.home(has_battery.then(|| battery(is_steward))), START);
    if is_steward {
        ask_steward(&mut home);
    }
    let (mut missed, mut over_limit) = (0, 0);
    for (day, stay) in month.stays.iter().enumerate() {
        let (quarters, heated) = (window(day), home.totals().load(TANK).time_on);
        let mut tasks = [
            Task::new("switch.charging", stay.arrives, stay.kwh() * 1000.0 / CAR_WATTS),
            Task::new(TANK, quarters.start, TANK_HOURS),
        ];
        for quarter in quarters.clone() {
            if month.stays.iter().any(|own| own.leaves == quarter) {
                home.set("binary_sensor.plugged_in", json!("off"));
            }
            if quarter == stay.arrives {
                home.set("sensor.car_level", json!(stay.level));
                home.set("binary_sensor.plugged_in", json!("on"));
            }
            let imported = home.totals().imported_kwh;
            if is_steward {
                home.wait(QUARTER);
            } else {
                let spans = tasks.each_mut().map(|own| (own.take(strategy, quarter, quarters.end, month), own.switch));
                switch_through_quarter(&mut home, spans);
            }
            over_limit += usize::from(((home.totals().imported_kwh - imported) * 4000.0).round() > LIMIT_WATTS);
        }
        let heated = home.totals().load(TANK).time_on - heated;
        missed += usize::from((heated + LEEWAY).as_secs_f64() < TANK_HOURS * 3600.0);
        missed += usize::from(home.reading("sensor.car_level") < CAR_TARGET);
    }
    let totals = home.totals();
    Outcome {
        bill: totals.bill,
        car_kwh: totals.load(CHARGER).kwh,
        tank_kwh: totals.load(TANK).kwh,
        missed,
        over_limit,
        saved_money: home.act("status", &json!({}))["saved_money"].as_f64().expect("the status has it"),
        cost: home.cost(),
    }
}
