//! Cuts Turtle into pieces for the parser, which has no limits of its own on nesting or on a token's length.

/// An error in the file: the line number, and what is wrong there.
pub type Flaw = (usize, String);

const MOST_DEPTH: usize = 64;
const MOST_TOKENS: usize = 5_000_000;
/// In bytes. Also the limit for a name or a number.
pub const LONGEST_IRI: usize = 2_048;
const LONGEST_STRING: usize = 1 << 20;
/// A line with more bytes than this is cut at the end of the token that crosses the limit.
const PIECE: usize = 4_096;

/// Whole tokens that start on one line. Tokens are never split, since the parser would rescan one for each part.
pub struct Piece<'t> {
    pub text: &'t [u8],
    pub line: usize,
    /// How many of its tokens are in angle brackets.
    pub iris: usize,
}

pub struct Pieces<'t> {
    rest: &'t [u8],
    line: usize,
    depth: usize,
    tokens: usize,
}

/// The first place from `start` at which `ends` holds and that no backslash escapes, or the text's length.
fn find(text: &[u8], start: usize, ends: impl Fn(&[u8]) -> bool) -> usize {
    let mut at = start;
    while at < text.len() && !ends(&text[at..]) {
        at += if text[at] == b'\\' { 2 } else { 1 };
    }
    at.min(text.len())
}

impl<'t> Pieces<'t> {
    pub fn new(turtle: &'t str) -> Self {
        Self { rest: turtle.as_bytes(), line: 1, depth: 0, tokens: 0 }
    }

    /// The length of the token that `text` starts with. Whether it is well-formed is for the parser to say.
    fn token(&mut self, text: &[u8]) -> Result<usize, String> {
        self.tokens += 1;
        if self.tokens > MOST_TOKENS {
            return Err(format!("a file has at most {MOST_TOKENS} terms and punctuation marks"));
        }
        let (length, longest, what) = match text[0] {
            b'(' | b'[' if self.depth == MOST_DEPTH => {
                return Err(format!("lists and blank nodes nest at most {MOST_DEPTH} deep"));
            }
            b'(' | b'[' => {
                self.depth += 1;
                return Ok(1);
            }
            b')' | b']' => {
                self.depth = self.depth.saturating_sub(1);
                return Ok(1);
            }
            b',' | b';' => return Ok(1),
            quote @ (b'"' | b'\'') => {
                let quotes = &text[..if text.starts_with(&[quote; 3]) { 3 } else { 1 }];
                let closes = |rest: &[u8]| rest[0] == quote && rest.starts_with(quotes);
                (find(text, quotes.len(), closes) + quotes.len(), LONGEST_STRING, "a string")
            }
            b'<' => (find(text, 1, |rest| rest[0] == b'>') + 1, LONGEST_IRI + 2, "an IRI"),
            _ => {
                let ends = |rest: &[u8]| {
                    matches!(rest[0], b' ' | b'\t' | b'\r' | b'\n' | b'#' | b'<' | b'"' | b'\'')
                        || matches!(rest[0], b'(' | b')' | b'[' | b']' | b',' | b';')
                };
                (find(text, 0, ends), LONGEST_IRI, "a name or a number")
            }
        };
        match length.min(text.len()) {
            length if length > longest => Err(format!("{what} has at most {} KiB", longest >> 10)),
            length => Ok(length),
        }
    }

    fn skip_blanks_and_comments(&mut self) {
        let mut is_comment = false;
        while let [byte, rest @ ..] = self.rest {
            match byte {
                b'\n' => (self.line, is_comment) = (self.line + 1, false),
                b'\r' => is_comment = false,
                b'#' => is_comment = true,
                b' ' | b'\t' => {}
                _ if is_comment => {}
                _ => return,
            }
            self.rest = rest;
        }
    }

    pub fn next(&mut self) -> Result<Option<Piece<'t>>, Flaw> {
        self.skip_blanks_and_comments();
        let (rest, line, mut end, mut iris) = (self.rest, self.line, 0, 0);
        while end < rest.len().min(PIECE) && self.line == line && !matches!(rest[end], b'\n' | b'\r' | b'#') {
            if matches!(rest[end], b' ' | b'\t') {
                end += 1;
                continue;
            }
            let length = self.token(&rest[end..]).map_err(|why| (line, why))?;
            iris += usize::from(rest[end] == b'<');
            self.line += rest[end..end + length].iter().filter(|&&byte| byte == b'\n').count();
            end += length;
        }
        self.rest = &rest[end..];
        Ok((end > 0).then(|| Piece { text: &rest[..end], line, iris }))
    }
}
