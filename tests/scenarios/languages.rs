//! The shipped languages: that each has what English has, and the mechanisms that their words need.

use std::sync::Arc;

use serde_json::json;

use super::Scenario;
use crate::adapters::simulated_house::Description;
use crate::base::language::Languages;

fn home_in(language: &str, room: &str, names: [&str; 2], languages: Arc<Languages>) -> Scenario {
    let entities = json!({
        "light.a": {"name": names[0], "area": "a", "state": "on", "brightness": 255},
        "cover.a": {"name": names[1], "area": "a", "device_class": "shutter", "state": "open", "position": 100},
    });
    let home = json!({"language": language, "areas": {"a": {"name": room}}, "entities": entities}).to_string();
    let mut home = Scenario::with(Description::parse("home", &home).unwrap(), "", languages);
    home.language = language.into();
    home
}

#[test]
fn every_language_has_every_message_and_intent_that_english_has() {
    let languages = super::languages();
    for code in ["de", "fr", "es", "nl"] {
        let mut gaps = languages.packs.gaps(code, "en").unwrap();
        // A word of Home Assistant's needs no message where it reads well, and only English "opens" a light.
        gaps.retain(|gap| gap.starts_with("message ") || gap.starts_with("[sentences]"));
        gaps.retain(|gap| !gap.starts_with("message word-") && gap != "[sentences] open_light");
        // French sends a vacuum home in the place of stopping it, as the built-in agent does.
        gaps.retain(|gap| (code, gap.as_str()) != ("fr", "[sentences] stop_vacuum"));
        assert_eq!(gaps, [""; 0], "{code}");
    }
}

#[test]
fn a_home_loads_only_the_languages_that_are_spoken_in_it() {
    let languages = Arc::new(Languages::shipped().unwrap());
    let mut home = home_in("fr-CA", "Salon", ["Lampe salon", "Volet salon"], languages.clone());
    assert!(home.say("éteins la lampe du salon").worked);
    languages.panel_texts("nl").unwrap();
    assert_eq!(languages.loaded(), ["fr"]);
}

#[test]
fn french_elides_and_agrees() {
    let mut home = home_in("fr-BE", "Entrée", ["Lampe entrée", "Volet entrée"], super::languages());
    home.say("mets la lampe de l'entrée à quatre-vingt-dix pour cent");
    assert_eq!(home.device("light.a")["brightness"], 230);
    home.say("eteins-la");
    assert!(home.say("est-ce que la lampe de l'entrée est allumée ?").text.contains("est éteinte"));
    assert!(home.say("le volet de l'entrée est ouvert ?").text.contains("est ouvert"));
}

#[test]
fn spanish_joins_pronouns_to_verbs_and_agrees() {
    let mut home = home_in("es-MX", "Cocina", ["Lámpara cocina", "Persiana cocina"], super::languages());
    assert!(home.say("¿está encendida la lámpara de la cocina?").text.contains("está encendida"));
    home.say("apagala");
    assert!(!home.is_on("light.a"));
    home.say("enciéndela a las siete y cuarto de la mañana");
    assert!(home.status()["later"][0]["at"].as_str().unwrap().contains("07:15"));
}

#[test]
fn dutch_separates_verbs_and_counts_half_an_hour_back() {
    let mut home = home_in("nl_BE", "Keuken", ["Keukenlamp", "Rolluik keuken"], super::languages());
    home.say("doe de keukenlamp om half acht 's ochtends uit");
    assert!(home.status()["later"][0]["at"].as_str().unwrap().contains("07:30"));
    home.say("kun je het rolluik in de keuken dichtdoen");
    assert_eq!(home.device("cover.a")["position"], 0);
}
