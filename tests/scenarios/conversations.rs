//! Plays the conversations in `tests/conversations`, and judges each by what changed in the home.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde_json::{Map, Value};

use super::Scenario;
use crate::adapters::simulated_house::Description;
use crate::agent::Reply;
use crate::app::packs;
use crate::base::language::{Languages, Pack, Source};

const WRONG_ACTION: &str = "WRONG ACTION";

fn fits(have: &Value, want: &Value) -> bool {
    let bound = |key| want.get(key).and_then(Value::as_f64);
    match (want.get("not"), have.as_f64()) {
        (Some(not), _) => have != not,
        (_, Some(have)) if want.is_object() => {
            bound("min").is_none_or(|min| have >= min) && bound("max").is_none_or(|max| have <= max)
        }
        (_, Some(have)) => want.as_f64() == Some(have),
        _ => have == want,
    }
}

fn mentions(reply: &str, words: &str) -> bool {
    let (reply, words) = (reply.to_lowercase(), words.to_lowercase());
    let joins = |c: char| {
        if words.starts_with(|c: char| c.is_ascii_digit()) {
            c.is_ascii_digit()
        } else {
            c.is_alphanumeric() && words.chars().all(char::is_alphabetic)
        }
    };
    reply.match_indices(&words).any(|(at, _)| {
        !reply[..at].ends_with(joins) && !reply[at + words.len()..].trim_start_matches('s').starts_with(joins)
    })
}

fn devices(home: &Scenario) -> Map<String, Value> {
    let watched = home.house.description.entities.iter().filter(|(_, device)| device.meters.is_none());
    watched.map(|(id, _)| (id.to_string(), home.device(id.as_str()))).collect()
}

fn judge(turn: &Value, before: &Map<String, Value>, after: &Map<String, Value>, reply: &Reply) -> Result<(), String> {
    let check = |holds: bool, why: String| holds.then_some(()).ok_or(why);
    let changed: Vec<_> = after.keys().filter(|id| before[*id] != after[*id]).collect();
    let may_move = |id: &str| turn["moves"]["within"].as_array().is_some_and(|within| within.contains(&id.into()));
    let stray: Vec<_> = changed.iter().filter(|id| turn["expect"].get(id).is_none() && !may_move(id)).collect();
    check(stray.is_empty(), format!("{WRONG_ACTION} on {stray:?}"))?;
    for (id, wanted) in turn["expect"].as_object().into_iter().flatten() {
        for (key, want) in wanted.as_object().unwrap() {
            let kind = if changed.contains(&id) { WRONG_ACTION } else { "not done" };
            check(fits(&after[id][key], want), format!("{kind}: {id} has {key} {}, not {want}", after[id][key]))?;
        }
    }
    if let Some(way) = turn["moves"]["way"].as_str() {
        let level = |light: &Value| if light["state"] == "on" { light["brightness"].as_i64().unwrap() } else { 0 };
        check(!changed.is_empty(), "no light moved".into())?;
        let went = |id: &&String| {
            (level(&after[*id]) > level(&before[*id])) == ["on", "up"].contains(&way)
                && (level(&after[*id]) == 0) == (way == "off")
        };
        check(changed.iter().all(went), format!("{WRONG_ACTION}: a light did not go {way}"))?;
    }
    check(turn["asks"].as_bool().is_none_or(|asks| asks == reply.asks), format!("asks is {}", reply.asks))?;
    check(turn["done"].as_bool().is_none_or(|done| done == reply.worked), format!("done is {}", reply.worked))?;
    let mut words = turn["reply"].as_array().into_iter().flatten().filter_map(Value::as_str);
    words.try_for_each(|words| check(mentions(&reply.text, words), format!("the reply lacks {words:?}")))
}

