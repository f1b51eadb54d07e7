//! Hands the core its inputs and the time, and sees its outputs through.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use tokio::sync::{mpsc, oneshot};

use super::clerk::Chore;
use super::{Backend, Letter, Shared, now};
use crate::agent::{Agent, Input, Output, Reply};
use crate::checklist::{advice, strangers};
use crate::demand::{Net, Notice, Renames, Report, rename};
use crate::hass::News;
use crate::text::printable;
use crate::units::seconds;
use crate::{actions, model};

/// The clock may jump while the core waits for a deadline.
const LONGEST_WAIT: Duration = seconds(30);

pub struct Driver {
    shared: Arc<Shared>,
    agent: Agent,
    tickets: u64,
    callers: HashMap<u64, oneshot::Sender<Value>>,
    speakers: HashMap<u64, oneshot::Sender<Reply>>,
}

impl Driver {
    /// Returns once the core has stopped.
    pub async fn work(shared: Arc<Shared>, agent: Agent, mut letters: mpsc::Receiver<Letter>) {
        let mut driver = Self { shared, agent, tickets: 0, callers: HashMap::new(), speakers: HashMap::new() };
        while !driver.agent.has_stopped() {
            let wait = driver.agent.deadline().map_or(LONGEST_WAIT, |deadline| deadline.since(now()).min(LONGEST_WAIT));
            match tokio::time::timeout(wait, letters.recv()).await {
                Ok(Some(letter)) => driver.read(letter),
                Ok(None) => return,
                Err(_) => driver.handle(Input::Tick),
            }
        }
    }

    fn read(&mut self, letter: Letter) {
        self.tickets += 1;
        let (ticket, status) = (self.tickets, &self.shared.status);
        match letter {
            Letter::Input(Input::Lost) => {
                status.send_modify(|status| (status.backend, status.ready) = (Backend::Away, false));
                self.handle(Input::Lost);
            }
            Letter::Input(input @ Input::States(_)) => {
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
                strangers(&self.shared.settings, self.agent.home()).iter().for_each(|line| tracing::warn!("{line}"));
            }
            Letter::Input(input) => self.handle(input),
            Letter::Look(look) => look(&mut self.agent, now()),
            Letter::News(News::Connected(link)) => status.send_modify(|status| status.backend = Backend::Real(link)),
            Letter::News(News::Fault(fault)) => status.send_modify(|status| status.fault = fault),
            Letter::News(News::Rival(has_rival)) => {
                if status.borrow().has_rival != has_rival {
                    status.send_modify(|status| status.has_rival = has_rival);
                    tokio::spawn(warn(self.shared.clone(), "alone", has_rival));
                }
            }
            Letter::News(News::Installed(ready)) => {
                status.send_modify(|status| (status.ready, status.fault) = (ready, String::new()));
                tracing::info!(
                    "{}",
                    if ready { "ready" } else { "prepared for uninstalling; the panel can set it up again" }
                );
            }
            Letter::Demand(request, answer) => {
                self.callers.insert(ticket, answer);
                self.handle(Input::Demand { ticket, request });
            }
            Letter::Act(entity, setting, answer) => {
                self.speakers.insert(ticket, answer);
                self.handle(Input::Act { ticket, entity, setting });
            }
            Letter::Say(utterance, answer) => {
                self.speakers.insert(ticket, answer);
                self.handle(Input::Say { ticket, utterance });
            }
        }
    }

    fn handle(&mut self, input: Input) {
        for output in self.agent.handle(input, now()) {
            let Shared { inbox, clerk, changes, status, .. } = &*self.shared;
            let backend = || status.borrow().backend.clone();
            match output {
                Output::Send(dispatch) => self.spawn(backend().send(dispatch, inbox.clone())),
                Output::Pass(pass) => self.spawn(backend().pass(pass)),
                Output::Net(net) => self.spawn(set_net(self.shared.clone(), net)),
                Output::Renamed(renames) => drop(tokio::spawn(rename_choices(self.shared.clone(), renames))),
                Output::Notice { notice, report, message } => self.announce(notice, &report, &message),
                Output::Save(ledger) => {
                    changes.send_replace(());
                    clerk.give(Chore::Save(ledger));
                }
                Output::Consult { ticket, consultation } => {
                    let shared = self.shared.clone();
                    self.spawn(async move {
                        Input::Advised { ticket, advice: model::advise(&shared.settings.model, &consultation).await }
                    });
                }
                Output::Wisdom(wisdom) => {
                    changes.send_replace(());
                    clerk.give(Chore::Wisdom(wisdom));
                }
                Output::Learned(experience) => clerk.give(Chore::Learned(experience)),
                Output::Record(record) => clerk.give(Chore::Record(record)),
                Output::Report { ticket, report, message } => {
                    tracing::debug!("{}", printable(&message));
                    drop(self.callers.remove(&ticket).map(|caller| caller.send(actions::response(&report, &message))));
                }
                Output::Reply { ticket, reply } => {
                    drop(self.speakers.remove(&ticket).map(|speaker| speaker.send(reply)))
                }
            }
        }
    }

    fn announce(&self, notice: Notice, report: &Report, message: &str) {
        tracing::info!("{notice:?}: {}", printable(message));
        let response = actions::response(report, message);
        self.shared.clerk.give(Chore::Event(report.starts_at.unwrap_or_else(now), response.clone()));
        if let Some(link) = self.shared.status().backend.link() {
            link.announce(notice, response);
        }
    }

    /// Does something in the home, and tells the core how it went.
    fn spawn(&self, work: impl Future<Output = Input> + Send + 'static) {
        let inbox = self.shared.inbox.clone();
        tokio::spawn(async move { inbox.tell(work.await).await });
    }
}

/// Says in the log and in Home Assistant's notifications that a check has failed, or takes the notification away.
async fn warn(shared: Arc<Shared>, check: &'static str, has_failed: bool) {
    let (own, status) = (shared.clone(), shared.status());
    let text = shared.inbox.look(move |agent, _| advice(check, agent, &own.settings, &own.status())).await;
    let text = text.filter(|_| has_failed).inspect(|text| tracing::error!("{}", printable(text)));
    if let Some(link) = status.backend.link() {
        link.notify(check, text).await;
    }
}

async fn set_net(shared: Arc<Shared>, net: Net) -> Input {
    let is_needed = !net.rescues.is_empty();
    let fault = shared.status().backend.set_net(net).await.err().map(|error| format!("{error:#}"));
    let worked = fault.is_none();
    // Only a net that was needed shows whether one can be set, and a lost connection shows nothing.
    if is_needed && shared.status().backend.link().is_some() && shared.status().net_fault != fault {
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
