//! Weighs the classifier's scores against what fits a clause's words, to find the skill that it asks for.

use std::collections::BTreeSet;

use super::frame::Frame;
use super::lexicon::Role;
use super::mention::Mention;
use super::pack::Skill;
use super::reader::Reader;
use super::split::Likelihood;
use super::token::Token;

/// Below this the classifier is not believed.
const FLOOR: f32 = 0.45;
/// Below this, Steward asks before it acts.
pub const SURE: f32 = 0.7;
/// A skill with less probability than this is not tried.
const NEGLIGIBLE: f32 = 0.02;
/// More words than this that nothing accounts for, and the clause is about something else.
const MOST_LEFT_OVER: usize = 3;

impl Reader<'_> {
    fn mass(&self, frame: &Frame, skill: Skill) -> f32 {
        let scored = self.language.pack.domains.intents.iter().zip(&frame.scores);
        scored.filter(|(intent, _)| intent.does == skill).map(|(_, score)| score).sum()
    }

    /// The likeliest skill that has an intent to fit the frame, and how far it is believed. Only readings that
    /// are possible compete: a question can only be answered, and a whole command is no fragment.
    pub(super) fn skill(&self, frame: &Frame, is_question: bool) -> Option<(Skill, f32)> {
        let pack = &self.language.pack;
        let has_values = frame.has_firm_values();
        let skills: BTreeSet<_> =
            pack.domains.intents.iter().map(|intent| intent.does).filter(|skill| skill.is_request()).collect();
        let negligible = NEGLIGIBLE * (1.0 - self.mass(frame, Skill::Several)).max(NEGLIGIBLE);
        let is_reading =
            |(thing, _): &(usize, String)| pack.domains.things[*thing].aspect || pack.domains.things[*thing].vital;
        let target = &frame.targets[0];
        let is_check = frame.roles.has(Role::Whether)
            && has_values
            && target.has_device()
            && frame.loose.is_empty()
            && target.unknown_entities.is_empty()
            && target.odd.is_empty();
        let weigh = |skill: Skill| {
            let mass = match skill {
                _ if frame.roles.has(Role::Why) != (skill == Skill::Why) => return None,
                Skill::Why if !frame.targets[0].has_device() && !frame.targets[0].has(Role::Pronoun) => return None,
                Skill::Set if !frame.has_values() && target.is_empty() => return None,
                // "Stop" ends an event only if it says what, and "do it" takes nothing back.
                Skill::Restore | Skill::Undo if frame.is_hollow() => return None,
                Skill::Reduce | Skill::Increase
                    if frame.amounts.is_empty() && frame.loose.is_empty() && target.text.is_empty() =>
                {
                    return None;
                }
                Skill::Capacity if !is_question => return None,
                Skill::Preview if !is_question && !frame.roles.any(&[Role::Musing, Role::Condition]) => return None,
                Skill::Report if is_question => (self.mass(frame, skill) + self.mass(frame, Skill::Set))
                    .max(if is_check { 2.0 * negligible } else { 0.0 }),
                Skill::Report if has_values => return None,
                _ if is_question && !skill.only_answers() && skill != Skill::Action => return None,
                _ => self.mass(frame, skill),
            };
            let best = (mass > negligible).then(|| frame.intents(skill, pack).into_iter().next())??;
            let says_all = match skill {
                Skill::Report => target.sort().things.iter().any(is_reading),
                Skill::Set => has_values && (target.has_device() || (target.has_place() && frame.has_degrees())),
                // Such an intent is known by words of its own.
                _ => !(frame.loose.is_empty() && target.unknown_entities.is_empty() && target.odd.is_empty()),
            };
            let is_whole = says_all && best.is_complete() && best.left_over.is_empty();
            let mass = if matches!(skill, Skill::Set | Skill::Report) { mass } else { best.score };
            (best.left_over.len() <= if target.guessed { 0 } else { MOST_LEFT_OVER }).then_some((
                skill,
                mass,
                is_whole,
                best.left_over.len(),
            ))
        };
        let mut possible: Vec<_> = skills.into_iter().filter_map(weigh).collect();
        // A reading that leaves words over is no rival to one that accounts for all.
        let has_whole = possible.iter().any(|&(_, _, is_whole, _)| is_whole);
        possible.retain(|&(.., left_over)| !has_whole || left_over == 0);
        let &(skill, mass, is_whole, _) = possible.iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
        let fragment = if is_whole { 0.0 } else { self.mass(frame, Skill::Inform) };
        let belief = mass
            / (possible.iter().map(|other| other.1).sum::<f32>()
                + self.mass(frame, Skill::Nounderstand)
                + fragment
                + negligible);
        // Where every word is accounted for, the classifier has little left to doubt, and answering does no harm.
        let belief = if is_check && skill == Skill::Report { belief.max(FLOOR) } else { belief };
        (belief >= FLOOR).then_some((skill, if is_whole { belief.max(SURE) } else { belief }))
    }

    pub(super) fn likelihood(&self, tokens: &[Token]) -> Likelihood {
        let frame = self.frame(tokens);
        let (several, foreign) = (self.mass(&frame, Skill::Several), self.mass(&frame, Skill::Nounderstand));
        let request = self
            .skill(&frame, tokens.iter().any(Token::opens_question))
            .map_or(0.0, |(_, belief)| belief * (1.0 - several));
        let things = || tokens.iter().filter_map(Token::thing).map(|thing| &self.language.pack.domains.things[thing]);
        let is_reading = things().next().is_some() && things().all(|thing| thing.aspect);
        Likelihood { request, several, foreign, is_vital: things().any(|thing| thing.vital), is_reading }
    }

    /// A device and a value that fit each other are worth a question, however oddly they are put. Not so for a
    /// player, since the odd words may be the name of a song.
    pub(super) fn by_fit_alone(&self, frame: &Frame) -> Option<(Skill, f32)> {
        let pack = &self.language.pack;
        let is_known = |mention: &Mention| {
            let is_player = |(thing, _): &(usize, String)| pack.domains.things[*thing].like == "media_player";
            (mention.has_device() || mention.has_place())
                && mention.unknown_entities.is_empty()
                && !mention.guessed
                && !mention.loosened().things.iter().any(is_player)
        };
        let best = frame.intents(Skill::Set, pack).into_iter().next()?;
        let strays = best.left_over.len() + frame.targets.iter().map(|mention| mention.odd.len()).sum::<usize>();
        let fits = frame.has_firm_values()
            && (frame.has_degrees() || frame.targets[0].has_device())
            && frame.targets.iter().all(is_known)
            && best.is_complete();
        (fits && strays < MOST_LEFT_OVER).then_some((Skill::Set, FLOOR))
    }
}
