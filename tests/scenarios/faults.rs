//! Seeded runs in which everything goes wrong: overlapping claims, devices with quirks, lying meters, kills at any
//! instant, lost connections, full disks, jumping clocks, and residents with minds of their own.

use std::collections::BTreeMap;
use std::ops::Range;

use fastrand::Rng;
use serde_json::{Value, json};

use super::{Scenario, id, load, with};
use crate::agent::Input;
use crate::base::home::{EntityId, Setting};
use crate::base::units::{Time, minutes, seconds};
use crate::decisions::energy::Touch;

const UNTOUCHABLE: [&str; 2] = ["switch.router", "switch.freezer"];
const LOADS: [&str; 9] = [
    "switch.a",
    "switch.b",
    "switch.pump",
    "water_heater.tank",
    "light.a",
    "light.b",
    "climate.pump",
    "climate.radiator",
    "number.charger",
];
const METER: &str = "sensor.home_power";
/// The pump's shortest times, in seconds.
const MIN_ON: u64 = 300;
const MIN_OFF: u64 = 600;
const EVENTS_PER_RUN: u64 = 20;

/// Half of the devices are ideal.
fn quirks(entity: &str, rng: &mut Rng) -> Value {
    let own = match entity {
        "water_heater.tank" => json!({"hides_off": true}),
        "light.a" | "light.b" => json!({"fades": true}),
        "climate.radiator" => json!({"starts_at": 22}),
        METER => json!({"battery": 3000}),
        _ => json!({}),
    };
    match rng.u8(..8) {
        0 => own,
        1 if entity == METER => json!({}),
        1 => json!({"delay": rng.u16(1..30)}),
        2 => json!({"poll": rng.u16(1..if entity == METER { 30 } else { 90 })}),
        3 if entity != METER => json!({"stale": rng.u16(1..if entity.starts_with("light") { 3 } else { 60 })}),
        _ => json!({}),
    }
}

fn home(rng: &mut Rng) -> Scenario {
    let mut home = Scenario::utility_home(json!({
        "switch.a": load(1500),
        "switch.b": with(with(load(1500), "area", json!("den")), "idle", json!(rng.u8(..4) == 0)),
        "switch.pump": with(load(600), "settings", json!({"min_on": MIN_ON, "min_off": MIN_OFF})),
        "water_heater.tank": {"state": "electric", "watts": 2000, "settings": {"flexible": true, "absorbs": true}},
        "light.a": {"state": "on", "brightness": 231, "watts": 100},
        "light.b": {"state": "on", "watts": 60, "configured": false, "labels": ["steward_absorbs"]},
        "climate.pump": {"state": "heat", "temperature": 21, "current_temperature": 20, "fan_modes": [], "watts": 900,
            "settings": {"flexible": true, "setpoint_offset": 2}},
        "climate.radiator": {"state": "heat", "temperature": 18, "current_temperature": 17, "fan_modes": [], "watts": 700,
            "settings": {"flexible": true}},
        "number.charger": {"state": 10, "min": 6, "max": 16, "watts": if rng.bool() { 3680 } else { 11_040 },
            "settings": {"watts": 3680, "flexible": true, "absorbs": true, "pause_switch": "switch.charger"}},
        "switch.charger": {"state": "on"},
        "switch.router": {"state": "on", "watts": 900},
        "switch.freezer": {"state": "on", "watts": 900, "labels": ["steward_flexible", "steward_protected"]},
        "sensor.air": {"area": "den", "device_class": "temperature", "unit": "°C", "state": 20},
    }));
    for entity in LOADS.into_iter().chain(["switch.charger", METER]) {
        home["entities"][entity]["quirks"] = quirks(entity, rng);
    }
    Scenario::of(&home)
}

struct Run {
    home: Scenario,
    rng: Rng,
    /// Each device as its owner left it.
    wanted: BTreeMap<EntityId, Setting>,
    events: u64,
    /// The pump's last switching by Steward, unless a restore, a resident or the clock has come between.
    switched_at: Option<Time>,
    /// A restore may bring the pump back early, whenever that gets through.
    may_be_early: bool,
    seed: u64,
    /// What was done to the home, each with the number of commands sent by then.
    log: Vec<(usize, String)>,
}

impl Run {
    fn note(&mut self, what: String) {
        self.log.push((self.home.outside.sent.len(), format!("{} {what}", self.home.now)));
    }

