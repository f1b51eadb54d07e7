//! The safety net: a Home Assistant automation that puts the held loads back if Steward is no longer running.

use std::time::Duration;

use super::battery::BatteryMode;
use super::hold::{Aim, Hold};
use super::ledger::Ledger;
use super::levels::within_reach;
use super::situation::Situation;
use super::track::Track;
use crate::base::home::{Abilities, EntityId, Kind, Setting};
use crate::base::units::{Time, minutes, seconds};

/// While Steward runs, it postpones the net by at most this long, or by `OVERDUE_LEASE` while a load is due back.
const LEASE: Duration = minutes(30);
const OVERDUE_LEASE: Duration = minutes(5);
/// A failed write is tried again after this long, and then at doubling intervals.
const FIRST_RETRY: Duration = minutes(1);

/// One device to put back, if it is still as Steward left it.
#[derive(Clone, Debug, PartialEq)]
pub struct Rescue {
    pub entity: EntityId,
    /// The state that Steward left it in. For a number, `f64::MIN` or `f64::MAX` gives only the direction of the move.
    pub left: Setting,
    pub back: Setting,
    pub abilities: Abilities,
}

/// When the automation runs, and what it puts back. With no rescues, the automation is removed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Net {
    pub at: Time,
    pub rescues: Vec<Rescue>,
}

/// What the day plan is about to do.
#[derive(Clone, Debug, Default)]
pub struct Coming {
    /// Its next change.
    pub change_at: Option<Time>,
    /// Where the runs' loads go then, if that is soon.
    pub settings: Vec<(EntityId, Setting)>,
}

pub fn needs_net(id: &EntityId, at: &Situation) -> bool {
    at.rules.holding.safety_net && !matches!(Kind::of(id.domain()), Kind::Light | Kind::Fan)
}

/// Whether the net puts the device back if a duration ends while Steward is away. Any such load may be one that heats.
pub fn nets_return(id: &EntityId, at: &Situation) -> bool {
    needs_net(id, at) && Kind::of(id.domain()).can_be_a_load()
}

/// Takes the battery from either forced mode to normal. A script shows no mode, and is run once.
fn battery_rescues(ledger: &Ledger, at: &Situation) -> Vec<Rescue> {
    let (rules, is_forced) = (&at.rules.battery, ledger.battery.as_ref().is_some_and(|forced| !forced.is_back()));
    let back = rules.command(BatteryMode::Normal, at.home).filter(|_| is_forced && at.rules.holding.safety_net);
    let rescue = |mode| {
        let ((entity, back), (_, left)) = back.clone().zip(rules.command(mode, at.home))?;
        Some(Rescue { entity, left, back, abilities: Abilities::default() })
    };
    let mut rescues: Vec<_> = [BatteryMode::Hold, BatteryMode::Charge].into_iter().filter_map(rescue).collect();
    rescues.dedup();
    rescues
}

