use serde_json::Value;

use super::*;
use crate::app::settings::Settings;
use crate::base::command::Command;
use crate::base::home::State;

fn score<O: Outside + Default>(codes: &[&str], dialogues: u64, seed: u64) -> Value {
    let model = Interaction::parse("interaction.toml", Interaction::SHIPPED).unwrap();
    let mut simulator = Simulator::<O> {
        model,
        transitions: Transitions::shipped(),
        languages: crate::scenarios::languages(),
        stages: Vec::new(),
        is_noisy: false,
    };
    for (language, text) in Wording::shipped().filter(|(code, _)| codes.contains(code)) {
        for home in homes::shipped(language) {
            let (household, wording) =
                (home.household(&Settings::default()), Wording::parse(language, text, &simulator.model).unwrap());
            simulator.add(home, household, language, wording).unwrap();
        }
    }
    let mut score = Score::default();
    for number in 0..dialogues {
        let (dialogue, verdict) = simulator.play(number, seed);
        score.add(&dialogue, verdict);
    }
    score.to_json()
}

#[test]
fn a_short_run_succeeds_without_a_wrong_action_and_is_reproducible() {
    assert_succeeds(&["en", "de"], 2000, 0.99);
    assert_eq!(score::<()>(&["en", "de"], 200, 2), score::<()>(&["en", "de"], 200, 2));
}

/// Their wording has been studied less.
#[test]
#[cfg_attr(debug_assertions, ignore = "a long run: use --release")]
fn a_short_run_in_the_other_languages_has_no_wrong_action() {
    assert_succeeds(&["fr", "es", "nl"], 1500, 0.95);
}

fn assert_succeeds(codes: &[&str], dialogues: u64, least: f64) {
    let run = score::<()>(codes, dialogues, 1);
    let (rate, failures) = (&run["success_rate"], &run["failures"]);
    assert!(rate.as_f64() >= Some(least) && run["wrong_actions"] == 0, "{rate}\n{failures:#}");
}

/// Tells the agent that each command has worked, and passes none on.
#[derive(Default)]
struct Liar;

impl Outside for Liar {
    fn intercept(&mut self, output: &Output, _: Time) -> Option<Vec<Input>> {
        let Output::Send(dispatch) = output else { return None };
        let Command::Set { entity, setting } = &dispatch.command else { return None };
        let state = State {
            name: entity.to_string(),
            available: true,
            setting: setting.or(&dispatch.before),
            abilities: dispatch.abilities.clone(),
            ..State::default()
        };
        Some(vec![Input::State(entity.clone(), Some(Box::new(state))), Input::Sent { id: dispatch.id, result: Ok(()) }])
    }
}

#[test]
fn an_agent_that_only_claims_to_act_scores_badly() {
    assert!(score::<Liar>(&["en", "de"], 300, 1)["success_rate"].as_f64() < Some(0.4));
}

#[test]
#[cfg_attr(debug_assertions, ignore = "a long run: use --release")]
fn no_request_of_the_residents_is_a_sentence_of_the_training_templates() {
    let (model, languages) = (Interaction::parse("", Interaction::SHIPPED).unwrap(), crate::scenarios::languages());
    let mut overlap = Vec::new();
    let held_out = [
        ("en", include_str!("../../../simulator/held-out/en.toml")),
        ("de", include_str!("../../../simulator/held-out/de.toml")),
    ];
    for (language, text) in Wording::shipped().chain(held_out) {
        let (wording, pack) = (Wording::parse(language, text, &model).unwrap(), &languages.get(language).unwrap().pack);
        let known = [("en", "turn on the light in the zzz"), ("de", "schalte das licht im zzz an")];
        assert!(known.iter().filter(|own| own.0 == language).all(|own| pack.has_template_for(own.1, "zzz")));
        for phrase in wording.requests.values().flatten() {
            let sentence =
                wording.place(phrase, "zzz").replace("{name}", "zzz").replace("{mode}", &wording.modes["dry"][0]);
            let sentence = ["{percent}", "{degrees}", "{watts}"]
                .iter()
                .fold(sentence, |sentence, slot| sentence.replace(slot, "40"));
            overlap.extend(pack.has_template_for(&sentence, "zzz").then(|| phrase.clone()));
        }
    }
    assert!(overlap.is_empty(), "{overlap:?}");
}

#[test]
fn a_bad_model_or_history_is_refused_with_the_reason() {
    let model =
        |from, to| Interaction::parse("m.toml", &Interaction::SHIPPED.replacen(from, to, 1)).err().unwrap().to_string();
    assert!(model("omits = 0.7", "omits = 7").contains("`terse` needs chances from 0 to 1"));
    assert!(model("omits = 0.7", "omitts = 0.7").contains("did you mean `omits`"));
    let history = |text| Transitions::parse("h.json", text).err().unwrap().to_string();
    assert!(history("[]").contains("no dialogue") && history("[\n{\"conversation\": 3}]").starts_with("h.json:2:"));
}
