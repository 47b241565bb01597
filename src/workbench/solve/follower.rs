//! Steers along a line with the strafes that gain most, so that a change early in a run does not spoil the rest.

use super::line::{Footwork, Line, Point};
use super::manoeuvre::{
    AIM_TOLERANCE, MIN_WEAVE_SPEED, can_air_strafe, is_swimming, jump_and_duck_keys, look_towards, strafe_angle,
    strafe_key,
};
use super::route::Route;
use crate::collision::Vec3;
use crate::movement::{Buttons, Command, Surface, View, turn_between};
use crate::workbench::steering::heading;
use bevy::math::Vec2;

/// A follower that is off the line aims to be back on it after this time, but not within less than this distance.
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

#[derive(Clone)]
pub struct Follower {
    pub route: Route,
    /// The index of the last point of the line that it passed.
    pub index: usize,
    /// The normal of the last ramp that it touched.
    ramp_normal: Vec3,
    ticks_off_a_ramp: u32,
    ticks_on_a_floor: u32,
}

impl Follower {
    pub fn new(route: Route) -> Self {
        Self { route, index: 0, ramp_normal: Vec3::Z, ticks_off_a_ramp: u32::MAX, ticks_on_a_floor: 0 }
    }

    /// Runs a tick, and returns its command.
    pub fn step(&mut self, line: &Line, turn_rate: f32) -> Command {
        let command = self.command(line, turn_rate);
        self.route.step(command);
        self.note_contacts();
        self.advance_along(line);
        command
    }

    fn note_contacts(&mut self) {
        let simulation = &self.route.simulation;
        self.ticks_on_a_floor = if simulation.player().on_ground() { self.ticks_on_a_floor + 1 } else { 0 };
        self.ticks_off_a_ramp = self.ticks_off_a_ramp.saturating_add(1);
        if let Some(contact) = simulation.report().contacts.iter().find(|contact| contact.surface == Surface::Ramp) {
            self.ramp_normal = contact.normal;
            self.ticks_off_a_ramp = 0;
        }
        if simulation.teleported() {
            self.ticks_off_a_ramp = u32::MAX;
        }
    }

    /// Moves `index` on over the points that the player has passed.
    fn advance_along(&mut self, line: &Line) {
        let simulation = &self.route.simulation;
        if simulation.teleported()
            && let Some(destination) = line.next_teleport_destination(self.index)
        {
            self.index = destination;
        }
        let place = simulation.player().origin.truncate();
        while let Some(next) = line.next_place(self.index) {
            let segment = next - line.points[self.index].place;
            let is_passed = (place - next).dot(segment) >= 0.0;
            if !is_passed {
                break;
            }
            self.index += 1;
        }
    }

    /// The level direction in which to move: along the line, and back towards it.
    fn wanted_direction(&self, line: &Line) -> Vec2 {
        let player = self.route.simulation.player();
        let last = line.points[self.index].place;
        let offset = player.origin.truncate() - last;

        let mut line_direction = line.direction(self.index);
        let mut segment_direction = line_direction;
        if let Some(next) = line.next_place(self.index) {
            let share_passed = offset.dot(next - last) / next.distance_squared(last).max(1.0);
            line_direction = line_direction.lerp(line.direction(self.index + 1), share_passed.max(0.0) + LEAD_POINTS);
            segment_direction = (next - last).normalize_or_zero();
        }

        let distance_to_the_left = segment_direction.perp_dot(offset);
        let rejoin_distance = (player.speed() * REJOIN_SECONDS).max(MIN_REJOIN_DISTANCE);
        let correction = (distance_to_the_left / rejoin_distance).clamp(-1.0, 1.0);
        line_direction - segment_direction.perp() * correction
    }

    fn command(&self, line: &Line, turn_rate: f32) -> Command {
        let player = self.route.simulation.player();
        let parameters = &self.route.simulation.rules().movement;
        let point = &line.points[self.index];
        let max_turn = turn_rate * parameters.tick_interval;
        let speed = player.speed();
        let wanted_course = heading(self.wanted_direction(line).extend(0.0));
        let course = if speed > 1.0 { heading(player.velocity) } else { wanted_course };
        let course_error = turn_between(course, wanted_course);

        let jumps = self.jumps(point.footwork);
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

    fn jumps(&self, footwork: Footwork) -> bool {
        let player = self.route.simulation.player();
        match footwork {
            Footwork::Run => false,
            Footwork::Jump => is_swimming(player) || player.on_ground(),
            Footwork::JumpLate => is_swimming(player) || self.ticks_on_a_floor > 1,
        }
    }

    /// The keys whose push with `view` is most like the strafe key's with the ideal view. It may be none.
    /// The view lags when it cannot turn fast enough, as after a teleport.
    fn keys_for_a_lagging_view(&self, view: View, ideal_yaw: f32, lean: f32) -> Buttons {
        let simulation = &self.route.simulation;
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
        let simulation = &self.route.simulation;
        let parameters = &simulation.rules().movement;
        let speed_per_strafe = parameters.air_max_wishspeed.max(1.0);
        let strafes_needed = leftward_speed_lacking / speed_per_strafe;

        if self.ticks_off_a_ramp < RAMP_HOLD_TICKS {
            let normal = self.ramp_normal;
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

/// The keys that push most nearly in the direction that is `angle` degrees to the left of the view.
fn keys_towards(angle: f32) -> Buttons {
    let eighths_of_a_turn = (angle / 45.0).round().rem_euclid(8.0) as usize;
    keys_by_direction()[eighths_of_a_turn]
}

/// The keys that push forward, and then each 45° farther to the left.
fn keys_by_direction() -> [Buttons; 8] {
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
