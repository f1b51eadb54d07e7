//! A token-bucket rate limit. The caller passes in the time.

use crate::base::units::Time;

pub struct RateLimit {
    burst: f64,
    per_second: f64,
    left: f64,
    counted_at: Time,
}

impl RateLimit {
    pub fn new(burst: u32, per_second: u32) -> Self {
        Self { burst: burst.into(), per_second: per_second.into(), left: burst.into(), counted_at: Time::default() }
    }

    /// Takes a token. Returns false if none is left.
    pub fn spend(&mut self, now: Time) -> bool {
        self.left = self.burst.min(self.left + now.since(self.counted_at).as_secs_f64() * self.per_second);
        self.counted_at = now;
        let has_one = self.left >= 1.0;
        self.left -= f64::from(has_one);
        has_one
    }
}