fn rescues(id: &EntityId, hold: &Hold, coming: &Coming, at: &Situation) -> Vec<Rescue> {
    let abilities = at.home.get(id).map(|load| load.state.abilities.clone()).unwrap_or_default();
    // Where each of the load's entities was last taken away from its state before.
    let changed = |track: &Track| {
        let last = track.last.iter().flat_map(|last| [&last.to, &last.from]);
        last.chain([&track.position]).find(|sent| !hold.before.fulfils(sent)).cloned()
    };
    let sent = || hold.delivery.tracks().filter_map(changed).reduce(|own, switch| switch.or(&own));
    // A thermostat may have rounded its set point.
    let seen = hold.delivery.seen().set_points();
    let aimed = |aim: &Aim| match hold.draw.set_points.is_some()
        && hold.has_arrived()
        && !seen.fulfils(&hold.before)
        && !seen.reaches(&aim.setting)
    {
        true => seen.clone(),
        false => aim.setting.clone(),
    };
    let left = match hold.aim() {
        Some(aim) if !hold.is_returning() => Some(aimed(aim)),
        Some(_) if hold.has_arrived() => coming
            .settings
            .iter()
            .find(|(other, next)| other == id && *next != hold.before)
            .map(|(_, next)| next.clone()),
        _ => sent(),
    };
    let Some(left) = left else { return Vec::new() };
    let back = at.home.reachable(id).map_or_else(|| hold.before.clone(), |load| within_reach(&hold.before, load));
    let Some(value) = back.value else {
        return vec![Rescue { entity: id.clone(), left, back, abilities }];
    };
    let number = |value| Setting { value: Some(value), ..Setting::default() };
    let end = if left.value <= hold.before.value { f64::MIN } else { f64::MAX };
    let switch = at.rules.of(id).pause_switch.clone().zip(hold.before.on).filter(|(_, on)| left.on == Some(!on));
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

/// Decides when the automation has to be written, and remembers what it covers.
#[derive(Debug, Default)]
pub struct SafetyNet {
    /// The net that Home Assistant has, if that is known. Its time doesn't include `safety_net_delay`.
    set: Option<Net>,
    setting: Option<Net>,
    failures: u32,
    retry_at: Option<Time>,
}

impl SafetyNet {
    /// Whether the net lets the load be moved. A failed write blocks nothing, since Steward itself still restores.
    pub fn covers(&self, id: &EntityId, at: &Situation) -> bool {
        !needs_net(id, at) || self.has(id)
    }

    pub fn covers_battery(&self, at: &Situation) -> bool {
        let normal = at.rules.battery.command(BatteryMode::Normal, at.home);
        !at.rules.holding.safety_net || normal.is_some_and(|(id, _)| self.has(&id))
    }

    fn has(&self, id: &EntityId) -> bool {
        self.failures > 0 || self.set.iter().flat_map(|net| &net.rescues).any(|rescue| rescue.entity == *id)
    }

    /// Whether a write is under way that commands may be waiting for.
    pub fn is_busy(&self) -> bool {
        self.setting.is_some() && self.failures == 0
    }

    /// The net, if it should be written now. `done` must follow.
    pub fn due(&mut self, ledger: &Ledger, coming: &Coming, at: &Situation) -> Option<Net> {
        if self.setting.is_some() || self.retry_at.is_some_and(|time| at.now < time) {
            return None;
        }
        let held = || ledger.held().filter(|(id, _)| needs_net(id, at));
        let returns = || ledger.later.returns().filter(|own| nets_return(own.1, at));
        let of_return = |(_, id, left, back): (_, &EntityId, &Setting, &Setting)| Rescue {
            entity: id.clone(),
            left: left.clone(),
            back: back.clone(),
            abilities: at.home.get(id).map(|load| load.state.abilities.clone()).unwrap_or_default(),
        };
        let rescues = held().flat_map(|(id, hold)| rescues(id, hold, coming, at)).chain(battery_rescues(ledger, at));
        let rescues: Vec<_> = rescues.chain(returns().map(of_return)).collect();
        let runs_out =
            held().filter_map(|(id, _)| ledger.runs_out(id, at)).chain(returns().map(|own| own.0.due.time()));
        let lease = at.now + if held().any(|(_, hold)| hold.is_released()) { OVERDUE_LEASE } else { LEASE };
        let time = ledger
            .claims
            .ends()
            .chain(runs_out)
            .chain(coming.change_at)
            .filter(|&time| time > at.now)
            .fold(lease, Time::min);
        let is_current = self
            .set
            .as_ref()
            .is_some_and(|set| set.rescues == rescues && (rescues.is_empty() || (at.now < set.at && set.at <= time)));
        let net = self.setting.insert(Some(Net { at: time, rescues }).filter(|_| !is_current)?).clone();
        Some(Net { at: net.at + seconds(at.rules.holding.safety_net_delay.into()), ..net })
    }

    pub fn done(&mut self, worked: bool, now: Time) {
        self.set = self.setting.take().filter(|_| worked);
        self.retry_at = (!worked).then(|| now + (FIRST_RETRY * (1 << self.failures.min(8))).min(LEASE));
        self.failures = if worked { 0 } else { self.failures + 1 };
    }

    /// Has the net written again, because Home Assistant has been away or the clock has jumped.
    pub fn doubt(&mut self) {
        (self.set, self.failures, self.retry_at) = (None, 0, None);
    }

    pub fn deadline(&self) -> Option<Time> {
        let renewal = self.set.as_ref().filter(|net| !net.rescues.is_empty()).map(|net| net.at);
        self.retry_at.or(renewal)
    }
}
