use std::os::unix::fs::MetadataExt;

use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

use super::backup::SNAPSHOT;
use super::backup_hold::HOLD;
use super::database::LOG;
use super::*;
use rusqlite::Connection;

const DAY_MS: i64 = 86_400_000;
use crate::agent::Record;
use crate::base::units::{Time, Watts};

fn message(at: i64, text: &str) -> Record {
    Record::Message {
        missed: false,
        at: Time::from_millis(at),
        conversation: "c".into(),
        language: "en".into(),
        text: text.into(),
        reply: String::new(),
        worked: true,
    }
}

fn texts(store: &Store) -> Vec<String> {
    let mut query = store.database.read().prepare("SELECT text FROM messages ORDER BY id").unwrap();
    query.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
}

#[test]
fn history_is_kept_as_text_and_only_for_its_time() {
    let folder = tempdir().unwrap();
    let (mut store, _) = Store::open(folder.path(), 2).unwrap();
    store.record(&[message(0, "old"), message(2 * DAY_MS, "'); DROP TABLE messages; --")]).unwrap();
    store.prune(Time::from_millis(3 * DAY_MS)).unwrap();
    assert_eq!(texts(&store), ["'); DROP TABLE messages; --"]);
}

#[test]
fn power_outlasts_a_restart_and_is_averaged_for_a_long_range() {
    let (folder, minute) = (tempdir().unwrap(), |count: i64| Time::from_millis(count * 60_000));
    let flows = |watts| Flows { grid: Some(Watts::new(watts)), ..Flows::default() };
    let records =
        [(0, 100.0), (1, 300.0), (2, 50.0)].map(|(at, watts)| Record::Power { at: minute(at), flows: flows(watts) });
    Store::open(folder.path(), 2).unwrap().0.record(&records).unwrap();
    let (mut store, _) = Store::open(folder.path(), 2).unwrap();
    let read = |store: &Store| store.power(minute(0), minute(9), minutes(2)).unwrap();
    assert_eq!(read(&store), [(minute(1), flows(200.0)), (minute(2), flows(50.0))]);
    store.prune(Time::from_millis(3 * DAY_MS)).unwrap();
    assert_eq!(read(&store), []);
}

/// Later formats may add keys, and must lose none.
fn holds(new: &Value, old: &Value) -> bool {
    match (old.as_object(), old.as_array()) {
        (Some(old), _) => old.iter().all(|(key, old)| holds(&new[key], old)),
        (_, Some(old)) => old.iter().enumerate().all(|(at, old)| holds(&new[at], old)),
        _ => new == old,
    }
}

/// Opens a released sample. Gives its rows as they were stored, and what Steward reads of them.
fn upgraded(sample: &str) -> (Store, [Value; 4], [Value; 4]) {
    let folder = tempdir().unwrap();
    let old = Connection::open(folder.path().join(FILE)).unwrap();
    old.execute_batch(sample).unwrap();
    let stored = [LEDGER, EXPERIENCE, WISH_MEMORY, CHOICES].map(|name| recall(&old, name).unwrap());
    let (store, Memory { ledger, experience, wish_memory }) = Store::open(folder.path(), 30).unwrap();
    let read = [json!(ledger), json!(experience), json!(wish_memory), json!(store.choices().unwrap())];
    (store, stored, read)
}

#[test]
fn the_sample_of_the_first_format_opens_whole() {
    let (store, stored, read) = upgraded(include_str!("../../../tests/fixtures/format-1.sql"));
    for (read, stored) in read.iter().zip(&stored).skip(1) {
        assert!(stored.is_object() && holds(read, stored), "{stored}");
    }
    let (old, new) = (&stored[0], &read[0]);
    for key in ["duties", "overrides", "mode", "saved"] {
        assert_eq!(new[key], old[key], "{key}");
    }
    for key in ["shift", "started_at", "ends_at", "total_before", "announced", "measured"] {
        assert_eq!(new["claims"]["events"][0][key], old["event"][key], "{key}");
    }
    for key in ["before", "level", "draw", "since", "for_event", "for_limit", "floor", "waiver"] {
        assert!(holds(&new["holds"]["switch.c"][key], &old["holds"]["switch.c"][key]), "{key}");
    }
    let rows = |kind| store.history(kind, Page { before: i64::MAX, size: 10 }).unwrap().len();
    assert_eq!([HistoryKind::Messages, HistoryKind::Actions, HistoryKind::Events].map(rows), [3, 5, 2]);
    assert_eq!(rows(HistoryKind::Missed), rows(HistoryKind::Misses));
}

