//! One simulated resident. Their *agenda* is a stack of dialogue acts. They say the top one next, and revise the stack
//! after each reply.

use fastrand::Rng;

use super::hearing::{asked_for, has_number};
use super::history::{DialogueAct, Transitions};
use super::interaction::{Act, Goal, Habit, Interaction, Persona, Slot, Wording};
use super::need::{MODES, Need, Target};
use crate::adapters::simulated_house::House;
use crate::base::language::Pack;

/// An act, the need that it is about, and the slot that it gives. An `Inform` without a slot says what is wanted.
type Item = (Act, usize, Option<Slot>);

pub struct Resident<'a> {
    pub needs: Vec<Need<'a>>,
    pub persona: &'a Persona,
    pub wording: &'a Wording,
    /// Whether a voice satellite knows the first need's room.
    pub is_in_room: bool,
    /// A room that is named first by mistake.
    pub decoy: Option<&'a Target>,
    pub amendment: Option<(Slot, f64)>,
    /// The words for when it is to be done, if not now.
    pub time: Option<String>,
    /// The top is at the end.
    agenda: Vec<Item>,
    last: Act,
    has_wavered: bool,
}

fn pick<'w>(phrases: &'w [String], rng: &mut Rng) -> &'w str {
    &phrases[rng.usize(..phrases.len())]
}

impl<'a> Resident<'a> {
    pub fn new(needs: Vec<Need<'a>>, persona: &'a Persona, wording: &'a Wording) -> Self {
        let agenda = vec![(Act::Stop, 0, None)];
        let mut resident = Self {
            needs,
            persona,
            wording,
            is_in_room: false,
            decoy: None,
            amendment: None,
            time: None,
            agenda,
            last: Act::Start,
            has_wavered: false,
        };
        (0..resident.needs.len()).rev().for_each(|index| resident.push_need(index));
        resident.agenda.push((Act::Start, 0, None));
        resident
    }

    fn push_need(&mut self, index: usize) {
        let need = &self.needs[index];
        let constraints = [need.value.map(|(slot, _)| slot), need.target.room.as_ref().map(|_| Slot::Room)];
        self.agenda.extend(need.is_question().then_some((Act::Request, index, None)));
        self.agenda.extend(constraints.into_iter().flatten().map(|slot| (Act::Inform, index, Some(slot))));
        self.agenda.push((Act::Inform, index, None));
    }

    fn value(&self, index: usize, slot: Slot, rng: &mut Rng) -> String {
        let need = &self.needs[index];
        match (slot, need.value) {
            (Slot::Room, _) => need.target.room.as_ref().map(|room| room.1.clone()).unwrap_or_default(),
            (Slot::Name, _) => need.target.names.first().cloned().unwrap_or_default(),
            (Slot::Mode, Some((_, mode))) => pick(&self.wording.modes[MODES[mode as usize]], rng).into(),
            (_, value) => value.map(|(_, value)| value.to_string()).unwrap_or_default(),
        }
    }

    fn fill(&self, phrase: &str, index: usize, acts: &mut Vec<DialogueAct>, rng: &mut Rng) -> String {
        let mut text = phrase.to_owned();
        for slot in [Slot::Room, Slot::Name, Slot::Percent, Slot::Degrees, Slot::Mode, Slot::Watts]
            .into_iter()
            .filter(|slot| slot.is_in(phrase))
        {
            let value = self.value(index, slot, rng);
            text = if slot == Slot::Room {
                self.wording.place(&text, &value)
            } else {
                text.replace(&format!("{{{}}}", slot.name()), &value)
            };
            acts.push(DialogueAct { intent: Act::Inform, slot_values: vec![(slot.name().into(), value, None, None)] });
        }
        text
    }

