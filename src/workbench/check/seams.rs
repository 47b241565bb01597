//! Finds seams: joins between two brushes of a ramp, where a lip stops riders in CS:S.
//!
//! `rides` sends riders along each face, and `lips` measures what they hit. This file groups the hits into findings.

use super::SMALLEST_RAMP_AREA;
use super::course::Course;
use super::finding::{Finding, FindingKind, Severity};
use super::lips::{LipHit, may_end_in_a_lip};
use super::rides::{plan_rides, ride_until_lip};
use crate::collision::{Neighbourhood, Vec3};
use crate::game::Level;
use crate::settings::Rules;
use crate::workbench::Job;
use crate::workbench::faces::Face;
use crate::workbench::navigation::Relevance;
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub struct Seam {
    /// How near to a real run its riders came.
    pub relevance: Relevance,
    pub finding: Finding,
}

/// A rider's hit on a lip, with how much it counts.
struct JudgedHit<'a> {
    hit: LipHit<'a>,
    relevance: Relevance,
    /// The share of its face's riders that this one rider is.
    weight: f32,
}

pub fn find<'a>(level: &'a Arc<Level>, rules: Rules, ramps: &[Vec<Face<'a>>], course: &Course, job: &Job) -> Vec<Seam> {
    let mut faces = Vec::new();
    for ramp in ramps {
        let is_trim = ramp.iter().map(Face::area).sum::<f32>() < SMALLEST_RAMP_AREA;
        faces.extend(ramp.iter().map(|face| (face, is_trim)));
    }

    let faces_done = AtomicUsize::new(0);
    let hits_by_face = faces.par_iter().with_max_len(1).flat_map_iter(|&(face, is_trim)| {
        let is_worth_riding = !job.is_stopped() && may_end_in_a_lip(level, rules.movement.size, face);
        let hits = if is_worth_riding { ride_face(level, rules, face, is_trim, course) } else { Vec::new() };
        let done = faces_done.fetch_add(1, Relaxed) + 1;
        job.report(done as f32 / faces.len() as f32);
        hits
    });
    let hits: Vec<JudgedHit> = hits_by_face.collect();

    // A seam is a pair of parts, whichever of the two the rider came from.
    let parts = level.world().parts();
    let mut hits_by_seam = BTreeMap::<_, Vec<JudgedHit>>::new();
    for judged in hits {
        let from = parts.element_offset(judged.hit.from);
        let onto = parts.element_offset(judged.hit.onto);
        hits_by_seam.entry((from.min(onto), from.max(onto))).or_default().push(judged);
    }
    hits_by_seam.into_values().filter_map(describe).collect()
}

/// Sends all of a face's riders along it, and returns the lips that they hit.
fn ride_face<'a>(
    level: &'a Arc<Level>,
    rules: Rules,
    face: &Face<'a>,
    is_trim: bool,
    course: &Course,
) -> Vec<JudgedHit<'a>> {
    let near = &mut Neighbourhood::default();
    let rides = plan_rides(level, rules.movement.size, face, is_trim, course, near);
    let highest_relevance = if is_trim { Relevance::OffTheRoute } else { Relevance::OnTheRoute };
    let mut hits = Vec::new();
    for &ride in &rides {
        if let Some(hit) = ride_until_lip(level, rules, face, ride) {
            let relevance = course.relevance(near, hit.rider.origin, hit.rider.velocity).min(highest_relevance);
            hits.push(JudgedHit { hit, relevance, weight: 1.0 / rides.len() as f32 });
        }
    }
    hits
}

/// Describes a seam by those of its riders who came nearest to a real run.
fn describe(mut judged_hits: Vec<JudgedHit>) -> Option<Seam> {
    let relevance = judged_hits.iter().map(|judged| judged.relevance).max()?;
    judged_hits.retain(|judged| judged.relevance == relevance);
    let hits: Vec<&LipHit> = judged_hits.iter().map(|judged| &judged.hit).collect();

    let worst = hits.iter().max_by(|a, b| a.speed_lost.total_cmp(&b.speed_lost))?;
    let height = hits.iter().map(|hit| hit.height).fold(0.0, f32::max);
    let from = worst.from.id;
    let onto = worst.onto.id;
    let (severity, remark) = match relevance {
        Relevance::OnTheRoute => (Severity::Error, ""),
        Relevance::WrongWay => (Severity::Warning, "; it is met only against the course"),
        Relevance::OffTheRoute => (Severity::Warning, "; it is off the route"),
        Relevance::Unreachable => (Severity::Warning, "; no player gets there"),
    };
    let message = format!(
        "brush {onto} stands up to {height:.2} proud of brush {from}: in CS:S the lip caught {} riders, and cost the worst {:.0} of {:.0} u/s{remark}",
        hits.len(),
        worst.speed_lost,
        worst.speed,
    );

    let middle = hits.iter().map(|hit| hit.position).sum::<Vec3>() / hits.len() as f32;
    let most_central =
        hits.iter().min_by(|a, b| a.position.distance(middle).total_cmp(&b.position.distance(middle)))?;
    let harm: f32 = judged_hits.iter().map(|judged| judged.weight * judged.hit.speed_lost / judged.hit.speed).sum();
    let finding = Finding {
        severity,
        brushes: vec![from, onto],
        rider: Some(worst.rider),
        harm: harm.min(1.0),
        ..Finding::new(FindingKind::Seam, most_central.position, message)
    };
    Some(Seam { relevance, finding })
}
