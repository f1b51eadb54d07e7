//! Packs: the shipped ones, a user's own, and faulty ones.

use std::sync::Arc;

use serde_json::json;

use super::Scenario;
use crate::adapters::simulated_house::Description;
use crate::app::packs;
use crate::app::settings::Settings;
use crate::base::command::{Command, Value};
use crate::base::language::learn::{self, Model};
use crate::base::language::{Packs, Source};

#[test]
#[cfg_attr(debug_assertions, ignore = "a long run: use --release")]
fn a_user_adds_a_domain_a_synonym_and_a_sentence_from_a_folder() {
    let data = tempfile::tempdir().unwrap();
    let settings =
        Settings { packs_dir: Some("examples/packs".into()), data_dir: data.path().into(), ..Settings::default() };
    let languages = Arc::new(packs::languages(&settings).unwrap());
    assert!(data.path().join("models/en.model").exists());
    let mut home = Scenario::with(Description::paper_house(), "", languages);

    assert_eq!(home.say("please feed the cat").text, "How many portions?");
    assert_eq!(home.say("two").text, "The cat gets 2 portions.");
    let fed = Command::Call {
        action: "script.feed_cat".into(),
        entities: Vec::new(),
        data: vec![("portions".into(), Value::Number(2.0))],
    };
    assert_eq!(home.outside.sent, [fed]);
    assert!(!home.say("don't feed the cat").asks);

    home.say("snuff the glims in the hall");
    assert!(!home.is_on("light.hall"));
    assert!(home.say("what's on the menu").text.starts_with("I can control"));
    let reply = home.say("give the cat 3 portions and turn on the hall light");
    assert_eq!(reply.text, "The cat gets 3 portions. Turned on Hall Light.", "{reply:?}");
}

#[test]
#[cfg_attr(debug_assertions, ignore = "a long run: use --release")]
fn packs_that_were_written_for_the_first_release_work() {
    let data = tempfile::tempdir().unwrap();
    let packs_dir = Some("tests/fixtures/packs-0.1.0".into());
    let settings = Settings { packs_dir, data_dir: data.path().into(), ..Settings::default() };
    let entities = json!({"light.hall": {"name": "Hall Light", "area": "hall"}, "switch.mower": {"name": "Mower"}});
    let home = json!({"areas": {"hall": {}}, "entities": entities}).to_string();
    let mut home =
        Scenario::with(Description::parse("home", &home).unwrap(), "", Arc::new(packs::languages(&settings).unwrap()));
    let conversation = [
        ("en", "give the cat a dozen portions", "The cat gets 12 portions."),
        ("en", "prithee set the glims in the vestibule to 40 hundredths", "Set Hall Light to 40 percent."),
        ("en", "alas, I'm drowsy", "In which room?"),
        ("en", "enough of the hall light", "Shall I turn off Hall Light?"),
        ("en", "hall light begone", "Turned off Hall Light."),
        ("en", "salutations", "Salutations."),
        ("en", "mow with the mower", "How short?"),
        ("en", "long", "Shall I mow long?"),
        ("en", "yes", "Mowing long."),
        ("nl", "doe het licht in de hall aan", "Hall Light staat aan."),
        ("nl", "doe het licht in de hall niet uit", "Goed."),
    ];
    for (language, sentence, reply) in conversation {
        home.language = language.into();
        assert_eq!(home.say(sentence).text, reply, "{sentence}");
    }
}

fn fault(files: &[(&str, &str)]) -> String {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("mine")).unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join("mine").join(name), text).unwrap());
    let error = crate::app::packs::read_folder(folder.path())
        .and_then(|own| Packs::new([Source::shipped(), own].concat()))
        .and_then(|packs| {
            packs.codes().filter(|code| code.starts_with("en")).try_for_each(|code| packs.load(code).map(drop))
        })
        .err()
        .unwrap();
    error.to_string().replace(&format!("{}/", folder.path().display()), "")
}

