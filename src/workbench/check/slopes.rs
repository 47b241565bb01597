//! Finds slopes that look like ramps, but are just too flat to surf.

use super::SMALLEST_RAMP_AREA;
use super::finding::{Finding, FindingKind};
use crate::collision::{Neighbourhood, Vec3};
use crate::game::Level;
use crate::movement::{Parameters, SAME_RAMP, Surface};
use crate::workbench::faces::{Face, faces_of, group_by_touch, solid_faces};
use std::collections::BTreeMap;

/// A walkable slope whose normal's Z is within this of the limit was probably meant to be surfed. It takes in 45°.
const BARELY_WALKABLE: f32 = 0.02;
/// A slope that rises by less is a chamfer, however long it is.
const LOWEST_RAMP: f32 = 96.0;
/// A slope that is shorter in the level direction, in which it would be surfed, is a strut, however high it is.
const SHORTEST_RAMP: f32 = 128.0;

/// The barely walkable faces of one brush.
struct Slope {
    /// Of all the faces together.
    area: f32,
    /// Of the first face.
    centre: Vec3,
    /// Of the first face.
    normal_z: f32,
}

pub fn walkable_ramps(level: &Level, parameters: &Parameters) -> Vec<Finding> {
    let limit = parameters.standable_normal;
    let barely_walkable = limit..limit + BARELY_WALKABLE;
    let is_steep = |face: &Face| {
        let normal = face.plane.normal;
        barely_walkable.contains(&normal.z) || parameters.surface(normal) == Surface::Ramp
    };
    let steep_groups = group_by_touch(solid_faces(level).filter(is_steep).collect());
    let hull = parameters.size.standing_hull();
    let near = &mut Neighbourhood::default();
    let mut slopes_by_brush = BTreeMap::new();
    for face in solid_faces(level) {
        let normal_z = face.plane.normal.z;
        if !barely_walkable.contains(&normal_z) || is_chamfer(&face) || is_strut(&face, &steep_groups) {
            continue;
        }
        let centre = face.centre();
        let is_buried = level.scene_at_start(near).is_blocked(hull, face.origin_at(hull, centre));
        if !is_buried {
            let slope = slopes_by_brush.entry(face.part.id).or_insert(Slope { area: 0.0, centre, normal_z });
            slope.area += face.area();
        }
    }

    let mut findings = Vec::new();
    for (brush, slope) in slopes_by_brush {
        if slope.area >= SMALLEST_RAMP_AREA {
            let message = format!(
                "brush {brush} slopes at {:.1}°, so it is walked on: a ramp needs more than {:.2}°",
                slope_in_degrees(slope.normal_z),
                slope_in_degrees(limit)
            );
            let finding = Finding::new(FindingKind::WalkableRamp, slope.centre, message);
            findings.push(Finding { brushes: vec![brush], ..finding });
        }
    }
    findings
}

fn slope_in_degrees(normal_z: f32) -> f32 {
    libm::acosf(normal_z).to_degrees()
}

/// Whether a slope only takes the edge off a block: it is low, or smaller than both the top and the side that it joins.
fn is_chamfer(slope: &Face) -> bool {
    /// The cosine of the angle within which two faces face the same way.
    const SAME_WAY: f32 = 0.99;
    if slope.bounds().size().z < LOWEST_RAMP {
        return true;
    }
    let faces = faces_of(slope.part);
    let has_larger_face_towards = |direction: Vec3| {
        faces.iter().any(|face| face.plane.normal.dot(direction) > SAME_WAY && face.area() > slope.area())
    };
    let outward = slope.plane.normal.with_z(0.0).normalize_or_zero();
    has_larger_face_towards(Vec3::Z) && has_larger_face_towards(outward)
}

/// Whether a slope is too short to surf along. A ramp may be cut into slices, so the faces that carry it on count too.
fn is_strut(slope: &Face, steep_groups: &[Vec<Face>]) -> bool {
    let is_the_slope = |face: &Face| std::ptr::eq(face.part, slope.part) && face.corners == slope.corners;
    let Some(touching_faces) = steep_groups.iter().find(|group| group.iter().any(is_the_slope)) else { return false };
    let along = Vec3::Z.cross(slope.plane.normal).normalize_or_zero();
    let mut nearest = f32::MAX;
    let mut farthest = f32::MIN;
    for face in touching_faces.iter().filter(|face| face.plane.normal.dot(slope.plane.normal) >= SAME_RAMP) {
        for corner in face.corners.iter() {
            nearest = nearest.min(corner.dot(along));
            farthest = farthest.max(corner.dot(along));
        }
    }
    (farthest - nearest).round() < SHORTEST_RAMP
}
