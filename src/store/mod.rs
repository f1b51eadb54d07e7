//! SQLite: the ledger, what was learned, and the history of messages and actions.

mod history;

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
pub use history::{Page, Shelf};
use rusqlite::{Connection, ErrorCode, OpenFlags, OptionalExtension};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::agent::Memory;
use crate::demand::{Experience, Ledger};
use crate::goals::Wisdom;
use crate::settings::Choices;

const FILE: &str = "steward.db";
/// A consistent copy, which a backup holds instead of the files that are being written.
const SNAPSHOT: &str = "backup.sqlite";
const WISDOM: &str = "wisdom";
const CHOICES: &str = "choices";
const LEDGER: &str = "ledger";
const EXPERIENCE: &str = "experience";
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
    CREATE TABLE events (id INTEGER PRIMARY KEY, at INTEGER NOT NULL UNIQUE, json TEXT NOT NULL);
    CREATE INDEX messages_that_failed ON messages (id) WHERE NOT worked;
    CREATE INDEX messages_by_time ON messages (at);
    CREATE INDEX actions_by_time ON actions (at);
"];

pub struct Store {
    connection: Connection,
    history_days: u16,
    /// Held for as long as the store is open.
    _lock: Option<File>,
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
    recall::<Choices>(&connection, CHOICES)?;
    let memory = Memory {
        ledger: recall(&connection, LEDGER)?,
        experience: recall_or_set_aside(&connection, EXPERIENCE)?,
        wisdom: recall_or_set_aside(&connection, WISDOM)?,
    };
    Ok((connection, memory))
}

fn recall<T: DeserializeOwned + Default>(connection: &Connection, name: &str) -> Result<T> {
    let json: Option<String> =
        connection.query_row("SELECT json FROM memory WHERE name = ?1", [name], |row| row.get(0)).optional()?;
    Ok(json.map(|json| serde_json::from_str(&json)).transpose()?.unwrap_or_default())
}

/// What was only learned is not worth losing the ledger for.
fn recall_or_set_aside<T: DeserializeOwned + Default>(connection: &Connection, name: &str) -> Result<T> {
    recall(connection, name).or_else(|error| {
        let error = error.downcast::<serde_json::Error>()?;
        connection.execute("UPDATE OR REPLACE memory SET name = name || '.damaged' WHERE name = ?1", [name])?;
        tracing::error!(
            "the stored {name} was damaged ({error}), and is kept in the row `{name}.damaged`; Steward learns it anew"
        );
        Ok(T::default())
    })
}

