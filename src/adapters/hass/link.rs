//! The `HomeConnection` port, implemented for a connected Home Assistant.

use anyhow::{Result, bail};
use async_trait::async_trait;
use serde_json::{Value, json};

use super::install::{self, Rest};
use super::own_calls::OwnCalls;
use super::safety_net::Automation;
use super::socket::{Client, Refused};
use super::{assist, builtin, calls, recorder};
use crate::agent::{CallError, Dispatch, Pass, Reply};
use crate::app::ports::{Assist, HomeConnection};
use crate::base::home::{EntityId, Setting};
use crate::base::units::{Scale, Time};
use crate::decisions::energy::{Net, Notice};
use crate::decisions::past::Actor;

pub struct Link {
    pub client: Client,
    pub scale: Scale,
    /// What is needed to write the safety net and to uninstall. `None` on a read-only connection.
    pub config: Option<(Rest, Automation)>,
    pub own_calls: OwnCalls,
}

#[async_trait]
impl HomeConnection for Link {
    async fn send(&self, dispatch: &Dispatch) -> Result<(), CallError> {
        for (index, message) in calls::messages(dispatch, self.scale).into_iter().enumerate() {
            let answered = self.own_calls.expect(&message);
            let result = self.client.run(message).await;
            answered();
            result.map_err(|error| match index == 0 && error.is::<Refused>() {
                true => CallError::Refused(error.to_string()),
                false => CallError::Unsure(error.to_string()),
            })?;
        }
        Ok(())
    }

    async fn states_since(&self, id: &EntityId, since: Time) -> Result<Vec<(Time, Setting)>> {
        recorder::states_since(&self.client, id, since).await
    }

    async fn who_changed(&self, id: &EntityId, at: Time) -> Result<Option<Actor>> {
        recorder::who_changed(&self.client, id, at).await
    }

    async fn imported(&self, from: Time, to: Time) -> Result<Option<f64>> {
        recorder::imported(&self.client, from, to).await
    }

    async fn set_net(&self, net: &Net) -> Result<()> {
        let Some((rest, automation)) = &self.config else { bail!("Steward only watches") };
        automation.set(&self.client, rest, net, self.scale).await
    }

    async fn notify(&self, id: &str, message: Option<String>) {
        let (service, mut data) = match message {
            Some(message) => ("create", json!({"title": "Steward", "message": message})),
            None => ("dismiss", json!({})),
        };
        data["notification_id"] = format!("steward_{id}").into();
        let call = json!({"type": "call_service", "domain": "persistent_notification", "service": service, "service_data": data});
        let _ = self.client.run(call).await;
    }

    async fn assist(&self) -> Option<Assist> {
        Some(assist::look(&self.client).await)
    }

    async fn remove_all(&self) -> Result<Vec<String>> {
        let Some((rest, automation)) = &self.config else { return Ok(Vec::new()) };
        automation.set(&self.client, rest, &Net::default(), self.scale).await?;
        install::remove(&self.client, rest).await
    }

    fn announce(&self, notice: Notice, data: Value) {
        let event = match notice {
            Notice::Started => "steward_started",
            Notice::Shortfall => "steward_shortfall",
            Notice::Ended => "steward_ended",
            Notice::RunShortfall => "steward_run_shortfall",
            Notice::RunEnded => "steward_run_ended",
            Notice::Replaced | Notice::Tried => return,
        };
        let client = self.client.clone();
        tokio::spawn(async move {
            client.run(json!({"type": "fire_event", "event_type": event, "event_data": data})).await
        });
    }

    async fn pass(&self, pass: &Pass) -> Option<Reply> {
        builtin::ask(&self.client, pass)
            .await
            .inspect_err(|error| tracing::warn!("the built-in agent failed: {error:#}"))
            .ok()?
    }
}
