//! Weighs the classifier's scores against what fits an act's words, to find the skill that it asks for.

use std::collections::BTreeSet;

use super::act::Act;
use super::amounts::Measure;
use super::binding::Bound;
use super::class::Role;
use super::moment::Moment;
use super::pack::{Joint, Mood, Pack, Skill, Thing};
use super::target::Target;
use crate::base::home::Kind;

/// Below this the classifier is not believed, and below the second, Steward asks before it acts.
const FLOOR: f32 = 0.45;
const SURE: f32 = 0.7;
/// What is left to the possibility that no intent is meant, whatever the classifier says.
const NEGLIGIBLE: f32 = 0.02;

impl Act {
    fn mass(&self, skill: Skill, pack: &Pack) -> f32 {
        let scored = pack.domains.intents.iter().zip(&self.scores);
        scored.filter(|(intent, _)| intent.skill() == skill).map(|(_, score)| score).sum()
    }

    fn names(&self, pack: &Pack, holds: impl Fn(&Thing) -> bool) -> bool {
        self.targets.iter().flat_map(Target::sorts).any(|thing| holds(&pack.domains.things[thing]))
    }

    /// Whether its form allows the intent: a question can only be answered, and a value alone is no command.
    fn allows(&self, bound: &Bound, pack: &Pack) -> bool {
        let (skill, asks) = (bound.intent.skill(), self.mood == Mood::Question);
        let has_target = self.targets.iter().any(|target| !target.is_empty());
        (asks || !matches!(skill, Skill::Capacity | Skill::Preview))
            && (!asks || skill.only_answers())
            && self.has(Role::Why) == (skill == Skill::Why)
            && (asks || self.has_deadline() == (skill == Skill::Run))
            && match skill {
                Skill::Set if self.has_values() => {
                    has_target
                        || (self.has_verb() && self.text.contains(' '))
                        || bound.intent.terse
                        || bound.words.len() + bound.amounts.len() > 1
                }
                Skill::Set if self.mood == Mood::Fragment => bound.is_complete() && self.joint != Joint::And,
                Skill::Set => has_target && (self.has_verb() || bound.is_complete()),
                Skill::Report if asks => has_target || self.has_values(),
                Skill::Report => {
                    !self.has_values()
                        && !self.has(Role::Verb)
                        && (self.targets[0].named.first().is_some_and(|id| !Kind::of(id.domain()).takes_commands())
                            || self.names(pack, |thing| {
                                thing.vital
                                    || (thing.aspect
                                        && (self.has(Role::Asked) || thing.is.iter().any(|own| !own.takes_commands())))
                            }))
                }
                Skill::Why | Skill::Recall | Skill::Unplan => {
                    has_target && !bound.intent.on.is_empty() || self.said.len() + self.unexplained.len() > 1
                }
                Skill::Run => has_target || bound.intent.on.is_empty(),
                Skill::Cheapest | Skill::Used => asks && self.targets.iter().all(|target| target.named.is_empty()),
                _ if self.mood == Mood::Fragment && !bound.unexplained.is_empty() => false,
                // Such an intent is known by words of its own.
                _ => {
                    asks || !self.unexplained.is_empty()
                        || !bound.amounts.is_empty()
                        || self.said.len() > 1
                        || (!self.names_nothing() && (self.has(Role::Back) || !self.has(Role::Everything)))
                }
            }
    }

    /// With more unexplained words than this, the clause is about something else.
    fn most_unexplained(&self) -> usize {
        let is_device =
            |target: &Target| target.strangers.is_empty() && (!target.named.is_empty() || !target.things.is_empty());
        let has_unit = self.amounts.iter().any(|amount| amount.measure != Measure::Bare);
        match () {
            () if self.targets.iter().any(is_device) || has_unit || self.mood == Mood::Question => 3,
            () if self.targets.iter().any(|target| target.strangers.is_empty() && !target.is_empty()) => 1,
            () => 0,
        }
    }

    /// Gives it the likeliest skill that has an intent to fit, and notes if that is not sure.
    pub fn weigh(&mut self, pack: &Pack) {
        if matches!(self.mood, Mood::Once | Mood::Until) {
            self.skill = self.intents_of(Skill::Report, pack).first().map(|_| Skill::Report);
        }
        if !matches!(self.mood, Mood::Command | Mood::Question | Mood::Fragment | Mood::Negation) {
            return;
        }
        let skills: BTreeSet<_> =
            pack.domains.intents.iter().map(|intent| intent.skill()).filter(|skill| skill.is_request()).collect();
        let best = |skill| self.intents_of(skill, pack).into_iter().find(|bound| self.allows(bound, pack));
        let mut possible: Vec<_> = skills.into_iter().filter_map(best).collect();
        let fewest = possible.iter().map(|bound| bound.unexplained.len()).min().unwrap_or(0);
        possible.retain(|bound| bound.unexplained.len() == fewest && fewest <= self.most_unexplained());
        let mass = |bound: &Bound| match bound.intent.skill() {
            Skill::Set if self.when.is_now() => self.mass(Skill::Set, pack),
            // Only the sort of time tells a run from a command.
            Skill::Set => self.mass(Skill::Set, pack) + self.mass(Skill::Run, pack),
            Skill::Report => {
                self.mass(Skill::Report, pack)
                    + if self.mood == Mood::Question { self.mass(Skill::Set, pack) } else { 0.0 }
            }
            _ => bound.score,
        };
        let Some(best) = possible.iter().max_by(|a, b| mass(a).total_cmp(&mass(b))) else { return self.lack_skill() };
        let rivals = possible.iter().map(mass).sum::<f32>()
            + self.mass(Skill::Nounderstand, pack)
            + NEGLIGIBLE * (1.0 - self.mass(Skill::Several, pack));
        let (belief, skill) = (mass(best) / rivals, best.intent.skill());
        // Where the grammar has a part for every word, the classifier has little left to doubt.
        let is_known = self.targets.iter().all(|target| target.strangers.is_empty() && !(target.guessed && fewest > 0));
        let is_explained = (!best.intent.on.is_empty() || skill == Skill::Run)
            && is_known
            && (fewest == 0
                || (skill == Skill::Set && self.has_values() && self.targets[0].has_device() && fewest < 3));
        if belief < FLOOR && !is_explained {
            return self.lack_skill();
        }
        (self.skill, self.is_doubted) = (Some(skill), belief < SURE && !is_explained);
        self.when.start.take_if(|point| !skill.takes_times() && point.time().is_some_and(Moment::is_present));
        if skill == Skill::Recall && self.has(Role::Pronoun) && self.names_nothing() {
            self.targets[0].roles = Role::Pronoun.into();
        }
        if self.mood == Mood::Fragment && !self.has(Role::Same) && self.joint != Joint::And {
            // A scene's name may also be a thing to say.
            self.is_unsure |= skill == Skill::Set
                && self.targets[0].things.is_empty()
                && self.text.strip_suffix(&self.targets[0].text).is_none_or(str::is_empty)
                && !self.has(Role::Polite);
            self.mood = Mood::Command;
        }
    }

    fn lack_skill(&mut self) {
        let is_fragment = !self.has_verb() || self.has(Role::Same) || (self.has_values() && !self.text.contains(' '));
        self.mood = match self.mood {
            Mood::Command | Mood::Fragment if is_fragment && self.unexplained.is_empty() => Mood::Fragment,
            Mood::Question | Mood::Negation => self.mood,
            // "I want to read."
            _ if self.has(Role::Wish) && self.names_nothing() => Mood::Remark,
            _ => Mood::Unknown,
        };
    }
}
