//! Turns a clause and its devices into instructions, and notes where to ask first.

use super::AgendaBuilder;
use crate::base::command::Command;
use crate::base::home::{Entity, EntityId, Setting};
use crate::base::language::{Bound, Joint, Measure, Mood, Role, Target};
use crate::decisions::dialogue::effect::{Objection, Wanted};
use crate::decisions::dialogue::finder::Certainty;
use crate::decisions::dialogue::{Instruction, Part};

/// A number without a unit may be taken as a temperature within this range, in degrees Celsius.
const ROOM_TEMPERATURES: std::ops::RangeInclusive<f64> = 15.0..=28.0;

impl<'a> AgendaBuilder<'a> {
    pub(super) fn is_guarded(&self, id: &EntityId) -> bool {
        self.finder.names.guarded.contains(id)
    }

    /// Notes a doubt if the targets are not certain enough for what is about to be done to them.
    pub(super) fn weigh(&mut self, target: &Target, certainty: Certainty, lets_in: bool) {
        let has_aside = self.acts.iter().any(|act| {
            !(act.request().is_some() || matches!(act.mood, Mood::Yes | Mood::Thanks)) || act.joint == Joint::Correction
        });
        if certainty == Certainty::Guess || (lets_in && (certainty != Certainty::Named || has_aside)) {
            let why =
                (!target.odd.is_empty()).then(|| self.voice.say("unknown", &[("text", target.text.as_str().into())]));
            self.agenda.doubts.push(why.unwrap_or_default());
        }
    }

    pub(super) fn set(
        &mut self,
        at: (usize, usize),
        target: &Target,
        bound: &Bound,
        entities: &[EntityId],
        mut certainty: Certainty,
    ) {
        let (home, things) = (self.voice.home, &self.voice.pack.domains.things);
        let implied_mode = target.loosened().things.iter().find_map(|(thing, _)| things[*thing].mode.as_deref());
        let state_of = |entity: &'a Entity| self.expected.get(&entity.id).unwrap_or(&entity.state.setting);
        let entities = || entities.iter().filter_map(|id| home.get(id));
        // "Brighter" in a room with some lamps on is about those.
        let is_relative = bound.amounts.iter().all(|(_, amount)| !amount.lead.has(Role::To))
            && ["glow", "direction"].iter().any(|slot| bound.word(slot).is_some());
        let some_on = is_relative && entities().any(|entity| state_of(entity).on == Some(true));
        let (mut instructions, mut objections): (Vec<Instruction>, Vec<(Objection, Vec<EntityId>)>) =
            Default::default();
        let (mut lets_in, mut stopped, pack) = (false, Vec::new(), self.voice.pack);
        let is_later = !self.acts[at.0].when.is_now();
        let is_about_music = !target.single
            && target.things.iter().any(|(thing, word)| things[*thing].name == "player" && !word.is_empty());
        let aspects: Vec<_> = target.sorts().map(|thing| things[thing].name.as_str()).collect();
        let colour = [bound.spoken("colour"), bound.spoken("warmth"), bound.spoken("tone")].concat();
        // What the previous instruction's words depended on. If that is unchanged, the words are shared.
        let mut last = None;
        for entity in entities() {
            let state = state_of(entity);
            if some_on && state.is_off() {
                continue;
            }
            let wanted = Wanted {
                bound,
                entity,
                state,
                implied_mode,
                aspects: &aspects,
                is_about_music,
                pack,
                scale: home.layout.scale,
                notes: Default::default(),
            };
            let (effect, notes) = (wanted.effect(), wanted.notes.get());
            stopped.extend((notes.is_cut_short && effect.is_ok()).then(|| entity.id.clone()));
            certainty = if notes.is_guess { Certainty::Guess } else { certainty };
            match effect.or_else(|objection| {
                if entity.state.available && !(objection == Objection::IsOn && is_later) {
                    Err(objection)
                } else {
                    Ok(Setting::power(true))
                }
            }) {
                Ok(setting) => {
                    let opens = setting.locked == Some(false)
                        || setting.open == Some(true)
                        || setting.on == Some(true)
                        || setting.position > state.position;
                    lets_in |= opens && self.is_guarded(&entity.id);
                    let own = Some((entity.kind, state.is_off(), setting.clone()));
                    instructions.push(match instructions.last().filter(|_| own == last) {
                        Some(Instruction { words, .. }) => Instruction {
                            command: Command::Set { entity: entity.id.clone(), setting },
                            words: words.clone(),
                        },
                        None => self.voice.instruction(entity, state, setting, &colour),
                    });
                    last = own;
                }
                Err(objection) => match objections.iter_mut().find(|(other, _)| *other == objection) {
                    Some((_, same)) => same.push(entity.id.clone()),
                    None => objections.push((objection, vec![entity.id.clone()])),
                },
            }
        }
        if lets_in && !target.odd.is_empty() {
            return self.refuse(self.voice.say("unknown", &[("text", target.text.as_str().into())]));
        }
        // "Set the kitchen to 40" could be degrees or percent.
        let is_bare = bound.words.is_empty() && bound.amounts.iter().all(|(_, amount)| amount.measure == Measure::Bare);
        let is_room_temperature = bound
            .amount("degrees")
            .is_some_and(|amount| ROOM_TEMPERATURES.contains(&home.layout.scale.read(amount.value).0));
        if is_bare
            && !is_room_temperature
            && !target.has_device()
            && !target.has(Role::Pronoun)
            && (target.has_place() || self.agenda.focus.is_empty())
        {
            certainty = Certainty::Guess;
        }
        // "Put the TV on 5" may be a channel.
        let is_channel = |instruction: &Instruction| {
            instruction.words.key == "do-volume"
                && bound.amounts.iter().any(|(_, amount)| amount.measure == Measure::Bare)
        };
        let names_volume = target.loosened().things.iter().any(|(thing, _)| things[*thing].aspect)
            || bound.words.iter().any(|(slot, ..)| &**slot != "power");
        if !names_volume && target.has_device() && instructions.iter().any(is_channel) {
            certainty = Certainty::Guess;
        }
        if !instructions.is_empty() {
            self.weigh(target, certainty, lets_in);
            objections
                .retain(|(objection, _)| !matches!(objection, Objection::IsOff | Objection::IsOn | Objection::AtEnd));
            let is_last = at == (self.acts.len() - 1, self.acts[at.0].targets.len() - 1);
            for instruction in instructions.iter().filter(|_| !is_last) {
                if let Command::Set { entity, setting } = &instruction.command {
                    let before = self
                        .expected
                        .get(entity)
                        .or(home.get(entity).map(|entity| &entity.state.setting))
                        .cloned()
                        .unwrap_or_default();
                    self.expected.insert(entity.clone(), setting.or(&before));
                }
            }
            self.agenda.parts.push(Part::Do(instructions));
            if !stopped.is_empty() {
                self.agenda.parts.push(Part::Say { text: self.voice.say("stopped-at-end", &[]), worked: false });
            }
        }
        for (objection, entities) in objections {
            self.agenda.is_ours |= !matches!(objection, Objection::Cannot | Objection::IsOff);
            self.agenda.parts.push(Part::Say {
                text: self.voice.objection(&entities, &objection),
                worked: objection == Objection::IsOn,
            });
        }
    }
}
