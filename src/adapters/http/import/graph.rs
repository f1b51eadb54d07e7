//! The triples of a Turtle file, read in bounded time and memory.

use std::hash::{BuildHasher, RandomState};
use std::ops::Range;

use oxrdf::vocab::rdf;
use oxrdf::{Term, TermRef, Triple};
use oxttl::TurtleParser;

use super::pieces::{Flaw, LONGEST_IRI, Pieces};
use crate::adapters::http::turtle::{CASHMERE, OWN, SH};

const CASHMERE_ALIAS: &str = "https://purl.org/cashmere#";
const MOST_TRIPLES: usize = 500_000;
const MOST_PREFIXES: usize = 1_000;
/// The limit on the total size of all terms, with prefixes and the base written out.
const MOST_EXPANDED_BYTES: usize = 128 << 20;
const MOST_KEPT_BYTES: usize = 24 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Namespace {
    Cashmere,
    Shacl,
    Own,
}

const NAMESPACES: [(&str, Namespace); 4] = [
    (CASHMERE, Namespace::Cashmere),
    (CASHMERE_ALIAS, Namespace::Cashmere),
    (SH, Namespace::Shacl),
    (OWN, Namespace::Own),
];

/// A term, stored as a randomly keyed hash to save memory. Fewer than one file in 10⁷ has a collision.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Node(u64);

pub struct Statement {
    subject: Node,
    pub object: Node,
    /// The predicate's namespace. `None` if Steward doesn't read that namespace; then no text is kept.
    pub namespace: Option<Namespace>,
    name: Range<u32>,
    value: Range<u32>,
    line: u32,
}

impl Statement {
    /// The line on which the statement ends.
    pub fn line(&self) -> usize {
        self.line as usize
    }
}

#[derive(Default)]
pub struct Graph {
    pub signifiers: Vec<Node>,
    pub preferences: Vec<Node>,
    /// Sorted by subject, and then by line.
    statements: Vec<Statement>,
    /// What the statements' ranges point into.
    texts: String,
    key: RandomState,
    expanded_bytes: usize,
}

fn text(term: TermRef<'_>) -> &str {
    match term {
        TermRef::NamedNode(node) => node.as_str(),
        TermRef::Literal(literal) => literal.value(),
        TermRef::BlankNode(_) => "",
    }
}

fn split(iri: &str) -> Option<(Namespace, &str)> {
    NAMESPACES.iter().find_map(|&(start, namespace)| Some((namespace, iri.strip_prefix(start)?)))
}

fn check_iri(iri: &str) -> Result<usize, String> {
    if iri.len() > LONGEST_IRI {
        return Err(format!("an IRI has at most {} KiB, with its prefix or base", LONGEST_IRI >> 10));
    }
    Ok(iri.len())
}

impl Graph {
    pub fn parse(turtle: &str) -> Result<Self, Flaw> {
        let mut parser = TurtleParser::new().with_base_iri("http://localhost/").expect("it is an IRI").low_level();
        let (mut graph, mut pieces, mut line) = (Self::default(), Pieces::new(turtle), 1);
        while !parser.is_end() {
            let mut iris = 0;
            if let Some(piece) = pieces.next()? {
                (line, iris) = (piece.line, piece.iris);
                parser.extend_from_slice(piece.text);
                parser.extend_from_slice(b"\n");
            } else {
                parser.end();
            }
            let here = |why: String| (line, why);
            while let Some(triple) = parser.parse_next() {
                graph.add(&triple.map_err(|error| here(error.message().into()))?, line).map_err(here)?;
            }
            // Directives give no triple, but each copies the base, so they are counted here.
            let base = check_iri(parser.base_iri().unwrap_or_default()).map_err(here)?;
            graph.count_expanded(iris * base).map_err(here)?;
            if parser.prefixes().size_hint().0 > MOST_PREFIXES {
                return Err(here(format!("a file has at most {MOST_PREFIXES} prefixes")));
            }
        }
        // Offsets into `texts` follow the file's order, so an unstable sort will do. It needs no extra memory.
        graph.statements.sort_unstable_by_key(|statement| (statement.subject, statement.name.start, statement.line));
        Ok(graph)
    }

    fn count_expanded(&mut self, bytes: usize) -> Result<(), String> {
        self.expanded_bytes += bytes;
        if self.expanded_bytes > MOST_EXPANDED_BYTES {
            return Err(format!("a file has at most {} MiB with its IRIs written out", MOST_EXPANDED_BYTES >> 20));
        }
        Ok(())
    }

    fn keep(&mut self, text: &str) -> Result<Range<u32>, String> {
        let start = self.texts.len();
        if start + text.len() > MOST_KEPT_BYTES {
            return Err(format!("a file's signifiers have at most {} MiB of text", MOST_KEPT_BYTES >> 20));
        }
        self.texts.push_str(text);
        Ok(start as u32..self.texts.len() as u32)
    }

    fn add(&mut self, Triple { subject, predicate, object }: &Triple, line: usize) -> Result<(), String> {
        if self.statements.len() == MOST_TRIPLES {
            return Err(format!("a file has at most {MOST_TRIPLES} triples"));
        }
        let (subject, value) = (TermRef::from(subject.as_ref()), text(object.as_ref()));
        let object_bytes = match object {
            Term::Literal(literal) => value.len() + check_iri(literal.datatype().as_str())?,
            _ => check_iri(value)?,
        };
        self.count_expanded(check_iri(text(subject))? + check_iri(predicate.as_str())? + object_bytes)?;
        let subject = Node(self.key.hash_one(subject));
        if *predicate == rdf::TYPE && split(value) == Some((Namespace::Cashmere, "Signifier")) {
            self.signifiers.push(subject);
        }
        if *predicate == rdf::TYPE && split(value) == Some((Namespace::Own, "Preferences")) {
            self.preferences.push(subject);
        }
        let (namespace, name) = split(predicate.as_str()).unzip();
        let statement = Statement {
            subject,
            object: Node(self.key.hash_one(object.as_ref())),
            namespace,
            name: self.keep(name.unwrap_or_default())?,
            value: self.keep(name.map_or("", |_| value))?,
            line: line as u32,
        };
        self.statements.push(statement);
        Ok(())
    }

    pub fn about(&self, subject: Node) -> &[Statement] {
        let from = &self.statements[self.statements.partition_point(|statement| statement.subject < subject)..];
        &from[..from.iter().take_while(|statement| statement.subject == subject).count()]
    }

    /// The predicate, without its namespace.
    pub fn name(&self, statement: &Statement) -> &str {
        &self.texts[statement.name.start as usize..statement.name.end as usize]
    }

    /// The object's IRI or literal value.
    pub fn value(&self, statement: &Statement) -> &str {
        &self.texts[statement.value.start as usize..statement.value.end as usize]
    }
}
