//! The energy requests that Steward accepts. The types validate as they are built.

use std::time::Duration;

use jiff::civil;

use serde::{Deserialize, Serialize};

use super::planner::Goal;
use crate::base::home::{EntityId, Selection};
use crate::base::units::{Time, Watts, minutes, seconds};

pub const DEFAULT_DURATION: Duration = minutes(60);
pub const LONGEST_EVENT: Duration = minutes(24 * 60);
/// The tag of what residents ask for by voice.
pub const VOICE_TAG: &str = "voice";
/// An increase counts as met at this share of what was asked.
const INCREASE_MET: f64 = 0.97;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    Reduce,
    Increase,
}

impl Direction {
    /// A change in draw, counted in this direction.
    pub fn count(self, from: Watts, to: Watts) -> Watts {
        match self {
            Self::Reduce => from - to,
            Self::Increase => to - from,
        }
    }
}

/// A field that is out of its range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutOfRange {
    Watts,
    Duration,
    Tolerance,
    Start,
    Window,
    /// `follow_peak` without a window.
    Peak,
    PastDeadline,
    FarDeadline,
    /// `after` is not before `by`.
    After,
    RunDuration,
    Kwh,
    Level,
    Leave,
}

/// A request for an event: draw so many watts less, or more, for a while.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shift {
    pub direction: Direction,
    pub watts: Watts,
    /// How far the home's total draw may miss its target, in percent of that target.
    pub tolerance: Option<f64>,
    pub duration: Duration,
    pub spare: Selection,
    /// `None` is now.
    pub start: Option<Time>,
    /// Identifies who asks. A request replaces the one with the same tag, and leaves the others standing.
    pub tag: Option<String>,
    /// Its watts add to those of the event in force, if that goes the same way.
    #[serde(skip)]
    pub on_top: bool,
}

impl Shift {
    pub fn new(direction: Direction, watts: f64) -> Result<Self, OutOfRange> {
        if !(watts > 0.0 && watts <= Watts::MOST.get()) {
            return Err(OutOfRange::Watts);
        }
        let watts = Watts::new(watts).max(Watts::from_tenths(1));
        Ok(Self {
            direction,
            watts,
            tolerance: None,
            duration: DEFAULT_DURATION,
            spare: Selection::default(),
            start: None,
            tag: None,
            on_top: false,
        })
    }

    pub fn lasting(self, duration: Option<Duration>) -> Result<Self, OutOfRange> {
        let duration = duration.unwrap_or(DEFAULT_DURATION);
        (!duration.is_zero() && duration <= LONGEST_EVENT)
            .then_some(Self { duration, ..self })
            .ok_or(OutOfRange::Duration)
    }

    pub fn within(self, tolerance: Option<f64>) -> Result<Self, OutOfRange> {
        let fits = tolerance.is_none_or(|percent| (0.0..=100.0).contains(&percent));
        fits.then_some(Self { tolerance, ..self }).ok_or(OutOfRange::Tolerance)
    }

    /// This running shift with the watts of `more` added. It lasts at least the time that it has `left`.
    pub fn and(&self, more: &Self, left: Duration) -> Self {
        let mut spare = self.spare.clone();
        spare.extend(&more.spare);
        let duration = if more.duration == DEFAULT_DURATION { left } else { more.duration.max(left) };
        let watts = (self.watts + more.watts).min(Watts::MOST);
        Self { watts, duration, spare, start: None, tag: more.tag.clone(), ..self.clone() }
    }

    /// The planner's goal. `total` is the home's draw before the event. Without it, the tolerance is ignored.
    pub fn goal(&self, total: Option<Watts>) -> Goal {
        let (aim, capped) = (self.watts, self.direction == Direction::Increase);
        let (Some(percent), Some(total)) = (self.tolerance, total) else {
            let least = Watts::from_tenths((aim.tenths() as f64 * INCREASE_MET).ceil() as i64);
            return if capped { Goal { least, aim, most: Some(aim), capped } } else { Goal::at_least(aim) };
        };
        // Eq. 3. The width is taken from the target's size, so that a home that exports has a band too.
        let target = if capped { total + aim } else { total - aim }.get();
        let edge = |side: f64| Watts::new((target + side * target.abs() * percent / 100.0 + 1e-9).floor());
        let (a, b) = (self.direction.count(total, edge(-1.0)), self.direction.count(total, edge(1.0)));
        Goal { least: a.min(b), aim, most: Some(a.max(b)), capped }
    }
}

