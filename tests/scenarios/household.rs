//! What a household relies on: its own sentences, short replies, and that nothing opens by accident.

use serde_json::json;

use super::Scenario;
use crate::decisions::dialogue::Terms;

fn house() -> Scenario {
    let areas = json!({"hall": {"name": "Hall"}, "kitchen": {"name": "Kitchen"}, "garage": {"name": "Garage"}});
    let entities = json!({
        "light.hall": {"name": "Hall Light", "area": "hall"},
        "light.ceiling": {"name": "Ceiling", "area": "kitchen"},
        "light.counter": {"name": "Counter", "area": "kitchen"},
        "lock.front": {"name": "Front Door", "area": "hall"},
        "cover.garage": {"name": "Garage Door", "area": "garage", "device_class": "garage"},
        "cover.venetian": {"name": "Venetian", "area": "kitchen", "device_class": "blind", "tilt": 0},
        "cover.group": {"name": "Outside Covers", "members": ["cover.garage", "cover.venetian"]},
        "climate.main": {"name": "Thermostat", "area": "hall", "state": "heat", "temperature": 34},
        "media_player.tv": {"name": "LG webOS TV OLED55C1", "aliases": ["TV"], "area": "kitchen", "device_class": "tv"},
        "alarm_control_panel.house": {"name": "Alarm", "area": "hall", "state": "armed_away"},
    });
    let mut home = Scenario::of(&json!({"areas": areas, "entities": entities}));
    home.room = Some("kitchen".into());
    home
}

#[test]
fn a_households_own_sentence_wins_over_a_command_and_a_wish() {
    for sentence in ["turn on the hall light", "it's dark in here"] {
        let mut home = house();
        home.outside.own_sentences.push(sentence.into());
        let reply = home.say(sentence);
        assert_eq!((reply.text.as_str(), reply.asks, home.outside.sent.len()), ("Done", false, 0));
    }
}

#[test]
fn what_may_open_the_home_is_passed_on_only_with_the_locks_and_doors_to_guard() {
    let mut home = house();
    assert!(home.say("unlock the front door in 2 seconds").text.starts_with("I never unlock or open"));
    assert!(home.outside.passed.is_empty());
    home.say("unlock the front door in a little while");
    assert!(home.outside.sent.is_empty() && !home.outside.passed.is_empty());
    for pass in &home.outside.passed {
        let guarded: Vec<_> = pass.guarded.iter().map(|id| id.as_str()).collect();
        assert_eq!((pass.terms, guarded), (Terms::Strict, vec!["cover.garage", "cover.group", "lock.front"]));
    }
}

#[test]
fn an_item_goes_on_the_only_list_as_it_was_said() {
    let mut home =
        Scenario::utility_room(json!({"todo.jobs": {"name": "Jobs"}, "todo.shopping_list": {}, "light.lamp": {}}));
    assert_eq!(home.say("add Turn on the lamp to my todo list").text, "Added \"Turn on the lamp\" to Jobs.");
    home.say("don't put the bins on my list");
    assert_eq!((home.outside.sent.len(), home.is_on("light.lamp")), (1, false));
}

#[test]
fn everything_is_not_switched_if_what_narrows_it_is_not_understood() {
    let mut home = Scenario::summer();
    home.language = "de".into();
    home.say("fahr alles wieder hoch, was du zum Sparen gedrosselt hast");
    assert!(home.outside.sent.is_empty());
}

#[test]
fn a_question_about_someone_is_no_command() {
    let mut home = Scenario::utility_room(
        json!({"light.own": {"name": "Dave's lamp"}, "light.porch": {"name": "Front porch light"}}),
    );
    for sentence in ["did dave turn on the porch light", "does dave still have his light on"] {
        home.say(sentence);
        assert!(home.outside.sent.is_empty(), "{sentence}");
    }
}

