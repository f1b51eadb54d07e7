//! Limits on Fluent files. Fluent's parser and formatter recurse without a limit, and references multiply.

use std::collections::HashMap;

use anyhow::{Result, bail};
use fluent_bundle::FluentResource;
use fluent_syntax::ast::{CallArguments, Entry, Expression, InlineExpression, Pattern, PatternElement};

use super::Source;

/// Of `{` and `(` in one message, which so can't nest any deeper.
const MOST_BRACKETS: usize = 200;
const MOST_BRACKETS_IN_ALL: usize = 100_000;
/// Of placeables, calls and references together.
const MOST_DEPTH: usize = 32;
/// Fluent's formatter gives up past this, in some messages with a panic.
const MOST_PLACEABLES: usize = 100;
const LONGEST_REPLY: usize = 64 << 10;
/// Of all messages, with every variant of each.
const MOST_STEPS: usize = 1_000_000;

/// The name of the message or term that the line starts. Inside an expression such a line is a syntax error.
fn entry_started_by(line: &str) -> Option<&str> {
    let name = line.split_once('=')?.0.trim_end_matches(' ');
    let is_name = name.strip_prefix('-').unwrap_or(name).starts_with(|c: char| c.is_ascii_alphabetic())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    is_name.then_some(name)
}

/// Makes the files safe to parse.
pub fn check_brackets(sources: &[&Source]) -> Result<()> {
    let mut in_all = 0;
    for source in sources {
        let mut brackets = 0;
        // A comment can't go on with an expression either.
        for (number, line) in (1..).zip(source.text.lines()).filter(|(_, line)| !line.starts_with('#')) {
            let own = line.bytes().filter(|byte| b"{(".contains(byte)).count();
            brackets = own + if entry_started_by(line).is_some() { 0 } else { brackets };
            if brackets > MOST_BRACKETS {
                bail!("{}:{number}: a message has at most {MOST_BRACKETS} of `{{` and `(`", source.path);
            }
            in_all += 1 + own + line.bytes().filter(|byte| b",[".contains(byte)).count();
            if in_all > MOST_BRACKETS_IN_ALL {
                let path = &source.path;
                bail!(
                    "{path}:{number}: a language's replies have at most {MOST_BRACKETS_IN_ALL} lines, brackets and commas"
                );
            }
        }
    }
    Ok(())
}

/// Whether it is a term, its name, and its attribute.
type Key<'s> = (bool, &'s str, Option<&'s str>);

/// The most that formatting may take.
#[derive(Clone, Copy, Default)]
struct Size {
    placeables: usize,
    bytes: usize,
}

impl Size {
    fn text(text: &str) -> Self {
        Self { placeables: 0, bytes: text.len() }
    }

    fn plus(self, other: Self) -> Result<Self, String> {
        match (self.placeables + other.placeables, self.bytes + other.bytes) {
            (placeables, _) if placeables > MOST_PLACEABLES => {
                Err(format!("a reply has at most {MOST_PLACEABLES} placeables, with those that it refers to"))
            }
            (_, bytes) if bytes > LONGEST_REPLY => Err(format!("a reply has at most {} KiB", LONGEST_REPLY >> 10)),
            (placeables, bytes) => Ok(Self { placeables, bytes }),
        }
    }
}

struct Measurer<'a, 's> {
    patterns: &'a HashMap<Key<'s>, &'s Pattern<&'s str>>,
    /// The references that are being followed. Fluent doesn't follow one of them again.
    path: Vec<Key<'s>>,
    steps: usize,
}

