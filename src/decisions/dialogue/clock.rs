//! Turns a time as it was said into a moment on the home's clocks.

use std::time::Duration;

use jiff::civil;

use crate::base::home::Home;
use crate::base::language::{Moment, TimeWord};
use crate::base::units::{Time, minutes};
use crate::decisions::later::FURTHEST;

const DAY: Duration = minutes(24 * 60);
const NOON: i32 = 720;
/// On a day that is named, an hour before this is in the afternoon: "tomorrow at three". The night lasts until then.
const DAYBREAK: i32 = 5 * 60;

/// The key of the reply that says why a time can't be taken.
pub type Fault = &'static str;

#[derive(Clone, Copy)]
pub struct Clock<'a> {
    pub home: &'a Home,
    pub now: Time,
}

impl Clock<'_> {
    /// So many minutes after the midnight that starts the day so many days from now.
    fn at(&self, days: i64, minute: i32) -> Option<Time> {
        let clock = civil::Time::new((minute / 60 % 24) as i8, (minute % 60) as i8, 0, 0).ok()?;
        self.home.layout.zone.on_day(self.now, days + i64::from(minute / 1440), clock)
    }

    fn weekday(&self) -> i64 {
        self.home.layout.zone.local(self.now).weekday().to_monday_zero_offset().into()
    }

    /// The days that it may be on, counted from today. `None` if it names none.
    fn days(&self, moment: &Moment) -> Option<Vec<i64>> {
        let named = [(TimeWord::DayAfter, 2), (TimeWord::Tomorrow, 1), (TimeWord::Today, 0)];
        let ahead = moment.weekday().map(|day| (i64::from(day) - self.weekday()).rem_euclid(7));
        let named = || named.into_iter().find(|own| moment.has(own.0)).map(|own| vec![own.1]);
        ahead.map(|days| vec![days, days + 7]).or_else(named)
    }

    /// The minutes after midnight that a clock time may mean.
    fn minutes(&self, moment: &Moment, has_day: bool) -> Option<Vec<i32>> {
        let (said, may_be_either) = moment.clock()?;
        let (am, pm) = (said % NOON, said % NOON + NOON);
        Some(match () {
            () if moment.has(TimeWord::Midnight) && has_day => vec![said + 1440],
            () if moment.has(TimeWord::Night) && has_day && said < DAYBREAK => vec![said + 1440],
            () if !may_be_either => vec![said],
            () if moment.has_any(&[TimeWord::Am, TimeWord::Morning]) => vec![am],
            () if moment.has_any(&[TimeWord::Pm, TimeWord::Afternoon, TimeWord::Evening]) => vec![pm],
            () if moment.has(TimeWord::Noon) => vec![if am < DAYBREAK { pm } else { am }],
            () if moment.has(TimeWord::Night) => {
                vec![if am < DAYBREAK { am + if has_day { 1440 } else { 0 } } else { pm }]
            }
            () if has_day && !moment.has(TimeWord::Today) => vec![if am < DAYBREAK { pm } else { am }],
            () => vec![am, pm],
        })
    }

    /// The first time after `after` that fits.
    pub fn next(&self, moment: &Moment, after: Time) -> Result<Time, Fault> {
        if moment.has_any(&[TimeWord::Yesterday, TimeWord::Ago, TimeWord::LastWeek, TimeWord::LastMonth]) {
            return Err("later-past");
        }
        let days = self.days(moment);
        let span = moment.seconds().map(|span| Duration::try_from_secs_f64(span).unwrap_or(Duration::MAX));
        let sun = [TimeWord::Sunrise, TimeWord::Sunset].iter().position(|&word| moment.has(word));
        let times: Vec<_> = match (sun, self.minutes(moment, days.is_some()), span) {
            (Some(which), ..) => {
                let next =
                    self.home.entities().find_map(|entity| entity.state.sun.as_ref()).ok_or("later-no-sun")?[which];
                let minute = self.home.layout.zone.local(next).time();
                let on_day = |days: i64| self.home.layout.zone.on_day(self.now, days, minute);
                let span = span.unwrap_or_default().min(DAY);
                let moved = |time: Time| if moment.has(TimeWord::To) { time - span } else { time + span };
                days.unwrap_or_else(|| (0..=8).collect()).into_iter().filter_map(on_day).map(moved).collect()
            }
            (_, Some(minutes), _) => {
                let days = days.unwrap_or_else(|| (0..=8).collect());
                days.iter().flat_map(|&days| minutes.iter().filter_map(move |&minute| self.at(days, minute))).collect()
            }
            (_, _, Some(span)) if moment.figures.len() == 1 && days.is_none() => {
                vec![self.now + span.min(2 * FURTHEST)]
            }
            _ => return Err("later-unclear"),
        };
        let time = times.into_iter().filter(|&time| time > after).min().ok_or("later-past")?;
        if time > self.now + FURTHEST { Err("later-far") } else { Ok(time) }
    }

    /// The stretch of time that words such as "tonight" or "last week" stand for.
    pub fn stretch(&self, moment: &Moment) -> Option<(Time, Time)> {
        let today = self.home.layout.zone.local(self.now).date();
        let (week, month) = (-self.weekday(), 1 - i64::from(today.day()));
        let last_month = month - i64::from(today.first_of_month().yesterday().ok()?.days_in_month());
        let spans = [
            (TimeWord::Yesterday, (-1, 0)),
            (TimeWord::ThisWeek, (week, week + 7)),
            (TimeWord::LastWeek, (week - 7, week)),
            (TimeWord::ThisMonth, (month, month + i64::from(today.days_in_month()))),
            (TimeWord::LastMonth, (last_month, month)),
        ];
        if let Some((_, (first, last))) = spans.into_iter().find(|own| moment.has(own.0)) {
            return self.at(first, 0).zip(self.at(last, 0));
        }
        let parts = [
            (TimeWord::Morning, (5, 12)),
            (TimeWord::Afternoon, (12, 18)),
            (TimeWord::Evening, (17, 24)),
            (TimeWord::Night, (18, 31)),
        ];
        let part = parts.into_iter().find(|own| moment.has(own.0)).map(|own| own.1);
        let day = self.days(moment).map(|days| days[0]).or(part.map(|_| 0))?;
        // In the small hours, "tonight" is the night that is under way.
        let day = day - i64::from(day == 0 && moment.has(TimeWord::Night) && self.at(0, DAYBREAK) > Some(self.now));
        let (from, to) = part.unwrap_or((0, 24));
        self.at(day, from * 60).zip(self.at(day, to * 60))
    }
}
