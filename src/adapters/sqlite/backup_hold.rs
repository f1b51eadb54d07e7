//! Keeps the database's main file unchanged while a backup copies the data folder.

use crate::base::units::minutes;
use anyhow::{Context, Result};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Exists during a hold.
pub const HOLD: &str = "backup.hold";

/// An older hold is ignored: its backup is assumed to have failed without ending it.
const LONGEST_HOLD: Duration = minutes(60);

/// Locks the folder until the result is dropped, so that a hold can't begin during a checkpoint.
fn lock(folder: &Path) -> std::io::Result<File> {
    let folder = File::open(folder)?;
    folder.lock()?;
    Ok(folder)
}

/// Starts a hold, and returns once the folder is safe to copy. Needs no free disk space.
pub fn hold(folder: &Path) -> Result<PathBuf> {
    let path = folder.join(HOLD);
    lock(folder).and_then(|_lock| File::create(&path)).with_context(|| format!("cannot write {}", path.display()))?;
    Ok(path)
}

/// Ends the hold, if there is one.
pub fn release(folder: &Path) -> Result<()> {
    let path = folder.join(HOLD);
    match std::fs::remove_file(&path) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(()),
        removed => removed.with_context(|| format!("cannot remove {}", path.display())),
    }
}

pub fn unless_held(folder: &Path, checkpoint: impl FnOnce()) {
    let _lock = lock(folder);
    let began = folder.join(HOLD).metadata().and_then(|hold| hold.modified());
    // The clock may have been set back since.
    let age = began.map(|began| began.elapsed().unwrap_or_else(|ahead| ahead.duration()));
    if !age.is_ok_and(|age| age < LONGEST_HOLD) {
        checkpoint();
    }
}
