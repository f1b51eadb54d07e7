//! Conversations over time, the built-in agent, health readings, and hostile text.

use proptest::prelude::*;
use serde_json::json;

use super::{Scenario, id};
use crate::adapters::simulated_house::Description;
use crate::agent::Record;
use crate::base::units::minutes;
use crate::decisions::dialogue::Terms;

fn nine_rooms() -> Scenario {
    Scenario::with(Description::read("tests/homes/nine-rooms.json".as_ref()).unwrap(), "", super::languages())
}

#[test]
fn consumption_is_reduced_and_restored_by_voice() {
    let sentences = [
        ("en", "Decrease consumption by 475 watts", "restore"),
        ("en", "cut our power use by half a kilowatt for two hours", "stop saving power"),
        ("en", "shed four hundred and eighty watts", "undo"),
        ("de", "Senke den Verbrauch um 0,5 Kilowatt", "Stromsparen beenden"),
    ];
    for (language, reduce, restore) in sentences {
        let mut home = Scenario::summer();
        home.language = language.into();
        let reply = home.say(reduce);
        assert!((950.0..=1025.0).contains(&home.meter()), "{reply:?}");
        let reply = home.say(restore);
        assert_eq!(home.meter(), 1500.0, "{reply:?}");
    }
}

#[test]
fn the_amount_is_asked_for_and_the_direction_is_kept() {
    let mut home = Scenario::summer();
    assert!(home.say("increase consumption").asks);
    home.say("130");
    assert_eq!(home.meter(), 1630.0);
}

#[test]
fn conversations_are_separate_and_expire() {
    let mut home = nine_rooms();
    assert!(home.say("turn on the lights").asks);
    home.conversation = "two".into();
    assert!(!home.say("the hall").worked);
    home.conversation = "one".into();
    home.advance(minutes(3));
    assert!(!home.say("the hall").worked);
    assert!(home.outside.sent.is_empty());
}

#[test]
fn the_oldest_conversation_makes_room() {
    let mut home = nine_rooms();
    for number in 0..=500 {
        home.conversation = number.to_string();
        home.say("turn on the lights");
        home.advance(std::time::Duration::from_millis(1));
    }
    let mut answers = |conversation: &str| {
        home.conversation = conversation.into();
        home.say("the hall").worked
    };
    assert_eq!([answers("500"), answers("0")], [true, false]);
}

#[test]
fn what_is_not_ours_goes_to_the_built_in_agent_clause_by_clause_and_strictly() {
    let mut home = nine_rooms();
    home.say("add milk and eggs to my shopping list and turn on the hall light");
    let [pass] = &home.outside.passed[..] else { panic!("{:?}", home.outside.passed) };
    assert_eq!(
        (pass.utterance.text.as_str(), &pass.guarded),
        ("add milk and eggs to my shopping list", &vec![id("lock.front_door")])
    );
    assert!(home.is_on("light.hall"));
}

#[test]
fn a_clause_under_a_condition_is_not_passed_on_without_it() {
    let mut home = nine_rooms();
    home.say("if it rains, start the vacuum and set a timer for ten minutes");
    assert!(
        home.outside.passed.iter().all(|pass| pass.utterance.text.starts_with("if it rains")),
        "{:?}",
        home.outside.passed
    );
}

#[test]
fn a_language_without_a_pack_is_passed_on_whole() {
    let mut home = nine_rooms();
    home.language = "it".into();
    home.say("accendi la luce, and the hall");
    assert_eq!(
        (home.outside.passed[0].utterance.text.as_str(), home.outside.passed[0].terms),
        ("accendi la luce, and the hall", Terms::Unread)
    );
}

#[test]
fn a_health_reading_has_its_unit_and_its_age_and_is_not_stored() {
    let mut home = nine_rooms();
    assert_eq!(home.say("what is my pulse").text, "Heart Rate is 72 beats per minute.");
    home.advance(minutes(180));
    assert_eq!(home.say("what is my glucose").text, "Blood Glucose is 104 mg/dL. That reading is from 3 hours ago.");
    home.say("what is the temperature in the hall");
    let stored = home.outside.records.iter().filter_map(|record| match record {
        Record::Message { reply, .. } => Some(reply.as_str()),
        _ => None,
    });
    assert_eq!(stored.collect::<Vec<_>>(), ["", "", "It is 19 degrees in Hall."]);
}

