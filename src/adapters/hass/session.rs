//! One connection to Home Assistant: loads the home, installs the actions, then follows every change.

use std::cell::Cell;
use std::convert::Infallible;
use std::time::Duration;

use anyhow::{Result, bail};
use futures_util::future::try_join_all;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};
use tokio::sync::Notify;
use tokio::time::{sleep, timeout};

use super::capacity::Capacity;
use super::dashboard::Dashboard;
use super::feeds::{Follower, Sources};
use super::install::{Rest, install, offer_automations};
use super::link::Link;
use super::own_calls::OwnCalls;
use super::registries::{self, Config};
use super::safety_net::Automation;
use super::socket::{Arrival, Client, Fatal, Refused, Socket, rows};
use super::states::Row;
use crate::agent::Input;
use crate::app::ConnectionEvent;
use crate::app::actions;
use crate::app::{Inbox, Shared};
use crate::base::home::EntityId;
use crate::base::units::{Scale, minutes, seconds};

const HEARTBEAT: Duration = seconds(10);
/// Registry changes come in bursts, so a reload waits this long for the rest.
const REGISTRY_PAUSE: Duration = Duration::from_millis(50);
/// How often the registries are reloaded anyway. Changing the energy dashboard, or exposing an entity that is in no
/// registry, fires no event.
const REGISTRY_REFRESH: Duration = minutes(5);
const RIVAL_TIME: Duration = seconds(3);
const INSTALL_RETRY: Duration = minutes(1);
const REGISTRY_EVENTS: [&str; 6] = [
    "floor_registry_updated",
    "area_registry_updated",
    "label_registry_updated",
    "device_registry_updated",
    "entity_registry_updated",
    "core_config_updated",
];

#[derive(Deserialize)]
struct Event<'a> {
    event_type: &'a str,
    data: &'a RawValue,
    context: Context<'a>,
}

#[derive(Deserialize)]
struct Context<'a> {
    id: &'a str,
}

#[derive(Deserialize)]
struct StateChange<'a> {
    entity_id: EntityId,
    #[serde(borrow)]
    old_state: Option<&'a RawValue>,
    new_state: Option<Row>,
}

/// The data of a `steward_request` event, which Steward's scripts fire.
#[derive(Deserialize)]
struct ActionCall {
    id: Value,
    action: String,
    #[serde(default)]
    fields: Map<String, Value>,
}

#[derive(Deserialize)]
struct Response {
    id: Value,
}

pub struct Session<'a> {
    client: Client,
    inbox: &'a Inbox,
    scale: Cell<Scale>,
    registries_changed: Notify,
    serves: Option<(&'a Rest, &'a Shared)>,
    feeds: Follower,
    capacity: Capacity,
    own_calls: OwnCalls,
    net: Automation,
    ping_id: String,
    rival_answered: Notify,
}

impl<'a> Session<'a> {
    /// Without `serves` the session is read-only: it installs no actions and answers none.
    pub fn new(client: Client, inbox: &'a Inbox, serves: Option<(&'a Rest, &'a Shared)>) -> Self {
        let net = Automation::of(serves.map_or("", |(_, shared)| &shared.installation));
        let (scale, registries_changed, own_calls, rival_answered, feeds, capacity) = Default::default();
        Self {
            client,
            inbox,
            scale,
            registries_changed,
            serves,
            feeds,
            capacity,
            own_calls,
            net,
            ping_id: format!("steward-{:x}", fastrand::u64(..)),
            rival_answered,
        }
    }

    /// Runs until the connection fails.
    pub async fn run(&self, socket: Socket) -> anyhow::Error {
        let work = async {
            self.load().await?;
            tokio::try_join!(self.follow_registries(), self.follow_choices(), self.serve())
        };
        tokio::select! {
            error = socket.pump(async |arrival| self.read(arrival).await) => error,
            Err(error) = self.heartbeat() => error,
            never = self.feeds.run(&self.client, self.inbox) => match never {},
            Err(error) = work => match error.downcast_ref::<Refused>() {
                Some(refused) if refused.code == "unauthorized" => Fatal("the token's user must be an administrator of Home Assistant").into(),
                _ => error,
            },
        }
    }

