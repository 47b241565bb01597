//! The player's favourite maps, the hosts that they have allowed, and what they have already been told.

use super::DataFolder;
use crate::files::{IfDamaged, Result, Versioned};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Choices {
    /// Map names in lower case.
    pub favourites: BTreeSet<String>,
    /// The game asks before its first request to any other.
    pub allowed_hosts: BTreeSet<String>,
    /// The notices that are shown only once, and have been.
    pub told: BTreeSet<String>,
}

impl Versioned for Choices {
    const VERSION: u32 = 1;
    const WHAT: &str = "the list of your favourites";
    const IF_DAMAGED: IfDamaged = IfDamaged::SetAside;
}

impl Choices {
    pub fn open(data: &DataFolder) -> Result<Self> {
        Ok(Self::read(&data.choices())?.unwrap_or_default())
    }

    /// Changes what the file holds now, so that the changes of another copy of the game survive.
    pub fn change(data: &DataFolder, change: impl FnOnce(&mut Self)) -> Result<()> {
        let mut choices = Self::open(data)?;
        change(&mut choices);
        choices.save(&data.choices())
    }
}
