//! Where a slow and a fast rider leave each ramp, and where they come down.
//!
//! `ridden` has simulated riders find that out on any map, in seconds. `forecast` works it out for a RON map by
//! arithmetic alone, which is quick enough to follow a drag.

mod forecast;
mod marks;
mod ridden;
mod way;

pub use forecast::{Forecast, forecast};
pub use marks::{Flaw, Mark};
pub use ridden::{RiddenFlights, USUAL_SECONDS_OF_WORK, ride_flights};

use super::rider::Skill;
use crate::collision::Vec3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pace {
    Slow,
    Fast,
}

impl Pace {
    pub const BOTH: [Self; 2] = [Self::Slow, Self::Fast];

    pub(crate) fn skill(self) -> Skill {
        match self {
            Self::Slow => Skill::CASUAL,
            Self::Fast => Skill::EXPERT,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Flight {
    pub pace: Pace,
    /// From the take-off to the end, and never empty.
    pub path: Vec<Vec3>,
    /// At the take-off.
    pub velocity: Vec3,
    pub seconds: f32,
    pub ending: Ending,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    /// With the speed that the landing cost.
    Ramp(f32),
    Floor,
    Wall,
    /// In an end zone, or in a teleport that leads on.
    Exit,
    /// On nothing, or in a net.
    Fall,
}

impl Ending {
    pub fn name(self) -> &'static str {
        match self {
            Self::Ramp(_) => "ramp",
            Self::Floor => "floor",
            Self::Wall => "wall",
            Self::Exit => "exit",
            Self::Fall => "fall",
        }
    }

    fn on_a_ramp(velocity: Vec3, normal: Vec3) -> Self {
        Self::Ramp(velocity.length() - velocity.reject_from_normalized(normal).length())
    }
}

impl Flight {
    pub fn from(&self) -> Vec3 {
        self.path[0]
    }

    pub fn to(&self) -> Vec3 {
        self.path[self.path.len() - 1]
    }

    /// Level, as the HUD shows it.
    pub fn speed(&self) -> f32 {
        self.velocity.truncate().length()
    }
}
