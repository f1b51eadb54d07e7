//! What may take part, what it costs, and which plan is chosen.

use serde_json::json;

use super::{Scenario, load, with};
use crate::adapters::simulated_house::Description;
use crate::base::units::minutes;
use crate::decisions::energy::planner::{self, Choice};
use crate::decisions::energy::{Direction, Plan, Report, Shift, Status};

const ROOMS: [&str; 9] =
    ["living_room", "kitchen", "single_bedroom", "wc", "double_bedroom", "hall", "corridor", "playroom", "guest_room"];

/// Tables 9 to 11 of the CIPA paper. A TV is on in each occupied room.
struct Paper {
    total: u32,
    goal: u32,
    base: f64,
    occupied: &'static [&'static str],
    outdoors: u32,
    outdoor_lights: bool,
    lights: [usize; 9],
    fan_coils: [usize; 9],
    published: &'static [(&'static str, u8)],
}

#[rustfmt::skip]
const PAPER: [Paper; 4] = [
    Paper { total: 1500, goal: 1025, base: 562.0, occupied: &["kitchen"],
        outdoors: 40, outdoor_lights: true,
        lights: [100, 80, 80, 100, 100, 100, 80, 0, 20], fan_coils: [100, 60, 80, 100, 100, 80, 100, 20, 0],
        published: &[("light.living_room", 20), ("light.wc", 0), ("light.hall", 0), ("light.double_bedroom", 0)] },
    Paper { total: 1000, goal: 725, base: 348.5, occupied: &["living_room"],
        outdoors: 22, outdoor_lights: false,
        lights: [100, 40, 100, 60, 0, 80, 100, 0, 0], fan_coils: [0, 0, 60, 60, 20, 0, 80, 0, 0],
        published: &[("climate.single_bedroom", 40), ("light.single_bedroom", 0), ("light.corridor", 0)] },
    Paper { total: 1550, goal: 1150, base: 999.5, occupied: &["living_room", "kitchen"],
        outdoors: 40, outdoor_lights: true,
        lights: [20, 40, 20, 80, 40, 60, 80, 0, 20], fan_coils: [80, 80, 60, 100, 100, 100, 80, 0, 60],
        published: &[("light.hall", 0), ("light.double_bedroom", 0), ("light.corridor", 0), ("light.single_bedroom", 0), ("climate.wc", 0), ("light.wc", 0)] },
    Paper { total: 1550, goal: 925, base: 800.0, occupied: &["living_room", "kitchen"],
        outdoors: 40, outdoor_lights: true,
        lights: [100, 20, 60, 80, 80, 60, 80, 20, 0], fan_coils: [80, 80, 60, 100, 100, 100, 80, 100, 100],
        published: &[("light.living_room", 40), ("light.wc", 0), ("light.single_bedroom", 0), ("light.hall", 0), ("light.playroom", 0), ("climate.wc", 0), ("light.double_bedroom", 0), ("climate.hall", 20), ("climate.double_bedroom", 0), ("light.corridor", 0)] },
];

impl Paper {
    fn plan(&self) -> (Plan, Report) {
        let mut home = Scenario::summer();
        home.house.description.base_watts = crate::base::units::Watts::new(self.base);
        let word = |on| if on { "on" } else { "off" };
        for (index, room) in ROOMS.into_iter().enumerate() {
            let (light, fan, occupied) = (self.lights[index], self.fan_coils[index], self.occupied.contains(&room));
            home.set(
                &format!("light.{room}"),
                json!({"state": word(light > 0), "brightness": (light * 255 / 100).max(1)}),
            );
            let speed = ["low", "slow", "low", "medium", "high", "power"][fan / 20];
            home.set(
                &format!("climate.{room}"),
                json!({"state": if fan > 0 { "cool" } else { "off" }, "fan_mode": speed}),
            );
            home.set(&format!("binary_sensor.{room}_presence"), json!({"state": word(occupied)}));
            if ["kitchen", "living_room"].contains(&room) {
                home.set(&format!("media_player.{room}"), json!({"state": word(occupied)}));
            }
        }
        home.set("sensor.outdoor_temperature", json!({"state": self.outdoors}));
        home.set("binary_sensor.outdoor_lights", json!({"state": word(self.outdoor_lights)}));
        assert_eq!(home.meter(), f64::from(self.total));
        let (shift, now) = (Shift::new(Direction::Reduce, (self.total - self.goal).into()).unwrap(), home.now);
        home.agent.preview(shift.within(Some(3.0)).unwrap(), now)
    }
}

