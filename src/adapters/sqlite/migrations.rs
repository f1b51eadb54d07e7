//! The steps from each version of the stored format to the next. A released step never changes.
//!
//! They work on JSON and SQL alone, so that a later change to a type can't change what they do.

use anyhow::Result;
use rusqlite::{Connection, OptionalExtension};
use serde_json::{Value, json};

pub const MIGRATIONS: [fn(&Connection) -> Result<()>; 3] =
    [create_tables, put_claims_side_by_side, add_power_and_missed];

fn create_tables(database: &Connection) -> Result<()> {
    Ok(database.execute_batch(
        "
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
",
    )?)
}

/// Format 2: every event and limit has an id and a tag, and each hold says what became of its commands.
fn put_claims_side_by_side(database: &Connection) -> Result<()> {
    let ledger: Option<String> =
        database.query_row("SELECT json FROM memory WHERE name = 'ledger'", [], |row| row.get(0)).optional()?;
    let ledger: Option<serde_json::Map<_, _>> = ledger.as_deref().map(serde_json::from_str).transpose()?;
    let ledger = ledger.map(|old| ledger_with_claims(&old.into()));
    // A safety net left by format 1 has no installation name in its id, so the name stays empty if there may be one.
    let has_net = ledger.as_ref().is_some_and(|ledger| ledger["holds"] != json!({}));
    database.execute(
        "INSERT INTO memory VALUES ('installation', json_quote(iif(?1, '', lower(hex(randomblob(4))))))",
        [has_net],
    )?;
    database.execute("UPDATE memory SET json = ?1 WHERE name = 'ledger'", [json!(ledger).to_string()])?;
    Ok(database.execute_batch(
        "CREATE TABLE claims (id INTEGER PRIMARY KEY, at INTEGER NOT NULL, claim INTEGER NOT NULL, json TEXT NOT NULL,
            UNIQUE (at, claim));
        INSERT INTO claims SELECT id, at, 0, json FROM events;
        DROP TABLE events;
        ALTER TABLE claims RENAME TO events;
        UPDATE events SET claim = 1
            WHERE at = (SELECT json ->> '$.claims.events[0].started_at' FROM memory WHERE name = 'ledger');",
    )?)
}

/// Format 3: the home's power by the minute, and a mark on the messages that were missed wholly or in part.
fn add_power_and_missed(database: &Connection) -> Result<()> {
    Ok(database.execute_batch(
        "CREATE TABLE power (at INTEGER PRIMARY KEY, grid REAL, solar REAL, battery REAL);
        ALTER TABLE messages ADD COLUMN missed INTEGER NOT NULL DEFAULT 0;
        UPDATE messages SET missed = 1 WHERE NOT worked;
        CREATE INDEX messages_that_were_missed ON messages (id) WHERE missed;",
    )?)
}

/// An object with the keys of both.
fn with(base: &Value, more: Value) -> Value {
    [base, &more]
        .into_iter()
        .filter_map(Value::as_object)
        .flatten()
        .map(|(key, value)| (key.clone(), value.clone()))
        .collect()
}

fn ledger_with_claims(old: &Value) -> Value {
    let list = |key: &str| old[key].as_array().cloned().unwrap_or_default();
    let mut last_id = 0;
    let mut new_id = || {
        last_id += 1;
        last_id
    };
    let event = Some(&old["event"]).filter(|event| event.is_object());
    let events =
        Vec::from_iter(event.map(|own| with(own, json!({"id": new_id(), "inherited": own["shift"]["tag"].is_null()}))));
    let scheduled: Vec<_> = list("scheduled")
        .iter()
        .map(|shift| json!({"id": new_id(), "start": shift["start"], "shift": shift}))
        .collect();
    let limit = |own: &Value| {
        let is_spoken = own["cap"]["spoken"] == true;
        let cap = with(&own["cap"], json!({"tag": is_spoken.then_some("voice")}));
        with(own, json!({"id": new_id(), "cap": cap, "started_at": null, "inherited": !is_spoken}))
    };
    let mut limits: Vec<_> = list("limits").iter().map(limit).collect();
    let watts = |limit: &Value| limit["cap"]["watts"].as_f64().unwrap_or_default();
    limits.sort_by(|a, b| watts(a).total_cmp(&watts(b)));
    let holds = old["holds"].as_object().into_iter().flatten();
    let holds: serde_json::Map<_, _> =
        holds.map(|(id, hold)| (id.clone(), with(hold, json!({"delivery": delivery(hold)})))).collect();
    let new = json!({
        "claims": {"events": events, "scheduled": scheduled, "limits": limits, "last_id": last_id},
        "excused_from_events": with(&old["event"]["excused"], json!({})),
        "excused_from_limits": with(&old["excused"], json!({})),
        "is_unproven": old["event"]["proven"] == false,
        "holds": holds,
    });
    with(old, new)
}

/// Converts a hold's record of commands. Format 1 listed every setting that a load might be in, and just one after a
/// command was confirmed. For a number, `on` described its pause switch, which now has its own record.
fn delivery(hold: &Value) -> Value {
    let has_switch = hold["before"]["value"].is_number() && hold["before"]["on"].is_boolean();
    let track = |share: &dyn Fn(&Value) -> Value| {
        let (before, since) = (share(&hold["before"]), &hold["since"]);
        let ours: Vec<_> = hold["ours"].as_array().into_iter().flatten().map(share).collect();
        match (ours.iter().rfind(|setting| **setting != before), &ours[..]) {
            (Some(confirmed), [_]) => {
                let at = if hold["landed"].is_object() { share(&hold["landed"]) } else { confirmed.clone() };
                let last = json!({
                    "from": before, "to": confirmed, "at": since, "stage": "confirmed",
                    "is_blind": false, "is_shown": false, "is_metered": false,
                });
                json!({"seen": at, "position": at, "last": last, "earlier": [before]})
            }
            (unconfirmed, _) => {
                let (at, staged) =
                    (ours.first().unwrap_or(&before), unconfirmed.map(|setting| json!([setting, since])));
                json!({"seen": at, "position": at, "staged": staged, "earlier": ours.iter().chain([&before]).collect::<Vec<_>>()})
            }
        }
    };
    match has_switch {
        true => {
            json!({"load": track(&|own| json!({"value": own["value"]})), "pause_switch": track(&|own| json!({"on": own["on"]}))})
        }
        false => json!({"load": track(&Value::clone)}),
    }
}
