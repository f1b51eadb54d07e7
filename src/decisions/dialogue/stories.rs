//! Generates stories (example dialogues), as in section 3.1 of the CIPA paper: every sequence of questions and answers,
//! for each intent and each pair of intents.

use std::fmt::Write;

use crate::base::language::{Intent, Pack, Skill};

/// The slot that says where a request's devices are.
pub const ROOM: &str = "room";

/// An intent as the generator sees it.
#[derive(Debug)]
pub struct Topic<'a> {
    pub intent: &'a Intent,
    /// In the order in which they are asked for, each with an example value.
    pub slots: Vec<(&'a str, String)>,
}

/// One move in a story, by the resident or by Steward.
#[derive(Clone, Debug)]
pub enum Act<'a> {
    /// The resident asks for these, and gives the slots listed.
    Request(Vec<&'a Topic<'a>>, Vec<&'a (&'a str, String)>),
    Inform(&'a (&'a str, String)),
    Nonsense,
    Cancel,
    Affirm,
    AskToConfirm,
    Ask(&'a str),
    Do(&'a Topic<'a>),
    SayNotUnderstood,
    SayCancelled,
}

#[derive(Clone, Debug)]
pub struct Story<'a>(pub Vec<Act<'a>>);

fn example(slot: &str, pack: &Pack) -> String {
    match slot {
        ROOM => "kitchen".into(),
        "degrees" => "21".into(),
        "watts" => "100".into(),
        "percent" | "number" | "duration" => "40".into(),
        _ => {
            let values = pack
                .vocabulary
                .fillings
                .keys()
                .filter_map(|key| key.trim_start_matches("verb.").strip_prefix(slot)?.strip_prefix('.'));
            values.max().unwrap_or_default().into()
        }
    }
}

/// The intents that a resident can start with. Those that depend on an earlier turn or on a time are no story. Nor is
/// an intent that only adds a slot or some rooms to another, since those are never asked for.
pub fn topics<'a>(pack: &'a Pack, domain: Option<&str>) -> Vec<Topic<'a>> {
    let is_left_to = |intent: &Intent, other: &Intent| {
        let needs_less =
            other.needs.len() < intent.needs.len() && other.needs.iter().all(|slot| intent.needs.contains(slot));
        needs_less && !other.needs.is_empty() && other.does == intent.does
    };
    let is_topic = |intent: &&Intent| {
        !intent.goes_to_rooms()
            && !pack.domains.intents.iter().any(|other| is_left_to(intent, other))
            && intent.does.is_request()
            && (intent.does != Skill::Report || intent.needs.is_empty())
            && !matches!(intent.does, Skill::Undo | Skill::Run | Skill::Unplan | Skill::Used)
            && domain.is_none_or(|domain| intent.domain == domain)
    };
    let topic = |intent: &'a Intent| {
        let is_placed = !intent.on.is_empty() && !intent.roomless;
        let slots = is_placed.then_some(ROOM).into_iter().chain(intent.needs.iter().map(String::as_str));
        Topic { intent, slots: slots.map(|slot| (slot, example(slot, pack))).collect() }
    };
    let spoken = pack.domains.intents.iter().zip(&pack.vocabulary.sentences).filter(|(_, own)| !own.is_empty());
    spoken.map(|(intent, _)| intent).filter(is_topic).map(topic).collect()
}

/// The union of the topics' slots: the room first, and a shared slot once.
fn slots<'a>(request: &[&'a Topic<'a>]) -> Vec<&'a (&'a str, String)> {
    let mut slots: Vec<&(&str, String)> = Vec::new();
    for slot in request.iter().flat_map(|topic| &topic.slots) {
        if slots.iter().all(|other| other.0 != slot.0) {
            slots.insert(if slot.0 == ROOM { 0 } else { slots.len() }, slot);
        }
    }
    slots
}

/// How a complete request ends.
fn doing<'a>(request: &[&'a Topic<'a>]) -> Vec<Act<'a>> {
    let confirmation = request.iter().any(|topic| topic.intent.confirm).then_some([Act::AskToConfirm, Act::Affirm]);
    confirmation.into_iter().flatten().chain(request.iter().map(|topic| Act::Do(topic))).collect()
}

/// For each subset of slots that the resident leaves out: the flow that answers every question, and those that
/// answer one of the questions with nonsense, with "never mind", or with each other request.
fn flows<'a>(request: Vec<&'a Topic<'a>>, topics: &'a [Topic<'a>]) -> Vec<Story<'a>> {
    let slots = slots(&request);
    let mut stories = Vec::new();
    for left_out in 0..1_usize << slots.len() {
        let with_bit = |bit| {
            slots.iter().enumerate().filter(move |(index, _)| left_out >> index & 1 == bit).map(|(_, slot)| *slot)
        };
        let mut acts = vec![Act::Request(request.clone(), with_bit(0).collect())];
        for slot in with_bit(1) {
            acts.push(Act::Ask(slot.0));
            let others = topics.iter().filter(|other| request.iter().all(|own| own.intent.name != other.intent.name));
            let requests = others
                .map(|other| [vec![Act::Request(vec![other], other.slots.iter().collect())], doing(&[other])].concat());
            let endings = [vec![Act::Nonsense, Act::SayNotUnderstood], vec![Act::Cancel, Act::SayCancelled]]
                .into_iter()
                .chain(requests);
            stories.extend(endings.map(|ending| Story([&acts[..], &ending].concat())));
            acts.push(Act::Inform(slot));
        }
        acts.extend(doing(&request));
        stories.push(Story(acts));
    }
    stories
}

pub fn all<'a>(topics: &'a [Topic<'a>]) -> impl Iterator<Item = Story<'a>> {
    let singles = topics.iter().map(|topic| vec![topic]);
    let pairs = topics
        .iter()
        .enumerate()
        .flat_map(|(index, first)| topics[index + 1..].iter().map(move |second| vec![first, second]));
    // An answer to no question is not understood.
    let orphans = slots(&topics.iter().collect::<Vec<_>>()).into_iter().map(Act::Inform).chain([Act::Nonsense]);
    orphans
        .map(|act| Story(vec![act, Act::SayNotUnderstood]))
        .chain(singles.chain(pairs).flat_map(|request| flows(request, topics)))
}

impl Story<'_> {
    pub fn in_rasa_format(&self, number: usize) -> String {
        let entities = |slots: &[&(&str, String)]| match slots {
            [] => String::new(),
            _ => serde_json::Value::from_iter(slots.iter().map(|(slot, value)| (*slot, value.as_str()))).to_string(),
        };
        let mut text = format!("## story_{number}\n");
        for act in &self.0 {
            let _ = match act {
                Act::Request(topics, given) => writeln!(
                    text,
                    "* {}{}",
                    topics.iter().map(|topic| topic.intent.name.as_str()).collect::<Vec<_>>().join("+"),
                    entities(given)
                ),
                Act::Inform(slot) => writeln!(text, "* inform{}", entities(&[slot])),
                Act::Nonsense => writeln!(text, "* nounderstand"),
                Act::Cancel => writeln!(text, "* cancel"),
                Act::Affirm => writeln!(text, "* affirm"),
                Act::AskToConfirm => writeln!(text, "  - utter_confirm"),
                Act::Ask(slot) => writeln!(text, "  - utter_ask_{slot}"),
                Act::Do(topic) => writeln!(text, "  - action_{}", topic.intent.name),
                Act::SayNotUnderstood => writeln!(text, "  - utter_default"),
                Act::SayCancelled => writeln!(text, "  - utter_cancelled"),
            };
        }
        text + "  - action_restart\n"
    }
}
