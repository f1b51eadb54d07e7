//! The history of messages, actions, events and power.

use std::time::Duration;

use anyhow::Result;
use rusqlite::{Connection, Row, params};
use serde_json::{Value, json};

use super::database::{Database, Durability, read_only};
use crate::agent::{Flows, Record};
use crate::app::ports::{HistoryKind, Page};
use crate::base::command::{Command, Fate, Obstacle};
use crate::base::home::{EntityId, Setting};
use crate::base::units::{Time, Watts};

/// History is cut to this many rows a table, whatever their age.
const MOST_ROWS: i64 = 500_000;

fn read(kind: HistoryKind, row: &Row) -> rusqlite::Result<Value> {
    let text = |name| row.get::<_, Option<String>>(name);
    let json =
        |name| text(name).map(|text| serde_json::from_str::<Value>(&text.unwrap_or_default()).unwrap_or_default());
    let mut entry = match kind {
        HistoryKind::Events => json!({"event": json("json")?}),
        HistoryKind::Messages | HistoryKind::Misses | HistoryKind::Missed => json!({
            "conversation": text("conversation")?, "language": text("language")?, "text": text("text")?,
            "reply": text("reply")?, "worked": row.get::<_, bool>("worked")?,
        }),
        HistoryKind::Actions => json!({
            "cause": text("cause")?, "entity_id": text("entity")?, "command": json("command")?, "before": json("before")?,
            "fate": text("fate")?, "error": text("error")?,
        }),
    };
    (entry["id"], entry["at"]) =
        (row.get::<_, i64>("id")?.into(), Time::from_millis(row.get("at")?).to_string().into());
    Ok(entry)
}

fn insert(batch: &Connection, record: &Record) -> Result<()> {
    match record {
        Record::Message { at, conversation, language, text, reply, worked, missed } => batch
            .prepare_cached(
                "INSERT INTO messages (at, conversation, language, text, reply, worked, missed) VALUES (?, ?, ?, ?, ?, ?, ?)",
            )?
            .execute(params![at.millis(), conversation, language, text, reply, worked, missed])?,
        Record::Power { at, flows } => {
            let [grid, solar, battery] = [flows.grid, flows.solar, flows.battery].map(|own| own.map(Watts::get));
            let mut insert = batch.prepare_cached("INSERT OR REPLACE INTO power VALUES (?, ?, ?, ?)")?;
            insert.execute(params![at.millis(), grid, solar, battery])?
        }
        Record::Action { at, cause, outcome } => {
            let (fate, error) = match &outcome.fate {
                Fate::Confirmed => ("done", None),
                Fate::Sent => ("sent", None),
                Fate::Unknown => ("unknown", None),
                Fate::Refused(Obstacle::Error(error)) => ("failed", Some(error.as_str())),
                Fate::Refused(Obstacle::Jammed) => ("failed", Some("jammed")),
                Fate::Refused(Obstacle::Unavailable) => ("unavailable", None),
                Fate::Refused(Obstacle::Forbidden) => ("forbidden", None),
            };
            let entity = outcome.command.entities().first().map(|id| id.as_str());
            let (command, before) = (serde_json::to_string(&outcome.command)?, serde_json::to_string(&outcome.before)?);
            batch
                .prepare_cached("INSERT INTO actions (at, cause, entity, command, before, fate, error) VALUES (?, ?, ?, ?, ?, ?, ?)")?
                .execute(params![at.millis(), cause, entity, command, before, fate, error])?
        }
    };
    Ok(())
}

/// The conversation, language, text, reply and success of each message in a database that may be in use.
pub fn messages_in(path: &std::path::Path) -> Result<Vec<[String; 5]>> {
    let connection = read_only(path)?;
    let mut query = connection
        .prepare("SELECT conversation, language, text, reply, CAST(worked AS TEXT) FROM messages ORDER BY id")?;
    let rows = query.query_map([], |row| Ok([row.get(0)?, row.get(1)?, row.get(2)?, row.get(3)?, row.get(4)?]))?;
    Ok(rows.collect::<Result<_, _>>()?)
}

