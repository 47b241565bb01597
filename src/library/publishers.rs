//! Where the community publishes its maps, zones, tiers and patches.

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

/// `base` with steps added to its path. Each is escaped, so that it stays one step.
pub(super) fn below<'a>(base: &Url, steps: impl IntoIterator<Item = &'a str>) -> Url {
    let mut url = base.clone();
    url.path_segments_mut().expect("a web address has a path").pop_if_empty().extend(steps);
    url
}
