//! How a simulated surfer holds the mouse and the strafe keys.

use crate::collision::Vec3;
use crate::movement::{Buttons, turn_between};

/// The yaw of a vector, in degrees.
pub fn heading(vector: Vec3) -> f32 {
    libm::atan2f(vector.y, vector.x).to_degrees()
}

/// The strafe key that pushes towards `side`, for a player who looks along `velocity`.
pub fn key_towards(velocity: Vec3, side: Vec3) -> Buttons {
    let is_to_the_left = velocity.cross(side).z > 0.0;
    if is_to_the_left { Buttons::LEFT } else { Buttons::RIGHT }
}

/// The yaw after turning from one yaw towards another by at most `max_turn` degrees.
pub fn turned_towards(from: f32, to: f32, max_turn: f32) -> f32 {
    let turn = turn_between(from, to).clamp(-max_turn, max_turn);
    // Measuring from 0 wraps the yaw to within half a turn either way.
    turn_between(0.0, from + turn)
}