fn play(case: &Value, homes: &Path, languages: &Arc<Languages>) -> Result<(), String> {
    let description = match case["home"].as_str() {
        Some(name) => Description::read(&homes.join(format!("{name}.json"))),
        None => Description::parse("home", &case["home"].to_string()),
    };
    let mut home = Scenario::with(description.unwrap(), "", languages.clone());
    home.room = case["room"].as_str().map(String::from);
    home.language = case["language"].as_str().unwrap_or("en").into();
    let set = |home: &mut Scenario, changes: &Value| {
        changes.as_object().into_iter().flatten().for_each(|(id, changes)| home.set(id, changes.clone()))
    };
    set(&mut home, &case["setup"]);
    let mut transcript = String::new();
    for turn in case["turns"].as_array().unwrap() {
        set(&mut home, &turn["set"]);
        let before = devices(&home);
        let mut reply = home.say(turn["say"].as_str().unwrap());
        transcript += &format!("{} -> {:?} {:?}\n    ", turn["say"], reply.text, reply.reading);
        if turn["agree"] == true && reply.asks && devices(&home) == before {
            reply = home.say(if home.language == "de" { "ja" } else { "yes" });
        }
        judge(turn, &before, &devices(&home), &reply).map_err(|why| format!("{transcript}{why}"))?;
    }
    Ok(())
}

/// How many cases a file has, and its failures by line number. Its homes are in `homes`, beside its folder.
fn failures(file: &Path, languages: &Arc<Languages>) -> (usize, BTreeMap<usize, String>) {
    let (cases, homes) = (std::fs::read_to_string(file).unwrap(), file.parent().unwrap().with_file_name("homes"));
    let failure = |(number, line)| Some((number, play(&serde_json::from_str(line).unwrap(), &homes, languages).err()?));
    (cases.lines().count(), (1..).zip(cases.lines()).filter_map(failure).collect())
}

fn listed(failures: &BTreeMap<usize, String>) -> String {
    failures.iter().map(|(number, failure)| format!("line {number}: {failure}\n")).collect()
}

/// Exactly the cases that are marked `known_failure` fail, and none of them by a wrong action.
fn assert_only_known_failures(name: &str) {
    let file = format!("tests/conversations/{name}.jsonl");
    let (count, failures) = failures(Path::new(&file), &super::languages());
    let is_known = |line: &str| serde_json::from_str::<Value>(line).unwrap()["known_failure"] == true;
    let cases = std::fs::read_to_string(&file).unwrap();
    let known: Vec<usize> =
        (1..).zip(cases.lines()).filter(|(_, line)| is_known(line)).map(|(number, _)| number).collect();
    assert!(count > 0 && !listed(&failures).contains(WRONG_ACTION), "{}", listed(&failures));
    assert_eq!(Vec::from_iter(failures.keys().copied()), known, "{file}\n{}", listed(&failures));
}

#[test]
fn every_rule_holds() {
    assert_only_known_failures("en-rules");
    assert_only_known_failures("de-rules");
}

#[test]
#[cfg_attr(debug_assertions, ignore = "a long run: use --release")]
fn wording_from_outside_the_templates_is_understood() {
    assert_only_known_failures("en-studied");
    assert_only_known_failures("de-studied");
}

#[test]
#[cfg_attr(debug_assertions, ignore = "a long run: use --release")]
fn sentences_that_only_look_like_commands_cause_no_wrong_action() {
    assert_only_known_failures("must-not");
}

/// Plays any files of cases, with the packs as they are on disk. Stale models in `domains/models` are trained anew.
#[test]
#[ignore = "a tool for working on packs: set CONVERSATIONS to the files, separated by spaces"]
fn study() {
    let from_disk = |source: Source| Source { text: std::fs::read_to_string(&source.path).unwrap().into(), ..source };
    let sources: Vec<_> = Source::shipped().into_iter().map(from_disk).collect();
    let model = |pack: &Pack, _| packs::stored_or_trained(pack, Path::new("domains/models"));
    let languages = Arc::new(Languages::load(&sources, model).unwrap());
    let mut wrong = 0;
    for file in std::env::var("CONVERSATIONS").unwrap().split_whitespace() {
        let (count, failures) = failures(Path::new(file), &languages);
        println!("{}\n== {file}: {} of {count}", listed(&failures), count - failures.len());
        wrong += failures.values().filter(|failure| failure.contains(WRONG_ACTION)).count();
    }
    assert_eq!(wrong, 0, "wrong actions");
}
