//! Backups of the data folder, and detecting at startup that one was restored.
//!
//! The Supervisor copies the files one by one while Steward runs. During a *hold* Steward makes no checkpoint, so the
//! main file doesn't change and the write-ahead log only grows. SQLite reads the complete transactions from any prefix
//! of a log, so such a copy is consistent. So is a copy made after Steward was stopped or killed.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::database::{self, FILE, LOCK, LOG};
use super::reserve;

/// A copy of the database in one file. The backups of 0.1.0 hold nothing else.
pub const SNAPSHOT: &str = "backup.sqlite";
/// A marker file that exists until a restore has been handled, so that a failed start doesn't forget the restore.
const RESTORED: &str = "backup.restored";

/// Copies the database into one file. Safe while Steward is writing to it.
pub fn snapshot(folder: &Path) -> Result<PathBuf> {
    let (from, partial, whole) = (folder.join(FILE), folder.join("backup.partial"), folder.join(SNAPSHOT));
    let _ = std::fs::remove_file(&partial);
    let copy = database::read_only(&from)
        .and_then(|connection| Ok(connection.execute("VACUUM INTO ?1", [partial.to_string_lossy()])?));
    copy.with_context(|| format!("cannot copy {}", from.display()))?;
    std::fs::rename(partial, &whole)?;
    Ok(whole)
}

/// Detects a restored backup, which has the reserve file but no lock file. Must run before startup creates either.
pub fn notice_restore(folder: &Path) -> std::io::Result<()> {
    if folder.join(reserve::FILE).exists() && !folder.join(LOCK).exists() {
        File::create(folder.join(RESTORED))?;
    }
    Ok(())
}

/// Uses the snapshot as the database if there is none. An existing database is always at least as new.
pub fn adopt_snapshot(folder: &Path) -> Result<()> {
    if folder.join(SNAPSHOT).exists() && !folder.join(FILE).exists() {
        File::create(folder.join(RESTORED))?;
        // The lost database's log would damage the snapshot.
        if folder.join(LOG).exists() {
            std::fs::remove_file(folder.join(LOG))?;
        }
        std::fs::rename(folder.join(SNAPSHOT), folder.join(FILE))?;
    }
    Ok(())
}

/// Runs `work` at the first start after a restore.
pub fn after_restore(folder: &Path, work: impl FnOnce()) {
    if folder.join(RESTORED).exists() {
        work();
        let _ = std::fs::remove_file(folder.join(RESTORED));
    }
}
