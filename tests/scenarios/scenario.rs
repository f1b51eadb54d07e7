//! A simulated home with the real core in it, and a disk that can fill up or be pulled out.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use serde_json::{Value, json};

use crate::adapters::simulated_house::{Description, House, Outside, Sandbox};
use crate::agent::{Agent, Input, Memory, Output, Pass, Record, Reply, Utterance};
use crate::app::settings::Settings;
use crate::base::command::Command;
use crate::base::home::{EntityId, Kind, Selection, Setting};
use crate::base::language::Languages;
use crate::base::units::Time;
use crate::decisions::dialogue::Terms;
use crate::decisions::energy::{Experience, Ledger, Net, Notice, Report, Touch};
use crate::decisions::wishes::{Advice, Consultation};

/// A Monday, at midnight UTC.
pub const START: Time = Time::at_second(1_799_020_800);

pub fn id(text: &str) -> EntityId {
    EntityId::parse(text).unwrap()
}

#[derive(Default)]
pub struct World {
    /// The ledger as it is on disk.
    pub disk: Ledger,
    pub saves: usize,
    pub experience: Experience,
    pub wish_memory: String,
    /// What the language model answers, and what it was asked.
    pub advice: Option<Advice>,
    pub consulted: Vec<Consultation>,
    pub disk_is_full: bool,
    /// What Home Assistant has been left with.
    pub net: Net,
    pub notices: Vec<Notice>,
    pub notifications: Vec<String>,
    /// The outputs that still get out before Steward is killed.
    pub fuse: Option<u32>,
    pub sent: Vec<Command>,
    /// When each was sent.
    pub sent_at: Vec<Time>,
    /// What the built-in agent was offered, other than on the terms that the household wrote it.
    pub passed: Vec<Pass>,
    /// The household's custom sentences.
    pub own_sentences: Vec<String>,
    pub records: Vec<Record>,
}

impl Outside for World {
    fn intercept(&mut self, output: &Output, now: Time) -> Option<Vec<Input>> {
        match &mut self.fuse {
            Some(0) => return Some(Vec::new()),
            fuse => *fuse = fuse.map(|left| left - 1),
        }
        match output {
            // On a full disk the store keeps the ledger in its reserve, and reports a failure.
            Output::Save(ledger) => {
                self.disk.clone_from(ledger);
                self.saves += 1;
                return Some(vec![Input::Saved { worked: !self.disk_is_full }]);
            }
            Output::Learned(experience) => self.experience.clone_from(experience),
            Output::WishMemory(wish_memory) => self.wish_memory = serde_json::to_string(wish_memory).unwrap(),
            Output::Consult { ticket, consultation } => {
                self.consulted.push((**consultation).clone());
                return Some(vec![Input::Advised { ticket: *ticket, advice: self.advice.clone() }]);
            }
            Output::Net(net) => self.net.clone_from(net),
            Output::Notice { notice, .. } => self.notices.push(*notice),
            Output::Send(dispatch) => {
                self.sent.push(dispatch.command.clone());
                self.sent_at.push(now);
                let is_looping = self.sent_at.iter().rev().nth(5000) == Some(&now);
                assert!(!is_looping, "commands go out without end: {:?}", dispatch.command);
            }
            Output::Pass(pass) => {
                self.passed.extend((pass.terms != Terms::Own).then(|| pass.clone()));
                let is_own = self.own_sentences.contains(&pass.utterance.text);
                let reply = is_own.then(|| Reply { text: "Done".into(), worked: true, ..Reply::default() });
                return Some(vec![Input::Passed { ticket: pass.ticket, reply }]);
            }
            Output::Notify { message, .. } => self.notifications.push(message.clone()),
            Output::Record(record) => self.records.push(record.clone()),
            _ => {}
        }
        None
    }
}

pub struct Scenario {
    sandbox: Sandbox<World>,
    settings: Settings,
    languages: Arc<Languages>,
    /// Where the satellite is.
    pub room: Option<String>,
    pub language: String,
    pub conversation: String,
}

impl Deref for Scenario {
    type Target = Sandbox<World>;
    fn deref(&self) -> &Self::Target {
        &self.sandbox
    }
}

impl DerefMut for Scenario {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.sandbox
    }
}

impl Scenario {
    pub fn with(description: Description, settings: &str, languages: Arc<Languages>) -> Self {
        let settings = Settings::parse("settings", settings, []).unwrap();
        let agent = Agent::new(description.household(&settings), languages.clone(), Memory::default());
        let sandbox = Sandbox::new(agent, House::new(description, START), World::default(), START);
        Self { sandbox, settings, languages, room: None, language: "en".into(), conversation: "one".into() }
    }

    pub fn of(home: &Value) -> Self {
        Self::with(Description::parse("home", &home.to_string()).unwrap(), "", super::languages())
    }

    /// The paper's first scenario: 1,500 W, and someone in the kitchen.
    pub fn summer() -> Self {
        Self::with(Description::paper_house(), "", super::languages())
    }

    /// One empty room with these entities, a meter, and 300 W of other loads.
    pub fn utility_room(entities: Value) -> Self {
        Self::of(&Self::utility_home(entities))
    }

    pub fn utility_home(mut entities: Value) -> Value {
        entities["binary_sensor.presence"] = json!({"device_class": "occupancy"});
        for entity in entities.as_object_mut().unwrap().values_mut().filter(|entity| entity.get("area").is_none()) {
            entity["area"] = "utility".into();
        }
        entities["sensor.home_power"] = json!({"meters": "home"});
        json!({"base_watts": 300, "areas": {"utility": {}, "den": {}}, "entities": entities})
    }

