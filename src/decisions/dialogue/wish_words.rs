//! Plans for wishes, in words.

use super::voice::{Instruction, Voice};
use crate::base::home::RoomId;
use crate::base::units::Celsius;
use crate::decisions::wishes::{Fact, Origin, Plan, Preferences, Room, Step};

impl Voice<'_> {
    pub fn instructions_of(&self, plan: &Plan) -> Vec<Instruction> {
        plan.steps
            .iter()
            .filter_map(|step| {
                Some(self.instruction(self.home.get(&step.entity)?, &step.before, step.setting.clone(), ""))
            })
            .collect()
    }

    pub fn proposal(&self, plan: &Plan) -> String {
        let is_remembered = plan.steps.iter().all(|step| matches!(step.origin, Origin::Memory(_)));
        let instructions = self.pack.list("list-and", &self.instructions(self.instructions_of(plan).iter(), ".ask"));
        self.say(if is_remembered { "propose-remembered" } else { "propose" }, &[("deeds", instructions.into())])
    }

    fn room_name(&self, id: &RoomId) -> String {
        self.pack.with_article(self.home.layout.rooms.get(id).map_or("", |room| &room.name))
    }

    pub fn already_so(&self, room: &Room) -> String {
        self.say("already-so", &[("room", self.room_name(&room.id).into())])
    }

    /// Says that the wish can't be met, and what can be changed in the room instead.
    pub fn impossible(&self, room: &Room) -> String {
        let names: Vec<_> =
            room.properties().iter().map(|property| self.say(&format!("property-{}", property.name()), &[])).collect();
        let properties = self.pack.list("list-and", &names);
        self.say(
            "impossible",
            &[
                ("room", self.room_name(&room.id).into()),
                ("count", names.len().into()),
                ("properties", properties.into()),
            ],
        )
    }

    /// Explains a plan: the readings that each step relied on, and its reason.
    pub fn explanation(&self, steps: &[Step], room: &Room) -> String {
        let mut sentences: Vec<String> = Vec::new();
        for step in steps {
            let reading = step.intent.shift().and_then(|(property, _)| Fact::measuring(property));
            let facts = reading.iter().chain(step.evidence.iter().map(|condition| &condition.fact));
            let said = facts.filter_map(|fact| self.reading(fact, room.reading(fact)?));
            for sentence in said.chain([self.say(&format!("reason-{}", step.reason), &[])]) {
                if !sentences.contains(&sentence) {
                    sentences.push(sentence);
                }
            }
        }
        sentences.join(" ")
    }

    fn reading(&self, fact: &Fact, value: f64) -> Option<String> {
        let args = [
            ("count", value.into()),
            ("value", self.pack.number(value).into()),
            ("degrees", self.degrees(Celsius(value)).into()),
        ];
        self.pack.find(&format!("fact-{}", fact.name()), &args)
    }

    pub fn preference(&self, new: &Preferences, room: Option<&RoomId>) -> String {
        let span = |key, least: f64, most: f64| {
            let least = self.pack.number(self.home.layout.scale.show(Celsius(least)));
            self.say(key, &[("least", least.into()), ("most", self.degrees(Celsius(most)).into())])
        };
        if !new.is_sane() {
            return span("preference-range", 10.0, 32.0);
        }
        let range = new.coolest.zip(new.warmest).map(|(least, most)| span("from-to", least, most));
        let values: Vec<_> =
            range.into_iter().chain(new.brightness.map(|percent| self.amount("percent", percent))).collect();
        let room = room.map_or_else(|| self.say("whole-home", &[]), |id| self.room_name(id));
        self.say("prefers", &[("values", self.pack.list("list-and", &values).into()), ("room", room.into())])
    }
}
