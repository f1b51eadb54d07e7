//! Seeded runs in which everything goes wrong: kills at any instant, lost connections, full disks,
//! jumping clocks, failing devices and residents with minds of their own.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::{Value, json};

use super::{Scenario, id, load, with};
use crate::agent::Input;
use crate::home::{EntityId, Setting};
use crate::units::{Time, minutes, seconds};

const UNTOUCHABLE: [&str; 2] = ["switch.router", "switch.freezer"];
const LOADS: [&str; 8] = [
    "switch.a",
    "switch.b",
    "switch.pump",
    "water_heater.tank",
    "light.a",
    "light.b",
    "climate.pump",
    "number.charger",
];
const EVENTS_PER_RUN: u32 = 20;

fn home() -> Scenario {
    Scenario::utility_room(json!({
        "switch.a": load(1500),
        "switch.b": with(load(1500), "area", json!("den")),
        "switch.pump": with(load(600), "settings", json!({"min_on": 300, "min_off": 600})),
        "water_heater.tank": {"state": "electric", "watts": 2000, "settings": {"flexible": true, "absorbs": true}},
        "light.a": {"state": "on", "brightness": 231, "watts": 100},
        "light.b": {"state": "on", "watts": 60, "configured": false, "labels": ["steward_absorbs"]},
        "climate.pump": {"state": "heat", "temperature": 21, "current_temperature": 20, "fan_modes": [], "watts": 900,
            "settings": {"flexible": true, "setpoint_offset": 2}},
        "number.charger": {"state": 10, "min": 6, "max": 16, "watts": 3680, "settings": {"flexible": true, "absorbs": true, "pause_switch": "switch.charger"}},
        "switch.charger": {"state": "on"},
        "switch.router": {"state": "on", "watts": 900},
        "switch.freezer": {"state": "on", "watts": 900, "labels": ["steward_flexible", "steward_protected"]},
        "sensor.air": {"area": "den", "device_class": "temperature", "unit": "°C", "state": 20},
    }))
}

struct Run {
    home: Scenario,
    rng: Rng,
    /// Each device as its owner left it.
    wanted: BTreeMap<EntityId, Setting>,
    events: u32,
    log: Vec<String>,
}

impl Run {
    fn ask(&mut self, action: &str, fields: Value) {
        self.log.push(format!("{action} {fields}"));
        let request = crate::actions::request(action, fields.as_object().unwrap());
        self.home.feed([Input::Demand { ticket: 0, request }]);
    }

    fn set(&mut self, entity: &str, changes: Value) {
        self.log.push(format!("{entity} {changes}"));
        self.home.set(entity, changes);
    }

    fn wait(&mut self, most: u64) {
        let span = seconds(self.rng.u64(1..=most));
        self.log.push(format!("wait {span:?}"));
        self.home.advance(span);
    }

    fn heal(&mut self) {
        self.home.outside.disk_is_full = false;
        for entity in LOADS.into_iter().chain(["switch.charger", "sensor.home_power"]) {
            self.home.set(entity, json!({"fault": null, "available": true}));
        }
        self.log.push("heal".into());
    }

    /// Only a change that Steward can tell from its own has a right outcome.
    fn resident(&mut self) {
        let entity = self.rng.choice(LOADS).unwrap();
        let (device, ledger) = (self.home.device(entity), self.home.outside.ledger());
        let is_clear =
            ledger.holds.get(entity).is_none_or(|hold| hold.ours.len() == 1) && !self.home.outside.disk_is_full;
        if !is_clear || device["available"] == false || self.home.device("switch.charger")["available"] == false {
            return;
        }
        let other = |key: &str, a: Value, b: Value| if device[key] == a { b } else { a };
        let changes = match id(entity).domain() {
            "light" => json!({"state": "on", "brightness": other("brightness", json!(77), json!(180))}),
            "climate" => json!({"temperature": other("temperature", json!(21.5), json!(22.25))}),
            "number" => json!({"state": other("state", json!(12.5), json!(9.5))}),
            "switch" => json!({"state": other("state", json!("on"), json!("off"))}),
            _ => json!({"state": other("state", json!("electric"), json!("off"))}),
        };
        self.log.push(format!("resident {entity} {changes}"));
        let inputs = self.home.change(entity, &changes);
        self.wanted.extend(self.home.visible().into_iter().filter(|(id, _)| id.as_str() == entity));
        self.home.feed(inputs);
    }

    fn request(&mut self) {
        let fields = json!({"watts": self.rng.u32(50..9000), "duration": self.rng.u32(5..14_400)});
        let action = if self.rng.u8(..5) == 0 { "increase_consumption" } else { "reduce_consumption" };
        self.events += 1;
        self.ask(action, fields);
    }

    fn restart(&mut self) {
        let down = seconds(self.rng.u64(..3000));
        self.log.push(format!("restart after {down:?}"));
        self.home.crash(down, |_| {});
    }

