//! Sends riders along every surfable face with CS:S's faults left in, and measures the lips that stop them.

use super::course::Course;
use super::{Finding, FindingKind, Rider, Severity};
use crate::collision::{Contents, Hull, Neighbourhood, Part, Plane, SURFACE_GAP, Shape, Vec3};
use crate::game::{Event, Level, Placement, Simulation, Start};
use crate::movement::{Buttons, Command, Contact, SAME_RAMP, STANDING_HULL, Step, Surface, View, clip_velocity};
use crate::settings::Rules;
use crate::workbench::Job;
use crate::workbench::faces::{Face, Lane, faces_of, touching_corner};
use crate::workbench::navigation::Relevance;
use crate::workbench::steering::{heading, key_towards};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const SPEEDS: [f32; 6] = [300.0, 550.0, 900.0, 1400.0, 2200.0, 3400.0];
/// A displacement's triangles are many and small, so each gets fewer riders.
const TERRAIN_SPEEDS: [f32; 2] = [900.0, 2200.0];
const ORDINARY_SPEED: f32 = 1400.0;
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

/// Across a wider gap the hull has left one ramp before it meets the next, so what it hits is that ramp's nose.
const WIDEST_GAP: f32 = 32.0;
/// Sloped faces of less area in all are trim, which no run rides.
const SMALLEST_RAMP_AREA: f32 = 128.0 * 128.0;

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

/// A hit, with how it stands to the course and the share of its face's riders that it stands for.
struct Judged<'a> {
    hit: LipHit<'a>,
    relevance: Relevance,
    weight: f32,
}

/// Each seam, with how near to a real run its riders came.
pub fn find<'a>(
    level: &'a Arc<Level>,
    mut rules: Rules,
    ramps: &[Vec<Face<'a>>],
    course: &Course,
    job: &Job,
) -> Vec<(Relevance, Finding)> {
    rules.movement.ramp_fix = false;
    let faces = ramps.iter().flat_map(|ramp| {
        let is_trim = ramp.iter().map(Face::area).sum::<f32>() < SMALLEST_RAMP_AREA;
        ramp.iter().map(move |face| (face, if is_trim { Relevance::OffTheRoute } else { Relevance::OnTheRoute }))
    });
    let faces: Vec<(&Face<'a>, Relevance)> = faces.collect();
    let done = AtomicUsize::new(0);
    let each = faces.par_iter().with_max_len(1).flat_map_iter(|&(face, at_best)| {
        let is_worth_riding = !job.is_stopped() && may_end_in_a_lip(level, face);
        let hits = if is_worth_riding { ride_face(level, rules, face, at_best, course) } else { Vec::new() };
        job.report((done.fetch_add(1, Relaxed) + 1) as f32 / faces.len() as f32);
        hits
    });

    let parts = level.world().parts();
    let mut seams = BTreeMap::<_, Vec<Judged>>::new();
    for judged in each.collect::<Vec<_>>() {
        let [from, onto] = [judged.hit.from, judged.hit.onto].map(|part| parts.element_offset(part));
        seams.entry((from.min(onto), from.max(onto))).or_default().push(judged);
    }
    seams.into_values().filter_map(describe).collect()
}

/// Whether another brush near a face has a face that could carry it on.
fn may_end_in_a_lip(level: &Level, face: &Face) -> bool {
    let (world, bounds, near) = (level.world(), face.bounds(), &mut Neighbourhood::default());
    let around = Hull { centre: Vec3::ZERO, reach: bounds.size() / 2.0 + WIDEST_GAP };
    let mut scene = level.scene_at_start(near);
    let (bodies, mut found) = (scene.bodies, false);
    scene.overlapping(around, bounds.centre(), Contents::SOLID, |solid| {
        let carries_on = |plane: Plane| plane.normal.dot(face.plane.normal) >= SAME_RAMP;
        found =
            found || !std::ptr::eq(world.part_of(solid), face.part) && bodies.faces_of(world, solid).any(carries_on);
    });
    found
}

fn ride_face<'a>(
    level: &'a Arc<Level>,
    rules: Rules,
    face: &Face<'a>,
    at_best: Relevance,
    course: &Course,
) -> Vec<Judged<'a>> {
    let near = &mut Neighbourhood::default();
    let mut rides = Vec::new();
    for tilt in TILTS {
        for lane in face.lanes(tilt, LANE_SPACING, MOST_LANES).filter_map(|lane| clear_part_of(level, face, lane)) {
            let mut places = [0.0, 0.5, 1.0].map(|share| lane.start + lane.direction * lane.length * share).into_iter();
            let matters = at_best == Relevance::OnTheRoute
                && places.any(|place| course.relevance(near, face.origin_at(place), lane.direction) == at_best);
            // Other lanes only add to a count, for which one rider is enough.
            let speeds: &[f32] = if matters && matches!(face.part.shape, Shape::Mesh(_)) {
                &TERRAIN_SPEEDS
            } else if matters {
                &SPEEDS
            } else if tilt == 0.0 {
                &[ORDINARY_SPEED]
            } else {
                &[]
            };
            rides.extend(speeds.iter().map(|&speed| (lane, speed)));
        }
    }
    let hits = rides.iter().filter_map(|&(lane, speed)| ride(level, rules, face, lane, speed));
    let judge = |hit: LipHit<'a>| {
        let relevance = course.relevance(near, hit.rider.origin, hit.rider.velocity).min(at_best);
        Judged { hit, relevance, weight: 1.0 / rides.len() as f32 }
    };
    hits.map(judge).collect()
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
    for contact in &simulation.report().contacts {
        let part = level.world().part_of(contact.solid);
        if std::ptr::eq(part, riding.0) && contact.normal == riding.1.normal {
            continue;
        }
        let near = &mut Neighbourhood::default();
        let mut faces = simulation.scene(near).bodies.faces_of(level.world(), contact.solid);
        let carries_on = contact.surface == Surface::Ramp && contact.normal.dot(riding.1.normal) >= SAME_RAMP;
        match faces.find(|face| carries_on && face.normal == contact.normal) {
            Some(face) => *riding = (part, face),
            None if std::ptr::eq(part, riding.0) => return None,
            None => return measure_lip(simulation, contact, part, *riding),
        }
    }
    None
}