#[test]
fn of_two_peoples_sensors_it_asks_whose_unless_a_setting_says() {
    let sensor = |name: &str, state| json!({"name": name, "unit": "bpm", "state": state});
    let home =
        json!({"entities": {"sensor.a": sensor("Parent Heart Rate", 61), "sensor.b": sensor("Child Heart Rate", 88)}});
    let mut asking = Scenario::of(&home);
    assert!(asking.say("what's my pulse").text.starts_with("Whose"));
    assert!(asking.say("the child's").text.contains("88"));
    let mut told = Scenario::with(
        Description::parse("home", &home.to_string()).unwrap(),
        "[health]\nheart_rate = 'sensor.a'",
        super::languages(),
    );
    assert!(told.say("what's my pulse").text.contains("61"));
}

#[test]
fn a_name_stays_text_in_a_reply() {
    let mut home = Scenario::of(&json!({"entities": {"light.a": {"name": "{ $count } <b>"}}}));
    assert_eq!(home.say("turn on the light").text, "Turned on { $count } <b>.");
}

#[test]
fn a_sentence_over_a_thousand_characters_is_refused_unread() {
    let mut home = nine_rooms();
    let reply = home.say(&"turn on the hall light ".repeat(50));
    assert!(!reply.worked && reply.text.contains("too long") && home.outside.sent.is_empty());
}

const WORDS: &str = "turn on off the hall kitchen light lights and , ? but not except all it them no wait undo same to by 20 half \
    percent degrees unlock front door open blinds is which dim up set temperature watts reduce for minutes at yes first one \
    mach das licht aus ein schließ ab außer küchenlicht einhalb minus ° % - 1/0 1e999 ß";

proptest! {
    #![proptest_config(super::seeded(600))]

    #[test]
    fn no_text_panics_it(texts in prop::collection::vec("\\PC{0,80}|[0-9a-zü.,:/' -]{0,40}", 1..4), german: bool) {
        let mut home = Scenario::summer();
        home.language = if german { "de" } else { "en" }.into();
        for text in texts {
            prop_assert!(!home.say(&text).text.is_empty());
        }
    }

    #[test]
    fn no_jumble_of_its_own_words_panics_it_or_unlocks_unasked(
        turns in prop::collection::vec(prop::collection::vec(prop::sample::select(WORDS.split_whitespace().collect::<Vec<_>>()), 1..9), 1..7),
        german: bool,
    ) {
        let mut home = nine_rooms();
        home.language = if german { "de" } else { "en" }.into();
        for words in &turns {
            prop_assert!(!home.say(&words.join(" ")).text.is_empty());
        }
        prop_assert!(home.device("lock.front_door")["state"] == "locked" || turns.concat().contains(&"unlock"));
    }

    #[test]
    fn a_negation_or_a_time_stops_any_command(
        guard in prop::sample::select(vec!["don't {}", "please never {}", "{} tomorrow", "{} at 9 pm", "if it rains {}", "did you {}", "how do I {}", "he said {}"]),
        command in prop::sample::select(vec!["turn on the hall light", "open the blinds", "unlock the front door", "set the wc to 20 degrees", "dim the lights to 10%", "start the coffee maker", "reduce consumption by 5 watts"]),
    ) {
        let mut home = nine_rooms();
        home.room = Some("kitchen".into());
        home.set("light.kitchen", json!({"state": "on"}));
        let reply = home.say(&guard.replace("{}", command));
        prop_assert!(home.outside.sent.is_empty() && !reply.asks, "{reply:?}");
    }
}

#[test]
fn a_vacuum_is_started_and_sent_home() {
    let mut home =
        Scenario::utility_room(json!({"vacuum.robbie": {"name": "Robbie", "area": "den", "state": "docked"}}));
    for text in ["don't start the vacuum", "start the vacuum in the den", "send Robbie back to the dock"] {
        home.say(text);
    }
    home.language = "de".into();
    for text in ["starte den Staubsauger", "schick den Staubsauger zur Ladestation"] {
        home.say(text);
    }
    let sent: Vec<_> = home.outside.sent.iter().map(ToString::to_string).collect();
    assert_eq!(sent, ["vacuum.start", "vacuum.return_to_base", "vacuum.start", "vacuum.return_to_base"]);
}
