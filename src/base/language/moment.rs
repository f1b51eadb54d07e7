//! A time as it was said. Only dialogue knows what time it is now.

use serde::Deserialize;

/// The keys of a pack's `[times]`. A phrase may stand under several, as "tonight" does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TimeWord {
    Monday,
    Tuesday,
    Wednesday,
    Thursday,
    Friday,
    Saturday,
    Sunday,
    Now,
    Today,
    Tomorrow,
    DayAfter,
    Yesterday,
    /// Any other time that has passed.
    Ago,
    ThisWeek,
    LastWeek,
    ThisMonth,
    LastMonth,
    Morning,
    Afternoon,
    Evening,
    Night,
    Noon,
    Midnight,
    Sunrise,
    Sunset,
    Daily,
    /// Any other way to repeat.
    Repeat,
    Cheapest,
    Am,
    Pm,
    Oclock,
    /// These stand before an hour. "Halb acht" is half an hour to it.
    HalfPast,
    HalfTo,
    QuarterPast,
    QuarterTo,
    /// These stand between minutes and an hour, or between a span and the sun.
    Past,
    To,
    /// These stand between an hour and minutes: "siete y diez".
    Plus,
    Less,
}

impl TimeWord {
    /// The grammar's class for it. A `time` is never overlooked, and a `date` may be.
    pub fn class(self) -> &'static str {
        match self {
            Self::Now | Self::Today | Self::ThisWeek | Self::ThisMonth => "date",
            Self::Am | Self::Pm | Self::Oclock => "after_hour",
            Self::HalfPast | Self::HalfTo | Self::QuarterPast | Self::QuarterTo => "before_hour",
            Self::Past | Self::To => "offset",
            Self::Plus | Self::Less => "before_minutes",
            _ => "time",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Figure {
    Number(f64),
    /// Hour and minute. The flag is set if the hour has a leading zero, and so is one of 24.
    Clock(u8, u8, bool),
    Seconds(f64),
}

impl Figure {
    /// "7:30", "07.30".
    pub fn clock(text: &str) -> Option<Self> {
        let (hour, minute) = text.split_once([':', '.']).filter(|(_, minute)| minute.len() == 2)?;
        Some(Self::Clock(hour.parse().ok()?, minute.parse().ok()?, hour.starts_with('0')))
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Moment {
    pub words: Vec<TimeWord>,
    pub figures: Vec<Figure>,
    /// It has a word such as "soon", which says no time.
    pub is_vague: bool,
}

impl Moment {
    pub fn after(seconds: f64) -> Self {
        Self { figures: vec![Figure::Seconds(seconds)], ..Self::default() }
    }

    /// "Now" and "today" put nothing off.
    pub fn is_present(&self) -> bool {
        self.figures.is_empty() && !self.is_vague && self.words.iter().all(|word| word.class() == "date")
    }

    pub fn may_be_past(&self) -> bool {
        self.has_any(&[TimeWord::Yesterday, TimeWord::Ago])
            || (self.has(TimeWord::Today) && self.figures.is_empty() && !self.has(TimeWord::Night))
    }

    pub fn repeats(&self) -> bool {
        self.has_any(&[TimeWord::Daily, TimeWord::Repeat])
    }

    pub fn has(&self, word: TimeWord) -> bool {
        self.words.contains(&word)
    }

    pub fn has_any(&self, words: &[TimeWord]) -> bool {
        words.iter().any(|&word| self.has(word))
    }

    pub fn seconds(&self) -> Option<f64> {
        let spans = self
            .figures
            .iter()
            .filter_map(|figure| if let Figure::Seconds(span) = figure { Some(*span) } else { None });
        spans.reduce(|all, span| all + span)
    }

    /// Days after Monday.
    pub fn weekday(&self) -> Option<i8> {
        self.words.iter().find(|&&word| word <= TimeWord::Sunday).map(|&word| word as i8)
    }

    /// The minutes after midnight as they were said, and whether that may be a.m. or p.m.
    pub fn clock(&self) -> Option<(i32, bool)> {
        use Figure::{Clock, Number};
        use TimeWord::{HalfPast, HalfTo, Less, Midnight, Noon, Past, QuarterPast, QuarterTo, To};
        let sign = if self.has_any(&[To, Less]) { -1.0 } else { 1.0 };
        let named = [(Noon, 12.0), (Midnight, 0.0)].into_iter().find(|own| self.has(own.0)).map(|own| own.1);
        let (hour, minute, is_exact) = match (&self.figures[..], named) {
            (&[Clock(hour, minute, is_exact)], _) => (hour.into(), minute.into(), is_exact),
            (&[Number(minute), Number(hour)], _) if self.has_any(&[Past, To]) => (hour, sign * minute, false),
            (&[Figure::Seconds(span), Number(hour)], _) if self.has_any(&[Past, To]) => {
                (hour, sign * span / 60.0, false)
            }
            (&[Number(hour), Number(minute)], _) => (hour, sign * minute, false),
            (&[Number(hour)], _) => (hour, 0.0, false),
            ([], Some(hour)) => (hour, 0.0, true),
            _ => return None,
        };
        let parts = [(HalfPast, 30.0), (HalfTo, -30.0), (QuarterPast, 15.0), (QuarterTo, -15.0)];
        let part: f64 = parts.into_iter().filter(|own| self.has(own.0)).map(|own| own.1).sum();
        let is_real = hour.fract() == 0.0 && hour <= 24.0 && minute.abs() < 60.0;
        is_real.then(|| {
            (((hour * 60.0 + minute + part) as i32).rem_euclid(1440), !is_exact && (1.0..=12.0).contains(&hour))
        })
    }

    /// "Tomorrow, … at seven" is one time.
    pub fn and(mut self, more: &Self) -> Self {
        self.words.extend(&more.words);
        self.figures.extend(&more.figures);
        Self { is_vague: self.is_vague || more.is_vague, ..self }
    }
}