    pub fn say(&mut self, text: &str) -> Reply {
        let utterance = Utterance {
            text: text.into(),
            language: self.language.clone(),
            conversation: self.conversation.clone(),
            device: self.room.clone(),
            satellite: None,
        };
        self.sandbox.say(utterance)
    }

    pub fn action(&mut self, name: &str, fields: Value) -> Report {
        self.demand(crate::app::actions::request(name, fields.as_object().unwrap()).unwrap()).0
    }

    pub fn reduce(&mut self, watts: u32) -> Report {
        self.action("reduce_consumption", json!({"watts": watts}))
    }

    pub fn reduce_as(&mut self, tag: &str, watts: u32) -> Report {
        self.action("reduce_consumption", json!({"watts": watts, "tag": tag}))
    }

    pub fn increase(&mut self, watts: u32) -> Report {
        self.action("increase_consumption", json!({"watts": watts}))
    }

    pub fn cancel(&mut self, tag: &str) -> Report {
        self.action("cancel", json!({"tag": tag}))
    }

    /// As the status action gives it.
    pub fn status(&mut self) -> Value {
        crate::app::actions::response(&self.action("status", json!({})), "")
    }

    /// Someone calls an action on one entity, and the house carries it out.
    pub fn call(&mut self, entity: &str, touch: Touch, setting: Setting) {
        let target = Some(Selection { entities: vec![id(entity)], ..Selection::default() });
        self.feed([Input::Called { touch, domain: None, target }]);
        let now = self.now;
        let changes = self.house.obey(&Command::Set { entity: id(entity), setting }, now);
        self.feed(changes.unwrap_or_default());
    }

    /// The meter's true value at each of the next seconds.
    pub fn watch(&mut self, count: u32) -> Vec<f64> {
        let next = |_| {
            self.advance(crate::base::units::seconds(1));
            self.meter()
        };
        (0..count).map(next).collect()
    }

    pub fn restore(&mut self) -> Report {
        self.action("restore", json!({}))
    }

    pub fn limit(&mut self, watts: u32) -> Report {
        self.action("limit_consumption", json!({"watts": watts}))
    }

    /// Changes what the home draws besides its loads.
    pub fn base(&mut self, watts: u32) {
        self.house.description.base_watts = crate::base::units::Watts::whole(watts.into());
        let now = self.now;
        let inputs = self.house.report(&[], now);
        self.feed(inputs);
    }

    pub fn meter(&self) -> f64 {
        self.house.watts().get()
    }

    pub fn device(&self, entity: &str) -> Value {
        json!(self.house.description.entities[entity])
    }

    pub fn is_on(&self, entity: &str) -> bool {
        self.device(entity)["state"] != "off"
    }

    /// What a resident would notice of every device.
    pub fn visible(&self) -> Vec<(EntityId, Setting)> {
        let devices = self.house.description.entities.iter().filter(|(id, _)| Kind::of(id.domain()).can_be_a_load());
        devices.map(|(id, device)| (id.clone(), device.setting(Kind::of(id.domain())))).collect()
    }

    /// Changes a device as a hand on its own switch does. Steward hears of it only through `report`.
    pub fn change(&mut self, entity: &str, changes: &Value) -> Vec<Input> {
        self.edit(entity, changes);
        let now = self.now;
        self.house.report(&[id(entity)], now)
    }

    /// Makes a device fail or work again, and leaves what it is showing or about to do as it is.
    pub fn affect(&mut self, entity: &str, changes: &Value) -> Vec<Input> {
        self.edit(entity, changes);
        let now = self.now;
        self.house.reports(&[id(entity)], now)
    }

    fn edit(&mut self, entity: &str, changes: &Value) {
        let mut device = self.device(entity);
        changes.as_object().unwrap().iter().for_each(|(key, value)| device[key] = value.clone());
        self.house.description.entities.insert(id(entity), serde_json::from_value(device).unwrap());
    }

    pub fn set(&mut self, entity: &str, changes: Value) {
        let inputs = self.change(entity, &changes);
        self.feed(inputs);
    }

    /// Kills Steward, lets time pass and things happen, and starts it again from its disk.
    pub fn crash(&mut self, down_for: std::time::Duration, meanwhile: impl FnOnce(&mut Self)) {
        self.now = self.now + down_for;
        let now = self.now;
        self.house.advance(now);
        meanwhile(self);
        self.restart_with(|house| house.introduction().into());
    }

    /// Starts Steward anew from its disk, and gives it these inputs first.
    pub fn restart_with(&mut self, introduction: impl FnOnce(&House) -> Vec<Input>) {
        self.outside.fuse = None;
        self.agent = Agent::new(
            self.house.description.household(&self.settings),
            self.languages.clone(),
            Memory {
                ledger: serde_json::from_str(&json!(self.outside.disk).to_string()).unwrap(),
                experience: self.outside.experience.clone(),
                wish_memory: serde_json::from_str(&self.outside.wish_memory).unwrap_or_default(),
            },
        );
        let introduction = introduction(&self.house);
        self.feed(introduction);
    }
}

/// A load that is on, and may be turned off.
pub fn load(watts: u32) -> Value {
    json!({"state": "on", "watts": watts, "labels": ["steward_flexible"], "exposed": false})
}

/// A load that is off, and may be turned on.
pub fn sink(watts: u32) -> Value {
    json!({"watts": watts, "labels": ["steward_absorbs"], "exposed": false})
}

pub fn with(mut entity: Value, key: &str, value: Value) -> Value {
    entity[key] = value;
    entity
}
