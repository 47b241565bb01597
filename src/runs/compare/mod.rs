//! Where one run loses time to another, and why.
//!
//! It reads positions and keys alone, so it needs no physics and takes other games' replays too. Each run's motion is
//! worked out, failed tries are cut out, and the two are matched by place. The gap is then charged to its causes, and
//! gathered into ramps and flights. Every pair of figures is `[mine, theirs]`.

mod blame;
mod cause;
mod matching;
mod motion;
mod names;
mod pace;
mod retries;
mod samples;
mod sections;
mod stretches;
mod warping;

pub use cause::Cause;
pub use pace::Pace;
pub use sections::Section;
pub use stretches::SectionKind;

use super::Ghost;
use crate::files::{Error, Result};
use crate::game::Level;
use matching::Pair;
use motion::Motion;

/// The most points that a curve has. It is plenty for a plot.
const CURVE_POINTS: usize = 1000;
const WORST_PLACES: usize = 3;
/// A loss that would be shown as 0.00 is not worth a player's attention.
const SMALLEST_LOSS: f64 = 0.005;

#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    /// If a run did not finish, the clocks at the last place that both reached.
    pub times: [f64; 2],
    /// In the order of the course.
    pub sections: Vec<Section>,
    pub curve: Vec<CurvePoint>,
}

/// Both runs at one place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CurvePoint {
    /// Along my line, without its teleports and failed tries.
    pub distance: f32,
    pub seconds: [f64; 2],
    /// Horizontal.
    pub speeds: [f32; 2],
}

impl CurvePoint {
    pub fn gap(&self) -> f64 {
        self.seconds[0] - self.seconds[1]
    }
}

impl Comparison {
    /// My time less theirs. The sections' losses add up to it.
    pub fn gap(&self) -> f64 {
        self.times[0] - self.times[1]
    }

    /// The three sections that lost the most, worst first.
    pub fn worst(&self) -> Vec<&Section> {
        let is_a_loss = |section: &&Section| section.lost >= SMALLEST_LOSS && section.kind != SectionKind::Unrecorded;
        let mut losses: Vec<&Section> = self.sections.iter().filter(is_a_loss).collect();
        losses.sort_by(|a, b| b.lost.total_cmp(&a.lost));
        losses.truncate(WORST_PLACES);
        losses
    }
}

/// Compares two runs of one course. The level only serves to name each section's stage.
pub fn compare(mine: &Ghost, theirs: &Ghost, level: Option<&Level>) -> Result<Comparison> {
    if mine.course != theirs.course {
        let my_course = mine.course.in_words();
        let their_course = theirs.course.in_words();
        return Err(Error::new(format!("the runs are of different courses: {my_course} and {their_course}")));
    }
    let mut my_motion = Motion::of(mine)?;
    let mut their_motion = Motion::of(theirs)?;
    // If a run did not finish, the other is compared only as far as it got.
    if mine.seconds.is_none() {
        their_motion.stop_at(time_at_end_of(&my_motion, theirs));
    }
    if theirs.seconds.is_none() {
        my_motion.stop_at(time_at_end_of(&their_motion, mine));
    }
    let mut motions = [my_motion, their_motion];
    retries::cut(&mut motions)?;
    let pairs = matching::pair_up(&motions)?;
    let mut sections = sections::gather(&pairs, &motions, level, mine.course);

    let last_pair = &pairs[pairs.len() - 1];
    let recorded_times = last_pair.seconds();
    let times = match (mine.seconds, theirs.seconds) {
        (Some(my_time), Some(their_time)) => [my_time, their_time],
        _ => recorded_times,
    };
    if times != recorded_times {
        sections.push(Section::unrecorded(last_pair, times));
    }
    Ok(Comparison { times, sections, curve: curve(&pairs) })
}

/// The clock of `other` at the last place of its line that an unfinished run came to.
fn time_at_end_of(unfinished: &Motion, other: &Ghost) -> f64 {
    let origins: Vec<_> = unfinished.samples.iter().map(|sample| sample.origin).collect();
    Pace::new(other).seconds_at_end_of(&origins)
}

/// Evenly spaced pairs, and always the last.
fn curve(pairs: &[Pair]) -> Vec<CurvePoint> {
    let point_of =
        |pair: &Pair| CurvePoint { distance: pair.mine().distance, seconds: pair.seconds(), speeds: pair.speeds() };
    let last = pairs.len() - 1;
    let stride = last.div_ceil(CURVE_POINTS - 1).max(1);
    let mut curve: Vec<CurvePoint> = pairs[..last].iter().step_by(stride).map(point_of).collect();
    curve.push(point_of(&pairs[last]));
    curve
}
