//! Imports signifiers (remembered ways to fulfil a wish) from Turtle. Every error names its line.

mod graph;
mod pieces;
#[cfg(test)]
mod tests;

use std::cell::Cell;

use graph::Namespace::{self, Cashmere, Own, Shacl};
use graph::{Graph, Node, Statement};
pub use pieces::Flaw;

use super::turtle::{Description, OPERATORS, OWN, SH};
use crate::base::home::{EntityId, Home};
use crate::decisions::wishes::{Affordance, Condition, Context, Fact, Preferences, Signifier};

pub const LARGEST_FILE: usize = 32 << 20;
/// The most contexts in a signifier, conditions in a context, and property shapes in a condition.
const MOST_PARTS: usize = 16;
/// Limits the work of reading. Shared nodes multiply it, so a triple counts each time that it is reached.
const MOST_VISITS: usize = 1_000_000;
/// A triple counts as one more visit for every this many bytes of its value.
const BYTES_A_VISIT: usize = 256;
const NO_DEVICE: &str =
    "it must signify an exposed light, blind, thermostat, fan, humidifier or switch that is in a room of this home";

/// A signifier that has not been checked against the home.
pub struct Draft {
    pub entity: EntityId,
    line: usize,
    description: Description,
    description_line: usize,
    contexts: Vec<Context>,
}

impl Draft {
    pub fn check(self, home: &Home) -> Result<Signifier, Flaw> {
        let device = home.get(&self.entity).filter(|device| Affordance::of(device).is_some());
        let (entity, room) = device
            .and_then(|device| Some((device, device.listing.room.clone()?)))
            .ok_or_else(|| (self.line, NO_DEVICE.to_owned()))?;
        let Description { intent, payload } = self.description;
        payload.setting(entity).map_err(|why| (self.description_line, why))?;
        Ok(Signifier { id: 0, room, intent, entity: entity.id.clone(), payload, contexts: self.contexts })
    }
}

pub struct File {
    pub signifiers: Vec<Draft>,
    /// Each with its line, and the id of its room.
    pub preferences: Vec<(usize, Option<String>, Preferences)>,
}

/// All that the file has, or its first flaw.
pub fn read(turtle: String) -> Result<File, Flaw> {
    let graph = Graph::parse(&turtle)?;
    drop(turtle);
    if graph.signifiers.is_empty() && graph.preferences.is_empty() {
        return Err((1, "the file has no cashmere:Signifier".into()));
    }
    let reader = Reader { graph: &graph, visits: Cell::new(0) };
    let preferences = graph.preferences.iter().map(|&node| {
        let subject = reader.visit(node)?;
        subject.preferences().map(|(room, own)| (subject.line(), room, own))
    });
    Ok(File {
        signifiers: graph.signifiers.iter().map(|&node| reader.signifier(node)).collect::<Result<_, _>>()?,
        preferences: preferences.collect::<Result<_, _>>()?,
    })
}

/// The last entity id in an IRI's path.
fn entity_in(iri: &str) -> Option<EntityId> {
    iri.split('/').skip(3).filter_map(|segment| EntityId::parse(segment.split('#').next()?)).last()
}

/// What the file says of one node.
struct Subject<'g> {
    graph: &'g Graph,
    statements: &'g [Statement],
}

impl<'g> Subject<'g> {
    fn line(&self) -> usize {
        self.statements.first().map_or(1, Statement::line)
    }

    fn flaw(&self, why: impl Into<String>) -> Flaw {
        (self.line(), why.into())
    }

    fn all(&self, namespace: Namespace, name: &str) -> Result<Vec<&'g Statement>, Flaw> {
        let is_it = |own: &&Statement| own.namespace == Some(namespace) && self.graph.name(own) == name;
        let found: Vec<_> = self.statements.iter().filter(is_it).collect();
        if found.len() > MOST_PARTS {
            return Err(self.flaw(format!("there may be at most {MOST_PARTS} of `{name}`")));
        }
        Ok(found)
    }

    fn one(&self, namespace: Namespace, name: &str) -> Result<&'g Statement, Flaw> {
        match self.all(namespace, name)?[..] {
            [only] => Ok(only),
            _ => Err(self.flaw(format!("there must be exactly one `{name}`"))),
        }
    }

    fn value(&self, namespace: Namespace, name: &str) -> Result<&'g str, Flaw> {
        Ok(self.graph.value(self.one(namespace, name)?))
    }

    /// With the id of their room. Those of the whole home have none.
    fn preferences(&self) -> Result<(Option<String>, Preferences), Flaw> {
        let text = |name| Ok::<_, Flaw>(self.all(Own, name)?.first().map(|own| self.graph.value(own)));
        let number = |name| {
            let parse = |text: &str| text.parse().map_err(|_| self.flaw(format!("`{name}` must be a number")));
            text(name)?.map(parse).transpose()
        };
        let own =
            Preferences { coolest: number("coolest")?, warmest: number("warmest")?, brightness: number("brightness")? };
        if !own.is_sane() {
            return Err(self.flaw(Preferences::RANGES));
        }
        Ok((text("room")?.map(String::from), own))
    }

    /// A constraint that Steward can't check is refused, since leaving it out would widen the context.
    fn has_only_constraints(&self, known: &[&str]) -> Result<(), Flaw> {
        for statement in self.statements.iter().filter(|statement| statement.namespace == Some(Shacl)) {
            let name = self.graph.name(statement);
            if !known.contains(&name) && !["name", "description", "message"].contains(&name) {
                return Err((statement.line(), format!("Steward can't check <{SH}{name}>")));
            }
        }
        Ok(())
    }
}

