//! Gives each ramp, flight and floor of two matched runs its name, time, place and cause.

use super::Cause;
use super::blame::{self, Charges, Factor};
use super::matching::Pair;
use super::motion::Motion;
use super::names::Names;
use super::samples::Footing;
use super::stretches::{self, SectionKind, Stretch};
use crate::collision::Vec3;
use crate::game::Level;
use crate::runs::Course;

/// A smaller change of the gap is given no cause.
const EVEN_SECONDS: f64 = 0.002;

#[derive(Clone, Debug, PartialEq)]
pub struct Section {
    /// Such as "Stage 2, ramp 1".
    pub name: String,
    pub kind: SectionKind,
    /// Where on my line its cause lies.
    pub position: Vec3,
    /// Where it begins and ends on the curve.
    pub distance: [f32; 2],
    /// When it begins and ends on my clock, and on theirs.
    pub mine: [f64; 2],
    pub theirs: [f64; 2],
    /// The seconds that it cost, here and later; below 0 if it won time.
    pub lost: f64,
    pub cause: Cause,
}

impl Section {
    /// What is left of the runs' `times` after their last positions.
    pub(super) fn unrecorded(last: &Pair, times: [f64; 2]) -> Self {
        let [mine, theirs] = last.runs;
        let seconds = [times[0] - mine.seconds, times[1] - theirs.seconds];
        Self {
            name: "Not recorded".to_owned(),
            kind: SectionKind::Unrecorded,
            position: mine.origin,
            distance: [mine.distance; 2],
            mine: [mine.seconds, times[0]],
            theirs: [theirs.seconds, times[1]],
            lost: seconds[0] - seconds[1],
            cause: Cause::Unrecorded { seconds },
        }
    }

    /// How much the gap grew between its two ends, whatever the cause.
    pub fn lost_within(&self) -> f64 {
        (self.mine[1] - self.mine[0]) - (self.theirs[1] - self.theirs[0])
    }
}

/// The sections of two matched runs. The level only serves to name each one's stage.
pub fn gather(pairs: &[Pair], motions: &[Motion; 2], level: Option<&Level>, course: Course) -> Vec<Section> {
    let charges = blame::charge(pairs);
    let mut names = Names::new(level, course, pairs);
    let stage_entries = names.stage_entries(pairs);
    let mut sections = Vec::new();
    for Stretch { kind, steps } in stretches::cut(pairs, &stage_entries) {
        let own_pairs = &pairs[steps.start..=steps.end];
        let name = names.name_next(kind, own_pairs);
        sections.push(section_of(name, kind, own_pairs, &charges[steps], motions));
    }
    sections
}

/// `pairs` and `charges` are the section's own.
fn section_of(name: String, kind: SectionKind, pairs: &[Pair], charges: &[Charges], motions: &[Motion; 2]) -> Section {
    let lost: f64 = Factor::ALL.into_iter().map(|factor| total_charge(charges, factor)).sum();
    let factor = if kind == SectionKind::Retry { Factor::Retry } else { main_factor(charges, lost) };
    let first = &pairs[0];
    let middle = &pairs[half_way(charges, factor) + 1];
    let last = &pairs[pairs.len() - 1];

    let first_failure =
        |run: usize| motions[run].failures_between(first.runs[run].seconds, last.runs[run].seconds).next();
    let position = match first_failure(0).or(first_failure(1)) {
        Some(failure) => failure.place,
        None => middle.mine().origin,
    };
    let is_even = lost.abs() < EVEN_SECONDS && kind != SectionKind::Retry;
    Section {
        name,
        kind,
        position,
        distance: [first.mine().distance, last.mine().distance],
        mine: [first.mine().seconds, last.mine().seconds],
        theirs: [first.theirs().seconds, last.theirs().seconds],
        lost,
        cause: if is_even { Cause::Even } else { cause_of(factor, first, middle, last, motions) },
    }
}

fn total_charge(charges: &[Charges], factor: Factor) -> f64 {
    charges.iter().map(|step| step[factor as usize]).sum()
}

/// The factor that lost the most time, or that won the most if the section as a whole won time.
fn main_factor(charges: &[Charges], lost: f64) -> Factor {
    let weight = |factor: Factor| total_charge(charges, factor) * lost.signum();
    Factor::ALL.into_iter().max_by(|&a, &b| weight(a).total_cmp(&weight(b))).unwrap_or(Factor::Retry)
}

/// The step by which half of a factor's charge has arisen.
fn half_way(charges: &[Charges], factor: Factor) -> usize {
    let total = total_charge(charges, factor);
    let mut so_far = 0.0;
    for (step, step_charges) in charges.iter().enumerate() {
        so_far += step_charges[factor as usize];
        // Both sides are multiplied by the total, so that this also holds for a total below 0.
        if so_far * total > total * total / 2.0 {
            return step;
        }
    }
    charges.len() / 2
}

/// A factor with its figures, over the section from `first` to `last`. `middle` is where half of it had arisen.
fn cause_of(factor: Factor, first: &Pair, middle: &Pair, last: &Pair, motions: &[Motion; 2]) -> Cause {
    let starts = first.seconds();
    let ends = last.seconds();
    let gained = |footing| [0, 1].map(|run| motions[run].speed_gained(starts[run], ends[run], footing));
    // Subtracting from 0 never gives -0, as negating would.
    let lost = |footing| gained(footing).map(|speed| 0.0 - speed);
    let length = last.growth_since(first, |sample| f64::from(sample.distance)).map(|length| length as f32);
    match factor {
        Factor::Board => Cause::Board { speed_lost: lost(Footing::Boarding) },
        Factor::Ride => Cause::Ride { speed_gained: gained(Footing::Ramp) },
        Factor::Exit => Cause::Exit { speed: last.speeds(), higher: last.mine().origin.z - last.theirs().origin.z },
        Factor::Strafes => Cause::Strafes { speed_gained: gained(Footing::Air) },
        Factor::Line => Cause::Line { length },
        Factor::Wall => Cause::Wall { speed_lost: lost(Footing::Wall) },
        Factor::Footwork => {
            let seconds = last.growth_since(first, |sample| sample.seconds);
            Cause::Footwork { speed: [0, 1].map(|run| length[run] / (seconds[run] as f32).max(f32::EPSILON)) }
        }
        Factor::Entry => Cause::Entry { speed: middle.speeds() },
        Factor::Pause => Cause::Pause { seconds: last.growth_since(first, |sample| sample.paused) },
        Factor::Retry => Cause::Retry {
            tries: [0, 1].map(|run| motions[run].failures_between(starts[run], ends[run]).count()),
            seconds: last.growth_since(first, |sample| sample.retried),
        },
    }
}
