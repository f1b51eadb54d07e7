//! Plans for an intent by fixed rules: tries the ways to meet it in order, and takes the first that still helps. This
//! is the AmI HMAS paper's solver.

use super::condition::{Condition, Fact, Operator};
use super::payload::Payload;
use super::room::{Affordance, Room, level};
use crate::base::home::{CLUES, Entity, EntityId, RoomId, Setting, hints};
use crate::base::units::Celsius;
use crate::base::wish::{Intent, Property};

/// In degrees Celsius: no wish moves a set point out of this range, unless a preference does.
const SET_POINTS: (f64, f64) = (17.0, 27.0);
const LAMP_STEP: f64 = 30.0;
const DIMMEST: f64 = 10.0;

/// Where a step came from.
#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    Solver,
    /// With the signifier's id.
    Memory(u64),
    /// With the id of the member that shared it.
    Community(String),
    Model,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub intent: Intent,
    pub entity: EntityId,
    pub before: Setting,
    pub setting: Setting,
    /// Conditions that held when it was planned.
    pub evidence: Vec<Condition>,
    /// Why the step was chosen. The pack's message `reason-<this>` words it.
    pub reason: &'static str,
    pub origin: Origin,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    pub room: RoomId,
    pub steps: Vec<Step>,
    /// The resident has changed it, so it is their own choice.
    pub amended: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    Plan(Plan),
    AlreadySo,
    Impossible,
}

