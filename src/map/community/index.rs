//! The maps that can be downloaded, as the last update left them.

use crate::files::{IfDamaged, Result, Versioned};
use serde::{Deserialize, Serialize};
use std::path::Path;

const LONGEST_NAME: usize = 100;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Index {
    /// The Stripper file that servers apply to every map.
    pub(crate) global_filters: String,
    /// The hash of the file of setups that was saved with it. Damage to that file would otherwise look like a map
    /// without zones.
    #[serde(default)]
    pub(crate) setups_sha256: String,
    /// Sorted by name.
    pub maps: Vec<KnownMap>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct KnownMap {
    /// In lower case.
    pub name: String,
    /// The competitive one first.
    pub(crate) builds: Vec<Build>,
    pub tier: Option<u8>,
    pub author: Option<String>,
    /// Whether it is on the list of maps that competitive servers run.
    pub is_competitive: bool,
    /// Who published the best zones that it has.
    pub zones_from: Option<String>,
    /// 1 for a linear map.
    pub stages: Option<u32>,
    pub bonuses: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Build {
    /// Of the unpacked file, in lower-case hex.
    pub sha1: String,
    pub bytes: u64,
    pub download_bytes: u64,
    /// Whether competitive servers run it, and so whether their zones were drawn on it.
    #[serde(default)]
    pub is_competitive: bool,
}

impl KnownMap {
    pub(crate) fn has_build(&self, sha1: &str) -> bool {
        self.builds.iter().any(|build| build.sha1 == sha1)
    }

    pub(crate) fn is_competitive_build(&self, sha1: &str) -> bool {
        self.builds.iter().any(|build| build.is_competitive && build.sha1 == sha1)
    }

    /// The builds to install: the competitive one, or any if there is none.
    pub(crate) fn wanted_builds(&self) -> impl Iterator<Item = &Build> {
        let has_competitive = self.builds.iter().any(|build| build.is_competitive);
        self.builds.iter().filter(move |build| build.is_competitive == has_competitive)
    }

    pub(crate) fn is_wanted_build(&self, sha1: &str) -> bool {
        self.wanted_builds().any(|build| build.sha1 == sha1)
    }

    pub fn download_bytes(&self) -> Option<u64> {
        self.wanted_builds().map(|build| build.download_bytes).max()
    }
}

impl Versioned for Index {
    /// Version 1 does not tell the competitive builds from the others, and has no hash of the setups.
    const VERSION: u32 = 2;
    const WHAT: &str = "the list of maps";
    const IF_DAMAGED: IfDamaged = IfDamaged::Leave;
    const REMEDY: Option<&str> = Some("`wishdir maps --update` fetches it again");
}

impl Index {
    pub(crate) fn new(global_filters: String, maps: Vec<KnownMap>) -> Self {
        Self { global_filters, setups_sha256: String::new(), maps }
    }

    pub(crate) fn is_of_an_earlier_version(&self) -> bool {
        self.setups_sha256.is_empty()
    }

    /// Nothing if the lists have never been fetched.
    pub fn open_file(path: &Path) -> Result<Option<Self>> {
        let Some(mut index) = Self::read(path)? else { return Ok(None) };
        index.maps.retain(|map| is_map_name(&map.name));
        Ok(Some(index))
    }

    pub fn find(&self, name: &str) -> Option<&KnownMap> {
        self.maps.iter().find(|map| map.name.eq_ignore_ascii_case(name))
    }
}

/// Whether a name from a list is safe as a file's name on every system, and so cannot lead out of its folder.
pub(crate) fn is_map_name(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end();
    let is_windows_device = matches!(stem, "con" | "prn" | "aux" | "nul")
        || matches!(stem.as_bytes(), [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']);
    let is_plain =
        |letter: char| letter.is_ascii_lowercase() || letter.is_ascii_digit() || "_-.+!'()[]&^#$% ".contains(letter);
    // A careless host could take `%2f` for a slash.
    let has_escape = percent_encoding::percent_decode_str(name).count() < name.len();
    let has_plain_letters = name.chars().all(is_plain) && name.trim() == name && !has_escape;
    !stem.is_empty() && name.len() <= LONGEST_NAME && has_plain_letters && !is_windows_device
}
