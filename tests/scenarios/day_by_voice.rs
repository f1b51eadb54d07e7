//! Runs, limits, prices and savings, asked for in a sentence.

use serde_json::json;

use super::tariff_home::{CHARGER, TANK, tank, with_car};
use super::{Scenario, with};

/// The reply to a sentence, or to the yes that it asks for.
fn agreed(home: &mut Scenario, sentence: &str, yes: &str) -> String {
    let reply = home.say(sentence);
    if reply.asks { home.say(yes).text } else { reply.text }
}

#[test]
fn a_car_is_charged_by_a_spoken_deadline_as_by_the_action() {
    for (language, sentence, yes) in
        [("en", "have the car at 80 percent by seven", "yes"), ("de", "lade das Auto bis sieben auf 80 Prozent", "ja")]
    {
        let mut home = Scenario::with_tariff(with_car(json!({})));
        home.language = language.into();
        let reply = agreed(&mut home, sentence, yes);
        assert!(reply.contains("05:00") && reply.to_lowercase().contains("euro"), "{reply}");
        assert_eq!(home.status()["runs"][0]["tag"], "voice");
        assert_eq!(home.hourly(CHARGER, 7), [0.0, 5.3, 7.4, 0.0, 7.3, 0.0, 0.0]);
    }
}

#[test]
fn a_run_at_the_cheapest_time_is_explained_and_its_saving_told() {
    let mut home = Scenario::with_tariff(json!({TANK: with(tank(2000), "name", json!("Water tank"))}));
    assert_eq!(
        home.say("when is power cheapest today?").text,
        "Power is cheapest from 04:00 to 05:00, at 0.08 euros a kilowatt hour."
    );
    assert!(home.say("when is power cheapest this evening?").text.starts_with("Power is cheapest from 17:00"));
    assert_eq!(home.say("run the water tank when it's cheapest").text, "For how long?");
    assert!(agreed(&mut home, "one hour", "yes").starts_with("Water tank will start at 04:00"));
    assert!(home.say("why is the water tank off?").text.contains("04:00"));
    assert!(home.say("what's planned?").text.contains("04:00"));
    assert_eq!(home.hourly(TANK, 6), [0.0, 0.0, 0.0, 0.0, 2.0, 0.0]);
    home.until(24.5);
    assert!(
        home.say("what did we save this month?").text.starts_with("This month, planned runs have saved 0.44 euros")
    );
}

#[test]
fn a_spoken_run_can_be_daily_and_cancelled() {
    let mut home = Scenario::with_tariff(with_car(json!({})));
    agreed(&mut home, "charge the car to 80 percent by seven every day", "yes");
    assert_eq!(home.status()["runs"][0]["daily"], true);
    home.say("cancel everything that is planned");
    assert_eq!(home.status()["runs"], json!([]));
}

#[test]
fn a_limit_ends_at_the_hour_that_was_said() {
    let mut home = Scenario::with_tariff(json!({TANK: tank(2000)}));
    home.until(17.0);
    let reply = agreed(&mut home, "keep us under four kilowatts until nine", "yes");
    assert!(reply.contains("21:00"), "{reply}");
    home.until(20.9);
    assert_eq!(home.status()["state"], "limiting");
    home.until(21.1);
    assert_eq!(home.status()["state"], "idle");
}
