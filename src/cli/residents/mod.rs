//! Simulated residents that talk to the real core in a simulated home. Based on Schatzmann's agenda-based simulator.

mod hearing;
mod history;
pub mod homes;
mod interaction;
mod need;
mod occasion;
mod resident;
mod score;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Result, ensure};
use fastrand::Rng;
pub use history::{Dialogue, Transitions};
use history::{DialogueAct, Turn};
use interaction::Goal;
pub use interaction::{Interaction, Wording};
use need::{Need, Target, put, state};
use occasion::Occasion;
use resident::Resident;
pub use score::{Score, Verdict};

use crate::adapters::simulated_house::{Description, House, Outside, Sandbox};
use crate::agent::{Agent, Household, Input, Output, Utterance};
use crate::base::home::{EntityId, Setting};
use crate::base::language::Languages;
use crate::base::units::{Time, minutes};
use crate::decisions::energy::Request;

/// Records each device that is sent a command, with its previous state, and then passes the output to `O`.
#[derive(Default)]
pub struct Witness<O>(Vec<(EntityId, Setting)>, O);

impl<O: Outside> Outside for Witness<O> {
    fn intercept(&mut self, output: &Output, now: Time) -> Option<Vec<Input>> {
        if let Output::Send(dispatch) = output {
            self.0.extend(dispatch.command.entities().iter().map(|id| (id.clone(), dispatch.before.clone())));
        }
        self.1.intercept(output, now)
    }
}

/// One home, and the language that is spoken in it.
pub struct Stage<O = ()> {
    home: Sandbox<Witness<O>>,
    language: String,
    wording: Wording,
    /// The possible targets of each need that can arise in this home.
    targets: BTreeMap<String, Vec<Target>>,
}

pub struct Simulator<O = ()> {
    pub model: Interaction,
    pub transitions: Transitions,
    pub languages: Arc<Languages>,
    pub stages: Vec<Stage<O>>,
    pub is_noisy: bool,
}

impl<O: Outside + Default> Simulator<O> {
    pub fn add(
        &mut self,
        description: Description,
        household: Household,
        language: &str,
        wording: Wording,
    ) -> Result<()> {
        let agent = Agent::new(Household { has_model: false, ..household }, self.languages.clone(), Default::default());
        let start = Time::default() + minutes(60);
        let home = Sandbox::new(agent, House::new(description, start), Witness::default(), start);
        let mut targets: BTreeMap<_, _> = home.agent.explore(start, |context| {
            self.model.needs.iter().map(|(name, pattern)| (name.clone(), need::targets(pattern, context))).collect()
        });
        targets.retain(|_, targets: &mut Vec<_>| !targets.is_empty());
        ensure!(!targets.is_empty(), "the home has nothing exposed that a simulated resident could ask about");
        self.stages.push(Stage { home, language: language.into(), wording, targets });
        Ok(())
    }

