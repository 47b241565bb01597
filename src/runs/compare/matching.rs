//! Matches two runs by place: for each of my samples, it finds where their run was at the same part of the course.

use super::motion::Motion;
use super::samples::Sample;
use super::warping::warp;
use crate::collision::Vec3;
use crate::files::{Error, Result};
use std::ops::Range;

/// One surfer flies higher than another over the same place, so height counts for less.
const PLACE_SCALE: Vec3 = Vec3::new(1.0, 1.0, 0.3);
/// Runs are of one route if they are this near for this share of the way.
const SAME_ROUTE: f32 = 1024.0;
const SHARE_OF_ROUTE: f32 = 0.25;
/// Further apart than this, they have taken different ways.
const SAME_WAY: f32 = 384.0;

/// One of my samples, and their run at that place.
#[derive(Clone, Copy, Debug)]
pub struct Pair {
    /// `[mine, theirs]`.
    pub runs: [Sample; 2],
    /// Whether either run was teleported, or began a stage again, since the pair before.
    pub has_jump_cut: bool,
}

impl Pair {
    pub fn mine(&self) -> &Sample {
        &self.runs[0]
    }

    pub fn theirs(&self) -> &Sample {
        &self.runs[1]
    }

    pub fn seconds(&self) -> [f64; 2] {
        self.runs.map(|sample| sample.seconds)
    }

    pub fn speeds(&self) -> [f32; 2] {
        self.runs.map(|sample| sample.speed())
    }

    /// How much a quantity has grown in each run since an earlier pair.
    pub fn growth_since(&self, earlier: &Self, quantity: impl Fn(&Sample) -> f64) -> [f64; 2] {
        [0, 1].map(|run| quantity(&self.runs[run]) - quantity(&earlier.runs[run]))
    }
}

/// A moment of their run. Moments sort by time.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Moment {
    /// The index of a sample.
    tick: usize,
    /// How far it is from that sample to the next, from 0 to 1.
    share: f32,
}

impl Moment {
    fn at_tick(tick: usize) -> Self {
        Self { tick, share: 0.0 }
    }
}

/// The moment at which their run is nearest to a place of mine.
#[derive(Clone, Copy)]
struct Nearest {
    moment: Moment,
    distance: f32,
}

/// The point of a segment that is nearest to a place.
pub struct Projection {
    /// How far along the segment it is, from 0 to 1.
    pub share: f32,
    /// How far it is from the place.
    pub distance: f32,
}

/// A position as matching measures it.
pub fn place_of(origin: Vec3) -> Vec3 {
    origin * PLACE_SCALE
}

