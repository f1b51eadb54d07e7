//! The answers to energy requests, and the notices that Steward sends unasked.

use std::time::Duration;

use super::battery::BatteryMode;
use super::day_report::{DayReport, RunReason, RunReport};
use super::draw::Source;
use super::request::{ClaimId, Direction, Mode, OutOfRange};
use crate::base::home::EntityId;
use crate::base::units::{Time, Watts};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Met,
    Partial,
    Rejected,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Refusal {
    OutOfRange(OutOfRange),
    /// A field that could not be read, with the reason.
    Malformed(String),
    /// The request names something that the home doesn't have.
    UnknownName(String),
    NotConnected,
    Busy,
    CannotStore,
    Paused,
    NoMeter,
    TooManyScheduled,
    TooManyClaims,
    TooManyRuns,
    /// The plan is no longer the one that was previewed.
    Outdated,
    Unfit(EntityId, Unfit),
    /// A limit of these watts was not set by voice, so it can't be raised or lifted by voice.
    Binding(Watts),
}

/// Why a load can't have a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unfit {
    Unknown,
    NoLoad,
    NotOptedIn,
    AlwaysOn,
    /// A level was asked for, and its settings lack `level` or `kwh`.
    NoLevel,
    /// An amount was asked for, and its watts are only a guess.
    NoWatts,
}

/// What happened, for the language packs to put into words.
#[derive(Clone, Debug, PartialEq)]
pub enum Summary {
    Shifted(Direction),
    Previewed(Direction),
    Scheduled(Direction),
    Restored,
    GaveBack,
    Cancelled(usize),
    Limited,
    LimitPreviewed,
    Run(Box<RunReport>),
    /// Steward follows the surplus. The report's `requested` is what it leaves.
    Following,
    SurplusPreviewed,
    DayPlan(Box<DayReport>),
    /// The cap that was lifted, and the tightest one that still stands.
    Lifted(Option<Watts>, Option<Watts>),
    Mode(Mode),
    Forgot(usize),
    Overview(Box<Overview>),
    /// How many watts could be shed, and how many added.
    Capacity(Watts, Watts),
    Meter(Option<Watts>),
    Why(Vec<(EntityId, Reason)>),
    Refused(Refusal),
}

/// Why the meter is not believed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum MeterFault {
    Away,
    /// No home draws that much.
    Absurd,
    /// Its reading has stayed the same while loads were moved.
    Frozen,
}

/// The current mode, claims, meter reading and capacity.
#[derive(Clone, Debug, PartialEq)]
pub struct Overview {
    pub mode: Mode,
    /// The running events, and then the scheduled ones.
    pub events: Vec<Report>,
    pub limits: Vec<Report>,
    /// The earliest deadline first.
    pub runs: Vec<Report>,
    pub surpluses: Vec<Report>,
    /// The mode that Steward has given the battery. `None` if it commands none.
    pub battery_mode: Option<BatteryMode>,
    /// The average import in the running billing window, and the highest of this month.
    pub window_average: Option<Watts>,
    pub month_peak: Option<Watts>,
    /// What the runs that have ended saved, against starting at once.
    pub saved_money: f64,
    pub currency: String,
    pub meter: Option<Watts>,
    pub meter_fault: Option<MeterFault>,
    /// How much more could be shed, beyond what is shed already.
    pub can_reduce: Watts,
    /// How much could be added, measured from the state before the events.
    pub can_increase: Watts,
    /// The energy that reductions have shed so far, in watt hours.
    pub saved: f64,
    pub overrides: Vec<(EntityId, u32)>,
    /// The commands for later. The agent adds the words for each.
    pub later: Vec<(crate::decisions::later::Pending, String)>,
}

impl Overview {
    pub fn event(&self) -> Option<&Report> {
        self.events.iter().find(|event| event.is(Standing::InForce))
    }

    pub fn limit(&self) -> Option<&Report> {
        self.limits.iter().find(|limit| limit.is(Standing::InForce))
    }
}

/// Whether a claim counts at the moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    InForce,
    /// Another claim counts instead.
    Waiting,
    Scheduled,
    /// A limit, during a pause or a trial.
    Suspended,
}

