//! The table `memory`, which has a row of JSON for each thing that Steward remembers.

use anyhow::Result;
use rusqlite::{Connection, OptionalExtension};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// The row that holds the `WishMemory`. Its name is part of the stored format.
pub const WISH_MEMORY: &str = "wisdom";

pub const CHOICES: &str = "choices";

pub const LEDGER: &str = "ledger";

pub const INSTALLATION: &str = "installation";

pub const EXPERIENCE: &str = "experience";

pub fn row(connection: &Connection, name: &str) -> Result<Option<String>> {
    Ok(connection.query_row("SELECT json FROM memory WHERE name = ?1", [name], |row| row.get(0)).optional()?)
}

pub fn put(connection: &Connection, name: &str, value: &impl Serialize) -> Result<()> {
    connection.execute("REPLACE INTO memory (name, json) VALUES (?1, ?2)", [name, &serde_json::to_string(value)?])?;
    Ok(())
}

pub fn recall<T: DeserializeOwned + Default>(connection: &Connection, name: &str) -> Result<T> {
    Ok(row(connection, name)?.map(|json| serde_json::from_str(&json)).transpose()?.unwrap_or_default())
}

/// Like `recall`, but renames a damaged row and returns the default. Damage to learned data must not discard the whole
/// database, and the ledger with it.
pub fn recall_or_set_aside<T: DeserializeOwned + Default>(connection: &Connection, name: &str) -> Result<T> {
    recall(connection, name).or_else(|error| {
        let error = error.downcast::<serde_json::Error>()?;
        let fate = match connection
            .execute("UPDATE OR REPLACE memory SET name = name || '.damaged' WHERE name = ?1", [name])
        {
            Ok(_) => format!("is kept in the row `{name}.damaged`"),
            Err(why) => format!("can't be set aside ({why})"),
        };
        tracing::error!("the stored {name} was damaged ({error}), and {fate}; Steward learns it anew");
        Ok(T::default())
    })
}
