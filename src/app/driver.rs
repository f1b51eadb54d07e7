//! The core's event loop: gives it inputs and the time, and carries out its outputs.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use crate::decisions::past::{Recall, Recalled};
use anyhow::Context;
use serde_json::Value;
use tokio::sync::{mpsc, oneshot};

use super::ports::HomeConnection;
use super::store_writer::StoreJob;
use super::{ConnectionEvent, Message, Shared, now};
use crate::agent::{Agent, CallError, Dispatch, Input, Output, Pass, Reply};
use crate::app::actions;
use crate::app::checklist::{advice, unknown_entities};
use crate::base::text::printable;
use crate::base::units::seconds;
use crate::decisions::energy::{Net, Notice, Renames, Report, rename};

/// The longest wait between ticks, because the clock may jump while the core waits for a deadline.
const LONGEST_WAIT: Duration = seconds(30);

/// How long a resident waits for the recorder.
const RECALL_TIME: Duration = seconds(8);

pub struct Driver {
    shared: Arc<Shared>,
    agent: Agent,
    tickets: u64,
    callers: HashMap<u64, (Option<String>, oneshot::Sender<Value>)>,
    speakers: HashMap<u64, oneshot::Sender<Reply>>,
}

impl Driver {
    /// Returns once the core has stopped.
    pub async fn work(shared: Arc<Shared>, agent: Agent, mut messages: mpsc::Receiver<Message>) {
        let mut driver = Self { shared, agent, tickets: 0, callers: HashMap::new(), speakers: HashMap::new() };
        while !driver.agent.has_stopped() {
            let wait = driver.agent.deadline().map_or(LONGEST_WAIT, |deadline| deadline.since(now()).min(LONGEST_WAIT));
            match tokio::time::timeout(wait, messages.recv()).await {
                Ok(Some(message)) => driver.read(message),
                Ok(None) => return,
                Err(_) => driver.handle(Input::Tick),
            }
        }
    }

    fn read(&mut self, message: Message) {
        self.tickets += 1;
        let (ticket, status) = (self.tickets, &self.shared.status);
        match message {
            Message::Input(Input::Lost) => {
                status.send_modify(|status| (status.home, status.ready) = (None, false));
                self.handle(Input::Lost);
            }
            Message::Input(input @ Input::States(_)) => {
                self.handle(input);
                let meter = self
                    .agent
                    .survey()
                    .sensors
                    .meter
                    .as_ref()
                    .map_or_else(|| "no meter".into(), |id| format!("the meter {id}"));
                tracing::info!(
                    "connected to Home Assistant: {} entities, {meter}",
                    self.agent.home().entities().count()
                );
                unknown_entities(&self.shared.settings, self.agent.home())
                    .iter()
                    .for_each(|line| tracing::warn!("{line}"));
            }
            Message::Input(input) => self.handle(input),
            Message::Look(look) => {
                if self.agent.is_stale() {
                    self.handle(Input::Tick);
                }
                look(&self.agent, now())
            }
            Message::ConnectionEvent(ConnectionEvent::Connected(home)) => {
                status.send_modify(|status| status.home = Some(home))
            }
            Message::ConnectionEvent(ConnectionEvent::Fault(fault)) => {
                status.send_modify(|status| status.fault = fault)
            }
            Message::ConnectionEvent(ConnectionEvent::Rival(has_rival)) => {
                if status.borrow().has_rival != has_rival {
                    status.send_modify(|status| status.has_rival = has_rival);
                    tokio::spawn(warn(self.shared.clone(), "alone", has_rival));
                }
            }
            Message::ConnectionEvent(ConnectionEvent::Installed(ready)) => {
                status.send_modify(|status| (status.ready, status.fault) = (ready, String::new()));
                tracing::info!(
                    "{}",
                    if ready { "ready" } else { "prepared for uninstalling; the panel can set it up again" }
                );
            }
            Message::Demand(request, language, answer) => {
                self.callers.insert(ticket, (language, answer));
                self.handle(Input::Demand { ticket, request });
            }
            Message::Act(entity, setting, answer) => {
                self.speakers.insert(ticket, answer);
                self.handle(Input::Act { ticket, entity, setting });
            }
            Message::Say(utterance, answer) => {
                self.speakers.insert(ticket, answer);
                self.handle(Input::Say { ticket, utterance });
            }
        }
    }