#[test]
fn a_group_with_a_garage_door_in_it_opens_only_after_a_yes() {
    for sentence in ["open the outside covers", "open the outsde covers", "open all the covers", "open everything"] {
        let mut home = house();
        home.say(sentence);
        assert_eq!(home.device("cover.garage")["state"], "closed", "{sentence}");
    }
}

#[test]
fn an_alarm_is_never_disarmed() {
    let mut home = house();
    for sentence in ["disarm the alarm", "yes", "turn off the alarm system", "yes"] {
        home.say(sentence);
    }
    assert!(home.outside.sent.is_empty(), "{:?}", home.outside.sent);
}

#[test]
fn slats_tilt_and_the_blind_stays_where_it_is() {
    let mut home = house();
    home.say("tilt the venetian to 40 percent");
    let blind = home.device("cover.venetian");
    assert_eq!((&blind["tilt"], &blind["position"]), (&json!(40), &json!(0)));
}

#[test]
fn a_step_stops_at_the_end_of_the_range_and_a_value_beyond_it_changes_nothing() {
    let mut home = house();
    assert_eq!(home.say("set the thermostat to 40").text, "Thermostat can be set from 7 to 35 degrees.");
    assert_eq!(home.device("climate.main")["temperature"], 34.0);
    assert_eq!(home.say("three degrees warmer").text, "Set Thermostat to 35 degrees. That is as far as it goes.");
}

#[test]
fn a_reply_names_things_as_a_resident_would() {
    let mut home = house();
    assert_eq!(home.say("lights on").text, "Turned on the Kitchen lights.");
    assert_eq!(home.say("turn on the television").text, "Turned on TV.");
}

#[test]
fn the_reading_shows_the_act() {
    let reading = house().say("I'm off to bed, so dim the hall light to 20%").reading;
    let command = reading.last().unwrap();
    assert!(reading[0].ends_with("remark"), "{reading:?}");
    assert!(command.contains(": command energy.") && command.ends_with("percent=20 on light.hall"), "{reading:?}");
}

fn climates() -> Scenario {
    let unit = |name: &str, area: &str, mode: &str| json!({"name": name, "area": area, "state": mode, "hvac_modes": ["off", mode], "temperature": 20});
    let entities = json!({
        "climate.main": unit("Thermostat", "hall", "heat"),
        "climate.study": unit("Radiator", "study", "heat"),
        "climate.cooler": unit("Daikin", "attic", "cool"),
        "media_player.tv": {"name": "TV", "area": "hall", "device_class": "tv", "state": "playing", "volume_level": 0.5},
    });
    let mut home = Scenario::of(&json!({"areas": {"hall": {}, "study": {}, "attic": {}}, "entities": entities}));
    home.room = Some("hall".into());
    home
}

#[test]
fn a_thermostat_that_only_heats_is_no_air_conditioner() {
    let mut home = climates();
    home.say("turn off the air conditioner");
    assert_eq!([home.is_on("climate.main"), home.is_on("climate.cooler")], [true, false]);
}

#[test]
fn a_device_takes_no_room_from_a_later_clause_about_its_like() {
    let mut home = climates();
    home.say("set the thermostat to 21 and the radiator in the study to 17");
    assert_eq!(["climate.main", "climate.study"].map(|id| home.device(id)["temperature"].clone()), [21.0, 17.0]);
}

#[test]
fn what_is_not_to_be_switched_may_be_turned_down_instead() {
    let mut home = climates();
    home.say("don't turn off the TV, just lower the volume");
    assert!(home.is_on("media_player.tv") && home.device("media_player.tv")["volume_level"].as_f64() < Some(0.5));
}

#[test]
fn an_answer_that_repeats_what_was_asked_for_keeps_the_requests_time() {
    let mut home = climates();
    assert!(home.say("set the volume of the TV in ten minutes").asks);
    home.say("volume 20 percent");
    assert_eq!(home.device("media_player.tv")["volume_level"], 0.5);
    assert_eq!(home.status()["later"].as_array().unwrap().len(), 1);
}
