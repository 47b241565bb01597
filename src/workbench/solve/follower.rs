//! Steers along a line with the strafes that gain most, so that a change early in a run does not spoil the rest.

use super::line::{Footwork, Line, Point};
use super::manoeuvre::{PITCH, SLOWEST_WEAVE, angle_past};
use super::route::Route;
use crate::collision::Vec3;
use crate::movement::{Buttons, Command, Mode, Surface, View, WaterLevel, turn_between};
use crate::workbench::steering::{heading, turned_towards};
use bevy::math::Vec2;

/// It heads back to the line over the distance of this time, and at least `NEAREST_AIM` units.
const AIM_SECONDS: f32 = 0.18;
const NEAREST_AIM: f32 = 40.0;
/// It turns with the line this many points early, to make up for its own lag.
const LEAD: f32 = 0.5;
/// The share of an error of heading that one tick on a ramp mends.
const RAMP_GAIN: f32 = 0.3;
/// Weaving puts the heading off by up to this many strafes' worth, which is no error.
const WEAVE: f32 = 1.5;
/// In degrees: how far past the aim it may push on a floor, and how near its ideal the view counts as there.
const WIDEST_PUSH: f32 = 30.0;
const AIMED: f32 = 0.01;
/// A ramp is held for this many ticks after it was last touched.
const HOLD_TICKS: u32 = 2;

#[derive(Clone)]
pub struct Follower {
    pub route: Route,
    /// The last point passed.
    pub index: usize,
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
        let (simulation, player) = (&self.route.simulation, self.route.simulation.player());
        self.ticks_on_a_floor = if player.on_ground() { self.ticks_on_a_floor + 1 } else { 0 };
        self.ticks_off_a_ramp = self.ticks_off_a_ramp.saturating_add(1);
        if let Some(contact) = simulation.report().contacts.iter().find(|it| it.surface == Surface::Ramp) {
            (self.ramp_normal, self.ticks_off_a_ramp) = (contact.normal, 0);
        }
        if simulation.teleported() {
            let onward = (self.index + 1..line.0.len()).find(|&index| line.0[index].follows_a_teleport);
            (self.index, self.ticks_off_a_ramp) = (onward.unwrap_or(self.index), u32::MAX);
        }
        let place = player.origin.truncate();
        while line.next(self.index).is_some_and(|next| (place - next).dot(next - line.0[self.index].place) >= 0.0) {
            self.index += 1;
        }
        command
    }

    /// The level direction in which to move.
    fn aim(&self, line: &Line) -> Vec2 {
        let player = self.route.simulation.player();
        let (from, here) = (line.0[self.index].place, line.direction(self.index));
        let offset = player.origin.truncate() - from;
        let (along, direction) = line.next(self.index).map_or((here, here), |next| {
            let share = offset.dot(next - from) / next.distance_squared(from).max(1.0);
            let direction = here.lerp(line.direction(self.index + 1), share.max(0.0) + LEAD);
            ((next - from).normalize_or_zero(), direction)
        });
        let back = along.perp_dot(offset) / (player.speed() * AIM_SECONDS).max(NEAREST_AIM);
        direction - along.perp() * back.clamp(-1.0, 1.0)
    }

    fn command(&self, line: &Line, turn_rate: f32) -> Command {
        let (simulation, point) = (&self.route.simulation, &line.0[self.index]);
        let (player, parameters) = (simulation.player(), &simulation.rules().movement);
        let most_turn = turn_rate * parameters.tick_interval;
        let looking = |yaw: f32| View { pitch: PITCH, yaw: turned_towards(player.view.yaw, yaw, most_turn) };
        let (aim, speed) = (heading(self.aim(line).extend(0.0)), player.speed());
        let course = if speed > 1.0 { heading(player.velocity) } else { aim };
        let error = turn_between(course, aim);

        let is_swimming = player.water_level >= WaterLevel::Waist;
        let jumps = match point.footwork {
            Footwork::Run => false,
            Footwork::Jump => is_swimming || player.on_ground(),
            Footwork::JumpLate => is_swimming || self.ticks_on_a_floor > 1,
        };
        let mut buttons = if jumps { Buttons::JUMP } else { Buttons::NONE };
        if point.ducks && !player.on_ground() {
            buttons |= Buttons::DUCK;
        }
        if (player.on_ground() && !jumps) || is_swimming || player.mode != Mode::Walk {
            // On a floor the velocity trails the keys, so they push past the aim.
            let push = aim + error.clamp(-WIDEST_PUSH, WIDEST_PUSH);
            let view = looking(push);
            let nearest = keys_around()[(turn_between(view.yaw, push) / 45.0).round().rem_euclid(8.0) as usize];
            return Command::new(view, buttons | nearest);
        }

        let Some(lean) = self.lean(point, error.to_radians() * speed) else {
            return Command::new(looking(course), buttons);
        };
        let ideal = course + lean.signum() * angle_past(parameters, lean.abs(), speed);
        let view = looking(if speed < SLOWEST_WEAVE { aim } else { ideal });
        if turn_between(view.yaw, ideal).abs() < AIMED {
            return Command::new(view, buttons | if lean > 0.0 { Buttons::LEFT } else { Buttons::RIGHT });
        }
        // While the view lags, as after a teleport, other keys may come nearer to the push that is wanted.
        let velocity = player.velocity.truncate();
        let push = |towards: Vec2| towards * (parameters.air_max_wishspeed - velocity.dot(towards)).max(0.0);
        let wanted = push(-View { pitch: 0.0, yaw: ideal }.flat_axes().1.truncate() * lean.signum());
        let (mut towards, mut best) = (view.flat_axes().0.truncate(), (wanted.length_squared(), Buttons::NONE));
        for keys in keys_around() {
            let miss = push(towards).distance_squared(wanted);
            best = if miss < best.0 { (miss, keys) } else { best };
            towards = towards.rotate(Vec2::splat(std::f32::consts::FRAC_1_SQRT_2));
        }
        Command::new(view, buttons | best.1)
    }

    /// How hard to strafe, as a manoeuvre counts it, for a velocity that lacks `lack` to the left. `None` for no key.
    fn lean(&self, point: &Point, lack: f32) -> Option<f32> {
        let simulation = &self.route.simulation;
        let (parameters, normal) = (&simulation.rules().movement, self.ramp_normal);
        let strafes = lack / parameters.air_max_wishspeed.max(1.0);
        if self.ticks_off_a_ramp < HOLD_TICKS {
            let inward = normal.truncate().perp_dot(simulation.player().velocity.truncate()).signum();
            // A ramp takes most of a push, and gravity pulls the other way. A steady light push loses least to it.
            let pull = parameters.gravity * parameters.tick_interval * normal.z * normal.truncate().length();
            let lean = strafes * inward * RAMP_GAIN + pull / parameters.air_max_wishspeed.max(1.0);
            if lean > 0.0 {
                return Some(inward * (lean / (normal.z * normal.z).max(0.1)).min(point.firmest_lean));
            } else if strafes.abs() < WEAVE {
                return None;
            }
        }
        Some(strafes.signum() * (1.0 + strafes.abs() - WEAVE).min(point.firmest_lean).max(1.0))
    }
}

/// The keys that push forward, and then each 45° farther to the left.
fn keys_around() -> [Buttons; 8] {
    let [forward, left, back, right] = [Buttons::FORWARD, Buttons::LEFT, Buttons::BACK, Buttons::RIGHT];
    [forward, forward | left, left, left | back, back, back | right, right, right | forward]
}
