//! SQLite: the ledger, what was learned, and the history of messages and actions.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use rusqlite::{Connection, ErrorCode, OptionalExtension, params};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::agent::{Memory, Record};
use crate::command::Fate;
use crate::demand::{Experience, Ledger};
use crate::units::Time;

const FILE: &str = "steward.db";
const LEDGER: &str = "ledger";
const EXPERIENCE: &str = "experience";
/// History is cut to this many rows a table, whatever their age.
const MOST_ROWS: i64 = 500_000;
const DAY_MS: i64 = 86_400_000;

/// The step from each version of the format to the next. A released step never changes.
const MIGRATIONS: [&str; 1] = ["
    CREATE TABLE memory (name TEXT PRIMARY KEY, json TEXT NOT NULL);
    CREATE TABLE messages (
        id INTEGER PRIMARY KEY, at INTEGER NOT NULL, conversation TEXT NOT NULL, language TEXT NOT NULL,
        text TEXT NOT NULL, reply TEXT NOT NULL, worked INTEGER NOT NULL);
    CREATE TABLE actions (
        id INTEGER PRIMARY KEY, at INTEGER NOT NULL, cause TEXT NOT NULL, entity TEXT,
        command TEXT NOT NULL, before TEXT NOT NULL, fate TEXT NOT NULL, error TEXT);
    CREATE INDEX messages_by_time ON messages (at);
    CREATE INDEX actions_by_time ON actions (at);
"];

pub struct Store {
    connection: Connection,
    history_days: u16,
    /// Held for as long as the store is open.
    _lock: File,
}

fn is_damage(error: &anyhow::Error) -> bool {
    let code = error.downcast_ref::<rusqlite::Error>().and_then(rusqlite::Error::sqlite_error_code);
    matches!(code, Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase)) || error.is::<serde_json::Error>()
}

fn connect(path: &Path) -> Result<(Connection, Memory)> {
    let mut connection = Connection::open(path)?;
    connection.execute_batch("PRAGMA journal_mode = WAL; PRAGMA cache_size = -256; PRAGMA secure_delete = FAST;")?;
    let version: u32 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
    if version as usize > MIGRATIONS.len() {
        bail!("it was written by a newer Steward (format {version})");
    }
    for (from, migration) in (0..).zip(MIGRATIONS).skip(version as usize) {
        let step = connection.transaction()?;
        step.execute_batch(migration)?;
        step.pragma_update(None, "user_version", from + 1_u32)?;
        step.commit()?;
    }
    let memory = Memory { ledger: recall(&connection, LEDGER)?, experience: recall(&connection, EXPERIENCE)? };
    Ok((connection, memory))
}

fn recall<T: DeserializeOwned + Default>(connection: &Connection, name: &str) -> Result<T> {
    let json: Option<String> =
        connection.query_row("SELECT json FROM memory WHERE name = ?1", [name], |row| row.get(0)).optional()?;
    Ok(json.map(|json| serde_json::from_str(&json)).transpose()?.unwrap_or_default())
}

fn set_aside(folder: &Path) -> Result<PathBuf> {
    let name = (1..)
        .map(|count| format!("{FILE}.damaged-{count}"))
        .find(|name| !folder.join(name).exists())
        .expect("some name is free");
    for ending in ["", "-wal", "-shm"] {
        let from = folder.join(format!("{FILE}{ending}"));
        if from.exists() {
            std::fs::rename(from, folder.join(format!("{name}{ending}")))?;
        }
    }
    Ok(folder.join(name))
}

impl Store {
    /// Opens or creates the database, and gives what it remembers. A damaged one is set aside and reported.
    pub fn open(folder: &Path, history_days: u16) -> Result<(Self, Memory)> {
        let lock = std::fs::create_dir_all(folder).and_then(|()| File::create(folder.join("steward.lock")));
        let lock =
            lock.with_context(|| format!("cannot write to the data folder {} (`data_dir`)", folder.display()))?;
        if matches!(lock.try_lock(), Err(std::fs::TryLockError::WouldBlock)) {
            bail!("another Steward is using the data folder {}", folder.display());
        }
        let path = folder.join(FILE);
        let opened = connect(&path).or_else(|error| {
            if !is_damage(&error) {
                return Err(error);
            }
            let aside = set_aside(folder)?;
            tracing::error!(
                "the database was damaged ({error}) and is kept as {}; if an event was running, check its devices",
                aside.display()
            );
            connect(&path)
        });
        let (connection, memory) = opened.with_context(|| format!("cannot open {}", path.display()))?;
        Ok((Self { connection, history_days, _lock: lock }, memory))
    }

