//! Parses the JSON fields of Steward's actions, and builds their responses. Scripts, HTTP and MQTT all use it.

mod day;
mod response;
mod values;

use std::time::Duration;

pub use response::{overview, response};
use serde_json::{Map, Value};
use values::{duration, flag, malformed, when};
pub use values::{number, selection};

use crate::base::home::{EntityId, Selection};
use crate::base::text::suggestion;
use crate::decisions::energy::{Cap, Direction, Follow, Need, Query, Refusal, Request, RunBy, Shift, Which};

use crate::base::units::Time;

const SHIFT_FIELDS: [&str; 7] = ["watts", "duration", "preview", "tolerance", "spare", "start", "tag"];
const LIMIT_FIELDS: [&str; 7] = ["watts", "duration", "preview", "window", "spare", "tag", "follow_peak"];
const RUN_FIELDS: [&str; 10] =
    ["load", "duration", "kwh", "level", "by", "after", "unbroken", "daily", "tag", "preview"];
const LONGEST_TAG: usize = 255;

struct Fields<'a>(&'a Map<String, Value>);

impl Fields<'_> {
    /// A null or empty field counts as missing.
    fn get(&self, name: &str) -> Option<&Value> {
        self.0.get(name).filter(|value| !value.is_null() && value.as_str() != Some(""))
    }

    fn only(&self, known: &[&str]) -> Result<(), Refusal> {
        let Some(name) = self.0.keys().find(|name| !known.contains(&name.as_str())) else { return Ok(()) };
        let name: String = name.chars().take(40).collect();
        Err(Refusal::Malformed(format!(
            "There is no field `{name}`{}",
            Some(suggestion(&name, known.iter().copied())).filter(|hint| !hint.is_empty()).unwrap_or(".".into())
        )))
    }

    fn watts(&self, name: &str) -> Result<f64, Refusal> {
        // "4.200" is refused, because in much of Europe it means 4200.
        let may_be_thousands = |text: &str| {
            text.trim()
                .split_once('.')
                .is_some_and(|(whole, rest)| rest.len() == 3 && matches!(whole.parse(), Ok(1..=999)))
        };
        let plain = self.get(name).filter(|value| !value.as_str().is_some_and(may_be_thousands));
        plain
            .and_then(number)
            .ok_or_else(|| malformed(name, "a plain number with no thousands separator, such as 1500"))
    }

    fn target(&self, name: &str) -> Result<Option<Selection>, Refusal> {
        let read = |value| {
            selection(value).ok_or_else(|| malformed(name, "a target, or a list of at most 1,000 areas and entities"))
        };
        self.get(name).map(read).transpose()
    }

    fn number(&self, name: &str, of: &str) -> Result<Option<f64>, Refusal> {
        self.get(name)
            .map(|value| number(value).ok_or_else(|| malformed(name, &format!("a number of {of}"))))
            .transpose()
    }

    fn flag(&self, name: &str) -> Result<Option<bool>, Refusal> {
        self.get(name).map(|value| flag(name, value)).transpose()
    }

    fn duration(&self) -> Result<Option<Duration>, Refusal> {
        self.get("duration").map(duration).transpose()
    }

    fn tag(&self) -> Result<Option<String>, Refusal> {
        let text = self.get("tag").map(|value| value.as_str().map_or_else(|| value.to_string(), String::from));
        text.map(|text| {
            Some(text)
                .filter(|text| text.chars().count() <= LONGEST_TAG)
                .ok_or_else(|| malformed("tag", "at most 255 characters"))
        })
        .transpose()
    }

    /// The scripts turn a local time into seconds since 1970, because only Home Assistant knows its time zone.
    fn start(&self) -> Result<Option<Time>, Refusal> {
        let read = |value: &Value| {
            let by_seconds = || Some(Time::from_millis((number(value)? * 1000.0) as i64));
            let time = value.as_str().and_then(|text| Time::parse(text.trim())).or_else(by_seconds);
            time.ok_or_else(|| malformed("start", "a date and time with its offset, such as 2027-01-31T17:00:00+01:00"))
        };
        self.get("start").map(read).transpose()
    }

    fn which(&self, known: &[&str]) -> Result<Which, Refusal> {
        self.only(known)?;
        let id = |value: &Value| {
            value
                .as_u64()
                .or_else(|| value.as_str()?.trim().parse().ok())
                .or_else(|| value.as_f64().filter(|id| id.fract() == 0.0 && *id >= 0.0).map(|id| id as u64))
        };
        let id = self.get("id").map(|value| id(value).ok_or_else(|| malformed("id", "a whole number from the status")));
        Ok(Which { id: id.transpose()?, tag: self.tag()?, start: self.start()? })
    }

    fn shift(&self, direction: Direction) -> Result<Request, Refusal> {
        self.only(&SHIFT_FIELDS)?;
        let (tolerance, duration) = (self.number("tolerance", "percent")?, self.duration()?);
        let shift =
            Shift::new(direction, self.watts("watts")?).and_then(|shift| shift.lasting(duration)?.within(tolerance));
        let shift = Shift {
            spare: self.target("spare")?.unwrap_or_default(),
            start: self.start()?,
            tag: self.tag()?,
            ..shift.map_err(Refusal::OutOfRange)?
        };
        Ok(if self.flag("preview")? == Some(true) {
            Request::Query(Query::Shift(shift))
        } else {
            Request::Shift(shift)
        })
    }

    fn limit(&self) -> Result<Request, Refusal> {
        self.only(&LIMIT_FIELDS)?;
        let follows_peak = self.flag("follow_peak")? == Some(true);
        let cap = Cap::new(self.watts("watts")?, self.number("window", "minutes")?, self.duration()?)
            .and_then(|cap| if follows_peak { cap.following_peak() } else { Ok(cap) })
            .map_err(Refusal::OutOfRange)?;
        let cap = Cap { spare: self.target("spare")?.unwrap_or_default(), tag: self.tag()?, ..cap };
        Ok(if self.flag("preview")? == Some(true) { Request::Query(Query::Limit(cap)) } else { Request::Limit(cap) })
    }

    fn need(&self) -> Result<Need, Refusal> {
        let level =
            self.get("level").map(|level| level.as_str().map_or(level.clone(), |text| text.replace('%', "").into()));
        let level = level.map(|level| number(&level).ok_or_else(|| malformed("level", "a number of percent")));
        let given = [
            self.duration()?.map(Need::Duration),
            self.number("kwh", "kilowatt hours")?.map(Need::Kwh),
            level.transpose()?.map(Need::Level),
        ];
        match given.into_iter().flatten().collect::<Vec<_>>()[..] {
            [need] => need.checked().map_err(Refusal::OutOfRange),
            [] => Err(Refusal::Malformed(
                "Say how much the load needs: give one of `duration`, `kwh` and `level`.".into(),
            )),
            _ => Err(Refusal::Malformed("Give only one of `duration`, `kwh` and `level`.".into())),
        }
    }

    fn run(&self) -> Result<Request, Refusal> {
        self.only(&RUN_FIELDS)?;
        let load = self.get("load").and_then(selection).and_then(|own| <[EntityId; 1]>::try_from(own.entities).ok());
        let [load] = load.ok_or_else(|| malformed("load", "one entity id, such as switch.water_tank"))?;
        let asked = RunBy {
            load,
            need: self.need()?,
            by: when("by", self.get("by").unwrap_or(&Value::Null))?,
            after: self.get("after").map(|after| when("after", after)).transpose()?,
            unbroken: self.flag("unbroken")? == Some(true),
            daily: self.flag("daily")? == Some(true),
            tag: self.tag()?,
        };
        Ok(if self.flag("preview")? == Some(true) { Request::Query(Query::Run(asked)) } else { Request::Run(asked) })
    }

    fn follow(&self) -> Result<Request, Refusal> {
        self.only(&["leave", "duration", "tag", "preview"])?;
        let leave = self.get("leave").map_or(Ok(0.0), |_| self.watts("leave"))?;
        let asked = Follow::new(leave, self.duration()?, self.tag()?).map_err(Refusal::OutOfRange)?;
        Ok(if self.flag("preview")? == Some(true) {
            Request::Query(Query::Follow(asked))
        } else {
            Request::Follow(asked)
        })
    }
}