#[test]
fn the_sample_of_the_third_format_opens_whole() {
    let (store, stored, read) = upgraded(include_str!("../../../tests/fixtures/format-3.sql"));
    for (read, stored) in read.iter().zip(&stored).filter(|(_, stored)| !stored.is_null()) {
        assert!(holds(read, stored), "{stored}");
    }
    assert_eq!(store.choices().unwrap().taught.0.len(), 2);
    let rows = |kind| store.history(kind, Page { before: i64::MAX, size: 10 }).unwrap().len();
    assert_eq!([HistoryKind::Messages, HistoryKind::Missed, HistoryKind::Events].map(rows), [4, 1, 3]);
    assert_eq!(store.power(Time::default(), Time::from_millis(2_000_000_000_000), minutes(1)).unwrap().len(), 1);
}

#[test]
fn an_upgrade_in_mid_event_keeps_every_claim_and_its_safety_net() {
    let (store, _, [ledger, ..]) = upgraded(include_str!("../../../tests/fixtures/format-1-in-event.sql"));
    let claims = json!({
        "events": [{"id": 1, "shift": {"tag": "utility", "watts": 450.0}, "inherited": false}],
        "scheduled": [{"id": 2, "start": 1_798_613_700_000_i64, "shift": {"tag": "tomorrow"}}],
        "limits": [
            {"id": 4, "cap": {"watts": 1100.0, "tag": "voice"}, "inherited": false},
            {"id": 3, "cap": {"watts": 1200.0, "tag": null}, "inherited": true},
        ],
        "last_id": 4,
    });
    assert!(holds(&ledger["claims"], &claims), "{ledger}");
    assert_eq!(ledger["excused_from_events"], json!({"input_boolean.signal": "touched"}));
    assert_eq!(store.installation().unwrap(), "");
    assert_eq!(Store::in_memory().unwrap().installation().unwrap().len(), 8);
}

#[test]
fn no_history_is_kept_for_zero_days() {
    let folder = tempdir().unwrap();
    let (mut store, _) = Store::open(folder.path(), 0).unwrap();
    store.record(&[message(0, "hello")]).unwrap();
    assert!(texts(&store).is_empty());
}

#[test]
fn a_damaged_database_is_set_aside_whole() {
    let folder = tempdir().unwrap();
    let rubbish = "not a database ".repeat(500);
    std::fs::write(folder.path().join(FILE), &rubbish).unwrap();
    assert_eq!(Store::open(folder.path(), 30).unwrap().1, Memory::default());
    assert_eq!(std::fs::read_to_string(folder.path().join("steward.db.damaged-1")).unwrap(), rubbish);
}

#[test]
fn damaged_wisdom_is_set_aside_alone() {
    let folder = tempdir().unwrap();
    let (mut store, _) = Store::open(folder.path(), 30).unwrap();
    store
        .keep(WISH_MEMORY, &"rubbish")
        .and(store.save_choices(&Choices { retired: true, ..Choices::default() }))
        .unwrap();
    drop(store);
    let (store, _) = Store::open(folder.path(), 30).unwrap();
    assert!(Store::choices_in(folder.path()).unwrap().retired);
    assert_eq!(recall::<String>(store.database.read(), "wisdom.damaged").unwrap(), "rubbish");
}

#[test]
fn a_snapshot_taken_while_it_is_open_is_taken_up_by_a_start_that_finds_nothing_else() {
    let (folder, restored) = (tempdir().unwrap(), tempdir().unwrap());
    let (mut store, _) = Store::open(folder.path(), 30).unwrap();
    store.record(&[message(0, "hello")]).unwrap();
    std::fs::copy(snapshot(folder.path()).unwrap(), restored.path().join(SNAPSHOT)).unwrap();
    assert_eq!(texts(&Store::open(restored.path(), 30).unwrap().0), ["hello"]);
}