/// Projects `place` onto the segment between `from` and `to`.
pub fn project(from: Vec3, to: Vec3, place: Vec3) -> Projection {
    let segment = to - from;
    let share = ((place - from).dot(segment) / segment.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
    Projection { share, distance: from.lerp(to, share).distance(place) }
}

/// A pair for each of my samples. The first joins the two starts, and the last the two ends.
pub fn pair_up(motions: &[Motion; 2]) -> Result<Vec<Pair>> {
    let mine = &motions[0].samples;
    let theirs = &motions[1].samples;
    let mut nearest = nearest_moments(mine, theirs);
    let near_count = nearest.iter().filter(|nearest| nearest.distance < SAME_ROUTE).count();
    if (near_count as f32) < SHARE_OF_ROUTE * mine.len() as f32 {
        return Err(Error::new("the runs do not follow one route").hint("are they of the same map?".to_owned()));
    }
    for fork in forks(&nearest) {
        match_fork_by_share(&mut nearest, fork, mine, theirs);
    }

    let their_last_tick = theirs.len() - 1;
    let mut pairs = Vec::with_capacity(mine.len());
    // It never goes back, even if an earlier moment is nearer.
    let mut reached = Moment::at_tick(0);
    for (index, &my_sample) in mine.iter().enumerate() {
        let tick_before = reached.tick;
        if index == mine.len() - 1 {
            reached = Moment::at_tick(their_last_tick);
        } else if index > 0 && nearest[index].moment > reached {
            reached = nearest[index].moment;
        }
        let next_tick = (reached.tick + 1).min(their_last_tick);
        let their_sample = theirs[reached.tick].towards(&theirs[next_tick], reached.share);
        let passed = &theirs[tick_before + 1..=reached.tick];
        let has_jump_cut =
            my_sample.footing.is_a_jump_cut() || passed.iter().any(|sample| sample.footing.is_a_jump_cut());
        pairs.push(Pair { runs: [my_sample, their_sample], has_jump_cut });
    }
    Ok(pairs)
}

/// For each of my samples, the nearest moment of theirs at that part of the course.
fn nearest_moments(mine: &[Sample], theirs: &[Sample]) -> Vec<Nearest> {
    let my_places: Vec<Vec3> = mine.iter().map(|sample| place_of(sample.origin)).collect();
    let their_places: Vec<Vec3> = theirs.iter().map(|sample| place_of(sample.origin)).collect();
    let matches = warp(&my_places, &their_places);
    matches
        .into_iter()
        .zip(my_places)
        .map(|(ticks, place)| nearest_around(theirs, &their_places, ticks, place))
        .collect()
}

/// Where their line is nearest to `place`: at one of `ticks`, or during a move to or from one.
fn nearest_around(theirs: &[Sample], their_places: &[Vec3], ticks: Range<usize>, place: Vec3) -> Nearest {
    let at_tick = |tick: usize| Nearest { moment: Moment::at_tick(tick), distance: their_places[tick].distance(place) };
    let after_tick = |tick: usize| {
        let Projection { share, distance } = project(their_places[tick], their_places[tick + 1], place);
        Nearest { moment: Moment { tick, share }, distance }
    };
    let moves = ticks.start.saturating_sub(1)..ticks.end.min(theirs.len() - 1);
    let real_moves = moves.filter(|tick| !theirs[tick + 1].footing.is_a_jump_cut());
    let candidates = ticks.clone().map(at_tick).chain(real_moves.map(after_tick));
    let nearest = candidates.min_by(|a, b| a.distance.total_cmp(&b.distance));
    nearest.unwrap_or(Nearest { moment: Moment::at_tick(ticks.start), distance: f32::MAX })
}

/// The ranges of my samples over which the runs take different ways, as on a stage with two exits.
fn forks(nearest: &[Nearest]) -> Vec<Range<usize>> {
    let is_apart = |nearest: &Nearest| nearest.distance > SAME_WAY;
    let mut forks = Vec::new();
    let mut start = 0;
    for chunk in nearest.chunk_by(|a, b| is_apart(a) == is_apart(b)) {
        let end = start + chunk.len();
        if is_apart(&chunk[0]) {
            forks.push(start..end);
        }
        start = end;
    }
    forks
}

/// On a fork the nearest place means nothing. So each share of my way is matched with the same share of theirs.
fn match_fork_by_share(nearest: &mut [Nearest], fork: Range<usize>, mine: &[Sample], theirs: &[Sample]) {
    let meet_again = fork.end < mine.len();
    let my_first = fork.start.saturating_sub(1);
    let my_last = if meet_again { fork.end } else { mine.len() - 1 };
    let their_first = nearest[my_first].moment.tick;
    let their_last = if meet_again { nearest[my_last].moment.tick } else { theirs.len() - 1 };
    let my_length = mine[my_last].distance - mine[my_first].distance;
    if their_last <= their_first || my_length < SAME_WAY {
        return;
    }
    let their_length = theirs[their_last].distance - theirs[their_first].distance;
    for index in fork {
        let share_of_way = (mine[index].distance - mine[my_first].distance) / my_length;
        let wanted = theirs[their_first].distance + share_of_way * their_length;
        let tick = their_first + theirs[their_first + 1..their_last].partition_point(|sample| sample.distance < wanted);
        let move_length = theirs[tick + 1].distance - theirs[tick].distance;
        let share = if move_length > 0.0 { ((wanted - theirs[tick].distance) / move_length).min(1.0) } else { 0.0 };
        nearest[index].moment = Moment { tick, share };
    }
}
