//! The bot's moves: a few ticks of one way of holding the mouse and the keys.

use crate::collision::Vec3;
use crate::game::{Random, Simulation};
use crate::movement::{Buttons, Command, Mode, Parameters, Surface, View, WaterLevel, turn_between};
use crate::workbench::steering::{heading, turned_towards};

const SECONDS: f32 = 0.12;
pub const CHOICES: usize = 8;
/// Slower than this, strafing turns the velocity faster than the view can follow, and so goes in circles.
pub const SLOWEST_WEAVE: f32 = 120.0;
/// Slower than this, the velocity has no direction to strafe from.
const SLOWEST_STRAFE: f32 = 20.0;
/// A person looks a little down at the ramp.
pub const PITCH: f32 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Manoeuvre {
    /// Positive is left. At 1 the strafe gains the most speed; below it turns less, and above it trades speed for turn.
    lean: f32,
    /// The moment at which it changes sides, which gains full speed on a straighter line. 1 is never.
    changes_at: f32,
    jumps: bool,
    ducks: bool,
}

/// The length of a manoeuvre.
pub fn ticks(simulation: &Simulation) -> u32 {
    ((SECONDS / simulation.rules().movement.tick_interval).round() as u32).max(2)
}

impl Manoeuvre {
    /// A spread of moves from a hard left to a hard right, a little different each time.
    pub fn choices(simulation: &Simulation, random: &mut Random) -> [Self; CHOICES] {
        let is_supported = simulation.player().on_ground() || simulation.report().touched(Surface::Ramp);
        let either_way = if random.below(2) == 0 { 1.0 } else { -1.0 };
        let mut hard = || if random.below(5) == 0 { random.between(3.0, 10.0) } else { random.between(1.2, 3.0) };
        let (hard_left, hard_right) = (hard(), -hard());
        // In free air a weave does all that a gentle strafe does, and gains more.
        let mut gentle = |side: f32| {
            if is_supported { (side * random.between(0.2, 0.9), 1.0) } else { (side, random.between(0.55, 0.9)) }
        };
        let moves = [
            (1.0, 1.0),
            (-1.0, 1.0),
            gentle(1.0),
            gentle(-1.0),
            (hard_left, 1.0),
            (hard_right, 1.0),
            (either_way, 0.5),
            if is_supported { (0.0, 1.0) } else { (-either_way, 0.5) },
        ];
        moves.map(|(lean, changes_at)| Self {
            lean,
            changes_at,
            jumps: random.below(2) == 0,
            ducks: random.below(16) == 0,
        })
    }

    /// The command for a moment of the manoeuvre, from 0 up to 1.
    pub fn command(&self, simulation: &Simulation, moment: f32, turn_rate: f32) -> Command {
        let (player, parameters) = (simulation.player(), &simulation.rules().movement);
        let most_turn = turn_rate * parameters.tick_interval;
        let lean = if moment >= self.changes_at { -self.lean } else { self.lean };
        let is_wading = player.water_level >= WaterLevel::Waist || player.mode != Mode::Walk;
        let jumps = self.jumps && (player.on_ground() || player.water_level >= WaterLevel::Waist);
        let mut buttons = if jumps { Buttons::JUMP } else { Buttons::NONE };
        if self.ducks && !player.on_ground() {
            buttons |= Buttons::DUCK;
        }
        let looking = |yaw: f32| View { pitch: PITCH, yaw: turned_towards(player.view.yaw, yaw, most_turn) };
        let speed = player.speed();
        let slowest = if player.on_ground() || self.changes_at < 1.0 { SLOWEST_WEAVE } else { SLOWEST_STRAFE };
        if (player.on_ground() && !jumps) || is_wading || speed < slowest {
            let turn = (lean / 3.0).clamp(-1.0, 1.0) * most_turn.min(90.0);
            return Command::new(looking(player.view.yaw + turn), buttons | Buttons::FORWARD);
        }

        let past_for = |lean: f32| angle_past(parameters, lean, speed);
        let (side, course) = (lean.signum(), heading(player.velocity));
        let view = looking(course + if lean == 0.0 { 0.0 } else { side * past_for(lean.abs()) });
        // While the view lags, the key would only brake.
        if lean != 0.0 && side * turn_between(course, view.yaw) <= past_for(lean.abs() + 1.0) {
            buttons |= if lean > 0.0 { Buttons::LEFT } else { Buttons::RIGHT };
        }
        Command::new(view, buttons)
    }
}

/// Looking this far past the velocity, towards the turn, makes room for the strafe key to give a lean.
pub fn angle_past(parameters: &Parameters, lean: f32, speed: f32) -> f32 {
    libm::asinf((parameters.air_max_wishspeed * (lean - 1.0) / speed.max(1.0)).clamp(-0.7, 0.7)).to_degrees()
}

/// Turns to look at a button, and holds the use key once it is in the middle of the view.
pub fn press(simulation: &Simulation, button: Vec3, turn_rate: f32) -> Command {
    const AIMED: f32 = 0.01;
    let (player, most_turn) = (simulation.player(), turn_rate * simulation.rules().movement.tick_interval);
    let way = button - player.eyes();
    let aim = View { pitch: -libm::atan2f(way.z, way.truncate().length()).to_degrees(), yaw: heading(way) };
    let view = View { yaw: turned_towards(player.view.yaw, aim.yaw, most_turn), ..aim };
    Command::new(view, if turn_between(view.yaw, aim.yaw).abs() < AIMED { Buttons::USE } else { Buttons::NONE })
}