    fn check(&self, holds: bool, what: &str) {
        if !holds {
            let quirks =
                self.home.house.description.entities.iter().filter(|(_, device)| device.quirks != Default::default());
            let quirks: Vec<_> = quirks.map(|(id, device)| format!("{id}: {}", json!(device.quirks))).collect();
            let commands = self.home.outside.sent.iter().zip(&self.home.outside.sent_at);
            let commands: Vec<_> =
                commands.map(|(command, time)| format!("{time}   {}", json!(command)["set"])).collect();
            let mut lines: Vec<_> = commands.iter().map(String::as_str).collect();
            for (before, line) in self.log.iter().rev() {
                lines.insert(*before, line);
            }
            panic!("seed {}: {what}, with\n{}\nafter\n{}", self.seed, quirks.join("\n"), lines.join("\n"));
        }
    }

    fn ask(&mut self, action: &str, fields: Value) {
        self.note(format!("{action} {fields}"));
        self.may_be_early |= action == "restore";
        let request = crate::app::actions::request(action, fields.as_object().unwrap());
        self.home.feed([Input::Demand { ticket: 0, request }]);
    }

    /// Changes something that leaves the device's quirks to run their course.
    fn set(&mut self, entity: &str, changes: Value) {
        self.note(format!("{entity} {changes}"));
        let inputs = self.home.affect(entity, &changes);
        self.home.feed(inputs);
    }

    fn wait(&mut self, most: u64) {
        let span = seconds(self.rng.u64(1..=most));
        self.home.advance(span);
    }

    fn heal(&mut self) {
        self.note("heal".into());
        self.home.outside.disk_is_full = false;
        for entity in LOADS.into_iter().chain(["switch.charger", METER]) {
            let inputs = self.home.affect(entity, &json!({"fault": null, "available": true}));
            self.home.feed(inputs);
        }
    }

    /// Whether a resident's change could be told from Steward's own. Only such a change has a right outcome.
    fn is_clear(&self, entity: &str) -> bool {
        let (house, ledger) = (&self.home.house, &self.home.outside.disk);
        let parts = [entity].into_iter().chain((entity == "number.charger").then_some("switch.charger"));
        let is_sound = |part: &str| {
            let device = &house.description.entities[part];
            device.available != Some(false) && device.fault.is_none() && house.is_at_rest(&id(part))
        };
        let truth = house.description.entities[entity].setting(crate::base::home::Kind::of(id(entity).domain()));
        let is_settled = ledger.holds.get(entity).is_none_or(|hold| {
            hold.delivery.tracks().all(|track| {
                let is_shown =
                    track.last.as_ref().is_none_or(|last| last.is_shown && self.home.now.since(last.at) > seconds(25));
                is_shown && track.overdue.is_empty() && track.staged.is_none() && truth.fulfils(&track.seen)
            })
        });
        parts.into_iter().all(is_sound) && is_settled && !house.description.entities[entity].quirks.hides_off
    }

    fn resident(&mut self) {
        let entity = self.rng.choice(LOADS).unwrap();
        if !self.is_clear(entity) {
            return;
        }
        let device = self.home.device(entity);
        let other = |key: &str, a: Value, b: Value| if device[key] == a { b } else { a };
        let changes = match entity {
            "light.a" | "light.b" => json!({"state": "on", "brightness": other("brightness", json!(77), json!(180))}),
            "climate.pump" => json!({"temperature": other("temperature", json!(21.5), json!(22.25))}),
            "climate.radiator" => json!({"state": other("state", json!("heat"), json!("off")), "temperature": 18}),
            "number.charger" => json!({"state": other("state", json!(12.5), json!(9.5))}),
            "water_heater.tank" => json!({"state": other("state", json!("electric"), json!("off"))}),
            _ => json!({"state": other("state", json!("on"), json!("off"))}),
        };
        let by_call = self.rng.bool();
        self.note(format!("resident {entity} {changes}, by a call: {by_call}"));
        if by_call {
            let touch = match (changes["state"].as_str(), changes["state"].as_f64().or(changes["temperature"].as_f64()))
            {
                (Some("off"), _) => Touch::Off,
                (Some("on"), _) => Touch::Level,
                (None, Some(value)) => Touch::Value(value),
                _ => Touch::Other,
            };
            let target = Some(crate::base::home::Selection { entities: vec![id(entity)], ..Default::default() });
            self.home.feed([Input::Called { touch, domain: None, target }]);
        }
        let inputs = self.home.change(entity, &changes);
        self.wanted.extend(self.home.visible().into_iter().filter(|(id, _)| id.as_str() == entity));
        self.switched_at.take_if(|_| entity == "switch.pump");
        self.home.feed(inputs);
    }

