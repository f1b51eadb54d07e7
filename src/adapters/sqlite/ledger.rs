//! Stores the ledger's JSON in the database, or in the reserve file while writes to the database fail.

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::value::RawValue;

use super::database::{Database, Durability};
use super::memory::{LEDGER, put, row};
use super::reserve::{self, Reserve, Stamp};
use crate::base::text::fingerprint;

/// The row with the ledger's stamp. Both are written in one transaction, so a commit makes the reserve's copy stale
/// even if Steward crashes right after it.
const STAMP: &str = "ledger.stamp";

/// Writes the ledger. The default value has no reserve file, for a database in memory.
#[derive(Default)]
pub struct LedgerWriter {
    /// The stamp of the last ledger given to `save`, whether or not it was written.
    stamp: Stamp,
    reserve: Option<Reserve>,
}

impl LedgerWriter {
    /// If the reserve has a newer ledger, moves it into the database. If that write fails, returns the ledger.
    pub fn open(folder: &Path, database: &mut Database) -> Result<(Self, Option<Box<RawValue>>)> {
        let ledger = row(database.read(), LEDGER)?;
        let stored = row(database.read(), STAMP)?.and_then(|json| serde_json::from_str::<Stamp>(&json).ok());
        // 0.1.0 wrote no stamp. A name derived from the ledger is the same at the next start, even if unsaved.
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
            // If this fails, the stamp is written with the next ledger.
            let _ = database.write(Durability::Synced, |rows| put(rows, STAMP, &writer.stamp));
        }
        if let Err(error) = writer.reset_reserve(ledger.map_or(0, |json| json.len())) {
            tracing::warn!("cannot allocate {}, which keeps the ledger on a full disk: {error}", reserve::FILE);
        }
        Ok((writer, None))
    }

    /// Fails if the write to the database failed, even if the reserve has stored the ledger.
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
        // A failure here is harmless: the ledger is stored, and the next commit tries again.
        let _ = self.reset_reserve(ledger.get().len());
        Ok(())
    }

    fn reset_reserve(&mut self, ledger_bytes: usize) -> std::io::Result<()> {
        self.reserve.as_mut().map_or(Ok(()), |reserve| reserve.reset(ledger_bytes))
    }
}
