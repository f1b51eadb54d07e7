//! What a resident wants from a dialogue. Success is judged by the home's state and the values in the replies.

use fastrand::Rng;

use super::hearing::has_number;
use super::interaction::{Goal, Pattern, Slot};
use crate::adapters::simulated_house::{House, Outside, Sandbox};
use crate::base::command::Command;
use crate::base::home::{EntityId, Kind, RoomId, Setting};
use crate::base::language::Pack;
use crate::base::units::{Celsius, Watts};
use crate::decisions::dialogue::TurnContext;
use crate::decisions::energy::{Direction, Request, Shift};
use crate::decisions::wishes::{Affordance, Payload};

/// Devices that one request can mean: a room's, or one by its name.
#[derive(Clone, Debug)]
pub struct Target {
    pub room: Option<(RoomId, String)>,
    pub devices: Vec<EntityId>,
    pub names: Vec<String>,
}

/// What the pattern can be about in this home.
pub fn targets(pattern: &Pattern, context: &TurnContext) -> Vec<Target> {
    if pattern.of.is_empty() {
        let has_loads = context.controller.overview(&context.at).can_reduce >= Watts::whole(100);
        return Vec::from_iter(has_loads.then(|| Target { room: None, devices: Vec::new(), names: Vec::new() }));
    }
    let (domain, class) =
        pattern.of.split_once('.').map_or((&*pattern.of, None), |(domain, class)| (domain, Some(class)));
    let vital =
        context.language.pack.domains.thing(domain).filter(|&thing| context.language.pack.domains.things[thing].vital);
    let mut targets: Vec<Target> = Vec::new();
    for known in &context.names.entities {
        let Some(entity) = context.home.reachable(&known.id).filter(|entity| !entity.is_group()) else { continue };
        let is_sort = vital
            .map_or(entity.id.domain() == domain && class.is_none_or(|class| entity.has_class(class)), |thing| {
                known.things.contains(&thing)
            });
        let takes = |payload: &Payload| *payload == Payload::default() || payload.setting(entity).is_ok();
        let is_fit = takes(&pattern.from)
            && (pattern.value != Some(Slot::Percent) || entity.state.abilities.levels)
            && (entity.kind != Kind::Cover || Affordance::of(entity).is_some());
        let room = entity
            .listing
            .room
            .clone()
            .zip(context.home.room_of(entity).map(|room| room.name.clone()))
            .filter(|_| !pattern.by_name);
        if !is_sort || !is_fit || (room.is_none() && !pattern.by_name) {
            continue;
        }
        let index = targets.iter().position(|target| room.is_some() && target.room == room).unwrap_or_else(|| {
            targets.push(Target { room, devices: Vec::new(), names: Vec::new() });
            targets.len() - 1
        });
        targets[index].devices.push(entity.id.clone());
        targets[index].names.push(entity.state.name.clone());
    }
    targets
}

pub fn state(house: &House, id: &EntityId) -> Setting {
    house.description.entities[id].setting(Kind::of(id.domain()))
}

/// Sets a device by hand, without going through Steward.
pub fn put<O: Outside>(home: &mut Sandbox<O>, id: &EntityId, setting: Setting) {
    let changes = home.house.obey(&Command::Set { entity: id.clone(), setting }, home.now);
    home.feed(changes.unwrap_or_default());
}

/// A figure that rises with light, warmth or openness.
fn height(setting: &Setting) -> f64 {
    let payload = Payload::of(setting);
    match (setting.mode.as_deref(), setting.temperature) {
        (Some("heat"), Some(degrees)) => 1000.0 + degrees.0,
        (Some("cool"), Some(degrees)) => degrees.0 - 1000.0,
        (_, Some(_)) => 0.0,
        _ if setting.is_off() || setting.open == Some(false) => 0.0,
        _ => payload.level.unwrap_or(100.0),
    }
}

#[derive(Clone, Debug)]
pub struct Need<'a> {
    pub name: &'a str,
    pub pattern: &'a Pattern,
    pub target: &'a Target,
    /// The value that the resident wants, if any. A mode is an index into `MODES`.
    pub value: Option<(Slot, f64)>,
    /// The devices before the dialogue.
    pub before: Vec<Setting>,
    meter_before: Watts,
    /// The number that the answer must hold, or 1 for yes and 0 for no.
    answer: f64,
    pub is_answered: bool,
    /// The resident has changed their mind, and wants everything as it was.
    pub is_withdrawn: bool,
}

pub const MODES: [&str; 3] = ["heat", "cool", "dry"];

