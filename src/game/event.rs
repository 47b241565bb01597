//! What a tick tells the outside: the HUD, the sound, the records and `sim`.

use crate::movement::View;

/// A moment of a run.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Split {
    pub track: u32,
    /// The stage or checkpoint reached. For the finish, the last stage.
    pub number: u32,
    /// On the run's clock.
    pub seconds: f64,
    pub speed: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    Jump,
    Land {
        fall_speed: f32,
    },
    /// The player touched a surfable face.
    Ramp,
    Wall,
    Slam {
        strength: f32,
    },
    /// The player was moved, and their view turned if `view` is given.
    Teleport {
        view: Option<View>,
    },
    Death,
    /// The clock started.
    Start,
    /// The player entered a later stage. The split's time is 0 if the clock was not running.
    Stage(Split),
    Checkpoint(Split),
    /// The player got from one stage's zone to the next, or to the end. `seconds` is that stage's own time.
    StageFinished(Split),
    /// `complete` is false if the run began at a later stage or skipped one.
    Finish {
        split: Split,
        complete: bool,
    },
    /// The map shows a message; [`Level::text`](super::Level::text) has its words.
    Text {
        id: u32,
        seconds: f32,
    },
    /// The map's outputs ran past the limit for one tick, and the rest were dropped.
    OutputLoop,
}

impl Event {
    /// Its word in the `events` column of `sim`.
    pub fn word(&self) -> Option<&'static str> {
        Some(match self {
            Self::Jump => "jump",
            Self::Land { .. } => "land",
            Self::Ramp => "ramp",
            Self::Wall => "wall",
            Self::Slam { .. } => "slam",
            Self::Teleport { .. } => "teleport",
            Self::Death => "death",
            Self::Start => "start",
            Self::Stage(_) => "stage",
            Self::Checkpoint(_) => "checkpoint",
            Self::Finish { .. } => "finish",
            Self::Text { .. } => "text",
            Self::StageFinished(_) | Self::OutputLoop => return None,
        })
    }
}
