//! How a simulated resident interprets a reply: by its wording, as a person would.

use super::interaction::{Act, Slot};
use crate::base::language::Pack;

const QUESTIONS: [(Slot, &str); 10] = [
    (Slot::Room, "ask-room"),
    (Slot::Name, "ask-which"),
    (Slot::Name, "ask-whose"),
    (Slot::Name, "ask-device"),
    (Slot::Percent, "ask-percent"),
    (Slot::Percent, "ask-set_brightness-percent"),
    (Slot::Degrees, "ask-degrees"),
    (Slot::Mode, "ask-mode"),
    (Slot::Watts, "ask-watts"),
    (Slot::Watts, "ask-limit_consumption-watts"),
];

/// Whether the reply contains the pack's message `key`, up to that message's first variable.
pub fn says(reply: &str, key: &str, pack: &Pack) -> bool {
    pack.find(key, &[]).is_some_and(|message| reply.contains(message.split('{').next().unwrap_or_default()))
}

pub fn asked_for(reply: &str, pack: &Pack) -> Option<Slot> {
    QUESTIONS.into_iter().find(|(_, key)| says(reply, key, pack)).map(|(slot, _)| slot)
}

/// The dialogue act of a reply. `acted` is whether a command was sent to any device.
pub fn classify(reply: &str, worked: bool, asks: bool, acted: bool, pack: &Pack) -> Act {
    match () {
        () if asks && ["ask-confirm", "propose", "propose-remembered"].iter().any(|key| says(reply, key, pack)) => {
            Act::Propose
        }
        () if asks => Act::Elicit,
        () if !worked => Act::NotUnderstood,
        () if acted => Act::Done,
        () => Act::Answer,
    }
}

/// Whether the reply holds this number, and not only a part of a longer one.
pub fn has_number(reply: &str, number: f64, pack: &Pack) -> bool {
    let wanted = pack.number(number);
    reply.split([' ', ':']).any(|word| word.trim_end_matches(['.', ',', '?']) == wanted)
}
