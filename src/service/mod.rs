//! `steward run`: joins the core to the clock, the store and the adapters.

mod clerk;
mod inbox;
pub mod packs;

use std::collections::HashMap;
use std::net::SocketAddr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use clerk::Chore;
pub use inbox::{Inbox, Letter};
use serde_json::Value;
use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::{oneshot, watch};

use crate::agent::{Agent, Input, Output, Reply};
use crate::files::{printable, suggestion};
use crate::hass::{self, Link, News};
use crate::settings::Settings;
use crate::store::Store;
use crate::units::{Time, seconds};
use crate::{actions, http, mqtt, wyoming};

/// Docker and the Supervisor wait 10 s by default. The last two of these are for the last command to arrive.
const STOP_TIME: Duration = seconds(8);
const LAST_COMMAND: Duration = seconds(2);
/// The clock may jump while the core waits for a deadline.
const LONGEST_WAIT: Duration = seconds(30);

pub fn now() -> Time {
    Time::default() + SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default()
}

struct Service<'a> {
    settings: &'a Settings,
    agent: Agent,
    inbox: Inbox,
    chores: mpsc::Sender<Chore>,
    link: Option<Link>,
    ready: Arc<AtomicBool>,
    /// Tells that the ledger has changed.
    changes: watch::Sender<()>,
    tickets: u64,
    callers: HashMap<u64, oneshot::Sender<Value>>,
    speakers: HashMap<u64, oneshot::Sender<Reply>>,
}

/// Says which of the settings' entities the home doesn't have.
pub fn warn_of_strangers(settings: &Settings, agent: &Agent) {
    for (section, id) in settings.entities().filter(|(_, id)| agent.home().get(id).is_none()) {
        let alike = agent.home().entities().map(|entity| &entity.id).filter(|other| other.domain() == id.domain());
        tracing::warn!(
            "Home Assistant has no entity `{id}`, which is named under [{section}]{}",
            suggestion(id.as_str(), alike.map(|other| other.as_str()))
        );
    }
}

impl Service<'_> {
    fn read(&mut self, letter: Letter) {
        self.tickets += 1;
        let ticket = self.tickets;
        match letter {
            Letter::Input(Input::Lost) => {
                self.link = None;
                self.ready.store(false, Ordering::Relaxed);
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
                warn_of_strangers(self.settings, &self.agent);
            }
            Letter::Input(input) => self.handle(input),
            Letter::Look(look) => look(&mut self.agent, now()),
            Letter::News(News::Connected(link)) => self.link = Some(link),
            Letter::News(News::Installed) => {
                self.ready.store(true, Ordering::Relaxed);
                tracing::info!("ready");
            }
            Letter::Demand(request, answer) => {
                self.callers.insert(ticket, answer);
                self.handle(Input::Demand { ticket, request });
            }
            Letter::Say(utterance, answer) => {
                self.speakers.insert(ticket, answer);
                self.handle(Input::Say { ticket, utterance });
            }
        }
    }

    fn handle(&mut self, input: Input) {
        for output in self.agent.handle(input, now()) {
            match output {
                Output::Send(dispatch) => self.through_link(async move |link| {
                    let result = match link {
                        Some(link) => link.send(&dispatch).await,
                        None => Err("not connected".into()),
                    };
                    if let Err(error) = &result {
                        tracing::warn!("a command to {} failed: {error}", dispatch.command);
                    }
                    Input::Sent { id: dispatch.id, result }
                }),
                Output::Pass(pass) => self.through_link(async move |link| {
                    let reply = match link {
                        Some(link) => link.pass(&pass).await,
                        None => None,
                    };
                    Input::Passed { ticket: pass.ticket, reply }
                }),
                Output::Net(net) => self.through_link(async move |link| Input::NetSet {
                    worked: if let Some(link) = link { link.set_net(&net).await } else { false },
                }),
                Output::Notice { notice, report, message } => {
                    tracing::info!("{notice:?}: {}", printable(&message));
                    if let Some(link) = &self.link {
                        link.announce(notice, actions::response(&report, &message));
                    }
                }
                Output::Save(ledger) => {
                    self.changes.send_replace(());
                    drop(self.chores.send(Chore::Save(ledger)));
                }
                Output::Learned(experience) => drop(self.chores.send(Chore::Learned(experience))),
                Output::Record(record) => drop(self.chores.send(Chore::Record(record))),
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

    /// Does something in the home, and tells the core how it went.
    fn through_link<F: Future<Output = Input> + Send + 'static>(&self, work: impl FnOnce(Option<Link>) -> F) {
        let (work, inbox) = (work(self.link.clone()), self.inbox.clone());
        tokio::spawn(async move { inbox.tell(work.await).await });
    }

    async fn work(&mut self, letters: &mut tokio::sync::mpsc::Receiver<Letter>) {
        while !self.agent.has_stopped() {
            let wait = self.agent.deadline().map_or(LONGEST_WAIT, |deadline| deadline.since(now()).min(LONGEST_WAIT));
            match tokio::time::timeout(wait, letters.recv()).await {
                Ok(Some(letter)) => self.read(letter),
                Ok(None) => return,
                Err(_) => self.handle(Input::Tick),
            }
        }
    }
}

async fn listen(address: SocketAddr, setting: &str) -> Result<TcpListener> {
    TcpListener::bind(address).await.with_context(|| format!("cannot listen on {address} (`{setting}`)"))
}

/// Returns on SIGTERM or Ctrl-C, once the loads are back, or with a fault that waiting won't mend.
pub async fn run(settings: &Settings) -> Result<()> {
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    let (wyoming, http) =
        (listen(settings.wyoming.listen, "wyoming.listen").await?, listen(settings.http.listen, "http.listen").await?);
    let (store, memory) = Store::open(&settings.data_dir, settings.history_days)?;
    let agent = Agent::new(settings.household(), Arc::new(packs::languages(settings)?), memory);
    let (inbox, mut letters) = Inbox::new();
    let (chores, clerk) = clerk::hire(store, inbox.clone());
    let ready = Arc::new(AtomicBool::new(false));
    tokio::spawn(wyoming::serve(wyoming, settings.wyoming.allow.clone(), inbox.clone()));
    tokio::spawn(http::serve(http, ready.clone()));

    let (changes, changed) = watch::channel(());
    tokio::spawn(mqtt::serve(settings.mqtt.clone(), inbox.clone(), changed));
    let mut service = Service {
        changes,
        settings,
        agent,
        inbox: inbox.clone(),
        chores,
        link: None,
        ready,
        tickets: 0,
        callers: HashMap::new(),
        speakers: HashMap::new(),
    };
    let stop = async {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
        inbox.tell(Input::Stop(now() + (STOP_TIME - LAST_COMMAND))).await;
        tokio::time::sleep(STOP_TIME).await;
        tracing::warn!("not every load is back; the next start or the safety net will see to them");
    };
    let result = tokio::select! {
        Err(error) = hass::stay_connected(&settings.home_assistant, &inbox) => Err(error),
        () = service.work(&mut letters) => Ok(()),
        () = stop => Ok(()),
    };
    drop((service, letters));
    let _ = clerk.join();
    result
}
