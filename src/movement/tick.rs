//! The order of a tick.

use super::{Buttons, Command, Mode, Parameters, Player, Report, Step};
use crate::collision::{Scene, Trace, Vec3};

/// The share of the top speed that the walk key leaves.
const WALK_SHARE: f32 = 0.52;
/// Rising faster than this takes a player off the ground at once.
const LIFT_OFF_SPEED: f32 = 250.0;

/// What the map and its zones change about a tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Conditions {
    /// Multiplies the tick's length, as `player_speedmod` does.
    pub time_scale: f32,
    /// Multiplies the player's own gravity scale.
    pub gravity_scale: f32,
    /// In place of `sv_airaccelerate`.
    pub air_accelerate: Option<f32>,
    /// No surface is ground, so the player slides on floors.
    pub cannot_stand: bool,
    pub auto_hop: bool,
    pub blocked: Buttons,
    /// Lets a map with no water skip looking for it.
    pub map_has_liquid: bool,
    pub map_has_ladders: bool,
}

/// One tick in progress. Each file of this module adds the steps of its topic.
pub(super) struct Mover<'a, 'world> {
    pub player: &'a mut Player,
    pub parameters: &'a Parameters,
    pub scene: &'a mut Scene<'world>,
    pub report: &'a mut Report,
    pub conditions: Conditions,
    pub command: Command,
    /// The buttons that are down now and were not on the last tick.
    pub pressed: Buttons,
    pub released: Buttons,
    pub dt: f32,
    pub max_speed: f32,
}

/// Moves a player one tick on.
pub fn process_movement(
    player: &mut Player,
    command: Command,
    parameters: &Parameters,
    conditions: Conditions,
    scene: &mut Scene,
    report: &mut Report,
) {
    let command = Command { buttons: command.buttons.without(conditions.blocked), ..command };
    let pressed = command.buttons.without(player.held);
    let released = player.held.without(command.buttons);
    player.view = command.view;
    player.held = command.buttons;
    player.size = parameters.size;
    report.begin(player.origin, player.velocity);
    let dt = parameters.tick_interval * conditions.time_scale;
    let max_speed = parameters.top_run_speed();
    Mover { player, parameters, scene, report, conditions, command, pressed, released, dt, max_speed }.player_move();
}

impl Mover<'_, '_> {
    fn player_move(&mut self) {
        self.update_base_velocity();
        if self.player.mode == Mode::Noclip {
            return self.noclip_move();
        }
        self.recover_stamina();
        self.limit_command();
        self.check_stuck();
        if self.player.relocated {
            self.player.relocated = false;
            self.categorize_position();
        } else if self.player.velocity.z > LIFT_OFF_SPEED || self.conditions.cannot_stand {
            self.set_ground(None);
        }
        let was_airborne = !self.player.on_ground();
        self.duck();
        if self.check_ladder() {
            self.ladder_move();
        } else {
            self.full_walk_move();
        }
        if was_airborne && self.player.on_ground() {
            self.report.landed = Some((-self.report.start_velocity.z).max(0.0));
        }
    }

    /// Moves a walking, surfing or swimming player.
    fn full_walk_move(&mut self) {
        if !self.player.is_swimming() {
            self.start_gravity();
        }
        if self.player.water_jump.is_some() {
            return self.water_jump_move();
        }
        if self.player.is_swimming() {
            return self.swim();
        }
        self.check_jump();
        if self.player.on_ground() {
            self.friction();
            self.walk_move();
            self.categorize_position();
        } else {
            self.air_move();
            self.land();
        }
        self.check_velocity();
        self.finish_gravity();
        if self.player.on_ground() {
            self.player.velocity.z = 0.0;
        }
        self.log_step(Step::FinishGravity);
    }

