//! What a change costs the residents: Eqs. 1 and 2 of the CIPA paper, with its Tables 2, 3 and 6.

use serde::{Deserialize, Serialize};

use crate::base::units::Celsius;

/// A whole number from 0 to 100.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "i64")]
pub struct Weight(u32);

impl Weight {
    pub const DEFAULT_PRIORITY: Self = Self(3);

    pub fn get(self) -> u32 {
        self.0
    }
}

impl TryFrom<i64> for Weight {
    type Error = String;
    fn try_from(value: i64) -> Result<Self, String> {
        (0..=100).contains(&value).then_some(Self(value as u32)).ok_or_else(|| format!("{value} is not from 0 to 100"))
    }
}

/// The `[discomfort]` settings: how much each circumstance adds to the cost of a change.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Weights {
    presence: Weight,
    tv: Weight,
    outdoor_lights: Weight,
    extreme_temperature: Weight,
    light_presence_factor: Weight,
    fan_presence_factor: Weight,
}

impl Default for Weights {
    fn default() -> Self {
        Self {
            presence: Weight(2),
            tv: Weight(2),
            outdoor_lights: Weight(2),
            extreme_temperature: Weight(2),
            light_presence_factor: Weight(10),
            fan_presence_factor: Weight(2),
        }
    }
}

/// What in a load's surroundings affects the cost of changing it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Circumstances {
    pub occupied: bool,
    pub tv: bool,
    pub outdoor_lights: bool,
    pub extreme_temperature: bool,
}

/// Which formula prices a load.
#[derive(Clone, Copy, Debug)]
pub enum Formula {
    Light,
    Fan,
    Priority(Weight),
}

pub fn is_extreme(outdoors: Celsius) -> bool {
    !(15.0..=30.0).contains(&outdoors.0)
}

/// The cost of moving by so many points of the full range.
fn change(points: f64) -> u32 {
    // Thirds and sixteenths of a range must not tip over a boundary by rounding.
    match points.abs() - 1e-6 {
        ..=30.0 => 1,
        ..=70.0 => 2,
        _ => 3,
    }
}

fn term(holds: bool, weight: Weight) -> u32 {
    u32::from(holds) * weight.0
}

impl Weights {
    fn equation_1(&self, change: u32, c: Circumstances) -> u32 {
        let sum = change
            + term(c.occupied, self.presence)
            + term(c.tv, self.tv)
            + term(c.outdoor_lights, self.outdoor_lights);
        if c.occupied { self.light_presence_factor.0 * sum } else { sum }
    }

    fn equation_2(&self, change: u32, c: Circumstances) -> u32 {
        let sum = change + term(c.occupied, self.presence) + term(c.extreme_temperature, self.extreme_temperature);
        if c.occupied { self.fan_presence_factor.0 * sum } else { sum }
    }

    pub fn cost(&self, formula: Formula, points: f64, circumstances: Circumstances) -> u32 {
        match formula {
            // Table 6: the TV and the darkness outside mean nothing to an empty room.
            Formula::Light if !circumstances.occupied => self.equation_1(change(points), Circumstances::default()),
            Formula::Light => self.equation_1(change(points), circumstances),
            Formula::Fan => self.equation_2(change(points), circumstances),
            Formula::Priority(priority) => change(points) * priority.0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Exact first-order and total Sobol indices of each factor: the change, then the flags.
    fn sobol(flags: usize, cost: impl Fn(u32, &[bool]) -> u32) -> Vec<(f64, f64)> {
        // Level costs 1, 2 and 3 weigh 1:2:1.
        let points: Vec<(Vec<usize>, f64)> = (0..4usize << flags)
            .map(|index| {
                let bits: Vec<_> = (0..flags).map(|flag| index >> (2 + flag) & 1 == 1).collect();
                let factors = [index % 4].into_iter().chain(bits.iter().map(|&bit| usize::from(bit))).collect();
                (factors, f64::from(cost([1, 2, 2, 3][index % 4], &bits)))
            })
            .collect();
        let mean = |values: Vec<f64>| values.iter().sum::<f64>() / values.len() as f64;
        // The variance of the mean, given the factors that `known` picks.
        let explained = |known: &dyn Fn(usize) -> bool| {
            let given = |at: &[usize]| {
                let alike = points.iter().filter(|(other, _)| (0..=flags).all(|i| !known(i) || other[i] == at[i]));
                mean(alike.map(|point| point.1).collect())
            };
            let overall = mean(points.iter().map(|point| point.1).collect());
            mean(points.iter().map(|(at, _)| (given(at) - overall).powi(2)).collect())
        };
        let variance = explained(&|_| true);
        (0..=flags).map(|i| (explained(&|j| j == i) / variance, 1.0 - explained(&|j| j != i) / variance)).collect()
    }

    fn assert_three_decimals(ours: &[(f64, f64)], published: &[(f64, f64)]) {
        assert_eq!(ours.len(), published.len());
        for (ours, published) in ours.iter().zip(published) {
            assert!(
                (ours.0 - published.0).abs() < 5e-4 && (ours.1 - published.1).abs() < 5e-4,
                "{ours:?} {published:?}"
            );
        }
    }

    #[test]
    fn equation_1_has_the_sobol_indices_of_table_4() {
        let ours = sobol(3, |change, flags| {
            let c = Circumstances { occupied: flags[0], tv: flags[1], outdoor_lights: flags[2], ..Default::default() };
            Weights::default().equation_1(change, c)
        });
        assert_three_decimals(
            &ours,
            &[(0.016616, 0.027739), (0.861305, 0.916918), (0.033233, 0.055479), (0.033233, 0.055479)],
        );
    }

    #[test]
    fn equation_2_has_the_sobol_indices_of_table_5() {
        let ours = sobol(2, |change, flags| {
            let c = Circumstances { occupied: flags[0], extreme_temperature: flags[1], ..Default::default() };
            Weights::default().equation_2(change, c)
        });
        assert_three_decimals(&ours, &[(0.070312, 0.078124), (0.765625, 0.789063), (0.140624, 0.156250)]);
    }

    #[test]
    fn a_change_costs_more_past_30_and_70_points() {
        assert_eq!([1.0, 30.0, 31.0, 70.0, -71.0, 100.0].map(change), [1, 1, 2, 2, 3, 3]);
    }
}
