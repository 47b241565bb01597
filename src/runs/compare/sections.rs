//! Gives each ramp, flight and floor of two matched runs its name, time, place and cause.

use super::Cause;
use super::blame::{self, Charges, Factor};
use super::matching::Pair;
use super::motion::{Footing, Motion, Sample};
use super::stretches::{self, SectionKind, Stretch};
use crate::collision::{Bounds, Vec3};
use crate::game::Level;
use crate::map::ZoneKind;
use crate::runs::Course;
use std::collections::BTreeSet;

/// A smaller change of the gap is given no cause.
const EVEN_SECONDS: f64 = 0.002;
/// A zone is entered by the player's hull, which reaches this far from their feet.
const HULL_REACH: Vec3 = Vec3::new(16.0, 16.0, 72.0);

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

pub fn gather(pairs: &[Pair], motions: &[Motion; 2], course: Option<(&Level, Course)>) -> Vec<Section> {
    let charges = blame::charge(pairs);
    let mut names = Names::new(course, pairs);
    let stretches = stretches::cut(pairs, &names.stage_entries(pairs));
    let section = |Stretch { kind, steps }| {
        let (pairs, charges) = (&pairs[steps.start..=steps.end], &charges[steps]);
        let total = |factor: Factor| charges.iter().map(|step| step[factor as usize]).sum::<f64>();
        let lost: f64 = Factor::ALL.map(total).iter().sum();
        let share = |factor: &Factor| total(*factor) * lost.signum();
        let likeliest = Factor::ALL.into_iter().max_by(|a, b| share(a).total_cmp(&share(b)));
        let factor = likeliest.filter(|_| kind != SectionKind::Retry).unwrap_or(Factor::Retry);
        let (first, last) = (&pairs[0], &pairs[pairs.len() - 1]);
        let spans = [0, 1].map(|run| [first.runs[run].seconds, last.runs[run].seconds]);
        let middle = &pairs[half_way(charges, factor) + 1];
        let failure = [0, 1].into_iter().find_map(|run| failures(&motions[run], spans[run]).next());
        let is_even = lost.abs() < EVEN_SECONDS && kind != SectionKind::Retry;
        Section {
            name: names.next(kind, pairs),
            kind,
            position: failure.unwrap_or(middle.runs[0].origin),
            distance: [first.runs[0].distance, last.runs[0].distance],
            mine: spans[0],
            theirs: spans[1],
            lost,
            cause: if is_even { Cause::Even } else { figures(factor, [first, middle, last], motions) },
        }
    };
    stretches.into_iter().map(section).collect()
}

/// The step by which half of a factor's charge has arisen.
fn half_way(charges: &[Charges], factor: Factor) -> usize {
    let each = || charges.iter().map(|step| step[factor as usize]);
    let (total, mut so_far) = (each().sum::<f64>(), 0.0);
    let is_past_half = |charge| {
        so_far += charge;
        so_far * total > total * total / 2.0
    };
    each().position(is_past_half).unwrap_or(charges.len() / 2)
}

fn failures(motion: &Motion, [from, to]: [f64; 2]) -> impl Iterator<Item = Vec3> {
    let first = motion.failures.partition_point(|failure| failure.seconds <= from);
    motion.failures[first..].iter().take_while(move |failure| failure.seconds <= to).map(|failure| failure.place)
}

