//! The short name of a generated course, such as `wd1_t3_20818`: the generator's version, the tier and the seed.

use super::{TIERS, generate};
use crate::files::{Error, Result, write_atomic};
use std::fmt;
use std::path::Path;
use std::time::SystemTime;

/// Goes up with any change that gives a seed another course. A test holds the generator to a sample of it.
const VERSION: u32 = 1;
const SECONDS_A_DAY: u64 = 24 * 60 * 60;
/// From Thursday, as 1 January 1970 was. The week starts gently and ends hard.
const TIERS_BY_WEEKDAY: [u8; 7] = [3, 3, 4, 5, 1, 2, 2];
/// The first that had a course, counted from 1970.
const FIRST_DAY: u64 = 20_818;
/// Seeds under this are those of days.
const FIRST_RANDOM_SEED: u64 = 100_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CourseName {
    version: u32,
    pub tier: u8,
    pub seed: u64,
}

impl CourseName {
    /// The same for everyone: days are those of UTC.
    pub fn of_the_day(moment: SystemTime) -> Self {
        let day = moment.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_secs() / SECONDS_A_DAY;
        Self { version: VERSION, tier: TIERS_BY_WEEKDAY[(day % 7) as usize], seed: day }
    }

    /// Whether it has been, or will be, a course of the day.
    pub fn is_of_a_day(self) -> bool {
        (FIRST_DAY..FIRST_RANDOM_SEED).contains(&self.seed) && self.tier == TIERS_BY_WEEKDAY[(self.seed % 7) as usize]
    }

    /// Whether its day is after the one that follows `moment`. So one whose clock is a little ahead loses nothing.
    pub fn is_yet_to_come(self, moment: SystemTime) -> bool {
        self.is_of_a_day() && self.seed > Self::of_the_day(moment).seed + 1
    }

    /// Whether this release can make it.
    pub fn is_of_this_generator(self) -> bool {
        self.version == VERSION
    }

    pub fn at_random(tier: u8) -> Self {
        Self {
            version: VERSION,
            tier: tier.clamp(1, TIERS),
            seed: fastrand::u64(FIRST_RANDOM_SEED..10 * FIRST_RANDOM_SEED),
        }
    }

    /// Only the one spelling counts, since the name is also that of a file and of its records.
    pub fn parse(text: &str) -> Option<Self> {
        let (version, rest) = text.strip_prefix("wd")?.split_once("_t")?;
        let (tier, seed) = rest.split_once('_')?;
        let name = Self { version: version.parse().ok()?, tier: tier.parse().ok()?, seed: seed.parse().ok()? };
        ((1..=TIERS).contains(&name.tier) && name.to_string() == text).then_some(name)
    }

    /// Writes the course into a folder of maps, unless it is there. So it outlives the generator that made it.
    pub fn store_in(self, maps: &Path) -> Result<()> {
        let path = maps.join(format!("{self}.ron"));
        if path.exists() {
            return Ok(());
        }
        if !self.is_of_this_generator() {
            let message = format!("`{self}` is a course of generator {}, and this release has {VERSION}", self.version);
            return Err(Error::new(message).hint(format!("whoever has played it can give you {self}.ron")));
        }
        write_atomic(&path, generate(self.tier, self.seed)?.text.as_bytes())
    }
}

impl fmt::Display for CourseName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "wd{}_t{}_{}", self.version, self.tier, self.seed)
    }
}
