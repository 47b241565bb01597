//! Measures a lip: the edge of a ramp's brush that stands a little above the brush before it.

use super::finding::Rider;
use crate::collision::{Contents, Hull, Neighbourhood, Part, Plane, SURFACE_GAP, Vec3};
use crate::game::{Level, Simulation};
use crate::movement::{Contact, Parameters, SAME_RAMP, Size, Step, Surface, clip_velocity};
use crate::workbench::faces::{EdgePoint, Face, faces_of, touching_corner};

/// A higher lip is taken for a step that the mapper meant.
const HIGHEST_LIP: f32 = 16.0;
/// A lip that costs a smaller share of the speed stops nobody.
const SMALLEST_LOSS: f32 = 0.01;
/// A lip may be this much farther from the corner that rides the face than the hull's far corner is.
const HULL_SPAN_SLACK: f32 = 3.0;
/// How far before an edge to look for the face that leads up to it, nearest first, as shares of the widest gap.
const LOOK_BACK_SHARES: [f32; 6] = [1.0 / 128.0, 0.125, 0.25, 0.5, 0.75, 1.0];

/// Across a wider gap the hull has left one ramp before it meets the next, so what it hits is that ramp's nose.
fn widest_gap(size: Size) -> f32 {
    size.width
}

/// The face under a rider.
#[derive(Clone, Copy)]
pub struct RiddenFace<'a> {
    pub part: &'a Part,
    pub plane: Plane,
}

/// One rider hitting a lip.
pub struct LipHit<'a> {
    pub from: &'a Part,
    pub onto: &'a Part,
    pub position: Vec3,
    pub height: f32,
    /// The speed that the rider would have kept over a smooth join.
    pub speed: f32,
    pub speed_lost: f32,
    /// The rider at the start of the tick of the hit.
    pub rider: Rider,
}

/// Whether another brush near `face` carries the same ramp on. If none does, riding the face can find no seam.
pub fn may_end_in_a_lip(level: &Level, size: Size, face: &Face) -> bool {
    let world = level.world();
    let bounds = face.bounds();
    let around_face = Hull { centre: Vec3::ZERO, reach: bounds.size() / 2.0 + widest_gap(size) };
    let near = &mut Neighbourhood::default();
    let mut scene = level.scene_at_start(near);
    let bodies = scene.bodies;
    let mut found = false;
    scene.overlapping(around_face, bounds.centre(), Contents::SOLID, |solid| {
        let is_own_part = std::ptr::eq(world.part_of(solid), face.part);
        if !found && !is_own_part {
            found = bodies.faces_of(world, solid).any(|plane| plane.normal.dot(face.plane.normal) >= SAME_RAMP);
        }
    });
    found
}

/// Measures the last tick's contact with `onto`. `None` if it was not a lip, or cost next to no speed.
pub fn measure_lip<'a>(
    simulation: &Simulation,
    contact: &Contact,
    ridden: RiddenFace<'a>,
    onto: &'a Part,
) -> Option<LipHit<'a>> {
    let parameters = &simulation.rules().movement;
    let ramp_normal = ridden.plane.normal;
    let hull = simulation.player().hull();
    let hull_span = 2.0 * hull.reach.length() + HULL_SPAN_SLACK;
    let hull_corner = contact.origin + touching_corner(hull, ramp_normal);
    let (edge, next_plane) = edge_that_was_hit(onto, ramp_normal, hull_corner, contact.velocity, parameters)?;

    // Over a smooth join the velocity would only have been clipped by the two faces in turn.
    let velocity_before = velocity_after(simulation, Step::AirAccelerate)?;
    let along_ridden_face = clip_velocity(velocity_before, ramp_normal, 1.0);
    let smooth_speed = clip_velocity(along_ridden_face, next_plane.normal, 1.0).length();
    // Half of a tick's gravity comes before the move and half after it. Neither is the lip's doing.
    let half_gravity = Vec3::Z * parameters.gravity * parameters.tick_interval / 2.0;
    let actual_speed = (velocity_after(simulation, Step::FinishGravity)? + half_gravity).length();
    let speed_lost = smooth_speed - actual_speed;
    if speed_lost <= smooth_speed * SMALLEST_LOSS || edge.position.distance(hull_corner) > hull_span {
        return None;
    }

    let height = height_of_edge(simulation, edge, ramp_normal)?;
    let is_lip = height > SURFACE_GAP && height <= HIGHEST_LIP;
    if !is_lip {
        return None;
    }
    Some(LipHit {
        from: ridden.part,
        onto,
        position: edge.position,
        height,
        speed: smooth_speed,
        speed_lost: speed_lost.min(smooth_speed),
        rider: Rider { origin: simulation.report().start_origin, velocity: velocity_before + half_gravity },
    })
}