/// The lip that a contact with `onto` was, if it was one and cost speed.
fn measure_lip<'a>(
    simulation: &Simulation,
    contact: &Contact,
    onto: &'a Part,
    (from, ridden): (&'a Part, Plane),
) -> Option<LipHit<'a>> {
    let (report, parameters) = (simulation.report(), &simulation.rules().movement);
    let corner = contact.origin + touching_corner(ridden.normal);
    let carries_on = |face: &Face| {
        parameters.surface(face.plane.normal) == Surface::Ramp && face.plane.normal.dot(ridden.normal) >= SAME_RAMP
    };
    let faces = faces_of(onto).into_iter().filter(carries_on);
    let edges = faces.filter_map(|face| Some((face.nearest_entry(corner, contact.velocity)?, face.plane)));
    let ((position, outward), next) = edges.min_by(|a, b| a.0.0.distance(corner).total_cmp(&b.0.0.distance(corner)))?;

    let velocity_after = |wanted| report.steps.iter().rfind(|(step, _)| *step == wanted).map(|&(_, velocity)| velocity);
    let entering = velocity_after(Step::AirAccelerate)?;
    let smooth = clip_velocity(clip_velocity(entering, ridden.normal, 1.0), next.normal, 1.0).length();
    let half_gravity = Vec3::Z * parameters.gravity * parameters.tick_interval / 2.0;
    let speed_lost = smooth - (velocity_after(Step::FinishGravity)? + half_gravity).length();
    if speed_lost <= smooth * SMALLEST_LOSS || position.distance(corner) > HULL_SPAN {
        return None;
    }

    // A fast rider skips whole pieces of a curve, so the lip is measured from the face that lies right before the edge.
    let (world, mut nearby) = (simulation.level().world(), Vec::<&Part>::new());
    let around = Hull { centre: Vec3::ZERO, reach: Vec3::splat(WIDEST_GAP) };
    simulation.scene(&mut Neighbourhood::default()).overlapping(around, position, Contents::SOLID, |solid| {
        nearby
            .extend(Some(world.part_of(solid)).filter(|&part| !nearby.iter().any(|known| std::ptr::eq(*known, part))));
    });
    let nearby: Vec<Face> = nearby.into_iter().flat_map(faces_of).filter(carries_on).collect();
    let lip = [0.25, 4.0, 8.0, 16.0, 24.0, WIDEST_GAP].into_iter().find_map(|back| {
        let before = nearby.iter().filter(|face| face.distance_outside(position + outward * back) <= 0.0);
        before.map(|face| face.plane.normal.dot(position) - face.plane.dist).reduce(f32::min)
    })?;
    let is_lip = lip > SURFACE_GAP && lip <= HIGHEST_LIP;
    let rider = Rider { origin: report.start_origin, velocity: entering + half_gravity };
    is_lip.then_some(LipHit { from, onto, position, lip, speed: smooth, speed_lost: speed_lost.min(smooth), rider })
}

/// Describes a seam by those of its riders who came nearest to a real run.
fn describe(mut judged: Vec<Judged>) -> Option<(Relevance, Finding)> {
    let relevance = judged.iter().map(|judged| judged.relevance).max()?;
    judged.retain(|judged| judged.relevance == relevance);
    let hits = || judged.iter().map(|judged| &judged.hit);
    let worst = hits().max_by(|a, b| a.speed_lost.total_cmp(&b.speed_lost))?;
    let lip = hits().map(|hit| hit.lip).fold(0.0, f32::max);
    let (from, onto) = (worst.from.id, worst.onto.id);
    let (severity, aside) = match relevance {
        Relevance::OnTheRoute => (Severity::Error, ""),
        Relevance::WrongWay => (Severity::Warning, "; it is met only against the course"),
        Relevance::OffTheRoute => (Severity::Warning, "; it is off the route"),
        Relevance::Unreachable => (Severity::Warning, "; no player gets there"),
    };
    let message = format!(
        "brush {onto} stands up to {lip:.2} proud of brush {from}: in CS:S the lip caught {} riders, and cost the worst {:.0} of {:.0} u/s{aside}",
        judged.len(),
        worst.speed_lost,
        worst.speed,
    );
    let middle = hits().map(|hit| hit.position).sum::<Vec3>() / judged.len() as f32;
    let position = hits().map(|hit| hit.position).min_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle)))?;
    let harm = judged.iter().map(|it| it.weight * it.hit.speed_lost / it.hit.speed).sum::<f32>().min(1.0);
    let finding = Finding::new(FindingKind::Seam, position, message);
    Some((relevance, Finding { severity, brushes: vec![from, onto], rider: Some(worst.rider), harm, ..finding }))
}
