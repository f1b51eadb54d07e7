//! Reads the values of fields, as people type them and as templates give them.

use std::time::Duration;

use jiff::civil;
use serde_json::Value;

use crate::base::home::{EntityId, Selection};
use crate::base::units::Time;
use crate::decisions::energy::{OutOfRange, Refusal, When};

const MOST_SPARED: usize = 1_000;
/// No smaller number is seconds since 1970.
const FIRST_TIMESTAMP: f64 = 1e9;

pub fn malformed(field: &str, expected: &str) -> Refusal {
    Refusal::Malformed(format!("`{field}` must be {expected}."))
}

/// Reads a number, which templates often give as text. A decimal comma ("7,5") is accepted, but not the ambiguous
/// "1,500".
pub fn number(value: &Value) -> Option<f64> {
    let from_text = |text: &str| match text.trim().split_once(',') {
        Some((whole, decimals)) if decimals.len() < 3 => format!("{whole}.{decimals}").parse().ok(),
        _ => text.trim().parse().ok(),
    };
    let number = match value.as_array().map(Vec::as_slice) {
        // A template turns "7,5" into a pair.
        Some([whole @ Value::Number(_), rest @ Value::Number(_)]) => from_text(&format!("{whole},{rest}")),
        _ => value.as_f64().or_else(|| from_text(value.as_str()?)),
    };
    number.filter(|number: &f64| number.is_finite())
}

/// Seconds, "HH:MM", "HH:MM:SS", or a duration selector's mapping.
pub fn duration(value: &Value) -> Result<Duration, Refusal> {
    let part = |value: &Value, seconds: f64| number(value).filter(|&count| count >= 0.0).map(|count| count * seconds);
    let seconds = match value {
        Value::Object(parts) => {
            let unit = |name: &str| {
                [("days", 86_400.0), ("hours", 3600.0), ("minutes", 60.0), ("seconds", 1.0), ("milliseconds", 1e-3)]
                    .into_iter()
                    .find(|unit| unit.0 == name)
            };
            parts.iter().map(|(name, count)| part(count, unit(name)?.1)).sum()
        }
        Value::String(text) if (1..=2).contains(&text.matches(':').count()) => {
            text.split(':').zip([3600.0, 60.0, 1.0]).map(|(count, unit)| part(&count.into(), unit)).sum()
        }
        other => number(other),
    };
    let seconds: f64 = seconds.ok_or_else(|| {
        malformed("duration", "seconds, \"HH:MM:SS\", or a mapping of days, hours, minutes and seconds")
    })?;
    Duration::try_from_secs_f64(seconds).map_err(|_| Refusal::OutOfRange(OutOfRange::Duration))
}

pub fn flag(field: &str, value: &Value) -> Result<bool, Refusal> {
    match value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_lowercase()).as_str() {
        "true" | "yes" | "on" | "1" => Ok(true),
        "false" | "no" | "off" | "0" => Ok(false),
        _ => Err(malformed(field, "true or false")),
    }
}

/// Reads a target selector's mapping, or a plain list of areas and entities. `None` if it is neither.
pub fn selection(value: &Value) -> Option<Selection> {
    let texts = |value: &Value| -> Option<Vec<String>> {
        let texts: Vec<_> = match value {
            Value::Array(all) => all.iter().map(Value::as_str).collect::<Option<_>>()?,
            Value::Null => Vec::new(),
            one => one.as_str()?.split(',').collect(),
        };
        (texts.len() <= MOST_SPARED).then(|| {
            texts
                .into_iter()
                .map(str::trim)
                .filter(|text| !text.is_empty())
                .map(|text| text.chars().take(255).collect())
                .collect()
        })
    };
    let mut selection = Selection::default();
    let Value::Object(target) = value else {
        for text in texts(value)? {
            match EntityId::parse(&text) {
                Some(id) => selection.entities.push(id),
                None => selection.places.push(text),
            }
        }
        return Some(selection);
    };
    for (key, value) in target {
        match key.as_str() {
            "entity_id" => {
                selection.entities = texts(value)?.iter().map(|text| EntityId::parse(text)).collect::<Option<_>>()?
            }
            "area_id" | "floor_id" => selection.places.extend(texts(value)?),
            "device_id" => selection.devices = texts(value)?,
            "label_id" => selection.labels = texts(value)?,
            _ => return None,
        }
    }
    Some(selection)
}

