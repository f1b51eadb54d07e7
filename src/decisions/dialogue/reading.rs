//! How a clause was read: as a line for developers, and as facts that the panel puts into words.

use serde::Serialize;

use super::finder::Found;
use crate::base::home::{EntityId, Home};
use crate::base::language::{Act, Bound, Mood, Point};

const MOST_DEVICES: usize = 12;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Understood {
    pub text: String,
    /// `command`, `question`, `wish`, `answer`, `negation`, `remark`, `foreign` or `unknown`.
    pub kind: &'static str,
    /// The names of the first of its devices.
    pub devices: Vec<String>,
    pub unexplained: Vec<String>,
    pub unsure: bool,
}

impl Understood {
    pub fn handed_over(sentence: &str) -> Self {
        Self { text: sentence.into(), kind: "foreign", devices: Vec::new(), unexplained: Vec::new(), unsure: false }
    }

    pub fn of(act: &Act, bound: Option<&Bound>, found: Option<&Found>, home: &Home) -> Self {
        let kind = match act.mood {
            Mood::Command => "command",
            Mood::Question => "question",
            Mood::Wish => "wish",
            Mood::Fragment | Mood::Yes | Mood::No | Mood::Cancel => "answer",
            Mood::Negation => "negation",
            Mood::Remark | Mood::Thanks | Mood::Condition | Mood::Once | Mood::Until => "remark",
            Mood::Foreign => "foreign",
            Mood::Unknown => "unknown",
        };
        let ids = if let Some(Found::These(ids, _)) = found { &ids[..] } else { &[] };
        let unexplained = bound.filter(|_| act.request().is_some()).map(|bound| bound.unexplained.clone());
        Self {
            text: act.text.clone(),
            kind,
            devices: ids.iter().take(MOST_DEVICES).map(|id| home.name_of(id).into()).collect(),
            unexplained: unexplained.unwrap_or_default(),
            unsure: act.is_unsure || act.is_doubted,
        }
    }
}

/// The act as a line, for `steward chat --explain` and the API.
pub fn explain(act: &Act, bound: Option<&Bound>, found: Option<&Found>) -> String {
    let mut line = vec![format!("\"{}\":", act.text), format!("{:?}", act.mood).to_lowercase()];
    for (name, point) in [("from", &act.when.start), ("until", &act.when.end), ("by", &act.when.by)] {
        line.extend(point.as_ref().map(|point| match point {
            Point::Time(moment) if !moment.is_vague => {
                format!("{name} {:?}{:?}", moment.words, moment.figures).replace("[]", "")
            }
            Point::State(state) => format!("{name} \"{}\"", state.text),
            _ => format!("{name} an unknown time"),
        }));
    }
    line.extend(act.when.lasts.map(|span| format!("for {span} s")));
    if let Some(Bound { intent, score, words, amounts, .. }) = bound {
        line.push(format!("{}.{} {score:.2}", intent.domain, intent.name));
        line.extend(words.iter().map(|(slot, value, _)| format!("{slot}={value}")));
        line.extend(amounts.iter().map(|(slot, amount)| format!("{slot}={}", amount.value)));
    }
    line.extend(found.map(|found| match found {
        Found::These(ids, _) => {
            format!("on {}", ids.iter().take(MOST_DEVICES).map(EntityId::as_str).collect::<Vec<_>>().join(" "))
        }
        Found::Where => "in a room that wasn't said".into(),
        Found::What => "on a device that wasn't said".into(),
        Found::Which(_) => "on one of several".into(),
        Found::Unknown | Found::NoneThere => "on nothing that the home has".into(),
        Found::Unfit(id) => format!("not for {id}"),
    }));
    let unexplained = bound.map_or(&act.unexplained, |bound| &bound.unexplained);
    line.extend((!unexplained.is_empty()).then(|| format!("unexplained: {}", unexplained.join(" "))));
    line.extend((act.is_unsure || act.is_doubted).then(|| "(unsure)".into()));
    line.join(" ")
}
