//! Backups of the data folder, and telling at a start that one was restored.
//!
//! The Supervisor copies the files one by one while Steward runs. During a *hold* Steward makes no checkpoint, so the
//! main file stays as it is and the log only grows. SQLite reads any first part of a log as the transactions that are
//! whole in it, so such a copy is consistent, as is a copy of a Steward that was stopped or killed.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::database::{self, FILE, LOCK, LOG};
use super::reserve;

/// A copy of the database in one file. The backups of 0.1.0 hold nothing else.
pub const SNAPSHOT: &str = "backup.sqlite";
/// Exists from when a restore is noticed until it has been dealt with, so that a failed start doesn't hide it.
const RESTORED: &str = "backup.restored";

/// Copies the database into one file, beside a Steward that may be writing to it.
pub fn snapshot(folder: &Path) -> Result<PathBuf> {
    let (from, partial, whole) = (folder.join(FILE), folder.join("backup.partial"), folder.join(SNAPSHOT));
    let _ = std::fs::remove_file(&partial);
    let copy = database::read_only(&from)
        .and_then(|connection| Ok(connection.execute("VACUUM INTO ?1", [partial.to_string_lossy()])?));
    copy.with_context(|| format!("cannot copy {}", from.display()))?;
    std::fs::rename(partial, &whole)?;
    Ok(whole)
}

/// Backups leave out the lock file and keep the reserve, so this must run before a start makes either.
pub fn notice_restore(folder: &Path) -> std::io::Result<()> {
    if folder.join(reserve::FILE).exists() && !folder.join(LOCK).exists() {
        File::create(folder.join(RESTORED))?;
    }
    Ok(())
}

/// A snapshot is taken only in place of a missing database, since any database is at least as new.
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