    fn keep(&mut self, name: &str, value: &impl Serialize) -> Result<()> {
        self.connection.pragma_update(None, "synchronous", "FULL")?;
        self.connection
            .execute("REPLACE INTO memory (name, json) VALUES (?1, ?2)", [name, &serde_json::to_string(value)?])?;
        Ok(())
    }

    /// Returns once the ledger would survive a power cut.
    pub fn save(&mut self, ledger: &Ledger) -> Result<()> {
        self.keep(LEDGER, ledger)
    }

    pub fn save_experience(&mut self, experience: &Experience) -> Result<()> {
        self.keep(EXPERIENCE, experience)
    }

    /// History isn't worth waiting for an SD card.
    pub fn record(&mut self, records: &[Record]) -> Result<()> {
        self.connection.pragma_update(None, "synchronous", "NORMAL")?;
        let batch = self.connection.transaction()?;
        for record in records.iter().filter(|_| self.history_days > 0) {
            match record {
                Record::Message { at, conversation, language, text, reply, worked } => batch
                    .prepare_cached("INSERT INTO messages (at, conversation, language, text, reply, worked) VALUES (?, ?, ?, ?, ?, ?)")?
                    .execute(params![at.0, conversation, language, text, reply, worked])?,
                Record::Action { at, cause, outcome } => {
                    let (fate, error) = match &outcome.fate {
                        Fate::Done => ("done", None),
                        Fate::Failed(error) => ("failed", Some(error)),
                        Fate::Ignored => ("ignored", None),
                        Fate::Unavailable => ("unavailable", None),
                        Fate::Forbidden => ("forbidden", None),
                    };
                    let entity = outcome.command.entities().first().map(|id| id.as_str());
                    let (command, before) = (serde_json::to_string(&outcome.command)?, serde_json::to_string(&outcome.before)?);
                    batch
                        .prepare_cached("INSERT INTO actions (at, cause, entity, command, before, fate, error) VALUES (?, ?, ?, ?, ?, ?, ?)")?
                        .execute(params![at.0, cause, entity, command, before, fate, error])?
                }
            };
        }
        Ok(batch.commit()?)
    }

    /// Deletes the history that is past its time.
    pub fn prune(&mut self, now: Time) -> Result<()> {
        for table in ["messages", "actions"] {
            let delete = format!("DELETE FROM {table} WHERE at < ?1 OR id <= (SELECT max(id) FROM {table}) - ?2");
            self.connection.execute(&delete, [now.0 - i64::from(self.history_days) * DAY_MS, MOST_ROWS])?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn message(at: i64, text: &str) -> Record {
        Record::Message {
            at: Time(at),
            conversation: "c".into(),
            language: "en".into(),
            text: text.into(),
            reply: String::new(),
            worked: true,
        }
    }

    fn texts(store: &Store) -> Vec<String> {
        let mut query = store.connection.prepare("SELECT text FROM messages ORDER BY id").unwrap();
        query.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
    }

    #[test]
    fn history_is_kept_as_text_and_only_for_its_time() {
        let folder = tempfile::tempdir().unwrap();
        let (mut store, _) = Store::open(folder.path(), 2).unwrap();
        store.record(&[message(0, "old"), message(2 * DAY_MS, "'); DROP TABLE messages; --")]).unwrap();
        store.prune(Time(3 * DAY_MS)).unwrap();
        assert_eq!(texts(&store), ["'); DROP TABLE messages; --"]);
    }

    #[test]
    fn no_history_is_kept_for_zero_days() {
        let folder = tempfile::tempdir().unwrap();
        let (mut store, _) = Store::open(folder.path(), 0).unwrap();
        store.record(&[message(0, "hello")]).unwrap();
        assert!(texts(&store).is_empty());
    }

    #[test]
    fn a_damaged_database_is_set_aside_whole() {
        let folder = tempfile::tempdir().unwrap();
        let rubbish = "not a database ".repeat(500);
        std::fs::write(folder.path().join(FILE), &rubbish).unwrap();
        assert_eq!(Store::open(folder.path(), 30).unwrap().1, Memory::default());
        assert_eq!(std::fs::read_to_string(folder.path().join("steward.db.damaged-1")).unwrap(), rubbish);
    }

    #[test]
    fn a_newer_format_and_a_second_steward_are_refused() {
        let folder = tempfile::tempdir().unwrap();
        let (store, _) = Store::open(folder.path(), 30).unwrap();
        let refusal = || format!("{:#}", Store::open(folder.path(), 30).err().unwrap());
        assert!(refusal().contains("another Steward"));
        store.connection.pragma_update(None, "user_version", 99).unwrap();
        drop(store);
        assert!(refusal().contains("newer Steward"));
    }
}
