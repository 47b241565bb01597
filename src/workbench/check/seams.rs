//! Sends riders along every surfable face with CS:S's faults left in, and measures the lips that stop them.

use super::{Finding, FindingKind, Rider};
use crate::collision::{Neighbourhood, Part, Plane, SURFACE_GAP, Vec3};
use crate::game::{Event, Level, Placement, Simulation, Start};
use crate::movement::{Buttons, Command, SAME_RAMP, STANDING_HULL, Step, Surface, View, clip_velocity};
use crate::settings::Rules;
use crate::workbench::Job;
use crate::workbench::faces::{Face, Lane, faces_of, touching_corner};
use crate::workbench::steering::{heading, key_towards};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const SPEEDS: [f32; 6] = [300.0, 550.0, 900.0, 1400.0, 2200.0, 3400.0];
/// In degrees. A level lane runs beside a level seam, so tilted lanes are needed to cross it.
const TILTS: [f32; 3] = [0.0, 20.0, -20.0];
const LANE_SPACING: f32 = 32.0;
const MOST_LANES: usize = 24;
/// A rider goes this far past the end of a face, onto whatever comes next.
const RUN_OUT: f32 = 64.0;
/// Slower than this, a player is sliding off and not surfing.
const SLOWEST_RIDE: f32 = 250.0;
/// A higher lip is taken for a step that the mapper meant.
const HIGHEST_LIP: f32 = 16.0;
/// A lip that costs a smaller share of the speed stops nobody.
const SMALLEST_LOSS: f32 = 0.01;
/// The farthest that any point of the hull is from the corner that rides the face.
const HULL_SPAN: f32 = 80.0;

/// One rider hitting a lip.
struct LipHit<'a> {
    from: &'a Part,
    onto: &'a Part,
    position: Vec3,
    lip: f32,
    speed: f32,
    speed_lost: f32,
    rider: Rider,
}

pub fn find<'a>(level: &'a Arc<Level>, mut rules: Rules, ramps: &[Face<'a>], job: &Job) -> Vec<Finding> {
    rules.movement.ramp_fix = false;
    let done = AtomicUsize::new(0);
    let ride_face = |face: &Face<'a>| {
        let lanes = TILTS
            .into_iter()
            .flat_map(|tilt| face.lanes(tilt, LANE_SPACING, MOST_LANES))
            .take_while(|_| !job.is_stopped());
        let rides = lanes
            .filter_map(|lane| clear_part_of(level, face, lane))
            .flat_map(|lane| SPEEDS.map(|speed| (lane, speed)));
        let hits: Vec<_> = rides.filter_map(|(lane, speed)| ride(level, rules, face, lane, speed)).collect();
        job.report((done.fetch_add(1, Relaxed) + 1) as f32 / ramps.len() as f32);
        hits
    };
    let hits: Vec<LipHit> = ramps.par_iter().with_max_len(4).flat_map_iter(ride_face).collect();

    let parts = level.world().parts();
    let mut seams = BTreeMap::<_, Vec<LipHit>>::new();
    for hit in hits {
        let [from, onto] = [hit.from, hit.onto].map(|part| parts.element_offset(part));
        seams.entry((from.min(onto), from.max(onto))).or_default().push(hit);
    }
    seams.values().filter_map(|hits| describe(hits)).collect()
}

/// The lane from the first place on it where a rider fits. A buried face has none.
fn clear_part_of(level: &Level, face: &Face, lane: Lane) -> Option<Lane> {
    const STRIDE: f32 = 16.0;
    let near = &mut Neighbourhood::default();
    let mut skips = (0..).map(|stride| stride as f32 * STRIDE).take_while(|&skip| skip < lane.length);
    let skip = skips.find(|&skip| {
        !level.scene_at_start(near).is_blocked(STANDING_HULL, face.origin_at(lane.start + lane.direction * skip))
    })?;
    Some(Lane { start: lane.start + lane.direction * skip, length: lane.length - skip, ..lane })
}

