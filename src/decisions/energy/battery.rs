//! The home battery: its settings, and the three modes that Steward can give it.

use serde::{Deserialize, Serialize};

use super::identity::Renames;
use crate::base::home::{Entity, EntityId, Home, Setting};
use crate::base::units::Time;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BatteryMode {
    /// It covers the home's draw, and stores the surplus.
    #[default]
    Normal,
    /// It stores the surplus, and gives nothing.
    Hold,
    /// It charges at full power, from the grid if need be.
    Charge,
}

/// For each mode, an option of the `mode` entity, or else a script.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Modes {
    pub normal: String,
    pub hold: String,
    pub charge: String,
}

impl Modes {
    fn of(&self, mode: BatteryMode) -> &str {
        match mode {
            BatteryMode::Normal => &self.normal,
            BatteryMode::Hold => &self.hold,
            BatteryMode::Charge => &self.charge,
        }
    }
}

const ALL_MODES: [BatteryMode; 3] = [BatteryMode::Normal, BatteryMode::Hold, BatteryMode::Charge];

/// The `[battery]` settings. `level` and `kwh` come from the energy dashboard if they are left out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BatteryRules {
    pub level: Option<EntityId>,
    pub kwh: Option<f64>,
    pub watts: Option<f64>,
    /// Percent.
    pub reserve: f64,
    pub efficiency: f64,
    pub mode: Option<EntityId>,
    pub modes: Option<Modes>,
}

impl Default for BatteryRules {
    fn default() -> Self {
        Self { level: None, kwh: None, watts: None, reserve: 10.0, efficiency: 90.0, mode: None, modes: None }
    }
}

fn script(name: &str) -> Option<EntityId> {
    EntityId::parse(name).filter(|id| id.domain() == "script")
}

/// A select's own spelling of an option.
fn option<'a>(select: &'a Entity, name: &str) -> Option<&'a String> {
    let options = &select.state.abilities.modes;
    let name = name.trim();
    options
        .iter()
        .find(|own| *own == name)
        .or_else(|| options.iter().find(|own| own.to_lowercase() == name.to_lowercase()))
}

impl BatteryRules {
    pub fn check(&self) -> Result<(), &'static str> {
        let names = self.modes.as_ref().map(|modes| ALL_MODES.map(|mode| modes.of(mode).trim().to_lowercase()));
        let faults = [
            (self.kwh.is_some_and(|kwh| !(0.01..=1000.0).contains(&kwh)), "`kwh` must be from 0.01 to 1000"),
            (self.watts.is_some_and(|watts| !(50.0..=1e6).contains(&watts)), "`watts` must be from 50 to 1000000"),
            (!(0.0..=100.0).contains(&self.reserve), "`reserve` must be from 0 to 100 percent"),
            (!(10.0..=100.0).contains(&self.efficiency), "`efficiency` must be from 10 to 100 percent"),
            (self.mode.as_ref().is_some_and(|id| !id.is_select()), "`mode` names a select or an input_select"),
            (
                self.mode.is_none() && names.iter().flatten().any(|name| script(name).is_none()),
                "without `mode`, each of `modes` names a script",
            ),
            (names.is_some_and(|[a, b, c]| a == b || a == c || b == c), "the three `modes` must differ"),
        ];
        faults.into_iter().find(|(holds, _)| *holds).map_or(Ok(()), |(_, why)| Err(why))
    }

    pub fn named(&self) -> impl Iterator<Item = &EntityId> {
        self.level.iter().chain(&self.mode)
    }

    pub fn rename(&mut self, renames: &Renames) {
        self.level.iter_mut().chain(&mut self.mode).for_each(|id| renames.apply(id));
    }

    pub fn level_sensor<'a>(&'a self, home: &'a Home) -> Option<&'a EntityId> {
        self.level.as_ref().or(home.layout.battery_level.as_ref())
    }

    /// In percent. `None` while the sensor is away, or shows no percentage.
    pub fn level(&self, home: &Home) -> Option<f64> {
        home.get(self.level_sensor(home)?)?.percentage()
    }

    pub fn capacity(&self, home: &Home) -> Option<f64> {
        self.kwh.or(home.layout.battery_kwh).filter(|&kwh| kwh > 0.0)
    }

    /// The most that it takes or gives. By default it fills in two hours.
    pub fn most_watts(&self, home: &Home) -> Option<f64> {
        self.watts.or(self.capacity(home).map(|kwh| kwh * 500.0))
    }

    /// The entity and the command that set a mode. `None` if the home has no such script or option.
    pub fn command(&self, mode: BatteryMode, home: &Home) -> Option<(EntityId, Setting)> {
        let name = self.modes.as_ref()?.of(mode);
        match &self.mode {
            Some(id) => {
                let option = option(home.get(id)?, name)?.clone();
                Some((id.clone(), Setting { mode: Some(option), ..Setting::default() }))
            }
            None => Some((home.get(&script(name)?)?.id.clone(), Setting::power(true))),
        }
    }

    pub fn is_commanded_by(&self, id: &EntityId, home: &Home) -> bool {
        ALL_MODES.into_iter().any(|mode| self.command(mode, home).is_some_and(|(entity, _)| entity == *id))
    }

    /// The first of `modes` that the home has no script or option for.
    pub fn unknown_mode(&self, home: &Home) -> Option<&str> {
        let mode = ALL_MODES.into_iter().find(|&mode| self.command(mode, home).is_none())?;
        Some(self.modes.as_ref()?.of(mode))
    }

    /// What the `mode` entity shows, if there is one and it is there. The inner `None` is some other option.
    pub fn shown(&self, home: &Home) -> Option<Option<BatteryMode>> {
        let select = home.reachable(self.mode.as_ref()?)?;
        let state = select.state.setting.mode.as_ref()?;
        let modes = self.modes.as_ref()?;
        Some(ALL_MODES.into_iter().find(|&mode| option(select, modes.of(mode)) == Some(state)))
    }
}

/// A mode that Steward has given the battery, or is about to. This is a stored format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Forced {
    pub mode: BatteryMode,
    pub sent_at: Option<Time>,
    pub is_confirmed: bool,
    /// The modes that it was sent before. A stale report, or a late command, shows one of these.
    pub earlier: Vec<BatteryMode>,
    /// The command for the normal mode, which is still sent if the settings lose their `modes` meanwhile.
    pub way_back: Option<(EntityId, Setting)>,
}

impl Forced {
    pub fn is_back(&self) -> bool {
        self.mode == BatteryMode::Normal && self.is_confirmed
    }
}
