//! The perfect rider steers with the strafes that gain most, so that a change early in a run does not spoil the rest.

use super::Bearings;
use super::line::{Line, Point};
use crate::game::Simulation;
use crate::movement::{Buttons, Command, View, turn_between};
use crate::workbench::steering::{
    AIM_TOLERANCE, MIN_WEAVE_SPEED, can_air_strafe, heading, jump_and_duck_keys, keys_by_direction, keys_towards,
    look_towards, strafe_angle, strafe_key,
};
use bevy::math::Vec2;

/// A rider that is off the line aims to be back on it after this time, but not within less than this distance.
const REJOIN_SECONDS: f32 = 0.18;
const MIN_REJOIN_DISTANCE: f32 = 40.0;
/// It turns with the line this many points early, to make up for its own lag.
const LEAD_POINTS: f32 = 0.5;
/// The share of an error of heading that one tick on a ramp mends.
const RAMP_GAIN: f32 = 0.3;
/// Weaving puts the heading off by up to this many strafes' worth, which is no error.
const WEAVE_TOLERANCE: f32 = 1.5;
/// How many degrees past its aim it may push on a floor.
const MAX_OVERSTEER: f32 = 30.0;
/// It steers as on a ramp for this many ticks after it last touched one.
const RAMP_HOLD_TICKS: u32 = 2;

pub fn command(bearings: &Bearings, simulation: &Simulation, line: &Line, turn_rate: f32) -> Command {
    Perfect { bearings, simulation }.command(line, turn_rate)
}

struct Perfect<'a> {
    bearings: &'a Bearings,
    simulation: &'a Simulation,
}

impl Perfect<'_> {
    /// The level direction in which to move: along the line, and back towards it.
    fn wanted_direction(&self, line: &Line) -> Vec2 {
        let player = self.simulation.player();
        let last = line.points[self.bearings.index].place;
        let offset = player.origin.truncate() - last;

        let mut line_direction = line.direction(self.bearings.index);
        let mut segment_direction = line_direction;
        if let Some(next) = line.next_place(self.bearings.index) {
            let share_passed = offset.dot(next - last) / next.distance_squared(last).max(1.0);
            line_direction =
                line_direction.lerp(line.direction(self.bearings.index + 1), share_passed.max(0.0) + LEAD_POINTS);
            segment_direction = (next - last).normalize_or_zero();
        }

        let distance_to_the_left = segment_direction.perp_dot(offset);
        let rejoin_distance = (player.speed() * REJOIN_SECONDS).max(MIN_REJOIN_DISTANCE);
        let correction = (distance_to_the_left / rejoin_distance).clamp(-1.0, 1.0);
        line_direction - segment_direction.perp() * correction
    }

    fn command(&self, line: &Line, turn_rate: f32) -> Command {
        let player = self.simulation.player();
        let parameters = &self.simulation.rules().movement;
        let point = &line.points[self.bearings.index];
        let max_turn = turn_rate * parameters.tick_interval;
        let speed = player.speed();
        let wanted_course = heading(self.wanted_direction(line).extend(0.0));
        let course = if speed > 1.0 { heading(player.velocity) } else { wanted_course };
        let course_error = turn_between(course, wanted_course);

        let jumps = self.bearings.jumps(self.simulation, point.footwork);
        let buttons = jump_and_duck_keys(player, jumps, point.ducks);
        if !can_air_strafe(player, jumps) {
            // On a floor the velocity trails the keys, so they push past the wanted course.
            let push_yaw = wanted_course + course_error.clamp(-MAX_OVERSTEER, MAX_OVERSTEER);
            let view = look_towards(player, push_yaw, max_turn);
            return Command::new(view, buttons | keys_towards(turn_between(view.yaw, push_yaw)));
        }

        let Some(lean) = self.lean(point, course_error.to_radians() * speed) else {
            return Command::new(look_towards(player, course, max_turn), buttons);
        };
        let ideal_yaw = course + lean.signum() * strafe_angle(parameters, lean.abs(), speed);
        let wanted_yaw = if speed < MIN_WEAVE_SPEED { wanted_course } else { ideal_yaw };
        let view = look_towards(player, wanted_yaw, max_turn);
        let is_aimed = turn_between(view.yaw, ideal_yaw).abs() < AIM_TOLERANCE;
        let keys = if is_aimed { strafe_key(lean) } else { self.keys_for_a_lagging_view(view, ideal_yaw, lean) };
        Command::new(view, buttons | keys)
    }

    /// The keys whose push with `view` is most like the strafe key's with the ideal view. It may be none.
    /// The view lags when it cannot turn fast enough, as after a teleport.
    fn keys_for_a_lagging_view(&self, view: View, ideal_yaw: f32, lean: f32) -> Buttons {
        let simulation = self.simulation;
        let velocity = simulation.player().velocity.truncate();
        let max_wishspeed = simulation.rules().movement.air_max_wishspeed;
        let push_towards = |direction: Vec2| direction * (max_wishspeed - velocity.dot(direction)).max(0.0);

        let (_, ideal_right) = View { pitch: 0.0, yaw: ideal_yaw }.flat_axes();
        let wanted_push = push_towards(-ideal_right.truncate() * lean.signum());

        let eighth_of_a_turn = Vec2::splat(std::f32::consts::FRAC_1_SQRT_2);
        let (forward, _) = view.flat_axes();
        let mut direction = forward.truncate();
        let mut best_keys = Buttons::NONE;
        let mut least_error = wanted_push.length_squared();
        for keys in keys_by_direction() {
            let error = push_towards(direction).distance_squared(wanted_push);
            if error < least_error {
                least_error = error;
                best_keys = keys;
            }
            direction = direction.rotate(eighth_of_a_turn);
        }
        best_keys
    }

    /// The lean that gives the velocity the speed to the left that it lacks. `None` if no key should be held.
    fn lean(&self, point: &Point, leftward_speed_lacking: f32) -> Option<f32> {
        /// Keeps the lean finite on a ramp that is nearly a wall.
        const MIN_PUSH_SHARE: f32 = 0.1;
        let simulation = self.simulation;
        let parameters = &simulation.rules().movement;
        let speed_per_strafe = parameters.air_max_wishspeed.max(1.0);
        let strafes_needed = leftward_speed_lacking / speed_per_strafe;

        if self.bearings.ticks_off_a_ramp < RAMP_HOLD_TICKS {
            let normal = self.bearings.ramp_normal;
            // 1 if the ramp is on the player's left, and -1 if it is on their right.
            let ramp_side = normal.truncate().perp_dot(simulation.player().velocity.truncate()).signum();
            // A ramp takes most of a push, and gravity pulls the other way. A steady light push loses least to it.
            let downhill_pull = parameters.gravity * parameters.tick_interval * normal.z * normal.truncate().length();
            let lean_into_ramp = strafes_needed * ramp_side * RAMP_GAIN + downhill_pull / speed_per_strafe;
            if lean_into_ramp > 0.0 {
                let push_share = (normal.z * normal.z).max(MIN_PUSH_SHARE);
                return Some(ramp_side * (lean_into_ramp / push_share).min(point.max_lean));
            }
            if strafes_needed.abs() < WEAVE_TOLERANCE {
                return None;
            }
        }

        // In the air it never leans less than 1, which gains the most speed. Small errors only choose the side.
        let size = (1.0 + strafes_needed.abs() - WEAVE_TOLERANCE).min(point.max_lean).max(1.0);
        Some(strafes_needed.signum() * size)
    }
}