    fn step(&mut self) {
        let (entity, watts) = (
            self.rng.choice(LOADS.into_iter().chain(["switch.charger"]).collect::<Vec<_>>()).unwrap(),
            self.rng.u32(..9000),
        );
        let flip = self.rng.bool();
        match self.rng.u8(..23) {
            0..4 => self.request(),
            4 => self.ask("restore", json!({})),
            5 => self.ask("limit_consumption", json!({"watts": 3000 + watts})),
            6 => self.ask("lift_limit", json!({})),
            7 | 8 => self.resident(),
            9 => self.set(entity, json!({"fault": if flip { "error" } else { "ignores" }})),
            10 => self.set(if flip { entity } else { "sensor.home_power" }, json!({"available": false})),
            11 => self.set("binary_sensor.presence", json!({"state": if flip { "on" } else { "off" }})),
            12 => self.set("sensor.air", json!({"state": if flip { 11 } else { 20 }})),
            13 => self.home.base(watts / 3),
            14 | 15 => {
                self.home.outside.fuse = Some(self.rng.u32(..14));
                self.log.push(format!("killed after {:?} outputs", self.home.outside.fuse));
                if flip {
                    self.request()
                } else {
                    self.ask("restore", json!({}))
                }
                self.restart();
            }
            16 => {
                self.log.push("lost".into());
                self.home.feed([Input::Lost]);
                self.wait(2000);
                let introduction = self.home.house.introduction();
                self.home.feed(introduction);
            }
            17 => {
                self.log.push("stop".into());
                let by = self.home.now + seconds(6);
                self.home.feed([Input::Stop(by)]);
                self.home.advance(seconds(8));
                self.restart();
            }
            18 => {
                self.home.now = Time(self.home.now.0 + self.rng.i64(-86_400_000..86_400_000));
                self.log.push("clock".into());
                self.home.feed([Input::Tick]);
            }
            19 => {
                self.log.push("disk full".into());
                self.home.outside.disk_is_full = true;
                self.request();
                self.wait(900);
                self.home.outside.disk_is_full = false;
                self.home.advance(seconds(30));
            }
            20 => self.check_limits(),
            _ => self.wait(if flip { 20 } else { 1800 }),
        }
    }

    fn check(&self, holds: bool, what: &str) {
        let log = &self.log[self.log.len().saturating_sub(25)..];
        assert!(holds, "{what}, after\n{}\n{}", log.join("\n"), self.home.outside.disk);
    }

    /// Once the faults have had time to pass, the cap holds or has been called out of reach, and no room freezes.
    fn check_limits(&mut self) {
        self.heal();
        self.home.advance(minutes(11));
        let is_over = |home: &Scenario| {
            home.outside.ledger().limit().is_some_and(|limit| !limit.warned && home.meter() > limit.cap.watts.get())
        };
        let was_over = is_over(&self.home);
        self.home.advance(seconds(10));
        self.check(!(was_over && is_over(&self.home)), "the limit is broken");
        let is_shed = !self.home.is_on("switch.b") && !self.wanted["switch.b"].is_off();
        self.check(!is_shed || self.home.device("sensor.air")["state"] != 11.0, "a freezing room's heater is off");
        let ledger = self.home.outside.ledger();
        let longest = ledger
            .duties
            .iter()
            .filter(|(id, duty)| duty.shed && id.domain() == "switch")
            .map(|(_, duty)| self.home.now.since(duty.at))
            .max();
        self.check(longest <= Some(minutes(121)), "heating is off for too long");
    }

    /// Nobody asks for a restore: the last event runs out by itself.
    fn finish(&mut self) {
        self.heal();
        self.ask("lift_limit", json!({}));
        self.home.advance(minutes(4 * 60 + 15));
        let visible: BTreeMap<_, _> = self.home.visible().into_iter().collect();
        let stray: Vec<_> = visible.iter().filter(|(id, setting)| self.wanted[*id] != **setting).collect();
        self.check(stray.is_empty(), &format!("left changed: {stray:?}"));
        let ledger = self.home.outside.ledger();
        self.check(
            ledger.holds.is_empty() && ledger.event.is_none() && self.home.outside.net.rescues.is_empty(),
            "something is still held",
        );
        let touched = self.home.outside.sent.iter().flat_map(|command| command.entities());
        self.check(touched.into_iter().all(|id| !UNTOUCHABLE.contains(&id.as_str())), "a protected load was touched");
    }
}

fn run(seeds: std::ops::Range<u64>) {
    for seed in seeds {
        let home = home();
        let wanted = home.visible().into_iter().collect();
        let mut run = Run { home, rng: Rng::with_seed(seed), wanted, events: 0, log: vec![format!("seed {seed}")] };
        while run.events < EVENTS_PER_RUN {
            run.step();
        }
        run.log.push(format!("end of seed {seed}"));
        run.finish();
    }
}

#[test]
#[cfg_attr(debug_assertions, ignore = "a long run: use --release")]
fn five_thousand_events_leave_nothing_shed_nothing_protected_touched_and_no_limit_broken() {
    run(0..250);
}

#[test]
#[cfg_attr(debug_assertions, ignore = "a long run: use --release")]
fn nor_do_five_thousand_more() {
    run(250..500);
}
