//! Works out which load's watts were wrong, when the meter's step is not the one expected.

use crate::base::units::Watts;

/// A known cause explains a gap if it predicts the load's change to within this share.
const TOLERANCE: f64 = 0.1;
/// A charger on one or two phases instead of three, or on three instead of one.
const PHASES: [f64; 3] = [1.0 / 3.0, 2.0 / 3.0, 3.0];
const KILO: f64 = 1000.0;
/// A correction outside these factors is rejected, because something else must have moved the meter too.
const FIGURE_RANGE: std::ops::RangeInclusive<f64> = 0.1..=1.5;
const ESTIMATE_RANGE: std::ops::RangeInclusive<f64> = -0.25..=50.0;
/// Below this share of its watts, a load draws nothing.
const NOTHING: f64 = 0.05;

/// A load that was moved, and so may explain the gap between the meter's step and the one expected.
#[derive(Clone, Debug, Default)]
pub struct Suspect {
    /// The change that it was expected to make.
    pub change: Watts,
    /// For a load that was thought idle: its change if it was working, and if its sensor reports kilowatts as watts.
    pub if_working: Option<Watts>,
    pub if_kilowatts: Option<Watts>,
    pub is_estimate: bool,
    pub has_phases: bool,
    /// It can be on and draw nothing, and no sensor of its own says otherwise.
    pub may_idle: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Finding {
    /// It draws this many times its assumed watts, for a known and lasting cause.
    Off(f64),
    /// As `Off`, but with no known cause, so it may have been chance.
    SeemsOff(f64),
    Idle,
    /// It was thought idle, and was working.
    Working,
    /// It was thought idle because its sensor reports kilowatts as watts.
    Kilowatts,
}

impl Suspect {
    /// What may be wrong with it, each with the change that it would then have made.
    fn causes(&self) -> impl Iterator<Item = (Finding, Watts)> {
        let factors = PHASES.into_iter().filter(|_| self.has_phases).chain([KILO]);
        let scaled = factors.map(|factor| (Finding::Off(factor), self.change.times(factor)));
        let idle = self.may_idle.then_some((Finding::Idle, Watts::ZERO));
        let working = [(Finding::Kilowatts, self.if_kilowatts), (Finding::Working, self.if_working)];
        let working = working.into_iter().filter_map(|(finding, change)| Some((finding, change?)));
        scaled.chain(idle).chain(working).filter(|(_, change)| *change != self.change)
    }
}

/// The one load and known cause that explain the gap best. `gap` is the meter's step less the one expected.
pub fn known_cause(suspects: &[Suspect], gap: Watts) -> Option<(usize, Finding)> {
    let fits = suspects.iter().enumerate().flat_map(|(index, suspect)| {
        suspect.causes().filter_map(move |(finding, change)| {
            let miss = (gap - (change - suspect.change)).abs();
            (miss <= change.abs().max(suspect.change.abs()).times(TOLERANCE)).then_some((miss, index, finding))
        })
    });
    fits.min_by_key(|(miss, ..)| *miss).map(|(_, index, finding)| (index, finding))
}

/// Finds which loads explain the gap. A known cause comes first, and otherwise the loads with estimated watts share it.
/// Watts that are not an estimate are rescaled only if their load moved alone.
pub fn explain(suspects: &[Suspect], gap: Watts) -> Vec<(usize, Finding)> {
    if let Some(found) = known_cause(suspects, gap) {
        return vec![found];
    }
    let factor_among = |picks: &dyn Fn(&Suspect) -> bool| {
        let share: Watts = suspects.iter().filter(|suspect| picks(suspect)).map(|suspect| suspect.change).sum();
        1.0 + gap.get() / share.get()
    };
    let blame = |picks: &dyn Fn(&Suspect) -> bool, factor: f64| {
        let finding = |suspect: &Suspect| match factor < NOTHING && suspect.may_idle {
            true => Finding::Idle,
            false => Finding::SeemsOff(factor.max(NOTHING)),
        };
        let picked = suspects.iter().enumerate().filter(|(_, suspect)| picks(suspect) && suspect.change != Watts::ZERO);
        picked.map(|(index, suspect)| (index, finding(suspect))).collect()
    };
    let (of_estimates, of_idlers) = (factor_among(&|own| own.is_estimate), factor_among(&|own| own.may_idle));
    match factor_among(&|_| true) {
        _ if ESTIMATE_RANGE.contains(&of_estimates) => blame(&|own| own.is_estimate, of_estimates),
        _ if of_idlers.abs() < NOTHING => blame(&|own| own.may_idle, 0.0),
        factor if suspects.len() == 1 && FIGURE_RANGE.contains(&factor) => blame(&|_| true, factor),
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn heater(change: i64) -> Suspect {
        Suspect { change: Watts::whole(change), may_idle: true, ..Suspect::default() }
    }

    #[test]
    fn the_load_whose_known_fault_fits_the_gap_is_blamed() {
        let both = [heater(-1000), Suspect { has_phases: true, ..heater(-2300) }];
        assert_eq!(explain(&both, Watts::whole(-4600)), [(1, Finding::Off(3.0))]);
        assert_eq!(explain(&both, Watts::whole(1000)), [(0, Finding::Idle)]);
        assert_eq!(explain(&both, Watts::whole(3300)), [(0, Finding::Idle), (1, Finding::Idle)]);
    }

    #[test]
    fn a_kettle_is_nobodys_fault() {
        assert_eq!(explain(&[heater(-1000)], Watts::whole(2000)), []);
    }
}