fn ride<'a>(level: &'a Arc<Level>, rules: Rules, face: &Face<'a>, lane: Lane, speed: f32) -> Option<LipHit<'a>> {
    let origin = face.origin_at(lane.start);
    let start = Start {
        placement: Some(Placement { origin, view: View::default() }),
        velocity: lane.direction * speed,
        ..Start::default()
    };
    let mut simulation = Simulation::starting(level.clone(), rules, start);
    let mut riding = (face.part, face.plane);
    let uphill = Vec3::Z.reject_from(face.plane.normal).reject_from(lane.direction);
    let most_ticks = 2.0 * (lane.length + RUN_OUT) / (speed * rules.movement.tick_interval) + 2.0;
    for _ in 0..most_ticks as u32 {
        let player = *simulation.player();
        let key = if player.velocity.dot(uphill) <= 0.0 {
            key_towards(player.velocity, -face.plane.normal)
        } else {
            Buttons::NONE
        };
        simulation.step(Command::new(View { pitch: 0.0, yaw: heading(player.velocity) }, key));
        if let Some(hit) = follow_contacts(level, &simulation, &mut riding) {
            return Some(hit);
        }
        let is_past = (simulation.player().origin - origin).dot(lane.direction) > lane.length + RUN_OUT;
        if is_past
            || simulation.player().speed() < SLOWEST_RIDE
            || simulation
                .events()
                .iter()
                .any(|event| matches!(event, Event::Land { .. } | Event::Teleport { .. } | Event::Wall))
        {
            break;
        }
    }
    None
}

/// Keeps `riding` on the face under the rider, and reports the first thing hit that is a lip and not that ramp.
fn follow_contacts<'a>(
    level: &'a Level,
    simulation: &Simulation,
    riding: &mut (&'a Part, Plane),
) -> Option<LipHit<'a>> {
    let (report, parameters) = (simulation.report(), &simulation.rules().movement);
    for contact in &report.contacts {
        let part = level.world().part_of(contact.solid);
        let near = &mut Neighbourhood::default();
        let own_face = || {
            simulation
                .scene(near)
                .bodies
                .faces_of(level.world(), contact.solid)
                .find(|face| face.normal == contact.normal)
        };
        if std::ptr::eq(part, riding.0) && contact.normal == riding.1.normal {
            continue;
        }
        if let Some(face) = (contact.surface == Surface::Ramp && contact.normal.dot(riding.1.normal) >= SAME_RAMP)
            .then(own_face)
            .flatten()
        {
            *riding = (part, face);
            continue;
        }
        let corner = contact.origin + touching_corner(riding.1.normal);
        let carries_on = |face: &Face| {
            parameters.surface(face.plane.normal) == Surface::Ramp
                && face.plane.normal.dot(riding.1.normal) >= SAME_RAMP
        };
        let edges = faces_of(part)
            .into_iter()
            .filter(carries_on)
            .filter_map(|face| Some((face.nearest_entry(corner, contact.velocity)?, face.plane)));
        let (position, next) = edges.min_by(|a, b| a.0.distance(corner).total_cmp(&b.0.distance(corner)))?;
        let lip = riding.1.normal.dot(position) - riding.1.dist;

        let velocity_after =
            |wanted| report.steps.iter().rfind(|(step, _)| *step == wanted).map(|&(_, velocity)| velocity);
        let entering = velocity_after(Step::AirAccelerate)?;
        let smooth = clip_velocity(clip_velocity(entering, riding.1.normal, 1.0), next.normal, 1.0).length();
        let half_gravity = Vec3::Z * parameters.gravity * parameters.tick_interval / 2.0;
        let speed_lost = smooth - (velocity_after(Step::FinishGravity)? + half_gravity).length();
        let is_lip = lip > SURFACE_GAP
            && lip <= HIGHEST_LIP
            && position.distance(corner) <= HULL_SPAN
            && !std::ptr::eq(part, riding.0);
        let rider = Rider { origin: report.start_origin, velocity: entering + half_gravity };
        return (is_lip && speed_lost > smooth * SMALLEST_LOSS).then_some(LipHit {
            from: riding.0,
            onto: part,
            position,
            lip,
            speed: smooth,
            speed_lost,
            rider,
        });
    }
    None
}

fn describe(hits: &[LipHit]) -> Option<Finding> {
    let worst = hits.iter().max_by(|a, b| a.speed_lost.total_cmp(&b.speed_lost))?;
    let lip = hits.iter().map(|hit| hit.lip).fold(0.0, f32::max);
    let (from, onto) = (worst.from.id, worst.onto.id);
    let message = format!(
        "brush {onto} stands up to {lip:.2} proud of brush {from}: in CS:S the lip caught {} riders, and cost the worst {:.0} of {:.0} u/s",
        hits.len(),
        worst.speed_lost.min(worst.speed),
        worst.speed,
    );
    let middle = hits.iter().map(|hit| hit.position).sum::<Vec3>() / hits.len() as f32;
    let position =
        hits.iter().map(|hit| hit.position).min_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle)))?;
    Some(Finding {
        brushes: vec![from, onto],
        rider: Some(worst.rider),
        ..Finding::new(FindingKind::Seam, position, message)
    })
}