    /// Words the request, and removes from the agenda the details that the chosen phrase already gives.
    fn disclose(&mut self, index: usize, is_repeat: bool, acts: &mut Vec<DialogueAct>, rng: &mut Rng) -> String {
        let (need, wording) = (&self.needs[index], self.wording);
        let mut omits =
            || !is_repeat && self.needs.len() == 1 && self.decoy.is_none() && rng.f64() < self.persona.omits;
        // A yes-or-no question must name the room unless it is asked there, or it would be about the whole home.
        let says_room =
            need.target.room.is_some() && !(omits() && (self.is_in_room || need.pattern.goal != Goal::Check));
        let says_value = need.value.filter(|_| !omits()).map(|(slot, _)| slot);
        let all = &wording.requests[need.name];
        let fits = |phrase: &&String| {
            Slot::Room.is_in(phrase) == says_room
                && (need.target.devices.len() < 2 || !wording.singular.iter().any(|word| phrase.contains(word)))
                && need.value.is_none_or(|(slot, _)| slot.is_in(phrase) == says_value.is_some())
        };
        let fitting: Vec<_> = all.iter().filter(fits).collect();
        let phrase = rng.choice(fitting).unwrap_or(&all[0]);
        self.agenda.retain(|&(act, other, slot)| {
            other != index || !(act == Act::Request || slot.is_some_and(|slot| slot.is_in(phrase)))
        });
        acts.extend(need.is_question().then(|| DialogueAct {
            intent: Act::Request,
            slot_values: vec![("need".into(), need.name.into(), None, None)],
        }));
        let Some((_, decoy)) = self.decoy.and_then(|decoy| decoy.room.as_ref()).filter(|_| !is_repeat) else {
            return self.fill(phrase, index, acts, rng);
        };
        self.has_wavered = true;
        let mistaken = wording.place(phrase, decoy);
        if rng.bool() {
            self.agenda.push((Act::Correct, index, Some(Slot::Room)));
            return self.fill(&mistaken, index, acts, rng);
        }
        self.decoy = None;
        self.fill(&(mistaken + pick(&wording.joints["second_thought"], rng)), index, acts, rng)
    }

    /// The next utterance with its acts. `None` once the dialogue is over.
    pub fn speak(&mut self, rng: &mut Rng) -> Option<(String, Vec<DialogueAct>)> {
        let (wording, mut text) = (self.wording, String::new());
        let (mut act, mut index, mut slot) = self.agenda.pop()?;
        if act == Act::Start {
            text.extend(
                (rng.f64() < self.persona.greets).then(|| format!("{} ", pick(&wording.joints["greeting"], rng))),
            );
            (act, index, slot) = self.agenda.pop()?;
        }
        let is_repeat = self.last == Act::Repeat;
        self.last = if (act, slot) == (Act::Inform, None) { Act::Disclose } else { act };
        let mut acts =
            vec![DialogueAct { intent: if is_repeat { Act::Repeat } else { self.last }, slot_values: Vec::new() }];
        let key = match (act, slot) {
            (Act::Inform, None) => {
                text += &self.disclose(index, is_repeat, &mut acts, rng);
                if let Some((_, next, _)) =
                    self.agenda.pop_if(|item| matches!(item, (Act::Inform, _, None)) && !is_repeat)
                {
                    text += pick(&wording.joints["and"], rng);
                    text += &self.disclose(next, false, &mut acts, rng);
                }
                text.extend(self.time.iter().map(|time| format!(" {time}")));
                return Some((text, acts));
            }
            (Act::Inform, Some(slot)) => slot.name().into(),
            (Act::Amend, _) => {
                self.needs[index].value = self.amendment;
                format!("amend_{}", self.amendment?.0.name())
            }
            (Act::Correct, _) => "correct_room".into(),
            (Act::Stop, _) if rng.f64() >= self.persona.thanks => return None,
            (Act::Stop, _) => "thanks".into(),
            (Act::OffTopic, _) => "off_topic".into(),
            (Act::Accept, _) => "accept".into(),
            (Act::Undo, _) => "undo".into(),
            _ => "reject".into(),
        };
        Some((self.fill(pick(&wording.answers[&key], rng), index, &mut acts, rng), acts))
    }

    /// Whether a proposal is about what the resident wants. They listen for a name or a number, as people do.
    fn agrees(&self, reply: &str, pack: &Pack) -> bool {
        let is_named = |target: &Target| {
            let names = target.names.iter().chain(target.room.iter().map(|room| &room.1));
            names.map(|name| name.to_lowercase()).any(|name| reply.to_lowercase().contains(&name))
        };
        let is_own = |need: &Need| match need.value {
            Some((Slot::Watts, watts)) => has_number(reply, watts, pack),
            _ => {
                is_named(need.target)
                    || (need.pattern.goal == Goal::Restore && super::hearing::says(reply, "restored.ask", pack))
            }
        };
        self.needs.iter().filter(|need| !need.is_question()).any(is_own) || self.decoy.is_some_and(is_named)
    }