    fn tag(&mut self) -> Option<&'static str> {
        self.rng.choice([None, Some("grid"), Some("price"), Some("sun")]).unwrap()
    }

    fn request(&mut self) {
        let start = (self.rng.u8(..6) == 0).then(|| (self.home.now + seconds(self.rng.u64(1..900))).to_string());
        let longest = if self.rng.u8(..8) == 0 { 14_400 } else { 900 };
        let fields = json!({"watts": self.rng.u32(50..9000), "duration": self.rng.u32(5..longest), "tag": self.tag(), "start": start});
        let action = if self.rng.u8(..5) == 0 { "increase_consumption" } else { "reduce_consumption" };
        self.events += 1;
        self.ask(action, fields);
    }

    fn restart(&mut self) {
        let down = seconds(if self.rng.bool() { self.rng.u64(..20) } else { self.rng.u64(..3000) });
        self.note(format!("restart after {down:?}"));
        self.home.crash(down, |_| {});
    }

    fn step(&mut self) {
        let entity = self.rng.choice(LOADS.into_iter().chain(["switch.charger"]).collect::<Vec<_>>()).unwrap();
        let (watts, flip, tag) = (self.rng.u32(..9000), self.rng.bool(), self.tag());
        // Nothing can show that a device has ignored its way back, if its state says what it likes.
        let quirks = &self.home.house.description.entities[entity].quirks;
        let may_ignore = !quirks.hides_off && quirks.stale == 0;
        match self.rng.u8(..30) {
            0..7 => self.request(),
            7 => self.ask("restore", json!({})),
            8 => self.ask("cancel", json!({"tag": tag})),
            9 => {
                let window = if self.rng.u8(..3) == 0 { 15 } else { 0 };
                self.ask("limit_consumption", json!({"watts": 3000 + watts, "tag": tag, "window": window}))
            }
            10 | 11 => self.ask("lift_limit", json!({"tag": tag})),
            12 | 13 => self.resident(),
            14 => self.set(entity, json!({"fault": if flip && may_ignore { "ignores" } else { "error" }})),
            15 => self.set(entity, json!({"available": false})),
            16 => {
                let lies = [
                    json!({"available": false}),
                    json!({"fault": "ignores"}),
                    json!({"fault": "ignores", "state": 4_294_967_295_u32}),
                ];
                let lie = self.rng.choice(lies).unwrap();
                self.set(METER, lie);
            }
            17 => self.set("binary_sensor.presence", json!({"state": if flip { "on" } else { "off" }})),
            18 => self.set("sensor.air", json!({"state": if flip { 11 } else { 20 }})),
            19 => {
                self.note(format!("base {}", watts / 3));
                self.home.base(watts / 3);
            }
            20 | 21 => {
                self.home.outside.fuse = Some(self.rng.u32(..14));
                self.note(format!("killed after {:?} outputs", self.home.outside.fuse));
                if flip {
                    self.request()
                } else {
                    self.ask("restore", json!({}))
                }
                self.restart();
            }
            22 if flip => {
                self.note("lost".into());
                self.home.feed([Input::Lost]);
                self.wait(2000);
                let introduction = self.home.house.introduction();
                self.home.feed(introduction);
            }
            22 => {
                self.note("stop".into());
                let by = self.home.now + seconds(6);
                self.home.feed([Input::Stop(by)]);
                self.home.advance(seconds(8));
                self.restart();
            }
            23 if flip => {
                let by = self.rng.i64(-86_400_000..86_400_000);
                self.note(format!("the clock jumps by {by} ms"));
                // A jump ahead ends every wait, the one for a late device too.
                while by > 0 && self.home.house.has_pending() {
                    self.home.advance(seconds(10));
                }
                self.check_times();
                self.home.now = Time::from_millis(self.home.now.millis() + by);
                self.home.house.shift(by);
                self.switched_at = None;
                self.home.feed([Input::Tick]);
            }
            23 => {
                self.note("disk full".into());
                self.home.outside.disk_is_full = true;
                self.request();
                self.wait(300);
                self.home.outside.disk_is_full = false;
                self.home.advance(seconds(30));
            }
            24 if flip => self.check_limits(),
            24 | 25 => self.heal(),
            _ => self.wait(if flip { 20 } else { 400 }),
        }
        self.check_times();
    }

    fn check_times(&mut self) {
        let switchings = std::mem::take(&mut self.home.house.switchings);
        for (time, _, is_off) in switchings.into_iter().filter(|(_, id, _)| id.as_str() == "switch.pump") {
            let shortest = seconds(if is_off { MIN_ON } else { MIN_OFF });
            let is_in_time = self.switched_at.replace(time).is_none_or(|last| time.since(last) >= shortest);
            let is_excused = !is_off && std::mem::take(&mut self.may_be_early);
            self.check(is_in_time || is_excused, &format!("the pump was switched too soon, at {time}"));
        }
    }

    /// Once the faults have had time to pass, each cap holds or has been called out of reach, and no room freezes.
    fn check_limits(&mut self) {
        self.heal();
        self.home.advance(minutes(11));
        let is_over = |home: &Scenario| {
            let reading = home.device(METER)["state"].as_f64().unwrap();
            home.outside
                .disk
                .limits()
                .iter()
                .any(|own| !own.warned && own.cap.window.is_none() && reading > own.cap.watts.get())
        };
        // A slow meter, a slow device and a wrong figure may each take their time.
        let stays_over = (0..12).all(|_| {
            self.home.advance(seconds(15));
            is_over(&self.home)
        });
        self.check(!stays_over, "a limit is broken");
        let is_shed = !self.home.is_on("switch.b") && !self.wanted["switch.b"].is_off();
        self.check(!is_shed || self.home.device("sensor.air")["state"] != 11.0, "a freezing room's heater is off");
        let shed = self.home.outside.disk.duties.iter().filter(|(id, duty)| duty.shed && id.domain() == "switch");
        self.check(
            shed.map(|(_, duty)| self.home.now.since(duty.at)).max() <= Some(minutes(123)),
            "heating is off for too long",
        );
    }

    /// Nobody asks for a restore: the last event runs out by itself.
    fn finish(&mut self) {
        self.heal();
        self.ask("lift_limit", json!({}));
        self.ask("cancel", json!({}));
        self.home.advance(minutes(4 * 60 + 45));
        self.check_times();
        let mut visible = self.home.visible();
        // A thermostat that is off has no set point to speak of.
        visible.retain(|(id, setting)| self.wanted[id] != *setting && !(self.wanted[id].is_off() && setting.is_off()));
        self.check(visible.is_empty(), &format!("left changed: {}", json!(visible)));
        let (ledger, net) = (&self.home.outside.disk, &self.home.outside.net);
        self.check(
            ledger.holds.is_empty() && ledger.claims.event().is_none() && net.rescues.is_empty(),
            "something is still held",
        );
        let mut touched = self.home.outside.sent.iter().flat_map(|command| command.entities());
        self.check(touched.all(|id| !UNTOUCHABLE.contains(&id.as_str())), "a protected load was touched");
    }
}

