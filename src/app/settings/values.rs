//! Values of settings that check themselves as they are read.

use std::fmt;
use std::net::{IpAddr, SocketAddr};

use figment::value::Value;
use ipnet::IpNet;
use serde::de::{Error, Unexpected};
use serde::{Deserialize, Deserializer, Serialize};
use url::Url;

/// Shows as nothing, wherever it is printed.
#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
#[serde(from = "Value")]
pub struct Token(#[serde(serialize_with = "blank")] String);

fn blank<S: serde::Serializer>(_: &str, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str("")
}

/// Takes any value, because an error about its type would quote it.
impl From<Value> for Token {
    fn from(value: Value) -> Self {
        let text = value.to_i128().map(|number| number.to_string()).or_else(|| value.into_string()).unwrap_or_default();
        Self(text.trim().into())
    }
}

impl Token {
    pub fn reveal(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("…")
    }
}

/// A server's address, ending in a slash.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(try_from = "String", into = "String")]
pub struct Address(pub Url);

impl TryFrom<String> for Address {
    type Error = &'static str;
    fn try_from(text: String) -> Result<Self, Self::Error> {
        let base = text.trim().trim_end_matches('/');
        let url = Url::parse(&format!("{base}/")).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
        let url = url.ok_or("expected an address such as http://homeassistant.local:8123")?;
        let is_plain =
            url.username().is_empty() && url.password().is_none() && url.query().is_none() && url.fragment().is_none();
        is_plain.then_some(Self(url)).ok_or("give the address alone, without a user name, a password or a query")
    }
}

impl Address {
    /// Home Assistant's address is often copied with its API's path.
    pub(super) fn drop_api(&mut self) {
        let path = self.0.path().trim_end_matches('/').trim_end_matches("/websocket").trim_end_matches("/api");
        self.0.set_path(&format!("{path}/"));
    }

    /// A token that is sent with this client goes to this address and nowhere else.
    pub fn client(&self) -> reqwest::Result<reqwest::Client> {
        let http = reqwest::Client::builder()
            .no_proxy()
            .redirect(reqwest::redirect::Policy::none())
            .timeout(crate::base::units::seconds(20));
        if self.0.scheme() == "http" { http.tls_certs_only([]) } else { http }.build()
    }
}

impl From<Address> for String {
    fn from(address: Address) -> Self {
        address.0.into()
    }
}

/// Fails with an example, whatever is wrong with the value.
pub fn socket_address<'de, D: Deserializer<'de>>(from: D) -> Result<SocketAddr, D::Error> {
    let expected = "an IP address and a port, such as \"127.0.0.1:8099\"";
    SocketAddr::deserialize(from).map_err(|_| Error::invalid_value(Unexpected::Other("another value"), &expected))
}

/// An address, or a network such as `192.168.1.0/24`.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(try_from = "String", into = "String")]
pub struct Peers(pub IpNet);

impl TryFrom<String> for Peers {
    type Error = String;
    fn try_from(text: String) -> Result<Self, String> {
        let parsed = text.trim().parse().or_else(|_| text.trim().parse::<IpAddr>().map(IpNet::from));
        parsed.map(Self).map_err(|_| {
            format!(
                "{} is neither an IP address nor a network such as 192.168.1.0/24",
                crate::base::text::quoted(&text)
            )
        })
    }
}

impl From<Peers> for String {
    fn from(peers: Peers) -> Self {
        peers.0.to_string()
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(try_from = "String", into = "String")]
pub struct Broker {
    pub host: String,
    pub port: u16,
    pub tls: bool,
}

impl TryFrom<String> for Broker {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let url =
            Url::parse(text.trim()).ok().filter(|url| ["mqtt", "mqtts"].contains(&url.scheme()) && url.has_host());
        let url = url.ok_or("expected an address such as mqtt://127.0.0.1:1883, or mqtts:// for TLS")?;
        if !url.username().is_empty() || url.password().is_some() {
            return Err("give the user name and the password in their own settings");
        }
        let tls = url.scheme() == "mqtts";
        Ok(Self {
            host: url.host_str().unwrap_or_default().into(),
            port: url.port().unwrap_or(if tls { 8883 } else { 1883 }),
            tls,
        })
    }
}

impl From<Broker> for String {
    fn from(Broker { host, port, tls }: Broker) -> Self {
        format!("mqtt{}://{host}:{port}", if tls { "s" } else { "" })
    }
}

/// The start of some MQTT topics. It has no wildcard, and nothing that a template would read.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(try_from = "String")]
pub struct Topic(pub String);

impl TryFrom<String> for Topic {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let topic = text.trim().trim_matches('/');
        let is_plain =
            |level: &str| !level.is_empty() && level.bytes().all(|b| b.is_ascii_alphanumeric() || b"_-".contains(&b));
        let fits = topic.len() <= 100 && topic.split('/').all(is_plain);
        fits.then(|| Self(topic.into()))
            .ok_or("a topic has up to 100 letters, digits, `_` and `-`, with `/` between its levels")
    }
}
