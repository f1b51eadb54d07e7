//! The setup checklist: what Steward still needs, and how to fix each item.

use serde::{Deserialize, Serialize};

use crate::agent::Agent;
use crate::app::Status;
use crate::app::ports::Assist;
use crate::app::settings::Settings;
use crate::base::home::{Home, Kind};
use crate::base::language::Args;
use crate::base::text::suggestion;
use crate::base::units::Time;
use crate::decisions::energy::{Direction, Gap, MeterFault, Mode, gaps};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mark {
    Done,
    Missing,
    /// Not done, but Steward works without it.
    Optional,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Item {
    pub id: String,
    pub mark: Mark,
    pub title: String,
    /// Empty if it is done.
    pub advice: String,
}

/// A message for each entity that the settings name and the home doesn't have.
pub fn unknown_entities(settings: &Settings, home: &Home) -> Vec<String> {
    let missing = settings.entities().filter(|(_, id)| home.get(id).is_none());
    let lines = missing.map(|(section, id)| {
        let alike = home.entities().map(|entity| &entity.id).filter(|other| other.domain() == id.domain());
        let hint = suggestion(id.as_str(), alike.map(|other| other.as_str()));
        format!("Home Assistant has no entity `{id}`, which is named under [{section}]{hint}")
    });
    lines.collect()
}

/// In English, if the language lacks the message.
fn say(agent: &Agent, language: &str, key: &str, args: &Args) -> String {
    let pack = |tag| &agent.languages().or_fallback(tag).pack;
    pack(language).find(key, args).unwrap_or_else(|| pack("en").say(key, args))
}

/// The text for a failed check: what is wrong, and how to fix it.
pub fn advice(check: &str, agent: &Agent, settings: &Settings, status: &Status, language: &str) -> String {
    let args = [
        ("fault", status.fault.as_str().into()),
        ("net", status.net_fault.as_deref().unwrap_or_default().into()),
        ("strangers", unknown_entities(settings, agent.home()).join(". ").into()),
        ("port", settings.wyoming.listen.port().to_string().into()),
        ("addon", settings.supervisor.token.is_some().to_string().into()),
    ];
    say(agent, language, &format!("check-{check}.advice"), &args).trim().into()
}

/// An item each for the prices, the battery and the loads, as the day plan needs them. A fault is `Missing` only
/// where Steward is meant to act on it, since a home can do without the day plan.
fn day_plan_items(agent: &Agent, language: &str, now: Time) -> Vec<Item> {
    let (gaps, is_used) = agent.inspect(now, |controller, at| {
        (gaps(&controller.ledger, at), !controller.ledger.claims.runs.is_empty() || at.rules.battery.modes.is_some())
    });
    let words = |gap: &Gap| match gap.clone() {
        Gap::Feed(fault) => ("feeds", "feed", fault, true),
        Gap::NoPrices => ("feeds", "prices", String::new(), true),
        Gap::NoComingPrices => ("feeds", "coming-prices", String::new(), true),
        Gap::NoForecast => ("feeds", "forecast", String::new(), false),
        Gap::BatteryLevel => ("battery", "battery-level", String::new(), true),
        Gap::BatteryCapacity => ("battery", "battery-kwh", String::new(), true),
        Gap::BatteryPower => ("battery", "battery-power", String::new(), false),
        Gap::BatteryModes => ("battery", "battery-modes", String::new(), false),
        Gap::UnknownMode(name) => ("battery", "battery-mode", name, true),
        Gap::UnknownWatts(names) => ("planned-loads", "watts", names, false),
        Gap::NoPauseSwitch(names) => ("planned-loads", "pause-switch", names, false),
        Gap::NoCar(names) => ("planned-loads", "car", names, false),
    };
    let item = |id: &str| {
        let own: Vec<_> = gaps.iter().map(words).filter(|gap| gap.0 == id).collect();
        let advice = own
            .iter()
            .map(|(_, key, what, _)| say(agent, language, &format!("gap-{key}"), &[("what", what.as_str().into())]));
        let mark = match () {
            () if own.is_empty() => Mark::Done,
            () if is_used && own.iter().any(|(.., is_fault)| *is_fault) => Mark::Missing,
            () => Mark::Optional,
        };
        Item {
            id: id.into(),
            mark,
            title: say(agent, language, &format!("check-{id}"), &[]),
            advice: advice.collect::<Vec<_>>().join(" "),
        }
    };
    // Most homes have no battery, and many no load but lights.
    let is_shown = |item: &Item| item.id == "feeds" || item.mark != Mark::Done;
    ["feeds", "battery", "planned-loads"].into_iter().map(item).filter(is_shown).collect()
}

/// `assist` is `None` where there is no Home Assistant to ask.
pub fn items(
    agent: &Agent,
    settings: &Settings,
    status: &Status,
    assist: Option<Assist>,
    language: &str,
    now: Time,
) -> Vec<Item> {
    let (required, optional) = (Mark::Missing, Mark::Optional);
    let overview = agent.overview(now);
    let mut checks = vec![("connected", required, overview.is_some())];

    if checks[0].2 {
        checks.push(("actions", required, status.ready));
        let of_assist = assist.map(|assist| {
            [
                ("agent", assist.has_agent),
                ("pipeline", assist.has_pipeline),
                ("first", assist.has_pipeline && !assist.prefers_local),
            ]
        });
        checks.extend(of_assist.into_iter().flatten().map(|(id, holds)| (id, required, holds)));
        agent.inspect(now, |controller, at| {
            let loads = || at.survey.loads.iter().filter_map(|id| at.home.get(id));
            let takes_part =
                |load| at.rules.permit(load, Direction::Reduce) || at.rules.permit(load, Direction::Increase);
            checks.extend([
                (
                    "exposed",
                    required,
                    at.home.entities().any(|entity| entity.listing.exposed && entity.kind != Kind::Other),
                ),
                ("active", required, controller.ledger.mode == Mode::Active),
                ("loads", optional, loads().any(|load| load.kind != Kind::Light && takes_part(load))),
                ("meter", optional, at.survey.meter(at.home).is_some()),
                ("presence", optional, at.survey.senses_presence()),
            ]);
        });
        let is_doubted =
            overview.is_some_and(|own| matches!(own.meter_fault, Some(MeterFault::Absurd | MeterFault::Frozen)));
        let faults = [
            ("strangers", !unknown_entities(settings, agent.home()).is_empty()),
            ("safety-net", status.net_fault.is_some()),
            ("alone", status.has_rival),
            ("meter-works", is_doubted),
        ];
        checks.extend(faults.into_iter().filter(|(_, is_so)| *is_so).map(|(id, _)| (id, required, false)));
    }
    if !status.home.as_ref().is_some_and(|home| home.is_simulated()) {
        checks.push(if status.broker == Some(false) {
            ("broker-away", required, false)
        } else {
            ("broker", optional, status.broker.is_some())
        });
    }
    let item = |(id, otherwise, holds): (&str, Mark, bool)| Item {
        id: id.into(),
        mark: if holds { Mark::Done } else { otherwise },
        title: say(agent, language, &format!("check-{id}"), &[]),
        advice: if holds { String::new() } else { advice(id, agent, settings, status, language) },
    };
    checks
        .into_iter()
        .map(item)
        .chain(agent.is_connected().then(|| day_plan_items(agent, language, now)).into_iter().flatten())
        .collect()
}