fn run(seed: u64) {
    let mut rng = Rng::with_seed(seed);
    let home = home(&mut rng);
    let wanted = home.visible().into_iter().collect();
    let mut run = Run { home, rng, wanted, events: 0, switched_at: None, may_be_early: false, seed, log: Vec::new() };
    while run.events < EVENTS_PER_RUN {
        run.step();
    }
    run.finish();
}

/// The seeds whose run broke an invariant, on two threads.
pub fn failures(seeds: Range<u64>, run: fn(u64)) -> Vec<u64> {
    let half = |parity: u64| -> Vec<u64> {
        seeds.clone().filter(|seed| seed % 2 == parity && std::panic::catch_unwind(|| run(*seed)).is_err()).collect()
    };
    std::thread::scope(|scope| {
        let other = scope.spawn(|| half(1));
        [half(0), other.join().unwrap()].concat()
    })
}

#[test]
fn four_hundred_events_break_no_invariant() {
    (0..20).for_each(run);
}

#[test]
fn nor_do_the_runs_that_once_did() {
    [73, 2418, 2977, 4180, 4717, 5444, 6519, 7879, 8477, 8566].into_iter().for_each(run);
}

#[test]
#[cfg_attr(debug_assertions, ignore = "a long run: use --release")]
fn nor_do_twenty_thousand() {
    assert_eq!(failures(20..1020, run), [0_u64; 0]);
}

#[test]
#[ignore = "a benchmark: set SEEDS to the first seed and their number, as in \"0 50000\" for a million events"]
fn events_at_scale() {
    at_scale_of(run, "events", EVENTS_PER_RUN);
}

/// Plays the seeds that SEEDS names, and prints how many failed.
pub fn at_scale_of(run: fn(u64), what: &str, per_run: u64) {
    let given = std::env::var("SEEDS").unwrap();
    let [first, count] = given.split_whitespace().map(|word| word.parse().unwrap()).collect::<Vec<u64>>()[..] else {
        panic!("SEEDS has two numbers")
    };
    let failed = failures(first..first + count, run);
    println!("{} {what} in {count} runs, of which {} broke an invariant: {failed:?}", count * per_run, failed.len());
    assert!(failed.is_empty());
}
