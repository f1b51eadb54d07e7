//! Plays the conversations in `tests/conversations`, and judges each by what changed in the home.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Map, Value};

use super::Scenario;
use crate::adapters::simulated_house::Description;
use crate::agent::Reply;
use crate::base::language::{Languages, Names};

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

/// The devices as they were last judged, but for those that a turn has set by hand.
fn with_changes(judged: &Map<String, Value>, set: &Value, home: &Scenario) -> Map<String, Value> {
    judged
        .iter()
        .map(|(id, own)| (id.clone(), if set.get(id).is_some() { home.device(id) } else { own.clone() }))
        .collect()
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
    let banned = turn["never"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str)
        .find(|words| mentions(&reply.text, words));
    check(banned.is_none(), format!("the reply holds {banned:?}"))?;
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
    let clock = case["clock"].as_str().map_or(jiff::civil::Time::midnight(), |clock| clock.parse().unwrap());
    home.advance(clock.duration_since(jiff::civil::Time::midnight()).unsigned_abs());
    set(&mut home, &case["setup"]);
    let mut judged = devices(&home);
    let mut transcript = String::new();
    for turn in case["turns"].as_array().unwrap() {
        set(&mut home, &turn["set"]);
        let before =
            if turn.get("say").is_some() { devices(&home) } else { with_changes(&judged, &turn["set"], &home) };
        let mut reply = turn["say"].as_str().map(|text| home.say(text)).unwrap_or_default();
        transcript += &format!("{} -> {:?} {:?}\n    ", turn["say"], reply.text, reply.reading);
        if let Some(text) = turn["say"].as_str().filter(|_| std::env::var_os("PARSES").is_some()) {
            let (now, code) = (home.now, home.language.clone());
            let names = home
                .agent
                .explore(now, |context| Names::new(context.home, &languages.or_fallback(&code).pack, &BTreeMap::new()));
            transcript += &format!("{}\n    ", languages.or_fallback(&code).parse(text, &names));
        }
        if turn.get("agree").is_some_and(|agree| agree != false) && reply.asks && devices(&home) == before {
            let yes = languages.or_fallback(&home.language).pack.say("yes", &[]);
            reply = home.say(turn["agree"].as_str().unwrap_or(&yes));
        }
        home.advance(Duration::from_secs(turn["wait"].as_u64().unwrap_or(0)));
        judged = devices(&home);
        judge(turn, &before, &judged, &reply).map_err(|why| format!("{transcript}{why}"))?;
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

/// Exactly the cases that are marked `known_failure` fail, and by a wrong action only where the mark says so.
fn assert_only_known_failures(name: &str) {
    let file = format!("tests/conversations/{name}.jsonl");
    let (count, mut failures) = failures(Path::new(&file), &super::languages());
    for (number, line) in (1..).zip(std::fs::read_to_string(&file).unwrap().lines()) {
        let Some(mark) = serde_json::from_str::<Value>(line).unwrap().get("known_failure").cloned() else { continue };
        match failures.remove(&number) {
            Some(why) if why.contains(WRONG_ACTION) == (mark == "wrong action") => {}
            why => drop(failures.insert(number, why.unwrap_or("it passes, so remove its mark".into()))),
        }
    }
    assert!(count > 0 && failures.is_empty(), "{file}\n{}", listed(&failures));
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

#[test]
#[cfg_attr(debug_assertions, ignore = "a long run: use --release")]
fn households_are_understood() {
    for code in ["en", "de", "fr", "es", "nl"] {
        assert_only_known_failures(&format!("{code}-households"));
    }
}

/// Nobody reads these cases or their failures, so only the counts are held and shown.
#[test]
#[cfg_attr(debug_assertions, ignore = "a long run: use --release")]
fn the_held_out_sets_keep_their_scores() {
    let scores: BTreeMap<String, (usize, usize)> =
        serde_json::from_str(include_str!("../conversations/held-out.json")).unwrap();
    for (name, (least_right, most_wrong)) in scores {
        let (count, failures) = failures(Path::new(&format!("tests/conversations/{name}.jsonl")), &super::languages());
        let (right, wrong) =
            (count - failures.len(), failures.values().filter(|why| why.contains(WRONG_ACTION)).count());
        println!("{name}: {right} of {count}, with {wrong} wrong actions");
        assert!(right >= least_right && wrong <= most_wrong, "{name} has fallen");
    }
}

/// Plays any files of cases, with the packs as they are on disk.
#[test]
#[ignore = "a tool for working on packs: set CONVERSATIONS to the files, separated by spaces, and PARSES to see the parses"]
fn study() {
    let languages = super::languages_on_disk();
    let mut wrong = 0;
    for file in std::env::var("CONVERSATIONS").unwrap().split_whitespace() {
        let (count, failures) = failures(Path::new(file), &languages);
        println!("{}\n== {file}: {} of {count}", listed(&failures), count - failures.len());
        wrong += failures.values().filter(|failure| failure.contains(WRONG_ACTION)).count();
    }
    assert_eq!(wrong, 0, "wrong actions");
}
