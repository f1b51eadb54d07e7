//! Other people's text in messages: suggestions for slips, and what is safe to show.

const LONGEST_QUOTE: usize = 300;
/// Comparing two names takes the product of their lengths.
const LONGEST_NAME: usize = 200;

/// The known name that is most like a misspelt one.
pub fn closest<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let wrong = wrong.to_lowercase();
    let likeness =
        |name: &str| strsim::normalized_damerau_levenshtein(&wrong, name).max(strsim::jaro_winkler(&wrong, name) - 0.2);
    known
        .into_iter()
        .filter(|name| name.len().max(wrong.len()) <= LONGEST_NAME)
        .map(|name| (likeness(name), name))
        .filter(|found| found.0 >= 0.6)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|found| found.1)
}

/// "; did you mean …?", or nothing.
pub fn suggestion<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    closest(wrong, known).map(|name| format!("; did you mean `{name}`?")).unwrap_or_default()
}

/// Names are other people's text, and must not steer a terminal or a log.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// The start of a text that may be of any length.
pub fn shortened(text: &str) -> String {
    text.char_indices().nth(LONGEST_QUOTE).map_or_else(|| text.into(), |(end, _)| format!("{}…", &text[..end]))
}

/// FNV-1a: tells whether text has changed, the same on every machine and in every release.
pub fn fingerprint<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    let bytes = texts.into_iter().flat_map(|text| text.bytes().filter(|&byte| byte != b'\r').chain([0]));
    format!(
        "{:016x}",
        bytes.fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
    )
}

/// In backticks, unless it is long enough to be a token in the wrong place.
pub fn quoted(text: &str) -> String {
    if text.len() < 16 || (text.len() < 100 && text.contains(' ')) {
        format!("`{}`", printable(text))
    } else {
        "the value".into()
    }
}