/// "7", "7:00", "07:00:00" or "7:30 pm". "24:00" is midnight.
fn time_of_day(text: &str) -> Option<civil::Time> {
    let text = text.to_lowercase().replace([' ', '.'], "");
    let half = [("am", 0), ("pm", 12)].into_iter().find_map(|(word, add)| Some((text.strip_suffix(word)?, add)));
    let parts = half.map_or(text.as_str(), |half| half.0).split(':').enumerate();
    let part = |(index, part): (usize, &str)| {
        part.parse::<u8>().ok().filter(|_| part.len() == 2 || (index == 0 && part.len() == 1))
    };
    let parts: Vec<_> = parts.map(part).collect::<Option<_>>().filter(|parts: &Vec<_>| parts.len() <= 3)?;
    let [hour, minute, second] = [0, 1, 2].map(|index| parts.get(index).map_or(0, |&part| part as i8));
    let hour = match half {
        Some((_, add)) => (1..=12).contains(&hour).then_some(hour % 12 + add)?,
        None if (hour, minute, second) == (24, 0, 0) => 0,
        None => hour,
    };
    civil::Time::new(hour, minute, second, 0).ok()
}

/// A time of day, a date and time with or without its offset, or seconds since 1970.
pub fn when(field: &str, value: &Value) -> Result<When, Refusal> {
    let text = value.as_str().map_or_else(|| value.to_string(), |text| text.trim().into());
    let seconds = number(value);
    let by_seconds =
        || seconds.filter(|&own| own >= FIRST_TIMESTAMP).map(|own| Time::from_millis((own * 1000.0) as i64));
    let local = || {
        let (date, clock) = text.split_once([' ', 'T', 't'])?;
        Some(date.parse::<civil::Date>().ok()?.to_datetime(time_of_day(clock).or_else(|| clock.parse().ok())?))
    };
    let is_whole = seconds.is_none() || !text.contains(['.', ',']);
    let found = (Time::parse(&text).or_else(by_seconds).map(When::At))
        .or_else(|| time_of_day(&text).filter(|_| is_whole).map(When::Clock))
        .or_else(|| local().map(When::Local));
    // YAML reads an unquoted 7:00 as the number 420.
    let quotes = if seconds.is_some() { ", in quotes" } else { "" };
    found.ok_or_else(|| {
        malformed(
            field,
            &format!("a time of day such as \"07:00\", or a date and time such as \"2027-01-31 07:00\"{quotes}"),
        )
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_time_of_day_is_read_as_people_type_it() {
        for form in [json!("7:00"), json!(" 07:00:00"), json!("7"), json!(7), json!("7 AM"), json!("7:00 a.m.")] {
            assert_eq!(when("by", &form), Ok(When::Clock(civil::time(7, 0, 0, 0))), "{form}");
        }
        for (form, hour) in [("7:00 pm", 19), ("12 am", 0), ("12 pm", 12), ("24:00", 0)] {
            assert_eq!(when("by", &json!(form)), Ok(When::Clock(civil::time(hour, 0, 0, 0))), "{form}");
        }
    }

    #[test]
    fn a_date_and_time_is_the_homes_own_unless_it_has_an_offset() {
        for form in ["2027-01-31 07:00:00", "2027-01-31T07:00", "2027-01-31 7:00", "2027-01-31 07:00:00.000000"] {
            assert_eq!(when("by", &json!(form)), Ok(When::Local(civil::datetime(2027, 1, 31, 7, 0, 0, 0))), "{form}");
        }
        for form in [json!("2027-01-31 07:00:00+01:00"), json!("2027-01-31T06:00:00Z"), json!(1_801_375_200)] {
            assert_eq!(when("by", &form), Ok(When::At(Time::at_second(1_801_375_200))), "{form}");
        }
    }

    #[test]
    fn a_time_that_could_mean_two_things_is_refused() {
        for form in
            [json!(420), json!(7.3), json!("1.5"), json!("7:5"), json!("25:61"), json!("13 pm"), json!("2027-01-31")]
        {
            assert!(when("by", &form).is_err(), "{form}");
        }
    }

    #[test]
    fn a_decimal_comma_survives_a_template() {
        assert_eq!(
            [json!("7,5"), json!([7, 5]), json!([1, 500])].map(|form| number(&form)),
            [Some(7.5), Some(7.5), None]
        );
    }
}
