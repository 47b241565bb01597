//! The hosts that downloads may come from.

use super::network::{Network, web_address};
use super::publishers::{CSGO_ZONES, MAP_ARCHIVE, Publisher, SHAVIT_TIMER, SURF_ZONES};
use crate::files::Result;
use crate::settings::Preferences;
use std::time::Duration;
use url::Url;

/// The hosts that the player's settings allow, and the way to them.
#[derive(Clone)]
pub struct Hosts {
    pub(super) network: Network,
    /// Game servers' own download folders, from `sv_downloadurl`.
    pub(super) servers: Vec<Url>,
}

impl Hosts {
    /// Sends nothing.
    pub(crate) fn new(preferences: &Preferences) -> Result<Self> {
        let servers = preferences.sv_downloadurl.split_whitespace().map(|text| web_address("sv_downloadurl", text));
        let network = Network::new(&preferences.net_mirror, Duration::from_secs_f32(preferences.net_timeout))?;
        Ok(Self { network, servers: servers.collect::<Result<_>>()? })
    }

    /// Each host that a request can be sent to, once.
    pub fn names(&self) -> Vec<String> {
        let bases = [MAP_ARCHIVE, SURF_ZONES, SHAVIT_TIMER, CSGO_ZONES].map(Publisher::base);
        let mut names: Vec<String> = Vec::new();
        for url in bases.iter().chain(&self.servers).map(|url| self.network.route(url)) {
            let name = host_name(&url);
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }

    pub fn has_servers(&self) -> bool {
        !self.servers.is_empty()
    }
}

/// With its port, and without any password.
pub(super) fn host_name(url: &Url) -> String {
    url[url::Position::BeforeHost..url::Position::AfterPort].to_owned()
}