    async fn heartbeat(&self) -> Result<Infallible> {
        loop {
            sleep(HEARTBEAT).await;
            if timeout(HEARTBEAT, self.client.run(json!({"type": "ping"}))).await.is_err() {
                bail!("it stopped answering");
            }
        }
    }

    async fn subscribe(&self, event: &str) -> Result<()> {
        self.client.run(json!({"type": "subscribe_events", "event_type": event})).await
    }

    async fn load(&self) -> Result<()> {
        // While it starts, most entities are missing or unavailable.
        let mut config = Config::fetch(&self.client).await?;
        while !config.is_running() {
            sleep(Duration::from_millis(250)).await;
            config = Config::fetch(&self.client).await?;
        }
        try_join_all(REGISTRY_EVENTS.map(|event| self.subscribe(event))).await?;
        self.load_layout(&config).await?;
        self.subscribe("state_changed").await?;
        self.load_states(&config).await
    }

    async fn load_layout(&self, config: &Config) -> Result<()> {
        let sensors =
            self.serves.map(|(_, shared)| shared.choices.borrow().under(shared.settings.household().rules).sensors);
        let named: Vec<_> = sensors.unwrap_or_default().named().cloned().collect();
        let dashboard = Dashboard::fetch(&self.client).await;
        let (mut layout, provided) = registries::layout(&self.client, config, &dashboard, &named).await?;
        if let Some(sensor) = dashboard.battery().capacity {
            layout.battery_kwh = self.capacity.read(sensor, &self.client).await?;
        }
        self.inbox.tell(Input::Layout(Box::new(layout))).await;
        // The core has the sensors under their current ids, which the settings lack after a rename.
        let in_use = self.inbox.look(|agent, now| agent.inspect(now, |_, at| at.rules.sensors.clone())).await;
        let sources = Sources::fetch(&self.client, config, &in_use.unwrap_or_default(), &dashboard, &provided).await?;
        self.feeds.follow(sources, &self.client).await
    }

    async fn load_states(&self, config: &Config) -> Result<()> {
        self.scale.set(config.scale());
        self.inbox
            .report_connection(ConnectionEvent::Connected(std::sync::Arc::new(Link {
                client: self.client.clone(),
                scale: config.scale(),
                config: self.serves.map(|(rest, _)| (rest.clone(), self.net.clone())),
                own_calls: self.own_calls.clone(),
            })))
            .await;
        self.client.call_in_order(json!({"type": "get_states"})).await
    }

    async fn follow_registries(&self) -> Result<Infallible> {
        loop {
            let _ = timeout(REGISTRY_REFRESH, self.registries_changed.notified()).await;
            sleep(REGISTRY_PAUSE).await;
            let began = tokio::time::Instant::now();
            let config = Config::fetch(&self.client).await?;
            self.load_layout(&config).await?;
            if config.scale() != self.scale.get() {
                self.load_states(&config).await?;
            }
            // If the registries change all the time, reloading them takes at most a third of Home Assistant's time.
            sleep(2 * began.elapsed()).await;
        }
    }

    /// Reloads the layout when other sensors are chosen in the panel, since a feed may be among them.
    async fn follow_choices(&self) -> Result<()> {
        let Some((_, shared)) = self.serves else { return Ok(()) };
        let mut choices = shared.choices.subscribe();
        loop {
            let sensors = choices.borrow().sensors.clone();
            drop(choices.wait_for(|choices| choices.sensors != sensors).await?);
            self.registries_changed.notify_one();
        }
    }

    async fn serve(&self) -> Result<()> {
        let Some((rest, shared)) = self.serves else { return Ok(()) };
        try_join_all(["steward_request", "call_service"].map(|event| self.subscribe(event))).await?;
        tokio::try_join!(self.look_for_rivals(), self.keep_installed(rest, shared)).map(drop)
    }

    /// Detects a second Steward by sending a script's ping. Steward ignores its own ping, so any answer is another's.
    async fn look_for_rivals(&self) -> Result<()> {
        self.subscribe("steward_response").await?;
        loop {
            let answered = self.rival_answered.notified();
            let ping = json!({"id": self.ping_id, "action": "ping"});
            self.client.run(json!({"type": "fire_event", "event_type": "steward_request", "event_data": ping})).await?;
            let has_rival = timeout(RIVAL_TIME, answered).await.is_ok();
            self.inbox.report_connection(ConnectionEvent::Rival(has_rival)).await;
            if !has_rival {
                return Ok(());
            }
            sleep(INSTALL_RETRY).await;
        }
    }

