//! How much the home may draw under a limit, at this moment and on a window's average.

use std::time::Duration;

use super::claims::Limit;
use super::meter::Meter;
use super::request::Cap;
use crate::base::units::{Time, Watts};

/// The share of the cap that is kept free, so that meter noise doesn't shed a load that has just come back.
pub const MARGIN: f64 = 0.01;
/// The margin while a load runs above the cap to use up a window's allowance. It leaves room for a late surge.
const WIDE_MARGIN: f64 = 0.03;
/// In seconds. A window's last moments are planned together with the start of the next.
const SHORTEST_REST: f64 = 60.0;

/// The steady draw that brings the window's average to `aim`, with so many joules used.
fn for_the_rest(aim: Watts, used: f64, gone: f64, left: f64) -> Watts {
    aim + Watts::new((aim.get() * gone - used) / left.max(SHORTEST_REST))
}

/// The draw above which the home is over the limit.
pub fn allowed(cap: &Cap, meter: &Meter, now: Time) -> Watts {
    let Some(length) = cap.window else { return cap.watts };
    let (aim, window) = (cap.watts.times(1.0 - MARGIN), meter.usage.window(length, now));
    for_the_rest(aim, window.likely_used(aim), window.gone, window.left)
}

/// How much more the home may draw under all limits.
#[derive(Clone, Copy, Debug, Default)]
pub struct Headroom {
    /// What may be added for any length of time.
    pub lasting: Watts,
    /// What may be added until the billing window ends, by using energy that was not drawn earlier in it.
    pub for_now: Watts,
    window_left: Duration,
}

impl Headroom {
    /// The headroom at this moment. It is `None` without a limit, and zero while the meter is not believed.
    pub fn now(limits: &[Limit], meter: &Meter, now: Time) -> Option<Self> {
        Self::above(meter.expected(now), 0.0, limits, meter, now)
    }

    /// The headroom above the meter's recent peak, less a margin.
    pub fn steady(limits: &[Limit], meter: &Meter, now: Time) -> Option<Self> {
        Self::above(meter.peak(now), MARGIN, limits, meter, now)
    }

    fn above(draw: Option<Watts>, margin: f64, limits: &[Limit], meter: &Meter, now: Time) -> Option<Self> {
        let under = |Limit { cap, .. }: &Limit| {
            let Some(draw) = draw else { return Self::default() };
            let lasting = allowed(cap, meter, now).min(cap.watts.times(1.0 - margin)) - draw;
            let Some(window) = cap.window.map(|length| meter.usage.window(length, now)) else {
                return Self { lasting, for_now: lasting, window_left: Duration::MAX };
            };
            let aim = cap.watts.times(1.0 - WIDE_MARGIN);
            let stretched = for_the_rest(aim, window.used_at_worst(cap.watts), window.gone, window.left);
            Self { lasting, for_now: lasting.max(stretched - draw), window_left: Duration::from_secs_f64(window.left) }
        };
        limits.iter().map(under).reduce(|a, b| Self {
            lasting: a.lasting.min(b.lasting),
            for_now: a.for_now.min(b.for_now),
            window_left: a.window_left.min(b.window_left),
        })
    }

    /// The headroom for a load with this `min_on`. It gets `for_now` only if it can stop by the window's end.
    pub fn for_load(&self, shortest_run: Duration) -> Watts {
        if shortest_run <= self.window_left { self.for_now } else { self.lasting }
    }

    pub fn less(self, watts: Watts) -> Self {
        Self { lasting: self.lasting - watts, for_now: self.for_now - watts, ..self }
    }
}
