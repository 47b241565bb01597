//! Where the community publishes its maps, zones, tiers and patches.

use super::network::{Network, below, web_address};
use crate::files::Result;
use crate::settings::Preferences;
use std::time::Duration;
use url::Url;

/// Who publishes something, and the address that its files lie under.
#[derive(Clone, Copy)]
pub(super) struct Publisher {
    /// As it is shown to the player.
    pub name: &'static str,
    base: &'static str,
}

pub(super) const MAP_ARCHIVE: Publisher = Publisher { name: "main.fastdl.me", base: "https://main.fastdl.me" };
pub(super) const SURF_ZONES: Publisher =
    Publisher { name: "PMArkive/surf-zones", base: "https://raw.githubusercontent.com/PMArkive/surf-zones/HEAD" };
pub(super) const SHAVIT_TIMER: Publisher = Publisher {
    name: "bhopppp/Shavit-Surf-Timer",
    base: "https://raw.githubusercontent.com/bhopppp/Shavit-Surf-Timer/HEAD",
};
/// Its zones were drawn on CS:GO's builds of the maps.
pub(super) const CSGO_ZONES: Publisher =
    Publisher { name: "Sayt123/SurfZones", base: "https://raw.githubusercontent.com/Sayt123/SurfZones/HEAD" };

impl Publisher {
    pub fn base(self) -> Url {
        Url::parse(self.base).expect("the table's addresses are valid")
    }

    pub fn url(self, path: &str) -> Url {
        below(&self.base(), path.split('/'))
    }
}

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
            names.extend((!names.contains(&name)).then_some(name));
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