/// Beside a Steward that may be writing to it.
fn read_only(path: &Path) -> Result<Connection> {
    anyhow::ensure!(path.exists(), "there is no such file");
    Ok(Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?)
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
        let is_from_backup = !path.exists() && std::fs::rename(folder.join(SNAPSHOT), &path).is_ok();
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
        let (connection, mut memory) = opened.with_context(|| format!("cannot open {}", path.display()))?;
        let mut store = Self { connection, history_days, _lock: Some(lock) };
        // The safety net has long put those loads back, and one that is off today is off on purpose.
        if is_from_backup && memory.ledger.latest().is_some_and(|latest| crate::service::now().0 - latest.0 > DAY_MS) {
            (memory.ledger.event, memory.ledger.holds) = Default::default();
            store.save(&memory.ledger)?;
        }
        Ok((store, memory))
    }

    /// What was chosen in the panel, for a command that runs beside the service. Nothing, if that has never run.
    pub fn choices_in(folder: &Path) -> Result<Choices> {
        let path = folder.join(FILE);
        let choices = path.exists().then(|| recall(&read_only(&path)?, CHOICES)).transpose();
        choices.map(Option::unwrap_or_default).with_context(|| format!("cannot read {}", path.display()))
    }

    /// For the demo, which leaves nothing behind.
    pub fn in_memory() -> Result<Self> {
        Ok(Self { connection: connect(Path::new(":memory:"))?.0, history_days: 1, _lock: None })
    }

    /// Copies the database beside a Steward that is writing to it. A start that finds only the copy takes it.
    pub fn snapshot(folder: &Path) -> Result<PathBuf> {
        let (from, partial, whole) = (folder.join(FILE), folder.join("backup.partial"), folder.join(SNAPSHOT));
        let _ = std::fs::remove_file(&partial);
        let copy = read_only(&from)
            .and_then(|connection| Ok(connection.execute("VACUUM INTO ?1", [partial.to_string_lossy()])?));
        copy.with_context(|| format!("cannot copy {}", from.display()))?;
        std::fs::rename(partial, &whole)?;
        Ok(whole)
    }

    pub fn choices(&self) -> Result<Choices> {
        recall(&self.connection, CHOICES)
    }

    pub fn save_choices(&mut self, choices: &Choices) -> Result<()> {
        self.keep(CHOICES, choices)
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

    pub fn save_wisdom(&mut self, wisdom: &Wisdom) -> Result<()> {
        self.keep(WISDOM, wisdom)
    }

    pub fn save_experience(&mut self, experience: &Experience) -> Result<()> {
        self.keep(EXPERIENCE, experience)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::agent::Record;
    use crate::units::Time;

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

    /// Later formats may add keys, and must lose none.
    fn holds(new: &serde_json::Value, old: &serde_json::Value) -> bool {
        match (old.as_object(), old.as_array()) {
            (Some(old), _) => old.iter().all(|(key, old)| holds(&new[key], old)),
            (_, Some(old)) => old.iter().enumerate().all(|(at, old)| holds(&new[at], old)),
            _ => new == old,
        }
    }

    #[test]
    fn the_sample_of_the_first_format_opens_whole() {
        let folder = tempfile::tempdir().unwrap();
        let sample = Connection::open(folder.path().join(FILE)).unwrap();
        sample.execute_batch(include_str!("../../tests/fixtures/format-1.sql")).unwrap();
        let stored =
            [LEDGER, EXPERIENCE, WISDOM, CHOICES].map(|name| recall::<serde_json::Value>(&sample, name).unwrap());
        let (store, Memory { ledger, experience, wisdom }) = Store::open(folder.path(), 30).unwrap();
        let read = serde_json::json!([ledger, experience, wisdom, store.choices().unwrap()]);
        for (at, stored) in stored.iter().enumerate() {
            assert!(stored.is_object() && holds(&read[at], stored), "{stored}");
        }
        let rows = |shelf| store.history(shelf, Page { before: i64::MAX, size: 10 }).unwrap().len();
        assert_eq!([Shelf::Messages, Shelf::Actions, Shelf::Events].map(rows), [3, 5, 2]);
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
    fn damaged_wisdom_is_set_aside_alone() {
        let folder = tempfile::tempdir().unwrap();
        let (mut store, _) = Store::open(folder.path(), 30).unwrap();
        store
            .keep(WISDOM, &"rubbish")
            .and(store.save_choices(&Choices { retired: true, ..Choices::default() }))
            .unwrap();
        drop(store);
        let (store, _) = Store::open(folder.path(), 30).unwrap();
        assert!(Store::choices_in(folder.path()).unwrap().retired);
        assert_eq!(recall::<String>(&store.connection, "wisdom.damaged").unwrap(), "rubbish");
    }

    #[test]
    fn a_snapshot_taken_while_it_is_open_is_taken_up_by_a_start_that_finds_nothing_else() {
        let (folder, restored) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let (mut store, _) = Store::open(folder.path(), 30).unwrap();
        store.record(&[message(0, "hello")]).unwrap();
        std::fs::copy(Store::snapshot(folder.path()).unwrap(), restored.path().join(SNAPSHOT)).unwrap();
        assert_eq!(texts(&Store::open(restored.path(), 30).unwrap().0), ["hello"]);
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
