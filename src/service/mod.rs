//! Joins the core to the clock, the store and the adapters.

mod backend;
mod clerk;
mod driver;
mod inbox;
pub mod packs;
mod shared;

use std::net::SocketAddr;
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
pub use backend::Backend;
use clerk::Chore;
use driver::Driver;
pub use inbox::{Inbox, Letter};
pub use shared::{Shared, Status};
use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};

use crate::agent::{Agent, Household, Input, Memory};
use crate::settings::{Choices, Settings};
use crate::simulation::{Description, House};
use crate::store::Store;
use crate::units::{Time, seconds};
use crate::{hass, http, mqtt, supervisor, wyoming};

/// Docker waits 10 s by default. The last two of these are for the last command to arrive.
const STOP_TIME: Duration = seconds(8);
const LAST_COMMAND: Duration = seconds(2);

pub fn now() -> Time {
    Time::default() + SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default()
}

pub async fn listen(address: SocketAddr, setting: &str) -> Result<TcpListener> {
    TcpListener::bind(address).await.with_context(|| format!("cannot listen on {address} (`{setting}`)"))
}

/// Runs the core and the panel until `outside` ends or the core has stopped, and then writes what is left.
async fn serve(
    settings: Settings,
    (store, memory): (Store, Memory),
    http: TcpListener,
    outside: impl AsyncFnOnce(&Arc<Shared>) -> Result<()>,
) -> Result<()> {
    let (choices, household) = (store.choices()?, settings.household());
    let household = Household { rules: choices.under(household.rules), ..household };
    let agent = Agent::new(household, Arc::new(packs::languages(&settings)?), memory);
    let (inbox, letters) = Inbox::new();
    let installation = store.installation()?;
    let (clerk, thread) = clerk::hire(store, inbox.clone());
    let shared = Shared::new(settings, installation, inbox, clerk, choices);
    tokio::spawn(http::serve(http, shared.clone()));
    let result = tokio::select! {
        result = outside(&shared) => result,
        () = Driver::work(shared.clone(), agent, letters) => Ok(()),
    };
    shared.clerk.give(Chore::Leave);
    let _ = thread.join();
    result
}

/// Returns on SIGTERM or Ctrl-C, once the loads are back, or with a fault that waiting won't mend.
pub async fn run(settings: Settings) -> Result<()> {
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    let (voice, http) =
        (listen(settings.wyoming.listen, "wyoming.listen").await?, listen(settings.http.listen, "http.listen").await?);
    let store = Store::open(&settings.data_dir, settings.history_days)?;
    let outside = async |shared: &Arc<Shared>| {
        tokio::spawn(supervisor::announce(shared.settings.supervisor.clone(), voice.local_addr()?.port()));
        tokio::spawn(wyoming::serve(voice, shared.settings.wyoming.allow.clone(), shared.inbox.clone()));
        tokio::spawn(mqtt::serve(shared.clone()));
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
    serve(settings, store, http, outside).await
}

/// Runs the core and the panel in a described home for as long as `visit` takes.
/// What the description says of its loads counts as chosen in the panel, so that it can be changed there.
pub async fn simulate(
    settings: Settings,
    description: Description,
    mut store: Store,
    http: TcpListener,
    visit: impl AsyncFnOnce(&Shared, &Mutex<House>) -> Result<()>,
) -> Result<()> {
    let rules = description.household(&Settings::default()).rules;
    store.save_choices(&Choices { loads: rules.loads, sensors: rules.sensors, ..Choices::default() })?;
    let house = House::new(description, now());
    let (introduction, house) = (house.introduction(), Arc::new(Mutex::new(house)));
    let outside = async |shared: &Arc<Shared>| {
        shared.status.send_modify(|status| (status.backend, status.ready) = (Backend::Simulated(house.clone()), true));
        for input in introduction {
            shared.inbox.tell(input).await;
        }
        visit(shared, &house).await
    };
    serve(settings, (store, Memory::default()), http, outside).await
}