pub fn page(database: &Database, kind: HistoryKind, page: Page) -> Result<Vec<Value>> {
    let rows = match kind {
        HistoryKind::Events => "events WHERE",
        HistoryKind::Messages => "messages WHERE",
        HistoryKind::Misses => "messages WHERE NOT worked AND",
        HistoryKind::Missed => "messages WHERE missed AND",
        HistoryKind::Actions => "actions WHERE",
    };
    let mut query =
        database.read().prepare_cached(&format!("SELECT * FROM {rows} id < ?1 ORDER BY id DESC LIMIT ?2"))?;
    Ok(query.query_map(params![page.before, page.size], |row| read(kind, row))?.collect::<Result<_, _>>()?)
}

pub fn dismiss(database: &mut Database, id: i64) -> Result<bool> {
    let update = "UPDATE messages SET missed = 0 WHERE missed AND text = (SELECT text FROM messages WHERE id = ?)";
    let mut count = 0;
    database.write(Durability::Buffered, |rows| {
        count = rows.execute(update, [id])?;
        Ok(())
    })?;
    Ok(count > 0)
}

pub fn power(database: &Database, from: Time, until: Time, step: Duration) -> Result<Vec<(Time, Flows)>> {
    let select =
        "SELECT max(at), avg(grid), avg(solar), avg(battery) FROM power WHERE at >= ? AND at < ? GROUP BY at / ?";
    let read = |row: &Row| {
        let watts = |column| row.get::<_, Option<f64>>(column).map(|own| own.map(Watts::new));
        Ok((Time::from_millis(row.get(0)?), Flows { grid: watts(1)?, solar: watts(2)?, battery: watts(3)? }))
    };
    let mut query = database.read().prepare_cached(select)?;
    let rows = query.query_map([from.millis(), until.millis(), step.as_millis().max(1) as i64], read)?;
    Ok(rows.collect::<Result<_, _>>()?)
}

pub fn commands(database: &Database, id: &EntityId, from: Time, to: Time) -> Result<Vec<(String, Option<Setting>)>> {
    let select = "SELECT cause, command FROM actions WHERE entity = ? AND at BETWEEN ? AND ? AND fate IN ('done', 'sent', 'unknown') ORDER BY id DESC LIMIT 20";
    let read = |row: &Row| {
        let command = serde_json::from_str(&row.get::<_, String>(1)?);
        Ok((row.get(0)?, if let Ok(Command::Set { setting, .. }) = command { Some(setting) } else { None }))
    };
    let mut query = database.read().prepare_cached(select)?;
    Ok(query.query_map(params![id.as_str(), from.millis(), to.millis()], read)?.collect::<Result<_, _>>()?)
}

/// Adds an event or limit to the history, if `is_kept`. A later report of the same one replaces the earlier.
pub fn record_event(database: &mut Database, is_kept: bool, started_at: Time, report: &Value) -> Result<()> {
    let upsert = "INSERT INTO events (at, claim, json) SELECT ?1, ?4, ?2 WHERE ?3 ON CONFLICT (at, claim) DO UPDATE SET json = excluded.json";
    database.write(Durability::Buffered, |rows| {
        rows.execute(
            upsert,
            params![started_at.millis(), report.to_string(), is_kept, report["id"].as_i64().unwrap_or(0)],
        )?;
        Ok(())
    })
}

/// Adds messages and actions to the history. Doesn't sync: history isn't worth waiting for an SD card.
pub fn record(database: &mut Database, records: &[Record]) -> Result<()> {
    database.write(Durability::Buffered, |batch| records.iter().try_for_each(|record| insert(batch, record)))
}

/// Deletes the rows older than `before`, and all but the newest `MOST_ROWS` of each table.
pub fn prune(database: &mut Database, before: Time) -> Result<()> {
    database.write(Durability::Buffered, |rows| {
        for table in ["messages", "actions", "events"] {
            let delete = format!("DELETE FROM {table} WHERE at < ?1 OR id <= (SELECT max(id) FROM {table}) - ?2");
            rows.execute(&delete, [before.millis(), MOST_ROWS])?;
        }
        rows.execute("DELETE FROM power WHERE at < ?", [before.millis()])?;
        Ok(())
    })
}