#[test]
fn a_newer_format_and_a_second_steward_are_refused() {
    let folder = tempdir().unwrap();
    let (store, _) = Store::open(folder.path(), 30).unwrap();
    let refusal = || format!("{:#}", Store::open(folder.path(), 30).err().unwrap());
    assert!(refusal().contains("another Steward"));
    store.database.read().pragma_update(None, "user_version", 99).unwrap();
    drop(store);
    assert!(refusal().contains("newer Steward"));
}

/// A ledger that can be recognised by its number.
fn ledger(number: u32) -> Ledger {
    Ledger { overrides: [(crate::scenarios::id("switch.a"), number)].into(), ..Ledger::default() }
}

fn open(folder: &TempDir) -> Store {
    Store::open(folder.path(), 30).unwrap().0
}

fn ledger_in(folder: &TempDir) -> Ledger {
    Store::open(folder.path(), 30).unwrap().1.ledger
}

fn refuse_writes(store: &Store, refuses: bool) {
    store.database.read().pragma_update(None, "query_only", refuses).unwrap();
}

/// The database has ledger 1, and the reserve has 2 and 3.
fn failing() -> (TempDir, Store) {
    let folder = tempdir().unwrap();
    let mut store = open(&folder);
    store.save(&ledger(1)).unwrap();
    refuse_writes(&store, true);
    assert!(store.save(&ledger(2)).is_err() && store.save(&ledger(3)).is_err());
    (folder, store)
}

#[test]
fn a_ledger_that_the_database_refuses_is_there_at_every_later_start() {
    let (folder, store) = failing();
    drop(store);
    assert_eq!(ledger_in(&folder), ledger(3));
    std::fs::remove_file(folder.path().join(reserve::FILE)).unwrap();
    assert_eq!(ledger_in(&folder), ledger(3));
}

#[test]
fn a_later_save_wins_even_if_a_crash_kept_it_from_voiding_the_reserve() {
    let (folder, mut store) = failing();
    let path = folder.path().join(reserve::FILE);
    let before = std::fs::read(&path).unwrap();
    refuse_writes(&store, false);
    store.save(&ledger(4)).unwrap();
    drop(store);
    assert!(std::fs::read(&path).unwrap().iter().all(|&byte| byte == 0));
    std::fs::write(path, before).unwrap();
    assert_eq!(ledger_in(&folder), ledger(4));
}

