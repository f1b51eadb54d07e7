//! Requests that are about devices: what to do with those that were found, or what to ask or say instead.

use std::collections::HashSet;

use super::{AgendaBuilder, Gap, Question};
use crate::base::home::{EntityId, Kind};
use crate::base::language::{Act, Bound, Role, Skill, Target};
use crate::decisions::dialogue::answers::Question as StateQuestion;
use crate::decisions::dialogue::finder::{Certainty, Found};
use crate::decisions::dialogue::{Part, Terms};
use crate::decisions::energy::{Query, Request};

impl AgendaBuilder<'_> {
    /// Returns the target as resolved, and the entities that it was about.
    pub(super) fn targeted(&mut self, at: (usize, usize), intents: &[Bound]) -> Option<(Target, Vec<EntityId>)> {
        let act = &self.acts[at.0];
        let (bound, target, found, around) = self.find(at, intents);
        // One action takes all the rooms.
        if bound.intent.goes_to_rooms() && at.1 > 0 {
            return None;
        }
        self.note_reading(act, Some(bound), Some(&found));
        let is_vital = target.loosened().things.iter().any(|(thing, _)| self.voice.pack.domains.things[*thing].vital);
        let (mut entities, certainty) = match found {
            // Where a question has unknown words, a word from the middle of some name is too little to answer it.
            _ if bound.intent.does == Skill::Report
                && !(bound.unexplained.is_empty() && target.odd.is_empty())
                && !self.is_about(&target, &found) =>
            {
                self.give_up(act);
                return None;
            }
            // "Try it again."
            _ if !bound.is_complete() && act.names_nothing() && !act.has_values() && around.focus.is_empty() => {
                self.give_up(act);
                return None;
            }
            Found::These(entities, certainty) if bound.is_complete() || !self.is_too_vague(bound) => {
                let is_inferred = around.is_inferred
                    && !target.loosened().has_place()
                    && !target.has(Role::Pronoun)
                    && !target.has(Role::All)
                    && entities.iter().any(|id| {
                        self.finder
                            .known(id)
                            .is_some_and(|known| known.room.iter().any(|room| around.borrowed.contains(room)))
                    });
                let is_guess = is_inferred && target.named.is_empty() && target.has_device();
                (entities, if is_guess { Certainty::Guess } else { certainty })
            }
            Found::Unknown | Found::NoneThere | Found::Unfit(_) => {
                self.excuse(act, &target, &found);
                return None;
            }
            // A vague clause is passed on, unless it is complete and names a device. Then Steward asks for the target.
            _ if self.is_too_vague(bound)
                && !(bound.is_complete() && bound.unexplained.is_empty() && target.has_device()) =>
            {
                self.give_up(act);
                return None;
            }
            _ => {
                let text = match &found {
                    Found::Which(choices) => self.voice.say(
                        if is_vital { "ask-whose" } else { "ask-which" },
                        &[("choices", self.voice.name_list("list-or", choices, 5).into())],
                    ),
                    Found::What => self.voice.say("ask-device", &[]),
                    _ => self.voice.say("ask-room", &[]),
                };
                self.agenda.gaps.push(Gap { question: Question::Target(found), text, at });
                self.is_ready(at, bound);
                return None;
            }
        };
        for (exception, is_own) in self.exceptions(at.0) {
            match self.finder.excepted(exception, bound, &around) {
                Some(left_out) if is_own || target.named.is_empty() => {
                    let left_out: HashSet<_> = left_out.into_iter().collect();
                    entities.retain(|id| !left_out.contains(id));
                }
                None if is_own => {
                    self.refuse_exception(exception, act);
                    return None;
                }
                None if target.named.is_empty() && !exception.text.is_empty() => {
                    self.agenda.doubts.push(self.voice.say("unknown", &[("text", exception.text.as_str().into())]))
                }
                _ => {}
            }
        }
        if act.has(Role::Rest) && !act.has(Role::Other) {
            entities.retain(|id| !around.focus.is_empty() && !around.focus.contains(id));
        }
        if entities.is_empty() {
            self.refuse(self.voice.say("nothing-left", &[]));
        } else if self.is_ready(at, bound) {
            match bound.intent.does {
                Skill::Report => entities = self.report(act, &target, bound, &entities),
                Skill::Recall if entities.iter().all(|id| id.domain() == "sensor") => {
                    entities = self.report(act, &target, bound, &entities)
                }
                Skill::Recall => self.recall(bound, &entities),
                Skill::Run => {
                    self.weigh(&target, certainty, false);
                    self.run(act, bound, &entities)
                }
                Skill::Unplan => {
                    if !self.unplan(|id| entities.contains(id), false) {
                        self.refuse(self.voice.about("later-none-for", &entities));
                    }
                }
                Skill::Why => self.agenda.parts.push(Part::Demand(Request::Query(Query::Why(entities.clone())))),
                Skill::Action => {
                    self.weigh(&target, certainty, entities.iter().any(|id| self.is_guarded(id)));
                    self.action(bound, entities.clone(), &act.targets);
                }
                _ => self.set(at, &target, bound, &entities, certainty),
            }
        }
        let has_sort = target.sort().has_device() || (target.has_place() && target.named.is_empty());
        let resolved = if has_sort && !target.has(Role::Other) && act.except.is_empty() {
            target
        } else {
            self.as_named(&entities)
        };
        Some((resolved, entities))
    }

    /// A target of exactly these entities, which a follow-up can move to another room.
    fn as_named(&self, entities: &[EntityId]) -> Target {
        let known = entities.first().and_then(|id| self.finder.names.known(id));
        let sort = Target {
            things: known.and_then(|known| known.sort).map(|thing| (thing, String::new())).into_iter().collect(),
            rooms: known.and_then(|known| known.room.clone()).into_iter().collect(),
            ..Target::default()
        };
        Target {
            named: entities.into(),
            spelt_out: Some(Box::new(sort)),
            roles: Role::All.into(),
            guessed: true,
            ..Target::default()
        }
    }

    pub(super) fn refuse_exception(&mut self, exception: &Target, act: &Act) {
        let text = if exception.text.is_empty() { &act.text } else { &exception.text };
        self.refuse(self.voice.say("unknown-exception", &[("text", text.as_str().into())]));
    }

    fn is_about(&self, target: &Target, found: &Found) -> bool {
        let opens_name = |id: &EntityId| {
            self.voice
                .pack
                .vocabulary
                .spelling
                .name(self.voice.home.name_of(id))
                .first()
                .is_some_and(|first| target.parts.iter().any(|part| part.starts_with(first)))
        };
        !target.named.is_empty()
            || !target.things.is_empty()
            || matches!(found, Found::These(ids, _) if ids.iter().all(opens_name))
    }

    fn excuse(&mut self, act: &Act, target: &Target, found: &Found) {
        let text = if target.text.is_empty() { &act.text } else { &target.text };
        match found {
            Found::Unfit(id) if self.voice.home.get(id).is_some_and(|entity| entity.kind != Kind::Other) => {
                self.refuse(self.voice.about("cannot", std::slice::from_ref(id)))
            }
            _ => {
                let key = if *found == Found::NoneThere { "none-there" } else { "unknown" };
                if act.targets.len() == 1 {
                    self.pass(act, Terms::Strict, key, text)
                } else {
                    self.refuse(self.voice.say(key, &[("text", text.as_str().into())]))
                }
            }
        }
    }

    fn report(&mut self, act: &Act, target: &Target, bound: &Bound, entities: &[EntityId]) -> Vec<EntityId> {
        let things = &self.voice.pack.domains.things;
        let is_vital = entities
            .iter()
            .filter_map(|id| self.finder.names.known(id))
            .flat_map(|known| &known.things)
            .any(|&thing| things[thing].vital);
        let mut names: Vec<_> =
            target.loosened().things.iter().map(|(thing, _)| things[*thing].name.as_str()).collect();
        names.extend(bound.intent.assume.as_deref().filter(|_| !target.has_device()));
        let answer = StateQuestion { voice: self.voice, act, bound, things: names, is_vital, now: self.context.at.now }
            .answer(entities);
        self.agenda.private |= is_vital;
        self.tell(answer.text);
        answer.about
    }
}
