//! The bot's moves: a few ticks of one way of holding the mouse and the keys.
//!
//! A *lean* says how hard to strafe, and is positive to the left. At 1 a strafe gains the most speed. Below 1 it turns
//! less, and above 1 it trades speed for a tighter turn. At 0 no key is held.

use super::sampling::one_in;
use crate::collision::Vec3;
use crate::game::{Random, Simulation};
use crate::movement::{Buttons, Command, Mode, Parameters, Player, Surface, View, WaterLevel, turn_between};
use crate::workbench::steering::{heading, turned_towards};

/// The length of a manoeuvre.
const SECONDS: f32 = 0.12;
/// How many manoeuvres are tried from each state.
pub const CHOICES: usize = 8;
/// Slower than this, strafing turns the velocity faster than the view can follow, and so goes in circles.
pub const MIN_WEAVE_SPEED: f32 = 120.0;
/// Slower than this, the velocity has no direction to strafe from.
const MIN_STRAFE_SPEED: f32 = 20.0;
/// A view within this many degrees of where it should point counts as there.
pub const AIM_TOLERANCE: f32 = 0.01;
/// A person looks a little down at the ramp.
const PITCH: f32 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Strafe {
    lean: f32,
    /// The share of the manoeuvre after which it changes sides. 1 is never.
    changes_side_at: f32,
}

impl Strafe {
    fn steady(lean: f32) -> Self {
        Self { lean, changes_side_at: 1.0 }
    }

    /// A weave changes sides part of the way through, and so gains full speed on a straighter line.
    fn weave(first_side: f32, changes_side_at: f32) -> Self {
        Self { lean: first_side, changes_side_at }
    }

    /// A wide turn. In free air a weave turns as little as a light strafe does, and gains more.
    fn gentle(side: f32, is_supported: bool, random: &mut Random) -> Self {
        if is_supported {
            Self::steady(side * random.between(0.2, 0.9))
        } else {
            Self::weave(side, random.between(0.55, 0.9))
        }
    }

    fn is_weave(self) -> bool {
        self.changes_side_at < 1.0
    }

    fn lean_at(self, share_done: f32) -> f32 {
        if share_done >= self.changes_side_at { -self.lean } else { self.lean }
    }
}

/// The lean of a tight turn, which now and then is very tight.
fn hard_lean(random: &mut Random) -> f32 {
    if one_in(random, 5) { random.between(3.0, 10.0) } else { random.between(1.2, 3.0) }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Manoeuvre {
    strafe: Strafe,
    jumps: bool,
    ducks: bool,
}

/// The length of a manoeuvre. It is at least two ticks, so that a weave has one for each side.
pub fn ticks(simulation: &Simulation) -> u32 {
    ((SECONDS / simulation.rules().movement.tick_interval).round() as u32).max(2)
}

impl Manoeuvre {
    /// A spread of moves from a hard left to a hard right, a little different each time.
    pub fn choices(simulation: &Simulation, random: &mut Random) -> [Self; CHOICES] {
        const LEFT: f32 = 1.0;
        const RIGHT: f32 = -1.0;
        let is_supported = simulation.player().on_ground() || simulation.report().touched(Surface::Ramp);
        let first_side = if one_in(random, 2) { LEFT } else { RIGHT };
        let hard_left = hard_lean(random);
        let hard_right = -hard_lean(random);
        let strafes = [
            Strafe::steady(LEFT),
            Strafe::steady(RIGHT),
            Strafe::gentle(LEFT, is_supported, random),
            Strafe::gentle(RIGHT, is_supported, random),
            Strafe::steady(hard_left),
            Strafe::steady(hard_right),
            Strafe::weave(first_side, 0.5),
            if is_supported { Strafe::steady(0.0) } else { Strafe::weave(-first_side, 0.5) },
        ];
        strafes.map(|strafe| Self { strafe, jumps: one_in(random, 2), ducks: one_in(random, 16) })
    }

    /// The command for the tick at which `share_done` of the manoeuvre is over.
    pub fn command(&self, simulation: &Simulation, share_done: f32, turn_rate: f32) -> Command {
        let player = simulation.player();
        let parameters = &simulation.rules().movement;
        let max_turn = turn_rate * parameters.tick_interval;
        let lean = self.strafe.lean_at(share_done);

        let jumps = self.jumps && (player.on_ground() || is_swimming(player));
        let mut buttons = jump_and_duck_keys(player, jumps, self.ducks);

        let speed = player.speed();
        let min_speed = if player.on_ground() || self.strafe.is_weave() { MIN_WEAVE_SPEED } else { MIN_STRAFE_SPEED };
        if !can_air_strafe(player, jumps) || speed < min_speed {
            let view = look_towards(player, player.view.yaw + walking_turn(lean, max_turn), max_turn);
            return Command::new(view, buttons | Buttons::FORWARD);
        }

        let course = heading(player.velocity);
        let side = lean.signum();
        let look_aside = if lean == 0.0 { 0.0 } else { side * strafe_angle(parameters, lean.abs(), speed) };
        let view = look_towards(player, course + look_aside, max_turn);
        // While the view is still turned too far to that side, the key would only brake.
        if lean != 0.0 && side * turn_between(course, view.yaw) <= strafe_angle(parameters, lean.abs() + 1.0, speed) {
            buttons |= strafe_key(lean);
        }
        Command::new(view, buttons)
    }
}

/// The degrees to turn in a tick, for a player who holds the forward key instead of strafing.
fn walking_turn(lean: f32, max_turn: f32) -> f32 {
    const LEAN_OF_A_FULL_TURN: f32 = 3.0;
    (lean / LEAN_OF_A_FULL_TURN).clamp(-1.0, 1.0) * max_turn.min(90.0)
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