/// The claim that a report is about.
#[derive(Clone, Debug, PartialEq)]
pub struct Claim {
    pub id: ClaimId,
    pub tag: Option<String>,
    pub standing: Standing,
    /// The period whose average a limit holds.
    pub window: Option<Duration>,
}

/// Why a load is as it is.
#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    /// An event holds it. The fields are the event's direction, watts and end.
    Event(Direction, Watts, Time),
    Limit(Watts),
    Run(Box<RunReason>),
    Surplus,
    Returning,
    NotSteward,
}

/// Something that the home is told without having asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notice {
    Started,
    Shortfall,
    Ended,
    /// Another event has taken its place.
    Replaced,
    /// What a request would have done if Steward were not in trial mode.
    Tried,
    RunShortfall,
    RunEnded,
}

/// One load's change of level, as a report shows it.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub entity: EntityId,
    pub name: String,
    /// Levels from 0 to 100.
    pub from: f64,
    pub to: f64,
    pub watts: Watts,
    pub cost: u32,
    pub source: Source,
    pub is_idle: bool,
    pub room: Option<String>,
    pub occupied: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    pub status: Status,
    pub summary: Summary,
    pub claim: Option<Claim>,
    /// The direction and watts of the claim that is in force instead. A limit has no direction.
    pub outranked_by: Option<(Option<Direction>, Watts)>,
    /// Set only in a report on a limit or on the surplus.
    pub meter_fault: Option<MeterFault>,
    pub requested: Watts,
    /// For an event, the meter's change once it has reported. For a limit, the meter's reading.
    pub measured: Option<Watts>,
    pub starts_at: Option<Time>,
    pub ends_at: Option<Time>,
    /// The watts of the event that this one replaced.
    pub replaced: Option<Watts>,
    pub steps: Vec<Step>,
    /// Devices that did not do as they were told, or not yet.
    pub failed: Vec<(EntityId, String)>,
    /// Devices that come back when their turn comes, or when there is room under the limit.
    pub waiting: Vec<EntityId>,
    /// The loads whose unfinished runs a restore has ended.
    pub ended_runs: Vec<EntityId>,
    /// The request was only previewed, because Steward is in trial mode.
    pub is_trial: bool,
    /// Whether the plan is known to be the cheapest.
    pub proven: bool,
    /// The request's tolerance was ignored, because it is relative to the home's draw and there was no reading.
    pub band_dropped: bool,
    /// Of an event's preview. It changes with the steps, and with the events that run.
    pub digest: Option<String>,
}

impl Report {
    pub fn new(status: Status, summary: Summary) -> Self {
        Self {
            status,
            summary,
            claim: None,
            outranked_by: None,
            meter_fault: None,
            requested: Watts::ZERO,
            measured: None,
            starts_at: None,
            ends_at: None,
            replaced: None,
            waiting: Vec::new(),
            ended_runs: Vec::new(),
            steps: Vec::new(),
            failed: Vec::new(),
            proven: true,
            is_trial: false,
            band_dropped: false,
            digest: None,
        }
    }

    pub fn refused(refusal: Refusal) -> Self {
        Self::new(Status::Rejected, Summary::Refused(refusal))
    }

    pub fn is(&self, standing: Standing) -> bool {
        self.claim.as_ref().is_some_and(|claim| claim.standing == standing)
    }

    pub fn run(&self) -> Option<&RunReport> {
        if let Summary::Run(run) = &self.summary { Some(run) } else { None }
    }

    /// False for a refusal, and for a shortfall in which nothing changed.
    pub fn did_something(&self) -> bool {
        self.status == Status::Met || !self.steps.is_empty() || self.is(Standing::Waiting)
    }

    pub fn planned(&self) -> Watts {
        self.steps.iter().map(|step| step.watts).sum()
    }

    pub fn cost(&self) -> u64 {
        self.steps.iter().map(|step| u64::from(step.cost)).sum()
    }
}

impl Status {
    pub fn of(met: bool) -> Self {
        if met { Self::Met } else { Self::Partial }
    }
}
