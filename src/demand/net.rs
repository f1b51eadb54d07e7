//! The safety net: what Home Assistant does by itself if Steward stays away while it holds a load.

use std::time::Duration;

use super::Situation;
use super::ledger::{Hold, Ledger};
use crate::home::{Abilities, EntityId, Kind, Setting};
use crate::units::{Time, minutes, seconds};

/// A running Steward pushes the net's time on this often, and more often once a return is overdue.
const LEASE: Duration = minutes(30);
const OVERDUE_LEASE: Duration = minutes(5);
const RETRY: Duration = minutes(1);

/// One device to put back, if it is still as Steward left it.
#[derive(Clone, Debug, PartialEq)]
pub struct Rescue {
    pub entity: EntityId,
    /// For a number, only the end of its range that it was moved towards.
    pub left: Setting,
    pub back: Setting,
    pub abilities: Abilities,
}

/// With nothing to rescue, the net is taken away.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Net {
    pub at: Time,
    pub rescues: Vec<Rescue>,
}

pub fn needs_net(id: &EntityId, at: &Situation) -> bool {
    at.rules.holding.safety_net && !matches!(Kind::of(id.domain()), Kind::Light | Kind::Fan)
}

fn rescues(id: &EntityId, hold: &Hold, at: &Situation) -> Vec<Rescue> {
    let abilities = at.home.get(id).map(|load| load.state.abilities.clone()).unwrap_or_default();
    let left = hold.aim().map(|aim| &aim.setting).or_else(|| hold.ours.iter().find(|ours| **ours != hold.before));
    let Some(left) = left.cloned() else { return Vec::new() };
    let Some(value) = hold.before.value else {
        return vec![Rescue { entity: id.clone(), left, back: hold.before.clone(), abilities }];
    };
    let number = |value| Setting { value: Some(value), ..Setting::default() };
    let end = if left.value < Some(value) { f64::MIN } else { f64::MAX };
    let switch = at.rules.of(id).pause_switch.clone().zip(hold.before.on).filter(|(_, on)| left.on != Some(*on));
    let switch = switch.map(|(entity, on)| Rescue {
        entity,
        left: Setting::power(!on),
        back: Setting::power(on),
        abilities: Abilities::default(),
    });
    switch
        .into_iter()
        .chain([Rescue { entity: id.clone(), left: number(end), back: number(value), abilities }])
        .collect()
}

#[derive(Debug, Default)]
pub struct Netter {
    /// What Home Assistant has, if that is known. Its time is without the delay.
    set: Option<Net>,
    setting: Option<Net>,
    failed_at: Option<Time>,
    /// After a lost database, a net in Home Assistant is the only record of what was shed, and is left to do its work.
    may_be_inherited: bool,
}

impl Netter {
    pub fn after(ledger: &Ledger) -> Self {
        Self { may_be_inherited: *ledger == Ledger::default(), ..Self::default() }
    }

    /// A net that can't be set holds nothing up: Steward itself still restores.
    pub fn covers(&self, id: &EntityId, at: &Situation) -> bool {
        !needs_net(id, at)
            || self.failed_at.is_some()
            || self.set.iter().flat_map(|net| &net.rescues).any(|rescue| rescue.entity == *id)
    }

    pub fn is_busy(&self) -> bool {
        self.setting.is_some()
    }

    /// The net, if it should be written now. `done` must follow.
    pub fn due(&mut self, ledger: &Ledger, at: &Situation) -> Option<Net> {
        if self.setting.is_some() || self.failed_at.is_some_and(|failed| at.now < failed + RETRY) {
            return None;
        }
        let held = || ledger.holds.iter().filter(|(id, _)| needs_net(id, at));
        let rescues: Vec<_> = held().flat_map(|(id, hold)| rescues(id, hold, at)).collect();
        self.may_be_inherited &= rescues.is_empty();
        if self.may_be_inherited {
            return None;
        }
        let runs_out = held().filter_map(|(id, _)| ledger.runs_out(id, at));
        let lease = at.now + if held().any(|(_, hold)| hold.is_released()) { OVERDUE_LEASE } else { LEASE };
        let time = ledger.ends().chain(runs_out).filter(|&time| time > at.now).fold(lease, Time::min);
        let is_current = self
            .set
            .as_ref()
            .is_some_and(|set| set.rescues == rescues && (rescues.is_empty() || (at.now < set.at && set.at <= time)));
        let net = self.setting.insert(Some(Net { at: time, rescues }).filter(|_| !is_current)?).clone();
        Some(Net { at: net.at + seconds(at.rules.holding.safety_net_delay.into()), ..net })
    }

    pub fn done(&mut self, worked: bool, now: Time) {
        (self.set, self.failed_at) = (self.setting.take().filter(|_| worked), (!worked).then_some(now));
    }

    /// Home Assistant has been away, or the clock has jumped.
    pub fn doubt(&mut self) {
        (self.set, self.failed_at) = (None, None);
    }

    pub fn deadline(&self) -> Option<Time> {
        let renewal = self.set.as_ref().filter(|net| !net.rescues.is_empty()).map(|net| net.at);
        self.failed_at.map(|failed| failed + RETRY).or(renewal)
    }
}
