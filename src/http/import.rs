//! Reads signifiers from Turtle, and says on which line it is wrong.

use std::collections::HashMap;

use oxrdf::vocab::rdf;
use oxrdf::{Term, Triple};
use oxttl::TurtleParser;

use super::turtle::{CASHMERE, Description, OPERATORS, OWN, SH};
use crate::goals::{Condition, Context, Fact, Signifier};
use crate::home::{EntityId, Home};

const CASHMERE_ALIAS: &str = "https://purl.org/cashmere#";
pub const LARGEST_FILE: usize = 32 << 20;
const MOST_TRIPLES: usize = 500_000;
/// Of the contexts of a signifier, the conditions of a context, and the property shapes of a condition.
const MOST_PARTS: usize = 16;

/// The line, and what is wrong there.
pub type Flaw = (usize, String);

/// Each subject's predicates and objects, with the line where each ended.
pub struct Graph(Vec<Term>, HashMap<Term, Vec<(String, Term, usize)>>);

fn text(term: &Term) -> &str {
    match term {
        Term::NamedNode(node) => node.as_str(),
        Term::Literal(literal) => literal.value(),
        Term::BlankNode(_) => "",
    }
}

/// The last entity id in an IRI's path.
fn entity_in(term: &Term) -> Option<EntityId> {
    text(term).split('/').skip(3).filter_map(|segment| EntityId::parse(segment.split('#').next()?)).last()
}

impl Graph {
    pub fn parse(turtle: &str) -> Result<Self, Flaw> {
        let mut parser = TurtleParser::new().with_base_iri("http://localhost/").expect("it is an IRI").low_level();
        let (mut graph, mut count) = (Self(Vec::new(), HashMap::new()), 0);
        for (line, piece) in (1..).zip(turtle.split_inclusive('\n').map(Some).chain([None])) {
            match piece {
                Some(piece) => parser.extend_from_slice(piece.as_bytes()),
                None => parser.end(),
            }
            while let Some(triple) = parser.parse_next() {
                let Triple { subject, predicate, object } =
                    triple.map_err(|error| (error.location().start.line as usize + 1, error.message().into()))?;
                count += 1;
                if count > MOST_TRIPLES {
                    return Err((line, format!("a file has at most {MOST_TRIPLES} triples")));
                }
                if predicate == rdf::TYPE
                    && text(&object).replace(CASHMERE_ALIAS, CASHMERE) == format!("{CASHMERE}Signifier")
                {
                    graph.0.push(subject.clone().into());
                }
                graph.1.entry(subject.into()).or_default().push((
                    predicate.as_str().replace(CASHMERE_ALIAS, CASHMERE),
                    object,
                    line,
                ));
            }
        }
        if graph.0.is_empty() { Err((1, "the file has no cashmere:Signifier".into())) } else { Ok(graph) }
    }

    fn about(&self, subject: &Term) -> &[(String, Term, usize)] {
        self.1.get(subject).map_or(&[], Vec::as_slice)
    }

    fn flaw(&self, subject: &Term, why: impl Into<String>) -> Flaw {
        (self.about(subject).first().map_or(1, |first| first.2), why.into())
    }

    fn all(&self, subject: &Term, namespace: &str, name: &str) -> Result<Vec<&Term>, Flaw> {
        let found: Vec<_> = self
            .about(subject)
            .iter()
            .filter(|(own, ..)| own.strip_prefix(namespace) == Some(name))
            .map(|(_, object, _)| object)
            .collect();
        if found.len() > MOST_PARTS {
            Err(self.flaw(subject, format!("there may be at most {MOST_PARTS} of `{name}`")))
        } else {
            Ok(found)
        }
    }

    fn one(&self, subject: &Term, namespace: &str, name: &str) -> Result<&Term, Flaw> {
        let found = self.all(subject, namespace, name)?;
        found
            .first()
            .filter(|_| found.len() == 1)
            .copied()
            .ok_or_else(|| self.flaw(subject, format!("there must be exactly one `{name}`")))
    }

