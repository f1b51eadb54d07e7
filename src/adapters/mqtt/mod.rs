//! The adapter for an MQTT broker: Steward's own entities, and requests on a topic.

mod communities;
mod connection;
mod device;

use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use rumqttc::Transport;
use rumqttc::v5::mqttbytes::QoS;
use rumqttc::v5::mqttbytes::v5::{Filter, LastWill, Packet, Publish};
use rumqttc::v5::{AsyncClient, ConnectionError, Event, EventLoop, MqttOptions};
use serde_json::{Map, Value};
use tokio::sync::{Notify, Semaphore, mpsc};

use crate::app::Shared;
use crate::app::actions;
use crate::app::settings::{Broker, Mqtt};
use crate::base::units::seconds;
use crate::decisions::energy::{Refusal, Request};
use connection::Connection;

/// The broker drops larger packets itself, so they don't break the connection.
const LARGEST_PACKET: u32 = 256 << 10;
const LARGEST_REQUEST: usize = 64 << 10;
/// Requests past this many unanswered ones are dropped.
const MOST_OPEN: usize = 128;
const REFRESH: Duration = seconds(5);
const RETRY: Duration = seconds(3);
/// How often to ask the Supervisor for a broker. It logs an error each time that it has none.
const LOOK_AGAIN: Duration = seconds(60);

/// Parses a request. Also returns the id that the sender gave it, for the response.
fn read(payload: &[u8]) -> (Value, Result<Request, Refusal>) {
    let refuse = |why: String| (Value::Null, Err(Refusal::Malformed(why)));
    if payload.len() > LARGEST_REQUEST {
        return refuse(format!("A request has at most {} KiB.", LARGEST_REQUEST >> 10));
    }
    match serde_json::from_slice::<Map<String, Value>>(payload.strip_prefix("\u{feff}".as_bytes()).unwrap_or(payload)) {
        Ok(mut fields) => {
            let (id, action) = (fields.remove("id").unwrap_or_default(), fields.remove("action").unwrap_or_default());
            // Over MQTT `id` identifies the request, so the id of an event or limit is sent as `claim_id`.
            let claim = fields.remove("claim_id");
            fields.extend(claim.map(|claim| ("id".into(), claim)));
            (id, actions::request(action.as_str().unwrap_or_default(), &fields))
        }
        Err(error) => refuse(format!(
            "A request is a JSON object, and this one breaks at line {}, column {}.",
            error.line(),
            error.column()
        )),
    }
}

impl Connection<'_> {
    /// Publishes the device, and then its state whenever that changes.
    async fn tell(&self) {
        let Mqtt { topic, discovery_topic, .. } = self.settings;
        let (mut changed, mut choices) = (self.shared.changes.subscribe(), self.shared.choices.subscribe());
        let config = format!("{}/device/{}/config", discovery_topic.0, device::id(&topic.0));
        loop {
            if self.shared.is_retired() {
                for topic in [config.clone(), self.topic("state"), self.topic("status")] {
                    self.retain(topic, String::new()).await;
                }
                drop(choices.wait_for(|choices| !choices.retired).await);
            }
            let (mut last, mut was_online, mut announced) = (None, None, None);
            loop {
                let state = self
                    .shared
                    .inbox
                    .look(|agent, now| agent.overview(now).as_ref().map(device::state))
                    .await
                    .flatten();
                let currency = state.as_ref().and_then(|state| state["currency"].as_str()).map(String::from);
                if announced.is_none() || (currency.is_some() && currency != announced) {
                    let currency = announced.insert(currency.unwrap_or_default());
                    self.retain(config.clone(), device::discovery(&topic.0, currency).to_string()).await;
                }
                if let Some(state) = state.as_ref().filter(|_| state != last) {
                    self.retain(self.topic("state"), state.to_string()).await;
                }
                if was_online.replace(state.is_some()) != Some(state.is_some()) {
                    self.retain(self.topic("status"), if state.is_some() { "online" } else { "offline" }.into()).await;
                }
                last = state;
                tokio::select! {
                    () = self.must_republish.notified() => break,
                    _ = choices.wait_for(|choices| choices.retired).map(drop) => break,
                    Ok(()) = changed.changed() => tokio::time::sleep(Duration::from_millis(200)).await,
                    () = tokio::time::sleep(if last.is_some() { REFRESH } else { seconds(1) }) => {}
                }
            }
        }
    }

    async fn take(&self, message: Publish) {
        let topic = String::from_utf8_lossy(&message.topic);
        if let Some(rest) = topic.strip_prefix(&format!("{}/", self.settings.communities_topic.0)) {
            let is_small = rest.len() + message.payload.len() <= communities::LARGEST_MESSAGE;
            return drop(is_small.then(|| self.to_communities.try_send((rest.into(), message.payload.to_vec()))));
        }
        if topic != self.topic("request") {
            return self.must_republish.notify_one();
        }
        // A retained request would be carried out again at every start.
        let Some(place) =
            self.open.clone().try_acquire_owned().ok().filter(|_| !message.retain && !message.payload.is_empty())
        else {
            return;
        };
        let (id, request) = read(&message.payload);
        let (answered, client, topic) =
            (self.shared.inbox.demand(request).await, self.client.clone(), self.topic("response"));
        tokio::spawn(async move {
            let mut response = answered.await.ok()?;
            response["claim_id"] = std::mem::replace(&mut response["id"], id);
            let sent = client.publish(topic, QoS::AtLeastOnce, false, response.to_string()).await;
            drop(place);
            sent.ok()
        });
    }

    async fn listen(&self, events: &mut EventLoop) -> ConnectionError {
        loop {
            match events.poll().await {
                Ok(Event::Incoming(Packet::Publish(message))) => self.take(message).await,
                Ok(Event::Incoming(Packet::ConnAck(_))) => {
                    self.shared.status.send_modify(|status| status.broker = Some(true))
                }
                Ok(_) => {}
                Err(error) => return error,
            }
        }
    }
}

