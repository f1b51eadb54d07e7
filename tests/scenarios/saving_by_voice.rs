//! Demand response in a resident's words.

use serde_json::json;

use super::{Scenario, load, with};

/// It draws 3,050 W.
fn home(language: &str) -> Scenario {
    let (kitchen, heater) = if language == "de" { ("Küche", "Heizung") } else { ("Kitchen", "Heater") };
    let mut description = Scenario::utility_home(json!({
        "switch.heater": with(with(load(2000), "exposed", json!(true)), "name", json!(heater)),
        "switch.urn": with(load(750), "area", json!("den")),
    }));
    description["areas"]["den"] = json!({"name": kitchen});
    let mut home = Scenario::of(&description);
    home.language = language.into();
    home
}

/// Each turn is a sentence, some words of the reply, and the meter afterwards.
fn play(language: &str, conversations: &[&[(&str, &str, f64)]]) {
    let mut failures = Vec::new();
    for turns in conversations {
        let mut home = home(language);
        for (sentence, words, meter) in *turns {
            let reply = home.say(sentence);
            if !reply.text.contains(words) || home.meter() != *meter {
                failures.push(format!("{sentence}: {} W, {reply:?}", home.meter()));
                break;
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn in_english() {
    play(
        "en",
        &[
            &[("save 500 watts for 20 minutes", "20 minutes", 2300.0), ("stop saving power", "back", 3050.0)],
            &[("save 500 watts but leave the kitchen alone", "Heater", 1050.0)],
            &[("reduce consumption by 500 watts, but don't touch the kitchen", "Heater", 1050.0)],
            &[("cut 1 kW except the heater", "750", 2300.0)],
            &[("save 500 watts, not in the kitchen", "Heater", 1050.0)],
            &[("save 500 watts but leave the sauna alone", "changed nothing", 3050.0)],
            &[("save some power but leave the kitchen alone", "how many", 3050.0), ("500 watts", "Heater", 1050.0)],
            &[("save 500 watts", "750", 2300.0), ("save another 400 watts", "2000", 1050.0)],
            &[("save 900 watts", "2000", 1050.0), ("save 100 watts", "replaces", 2300.0)],
            &[("save 500 watts", "750", 2300.0), ("make it 900", "Shall I reduce consumption by 900", 2300.0)],
            &[("what would you turn off to save 500 watts?", "I would", 3050.0)],
            &[("what would happen if we cut 1 kilowatt", "Heater", 3050.0)],
            &[("how much could we shed?", "2750", 3050.0)],
            &[("how much power are we using?", "3050", 3050.0)],
            &[
                ("why is the heater off?", "not holding", 3050.0),
                ("save 2 kW", "Heater", 1050.0),
                ("why is the heater off?", "to save 2000", 1050.0),
            ],
            &[
                ("keep us under 2.5 kilowatts", "Shall I keep consumption under 2500", 3050.0),
                ("yes", "under", 2300.0),
                ("lift the limit", "Lifted", 3050.0),
            ],
            &[("don't use more than 2 kW", "Shall I", 3050.0), ("no", "leave", 3050.0)],
            &[("limit our consumption", "how many", 3050.0), ("2500 watts", "Shall I", 3050.0)],
            &[("keep us under 2.5 kW tomorrow", "", 3050.0), ("yes", "", 3050.0)],
            &[("don't save 500 watts", "", 3050.0)],
            &[("if the price is high, save 500 watts", "", 3050.0)],
        ],
    );
}

#[test]
fn in_german() {
    play(
        "de",
        &[
            &[("spar 500 Watt für 20 Minuten", "20 Minuten", 2300.0), ("hör auf Strom zu sparen", "zurück", 3050.0)],
            &[("spar 500 Watt, aber lass die Küche in Ruhe", "Heizung", 1050.0)],
            &[("senke den Verbrauch um 500 Watt, aber nicht in der Küche", "Heizung", 1050.0)],
            &[("Senke den Verbrauch", "wie viel", 3050.0), ("0,5 Kilowatt", "750", 2300.0)],
            &[("Was würdest du ausschalten, um 500 Watt zu sparen?", "würde", 3050.0)],
            &[("Wie viel könnten wir einsparen?", "2750", 3050.0)],
            &[("Wie viel Strom verbrauchen wir gerade?", "3050", 3050.0)],
            &[("spar 2 Kilowatt", "Heizung", 1050.0), ("Warum ist die Heizung aus?", "zu sparen", 1050.0)],
            &[
                ("Halte uns unter 2,5 Kilowatt", "Soll ich", 3050.0),
                ("ja", "unter", 2300.0),
                ("Heb das Limit auf", "aufgehoben", 3050.0),
            ],
        ],
    );
}

#[test]
fn speech_tightens_an_automations_limit_and_never_loosens_it() {
    let mut home = home("en");
    home.limit(2500);
    home.say("keep us under 4 kilowatts");
    assert!(home.say("yes").text.contains("can't loosen"));
    assert!(home.say("lift the limit").text.contains("can't loosen"));
    home.say("stop saving power");
    assert_eq!(home.meter(), 2300.0);
    home.say("keep us under 1 kilowatt");
    home.say("yes");
    assert_eq!(home.meter(), 300.0);
    assert!(home.say("lift the limit").text.contains("still stands") && home.meter() <= 2500.0);
}