    /// A constraint that Steward can't check is refused, since leaving it out would widen the context.
    fn conditions(&self, shape: &Term) -> Result<Vec<Condition>, Flaw> {
        let (target, mut conditions) = (self.one(shape, SH, "targetNode")?, Vec::new());
        let strange = |node: &Term, known: &[&str]| {
            let is_known = |name: &str| known.contains(&name) || ["name", "description", "message"].contains(&name);
            let found =
                self.about(node).iter().find(|(own, ..)| own.strip_prefix(SH).is_some_and(|name| !is_known(name)));
            found.map_or(Ok(()), |(name, _, line)| Err((*line, format!("Steward can't check <{name}>"))))
        };
        strange(shape, &["targetNode", "targetClass", "property"])?;
        for property in self.all(shape, SH, "property")? {
            strange(
                property,
                &[&OPERATORS.map(|own| own.1)[..], &["path", "datatype", "dataType", "minCount"]].concat(),
            )?;
            let path = text(self.one(property, SH, "path")?).strip_prefix(OWN);
            let fact = entity_in(target)
                .map(Fact::Sensor)
                .or_else(|| Fact::OF_ROOMS.into_iter().find(|fact| Some(fact.name()) == path));
            let fact = fact.ok_or_else(|| {
                self.flaw(property, "a condition is on an artifact, or on one of a workspace's facts")
            })?;
            for (operator, constraint) in OPERATORS {
                for value in self.all(property, SH, constraint)? {
                    let threshold = text(value).parse().ok().filter(|value: &f64| value.is_finite());
                    conditions.push(Condition {
                        fact: fact.clone(),
                        operator,
                        threshold: threshold.ok_or_else(|| self.flaw(property, "a threshold must be a number"))?,
                    });
                }
            }
        }
        Ok(conditions)
    }

    fn signifier(&self, node: &Term, home: &Home) -> Result<Signifier, Flaw> {
        let device = entity_in(self.one(node, CASHMERE, "signifies")?).and_then(|id| home.get(&id));
        let device = device.filter(|device| crate::goals::Affordance::of(device).is_some());
        let (entity, room) =
            device.and_then(|device| Some((device, device.listing.room.clone()?))).ok_or_else(|| {
                self.flaw(
                    node,
                    "it must signify an exposed light, blind, thermostat, fan, humidifier or switch that is in a room of this home",
                )
            })?;
        let intention = self.one(node, CASHMERE, "hasIntentionDescription")?;
        let description = serde_json::from_str(text(self.one(intention, CASHMERE, "hasStructuredDescription")?));
        let Description { intent, payload } = description.map_err(|error| {
            self.flaw(intention, format!("the description is JSON with `intent` and `payload`: {error}"))
        })?;
        payload.setting(entity).map_err(|why| self.flaw(intention, why))?;
        let context = |holder: &Term| {
            let shapes =
                self.all(holder, CASHMERE, "hasShaclCondition")?.into_iter().map(|shape| self.conditions(shape));
            let conditions = shapes.collect::<Result<Vec<_>, _>>()?.concat();
            if conditions.len() > MOST_PARTS {
                return Err(self.flaw(holder, format!("a context has at most {MOST_PARTS} conditions")));
            }
            let own = |name| self.one(holder, OWN, name).map(text).unwrap_or_default();
            // One that doesn't say which plan it is part of is a plan of its own.
            let plan = own("plan").parse().unwrap_or(u64::MAX - self.flaw(node, "").0 as u64);
            Ok(Context { conditions, amended: own("amended") == "true", plan })
        };
        let contexts =
            self.all(node, CASHMERE, "recommendsContext")?.into_iter().map(context).collect::<Result<Vec<_>, _>>()?;
        if contexts.is_empty() {
            return Err(self.flaw(node, "it needs a cashmere:recommendsContext"));
        }
        Ok(Signifier { id: 0, room, intent, entity: entity.id.clone(), payload, contexts })
    }

    /// All of them, or the first flaw.
    pub fn signifiers(&self, home: &Home) -> Result<Vec<Signifier>, Flaw> {
        self.0.iter().map(|node| self.signifier(node, home)).collect()
    }
}
