//! Reads the `steward:Preferences` of a file.

use super::graph::Namespace::Own;
use super::{Flaw, Subject};
use crate::decisions::wishes::Preferences;

/// With the id of their room. Those of the whole home have none.
pub fn read(subject: &Subject) -> Result<(Option<String>, Preferences), Flaw> {
    let text = |name| Ok::<_, Flaw>(subject.all(Own, name)?.first().map(|own| subject.graph.value(own)));
    let number = |name| {
        let parse = |text: &str| text.parse().map_err(|_| subject.flaw(format!("`{name}` must be a number")));
        text(name)?.map(parse).transpose()
    };
    let own =
        Preferences { coolest: number("coolest")?, warmest: number("warmest")?, brightness: number("brightness")? };
    if !own.is_sane() {
        return Err(subject.flaw(Preferences::RANGES));
    }
    Ok((text("room")?.map(String::from), own))
}
