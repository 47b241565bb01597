//! The figure of a surfer on a board. It leans with the ramp under it, and points the way that it strafes.

use super::sketch::{Joint, Sketch};
use crate::movement::{STANDING_EYES, STANDING_HULL, View};
use bevy::prelude::*;

/// The arm that points, and its arrow, have this colour on every rider.
const POINTER_COLOUR: Color = Color::srgb(1.0, 0.93, 0.25);
/// Below this speed the board lies along the view, and above it along the way that the rider goes.
const GLIDING_SPEED: f32 = 300.0;
/// The share of the board's tilt that the body takes on.
const LEAN_WITH_RAMP: f32 = 0.7;
/// How far the shoulders go to the side that the rider strafes to, a unit of height.
const LEAN_INTO_STRAFE: f32 = 0.3;

/// In Source's axes.
#[derive(Clone, Copy)]
pub struct Rider {
    /// The middle of the bottom of the hull.
    pub origin: Vec3,
    pub eye_height: f32,
    pub view: View,
    pub velocity: Vec3,
    /// The normal of the surface under the rider. In the air it is up.
    pub surface_normal: Vec3,
    /// From 1 for a strafe to the left, to -1 for one to the right.
    pub strafe: f32,
    pub colour: Color,
}

/// A place and three axes: X is forward, Y is left and Z is up.
#[derive(Clone, Copy)]
struct Frame {
    origin: Vec3,
    axes: Mat3,
}

impl Frame {
    /// Its forward axis is as near to `heading` as `up` allows.
    fn new(origin: Vec3, heading: Vec3, up: Vec3) -> Self {
        let left = up.cross(heading).normalize_or(Vec3::Y);
        Self { origin, axes: Mat3::from_cols(left.cross(up), left, up) }
    }

    fn at(&self, forward: f32, left: f32, up: f32) -> Vec3 {
        self.origin + self.axes * Vec3::new(forward, left, up)
    }

    fn left(&self) -> Vec3 {
        self.axes.y_axis
    }
}

fn joint(position: Vec3, half_width: f32, half_thickness: f32) -> Joint {
    Joint { position, girth: Vec2::new(half_width, half_thickness) }
}

fn round_joint(position: Vec3, radius: f32) -> Joint {
    joint(position, radius, radius)
}

// The measures of the body are in units, and were chosen for their looks alone.
impl Rider {
    pub fn sketch(&self, sketch: &mut Sketch) {
        let (facing, right) = self.view.flat_axes();
        let board = self.board_frame(facing);
        let upright = Vec3::Z.lerp(self.surface_normal, LEAN_WITH_RAMP).normalize();
        // Ducking bends the knees.
        let hip_height = 29.0 - (STANDING_EYES - self.eye_height) * 0.8;
        let hips = Frame::new(board.at(-2.0, 0.0, 2.0) + upright * hip_height, board.axes.x_axis, upright);
        let spine = (upright + facing * 0.3 - right * (self.strafe * LEAN_INTO_STRAFE)).normalize();
        let trunk = Frame::new(hips.origin, facing, spine);

        self.board(sketch, &board);
        for side in [1.0, -1.0] {
            self.leg(sketch, &board, &hips, side);
            self.arm(sketch, &trunk, side);
        }
        self.trunk_and_head(sketch, &trunk);
    }

    fn board_frame(&self, facing: Vec3) -> Frame {
        let normal = self.surface_normal;
        let share_of_glide = (self.velocity.truncate().length() / GLIDING_SPEED).min(1.0);
        let way = self.velocity.with_z(0.0).normalize_or(facing);
        // A rider who goes backwards still stands the same way on the board.
        let heading = facing.lerp(way * way.dot(facing).signum(), share_of_glide);
        // A ramp holds the hull up by its corner, and the board lies on the ramp itself.
        let clearance = normal.truncate().abs().dot(STANDING_HULL.reach.truncate());
        Frame::new(self.origin - normal * clearance, heading, normal)
    }

    /// The rider's colour, with a share of another in it.
    fn mixed_with(&self, other: Color, share: f32) -> Color {
        self.colour.mix(&other.with_alpha(self.colour.alpha()), share)
    }

    fn suit_colour(&self) -> Color {
        self.mixed_with(Color::srgb(0.05, 0.07, 0.12), 0.72)
    }

