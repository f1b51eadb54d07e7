//! What the classifier sees of a clause: classes, slots and sorts of things, never the home's own names.

use crate::base::language::amounts::Measure;
use crate::base::language::class::Role;
use crate::base::language::lexicon::Sense;
use crate::base::language::names::Names;
use crate::base::language::pack::Pack;
use crate::base::language::token::Token;

/// Raise this when the features or the examples change, so that older models count as stale.
pub const VERSION: u32 = 4;
/// Marks a feature that is a word as it was said.
pub const WORD: &str = "=";
/// Stands between two neighbouring symbols.
pub const PAIR: char = '+';
const UNKNOWN: &str = "?";

/// A token's symbols, the most telling first.
fn symbols(token: &Token, pack: &Pack, names: &Names, knows: &impl Fn(&str) -> bool) -> Vec<String> {
    let (domains, mut found) = (&pack.domains, Vec::new());
    if let Some(amount) = token.amount {
        found.push(format!("#{}", if amount.measure == Measure::Bare { "number" } else { amount.slots()[0] }));
    }
    let named = token.named.first().and_then(|id| names.known(id));
    let sort =
        token.thing.map(|thing| thing.0).or_else(|| named?.sort).map(|thing| domains.things[thing].like.as_str());
    if let Some(sort) = sort.or_else(|| Some(named?.id.domain())) {
        found.extend([format!("is:{sort}"), "thing".into()]);
    }
    found.extend(token.is_place().then(|| "place".into()));
    found.extend(token.senses.iter().map(|sense| format!("${}", sense.slot)));
    // A value matters only where it tells one intent from another.
    let tells = |sense: &&Sense| {
        domains.intents.iter().any(|intent| intent.when.get(&*sense.slot).is_some_and(|value| *value == *sense.value))
    };
    found.extend(token.senses.iter().filter(tells).map(|sense| format!("${}.{}", sense.slot, sense.value)));
    let word = Some(format!("{WORD}{}", token.text)).filter(|word| found.is_empty() && knows(word));
    match Role::of(token.class) {
        Some(Role::Part) => found.push("thing".into()),
        Some(Role::Word | Role::Keyword) => found.push(word.unwrap_or_else(|| UNKNOWN.into())),
        _ => found.extend([pack.vocabulary.classes.name(token.class).into()].into_iter().chain(word)),
    }
    found
}

/// `knows` says whether a word feature is in the model. Other words all look alike.
pub fn features(tokens: &[&Token], pack: &Pack, names: &Names, knows: &impl Fn(&str) -> bool) -> Vec<String> {
    let is_telling =
        |token: &&&Token| ![Role::Article, Role::Pause, Role::Asked, Role::Filler].iter().any(|&role| token.is(role));
    let (mut found, mut last, mut unknown) = (Vec::new(), "^".to_owned(), 0);
    for token in tokens.iter().filter(is_telling) {
        let symbols = symbols(token, pack, names, knows);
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
