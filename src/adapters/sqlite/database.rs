//! Opens, migrates and checkpoints the SQLite file. Opening works even on a full disk.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags};

use super::backup_hold;
use super::migrations::MIGRATIONS;

pub const FILE: &str = "steward.db";
/// Keeps a second Steward out of the data folder.
pub const LOCK: &str = "steward.lock";
pub const LOG: &str = "steward.db-wal";
/// The write-ahead log is moved into the database once it has this many bytes.
const LONGEST_LOG: u64 = 4 << 20;

pub struct Database {
    connection: Connection,
    /// None for a database in memory.
    folder: Option<PathBuf>,
    /// True if the disk had no room for SQLite's shared index. Other processes then can't read the database.
    is_exclusive: bool,
}

fn connect(path: &Path, is_exclusive: bool) -> Result<Connection> {
    let connection = Connection::open(path)?;
    // Only `Database::checkpoint` may write to the main file, since a backup may be copying it.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    if is_exclusive {
        connection.execute_batch("PRAGMA locking_mode = EXCLUSIVE")?;
    }
    connection.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 0; PRAGMA cache_size = -256;
         PRAGMA secure_delete = FAST; SELECT count(*) FROM sqlite_schema;",
    )?;
    Ok(connection)
}

impl Database {
    /// Opens the database without migrating it. Needs no free space if the file exists.
    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE);
        let (connection, is_exclusive) = match connect(&path, false) {
            Ok(connection) => (connection, false),
            Err(_) => (connect(&path, true)?, true),
        };
        Ok(Self { connection, folder: Some(folder.into()), is_exclusive })
    }

    pub fn in_memory() -> Result<Self> {
        Ok(Self { connection: Connection::open_in_memory()?, folder: None, is_exclusive: false })
    }

    /// The format's version, which is 0 for a new database. Fails if a newer Steward wrote it.
    pub fn version(&self) -> Result<u32> {
        let version: u32 = self.connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
        if version as usize > MIGRATIONS.len() {
            bail!("it was written by a newer Steward (format {version})");
        }
        Ok(version)
    }

    pub fn migrate(&mut self) -> Result<()> {
        for (from, migration) in (0..).zip(MIGRATIONS).skip(self.version()? as usize) {
            self.write(Durability::Synced, |step| {
                migration(step)?;
                Ok(step.pragma_update(None, "user_version", from + 1_u32)?)
            })?;
        }
        Ok(())
    }

    pub fn read(&self) -> &Connection {
        &self.connection
    }

    /// Runs `work` as one transaction.
    pub fn write(&mut self, durability: Durability, work: impl FnOnce(&Connection) -> Result<()>) -> Result<()> {
        if self.is_exclusive
            && let Some(folder) = self.folder.clone()
        {
            // There may be room by now. The old connection has to give up its lock first.
            self.connection = Connection::open_in_memory()?;
            let mut reopened = Self::open(&folder)?;
            reopened.folder = None;
            std::mem::swap(&mut self.connection, &mut reopened.connection);
            self.is_exclusive = reopened.is_exclusive;
        }
        let synchronous = if durability == Durability::Synced { "FULL" } else { "NORMAL" };
        self.connection.pragma_update(None, "synchronous", synchronous)?;
        let transaction = self.connection.transaction()?;
        work(&transaction)?;
        transaction.commit()?;
        let log = self.folder.as_ref().and_then(|folder| folder.join(LOG).metadata().ok());
        if log.is_some_and(|log| log.len() >= LONGEST_LOG) {
            self.checkpoint();
        }
        Ok(())
    }

    /// Moves the log into the main file and empties it, so that between checkpoints the log only grows.
    /// A failure loses nothing: the log stays.
    fn checkpoint(&self) {
        if let Some(folder) = &self.folder {
            backup_hold::unless_held(folder, || drop(self.connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")));
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Durability {
    /// The write survives a power cut.
    Synced,
    /// The write survives a crash of Steward, but doesn't wait for the disk.
    Buffered,
}

impl Drop for Database {
    fn drop(&mut self) {
        self.checkpoint();
    }
}

pub fn is_damage(error: &anyhow::Error) -> bool {
    let code = error.downcast_ref::<rusqlite::Error>().and_then(rusqlite::Error::sqlite_error_code);
    matches!(code, Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase)) || error.is::<serde_json::Error>()
}

/// Opens a database for reading. Safe while Steward is writing to it.
pub fn read_only(path: &Path) -> Result<Connection> {
    anyhow::ensure!(path.exists(), "there is no such file");
    Ok(Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?)
}

/// Renames a damaged database's files, so that a new one can be created. Returns the new path.
pub fn set_aside(folder: &Path) -> Result<PathBuf> {
    let name = (1..)
        .map(|count| format!("{FILE}.damaged-{count}"))
        .find(|name| ["", "-wal"].iter().all(|ending| !folder.join(format!("{name}{ending}")).exists()))
        .expect("some name is free");
    for ending in ["", "-wal", "-shm"] {
        let from = folder.join(format!("{FILE}{ending}"));
        if from.exists() {
            std::fs::rename(from, folder.join(format!("{name}{ending}")))?;
        }
    }
    Ok(folder.join(name))
}
