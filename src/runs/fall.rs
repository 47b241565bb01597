//! How fast a recorded player falls, which gives the gravity if the tick is known, and the tick if the gravity is.

use super::Frame;

pub const USUAL_GRAVITY: f32 = 800.0;

/// A fall counts if it is this steady for this many ticks.
const STEADY_TICKS: usize = 6;
const STEADY_WITHIN: f32 = 0.05;
/// The steepest few of the steady falls are passed over, because a trigger can add gravity.
const STEEPEST_SHARE: usize = 30;
/// Falls that differ by no more than this share are taken as the same one, and averaged.
const SAME_FALL: f32 = 0.02;

/// How much longer each tick's drop is than the last in free fall: gravity × the tick squared.
///
/// A ramp only ever slows a fall, so free fall is the steepest steady one.
pub fn fall_per_tick(frames: &[Frame]) -> Option<f32> {
    let drops: Vec<f32> =
        frames.windows(3).map(|three| 2.0 * three[1].origin.z - three[0].origin.z - three[2].origin.z).collect();
    let mut falls: Vec<f32> = drops.windows(STEADY_TICKS).filter_map(steady_fall).collect();
    falls.sort_by(|a, b| b.total_cmp(a));
    let steep = *falls.get(falls.len() / STEEPEST_SHARE)?;
    falls.retain(|fall| (fall - steep).abs() <= steep * SAME_FALL);
    Some(mean(&falls))
}

/// The mean of some drops, if they are downward and all close to it.
fn steady_fall(drops: &[f32]) -> Option<f32> {
    let fall = mean(drops);
    let is_steady = fall > 0.0 && drops.iter().all(|drop| (drop - fall).abs() < fall * STEADY_WITHIN);
    if is_steady { Some(fall) } else { None }
}

fn mean(numbers: &[f32]) -> f32 {
    (numbers.iter().copied().map(f64::from).sum::<f64>() / numbers.len() as f64) as f32
}
