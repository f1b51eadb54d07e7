//! Requests that are about devices: what to do with those that were found, or what to ask or say instead.

use std::collections::HashSet;

use super::{AgendaBuilder, Gap, Question, explain};
use crate::base::home::{EntityId, Kind};
use crate::base::language::{Bound, Clause, Frame, Mention, Role, Skill};
use crate::decisions::dialogue::Part;
use crate::decisions::dialogue::answers::Question as StateQuestion;
use crate::decisions::dialogue::finder::{Certainty, Found};
use crate::decisions::energy::{Query, Request};

impl AgendaBuilder<'_> {
    /// Returns the mention as resolved, and the entities that it was about.
    pub(super) fn targeted(&mut self, at: (usize, usize), intents: &[Bound]) -> Option<(Mention, Vec<EntityId>)> {
        let clause = &self.clauses[at.0];
        let (bound, mention, found, around) = self.find(at, intents);
        self.agenda.reading.push(format!("\"{}\": {}", clause.text, explain(bound, Some(&found))));
        let is_vital = mention.loosened().things.iter().any(|(thing, _)| self.voice.pack.domains.things[*thing].vital);
        let (mut entities, certainty) = match found {
            Found::These(entities, certainty) if bound.is_complete() || !self.is_too_vague(at.0, bound) => {
                let is_inferred = around.is_inferred
                    && !mention.loosened().has_place()
                    && !mention.has(Role::Pronoun)
                    && !mention.has(Role::All)
                    && entities.iter().any(|id| {
                        self.finder
                            .known(id)
                            .is_some_and(|known| known.room.iter().any(|room| around.borrowed.contains(room)))
                    });
                let is_guess = is_inferred && mention.named.is_empty() && mention.has_device();
                (entities, if is_guess { Certainty::Guess } else { certainty })
            }
            Found::Unknown | Found::NoneThere | Found::Unfit(_) => {
                self.excuse(clause, &mention, &found);
                return None;
            }
            // A vague clause is passed on, unless it is complete and names a device. Then Steward asks for the target.
            _ if self.is_too_vague(at.0, bound)
                && !(bound.is_complete() && bound.left_over.is_empty() && mention.has_device()) =>
            {
                self.pass(clause, "not-understood", &clause.text);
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
                Some(left_out) if is_own || mention.named.is_empty() => {
                    let left_out: HashSet<_> = left_out.into_iter().collect();
                    entities.retain(|id| !left_out.contains(id));
                }
                None if is_own => {
                    self.refuse_exception(exception, clause);
                    return None;
                }
                None if mention.named.is_empty() && !exception.text.is_empty() => {
                    self.agenda.doubts.push(self.voice.say("unknown", &[("text", exception.text.as_str().into())]))
                }
                _ => {}
            }
        }
        if clause.frame.roles.has(Role::Rest) {
            entities.retain(|id| !around.focus.is_empty() && !around.focus.contains(id));
        }
        if entities.is_empty() {
            self.refuse(self.voice.say("nothing-left", &[]));
        } else if self.is_ready(at, bound) {
            match bound.intent.does {
                Skill::Report => entities = self.report(&clause.frame, &mention, bound, &entities),
                Skill::Why => self.agenda.parts.push(Part::Demand(Request::Query(Query::Why(entities.clone())))),
                Skill::Action => {
                    self.weigh(&mention, certainty, entities.iter().any(|id| self.is_guarded(id)));
                    self.action(bound, entities.clone());
                }
                _ => self.set(at, &mention, bound, &entities, certainty),
            }
        }
        let has_sort = mention.sort().has_device() || (mention.has_place() && mention.named.is_empty());
        let resolved = if has_sort { mention } else { self.as_named(&entities) };
        Some((resolved, entities))
    }

    /// A mention of exactly these entities, which a follow-up can move to another room.
    fn as_named(&self, entities: &[EntityId]) -> Mention {
        let things = &self.voice.pack.domains.things;
        let known = entities.first().and_then(|id| self.finder.known(id));
        let thing = known.filter(|known| known.kind != Kind::Switch).and_then(|known| {
            known.things.iter().find(|&&thing| !things[thing].aspect && things[thing].name == things[thing].like)
        });
        let sort = Mention {
            things: thing.map(|&thing| (thing, String::new())).into_iter().collect(),
            rooms: known.and_then(|known| known.room.clone()).into_iter().collect(),
            ..Mention::default()
        };
        Mention {
            named: entities.into(),
            spelt_out: Some(Box::new(sort)),
            roles: Role::All.into(),
            guessed: true,
            ..Mention::default()
        }
    }

    pub(super) fn refuse_exception(&mut self, exception: &Mention, clause: &Clause) {
        let text = if exception.text.is_empty() { &clause.text } else { &exception.text };
        self.refuse(self.voice.say("unknown-exception", &[("text", text.as_str().into())]));
    }

    fn excuse(&mut self, clause: &Clause, mention: &Mention, found: &Found) {
        let text = if mention.text.is_empty() { &clause.text } else { &mention.text };
        match found {
            Found::Unfit(id) if self.voice.home.get(id).is_some_and(|entity| entity.kind != Kind::Other) => {
                self.refuse(self.voice.about("cannot", std::slice::from_ref(id)))
            }
            _ => {
                let key = if *found == Found::NoneThere { "none-there" } else { "unknown" };
                if clause.frame.targets.len() == 1 {
                    self.pass(clause, key, text)
                } else {
                    self.refuse(self.voice.say(key, &[("text", text.as_str().into())]))
                }
            }
        }
    }

    fn report(&mut self, frame: &Frame, mention: &Mention, bound: &Bound, entities: &[EntityId]) -> Vec<EntityId> {
        let things = &self.voice.pack.domains.things;
        let is_vital = entities
            .iter()
            .filter_map(|id| self.finder.known(id))
            .flat_map(|known| &known.things)
            .any(|&thing| things[thing].vital);
        let mut names: Vec<_> =
            mention.loosened().things.iter().map(|(thing, _)| things[*thing].name.as_str()).collect();
        names.extend(bound.intent.assume.as_deref().filter(|_| !mention.has_device()));
        let answer =
            StateQuestion { voice: self.voice, frame, bound, things: names, is_vital, now: self.context.at.now }
                .answer(entities);
        self.agenda.private |= is_vital;
        self.tell(answer.text);
        answer.about
    }
}