impl<'s> Measurer<'_, 's> {
    fn reference(&mut self, key: Key<'s>, depth: usize) -> Result<Size, String> {
        let Some(pattern) = self.patterns.get(&key).filter(|_| !self.path.contains(&key)) else {
            return Size::text(key.1).plus(Size::text(key.2.unwrap_or_default()));
        };
        self.path.push(key);
        let size = self.pattern(pattern, depth);
        self.path.pop();
        size
    }

    fn step(&mut self) -> Result<(), String> {
        self.steps += 1;
        if self.steps > MOST_STEPS {
            return Err(format!("a language's replies have at most {MOST_STEPS} parts once references are filled in"));
        }
        Ok(())
    }

    fn pattern(&mut self, pattern: &Pattern<&'s str>, depth: usize) -> Result<Size, String> {
        pattern.elements.iter().try_fold(Size::default(), |size, element| {
            self.step()?;
            match element {
                PatternElement::TextElement { value } => size.plus(Size::text(value)),
                PatternElement::Placeable { expression } => {
                    size.plus(Size { placeables: 1, bytes: 0 })?.plus(self.expression(expression, depth + 1)?)
                }
            }
        })
    }

    fn expression(&mut self, expression: &Expression<&'s str>, depth: usize) -> Result<Size, String> {
        match expression {
            Expression::Inline(inline) => self.inline(inline, depth),
            Expression::Select { selector, variants } => {
                let (selector, mut most) = (self.inline(selector, depth)?, Size::default());
                for variant in variants {
                    let own = self.pattern(&variant.value, depth)?;
                    most = Size { placeables: most.placeables.max(own.placeables), bytes: most.bytes.max(own.bytes) };
                }
                selector.plus(most)
            }
        }
    }

    fn inline(&mut self, inline: &InlineExpression<&'s str>, depth: usize) -> Result<Size, String> {
        self.step()?;
        if depth > MOST_DEPTH {
            return Err(format!("placeables, calls and references nest at most {MOST_DEPTH} deep"));
        }
        let (own, arguments) = match inline {
            InlineExpression::StringLiteral { value } | InlineExpression::NumberLiteral { value } => {
                (Size::text(value), None)
            }
            InlineExpression::VariableReference { id } => (Size::text(id.name), None),
            InlineExpression::Placeable { expression } => (self.expression(expression, depth + 1)?, None),
            InlineExpression::FunctionReference { id, arguments } => (Size::text(id.name), Some(arguments)),
            InlineExpression::MessageReference { id, attribute } => {
                (self.reference((false, id.name, attribute.as_ref().map(|own| own.name)), depth)?, None)
            }
            InlineExpression::TermReference { id, attribute, arguments } => {
                (self.reference((true, id.name, attribute.as_ref().map(|own| own.name)), depth)?, arguments.as_ref())
            }
        };
        let values = |call: &CallArguments<&'s str>| {
            let mut values = call.positional.iter().chain(call.named.iter().map(|named| &named.value));
            values.try_fold(own, |size, value| size.plus(self.inline(value, depth + 1)?))
        };
        arguments.map_or(Ok(own), values)
    }
}

/// Makes every message safe to format. `resources` are the parsed `sources`.
pub fn check_sizes(sources: &[&Source], resources: &[FluentResource]) -> Result<()> {
    let mut entries = HashMap::new();
    for (order, entry) in resources.iter().flat_map(FluentResource::entries).enumerate() {
        match entry {
            Entry::Message(own) => entries.insert(own.id.name, (order, false, own.value.as_ref(), &own.attributes)),
            Entry::Term(own) => entries.insert(own.id.name, (order, true, Some(&own.value), &own.attributes)),
            _ => None,
        };
    }
    let (mut patterns, mut keys) = (HashMap::new(), Vec::new());
    for (name, (order, is_term, value, attributes)) in entries {
        // Of two attributes with one name, Fluent takes the first.
        let attributes = attributes.iter().rev().map(|own| (Some(own.id.name), &own.value));
        for (attribute, pattern) in attributes.chain(value.map(|value| (None, value))) {
            patterns.insert((is_term, name, attribute), pattern);
            keys.push((order, (is_term, name, attribute)));
        }
    }
    keys.sort_unstable();
    let mut measurer = Measurer { patterns: &patterns, path: Vec::new(), steps: 0 };
    for (_, key @ (is_term, name, _)) in keys {
        if let Err(why) = measurer.reference(key, 0) {
            let name = format!("{}{name}", if is_term { "-" } else { "" });
            let place = sources.iter().rev().find_map(|source| {
                let index = source.text.lines().position(|line| entry_started_by(line) == Some(&name))?;
                Some(format!("{}:{}", source.path, index + 1))
            });
            bail!("{}: in `{name}`: {why}", place.unwrap_or_default());
        }
    }
    Ok(())
}