#[test]
fn the_published_plans_meet_their_bands_and_cost_more_than_ours() {
    let costs = PAPER.map(|paper| {
        let (plan, report) = paper.plan();
        let steps = paper.published.iter().map(|&(id, to)| {
            let load = plan.loads.iter().find(|load| load.id.as_str() == id).unwrap();
            load.levels.iter().find(|level| level.level == f64::from(to)).unwrap()
        });
        assert!(plan.goal.is_met_by(steps.clone().map(|level| level.watts).sum()));
        assert_eq!(report.status, Status::Met);
        (steps.map(|level| level.cost).sum::<u32>(), report.cost())
    });
    assert_eq!(costs, [(12, 11), (7, 6), (16, 12), (109, 104)]);
}

#[test]
fn scenario_4_would_cost_103_if_an_occupied_room_could_go_dark() {
    let (plan, _) = PAPER[3].plan();
    let menus = plan.loads.iter().map(|load| {
        let mut choices: Vec<_> =
            load.levels.iter().map(|level| Choice { watts: level.watts, cost: level.cost }).collect();
        if load.occupied && load.id.domain() == "light" {
            // Eq. 1 with everything on: 10 * (change + 6).
            let cost = if load.from_level > 70.0 { 90 } else { 70 };
            choices.push(Choice { watts: load.draw.at(load.from_level), cost });
        }
        choices
    });
    assert_eq!(planner::cheapest(&menus.collect::<Vec<_>>(), &plan.goal).unwrap().cost, 103);
}

fn changed(report: &Report) -> Vec<&str> {
    report.steps.iter().map(|step| step.entity.as_str()).collect()
}

fn preview(home: &mut Scenario, action: &str, watts: u32) -> Report {
    home.action(action, json!({"watts": watts, "preview": true}))
}

#[test]
fn only_what_is_permitted_is_turned_down() {
    let on = || json!({"state": "on", "watts": 50});
    let mut home = Scenario::utility_room(json!({
        "light.exposed": on(),
        "light.hidden": with(on(), "exposed", json!(false)),
        "light.opted_out": with(on(), "settings", json!({"flexible": false})),
        "light.plug_status_led": on(),
        "light.group": with(on(), "members", json!(["light.exposed"])),
        "light.away": with(on(), "available", json!(false)),
        "switch.watts_alone": on(),
        "switch.by_label": load(50),
        "switch.by_setting": with(on(), "settings", json!({"flexible": true})),
        "switch.protected": {"state": "on", "watts": 50, "settings": {"flexible": true}, "labels": ["steward_protected"]},
        "switch.absorbs": with(on(), "labels", json!(["steward_absorbs"])),
    }));
    assert_eq!(changed(&home.reduce(5000)), ["light.exposed", "switch.by_label", "switch.by_setting"]);
}

#[test]
fn an_increase_needs_its_own_permission_and_never_passes_the_request() {
    let sink = |watts| json!({"watts": watts, "labels": ["steward_absorbs"]});
    let mut home = Scenario::utility_room(json!({
        "switch.big": sink(2000), "switch.small": sink(480), "light.lamp": {"watts": 20},
        "switch.size_unknown": {"labels": ["steward_absorbs"]},
    }));
    let met = preview(&mut home, "increase_consumption", 490);
    assert_eq!((met.status, changed(&met)), (Status::Met, vec!["switch.small"]));
    let partial = preview(&mut home, "increase_consumption", 1999);
    assert_eq!((partial.status, changed(&partial)), (Status::Partial, vec!["switch.small"]));
}