    fn board(&self, sketch: &mut Sketch, board: &Frame) {
        let tail = joint(board.at(-27.0, 0.0, 1.6), 5.5, 0.9);
        let behind = joint(board.at(-9.0, 0.0, 1.2), 9.5, 1.2);
        let ahead = joint(board.at(14.0, 0.0, 1.2), 9.0, 1.2);
        let nose = joint(board.at(35.0, 0.0, 4.0), 1.5, 0.6);
        let deck = self.mixed_with(Color::WHITE, 0.75);
        for (from, to, colour) in [(tail, behind, self.colour), (behind, ahead, deck), (ahead, nose, self.colour)] {
            sketch.limb(from, to, board.left(), colour);
        }
    }

    /// `side` is 1 for the left, which is also the front foot, and -1 for the right.
    fn leg(&self, sketch: &mut Sketch, board: &Frame, hips: &Frame, side: f32) {
        const THIGH: f32 = 17.0;
        let hip = hips.at(1.5 * side, 3.6 * side, 0.0);
        let ankle = board.at(10.0 * side - 2.0, 3.0 * side, 5.5);
        let bend = (THIGH * THIGH - hip.distance_squared(ankle) / 4.0).max(1.0).sqrt();
        let knee = hip.midpoint(ankle) + (hips.axes.x_axis + hips.left() * (0.35 * side)).normalize() * bend;
        let suit = self.suit_colour();
        sketch.limb(round_joint(hip, 4.2), round_joint(knee, 3.1), hips.left(), suit);
        sketch.limb(round_joint(knee, 3.1), round_joint(ankle, 2.1), hips.left(), suit);
        let heel = joint(board.at(10.0 * side - 4.5, 3.0 * side, 4.4), 2.3, 2.2);
        let toes = joint(board.at(10.0 * side + 4.5, 4.0 * side, 3.5), 2.2, 1.2);
        sketch.limb(heel, toes, board.left(), self.colour);
    }

    /// It hangs out for balance, and rises to point as the rider strafes to its side.
    fn arm(&self, sketch: &mut Sketch, trunk: &Frame, side: f32) {
        let pointing = (self.strafe * side).max(0.0);
        let shoulder = trunk.at(0.0, 8.0 * side, 19.5);
        let (_, right) = self.view.flat_axes();
        let outward = -right * side;
        let elbow = trunk.at(-3.0, 14.0 * side, 10.5).lerp(shoulder + outward * 12.0, pointing);
        let hand = trunk.at(5.0, 18.0 * side, 4.0).lerp(shoulder + outward * 24.0 + Vec3::Z, pointing);
        let forward = trunk.axes.x_axis;
        let forearm_colour = self.suit_colour().mix(&POINTER_COLOUR.with_alpha(self.colour.alpha()), pointing);
        sketch.limb(round_joint(shoulder, 2.9), round_joint(elbow, 2.3), forward, self.colour);
        sketch.limb(round_joint(elbow, 2.3), round_joint(hand, 1.7), forward, forearm_colour);
        if pointing > 0.1 {
            let tip = hand + outward * (4.0 + 9.0 * pointing);
            for rise in [8.0, -8.0] {
                let barb = tip + (Vec3::Z * rise - outward * 8.0) * pointing;
                sketch.limb(round_joint(barb, 1.5), round_joint(tip, 1.9), forward, forearm_colour);
            }
        }
    }

    fn trunk_and_head(&self, sketch: &mut Sketch, trunk: &Frame) {
        let seat = joint(trunk.at(0.0, 0.0, -2.0), 7.0, 4.6);
        let waist = joint(trunk.at(0.0, 0.0, 7.0), 5.8, 3.8);
        let chest = joint(trunk.at(0.5, 0.0, 21.0), 9.0, 4.8);
        sketch.limb(seat, waist, trunk.left(), self.suit_colour());
        sketch.limb(waist, chest, trunk.left(), self.colour);

        // The head stays nearly level, and follows the view.
        let forward = self.view.forward();
        let (facing, right) = self.view.flat_axes();
        let head_up = (right.cross(forward) + Vec3::Z + trunk.axes.z_axis * 0.5).normalize();
        let head = Frame::new(trunk.at(1.0, 0.0, 23.5), facing, head_up);
        let helmet = self.mixed_with(Color::WHITE, 0.8);
        sketch.limb(
            joint(head.at(0.5, 0.0, 1.0), 3.4, 3.9),
            joint(head.at(0.0, 0.0, 7.5), 4.2, 4.8),
            head.left(),
            helmet,
        );
        let [left_end, right_end] = [3.0, -3.0].map(|left| joint(head.at(3.6, left, 5.0), 1.5, 1.6));
        sketch.limb(left_end, right_end, head.axes.x_axis, self.mixed_with(Color::BLACK, 0.92));
    }
}