    /// The slot that a question asks for, with a need that has it.
    fn can_answer(&self, reply: &str, pack: &Pack) -> Option<(usize, Slot)> {
        // Devices of one name are told apart by their room.
        let is_by_room =
            |need: &Need| need.target.room.as_ref().is_some_and(|room| reply.contains(&format!("({})", room.1)));
        let slot = asked_for(reply, pack)
            .map(|slot| if slot == Slot::Name && self.needs.iter().any(is_by_room) { Slot::Room } else { slot })?;
        let has = |need: &Need| match slot {
            Slot::Room => need.target.room.is_some(),
            Slot::Name => need.target.devices.len() == 1,
            _ => need.value.is_some_and(|(own, _)| own == slot),
        };
        Some((self.needs.iter().position(has)?, slot))
    }

    /// Updates the agenda after the agent's turn.
    pub fn react(
        &mut self,
        (act, reply): (Act, &str),
        house: &House,
        (model, transitions): (&Interaction, &Transitions),
        pack: &Pack,
        rng: &mut Rng,
    ) {
        self.needs.iter_mut().for_each(|need| need.hear(reply, pack));
        let is_correcting = matches!(self.agenda.last(), Some((Act::Correct, ..)));
        let is_met = self.needs.iter().all(|need| need.is_met(house));
        let answer = self.can_answer(reply, pack);
        let is_expected = match act {
            _ if matches!(self.last, Act::OffTopic | Act::Stop) => return,
            Act::Elicit => answer.is_some(),
            Act::Propose => self.last == Act::Undo || (self.agrees(reply, pack) && !self.needs[0].is_withdrawn),
            Act::Done | Act::Answer => is_met || is_correcting,
            _ => is_met,
        };
        if !is_expected {
            let possible = if act == Act::Propose {
                &[Act::Reject, Act::Repeat, Act::Stop][..]
            } else {
                &[Act::Repeat, Act::Stop][..]
            };
            let next = transitions.sample(act, possible, rng);
            self.agenda.truncate(usize::from(next != Act::Stop));
            if next != Act::Stop && self.needs[0].is_withdrawn {
                self.agenda.push((if act == Act::Propose { Act::Reject } else { Act::Undo }, 0, None));
            } else if next != Act::Stop {
                let unmet = self.needs.iter().position(|need| !need.is_met(house)).unwrap_or(0);
                self.push_need(unmet);
                self.last = Act::Repeat;
                self.agenda.extend((next == Act::Reject).then_some((Act::Reject, 0, None)));
            }
            return;
        }
        // Drops the details that the agent did not need, or has just asked for.
        self.agenda.retain(|&(own, _, slot)| {
            !(own == Act::Inform
                && slot.is_some()
                && (is_met || act == Act::Propose || slot == answer.map(|(_, slot)| slot)))
        });
        // A resident who has asked for another value doesn't accept the old one.
        let wish = &self.needs[0];
        if act == Act::Propose
            && wish.pattern.is_wish
            && wish.value.is_some_and(|(_, value)| !has_number(reply, value, pack))
        {
            return self.agenda.push((Act::Amend, 0, None));
        }
        let may_waver = !self.has_wavered
            && self.time.is_none()
            && self.needs.len() == 1
            && self.needs[0].pattern.goal != Goal::Restore;
        let comes_up = |reaction: &&super::interaction::Reaction| match reaction.chance {
            _ if reaction.push == Act::Amend && self.amendment.is_none() => false,
            Some(Habit::ChangesMind) => may_waver && rng.f64() < self.persona.changes_mind / 2.0,
            Some(Habit::Digresses) => !is_correcting && rng.f64() < self.persona.digresses,
            None => true,
        };
        let Some(push) = model.reactions.get(&act).into_iter().flatten().find(comes_up).map(|reaction| reaction.push)
        else {
            return;
        };
        self.has_wavered |= matches!(push, Act::Amend | Act::Reject | Act::Undo);
        self.needs[0].is_withdrawn |= matches!(push, Act::Reject | Act::Undo);
        self.agenda.push(match answer.filter(|_| push == Act::Inform) {
            Some((index, slot)) => (push, index, Some(slot)),
            None => (push, 0, None),
        });
    }
}
