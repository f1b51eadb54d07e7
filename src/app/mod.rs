//! The running application: connects the core to the clock and, through `ports`, to the outside world.
//!
//! Adapters send inputs to the `Inbox`. The `driver` hands them to the core (`Agent`), and carries out its outputs.

pub mod actions;
pub mod checklist;
mod clock;
mod driver;
pub mod files;
mod inbox;
pub mod packs;
pub mod ports;
mod recall;
pub mod settings;
mod shared;
mod store_writer;

use std::sync::Arc;

use anyhow::Result;
pub use clock::now;
use driver::Driver;
pub use inbox::{ConnectionEvent, Inbox, Message};
use ports::{LanguageModel, Storage};
use settings::Settings;
pub use shared::{Shared, Status};
use store_writer::StoreJob;

use crate::agent::{Agent, Memory};

/// Runs the core until `adapters` returns or the core stops, and then finishes the pending writes.
pub async fn serve(
    settings: Settings,
    (store, memory): (impl Storage + 'static, Memory),
    model: Box<dyn LanguageModel>,
    adapters: impl AsyncFnOnce(&Arc<Shared>) -> Result<()>,
) -> Result<()> {
    let choices = store.choices()?;
    let agent = Agent::new(choices.added_to(settings.household()), Arc::new(packs::languages(&settings)?), memory);
    let (inbox, messages) = Inbox::new();
    let installation = store.installation()?;
    let (store_writer, thread) = store_writer::start(store, inbox.clone());
    let shared = Shared::new(settings, installation, inbox, store_writer, model, choices);
    let result = tokio::select! {
        result = adapters(&shared) => result,
        () = Driver::work(shared.clone(), agent, messages) => Ok(()),
    };
    shared.store_writer.queue(StoreJob::Stop);
    let _ = thread.join();
    result
}