struct Reader<'g> {
    graph: &'g Graph,
    visits: Cell<usize>,
}

impl<'g> Reader<'g> {
    fn visit(&self, node: Node) -> Result<Subject<'g>, Flaw> {
        let subject = Subject { graph: self.graph, statements: self.graph.about(node) };
        let visits: usize = subject.statements.iter().map(|own| 1 + self.graph.value(own).len() / BYTES_A_VISIT).sum();
        self.visits.set(self.visits.get() + visits);
        if self.visits.get() > MOST_VISITS {
            let why = format!("signifiers have at most {MOST_VISITS} triples, counting a shared one at each use");
            return Err(subject.flaw(why));
        }
        Ok(subject)
    }

    fn conditions(&self, shape: Node) -> Result<Vec<Condition>, Flaw> {
        let (shape, mut conditions) = (self.visit(shape)?, Vec::new());
        let sensor = entity_in(shape.value(Shacl, "targetNode")?).map(Fact::Sensor);
        shape.has_only_constraints(&["targetNode", "targetClass", "property"])?;
        for property in shape.all(Shacl, "property")? {
            let property = self.visit(property.object)?;
            property.has_only_constraints(
                &[&OPERATORS.map(|own| own.1)[..], &["path", "datatype", "dataType", "minCount"]].concat(),
            )?;
            let path = property.value(Shacl, "path")?.strip_prefix(OWN);
            let fact =
                (sensor.clone())
                    .or_else(|| Fact::OF_ROOMS.into_iter().find(|fact| Some(fact.name()) == path))
                    .ok_or_else(|| property.flaw("a condition is on an artifact, or on one of a workspace's facts"))?;
            for (operator, constraint) in OPERATORS {
                for statement in property.all(Shacl, constraint)? {
                    let threshold = self.graph.value(statement).parse().ok().filter(|value: &f64| value.is_finite());
                    let threshold = threshold.ok_or_else(|| property.flaw("a threshold must be a number"))?;
                    conditions.push(Condition { fact: fact.clone(), operator, threshold });
                }
            }
        }
        Ok(conditions)
    }

    fn context(&self, node: Node, signifier: &Subject) -> Result<Context, Flaw> {
        let context = self.visit(node)?;
        let shapes = context.all(Cashmere, "hasShaclCondition")?.into_iter().map(|own| self.conditions(own.object));
        let conditions = shapes.collect::<Result<Vec<_>, _>>()?.concat();
        if conditions.len() > MOST_PARTS {
            return Err(context.flaw(format!("a context has at most {MOST_PARTS} conditions")));
        }
        let own = |name| context.value(Own, name).unwrap_or_default();
        // One that doesn't say which plan it is part of is a plan of its own.
        let plan = own("plan").parse().unwrap_or(u64::MAX - signifier.line() as u64);
        Ok(Context { conditions, amended: own("amended") == "true", plan })
    }

    fn signifier(&self, node: Node) -> Result<Draft, Flaw> {
        let signifier = self.visit(node)?;
        let entity = entity_in(signifier.value(Cashmere, "signifies")?).ok_or_else(|| signifier.flaw(NO_DEVICE))?;
        let intention = self.visit(signifier.one(Cashmere, "hasIntentionDescription")?.object)?;
        let description = serde_json::from_str(intention.value(Cashmere, "hasStructuredDescription")?)
            .map_err(|error| intention.flaw(format!("the description is JSON with `intent` and `payload`: {error}")))?;
        let contexts = signifier.all(Cashmere, "recommendsContext")?.into_iter();
        let mut contexts = contexts.map(|own| self.context(own.object, &signifier)).collect::<Result<Vec<_>, _>>()?;
        if contexts.is_empty() {
            return Err(signifier.flaw("it needs a cashmere:recommendsContext"));
        }
        contexts.shrink_to_fit();
        Ok(Draft { entity, line: signifier.line(), description, description_line: intention.line(), contexts })
    }
}
