//! Cuts two matched runs into ramps, flights and floors. Step n leads from pair n to pair n + 1.

use super::matching::Pair;
use super::samples::Footing;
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
    let mut stretches = Vec::new();
    for stretch in cut_by_kind(pairs) {
        if stretch.kind == SectionKind::Ground {
            stretches.extend(cut_floor(pairs, stretch.steps, stage_entries));
        } else {
            stretches.push(stretch);
        }
    }
    stretches
}

/// The time that some steps take in each run.
fn durations(pairs: &[Pair], steps: &Range<usize>) -> [f64; 2] {
    pairs[steps.end].growth_since(&pairs[steps.start], |sample| sample.seconds)
}

/// The time that some steps take in the run that is slower over them.
fn longer_duration(pairs: &[Pair], steps: &Range<usize>) -> f64 {
    let [mine, theirs] = durations(pairs, steps);
    mine.max(theirs)
}

/// Whether some steps take too long for one section in both runs. A pause of only one run thus stays in one piece.
fn is_long(pairs: &[Pair], steps: &Range<usize>) -> bool {
    let [mine, theirs] = durations(pairs, steps);
    mine > LONGEST_SECONDS && theirs > LONGEST_SECONDS
}

/// Cuts where the kind of step changes, at teleports, and in long flights.
fn cut_by_kind(pairs: &[Pair]) -> Vec<Stretch> {
    let mut stretches = Vec::<Stretch>::new();
    for Stretch { kind, steps } in group_by_kind(&step_kinds(pairs)) {
        // A bump or a hop becomes a part of the stretch before it, unless that is a retry.
        let is_flight_or_floor = matches!(kind, SectionKind::Flight | SectionKind::Ground);
        let is_absorbed = is_flight_or_floor
            && longer_duration(pairs, &steps) < SHORTEST_SECONDS
            && stretches.last().is_some_and(|last| last.kind != SectionKind::Retry);
        for step in steps {
            if let Some(last) = stretches.last_mut()
                && can_extend(pairs, last, kind, is_absorbed)
            {
                last.steps.end = step + 1;
            } else {
                stretches.push(Stretch { kind, steps: step..step + 1 });
            }
        }
    }
    stretches
}

/// Whether a stretch can take in the step after it, which is of `kind`.
fn can_extend(pairs: &[Pair], stretch: &Stretch, kind: SectionKind, is_absorbed: bool) -> bool {
    if stretch.kind != kind && !is_absorbed {
        return false;
    }
    if kind == SectionKind::Retry {
        return true;
    }
    let ends_at_teleport = stretch.steps.len() > 1 && teleports_onward(pairs, stretch.steps.end);
    let is_a_long_flight = !is_absorbed && kind == SectionKind::Flight && is_long(pairs, &stretch.steps);
    !(ends_at_teleport || is_a_long_flight)
}

/// A floor has no ramps to tell its parts apart. It is cut at each stage, and where the runs fall out of pace or back
/// into it, so that each mistake has a piece of its own.
fn cut_floor(pairs: &[Pair], floor: Range<usize>, stage_entries: &BTreeSet<usize>) -> Vec<Stretch> {
    let first = &pairs[floor.start];
    let last = &pairs[floor.end];
    let my_length = last.mine().distance - first.mine().distance;
    let their_length = last.theirs().distance - first.theirs().distance;
    let is_one_place = my_length.min(their_length) < ONE_PLACE;

    let mut pieces = Vec::new();
    let mut start = floor.start;
    for step in floor.start + 1..floor.end {
        let piece = start..step;
        let rest = step..floor.end;
        let shorter_side = longer_duration(pairs, &piece).min(longer_duration(pairs, &rest));
        let pace_changes = !is_one_place && keeps_pace(pairs, &floor, step) != keeps_pace(pairs, &floor, step - 1);
        let ends_a_piece = (pace_changes || is_long(pairs, &piece)) && shorter_side >= SHORTEST_PIECE_SECONDS;
        let begins_a_stage = stage_entries.contains(&step) && shorter_side >= SHORTEST_SECONDS;
        if ends_a_piece || begins_a_stage {
            pieces.push(Stretch { kind: SectionKind::Ground, steps: piece });
            start = step;
        }
    }
    pieces.push(Stretch { kind: SectionKind::Ground, steps: start..floor.end });
    pieces
}

/// Whether the runs take about the same time over the steps of a floor that are around one.
fn keeps_pace(pairs: &[Pair], floor: &Range<usize>, step: usize) -> bool {
    let start = step.saturating_sub(PACE_STEPS).max(floor.start);
    let end = (step + 1 + PACE_STEPS).min(floor.end);
    let [mine, theirs] = durations(pairs, &(start..end));
    (mine - theirs).abs() <= SAME_PACE * mine.max(theirs)
}

/// The kind of each step. A jump from floor to floor counts as floor.
fn step_kinds(pairs: &[Pair]) -> Vec<SectionKind> {
    let mut kinds: Vec<SectionKind> = pairs.array_windows::<2>().map(|[from, to]| kind_of(from, to)).collect();
    for [before, middle, after] in group_by_kind(&kinds).array_windows() {
        let is_between_floors = before.kind == SectionKind::Ground && after.kind == SectionKind::Ground;
        let is_short = longer_duration(pairs, &middle.steps) <= LONGEST_JUMP_SECONDS;
        if middle.kind == SectionKind::Flight && is_between_floors && is_short {
            kinds[middle.steps.clone()].fill(SectionKind::Ground);
        }
    }
    kinds
}

/// Makes one stretch of each row of steps that are of one kind.
fn group_by_kind(kinds: &[SectionKind]) -> Vec<Stretch> {
    let mut stretches = Vec::new();
    let mut start = 0;
    for group in kinds.chunk_by(|a, b| a == b) {
        let end = start + group.len();
        stretches.push(Stretch { kind: group[0], steps: start..end });
        start = end;
    }
    stretches
}

/// Whether a step is a teleport into another part of the course. The two runs' teleports seldom fall in one step, so
/// only the first counts, and one that is the finish itself does not.
fn teleports_onward(pairs: &[Pair], step: usize) -> bool {
    if !pairs[step + 1].has_jump_cut {
        return false;
    }
    let now = pairs[step].mine().seconds;
    let is_about_now = |pair: &Pair| (pair.mine().seconds - now).abs() < SHORTEST_SECONDS;
    let mut just_before = pairs[..=step].iter().rev().take_while(|pair| is_about_now(pair));
    let follows_another = just_before.any(|pair| pair.has_jump_cut);
    let is_the_finish = is_about_now(&pairs[pairs.len() - 1]);
    !follows_another && !is_the_finish
}

fn kind_of(from: &Pair, to: &Pair) -> SectionKind {
    if to.mine().retried > from.mine().retried || to.theirs().retried > from.theirs().retried {
        SectionKind::Retry
    } else if to.runs.iter().any(|sample| sample.footing.is_on_a_ramp()) {
        SectionKind::Ramp
    } else if to.runs.iter().any(|sample| sample.footing == Footing::Ground) {
        SectionKind::Ground
    } else {
        SectionKind::Flight
    }
}
