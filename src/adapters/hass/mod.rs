//! The adapter for Home Assistant. Its JSON goes no further than this module.

mod assist;
mod builtin;
mod calls;
mod capacity;
mod dashboard;
mod feeds;
mod install;
mod link;
mod own_calls;
mod recorder;
mod registries;
mod safety_net;
mod session;
mod socket;
mod states;

use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use install::Rest;
use session::Session;
use socket::{Fatal, Socket};
use tokio::time::Instant;

use crate::agent::Input;
use crate::app::settings::HomeAssistant;
use crate::app::{ConnectionEvent, Inbox, Shared};
use crate::base::units::seconds;

const FIRST_RETRY: Duration = Duration::from_millis(250);
const SLOWEST_RETRY: Duration = seconds(5);

fn check_token(settings: &HomeAssistant) -> Result<()> {
    if settings.token.reveal().is_empty() {
        bail!("no token: set `home_assistant.token`, or STEWARD_HOME_ASSISTANT__TOKEN, to a long-lived access token");
    }
    Ok(())
}

/// Runs one connection until it fails, and returns the reason. Without `serves` the connection is read-only.
async fn connection(settings: &HomeAssistant, inbox: &Inbox, serves: Option<(&Rest, &Shared)>) -> anyhow::Error {
    let (error, what) = match Socket::connect(settings).await {
        Ok((socket, client)) => (Session::new(client, inbox, serves).run(socket).await, "lost"),
        Err(error) => (error, "cannot reach"),
    };
    inbox.tell(Input::Lost).await;
    if error.is::<Fatal>() { error } else { anyhow!("{what} Home Assistant at {}: {error:#}", settings.url.0) }
}

/// Connects, and reconnects after each failure. Returns only for an error that retrying can't fix.
pub async fn stay_connected(shared: &Shared) -> Result<std::convert::Infallible> {
    let (settings, inbox) = (&shared.settings.home_assistant, &shared.inbox);
    check_token(settings)?;
    let rest = Rest::new(settings)?;
    let (mut wait, mut last_fault) = (FIRST_RETRY, String::new());
    loop {
        let began = Instant::now();
        let error = connection(settings, inbox, Some((&rest, shared))).await;
        if error.is::<Fatal>() {
            return Err(error);
        }
        inbox.report_connection(ConnectionEvent::Fault(error.to_string())).await;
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

/// Sends the home's layout, states and feeds to the inbox over one read-only connection. Does not reconnect. The
/// inbox's reader has to answer `Message::Look`, by which the session learns the configured sensors.
pub async fn watch(settings: &HomeAssistant, inbox: &Inbox) -> Result<std::convert::Infallible> {
    check_token(settings)?;
    Err(connection(settings, inbox, None).await)
}
