//! What the classifier sees of a clause: roles, slots and sorts of things, never the home's own names.

use crate::base::language::lexicon::{Role, Sense};
use crate::base::language::pack::Domains;
use crate::base::language::token::{Measure, Token};

/// Raise this when the features or the examples change, so that older models count as stale.
pub const VERSION: u32 = 2;
/// Marks a feature that is a word as it was said.
pub const WORD: &str = "=";
/// Stands between two neighbouring symbols.
pub const PAIR: char = '+';
const UNKNOWN: &str = "?";

/// A token's symbols, the most telling first.
fn symbols(token: &Token, domains: &Domains, knows: &impl Fn(&str) -> bool) -> Vec<String> {
    let mut found = Vec::new();
    if let Some(amount) = token.amount {
        found.push(format!("#{}", if amount.measure == Measure::Bare { "number" } else { amount.slots()[0] }));
    }
    if let Some(thing) = token.thing() {
        found.extend([format!("is:{}", domains.things[thing].like), "thing".into()]);
    } else if let Some(id) = token.named.first().filter(|_| token.rooms.is_none()) {
        found.extend([format!("is:{}", id.domain()), "thing".into()]);
    }
    if token.is_place() {
        found.push("place".into());
    }
    if !token.soft || token.entry.thing.is_some() {
        found.extend(
            token.entry.senses.iter().map(|sense| format!("{}{}", if token.soft { "~" } else { "$" }, sense.slot)),
        );
    }
    // A value matters only where it tells one intent from another.
    let tells = |sense: &&Sense| {
        domains.intents.iter().any(|intent| intent.when.get(&*sense.slot).is_some_and(|value| *value == *sense.value))
    };
    found.extend(token.entry.senses.iter().filter(tells).map(|sense| format!("${}.{}", sense.slot, sense.value)));
    let word = Some(format!("{WORD}{}", token.text)).filter(|word| found.is_empty() && knows(word));
    let roles = token.entry.roles.numbers().map(|role| format!("r{role}"));
    found.extend(roles.chain(word));
    if found.is_empty() {
        found.push(if token.is_part { "thing" } else { UNKNOWN }.into());
    }
    found
}

/// `knows` says whether a word feature is in the model. Other words all look alike.
pub fn features(tokens: &[Token], domains: &Domains, knows: &impl Fn(&str) -> bool) -> Vec<String> {
    let telling = tokens.iter().filter(|token| token.is_value() || !token.has_any(&[Role::Article, Role::Pause]));
    let (mut found, mut last, mut unknown) = (Vec::new(), "^".to_owned(), 0);
    for token in telling {
        let symbols = symbols(token, domains, knows);
        found.push(format!("{last}{PAIR}{}", symbols[0]));
        last.clone_from(&symbols[0]);
        if last == UNKNOWN {
            unknown += 1;
            found.push(format!("{UNKNOWN}{}", unknown.min(4)));
        } else {
            // A second verb or value is what tells several commands from one.
            let again: Vec<_> =
                symbols.iter().filter(|symbol| found.contains(symbol)).map(|symbol| format!("2{symbol}")).collect();
            found.extend(symbols.into_iter().chain(again));
        }
    }
    found.push(format!("{last}{PAIR}^"));
    found.sort_unstable();
    found.dedup();
    found
}
