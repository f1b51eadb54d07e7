//! Training sentences from the templates, as in section 3.2 of the CIPA paper.

use fastrand::Rng;

use crate::base::home::{EntityId, Home, Layout, Listing, Place, State};
use crate::base::language::lexicon::Role;
use crate::base::language::names::Names;
use crate::base::language::pack::{Pack, Skill};
use crate::base::language::tagger::Tagger;
use crate::base::language::template::Template;
use crate::base::language::token::Token;

/// Every class gets the same number, except those that must cover far more ground.
const PER_INTENT: usize = 240;
const PER_CATCH_ALL: usize = 1_000;
/// The share of requests that get a word no pack has.
const NOISE: f32 = 0.12;
/// The chance that the second of two combined commands drops a word that the first had.
const DROP_REPEATED: f32 = 0.5;

// Made-up names, so that one model serves every home.
const ROOM: &str = "qqroom";
const FLOOR: &str = "qqfloor";
const PART: &str = "qqpart";
const STRANGER: &str = "zzz";
const DEVICES: [&str; 9] = ["light", "switch", "fan", "climate", "cover", "valve", "lock", "media_player", "sensor"];

pub struct Example {
    pub intent: usize,
    pub tokens: Vec<Token>,
}

fn device_name(domain: &str) -> String {
    format!("qq{}", domain.replace('_', ""))
}

fn sample_home(pack: &Pack) -> Home {
    let selected = pack.domains.intents.iter().flat_map(|intent| &intent.on).map(|selector| selector.domain.as_str());
    let states: Vec<_> = (selected.chain(DEVICES))
        .filter_map(|domain| {
            Some((
                EntityId::parse(&format!("{domain}.sample"))?,
                State { name: device_name(domain), ..State::default() },
            ))
        })
        .collect();
    let listing = Listing { exposed: true, aliases: vec![format!("{PART} {PART}x {PART}y")], ..Listing::default() };
    let mut home = Home::default();
    home.set_layout(Layout {
        floors: [(FLOOR.into(), Place { name: FLOOR.into(), ..Place::default() })].into(),
        rooms: [(ROOM.into(), Place { name: ROOM.into(), aliases: Vec::new(), floor: Some(FLOOR.into()) })].into(),
        listings: states.iter().map(|(id, _)| (id.clone(), listing.clone())).collect(),
        ..Layout::default()
    });
    home.set_states(states);
    home
}

fn sentence(template: &Template, pack: &Pack, rng: &mut Rng) -> String {
    let fill = |slot: &str, rng: &mut Rng| match slot {
        "room" => ROOM.into(),
        "floor" => FLOOR.into(),
        "name" => PART.into(),
        "other" => vec![STRANGER; [1, 1, 1, 2, 2, 3][rng.usize(..6)]].join(" "),
        "number" => rng.u32(25..100).to_string(),
        "device" => device_name(DEVICES[rng.usize(..DEVICES.len())]),
        _ => match slot.strip_prefix("device.") {
            Some(domain) => device_name(domain),
            None => rng.choice(&pack.vocabulary.fillings[slot]).cloned().unwrap_or_default(),
        },
    };
    template.sample(&pack.vocabulary.parts, rng, &fill)
}

/// Balanced examples from the templates that `uses` picks by their place in their intent's list.
pub fn examples(pack: &Pack, seed: u64, uses: impl Fn(usize) -> bool) -> Vec<Example> {
    let names = Names::new(&sample_home(pack), pack, &Default::default());
    let tagger = Tagger { pack, names: &names };
    let tag =
        |text: &str| -> Vec<Token> { tagger.tag(text).into_iter().filter(|token| !token.has(Role::Filler)).collect() };
    let mut rng = Rng::with_seed(seed);
    let mut examples = Vec::new();
    for (intent, templates) in pack.vocabulary.sentences.iter().enumerate() {
        let is_request = pack.domains.intents[intent].does.is_request();
        let templates = templates.iter().enumerate().filter(|(index, _)| uses(*index)).map(|(_, template)| template);
        for template in
            templates.collect::<Vec<_>>().into_iter().cycle().take(if is_request { PER_INTENT } else { PER_CATCH_ALL })
        {
            let mut tokens = tag(&sentence(template, pack, &mut rng));
            if is_request && tokens.len() >= 3 && rng.f32() < NOISE {
                tokens.insert(rng.usize(..=tokens.len()), Token { text: STRANGER.into(), ..Token::default() });
            }
            examples.push(Example { intent, tokens });
        }
    }

    let Some(several) = pack.domains.intents.iter().position(|intent| intent.does == Skill::Several) else {
        return examples;
    };
    let is_whole =
        |example: &&Example| pack.domains.intents[example.intent].does.is_request() && example.tokens.len() >= 3;
    let singles: Vec<_> = examples.iter().filter(is_whole).collect();
    let combined: Vec<_> = (0..PER_CATCH_ALL)
        .filter_map(|_| {
            let (first, second) = (rng.choice(&singles)?, rng.choice(&singles)?);
            let mut tokens = first.tokens.clone();
            if rng.bool() {
                let mut and = Token::default();
                and.recast(Role::And);
                tokens.push(and);
            }
            let repeats =
                |token: &Token| !token.is_value() && first.tokens.iter().any(|earlier| earlier.text == token.text);
            tokens.extend(second.tokens.iter().filter(|token| !(repeats(token) && rng.f32() < DROP_REPEATED)).cloned());
            Some(Example { intent: several, tokens })
        })
        .collect();
    examples.extend(combined);
    examples
}
