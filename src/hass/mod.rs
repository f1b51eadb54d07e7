//! The adapter for Home Assistant. Its JSON goes no further than this module.

mod assist;
mod builtin;
mod calls;
mod install;
mod overheard;
mod registries;
mod safety_net;
mod session;
mod socket;
mod states;

use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use install::Rest;
use overheard::Ear;
use safety_net::Automation;
use serde_json::{Value, json};
use session::Session;
use socket::{Client, Hopeless, Refused, Socket};
use tokio::time::Instant;

use crate::agent::{CallError, Dispatch, Input, Pass, Reply};
use crate::checklist::Assist;
use crate::demand::{Net, Notice};
use crate::service::{Inbox, Shared};
use crate::settings::HomeAssistant;
use crate::units::{Scale, seconds};

const FIRST_RETRY: Duration = Duration::from_millis(250);
const SLOWEST_RETRY: Duration = seconds(5);

/// The way to act on a connected home.
#[derive(Clone)]
pub struct Link {
    client: Client,
    scale: Scale,
    /// `None` while it only watches.
    config: Option<(Rest, Automation)>,
    ear: Ear,
}

pub enum News {
    Connected(Link),
    /// Whether the actions can be called.
    Installed(bool),
    /// Why Steward is not connected, or has no actions.
    Fault(String),
    /// Whether another Steward answers the same Home Assistant.
    Rival(bool),
}

impl Link {
    pub async fn send(&self, dispatch: &Dispatch) -> Result<(), CallError> {
        for (index, message) in calls::messages(dispatch, self.scale).into_iter().enumerate() {
            let answered = self.ear.expect(&message);
            let result = self.client.run(message).await;
            answered();
            result.map_err(|error| match index == 0 && error.is::<Refused>() {
                true => CallError::Refused(error.to_string()),
                false => CallError::Unsure(error.to_string()),
            })?;
        }
        Ok(())
    }

    pub async fn set_net(&self, net: &Net) -> Result<()> {
        let Some((rest, automation)) = &self.config else { bail!("Steward only watches") };
        automation.set(&self.client, rest, net, self.scale).await
    }

    /// Shows a notification in Home Assistant's sidebar, or with no message takes it away.
    pub async fn notify(&self, id: &str, message: Option<String>) {
        let (service, mut data) = match message {
            Some(message) => ("create", json!({"title": "Steward", "message": message})),
            None => ("dismiss", json!({})),
        };
        data["notification_id"] = format!("steward_{id}").into();
        let call = json!({"type": "call_service", "domain": "persistent_notification", "service": service, "service_data": data});
        let _ = self.client.run(call).await;
    }

    pub async fn assist(&self) -> Assist {
        assist::look(&self.client).await
    }

    /// Takes out what Steward has put into Home Assistant. Returns the blueprints that are in use, and stay.
    pub async fn remove_all(&self) -> Result<Vec<String>> {
        let Some((rest, automation)) = &self.config else { return Ok(Vec::new()) };
        automation.set(&self.client, rest, &Net::default(), self.scale).await?;
        install::remove(&self.client, rest).await
    }

    /// Fires an event, and doesn't wait for it.
    pub fn announce(&self, notice: Notice, data: Value) {
        let event = match notice {
            Notice::Started => "steward_started",
            Notice::Shortfall => "steward_shortfall",
            Notice::Ended => "steward_ended",
            Notice::Replaced | Notice::Tried => return,
        };
        let client = self.client.clone();
        tokio::spawn(async move {
            client.run(json!({"type": "fire_event", "event_type": event, "event_data": data})).await
        });
    }

    pub async fn pass(&self, pass: &Pass) -> Option<Reply> {
        builtin::ask(&self.client, pass)
            .await
            .inspect_err(|error| tracing::warn!("the built-in agent failed: {error:#}"))
            .ok()?
    }
}

fn check_token(settings: &HomeAssistant) -> Result<()> {
    if settings.token.reveal().is_empty() {
        bail!("no token: set `home_assistant.token`, or STEWARD_HOME_ASSISTANT__TOKEN, to a long-lived access token");
    }
    Ok(())
}

/// One connection. The error says why it ended, or never began.
async fn connection(settings: &HomeAssistant, inbox: &Inbox, serves: Option<(&Rest, &Shared)>) -> anyhow::Error {
    let (error, what) = match Socket::connect(settings).await {
        Ok((socket, client)) => (Session::new(client, inbox, serves).run(socket).await, "lost"),
        Err(error) => (error, "cannot reach"),
    };
    inbox.tell(Input::Lost).await;
    if error.is::<Hopeless>() { error } else { anyhow!("{what} Home Assistant at {}: {error:#}", settings.url.0) }
}

/// Keeps a connection up. Returns only for a fault that trying again won't mend.
pub async fn stay_connected(shared: &Shared) -> Result<std::convert::Infallible> {
    let (settings, inbox) = (&shared.settings.home_assistant, &shared.inbox);
    check_token(settings)?;
    let rest = Rest::new(settings)?;
    let (mut wait, mut last_fault) = (FIRST_RETRY, String::new());
    loop {
        let began = Instant::now();
        let error = connection(settings, inbox, Some((&rest, shared))).await;
        if error.is::<Hopeless>() {
            return Err(error);
        }
        inbox.news(News::Fault(error.to_string())).await;
        if began.elapsed() > 4 * SLOWEST_RETRY {
            (wait, last_fault) = (FIRST_RETRY, String::new());
        }
        if std::mem::replace(&mut last_fault, error.to_string()) != last_fault {
            tracing::warn!("{last_fault}; trying again until it answers");
        }
        tokio::time::sleep(wait).await;
        wait = (2 * wait).min(SLOWEST_RETRY);
    }
}

/// Follows the home once, and changes nothing in it.
pub async fn watch(settings: &HomeAssistant, inbox: &Inbox) -> Result<std::convert::Infallible> {
    check_token(settings)?;
    Err(connection(settings, inbox, None).await)
}
