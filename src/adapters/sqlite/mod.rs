//! The `Storage` port on SQLite: the ledger, the panel's choices, what was learned, and the history.

mod backup;
mod backup_hold;
mod database;
mod history;
mod ledger;
mod memory;
mod migrations;
mod reserve;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail};
pub use backup::snapshot;
pub use backup_hold::{hold, release};
use database::{Database, Durability, FILE, LOCK};
pub use history::messages_in;
use ledger::LedgerWriter;
use serde::Serialize;
use serde_json::Value;

use crate::agent::{Flows, Memory, Record};
use crate::app::ports::{HistoryKind, Page, Storage};
use crate::app::settings::Choices;
use crate::base::home::{EntityId, Setting};
use crate::base::units::{Time, minutes};
use crate::decisions::energy::{Experience, Ledger};
use crate::decisions::wishes::WishMemory;
use memory::{CHOICES, EXPERIENCE, INSTALLATION, LEDGER, WISH_MEMORY, put, recall, recall_or_set_aside};

const DAY: Duration = minutes(24 * 60);

pub struct Store {
    database: Database,
    ledger: LedgerWriter,
    history_days: u16,
    /// Held for as long as the store is open.
    _lock: Option<File>,
}

fn load(folder: &Path) -> Result<(Database, LedgerWriter, Memory)> {
    let mut database = Database::open(folder)?;
    if database.version()? == 0 {
        database.migrate()?;
    }
    // The reserve's ledger is in the database's old format, so it is moved in before the migrations run.
    let (writer, reserved) = LedgerWriter::open(folder, &mut database)?;
    database.migrate()?;
    let rows = database.read();
    recall::<Choices>(rows, CHOICES)?;
    let memory = Memory {
        ledger: reserved.map_or_else(|| recall(rows, LEDGER), |json| Ok(serde_json::from_str(json.get())?))?,
        experience: recall_or_set_aside(rows, EXPERIENCE)?,
        wish_memory: recall_or_set_aside(rows, WISH_MEMORY)?,
    };
    Ok((database, writer, memory))
}

fn lock(folder: &Path) -> Result<File> {
    let lock = std::fs::create_dir_all(folder)
        .and_then(|()| backup::notice_restore(folder))
        .and_then(|()| File::create(folder.join(LOCK)))
        .with_context(|| format!("cannot write to the data folder {} (`data_dir`)", folder.display()))?;
    if matches!(lock.try_lock(), Err(std::fs::TryLockError::WouldBlock)) {
        bail!("another Steward is using the data folder {}", folder.display());
    }
    Ok(lock)
}

impl Store {
    /// Opens or creates the database, and returns what is stored. A damaged one is renamed, logged and replaced.
    pub fn open(folder: &Path, history_days: u16) -> Result<(Self, Memory)> {
        let lock = lock(folder)?;
        let loaded = backup::adopt_snapshot(folder).and_then(|()| load(folder)).or_else(|error| {
            if !database::is_damage(&error) {
                return Err(error);
            }
            let aside = database::set_aside(folder)?;
            tracing::error!(
                "the database was damaged ({error}) and is kept as {}; if an event was running, check its devices",
                aside.display()
            );
            load(folder)
        });
        let (database, ledger, mut memory) =
            loaded.with_context(|| format!("cannot open {}", folder.join(FILE).display()))?;
        let mut store = Self { database, ledger, history_days, _lock: Some(lock) };
        backup::after_restore(folder, || store.drop_old_event(&mut memory.ledger));
        Ok((store, memory))
    }

    /// Drops the events of a restored ledger that is over a day old. The safety net has long restored their loads, so a
    /// load that is off now is off on purpose.
    fn drop_old_event(&mut self, ledger: &mut Ledger) {
        if ledger.latest().is_some_and(|latest| crate::app::now().since(latest) > DAY) {
            ledger.abandon_events();
            if let Err(error) = self.save(ledger) {
                tracing::error!("cannot write to the database: {error:#}");
            }
        }
    }

    /// Reads the panel's choices while Steward may be running. They are empty if there is no database yet.
    pub fn choices_in(folder: &Path) -> Result<Choices> {
        let path = folder.join(FILE);
        let choices = path.exists().then(|| recall(&database::read_only(&path)?, CHOICES)).transpose();
        choices.map(Option::unwrap_or_default).with_context(|| format!("cannot read {}", path.display()))
    }

    /// For the demo, which leaves nothing behind.
    pub fn in_memory() -> Result<Self> {
        let mut database = Database::in_memory()?;
        database.migrate()?;
        Ok(Self { database, ledger: LedgerWriter::default(), history_days: 1, _lock: None })
    }

    fn keep(&mut self, name: &str, value: &impl Serialize) -> Result<()> {
        self.database.write(Durability::Synced, |rows| put(rows, name, value))
    }
}

impl Storage for Store {
    fn installation(&self) -> Result<String> {
        recall(self.database.read(), INSTALLATION)
    }

    fn choices(&self) -> Result<Choices> {
        recall(self.database.read(), CHOICES)
    }

    fn save_choices(&mut self, choices: &Choices) -> Result<()> {
        self.keep(CHOICES, choices)
    }

    fn save(&mut self, ledger: &Ledger) -> Result<()> {
        self.ledger.save(&mut self.database, &serde_json::value::to_raw_value(ledger)?)
    }

    fn save_wish_memory(&mut self, wish_memory: &WishMemory) -> Result<()> {
        self.keep(WISH_MEMORY, wish_memory)
    }

    fn save_experience(&mut self, experience: &Experience) -> Result<()> {
        self.keep(EXPERIENCE, experience)
    }

    fn record(&mut self, records: &[Record]) -> Result<()> {
        history::record(&mut self.database, if self.history_days > 0 { records } else { &[] })
    }

    fn record_event(&mut self, started_at: Time, report: &Value) -> Result<()> {
        history::record_event(&mut self.database, self.history_days > 0, started_at, report)
    }

    fn history(&self, kind: HistoryKind, page: Page) -> Result<Vec<Value>> {
        history::page(&self.database, kind, page)
    }

    fn dismiss(&mut self, id: i64) -> Result<bool> {
        history::dismiss(&mut self.database, id)
    }

    fn power(&self, from: Time, until: Time, step: Duration) -> Result<Vec<(Time, Flows)>> {
        history::power(&self.database, from, until, step)
    }

    fn commands(&self, id: &EntityId, from: Time, to: Time) -> Result<Vec<(String, Option<Setting>)>> {
        history::commands(&self.database, id, from, to)
    }

    fn prune(&mut self, now: Time) -> Result<()> {
        history::prune(&mut self.database, now - DAY * self.history_days.into())
    }
}
