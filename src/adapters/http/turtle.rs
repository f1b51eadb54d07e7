//! Writes Turtle, and exports signifiers in the CASHMERE vocabulary with SHACL conditions.

use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use oxrdf::vocab::{rdf, xsd};
use oxrdf::{BlankNode, Literal, NamedNode, NamedOrBlankNode, Term, Triple};
use oxttl::TurtleSerializer;
use serde::{Deserialize, Serialize};

use super::base_url::Base;
use crate::base::home::RoomId;
use crate::base::wish::Intent;
use crate::decisions::wishes::{Condition, Fact, Operator, Payload, Preferences, Signifier};

pub const HMAS: &str = "https://purl.org/hmas/";
pub const TD: &str = "https://www.w3.org/2019/wot/td#";
pub const OWN: &str = "urn:steward:";
pub const CASHMERE: &str = "https://aimas.cs.pub.ro/ont/cashmere#";
pub const SH: &str = "http://www.w3.org/ns/shacl#";
pub const OPERATORS: [(Operator, &str); 5] = [
    (Operator::LessThan, "maxExclusive"),
    (Operator::LessEqual, "maxInclusive"),
    (Operator::GreaterThan, "minExclusive"),
    (Operator::GreaterEqual, "minInclusive"),
    (Operator::Equals, "hasValue"),
];
pub fn term(namespace: &str, name: &str) -> NamedNode {
    NamedNode::new_unchecked(format!("{namespace}{name}"))
}

pub fn number(value: f64) -> Literal {
    Literal::new_typed_literal(format!("{value:?}"), xsd::DOUBLE)
}

#[derive(Default)]
pub struct Document(Vec<Triple>);

impl Document {
    pub fn add(
        &mut self,
        subject: &(impl Clone + Into<NamedOrBlankNode>),
        predicate: impl Into<NamedNode>,
        object: impl Into<Term>,
    ) {
        self.0.push(Triple::new(subject.clone(), predicate, object));
    }

    /// A new blank node under the subject.
    fn nest(
        &mut self,
        subject: &(impl Clone + Into<NamedOrBlankNode>),
        predicate: NamedNode,
        class: NamedNode,
    ) -> BlankNode {
        let node = BlankNode::new_unchecked(format!("b{}", self.0.len()));
        self.add(subject, predicate, node.clone());
        self.add(&node, rdf::TYPE, class);
        node
    }
}

impl IntoResponse for Document {
    fn into_response(self) -> Response {
        let prefixes = [
            ("hmas", HMAS),
            ("td", TD),
            ("cashmere", CASHMERE),
            ("sh", SH),
            ("steward", OWN),
            ("xsd", "http://www.w3.org/2001/XMLSchema#"),
        ];
        let serializer = prefixes
            .into_iter()
            .try_fold(TurtleSerializer::new(), |serializer, (name, iri)| serializer.with_prefix(name, iri));
        let mut writer = serializer.expect("the prefixes are IRIs").for_writer(Vec::new());
        let written =
            self.0.iter().try_for_each(|triple| writer.serialize_triple(triple)).and_then(|()| writer.finish());
        ([(CONTENT_TYPE, "text/turtle; charset=utf-8")], written.expect("memory takes any write")).into_response()
    }
}

/// The JSON in a signifier's `hasStructuredDescription`.
#[derive(Serialize, Deserialize)]
pub struct Description {
    pub intent: Intent,
    pub payload: Payload,
}

pub fn export(signifiers: &[Signifier], preferences: &[(Option<RoomId>, Preferences)], base: &Base) -> Document {
    let (mut document, cashmere, sh) = (Document::default(), |name| term(CASHMERE, name), |name| term(SH, name));
    for signifier in signifiers {
        let node = base.node(&["signifiers", &signifier.id.to_string()]);
        document.add(&node, rdf::TYPE, cashmere("Signifier"));
        document.add(&node, cashmere("signifies"), base.affordance(&signifier.entity));
        let intention = document.nest(&node, cashmere("hasIntentionDescription"), cashmere("IntentionDescription"));
        let description =
            serde_json::json!(Description { intent: signifier.intent.clone(), payload: signifier.payload.clone() });
        document.add(&intention, cashmere("hasStructuredDescription"), Literal::from(description.to_string()));
        for context in &signifier.contexts {
            let holder = document.nest(&node, cashmere("recommendsContext"), cashmere("IntentContext"));
            document.add(&holder, term(OWN, "plan"), Literal::from(context.plan));
            document.add(&holder, term(OWN, "amended"), Literal::from(context.amended));
            for Condition { fact, operator, threshold } in &context.conditions {
                let shape = document.nest(&holder, cashmere("hasShaclCondition"), sh("NodeShape"));
                let target =
                    if let Fact::Sensor(id) = fact { base.artifact(id) } else { base.workspace(&signifier.room) };
                document.add(&shape, sh("targetNode"), target);
                let property = document.nest(&shape, sh("property"), sh("PropertyShape"));
                document.add(&property, sh("path"), term(OWN, fact.name()));
                document.add(&property, sh("datatype"), xsd::DOUBLE.into_owned());
                document.add(&property, sh("minCount"), Literal::from(1));
                let (_, constraint) =
                    OPERATORS.iter().find(|(own, _)| own == operator).expect("each has its constraint");
                document.add(&property, sh(constraint), number(*threshold));
            }
        }
    }
    for (room, own) in preferences.iter().filter(|(_, own)| *own != Preferences::default()) {
        let node = BlankNode::new_unchecked(format!("b{}", document.0.len()));
        document.add(&node, rdf::TYPE, term(OWN, "Preferences"));
        room.iter().for_each(|room| document.add(&node, term(OWN, "room"), Literal::from(&**room)));
        for (name, value) in [("coolest", own.coolest), ("warmest", own.warmest), ("brightness", own.brightness)] {
            value.into_iter().for_each(|value| document.add(&node, term(OWN, name), number(value)));
        }
    }
    document
}
