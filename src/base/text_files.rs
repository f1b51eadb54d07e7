//! Turns a text file's bytes into text, TOML or JSON, and says on which line it is wrong.

use anyhow::{Result, anyhow, bail};
use serde::de::DeserializeOwned;
use toml_parser::lexer::TokenKind;

use crate::base::misspelling::misspelling;

/// Parsing TOML takes about 100 bytes of memory for a token, and a kilobyte for a table.
const MOST_TOKENS: usize = 500_000;
const MOST_TABLES: usize = 50_000;

/// UTF-8, or UTF-16 with a byte order mark. Every line end becomes `\n`. The error is the first line that is not text.
pub fn decode(bytes: Vec<u8>) -> Result<String, usize> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if is_malformed {
        return Err(line_at(&text, text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0)));
    }
    // Each copy replaces the one before, so that a large file is never in memory more than twice.
    let mut text = text.into_owned();
    drop(bytes);
    for line_end in ["\r\n", "\r"] {
        text = text.replace(line_end, "\n");
    }
    Ok(text)
}

pub fn line_at(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1
}

fn check_toml_size(name: &str, text: &str) -> Result<()> {
    let mut tables = 0;
    for (count, token) in (1..).zip(toml_parser::Source::new(text).lex()) {
        // A dot in a key opens a table too.
        tables += usize::from(matches!(
            token.kind(),
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket | TokenKind::Dot
        ));
        if count > MOST_TOKENS || tables > MOST_TABLES {
            let line = line_at(text, token.span().start());
            bail!(
                "{name}:{line}: a TOML file has at most {MOST_TOKENS} tokens, and {MOST_TABLES} of `[`, `{{` and `.` outside quotes"
            );
        }
    }
    Ok(())
}

/// The error names the file and line, and never quotes the line, which may hold a token.
pub fn parse_toml<T: DeserializeOwned>(name: &str, text: &str) -> Result<T> {
    check_toml_size(name, text)?;
    toml::from_str(text).map_err(|error| {
        let start = error.span().map_or(0, |span| span.start);
        let (before, after) = text.split_at_checked(start).unwrap_or_default();
        let line = text.lines().nth(line_at(text, start) - 1).unwrap_or_default();
        let hint = if after.starts_with(',') && before.ends_with(|c: char| c.is_ascii_digit()) {
            " (write decimals with a point)"
        } else if line.contains(['“', '”', '„', '‘', '’']) {
            " (use straight quotes)"
        } else if line.contains('\u{a0}') {
            " (the line has a no-break space; type a plain one)"
        } else if line.contains('\\') {
            " (put a path with backslashes in single quotes)"
        } else {
            ""
        };
        let string = error.span().and_then(|span| text.get(span)).unwrap_or_default().trim_matches(['"', '\'']);
        let misspelt = toml::Deserializer::parse(text).ok().and_then(|input| misspelling::<T>(input, string));
        anyhow!("{name}:{}: {}{hint}", line_at(text, start), misspelt.as_deref().unwrap_or(error.message()))
    })
}

/// The error is a line, and what is wrong on it.
pub fn parse_json<T: DeserializeOwned>(text: &str) -> Result<T, (usize, String)> {
    serde_json::from_str(text).map_err(|error| {
        let misspelt = || {
            // An unknown variant is reported at its closing quote.
            let line = text.lines().nth(error.line().checked_sub(1)?).filter(|_| error.is_data())?;
            let before = line.get(..error.column()).and_then(|before| before.strip_suffix('"'));
            let string = before.and_then(|before| before.rsplit('"').next()).unwrap_or_default();
            misspelling::<T>(&mut serde_json::Deserializer::from_str(text), string)
        };
        (error.line(), misspelt().unwrap_or_else(|| error.to_string()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_encodings_read_as_plain_text() {
        let utf16: Vec<u8> = "\u{feff}ä = 1\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(decode(utf16).unwrap(), "ä = 1\n");
        assert_eq!(decode("\u{feff}ä = 1\r\n".into()).unwrap(), "ä = 1\n");
        assert_eq!(decode(b"a = 1\nb = \"K\xfcche\"\n".into()), Err(2));
    }

    #[test]
    fn toml_that_is_deep_or_has_too_many_parts_is_refused() {
        let error = |text: String| parse_toml::<toml::Table>("a.toml", &text).unwrap_err().to_string();
        for deep in [
            format!("a = {}", "[".repeat(9_000)),
            format!("a = {}", "{a=".repeat(9_000)),
            format!("{}a = 1", "a.".repeat(9_000)),
        ] {
            assert!(error(deep).contains("recurs"));
        }
        assert!(error(format!("a = [{}]", "1,".repeat(300_000))).starts_with("a.toml:1: a TOML file has at most"));
        assert!(error("[[a]]\n".repeat(30_000)).starts_with("a.toml:25001: a TOML file has at most"));
    }

    #[derive(Debug, serde::Deserialize)]
    #[serde(rename_all = "snake_case")]
    enum Mode {
        Heat,
        Cool,
    }

    #[derive(Debug, serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    #[expect(dead_code)]
    struct Room {
        name: String,
        modes: Option<Vec<Mode>>,
    }

    #[test]
    fn a_misspelling_in_toml_gets_a_suggestion_even_under_a_spanned_key() {
        type Rooms = std::collections::BTreeMap<toml::Spanned<String>, Room>;
        let error = |text| parse_toml::<Rooms>("a.toml", text).unwrap_err().to_string();
        assert_eq!(error("[hall]\n'nmae' = 'x'"), "a.toml:2: unknown field `nmae`; did you mean `name`?");
        assert_eq!(error("[hall]\nmodes = ['heat',\n'col']"), "a.toml:3: unknown variant `col`; did you mean `cool`?");
        assert_eq!(error("[hall]\nxyz = 1"), "a.toml:2: unknown field `xyz`, expected `name` or `modes`");
        assert_eq!(error("[hall]\nmodes = 'col'"), "a.toml:2: invalid type: string \"col\", expected a sequence");
    }

    #[test]
    fn the_first_misspelling_in_json_gets_a_suggestion() {
        let error = |text| parse_json::<Vec<Room>>(text).unwrap_err();
        let field = "unknown field `nmae`; did you mean `name`?";
        assert_eq!(error("[{\"name\": \"a\"},\n{\"nmae\": 1,\n\"mdoes\": 2}]"), (2, field.into()));
        assert_eq!(error("[{\"nmae\" \n : 1, cut short").1, field);
        let variant = "unknown variant `col`; did you mean `cool`?";
        assert_eq!(error(r#"[{"name": "Küche", "modes": ["heat", "col" ]}]"#), (1, variant.into()));
        assert_eq!(error("[{}]"), (1, "missing field `name` at line 1 column 3".into()));
    }

    #[test]
    fn a_decimal_comma_is_named() {
        let error = parse_toml::<toml::Table>("a.toml", "\nwatts = 7,5\n").unwrap_err().to_string();
        assert!(error.starts_with("a.toml:2:") && error.ends_with("with a point)"), "{error}");
    }
}
