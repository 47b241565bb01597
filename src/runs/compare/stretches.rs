//! Cuts two matched runs into ramps, flights and floors. Step n leads from pair n to pair n + 1.

use super::matching::Pair;
use super::motion::Footing;
use std::collections::BTreeSet;
use std::ops::Range;

/// A shorter flight is a bump in a ramp, and a shorter time on a floor is a hop.
const SHORTEST_SECONDS: f64 = 0.15;
/// A longer flight or walk is cut into pieces, so that each names a place.
const LONGEST_SECONDS: f64 = 4.0;
/// A flight from floor to floor that is no longer than this is a jump, and a part of that floor.
const LONGEST_JUMP_SECONDS: f64 = 1.0;
/// The runs keep pace on a floor while, over so many steps to either side, their times differ by less than this share.
const PACE_STEPS: usize = 8;
const SAME_PACE: f64 = 0.1;
/// A floor is not cut by pace into shorter pieces than this.
const SHORTEST_PIECE_SECONDS: f64 = 0.5;
/// Nor is one that either run crosses in fewer units than this, however far the other wanders on it.
const ONE_PLACE: f32 = 256.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SectionKind {
    /// Either run is on a ramp.
    Ramp,
    Flight,
    Ground,
    /// Either run failed and went back.
    Retry,
    /// Time that a replay's positions do not cover.
    Unrecorded,
}

/// Steps of one kind.
pub struct Stretch {
    pub kind: SectionKind,
    pub steps: Range<usize>,
}

/// `stage_entries` are the steps at which stages begin.
pub fn cut(pairs: &[Pair], stage_entries: &BTreeSet<usize>) -> Vec<Stretch> {
    let pieces = |stretch: Stretch| match stretch.kind {
        SectionKind::Ground => cut_floor(pairs, stretch.steps, stage_entries),
        _ => vec![stretch],
    };
    cut_by_kind(pairs).into_iter().flat_map(pieces).collect()
}

/// The time that some steps take in each run.
fn seconds(pairs: &[Pair], steps: Range<usize>) -> [f64; 2] {
    [0, 1].map(|run| pairs[steps.end].seconds()[run] - pairs[steps.start].seconds()[run])
}

/// The quicker run sets the length, so that a pause stays in one piece.
fn is_long(pairs: &[Pair], steps: Range<usize>) -> bool {
    seconds(pairs, steps).iter().all(|seconds| *seconds > LONGEST_SECONDS)
}

fn cut_by_kind(pairs: &[Pair]) -> Vec<Stretch> {
    let mut stretches = Vec::<Stretch>::new();
    for Stretch { kind, steps } in alike(&kinds(pairs)) {
        let is_brief = matches!(kind, SectionKind::Flight | SectionKind::Ground)
            && seconds(pairs, steps.clone()).iter().all(|seconds| *seconds < SHORTEST_SECONDS);
        let is_brief = is_brief && stretches.last().is_some_and(|last| last.kind != SectionKind::Retry);
        for step in steps {
            let goes_on = |last: &&mut Stretch| {
                let is_cut = begins_a_leg(pairs, step) && last.steps.len() > 1;
                let is_over = !is_brief && kind == SectionKind::Flight && is_long(pairs, last.steps.clone());
                (is_brief || last.kind == kind) && (kind == SectionKind::Retry || !(is_cut || is_over))
            };
            match stretches.last_mut().filter(goes_on) {
                Some(last) => last.steps.end = step + 1,
                None => stretches.push(Stretch { kind, steps: step..step + 1 }),
            }
        }
    }
    stretches
}

/// A floor has no ramps to tell its parts apart. It is cut at each stage, and where the runs fall out of pace or back
/// into it, so that each mistake has a piece of its own.
fn cut_floor(pairs: &[Pair], steps: Range<usize>, stage_entries: &BTreeSet<usize>) -> Vec<Stretch> {
    let keeps_pace = |step: usize| {
        let around = step.saturating_sub(PACE_STEPS).max(steps.start)..(step + 1 + PACE_STEPS).min(steps.end);
        let [mine, theirs] = seconds(pairs, around);
        (mine - theirs).abs() <= SAME_PACE * mine.max(theirs)
    };
    let lasts = |steps, least: f64| seconds(pairs, steps).iter().any(|seconds| *seconds >= least);
    let way = |run: usize| pairs[steps.end].runs[run].distance - pairs[steps.start].runs[run].distance;
    let is_one_place = way(0).min(way(1)) < ONE_PLACE;
    let (mut pieces, mut start) = (Vec::new(), steps.start);
    for step in steps.clone().skip(1) {
        let both_last = |least| lasts(start..step, least) && lasts(step..steps.end, least);
        let is_a_change = !is_one_place && keeps_pace(step) != keeps_pace(step - 1) || is_long(pairs, start..step);
        if is_a_change && both_last(SHORTEST_PIECE_SECONDS)
            || stage_entries.contains(&step) && both_last(SHORTEST_SECONDS)
        {
            pieces.push(std::mem::replace(&mut start, step)..step);
        }
    }
    pieces.push(start..steps.end);
    pieces.into_iter().map(|steps| Stretch { kind: SectionKind::Ground, steps }).collect()
}

/// The kind of each step.
fn kinds(pairs: &[Pair]) -> Vec<SectionKind> {
    let mut kinds: Vec<SectionKind> = pairs.windows(2).map(|two| kind_of(&two[0], &two[1])).collect();
    for [before, flight, after] in alike(&kinds).array_windows() {
        let is_short = seconds(pairs, flight.steps.clone()).iter().all(|seconds| *seconds <= LONGEST_JUMP_SECONDS);
        if is_short && [before, flight, after].map(|it| it.kind) == FLOOR_TO_FLOOR {
            kinds[flight.steps.clone()].fill(SectionKind::Ground);
        }
    }
    kinds
}

const FLOOR_TO_FLOOR: [SectionKind; 3] = [SectionKind::Ground, SectionKind::Flight, SectionKind::Ground];

/// Each row of steps that are of one kind.
fn alike(kinds: &[SectionKind]) -> Vec<Stretch> {
    let mut end = 0;
    let stretch = |same: &[SectionKind]| {
        end += same.len();
        Stretch { kind: same[0], steps: end - same.len()..end }
    };
    kinds.chunk_by(|a, b| a == b).map(stretch).collect()
}

/// Whether a step is a teleport into another part of the course. The two runs' teleports seldom fall in one step, so
/// only the first counts, and one that is the finish itself does not.
fn begins_a_leg(pairs: &[Pair], step: usize) -> bool {
    let is_near = |pair: &&Pair| (pair.runs[0].seconds - pairs[step].runs[0].seconds).abs() < SHORTEST_SECONDS;
    let follows_another = || pairs[..=step].iter().rev().take_while(is_near).any(|pair| pair.has_jump_cut);
    pairs[step + 1].has_jump_cut && !follows_another() && pairs.last().filter(is_near).is_none()
}

fn kind_of(from: &Pair, to: &Pair) -> SectionKind {
    let either = |wanted: fn(Footing) -> bool| to.runs.iter().any(|sample| wanted(sample.footing));
    if (0..2).any(|run| to.runs[run].retried > from.runs[run].retried) {
        SectionKind::Retry
    } else if either(Footing::is_on_a_ramp) {
        SectionKind::Ramp
    } else if either(|footing| footing == Footing::Ground) {
        SectionKind::Ground
    } else {
        SectionKind::Flight
    }
}
