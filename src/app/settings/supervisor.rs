//! What is different in an add-on: the Supervisor gives the token, the addresses and the options.

use std::net::IpAddr;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::{Address, Token};
use crate::app::files;

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Supervisor {
    pub url: Address,
    /// Where ingress requests come from.
    pub peer: IpAddr,
    pub options: PathBuf,
    /// `None` unless Steward runs as an add-on.
    #[serde(skip)]
    pub token: Option<Token>,
}

impl Default for Supervisor {
    fn default() -> Self {
        let url = Address::try_from("http://supervisor".to_owned()).expect("the default address is one");
        Self { url, peer: [172, 30, 32, 2].into(), options: "/data/options.json".into(), token: None }
    }
}

impl Supervisor {
    pub(super) fn defaults(&self, token: &str) -> toml::Table {
        let core = format!("{}core", self.url.0);
        // Home Assistant is on the host's network, so its connections come from the gateway of the add-ons' one.
        toml::toml! {
            data_dir = "/data"
            home_assistant = { url = core, token = token }
            wyoming = { listen = "0.0.0.0:10500", allow = ["172.30.32.1"] }
            http = { listen = "0.0.0.0:8099" }
        }
    }

    /// The options have the settings' own names. One that is null or empty was not given.
    pub(super) fn read_options(&self) -> Result<toml::Table> {
        fn given(value: &mut serde_json::Value) {
            if let Some(table) = value.as_object_mut() {
                table.values_mut().for_each(given);
                table.retain(|_, inner| !inner.is_null() && *inner != "" && *inner != serde_json::json!({}));
            }
        }
        if !self.options.exists() {
            return Ok(toml::Table::new());
        }
        let fault = || format!("{} does not hold the add-on's options", self.options.display());
        let mut options = serde_json::from_str(&files::read_text(&self.options)?).with_context(fault)?;
        given(&mut options);
        toml::Table::try_from(options).with_context(fault)
    }
}
