//! A home with made-up names, in which a pack's own sentences are read. So one model serves every home.

use fastrand::Rng;

use crate::base::home::{EntityId, Home, Layout, Listing, Place, State};
use crate::base::language::lexicon::Unit;
use crate::base::language::names::Names;
use crate::base::language::pack::{Blank, Idiom, Pack};
use crate::base::language::template::Template;

const ROOM: &str = "qqroom";
const FLOOR: &str = "qqfloor";
const PART: &str = "qqpart";
const OPTION: &str = "qqoption";
pub const STRANGER: &str = "zzz";
const DEVICES: [&str; 9] = ["light", "switch", "fan", "climate", "cover", "valve", "lock", "media_player", "sensor"];

pub struct Samples<'a> {
    pack: &'a Pack,
    pub names: Names,
}

fn device_name(domain: &str) -> String {
    format!("qq{}", domain.replace('_', ""))
}

impl<'a> Samples<'a> {
    pub fn new(pack: &'a Pack) -> Self {
        let selected =
            pack.domains.intents.iter().flat_map(|intent| &intent.on).map(|selector| selector.domain.as_str());
        let state = |domain: &str| {
            let mut state = State { name: device_name(domain), ..State::default() };
            state.abilities.presets.push(OPTION.into());
            Some((EntityId::parse(&format!("{domain}.sample"))?, state))
        };
        let states: Vec<_> = selected.chain(DEVICES).filter_map(state).collect();
        let listing = Listing { exposed: true, aliases: vec![format!("{PART} {PART}x {PART}y")], ..Listing::default() };
        let mut home = Home::default();
        home.set_layout(Layout {
            floors: [(FLOOR.into(), Place { name: FLOOR.into(), ..Place::default() })].into(),
            rooms: [(ROOM.into(), Place { name: ROOM.into(), aliases: Vec::new(), floor: Some(FLOOR.into()) })].into(),
            listings: states.iter().map(|(id, _)| (id.clone(), listing.clone())).collect(),
            ..Layout::default()
        });
        home.set_states(states);
        Self { pack, names: Names::new(&home, pack, &Default::default()) }
    }

    /// One of the template's sentences, at random.
    pub fn sentence(&self, template: &Template, rng: &mut Rng) -> String {
        let fill = |slot: &str, rng: &mut Rng| match slot {
            "room" => ROOM.into(),
            "floor" => FLOOR.into(),
            "name" => PART.into(),
            "option" => OPTION.into(),
            "other" => vec![STRANGER; [1, 1, 1, 2, 2, 3][rng.usize(..6)]].join(" "),
            "number" => rng.u32(25..100).to_string(),
            "device" => device_name(DEVICES[rng.usize(..DEVICES.len())]),
            _ => match slot.strip_prefix("device.") {
                Some(domain) => device_name(domain),
                None => rng.choice(&self.pack.vocabulary.fillings[slot]).cloned().unwrap_or_default(),
            },
        };
        template.sample(&self.pack.vocabulary.parts, rng, &fill)
    }

    pub fn plain_sentence(&self, idiom: &Idiom) -> String {
        let amount = |unit| {
            let words = self.pack.vocabulary.lexicon.iter().filter(|(_, entry)| entry.unit == Some(unit));
            format!("40 {}", words.map(|(word, _)| word).max().unwrap_or_default())
        };
        idiom.blanks.iter().fold(idiom.sentence.clone(), |sentence, (name, blank)| {
            let words = match blank {
                Blank::Device => device_name("light"),
                Blank::Reading | Blank::Vital => device_name("sensor"),
                // A language may want a preposition with a room, and the room is put in later.
                Blank::Room | Blank::Place => String::new(),
                Blank::Watts => amount(Unit::Watts),
                Blank::Degrees => amount(Unit::Degrees),
            };
            sentence.replace(name, &words)
        })
    }
}
