//! Read-only access to the real home, for subcommands that run without the server.

use std::sync::Arc;

use anyhow::Result;

use crate::adapters::hass;
use crate::adapters::sqlite::Store;
use crate::agent::Household;
use crate::agent::{Agent, Input};
use crate::app::ports::HomeConnection;
use crate::app::settings::Settings;
use crate::app::{ConnectionEvent, Inbox, Message, now};

/// Loads the home and its feeds into the agent, and then lets `ask` use the connection.
pub async fn visit<T>(
    agent: &mut Agent,
    settings: &Settings,
    ask: impl AsyncFnOnce(Option<Arc<dyn HomeConnection>>) -> T,
) -> Result<T> {
    let (inbox, mut messages) = Inbox::new();
    let loading = async {
        let mut link = None;
        while let Some(message) = messages.recv().await {
            match message {
                Message::ConnectionEvent(ConnectionEvent::Connected(connected)) => link = Some(connected),
                Message::Input(input) => {
                    let is_last = matches!(input, Input::Feeds(_));
                    agent.handle(input, now());
                    if is_last {
                        break;
                    }
                }
                Message::Look(look) => look(agent, now()),
                _ => {}
            }
        }
        messages.close();
        ask(link).await
    };
    tokio::select! {
        Err(error) = hass::watch(&settings.home_assistant, &inbox) => Err(error),
        answer = loading => Ok(answer),
    }
}

/// The household's settings with the panel's choices applied, as a running Steward has them.
pub fn household(settings: &Settings) -> Result<Household> {
    Ok(Store::choices_in(&settings.data_dir)?.added_to(settings.household()))
}
