//! The bot's moves: a few ticks of one way of holding the mouse and the keys.

use crate::game::{Random, Simulation};
use crate::movement::{Buttons, Command, Mode, View, WaterLevel, turn_between};
use crate::workbench::steering::heading;

pub const SECONDS: f32 = 0.12;
pub const CHOICES: usize = 8;
/// Slower than this, strafing turns the velocity faster than the view can follow, so the bot just runs.
const SLOWEST_STRAFE: f32 = 120.0;
/// A person looks a little down at the ramp.
const PITCH: f32 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Manoeuvre {
    /// Positive is left. At 1 the strafe gains the most speed; below it turns less, and above it trades speed for turn.
    lean: f32,
    /// Change sides half-way, which gains speed on a straight line.
    weaves: bool,
    jumps: bool,
    ducks: bool,
}

impl Manoeuvre {
    /// A spread of moves from a hard left to a hard right, a little different each time.
    pub fn choices(random: &mut Random) -> [Self; CHOICES] {
        let either_way = if random.below(2) == 0 { 1.0 } else { -1.0 };
        let hard = |random: &mut Random| {
            if random.below(6) == 0 { random.between(3.0, 8.0) } else { random.between(1.3, 3.0) }
        };
        let leans = [
            1.0,
            -1.0,
            random.between(0.25, 0.8),
            -random.between(0.25, 0.8),
            hard(random),
            -hard(random),
            0.0,
            either_way,
        ];
        std::array::from_fn(|index| Self {
            lean: leans[index],
            weaves: index == 7,
            jumps: random.below(2) == 0,
            ducks: random.below(16) == 0,
        })
    }

    /// The command for a moment of the manoeuvre, from 0 up to 1.
    pub fn command(&self, simulation: &Simulation, moment: f32, turn_rate: f32) -> Command {
        let (player, parameters) = (simulation.player(), &simulation.rules().movement);
        let most_turn = turn_rate * parameters.tick_interval;
        let lean = if self.weaves && moment >= 0.5 { -self.lean } else { self.lean };
        let is_wading = player.water_level >= WaterLevel::Waist || player.mode != Mode::Walk;
        let jumps = self.jumps && (player.on_ground() || player.water_level >= WaterLevel::Waist);
        let mut buttons = if jumps { Buttons::JUMP } else { Buttons::NONE };
        if self.ducks && !player.on_ground() {
            buttons |= Buttons::DUCK;
        }
        let turned = |turn: f32| View {
            pitch: PITCH,
            yaw: turn_between(0.0, player.view.yaw + turn.clamp(-most_turn, most_turn)),
        };
        let speed = player.speed();
        if (player.on_ground() && !jumps) || is_wading || speed < SLOWEST_STRAFE {
            return Command::new(turned(lean * most_turn / 3.0), buttons | Buttons::FORWARD);
        }

        // Looking past the velocity, towards the turn, makes more room for the strafe key to fill.
        let past_for = |lean: f32| {
            libm::asinf((parameters.air_max_wishspeed * (lean - 1.0) / speed).clamp(-0.7, 0.7)).to_degrees()
        };
        let (side, course) = (lean.signum(), heading(player.velocity));
        let view =
            turned(turn_between(player.view.yaw, course + if lean == 0.0 { 0.0 } else { side * past_for(lean.abs()) }));
        // While the view lags, the key would only brake.
        if lean != 0.0 && side * turn_between(course, view.yaw) <= past_for(lean.abs() + 1.0) {
            buttons |= if lean > 0.0 { Buttons::LEFT } else { Buttons::RIGHT };
        }
        Command::new(view, buttons)
    }
}
