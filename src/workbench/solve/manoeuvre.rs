//! The bot's moves: a few ticks of one way of holding the mouse and the keys.
//!
//! A *lean* says how hard to strafe, and is positive to the left. At 1 a strafe gains the most speed. Below 1 it turns
//! less, and above 1 it trades speed for a tighter turn. At 0 no key is held.

use super::sampling::one_in;
use crate::game::{Random, Simulation};
use crate::movement::{Buttons, Command, Surface, turn_between};
use crate::workbench::steering::{
    MIN_WEAVE_SPEED, can_air_strafe, heading, is_swimming, jump_and_duck_keys, look_towards, strafe_angle, strafe_key,
};

/// The length of a manoeuvre.
const SECONDS: f32 = 0.12;
/// How many manoeuvres are tried from each state.
pub const CHOICES: usize = 8;
/// Slower than this, the velocity has no direction to strafe from.
const MIN_STRAFE_SPEED: f32 = 20.0;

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

/// The lean of a tight turn to one side, which now and then is very tight. One that is under way mostly goes on, since
/// a U-turn at speed takes many such moves in a row.
fn hard_lean(side: f32, last_lean: f32, random: &mut Random) -> f32 {
    const TIGHT: f32 = 3.0;
    const TIGHTEST: f32 = 16.0;
    let size = if last_lean * side > TIGHT && !one_in(random, 4) {
        (last_lean.abs() * random.between(0.8, 1.6)).min(TIGHTEST)
    } else if one_in(random, 4) {
        random.between(TIGHT, 12.0)
    } else {
        random.between(1.2, TIGHT)
    };
    size * side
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

/// Whether a bot that strafes in only a share of the ticks in free air leaves out the next one.
pub fn rests(simulation: &Simulation, strafe_share: f32) -> bool {
    let strafes_after = |ticks: u64| (ticks as f32 * strafe_share) as u64;
    let tick = simulation.tick();
    strafes_after(tick + 1) == strafes_after(tick) && !simulation.report().touched(Surface::Ramp)
}

impl Manoeuvre {
    /// A spread of moves from a hard left to a hard right, a little different each time.
    pub fn choices(simulation: &Simulation, last_lean: f32, random: &mut Random) -> [Self; CHOICES] {
        const LEFT: f32 = 1.0;
        const RIGHT: f32 = -1.0;
        let is_supported = simulation.player().on_ground() || simulation.report().touched(Surface::Ramp);
        let first_side = if one_in(random, 2) { LEFT } else { RIGHT };
        let hard_left = hard_lean(LEFT, last_lean, random);
        let hard_right = hard_lean(RIGHT, last_lean, random);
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

    pub fn last_lean(&self) -> f32 {
        if self.strafe.is_weave() { -self.strafe.lean } else { self.strafe.lean }
    }

    /// The command for the tick at which `share_done` of the manoeuvre is over. If it `rests`, it holds no strafe key.
    pub fn command(&self, simulation: &Simulation, share_done: f32, turn_rate: f32, rests: bool) -> Command {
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
        let would_brake = side * turn_between(course, view.yaw) > strafe_angle(parameters, lean.abs() + 1.0, speed);
        if lean != 0.0 && !would_brake && !rests {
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