#[test]
fn a_write_to_the_reserve_that_was_cut_short_leaves_the_one_before() {
    let (folder, store) = failing();
    drop(store);
    let path = folder.path().join(reserve::FILE);
    let text = std::fs::read_to_string(&path).unwrap();
    std::fs::write(path, text.replace(r#""switch.a":3"#, r#""switch.a":7"#)).unwrap();
    assert_eq!(ledger_in(&folder), ledger(2));
}

#[test]
fn the_reserve_of_a_lost_emptied_or_damaged_database_is_not_used() {
    for content in [None, Some(String::new()), Some("rubbish ".repeat(500))] {
        let (folder, store) = failing();
        drop(store);
        let path = folder.path().join(FILE);
        content.map_or_else(|| std::fs::remove_file(&path), |content| std::fs::write(&path, content)).unwrap();
        assert_eq!([ledger_in(&folder), ledger_in(&folder)], [Ledger::default(), Ledger::default()]);
    }
}

#[test]
fn the_reserve_is_allocated_and_grows_with_the_ledger() {
    let folder = tempdir().unwrap();
    let mut store = open(&folder);
    let file = folder.path().join(reserve::FILE).metadata().unwrap();
    assert!(file.len() > 0 && file.blocks() * 512 >= file.len());
    let large = |loads| {
        let overrides = (0..loads).map(|number| (crate::scenarios::id(&format!("switch.load_{number}")), 1));
        Ledger { overrides: overrides.collect(), ..Ledger::default() }
    };
    store.save(&large(10_000)).unwrap();
    refuse_writes(&store, true);
    assert!(!store.save(&large(15_000)).unwrap_err().to_string().contains("either"));
    assert!(store.save(&large(50_000)).unwrap_err().to_string().contains("either"));
    drop(store);
    assert!(ledger_in(&folder) == large(15_000));
}

/// Copies the folder as the Supervisor does, and calls `meanwhile` after each file.
fn back_up(folder: &TempDir, mut meanwhile: impl FnMut()) -> TempDir {
    let config = include_str!("../../../addon/config.yaml");
    let excluded = config.lines().find_map(|line| line.strip_prefix("backup_exclude: ")).unwrap();
    let mut names: Vec<_> = folder.path().read_dir().unwrap().map(|entry| entry.unwrap().file_name()).collect();
    names.retain(|name| excluded.split(['[', ']', ',', ' ']).all(|excluded| name != excluded));
    names.sort();
    let copy = tempdir().unwrap();
    for name in names {
        std::fs::copy(folder.path().join(&name), copy.path().join(&name)).unwrap();
        meanwhile();
    }
    copy
}

/// Writes more than fits between two checkpoints.
fn write_much(store: &mut Store) {
    for _ in 0..5 {
        store.record(&[message(0, &"x".repeat(1 << 20))]).unwrap();
    }
}

#[test]
fn a_backup_is_whole_though_steward_writes_and_restarts_while_it_is_copied() {
    let folder = tempdir().unwrap();
    let mut running = Some(open(&folder));
    hold(folder.path()).unwrap();
    let mut rounds = 0;
    let copy = back_up(&folder, || {
        let mut store = running.take().unwrap();
        rounds += 1;
        write_much(&mut store);
        store.save(&ledger(rounds)).unwrap();
        drop(store);
        running = Some(open(&folder));
    });
    // The log is the second file, so the copy has the first round.
    let (store, memory) = Store::open(copy.path(), 30).unwrap();
    let check: String = store.database.read().query_row("PRAGMA integrity_check", [], |row| row.get(0)).unwrap();
    assert_eq!((check.as_str(), texts(&store).len(), memory.ledger), ("ok", 5, ledger(1)));
}

#[test]
fn a_hold_that_is_never_ended_lapses() {
    let folder = tempdir().unwrap();
    let mut store = open(&folder);
    let log = || folder.path().join(LOG).metadata().unwrap().len();
    hold(folder.path()).unwrap();
    write_much(&mut store);
    assert!(log() > 5 << 20);
    let began = std::time::SystemTime::now() - crate::base::units::minutes(61);
    File::open(folder.path().join(HOLD)).unwrap().set_modified(began).unwrap();
    store.save(&ledger(1)).unwrap();
    assert_eq!(log(), 0);
}

#[test]
fn a_backup_of_a_killed_or_stopped_steward_is_whole_and_wins_over_an_old_snapshot() {
    let folder = tempdir().unwrap();
    let mut store = open(&folder);
    snapshot(folder.path()).unwrap();
    store.record(&[message(0, "hello")]).and(store.save(&ledger(1))).unwrap();
    let killed = back_up(&folder, || ());
    drop(store);
    for copy in [killed, back_up(&folder, || ()), folder] {
        let (store, memory) = Store::open(copy.path(), 30).unwrap();
        assert_eq!((texts(&store), memory.ledger), (vec!["hello".into()], ledger(1)));
    }
}

#[test]
fn an_old_event_is_dropped_after_a_restore_and_only_then() {
    let sample = |name| {
        let folder = tempdir().unwrap();
        let database = Connection::open(folder.path().join(name)).unwrap();
        database.execute_batch(include_str!("../../../tests/fixtures/format-1.sql")).unwrap();
        File::create(folder.path().join(LOCK)).unwrap();
        folder
    };
    let has_event = |folder: &TempDir| ledger_in(folder).claims.event().is_some();
    let folder = sample(FILE);
    let mut ledger = ledger_in(&folder);
    let mut start_event = |ago: i64| {
        ledger.claims.events_mut()[0].started_at = Time::from_millis(crate::app::now().millis() - ago);
        (ledger.holds, ledger.duties) = Default::default();
        open(&folder).save(&ledger).unwrap();
    };
    start_event(DAY_MS / 2);
    assert!(has_event(&back_up(&folder, || ())));
    start_event(2 * DAY_MS);
    let restored = back_up(&folder, || ());
    assert!(has_event(&folder) && !has_event(&restored) && !has_event(&restored));

    let as_in_0_1_0 = tempdir().unwrap();
    std::fs::copy(snapshot(folder.path()).unwrap(), as_in_0_1_0.path().join(SNAPSHOT)).unwrap();
    File::create(as_in_0_1_0.path().join(LOCK)).unwrap();
    assert!(!has_event(&as_in_0_1_0));
    assert_eq!(texts(&open(&sample(SNAPSHOT))).len(), 3);
}
