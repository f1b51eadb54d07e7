//! Questions about the past.

use super::AgendaBuilder;
use super::deferred::state_named;
use crate::base::home::{Entity, EntityId, Setting};
use crate::base::language::{Act, Bound, Point};
use crate::decisions::dialogue::Part;
use crate::decisions::dialogue::voice::capitalised;
use crate::decisions::past::{About, MOST_RECALLED, Recall};

impl AgendaBuilder<'_> {
    pub(super) fn recall(&mut self, bound: &Bound, entities: &[EntityId]) {
        let about = match bound.word("recall") {
            Some("who") => About::Who,
            Some("since") => About::HowLong,
            _ => About::When,
        };
        let wanted = |entity: &Entity| match state_named(bound, entity) {
            // "Wie lange läuft die Pumpe schon?" is about the state that it is in.
            none if none == Setting::default() && about == About::HowLong => {
                let Setting { on, open, locked, .. } = entity.state.setting;
                Setting { on, open, locked, ..none }
            }
            setting => setting,
        };
        let all = entities.iter().filter_map(|id| self.voice.home.get(id)).map(|entity| (entity, wanted(entity)));
        let (asked, others): (Vec<_>, Vec<_>) =
            all.partition(|(entity, wanted)| about != About::HowLong || entity.state.setting.reaches(wanted));
        if let (true, Some((entity, _))) = (asked.is_empty(), others.first()) {
            let (what, key) = (self.voice.name(&entity.id, &[]), self.voice.state_key(entity, &entity.state.setting));
            let state = self.voice.word_of(key.unwrap_or("unknown"), &what);
            return self.tell(capitalised(self.voice.say("is", &[("what", what.into()), ("value", state.into())])));
        }
        let asked = asked.into_iter().take(MOST_RECALLED).map(|(entity, wanted)| (entity.id.clone(), wanted));
        self.agenda.parts.push(Part::Recall(Recall::Change(asked.collect(), about)));
    }

    pub(super) fn used(&mut self, act: &Act) {
        let (now, moment) = (self.context.at.now, act.when.start.as_ref().and_then(Point::time));
        match moment.and_then(|moment| self.clock().stretch(moment)).filter(|(from, _)| *from < now) {
            Some((from, to)) => self.agenda.parts.push(Part::Recall(Recall::Energy(from, to.min(now)))),
            None => self.refuse_for("past-which-days", act),
        }
    }
}
