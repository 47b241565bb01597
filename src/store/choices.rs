//! The player's favourite maps, the hosts that they have allowed, and what they have already been told.

use super::DataFolder;
use crate::files::{Error, Result, read_text, set_aside, write_atomic};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

const VERSION: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Choices {
    version: u32,
    /// Map names in lower case.
    pub favourites: BTreeSet<String>,
    /// The game asks before its first request to any other.
    pub allowed_hosts: BTreeSet<String>,
    /// The notices that are shown only once, and have been.
    pub told: BTreeSet<String>,
}

impl Choices {
    /// A damaged file is set aside, and one from a later release is left alone.
    pub fn open(data: &DataFolder) -> Result<Self> {
        let path = data.choices();
        if !path.exists() {
            return Ok(Self::default());
        }
        let text = read_text(&path)?;
        let version = serde_json::from_str::<serde_json::Value>(&text).ok().and_then(|file| file["version"].as_u64());
        if let Some(version) = version.filter(|&version| version > VERSION.into()) {
            let message = format!("your favourites have version {version}, and this release reads {VERSION}");
            return Err(Error::new(message).in_file(path));
        }
        serde_json::from_str(&text).or_else(|cause| {
            Err(Error::new(format!("your favourites are damaged ({cause}), and were set aside"))
                .in_file(set_aside(&path)?))
        })
    }

    /// Changes what the file holds now, so that the changes of another copy of the game survive.
    pub fn change(data: &DataFolder, change: impl FnOnce(&mut Self)) -> Result<()> {
        let mut choices = Self { version: VERSION, ..Self::open(data)? };
        change(&mut choices);
        write_atomic(&data.choices(), &serde_json::to_vec_pretty(&choices).expect("the choices are plain data"))
    }
}
