//! Looks at the live home once, and changes nothing in it.

use anyhow::Result;

use crate::agent::{Agent, Input};
use crate::hass::{self, Link, News};
use crate::service::{Inbox, Letter, now};
use crate::settings::Settings;

/// Loads the home into the agent, and then lets `ask` use the connection.
pub async fn visit<T>(agent: &mut Agent, settings: &Settings, ask: impl AsyncFnOnce(Option<Link>) -> T) -> Result<T> {
    let (inbox, mut letters) = Inbox::new();
    let loading = async {
        let mut link = None;
        while let Some(letter) = letters.recv().await {
            match letter {
                Letter::News(News::Connected(connected)) => link = Some(connected),
                Letter::Input(input) => {
                    let is_last = matches!(input, Input::States(_));
                    agent.handle(input, now());
                    if is_last {
                        break;
                    }
                }
                _ => {}
            }
        }
        letters.close();
        ask(link).await
    };
    tokio::select! {
        Err(error) = hass::watch(&settings.home_assistant, &inbox) => Err(error),
        answer = loading => Ok(answer),
    }
}
