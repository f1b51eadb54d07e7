//! What a clause takes from its neighbours and from earlier turns: places, sorts of device, and exceptions.

use super::AgendaBuilder;
use crate::base::home::{Entity, RoomId, Selection};
use crate::base::language::{Bound, Clause, Joint, Mention, Role, Selector, Skill, Verdict};
use crate::decisions::dialogue::finder::{Found, Surroundings};

/// Whether the clause is about so much that a "but" after it narrows it.
fn is_broad(clause: &Clause) -> bool {
    let is_all = |mention: &Mention| {
        mention.roles.any(&[Role::All, Role::Everything, Role::Everywhere]) || mention.floor.is_some()
    };
    matches!(clause.verdict, Verdict::Request(skill) if skill.is_demand() || clause.frame.targets.iter().any(is_all))
}

impl<'a> AgendaBuilder<'a> {
    /// The rooms that a mention takes from the nearest earlier mention, or else from a later one that ends in a place.
    /// The flag is set if the place was only talked about, so the resident may as well mean the satellite's room.
    fn borrowed(&self, at: (usize, usize)) -> (Vec<RoomId>, bool) {
        let place = |mention: &Mention| {
            let Mention { rooms, floor, .. } = mention.loosened();
            Some(rooms).filter(|rooms| !rooms.is_empty()).or(floor)
        };
        let of = |wanted: fn(&Clause) -> bool| {
            let clauses = self.clauses.iter().enumerate().filter(move |(_, clause)| wanted(clause));
            clauses.flat_map(|(c, clause)| {
                clause.frame.targets.iter().enumerate().map(move |(m, mention)| ((c, m), mention))
            })
        };
        let requests = || of(|clause| matches!(clause.verdict, Verdict::Request(_)));
        let earlier = requests().filter(|(other, _)| *other < at).filter_map(|(_, mention)| place(mention)).next_back();
        let later = || {
            requests()
                .filter(|(other, mention)| *other > at && mention.placed_after)
                .find_map(|(_, mention)| place(mention))
        };

        let remarks = of(|clause| {
            matches!(clause.verdict, Verdict::Remark | Verdict::Foreign)
                && !clause.frame.roles.has(Role::Foreign)
                && clause.joint != Joint::But
        });
        let remarked = remarks.filter_map(|((clause, _), mention)| Some((clause, place(mention)?))).next_back();
        // In "…, and I'm done in the hall, turn off the light", the remark is nearest.
        let is_nearest =
            self.clauses[at.0].joint == Joint::Pause && remarked.as_ref().is_some_and(|(clause, _)| clause + 1 == at.0);
        let remarked = remarked.map(|(_, rooms)| rooms);
        if let Some(rooms) = earlier.or_else(later).filter(|_| !is_nearest) {
            return (rooms, false);
        }
        if self.clauses[at.0].frame.roles.has(Role::There) {
            let focused = || self.agenda.focus.iter().filter_map(|id| self.finder.known(id)?.room.clone()).collect();
            return (remarked.unwrap_or_else(focused), false);
        }
        let rooms =
            remarked.or_else(|| self.context.here.as_ref().map(|_| self.asked_about.clone())).unwrap_or_default();
        let is_elsewhere = self.context.here.as_ref().is_none_or(|here| !rooms.contains(here));
        (rooms, is_elsewhere)
    }

    /// The sort of device that was last spoken of, for "turn the hall light on and the kitchen off".
    fn with_last_sort(&self, at: usize, mention: &Mention, bound: &Bound) -> Option<Mention> {
        let has_verb = self.clauses[at].frame.roles.any(&[Role::Verb, Role::What]);
        let is_rest = self.clauses[at].frame.roles.has(Role::Rest);
        // "Warm the hall and light up the kitchen" is about no second thermostat.
        let mut senses =
            self.agenda.settled.last().into_iter().flat_map(|last| &last.frame.said).flat_map(|said| &said.senses);
        let is_alike = bound.words.is_empty() || senses.any(|sense| bound.word(&sense.slot).is_some());
        let leans = mention.has(Role::Pronoun)
            || (self.focus_is_fresh
                && (!has_verb || (is_alike && (bound.intent.guesses || bound.intent.assume.is_none()))));
        let known = self
            .finder
            .known(self.agenda.focus.first()?)
            .filter(|_| (is_rest || (leans && mention.has_place())) && !mention.has_device())?;
        let earlier = self
            .agenda
            .settled
            .last()
            .and_then(|last| last.frame.targets.last())
            .map(Mention::sort)
            .filter(Mention::has_device);
        let own = || {
            known
                .things
                .iter()
                .find(|&&thing| !self.voice.pack.domains.things[thing].aspect)
                .map(|&thing| vec![(thing, String::new())])
        };
        Some(Mention { things: earlier.map(|sort| sort.things).or_else(own)?, ..mention.clone() })
    }