#[test]
fn a_light_without_a_figure_gets_a_typical_one_marked_as_an_estimate() {
    let report = Scenario::utility_room(json!({"light.lamp": {"state": "on"}})).reduce(9);
    assert_eq!((report.status, report.steps[0].source.is_estimate()), (Status::Met, true));
}

#[test]
fn an_occupied_room_stays_lit_and_is_not_disturbed_for_a_few_watts() {
    let mut home = Scenario::utility_room(
        json!({"light.big": {"state": "on", "watts": 100}, "light.small": {"state": "on", "watts": 10}}),
    );
    home.set("binary_sensor.presence", json!({"state": "on"}));
    let report = home.reduce(3000);
    assert_eq!((report.status, changed(&report), report.steps[0].to), (Status::Partial, vec!["light.big"], 20.0));
}

#[test]
fn a_room_with_only_a_motion_sensor_is_empty_after_fifteen_quiet_minutes() {
    let mut home = Scenario::utility_room(json!({
        "light.den": {"area": "den", "state": "on", "watts": 100},
        "binary_sensor.motion": {"area": "den", "device_class": "motion", "state": "on"},
    }));
    home.set("binary_sensor.motion", json!({"state": "off"}));
    home.advance(minutes(14));
    assert_eq!(preview(&mut home, "reduce_consumption", 20).cost(), 30);
    home.advance(minutes(1));
    assert_eq!(preview(&mut home, "reduce_consumption", 20).cost(), 1);
    home.set("binary_sensor.motion", json!({"available": false}));
    assert_eq!(preview(&mut home, "reduce_consumption", 20).cost(), 30);
}

#[test]
fn an_unavailable_outdoor_sensor_is_not_read_as_freezing() {
    let mut home = Scenario::utility_room(json!({
        "fan.fan": with(load(100), "percentage", json!(100)),
        "sensor.outdoor_temperature": {"device_class": "temperature", "unit": "°F", "state": 32},
    }));
    assert_eq!(preview(&mut home, "reduce_consumption", 20).cost(), 3);
    home.set("sensor.outdoor_temperature", json!({"available": false}));
    assert_eq!(preview(&mut home, "reduce_consumption", 20).cost(), 1);
}

#[test]
fn weights_and_priorities_come_from_the_settings() {
    let description = Description::parse(
        "home",
        &Scenario::utility_home(json!({"switch.a": load(100), "switch.b": load(100)})).to_string(),
    )
    .unwrap();
    let mut description = description;
    description.entities.values_mut().for_each(|device| device.configured = Some(false));
    let settings = "[loads.'switch.a']\nwatts = 100\npriority = 9\n[loads.'switch.b']\nwatts = 100\npriority = 1";
    let report = Scenario::with(description, settings, super::languages()).reduce(100);
    assert_eq!((changed(&report), report.cost()), (vec!["switch.b"], 3));
}

#[test]
fn what_is_spared_is_left_alone_and_a_stranger_is_refused() {
    let mut home = Scenario::summer();
    let report = home.action(
        "reduce_consumption",
        json!({"watts": 5000, "preview": true, "spare": ["Upstairs", "WC", "light.hall"]}),
    );
    assert!(!report.steps.is_empty());
    assert!(changed(&report).iter().all(|id| !id.contains("bedroom") && !id.ends_with("wc") && *id != "light.hall"));
    assert_eq!(home.action("reduce_consumption", json!({"watts": 100, "spare": "Kitchn"})).status, Status::Rejected);
    assert!(home.outside.sent.is_empty());
}

#[test]
fn without_a_meter_the_tolerance_gives_way_to_the_plain_goal() {
    let mut home = Scenario::summer();
    home.set("sensor.home_power", json!({"available": false}));
    let report = home.action("reduce_consumption", json!({"watts": 475, "tolerance": 3, "preview": true}));
    assert!(report.band_dropped && report.planned().get() >= 475.0);
}
