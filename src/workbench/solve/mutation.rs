//! The small random changes that polishing tries on a line.

use super::sampling::{log_uniform, one_in, pick};
use crate::game::Random;
use crate::workbench::rider::{Footwork, Line, Point};
use bevy::math::Vec2;
use std::ops::Range;

/// The limits that a change may put on a stretch's lean. Up to 2, a strafe loses no speed.
const LEAN_LIMITS: [f32; 7] = [0.7, 1.0, 1.3, 1.7, 2.5, 4.0, 10.0];
/// About how many points a change covers, to each side of its middle.
const MIN_WIDTH: f32 = 2.0;
const MAX_WIDTH: f32 = 40.0;

/// The part of a line that a change covers.
struct Stretch {
    middle: usize,
    /// Over how many points the change fades out, before the middle and after it.
    reach_before: f32,
    reach_after: f32,
    /// The points within that reach, up to a teleport either way.
    indices: Range<usize>,
}

impl Stretch {
    fn around(line: &Line, middle: usize, reach_before: f32, reach_after: f32) -> Self {
        let earliest = middle.saturating_sub(reach_before as usize);
        let latest = middle + reach_after as usize;
        let first = (earliest..=middle).rfind(|&index| line.points[index].follows_a_teleport).unwrap_or(earliest);
        let last = (middle..latest).find(|&index| line.next_place(index).is_none()).unwrap_or(latest);
        Self { middle, reach_before, reach_after, indices: first..last + 1 }
    }

    /// How much of a change a point gets. It falls smoothly from 1 in the middle to 0 at both ends.
    fn weight(&self, index: usize) -> f32 {
        let offset = index as f32 - self.middle as f32;
        let reach = if offset < 0.0 { self.reach_before } else { self.reach_after };
        (1.0 - (offset / reach).powi(2)).powi(3)
    }
}

/// Makes a random change around the point `middle`, and returns the indices that it changed.
/// `history` holds earlier versions of the line.
pub fn mutate(line: &mut Line, middle: usize, history: &[Line], random: &mut Random) -> Range<usize> {
    let width = log_uniform(random, MIN_WIDTH, MAX_WIDTH);
    let reach_before = width * log_uniform(random, 0.5, 2.0);
    let reach_after = width * log_uniform(random, 0.5, 2.0);
    let stretch = Stretch::around(line, middle, reach_before, reach_after);
    // A wider stretch can be moved farther without a sharp turn.
    let distance = log_uniform(random, 0.03, 1.5) * width * width.sqrt();
    let signed_distance = distance * random.between(-1.0, 1.0).signum();

    // The length of each range is the percentage of changes that are of that kind.
    match random.below(100) {
        ..35 => bend(line, &stretch, signed_distance),
        35..45 => shift(line, &stretch, signed_distance, random),
        45..60 => smooth(line, &stretch, width, random),
        60..80 if !history.is_empty() => {
            extrapolate(line, history, random);
            return 0..line.points.len();
        }
        60..84 => straighten(line, stretch.indices.clone()),
        84..93 => {
            let max_lean = *pick(random, &LEAN_LIMITS);
            for point in &mut line.points[stretch.indices.clone()] {
                point.max_lean = max_lean;
            }
        }
        _ => {
            let ducks = one_in(random, 2);
            for point in &mut line.points[stretch.indices.clone()] {
                point.ducks = ducks;
            }
        }
    }
    stretch.indices
}

/// Changes what is done on the floor around the point `middle`, and returns the indices that it changed.
pub fn mutate_footwork(line: &mut Line, middle: usize, random: &mut Random) -> Range<usize> {
    let reach_before = log_uniform(random, 0.5, 8.0);
    let reach_after = log_uniform(random, 0.5, 8.0);
    let stretch = Stretch::around(line, middle, reach_before, reach_after);
    let footwork = *pick(random, &[Footwork::Run, Footwork::Jump, Footwork::JumpLate]);
    for point in &mut line.points[stretch.indices.clone()] {
        point.footwork = footwork;
    }
    stretch.indices
}

/// Moves each point of a stretch by its offset, faded towards the ends. All offsets are found before any point moves.
fn displace(line: &mut Line, stretch: &Stretch, offset_of: impl Fn(&Line, usize) -> Vec2) {
    let offsets: Vec<Vec2> =
        stretch.indices.clone().map(|index| offset_of(line, index) * stretch.weight(index)).collect();
    for (point, offset) in line.points[stretch.indices.clone()].iter_mut().zip(offsets) {
        point.place += offset;
    }
}

/// Bulges a stretch to its left, or for a negative distance to its right.
fn bend(line: &mut Line, stretch: &Stretch, distance: f32) {
    displace(line, stretch, |line, index| line.direction(index).perp() * distance);
}

/// Moves all of a stretch in one random direction.
fn shift(line: &mut Line, stretch: &Stretch, distance: f32, random: &mut Random) {
    let offset = Vec2::new(random.between(-1.0, 1.0), random.between(-1.0, 1.0)) * distance;
    displace(line, stretch, |_, _| offset);
}

/// Moves each point towards the middle between two neighbours. Near ones smooth the line, and far ones cut a corner.
fn smooth(line: &mut Line, stretch: &Stretch, width: f32, random: &mut Random) {
    let max_reach = log_uniform(random, 1.0, width) as usize;
    let strength = log_uniform(random, 0.1, 0.7);
    displace(line, stretch, |line, index| {
        let reach = max_reach.min(index - stretch.indices.start).min(stretch.indices.end - 1 - index);
        let midpoint = line.points[index - reach].place.midpoint(line.points[index + reach].place);
        (midpoint - line.points[index].place) * strength
    });
}

/// Moves the whole line on in the way that it has moved since an earlier version, or sometimes back.
/// Changes that worked together can keep a flight just over an edge, where any one of them alone would not.
fn extrapolate(line: &mut Line, history: &[Line], random: &mut Random) {
    let earlier = pick(random, history);
    let strength = log_uniform(random, 0.15, 1.5);
    let sign = if one_in(random, 3) { -1.0 } else { 1.0 };
    let factor = strength * sign;
    for (point, earlier_point) in line.points.iter_mut().zip(&earlier.points) {
        point.place += (point.place - earlier_point.place) * factor;
    }
}

/// Makes a stretch straight. If that shortens it, as it does a loop, it keeps only as many points as its length needs.
fn straighten(line: &mut Line, indices: Range<usize>) {
    let old_points = &line.points[indices.clone()];
    let old_steps = old_points.len() - 1;
    let from = old_points[0].place;
    let to = old_points[old_steps].place;
    let old_length: f32 = old_points.windows(2).map(|pair| pair[0].place.distance(pair[1].place)).sum();
    let steps_needed = (old_steps as f32 * from.distance(to) / old_length.max(1.0)).round() as usize;
    let new_steps = steps_needed.max(1).min(old_steps);

    let mut new_points = Vec::with_capacity(new_steps + 1);
    for step in 0..=new_steps {
        let share = step as f32 / new_steps.max(1) as f32;
        let old_point = old_points[(share * old_steps as f32).round() as usize];
        new_points.push(Point { place: from.lerp(to, share), ..old_point });
    }
    line.points.splice(indices, new_points);
}
