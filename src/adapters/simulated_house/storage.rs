//! What holds energy: a car's battery, and the home's with its three modes.

use std::time::Duration;

use crate::base::series::hours;
use crate::base::units::Watts;
use crate::decisions::energy::BatteryRules;

/// In percent. A level this near to a whole one is off only by rounding.
const ROUNDING: f64 = 1e-9;

/// A state of charge.
#[derive(Clone, Copy, Debug)]
pub struct Level {
    pub percent: f64,
    /// What its sensor shows: the last whole percent that it has reached.
    pub shown: f64,
    /// Percent an hour.
    pub rate: f64,
    /// Discharging stops here.
    least: f64,
}

impl Level {
    pub fn new(percent: f64, least: f64) -> Self {
        let percent = percent.clamp(0.0, 100.0);
        Self { percent, shown: percent.floor(), rate: 0.0, least }
    }

    pub fn is_full(&self) -> bool {
        self.percent >= 100.0
    }

    /// How long until it reaches a whole percent, or its least.
    pub fn next_step(&self) -> Option<Duration> {
        let goal =
            if self.rate > 0.0 { self.percent.floor() + 1.0 } else { (self.percent.ceil() - 1.0).max(self.least) };
        let millis = ((goal - self.percent).abs() - ROUNDING / 2.0) / self.rate.abs() * 3_600_000.0;
        (self.rate != 0.0).then(|| Duration::from_millis(millis.ceil().max(1.0) as u64))
    }

    pub fn advance(&mut self, span: Duration) {
        let percent = self.percent + self.rate * hours(span);
        let percent = if (percent - percent.round()).abs() < ROUNDING { percent.round() } else { percent };
        self.percent = percent.clamp(self.least.min(self.percent), 100.0);
        self.shown = self.shown.clamp(self.percent.floor(), self.percent.ceil());
    }
}

/// The percent an hour by which these watts fill a battery of `kwh`.
pub fn rate(watts: Watts, kwh: f64) -> f64 {
    watts.get() / 1000.0 / kwh * 100.0
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// It covers the home's draw, and stores the surplus.
    #[default]
    Normal,
    /// It only stores the surplus.
    Hold,
    /// It charges at full power.
    Charge,
}

impl Mode {
    /// The mode that an option or a script stands for.
    pub fn named(name: &str, rules: &BatteryRules) -> Option<Self> {
        let modes = rules.modes.as_ref()?;
        let names = [(&modes.normal, Self::Normal), (&modes.hold, Self::Hold), (&modes.charge, Self::Charge)];
        names.into_iter().find(|(own, _)| own.trim().to_lowercase() == name.to_lowercase()).map(|(_, mode)| mode)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Battery {
    pub level: Level,
    pub mode: Mode,
    /// Positive is discharge.
    pub watts: Watts,
    kwh: f64,
    most: Watts,
    /// The share of a charge that is stored.
    efficiency: f64,
}

impl Battery {
    pub fn new(rules: &BatteryRules, percent: f64) -> Option<Self> {
        let kwh = rules.kwh?;
        Some(Self {
            level: Level::new(percent, rules.reserve),
            mode: Mode::Normal,
            watts: Watts::ZERO,
            kwh,
            most: Watts::new(rules.watts.unwrap_or(kwh * 500.0)),
            efficiency: rules.efficiency / 100.0,
        })
    }

    pub fn set_level(&mut self, percent: f64) {
        self.level = Level::new(percent, self.level.least);
    }

    /// Sets its power for a home that draws `net` beyond its sunshine.
    pub fn follow(&mut self, net: Watts) {
        let wanted = match self.mode {
            Mode::Normal => net,
            Mode::Hold => net.min(Watts::ZERO),
            Mode::Charge => -self.most,
        };
        let most = |is_able: bool| if is_able { self.most } else { Watts::ZERO };
        self.watts = wanted.clamp(-most(!self.level.is_full()), most(self.level.percent > self.level.least));
        self.level.rate = rate(-self.watts, self.kwh) * if self.watts < Watts::ZERO { self.efficiency } else { 1.0 };
    }
}