    /// Plays one dialogue. The result depends only on the number, the seed and the dialogues played before.
    pub fn play(&mut self, number: u64, seed: u64) -> (Dialogue, Verdict) {
        let rng =
            &mut Rng::with_seed(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ number.wrapping_mul(0xd1b5_4a32_d192_ed03));
        let count = self.stages.len();
        let Stage { home, language, wording, targets } = &mut self.stages[number as usize % count];
        let pack = &self.languages.or_fallback(language).pack;
        let (persona_name, persona) = rng.choice(&self.model.personas).expect("a model has a persona");

        let draw = |rng: &mut Rng| {
            let (name, all) = rng.choice(&*targets).expect("a stage has a need");
            (name, &self.model.needs[name], &all[rng.usize(..all.len())])
        };
        let mut drawn = vec![draw(rng)];
        let second = (rng.f64() < persona.several).then(|| draw(rng));
        let is_plain = |pattern: &interaction::Pattern| !pattern.is_wish && !pattern.of.is_empty();
        drawn.extend(
            second.filter(|(_, pattern, _)| is_plain(pattern) && is_plain(drawn[0].1) && pattern.of != drawn[0].1.of),
        );
        let (name, pattern, target) = drawn[0];
        let wavers = drawn.len() == 1
            && pattern.goal == Goal::Set
            && target.room.is_some()
            && rng.f64() < persona.changes_mind / 2.0;
        let decoy = rng.choice(&targets[name]).filter(|other| wavers && other.room != target.room);
        let decoy_need = decoy.map(|decoy| Need::arise(name, pattern, decoy, home, rng));
        let needs =
            drawn.iter().map(|&(name, pattern, target)| Need::arise(name, pattern, target, home, rng)).collect();
        let may_wait = drawn.len() == 1 && decoy.is_none() && is_plain(pattern) && pattern.goal == Goal::Set;
        let mut occasion = (may_wait && persona.plans > 0.0 && rng.f64() < persona.plans)
            .then(|| Occasion::draw(wording, home, rng))
            .flatten();
        let mut resident = Resident::new(needs, persona, wording);
        resident.time = occasion.as_ref().map(|own| own.phrase.clone());
        (resident.decoy, resident.is_in_room) = (decoy, rng.bool());
        resident.amendment = pattern.amend.map(|slot| need::draw_value(slot, home, rng));
        let device = target.room.as_ref().filter(|_| resident.is_in_room).map(|room| room.0.to_string());
        home.outside.0.clear();

        let mut dialogue = Dialogue { conversation_id: number.to_string(), ..Dialogue::default() };
        let (mut turns, mut wrong) = (0, false);
        while let Some((mut text, dialogue_acts)) = resident.speak(rng).filter(|_| turns < persona.patience) {
            if self.is_noisy {
                text = self.model.noise.garble(&text, rng);
            }
            let sent = home.outside.0.len();
            let reply = home.say(Utterance {
                text: text.clone(),
                language: language.clone(),
                conversation: number.to_string(),
                device: device.clone(),
                satellite: None,
            });
            if let Some(own) = occasion.take_if(|_| reply.worked && !reply.asks) {
                own.approach(home);
                wrong |= home.outside.0.len() > sent;
                own.arrive(home);
            }
            let act = hearing::classify(&reply.text, reply.worked, reply.asks, home.outside.0.len() > sent, pack);
            let is_own = |id: &EntityId| {
                let is_load = |need: &Need| {
                    need.is_about_power()
                        && !need.is_question()
                        && home.agent.home().get(id).is_some_and(|load| load.kind.can_be_a_load())
                };
                resident.needs.iter().any(|need| {
                    (need.target.devices.contains(id) && !need.is_question())
                        || is_load(need)
                        || is_in_room(id, need, home)
                }) || resident.decoy.is_some_and(|decoy| decoy.devices.contains(id))
            };
            wrong |= home.outside.0[sent..].iter().any(|(id, before)| !is_own(id) && state(&home.house, id) != *before);
            wrong |= resident.needs.iter().any(|need| need.tally(&home.house).1 > 0);
            resident.react((act, &reply.text), &home.house, (&self.model, &self.transitions), pack, rng);
            dialogue.conversation.push(Turn { participant: "USER".into(), utterance: text, dialogue_acts });
            dialogue.conversation.push(Turn {
                participant: "AGENT".into(),
                utterance: reply.text,
                dialogue_acts: vec![DialogueAct { intent: act, slot_values: Vec::new() }],
            });
            turns += 1;
        }
        let is_tidy = decoy_need.is_none_or(|need| need.tally(&home.house) == (0, 0));
        let success = !wrong && is_tidy && resident.needs.iter().all(|need| need.is_met(&home.house));
        let verdict = Verdict {
            need: name.clone(),
            persona: persona_name.clone(),
            language: language.clone(),
            success,
            wrong,
            turns,
        };
        dialogue.metadata = serde_json::json!({"need": name, "persona": persona_name, "language": language, "room": device, "success": success, "wrong_action": wrong});

        // Resets the home for the next dialogue: ends events and limits, and turns off this one's fans and lights.
        if pattern.of.is_empty() {
            home.demand(Request::Restore(Default::default()));
            home.demand(Request::Lift(Default::default()));
        }
        let touched =
            resident.needs.iter().flat_map(|need| &need.target.devices).chain(home.outside.0.iter().map(|(id, _)| id));
        let lit: Vec<_> =
            touched.filter(|id| !pattern.of.is_empty() && matches!(id.domain(), "light" | "fan")).cloned().collect();
        lit.iter().for_each(|id| put(home, id, Setting::power(false)));
        home.advance(minutes(11));
        (dialogue, verdict)
    }
}

/// A wish names no device, so any in its room may serve it.
fn is_in_room<O>(id: &EntityId, need: &Need, home: &Sandbox<O>) -> bool {
    need.pattern.is_wish
        && home
            .agent
            .home()
            .get(id)
            .is_some_and(|entity| entity.listing.room.as_ref() == need.target.room.as_ref().map(|room| &room.0))
}
