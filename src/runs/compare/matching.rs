//! Matches two runs by place, with dynamic time warping.
//!
//! The best match of two halved lines says where to look for that of the whole ones, so the cost grows only with
//! their length. A match never goes back, so a line that crosses itself or laps a circuit is no trouble.

use super::motion::{Footing, Motion, Sample};
use crate::collision::Vec3;
use crate::files::{Error, Result};
use std::ops::Range;

/// One surfer flies higher than another over the same place, so height counts for less.
const PLACE_SCALE: Vec3 = Vec3::new(1.0, 1.0, 0.3);
/// Lines this short are matched in full, and longer ones within this many points of the halved lines' match.
const SHORT_LINE: usize = 512;
const LEEWAY: usize = 12;
/// Runs are of one route if they are this near for this share of the way.
const SAME_ROUTE: f32 = 1024.0;
const SHARE_OF_ROUTE: f32 = 0.25;
/// Further apart than this, they have taken different ways.
const SAME_WAY: f32 = 384.0;

/// One of my samples, and their run at that place.
#[derive(Clone, Copy, Debug)]
pub struct Pair {
    pub runs: [Sample; 2],
    /// Whether either run was teleported, or began a stage again, since the pair before.
    pub has_jump_cut: bool,
}

impl Pair {
    pub fn seconds(&self) -> [f64; 2] {
        self.runs.map(|sample| sample.seconds)
    }
}

/// A position as matching measures it.
pub fn place(origin: Vec3) -> Vec3 {
    origin * PLACE_SCALE
}

