//! The times to aim for on a track. They follow from the runs of simulated riders, so every timed map has its own.

use std::ops::RangeInclusive;

/// How many times the gold time the others are. docs/runs.md gives the grounds.
const SILVER_FACTORS: RangeInclusive<f64> = 1.08..=1.14;
const BRONZE_FACTORS: RangeInclusive<f64> = 1.18..=1.3;
/// Times are rounded up to this, which is also the least between two medals.
const STEP_SECONDS: f64 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Medal {
    Gold,
    Silver,
    Bronze,
}

impl Medal {
    /// The hardest first.
    pub const ALL: [Self; 3] = [Self::Gold, Self::Silver, Self::Bronze];

    pub fn name(self) -> &'static str {
        match self {
            Self::Gold => "Gold",
            Self::Silver => "Silver",
            Self::Bronze => "Bronze",
        }
    }

    /// The skill of the rider whose time it follows from.
    pub fn skill(self) -> &'static str {
        match self {
            Self::Gold => "expert",
            Self::Silver => "practised",
            Self::Bronze => "casual",
        }
    }
}

/// The slowest time that wins each medal, the hardest first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MedalTimes([f64; 3]);

impl MedalTimes {
    /// From the time of each medal's rider, if they finished. Nothing if none did.
    pub fn of_riders(times: [Option<f64>; 3]) -> Option<Self> {
        let fastest = times.into_iter().flatten().reduce(f64::min)?;
        let rounded = |seconds: f64| (seconds / STEP_SECONDS).ceil() * STEP_SECONDS;
        let spaced = |time: Option<f64>, factors: RangeInclusive<f64>| {
            rounded(time.unwrap_or(f64::MAX).clamp(fastest * factors.start(), fastest * factors.end()))
        };
        let gold = rounded(fastest);
        let silver = spaced(times[1], SILVER_FACTORS).max(gold + STEP_SECONDS);
        let bronze = spaced(times[2], BRONZE_FACTORS).max(silver + STEP_SECONDS);
        Some(Self([gold, silver, bronze]))
    }

    pub fn seconds(self, medal: Medal) -> f64 {
        self.0[medal as usize]
    }

    pub fn won_by(self, seconds: f64) -> Option<Medal> {
        Medal::ALL.into_iter().find(|&medal| seconds <= self.seconds(medal))
    }
}