    /// The first intent that finds something to act on or ask about. Failing that, the likeliest intent and why it
    /// found nothing.
    pub(super) fn find<'b>(
        &self,
        at: (usize, usize),
        intents: &'b [Bound<'b>],
    ) -> (&'b Bound<'b>, Mention, Found, Surroundings) {
        let frame = &self.clauses[at.0].frame;
        let mention = &frame.targets[at.1];
        let lists = frame.roles.any(&[Role::Which, Role::HowMany, Role::Any])
            || (frame.roles.has(Role::What) && frame.said.iter().any(|said| !said.soft));
        let excepts_place =
            self.exceptions(at.0).any(|(other, _)| other.loosened().has_place() || self.context.here.is_none());
        let asks_all = frame.roles.has(Role::Whether)
            && self.context.here.is_none()
            && !mention.single
            && intents[0].words.iter().any(|(slot, ..)| &**slot != "feel");
        let (borrowed, is_inferred) = self.borrowed(at);
        let around = Surroundings {
            here: self.context.here.clone().filter(|_| !frame.roles.has(Role::There)),
            borrowed,
            is_inferred,
            focus: if lists && !mention.has(Role::Pronoun) { Vec::new() } else { self.agenda.focus.clone() },
            focus_is_fresh: self.focus_is_fresh,
            whole_home: (intents[0].intent.does == Skill::Report && (lists || asks_all))
                || (excepts_place && !frame.except.is_empty()),
        };
        let is_good = |found: &Found| matches!(found, Found::These(..) | Found::Where | Found::Which(_));
        let leaning = intents.iter().filter_map(|bound| Some((bound, self.with_last_sort(at.0, mention, bound)?)));
        // With a pronoun, an intent that fits what "it" is comes before one that assumes something else.
        let fits_focus = |bound: &&Bound| {
            !mention.has_device()
                && around.focus.iter().filter_map(|id| self.voice.home.get(id)).any(|entity| {
                    Selector::picks(&bound.intent.on, entity)
                        || (entity.temperature().is_some() && bound.intent.takes("degrees"))
                })
        };
        let own = intents
            .iter()
            .filter(fits_focus)
            .filter(|_| !mention.has_place())
            .chain(intents)
            .map(|bound| (bound, mention.clone()));
        let mut tries = leaning.chain(own).map(|(bound, mention)| {
            let found = self.finder.find(&mention, bound, &around);
            (bound, mention, found)
        });
        let (bound, mention, found) = tries
            .find(|(_, _, found)| is_good(found))
            .unwrap_or_else(|| (&intents[0], mention.clone(), self.finder.find(mention, &intents[0], &around)));
        (bound, mention, found, around)
    }

    /// The clause's exceptions. The flag is true for its own, and false for those that another clause makes.
    pub(super) fn exceptions(&self, at: usize) -> impl Iterator<Item = (&'a Mention, bool)> + use<'a> {
        let is_broad = is_broad(&self.clauses[at]);
        let kept = (self.clauses.iter().enumerate())
            .filter(move |(index, other)| {
                other.verdict == Verdict::Negated || (is_broad && *index > at && other.joint == Joint::But)
            })
            .flat_map(|(_, other)| &other.frame.targets);
        self.clauses[at].frame.except.iter().map(|mention| (mention, true)).chain(kept.map(|mention| (mention, false)))
    }

    /// What a request about consumption is to leave alone. The error is an exception that names nothing known.
    /// "The heating" spares every thermostat, since a load need not be exposed.
    pub(super) fn spared(&self, at: usize, bound: &Bound) -> Result<Selection, &'a Mention> {
        let around = Surroundings { here: self.context.here.clone(), ..Surroundings::default() };
        let mut spare = Selection::default();
        for (mention, _) in self.exceptions(at).filter(|(mention, is_own)| *is_own || !mention.is_empty()) {
            let here = around.here.iter().filter(|_| mention.has(Role::Here));
            let rooms: Vec<_> = mention.rooms.iter().chain(mention.floor.iter().flatten()).chain(here).collect();
            let is_sort = |entity: &&Entity| {
                mention.named.is_empty()
                    && mention.parts.is_empty()
                    && mention.unknown_entities.is_empty()
                    && entity.kind.can_be_a_load()
                    && mention
                        .things
                        .iter()
                        .any(|(thing, _)| Selector::picks(&self.voice.pack.domains.things[*thing].is, entity))
                    && (rooms.is_empty() || entity.listing.room.as_ref().is_some_and(|room| rooms.contains(&room)))
            };
            let of_sort: Vec<_> = self.voice.home.entities().filter(is_sort).map(|entity| entity.id.clone()).collect();
            match self.finder.excepted(mention, bound, &around) {
                Some(_) if !mention.has_device() => spare.places.extend(rooms.iter().map(|room| room.to_string())),
                None if of_sort.is_empty() => return Err(mention),
                found => spare.entities.extend(found.into_iter().flatten().chain(of_sort)),
            }
        }
        spare.entities.sort();
        spare.entities.dedup();
        Ok(spare)
    }

    /// Whether the clause only names what an earlier "all" is to leave out.
    pub(super) fn is_an_exception(&self, at: usize) -> bool {
        let clause = &self.clauses[at];
        clause.joint == Joint::But
            && self.clauses[..at].iter().any(is_broad)
            && clause.frame.targets.iter().all(|mention| mention.has_place() || !mention.named.is_empty())
    }
}