/// Runs one connection until it fails, and returns the reason.
async fn connection(settings: &Mqtt, broker: &Broker, shared: &Shared) -> ConnectionError {
    let mut options = MqttOptions::new(device::id(&settings.topic.0), &broker.host, broker.port);
    let will = LastWill::new(format!("{}/status", settings.topic.0), "offline", QoS::AtLeastOnce, true, None);
    options.set_keep_alive(seconds(20)).set_max_packet_size(Some(LARGEST_PACKET));
    if !shared.is_retired() {
        options.set_last_will(will);
    }
    if !settings.username.is_empty() {
        options.set_credentials(&settings.username, settings.password.reveal());
    }
    if broker.tls {
        options.set_transport(Transport::tls_with_default_config());
    }
    let (client, mut events) = AsyncClient::new(options, 64);
    let (to_communities, arrivals) = mpsc::channel(communities::BURST as usize);
    let connection = Connection {
        to_communities,
        settings,
        shared,
        client,
        must_republish: Notify::new(),
        open: Arc::new(Semaphore::new(MOST_OPEN)),
    };
    let topics = [connection.topic("request"), format!("{}/status", settings.discovery_topic.0)];
    let joined = (!shared.settings.communities.join.is_empty()).then(|| format!("{}/#", settings.communities_topic.0));
    let filters = topics
        .into_iter()
        .chain(joined)
        .map(|topic| Filter { preserve_retain: true, ..Filter::new(topic, QoS::AtLeastOnce) });
    let _ = connection.client.subscribe_many(filters).await;
    tokio::select! {
        error = connection.listen(&mut events) => error,
        _ = futures_util::future::join(connection.tell(), connection.serve_communities(arrivals)) => ConnectionError::RequestsDone,
    }
}

/// Stays connected to the broker, if there is one. In an add-on, `find_broker` asks the Supervisor before each attempt,
/// because its broker may come and go, with a new password each time.
pub async fn serve<F: Future<Output = Option<Mqtt>>>(shared: Arc<Shared>, find_broker: impl Fn() -> F) {
    let (own, addon) = (&shared.settings.mqtt, &shared.settings.supervisor);
    let mut last_fault = String::new();
    while own.url.is_some() || addon.token.is_some() {
        let settings = if own.url.is_some() { Some(own.clone()) } else { find_broker().await };
        let Some((settings, broker)) = settings.as_ref().and_then(|settings| Some((settings, settings.url.as_ref()?)))
        else {
            shared.status.send_modify(|status| status.broker = None);
            tokio::time::sleep(LOOK_AGAIN).await;
            continue;
        };
        let fault = connection(settings, broker, &shared).await.to_string();
        shared.status.send_modify(|status| status.broker = Some(false));
        if fault != last_fault {
            tracing::warn!(
                "no connection to the MQTT broker at {}: {fault}; trying again until it answers",
                String::from(broker.clone())
            );
        }
        last_fault = fault;
        tokio::time::sleep(RETRY).await;
    }
}
