//! What the tasks of one connection to the broker share.

use crate::app::Shared;
use crate::app::settings::Mqtt;
use rumqttc::v5::AsyncClient;
use rumqttc::v5::mqttbytes::QoS;
use std::sync::Arc;
use tokio::sync::{Notify, Semaphore, mpsc};

pub struct Connection<'a> {
    pub settings: &'a Mqtt,
    pub shared: &'a Shared,
    pub client: AsyncClient,
    /// Signalled when Home Assistant's status changes, so that the device and its state are published again.
    pub must_republish: Notify,
    /// One permit for each request that is not answered yet.
    pub open: Arc<Semaphore>,
    pub to_communities: mpsc::Sender<(String, Vec<u8>)>,
}

impl Connection<'_> {
    pub fn topic(&self, name: &str) -> String {
        format!("{}/{name}", self.settings.topic.0)
    }

    pub async fn retain(&self, topic: String, payload: String) {
        let _ = self.client.publish(topic, QoS::AtLeastOnce, true, payload).await;
    }
}