    fn handle(&mut self, input: Input) {
        for output in self.agent.handle(input, now()) {
            let Shared { store_writer, changes, status, .. } = &*self.shared;
            let home = || status.borrow().home.clone();
            match output {
                Output::Send(dispatch) => self.spawn(send(home(), dispatch)),
                Output::Pass(pass) => self.spawn(pass_on(home(), pass)),
                Output::Net(net) => self.spawn(set_net(self.shared.clone(), net)),
                Output::Renamed(renames) => drop(tokio::spawn(rename_choices(self.shared.clone(), renames))),
                Output::Notice { notice, report, message } => self.announce(notice, &report, &message),
                Output::Save(ledger) => {
                    changes.send_replace(());
                    store_writer.queue(StoreJob::Save(ledger));
                }
                Output::Consult { ticket, consultation } => {
                    let shared = self.shared.clone();
                    self.spawn(
                        async move { Input::Advised { ticket, advice: shared.model.advise(&consultation).await } },
                    );
                }
                Output::WishMemory(wish_memory) => {
                    changes.send_replace(());
                    store_writer.queue(StoreJob::WishMemory(wish_memory));
                }
                Output::Recall { ticket, recall } => self.spawn(look_back(self.shared.clone(), ticket, recall)),
                Output::Notify { id, message } => {
                    tracing::warn!("{}", printable(&message));
                    home().into_iter().for_each(|home| {
                        let message = Some(message.clone());
                        tokio::spawn(async move { home.notify(&format!("later_{id}"), message).await });
                    })
                }
                Output::Learned(experience) => store_writer.queue(StoreJob::Learned(experience)),
                Output::Record(record) => store_writer.record(record),
                Output::Claimed(report) => drop(self.keep(&report, &self.agent.message(&report, now()))),
                Output::Report { ticket, report, message } => {
                    tracing::debug!("{}", printable(&message));
                    if let Some((language, caller)) = self.callers.remove(&ticket) {
                        let message = language.map_or(message, |own| self.agent.message_in(&own, &report, now()));
                        drop(caller.send(actions::response(&report, &message)));
                    }
                }
                Output::Reply { ticket, reply } => {
                    drop(self.speakers.remove(&ticket).map(|speaker| speaker.send(reply)))
                }
            }
        }
    }

    /// Adds a report to the history, and returns it as JSON.
    fn keep(&self, report: &Report, message: &str) -> Value {
        let response = actions::response(report, message);
        self.shared.store_writer.queue(StoreJob::Event(report.starts_at.unwrap_or_else(now), response.clone()));
        response
    }

    fn announce(&self, notice: Notice, report: &Report, message: &str) {
        tracing::info!("{notice:?}: {}", printable(message));
        let response = self.keep(report, message);
        if let Some(home) = self.shared.status().home {
            home.announce(notice, response);
        }
    }

    /// Runs `work` in the background, and sends its result to the core as an input.
    fn spawn(&self, work: impl Future<Output = Input> + Send + 'static) {
        let inbox = self.shared.inbox.clone();
        tokio::spawn(async move { inbox.tell(work.await).await });
    }
}

async fn send(home: Option<Arc<dyn HomeConnection>>, dispatch: Box<Dispatch>) -> Input {
    let result = match home {
        Some(home) => home.send(&dispatch).await,
        None => Err(CallError::Refused("not connected".into())),
    };
    if let Err(CallError::Refused(error) | CallError::Unsure(error)) = &result {
        tracing::warn!("a command to {} failed: {error}", dispatch.command);
    }
    Input::Sent { id: dispatch.id, result }
}

async fn pass_on(home: Option<Arc<dyn HomeConnection>>, pass: Pass) -> Input {
    let reply = if let Some(home) = home { home.pass(&pass).await } else { None };
    Input::Passed { ticket: pass.ticket, reply }
}

async fn look_back(shared: Arc<Shared>, ticket: u64, recall: Recall) -> Input {
    let answer = async {
        let home = shared.status().home.context("not connected")?;
        tokio::time::timeout(RECALL_TIME, super::recall::recall(&recall, &*home, &shared.store_writer, now())).await?
    };
    let answer = answer.await.inspect_err(|error| tracing::warn!("cannot read the recorder: {error:#}"));
    Input::Recalled { ticket, recalled: answer.unwrap_or(Recalled::NoRecorder) }
}

/// Reports a failed check in the log and as a Home Assistant notification. If it has passed, dismisses that.
async fn warn(shared: Arc<Shared>, check: &'static str, has_failed: bool) {
    let (own, status) = (shared.clone(), shared.status());
    let text = shared
        .inbox
        .look(move |agent, _| advice(check, agent, &own.settings, &own.status(), &agent.home().layout.language))
        .await;
    let text = text.filter(|_| has_failed).inspect(|text| tracing::error!("{}", printable(text)));
    if let Some(home) = status.home {
        home.notify(check, text).await;
    }
}

async fn set_net(shared: Arc<Shared>, net: Net) -> Input {
    let is_needed = !net.rescues.is_empty();
    let Some(home) = shared.status().home else { return Input::NetSet { worked: false } };
    let fault = home.set_net(&net).await.err().map(|error| format!("{error:#}"));
    let worked = fault.is_none();
    // Removing a net, or failing while disconnected, says nothing about whether a net can be set.
    if is_needed && shared.status().home.is_some() && shared.status().net_fault != fault {
        shared.status.send_modify(|status| status.net_fault = fault);
        tokio::spawn(warn(shared, "safety-net", !worked));
    }
    Input::NetSet { worked }
}

async fn rename_choices(shared: Arc<Shared>, renames: Renames) {
    let mut renamed = shared.choices.borrow().clone();
    rename(&mut renamed.loads, &mut renamed.sensors, &renames);
    if renamed != *shared.choices.borrow()
        && let Err(error) = shared.choose(|choices| rename(&mut choices.loads, &mut choices.sensors, &renames)).await
    {
        tracing::warn!("cannot store the new ids of renamed entities: {error:#}");
    }
}
