//! A few positions of a run, by which a copy of it is known.
//!
//! Anyone can download a replay, and change its bytes without changing the run: its pitch, the wait before it, a hair
//! of its yaw. But no two runs that people make stay within half a unit of each other, on the clock.

use crate::collision::Vec3;
use crate::runs::Ghost;

const POINTS: usize = 32;
const SAME_PLACE: f32 = 0.5;
/// A copy may differ in this many points, so that changing only how it ends does not hide it.
const DIFFERING_POINTS: usize = 3;
/// Copies' landmarks differ by at most this.
pub const LANDMARK_LEEWAY: f64 = 1.0;

/// Evenly spaced positions, the first at the start.
pub fn trace_of(ghost: &Ghost, seconds: f64) -> Vec<u8> {
    places(ghost, seconds).flat_map(|place| place.to_array()).flat_map(f32::to_le_bytes).collect()
}

/// Whether `ghost` follows the trace of a run that took `seconds`.
pub fn follows(ghost: &Ghost, trace: &[u8], seconds: f64) -> bool {
    let numbers: Vec<f32> = trace.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
    let pairs = numbers.as_chunks().0.iter().copied().map(Vec3::from_array).zip(places(ghost, seconds));
    pairs.filter(|(theirs, mine)| theirs.distance(*mine) <= SAME_PLACE).count() + DIFFERING_POINTS >= POINTS
}

fn places(ghost: &Ghost, seconds: f64) -> impl Iterator<Item = Vec3> {
    (0..POINTS).map(move |point| ghost.at(seconds * point as f64 / POINTS as f64).0.origin)
}

/// One number for the place at a round time in the middle of the run, so that an index can find likely originals.
///
/// The first is the run's own. The others are those that it would have as a much shorter or longer run.
pub fn landmarks(ghost: &Ghost, seconds: f64) -> [f64; 3] {
    const LATEST_SHARE: f64 = 0.85;
    let round_time = (seconds * LATEST_SHARE).log2().floor().exp2();
    [1.0, 0.5, 2.0].map(|scale| ghost.at(round_time * scale).0.origin.element_sum().into())
}