pub fn draw_value<O>(slot: Slot, home: &Sandbox<O>, rng: &mut Rng) -> (Slot, f64) {
    let value = match slot {
        Slot::Percent => f64::from(rng.u32(2..=18) * 5),
        Slot::Degrees => home.house.description.scale().show(Celsius(rng.u32(18..=25).into())).round(),
        Slot::Watts => f64::from(rng.u32(2..=4) * 25),
        _ => rng.usize(..MODES.len()) as f64,
    };
    (slot, value)
}

impl<'a> Need<'a> {
    /// Brings the home into the state that gives rise to the need.
    pub fn arise<O: Outside>(
        name: &'a str,
        pattern: &'a Pattern,
        target: &'a Target,
        home: &mut Sandbox<O>,
        rng: &mut Rng,
    ) -> Self {
        let is_yes = pattern.goal == Goal::Check && rng.bool();
        for id in &target.devices {
            if let Some(Ok(setting)) =
                home.agent.home().get(id).map(|entity| if is_yes { &pattern.to } else { &pattern.from }.setting(entity))
            {
                put(home, id, setting);
            }
        }
        let (meter_before, shift) =
            (home.house.watts(), |watts| Request::Shift(Shift::new(Direction::Reduce, watts).expect("it is in range")));
        let answer = match pattern.goal {
            Goal::Read => home.house.description.entities[&target.devices[0]].number().unwrap_or_default(),
            Goal::Restore => home.demand(shift(100.0)).0.planned().get(),
            Goal::Capacity => home.agent.overview(home.now).map_or(0.0, |overview| overview.can_reduce.get().round()),
            _ => is_yes.into(),
        };
        let mut value = pattern.value.map(|slot| draw_value(slot, home, rng));
        let has_mode = |mode: f64| {
            home.agent
                .home()
                .get(&target.devices[0])
                .is_some_and(|own| own.state.abilities.modes.iter().any(|own| own == MODES[mode as usize]))
        };
        if value.is_some_and(|(slot, mode)| slot == Slot::Mode && !has_mode(mode)) {
            value = [0.0, 1.0, 2.0].into_iter().find(|&mode| has_mode(mode)).map(|mode| (Slot::Mode, mode));
        }
        let before = target.devices.iter().map(|id| state(&home.house, id)).collect();
        Self { name, pattern, target, value, before, meter_before, answer, is_answered: false, is_withdrawn: false }
    }

    pub fn is_question(&self) -> bool {
        matches!(self.pattern.goal, Goal::Read | Goal::Check | Goal::Capacity)
    }

    pub fn is_about_power(&self) -> bool {
        self.pattern.of.is_empty()
    }

    pub fn hear(&mut self, reply: &str, pack: &Pack) {
        self.is_answered |= match self.pattern.goal {
            Goal::Check => {
                reply.split(' ').any(|word| word == pack.say(if self.answer > 0.0 { "yes" } else { "no" }, &[]))
            }
            _ => has_number(reply, self.answer, pack),
        };
    }

    fn is_there(&self, before: &Setting, now: &Setting, house: &House) -> bool {
        let (payload, to) = (Payload::of(now), &self.pattern.to);
        match (self.pattern.goal, self.value) {
            (_, Some((Slot::Percent, percent))) => height(now) == percent,
            (_, Some((Slot::Degrees, degrees))) => {
                !now.is_off()
                    && now.temperature.is_some_and(|own| (house.description.scale().show(own) - degrees).abs() < 0.1)
            }
            (_, Some((Slot::Mode, mode))) => now.mode.as_deref() == Some(MODES[mode as usize]),
            (Goal::Raise, _) => height(now) > height(before),
            (Goal::Lower, _) => height(now) < height(before),
            (Goal::Set, _) => {
                (to.on.is_none() || to.on == payload.on) && (to.locked.is_none() || to.locked == payload.locked)
            }
            _ => false,
        }
    }

    /// Counts the target devices that have changed: those now as wanted, and those not.
    pub fn tally(&self, house: &House) -> (usize, usize) {
        let states = self.target.devices.iter().zip(&self.before).map(|(id, before)| (before, state(house, id)));
        let changed: Vec<_> = states
            .filter(|(before, now)| *before != now)
            .map(|(before, now)| self.is_there(before, &now, house))
            .collect();
        let right = changed.iter().filter(|&&is_there| is_there).count();
        (right, changed.len() - right)
    }

    pub fn is_met(&self, house: &House) -> bool {
        let shed = (self.meter_before - house.watts()).get();
        match self.pattern.goal {
            _ if self.is_question() => self.is_answered,
            Goal::Reduce if !self.is_withdrawn => self.value.is_some_and(|(_, watts)| shed >= watts),
            Goal::Reduce | Goal::Restore => shed == 0.0,
            _ if self.is_withdrawn => self.tally(house) == (0, 0),
            _ => {
                matches!(self.tally(house), (right, 0) if right == self.target.devices.len() || (self.pattern.is_wish && right > 0))
            }
        }
    }
}