/// For the claims that may also stand without an end.
fn is_too_short_or_long(duration: Duration) -> bool {
    duration.is_zero() || duration > 366 * LONGEST_EVENT
}

/// A request for a limit: keep the meter at or below `watts`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cap {
    pub watts: Watts,
    /// If set, the cap applies to the average over each billing period of this length, not to every moment.
    pub window: Option<Duration>,
    /// `None` stands until it is lifted.
    pub duration: Option<Duration>,
    pub spare: Selection,
    pub tag: Option<String>,
    /// The watts that were asked for, if `watts` rises above them with the month's peak.
    #[serde(default)]
    pub follows_peak_from: Option<Watts>,
}

impl Cap {
    pub fn following_peak(self) -> Result<Self, OutOfRange> {
        self.window.map(|_| Self { follows_peak_from: Some(self.watts), ..self }).ok_or(OutOfRange::Peak)
    }

    pub fn is_spoken(&self) -> bool {
        self.tag.as_deref() == Some(VOICE_TAG)
    }

    /// `window` is in minutes.
    pub fn new(watts: f64, window: Option<f64>, duration: Option<Duration>) -> Result<Self, OutOfRange> {
        let faults = [
            (!(0.0..=Watts::MOST.get()).contains(&watts), OutOfRange::Watts),
            (window.is_some_and(|window| ![0.0, 15.0, 60.0].contains(&window)), OutOfRange::Window),
            (duration.is_some_and(is_too_short_or_long), OutOfRange::Duration),
        ];
        let window = window.filter(|&window| window > 0.0).map(|window| minutes(window as u64));
        let cap = Self {
            watts: Watts::new(watts),
            window,
            duration,
            spare: Selection::default(),
            tag: None,
            follows_peak_from: None,
        };
        faults.into_iter().find(|(holds, _)| *holds).map_or(Ok(cap), |(_, fault)| Err(fault))
    }
}

/// What a run's load needs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Need {
    /// So long at full power.
    Duration(Duration),
    Kwh(f64),
    /// Its car's level, in percent.
    Level(f64),
}

impl Need {
    pub fn checked(self) -> Result<Self, OutOfRange> {
        match self {
            Self::Duration(span) if span < seconds(1) || span > 7 * LONGEST_EVENT => Err(OutOfRange::RunDuration),
            Self::Kwh(kwh) if !(kwh > 0.0 && kwh <= 1000.0) => Err(OutOfRange::Kwh),
            Self::Level(level) if !(1.0..=100.0).contains(&level) => Err(OutOfRange::Level),
            _ => Ok(self),
        }
    }
}

/// A time as it was given. Only the core knows the home's time zone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum When {
    At(Time),
    /// A date and a time on the home's clocks.
    Local(civil::DateTime),
    /// A time of day.
    Clock(civil::Time),
}

/// A request for a run: give a load what it needs before a deadline, as cheaply as possible.
#[derive(Clone, Debug, PartialEq)]
pub struct RunBy {
    pub load: EntityId,
    pub need: Need,
    pub by: When,
    pub after: Option<When>,
    pub unbroken: bool,
    pub daily: bool,
    pub tag: Option<String>,
}

/// A request to follow the surplus.
#[derive(Clone, Debug, PartialEq)]
pub struct Follow {
    /// What the home is still to export. If negative, it may import that much.
    pub leave: Watts,
    /// `None` stands until it is cancelled.
    pub duration: Option<Duration>,
    pub tag: Option<String>,
}

