//! Joins numbers, fractions and units into amounts.

use super::lexicon::{Numeral, Role, Unit};
use super::token::{Amount, Measure, Token};
use crate::base::units::Scale;

fn measure(unit: Unit) -> (Measure, f64) {
    match unit {
        Unit::Percent => (Measure::Percent, 1.0),
        Unit::Degrees => (Measure::Degrees(None), 1.0),
        Unit::Celsius => (Measure::Degrees(Some(Scale::Celsius)), 1.0),
        Unit::Fahrenheit => (Measure::Degrees(Some(Scale::Fahrenheit)), 1.0),
        Unit::Watts => (Measure::Watts, 1.0),
        Unit::Kilowatts => (Measure::Watts, 1000.0),
        Unit::Seconds => (Measure::Seconds, 1.0),
        Unit::Minutes => (Measure::Seconds, 60.0),
        Unit::Hours => (Measure::Seconds, 3600.0),
    }
}

/// The amount at the start of `tokens`, and how many of them it takes.
fn amount(tokens: &[Token], after_lead: bool) -> Option<(usize, f64, Measure)> {
    let numeral = |at: usize| tokens.get(at).and_then(|token| token.entry.numeral);
    let unit = |at: usize| tokens.get(at).and_then(|token| token.entry.unit);
    let first = tokens.first()?;
    if first.has(Role::Minus) {
        return amount(tokens.get(1..).filter(|rest| rest.first().is_some_and(|next| next.amount.is_some()))?, true)
            .map(|(length, value, measure)| (length + 1, -value, measure));
    }
    let counts = unit(1).is_some()
        || matches!(numeral(1), Some(Numeral::Fraction(_) | Numeral::Plus(_)))
        || (after_lead && !first.has(Role::Article));
    let (mut length, mut value, mut fraction) = match (first.amount, first.entry.numeral) {
        (Some(amount), _) => (1, amount.value, false),
        (_, Some(Numeral::Whole(value))) => (1, value, false),
        (_, Some(Numeral::Fraction(_))) => (0, 1.0, true),
        _ if first.has(Role::One) && counts => (1, 1.0, false),
        _ => return None,
    };
    match numeral(length) {
        Some(Numeral::Fraction(part)) => (length, value, fraction) = (length + 1, value * part, true),
        Some(Numeral::Plus(part)) => (length, value) = (length + 1, value + part),
        _ => {}
    }
    // "Half an hour", "a quarter of a degree".
    let gap =
        tokens[length..].iter().take_while(|token| fraction && token.has_any(&[Role::One, Role::Preposition])).count();
    let Some(unit) = unit(length + gap) else {
        return Some(if fraction {
            (length, (value * 100.0).round(), Measure::Percent)
        } else {
            (length, value, Measure::Bare)
        });
    };
    length += gap + 1;
    if let Some(Numeral::Plus(part)) = numeral(length) {
        (length, value) = (length + 1, value + part);
    }
    let (measure, factor) = measure(unit);
    Some((length, value * factor, measure))
}

pub fn join(tokens: Vec<Token>) -> Vec<Token> {
    let (mut joined, mut at) = (Vec::<Token>::with_capacity(tokens.len()), 0);
    while at < tokens.len() {
        let lead = joined
            .iter()
            .rfind(|token| !token.has_any(&[Role::Filler, Role::Article]))
            .map(|token| token.entry.roles)
            .unwrap_or_default();
        let Some((length, value, measure)) = amount(&tokens[at..], lead.any(&[Role::To, Role::By, Role::At])) else {
            // A unit without a number is a word like any other.
            let mut token = tokens[at].clone();
            (token.entry.unit, token.entry.numeral) = (None, None);
            joined.push(token);
            at += 1;
            continue;
        };
        let span = tokens[at].span.start..tokens[at + length - 1].span.end;
        let is_share = measure == Measure::Percent && tokens[at + length - 1].entry.unit.is_none();
        // "From 20 to 22 degrees" asks for 22. Without a unit it may be hours.
        if let [.., from, to] = &joined[..]
            && matches!(measure, Measure::Percent | Measure::Degrees(_))
            && to.has(Role::To)
            && from.amount.is_some_and(|from| from.lead.has(Role::Preposition) && !from.lead.has(Role::At))
        {
            joined.remove(joined.len() - 2);
        }
        at += length;
        // "One hour and thirty minutes" is one duration.
        let earlier = joined.iter().rposition(|token| !token.has(Role::And));
        if let Some(index) = earlier
            && let Some(longer) = &mut joined[index].amount
            && (longer.measure, measure) == (Measure::Seconds, Measure::Seconds)
        {
            longer.value += value;
            joined[index].span.end = span.end;
            joined.truncate(index + 1);
        } else {
            joined.push(Token {
                text: value.to_string(),
                span,
                amount: Some(Amount { value, measure, lead, is_share }),
                ..Token::default()
            });
        }
    }
    joined
}
