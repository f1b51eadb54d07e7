//! What a clause takes from its neighbours and from earlier turns: places, sorts of device, and exceptions.

use super::AgendaBuilder;
use crate::base::home::{Entity, RoomId, Selection};
use crate::base::language::{Act, Bound, Joint, Mood, Role, Selector, Skill, Target};
use crate::decisions::dialogue::finder::{Found, Surroundings};

/// Whether the clause is about so much that a "but" after it narrows it.
fn is_broad(act: &Act) -> bool {
    let is_all =
        |target: &Target| target.roles.any(&[Role::All, Role::Everything, Role::Everywhere]) || target.floor.is_some();
    act.request().is_some_and(|skill| skill.is_demand() || act.targets.iter().any(is_all))
}

impl<'a> AgendaBuilder<'a> {
    /// The rooms that a target takes from the nearest earlier target, or else from a later one that ends in a place.
    /// The flag is set if the place was only talked about, so the resident may as well mean the satellite's room.
    fn borrowed(&self, at: (usize, usize)) -> (Vec<RoomId>, bool) {
        let place = |target: &Target| {
            let Target { rooms, floor, .. } = target.loosened();
            Some(rooms).filter(|rooms| !rooms.is_empty()).or(floor)
        };
        let of = |wanted: fn(&Act) -> bool| {
            let acts = self.acts.iter().enumerate().filter(move |(_, act)| wanted(act));
            acts.flat_map(|(c, act)| act.targets.iter().enumerate().map(move |(m, target)| ((c, m), target)))
        };
        let requests = || of(|act| act.request().is_some());
        let earlier = requests().filter(|(other, _)| *other < at).filter_map(|(_, target)| place(target)).next_back();
        // In "the thermostat to 21 and the radiator in the study to 17", the study is only the radiator's.
        let (own, things) = (&self.acts[at.0].targets[at.1], &self.voice.pack.domains.things);
        let stands_apart = |target: &Target| {
            let is_alike =
                |(a, _): &(usize, String)| own.things.iter().any(|(b, _)| things[*a].like == things[*b].like);
            target.has(Role::All) && !own.has(Role::All) || target.things.iter().any(is_alike)
        };
        let later = || {
            requests()
                .filter(|(other, target)| {
                    *other > at && target.placed_after && (other.0 == at.0 || !stands_apart(target))
                })
                .find_map(|(_, target)| place(target))
        };

        let remarks = of(|act| matches!(act.mood, Mood::Remark | Mood::Unknown) && act.joint != Joint::But);
        let remarked = remarks.filter_map(|((act, _), target)| Some((act, place(target)?))).next_back();
        // In "…, and I'm done in the hall, turn off the light", the remark is nearest.
        let is_nearest =
            self.acts[at.0].joint != Joint::And && remarked.as_ref().is_some_and(|(act, _)| act + 1 == at.0);
        let remarked = remarked.map(|(_, rooms)| rooms);
        if let Some(rooms) = earlier.or_else(later).filter(|_| !is_nearest) {
            return (rooms, false);
        }
        if self.acts[at.0].roles.has(Role::There) {
            let focused = || self.agenda.focus.iter().filter_map(|id| self.finder.known(id)?.room.clone()).collect();
            return (remarked.unwrap_or_else(focused), false);
        }
        let rooms =
            remarked.or_else(|| self.context.here.as_ref().map(|_| self.asked_about.clone())).unwrap_or_default();
        let is_elsewhere = self.context.here.as_ref().is_none_or(|here| !rooms.contains(here));
        (rooms, is_elsewhere)
    }

    /// The sort of device that was last spoken of, for "turn the hall light on and the kitchen off".
    fn with_last_sort(&self, at: usize, target: &Target, bound: &Bound) -> Option<Target> {
        let has_verb = self.acts[at].has_verb();
        let is_rest = self.acts[at].roles.any(&[Role::Rest, Role::Other]);
        // "Warm the hall and light up the kitchen" is about no second thermostat.
        let mut senses =
            self.agenda.settled.last().into_iter().flat_map(|last| &last.said).flat_map(|said| &said.senses);
        let is_alike = bound.words.is_empty() || senses.any(|sense| bound.word(&sense.slot).is_some());
        let leans = target.has(Role::Pronoun)
            || (self.focus_is_fresh
                && (!has_verb || (is_alike && (bound.intent.guesses || bound.intent.assume.is_none()))));
        let known = self
            .finder
            .known(self.agenda.focus.first()?)
            .filter(|_| (is_rest || (leans && target.has_place())) && !target.has_device())?;
        let earlier = self
            .agenda
            .settled
            .last()
            .and_then(|last| last.targets.last())
            .map(Target::sort)
            .filter(Target::has_device);
        let own = || known.sort.or_else(|| known.things.first().copied()).map(|thing| vec![(thing, String::new())]);
        Some(Target {
            things: earlier.map(|sort| sort.things).filter(|things| !things.is_empty()).or_else(own)?,
            ..target.clone()
        })
    }