#[test]
fn a_faulty_pack_is_refused_with_its_file_and_line() {
    let intent = "\n[intents.wave]\ndoes = 'action'\naction = 'script.wave'\n";
    let faults = [
        fault(&[("en.toml", "[sentences]\n\nturn = ['flick (on|off']")]),
        fault(&[("en.toml", "[sentences]\ntunr = ['x']")]),
        fault(&[("en.toml", "[sentences]\nturn = [\n'x {powr}']")]),
        fault(&[("en.toml", "[things]\nlihgt = ['x']")]),
        fault(&[("en.toml", "[rolls]")]),
        fault(&[("en.toml", "[hints]\n'turn off {device}' = ['enuff']")]),
        fault(&[("en.toml", "[idioms]\n'turn off {thing}' = ['enough']")]),
        fault(&[("en.ftl", "a = b\nc = { $d\n")]),
        fault(&[("domain.toml", "[intents.wave]\ndoes = 'action'")]),
        fault(&[("domain.toml", intent), ("en.toml", "[sentences]\nwave = ['wave']")]),
        fault(&[("domain.toml", intent), ("en.ftl", "a = b\nwave = Waved { $wat }.")]),
        fault(&[("english.toml", "")]),
        fault(&[("en.toml", "[grammar]\norder = '<comand> @end'")]),
        fault(&[("en.toml", "[grammar]\norder = '{vreb}'")]),
        fault(&[("en.toml", "[grammar]\norder = '({verb}'")]),
        fault(&[("en.toml", "[grammar]\norder = '<order> {verb}'")]),
    ];
    insta::assert_snapshot!(faults.join("\n"));
}

#[track_caller]
fn refused(file: &str, text: &str, words: &str) {
    let fault = fault(&[(file, text)]);
    assert!(fault.starts_with(&format!("mine/{file}:")) && fault.contains(words), "{fault}");
}

#[test]
fn replies_that_nest_or_multiply_too_far_are_refused() {
    for opener in ["{", "F(", "\nF(", "$a ->\n *[b] {", "\"}\" ->\n *[b] {"] {
        refused("en.ftl", &format!("m = {{{}", opener.repeat(20_000)), "at most 200 of");
    }
    refused("en.ftl", &format!("a = b\nm = {}1{}", "{".repeat(200), "}".repeat(200)), "2: in `m`: placeables, calls");
    let chain = |body: &str| -> String {
        let link = |number: u32| format!("-m{number} = {}\n", body.replace('@', &format!("-m{}", number + 1)));
        (0..15).map(link).collect()
    };
    refused("en.ftl", &chain("{{{@}}}"), "nest at most 32 deep");
    refused("en.ftl", &chain("{@}{@}"), "at most 100 placeables");
    refused("en.ftl", &chain("{ $a ->\n [a] {@}\n [b] {@}\n *[c] {@}\n }"), "once references are filled in");
    refused("en.ftl", &format!("a = {}\nb = {}", "x".repeat(9_000), "{a}".repeat(9)), "at most 64 KiB");
}

#[test]
fn templates_and_phrases_that_expand_too_far_are_refused() {
    let phrase = format!("'{}{}',", "(a|b)".repeat(10), " word".repeat(700));
    refused("en.toml", &format!("[roles]\nverb = [{phrase}]"), "expand to at most");
    let parts =
        |first: &str| format!("[parts]\na = '{first}'\nb = '{}'\n[sentences]\nturn = ['<b>']", "<a>".repeat(90));
    refused("en.toml", &parts(&"word ".repeat(100)), "at most 4000 characters once");
    refused("en.toml", &parts(&"(a|b|c|d)".repeat(30)), "expand to at most");
    let intents: String = (0..500).map(|number| format!("[intents.i{number}]\ndoes = 'say'\n")).collect();
    refused("domain.toml", &intents, "at most 500 intents");
}

#[test]
#[cfg_attr(debug_assertions, ignore = "a long run: use --release")]
fn training_is_reproducible_and_a_stale_or_cut_model_is_refused() {
    let pack = &mut Packs::new(Source::shipped()).unwrap().load("en").unwrap();
    let (first, second) = std::thread::scope(|scope| {
        let first = scope.spawn(|| learn::train(pack).unwrap());
        let second = learn::train(pack).unwrap();
        (first.join().unwrap(), second)
    });
    assert!(first == second);
    let text = first.write(pack);
    assert!(Model::read(&text, pack).unwrap() == first);
    assert!(Model::read(&text[..text.len() / 2], pack).unwrap_err().to_string().contains("damaged"));
    pack.fingerprint = "changed".into();
    assert!(Model::read(&text, pack).unwrap_err().to_string().contains("stale"));
}
