//! The flaws of a RON map that show in its layout alone.

use super::Pace;
use crate::collision::Vec3;
use crate::map::native::{LaidRamp, Layout, RIDE_DEPTH};
use crate::movement::{Parameters, Surface};
use std::ops::Range;

/// As the checker has it: a lower lip does no harm, and a higher one is a step that is meant.
const LIP_HEIGHTS: Range<f32> = 1.0 / 32.0..16.0;
/// Across a gap as wide as this, a rider flies and lands.
const PLAYERS_WIDTH: f32 = 32.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flaw {
    Seam,
    Walkable,
    LongGap,
    FlownOver,
    TooHigh,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mark {
    pub flaw: Flaw,
    pub position: Vec3,
    /// The rider whom it stops, if the other gets by.
    pub only_for: Option<Pace>,
}

impl Mark {
    pub fn text(&self) -> String {
        let flaw = match self.flaw {
            Flaw::Seam => "A seam: this ramp sticks out",
            Flaw::Walkable => "Too flat to surf",
            Flaw::LongGap => "The gap is too long",
            Flaw::FlownOver => "This ramp is missed",
            Flaw::TooHigh => "Too high to climb",
        };
        match self.only_for {
            Some(Pace::Slow) => format!("{flaw}, for a slow rider"),
            Some(Pace::Fast) => format!("{flaw}, for a fast rider"),
            None => flaw.to_owned(),
        }
    }
}

pub(super) fn of_shapes(layout: &Layout, parameters: &Parameters) -> Vec<Mark> {
    let mut marks = Vec::new();
    for ramp in &layout.ramps {
        let mut pieces = 0..ramp.sections.len() - 1;
        if let Some(piece) = pieces.find(|&piece| parameters.surface(ramp.normal(piece)) == Surface::Floor) {
            let position = ramp.on_face(piece, 0.5).midpoint(ramp.on_face(piece + 1, 0.5));
            marks.push(Mark { flaw: Flaw::Walkable, position, only_for: None });
        }
        if let Some(position) = ramp.follows.and_then(|before| seam_between(&layout.ramps[before], ramp)) {
            marks.push(Mark { flaw: Flaw::Seam, position, only_for: None });
        }
    }
    marks
}

/// Where the front of a ramp makes a lip with the end of the one before.
fn seam_between(before: &LaidRamp, ramp: &LaidRamp) -> Option<Vec3> {
    if ramp.is_joined || ramp.end.face != before.end.face {
        return None;
    }
    let last = before.sections.len() - 1;
    let normal = before.normal(last - 1);
    let ridge = before.on_face(last, 0.0);
    let foot = before.on_face(last, 1.0);
    let is_a_lip = |front: &Vec3| {
        let along_the_edge = ((*front - ridge).dot(foot - ridge) / ridge.distance_squared(foot)).clamp(0.0, 1.0);
        let gap = *front - ridge.lerp(foot, along_the_edge);
        gap.length() < PLAYERS_WIDTH && LIP_HEIGHTS.contains(&gap.dot(normal))
    };
    [RIDE_DEPTH, 0.1, 0.6, 0.9].map(|depth| ramp.on_face(0, depth)).into_iter().find(is_a_lip)
}