/// The velocity that a step of the last tick left, if that step ran.
fn velocity_after(simulation: &Simulation, wanted: Step) -> Option<Vec3> {
    let &(_, velocity) = simulation.report().steps.iter().rfind(|(step, _)| *step == wanted)?;
    Some(velocity)
}

/// The surfable faces of `part` that slope about the same way as the ramp being ridden.
fn faces_continuing_ramp<'a>(part: &'a Part, ramp_normal: Vec3, parameters: &Parameters) -> Vec<Face<'a>> {
    let mut faces = faces_of(part);
    faces.retain(|face| {
        let normal = face.plane.normal;
        parameters.surface(normal) == Surface::Ramp && normal.dot(ramp_normal) >= SAME_RAMP
    });
    faces
}

/// The point nearest to the rider on a leading edge of `part`, with the plane of the face behind that edge.
fn edge_that_was_hit(
    part: &Part,
    ramp_normal: Vec3,
    hull_corner: Vec3,
    velocity: Vec3,
    parameters: &Parameters,
) -> Option<(EdgePoint, Plane)> {
    let faces = faces_continuing_ramp(part, ramp_normal, parameters);
    let edges = faces.iter().filter_map(|face| {
        let edge = face.nearest_entry(hull_corner, velocity)?;
        Some((edge, face.plane))
    });
    edges.min_by(|(a, _), (b, _)| a.position.distance(hull_corner).total_cmp(&b.position.distance(hull_corner)))
}

/// How far an edge stands above the face that leads up to it.
/// That need not be the face last ridden, because a fast rider skips whole pieces of a curve.
fn height_of_edge(simulation: &Simulation, edge: EdgePoint, ramp_normal: Vec3) -> Option<f32> {
    let widest_gap = widest_gap(simulation.player().size);
    let mut nearby_faces = Vec::new();
    for part in parts_near(simulation, edge.position, widest_gap) {
        nearby_faces.extend(faces_continuing_ramp(part, ramp_normal, &simulation.rules().movement));
    }
    LOOK_BACK_SHARES.into_iter().find_map(|share| {
        let before_edge = edge.position + edge.outward * (widest_gap * share);
        let faces_there = nearby_faces.iter().filter(|face| face.distance_outside(before_edge) <= 0.0);
        let heights = faces_there.map(|face| face.plane.normal.dot(edge.position) - face.plane.dist);
        heights.reduce(f32::min)
    })
}

/// The solid parts within `distance` of a point, each once.
fn parts_near(simulation: &Simulation, point: Vec3, distance: f32) -> Vec<&Part> {
    let world = simulation.level().world();
    let around_point = Hull { centre: Vec3::ZERO, reach: Vec3::splat(distance) };
    let near = &mut Neighbourhood::default();
    let mut parts: Vec<&Part> = Vec::new();
    simulation.scene(near).overlapping(around_point, point, Contents::SOLID, |solid| {
        let part = world.part_of(solid);
        if !parts.iter().any(|&known| std::ptr::eq(known, part)) {
            parts.push(part);
        }
    });
    parts
}
