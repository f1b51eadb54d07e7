//! One rule of a grammar, as it is written.

const MOST_CHARS: usize = 4_000;
const MOST_DEPTH: usize = 12;

pub enum Rule {
    /// A reading of this class, unless it is also of one of the others.
    Class(String, Vec<String>),
    Named(String),
    Mark(String),
    Cost(u8),
    Sequence(Vec<Rule>),
    Choice(Vec<Rule>),
    /// Whether it may also be left out.
    Repeat(Box<Rule>, bool),
}

impl Rule {
    pub fn parse(mut text: &str) -> Result<Self, String> {
        if text.len() > MOST_CHARS {
            return Err(format!("a rule has at most {MOST_CHARS} characters"));
        }
        Self::choice(&mut text, None, 0)
    }

    fn choice(text: &mut &str, closer: Option<char>, depth: usize) -> Result<Self, String> {
        if depth > MOST_DEPTH {
            return Err(format!("brackets nest at most {MOST_DEPTH} deep"));
        }
        let (mut choices, mut sequence) = (Vec::new(), Vec::new());
        loop {
            let mut chars = text.trim_start().chars();
            let next = chars.next();
            *text = chars.as_str();
            let rule = match next {
                next if next == closer => break,
                None => return Err(format!("a `{}` is missing", closer.unwrap_or_default())),
                Some('|') => {
                    choices.push(Self::Sequence(std::mem::take(&mut sequence)));
                    continue;
                }
                Some('(') => Self::choice(text, Some(')'), depth + 1)?,
                Some('[') => Self::Choice(vec![Self::choice(text, Some(']'), depth + 1)?, Self::Sequence(Vec::new())]),
                Some(sign @ ('*' | '+')) => match sequence.pop().filter(|one: &Self| !one.may_be_empty()) {
                    Some(one) => Self::Repeat(Box::new(one), sign == '*'),
                    None => return Err(format!("a `{sign}` must follow something that takes a word")),
                },
                Some('{') => {
                    let mut names = until(text, '}')?.split('-').map(String::from);
                    Self::Class(names.next().unwrap_or_default(), names.collect())
                }
                Some('<') => Self::Named(until(text, '>')?.into()),
                Some('@') => Self::Mark(word(text).into()),
                Some('~') => Self::Cost(word(text).parse().map_err(|_| "a cost is from `~0` to `~255`")?),
                Some(other) => return Err(format!("unexpected `{other}`; words go into a list under `[roles]`")),
            };
            sequence.push(rule);
        }
        choices.push(Self::Sequence(sequence));
        Ok(<[Self; 1]>::try_from(choices).map_or_else(Self::Choice, |[only]| only))
    }

    fn may_be_empty(&self) -> bool {
        match self {
            Self::Class(..) | Self::Named(_) => false,
            Self::Sequence(all) => all.iter().all(Self::may_be_empty),
            Self::Choice(all) => all.iter().any(Self::may_be_empty),
            Self::Mark(_) | Self::Cost(_) | Self::Repeat(_, true) => true,
            Self::Repeat(_, false) => false,
        }
    }

    pub fn classes(&self) -> Vec<&str> {
        match self {
            Self::Class(name, excluded) => excluded.iter().chain([name]).map(String::as_str).collect(),
            Self::Sequence(all) | Self::Choice(all) => all.iter().flat_map(Self::classes).collect(),
            Self::Repeat(one, _) => one.classes(),
            _ => Vec::new(),
        }
    }
}

fn until<'t>(text: &mut &'t str, closer: char) -> Result<&'t str, String> {
    let (name, rest) = text.split_once(closer).ok_or_else(|| format!("a `{closer}` is missing"))?;
    *text = rest;
    Ok(name.trim())
}

fn word<'t>(text: &mut &'t str) -> &'t str {
    let (word, rest) = text.split_at(text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len()));
    *text = rest;
    word
}