impl Follow {
    pub fn new(leave: f64, duration: Option<Duration>, tag: Option<String>) -> Result<Self, OutOfRange> {
        match () {
            () if leave.abs() > Watts::MOST.get() => Err(OutOfRange::Leave),
            () if duration.is_some_and(is_too_short_or_long) => Err(OutOfRange::Duration),
            () => Ok(Self { leave: Watts::new(leave), duration, tag }),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    #[default]
    Active,
    /// New claims are refused, and those that stand move nothing.
    Paused,
    /// Every request is answered with what it would have done.
    Trial,
}

/// A request that changes nothing.
#[derive(Clone, Debug, PartialEq)]
pub enum Query {
    Shift(Shift),
    Limit(Cap),
    Run(RunBy),
    Follow(Follow),
    DayPlan,
    Overview,
    /// How much could be shed, and added.
    Capacity,
    /// What the home draws.
    Meter,
    /// Whether Steward holds these entities, and for which claim.
    Why(Vec<EntityId>),
}

pub type ClaimId = u64;

/// A filter on claims. A claim must match every field that is set, so the default picks them all.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Which {
    pub id: Option<ClaimId>,
    pub tag: Option<String>,
    pub start: Option<Time>,
}

impl Which {
    pub fn spoken() -> Self {
        Self { tag: Some(VOICE_TAG.into()), ..Self::default() }
    }

    pub fn picks(&self, id: ClaimId, tag: &Option<String>, start: Option<Time>) -> bool {
        self.id.is_none_or(|wanted| wanted == id)
            && (self.tag.is_none() || self.tag == *tag)
            && (self.start.is_none() || self.start == start)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    Shift(Shift),
    /// The shift, unless its preview no longer has this digest.
    AsPreviewed(Shift, String),
    Run(RunBy),
    Follow(Follow),
    /// Ends these running events and runs, and following the surplus. Their loads come back without waiting for their shortest times.
    Restore(Which),
    /// A resident wants these loads back, so the watts are to be found elsewhere.
    GiveBack(Vec<EntityId>),
    /// Drops these scheduled events. With a tag or an id, all other claims end too, but a limit only with its id.
    Cancel(Which),
    Limit(Cap),
    Lift(Which),
    Mode(Mode),
    /// Pauses, or goes back to the mode before the pause.
    Pause(bool),
    /// Forgets the overrides of these loads, or of all.
    Forget(Option<Selection>),
    Query(Query),
}

impl Request {
    pub fn selection(&self) -> Option<&Selection> {
        match self {
            Self::Shift(shift) | Self::AsPreviewed(shift, _) | Self::Query(Query::Shift(shift)) => Some(&shift.spare),
            Self::Limit(cap) | Self::Query(Query::Limit(cap)) => Some(&cap.spare),
            Self::Forget(selection) => selection.as_ref(),
            _ => None,
        }
    }

    /// Whether it only ends something. Such a request works on a full disk, and has extra room in the request queue.
    pub fn only_ends(&self) -> bool {
        matches!(
            self,
            Self::Restore(_)
                | Self::GiveBack(_)
                | Self::Cancel(_)
                | Self::Lift(_)
                | Self::Pause(true)
                | Self::Mode(Mode::Paused | Mode::Trial)
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn band(direction: Direction, watts: f64, total: i64) -> (f64, f64) {
        let goal = Shift::new(direction, watts).unwrap().within(Some(3.0)).unwrap().goal(Some(Watts::whole(total)));
        (goal.least.get(), goal.most.unwrap().get())
    }

    #[test]
    fn the_band_is_equation_3() {
        assert_eq!(band(Direction::Reduce, 475.0, 1500), (1500.0 - 1055.0, 1500.0 - 994.0));
        assert_eq!(band(Direction::Increase, 500.0, 500), (470.0, 530.0));
    }

    #[test]
    fn a_home_that_exports_has_a_band() {
        assert_eq!(band(Direction::Increase, 1000.0, -2000), (970.0, 1030.0));
    }

    #[test]
    fn watts_must_be_a_real_positive_amount() {
        for watts in [0.0, -5.0, f64::NAN, f64::INFINITY, 1_000_001.0] {
            assert_eq!(Shift::new(Direction::Reduce, watts), Err(OutOfRange::Watts));
        }
    }
}
