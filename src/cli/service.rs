//! Connects the adapters to `app`: for a real home in `run`, and for a described one in `simulate`.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};

use crate::adapters::simulated_house::{Description, House, RealTimeHouse};
use crate::adapters::sqlite::Store;
use crate::adapters::{hass, http, llm, mqtt, supervisor, wyoming};
use crate::agent::{Input, Memory};
use crate::app::ports::{HomeConnection, Storage};
use crate::app::settings::{Choices, Settings};
use crate::app::{self, Shared, now};
use crate::base::units::seconds;

/// The time allowed for restoring loads at shutdown; Docker waits 10 s by default. The final `LAST_COMMAND` of it is
/// left for the last command to arrive.
const STOP_TIME: Duration = seconds(8);
const LAST_COMMAND: Duration = seconds(2);

pub async fn listen(address: SocketAddr, setting: &str) -> Result<TcpListener> {
    TcpListener::bind(address).await.with_context(|| format!("cannot listen on {address} (`{setting}`)"))
}

/// Runs the core with the panel and the language model, which every home has, and with `adapters`.
async fn serve(
    settings: Settings,
    store: (Store, Memory),
    panel: TcpListener,
    adapters: impl AsyncFnOnce(&Arc<Shared>) -> Result<()>,
) -> Result<()> {
    let model = Box::new(llm::Client(settings.model.clone()));
    let with_panel = async |shared: &Arc<Shared>| {
        tokio::spawn(http::serve(panel, shared.clone()));
        adapters(shared).await
    };
    app::serve(settings, store, model, with_panel).await
}

/// `steward run`. Returns after SIGTERM or Ctrl-C, once the loads are restored or `STOP_TIME` is up. Fails on an error
/// that retrying can't fix.
pub async fn run(settings: Settings) -> Result<()> {
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    let (voice, http) =
        (listen(settings.wyoming.listen, "wyoming.listen").await?, listen(settings.http.listen, "http.listen").await?);
    let store = Store::open(&settings.data_dir, settings.history_days)?;
    let adapters = async |shared: &Arc<Shared>| {
        tokio::spawn(supervisor::announce(shared.settings.supervisor.clone(), voice.local_addr()?.port()));
        tokio::spawn(wyoming::serve(voice, shared.settings.wyoming.allow.clone(), shared.inbox.clone()));
        let own = shared.clone();
        tokio::spawn(mqtt::serve(shared.clone(), move || {
            let own = own.clone();
            async move { supervisor::broker(&own.settings.supervisor, &own.settings.mqtt).await }
        }));
        let stop = async {
            tokio::select! {
                _ = terminate.recv() => {}
                _ = interrupt.recv() => {}
            }
            shared.inbox.tell(Input::Stop(now() + (STOP_TIME - LAST_COMMAND))).await;
            tokio::time::sleep(STOP_TIME).await;
            tracing::warn!("not every load is back; the next start or the safety net will see to them");
        };
        tokio::select! {
            Err(error) = hass::stay_connected(shared) => Err(error),
            () = stop => Ok(()),
        }
    };
    serve(settings, store, http, adapters).await
}

/// Runs the core and the panel in a described home until `visit` returns. The description's load settings are stored as
/// panel choices, so that they can be changed there. Its battery replaces the one in `settings`.
pub async fn simulate(
    settings: Settings,
    description: Description,
    mut store: Store,
    http: TcpListener,
    visit: impl AsyncFnOnce(&Shared, &RealTimeHouse) -> Result<()>,
) -> Result<()> {
    let rules = description.household(&Settings::default()).rules;
    store.save_choices(&Choices { loads: rules.loads, sensors: rules.sensors, ..Choices::default() })?;
    let settings = Settings { battery: rules.battery, ..settings };
    let adapters = async |shared: &Arc<Shared>| {
        let house = RealTimeHouse::new(House::new(description, now()), shared.inbox.clone());
        let home: Arc<dyn HomeConnection> = Arc::new(house.clone());
        shared.status.send_modify(|status| (status.home, status.ready) = (Some(home), true));
        let introduction = house.lock().introduction();
        house.report(introduction).await;
        tokio::spawn(house.clone().play());
        visit(shared, &house).await
    };
    serve(settings, (store, Memory::default()), http, adapters).await
}
