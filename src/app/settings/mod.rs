//! The settings: the file, then the add-on's options, then the environment. `config.example.toml` documents every one.

mod choices;
mod layers;
mod sections;
mod supervisor;
mod values;

use std::path::Path;

use anyhow::{Result, anyhow, bail};
pub use choices::Choices;
use layers::{from_environment, is_foreign, merge};
pub use supervisor::Supervisor;
pub use values::{Address, Broker, Peers, Token};

use crate::agent::Household;
use crate::app::files;
use crate::base::home::EntityId;
use crate::decisions::energy::{LoadRules, Rules};
use crate::decisions::wishes::{Sharing, is_label};
use sections::Entities;
pub use sections::{HomeAssistant, LogLevel, Model, Mqtt, Settings};

const DEFAULT_FILE: &str = "steward.toml";

impl Settings {
    /// Without a file, `steward.toml` is read if there is one.
    pub fn load(file: Option<&Path>) -> Result<Self> {
        let file = file.or(Some(Path::new(DEFAULT_FILE)).filter(|default| default.exists()));
        let text = file.map(files::read_text).transpose()?.unwrap_or_default();
        let environment =
            std::env::vars_os().filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)));
        Self::parse(&file.unwrap_or(Path::new("")).display().to_string(), &text, environment)
    }

    /// The environment's variables that look like Steward's and set nothing. One may be misspelt.
    pub fn ignored_variables() -> impl Iterator<Item = String> {
        std::env::vars_os().filter_map(|(name, _)| name.into_string().ok()).filter(|name| is_foreign(name))
    }

    pub fn parse(name: &str, text: &str, environment: impl IntoIterator<Item = (String, String)>) -> Result<Self> {
        let environment: Vec<_> = environment.into_iter().collect();
        let file = crate::base::text_files::parse_toml::<toml::Table>(name, text)?;
        let overrides: Vec<_> = environment.iter().filter_map(|(name, value)| from_environment(name, value)).collect();
        let mut settings = merge([file.clone()].into_iter().chain(overrides.clone()))?;
        if let Some((_, token)) = environment.iter().find(|(name, _)| name == "SUPERVISOR_TOKEN") {
            let (defaults, options) = (settings.supervisor.defaults(token), settings.supervisor.read_options()?);
            settings = merge([defaults, file, options].into_iter().chain(overrides))?;
            settings.supervisor.token = Some(figment::value::Value::from(token.as_str()).into());
        }
        settings.home_assistant.url.drop_api();
        settings.check()?;
        Ok(settings)
    }

    fn check(&self) -> Result<()> {
        if !(1..=64).contains(&self.home_assistant.commands_at_once) {
            bail!("the setting `home_assistant.commands_at_once` must be from 1 to 64");
        }
        if !self.wyoming.listen.ip().is_loopback() && self.wyoming.allow.is_empty() {
            bail!(
                "Wyoming has no authentication: to listen on {}, name Home Assistant's address in `wyoming.allow`",
                self.wyoming.listen
            );
        }
        if !self.http.listen.ip().is_loopback()
            && self.supervisor.token.is_none()
            && self.http.token.reveal().len() < 16
        {
            bail!("to serve the panel on {}, set `http.token` to at least 16 characters", self.http.listen);
        }
        if !(1..=50).contains(&self.model.timeout) {
            bail!("the setting `model.timeout` must be from 1 to 50 seconds");
        }
        let Sharing { join, profiles, .. } = &self.communities;
        if !join.iter().filter(|name| *name != "*").chain(profiles.keys()).all(|name| is_label(name))
            || !profiles.values().all(|profile| profile.is_sane())
        {
            bail!("under `communities`, a name or a word has up to 64 lower-case letters, digits, `_` and `-`");
        }
        if !self.comfort.is_sane() {
            bail!(
                "the settings under `comfort` are in °C, and must rise from `frost` over the two set points to `heat`"
            );
        }
        if self.events.safety_net_delay > 300 {
            bail!("the setting `events.safety_net_delay` is at most 300 seconds");
        }
        self.battery.check().map_err(|why| anyhow!("the settings under `battery`: {why}"))?;
        let all = self.household().rules;
        for (id, rules) in &self.loads {
            rules.check(id).map_err(|why| anyhow!("the setting `loads.\"{id}\"`: {why}"))?;
            if let Some(other) = rules.pause_switch.as_ref().and_then(|switch| all.rival(id, switch)) {
                bail!(
                    "the setting `loads.\"{id}\"`: its `pause_switch` is also that of `{other}`, and can serve only one"
                );
            }
        }
        Ok(())
    }

    /// Every entity that a setting names, with that setting.
    pub fn entities(&self) -> impl Iterator<Item = (&'static str, &EntityId)> {
        let sensors = self.sensors.named().map(|id| ("sensors", id));
        let health = self.health.values().flat_map(Entities::all).map(|id| ("health", id));
        let loads = self.loads.keys().chain(self.loads.values().flat_map(LoadRules::named)).map(|id| ("loads", id));
        sensors.chain(health).chain(loads).chain(self.battery.named().map(|id| ("battery", id)))
    }

    pub fn household(&self) -> Household {
        Household {
            taught: Default::default(),
            rules: Rules {
                sensors: self.sensors.clone(),
                loads: self.loads.clone(),
                weights: self.discomfort,
                comfort: self.comfort,
                holding: self.events,
                battery: self.battery.clone(),
            },
            health: self.health.iter().map(|(thing, entities)| (thing.clone(), entities.all().into())).collect(),
            commands_at_once: self.home_assistant.commands_at_once,
            sharing: self.communities.clone(),
            has_model: self.model.url.is_some(),
        }
    }
}
