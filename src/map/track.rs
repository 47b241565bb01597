//! Which of a map's timed routes is meant.

use serde::{Deserialize, Serialize};
use std::fmt;

/// The main track, which has the number 0, or a bonus. It is stored and shown as its number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Track(pub u32);

impl Track {
    pub const MAIN: Self = Self(0);

    pub fn is_main(self) -> bool {
        self == Self::MAIN
    }

    pub fn is_bonus(self) -> bool {
        !self.is_main()
    }
}

impl fmt::Display for Track {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}
