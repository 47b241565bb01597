//! The file beside a downloaded map that makes its zones and patches part of it, wherever the two are copied.

use super::setup::ServerSetup;
use crate::files::{IfDamaged, Result, Versioned};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Installation {
    /// Of the map's file, so that another file of the same name is not taken for it.
    sha256: String,
    /// The host that the map came from.
    pub from: String,
    /// With at most one set of zones.
    pub setup: ServerSetup,
    /// Why better zones were passed over, or an end was left out.
    pub notes: Vec<String>,
    /// Whether the host of the map's own zones and Stripper file gave no answer, so that they are still to be fetched.
    #[serde(default)]
    pub lacks_own_files: bool,
}

impl Versioned for Installation {
    /// Version 1 has no `lacks_own_files`.
    const VERSION: u32 = 2;
    const WHAT: &str = "the file of the map's zones and patches";
    const IF_DAMAGED: IfDamaged = IfDamaged::Leave;
    const REMEDY: Option<&str> = Some("`wishdir get` with the map's name writes it again");
}

impl Installation {
    pub fn new(sha256: [u8; 32], from: String, setup: ServerSetup, notes: Vec<String>) -> Self {
        Self { sha256: hex::encode(sha256), from, setup, notes, lacks_own_files: false }
    }

    pub fn path_beside(map: &Path) -> PathBuf {
        map.with_added_extension("setup")
    }

    /// Nothing for a map that was not installed by the library.
    pub fn beside(map: &Path) -> Result<Option<Self>> {
        Self::read(&Self::path_beside(map))
    }

    pub fn save_beside(&self, map: &Path) -> Result<()> {
        self.save(&Self::path_beside(map))
    }

    pub(crate) fn is_for(&self, sha256: [u8; 32]) -> bool {
        self.sha256 == hex::encode(sha256)
    }

    pub(crate) fn is_for_same_file(&self, other: &Self) -> bool {
        self.sha256 == other.sha256
    }

    /// One line on what was installed, and from where.
    pub fn describe(&self) -> String {
        let parts = [
            Some(format!("from {}", self.from)),
            self.setup.tier.map(|tier| format!("tier {tier}")),
            Some(self.setup.zones.first().map_or("no zones".into(), |set| format!("zones from {}", set.from))),
            self.setup.max_velocity.map(|limit| format!("sv_maxvelocity {limit}")),
        ];
        format!("{}: {}", self.setup.name, parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}
