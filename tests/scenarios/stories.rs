//! Replays every generated story against the real dialogue, at the level of intents and slots.

use serde_json::json;

use super::Scenario;
use crate::base::language::{self, Amount, Measure, Mood, Pack, Role, Said, Sense};
use crate::decisions::dialogue::stories::{self, Act, ROOM, Story, Topic};
use crate::decisions::dialogue::{Conversation, Part, TurnContext};

/// A thing that the intent is for, and that the home has in each of two rooms.
fn thing_for(topic: &Topic, pack: &Pack) -> Option<usize> {
    let intent = topic.intent;
    let by_domain = || match intent.on.first()?.domain.as_str() {
        "sensor" if intent.roomless => Some("heart_rate"),
        domain => Some(domain),
    };
    let name = intent.only_for.first().or(intent.assume.as_ref()).map(String::as_str).or_else(by_domain)?;
    pack.domains.thing(if name == "select" { "fan" } else { name }).or_else(|| {
        pack.domains
            .things
            .iter()
            .position(|thing| thing.like == name && !thing.is.is_empty() && !intent.not_for.contains(&thing.name))
    })
}

fn act_of(mood: Mood, topic: Option<&Topic>, slots: &[&(&str, String)], pack: &Pack) -> language::Act {
    let mut said = language::Act::of(mood, "what will the weather be");
    said.skill = topic.map(|topic| topic.intent.skill());
    said.scores = pack
        .domains
        .intents
        .iter()
        .map(|intent| f32::from(topic.is_some_and(|topic| topic.intent.name == intent.name)))
        .collect();
    let say = |slot: &str, value: &str| Said {
        senses: vec![Sense { slot: slot.into(), value: value.into() }],
        text: value.into(),
    };
    for (slot, value) in
        slots.iter().filter(|slot| topic.is_none_or(|topic| topic.slots.iter().any(|own| own.0 == slot.0)))
    {
        let mut amount = |measure| {
            said.amounts.push(Amount {
                value: value.parse().unwrap(),
                measure,
                is_share: false,
                lead: Default::default(),
            })
        };
        match *slot {
            ROOM => said.targets[0].rooms.push(value.as_str().into()),
            "degrees" => amount(Measure::Degrees(None)),
            "percent" => amount(Measure::Percent),
            "watts" => amount(Measure::Watts),
            "number" => amount(Measure::Bare),
            _ => said.said.push(say(slot, value)),
        }
    }
    if let Some(topic) = topic {
        said.roles = Role::Verb.into();
        said.targets[0].things.extend(thing_for(topic, pack).map(|thing| (thing, "thing".into())));
        said.said.extend(topic.intent.when.iter().map(|(slot, value)| say(slot, value)));
    }
    said
}

fn replay(story: &Story, context: &TurnContext) -> Result<(), String> {
    let pack = &context.language.pack;
    let (mut conversation, mut response) = (Conversation::default(), Default::default());
    for act in &story.0 {
        let said = match act {
            Act::Request(topics, slots) => {
                topics.iter().map(|topic| act_of(Mood::Command, Some(topic), slots, pack)).collect()
            }
            Act::Inform(slot) => vec![act_of(Mood::Fragment, None, &[slot], pack)],
            Act::Nonsense => vec![act_of(Mood::Unknown, None, &[], pack)],
            Act::Cancel => vec![act_of(Mood::Cancel, None, &[], pack)],
            Act::Affirm => vec![act_of(Mood::Yes, None, &[], pack)],
            _ => Vec::new(),
        };
        if !said.is_empty() {
            response = conversation.respond(said, context);
        }
        let says = |text: &str| matches!(&response.parts[..], [Part::Say { text: own, .. } | Part::Pass { otherwise: own, .. }] if own == text);
        let holds = match act {
            Act::Ask(slot) => response.asks && conversation.asked() == Some(slot),
            Act::AskToConfirm => response.asks && conversation.asked().is_none(),
            Act::Do(topic) => {
                !response.asks
                    && response.reading.iter().any(|line| line.contains(&format!(".{} ", topic.intent.name)))
                    && !response.parts.iter().any(|part| matches!(part, Part::Pass { .. }))
            }
            Act::SayNotUnderstood => !response.asks && says(&pack.say("not-understood", &[])),
            Act::SayCancelled => !response.asks && says(&pack.say("left-as-is", &[])),
            _ => true,
        };
        if !holds {
            return Err(format!("{}got {response:?}", story.in_rasa_format(0)));
        }
    }
    Ok(())
}

#[test]
#[cfg_attr(debug_assertions, ignore = "a long run: use --release")]
fn every_story_replays_and_their_count_follows_the_formula() {
    let mut entities = json!({"sensor.pulse": {"unit": "bpm", "state": 60}});
    for room in ["kitchen", "hall"] {
        for (domain, class) in [
            ("light", ""),
            ("climate", ""),
            ("fan", ""),
            ("cover", "blind"),
            ("lock", ""),
            ("media_player", ""),
            ("number", ""),
            ("vacuum", ""),
            ("alarm_control_panel", ""),
            ("scene", ""),
            ("sensor", "temperature"),
            ("binary_sensor", "occupancy"),
        ] {
            entities[format!("{domain}.{room}")] = json!({"area": room, "device_class": class});
        }
        entities[format!("cover.{room}_awning")] = json!({"area": room, "device_class": "awning"});
        entities[format!("fan.{room}")]["presets"] = json!(["turbo"]);
    }
    let home = Scenario::of(&json!({"areas": {"kitchen": {}, "hall": {}}, "entities": entities}));
    let now = home.now;
    home.agent.explore(now, replay_all);
}

fn replay_all(context: &TurnContext) {
    let topics = stories::topics(&context.language.pack, None);
    let mut count = 0;
    let failures: Vec<_> =
        stories::all(&topics).inspect(|_| count += 1).filter_map(|story| replay(&story, context).err()).collect();
    assert!(
        failures.is_empty(),
        "{} failures, such as\n{}",
        failures.len(),
        failures.iter().step_by(failures.len() / 8 + 1).cloned().collect::<Vec<_>>().join("\n\n")
    );

    // With k slots there are 2^k cooperative flows, and k 2^(k-1) questions in them. Each question can be met
    // by nonsense, by "never mind", or by each intent that is not in the request.
    let slots = |topics: &[&Topic]| {
        topics.iter().flat_map(|topic| &topic.slots).map(|slot| slot.0).collect::<std::collections::BTreeSet<_>>().len()
    };
    let flows = |request: &[&Topic]| {
        (1 << slots(request)) + (slots(request) << slots(request)) / 2 * (2 + topics.len() - request.len())
    };
    let pairs =
        (0..topics.len()).flat_map(|a| (0..a).map(move |b| (a, b))).map(|(a, b)| flows(&[&topics[a], &topics[b]]));
    let orphans = slots(&topics.iter().collect::<Vec<_>>()) + 1;
    assert_eq!(count, orphans + topics.iter().map(|topic| flows(&[topic])).sum::<usize>() + pairs.sum::<usize>());
}