pub fn request(action: &str, fields: &Map<String, Value>) -> Result<Request, Refusal> {
    let fields = Fields(fields);
    match action {
        "reduce_consumption" => fields.shift(Direction::Reduce),
        "increase_consumption" => fields.shift(Direction::Increase),
        "limit_consumption" => fields.limit(),
        "run_by" => fields.run(),
        "follow_surplus" => fields.follow(),
        "day_plan" => fields.only(&[]).map(|()| Request::Query(Query::DayPlan)),
        "restore" => fields.which(&[]).map(Request::Restore),
        "lift_limit" => fields.which(&["tag", "id"]).map(Request::Lift),
        "status" => fields.only(&[]).map(|()| Request::Query(Query::Overview)),
        "cancel" => fields.which(&["start", "tag", "id"]).map(Request::Cancel),
        "pause" => fields
            .only(&["paused"])
            .and_then(|()| fields.flag("paused"))
            .map(|paused| Request::Pause(paused != Some(false))),
        "forget_overrides" => fields.only(&["loads"]).and_then(|()| fields.target("loads")).map(Request::Forget),
        _ => Err(Refusal::Malformed("There is no such action.".into())),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    fn reduce(fields: Value) -> Result<Request, Refusal> {
        request("reduce_consumption", fields.as_object().unwrap())
    }

    #[test]
    fn a_duration_is_read_in_each_of_its_forms() {
        for form in [
            json!(5400),
            json!("5400"),
            json!("01:30:00"),
            json!("1:30"),
            json!({"hours": 1, "minutes": "30"}),
            json!({"hours": "1,5"}),
        ] {
            assert_eq!(duration(&form), Ok(Duration::from_secs(5400)), "{form}");
        }
    }

    #[test]
    fn each_bad_field_is_refused() {
        let bad = [
            json!({}),
            json!({"watts": "lots"}),
            json!({"watts": "1,500"}),
            json!({"watts": "4.200"}),
            json!({"watts": true}),
            json!({"watts": "nan"}),
            json!({"watts": 5, "duration": -1}),
            json!({"watts": 5, "duration": 0}),
            json!({"watts": 5, "duration": {"days": 2}}),
            json!({"watts": 5, "duration": {"weeks": 1}}),
            json!({"watts": 5, "duration": "1:2:3:4"}),
            json!({"watts": 5, "duration": 1e300}),
            json!({"watts": 5, "tolerance": 101}),
            json!({"watts": 5, "preview": "perhaps"}),
            json!({"watts": 5, "spare": 7}),
        ];
        for fields in bad {
            assert!(reduce(fields.clone()).is_err(), "{fields}");
        }
    }

    #[test]
    fn a_tag_is_measured_in_characters() {
        assert!(reduce(json!({"watts": 5, "tag": "ü".repeat(255)})).is_ok());
        assert!(reduce(json!({"watts": 5, "tag": "u".repeat(256)})).is_err());
    }

    #[test]
    fn a_misspelt_field_is_named() {
        assert_eq!(
            reduce(json!({"watts": 5, "preveiw": true})),
            Err(Refusal::Malformed("There is no field `preveiw`; did you mean `preview`?".into()))
        );
    }

    #[test]
    fn what_to_spare_is_a_target_or_plain_names() {
        let wanted = Selection {
            entities: vec![EntityId::parse("light.hall").unwrap()],
            places: vec!["Kitchen".into()],
            ..Selection::default()
        };
        for form in [
            json!("Kitchen, light.hall"),
            json!(["light.hall", "Kitchen"]),
            json!({"entity_id": "light.hall", "area_id": ["Kitchen"]}),
        ] {
            assert_eq!(selection(&form).as_ref(), Some(&wanted));
        }
    }

    proptest! {
        #![proptest_config(crate::scenarios::seeded(2000))]

        #[test]
        fn any_duration_text_is_refused_or_within_a_day(text in "[0-9:.,e+ -]{0,12}") {
            if let Ok(Request::Shift(shift)) = reduce(json!({"watts": 5, "duration": text})) {
                prop_assert!(!shift.duration.is_zero() && shift.duration.as_secs() <= 86_400);
            }
        }
    }
}
