//! Requests that are about no device: consumption, undo, help, and a pack's own actions.

use super::AgendaBuilder;
use crate::base::command::{Command, Value};
use crate::base::home::{EntityId, RoomId};
use crate::base::language::{Bound, Measure, Role, Skill, Target};
use crate::decisions::dialogue::voice::{Instruction, Words};
use crate::decisions::dialogue::{Part, energy_words};
use crate::decisions::energy::{Request, Which};

impl AgendaBuilder<'_> {
    pub(super) fn untargeted(&mut self, at: usize, bound: &Bound) {
        let act = &self.acts[at];
        let has_subject = !act.unexplained.is_empty() || !act.targets[0].strangers.is_empty();
        let is_unsure = !bound.unexplained.is_empty()
            || (self.asks_first && !bound.is_complete() && (act.is_unsure || !has_subject));
        if is_unsure
            && (bound.amounts.iter().all(|(_, amount)| amount.measure == Measure::Bare) || !bound.is_complete())
        {
            return self.give_up(act);
        }
        if !self.is_ready((at, 0), bound) {
            return;
        }
        let ledger = &self.context.controller.ledger;
        match bound.intent.does {
            // What a resident calls the limit may be the event.
            Skill::Lift if ledger.limits().is_empty() && ledger.claims.event().is_some() => {
                self.agenda.doubts.push(String::new());
                self.agenda.parts.push(Part::Demand(Request::Restore(Which::default())));
            }

            Skill::Say => self.tell(self.voice.say(&bound.intent.name, &[])),
            Skill::Rooms => {
                let used =
                    |room: &&RoomId| self.finder.names.entities.iter().any(|known| known.room.as_ref() == Some(room));
                let rooms: Vec<_> = self
                    .voice
                    .home
                    .layout
                    .rooms
                    .iter()
                    .filter(|(id, _)| used(id))
                    .map(|(_, room)| self.voice.pack.with_article(&room.name))
                    .take(30)
                    .collect();
                self.tell(self.voice.say(
                    "rooms",
                    &[("count", rooms.len().into()), ("rooms", self.voice.pack.list("list-and", &rooms).into())],
                ));
            }
            Skill::Undo => self.agenda.parts.push(Part::Undo),
            Skill::Planned => self.list_planned(),
            Skill::Cheapest => self.cheapest(act, bound),
            Skill::Saved => self.saved(act),
            Skill::Used => self.used(act),
            Skill::Unplan => {
                let cars = self.cars();
                if !self.unplan(|id| cars.contains(id), bound.word("vehicle").is_none()) {
                    self.refuse_for("later-none", act);
                }
            }
            Skill::Run => match &self.cars()[..] {
                [] => self.refuse_for("run-no-car", act),
                [car] => self.run(act, bound, std::slice::from_ref(car)),
                cars => self.refuse(
                    self.voice.say("run-which-car", &[("choices", self.voice.name_list("list-or", cars, 5).into())]),
                ),
            },
            Skill::Action => self.action(bound, Vec::new(), &act.targets),
            _ => match self.spared(at, bound).map(|spare| energy_words::request(bound, act.roles, spare)) {
                Err(exception) => self.refuse_exception(exception, act),
                Ok(Some(Ok(request))) => self.agenda.parts.push(Part::Demand(request)),
                Ok(Some(Err(refusal))) => self.refuse(self.voice.refusal(&refusal)),
                Ok(None) => self.refuse(self.voice.say("by-how-much", &[])),
            },
        }
    }

    pub(super) fn action(&mut self, bound: &Bound, entities: Vec<EntityId>, targets: &[Target]) {
        let of = |target: &Target| {
            target
                .rooms
                .iter()
                .chain(target.floor.iter().flatten())
                .chain(self.context.here.iter().filter(|_| target.has(Role::Here)))
                .cloned()
                .collect::<Vec<_>>()
        };
        let rooms: Vec<_> = targets.iter().flat_map(of).collect();
        let room_names: Vec<_> = rooms
            .iter()
            .filter_map(|id| Some(self.voice.pack.with_article(&self.voice.home.layout.rooms.get(id)?.name)))
            .collect();
        let value_of = |slot: &str| {
            bound
                .amount(slot)
                .map(|amount| Value::Number(amount.value))
                .or_else(|| bound.word(slot).map(|value| Value::Text(value.into())))
                .or_else(|| {
                    (!bound.intent.takes(slot)).then(|| Value::List(rooms.iter().map(ToString::to_string).collect()))
                })
        };
        let spoken = bound.words.iter().map(|(slot, _, text)| (slot.to_string(), text.clone()));
        let values = spoken
            .chain(bound.amounts.iter().map(|(slot, amount)| ((*slot).into(), self.voice.pack.number(amount.value))))
            .chain([("rooms".into(), self.voice.pack.list("list-and", &room_names))])
            .collect();
        let command = Command::Call {
            action: bound.intent.action.clone().unwrap_or_default(),
            entities,
            data: bound.intent.data(value_of),
        };
        let words = Words { key: bound.intent.name.clone(), values }.into();
        self.agenda.parts.push(Part::Do(vec![Instruction { command, words }]));
    }
}
