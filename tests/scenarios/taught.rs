//! Sentences and words that the household has taught.

use serde_json::json;

use super::{Scenario, id};
use crate::agent::{Input, Record};
use crate::decisions::dialogue::{Lesson, Meaning, Taught};

fn home() -> Scenario {
    Scenario::utility_room(json!({
        "lock.front": {"name": "Front Door", "state": "locked"},
        "light.hall": {"name": "Hall Light", "state": "on"},
        "switch.hidden": {"name": "Router", "state": "on", "exposed": false},
    }))
}

fn sentence(said: &str, means: &str) -> Lesson {
    Lesson { id: 0, said: said.into(), meaning: Meaning::Sentence { means: means.into(), language: "en".into() } }
}

fn word(said: &str, entity: &str) -> Lesson {
    Lesson { id: 0, said: said.into(), meaning: Meaning::Device(id(entity)) }
}

fn teach(home: &mut Scenario, lessons: impl IntoIterator<Item = Lesson>) {
    let mut taught = Taught::default();
    lessons.into_iter().for_each(|lesson| taught.add(lesson));
    home.feed([Input::Taught(taught)]);
}

#[test]
fn a_taught_sentence_or_word_does_not_get_round_a_safety_rule() {
    let mut home = home();
    teach(&mut home, [sentence("open sesame", "unlock the front door in a minute"), word("portcullis", "lock.front")]);
    for text in ["Open, Sesame!", "unlock the portcullis in a minute"] {
        assert!(home.say(text).text.starts_with("I never unlock or open"), "{text}");
    }
    assert_eq!(home.say("the post is here so unlock the portcullis").text, "Shall I unlock Front Door?");
    assert_eq!(home.device("lock.front")["state"], "locked");
}

#[test]
fn only_the_whole_sentence_counts_and_the_last_lesson_wins() {
    let mut home = home();
    teach(&mut home, [sentence("nox", "turn on the hall light"), sentence("Nox", "turn off the hall light")]);
    home.say("don't nox");
    assert!(home.is_on("light.hall"));
    home.say("nox");
    assert!(!home.is_on("light.hall"));
}

#[test]
fn what_would_do_harm_or_nothing_is_not_taught() {
    let home = home();
    let flaw = |lesson: Lesson| home.agent.explore(home.now, |context| lesson.flaw(context));
    assert_eq!(flaw(sentence("yes", "turn off the hall light")), Some("teach-reply"));
    assert_eq!(flaw(sentence("?!", "turn off the hall light")), Some("teach-no-words"));
    assert_eq!(flaw(sentence("nox", "lumos")), Some("teach-not-understood"));
    assert_eq!(flaw(word("box", "switch.hidden")), Some("teach-not-exposed"));
    assert_eq!(flaw(word(&"x".repeat(101), "light.hall")), Some("teach-too-long"));
    assert_eq!(flaw(sentence("egg time", "set a timer for five minutes")), None);
}

#[test]
fn a_sentence_of_which_a_part_was_done_counts_as_missed() {
    let mut home = home();
    home.say("turn off the hall light and turn off the gramophone");
    home.say("turn on the hall light");
    let marks = home.outside.records.iter().filter_map(|record| match record {
        Record::Message { worked, missed, .. } => Some((*worked, *missed)),
        _ => None,
    });
    assert_eq!(marks.collect::<Vec<_>>(), [(true, true), (true, false)]);
}
