//! One language's replies and questions, in Fluent.

use anyhow::{Result, anyhow};
use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentError, FluentResource, FluentValue};

use super::{Source, reply_limits};

/// Names and other users' text go in as values, so they are never read as Fluent.
pub type Args<'a> = [(&'a str, FluentValue<'a>)];

pub struct Replies(FluentBundle<FluentResource>);

impl Replies {
    /// A later file's message replaces an earlier one's.
    pub fn load(code: &str, sources: &[&Source]) -> Result<Self> {
        let mut bundle = FluentBundle::new_concurrent(vec![code.parse().unwrap_or_default()]);
        // Direction marks would be read out.
        bundle.set_use_isolating(false);
        reply_limits::check_brackets(sources)?;
        let mut resources = Vec::new();
        for source in sources {
            let resource = FluentResource::try_new(source.text.to_string()).map_err(|(_, errors)| {
                let first = &errors[0];
                anyhow!("{}: {first}", source.place(first.slice.as_ref().unwrap_or(&first.pos).start))
            })?;
            resources.push(resource);
        }
        reply_limits::check_sizes(sources, &resources)?;
        resources.into_iter().for_each(|resource| bundle.add_resource_overriding(resource));
        Ok(Self(bundle))
    }

    pub fn has(&self, key: &str) -> bool {
        self.find(key, &[]).is_some()
    }

    /// `key` is a message, or `message.attribute`.
    pub fn find(&self, key: &str, args: &Args) -> Option<String> {
        self.format(key, args, &mut Vec::new())
    }

    /// What is wrong with the message if it gets only these variables, with its file and line.
    pub fn flaw(&self, key: &str, variables: &[&str], sources: &[&Source]) -> Option<String> {
        let (args, mut errors): (Vec<_>, _) = (variables.iter().map(|&name| (name, 1.into())).collect(), Vec::new());
        self.format(key, &args, &mut errors)?;
        let (error, id) = (errors.first()?, key.split('.').next()?);
        let start = |source: &Source| {
            source.text.match_indices(id).map(|(at, _)| at).find(|&at| at == 0 || source.text[..at].ends_with('\n'))
        };
        let place = sources.iter().rev().find_map(|source| Some(source.place(start(source)?)))?;
        Some(format!("{place}: in `{key}`: {error}; it has ${}", variables.join(", $")))
    }

    fn format(&self, key: &str, args: &Args, errors: &mut Vec<FluentError>) -> Option<String> {
        let (id, attribute) = key.split_once('.').map_or((key, None), |(id, attribute)| (id, Some(attribute)));
        let message = self.0.get_message(id)?;
        let pattern = match attribute {
            Some(name) => message.get_attribute(name)?.value(),
            None => message.value()?,
        };
        let args: FluentArgs = args.iter().cloned().collect();
        Some(self.0.format_pattern(pattern, Some(&args), errors).into_owned())
    }
}
