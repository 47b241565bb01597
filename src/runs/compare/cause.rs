//! Why a section won or lost time, in figures and in words. Every pair is `[mine, theirs]`, in units and seconds.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Cause {
    /// Too little time to explain.
    Even,
    Board {
        speed_lost: [f32; 2],
    },
    /// What strafing and turning on the ramp added, apart from what its height gave.
    Ride {
        speed_gained: [f32; 2],
    },
    /// `higher` is my height less theirs.
    Exit {
        speed: [f32; 2],
        higher: f32,
    },
    Strafes {
        speed_gained: [f32; 2],
    },
    Line {
        length: [f32; 2],
    },
    Wall {
        speed_lost: [f32; 2],
    },
    /// The mean speed over a floor.
    Footwork {
        speed: [f32; 2],
    },
    /// The speed out of the start or a teleport.
    Entry {
        speed: [f32; 2],
    },
    Pause {
        seconds: [f64; 2],
    },
    Retry {
        tries: [usize; 2],
        seconds: [f64; 2],
    },
    /// Some timers leave failed tries and waits out of a replay.
    Unrecorded {
        seconds: [f64; 2],
    },
}

impl Cause {
    /// A label of a word or two.
    pub fn title(&self) -> &'static str {
        match self {
            Self::Even => "Even",
            Self::Board { .. } => "Boarding",
            Self::Ride { .. } => "On the ramp",
            Self::Exit { .. } => "Exit",
            Self::Strafes { .. } => "Strafes",
            Self::Line { .. } => "Line",
            Self::Wall { .. } => "Wall",
            Self::Footwork { .. } => "On the ground",
            Self::Entry { .. } => "Start speed",
            Self::Pause { .. } => "Pause",
            Self::Retry { .. } => "Failed try",
            Self::Unrecorded { .. } => "Not recorded",
        }
    }

    /// What to try, for a player who lost time by it.
    pub fn remedy(&self) -> &'static str {
        match self {
            Self::Even | Self::Unrecorded { .. } => "",
            Self::Board { .. } => "Meet the ramp moving along it, and not into it.",
            Self::Ride { .. } => "Turn smoothly, and climb no more than the next jump needs.",
            Self::Exit { .. } => "Stay on to the end, and leave no higher than you must.",
            Self::Strafes { .. } => "Swing gently in the air: A while you turn left, D while you turn right.",
            Self::Line { .. } => "Watch theirs, and aim for where they land.",
            Self::Wall { .. } => "Look ahead, and turn before it.",
            Self::Footwork { .. } => "Hold jump, so that the floor takes no speed.",
            Self::Entry { .. } => "Strafe and jump in the start, to leave it at the limit.",
            Self::Pause { .. } => "Hold your keys before you arrive.",
            Self::Retry { .. } => "Practise from here until it holds.",
        }
    }

    /// The figures, told to the player whose run is "mine".
    pub fn sentence(&self) -> String {
        match *self {
            Self::Even => "You were level with them here.".to_owned(),
            Self::Board { speed_lost } => {
                let [mine, theirs] = speed_lost.map(whole_loss);
                format!("Boarding cost you {mine} u/s, and them {theirs}.")
            }
            Self::Ride { speed_gained: [mine, theirs] } => {
                format!("Steering on the ramp, you {} u/s and they {}.", speed_change(mine), speed_change(theirs))
            }
            Self::Exit { speed: [mine, theirs], higher } => {
                let side = if higher < 0.0 { "lower" } else { "higher" };
                format!("You left at {mine:.0} u/s to their {theirs:.0}, and {:.0} units {side}.", higher.abs())
            }
            Self::Strafes { speed_gained: [mine, theirs] } => {
                format!("Strafing in the air, you {} u/s and they {}.", speed_change(mine), speed_change(theirs))
            }
            Self::Line { length: [mine, theirs] } => {
                let way = if mine < theirs { "shorter" } else { "longer" };
                format!("Your line was {:.0} units {way}: {mine:.0} to their {theirs:.0}.", (mine - theirs).abs())
            }
            Self::Wall { speed_lost } => match speed_lost.map(whole_loss) {
                [mine, 0.0] => format!("You hit a wall and lost {mine} u/s."),
                [0.0, theirs] => format!("They hit a wall and lost {theirs} u/s."),
                [mine, theirs] => format!("A wall cost you {mine} u/s, and them {theirs}."),
            },
            Self::Footwork { speed: [mine, theirs] } => {
                format!("You crossed the floor at {mine:.0} u/s to their {theirs:.0}.")
            }
            Self::Entry { speed: [mine, theirs] } => format!("You set off at {mine:.0} u/s to their {theirs:.0}."),
            Self::Pause { seconds: [mine, theirs] } => {
                format!("You stood still for {mine:.2} s, and they for {theirs:.2}.")
            }
            Self::Retry { tries, seconds: [mine, theirs] } => match tries {
                [count, 0] => format!("You went back {}, after {mine:.2} s of trying.", how_often(count)),
                [0, count] => format!("They went back {}, after {theirs:.2} s of trying.", how_often(count)),
                _ => format!("Failed tries took you {mine:.2} s, and them {theirs:.2}."),
            },
            Self::Unrecorded { seconds: [mine, theirs] } => {
                format!("The replays leave out {mine:.2} s of your time and {theirs:.2} s of theirs.")
            }
        }
    }
}

/// Such as "gained 12" or "lost 30".
fn speed_change(speed: f32) -> String {
    let verb = if speed.round() < 0.0 { "lost" } else { "gained" };
    format!("{verb} {:.0}", speed.abs())
}

/// A loss as a whole number, and never below 0.
fn whole_loss(speed: f32) -> f32 {
    // Adding 0 turns -0 into 0, which prints without a sign.
    speed.max(0.0).round() + 0.0
}

fn how_often(count: usize) -> String {
    if count == 1 { "once".to_owned() } else { format!("{count} times") }
}
