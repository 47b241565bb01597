//! Styles: the servers' ways to make a map harder, by limiting the keys that work in the air.

use super::{Command, Player};

/// `backwards` needs the view to point at least this much against the velocity, as a cosine.
const BACKWARDS_COSINE: f32 = -0.8;
const LOW_GRAVITY_SCALE: f32 = 0.6;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    #[default]
    Normal,
    Sideways,
    WOnly,
    AOrD,
    HalfSideways,
    Backwards,
    LowGravity,
}

/// Which of a style's two sets of keys the player has picked in this run.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KeyChoice(Option<bool>);

impl KeyChoice {
    /// The first set that is asked about is the one picked.
    fn allows(&mut self, set: bool) -> bool {
        *self.0.get_or_insert(set) == set
    }
}

impl Style {
    pub const ALL: [Self; 7] =
        [Self::Normal, Self::Sideways, Self::WOnly, Self::AOrD, Self::HalfSideways, Self::Backwards, Self::LowGravity];
    /// The values of `sv_style`, in the order of [`ALL`](Self::ALL).
    pub const NAMES: [&str; 7] =
        ["normal", "sideways", "w_only", "a_or_d", "half_sideways", "backwards", "low_gravity"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// As a menu shows it.
    pub fn title(self) -> &'static str {
        ["Normal", "Sideways", "W only", "A or D only", "Half-sideways", "Backwards", "Low gravity"][self as usize]
    }

    pub(crate) fn gravity_scale(self) -> f32 {
        if self == Self::LowGravity { LOW_GRAVITY_SCALE } else { 1.0 }
    }

    /// What is left of the command of a player who is in the air.
    pub(crate) fn restrict(self, command: Command, player: &Player, run_speed: f32, choice: &mut KeyChoice) -> Command {
        let Command { forward_move: forward, side_move: side, .. } = command;
        let all_or_nothing = |allowed: bool| if allowed { (forward, side) } else { (0.0, 0.0) };
        let (forward_move, side_move) = match self {
            Self::Normal | Self::LowGravity => return command,
            Self::Sideways => (forward, 0.0),
            Self::WOnly => (forward.max(0.0), 0.0),
            Self::AOrD => (0.0, if side != 0.0 && choice.allows(side > 0.0) { side } else { 0.0 }),
            Self::HalfSideways => {
                let is_diagonal = side != 0.0 && forward.abs() == side.abs();
                all_or_nothing(is_diagonal && choice.allows(forward == side))
            }
            // A player who has been stopped has no heading to face away from.
            Self::Backwards if player.speed() <= run_speed => return command,
            Self::Backwards => {
                let heading = player.velocity.with_z(0.0).normalize_or_zero();
                let (facing, _) = command.view.flat_axes();
                all_or_nothing(facing.dot(heading) <= BACKWARDS_COSINE)
            }
        };
        Command { forward_move, side_move, ..command }
    }
}
