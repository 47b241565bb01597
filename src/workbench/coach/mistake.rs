//! Why a beginner fell, and what to do about it.

use crate::movement::Buttons;

/// Those that have a key name the one that was needed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mistake {
    HeldForward(Buttons),
    WrongKey(Buttons),
    NoKey(Buttons),
    KeyTooLate(Buttons),
    TurnedAway,
    TurnedIn,
    TooLow,
    SteeredTooLate,
    MissedTheRamp,
}

impl Mistake {
    /// `name_of` gives the player's own key for a movement.
    pub fn cause(self, name_of: impl Fn(Buttons) -> String) -> String {
        match self {
            Self::HeldForward(_) => format!("You held {} on the ramp", name_of(Buttons::FORWARD)),
            Self::WrongKey(_) => "You held the key away from the ramp".to_owned(),
            Self::NoKey(_) => "You held no key on the ramp".to_owned(),
            Self::KeyTooLate(key) => format!("You pressed {} too late", name_of(key)),
            Self::TurnedAway => "You turned away from the ramp".to_owned(),
            Self::TurnedIn => "You turned too far into the ramp".to_owned(),
            Self::TooLow => "You left the ramp too low".to_owned(),
            Self::SteeredTooLate => "You steered too late in the air".to_owned(),
            Self::MissedTheRamp => "You missed the ramp".to_owned(),
        }
    }

    pub fn remedy(self, name_of: impl Fn(Buttons) -> String) -> String {
        match self {
            Self::HeldForward(key) => format!("Let go of it as you leave the edge, and hold only {}.", name_of(key)),
            Self::WrongKey(key) => format!("Hold {}, which pushes you against it.", name_of(key)),
            Self::NoKey(key) => format!("Hold {} all the time, or you slide off.", name_of(key)),
            Self::KeyTooLate(_) => "Have it down before you touch the ramp.".to_owned(),
            Self::TurnedAway => "Look along it. You go where you look.".to_owned(),
            Self::TurnedIn => "Look along it. Climbing costs your speed.".to_owned(),
            Self::TooLow => "Turn a little into it early on, and stay on its upper half.".to_owned(),
            Self::SteeredTooLate => {
                let [left, right] = [Buttons::LEFT, Buttons::RIGHT].map(name_of);
                format!(
                    "Head for the next ramp as you leave: {left} while you turn left, {right} while you turn right."
                )
            }
            Self::MissedTheRamp => "Run straight off the edge, close beside it.".to_owned(),
        }
    }
}