type Way<'a> = (&'static str, Vec<(&'a Entity, Payload)>);

fn power(on: bool) -> Payload {
    Payload { on: Some(on), ..Payload::default() }
}

/// The payload that moves a device to a level. One without levels is switched, opened or closed instead.
fn towards(entity: &Entity, wanted: f64) -> Payload {
    let rises = wanted > level(&entity.state.setting);
    match Affordance::of(entity) {
        _ if entity.state.abilities.levels => {
            Payload { level: Some(wanted.clamp(0.0, 100.0).round()), ..Payload::default() }
        }
        Some(Affordance::Blind) => Payload { open: Some(rises), ..Payload::default() },
        _ => power(rises),
    }
}

fn in_mode(mode: &str) -> Payload {
    Payload { mode: Some(mode.into()), ..Payload::default() }
}

impl<'a> Room<'a> {
    /// Moves each device of a sort that has a level to move to.
    fn moves(&self, sort: Affordance, to: impl Fn(f64, &Entity) -> Option<f64>) -> Vec<(&'a Entity, Payload)> {
        self.all(sort)
            .filter_map(|entity| Some((entity, towards(entity, to(level(&entity.state.setting), entity)?))))
            .collect()
    }

    fn switch(&self, sort: Affordance, on: bool) -> Vec<(&'a Entity, Payload)> {
        self.all(sort).map(|entity| (entity, power(on))).collect()
    }

    fn set_mode(&self, mode: &str, on: bool) -> Vec<(&'a Entity, Payload)> {
        let is_free = |entity: &&Entity| !on || !entity.is_on();
        self.all(Affordance::Thermostat)
            .filter(is_free)
            .map(|entity| (entity, if on { in_mode(mode) } else { power(false) }))
            .collect()
    }

    /// Moves a thermostat warmer or cooler. One that works against the wish is eased off first. One that is off starts
    /// at a comfortable set point.
    fn thermostat(&self, entity: &'a Entity, up: bool) -> Option<(&'a Entity, Payload)> {
        let (state, sign, scale) = (&entity.state.setting, if up { 1.0 } else { -1.0 }, self.at.home.layout.scale);
        let (wanted, against) = if up { ("heat", "cool") } else { ("cool", "heat") };
        let (coolest, warmest) = (self.preferences.coolest(), self.preferences.warmest());
        let (least, most) = (SET_POINTS.0.min(coolest), SET_POINTS.1.max(warmest));
        let further = |a: f64, b: f64| if up { a.max(b) } else { a.min(b) };
        let set_point = state.temperature.map_or((coolest + warmest) / 2.0, |degrees| degrees.0);
        // A thermostat in another room starts only once the set point is past its own reading.
        let its_own =
            entity.temperature().filter(|_| entity.listing.room.as_ref() != Some(&self.id)).map(|degrees| degrees.0);
        let past_room = self
            .reading(&Fact::Temperature)
            .into_iter()
            .chain(its_own)
            .reduce(further)
            .map_or(set_point, |degrees| degrees + sign);
        let (mode, degrees) = match state.mode.as_deref().filter(|_| entity.is_on()) {
            Some(mode) if mode == against && !(least..=most).contains(&(set_point + 2.0 * sign)) => {
                return Some((entity, power(false)));
            }
            Some(mode) if mode == against => (None, set_point + 2.0 * sign),
            Some("heat" | "cool" | "auto" | "heat_cool") => {
                (None, further(further(set_point + sign, past_room), if up { coolest } else { warmest }))
            }
            _ => {
                let mode = [wanted, "heat_cool", "auto"]
                    .into_iter()
                    .find(|mode| entity.state.abilities.modes.iter().any(|own| own == mode))?;
                (Some(mode.to_owned()), further(set_point.clamp(coolest, warmest), past_room))
            }
        };
        let temperature = entity.state.abilities.range.map(|range| {
            let grain = if range.step > 0.0 {
                range.step / scale.span(1.0)
            } else {
                (0.5 / scale.span(1.0) * 2.0).round() / 2.0
            };
            let shown = (scale.show(Celsius(degrees.clamp(least, most))) / grain).round() * grain;
            scale.read(shown).0.max(range.min).min(range.max)
        });
        Some((entity, Payload { mode, temperature, ..Payload::default() }))
    }

    /// The ways to raise or lower a property, in the order in which they are tried.
    fn ways(&self, property: Property, up: bool) -> Vec<Way<'a>> {
        use Affordance::{Blind, Dehumidifier, Fan, Humidifier, Light, Thermostat};
        let favourite = self.preferences.brightness;
        let raise = || self.moves(Blind, |now, _| Some((now + 25.0).max(75.0)));
        let shade = || self.moves(Blind, |now, _| Some(if now > 50.0 { now - 50.0 } else { 0.0 }));
        let fan = |up| {
            self.moves(Fan, |now, _| {
                Some(if up {
                    now + 50.0
                } else if now > 50.0 {
                    now - 50.0
                } else {
                    0.0
                })
            })
        };
        let dim = || {
            let lower = |now: f64| favourite.filter(|&liked| liked < now).unwrap_or((now / 2.0).max(DIMMEST));
            self.moves(Light, |now, lamp| (now > DIMMEST && lamp.state.abilities.levels).then(|| lower(now)))
        };
        let one_less = || {
            self.moves(Light, |now, lamp| (now > 0.0 && !lamp.state.abilities.levels).then_some(0.0))
                .into_iter()
                .take(1)
                .collect()
        };
        match (property, up) {
            (Property::Brightness, true) => {
                let reason = if self.would_overheat() && self.all(Blind).next().is_some() {
                    "keep-the-sun-out"
                } else {
                    "lamps"
                };
                let higher = |now: f64| favourite.filter(|&liked| liked > now).unwrap_or(now + LAMP_STEP);
                vec![
                    ("daylight", if self.would_overheat() { Vec::new() } else { raise() }),
                    (reason, self.moves(Light, |now, _| (now > 0.0 && now < 100.0).then(|| higher(now)))),
                    (reason, self.moves(Light, |now, _| (now == 0.0).then(|| favourite.unwrap_or(80.0)))),
                    ("daylight", raise()),
                ]
            }
            (Property::Brightness, false) => {
                vec![("less-light", dim()), ("less-light", one_less()), ("shade", shade())]
            }
            (Property::Glare, false) => vec![("shade", shade()), ("less-light", dim()), ("less-light", one_less())],
            (Property::Glare, true) => Vec::new(),
            (Property::Temperature, _) => {
                let mut thermostats: Vec<_> =
                    self.all(Thermostat).filter_map(|entity| self.thermostat(entity, up)).collect();
                let cools = |(fan, _): &(&Entity, Payload)| {
                    !hints(&[&fan.state.name, &fan.listing.aliases.join(" ")], &CLUES.purifier)
                };
                thermostats.extend(self.switch(Fan, false).into_iter().filter(|fan| up && cools(fan)));
                vec![
                    ("thermostat", thermostats),
                    ("fan", fan(!up).into_iter().filter(cools).collect()),
                    if up { ("sunshine", raise()) } else { ("shade", shade()) },
                ]
            }
            (Property::Humidity, _) => vec![
                ("moisture", [self.switch(Humidifier, up), self.switch(Dehumidifier, !up)].concat()),
                ("moisture", self.set_mode("dry", !up)),
                ("fan", if up { Vec::new() } else { fan(true) }),
            ],
            (Property::Air, _) => vec![("fan", fan(up)), ("fan", self.set_mode("fan_only", up))],
        }
    }

    /// The conditions on the room that a step for this intent depends on.
    fn evidence(&self, intent: &Intent, sort: Affordance) -> Vec<Condition> {
        let on = |fact: Fact, operator, threshold| Condition { fact, operator, threshold };
        let whether = |fact: Fact| {
            let operator = if self.reading(&fact) > Some(0.0) { Operator::GreaterThan } else { Operator::Equals };
            on(fact, operator, 0.0)
        };
        match intent.shift() {
            Some((Property::Brightness | Property::Glare, up)) => {
                let is_cool = on(Fact::Temperature, Operator::LessThan, self.preferences.warmest());
                let is_cool = Some(is_cool)
                    .filter(|is_cool| up && sort == Affordance::Blind && is_cool.holds(self.reading(&is_cool.fact)));
                [whether(Fact::Daylight), whether(Fact::Lamps)].into_iter().chain(is_cool).collect()
            }
            Some((Property::Temperature, _)) => vec![whether(Fact::Thermostats)],
            Some(_) => vec![whether(Fact::Fans)],
            None => vec![on(Fact::Lamps, Operator::GreaterEqual, 0.0)],
        }
    }

    /// A step, if the device takes the payload and that helps.
    pub fn step(
        &self,
        intent: &Intent,
        id: &EntityId,
        payload: &Payload,
        reason: &'static str,
        origin: Origin,
    ) -> Option<Step> {
        let (sort, entity) = self.device(id)?;
        let setting = payload.setting(entity).ok().filter(|setting| self.helps(id, setting, intent))?;
        let (before, evidence) = (entity.state.setting.clone(), self.evidence(intent, sort));
        Some(Step { intent: intent.clone(), entity: id.clone(), before, setting, evidence, reason, origin })
    }

    /// Like `step`, for a payload from memory, a community or a language model. It also rejects sun in a hot room, and
    /// extreme set points that the residents have not confirmed before.
    pub fn cautious_step(
        &self,
        intent: &Intent,
        id: &EntityId,
        payload: &Payload,
        reason: &'static str,
        origin: Origin,
    ) -> Option<Step> {
        let is_own = matches!(origin, Origin::Memory(_));
        let is_extreme =
            !is_own && payload.temperature.is_some_and(|degrees| !(SET_POINTS.0..=SET_POINTS.1).contains(&degrees));
        let lets_sun_in = *intent == Intent::Increase(Property::Brightness)
            && self.device(id)?.0 == Affordance::Blind
            && self.would_overheat();
        self.step(intent, id, payload, reason, origin).filter(|_| !is_extreme && !lets_sun_in)
    }

    pub fn solve(&self, intent: &Intent) -> Vec<Step> {
        let steps = |(reason, moves): Way| -> Vec<_> {
            moves
                .iter()
                .filter_map(|(entity, payload)| self.step(intent, &entity.id, payload, reason, Origin::Solver))
                .collect()
        };
        let ways = intent.shift().map(|(property, up)| self.ways(property, up)).unwrap_or_default();
        ways.into_iter().map(steps).find(|steps| !steps.is_empty()).unwrap_or_default()
    }
}

impl Plan {
    /// Whether the room is still as it was when this was planned.
    pub fn still_fits(&self, room: &Room) -> bool {
        self.steps.iter().all(|step| {
            room.device(&step.entity).is_some_and(|(_, entity)| entity.state.setting.fulfils(&step.before))
                && step.evidence.iter().all(|condition| condition.holds(room.reading(&condition.fact)))
        })
    }
}