    async fn keep_installed(&self, rest: &Rest, shared: &Shared) -> Result<()> {
        let mut choices = shared.choices.subscribe();
        loop {
            let retired = shared.is_retired();
            if retired {
                self.inbox.report_connection(ConnectionEvent::Installed(false)).await;
            } else {
                self.install(rest).await;
            }
            drop(choices.wait_for(|choices| choices.retired != retired).await?);
        }
    }

    async fn install(&self, rest: &Rest) {
        let mut last_fault = String::new();
        while let Err(error) = install(&self.client, rest).await {
            let fault = format!("{error:#}");
            if fault != last_fault {
                tracing::error!("cannot install the actions: {fault}");
            }
            self.inbox.report_connection(ConnectionEvent::Fault(fault.clone())).await;
            last_fault = fault;
            sleep(INSTALL_RETRY).await;
        }
        self.inbox.report_connection(ConnectionEvent::Installed(true)).await;
        if let Err(error) = offer_automations(&self.client).await {
            tracing::warn!("cannot install the automation blueprints: {error:#}");
        }
    }

    async fn read(&self, arrival: Arrival<'_>) {
        let event = match arrival {
            Arrival::Result(states) => {
                let mut rescued_at = None;
                let rows = rows::<Row>(states).inspect(|row| {
                    self.feeds.note(&row.entity_id, Some(row));
                    if row.is_automation(&self.net.id) {
                        self.net.is_loaded.send_replace(row.is_on());
                        rescued_at = row.finished_at();
                    }
                });
                let states = rows.map(|row| row.into_state(self.scale.get())).collect();
                for input in rescued_at.map(Input::Rescued).into_iter().chain([Input::States(states)]) {
                    self.inbox.tell(input).await;
                }
                return self.feeds.states_were_sent();
            }
            Arrival::Event(event) => event,
        };
        let Ok(Event { event_type, data, context }) = serde_json::from_str(event.get()) else { return };
        match event_type {
            "state_changed" => {
                let Ok(change) = serde_json::from_str::<StateChange>(data.get()) else { return };
                self.feeds.note(&change.entity_id, change.new_state.as_ref());
                if change.new_state.as_ref().is_some_and(|row| self.capacity.note(row)) || change.old_state.is_none() {
                    self.registries_changed.notify_one();
                }
                if change.entity_id.domain() == "automation" {
                    self.follow_net(&change);
                }
                let state = change.new_state.map(|row| Box::new(row.into_state(self.scale.get()).1));
                self.inbox.tell(Input::State(change.entity_id, state)).await;
            }
            "call_service" => {
                if let Some(input) =
                    serde_json::from_str(data.get()).ok().and_then(|call| self.own_calls.hear(&call, context.id))
                {
                    self.inbox.tell(input).await;
                }
            }
            "steward_request" => {
                if let Ok(call) = serde_json::from_str::<ActionCall>(data.get())
                    && call.id != self.ping_id
                {
                    self.answer(call).await;
                }
            }
            "steward_response" => {
                if serde_json::from_str::<Response>(data.get()).is_ok_and(|response| response.id == self.ping_id) {
                    self.rival_answered.notify_waiters();
                }
            }
            _ => self.registries_changed.notify_one(),
        }
    }

    fn follow_net(&self, change: &StateChange) {
        let old = change.old_state.and_then(|row| serde_json::from_str::<Row>(row.get()).ok());
        if old.iter().chain(&change.new_state).any(|row| row.is_automation(&self.net.id)) {
            self.net.is_loaded.send_replace(change.new_state.as_ref().is_some_and(Row::is_on));
        }
    }

    async fn answer(&self, call: ActionCall) {
        // A script pings first, so that it can fail at once while Steward is down.
        let response = match call.action.as_str() {
            "ping" => None,
            action => Some(self.inbox.demand(actions::request(action, &call.fields)).await),
        };
        let client = self.client.clone();
        tokio::spawn(async move {
            let response = match response {
                Some(response) => response.await.ok()?,
                None => json!({}),
            };
            client.run(json!({"type": "fire_event", "event_type": "steward_response", "event_data": {"id": call.id, "response": response}})).await.ok()
        });
    }
}