/// How far from `from` to `to` the nearest point to `place` is, from 0 to 1, and its distance.
pub fn nearest_between(from: Vec3, to: Vec3, place: Vec3) -> (f32, f32) {
    let share = ((place - from).dot(to - from) / (to - from).length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
    (share, from.lerp(to, share).distance(place))
}

/// A pair for each of my samples. The first joins the two starts, and the last the two ends.
pub fn pair_up([mine, theirs]: &[Motion; 2]) -> Result<Vec<Pair>> {
    let (mine, theirs) = (&mine.samples, &theirs.samples);
    let places = |samples: &[Sample]| samples.iter().map(|sample| place(sample.origin)).collect::<Vec<_>>();
    let (my_places, their_places) = (places(mine), places(theirs));
    let matches = warp(&my_places, &their_places).into_iter().zip(my_places);
    let mut nearest: Vec<_> = matches.map(|(matches, place)| nearest(theirs, &their_places, matches, place)).collect();
    let near = nearest.iter().filter(|(_, distance)| *distance < SAME_ROUTE).count();
    if (near as f32) < SHARE_OF_ROUTE * mine.len() as f32 {
        return Err(Error::new("the runs do not follow one route").hint("are they of the same map?".to_owned()));
    }
    match_forks_by_share(&mut nearest, mine, theirs);

    let (mut pairs, mut reached) = (Vec::with_capacity(mine.len()), (0, 0.0));
    for (index, (at, _)) in nearest.into_iter().enumerate() {
        let before = reached.0;
        reached = match index {
            0 => (0, 0.0),
            _ if index == mine.len() - 1 => (theirs.len() - 1, 0.0),
            _ if at > reached => at,
            _ => reached,
        };
        let (tick, share) = reached;
        let other = theirs[tick].towards(&theirs[(tick + 1).min(theirs.len() - 1)], share);
        let mut passed = theirs[before + 1..=tick].iter().chain([&mine[index]]);
        pairs.push(Pair {
            runs: [mine[index], other],
            has_jump_cut: passed.any(|sample| Footing::is_a_jump_cut(sample.footing)),
        });
    }
    Ok(pairs)
}

/// One of their samples and a share of the tick after it, and its distance from a place of mine.
type Nearest = ((usize, f32), f32);

/// Where the runs take different ways, as on a stage with two exits, the nearest place means nothing. There each
/// share of my way is matched with the same share of theirs.
fn match_forks_by_share(nearest: &mut [Nearest], mine: &[Sample], theirs: &[Sample]) {
    let apart: Vec<bool> = nearest.iter().map(|(_, distance)| *distance > SAME_WAY).collect();
    let mut end = 0;
    for same in apart.chunk_by(|a, b| a == b) {
        let fork = end..end + same.len();
        end = fork.end;
        let (parted, met) = (fork.start.saturating_sub(1), fork.end.min(mine.len() - 1));
        let (first, last) = (nearest[parted].0.0, if met == fork.end { nearest[met].0.0 } else { theirs.len() - 1 });
        let my_length = mine[met].distance - mine[parted].distance;
        if !same[0] || last <= first || my_length < SAME_WAY {
            continue;
        }
        for index in fork {
            let share = (mine[index].distance - mine[parted].distance) / my_length;
            let wanted = theirs[first].distance + share * (theirs[last].distance - theirs[first].distance);
            let tick = first + theirs[first + 1..last].partition_point(|sample| sample.distance < wanted);
            let step = theirs[tick + 1].distance - theirs[tick].distance;
            nearest[index].0 =
                (tick, if step > 0.0 { ((wanted - theirs[tick].distance) / step).min(1.0) } else { 0.0 });
        }
    }
}

/// Where their line is nearest to `place`, around `matches`.
fn nearest(theirs: &[Sample], places: &[Vec3], matches: Range<usize>, place: Vec3) -> Nearest {
    let samples = matches.clone().map(|tick| ((tick, 0.0), places[tick].distance(place)));
    let moves = (matches.start.saturating_sub(1)..matches.end.min(theirs.len() - 1))
        .filter(|tick| !theirs[tick + 1].footing.is_a_jump_cut())
        .map(|tick| {
            let (share, distance) = nearest_between(places[tick], places[tick + 1], place);
            ((tick, share), distance)
        });
    samples.chain(moves).min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or(((matches.start, 0.0), f32::MAX))
}

/// For each of my points, the points of theirs that the best match gives it.
fn warp(mine: &[Vec3], theirs: &[Vec3]) -> Vec<Range<usize>> {
    if mine.len().min(theirs.len()) <= LEEWAY || mine.len().max(theirs.len()) <= SHORT_LINE {
        return warp_within(mine, theirs, &vec![0..theirs.len(); mine.len()]);
    }
    let halved =
        |line: &[Vec3]| -> Vec<Vec3> { line.chunks(2).map(|two| two[0].midpoint(two[two.len() - 1])).collect() };
    let coarse = warp(&halved(mine), &halved(theirs));
    let window = |index: usize| {
        let first = coarse[(index / 2).saturating_sub(LEEWAY)].start.saturating_sub(LEEWAY);
        let end = coarse[(index / 2 + LEEWAY).min(coarse.len() - 1)].end + LEEWAY;
        2 * first..(2 * end).min(theirs.len())
    };
    warp_within(mine, theirs, &(0..mine.len()).map(window).collect::<Vec<_>>())
}

/// Which of the lines went on a point.
#[derive(Clone, Copy)]
enum Step {
    Both,
    Mine,
    Theirs,
}

fn warp_within(mine: &[Vec3], theirs: &[Vec3], windows: &[Range<usize>]) -> Vec<Range<usize>> {
    let mut steps = Vec::with_capacity(windows.iter().map(Range::len).sum());
    // The least cost of reaching each of their points, one place on so that there is a column before the first.
    let mut costs = vec![f64::INFINITY; theirs.len() + 1];
    costs[0] = 0.0;
    for (point, window) in mine.iter().zip(windows) {
        let mut diagonal = std::mem::replace(&mut costs[window.start], f64::INFINITY);
        for column in window.clone() {
            let distance = f64::from(point.distance(theirs[column]));
            // A step of both counts twice, or else it would be favoured and would pair ticks rather than places.
            let mut best = (diagonal + distance, Step::Both);
            diagonal = costs[column + 1];
            for other in [(diagonal, Step::Mine), (costs[column], Step::Theirs)] {
                if other.0 < best.0 {
                    best = other;
                }
            }
            costs[column + 1] = best.0 + distance;
            steps.push(best.1);
        }
    }

    let mut matches = vec![0..0; mine.len()];
    let mut column = theirs.len() - 1;
    for (row, window) in windows.iter().enumerate().rev() {
        let steps = steps.split_off(steps.len() - window.len());
        column = column.clamp(window.start, window.end - 1);
        let end = column + 1;
        while column > window.start && matches!(steps[column - window.start], Step::Theirs) {
            column -= 1;
        }
        matches[row] = column..end;
        column = column.saturating_sub(usize::from(matches!(steps[column - window.start], Step::Both)));
    }
    matches
}
