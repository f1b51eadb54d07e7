//! Keeps the ledger's JSON in the database, or in the reserve while the database refuses it.

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::value::RawValue;

use super::database::{Database, Durability};
use super::memory::{LEDGER, put, row};
use super::reserve::{self, Reserve, Stamp};
use crate::base::text::fingerprint;

/// The row that is written together with the ledger. So the commit itself outdates the reserve, whenever a crash comes.
const STAMP: &str = "ledger.stamp";

/// The default has no reserve.
#[derive(Default)]
pub struct LedgerWriter {
    /// Of the last ledger that was offered, whether or not it was written.
    stamp: Stamp,
    reserve: Option<Reserve>,
}

impl LedgerWriter {
    /// Moves a newer ledger from the reserve into the database, and returns it if the database still refuses it.
    pub fn open(folder: &Path, database: &mut Database) -> Result<(Self, Option<Box<RawValue>>)> {
        let ledger = row(database.read(), LEDGER)?;
        let stored = row(database.read(), STAMP)?.and_then(|json| serde_json::from_str::<Stamp>(&json).ok());
        // 0.1.0 wrote no stamp. A name made from its ledger is the same at the next start, even if it can't be written.
        let stamp = stored.clone().unwrap_or_else(|| {
            let name = ledger.as_deref().map_or_else(|| fastrand::u64(..).to_string(), |json| fingerprint([json]));
            Stamp { database: name, serial: 0 }
        });
        let (reserve, newer) = Reserve::open(folder, &stamp)
            .with_context(|| format!("cannot open {}", folder.join(reserve::FILE).display()))?;
        let mut writer = Self { stamp, reserve: Some(reserve) };
        if let Some((stamp, ledger)) = newer {
            writer.stamp = stamp;
            let refused = writer.commit(database, &ledger).is_err().then_some(ledger);
            return Ok((writer, refused));
        }
        if stored.is_none() {
            // If this fails, the first ledger that is written brings the stamp.
            let _ = database.write(Durability::Synced, |rows| put(rows, STAMP, &writer.stamp));
        }
        if let Err(error) = writer.reset_reserve(ledger.map_or(0, |json| json.len())) {
            tracing::warn!("cannot allocate {}, which keeps the ledger on a full disk: {error}", reserve::FILE);
        }
        Ok((writer, None))
    }

    /// An error means that the database refused it, even if the reserve took it.
    pub fn save(&mut self, database: &mut Database, ledger: &RawValue) -> Result<()> {
        self.stamp.serial += 1;
        let Err(error) = self.commit(database, ledger) else { return Ok(()) };
        match self.reserve.as_mut().map(|reserve| reserve.write(&self.stamp, ledger)) {
            Some(Err(why)) => Err(error.context(format!("{} can't keep the ledger either ({why})", reserve::FILE))),
            _ => Err(error),
        }
    }

    fn commit(&mut self, database: &mut Database, ledger: &RawValue) -> Result<()> {
        database.write(Durability::Synced, |rows| {
            put(rows, LEDGER, &ledger)?;
            put(rows, STAMP, &self.stamp)
        })?;
        // The ledger is safe, and the next commit tries this again.
        let _ = self.reset_reserve(ledger.get().len());
        Ok(())
    }

    fn reset_reserve(&mut self, ledger_bytes: usize) -> std::io::Result<()> {
        self.reserve.as_mut().map_or(Ok(()), |reserve| reserve.reset(ledger_bytes))
    }
}
