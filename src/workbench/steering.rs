//! How a simulated surfer holds the mouse and the strafe keys.

use crate::collision::Vec3;
use crate::game::Simulation;
use crate::movement::{Buttons, Command, Mode, Parameters, Player, View, WaterLevel, turn_between};

/// Slower than this, strafing turns the velocity faster than the view can follow, and so goes in circles.
pub const MIN_WEAVE_SPEED: f32 = 120.0;
/// A view within this many degrees of where it should point counts as there.
pub const AIM_TOLERANCE: f32 = 0.01;
/// The bot looks a little down at the ramp.
const PITCH: f32 = 10.0;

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

pub fn is_swimming(player: &Player) -> bool {
    player.water_level >= WaterLevel::Waist
}

/// Whether the player moves through the air in the next tick, and not on foot, in water or on a ladder.
pub fn can_air_strafe(player: &Player, jumps: bool) -> bool {
    let stays_on_the_ground = player.on_ground() && !jumps;
    !stays_on_the_ground && !is_swimming(player) && player.mode == Mode::Walk
}

/// The bot ducks only in the air.
pub fn jump_and_duck_keys(player: &Player, jumps: bool, ducks: bool) -> Buttons {
    let mut buttons = if jumps { Buttons::JUMP } else { Buttons::NONE };
    if ducks && !player.on_ground() {
        buttons |= Buttons::DUCK;
    }
    buttons
}

pub fn strafe_key(lean: f32) -> Buttons {
    if lean > 0.0 { Buttons::LEFT } else { Buttons::RIGHT }
}

/// The player's view after turning towards `yaw` by at most `max_turn` degrees.
pub fn look_towards(player: &Player, yaw: f32, max_turn: f32) -> View {
    View { pitch: PITCH, yaw: turned_towards(player.view.yaw, yaw, max_turn) }
}

/// How many degrees past the velocity to look, towards the turn, for the strafe key to give a lean of this size.
pub fn strafe_angle(parameters: &Parameters, lean: f32, speed: f32) -> f32 {
    /// About 45°.
    const MAX_SINE: f32 = 0.7;
    let sine = parameters.air_max_wishspeed * (lean - 1.0) / speed.max(1.0);
    libm::asinf(sine.clamp(-MAX_SINE, MAX_SINE)).to_degrees()
}

/// The keys that push most nearly in the direction that is `angle` degrees to the left of the view.
pub fn keys_towards(angle: f32) -> Buttons {
    let eighths_of_a_turn = (angle / 45.0).round().rem_euclid(8.0) as usize;
    keys_by_direction()[eighths_of_a_turn]
}

/// The keys that push forward, and then each 45° farther to the left.
pub fn keys_by_direction() -> [Buttons; 8] {
    [
        Buttons::FORWARD,
        Buttons::FORWARD | Buttons::LEFT,
        Buttons::LEFT,
        Buttons::LEFT | Buttons::BACK,
        Buttons::BACK,
        Buttons::BACK | Buttons::RIGHT,
        Buttons::RIGHT,
        Buttons::RIGHT | Buttons::FORWARD,
    ]
}

/// Turns to look at a button, and holds the use key once it is in the middle of the view.
pub fn press(simulation: &Simulation, button: Vec3, turn_rate: f32) -> Command {
    let player = simulation.player();
    let max_turn = turn_rate * simulation.rules().movement.tick_interval;
    let to_button = button - player.eyes();
    let pitch = -libm::atan2f(to_button.z, to_button.truncate().length()).to_degrees();
    let wanted_yaw = heading(to_button);
    let yaw = turned_towards(player.view.yaw, wanted_yaw, max_turn);
    let is_aimed = turn_between(yaw, wanted_yaw).abs() < AIM_TOLERANCE;
    Command::new(View { pitch, yaw }, if is_aimed { Buttons::USE } else { Buttons::NONE })
}
