//! What goes into the core, and what comes out.

use super::executor::{CallError, Dispatch};
use crate::base::command::Outcome;
use crate::base::feeds::Feeds;
use crate::base::home::{EntityId, Layout, Selection, Setting, State};
use crate::base::units::{Time, Watts};
use crate::decisions::dialogue::{Taught, Terms, Understood};
use crate::decisions::energy::{Experience, Ledger, Net, Notice, Refusal, Renames, Report, Request, Rules, Touch};
use crate::decisions::past::{Recall, Recalled};
use crate::decisions::wishes::{Advice, Change, Consultation, WishMemory};

/// A sentence, and what is known of where it was said.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Utterance {
    pub text: String,
    /// Empty for the home's own language.
    pub language: String,
    pub conversation: String,
    /// The id of the satellite's device, or of a room.
    pub device: Option<String>,
    pub satellite: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reply {
    pub text: String,
    /// False if nothing that was asked could be done.
    pub worked: bool,
    /// The reply is a question, and expects an answer.
    pub asks: bool,
    /// How the sentence was read.
    pub reading: Vec<String>,
    pub understood: Vec<Understood>,
}

/// A sentence to hand to Home Assistant's built-in agent. `Input::Passed` must follow.
#[derive(Clone, Debug, PartialEq)]
pub struct Pass {
    pub ticket: u64,
    pub utterance: Utterance,
    pub terms: Terms,
    /// What lets people into the home.
    pub guarded: Vec<EntityId>,
}

/// An event for the core. A `ticket` is a number that pairs a request with its answer.
#[derive(Debug)]
pub enum Input {
    Layout(Box<Layout>),
    /// The state of every entity. The home counts as connected from here on.
    States(Vec<(EntityId, State)>),
    /// `None` if the entity is gone.
    State(EntityId, Option<Box<State>>),
    /// The prices and the forecast: soon after `States`, even if the home has none, and then whenever they change.
    Feeds(Box<Feeds>),
    /// Someone else called an action. No `domain` means any domain, and no `target` means all entities.
    Called {
        touch: Touch,
        domain: Option<String>,
        target: Option<Selection>,
    },
    /// The connection to Home Assistant was lost.
    Lost,
    Demand {
        ticket: u64,
        request: Result<Request, Refusal>,
    },
    Say {
        ticket: u64,
        utterance: Utterance,
    },
    Sent {
        id: u64,
        result: Result<(), CallError>,
    },
    Saved {
        worked: bool,
    },
    Passed {
        ticket: u64,
        reply: Option<Reply>,
    },
    /// The household has changed its settings.
    Rules(Box<Rules>),
    /// The household has taught something, or removed it.
    Taught(Taught),
    /// Drops the command for later with this id.
    Unplan(u64),
    /// The safety net put its loads back at this time.
    Rescued(Time),
    /// Sets one exposed entity. It is answered as a sentence is.
    Act {
        ticket: u64,
        entity: EntityId,
        setting: Setting,
    },
    /// The language model's answer. `None` if the call failed or the answer made no sense.
    Advised {
        ticket: u64,
        advice: Option<Advice>,
    },
    Recalled {
        ticket: u64,
        recalled: Recalled,
    },
    WishMemory(Change),
    NetSet {
        worked: bool,
    },
    /// The process ends at this time.
    Stop(Time),
    /// The deadline has come.
    Tick,
}

/// Where the home's power comes from. One that isn't measured is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Flows {
    /// Positive is import.
    pub grid: Option<Watts>,
    pub solar: Option<Watts>,
    /// Positive is discharge.
    pub battery: Option<Watts>,
}

/// An entry for the history.
#[derive(Clone, Debug, PartialEq)]
pub enum Record {
    /// `missed` is set if some part of it was not understood, or not done.
    Message {
        at: Time,
        conversation: String,
        language: String,
        text: String,
        reply: String,
        worked: bool,
        missed: bool,
    },
    /// The means of the minute up to `at`.
    Power {
        at: Time,
        flows: Flows,
    },
    Action {
        at: Time,
        cause: &'static str,
        outcome: Box<Outcome>,
    },
}

#[derive(Debug)]
pub enum Output {
    Send(Box<Dispatch>),
    /// Store the ledger. It must be on disk before `Input::Saved` reports success.
    Save(Box<Ledger>),
    /// Store what was learned about the loads. This is not urgent.
    Learned(Box<Experience>),
    /// Set up this safety net in Home Assistant. `Input::NetSet` must follow.
    Net(Net),
    /// These entities have new ids. Update the stored settings to match.
    Renamed(Renames),
    /// To be stored.
    WishMemory(Box<WishMemory>),
    /// For the language model. `Input::Advised` must follow.
    Consult {
        ticket: u64,
        consultation: Box<Consultation>,
    },
    Notice {
        notice: Notice,
        report: Report,
        message: String,
    },
    /// A limit, a run or following the surplus was accepted. For the history.
    Claimed(Box<Report>),
    /// For the recorder. `Input::Recalled` must follow.
    Recall {
        ticket: u64,
        recall: Recall,
    },
    /// Tell the household what has become of the command for later with this id.
    Notify {
        id: u64,
        message: String,
    },
    Record(Record),
    Pass(Pass),
    Report {
        ticket: u64,
        report: Report,
        message: String,
    },
    Reply {
        ticket: u64,
        reply: Reply,
    },
}

/// What the core last asked to have stored.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Memory {
    pub ledger: Ledger,
    pub experience: Experience,
    pub wish_memory: WishMemory,
}
