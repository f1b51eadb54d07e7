//! What one clause asks for. It is all that dialogue sees of a sentence.

use super::amounts::{Amount, Measure};
use super::class::{Role, Roles};
use super::lexicon::Sense;
use super::moment::{Figure, Moment, TimeWord};
use super::pack::{Joint, Mood, Skill};
use super::target::Target;

/// A word with the slot values that it can give.
#[derive(Clone, Debug, PartialEq)]
pub struct Said {
    pub senses: Vec<Sense>,
    /// As the resident said it.
    pub text: String,
}

/// When something starts or ends.
#[derive(Clone, Debug, PartialEq)]
pub enum Point {
    Time(Moment),
    /// Once the answer to this question is yes.
    State(Box<Act>),
    /// A condition that is no device's state, in the resident's words.
    Unknown(String),
}

impl Point {
    pub fn time(&self) -> Option<&Moment> {
        if let Self::Time(moment) = self { Some(moment) } else { None }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct When {
    pub start: Option<Point>,
    pub end: Option<Point>,
    /// In seconds.
    pub lasts: Option<f64>,
    /// A deadline.
    pub by: Option<Point>,
    pub says_now: bool,
    /// It stands before its request.
    pub leads: bool,
}

impl When {
    fn points(&self) -> impl Iterator<Item = &Point> {
        [&self.start, &self.end, &self.by].into_iter().flatten()
    }

    pub fn is_now(&self) -> bool {
        self.points().next().is_none() && self.lasts.is_none()
    }

    pub fn is_readable(&self) -> bool {
        self.points().all(|point| point.time().map_or(matches!(point, Point::State(_)), |moment| !moment.is_vague))
    }

    /// Its start, if that is a time of day.
    pub fn hour(&self) -> Option<&Moment> {
        self.start.as_ref()?.time().filter(|moment| moment.clock().is_some())
    }

    /// What a bare number would make of its hour, its delay or its duration, in the unit that this had.
    pub fn renumbered(&self, value: f64) -> Option<Self> {
        let scaled = |span: f64| value * [3600.0, 60.0].into_iter().find(|unit| span % unit == 0.0).unwrap_or(1.0);
        let moment = match (self.start.as_ref().and_then(Point::time), self.lasts) {
            (None, Some(span)) => return Some(Self { lasts: Some(scaled(span)), ..Self::default() }),
            _ if self.hour().is_some() => Moment { figures: vec![Figure::Number(value)], ..Moment::default() },
            (moment, _) => Moment::after(scaled(moment?.seconds()?)),
        };
        Some(Self { start: Some(Point::Time(moment)), ..Self::default() })
    }

    pub fn has(&self, word: TimeWord) -> bool {
        self.points().filter_map(Point::time).any(|moment| moment.has(word))
    }

    /// Both at once. Two times make one, but a time and a condition are more than Steward can wait for.
    pub fn and(self, more: &Self) -> Self {
        let both = |own: Option<Point>, more: &Option<Point>| match (own, more.clone()) {
            (Some(Point::Time(own)), Some(Point::Time(more))) => Some(Point::Time(own.and(&more))),
            (Some(Point::State(act)), Some(_)) | (Some(_), Some(Point::State(act))) => Some(Point::Unknown(act.text)),
            (Some(unknown @ Point::Unknown(_)), _) => Some(unknown),
            (own, more) => more.or(own),
        };
        let (start, end, by) = (both(self.start, &more.start), both(self.end, &more.end), both(self.by, &more.by));
        Self { start, end, by, lasts: more.lasts.or(self.lasts), ..self }
    }

    /// These times, but for those that a correction gives anew. A new hour keeps the day.
    pub fn amended(&self, by: &Self) -> Self {
        let point = |own: &Option<Point>, new: &Option<Point>| match (own, new) {
            (Some(Point::Time(own)), Some(Point::Time(new)))
                if new.words.iter().all(|word| word.class() != "time") && new.clock().is_some() =>
            {
                let words = own
                    .words
                    .iter()
                    .copied()
                    .filter(|word| matches!(word.class(), "time" | "date") && *word < TimeWord::Noon);
                Some(Point::Time(Moment { words: words.collect(), ..Moment::default() }.and(new)))
            }
            _ => new.clone().or_else(|| own.clone()),
        };
        // "In ten minutes, no, twenty minutes." The same span again makes it a duration.
        if let (Some(delay), Some(span), None, None) =
            (self.start.as_ref().and_then(Point::time).and_then(Moment::seconds), by.lasts, self.lasts, &by.start)
        {
            let start = (span != delay).then(|| Point::Time(Moment::after(span)));
            return Self { lasts: by.lasts.filter(|_| start.is_none()), start, ..self.clone() };
        }
        let has_end = by.end.is_some() || by.lasts.is_some();
        let (end, lasts) = if has_end { (by.end.clone(), by.lasts) } else { (self.end.clone(), self.lasts) };
        Self {
            start: point(&self.start, &by.start).filter(|_| !by.says_now),
            by: point(&self.by, &by.by),
            end,
            lasts,
            ..self.clone()
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Act {
    pub text: String,
    pub mood: Mood,
    pub joint: Joint,
    pub when: When,
    /// What its intent does. The home decides between the intents of one skill: see `intents`.
    pub skill: Option<Skill>,
    /// The classifier's probability for each intent.
    pub scores: Vec<f32>,
    /// Never empty: a clause that names nothing has one empty target.
    pub targets: Vec<Target>,
    pub except: Vec<Target>,
    pub said: Vec<Said>,
    pub amounts: Vec<Amount>,
    /// Words that the grammar has no part for. An intent whose templates spell them out explains them.
    pub unexplained: Vec<String>,
    /// Words that are kept as they were said, such as an item for a list.
    pub quoted: Option<String>,
    pub roles: Roles,
    /// The way it was put leaves a doubt, so ask first.
    pub is_unsure: bool,
    /// The classifier has a doubt.
    pub is_doubted: bool,
}

impl Act {
    pub fn of(mood: Mood, text: &str) -> Self {
        Self { mood, text: text.into(), targets: vec![Target::default()], ..Self::default() }
    }

    pub fn has(&self, role: Role) -> bool {
        self.roles.has(role)
    }

    /// The skill that it asks for, unless it has a time that can't be followed.
    pub fn request(&self) -> Option<Skill> {
        let has_fit_time = |skill: &Skill| self.when.is_now() || (self.when.is_readable() && skill.takes_times());
        self.skill.filter(|_| matches!(self.mood, Mood::Command | Mood::Question)).filter(has_fit_time)
    }

    /// Whether it would change something, now or later.
    pub fn is_order(&self) -> bool {
        self.mood == Mood::Command && self.skill.is_some_and(|skill| !skill.only_answers())
    }

    /// Whether it leaves it to Steward to pick the time. "Bis sieben" is a deadline only for a run of some length.
    pub fn has_deadline(&self) -> bool {
        let has_length =
            self.when.lasts.is_some() || self.senses().any(|sense| matches!(&*sense.slot, "charging" | "vehicle"));
        self.when.by.is_some()
            || self.when.has(TimeWord::Cheapest)
            || (self.when.end.as_ref().and_then(Point::time).is_some() && has_length)
    }

    /// Whether it has a verb or a question word, and so doesn't lean on another clause.
    pub fn has_verb(&self) -> bool {
        self.roles.any(&[Role::Verb, Role::Wish]) || self.mood == Mood::Question
    }

    pub fn has_values(&self) -> bool {
        !self.amounts.is_empty() || !self.said.is_empty()
    }

    pub fn has_degrees(&self) -> bool {
        self.amounts.iter().any(|amount| matches!(amount.measure, Measure::Degrees(_)))
    }

    pub fn senses(&self) -> impl Iterator<Item = &Sense> {
        self.said.iter().flat_map(|said| &said.senses)
    }

    pub fn says(&self, value: &str) -> bool {
        self.senses().any(|sense| &*sense.value == value)
    }

    /// Whether it names neither a device nor a place.
    pub fn names_nothing(&self) -> bool {
        self.targets.iter().all(|target| !target.has_device() && !target.has_place())
    }
}