fn figures(factor: Factor, [first, middle, last]: [&Pair; 3], motions: &[Motion; 2]) -> Cause {
    let span = |run: usize| [first.runs[run].seconds, last.runs[run].seconds];
    let grown = |total: fn(&Sample) -> f64| [0, 1].map(|run| total(&last.runs[run]) - total(&first.runs[run]));
    let gained = |footing| [0, 1].map(|run| motions[run].speed_gained(span(run), footing));
    let lost = |footing| gained(footing).map(|speed| 0.0 - speed);
    let speeds = |pair: &Pair| pair.runs.map(|sample| sample.speed());
    let length = grown(|at| f64::from(at.distance)).map(|length| length as f32);
    match factor {
        Factor::Board => Cause::Board { speed_lost: lost(Footing::Boarding) },
        Factor::Ride => Cause::Ride { speed_gained: gained(Footing::Ramp) },
        Factor::Exit => Cause::Exit { speed: speeds(last), higher: last.runs[0].origin.z - last.runs[1].origin.z },
        Factor::Strafes => Cause::Strafes { speed_gained: gained(Footing::Air) },
        Factor::Line => Cause::Line { length },
        Factor::Wall => Cause::Wall { speed_lost: lost(Footing::Wall) },
        Factor::Footwork => {
            let seconds = grown(|at| at.seconds);
            Cause::Footwork { speed: [0, 1].map(|run| length[run] / (seconds[run] as f32).max(f32::EPSILON)) }
        }
        Factor::Entry => Cause::Entry { speed: speeds(middle) },
        Factor::Pause => Cause::Pause { seconds: grown(|at| at.paused) },
        Factor::Retry => Cause::Retry {
            tries: [0, 1].map(|run| failures(&motions[run], span(run)).count()),
            seconds: grown(|at| at.retried),
        },
    }
}

/// Numbers the ramps, afresh in each stage if the map is known to have stages.
struct Names {
    stage_zones: Vec<(u32, Bounds)>,
    stage: u32,
    ramps: u32,
    /// Without any, no floor is a run-up.
    has_ramps: bool,
    /// The last name given, and to how many sections in a row.
    last: (String, u32),
}

impl Names {
    fn new(course: Option<(&Level, Course)>, pairs: &[Pair]) -> Self {
        let zones = course.into_iter().filter(|(_, course)| course.stage.is_none()).flat_map(|(level, course)| {
            level.zones().iter().filter(move |zone| zone.kind == ZoneKind::Stage && zone.track == course.track)
        });
        Self {
            stage_zones: zones.map(|zone| (zone.number, zone.bounds.grown(HULL_REACH))).collect(),
            stage: 1,
            ramps: 0,
            has_ramps: pairs.iter().flat_map(|pair| &pair.runs).any(|sample| sample.footing.is_on_a_ramp()),
            last: Default::default(),
        }
    }

    /// The steps by which my run first comes into each stage's zone.
    fn stage_entries(&self, pairs: &[Pair]) -> BTreeSet<usize> {
        let entry = |(_, zone): &(u32, Bounds)| pairs[1..].iter().position(|pair| zone.contains(pair.runs[0].origin));
        self.stage_zones.iter().filter_map(entry).collect()
    }

    fn next(&mut self, kind: SectionKind, pairs: &[Pair]) -> String {
        let has_entered = |bounds: &Bounds| pairs[1..].iter().any(|pair| bounds.contains(pair.runs[0].origin));
        let later = self.stage_zones.iter().filter(|(stage, bounds)| *stage > self.stage && has_entered(bounds));
        if let Some(stage) = later.map(|(stage, _)| *stage).min() {
            (self.stage, self.ramps) = (stage, 0);
        }
        self.ramps += u32::from(kind == SectionKind::Ramp);
        let part = match (kind, self.ramps) {
            (SectionKind::Ramp, ramp) => format!("ramp {ramp}"),
            (SectionKind::Flight, 0) if pairs[1].has_jump_cut => "arrival".to_owned(),
            (SectionKind::Flight, 0) => "first flight".to_owned(),
            (SectionKind::Flight, ramp) => format!("flight after ramp {ramp}"),
            (SectionKind::Ground, 0) if self.has_ramps => "run-up".to_owned(),
            (SectionKind::Ground, 0) => "floor".to_owned(),
            (SectionKind::Ground, ramp) => format!("floor after ramp {ramp}"),
            (SectionKind::Retry | SectionKind::Unrecorded, _) => "failed try".to_owned(),
        };
        let name = if self.stage_zones.is_empty() {
            part[..1].to_uppercase() + &part[1..]
        } else {
            format!("Stage {}, {part}", self.stage)
        };
        let in_a_row = if name == self.last.0 { self.last.1 + 1 } else { 1 };
        self.last = (name.clone(), in_a_row);
        if in_a_row > 1 { format!("{name}, part {in_a_row}") } else { name }
    }
}