    /// Once no push or conveyor renews the base velocity, it is added to the player's own velocity and cleared.
    fn update_base_velocity(&mut self) {
        let mut renewed = std::mem::take(&mut self.player.pushed);
        let body = self.player.ground.and_then(|ground| self.scene.world.body_of(ground.solid));
        let conveyor_velocity = body.map_or(Vec3::ZERO, |body| self.scene.bodies.conveyor_velocity(body));
        if conveyor_velocity != Vec3::ZERO {
            self.player.base_velocity =
                if renewed { self.player.base_velocity + conveyor_velocity } else { conveyor_velocity };
            renewed = true;
        }
        self.report.pushed = renewed;
        if !renewed && self.player.base_velocity != Vec3::ZERO {
            let base = std::mem::take(&mut self.player.base_velocity);
            self.player.velocity += base * (1.0 + self.parameters.tick_interval * 0.5);
            self.log_step(Step::BaseVelocity);
        }
    }

    fn limit_command(&mut self) {
        if self.command.buttons.has(Buttons::WALK) {
            self.max_speed *= WALK_SHARE;
        }
        let Command { forward_move, side_move, .. } = self.command;
        let length_squared = forward_move * forward_move + side_move * side_move;
        if length_squared > self.max_speed * self.max_speed {
            self.scale_command(self.max_speed / length_squared.sqrt());
        }
    }

    pub fn scale_command(&mut self, factor: f32) {
        self.command.forward_move *= factor;
        self.command.side_move *= factor;
    }

    /// The level direction in which the player asks to go, and how fast.
    pub fn wish(&mut self) -> (Vec3, f32) {
        if self.command.forward_move == 0.0 && self.command.side_move == 0.0 {
            return (Vec3::ZERO, 0.0);
        }
        let (forward, right) = self.command.view.flat_axes();
        let (wishdir, wishspeed) =
            direction_and_length(forward * self.command.forward_move + right * self.command.side_move);
        self.report.wishdir = wishdir;
        (wishdir, wishspeed.min(self.max_speed))
    }

    /// The velocity that the player asks for along the full view, for water, ladders and noclip.
    pub fn wish_along_view(&self, forward_move: f32, side_move: f32) -> Vec3 {
        let (_, right) = self.command.view.flat_axes();
        self.command.view.forward() * forward_move + right * side_move
    }

    /// Adds up to `gain` along `wishdir`, without passing `limit` in that direction.
    pub fn accelerate(&mut self, wishdir: Vec3, limit: f32, gain: f32) {
        let room = limit - self.player.velocity.dot(wishdir);
        if room > 0.0 {
            self.player.velocity += wishdir * gain.min(room);
        }
    }

    /// Runs a move with the base velocity added, and takes it off again.
    pub fn with_base_velocity(&mut self, movement: impl FnOnce(&mut Self)) {
        self.player.velocity += self.player.base_velocity;
        movement(self);
        self.player.velocity -= self.player.base_velocity;
    }

    #[inline(always)]
    pub fn trace(&mut self, start: Vec3, end: Vec3) -> Trace {
        self.scene.trace(self.player.hull(), start, end)
    }

    #[inline(always)]
    pub fn is_blocked(&mut self, origin: Vec3) -> bool {
        self.scene.is_blocked(self.player.hull(), origin)
    }

    /// Returns whether it was free.
    pub fn move_if_free(&mut self, origin: Vec3) -> bool {
        let free = !self.is_blocked(origin);
        if free {
            self.player.origin = origin;
        }
        free
    }

    /// As [`is_blocked`](Self::is_blocked), but for a displacement that the player is passing through from behind.
    #[inline(always)]
    pub fn is_blocked_in_passing(&mut self, origin: Vec3, movement: Vec3) -> bool {
        self.scene.is_blocked_in_passing(self.player.hull(), origin, movement)
    }

    #[inline]
    pub fn ends_on_floor(&self, trace: &Trace) -> bool {
        trace.hit.is_some_and(|hit| hit.normal.z >= self.parameters.standable_normal)
    }

    #[inline]
    pub fn log_step(&mut self, step: Step) {
        // A full log only costs the debug view a line.
        if !self.report.steps.is_full() {
            self.report.steps.push((step, self.player.velocity));
        }
    }
}

pub(super) fn direction_and_length(vector: Vec3) -> (Vec3, f32) {
    let length = vector.length();
    (if length > 0.0 { vector / length } else { Vec3::ZERO }, length)
}
