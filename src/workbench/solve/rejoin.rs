//! Tells when a route has come back to a line, so nearly that a rider can go on along that.

use super::route::Route;
use crate::workbench::rider::{Line, Point};

/// How far a route may be from a point of the line, across its way.
const NEAR: f32 = 72.0;
/// How far its velocity may be from the line's: this share of that, and this much besides.
const VELOCITY_SHARE: f32 = 0.08;
const VELOCITY_SLACK: f32 = 40.0;
/// It may have this much less energy, as a height, and more the faster it is.
const MOST_LACKING_ENERGY: f32 = 40.0;
const LACKING_ENERGY_PER_SPEED: f32 = 0.04;
/// Only so many of the line's points are looked at.
const MOST_POINTS: usize = 300;

pub struct Rejoin<'a> {
    line: &'a Line,
    first: usize,
}

impl<'a> Rejoin<'a> {
    /// At the point `first`, or later.
    pub fn new(line: &'a Line, first: usize) -> Self {
        Self { line, first }
    }

    /// The index of the point that the route is about to pass.
    pub fn point_met_by(&self, route: &Route) -> Option<usize> {
        let mut points = self.line.points.iter().enumerate().skip(self.first).take(MOST_POINTS);
        let (index, _) = points.find(|(_, point)| is_about_to_pass(route, point))?;
        Some(index)
    }
}

fn is_about_to_pass(route: &Route, point: &Point) -> bool {
    /// The time between a line's points.
    const SECONDS_BEFORE: f32 = 0.06;
    let player = route.simulation.player();
    let to_point = point.origin() - player.origin;
    let speed = point.velocity.length();
    if to_point.length_squared() > (NEAR + speed * SECONDS_BEFORE).powi(2) {
        return false;
    }
    let direction = point.velocity.normalize_or_zero();
    let is_in_line = to_point.dot(direction) > 0.0 && to_point.reject_from_normalized(direction).length() < NEAR;
    // More speed does no harm.
    let velocity_error = player.velocity.clamp_length_max(speed).distance(point.velocity);
    let gravity = route.simulation.rules().movement.gravity;
    let energy_surplus = (player.velocity.length_squared() - speed * speed) / 2.0 - gravity * to_point.z;
    is_in_line
        && velocity_error < speed * VELOCITY_SHARE + VELOCITY_SLACK
        && energy_surplus > -gravity * (MOST_LACKING_ENERGY + speed * LACKING_ENERGY_PER_SPEED)
        && !point.follows_a_teleport
        && point.stage == route.simulation.timer().stage
}
