//! How a simulated surfer holds the mouse and the strafe keys.

use crate::collision::Vec3;
use crate::movement::Buttons;

/// The yaw of a vector, in degrees.
pub fn heading(vector: Vec3) -> f32 {
    libm::atan2f(vector.y, vector.x).to_degrees()
}

/// The shortest turn from one yaw to another.
pub fn turn_between(from: f32, to: f32) -> f32 {
    (to - from + 180.0).rem_euclid(360.0) - 180.0
}

/// The strafe key that pushes towards `side`, for a player who looks along `velocity`.
pub fn key_towards(velocity: Vec3, side: Vec3) -> Buttons {
    if velocity.cross(side).z > 0.0 { Buttons::LEFT } else { Buttons::RIGHT }
}
