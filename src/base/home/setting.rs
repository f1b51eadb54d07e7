//! What can be set on a device. One type serves as state, as command and as the state to return to.

use serde::{Deserialize, Serialize};

use crate::base::units::Celsius;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Colour {
    Rgb([u8; 3]),
    Kelvin(u16),
}

/// Declares the fields once, each with the test for "near enough to what was asked".
macro_rules! setting {
    ($($(#[$doc:meta])* $field:ident: $kind:ty = $near:expr,)*) => {
        /// In a state, `None` is a field that the device doesn't report. In a command it is left alone.
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default)]
        pub struct Setting {
            $($(#[$doc])* #[serde(skip_serializing_if = "Option::is_none")] pub $field: Option<$kind>,)*
        }

        impl Setting {
            /// Whether every field of this state agrees with at least one of `settings`.
            /// A field that either side lacks agrees.
            pub fn is_among(&self, settings: &[Setting]) -> bool {
                true $(&& settings.iter().any(|other| match (&self.$field, &other.$field) {
                    (Some(have), Some(want)) => $near(have, want),
                    _ => true,
                }))*
            }

            /// Whether this state has every field that `command` sets, and each is near enough.
pub fn reaches(&self, command: &Setting) -> bool {
    true $(&& command.$field.as_ref().is_none_or(|want| self.$field.as_ref().is_some_and(|have| $near(have, want))))*
}

/// This state, cut down to the fields that `command` sets.
            pub fn cut_to(&self, command: &Setting) -> Setting {
                Setting { $($field: command.$field.as_ref().and(self.$field.clone()),)* }
            }

            /// This command, without the fields that already have the same value in `state`.
            pub fn beyond(&self, state: &Setting) -> Setting {
                Setting { $($field: self.$field.clone().filter(|_| self.$field != state.$field),)* }
            }

            /// These fields, and those of `rest` where this has none.
            pub fn or(&self, rest: &Setting) -> Setting {
                Setting { $($field: self.$field.clone().or_else(|| rest.$field.clone()),)* }
            }
        }
    };
}

fn is_near(a: &Celsius, b: &Celsius) -> bool {
    (a.0 - b.0).abs() < 0.3
}

setting! {
    on: bool = PartialEq::eq,
    /// 1 to 255. Many lamps count in percent or up to 254, and so answer a step or two off.
    brightness: u8 = |a: &u8, b: &u8| a.abs_diff(*b) <= 3,
    /// Lamps map colours into their own gamut, so any answer is taken.
    colour: Colour = |_, _| true,
    /// A fan's speed in percent.
    speed: u8 = |a: &u8, b: &u8| a.abs_diff(*b) <= 1,
    preset: String = PartialEq::eq,
    /// The mode of a thermostat or water heater that is on, or a select's option.
    mode: String = PartialEq::eq,
    fan_mode: String = PartialEq::eq,
    temperature: Celsius = is_near,
    /// A thermostat with two set points heats below `low`, and cools above `high`.
    low: Celsius = is_near,
    high: Celsius = is_near,
    open: bool = PartialEq::eq,
    /// Percent open.
    position: u8 = |a: &u8, b: &u8| a.abs_diff(*b) <= 2,
    /// How far a cover's slats are open, in percent.
    tilt: u8 = |a: &u8, b: &u8| a.abs_diff(*b) <= 2,
    locked: bool = PartialEq::eq,
    playing: bool = PartialEq::eq,
    /// Percent.
    volume: u8 = |a: &u8, b: &u8| a.abs_diff(*b) <= 2,
    muted: bool = PartialEq::eq,
    /// A player's input or app.
    source: String = PartialEq::eq,
    /// A humidifier's target, in percent.
    humidity: u8 = PartialEq::eq,
    /// A number entity's value, in its own unit.
    value: f64 = |a: &f64, b: &f64| (a - b).abs() < 1e-3,
}

impl Setting {
    pub fn power(on: bool) -> Self {
        Self { on: Some(on), ..Self::default() }
    }

    pub fn is_off(&self) -> bool {
        self.on == Some(false)
    }

    /// Only the set points.
    pub fn set_points(&self) -> Self {
        Self { temperature: self.temperature, low: self.low, high: self.high, ..Self::default() }
    }

    /// The set point that decides when it heats, or when it cools.
    pub fn set_point(&self, heats: bool) -> Option<Celsius> {
        self.temperature.or(if heats { self.low } else { self.high })
    }

    /// In the mode `auto`, a thermostat may choose its own set point.
    pub fn follows_schedule(&self) -> bool {
        self.mode.as_deref() == Some("auto")
    }

    /// This state once `command` has been carried out.
    pub fn after(&self, command: &Self) -> Self {
        let after = command.or(self);
        if after.is_off() { Self { brightness: None, speed: None, mode: None, ..after } } else { after }
    }

    /// Whether this state is what `command` asked for. Fields that the state doesn't report count as matching.
    pub fn fulfils(&self, command: &Self) -> bool {
        self.is_among(std::slice::from_ref(command))
    }

    /// The command that takes a device from after `command` back to this state.
    pub fn undoing(&self, command: &Self) -> Self {
        let mut back = self.cut_to(command);
        if command.is_off() && !self.is_off() {
            // Not every device remembers its level while it is off.
            let Self { brightness, speed, mode, .. } = self.clone();
            back = back.or(&Self { brightness, speed, mode, ..Self::default() });
        }
        if command.open.is_some() {
            back.position = self.position;
        }
        back
    }
}
