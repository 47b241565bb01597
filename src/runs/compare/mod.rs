//! Where one run loses time to another, and why.
//!
//! It reads positions and keys alone, so it needs no physics and takes other games' replays too. Each run's motion is
//! worked out, failed tries are cut out, and the two are matched by place. The gap is then charged to its causes, and
//! gathered into ramps and flights. Every pair of figures is `[mine, theirs]`.

mod blame;
mod cause;
mod matching;
mod motion;
mod pace;
mod retries;
mod sections;
mod stretches;

pub use cause::Cause;
pub use pace::Pace;
pub use sections::Section;
pub use stretches::SectionKind;

use super::Ghost;
use crate::files::{Error, Result};
use crate::game::Level;
use matching::Pair;
use motion::Motion;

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
        let (mine, theirs) = (mine.course.in_words(), theirs.course.in_words());
        return Err(Error::new(format!("the runs are of different courses: {mine} and {theirs}")));
    }
    let mut motions = [Motion::of(mine)?, Motion::of(theirs)?];
    for (stopped, other, ghost) in [(0, 1, theirs), (1, 0, mine)] {
        if [mine, theirs][stopped].seconds.is_none() {
            let reached = Pace::new(ghost).last_place_of(motions[stopped].samples.iter().map(|sample| sample.origin));
            motions[other].stop_at(reached);
        }
    }
    retries::cut(&mut motions)?;
    let pairs = matching::pair_up(&motions)?;
    let mut sections = sections::gather(&pairs, &motions, level.map(|level| (level, mine.course)));

    let recorded = pairs[pairs.len() - 1].seconds();
    let times = mine.seconds.zip(theirs.seconds).map_or(recorded, Into::into);
    if times != recorded {
        sections.push(Section::unrecorded(&pairs[pairs.len() - 1], times));
    }
    Ok(Comparison { times, sections, curve: curve(&pairs) })
}

fn curve(pairs: &[Pair]) -> Vec<CurvePoint> {
    let (last, rest) = (pairs.len() - 1, CURVE_POINTS - 1);
    let shown = (0..last).step_by(last.div_ceil(rest).max(1)).chain([last]).map(|index| &pairs[index]);
    shown
        .map(|pair| CurvePoint {
            distance: pair.runs[0].distance,
            seconds: pair.seconds(),
            speeds: pair.runs.map(|sample| sample.speed()),
        })
        .collect()
}