    /// The first intent that finds something to act on or ask about. Failing that, the likeliest intent and why it
    /// found nothing.
    pub(super) fn find<'b>(
        &self,
        at: (usize, usize),
        intents: &'b [Bound<'b>],
    ) -> (&'b Bound<'b>, Target, Found, Surroundings) {
        let act = &self.acts[at.0];
        let target = &act.targets[at.1];
        let lists = act.roles.any(&[Role::Which, Role::HowMany, Role::Any])
            || (act.roles.has(Role::What) && !act.said.is_empty());
        let excepts_place =
            self.exceptions(at.0).any(|(other, _)| other.loosened().has_place() || self.context.here.is_none());
        let asks_all = act.roles.has(Role::Whether)
            && self.context.here.is_none()
            && !target.single
            && intents[0].words.iter().any(|(slot, ..)| &**slot != "feel");
        let (borrowed, is_inferred) = self.borrowed(at);
        let mut around = Surroundings {
            here: self.context.here.clone().filter(|_| !act.roles.has(Role::There)),
            borrowed,
            is_inferred,
            focus: if lists && !target.has(Role::Pronoun) { Vec::new() } else { self.agenda.focus.clone() },
            focus_is_fresh: self.focus_is_fresh,
            whole_home: (intents[0].intent.does == Skill::Report && (lists || asks_all))
                || (excepts_place && !act.except.is_empty())
                || intents[0].intent.does == Skill::Unplan,
        };
        // With nothing to go by, "turn it up" is about what is playing here.
        if around.focus.is_empty() && !target.has_device() && !target.has_place() {
            around.focus = self.finder.playing(&around);
        }
        let is_good = |found: &Found| matches!(found, Found::These(..) | Found::Where | Found::Which(_));
        let leaning = intents.iter().filter_map(|bound| Some((bound, self.with_last_sort(at.0, target, bound)?)));
        // With a pronoun, an intent that fits what "it" is comes before one that assumes something else.
        let fits_focus = |bound: &&Bound| {
            !target.has_device()
                && around.focus.iter().filter_map(|id| self.voice.home.get(id)).any(|entity| {
                    Selector::picks(&bound.intent.on, entity)
                        || (entity.temperature().is_some() && bound.intent.takes("degrees"))
                })
        };
        let own = intents
            .iter()
            .filter(fits_focus)
            .filter(|_| !target.has_place())
            .chain(intents)
            .map(|bound| (bound, target.clone()));
        let mut tries = leaning.chain(own).map(|(bound, target)| {
            let found = self.finder.find(&target, bound, &around);
            (bound, target, found)
        });
        let (bound, target, found) = tries
            .find(|(_, _, found)| is_good(found))
            .unwrap_or_else(|| (&intents[0], target.clone(), self.finder.find(target, &intents[0], &around)));
        (bound, target, found, around)
    }

    /// The clause's exceptions. The flag is true for its own, and false for those that another clause makes.
    pub(super) fn exceptions(&self, at: usize) -> impl Iterator<Item = (&'a Target, bool)> + use<'a> {
        let is_broad = is_broad(&self.acts[at]);
        // In "don't turn off the TV, just lower the volume", the TV is not left out.
        let (act, pack) = (&self.acts[at], self.voice.pack);
        let slots = |act: &'a Act| act.said.iter().flat_map(|said| &said.senses).map(|sense| &sense.slot);
        let is_instead = move |other: &'a Act| {
            !is_broad
                && act.names_aspect(pack)
                && slots(other).next().is_some()
                && slots(other).all(|slot| slots(act).all(|own| own != slot))
        };
        let kept = (self.acts.iter().enumerate())
            .filter(move |(index, other)| {
                (other.mood == Mood::Negation && !is_instead(other))
                    || (is_broad && *index > at && other.joint == Joint::But)
            })
            .flat_map(|(_, other)| &other.targets);
        self.acts[at].except.iter().map(|target| (target, true)).chain(kept.map(|target| (target, false)))
    }

    /// What a request about consumption is to leave alone. The error is an exception that names nothing known.
    /// "The heating" spares every thermostat, since a load need not be exposed.
    pub(super) fn spared(&self, at: usize, bound: &Bound) -> Result<Selection, &'a Target> {
        let around = Surroundings { here: self.context.here.clone(), ..Surroundings::default() };
        let mut spare = Selection::default();
        for (target, _) in self.exceptions(at).filter(|(target, is_own)| *is_own || !target.is_empty()) {
            let here = around.here.iter().filter(|_| target.has(Role::Here));
            let rooms: Vec<_> = target.rooms.iter().chain(target.floor.iter().flatten()).chain(here).collect();
            let is_sort = |entity: &&Entity| {
                target.named.is_empty()
                    && target.parts.is_empty()
                    && target.strangers.is_empty()
                    && entity.kind.can_be_a_load()
                    && target
                        .things
                        .iter()
                        .any(|(thing, _)| Selector::picks(&self.voice.pack.domains.things[*thing].is, entity))
                    && (rooms.is_empty() || entity.listing.room.as_ref().is_some_and(|room| rooms.contains(&room)))
            };
            let of_sort: Vec<_> = self.voice.home.entities().filter(is_sort).map(|entity| entity.id.clone()).collect();
            match self.finder.excepted(target, bound, &around) {
                Some(_) if !target.has_device() => spare.places.extend(rooms.iter().map(|room| room.to_string())),
                None if of_sort.is_empty() => return Err(target),
                found => spare.entities.extend(found.into_iter().flatten().chain(of_sort)),
            }
        }
        spare.entities.sort();
        spare.entities.dedup();
        Ok(spare)
    }

    /// Whether the clause only names what an earlier "all" is to leave out.
    pub(super) fn is_an_exception(&self, at: usize) -> bool {
        let act = &self.acts[at];
        act.joint == Joint::But
            && self.acts[..at].iter().any(is_broad)
            && act.targets.iter().all(|target| target.has_place() || !target.named.is_empty())
    }
}
